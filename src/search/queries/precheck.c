#include "search/queries/precheck.h"

#include "search/parts/stamp.h"

typedef struct region_scan {
    const ow_space *space;
    uint32_t wanted;
    ow_goal_regions *seen; /* NULL if no other start will ask */
} region_scan;

static bool stop_in_region(void *context, ow_pos pos)
{
    const region_scan *scan = context;
    uint32_t region = ow_region_of(scan->space, pos);
    if (scan->seen)
        scan->seen->stamps.items[region] = (uint32_t)scan->seen->stamp;
    return region != scan->wanted;
}

static bool forget_regions(ow_goal_regions *seen, const ow_space *space)
{
    if (ow_stamp_advance(&seen->stamp, 1, UINT32_MAX))
        seen->stamps.capacity = 0;
    return OW_ENSURE_SCRATCH(&seen->stamps, space->regions->run_count) ||
           ow_work_fail(space->work, OW_NO_MEMORY);
}

/* The starts share one scan of the goal cells, which each takes only as far as it needs. */
static bool region_has_a_goal(ow_precheck *known, const ow_planner *planner, const ow_query *query)
{
    region_scan scan = {query->space, ow_region_of(query->space, query->start)};
    if (planner->find->start_count > 1) {
        scan.seen = &planner->search->goal_regions;
        known->scanning = known->scanning || forget_regions(scan.seen, query->space);
        if (!known->scanning || scan.seen->stamps.items[scan.wanted] == scan.seen->stamp)
            return true;
    }
    return !ow_goals_resume(query->goals, &known->cursor, stop_in_region, &scan);
}

static bool fits_on_a_goal(ow_precheck *known, const ow_query *query)
{
    if (!known->fit_is_known)
        known->fits_on_a_goal = ow_goals_have_a_cell(query->goals);
    known->fit_is_known = true;
    return known->fits_on_a_goal;
}

/* Ignoring the units under the agent may make room for it on a goal cell that overlaps them. That
 * holds for this start alone, so it is tested apart from what is kept. */
static bool has_made_room(const ow_query *query)
{
    const ow_space *space = query->space;
    if (!space->has_occupied)
        return false;
    ow_box overlapping = ow_box_grow(space->under_agent, space->rules->size - 1, 0, space->map);
    return ow_goals_have_a_cell_in(query->goals, overlapping);
}

static ow_method_result fail(ow_query *query, ow_outcome outcome)
{
    query->outcome = outcome;
    return OW_SOLVED;
}

static ow_method_result check_goal_cells(ow_precheck *known, const ow_planner *planner,
                                         ow_query *query)
{
    if (has_made_room(query))
        return OW_PASSED_ON;
    bool has_region = ow_has_region(query->space, query->start);
    if (has_region && region_has_a_goal(known, planner, query))
        return OW_PASSED_ON;
    if (!fits_on_a_goal(known, query))
        return fail(query, OW_GOAL_BLOCKED);
    return has_region ? fail(query, OW_UNREACHABLE) : OW_PASSED_ON;
}

ow_method_result ow_precheck_solve(ow_precheck *known, const ow_planner *planner, ow_query *query)
{
    if (!query->goals->any_on_map)
        return fail(query, OW_OUT_OF_BOUNDS);
    if (!ow_planner_checks_regions(planner, query->goals))
        return OW_PASSED_ON;

    /* The goal test traces lines of sight, which count as nodes even here. */
    ow_work_begin_limit(query->space->work, planner->find->max_nodes);
    ow_method_result result = check_goal_cells(known, planner, query);
    if (!ow_work_end_limit(query->space->work))
        return result;
    *known = (ow_precheck){0};
    return fail(query, OW_NODE_LIMIT);
}
