#include "search/methods/cell_search.h"

#include "search/methods/theta_star.h"

static bool is_any_angle(const ow_space *space)
{
    return space->rules->movement == OW_ANY_ANGLE;
}

bool ow_cell_search_next(ow_astar *astar, ow_cost bound, ow_goal_flood *goal_flood, ow_pos *settled)
{
    if (!ow_astar_settle(astar, bound, settled) || ow_goal_flood_advance(goal_flood))
        return false;
    if (is_any_angle(astar->space))
        ow_theta_star_expand(astar, *settled);
    else
        ow_astar_expand(astar, *settled);
    return true;
}

static bool begin(ow_cell_search *cells, const ow_query *query, ow_cost max_cost)
{
    ow_astar *astar = &cells->astar;
    const ow_goals *toward = query->algorithm == OW_DIJKSTRA ? NULL : query->goals;
    return ow_astar_begin(astar, query->space, (ow_astar_options){toward, max_cost}) &&
           ow_astar_add_source(astar, query->start, 0) &&
           (!query->fewest_turns || ow_turns_begin(&cells->turns, query->space));
}

void ow_cell_search_trace(ow_cell_search *cells, ow_query *query)
{
    if (!query->fewest_turns) {
        ow_astar_trace(&cells->astar, query->end, query->builder);
        return;
    }
    if (!cells->turns.queue.count)
        ow_turns_add_end(&cells->turns, query->end);
    ow_turns_mark_settled(&cells->turns, &cells->astar);
    ow_turns_trace(&cells->turns, query->start, query->builder, &query->end);
}

/* Writes the path to the query's end, and returns its cost. */
static ow_cost trace(ow_cell_search *cells, ow_query *query)
{
    ow_astar *astar = &cells->astar;
    if (is_any_angle(query->space))
        return ow_theta_star_trace(astar, query->end, query->builder);
    ow_cell_search_trace(cells, query);
    return ow_astar_cost(astar, query->end);
}

/* Settles every cell that ties with the first goal cell, and chooses among the goal cells there: by
 * fewest turns if that was asked for, but for a partial path always by reading order. */
static void trace_best_of_ties(ow_cell_search *cells, ow_query *query)
{
    ow_astar *astar = &cells->astar;
    bool by_turns = query->goals->test != OW_TEST_CLOSEST;
    assert(query->fewest_turns || !by_turns);
    ow_cost cost = ow_astar_cost(astar, query->end);
    ow_pos pos = query->end;
    do {
        if (ow_astar_cost(astar, pos) != cost || !ow_goals_met(query->goals, pos))
            continue;
        if (by_turns)
            ow_turns_add_end(&cells->turns, pos);
        else if (ow_pos_precedes(pos, query->end))
            query->end = pos;
    } while (ow_cell_search_next(astar, cost, query->goal_flood, &pos));

    if (!ow_work_may_continue(query->space->work))
        return;
    trace(cells, query);
}

static ow_outcome finish(ow_cell_search *cells, ow_query *query, ow_cost max_cost)
{
    const ow_goals *goals = query->goals;
    bool ties_matter =
        query->fewest_turns || (goals->test == OW_TEST_CLOSEST && ow_box_area(goals->bounds) > 1);
    if (!ties_matter || ow_astar_cost(&cells->astar, query->end) > max_cost)
        return trace(cells, query) <= max_cost ? OW_FOUND : OW_COST_LIMIT;
    trace_best_of_ties(cells, query);
    return OW_FOUND;
}

/* Theta* finds a leg by way of the cells beside it, which cost more to reach than the leg's end. So
 * it must search a little past a cost limit. */
static ow_cost search_bound(const ow_space *space, ow_cost max_cost)
{
    if (!is_any_angle(space))
        return max_cost;
    ow_cost margin = max_cost / 8 + 2 * ow_step_cost_at(space->rules, 1, space->greatest_weight);
    return OW_MIN(max_cost + margin, OW_INFINITE_COST);
}

ow_outcome ow_cell_search_run(ow_cell_search *cells, ow_query *query, ow_cost max_cost)
{
    ow_astar *astar = &cells->astar;
    ow_cost bound = search_bound(query->space, max_cost);
    if (!begin(cells, query, bound))
        return OW_UNREACHABLE;
    while (ow_cell_search_next(astar, bound, query->goal_flood, &query->end)) {
        if (ow_goals_met(query->goals, query->end) && ow_space_fits(query->space, query->end))
            return finish(cells, query, max_cost);
    }
    return astar->pruned || astar->open.count ? OW_COST_LIMIT : OW_UNREACHABLE;
}

void ow_cell_search_closest(ow_cell_search *cells, ow_query *query, uint64_t max_nodes)
{
    ow_astar *astar = &cells->astar;
    if (!begin(cells, query, query->max_cost))
        return;
    /* Cells are ranked by distance, then by cost, then in reading order. */
    const uint64_t farthest = UINT64_MAX - 1;
    bool fleeing = query->goals->test == OW_TEST_OUT_OF_RANGE;
    ow_heap_entry best = {farthest, OW_INFINITE_COST};
    query->end = query->start;
    ow_work_begin_limit(query->space->work, max_nodes);
    for (ow_pos pos; ow_cell_search_next(astar, OW_INFINITE_COST, NULL, &pos);) {
        uint64_t distance = ow_goals_squared_distance(query->goals, pos);
        ow_heap_entry rank = {fleeing ? farthest - distance : distance, ow_astar_cost(astar, pos)};
        if (ow_heap_before(rank, best) ||
            (!ow_heap_before(best, rank) && ow_pos_precedes(pos, query->end))) {
            best = rank;
            query->end = pos;
        }
    }
    ow_work_end_limit(query->space->work);
    trace(cells, query);
}
