/* Terrain for maps that have none. */
#pragma once

#include "measure.h"
#include "support/maps.h"

/* Four costs, from 0.5 to 3, in rectangles over about 40% of the map. */
static inline ow_map *with_terrain(const ow_map *plain)
{
    static const ow_tile tiles[] = {{4, false, 0.5}, {5, false, 1.5}, {6, false, 2}, {7, false, 3}};
    const int longest_side = 48;
    ow_map_data data = *ow_map_contents(plain);
    int width = (int)data.width, height = (int)data.height;
    uint8_t *cells = calloc(data.width, data.height);
    for (int i = 0; cells && i < width * height; i++)
        cells[i] = !ow_map_is_free(plain, (ow_cell){i % width, i / width});
    ow_random random = {1};
    for (size_t i = 0; cells && i < 2 * OW_COUNT(tiles); i++)
        scatter_rectangles(cells, width, height, (uint8_t)tiles[i % 4].value, longest_side, 4,
                           &random);
    data.cells = cells;
    data.tiles = tiles;
    data.tile_count = OW_COUNT(tiles);
    ow_map *map = NULL;
    MUST(ow_map_create(&data, &map, &error));
    free(cells);
    return map;
}
