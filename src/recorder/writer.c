/* The writer's thread. It commits Record requests in groups, indexes the matches' tails when it is
 * quiet, deletes old matches, and checkpoints. It does each a little at a time, so that none holds
 * up the others. */
#include "recorder/writer.h"

#include "monitor/metrics.h"
#include "platform/thread.h"
#include "recorder/storage/store.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    /* A commit takes no more requests once it has this much, or has run for this long. */
    GROUP_BYTES = 4 * 1024 * 1024,
    GROUP_MS = 250,
    INDEXED_AT_ONCE = 4096,
    PURGE_MS = 60 * 1000,
    QUIET_MS = 200, /* with no Record for this long, the tails are indexed and the WAL is emptied */
    /* So a file that is taken from its WAL lacks no more than this, unless a reader prevents it. */
    CHECKPOINT_MS = 1000,
    /* Readers that overlap keep the WAL from starting again. Past this size it waits for them. */
    LONG_WAL_BYTES = 64 * 1024 * 1024,
    READER_WAIT_MS = 100,
};

#define NEVER UINT64_MAX

struct ow_writer {
    ow_writer_options options;
    ow_counter events, commits, failed_commits;
    ow_store store;
    uint64_t purge_at_ns, index_at_ns, checkpoint_at_ns;
    bool wal_has_deleted; /* rows of a deleted match may be in the WAL */
    ow_error failure;     /* of the last commit, so that each is logged once */

    ow_thread thread; /* its lock guards `batches` */
    ow_list batches;
    atomic_size_t bytes; /* of the batches that are not finished */
};

static uint64_t in_ms(uint64_t milliseconds)
{
    return ow_now_ns() + milliseconds * OW_NS_PER_MS;
}

/* Returns the number of events that were new. It stops at a conflict, which the caller must roll
 * back. */
static uint64_t store_batch(ow_store *store, ow_batch *batch)
{
    ow_db *db = store->db;
    ow_match match = ow_match_find(db, batch->match);
    match = match.id ? match : ow_match_create(db, batch->match);
    uint64_t before = match.last;
    batch->conflict = NULL;
    if (batch->count)
        ow_store_prepare(store, &match);
    for (size_t i = 0; i < batch->count; i++) {
        if (!ow_store_event(store, &match, &batch->events[i])) {
            batch->conflict = &batch->events[i];
            return 0;
        }
    }
    match.now = OW_MAX(match.now, batch->now);
    match.ticks_per_second =
        batch->ticks_per_second ? batch->ticks_per_second : match.ticks_per_second;
    match.recorded_at = (uint64_t)time(NULL);
    ow_match_save(db, &match);
    return match.last - before;
}

static void finish_batch(ow_writer *writer, ow_batch *batch, ow_error result)
{
    if (result.status == OW_OK && batch->conflict)
        ow_error_set(&result, OW_INVALID,
                     "events[%td]: sequence %" PRIu32
                     " of the unit \"%s\" is stored with other content",
                     batch->conflict - batch->events, batch->conflict->sequence,
                     ow_quote(batch->conflict->unit).text);
    if (result.status == OW_OK && batch->count)
        ow_feed_announce(writer->options.feed, batch->match);
    writer->bytes -= batch->bytes;
    ow_waiter_settle(batch->waiter, &result);
    free(batch);
}

/* The next batch that is still awaited, or NULL. */
static ow_batch *take_batch(ow_writer *writer)
{
    static const ow_error late = {OW_DEADLINE, "timeout_ms ran out while it waited for the disk"};
    static const ow_error abandoned = {OW_DRAINING, "the server stopped before it was stored"};
    for (;;) {
        pthread_mutex_lock(&writer->thread.lock);
        ow_list *link = ow_list_shift(&writer->batches);
        pthread_mutex_unlock(&writer->thread.lock);
        if (!link)
            return NULL;
        ow_batch *batch = OW_ITEM(link, ow_batch, link);
        if (!*batch->abandoned && ow_now_ns() < batch->deadline_ns)
            return batch;
        finish_batch(writer, batch, *batch->abandoned ? abandoned : late);
    }
}

