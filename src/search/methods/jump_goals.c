/* Finding the goal cells that a sweep of JPS has passed. */
#include "search/methods/jump.h"

static void arrive(ow_jump_search *s, ow_pos pos, ow_cost length)
{
    ow_jps *jps = s->jps;
    if (length < s->best_length)
        jps->tied_ends.count = 0;
    if (s->keeps_ties && !OW_PUSH(&jps->tied_ends, (ow_jps_tie){s->node, .end = ow_pos_pack(pos)}))
        ow_work_fail(s->space->work, OW_NO_MEMORY);
    if (length == s->best_length && !ow_pos_precedes(pos, s->best_end))
        return;
    s->has_found = true;
    s->best_length = length;
    s->best_parent = s->node;
    s->best_end = pos;
}

/* Tests the part of one jump that lies within the box of one goal. */
static void test_goal_along(ow_jump_search *s, const ow_goals *goal, ow_axis axis, ow_pos from,
                            int sign)
{
    ow_box box = goal->bounds;
    bool rows = axis == OW_ROWS;
    int across = rows ? from.y : from.x, origin = rows ? from.x : from.y;
    if (across < (rows ? box.low.y : box.low.x) || across > (rows ? box.high.y : box.high.x))
        return;
    int stop = s->space->rules->corners == OW_CORNERS_BOTH_FREE
                   ? ow_line_scan(ow_space_line(s->space, axis, across), origin, sign)
                   : jump_cutting(s->space, axis, across, origin, sign).last;
    int low = OW_MAX(OW_MIN(origin, stop), rows ? box.low.x : box.low.y);
    int high = OW_MIN(OW_MAX(origin, stop), rows ? box.high.x : box.high.y);
    for (int along = sign > 0 ? low : high; along >= low && along <= high; along += sign) {
        ow_pos pos = rows ? (ow_pos){along, across} : (ow_pos){across, along};
        ow_cost length = length_to(s, pos);
        if (length > s->best_length ||
            (length == s->best_length && !s->keeps_ties && !ow_pos_precedes(pos, s->best_end)) ||
            !ow_work_spend_overhead(s->space->work, 1))
            return;
        if (ow_space_fits(s->space, pos) && ow_goals_met(goal, pos))
            arrive(s, pos, length);
    }
}

void ow_jump_test_goals(ow_jump_search *s, int dx, int dy, int steps)
{
    ow_pos last = {s->from.x + dx * steps, s->from.y + dy * steps};
    ow_goals_count_pass(s->goals, s->goals->box_count);
    for (size_t i = 0; i < s->goals->box_count && ow_work_may_continue(s->space->work); i++) {
        ow_box box = s->goals->boxes[i];
        if (!sweep_meets(s->from, last, dx, dy, box))
            continue;
        ow_goals one;
        const ow_goals *goal = ow_goals_of_box(s->goals, i, &one);
        ow_cell gap = ow_box_gap(box, s->from);
        for (int step = OW_MIN(gap.x, gap.y); step <= steps; step++) {
            ow_pos pos = {s->from.x + dx * step, s->from.y + dy * step};
            if (!sweep_meets(pos, last, dx, dy, box) || length_to(s, pos) > s->best_length ||
                !ow_work_spend_overhead(s->space->work, step % 8 == 7))
                break;
            test_goal_along(s, goal, OW_ROWS, pos, dx);
            test_goal_along(s, goal, OW_COLUMNS, pos, dy);
        }
    }
}
