/* Pick. Every cell has a rank: its distance from `closest_to`, or else a hash of it and the seed.
 * The cells that qualify are offered to a shortlist, which keeps the `count` that rank first. They
 * come from Dijkstra's search if there is a start, and otherwise from the bit rows. */
#include "base/error.h"
#include "base/random.h"
#include "search/methods/straighten.h"
#include "search/methods/theta_star.h"
#include "search/search.h"
#include "search/world/component.h"
#include "search/world/price.h"

typedef struct picker {
    ow_search *search;
    const ow_pick *pick;
    ow_goals goals;
    ow_component among; /* the cells that a scan may offer */
    size_t wanted;
    ow_random random;
    uint64_t salt;
} picker;

/* The shortlist is a heap with its worst cell on top, so a better rank is a greater entry. */
static const uint64_t best_key = UINT64_MAX - 1;

static ow_heap_entry entry_for(const picker *p, ow_pos pos)
{
    const ow_cell *centre = p->pick->closest_to;
    uint32_t packed = ow_pos_pack(pos);
    uint64_t rank = centre ? ow_squared_distance(p->goals.grid, ow_cell_of(pos),
                                                 ow_rectangle_at(centre->x, centre->y, 1, 1))
                           : ow_random_next(&(ow_random){p->salt ^ (uint64_t)packed << 24}) >> 1;
    return (ow_heap_entry){best_key - rank, ~(uint64_t)packed};
}

static ow_pos pos_of_entry(ow_heap_entry entry)
{
    return ow_pos_unpack(~entry.tie_break);
}

/* False if the work has stopped. */
static bool offer(picker *p, ow_heap_entry entry)
{
    ow_heap *shortlist = &p->search->shortlist;
    if (shortlist->count == p->wanted) {
        if (!ow_heap_before(shortlist->items[0], entry))
            return true;
        ow_heap_pop(shortlist);
    }
    if (!OW_RESERVE(shortlist, 1))
        return ow_work_fail(&p->search->work, OW_NO_MEMORY);
    ow_heap_push(shortlist, entry);
    return ow_work_spend_overhead(&p->search->work, 1);
}

static bool offer_scanned(void *context, ow_pos pos)
{
    picker *p = context;
    return !ow_component_has(&p->among, &p->search->space, pos) || offer(p, entry_for(p, pos));
}

static bool scan(picker *p, ow_box box)
{
    p->search->shortlist.count = 0;
    return ow_goals_for_each_in(&p->goals, box, offer_scanned, p);
}

/* Scans ever larger squares round the centre, until no cell outside could make the shortlist. */
static void scan_outward(picker *p, ow_cell centre)
{
    const ow_heap *shortlist = &p->search->shortlist;
    ow_rectangle all = ow_rectangle_of(p->goals.bounds);
    uint64_t across = ow_range_gap(centre.x, centre.x, all.left, all.right),
             down = ow_range_gap(centre.y, centre.y, all.top, all.bottom);
    /* A cell past the reach on one axis is at least this far off on the other. */
    uint64_t aside = OW_MIN(across, down);
    for (int64_t margin = 2;; margin *= 2) {
        int64_t reach = (int64_t)OW_MAX(across, down) + margin;
        ow_rectangle part = {OW_MAX(centre.x - reach, all.left), OW_MAX(centre.y - reach, all.top),
                             OW_MIN(centre.x + reach, all.right),
                             OW_MIN(centre.y + reach, all.bottom)};
        ow_box box = ow_rectangle_clip(part, p->search->space.map);
        if (!scan(p, box) || ow_box_area(box) == ow_box_area(p->goals.bounds))
            return;
        if (shortlist->count == p->wanted &&
            ow_most_squared_offset(p->goals.grid, best_key - shortlist->items[0].key) <=
                (uint64_t)reach * (uint64_t)reach + aside * aside)
            return;
    }
}

static void scan_all(picker *p)
{
    if (ow_box_is_empty(p->goals.bounds))
        return;
    if (p->pick->closest_to)
        scan_outward(p, *p->pick->closest_to);
    else
        scan(p, p->goals.bounds);
}

