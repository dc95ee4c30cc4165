#include "support/shapes.h"

#include <math.h>

static const double HAIR = 1e-9;

static ow_position centre(ow_grid grid, ow_cell cell)
{
    double pitch = sqrt(3) / 2;
    switch (grid) {
    case OW_GRID_HEX_ODD_ROWS:
        return (ow_position){cell.x + (cell.y % 2 ? 0.5 : 0), cell.y * pitch};
    case OW_GRID_HEX_EVEN_ROWS:
        return (ow_position){cell.x + (cell.y % 2 ? 0 : 0.5), cell.y * pitch};
    case OW_GRID_HEX_ODD_COLUMNS:
        return (ow_position){cell.x * pitch, cell.y + (cell.x % 2 ? 0.5 : 0)};
    case OW_GRID_HEX_EVEN_COLUMNS:
        return (ow_position){cell.x * pitch, cell.y + (cell.x % 2 ? 0 : 0.5)};
    default:
        return (ow_position){cell.x, cell.y};
    }
}

static ow_position between(ow_grid grid, ow_cell a, ow_cell b)
{
    ow_position from = centre(grid, a), to = centre(grid, b);
    return (ow_position){to.x - from.x, to.y - from.y};
}

double squared_gap(ow_grid grid, ow_cell a, ow_cell b)
{
    ow_position way = between(grid, a, b);
    return round(way.x * way.x + way.y * way.y);
}

bool share_a_side(ow_grid grid, ow_cell a, ow_cell b)
{
    return squared_gap(grid, a, b) == 1;
}

int hexagon_steps(ow_grid grid, ow_cell a, ow_cell b)
{
    ow_position way = between(grid, a, b);
    bool columns = grid == OW_GRID_HEX_ODD_COLUMNS || grid == OW_GRID_HEX_EVEN_COLUMNS;
    double rows = fabs(columns ? way.x : way.y) * 2 / sqrt(3),
           along = fabs(columns ? way.y : way.x);
    return (int)lround(rows + fmax(along - rows / 2, 0));
}

bool goes_straight_on(ow_grid grid, ow_cell a, ow_cell b, ow_cell c)
{
    ow_position first = between(grid, a, b), second = between(grid, b, c);
    return hypot(first.x - second.x, first.y - second.y) < HAIR;
}

static double turn(ow_position a, ow_position b, ow_position c)
{
    double cross = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
    return fabs(cross) < HAIR ? 0 : cross;
}

static bool lies_on(ow_position a, ow_position b, ow_position point)
{
    return turn(a, b, point) == 0 &&
           (point.x - a.x) * (point.x - b.x) + (point.y - a.y) * (point.y - b.y) < HAIR;
}

bool touches_side(ow_grid grid, ow_cell a, ow_cell b, ow_cell c, ow_cell d)
{
    double half_side = grid == OW_GRID_SQUARE ? 0.5 : 0.5 / sqrt(3);
    ow_position from = centre(grid, a), to = centre(grid, b), way = between(grid, c, d);
    ow_position middle = {centre(grid, c).x + way.x / 2, centre(grid, c).y + way.y / 2};
    ow_position one = {middle.x + way.y * half_side, middle.y - way.x * half_side};
    ow_position other = {middle.x - way.y * half_side, middle.y + way.x * half_side};
    return lies_on(from, to, one) || lies_on(from, to, other) ||
           (turn(from, to, one) * turn(from, to, other) < 0 &&
            turn(one, other, from) * turn(one, other, to) < 0);
}
