/* The thread that polls the map files, and publishes what has been loaded. */
#include "service/catalog/watcher.h"

#include "platform/allocator.h"
#include "platform/thread.h"

#include <stdlib.h>

enum {
    TICK_MS = 1000, /* between looks for expired versions and closed files */
    /* A change gets the whole period to settle, but is looked for sooner than that. */
    LOOKS_PER_PERIOD = 3,
};

struct ow_watcher {
    ow_reloader *reloader;
    uint64_t every_ms;
    ow_thread thread;
    atomic_bool triggered;
};

/* 0 stands for never. */
static uint64_t time_after(uint64_t delay_ms)
{
    return delay_ms ? ow_now_ns() + delay_ms * OW_NS_PER_MS : UINT64_MAX;
}

static bool is_stopping(void *watcher)
{
    return ((ow_watcher *)watcher)->thread.stopping;
}

static void *watch_until_stopped(void *context)
{
    ow_watcher *w = context;
    uint64_t look_ms = (w->every_ms + LOOKS_PER_PERIOD - 1) / LOOKS_PER_PERIOD;
    uint64_t poll_ns = time_after(look_ms), tick_ns = time_after(TICK_MS);
    for (;;) {
        ow_reloader_wait(w->reloader, OW_MIN(poll_ns, tick_ns));
        if (w->thread.stopping)
            return NULL;
        bool triggered = atomic_exchange(&w->triggered, false);
        if (triggered || ow_now_ns() >= poll_ns) {
            poll_ns = time_after(ow_reloader_poll(w->reloader, triggered) ? w->every_ms : look_ms);
            tick_ns = time_after(TICK_MS);
        } else if (ow_now_ns() >= tick_ns) {
            ow_reloader_resume(w->reloader);
            tick_ns = time_after(TICK_MS);
        }
        if (ow_reloader_publish(w->reloader,
                                &(ow_budget){.interrupted = is_stopping, .context = w}))
            ow_return_free_memory();
    }
}

ow_status ow_watcher_start(ow_reloader *reloader, uint64_t every_ms, ow_watcher **watcher,
                           ow_error *error)
{
    ow_watcher *made = *watcher = malloc(sizeof *made);
    if (!made)
        return OW_FAIL_MEMORY(error);
    *made = (ow_watcher){reloader, every_ms};
    return ow_thread_start(&made->thread, watch_until_stopped, made,
                           "the thread that watches the maps", error);
}

void ow_watcher_stop(ow_watcher *watcher)
{
    if (!watcher)
        return;
    watcher->thread.stopping = true;
    ow_reloader_wake(watcher->reloader);
    ow_thread_stop(&watcher->thread);
    free(watcher);
}

void ow_watcher_trigger(ow_watcher *watcher)
{
    watcher->triggered = true;
    ow_reloader_wake(watcher->reloader);
}
