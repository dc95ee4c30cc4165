#include "path/turns.h"

#include "path/grid.h"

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

size_t ow_count_corners(const ow_path *path, ow_grid grid)
{
    if (grid == OW_GRID_SQUARE)
        return ow_path_stretches(path) + 1;
    size_t count = 1;
    for (ow_cursor at = {path, path->start}; ow_cursor_go_straight(&at, grid);)
        count++;
    return count;
}