/* Unlike ow_random_below, it favours no number at all. */
static int32_t draw_between(ow_random *random, int32_t low, int32_t high)
{
    uint64_t span = (uint64_t)(high - low), mask = (UINT64_C(2) << ow_highest_bit(span | 1)) - 1;
    for (;;) {
        uint64_t drawn = ow_random_next(random) & mask;
        if (drawn <= span)
            return low + (int32_t)drawn;
    }
}

/* Where few cells are wanted of many, trying cells at random is far quicker than a scan. Neither
 * this nor giving up favours any cell. False if too few were found. */
static bool sample(picker *p)
{
    const uint64_t cells_per_try = 32;
    ow_search *search = p->search;
    ow_heap *drawn = &search->drawn;
    ow_box box = p->goals.bounds;
    uint64_t tries = ow_box_area(box) / cells_per_try;
    uint64_t enough = 2 * (uint64_t)p->wanted - 1; /* some may be drawn twice */
    if (tries < enough)
        return false;
    for (drawn->count = 0; drawn->count < enough && tries; tries--) {
        ow_pos pos = {draw_between(&p->random, box.low.x, box.high.x)};
        pos.y = draw_between(&p->random, box.low.y, box.high.y);
        if (!OW_RESERVE(drawn, 1))
            return ow_work_fail(&search->work, OW_NO_MEMORY);
        if (!ow_work_spend_overhead(&search->work, 1))
            return false;
        if (ow_space_fits(&search->space, pos) && ow_goals_met(&p->goals, pos))
            ow_heap_push(drawn, entry_for(p, pos));
    }
    /* They come off the heap in order, so repeats come together. */
    for (uint64_t last = 0; drawn->count;) {
        ow_heap_entry entry = ow_heap_pop(drawn);
        if (entry.tie_break != last && !offer(p, entry))
            return false;
        last = entry.tie_break;
    }
    return search->shortlist.count == p->wanted;
}

/* The cells that would be picked if the whole of the start's region could be reached. A search that
 * has reached them all can stop. */
typedef struct forecast {
    size_t missing;
    ow_heap_entry worst;
} forecast;

static forecast make_forecast(picker *p)
{
    const ow_pick *pick = p->pick;
    ow_heap *shortlist = &p->search->shortlist;
    /* A cost limit keeps the search small already, and the scan would not keep to it. */
    if (pick->has_max_cost || (!pick->within && !pick->closest_to))
        return (forecast){SIZE_MAX};
    p->among = ow_component_by_region(&p->search->space, ow_pos_of(*pick->start));
    scan_all(p);
    forecast made = {shortlist->count, shortlist->count ? shortlist->items[0] : (ow_heap_entry){0}};
    shortlist->count = 0;
    return made;
}

static void explore(picker *p, ow_cost max_cost)
{
    ow_space *space = &p->search->space;
    ow_astar *astar = &p->search->cells.astar;
    forecast best = make_forecast(p);
    if (!ow_astar_begin(astar, space, (ow_astar_options){.max_cost = max_cost}) ||
        !ow_astar_add_source(astar, ow_pos_of(*p->pick->start), 0))
        return;
    for (ow_pos pos; best.missing && ow_cell_search_next(astar, max_cost, NULL, &pos);) {
        if (!ow_space_fits(space, pos) || !ow_goals_met(&p->goals, pos))
            continue;
        ow_heap_entry entry = entry_for(p, pos);
        best.missing -= !ow_heap_before(entry, best.worst);
        offer(p, entry);
    }
}

static ow_outcome fill_shortlist(picker *p, ow_cost max_cost)
{
    const ow_pick *pick = p->pick;
    ow_search *search = p->search;
    ow_outcome why_not;
    if (pick->start && !ow_space_place_agent(&search->space, *pick->start, &why_not))
        return why_not;
    ow_work_begin_limit(&search->work, pick->max_nodes);
    if (pick->start)
        explore(p, max_cost);
    else if (pick->closest_to || !sample(p))
        scan_all(p);
    return ow_work_end_limit(&search->work) ? OW_NODE_LIMIT : OW_FOUND;
}

