#include "search/travel/sweep.h"

typedef struct sweep {
    ow_traveller *t;
    ow_visit *visit;
    ow_astar *astar;
    double base; /* the least cost of its sources, from which its own costs count */
} sweep;

/* Half of what a cost can hold, which leaves room for any path. */
static const double FARTHEST_SOURCE = 0x1p61;

static ow_travel_node *node_at(const sweep *s, uint32_t node)
{
    return &s->t->scratch->nodes.items[node];
}

static uint32_t *origin_at(const sweep *s, ow_pos pos)
{
    return &s->t->scratch->origins.items[ow_map_offset(s->visit->world.map, ow_cell_of(pos))];
}

static double scaled(const sweep *s, double cost)
{
    return (cost - s->base) * ow_plain_step_cost(&s->t->search->rules);
}

/* What the cells may cost, and still lead to something better than the best way so far. */
static ow_cost cost_limit(const sweep *s)
{
    double limit = scaled(s, ow_traveller_cost(s->t, s->t->goal));
    return limit < FARTHEST_SOURCE ? (ow_cost)fmax(limit, 0) + 1 : OW_INFINITE_COST;
}

/* Its expansion may have left its crossings to this sweep, so it must be expanded again. */
static void leave_for_later(const sweep *s, uint32_t node)
{
    ow_travel_node *state = node_at(s, node);
    if (!state->is_open)
        ow_traveller_push(s->t, state->cost + ow_traveller_bound(s->t, node), OW_NO_NUMBER, node);
    state->is_open = true;
}

/* Takes all the unswept nodes but those that are too dear to count beside the others. */
static bool add_sources(sweep *s)
{
    for (uint32_t node = s->visit->last_unswept; node != OW_NO_NUMBER;
         node = node_at(s, node)->earlier_unswept)
        s->base = fmin(s->base, node_at(s, node)->cost);
    for (uint32_t *place = &s->visit->last_unswept; *place != OW_NO_NUMBER;) {
        uint32_t node = *place;
        ow_travel_node *state = node_at(s, node);
        if (!ow_work_spend(&s->t->search->work, 1))
            return false;
        if (scaled(s, state->cost) >= FARTHEST_SOURCE) {
            leave_for_later(s, node);
            place = &state->earlier_unswept;
            continue;
        }
        *place = state->earlier_unswept;
        state->is_open = state->is_unswept = false;
        s->visit->unswept_count--;
        ow_pos pos = ow_pos_of(ow_traveller_cell_at(s->t, node));
        ow_cost cost = (ow_cost)scaled(s, state->cost);
        if (!ow_traveller_can_stand(s->t, node) || cost >= ow_astar_cost(s->astar, pos))
            continue;
        *origin_at(s, pos) = node;
        if (!ow_astar_add_source(s->astar, pos, cost))
            return false;
    }
    return true;
}

/* The source that a settled cell was reached from. The cells on the way remember it. */
static ow_pos trace(const sweep *s, ow_pos end)
{
    ow_pos source = end;
    while (!ow_astar_node_at(s->astar, source)->marked) {
        unsigned parent = ow_astar_parent(s->astar, source);
        if (parent == OW_NO_DIRECTION)
            break;
        source = ow_pos_advance(source, parent, 1);
    }
    for (ow_pos pos = end; !ow_same_pos(pos, source);
         pos = ow_pos_advance(pos, ow_astar_parent(s->astar, pos), 1)) {
        ow_astar_node_at(s->astar, pos)->marked = true;
        *origin_at(s, pos) = *origin_at(s, source);
        ow_work_add_overhead(&s->t->search->work, 1);
    }
    return source;
}

/* The cost is worked out from the origin's own, so rounding the sources does not add up. */
static void arrive(const sweep *s, uint32_t node, ow_pos end)
{
    uint32_t origin = *origin_at(s, trace(s, end));
    ow_pos source = ow_pos_of(ow_traveller_cell_at(s->t, origin));
    ow_cost across = ow_astar_cost(s->astar, end) - ow_astar_cost(s->astar, source);
    double cost = (double)across / ow_plain_step_cost(&s->t->search->rules);
    ow_traveller_relax(s->t, node, origin, node_at(s, origin)->cost + cost, end);
}

static void try_exit(const sweep *s, uint32_t portal)
{
    ow_space *space = &s->t->search->space;
    ow_goal goal = ow_traveller_goal_for(s->t, portal);
    ow_box box = ow_rectangle_clip(ow_goal_area(&goal), space->map);
    if (!ow_work_spend(space->work, 1 + ow_box_area(box) / OW_MARKS_PER_NODE))
        return;
    ow_cost least = OW_INFINITE_COST;
    ow_pos best = box.low;
    OW_EACH_POS (pos, box) {
        if (ow_astar_has_settled(s->astar, pos) && ow_astar_cost(s->astar, pos) < least &&
            ow_space_fits(space, pos)) {
            least = ow_astar_cost(s->astar, pos);
            best = pos;
        }
    }
    if (least != OW_INFINITE_COST)
        arrive(s, portal, best);
}

/* `goals` is NULL unless this is the last map. */
static void spread(sweep *s, const ow_goals *goals)
{
    ow_cost limit = cost_limit(s);
    for (ow_pos pos; ow_cell_search_next(s->astar, limit, NULL, &pos);) {
        if (goals && ow_space_fits(goals->space, pos) && ow_goals_met(goals, pos)) {
            /* A way that leaves the map and comes back must leave before this. */
            arrive(s, s->t->goal, pos);
            return;
        }
    }
}

void ow_sweep_map(ow_traveller *t, uint32_t map)
{
    ow_search *search = t->search;
    sweep s = {t, ow_traveller_visit(t, map), &search->cells.astar, INFINITY};
    ow_goals goals;
    ow_find find = {.goals = &t->travel->goal, .goal_count = 1};
    if (!OW_ENSURE_SCRATCH(&t->scratch->origins, ow_map_cell_count(s.visit->world.map)) ||
        ow_traveller_enter(t, map, NULL) != OW_OK ||
        (map == t->to_map &&
         ow_goals_set(&goals, &search->goal_storage, &search->space, &find, NULL) != OW_OK)) {
        ow_work_fail(&search->work, OW_NO_MEMORY);
        return;
    }
    ow_work_begin_limit(&search->work, ow_traveller_nodes_left(t));
    if (ow_astar_begin(s.astar, &search->space, (ow_astar_options){.max_cost = OW_INFINITE_COST}) &&
        add_sources(&s))
        spread(&s, map == t->to_map ? &goals : NULL);
    t->gave_up |= ow_work_end_limit(&search->work);
    const ow_atlas_entry *entry = s.visit->entry;
    for (uint32_t i = 0; entry && i < entry->exit_count; i++)
        try_exit(&s, entry->first_exit + i);
    for (uint32_t own = s.visit->last_own_exit; own != OW_NO_NUMBER;
         own = ow_traveller_earlier_exit(t, own))
        try_exit(&s, own);
}
