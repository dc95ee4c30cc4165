/* The oracle's geometry: cells as true squares and regular hexagons, a unit apart, in floating
 * point. It shares no code with the engine. */
#pragma once

#include <octway/geometry.h>

double squared_gap(ow_grid grid, ow_cell a, ow_cell b);
bool share_a_side(ow_grid grid, ow_cell a, ow_cell b);

/* The fewest steps between two hexagons. */
int hexagon_steps(ow_grid grid, ow_cell a, ow_cell b);

/* Whether two steps, from a to b and from b to c, are in line. */
bool goes_straight_on(ow_grid grid, ow_cell a, ow_cell b, ow_cell c);

/* Whether the line between the centres of a and b touches the side that c and d share. */
bool touches_side(ow_grid grid, ow_cell a, ow_cell b, ow_cell c, ow_cell d);
