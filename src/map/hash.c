/* A map's identity. Clients store it, so its layout in docs/protocol.md never changes. */
#include "map/map.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <xxhash.h>

static void add_little_endian(XXH3_state_t *state, uint64_t value, size_t size)
{
    uint8_t bytes[8];
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)(value >> 8 * i);
    XXH3_128bits_update(state, bytes, size);
}

static void add_meanings(XXH3_state_t *state, const ow_map *map)
{
    const char *names[OW_TILE_VALUES] = {0};
    for (size_t i = 0; i < map->data.tile_count; i++)
        names[map->data.tiles[i].value] = map->data.tiles[i].name;
    for (int value = 0; value < OW_TILE_VALUES; value++) {
        const char *name = names[value] ? names[value] : "";
        add_little_endian(state, map->weights[value], 4);
        XXH3_128bits_update(state, name, strlen(name) + 1);
    }
}

bool ow_map_compute_hash(ow_map *map)
{
    XXH3_state_t *state = XXH3_createState();
    if (!state)
        return false;
    uint64_t diagonal_bits = 0;
    memcpy(&diagonal_bits, &map->data.diagonal_cost, sizeof diagonal_bits);

    XXH3_128bits_reset(state);
    add_little_endian(state, map->data.width, 4);
    add_little_endian(state, map->data.height, 4);
    XXH3_128bits_update(state, map->data.cells, ow_map_cell_count(map));
    add_meanings(state, map);
    add_little_endian(state, diagonal_bits, 8);
    if (ow_map_grid(map) != OW_GRID_SQUARE || map->data.barriers)
        add_little_endian(state, ow_map_grid(map), 4);
    if (map->data.barriers)
        XXH3_128bits_update(state, map->data.barriers, ow_map_cell_count(map));
    XXH128_hash_t hash = XXH3_128bits_digest(state);
    XXH3_freeState(state);

    snprintf(map->hash, sizeof map->hash, "%016" PRIx64 "%016" PRIx64, (uint64_t)hash.high64,
             (uint64_t)hash.low64);
    return true;
}
