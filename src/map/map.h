/* A map as the engine sees it. */
#pragma once

#include "base/arena.h"
#include "map/costs.h"
#include "map/walkable.h"

#include <assert.h>
#include <stdatomic.h>

enum {
    OW_TILE_BITS = 8,
};

struct ow_map {
    ow_map_data data;
    ow_walkable walkable; /* of an agent of one cell that takes the tiles as the map means them */
    ow_lengths lengths;
    char hash[OW_HASH_DIGITS + 1];

    int used_count;
    uint8_t used[OW_TILE_VALUES]; /* the values that some cell holds */
    uint32_t weights[OW_TILE_VALUES];
    uint32_t tile_cells[OW_TILE_VALUES];

    /* Bit planes: bit b of every cell's value. From these, the cells that hold a value are found 64
     * at a time, for an agent that gives it another meaning. */
    int plane_count;
    ow_bitmap planes[OW_TILE_BITS][OW_AXES];

    uint32_t barred_cells;
    ow_bitmap barred[OW_AXES]; /* those cells, if there are any */

    ow_arena storage; /* what `data` points to */
    atomic_uint references;
};

OW_INLINE bool ow_map_contains(const ow_map *map, ow_cell cell)
{
    return (uint32_t)cell.x < map->data.width && (uint32_t)cell.y < map->data.height;
}

OW_INLINE size_t ow_map_offset(const ow_map *map, ow_cell cell)
{
    assert(ow_map_contains(map, cell));
    return (size_t)cell.y * map->data.width + (size_t)cell.x;
}

OW_INLINE ow_grid ow_map_grid(const ow_map *map)
{
    return map->data.geometry.grid;
}

OW_INLINE size_t ow_map_cell_count(const ow_map *map)
{
    return (size_t)map->data.width * map->data.height;
}

/* Refuses a size that no map may have, before anything is allocated for it. */
ow_status ow_map_check_size(uint64_t width, uint64_t height, ow_error *error);

/* Asked between the stages of making a map. True ends that with OW_INTERRUPTED. It may be all zero.
 */
typedef struct ow_interruption {
    bool (*interrupted)(void *context);
    void *context;
} ow_interruption;

ow_status ow_map_create_unless(const ow_map_data *data, ow_interruption stop, ow_map **map,
                               ow_error *error);

/* The most that a map of this size can take, its names and areas aside. */
size_t ow_map_most_bytes(uint32_t width, uint32_t height);

/* Fills in `hash`. False if memory ran out. */
bool ow_map_compute_hash(ow_map *map);
