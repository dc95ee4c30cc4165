/* Squares and hexagons: which cells are neighbours, and how they lie.
 *
 *     odd rows shifted      / \ / \ / \          A cell of a shifted row has neighbours to
 *                          |0,0|1,0|2,0|         its NE and SE, and one of the other rows to
 *                           \ / \ / \ / \        its NW and SW. Both have N, S, E and W.
 *                            |0,1|1,1|2,1|
 *                             \ / \ / \ /
 *
 * Shifted columns are the same with x and y swapped, so most of this is written for rows. */
#pragma once

#include "path/cell.h"

#include <octway/geometry.h>

/* A set of directions, one bit each. */
typedef unsigned ow_directions;

enum {
    OW_EAST = 0,
    OW_SOUTH = 2, /* toward +y */
};

enum {
    OW_STRAIGHT_DIRECTIONS = 0x55,
    OW_ALL_DIRECTIONS = 0xff,
};

OW_INLINE bool ow_directions_have(ow_directions set, unsigned direction)
{
    return set >> direction & 1;
}

OW_INLINE bool ow_grid_is_known(ow_grid grid)
{
    return (unsigned)grid <= OW_GRID_HEX_EVEN_COLUMNS;
}

OW_INLINE bool ow_grid_shifts_columns(ow_grid grid)
{
    return grid >= OW_GRID_HEX_ODD_COLUMNS;
}

/* Whether a row is shifted, or a column if it is those that are. Not for squares. */
OW_INLINE bool ow_grid_shifts(ow_grid grid, int64_t line)
{
    return (line & 1) == (grid == OW_GRID_HEX_ODD_ROWS || grid == OW_GRID_HEX_ODD_COLUMNS);
}

OW_INLINE bool ow_grid_is_shifted(ow_grid grid, ow_cell cell)
{
    return grid != OW_GRID_SQUARE &&
           ow_grid_shifts(grid, ow_grid_shifts_columns(grid) ? cell.x : cell.y);
}

/* The directions of the cells that share a side with one. */
OW_INLINE ow_directions ow_grid_sides(ow_grid grid, ow_cell cell)
{
    /* By axis, and then by whether the cell is shifted: SW NW, SE NE; NW NE, SE SW. */
    static const uint8_t diagonals[2][2] = {{0x28, 0x82}, {0xa0, 0x0a}};
    if (grid == OW_GRID_SQUARE)
        return OW_STRAIGHT_DIRECTIONS;
    return OW_STRAIGHT_DIRECTIONS |
           diagonals[ow_grid_shifts_columns(grid)][ow_grid_is_shifted(grid, cell)];
}

/* A cell's centre, on axes that are stretched so that every centre and corner is whole. A square is
 * 2 by 2. Hexagons are 2 apart along their rows, and the rows are 3 apart. Stretching keeps lines
 * straight, and what touches what. The cell must be on a map, or near one. */
OW_INLINE ow_cell ow_grid_centre(ow_grid grid, ow_cell cell)
{
    if (grid == OW_GRID_SQUARE)
        return (ow_cell){2 * cell.x, 2 * cell.y};
    int shift = ow_grid_is_shifted(grid, cell);
    return ow_grid_shifts_columns(grid) ? (ow_cell){3 * cell.x, 2 * cell.y + shift}
                                        : (ow_cell){2 * cell.x + shift, 3 * cell.y};
}

/* The step from `cell` that makes no turn after the step in `direction` that led to it. */
OW_INLINE unsigned ow_grid_straight_on(ow_grid grid, ow_cell cell, unsigned direction)
{
    ow_cell step = ow_direction_step(direction);
    bool columns = ow_grid_shifts_columns(grid);
    if (grid == OW_GRID_SQUARE || !(columns ? step.x : step.y))
        return direction;
    /* From row to row, a straight line goes sideways on every other step. */
    int sideways = (columns ? step.y : step.x) + (ow_grid_is_shifted(grid, cell) ? 1 : -1);
    return columns ? ow_direction_toward(step.x, sideways) : ow_direction_toward(sideways, step.y);
}
