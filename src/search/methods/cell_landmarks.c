#include "search/methods/cell_landmarks.h"

enum {
    MOST_GOAL_CELLS = 4096, /* whose landmarks are worth reading */
};

static bool add_goal_cell(void *context, ow_pos pos)
{
    ow_bearing *bearing = context;
    const ow_lanes *lanes = ow_lanes_at(&bearing->of_cells, pos);
    for (int lane = 0; lane < OW_LANES; lane++)
        bearing->goal.of[lane] = OW_MAX(bearing->goal.of[lane], lanes->of[lane]);
    return true;
}

ow_bearing ow_bearing_toward(const ow_cell_landmarks *landmarks, const ow_goals *goals)
{
    if (!landmarks || goals->sight_cells || ow_goals_box_area(goals) > MOST_GOAL_CELLS)
        return (ow_bearing){0};
    ow_bearing bearing = {.of_cells = *landmarks};
    ow_goals_for_each(goals, add_goal_cell, &bearing);
    for (int lane = 0; lane < OW_LANES; lane++)
        bearing.goal.of[lane] =
            (uint16_t)OW_MIN(bearing.goal.of[lane] + landmarks->spread, UINT16_MAX);
    return bearing;
}
