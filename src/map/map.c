#include "map/map.h"

#include "base/error.h"
#include "base/utf8.h"
#include "map/features.h"

#include <inttypes.h>

#include <string.h>

ow_status ow_map_check_size(uint64_t width, uint64_t height, ow_error *error)
{
    if (!width || !height)
        return OW_FAIL(error, OW_SHAPE, "a map of %" PRIu64 " x %" PRIu64 " has no cells", width,
                       height);
    if (width > OW_MAX_SIDE || height > OW_MAX_SIDE || width * height > OW_MAX_CELLS)
        return OW_FAIL(error, OW_TOO_LARGE,
                       "%" PRIu64 " x %" PRIu64 " is past the limit of %d a side and %" PRIu32
                       " cells",
                       width, height, OW_MAX_SIDE, OW_MAX_CELLS);
    return OW_OK;
}

static void count_tiles(ow_map *map)
{
    /* Four sets of counts, because adding to one counter over and over waits on the last store. */
    uint32_t counts[4][OW_TILE_VALUES] = {{0}};
    const uint8_t *cells = map->data.cells;
    for (size_t i = 0, count = ow_map_cell_count(map); i < count; i++)
        counts[i & 3][cells[i]]++;
    for (int value = 0; value < OW_TILE_VALUES; value++) {
        for (int i = 0; i < 4; i++)
            map->tile_cells[value] += counts[i][value];
        if (map->tile_cells[value])
            map->used[map->used_count++] = (uint8_t)value;
    }
}

static ow_status read_meaning(ow_map *map, const ow_tile *tile, const char *names[],
                              ow_error *error)
{
    uint32_t weight = 0;
    OW_TRY(ow_tile_weight(tile, &weight, error));
    const char *name = tile->name && *tile->name ? tile->name : NULL;
    if (name && (strlen(name) > OW_MAX_TILE_NAME || !ow_utf8_is_valid(name)))
        return OW_FAIL(error, OW_INVALID, "name: must be UTF-8, of at most %d bytes",
                       OW_MAX_TILE_NAME);
    map->weights[tile->value] = weight;
    names[tile->value] = name;
    return OW_OK;
}

static ow_status adopt_tiles(ow_map *map, const ow_map_data *data, ow_error *error)
{
    const char *names[OW_TILE_VALUES] = {0};
    map->weights[0] = OW_PLAIN_WEIGHT;
    for (size_t i = 0; i < data->tile_count; i++) {
        ow_status status = read_meaning(map, &data->tiles[i], names, error);
        if (status != OW_OK) {
            ow_error_prefix(error, "tiles[%zu].", i);
            return status;
        }
    }

    ow_tile listed[OW_TILE_VALUES];
    size_t count = 0;
    for (uint32_t value = 0; value < OW_TILE_VALUES; value++) {
        uint32_t weight = map->weights[value];
        if (!map->tile_cells[value] && !names[value] &&
            weight == (value ? OW_BLOCKED : OW_PLAIN_WEIGHT))
            continue;
        listed[count++] =
            (ow_tile){.value = value,
                      .blocked = weight == OW_BLOCKED,
                      .cost = (double)weight / OW_PLAIN_WEIGHT,
                      .name = names[value] ? ow_arena_text(&map->storage, names[value]) : NULL};
    }
    map->data.tiles = ow_arena_copy(&map->storage, listed, count * sizeof *listed);
    map->data.tile_count = count;
    return OW_OK;
}

/* Barriers that are all 0 are none, so that they change no hash. */
static void adopt_barriers(ow_map *map, const uint8_t *barriers)
{
    size_t count = ow_map_cell_count(map);
    for (size_t i = 0; barriers && i < count; i++)
        map->barred_cells += barriers[i] != 0;
    if (map->barred_cells)
        map->data.barriers = ow_arena_copy(&map->storage, barriers, count);
}

static ow_status check_interruption(ow_interruption stop, ow_error *error)
{
    if (stop.interrupted && stop.interrupted(stop.context))
        return OW_FAIL(error, OW_INTERRUPTED, "making the map was interrupted");
    return OW_OK;
}

static ow_status build_bitmaps(ow_map *map, ow_interruption stop, ow_error *error)
{
    const ow_map_data *data = &map->data;
    uint8_t chosen[OW_TILE_VALUES];
    for (int value = 0; value < OW_TILE_VALUES; value++)
        chosen[value] = map->weights[value] != OW_BLOCKED;
    if (!ow_bitmap_from_tiles(map->walkable.open, data->cells, data->width, data->height, chosen))
        return OW_FAIL_MEMORY(error);

    for (int bit = 0; map->used[map->used_count - 1] >> bit; bit++) {
        OW_TRY(check_interruption(stop, error));
        for (int value = 0; value < OW_TILE_VALUES; value++)
            chosen[value] = value >> bit & 1;
        map->plane_count++;
        if (!ow_bitmap_from_tiles(map->planes[bit], data->cells, data->width, data->height, chosen))
            return OW_FAIL_MEMORY(error);
    }
    memset(chosen, 1, sizeof chosen);
    chosen[0] = 0;
    if (data->barriers &&
        !ow_bitmap_from_tiles(map->barred, data->barriers, data->width, data->height, chosen))
        return OW_FAIL_MEMORY(error);
    OW_TRY(check_interruption(stop, error));
    return ow_walkable_finish(&map->walkable, data->geometry.grid) ? OW_OK : OW_FAIL_MEMORY(error);
}

