/* A WAL that its file has left behind: the file was renamed or deleted, and the recorder was killed
 * before its next checkpoint. The WAL has events that were acknowledged, so it is never dropped. */
#include "base/error.h"
#include "platform/file.h"
#include "platform/folder.h"
#include "recorder/storage/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

/* Whether the WAL belongs to a file that nobody records in, and that has no WAL of its own. */
static bool is_owner(const char *file, int wal)
{
    struct stat facts;
    if (lstat(file, &facts) || !S_ISREG(facts.st_mode) ||
        (!stat(ow_name_with(file, "-wal").text, &facts) && facts.st_size))
        return false;
    int descriptor = open(file, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return false;
    ow_file_header header;
    ow_wal_verdict verdict = OW_WAL_STALE;
    if (ow_file_header_read(descriptor, &header, NULL) == OW_OK &&
        strcmp(header.stamp, OW_NO_STAMP) != 0 && !flock(descriptor, LOCK_SH | LOCK_NB))
        ow_wal_judge(wal, &header, &verdict, NULL);
    close(descriptor);
    return verdict == OW_WAL_BELONGS;
}

/* It finds none in a folder that refuses to be listed. */
static ow_status find_owner(const ow_recording *r, ow_file_name *owner, bool *found,
                            ow_error *error)
{
    ow_file_name folder = ow_name_with(r->path, "");
    folder.text[ow_file_base_name(r->path) - r->path] = '\0';
    ow_folder listed;
    ow_error why;
    if (ow_folder_list(folder.text, NULL, &listed, &why) == OW_NO_MEMORY)
        return OW_FAIL(error, why.status, "cannot look for the owner of the -wal beside it: %s",
                       why.message);
    for (size_t i = 0; !*found && i < listed.count; i++) {
        *owner = ow_name_with(folder.text, listed.entries[i]->d_name);
        *found = is_owner(owner->text, r->wal);
    }
    ow_folder_free(&listed);
    return OW_OK;
}

/* Makes an empty file of a name that is free. */
static bool reserve_name(ow_file_name *name)
{
    int descriptor = mkostemp(name->text, O_CLOEXEC);
    return descriptor >= 0 && !close(descriptor);
}

ow_status ow_stale_wal_move(ow_recording *r, ow_error *error)
{
    ow_file_name owner;
    bool found = false;
    OW_TRY(find_owner(r, &owner, &found, error));
    if (!found && !r->header.empty)
        return OW_OK;
    ow_file_name to =
        found ? ow_name_with(owner.text, "-wal") : ow_name_with(r->path, "-wal.stale-XXXXXX");
    if ((!found && !reserve_name(&to)) || rename(ow_name_with(r->path, "-wal").text, to.text))
        return OW_FAIL(error, OW_IO, "cannot move the -wal of another file away from it: %s",
                       strerror(errno));
    unlink(ow_name_with(r->path, "-shm").text);
    r->stale_wal = to;
    return OW_OK;
}
