/* Find. A start is answered by work that many starts share (together.c), or else on its own:
 *
 *     1. The agent is placed on it, and its region is checked for a goal cell (precheck.c).
 *     2. The planner tries its methods, until one has the cheapest path or proves there is none.
 *     3. If there is none and `nearest` was asked for, it gets a partial path (nearest.c).
 *     4. The path is cut to max_steps, and priced. */
#include "search/queries/find.h"

#include "base/error.h"
#include "search/queries/nearest.h"
#include "search/queries/together.h"

static void answer_alone(ow_finder *f, size_t index)
{
    ow_search *search = f->search;
    ow_route *route = &f->routes[index];
    *route = (ow_route){.algorithm = ow_planner_first_choice(&f->planner)};
    if (!ow_space_place_agent(&search->space, f->find->starts[index], &route->outcome)) {
        if (!f->goals.any_on_map)
            route->outcome = OW_OUT_OF_BOUNDS;
        return;
    }
    search->goal_flood.state = OW_FLOOD_IDLE;

    ow_query query = ow_finder_begin_query(f, index);
    if (ow_precheck_solve(&f->precheck, &f->planner, &query) == OW_PASSED_ON)
        ow_planner_solve(&f->planner, &query);
    bool partial = query.outcome != OW_FOUND && f->find->nearest && search->work.status == OW_OK;
    if (partial)
        ow_find_nearest(&f->planner, &query);
    if (partial || query.outcome == OW_FOUND)
        ow_finder_record_path(f, index, &query);
    else
        *route = (ow_route){query.outcome, query.algorithm};
}

/* The paths and paces may have moved in memory as they grew. */
static void point_into_builder(ow_finder *f)
{
    const ow_search *search = f->search;
    for (size_t i = 0; i < f->find->start_count; i++) {
        if (f->routes[i].pace_count)
            f->routes[i].paces = search->paces.items + search->starts.items[i].pace_offset;
        ow_builder_point_at(&search->builder, &f->routes[i].path,
                            search->starts.items[i].path_offset);
    }
}

static ow_status prepare(ow_finder *f, ow_error *error)
{
    const ow_find *find = f->find;
    ow_search *search = f->search;
    search->index_scratch.exits_known = false;
    if (!find->start_count || !find->goal_count)
        return OW_FAIL(error, OW_INVALID, "%s: there must be at least one",
                       find->start_count ? "goals" : "starts");
    OW_TRY(ow_goals_set(&f->goals, &search->goal_storage, &search->space, find, error));
    if (find->has_max_cost)
        OW_TRY(ow_rules_cost_limit(&search->rules, find->max_cost, &f->max_cost, error));
    if (!OW_ENSURE_SCRATCH(&search->starts, find->start_count))
        return OW_FAIL_MEMORY(error);
    for (size_t i = 0; i < find->start_count; i++)
        search->starts.items[i] = (ow_start_record){0};
    return ow_planner_begin(&f->planner, search, find, &f->goals, error);
}

ow_status ow_find_in_space(ow_search *search, const ow_find *find, ow_route *routes,
                           ow_error *error)
{
    ow_finder f = {search, find, routes, .max_cost = OW_INFINITE_COST};
    ow_builder_begin(&search->builder);
    OW_TRY(prepare(&f, error));
    ow_share_search(&f);
    for (size_t i = 0; i < find->start_count && !ow_work_has_failed(&search->work); i++) {
        if (search->starts.items[i].answered)
            continue;
        uint64_t before = search->work.done;
        answer_alone(&f, i);
        search->starts.items[i].answered = true;
        if (find->start_count - i > OW_FEWEST_SHARING && !ow_work_has_failed(&search->work))
            ow_share_failure(&f, i, search->work.done - before);
    }
    OW_TRY(ow_work_report(&search->work, error));
    point_into_builder(&f);
    return OW_OK;
}

ow_status ow_find_routes(ow_search *search, const ow_find *find, ow_route *routes, ow_error *error)
{
    OW_TRY(ow_search_enter(search, &find->world, &find->agent, error));
    return ow_find_in_space(search, find, routes, error);
}

ow_status ow_search_find(ow_search *search, const ow_find *find, const ow_budget *budget,
                         ow_route *routes, ow_error *error)
{
    ow_search_begin(search, budget);
    return ow_find_routes(search, find, routes, error);
}
