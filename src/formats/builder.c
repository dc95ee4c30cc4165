/* The steps of loading that all formats share. Finishing applies the options for geometry,
 * reverses the rows for y=up, and creates the map. */
#include "formats/builder.h"

#include "formats/barriers.h"
#include "map/map.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

ow_status ow_map_builder_go_on(const ow_map_builder *builder)
{
    const ow_budget *budget = builder->budget;
    if (budget && budget->interrupted(budget->context))
        return OW_FAIL(builder->error, OW_INTERRUPTED, "the load was stopped");
    return OW_OK;
}

static ow_status check_upload_size(const ow_map_builder *builder, uint64_t cells)
{
    if (builder->is_upload && cells > OW_MOST_UPLOADED_CELLS)
        return OW_FAIL(builder->error, OW_TOO_LARGE,
                       "an upload is past the limit of 2^22 cells\n  try serving the file");
    return ow_map_builder_go_on(builder);
}

ow_status ow_map_builder_size(ow_map_builder *builder, uint64_t width, uint64_t height)
{
    OW_TRY(ow_map_check_size(width, height, builder->error));
    OW_TRY(check_upload_size(builder, width * height));
    builder->data.width = (uint32_t)width;
    builder->data.height = (uint32_t)height;
    builder->cells = ow_arena_array(&builder->arena, (size_t)(width * height), 1);
    return builder->cells ? OW_OK : OW_FAIL_MEMORY(builder->error);
}

void ow_map_builder_define(ow_map_builder *builder, uint8_t value, ow_terrain terrain)
{
    assert(value >= OW_FIRST_TERRAIN);
    builder->tiles[value] = (ow_tile){value, terrain.blocked, terrain.cost, terrain.name};
    builder->ledges[value] = terrain.ledge;
}

ow_status ow_map_builder_add_terrain(ow_map_builder *builder, ow_terrain terrain, uint8_t *value)
{
    for (int unused = OW_FIRST_TERRAIN; unused < OW_TILE_VALUES; unused++) {
        if (builder->tiles[unused].value)
            continue;
        *value = (uint8_t)unused;
        ow_map_builder_define(builder, *value, terrain);
        return OW_OK;
    }
    return OW_FAIL(builder->error, OW_TOO_LARGE, "past the limit of %d kinds of terrain",
                   OW_TILE_VALUES - OW_FIRST_TERRAIN);
}

void ow_map_builder_note(const ow_map_builder *builder, const char *format, ...)
{
    if (!builder->caller->note)
        return;
    ow_buffer line = {0};
    va_list arguments;
    va_start(arguments, format);
    ow_buffer_print_list(&line, format, arguments);
    va_end(arguments);
    builder->caller->note(builder->caller->context, ow_buffer_text(&line));
    ow_buffer_free(&line);
}

void ow_hint(ow_map_builder *builder, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    ow_buffer_print_list(&builder->hints, format, arguments);
    va_end(arguments);
    ow_buffer_print(&builder->hints, "\n");
}

void ow_list_wall_source(ow_map_builder *builder, ow_wall_use use, const char *what,
                         ow_wall_counts counts, const char *option)
{
    static const char *const uses[] = {"unused", "in doubt", "used"};
    ow_buffer *out = &builder->sources;
    ow_buffer_print(out, "%-8s  %s", uses[use], what);
    if (counts.are_known)
        ow_buffer_print(out, ", %" PRIu64 " cell%s", counts.cells, counts.cells == 1 ? "" : "s");
    if (counts.are_known && use != OW_USED && counts.more != counts.cells)
        ow_buffer_print(out, " (%" PRIu64 " more)", counts.more);
    ow_buffer_print(out, "%s%s\n", *option ? ": " : "", option);
}

void ow_map_builder_note_sources(ow_map_builder *builder)
{
    const char *line = builder->caller->list_sources ? ow_buffer_text(&builder->sources) : "";
    if (*line)
        ow_map_builder_note(builder, "what could be walls, and the option that changes each:");
    for (; *line; line += strcspn(line, "\n") + 1)
        ow_map_builder_note(builder, "  %.*s", (int)strcspn(line, "\n"), line);
}

ow_status ow_map_builder_count_layer(ow_map_builder *builder, uint64_t cells)
{
    builder->layer_cells += cells;
    if (builder->layer_cells > 4 * (uint64_t)OW_MAX_CELLS)
        return OW_FAIL(builder->error, OW_TOO_LARGE,
                       "the layers are past the limit of 2^28 cells in all");
    return check_upload_size(builder, builder->layer_cells / 4);
}

static void reverse_bytes(const ow_map_data *data, uint8_t *top)
{
    size_t width = data->width;
    for (uint8_t *bottom = top + (data->height - 1) * width; top < bottom;
         top += width, bottom -= width) {
        for (size_t x = 0; x < width; x++) {
            uint8_t byte = top[x];
            top[x] = bottom[x];
            bottom[x] = byte;
        }
    }
}

