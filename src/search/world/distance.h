/* How far apart cells are with nothing in the way: for heuristics, ranges and partial paths. */
#pragma once

#include "map/box.h"
#include "path/grid.h"

#include <octway/search.h>

typedef struct ow_hex_gap {
    uint64_t steps;
    uint64_t squared; /* in a straight line, where a step is 1 */
} ow_hex_gap;

/* From a hexagon to the nearest of a rectangle's. That is in the rectangle's nearest row, or in one
 * beside it, which is shifted the other way. */
OW_INLINE ow_hex_gap ow_hex_gap_to(ow_grid grid, ow_cell cell, ow_rectangle r)
{
    if (ow_grid_shifts_columns(grid)) {
        cell = (ow_cell){cell.y, cell.x};
        r = (ow_rectangle){r.top, r.left, r.bottom, r.right};
    }
    ow_hex_gap least = {UINT64_MAX, UINT64_MAX};
    int64_t nearest = OW_MIN(OW_MAX(cell.y, r.top), r.bottom);
    for (int64_t row = OW_MAX(nearest - 1, r.top); row <= OW_MIN(nearest + 1, r.bottom); row++) {
        /* Along the rows, distances are in half cells. */
        int64_t from =
            2 * (int64_t)cell.x + ow_grid_shifts(grid, cell.y) - ow_grid_shifts(grid, row);
        uint64_t rows = ow_range_gap(row, row, cell.y, cell.y), odd = rows & 1;
        uint64_t halves = OW_MAX(ow_range_gap(from, from, 2 * r.left, 2 * r.right), odd);
        least.steps = OW_MIN(least.steps, OW_MAX(rows, (halves + rows) / 2));
        /* A quarter of halves^2 + 3 rows^2, in a form that cannot overflow. */
        uint64_t squared =
            halves / 2 * (halves / 2 + odd) + 3 * (rows / 2) * (rows / 2 + odd) + odd;
        least.squared = OW_MIN(least.squared, squared);
    }
    return least;
}

/* The same, but quicker, between two cells of a map. */
OW_INLINE uint64_t ow_hex_steps(ow_grid grid, ow_cell a, ow_cell b)
{
    if (ow_grid_shifts_columns(grid)) {
        a = (ow_cell){a.y, a.x};
        b = (ow_cell){b.y, b.x};
    }
    int halves = abs(2 * (a.x - b.x) + ow_grid_shifts(grid, a.y) - ow_grid_shifts(grid, b.y));
    int rows = abs(a.y - b.y);
    return (uint64_t)OW_MAX(rows, (halves + rows) / 2);
}

/* No way from a cell to a box is shorter than this. Times the least weight, it bounds the cost. */
OW_INLINE ow_cost ow_least_length(ow_grid grid, ow_lengths lengths, ow_pos from, ow_box to)
{
    if (OW_UNLIKELY(grid != OW_GRID_SQUARE) && ow_box_is_one_cell(to))
        return ow_hex_steps(grid, ow_cell_of(from), ow_cell_of(to.low)) * lengths.straight;
    if (OW_UNLIKELY(grid != OW_GRID_SQUARE) && !ow_box_is_empty(to))
        return ow_hex_gap_to(grid, ow_cell_of(from), ow_rectangle_of(to)).steps * lengths.straight;
    ow_cell gap = ow_box_gap(to, from);
    return ow_octile_length(lengths, gap.x, gap.y);
}

/* In a straight line, to a rectangle's nearest cell. */
OW_INLINE uint64_t ow_squared_distance(ow_grid grid, ow_cell cell, ow_rectangle r)
{
    if (grid != OW_GRID_SQUARE)
        return ow_hex_gap_to(grid, cell, r).squared;
    uint64_t dx = ow_range_gap(cell.x, cell.x, r.left, r.right);
    uint64_t dy = ow_range_gap(cell.y, cell.y, r.top, r.bottom);
    return dx * dx + dy * dy;
}

/* The most that columns^2 + rows^2 can be, between cells that are within a squared distance. */
OW_INLINE uint64_t ow_most_squared_offset(ow_grid grid, uint64_t squared_distance)
{
    return grid == OW_GRID_SQUARE ? squared_distance : 2 * squared_distance + 1;
}

/* Whether the nearest cells of two rectangles are from `least` to `most` apart. On hexagons the
 * first is one cell, and every metric counts steps. */
OW_INLINE bool ow_is_within_range(ow_grid grid, ow_rectangle a, ow_rectangle b, ow_metric metric,
                                  uint64_t least, uint64_t most)
{
    uint64_t dx = ow_range_gap(a.left, a.right, b.left, b.right);
    uint64_t dy = ow_range_gap(a.top, a.bottom, b.top, b.bottom);
    if (OW_MAX(dx, dy) > most) /* which also keeps the squares from overflowing */
        return false;
    uint64_t distance = metric == OW_MANHATTAN ? dx + dy : OW_MAX(dx, dy);
    if (grid != OW_GRID_SQUARE)
        distance = ow_hex_gap_to(grid, (ow_cell){(int32_t)a.left, (int32_t)a.top}, b).steps;
    else if (metric == OW_EUCLIDEAN)
        return dx * dx + dy * dy >= least * least && dx * dx + dy * dy <= most * most;
    return distance >= least && distance <= most;
}
