/* Keeps a catalogue in step with the files and folders that a server was given. It is for one
 * thread at a time, and loads on others. */
#pragma once

#include "monitor/metrics.h"
#include "service/catalog/source.h"

typedef struct ow_reloader ow_reloader;

typedef struct ow_reloader_options {
    char *const *paths;
    size_t path_count;
    ow_source_options load;
    size_t threads; /* that load maps in parallel */

    uint64_t grace_ms;          /* for which a replaced version is still served by its hash */
    ow_server_metrics *metrics; /* needed only after the first load */
    uint64_t retired_bytes;     /* of replaced versions, together */
    bool keep_going;            /* a bad map does not stop the start */
} ow_reloader_options;

/* Loads every map, logs those that are bad, and fails if there are any. What the options point to
 * must outlive the reloader. Destroy it either way. */
ow_status ow_reloader_create(ow_catalog *catalog, const ow_reloader_options *options,
                             ow_reloader **made, ow_error *error);

/* Stops the indexes that are being built, but has to wait for a file that is being read. */
void ow_reloader_destroy(ow_reloader *reloader);

/* Begins to load the changes that the last poll saw too, and logs what goes wrong. `at_once` takes
 * any change, and tries again whatever failed. True if it saw a change for the first time. */
bool ow_reloader_poll(ow_reloader *reloader, bool at_once);

/* Begins the loads that were waiting for a writer to close a file, without polling. */
void ow_reloader_resume(ow_reloader *reloader);

/* Serves what has been loaded, drops what has gone or expired, and starts waiting loads. Call it
 * after each of those two, and after a wait. True if much memory may have been freed. */
bool ow_reloader_publish(ow_reloader *reloader, const ow_budget *budget);

/* Sleeps until a load has news, it is woken, or a time of ow_now_ns. Any thread may wake it. */
void ow_reloader_wait(ow_reloader *reloader, uint64_t until_ns);
void ow_reloader_wake(ow_reloader *reloader);

/* `reloader` may be NULL. */
bool ow_reloader_is_loading(const ow_reloader *reloader);
