/* Map files and folders, loaded once, and named and linked just as a server would have them. */
#pragma once

#include "cli/flags.h"
#include "service/catalog/reloader.h"

typedef struct map_set {
    /* These two may be set before it is loaded. */
    bool keep_going; /* a bad map is logged, and left out */
    bool quiet;      /* no warnings are logged */

    ow_catalog *catalog;
    ow_reloader *reloader;
    ow_log *log;
} map_set;

/* What is wrong with a map goes to standard error. The lists must outlast the set. Free it either
 * way. */
ow_status map_set_load(map_set *set, const word_list *paths, const word_list *settings,
                       ow_error *error);
void map_set_free(map_set *set);