static uint64_t store_apart(ow_store *store, ow_batch *batch)
{
    ow_db_script(store->db, "SAVEPOINT batch");
    uint64_t stored = store_batch(store, batch);
    ow_db_script(store->db, batch->conflict ? "ROLLBACK TO batch; RELEASE batch" : "RELEASE batch");
    return stored;
}

/* Stores a batch and those that wait behind it, and lists them in `group`.
 *
 * A conflict must undo only its own request, which takes a savepoint. But a savepoint copies each
 * page that it touches, and conflicts are rare, so a group goes without them until it meets one. */
static uint64_t store_group(ow_writer *writer, ow_batch *batch, ow_list *group)
{
    ow_store *store = &writer->store;
    uint64_t stored = 0, bytes = 0, until_ns = in_ms(GROUP_MS);
    for (bool apart = false; batch;) {
        ow_list_append(group, &batch->link);
        stored += apart ? store_apart(store, batch) : store_batch(store, batch);
        if (batch->conflict && !apart) {
            apart = true;
            stored = 0;
            ow_db_script(store->db, "ROLLBACK; BEGIN IMMEDIATE");
            OW_LIST_EACH (link, group)
                stored += store_apart(store, OW_ITEM(link, ow_batch, link));
        }
        bytes += batch->bytes;
        batch = bytes < GROUP_BYTES && ow_now_ns() < until_ns ? take_batch(writer) : NULL;
    }
    return stored;
}

static void log_change(ow_writer *writer, const ow_error *result)
{
    if (!strcmp(result->message, writer->failure.message))
        return;
    writer->failure = *result;
    if (result->status == OW_OK)
        ow_log_print(writer->options.log, OW_LOG_INFO, "recording again");
    else
        ow_log_print(writer->options.log, OW_LOG_ERROR, "cannot record: %s", result->message);
}

static void commit_group(ow_writer *writer, ow_batch *first)
{
    ow_recording *recording = writer->options.recording;
    ow_error result = {OW_OK};
    uint64_t stored = 0;
    OW_LIST(group);
    if (ow_recording_check_room(recording, &result) == OW_OK) {
        ow_recording_begin(recording);
        stored = store_group(writer, first, &group);
        ow_recording_commit(recording, &result);
        ow_store_trim(&writer->store);
    } else {
        ow_list_append(&group, &first->link);
    }
    writer->index_at_ns = in_ms(QUIET_MS);
    bool committed = result.status == OW_OK;
    ow_counter_add(committed ? &writer->commits : &writer->failed_commits, 1);
    ow_counter_add(&writer->events, committed ? stored : 0);
    log_change(writer, &result);
    /* It may have been the WAL that took the last of the room. */
    if (!committed)
        ow_recording_empty_wal(recording, 0);
    OW_LIST_EACH (link, &group)
        finish_batch(writer, OW_ITEM(link, ow_batch, link), result);
}

static void index_tails(ow_writer *writer)
{
    ow_db *db = writer->store.db;
    uint64_t indexed = 0;
    ow_recording_begin(writer->options.recording);
    for (ow_match match; indexed < INDEXED_AT_ONCE && (match = ow_match_with_tail(db)).id;) {
        indexed += match.last - match.indexed;
        ow_match_index(db, &match);
        ow_match_save(db, &match);
    }
    if (ow_recording_commit(writer->options.recording, NULL) == OW_OK && indexed >= INDEXED_AT_ONCE)
        return;
    writer->index_at_ns = NEVER;
    writer->checkpoint_at_ns = 0;
}

/* Removes some rows of deleted matches, including those that another process deleted and left. When
 * there are none, it expires old matches. */
static void purge(ow_writer *writer)
{
    const ow_writer_options *options = &writer->options;
    ow_error error;
    ow_recording_begin(options->recording);
    bool more = ow_matches_purge(writer->store.db);
    uint64_t expired = !more && options->keep_days > 0
                           ? ow_matches_expire(writer->store.db, options->keep_days)
                           : 0;
    more |= expired > 0;
    if (ow_recording_commit(options->recording, &error) != OW_OK) {
        ow_log_print(options->log, OW_LOG_ERROR, "cannot delete old matches: %s", error.message);
        more = false;
    } else if (expired) {
        ow_log_print(options->log, OW_LOG_INFO, "deleted %" PRIu64 " old matches", expired);
    }
    writer->wal_has_deleted |= more;
    writer->purge_at_ns = more ? 0 : in_ms(PURGE_MS);
}

