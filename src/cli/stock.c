#include "cli/stock.h"

#include "formats/folder.h"

#include <string.h>

static ow_status shelve_map(ow_catalog *catalog, const ow_map_file *source, ow_map *map,
                            const char *notes, ow_error *error)
{
    const ow_map_data *data = ow_map_contents(map);
    log_line("%s: %u x %u, %u blocked, from %s\n%.*s", ow_quote(source->name).text, data->width,
             data->height, ow_map_blocked_cells(map), ow_quote(source->file).text,
             (int)strlen(notes) - 1, notes);
    ow_entry *entry = ow_entry_create(source->name, source->file, map);
    ow_status status = entry ? ow_catalog_add(catalog, entry, error) : OW_FAIL_MEMORY(error);
    ow_entry_release(entry);
    return status;
}

static ow_status stock_file(ow_catalog *catalog, const ow_map_file *source,
                            const word_list *settings, ow_error *error)
{
    ow_map *map = NULL;
    ow_buffer notes = {0};
    ow_status status = load_map(source->file, settings, &notes, &map, error);
    if (status == OW_OK) {
        status = shelve_map(catalog, source, map, ow_buffer_text(&notes), error);
    } else if (status == OW_NOT_A_MAP && source->in_folder) {
        log_line("skipped %s", error->message);
        status = OW_OK;
    }
    ow_buffer_free(&notes);
    return status;
}

ow_status stock_catalog(ow_catalog *catalog, char **paths, size_t path_count,
                        const word_list *settings, ow_error *error)
{
    ow_map_files files = {0};
    ow_status status = OW_OK;
    for (size_t i = 0; i < path_count && status == OW_OK; i++)
        status = ow_map_files_add(&files, paths[i], error);
    for (size_t i = 0; i < files.found.count && status == OW_OK; i++)
        status = stock_file(catalog, &files.found.items[i], settings, error);
    ow_map_files_free(&files);

    ow_entry *first = ow_catalog_next(catalog, "");
    if (status == OW_OK && !first)
        log_line("warning: no map was found");
    ow_entry_release(first);
    return status;
}
