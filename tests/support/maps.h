/* Maps for tests and benchmarks: drawn by hand, or generated from a seed. */
#pragma once

#include "base/buffer.h"
#include "base/random.h"

#include <octway/octway.h>

typedef enum map_pattern {
    OPEN_GROUND,
    NOISE,
    MAZE,
    ROOMS,
    BLOCKS,
    MAP_PATTERNS, /* that small maps can have */
    HALLS,        /* rooms of 16 x 16 */
} map_pattern;

/* Rows with a space between them: '.' is tile 0, '#' is tile 1, and a digit is that tile. */
ow_map *map_drawn(const char *rows);

/* Open ground of 5 x 5 with a wall at 1,1. `data` gives all else. */
ow_map *map_with_a_pillar(ow_map_data data);

/* Walls are tile 1. Free the result. */
uint8_t *generate_cells(map_pattern pattern, int width, int height, ow_random *random);

/* Sets rectangles of cells that are not walls. Each has `sparseness` squares of the longest side
 * to itself. */
void scatter_rectangles(uint8_t *cells, int width, int height, uint8_t tile, int longest,
                        int sparseness, ow_random *random);

/* Turns rectangles of free cells into tiles 2 to kinds + 1. */
void lay_terrain(uint8_t *cells, int width, int height, int kinds, ow_random *random);

/* With `terrain`, tile 2 costs 3, tile 3 costs 0.5, and tile 4 is blocked. */
ow_map *map_generated(map_pattern pattern, int width, int height, bool terrain, ow_random *random);

ow_cell random_cell(const ow_map *map, ow_random *random);
ow_cell random_free_cell(const ow_map *map, ow_random *random);

/* The map's tile values as a JSON table. */
ow_buffer map_as_json(const ow_map *map);