/* A busy WAL is reused and not emptied, since a file that must grow again is slower to sync. */
static void checkpoint(ow_writer *writer)
{
    ow_recording *recording = writer->options.recording;
    bool pressing = writer->wal_has_deleted || ow_recording_wal_bytes(recording) > LONG_WAL_BYTES;
    if (!pressing && writer->index_at_ns != NEVER)
        ow_recording_checkpoint(recording);
    else if (ow_recording_empty_wal(recording, pressing ? READER_WAIT_MS : 0))
        writer->wal_has_deleted = false;
    writer->checkpoint_at_ns = in_ms(CHECKPOINT_MS);
}

/* False when it is time to stop. */
static bool await_work(ow_writer *writer)
{
    uint64_t due_ns = OW_MIN(writer->purge_at_ns, writer->index_at_ns);
    pthread_mutex_lock(&writer->thread.lock);
    if (ow_list_is_alone(&writer->batches) && !writer->thread.stopping)
        ow_thread_sleep(&writer->thread, OW_MIN(due_ns, writer->checkpoint_at_ns));
    bool going = !writer->thread.stopping || !ow_list_is_alone(&writer->batches);
    pthread_mutex_unlock(&writer->thread.lock);
    return going;
}

static void *write_until_stopped(void *context)
{
    ow_writer *writer = context;
    while (await_work(writer)) {
        ow_batch *batch = take_batch(writer);
        if (batch)
            commit_group(writer, batch);
        if (ow_now_ns() >= writer->index_at_ns)
            index_tails(writer);
        if (ow_now_ns() >= writer->purge_at_ns)
            purge(writer);
        if (ow_now_ns() >= writer->checkpoint_at_ns)
            checkpoint(writer);
    }
    return NULL;
}

ow_status ow_writer_start(const ow_writer_options *options, ow_writer **writer, ow_error *error)
{
    ow_writer *made = *writer = malloc(sizeof *made);
    if (!made)
        return OW_FAIL_MEMORY(error);
    *made = (ow_writer){*options, .store.db = &options->recording->db};
    ow_list_init(&made->batches);
    purge(made);
    return ow_thread_start(&made->thread, write_until_stopped, made, "the thread that writes",
                           error);
}

void ow_writer_stop(ow_writer *writer)
{
    if (!writer)
        return;
    ow_thread_stop(&writer->thread);
    assert(ow_list_is_alone(&writer->batches));
    ow_store_free(&writer->store);
    free(writer);
}

bool ow_writer_submit(ow_writer *writer, ow_batch *batch, uint64_t most_bytes)
{
    assert(batch->waiter && !writer->thread.stopping);
    pthread_mutex_lock(&writer->thread.lock);
    /* One alone is always taken, or it would be refused for ever. */
    size_t held = writer->bytes;
    bool fits = !held || held + batch->bytes <= most_bytes;
    if (fits) {
        writer->bytes += batch->bytes;
        ow_list_append(&writer->batches, &batch->link);
        pthread_cond_signal(&writer->thread.wakeup);
    }
    pthread_mutex_unlock(&writer->thread.lock);
    return fits;
}

void ow_writer_write_metrics(const ow_writer *writer, ow_buffer *out)
{
    ow_metric_write(out, "recorded_events_total", "Events stored.",
                    ow_counter_get(&writer->events));
    ow_metric_write(out, "uncommitted_bytes", "Copies of the Record requests that await a commit.",
                    writer->bytes);
    ow_metric_begin(out, "commits_total", "Groups of Record requests written.");
    ow_metric_sample(out, "commits_total", OW_LABELS("outcome", "ok"),
                     ow_counter_get(&writer->commits));
    ow_metric_sample(out, "commits_total", OW_LABELS("outcome", "failed"),
                     ow_counter_get(&writer->failed_commits));
}
