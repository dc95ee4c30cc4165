#include "search/world/goals.h"

#include "base/error.h"
#include "search/world/sight.h"

#include <inttypes.h>

/* The part of a goal that could be seen. A line of sight may end on a blocked cell, so this takes
 * in the border round the map. */
static ow_box visible_part(const ow_goal *goal, const ow_map *map)
{
    ow_rectangle area = ow_goal_area(goal);
    int64_t width = map->data.width, height = map->data.height;
    if (area.right < -1 || area.bottom < -1 || area.left > width || area.top > height)
        return OW_NO_BOX;
    return (ow_box){
        {(int32_t)OW_MAX(area.left, -1) + 1, (int32_t)OW_MAX(area.top, -1) + 1},
        {(int32_t)OW_MIN(area.right, width) + 1, (int32_t)OW_MIN(area.bottom, height) + 1}};
}

static bool sees(const ow_goals *goals, const ow_goal *goal, ow_pos pos)
{
    ow_space *space = goals->space;
    ow_box footprint = ow_space_footprint(space, pos), area = visible_part(goal, space->map);
    OW_EACH_POS (eye, footprint) {
        OW_EACH_POS (target, area) {
            if (!ow_work_spend(space->work, 1))
                return false;
            if (ow_line_of_sight_is_clear(space, goals->sight_weights, eye, target))
                return true;
        }
    }
    return false;
}

/* A range is measured from the agent's nearest cell. Without one, its position must be the goal. */
static bool is_in_range(const ow_goals *goals, const ow_goal *goal, ow_pos pos)
{
    ow_rectangle agent = ow_rectangle_of((ow_box){pos, pos});
    if (goal->range)
        agent = ow_rectangle_grow(agent, 0, goals->space->rules->size - 1);
    if (!ow_is_within_range(goals->grid, agent, ow_goal_area(goal), goal->metric, goal->min_range,
                            goal->range))
        return false;
    return !goal->line_of_sight || !goal->range || sees(goals, goal, pos);
}

size_t ow_goals_first_in_range(const ow_goals *goals, ow_pos pos)
{
    ow_goals_count_pass(goals, goals->count);
    size_t index = 0;
    while (index < goals->count && !is_in_range(goals, &goals->list[index], pos))
        index++;
    return index;
}

uint64_t ow_goals_squared_distance(const ow_goals *goals, ow_pos pos)
{
    ow_goals_count_pass(goals, goals->count);
    ow_cell at = ow_cell_of(pos);
    uint64_t least = UINT64_MAX;
    for (size_t i = 0; i < goals->count; i++) {
        uint64_t squared = ow_squared_distance(goals->grid, at, ow_goal_area(&goals->list[i]));
        least = OW_MIN(least, squared);
    }
    return least;
}

ow_cost ow_goals_estimate_many(const ow_goals *goals, ow_lengths lengths, ow_pos pos)
{
    ow_goals_count_pass(goals, goals->box_count);
    ow_cost least = OW_INFINITE_COST;
    for (size_t i = 0; i < goals->box_count; i++) {
        ow_cost length = ow_least_length(goals->grid, lengths, pos, goals->boxes[i]);
        least = OW_MIN(least, length);
    }
    return least;
}

static bool for_each_in_row(const ow_goals *goals, ow_box box, int y, ow_pos_callback *callback,
                            void *context)
{
    ow_space *space = goals->space;
    const ow_word *row = ow_space_line(space, OW_ROWS, y);
    for (int i = box.low.x >> 6; i <= box.high.x >> 6; i++) {
        uint64_t open = row[i].open & ow_bits_within(i, box.low.x, box.high.x);
        OW_EACH_BIT (bit, open) {
            ow_pos pos = {i * 64 + (int)bit, y};
            if (ow_goals_met(goals, pos) && !callback(context, pos))
                return false;
        }
        if (!ow_work_spend_overhead(space->work, 1 + ow_count_bits(open) / 4))
            return false;
    }
    return true;
}

/* Rows go from the middle outward, since a goal cell is likeliest near the goal itself. */
static bool for_each_in_rows(const ow_goals *goals, ow_box box, int *rows_done,
                             ow_pos_callback *callback, void *context)
{
    for (; !ow_box_is_empty(box) && *rows_done <= box.high.y - box.low.y; ++*rows_done) {
        int i = *rows_done, y = (box.low.y + box.high.y) / 2 + (i & 1 ? (i + 1) / 2 : -i / 2);
        if (!for_each_in_row(goals, box, y, callback, context))
            return false;
    }
    return true;
}

bool ow_goals_for_each_in(const ow_goals *goals, ow_box box, ow_pos_callback *callback,
                          void *context)
{
    return for_each_in_rows(goals, box, &(int){0}, callback, context);
}

const ow_goals *ow_goals_of_box(const ow_goals *goals, size_t index, ow_goals *one)
{
    if (goals->box_count == 1)
        return goals;
    assert(goals->test == OW_TEST_IN_RANGE);
    *one = *goals;
    one->bounds = goals->boxes[index];
    one->boxes += index;
    one->list += goals->box_goals[index];
    one->box_count = one->count = 1;
    return one;
}

