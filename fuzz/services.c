/* The services that the fuzzers ask, each made once for the process. */
#include "services.h"

#include "recorder/recorder.h"

#include <sched.h>
#include <unistd.h>

static ow_handled (*real_answer)(void *scratch, const ow_call *call, ow_buffer *out);
static atomic_bool woken;
static ow_recorder recorder;
static char file[] = "/dev/shm/octway-fuzz-XXXXXX";

static void wake(ow_waiter *waiter)
{
    (void)waiter;
    woken = true;
}

static ow_handled answer_and_wait(void *scratch, const ow_call *call, ow_buffer *out)
{
    static const atomic_bool abandoned = false;
    ow_waiter waiter = {wake};
    ow_call whole = *call;
    whole.abandoned = &abandoned;
    whole.waiter = &waiter;
    ow_handled handled;
    while ((handled = real_answer(scratch, &whole, out)) == OW_WAITING) {
        while (!atomic_exchange(&woken, false))
            sched_yield();
    }
    ow_buffer_free(&waiter.message);
    return handled;
}

static void end_recording(void)
{
    subject *s = subject_of(true);
    s->handler.destroy_scratch(s->scratch);
    ow_recorder_close(&recorder);
    remove(file);
}

static const ow_role *begin_recording(void)
{
    ow_log *log = NULL;
    PROMISE(!close(mkstemp(file)));
    PROMISE(ow_log_open(STDERR_FILENO, OW_LOG_ERROR, OW_LOG_TEXT, &log, NULL) == OW_OK);
    PROMISE(ow_recorder_open(&recorder, file, 0, log, NULL) == OW_OK);
    ow_feed_close(recorder.feed);
    atexit(end_recording);
    return &recorder.role;
}

static void add_map(ow_catalog *catalog, const char *name, const char *table)
{
    ow_map *map = NULL;
    ow_load_options options = {(const char *[]){"cost=2:3"}, 1};
    PROMISE(ow_map_read("map.csv", table, strlen(table), strchr(table, '2') ? &options : NULL, &map,
                        NULL) == OW_OK);
    ow_entry *entry = ow_entry_create(name, "", map);
    PROMISE(entry && ow_index_create(map, NULL, &entry->index, NULL) == OW_OK);
    PROMISE(ow_catalog_replace(catalog, NULL, 0, &entry, 1, 0, NULL) == OW_OK);
    PROMISE(ow_catalog_publish(catalog, NULL, NULL) == OW_OK);
    ow_entry_release(entry);
}

subject *subject_of(bool is_recorder)
{
    static subject subjects[2];
    static ow_limits limits;
    subject *s = &subjects[is_recorder];
    if (s->scratch)
        return s;
    limits = ow_default_limits();
    limits.frame_bytes = 4096;
    limits.small_frame_bytes = 512;
    limits.auth_frame_bytes = 64;
    limits.cache_bytes = limits.reply_bytes = 100000;
    limits.batch_items = limits.goals = 16;
    s->service.limits = &limits;
    s->service.catalog = ow_catalog_create();
    s->service.role = is_recorder ? begin_recording() : &ow_path_role;
    add_map(s->service.catalog, "a",
            "0,0,0,0,0,0\n0,1,1,0,1,0\n0,0,1,0,0,0\n0,0,0,0,1,1\n0,0,0,0,1,0\n");
    add_map(s->service.catalog, "b", "0,2,0,0\n0,2,1,0\n0,0,2,0\n");
    s->handler = ow_service_handler(&s->service);
    real_answer = s->handler.answer;
    s->handler.answer = answer_and_wait;
    s->scratch = s->handler.create_scratch(&s->service);
    return s;
}
