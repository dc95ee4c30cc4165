/* Printing and drawing the units' positions, for `replay`. */
#include "cli/positions.h"

#include "cli/engine/map_set.h"
#include "formats/write/picture.h"
#include "text/json.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static void write_position(ow_buffer *out, const ow_place *place, const char *between)
{
    ow_json_write_number(out, (double)place->x / OW_CELL_LENGTH);
    ow_buffer_print(out, "%s", between);
    ow_json_write_number(out, (double)place->y / OW_CELL_LENGTH);
}

static void write_line(ow_buffer *out, const unit_position *position, bool with_map)
{
    ow_buffer_print(out, "%s ", ow_quote(position->unit).text);
    write_position(out, &position->place, ",");
    if (with_map)
        ow_buffer_print(out, " on \"%s\"", ow_quote(position->map).text);
    ow_buffer_print(out, "\n");
}

static void write_member(ow_buffer *out, const unit_position *position, bool with_map)
{
    ow_json_write_text(out, position->unit);
    ow_buffer_print(out, ": [");
    write_position(out, &position->place, ", ");
    if (with_map) {
        ow_buffer_print(out, ", ");
        ow_json_write_text(out, position->map);
    }
    ow_buffer_print(out, "]");
}

void write_positions(ow_buffer *out, const position_list *list, bool json, bool with_map)
{
    ow_buffer_print(out, json ? "{" : "");
    for (size_t i = 0; i < list->count; i++) {
        ow_buffer_print(out, json && i ? ",\n " : "");
        (json ? write_member : write_line)(out, &list->items[i], with_map);
    }
    ow_buffer_print(out, json ? "}\n" : "");
}

/* A place's own cell is rounded as if it were a square. Half way along a slanting step, that is a
 * hexagon which the unit never enters. */
static ow_cell cell_under(const ow_map *map, const ow_place *place)
{
    ow_geometry shape = {.grid = map ? ow_map_contents(map)->geometry.grid : OW_GRID_SQUARE};
    ow_position at = ow_cell_to_world(&shape, OW_ANCHOR_CENTER, (double)place->x / OW_CELL_LENGTH,
                                      (double)place->y / OW_CELL_LENGTH);
    ow_cell cell = place->cell;
    if (shape.grid != OW_GRID_SQUARE)
        ow_world_to_cell(&shape, at, &cell, NULL);
    return cell;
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
    ow_catalog_get(catalog, NULL, first->map, "", &entry, NULL);
    const ow_map *map = entry ? entry->map : NULL;
    for (size_t i = 0; cells && i < count; i++)
        cells[i] = cell_under(map, &first[i].place);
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
    map_set set = {.quiet = true};
    ow_status status = OW_PUSH(settings, "index=no") ? map_set_load(&set, maps, settings, error)
                                                     : OW_FAIL_MEMORY(error);

    unit_position *all = list->items;
    if (all)
        qsort(all, list->count, sizeof *all, by_map);
    for (size_t first = 0, end = 0; all && status == OW_OK && first < list->count; first = end) {
        for (end++; end < list->count && !by_map(&all[first], &all[end]);)
            end++;
        draw_map(out, time, set.catalog, &all[first], end - first);
    }
    map_set_free(&set);
    return status;
}
