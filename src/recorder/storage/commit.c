/* Writing to a recording: transactions, checkpoints, and the room that they need. */
#include "base/error.h"
#include "recorder/storage/file.h"
#include "recorder/storage/lock.h"
#include "recorder/storage/schema.h"

#include <stdio.h>
#include <string.h>
#include <sys/statvfs.h>

enum {
    /* The longer the WAL, the fewer versions of a busy page reach the file. */
    CHECKPOINT_FRAMES = 2048,
    MARGIN_BYTES = 32 * 1024 * 1024,
};

/* Whether SQLite, which may have the page in its cache, sees the stamp that the file has. */
static bool agrees_on_stamp(ow_db *db, const ow_file_header *header)
{
    bool agrees = OW_SQL(db, "SELECT 1 FROM recording WHERE " OW_CURRENT_STAMP_SQL " = ?",
                         {.text = header->stamp});
    return ow_db_outcome(db, NULL) == OW_OK && agrees;
}

/* Only a checkpoint may change the file, though it may be that of another process. */
static ow_status check_not_overwritten(ow_recording *r, ow_error *error)
{
    ow_file_header now;
    OW_TRY(ow_file_header_read(r->descriptor, &now, error));
    bool ours = now.application == r->header.application && now.uses_wal == r->header.uses_wal;
    if (ours && strcmp(now.stamp, r->header.stamp) != 0) {
        ow_wal_verdict verdict = OW_WAL_STALE;
        OW_TRY(ow_wal_judge(r->wal, &now, &verdict, error));
        ours = verdict == OW_WAL_BELONGS ||
               (verdict == OW_WAL_UNSTAMPED && agrees_on_stamp(&r->db, &now));
    }
    if (!ours)
        return OW_FAIL(error, OW_IO,
                       "the recording: it has been overwritten; restart the recorder");
    r->header = now;
    return OW_OK;
}

/* Leaves the header as it is if the recording has no stamps yet. */
static bool read_latest_stamp(ow_db *db, ow_file_header *header)
{
    sqlite3_stmt *row =
        ow_schema_is_current(db)
            ? ow_db_run(db, "SELECT " OW_CURRENT_STAMP_SQL " FROM recording", NULL, 0)
            : NULL;
    if (row)
        snprintf(header->stamp, sizeof header->stamp, "%s", ow_column_text(row, 0));
    return ow_db_outcome(db, NULL) == OW_OK;
}

/* With the lock held. A file that was renamed still gets its events. One that was deleted may have
 * been copied first, as by a move to another disk, and that copy needs the WAL. */
static bool checkpoint(ow_recording *r, int mode)
{
    struct stat facts;
    if (fstat(r->descriptor, &facts) || !facts.st_nlink || check_not_overwritten(r, NULL) != OW_OK)
        return false;
    /* The file may be overwritten meanwhile, so the stamp to expect is not read from it. */
    ow_file_header before = r->header, after = before;
    if (!read_latest_stamp(&r->db, &after))
        return false;
    int frames = 0, copied = 0;
    int result = sqlite3_wal_checkpoint_v2(r->db.connection, NULL, mode, &frames, &copied);
    r->wal_frames = 0;
    bool was_read = ow_file_header_read(r->descriptor, &r->header, NULL) == OW_OK;
    bool is_whole = result == SQLITE_OK && copied == frames;
    memcpy(r->header.stamp, is_whole ? after.stamp : before.stamp, sizeof after.stamp);
    return was_read && result == SQLITE_OK;
}

static ow_status prepare_to_write(ow_recording *r, ow_error *error)
{
    OW_TRY(ow_lock_file(r->descriptor, true, r->wait_ms, error));
    OW_TRY(ow_recording_check_names(r, error));
    return check_not_overwritten(r, error);
}

void ow_recording_begin(ow_recording *r)
{
    ow_error why;
    if (prepare_to_write(r, &why) != OW_OK)
        r->db.error = why;
    ow_db_begin(&r->db, true);
    r->changes = sqlite3_total_changes64(r->db.connection);
}

static ow_status commit(ow_recording *r, ow_error *error)
{
    ow_db *db = &r->db;
    if (sqlite3_total_changes64(db->connection) != r->changes && ow_schema_is_current(db))
        ow_db_run(db, OW_RESTAMP_SQL, NULL, 0);
    OW_TRY(ow_db_end(db, error));
    /* The file may have gone during the commit. */
    OW_TRY(ow_recording_check_names(r, error));
    OW_TRY(check_not_overwritten(r, error));
    if (r->wal_frames >= CHECKPOINT_FRAMES)
        checkpoint(r, SQLITE_CHECKPOINT_PASSIVE);
    return OW_OK;
}

ow_status ow_recording_commit(ow_recording *r, ow_error *error)
{
    ow_status status = commit(r, error);
    ow_unlock_file(r->descriptor);
    return status;
}

uint64_t ow_recording_wal_bytes(const ow_recording *r)
{
    struct stat facts;
    return r->wal < 0 || fstat(r->wal, &facts) ? 0 : (uint64_t)facts.st_size;
}

static bool lock_and_checkpoint(ow_recording *r, int mode, int wait_ms)
{
    if (!ow_recording_wal_bytes(r))
        return true;
    if (ow_lock_file(r->descriptor, true, r->wait_ms, NULL) != OW_OK)
        return false;
    sqlite3_busy_timeout(r->db.connection, wait_ms);
    bool done = checkpoint(r, mode);
    sqlite3_busy_timeout(r->db.connection, r->wait_ms);
    ow_unlock_file(r->descriptor);
    return done;
}

void ow_recording_checkpoint(ow_recording *r)
{
    lock_and_checkpoint(r, SQLITE_CHECKPOINT_PASSIVE, 0);
}

bool ow_recording_empty_wal(ow_recording *r, int wait_ms)
{
    return lock_and_checkpoint(r, SQLITE_CHECKPOINT_TRUNCATE, wait_ms);
}

/* On a disk that is quite full the WAL cannot be copied to the file, and then not even a deletion
 * can be written. So there must be room for that copy, and a margin. Free pages count as room. */
static bool has_room(ow_recording *r)
{
    struct statvfs disk;
    struct stat file;
    if (fstatvfs(r->descriptor, &disk) || !disk.f_blocks || fstat(r->descriptor, &file))
        return true;
    uint64_t room = (uint64_t)disk.f_bavail * disk.f_frsize;
    uint64_t margin = OW_MIN(MARGIN_BYTES, (uint64_t)disk.f_blocks * disk.f_frsize / 2);
    if (room >= margin + ow_recording_wal_bytes(r))
        return true;
    sqlite3_stmt *used = ow_db_run(&r->db,
                                   "SELECT (page_count - freelist_count) * page_size FROM"
                                   " pragma_page_count, pragma_freelist_count, pragma_page_size",
                                   NULL, 0);
    bool enough = room + (uint64_t)file.st_size >= margin + ow_column(used, 0);
    /* The transaction that follows reports a file that cannot be read. */
    return ow_db_outcome(&r->db, NULL) != OW_OK || enough;
}

ow_status ow_recording_check_room(ow_recording *r, ow_error *error)
{
    if (has_room(r) || (ow_recording_empty_wal(r, 0) && has_room(r)))
        return OW_OK;
    return OW_FAIL(
        error, OW_IO, "the recording: the disk is full; delete some matches, or make room%s",
        ow_recording_wal_bytes(r) ? ", or end the reader that keeps its WAL in use" : "");
}
