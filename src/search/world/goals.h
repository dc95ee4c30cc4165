/* The goal test, and the heuristic. A goal cell is one where a path may end. Searches know no more
 * of goals than which cells those are. Only a partial path's ranking of cells looks further. */
#pragma once

#include "search/world/steps.h"

typedef enum ow_goal_test {
    OW_TEST_IN_BOUNDS,    /* anywhere in `bounds`: there is one goal, with no range */
    OW_TEST_IN_RANGE,     /* in range of any goal */
    OW_TEST_OUT_OF_RANGE, /* in range of none: fleeing */
    OW_TEST_CLOSEST,      /* within `squared_distance` of a goal: for a partial path */
} ow_goal_test;

typedef struct ow_goals {
    ow_goal_test test;
    ow_grid grid;
    /* Every goal cell lies in one of the boxes, and they all lie in `bounds`. */
    ow_box bounds;
    const ow_box *boxes;
    const uint32_t *box_goals; /* which of the list each box is round. Only for OW_TEST_IN_RANGE */
    size_t box_count;
    uint64_t squared_distance;

    const ow_goal *list;
    size_t count;
    bool any_on_map;
    uint64_t sight_cells; /* in the boxes of the goals that must be seen */
    ow_space *space;
    const uint32_t *sight_weights;
} ow_goals;

/* What an ow_goals points into. */
typedef struct ow_goal_storage {
    OW_ARRAY(ow_box) boxes;
    OW_ARRAY(uint32_t) box_goals;
    uint32_t sight_weights[OW_TILE_VALUES];
} ow_goal_storage;

/* The error begins with the name of the goal's field that is at fault. */
ow_status ow_goal_check(const ow_goal *goal, const ow_space *space, ow_error *error);

/* Checks a query's goals. The error names the field at fault. */
ow_status ow_goals_set(ow_goals *goals, ow_goal_storage *storage, ow_space *space,
                       const ow_find *find, ow_error *error);

OW_INLINE ow_rectangle ow_goal_area(const ow_goal *goal)
{
    return ow_rectangle_at(goal->x, goal->y, goal->width, goal->height);
}

/* The box that holds all the cells that could count as arriving at a goal. */
OW_INLINE ow_box ow_goal_box(const ow_goal *goal, const ow_space *space)
{
    ow_rectangle area = ow_goal_area(goal);
    if (goal->range)
        area = ow_rectangle_grow(area, goal->range + (int64_t)space->rules->size - 1, goal->range);
    return ow_rectangle_clip(area, space->map);
}

/* Counts the work of going once through so many goals or boxes. */
OW_INLINE void ow_goals_count_pass(const ow_goals *goals, size_t count)
{
    const size_t goals_per_node = 8;
    ow_work_add_overhead(goals->space->work, count / goals_per_node);
}

/* Goals with just one of the boxes, made in `one` if need be. Where boxes overlap, testing each for
 * its own goal alone keeps the work in proportion to their number. */
const ow_goals *ow_goals_of_box(const ow_goals *goals, size_t index, ow_goals *one);

/* The first goal that a cell is in range of, or `count`. Each line of sight is a node of work, so
 * once the work has stopped the answer may be wrong. */
size_t ow_goals_first_in_range(const ow_goals *goals, ow_pos pos);

/* The squared straight-line distance from a cell to the closest goal. */
uint64_t ow_goals_squared_distance(const ow_goals *goals, ow_pos pos);

/* The goal test, for a cell where the agent fits. */
OW_INLINE bool ow_goals_met(const ow_goals *goals, ow_pos pos)
{
    if (!ow_box_holds(goals->bounds, pos))
        return false;
    if (goals->test == OW_TEST_IN_BOUNDS)
        return true;
    if (goals->test == OW_TEST_CLOSEST)
        return ow_goals_squared_distance(goals, pos) <= goals->squared_distance;
    return (ow_goals_first_in_range(goals, pos) < goals->count) ==
           (goals->test == OW_TEST_IN_RANGE);
}

ow_cost ow_goals_estimate_many(const ow_goals *goals, ow_lengths lengths, ow_pos pos);

/* The heuristic: no way from the cell to a goal cell is shorter than this. */
OW_INLINE ow_cost ow_goals_estimate(const ow_goals *goals, ow_lengths lengths, ow_pos pos)
{
    if (OW_UNLIKELY(goals->box_count > 1))
        return ow_goals_estimate_many(goals, lengths, pos);
    return ow_least_length(goals->grid, lengths, pos, goals->bounds);
}

/* The same, in steps. */
OW_INLINE uint64_t ow_goals_least_steps(const ow_goals *goals, ow_pos pos)
{
    return ow_goals_estimate(goals, (ow_lengths){1, 1}, pos);
}

/* Calls back for each goal cell in a box, or in all the boxes, until the callback returns false.
 * These return false if it did, or if the work stopped. */
typedef bool ow_pos_callback(void *context, ow_pos pos);
bool ow_goals_for_each_in(const ow_goals *goals, ow_box box, ow_pos_callback *callback,
                          void *context);
bool ow_goals_for_each(const ow_goals *goals, ow_pos_callback *callback, void *context);

/* The same, from a cursor that begins as all zero. It is left on the row where this stopped. */
typedef struct ow_goal_cursor {
    size_t box;
    int rows_done;
} ow_goal_cursor;

bool ow_goals_resume(const ow_goals *goals, ow_goal_cursor *cursor, ow_pos_callback *callback,
                     void *context);

/* Whether there is a goal cell at all, or in a box. Once the work has stopped, these may say yes.
 */
bool ow_goals_have_a_cell(const ow_goals *goals);
bool ow_goals_have_a_cell_in(const ow_goals *goals, ow_box box);

/* The cells in the boxes, counted twice where they overlap. */
uint64_t ow_goals_box_area(const ow_goals *goals);
