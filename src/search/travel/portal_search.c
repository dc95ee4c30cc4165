#include "search/travel/portal_search.h"

#include "search/queries/find.h"
#include "search/travel/sweep.h"

enum {
    CROSSINGS_PER_NODE = 8,
    POSTPONED_PER_NODE = 2,
};

static bool is_unchanged(const ow_visit *visit)
{
    const ow_world *world = &visit->world;
    return visit->entry && world->map == visit->entry->map && !world->patch_count &&
           !world->occupied_count && !world->barrier_count;
}

/* Finds the map's crossings, if they hold. */
static bool prepare(ow_traveller *t, uint32_t map, ow_visit *visit)
{
    if (visit->is_prepared)
        return true;
    if (ow_traveller_enter(t, map, NULL) != OW_OK)
        return false;
    const ow_atlas_entry *entry = visit->entry;
    const ow_agent_index *indexed = t->search->agent_index;
    if (indexed && is_unchanged(visit) && entry->crossings[indexed - entry->index->agents].first)
        visit->crossings = &entry->crossings[indexed - entry->index->agents];
    return visit->is_prepared = true;
}

static void cross_by_table(ow_traveller *t, const ow_visit *visit, uint32_t node)
{
    const uint32_t *first = &visit->crossings->first[ow_traveller_portal(t, node)->arrival];
    double cost = ow_traveller_cost(t, node);
    ow_work_add_overhead(&t->search->work, (first[1] - first[0]) / CROSSINGS_PER_NODE);
    for (uint32_t i = first[0]; i < first[1]; i++) {
        const ow_crossing *crossing = &visit->crossings->all.items[i];
        ow_traveller_relax(t, visit->entry->first_exit + crossing->exit, node,
                           cost + crossing->cost, ow_pos_unpack(crossing->end));
    }
}

/* Puts a crossing of the map that has been entered in the open list, under its least cost. */
static void postpone(ow_traveller *t, uint32_t from, uint32_t to)
{
    const ow_space *space = &t->search->space;
    ow_goal goal = ow_traveller_goal_for(t, to);
    ow_box box = ow_goal_box(&goal, space);
    if (ow_box_is_empty(box))
        return;
    ow_cost length = ow_least_length(space->rules->grid, space->rules->lengths,
                                     ow_pos_of(ow_traveller_cell_at(t, from)), box);
    double cost = ow_traveller_cost(t, from) + ow_traveller_link_cost(t, to) +
                  (double)length * space->least_weight / ow_plain_step_cost(space->rules);
    double estimate = cost + ow_traveller_bound(t, to);
    if (cost < ow_traveller_cost(t, to) && estimate < ow_traveller_cost(t, t->goal))
        ow_traveller_push(t, estimate, from, to);
}

/* Sweeps a map, if that is less work than its Finds so far and those to come. */
static bool sweep_if_cheaper(ow_traveller *t, uint32_t map, uint64_t work_to_come)
{
    ow_visit *visit = ow_traveller_visit(t, map);
    if (visit->find_work + work_to_come <= ow_map_cell_count(visit->world.map))
        return false;
    visit->find_work = 0;
    ow_sweep_map(t, map);
    return true;
}

static void cross_by_find(ow_traveller *t, double estimate, uint32_t from, uint32_t to)
{
    uint32_t map = ow_traveller_map_at(t, from);
    bool may_improve = t->scratch->nodes.items[from].is_unswept &&
                       estimate < ow_traveller_cost(t, to) + ow_traveller_bound(t, to);
    if (!may_improve || sweep_if_cheaper(t, map, 0))
        return;
    uint64_t done_before = t->search->work.done;
    ow_cell start = ow_traveller_cell_at(t, from);
    ow_goal goal = ow_traveller_goal_for(t, to);
    ow_find find = ow_traveller_find(t, map, &t->agent, &start, &goal);
    find.max_nodes = ow_traveller_nodes_left(t);
    ow_route route;
    if (ow_find_routes(t->search, &find, &route, NULL) != OW_OK) {
        ow_work_fail(&t->search->work, OW_NO_MEMORY);
        return;
    }
    ow_builder_discard(&t->search->builder);
    ow_traveller_visit(t, map)->find_work += t->search->work.done - done_before;
    t->gave_up |= route.outcome == OW_NODE_LIMIT;
    if (route.outcome == OW_FOUND)
        ow_traveller_relax(t, to, from, ow_traveller_cost(t, from) + route.cost,
                           ow_pos_of(route.path.goal));
}

static void expand(ow_traveller *t, uint32_t node)
{
    uint32_t map = ow_traveller_map_at(t, node);
    ow_visit *visit = ow_traveller_visit(t, map);
    if (!prepare(t, map, visit))
        return;
    t->scratch->nodes.items[node].is_open = false;
    bool by_table = visit->crossings && node < t->atlas->portals.count;
    if (by_table)
        cross_by_table(t, visit, node);
    uint32_t shared_exits = !by_table && visit->entry ? visit->entry->exit_count : 0;
    uint64_t finds = (uint64_t)shared_exits + visit->own_exit_count + (map == t->to_map);
    uint64_t work = (finds + 1) / POSTPONED_PER_NODE;
    if (!finds || sweep_if_cheaper(t, map, work * visit->unswept_count) ||
        ow_traveller_enter(t, map, NULL) != OW_OK || !ow_traveller_can_stand(t, node))
        return;
    visit->find_work += work;
    ow_work_add_overhead(&t->search->work, work);
    for (uint32_t i = 0; i < shared_exits; i++)
        postpone(t, node, visit->entry->first_exit + i);
    for (uint32_t own = visit->last_own_exit; own != OW_NO_NUMBER;
         own = ow_traveller_earlier_exit(t, own))
        postpone(t, node, own);
    if (map == t->to_map)
        postpone(t, node, t->goal);
}

void ow_portal_search(ow_traveller *t)
{
    ow_heap *open = &t->scratch->open;
    ow_work *work = &t->search->work;
    ow_traveller_relax(t, t->start, OW_NO_NUMBER, 0, ow_pos_of(t->travel->start));
    while (open->count && open->items[0].key < ow_key_of_cost(ow_traveller_cost(t, t->goal))) {
        t->gave_up |= t->travel->max_nodes && work->done > t->travel->max_nodes;
        if (t->gave_up || !ow_work_spend(work, 1))
            return;
        ow_heap_entry entry = ow_heap_pop(open);
        uint32_t parent = (uint32_t)(entry.tie_break >> 32), node = (uint32_t)entry.tie_break;
        if (parent != OW_NO_NUMBER)
            cross_by_find(t, ow_cost_of_key(entry.key), parent, node);
        else if (t->scratch->nodes.items[node].is_open)
            expand(t, node);
    }
}
