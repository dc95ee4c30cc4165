/* A description may give its path in several forms, which must agree. */
#pragma once

#include "base/arena.h"

#include <octway/description.h>

/* What a description says of its path, not yet checked. */
typedef struct ow_stated_path {
    ow_cell start, goal;
    bool has_start, has_goal, has_count, has_axis;
    uint64_t point_count;
    const ow_cell *points, *legs;
    size_t listed_points, leg_count;
    const char *moves;
} ow_stated_path;

/* Refuses legs on hexagons, and a step that crosses none of a hexagon's sides. The path has passed
 * ow_path_check. */
ow_status ow_check_hexagon_steps(const ow_path *path, ow_grid grid, ow_error *error);

/* Sets the path of a description whose grid has been read. The path lives in the arena. */
ow_status ow_stated_path_check(const ow_stated_path *c, ow_arena *arena, ow_description *d,
                               ow_error *error);
