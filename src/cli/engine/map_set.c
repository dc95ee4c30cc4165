#include "cli/engine/map_set.h"

#include "base/error.h"
#include "platform/processors.h"

#include <unistd.h>

ow_status map_set_load(map_set *set, const word_list *paths, const word_list *settings,
                       ow_error *error)
{
    set->catalog = ow_catalog_create();
    if (!set->catalog)
        return OW_FAIL_MEMORY(error);
    if (!paths->count)
        return OW_OK;
    OW_TRY(ow_log_open(STDERR_FILENO, set->quiet ? OW_LOG_ERROR : OW_LOG_WARNING, OW_LOG_TEXT,
                       &set->log, error));
    ow_reloader_options options = {.paths = (char *const *)paths->items,
                                   .path_count = paths->count,
                                   .load = {settings->items, settings->count, set->log},
                                   .threads = ow_usable_processors(),
                                   .keep_going = set->keep_going};
    return ow_reloader_create(set->catalog, &options, &set->reloader, error);
}

void map_set_free(map_set *set)
{
    ow_reloader_destroy(set->reloader);
    ow_log_close(set->log);
    ow_catalog_destroy(set->catalog);
}
