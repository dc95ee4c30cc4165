/* From one start to the cheapest arrival, by the method that was chosen. */
#include "search/finder.h"

void ow_trace_wave_to(ow_finder *finder, ow_spot end)
{
    ow_search *search = finder->search;
    search->turns.count = 0;
    if (!finder->fewest_turns)
        ow_wave_trace(&search->wave, end, &search->trail);
    else if (ow_turns_add_end(&search->turns, &search->wave, end))
        ow_turns_trace(&search->turns, &search->wave, &search->trail);
}

/* Settles every spot that ties with the first arrival, and chooses among the arrivals there. */
static bool trace_best_of_ties(ow_finder *finder, const ow_goals *goals, ow_spot *end)
{
    ow_search *search = finder->search;
    ow_wave *wave = &search->wave;
    bool any_end = finder->fewest_turns && goals->aim != OW_AIM_CLOSEST;
    ow_cost cost = ow_wave_cost(wave, *end);
    search->turns.count = 0;
    ow_spot spot = *end;
    do {
        if (ow_wave_cost(wave, spot) != cost || !ow_goals_met(goals, spot))
            continue;
        *end = ow_spot_precedes(spot, *end) ? spot : *end;
        if (any_end)
            ow_turns_add_end(&search->turns, wave, spot);
    } while (ow_wave_next(wave, cost, &spot));

    if (!ow_meter_spend(finder->meter, 0))
        return false;
    if (any_end)
        *end = ow_turns_trace(&search->turns, wave, &search->trail);
    else
        ow_trace_wave_to(finder, *end);
    return true;
}

/* An any-angle leg is found by way of cells beside it, which are dearer than the leg itself. */
static ow_cost horizon_of(const ow_finder *finder)
{
    const ow_view *view = finder->view;
    if (view->rules->movement != OW_ANY_ANGLE)
        return finder->most;
    ow_cost margin =
        finder->most / 8 + 2 * ow_rules_step_cost(view->rules, 1, view->greatest_weight);
    return OW_MIN(finder->most + margin, OW_NO_WAY);
}

static ow_outcome pursue_by_cells(ow_finder *finder, const ow_goals *goals, ow_spot start,
                                  bool steered, ow_spot *end)
{
    ow_wave *wave = &finder->search->wave;
    ow_cost horizon = horizon_of(finder);
    if (!ow_wave_begin(wave, finder->view, (ow_wave_plan){steered ? goals : NULL, horizon}) ||
        !ow_wave_seed(wave, start))
        return OW_UNREACHABLE;
    while (ow_wave_next(wave, horizon, end)) {
        if (!ow_goals_met(goals, *end) || !ow_view_fits(finder->view, *end))
            continue;
        if (ow_wave_cost(wave, *end) > finder->most)
            return OW_COST_LIMIT;
        if (finder->fewest_turns ||
            (goals->aim == OW_AIM_CLOSEST && ow_box_area(goals->bounds) > 1))
            return trace_best_of_ties(finder, goals, end) ? OW_FOUND : OW_UNREACHABLE;
        ow_wave_trace(wave, *end, &finder->search->trail);
        return OW_FOUND;
    }
    return wave->left_out || wave->heap.count ? OW_COST_LIMIT : OW_UNREACHABLE;
}

static ow_outcome pursue_by_jumps(ow_finder *finder, const ow_goals *goals, ow_spot start,
                                  ow_spot *end)
{
    ow_search *search = finder->search;
    bool limited = finder->most != OW_NO_WAY;
    ow_cost longest = limited ? finder->most / finder->view->least_weight : OW_NO_WAY;
    if (ow_jps_find(&search->jps, goals, start, longest, &search->trail, end))
        return OW_FOUND;
    return limited ? OW_COST_LIMIT : OW_UNREACHABLE;
}

/* Each cell at the rim of the goals has to be joined to the graph, which takes about as long as
 * jumping this many cells nearer. */
static bool is_worth_indexing(const ow_finder *finder, const ow_goals *goals, ow_spot start)
{
    enum {
        CELLS_PER_END = 3
    };
    if (!finder->layer)
        return false;
    if (goals->zone_count == 1 && ow_same_spot(goals->bounds.low, goals->bounds.high))
        return true;
    if (!ow_layer_can_take(goals))
        return false;
    uint64_t distance = ow_goals_estimate(goals, (ow_lengths){1, 1}, start), rim = 0;
    for (const ow_box *zone = goals->zones; zone < goals->zones + goals->zone_count; zone++)
        rim += 2 * (uint64_t)(zone->high.x - zone->low.x + zone->high.y - zone->low.y);
    return finder->find->algorithm == OW_INDEX ||
           (finder->algorithm == OW_JPS ? distance : distance * distance) *
                   finder->find->start_count >=
               rim * CELLS_PER_END;
}

static void search_for(ow_finder *finder, const ow_goals *goals, ow_spot start, bool fits,
                       ow_attempt *attempt)
{
    ow_search *search = finder->search;
    if (fits && is_worth_indexing(finder, goals, start)) {
        attempt->algorithm = OW_INDEX;
        attempt->outcome = ow_layer_find(finder->layer, &search->indexed, goals, start,
                                         finder->most, &search->trail, &attempt->end);
        if (attempt->outcome != OW_FOUND)
            ow_trail_abandon(&search->trail);
        if (attempt->outcome)
            return;
    }
    /* Jumps are only right from a spot where the agent fits. */
    attempt->algorithm = !fits && finder->algorithm == OW_JPS ? OW_ASTAR : finder->algorithm;
    if (!fits || !ow_view_is_shared(finder->view))
        ow_pocket_watch(&search->pocket, goals, start);
    if (finder->meter->verdict)
        return;
    attempt->outcome =
        attempt->algorithm == OW_JPS
            ? pursue_by_jumps(finder, goals, start, &attempt->end)
            : pursue_by_cells(finder, goals, start, attempt->algorithm == OW_ASTAR, &attempt->end);
}

ow_attempt ow_pursue(ow_finder *finder, const ow_goals *goals, ow_spot start)
{
    ow_attempt attempt = {OW_FOUND, finder->layer ? OW_INDEX : finder->algorithm, .end = start};
    bool fits = ow_view_fits(finder->view, start);
    ow_meter_limit(finder->meter, finder->find->max_nodes);
    if (!fits || !ow_goals_met(goals, start))
        search_for(finder, goals, start, fits, &attempt);
    /* A test of sight that the meter cut short may have said no wrongly, so nothing found stands.
     */
    if (finder->meter->verdict) {
        attempt.outcome = finder->meter->verdict;
        ow_trail_abandon(&finder->search->trail);
    }
    ow_meter_limit(finder->meter, 0);
    attempt.has_path = attempt.outcome == OW_FOUND;
    return attempt;
}