bool ow_goals_resume(const ow_goals *goals, ow_goal_cursor *cursor, ow_pos_callback *callback,
                     void *context)
{
    for (; cursor->box < goals->box_count; *cursor = (ow_goal_cursor){cursor->box + 1}) {
        ow_goals one;
        const ow_goals *goal = ow_goals_of_box(goals, cursor->box, &one);
        if (!for_each_in_rows(goal, goal->bounds, &cursor->rows_done, callback, context))
            return false;
    }
    return true;
}

bool ow_goals_for_each(const ow_goals *goals, ow_pos_callback *callback, void *context)
{
    return ow_goals_resume(goals, &(ow_goal_cursor){0}, callback, context);
}

static bool stop_at_first(void *context, ow_pos pos)
{
    (void)context, (void)pos;
    return false;
}

bool ow_goals_have_a_cell(const ow_goals *goals)
{
    return !ow_goals_for_each(goals, stop_at_first, NULL);
}

bool ow_goals_have_a_cell_in(const ow_goals *goals, ow_box box)
{
    return !ow_goals_for_each_in(goals, box, stop_at_first, NULL);
}

uint64_t ow_goals_box_area(const ow_goals *goals)
{
    uint64_t area = 0;
    for (size_t i = 0; i < goals->box_count; i++)
        area += ow_box_area(goals->boxes[i]);
    return area;
}

ow_status ow_goal_check(const ow_goal *goal, const ow_space *space, ow_error *error)
{
    if ((unsigned)goal->metric > OW_EUCLIDEAN)
        return OW_FAIL(error, OW_UNSUPPORTED, "metric: %d is not known", goal->metric);
    if (goal->range > 2 * OW_MAX_SIDE)
        return OW_FAIL(error, OW_TOO_LARGE, "range: %u is past the limit of %d", goal->range,
                       2 * OW_MAX_SIDE);
    if (goal->min_range > goal->range)
        return OW_FAIL(error, OW_INVALID, "min_range: %u is more than range, %u", goal->min_range,
                       goal->range);
    if (!goal->line_of_sight || !goal->range)
        return OW_OK;

    uint64_t size = (uint64_t)space->rules->size;
    uint64_t lines = ow_box_area(visible_part(goal, space->map)) * size * size;
    if (lines > OW_MAX_SIGHT_LINES)
        return OW_FAIL(error, OW_TOO_LARGE,
                       "line_of_sight: the goal's cells times the agent's are %" PRIu64
                       ", past the limit of %d",
                       lines, OW_MAX_SIGHT_LINES);
    return OW_OK;
}

static void add_box(ow_goals *goals, ow_goal_storage *storage, ow_box box, size_t goal)
{
    if (ow_box_is_empty(box))
        return;
    if (goals->list[goal].line_of_sight && goals->list[goal].range)
        goals->sight_cells += ow_box_area(box);
    storage->box_goals.items[goals->box_count] = (uint32_t)goal;
    storage->boxes.items[goals->box_count++] = box;
    goals->bounds = ow_box_union(goals->bounds, box);
}

static ow_goal_test test_for(const ow_find *find)
{
    if (find->flee)
        return OW_TEST_OUT_OF_RANGE;
    return find->goal_count == 1 && !find->goals->range ? OW_TEST_IN_BOUNDS : OW_TEST_IN_RANGE;
}

ow_status ow_goals_set(ow_goals *goals, ow_goal_storage *storage, ow_space *space,
                       const ow_find *find, ow_error *error)
{
    if (!OW_ENSURE_SCRATCH(&storage->boxes, find->goal_count) ||
        !OW_ENSURE_SCRATCH(&storage->box_goals, find->goal_count))
        return OW_FAIL_MEMORY(error);

    *goals = (ow_goals){.test = test_for(find),
                        .grid = space->rules->grid,
                        .bounds = OW_NO_BOX,
                        .boxes = storage->boxes.items,
                        .box_goals = storage->box_goals.items,
                        .list = find->goals,
                        .count = find->goal_count,
                        .space = space};
    for (size_t i = 0; i < find->goal_count; i++) {
        const ow_goal *goal = &find->goals[i];
        ow_status status = ow_goal_check(goal, space, error);
        if (status != OW_OK) {
            ow_error_prefix(error, "goals[%zu].", i);
            return status;
        }
        if (goal->line_of_sight && !ow_space_write_patches(space))
            return ow_work_report(space->work, error);
        goals->any_on_map |= !ow_box_is_empty(ow_rectangle_clip(ow_goal_area(goal), space->map));
        if (!find->flee)
            add_box(goals, storage, ow_goal_box(goal, space), i);
    }
    if (find->flee)
        add_box(goals, storage, ow_whole_map(space->map), 0);
    return ow_weights_override(space->map, find->sight_tiles, find->sight_tile_count, "sight_tiles",
                               storage->sight_weights, &goals->sight_weights, error);
}
