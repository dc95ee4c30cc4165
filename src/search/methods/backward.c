#include "search/methods/backward.h"

enum {
    LAST_RANK = (1 << OW_SOURCE_BITS) - 1,
};

static bool add_source(void *astar, ow_pos pos)
{
    return ow_astar_add_source(astar, pos, 0);
}

static bool add_ranked_source(void *context, ow_pos pos)
{
    ow_backward *backward = context;
    if (!ow_component_has(backward->among, backward->astar->space, pos))
        return true;
    if (backward->ranked_sources > LAST_RANK || !ow_astar_add_source(backward->astar, pos, 0))
        return false;
    ow_astar_node_at(backward->astar, pos)->source = backward->ranked_sources++ & LAST_RANK;
    return true;
}

static bool add_sources(ow_backward *backward, const ow_goals *goals)
{
    if (!backward->among)
        return ow_goals_for_each(goals, add_source, backward->astar);
    ow_box box = goals->bounds;
    for (int y = box.low.y; y <= box.high.y; y++) {
        ow_box row = {{box.low.x, y}, {box.high.x, y}};
        if (!ow_goals_for_each_in(goals, row, add_ranked_source, backward))
            return false;
    }
    return true;
}

bool ow_backward_begin(ow_backward *backward, const ow_goals *goals, ow_cost max_cost)
{
    ow_astar_options options = {.max_cost = max_cost, .backward = true};
    ow_work_begin_limit(goals->space->work, backward->nodes_left);
    bool seeded =
        ow_astar_begin(backward->astar, goals->space, options) && add_sources(backward, goals);
    ow_work_end_limit(goals->space->work);
    return seeded;
}

/* Gives a cell that has just been settled the best rank among its parents. */
static void inherit_source(ow_astar *astar, ow_pos pos)
{
    ow_astar_node *node = ow_astar_node_at(astar, pos);
    if (!node->cost)
        return;
    node->source = LAST_RANK;
    for (unsigned direction = 0; direction < 8; direction++) {
        if (ow_astar_has_parent(astar, pos, direction))
            node->source = ow_astar_node_at(astar, ow_pos_advance(pos, direction, 1))->source;
    }
}

/* The cost of the best path whose first step is onto a settled cell. */
static ow_cost best_first_step(ow_astar *astar, ow_pos start, ow_directions steps, unsigned *first)
{
    ow_heap_entry best = {OW_INFINITE_COST};
    for (size_t choice = 0; choice < 8; choice++) {
        unsigned direction = ow_straight_first(choice);
        ow_pos next = ow_pos_advance(start, direction, 1);
        if (!ow_directions_have(steps, direction) || !ow_astar_has_settled(astar, next))
            continue;
        const ow_astar_node *node = ow_astar_node_at(astar, next);
        ow_heap_entry rank = {node->cost + ow_step_cost(astar->space, start, direction),
                              node->source};
        if (ow_heap_before(rank, best)) {
            best = rank;
            *first = direction;
        }
    }
    return best.key;
}

/* A start may be occupied or blocked, and then the search never enters it. So each is judged by its
 * first steps. The best of those is certain once no open cell, with a step added, could beat it. */
static bool find_first_step(ow_backward *backward, const ow_query *query, unsigned *first)
{
    ow_astar *astar = backward->astar;
    ow_space *space = query->space;
    ow_directions steps = ow_steps_out(space, query->start);
    ow_cost cheapest_step = ow_step_cost_at(space->rules, 0, space->least_weight);
    bool ties_matter = backward->ranked_sources > 1;
    for (;;) {
        ow_cost best = best_first_step(astar, query->start, steps, first);
        ow_cost frontier = astar->open.count ? astar->open.items[0].key : OW_INFINITE_COST;
        if (best != OW_INFINITE_COST && best + ties_matter <= frontier + cheapest_step)
            return best <= query->max_cost;
        if (!steps || !astar->open.count || !backward->nodes_left ||
            !ow_work_may_continue(space->work))
            return false;
        for (ow_pos pos; ow_astar_settle(astar, frontier + cheapest_step, &pos);) {
            if (ties_matter)
                inherit_source(astar, pos);
            ow_astar_expand(astar, pos);
        }
    }
}

ow_method_result ow_backward_solve(ow_backward *backward, ow_query *query)
{
    ow_work *work = query->space->work;
    uint64_t before = work->done;
    unsigned first = 0;
    ow_work_begin_limit(work, backward->nodes_left);
    bool found = find_first_step(backward, query, &first);
    ow_work_end_limit(work);
    if (found) {
        query->end = ow_astar_follow(backward->astar, query->start, first, query->builder);
        query->algorithm = OW_DIJKSTRA;
    }
    backward->nodes_left -= OW_MIN(backward->nodes_left, work->done - before);
    return found ? OW_SOLVED : OW_PASSED_ON;
}
