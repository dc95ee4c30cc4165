/* Find: choosing a method, and answering for each start. */
#include "base/error.h"
#include "search/price.h"
#include "search/search.h"

static ow_status choose_algorithm(const ow_search *search, ow_algorithm *algorithm, ow_error *error)
{
    bool can_jump =
        ow_view_is_uniform(&search->view) && search->rules.corners == OW_CORNERS_BOTH_FREE;
    if ((unsigned)*algorithm >= OW_INDEX)
        return OW_FAIL(error, OW_UNSUPPORTED, "algorithm: %d is not offered", *algorithm);
    if (*algorithm == OW_JPS && !can_jump)
        return OW_FAIL(error, OW_INVALID,
                       "algorithm: JPS needs ground of one cost and no corner cutting; use AUTO");
    if (*algorithm == OW_AUTO)
        *algorithm = can_jump ? OW_JPS : OW_ASTAR;
    return OW_OK;
}

static bool find_by_cells(ow_search *search, ow_spot start, bool steered)
{
    ow_wave *wave = &search->wave;
    if (!ow_wave_begin(wave, &search->view, steered ? &search->goals : NULL) ||
        !ow_wave_seed(wave, start))
        return false;
    for (ow_spot spot; ow_wave_next(wave, &spot);) {
        if (ow_goals_met(&search->goals, spot)) {
            ow_wave_trace(wave, spot, &search->trail);
            return true;
        }
    }
    return false;
}

static ow_outcome find_from(ow_search *search, const ow_find *find, ow_cell from,
                            ow_algorithm algorithm)
{
    ow_view *view = &search->view;
    ow_cell to = {find->goals->x, find->goals->y};
    if (!ow_map_contains(view->map, from) || !ow_map_contains(view->map, to))
        return OW_OUT_OF_BOUNDS;
    ow_spot start = ow_spot_of(from), goal = ow_spot_of(to);
    if (!ow_view_fits(view, start))
        return OW_START_BLOCKED;
    if (!ow_view_fits(view, goal))
        return OW_GOAL_BLOCKED;
    ow_joining joining = ow_rules_joining(&search->rules);
    if (view->regions &&
        ow_region_at(view->regions, joining, start) != ow_region_at(view->regions, joining, goal))
        return OW_UNREACHABLE;

    search->goals.bounds = (ow_box){goal, goal};
    ow_meter_limit(&search->meter, find->max_nodes);
    if (algorithm == OW_JPS ? ow_jps_find(&search->jps, view, &search->goals, start, &search->trail)
                            : find_by_cells(search, start, algorithm == OW_ASTAR))
        return OW_FOUND;
    return search->meter.verdict ? search->meter.verdict : OW_UNREACHABLE;
}

ow_status ow_search_find(ow_search *search, const ow_find *find, const ow_budget *budget,
                         ow_route *routes, ow_error *error)
{
    if (!find->start_count || !find->goal_count)
        return OW_FAIL(error, OW_INVALID, "%s: there must be at least one",
                       find->start_count ? "goals" : "starts");
    if (find->goal_count > 1)
        return OW_FAIL(error, OW_UNSUPPORTED, "goals: only one is offered");
    ow_algorithm algorithm = find->algorithm;
    OW_TRY(ow_search_open(search, &find->world, &find->agent, budget, error));
    OW_TRY(choose_algorithm(search, &algorithm, error));

    ow_trail *trail = &search->trail;
    ow_meter *meter = &search->meter;
    for (size_t i = 0; i < find->start_count && meter->status == OW_OK; i++) {
        ow_trail_begin(trail);
        ow_outcome outcome = find_from(search, find, find->starts[i], algorithm);
        routes[i] =
            (ow_route){.outcome = outcome, .algorithm = algorithm, .has_path = outcome == OW_FOUND};
        routes[i].path.move_count = trail->moves.count - trail->first;
        if (meter->budget.items && trail->moves.count > meter->budget.items)
            ow_meter_fail(meter, OW_SHORT_BUFFER);
    }
    OW_TRY(ow_meter_report(meter, error));

    /* Only now has the trail stopped moving in memory. */
    for (size_t i = 0, first = 0; i < find->start_count; first += routes[i++].path.move_count) {
        if (!routes[i].has_path)
            continue;
        routes[i].path.start = find->starts[i];
        routes[i].path.moves = routes[i].path.move_count ? trail->moves.items + first : NULL;
        routes[i].cost = ow_price_path(&search->view, &routes[i].path);
    }
    return OW_OK;
}
