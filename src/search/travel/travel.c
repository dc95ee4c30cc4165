/* Travel. The ends are checked as a Find's are, a search over the portals chooses the links, and
 * then a Find gives the path of each stage. */
#include "base/error.h"
#include "search/queries/find.h"
#include "search/travel/portal_search.h"

/* It is checked as it was given, since its search may be for another. */
static ow_status enter_end(ow_traveller *t, uint32_t map, ow_error *error)
{
    ow_find find = ow_traveller_find(t, map, &t->travel->agent, NULL, NULL);
    return ow_search_enter(t->search, &find.world, &find.agent, error);
}

/* Sets the outcome if that needs no search. */
static ow_status check_ends(ow_traveller *t, ow_itinerary *itinerary, ow_error *error)
{
    ow_search *search = t->search;
    OW_TRY(enter_end(t, t->from_map, error));
    bool may_set_out = ow_space_place_agent(&search->space, t->travel->start, &itinerary->outcome);
    ow_goals goals;
    OW_TRY(enter_end(t, t->to_map, error));
    ow_status status = ow_goal_check(&t->travel->goal, &search->space, error);
    if (status != OW_OK) {
        ow_error_prefix(error, "goal.");
        return status;
    }
    OW_TRY(ow_goals_set(&goals, &search->goal_storage, &search->space,
                        &(ow_find){.goals = &t->travel->goal, .goal_count = 1}, error));
    if (!goals.any_on_map)
        itinerary->outcome = OW_OUT_OF_BOUNDS;
    if (!goals.any_on_map || !may_set_out)
        return OW_OK;
    ow_work_begin_limit(&search->work, ow_traveller_nodes_left(t));
    bool fits = ow_goals_have_a_cell(&goals);
    if (ow_work_end_limit(&search->work))
        itinerary->outcome = OW_NODE_LIMIT;
    else if (!fits)
        itinerary->outcome = OW_GOAL_BLOCKED;
    return OW_OK;
}

static ow_status add_stage(ow_traveller *t, uint32_t from, uint32_t to, ow_error *error)
{
    uint32_t map = ow_traveller_map_at(t, from);
    ow_cell start = ow_traveller_cell_at(t, from);
    ow_cell end = ow_cell_of(ow_pos_unpack(t->scratch->nodes.items[to].end));
    ow_goal goal = {end.x, end.y};
    ow_find find = ow_traveller_find(t, map, &t->travel->agent, &start, &goal);
    ow_stage stage = {ow_traveller_visit(t, map)->name, find.world.map->hash,
                      .link = to == t->goal ? NULL : ow_traveller_portal(t, to)->link};
    OW_TRY(ow_find_routes(t->search, &find, &stage.route, error));
    assert(stage.route.outcome == OW_FOUND);
    return OW_PUSH(&t->scratch->stages, stage) ? OW_OK : OW_FAIL_MEMORY(error);
}

static ow_status write_stages(ow_traveller *t, ow_itinerary *itinerary, ow_error *error)
{
    ow_travel_scratch *scratch = t->scratch;
    scratch->path.count = scratch->stages.count = 0;
    for (uint32_t node = t->goal; node != OW_NO_NUMBER; node = scratch->nodes.items[node].parent) {
        if (!OW_PUSH(&scratch->path, node))
            return OW_FAIL_MEMORY(error);
    }
    for (size_t i = scratch->path.count - 1; i; i--)
        OW_TRY(add_stage(t, scratch->path.items[i], scratch->path.items[i - 1], error));

    /* The paths lie one after another in the builder, which may have moved as it grew. */
    *itinerary = (ow_itinerary){OW_FOUND, scratch->stages.items, scratch->stages.count};
    const ow_path_builder *builder = &t->search->builder;
    for (size_t i = 0, offset = 0; i < scratch->stages.count; i++) {
        ow_stage *stage = &scratch->stages.items[i];
        ow_builder_point_at(builder, &stage->route.path, offset);
        offset += ow_path_stretches(&stage->route.path);
        itinerary->cost += stage->route.cost + (stage->link ? stage->link->cost : 0);
    }
    return OW_OK;
}

ow_status ow_search_travel(ow_search *search, const ow_travel *travel, const ow_budget *budget,
                           ow_itinerary *itinerary, ow_error *error)
{
    ow_traveller t;
    *itinerary = (ow_itinerary){OW_UNREACHABLE};
    ow_search_begin(search, budget);
    OW_TRY(ow_traveller_begin(&t, search, travel, error));
    OW_TRY(check_ends(&t, itinerary, error));
    if (itinerary->outcome == OW_UNREACHABLE)
        ow_portal_search(&t);
    OW_TRY(ow_work_report(&search->work, error));
    if (t.gave_up)
        itinerary->outcome = OW_NODE_LIMIT;
    else if (isfinite(ow_traveller_cost(&t, t.goal)))
        return write_stages(&t, itinerary, error);
    return OW_OK;
}