static void reverse_rows(ow_map_builder *builder)
{
    ow_map_data *data = &builder->data;
    for (size_t i = 0; i < builder->areas.count; i++) {
        ow_area *area = &builder->areas.items[i];
        area->y = (int32_t)(data->height - area->height) - area->y;
    }
    for (size_t i = 0; i < builder->warps.count; i++) {
        ow_warp *warp = &builder->warps.items[i];
        warp->y = (int32_t)(data->height - warp->height) - warp->y;
    }
    data->geometry.grid = ow_grid_reversed(data->geometry.grid, data->height);
    reverse_bytes(data, builder->cells);
    if (!builder->barriers)
        return;
    reverse_bytes(data, builder->barriers);
    for (size_t i = 0; i < ow_map_builder_cell_count(builder); i++)
        builder->barriers[i] = (uint8_t)ow_directions_reversed(builder->barriers[i]);
}

static void bar_ledge_terrain(ow_map_builder *builder)
{
    const ow_map_data *data = &builder->data;
    /* In a table whose y axis is up, the way down is toward row 0. */
    bool is_reversed = !builder->is_picture && data->geometry.y_axis == OW_Y_UP;
    for (ow_cell cell = {0}; ow_grid_contains(data, cell); cell = ow_grid_next(data, cell)) {
        const ow_ledge *ledge = builder->ledges[builder->cells[ow_grid_index(data, cell)]];
        if (ledge)
            ow_bar_ledge(builder, cell,
                         is_reversed ? ow_direction_reversed(ledge->direction) : ledge->direction);
    }
}

static void warn_of_no_walls(const ow_map_builder *builder)
{
    static const ow_option_key keys[] = {OW_SET_BLOCKED,  OW_SET_FREE,   OW_SET_LAYER,
                                         OW_SET_PROPERTY, OW_SET_CLASS,  OW_SET_ALSO,
                                         OW_SET_IGNORE,   OW_SET_SHAPES, OW_SET_FLOOR,
                                         OW_SET_LINES,    OW_SET_COVER,  OW_SET_THRESHOLD};
    ow_buffer given = {0};
    for (size_t i = 0; i < OW_COUNT(keys); i++) {
        const ow_option *option = &builder->options.of[keys[i]];
        if (option->text)
            ow_buffer_print(&given, " %s=%s", option->name, ow_quote(option->text).text);
    }
    if (given.count)
        ow_map_builder_note(builder, OW_WARNING "no cell blocks with%s", ow_buffer_text(&given));
    ow_buffer_free(&given);
}

static ow_status create_map(ow_map_builder *builder, ow_map **map)
{
    assert(builder->cells);
    OW_TRY(ow_options_apply(&builder->options, &builder->data, builder->error));
    const ow_option *ledges = &builder->options.of[OW_SET_LEDGES];
    if (ledges->text && !builder->options.drops_barriers) {
        bar_ledge_terrain(builder);
        ow_map_builder_note(builder, "ledges=%s says what is crossed only one way",
                            ow_quote(ledges->text).text);
    }
    if (builder->is_picture && builder->data.geometry.y_axis == OW_Y_UP)
        reverse_rows(builder);

    ow_tile tiles[OW_TILE_VALUES];
    ow_map_data data = builder->data;
    data.cells = builder->cells;
    data.tiles = data.tiles ? data.tiles : tiles;
    data.areas = builder->areas.items;
    data.area_count = builder->areas.count;
    data.barriers = builder->options.drops_barriers ? NULL : builder->barriers;
    data.warps = builder->warps.items;
    data.warp_count = builder->warps.count;
    if (data.placement.world && !builder->options.drops_barriers) {
        data.placement.edge_barriers = builder->edge_barriers.items;
        data.placement.edge_barrier_count = builder->edge_barriers.count;
    }
    if (builder->options.drops_links) {
        data.warp_count = 0;
        data.placement = (ow_placement){data.placement.first};
    }
    for (int value = OW_FIRST_TERRAIN; value < OW_TILE_VALUES; value++) {
        if (builder->tiles[value].value)
            tiles[data.tile_count++] = builder->tiles[value];
    }
    if (builder->arena.failed)
        return OW_FAIL_MEMORY(builder->error);
    OW_TRY(ow_map_create(&data, map, builder->error));
    if (!ow_map_blocked_cells(*map) && !ow_map_barred_cells(*map))
        warn_of_no_walls(builder);
    if (ow_map_region_count(*map))
        return OW_OK;
    ow_map_release(*map);
    *map = NULL;
    return OW_FAIL(builder->error, OW_ALL_BLOCKED,
                   "all %u x %u cells block; say which values do with blocked= or free=",
                   data.width, data.height);
}

ow_status ow_map_builder_finish(ow_map_builder *builder)
{
    ow_map *map = NULL;
    OW_TRY(create_map(builder, &map));
    ow_map_builder_note_sources(builder);
    builder->sources.count = builder->hints.count = 0;
    builder->data = (ow_map_data){0};
    builder->cells = builder->barriers = NULL;
    builder->areas.count = builder->warps.count = builder->edge_barriers.count = 0;
    memset((void *)builder->ledges, 0, sizeof builder->ledges);
    memset(builder->tiles, 0, sizeof builder->tiles);
    return builder->take(builder->taker, builder->level, map, builder->error);
}

void ow_map_builder_free(ow_map_builder *builder)
{
    free(builder->areas.items);
    free(builder->warps.items);
    free(builder->edge_barriers.items);
    ow_arena_free(&builder->arena);
}
