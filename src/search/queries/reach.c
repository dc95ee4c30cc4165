/* Reach: Dijkstra's search with no goal, listing each cell as it is settled. */
#include "base/error.h"
#include "search/search.h"

/* A parent lies toward the start, so on the way out the last step came from there. */
static uint8_t direction_at(ow_astar *astar, ow_pos pos)
{
    unsigned parent = ow_astar_parent(astar, pos);
    bool as_it_is = astar->options.backward || parent == OW_NO_DIRECTION;
    return (uint8_t)(as_it_is ? parent : ow_direction_opposite(parent));
}

static double cost_at(const ow_search *search, ow_pos pos)
{
    return (double)ow_astar_cost(&search->cells.astar, pos) / ow_plain_step_cost(&search->rules);
}

static void list_cells(ow_search *search, const ow_reach *reach, ow_cost max_cost)
{
    ow_astar *astar = &search->cells.astar;
    ow_astar_options options = {.max_cost = max_cost, .backward = reach->toward};
    if (!ow_astar_begin(astar, &search->space, options) ||
        !ow_astar_add_source(astar, ow_pos_of(reach->start), 0))
        return;
    size_t most_cells = search->work.budget.items;
    for (ow_pos pos; ow_cell_search_next(astar, max_cost, NULL, &pos);) {
        if (most_cells && search->reached_cells.count == most_cells)
            ow_work_fail(&search->work, OW_SHORT_BUFFER);
        else if (!OW_PUSH(&search->reached_cells, ow_cell_of(pos)) ||
                 !OW_PUSH(&search->reached_costs, cost_at(search, pos)) ||
                 (reach->directions &&
                  !OW_PUSH(&search->reached_directions, direction_at(astar, pos))))
            ow_work_fail(&search->work, OW_NO_MEMORY);
    }
}

/* On terrain, Theta* may find a leg to a cell that is cheaper than the cell it has just settled. */
static void sort_by_cost(ow_search *search)
{
    ow_cell *cells = search->reached_cells.items;
    size_t count = search->reached_cells.count;
    ow_heap *heap = &search->shortlist;
    heap->count = 0;
    if (!OW_RESERVE(heap, count))
        ow_work_fail(&search->work, OW_NO_MEMORY);
    for (size_t i = 0; i < count && ow_work_spend(&search->work, 1); i++) {
        ow_pos pos = ow_pos_of(cells[i]);
        ow_heap_push(heap,
                     (ow_heap_entry){ow_astar_cost(&search->cells.astar, pos), ow_pos_pack(pos)});
    }
    for (size_t i = 0; i < count && ow_work_spend(&search->work, 1); i++) {
        ow_pos pos = ow_pos_unpack(ow_heap_pop(heap).tie_break);
        cells[i] = ow_cell_of(pos);
        search->reached_costs.items[i] = cost_at(search, pos);
    }
}

static ow_outcome explore(ow_search *search, const ow_reach *reach, ow_cost max_cost)
{
    ow_outcome why_not;
    if (!ow_space_place_agent(&search->space, reach->start, &why_not))
        return why_not;
    if (reach->toward && !ow_space_fits(&search->space, ow_pos_of(reach->start)))
        return OW_START_BLOCKED;
    ow_work_begin_limit(&search->work, reach->max_nodes);
    list_cells(search, reach, max_cost);
    bool gave_up = ow_work_end_limit(&search->work);
    if (search->rules.movement == OW_ANY_ANGLE)
        sort_by_cost(search);
    return gave_up ? OW_NODE_LIMIT : OW_FOUND;
}

ow_status ow_search_reach(ow_search *search, const ow_reach *reach, const ow_budget *budget,
                          ow_range *range, ow_error *error)
{
    ow_cost max_cost = 0;
    OW_TRY(ow_search_open(search, &reach->world, &reach->agent, budget, error));
    OW_TRY(ow_rules_cost_limit(&search->rules, reach->max_cost, &max_cost, error));
    if (reach->agent.movement == OW_ANY_ANGLE && (reach->toward || reach->directions))
        return OW_FAIL(error, OW_INVALID, "%s: it needs movement on the grid",
                       reach->toward ? "toward" : "directions");
    search->reached_cells.count = search->reached_costs.count = search->reached_directions.count =
        0;
    ow_outcome outcome = explore(search, reach, max_cost);
    *range = (ow_range){outcome, search->reached_cells.items, search->reached_costs.items,
                        search->reached_costs.count,
                        reach->directions ? search->reached_directions.items : NULL};
    return ow_work_report(&search->work, error);
}
