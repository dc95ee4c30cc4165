#include "search/queries/finder.h"

#include "search/methods/straighten.h"
#include "search/world/price.h"

ow_query ow_finder_begin_query(ow_finder *f, size_t index)
{
    ow_builder_begin(&f->search->builder);
    return (ow_query){.goals = &f->goals,
                      .space = &f->search->space,
                      .builder = &f->search->builder,
                      .start = ow_pos_of(f->find->starts[index]),
                      .max_cost = f->max_cost,
                      .fewest_turns = f->planner.fewest_turns,
                      .algorithm = ow_planner_first_choice(&f->planner)};
}

void ow_finder_record_path(ow_finder *f, size_t index, ow_query *query)
{
    ow_search *search = f->search;
    ow_path_builder *builder = &search->builder;
    const ow_find *find = f->find;
    /* Where a partial path ends is settled by its own rule. */
    if (OW_UNLIKELY(ow_paths_can_veer(&search->rules)))
        ow_straighten(query, query->outcome == OW_FOUND ? &f->goals : NULL);
    if (search->work.status != OW_OK)
        return;
    ow_route *route = &f->routes[index];
    *route = (ow_route){query->outcome, query->algorithm, .has_path = true};
    if (query->outcome == OW_FOUND && !find->flee && find->goal_count > 1)
        route->goal_index = (uint32_t)ow_goals_first_in_range(&f->goals, query->end);
    route->truncated = find->max_steps && ow_builder_truncate(builder, find->max_steps);
    route->path = ow_builder_path(builder, find->starts[index]);
    ow_price price = route->truncated ? ow_price_path(query->space, &route->path)
                                      : ow_price_path_to(query->space, &route->path, query->end);
    route->cost = ow_price_total(price, &search->rules);

    /* A call's paths are all moves or all legs, so one of these is 0. */
    search->starts.items[index] =
        (ow_start_record){.answered = true,
                          .path_offset = builder->first_move + builder->first_leg,
                          search->paces.count};
    if (find->paces)
        route->pace_count =
            ow_paces_append(&search->paces, query->space, &route->path, route->path.steps);
    ow_builder_check_size(builder);
    ow_work_spend_overhead(&search->work, 1 + route->path.move_count / 8);
}
