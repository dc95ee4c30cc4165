/* Keeps a catalogue in step with the files and folders that a server was given. */
#ifndef OW_SERVICE_KEEPER_H
#define OW_SERVICE_KEEPER_H

#include "monitor/metrics.h"
#include "service/source.h"

typedef struct ow_keeper ow_keeper;

typedef struct ow_keeper_options {
    char *const *paths;
    size_t path_count;
    ow_source_options load;
    size_t threads;     /* that load maps side by side */
    uint64_t reload_ms; /* between looks at the files. 0: only when asked */
    uint64_t grace_ms;  /* for which a replaced version is still served by its hash */
    ow_vitals *vitals;
} ow_keeper_options;

/* Loads every map, and then watches on a thread of its own. One bad map fails the start. What the
 * options point to must outlive the keeper. Stop it either way. */
ow_status ow_keeper_start(ow_catalog *catalog, const ow_keeper_options *options, ow_keeper **keeper,
                          ow_error *error);
void ow_keeper_stop(ow_keeper *keeper);

/* Has it look now, and try again whatever failed. Returns at once. */
void ow_keeper_prod(ow_keeper *keeper);

#endif
