/* Writing a map as a table, CSV, ASCII or PNG, for `map convert`. */
#include "formats/write/map.h"

#include "formats/image/image.h"
#include "formats/native/native.h"
#include "formats/readers.h"
#include "map/map.h"
#include "text/json.h"

#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct table_style {
    const char *open, *row_open, *row_close, *row_gap, *close;
    /* Around the options, and after the table, where there are any. */
    const char *wrapper_open, *wrapper_middle, *wrapper_close;
    const char *opening; /* before everything, such as "return " */
} table_style;

static const table_style styles[] = {
    [OW_AS_JSON] = {"[\n", "  [", "]", ",\n", "\n]", "{\"" OW_TABLE_OPTIONS "\": \"",
                    "\", \"tiles\": ", "}", ""},
    [OW_AS_LUA] = {"{\n", "  {", "}", ",\n", "\n}", "{" OW_TABLE_OPTIONS " = \"",
                   "\", tiles = ", "}", "return "},
    [OW_AS_PYTHON] = {"[\n", "    [", "]", ",\n", "\n]", "{\"" OW_TABLE_OPTIONS "\": \"",
                      "\", \"tiles\": ", "}", "tiles = "},
    [OW_AS_CSV] = {"", "", "", "\n", "", OW_CSV_OPTIONS " ", "\n", "", ""},
    [OW_AS_NATIVE] = {"[\n", "  [", "]", ",\n", "\n]"},
};

/* The y of a row that is counted from the top of the picture. */
static int32_t row_at(const ow_map *map, uint32_t from_top)
{
    return (int32_t)(map->data.geometry.y_axis == OW_Y_UP ? map->data.height - 1 - from_top
                                                          : from_top);
}

static void write_picture(ow_buffer *out, const ow_map *map, uint8_t free_cell, uint8_t blocked,
                          const char *row_end)
{
    for (uint32_t row = 0; row < map->data.height; row++) {
        uint8_t *at = ow_buffer_room(out, map->data.width);
        for (int32_t x = 0; at && x < (int32_t)map->data.width; x++, out->count++)
            *at++ = ow_map_is_free(map, (ow_cell){x, row_at(map, row)}) ? free_cell : blocked;
        ow_buffer_append(out, row_end, strlen(row_end));
    }
}

static void write_png(ow_buffer *out, const ow_map *map)
{
    ow_buffer pixels = {0};
    write_picture(&pixels, map, UINT8_MAX, 0, "");
    out->failed |= pixels.failed;
    if (!pixels.failed)
        ow_png_write(out, map->data.width, map->data.height, pixels.items, 1);
    ow_buffer_free(&pixels);
}

static void write_pair(ow_buffer *options, const char *name, double first, const char *between,
                       double second)
{
    ow_buffer_print(options, "%s%s=", options->count ? " " : "", name);
    ow_json_write_number(options, first);
    if (!between)
        return;
    ow_buffer_print(options, "%s", between);
    ow_json_write_number(options, second);
}

static bool has_own_diagonal(const ow_map *map)
{
    return map->data.diagonal_cost != M_SQRT2;
}

static bool has_own_tile_size(const ow_geometry *geometry)
{
    return geometry->tile_width != 1 || geometry->tile_height != 1;
}

static bool has_own_origin(const ow_geometry *geometry)
{
    return geometry->origin_x != 0 || geometry->origin_y != 0;
}

/* As grid= gives it for a file whose rows run from the top of the picture. */
static ow_grid grid_of_picture(const ow_map_data *data)
{
    ow_grid grid = data->geometry.grid;
    return data->geometry.y_axis == OW_Y_UP ? ow_grid_reversed(grid, data->height) : grid;
}

/* Writes the options without which the file would not load back as the same map. */
static void write_options(ow_buffer *options, const ow_map *map, ow_format format)
{
    size_t terrains = 0;
    bool needs_costs = map->used_count > OW_MOST_PLAIN_VALUES;
    for (int i = 0; i < map->used_count; i++) {
        terrains += map->used[i] >= OW_FIRST_TERRAIN;
        needs_costs |= map->used[i] >= OW_FIRST_TERRAIN && map->weights[map->used[i]] != OW_BLOCKED;
    }
    for (int i = 0; needs_costs && i < map->used_count; i++) {
        uint32_t weight = map->weights[map->used[i]];
        if (map->used[i] < OW_FIRST_TERRAIN)
            continue;
        ow_buffer_print(options, "%s%u:", options->count ? "," : "cost=", map->used[i]);
        if (weight == OW_BLOCKED)
            ow_buffer_print(options, "blocked");
        else
            ow_buffer_print(options, "%u.%02u", weight / OW_PLAIN_WEIGHT, weight % OW_PLAIN_WEIGHT);
    }
    if (terrains > 1 && format == OW_AS_CSV)
        ow_buffer_print(options, "%sheader=no", options->count ? " " : "");
    if (map->data.geometry.y_axis == OW_Y_UP)
        ow_buffer_print(options, "%sy=up", options->count ? " " : "");
    const ow_geometry *geometry = &map->data.geometry;
    if (geometry->grid != OW_GRID_SQUARE)
        ow_buffer_print(
            options, "%sgrid=%s", options->count ? " " : "",
            ow_grid_name(format == OW_AS_CSV ? grid_of_picture(&map->data) : geometry->grid));
    if (has_own_diagonal(map))
        write_pair(options, "diagonal", map->data.diagonal_cost, NULL, 0);
    if (has_own_tile_size(geometry))
        write_pair(options, "tile_size", geometry->tile_width, "x", geometry->tile_height);
    if (has_own_origin(geometry))
        write_pair(options, "origin", geometry->origin_x, ",", geometry->origin_y);
}

