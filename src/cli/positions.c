/* Printing and drawing the units' positions, for `replay`. */
#include "cli/positions.h"

#include "formats/write/picture.h"
#include "service/catalog/reloader.h"
#include "text/json.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void write_position(ow_buffer *out, const ow_place *place, const char *between)
{
    ow_json_write_number(out, (double)place->x / OW_CELL_LENGTH);
    ow_buffer_print(out, "%s", between);
    ow_json_write_number(out, (double)place->y / OW_CELL_LENGTH);
}

void write_positions(ow_buffer *out, const position_list *list, bool json)
{
    ow_buffer_print(out, json ? "{" : "");
    for (size_t i = 0; i < list->count; i++) {
        const unit_position *position = &list->items[i];
        if (json) {
            ow_buffer_print(out, i ? ",\n " : "");
            ow_json_write_text(out, position->unit);
        } else {
            ow_buffer_print(out, "%s", ow_quote(position->unit).text);
        }
        ow_buffer_print(out, json ? ": [" : " ");
        write_position(out, &position->place, json ? ", " : ",");
        ow_buffer_print(out, json ? "]" : "\n");
    }
    ow_buffer_print(out, json ? "}\n" : "");
}

static int by_map(const void *a, const void *b)
{
    return strcmp(((const unit_position *)a)->map, ((const unit_position *)b)->map);
}

/* Draws `count` units, which are all on the map of the first. */
static void draw_map(ow_buffer *out, uint64_t time, ow_catalog *catalog, const unit_position *first,
                     size_t count)
{
    assert(count > 0);
    ow_cell *cells = calloc(count, sizeof *cells);
    ow_entry *entry = NULL;
    out->failed |= !cells;
    for (size_t i = 0; cells && i < count; i++)
        cells[i] = first[i].place.cell;
    ow_catalog_get(catalog, NULL, first->map, "", &entry, NULL);
    const ow_map *map = entry ? entry->map : NULL;
    const char *remark = map ? "" : "; --maps would draw its walls";
    if (map && *first->map_hash && strcmp(first->map_hash, ow_map_hash(map)) != 0)
        remark = "; the map has changed since";
    ow_buffer_print(out, "%zu on \"%s\" at %" PRIu64 "%s\n", count, ow_quote(first->map).text, time,
                    remark);
    ow_write_picture(
        out, &(ow_picture){{map, .occupied = cells, .occupied_count = cells ? count : 0},
                           .y_axis = map ? ow_map_contents(map)->geometry.y_axis : OW_Y_DOWN});
    ow_entry_release(entry);
    free(cells);
}

ow_status draw_positions(ow_buffer *out, position_list *list, uint64_t time, const word_list *maps,
                         word_list *settings, ow_error *error)
{
    ow_catalog *catalog = ow_catalog_create();
    ow_reloader *reloader = NULL;

    ow_reloader_options options = {(char *const *)maps->items, maps->count, .threads = 1};
    ow_status status =
        catalog && OW_PUSH(settings, "index=no")
            ? ow_log_open(STDERR_FILENO, OW_LOG_ERROR, OW_LOG_TEXT, &options.load.log, error)
            : OW_FAIL_MEMORY(error);
    options.load.settings = settings->items;
    options.load.setting_count = settings->count;
    if (status == OW_OK && maps->count)
        status = ow_reloader_create(catalog, &options, &reloader, error);

    unit_position *all = list->items;
    if (all)
        qsort(all, list->count, sizeof *all, by_map);
    for (size_t first = 0, end = 0; all && status == OW_OK && first < list->count; first = end) {
        for (end++; end < list->count && !by_map(&all[first], &all[end]);)
            end++;
        draw_map(out, time, catalog, &all[first], end - first);
    }
    ow_reloader_destroy(reloader);
    ow_log_close(options.load.log);
    ow_catalog_destroy(catalog);
    return status;
}
