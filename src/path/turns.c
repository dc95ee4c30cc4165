#include "path/turns.h"

#include "path/grid.h"

#include <limits.h>

static unsigned heading_of(ow_grid grid, ow_cell from, ow_cell to)
{
    /* Only the parity of the cell matters, and a description's cells may lie far off any map. */
    ow_cell near = {from.x & 1, from.y & 1};
    ow_cell step = {OW_COMPARE(to.x, from.x), OW_COMPARE(to.y, from.y)};
    ow_cell a = ow_grid_centre(grid, near), b = ow_grid_centre(grid, ow_cell_add(near, step));
    return ow_direction_toward(b.x - a.x, b.y - a.y);
}

ow_move ow_cursor_go_straight(ow_cursor *at, ow_grid grid)
{
    ow_move straight = 0;
    for (ow_cursor next = *at; ow_cursor_step(&next); *at = next) {
        unsigned heading = heading_of(grid, at->cell, next.cell);
        if (straight && (at->path->leg_count || heading != ow_move_direction(straight)))
            break;
        straight = ow_move_make(heading, ow_move_count(straight) + 1);
    }
    return straight;
}

/* A run's headings repeat after two steps, so it turns at every step or at none. */
size_t ow_count_corners(const ow_path *path, ow_grid grid)
{
    if (grid == OW_GRID_SQUARE || path->leg_count)
        return ow_path_stretches(path) + 1;
    size_t count = 1;
    ow_cell parity = {path->start.x & 1, path->start.y & 1};
    unsigned last = UINT_MAX;
    for (size_t i = 0; i < path->move_count; i++) {
        unsigned direction = ow_move_direction(path->moves[i]);
        uint32_t steps = ow_move_count(path->moves[i]);
        ow_cell next = ow_cell_advance(parity, direction, 1);
        unsigned first = heading_of(grid, parity, next),
                 second = heading_of(grid, next, ow_cell_advance(next, direction, 1));
        count += (first != last) + (first != second ? steps - 1 : 0);
        last = steps % 2 ? first : second;
        if (steps % 2)
            parity = (ow_cell){next.x & 1, next.y & 1};
    }
    return count;
}
