/* Squares and hexagons as the readers meet them: named, cropped, turned over, and measured in
 * tiles, where a tile is the spacing of the columns and rows. */
#pragma once

#include "formats/transform.h"
#include "path/grid.h"

#include <octway/map.h>

/* As grid= and the native format spell them. */
const char *ow_grid_name(ow_grid grid);
bool ow_grid_parse(const char *name, ow_grid *grid);

/* The grid once `first` is counted as cell 0,0. */
ow_grid ow_grid_cropped(ow_grid grid, ow_cell first);

/* What these become once the rows are in reverse. */
ow_grid ow_grid_reversed(ow_grid grid, uint32_t height);
unsigned ow_direction_reversed(unsigned direction);
ow_directions ow_directions_reversed(ow_directions set);

/* The directions in which a step may lead out of a cell. */
static inline ow_directions ow_grid_steps(ow_grid grid, ow_cell cell)
{
    return grid == OW_GRID_SQUARE ? OW_ALL_DIRECTIONS : ow_grid_sides(grid, cell);
}

static inline bool ow_grid_contains(const ow_map_data *map, ow_cell cell)
{
    return (uint32_t)cell.x < map->width && (uint32_t)cell.y < map->height;
}

static inline size_t ow_grid_index(const ow_map_data *map, ow_cell cell)
{
    assert(ow_grid_contains(map, cell));
    return (size_t)cell.y * map->width + (size_t)cell.x;
}

/* Row by row. After the last cell comes one that is off the map. */
static inline ow_cell ow_grid_next(const ow_map_data *map, ow_cell cell)
{
    return (uint32_t)cell.x + 1 < map->width ? (ow_cell){cell.x + 1, cell.y}
                                             : (ow_cell){0, cell.y + 1};
}

/* These are in tiles: a cell's centre, and the way from there to a neighbour's. */
ow_point ow_grid_middle(ow_grid grid, ow_cell cell);
ow_point ow_grid_offset(ow_grid grid, ow_cell cell, unsigned direction);

/* A map's size in tiles, with its shifted rows or columns but without the hexagons' tips. */
ow_point ow_grid_size(const ow_map_data *map);

/* The cell that holds a point, in tiles. False if it is off the map. */
bool ow_grid_cell_at(const ow_map_data *map, ow_point point, ow_cell *cell);
