/* Where a path turns. On squares that is between its runs. On hexagons a run may zigzag, and a
 * straight line may be many runs. */
#pragma once

#include <octway/geometry.h>

/* Moves the cursor to the next turn, or to the goal. Gives the steps taken, and the direction in
 * which they lead in the world. 0 at the goal. A leg is one step. */
ow_move ow_cursor_go_straight(ow_cursor *at, ow_grid grid);

/* The turns and the two ends, which are one if the path has no steps. */
size_t ow_count_corners(const ow_path *path, ow_grid grid);