static ow_route route_to(picker *p, ow_pos end)
{
    ow_search *search = p->search;
    ow_path_builder *builder = &search->builder;
    ow_query query = {.space = &search->space,
                      .builder = builder,
                      .start = ow_pos_of(*p->pick->start),
                      .end = end};
    ow_builder_begin(builder);
    if (search->rules.movement == OW_ANY_ANGLE)
        ow_theta_star_trace(&search->cells.astar, end, builder);
    else
        ow_astar_trace(&search->cells.astar, end, builder);
    if (ow_paths_can_veer(&search->rules))
        ow_straighten(&query, NULL);
    ow_route route = {OW_FOUND, OW_DIJKSTRA, .has_path = true,
                      .path = ow_builder_path(builder, *p->pick->start)};
    route.cost = ow_price_total(ow_price_path(&search->space, &route.path), &search->rules);
    ow_builder_check_size(builder);
    ow_work_add_overhead(&search->work, 1 + route.path.steps / 4);
    return route;
}

static void trace_routes(picker *p, size_t count)
{
    ow_search *search = p->search;
    ow_route *routes = search->picked_routes.items;
    for (size_t i = 0; i < count; i++) {
        routes[i] = route_to(p, ow_pos_of(search->reached_cells.items[i]));
        if (ow_work_has_failed(&search->work))
            return;
    }
    /* The paths may have moved in memory as they grew. */
    for (size_t i = 0, offset = 0; i < count; offset += ow_path_stretches(&routes[i++].path))
        ow_builder_point_at(&search->builder, &routes[i].path, offset);
}

static void list_picks(picker *p, ow_picks *picks)
{
    ow_search *search = p->search;
    size_t count = search->shortlist.count, most_cells = search->work.budget.items;
    if (most_cells && count > most_cells)
        ow_work_fail(&search->work, OW_SHORT_BUFFER);
    else if (!OW_ENSURE_SCRATCH(&search->reached_cells, count) ||
             (p->pick->paths && !OW_ENSURE_SCRATCH(&search->picked_routes, count)))
        ow_work_fail(&search->work, OW_NO_MEMORY);
    for (size_t left = count; left && ow_work_spend(&search->work, 1);)
        search->reached_cells.items[--left] =
            ow_cell_of(pos_of_entry(ow_heap_pop(&search->shortlist)));
    if (search->work.status != OW_OK)
        return;
    *picks = (ow_picks){OW_FOUND, search->reached_cells.items, count};
    if (p->pick->paths && count) {
        trace_routes(p, count);
        picks->routes = search->picked_routes.items;
    }
}

ow_status ow_search_pick(ow_search *search, const ow_pick *pick, const ow_budget *budget,
                         ow_picks *picks, ow_error *error)
{
    OW_TRY(ow_search_open(search, &pick->world, &pick->agent, budget, error));
    if (!pick->start && (pick->has_max_cost || pick->paths))
        return OW_FAIL(error, OW_INVALID, "%s: it needs a start",
                       pick->has_max_cost ? "max_cost" : "paths");
    ow_cost max_cost = OW_INFINITE_COST;
    if (pick->has_max_cost)
        OW_TRY(ow_rules_cost_limit(&search->rules, pick->max_cost, &max_cost, error));

    const ow_map_data *map = &pick->world.map->data;
    ow_goal within = pick->within ? *pick->within : (ow_goal){0, 0, map->width, map->height};
    ow_status status = ow_goal_check(&within, &search->space, error);
    if (status != OW_OK) {
        ow_error_prefix(error, "within.");
        return status;
    }
    picker p = {search, pick, .wanted = OW_MAX(pick->count, 1), .random = {pick->seed}};
    p.salt = ow_random_next(&p.random);
    OW_TRY(ow_goals_set(&p.goals, &search->goal_storage, &search->space,
                        &(ow_find){.goals = &within, .goal_count = 1}, error));

    search->shortlist.count = 0;
    *picks = (ow_picks){fill_shortlist(&p, max_cost)};
    if (picks->outcome == OW_FOUND)
        list_picks(&p, picks);
    return ow_work_report(&search->work, error);
}
