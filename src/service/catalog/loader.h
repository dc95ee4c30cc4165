/* Runs loads in the background, each on a thread of its own. One thread owns the loader, and hands
 * it each load twice: to be read, and then to be indexed.
 *
 * An index may take a minute. So that slow ones hold up no small map, they may fill only `threads`
 * of the `threads` + 1 places. An index in the spare place gets a second, and if that is not enough
 * it is stopped and waits for one of the others. */
#pragma once

#include "platform/thread.h"
#include "service/catalog/source.h"

typedef enum ow_load_stage {
    OW_STAGE_READ,
    OW_STAGE_INDEX,
} ow_load_stage;

typedef struct ow_load {
    const ow_map_file *file;
    uint64_t size; /* smaller ones are read first */
    ow_load_stage stage;

    atomic_bool cancelled; /* the result is of no use */
    ow_load_result result; /* while it is being indexed, the owner may read its lists of files */

    /* The loader's. */
    struct ow_loader *loader;
    ow_list place;
    ow_thread thread;
    uint64_t give_up_ns; /* 0: never */
    bool running;
    atomic_bool done;
} ow_load;

typedef struct ow_loader {
    const ow_source_options *options;
    size_t threads;
    bool has_spare_place;

    ow_list waiting, slow, running, ended;
    size_t running_count, slow_count; /* the second: indexes that run with no limit on time */

    pthread_mutex_t lock;
    pthread_cond_t wakeup;
    bool woken;
} ow_loader;

void ow_loader_init(ow_loader *loader, const ow_source_options *options, size_t threads);

/* Cancels every load, and waits for those that are running. */
void ow_loader_close(ow_loader *loader);

void ow_loader_submit(ow_loader *loader, ow_load *load);

/* It still comes back from ow_loader_next: soon, unless it is being read. */
void ow_loader_cancel(ow_loader *loader, ow_load *load);

/* A load whose stage has ended. If there is none, it starts what it can, and gives NULL. */
ow_load *ow_loader_next(ow_loader *loader);

bool ow_loader_is_idle(const ow_loader *loader);

/* Sleeps until a stage ends, it is woken, or a time of ow_now_ns. Any thread may wake it. */
void ow_loader_wait(ow_loader *loader, uint64_t until_ns);
void ow_loader_wake(ow_loader *loader);