static ow_status build(ow_map *map, const ow_map_data *data, ow_interruption stop, ow_error *error)
{
    map->data.width = data->width;
    map->data.height = data->height;
    map->data.diagonal_cost = data->diagonal_cost == 0 ? OW_ROOT_TWO : data->diagonal_cost;
    map->lengths = ow_lengths_for(map->data.diagonal_cost);
    map->data.cells = ow_arena_copy(&map->storage, data->cells, ow_map_cell_count(map));
    if (!map->data.cells)
        return OW_FAIL_MEMORY(error);
    count_tiles(map);
    adopt_barriers(map, data->barriers);
    map->data.geometry = data->geometry;
    OW_TRY(ow_check_geometry(&map->data.geometry, error));
    OW_TRY(adopt_tiles(map, data, error));
    OW_TRY(ow_map_adopt_features(map, data, error));
    if (map->storage.failed || !ow_map_compute_hash(map))
        return OW_FAIL_MEMORY(error);
    OW_TRY(check_interruption(stop, error));
    return build_bitmaps(map, stop, error);
}

ow_status ow_map_create(const ow_map_data *data, ow_map **map, ow_error *error)
{
    return ow_map_create_unless(data, (ow_interruption){0}, map, error);
}

ow_status ow_map_create_unless(const ow_map_data *data, ow_interruption stop, ow_map **map,
                               ow_error *error)
{
    *map = NULL;
    OW_TRY(ow_map_check_size(data->width, data->height, error));
    OW_TRY(ow_check_diagonal_cost(data->diagonal_cost, error));
    if (!data->cells)
        return OW_FAIL(error, OW_INVALID, "cells: there are none");
    ow_map *made = calloc(1, sizeof *made);
    if (!made)
        return OW_FAIL_MEMORY(error);
    atomic_init(&made->references, 1);
    ow_status status = build(made, data, stop, error);
    if (status == OW_OK)
        *map = made;
    else
        ow_map_release(made);
    return status;
}

ow_map *ow_map_retain(ow_map *map)
{
    atomic_fetch_add_explicit(&map->references, 1, memory_order_relaxed);
    return map;
}

void ow_map_release(ow_map *map)
{
    if (!map || atomic_fetch_sub_explicit(&map->references, 1, memory_order_acq_rel) != 1)
        return;
    for (int axis = 0; axis < OW_AXES; axis++) {
        for (int bit = 0; bit < map->plane_count; bit++)
            free(map->planes[bit][axis].words);
        free(map->barred[axis].words);
    }
    ow_walkable_free(&map->walkable);
    ow_arena_free(&map->storage);
    free(map);
}

const ow_map_data *ow_map_contents(const ow_map *map)
{
    return &map->data;
}

const char *ow_map_hash(const ow_map *map)
{
    return map->hash;
}

bool ow_map_is_free(const ow_map *map, ow_cell cell)
{
    return ow_map_contains(map, cell) &&
           map->weights[map->data.cells[ow_map_offset(map, cell)]] != OW_BLOCKED;
}

uint32_t ow_map_tile_cells(const ow_map *map, uint8_t value)
{
    return map->tile_cells[value];
}

uint32_t ow_map_blocked_cells(const ow_map *map)
{
    uint32_t blocked = 0;
    for (int value = 0; value < OW_TILE_VALUES; value++)
        blocked += map->weights[value] == OW_BLOCKED ? map->tile_cells[value] : 0;
    return blocked;
}

uint32_t ow_map_barred_cells(const ow_map *map)
{
    return map->barred_cells;
}

uint32_t ow_map_region_count(const ow_map *map)
{
    bool squares = ow_map_grid(map) == OW_GRID_SQUARE;
    return map->walkable.regions.count[squares ? OW_FOUR_CONNECTED : OW_EIGHT_CONNECTED];
}

size_t ow_map_bytes(const ow_map *map)
{
    const ow_bitmap *open = map->walkable.open;
    size_t plane_words = ow_bitmap_words(&open[OW_ROWS]) + ow_bitmap_words(&open[OW_COLUMNS]);
    return sizeof *map + map->storage.used + map->storage.room + ow_walkable_bytes(&map->walkable) +
           (size_t)(map->plane_count + (map->barred_cells > 0)) * plane_words * sizeof(uint64_t);
}

size_t ow_map_most_bytes(uint32_t width, uint32_t height)
{
    const size_t tables = (size_t)2 * 1024 * 1024; /* with the unused end of its arena */
    /* Each axis pads its lines to whole words. */
    size_t words =
        ((size_t)width / 64 + 2) * (height + 2) + ((size_t)height / 64 + 2) * (width + 2);
    size_t word_bytes = (2 + OW_TILE_BITS) * sizeof(uint64_t) + sizeof(ow_word) + sizeof(void *);
    /* At worst, every other cell is a run with a label of its own. */
    size_t labels = ((size_t)width / 2 + 2) * height * OW_CONNECTIVITIES * sizeof(uint32_t);
    return tables + (size_t)2 * width * height + words * word_bytes + labels;
}