/* Only the native format can give 0 and 1 other meanings. */
static void write_row(ow_buffer *out, const ow_map *map, const uint8_t *cells, ow_format format)
{
    uint8_t *first = ow_buffer_room(out, map->data.width * sizeof "255"), *at = first;
    for (uint32_t x = 0; first && x < map->data.width; x++) {
        unsigned tile = cells[x] < OW_FIRST_TERRAIN && format != OW_AS_NATIVE
                            ? map->weights[cells[x]] == OW_BLOCKED
                            : cells[x];
        if (tile >= 100)
            *at++ = (uint8_t)('0' + tile / 100);
        if (tile >= 10)
            *at++ = (uint8_t)('0' + tile / 10 % 10);
        *at++ = (uint8_t)('0' + tile % 10);
        *at++ = ',';
    }
    out->count += first ? (size_t)(at - first) - 1 : 0;
}

/* `cells` are the tiles or, in the native format, the barriers. */
static void write_rows(ow_buffer *out, const ow_map *map, const uint8_t *cells, ow_format format)
{
    const table_style *style = &styles[format];
    for (uint32_t row = 0; row < map->data.height; row++) {
        int32_t y = format == OW_AS_CSV ? row_at(map, row) : (int32_t)row;
        ow_buffer_print(out, "%s%s", row ? style->row_gap : style->open, style->row_open);
        write_row(out, map, cells + ow_map_offset(map, (ow_cell){0, y}), format);
        ow_buffer_print(out, "%s", style->row_close);
    }
    ow_buffer_print(out, "%s", style->close);
}

static void write_native(ow_buffer *out, const ow_map *map)
{
    ow_write_native_head(out, map);
    if (map->data.barriers) {
        ow_buffer_print(out, "\"barriers\": ");
        write_rows(out, map, map->data.barriers, OW_AS_NATIVE);
        ow_buffer_print(out, ",\n");
    }
    ow_buffer_print(out, "\"tiles\": ");
    write_rows(out, map, map->data.cells, OW_AS_NATIVE);
    ow_buffer_print(out, "\n}\n");
}

static void write_table(ow_buffer *out, const ow_map *map, ow_format format)
{
    assert((size_t)format < OW_COUNT(styles) && styles[format].open);
    const table_style *style = &styles[format];
    ow_buffer options = {0};
    write_options(&options, map, format);
    ow_buffer_print(out, "%s", style->opening);
    if (options.count)
        ow_buffer_print(out, "%s%s%s", style->wrapper_open, ow_buffer_text(&options),
                        style->wrapper_middle);
    write_rows(out, map, map->data.cells, format);
    ow_buffer_print(out, "%s\n", options.count ? style->wrapper_close : "");
    out->failed |= options.failed;
    ow_buffer_free(&options);
}

void ow_write_map(ow_buffer *out, const ow_map *map, ow_format format)
{
    if (format == OW_AS_ASCII)
        write_picture(out, map, '.', '#', "\n");
    else if (format == OW_AS_PNG)
        write_png(out, map);
    else if (format == OW_AS_NATIVE)
        write_native(out, map);
    else
        write_table(out, map, format);
}

void ow_write_losses(ow_buffer *out, const ow_map *map, ow_format format)
{
    const ow_map_data *data = &map->data;
    bool is_picture = format == OW_AS_ASCII || format == OW_AS_PNG;
    bool has_names = false, has_terrain = false, redefines = false;
    for (const ow_tile *tile = data->tiles; tile < data->tiles + data->tile_count; tile++) {
        bool is_plain = tile->blocked ? tile->value == OW_WALL_TILE
                                      : tile->value == OW_FREE_TILE && tile->cost == 1;
        has_names |= tile->name && *tile->name;
        has_terrain |= tile->value >= OW_FIRST_TERRAIN;
        redefines |= tile->value < OW_FIRST_TERRAIN && !is_plain;
    }
    char hexagons[64];
    snprintf(hexagons, sizeof hexagons, "the hexagons, so load it with grid=%s",
             ow_grid_name(grid_of_picture(data)));
    const struct {
        bool is_lost;
        const char *what;
    } parts[] = {
        {is_picture && has_terrain, "terrain"},
        {!is_picture && has_names, "the names of terrain"},
        {redefines, "the meaning of tiles 0 and 1"},
        {data->barriers, "barriers"},
        {data->area_count, "areas"},
        {data->warp_count, "warps"},
        {data->placement.world, "its place in a world"},
        {is_picture && data->geometry.grid != OW_GRID_SQUARE, hexagons},
        {is_picture && has_own_diagonal(map), "the diagonal cost"},
        {is_picture && has_own_tile_size(&data->geometry), "the tile size"},
        {is_picture && has_own_origin(&data->geometry), "the origin"},
        {is_picture && data->geometry.y_axis == OW_Y_UP, "the y axis, so load it with y=up"},
        {data->geometry.isometric, "that it is isometric"},
    };
    for (size_t i = 0; format != OW_AS_NATIVE && i < OW_COUNT(parts); i++) {
        if (parts[i].is_lost)
            ow_buffer_print(out, "%s%s", out->count ? "; " : "", parts[i].what);
    }
}
