/* Two questions are kept apart here. Whether an algorithm can serve a request follows from the
 * table of needs, which docs/rules.md repeats, and a caller who names one that cannot is told so.
 * Whether a method is worth using for a start is a guess about speed, which changes no cost. */
#include "search/planner.h"

#include "base/error.h"
#include "search/world/price.h"

enum {
    CLOSE_STEPS = 16,
};

/* What an algorithm needs of a request. A refusal names the first that is not met. */
typedef enum need {
    GRID_MOVEMENT,
    SQUARES,
    COUNTABLE_TURNS,
    NO_BARRIERS,
    UNIFORM_COST,
    INDEXED_AGENT,
    NO_FEWEST_TURNS_OR_FLEE,
    NO_CHEAPER_CELLS,
    NO_LIFTED_BARRIERS,
    SMALL_GOALS,
} need;

static const char *const need_texts[] = {
    [GRID_MOVEMENT] = "movement on the grid",
    [COUNTABLE_TURNS] = "for fewest_turns, a diagonal that costs more than 1 and less than 2",
    [SQUARES] = "a map of squares",
    [NO_BARRIERS] = "a world without barriers, or an agent that ignores them",

    [UNIFORM_COST] = "ground of one cost",
    [INDEXED_AGENT] = "an agent for which this map is indexed",
    [NO_FEWEST_TURNS_OR_FLEE] = "a request without fewest_turns or flee",
    [NO_CHEAPER_CELLS] = "patches that neither open a cell nor make one cheaper",
    [NO_LIFTED_BARRIERS] = "barriers that lift none of the map's",
    [SMALL_GOALS] = "goals that are small, ranges included",
};

static const unsigned needs[] = {
    [OW_AUTO] = 0,
    [OW_ASTAR] = 0,
    [OW_DIJKSTRA] = 1 << GRID_MOVEMENT,
    [OW_JPS] = 1 << SQUARES | 1 << COUNTABLE_TURNS | 1 << NO_BARRIERS | 1 << UNIFORM_COST,
    [OW_INDEX] = 1 << INDEXED_AGENT | 1 << NO_FEWEST_TURNS_OR_FLEE | 1 << NO_CHEAPER_CELLS |
                 1 << NO_LIFTED_BARRIERS | 1 << SMALL_GOALS,
};

static unsigned unmet_needs(const ow_planner *planner, const ow_goals *goals)
{
    const ow_space *space = goals->space;
    const ow_agent_index *index = planner->search->agent_index;
    unsigned unmet = 0;
    unmet |= (space->rules->movement == OW_ANY_ANGLE) << GRID_MOVEMENT;
    unmet |= (planner->fewest_turns && !ow_jps_can_count_turns(space->rules)) << COUNTABLE_TURNS;
    unmet |= (space->rules->grid != OW_GRID_SQUARE) << SQUARES;
    unmet |= space->is_barred << NO_BARRIERS;

    unmet |= !ow_space_is_uniform(space) << UNIFORM_COST;
    unmet |= (!index || index->facts.method == OW_INDEX_NONE) << INDEXED_AGENT;
    unmet |= (planner->fewest_turns || planner->find->flee) << NO_FEWEST_TURNS_OR_FLEE;
    unmet |= space->has_cheaper_cells << NO_CHEAPER_CELLS;
    unmet |= space->has_lifted_barriers << NO_LIFTED_BARRIERS;
    /* Large goals only refuse a request that names the index. Otherwise try_index looks at each
     * query's goals, since a partial path has goals of its own. */
    unmet |= (planner->requested == OW_INDEX && !ow_index_can_take(goals)) << SMALL_GOALS;
    return unmet;
}

/* JPS's first sweeps may cross the map, and the bucket search settles every tie. Plain A* gets
 * further on a limit of this size. */
static bool has_small_limit(const ow_planner *planner)
{
    const uint64_t crossings = 8;
    const ow_map_data *data = &planner->find->world.map->data;
    return planner->find->max_nodes &&
           planner->find->max_nodes < crossings * (data->width + data->height);
}

static bool is_plain(const ow_planner *planner)
{
    const ow_rules *rules = &planner->search->rules;
    return rules->movement != OW_ANY_ANGLE && rules->corners == OW_CORNERS_BOTH_FREE &&
           !planner->fewest_turns;
}

ow_status ow_planner_begin(ow_planner *planner, ow_search *search, const ow_find *find,
                           const ow_goals *goals, ow_error *error)
{
    ow_algorithm asked = find->algorithm == OW_AUTO ? search->preferred : find->algorithm;
    if ((unsigned)asked >= OW_COUNT(needs))
        return OW_FAIL(error, OW_UNSUPPORTED, "algorithm: %d is not known", asked);
    *planner = (ow_planner){search, find, asked};
    planner->fewest_turns = find->fewest_turns && search->rules.movement != OW_ANY_ANGLE;

    unsigned unmet = unmet_needs(planner, goals), lacking = needs[asked] & unmet;
    if (lacking && find->algorithm != OW_AUTO)
        return OW_FAIL(error, OW_INVALID, "algorithm: %s needs %s; use auto",
                       ow_algorithm_name(asked), need_texts[ow_lowest_bit(lacking)]);
    if (lacking)
        planner->requested = OW_AUTO;

    planner->fallback = planner->requested;
    if (planner->requested == OW_AUTO || planner->requested == OW_INDEX) {
        bool index_serves = !(needs[OW_INDEX] & unmet & ~(1U << SMALL_GOALS));
        /* Fleeing ends close by, where cells are quicker than jumps. */
        bool jps_is_best = !(needs[OW_JPS] & unmet) && !find->flee &&
                           (is_plain(planner) || !has_small_limit(planner));
        planner->index = index_serves ? search->agent_index : NULL;
        planner->fallback = jps_is_best ? OW_JPS : OW_ASTAR;
    }
    return OW_OK;
}

static bool has_labels(const ow_planner *planner)
{
    return planner->index && planner->index->facts.method == OW_INDEX_LABELS;
}

/* Hub labels prove that one open cell is unreachable sooner than its region could be fetched. */
bool ow_planner_checks_regions(const ow_planner *planner, const ow_goals *goals)
{
    bool one_cell = goals->test == OW_TEST_IN_BOUNDS && ow_box_is_one_cell(goals->bounds);
    if (one_cell && has_labels(planner) && ow_space_fits(goals->space, goals->bounds.low))
        return false;
    return !planner->find->flee;
}

/* Roughly what a start's own search costs, in nodes, if its goal is so many steps off. */
static uint64_t nodes_alone(const ow_planner *planner, const ow_goals *goals, uint64_t steps)
{
    /* Where a goal must be seen, a search tests the cells in range on its own side. */
    uint64_t sight_lines = goals->sight_cells / 4;
    return sight_lines +
           (planner->fallback == OW_JPS ? 12 + steps / 2 : 4 + steps + steps * steps / 8);
}

/* The starts are sorted into rings round the goals, each twice as wide as the last. A backward
 * search out to some ring costs about its area, and saves the searches of the starts within it. It
 * gets what those would have cost for the ring where it saves most, so it never does much worse. */
uint64_t ow_planner_shared_nodes(const ow_planner *planner, const ow_goals *goals)
{
    enum {
        INDEXED_NODES = 6,
        RINGS = 17, /* ring n holds the starts that are less than 2^n steps away */
    };
    const ow_find *find = planner->find;
    const ow_space *space = goals->space;
    if (find->start_count < OW_FEWEST_SHARING || planner->requested != OW_AUTO || find->flee ||
        planner->fewest_turns || space->rules->movement == OW_ANY_ANGLE || !goals->any_on_map ||
        !ow_space_is_same_for_all_starts(space))
        return 0;

    bool indexed =
        has_labels(planner) && ow_space_uses_shared_lines(space) && ow_index_can_take(goals);
    uint64_t alone[RINGS] = {0};
    for (size_t i = 0; i < find->start_count; i++) {
        if (planner->search->starts.items[i].answered ||
            !ow_map_contains(space->map, find->starts[i]))
            continue;
        uint64_t steps = ow_goals_least_steps(goals, ow_pos_of(find->starts[i]));
        assert(steps >> (RINGS - 1) == 0);
        alone[ow_highest_bit(steps * 2 + 1)] +=
            indexed ? INDEXED_NODES : nodes_alone(planner, goals, steps);
    }
    uint64_t nodes = 0, saving = 0, within = 0;
    for (int ring = 0; ring < RINGS; ring++) {
        within += alone[ring];
        uint64_t area = ow_goals_box_area(goals) + (goals->box_count << 2 * ring) * 2;
        area = OW_MIN(area, ow_map_cell_count(space->map)) + goals->sight_cells;
        if (within > area + saving) {
            saving = within - area;
            nodes = within;
        }
    }
    return find->max_nodes ? OW_MIN(nodes, find->max_nodes) : nodes;
}

/* The index must connect each cell on the goals' edge to its graph, once for all the starts. That
 * pays if the searches that it spares would be long enough. */
static bool index_is_worth_it(const ow_planner *planner, const ow_query *query)
{
    const uint64_t nodes_per_edge_cell = 3;
    const ow_goals *goals = query->goals;
    if (goals->box_count == 1 && ow_box_is_one_cell(goals->bounds))
        return true;
    if (!ow_index_can_take(goals))
        return false;
    uint64_t steps = ow_goals_least_steps(goals, query->start), edge_cells = 0;
    for (const ow_box *box = goals->boxes; box < goals->boxes + goals->box_count; box++)
        edge_cells += 2 * (uint64_t)(box->high.x - box->low.x + box->high.y - box->low.y);
    uint64_t nodes = planner->fallback == OW_JPS ? steps : steps * steps;
    return planner->requested == OW_INDEX ||
           nodes * planner->find->start_count >= edge_cells * nodes_per_edge_cell;
}

static ow_method_result try_index(const ow_planner *planner, ow_query *query)
{
    if (!planner->index || !planner->index->graph.nodes ||
        !ow_space_fits(query->space, query->start) || !index_is_worth_it(planner, query))
        return OW_PASSED_ON;
    return ow_index_solve(planner->index, &planner->search->index_scratch, query);
}

/* Region labels have been checked, but they miss edits, and a start inside a wall has none. */
static ow_method_result try_goal_flood(const ow_planner *planner, ow_query *query)
{
    if (ow_space_uses_shared_lines(query->space) && ow_space_fits(query->space, query->start))
        return OW_PASSED_ON;
    return ow_goal_flood_solve(&planner->search->goal_flood, query);
}

/* An agent with no lines built beforehand pays for each that it reads, and on a large open map
 * JPS's first expansion reads them all. For a goal close by, A* with a short detour is quicker. */
static ow_method_result try_short_astar(const ow_planner *planner, ow_query *query)
{
    enum {
        LARGE_MAP_CELLS = 256 * 256,

        DETOUR_STEPS = 4,
    };
    const ow_space *space = query->space;
    if (query->algorithm != OW_JPS || planner->requested == OW_JPS || space->lines.shared ||
        ow_map_cell_count(space->map) <= LARGE_MAP_CELLS)
        return OW_PASSED_ON;
    ow_cost step = space->rules->lengths.straight;
    ow_cost length = ow_goals_estimate(query->goals, space->rules->lengths, query->start);
    if (length > CLOSE_STEPS * step)
        return OW_PASSED_ON;
    ow_cost bound = OW_MIN((length + DETOUR_STEPS * step) * space->least_weight, query->max_cost);
    query->outcome = ow_cell_search_run(&planner->search->cells, query, bound);
    if (query->outcome != OW_FOUND)
        return OW_PASSED_ON;
    query->algorithm = OW_ASTAR;
    return OW_SOLVED;
}

/* It solves nothing, but leaves landmarks for the searches that follow. A caller who names JPS gets
 * the same path with an index and without. */
static ow_method_result try_landmarks(const ow_planner *planner, ow_query *query)
{
    ow_cell_landmarks *landmarks = &planner->search->landmarks;
    if (planner->requested != OW_JPS && !ow_space_has_short_cuts(query->space) &&
        ow_index_landmarks_for(planner->find->world.index, query->space->rules, landmarks))
        query->landmarks = landmarks;
    return OW_PASSED_ON;
}

static ow_method_result try_jps(const ow_planner *planner, ow_query *query)
{
    return query->algorithm == OW_JPS
               ? ow_jps_solve(&planner->search->jps, &planner->search->cells.turns, query)
               : OW_PASSED_ON;
}

/* The bucket search works out weights a block at a time, and a large agent's are slow. */
static bool is_large_and_close(const ow_query *query)
{
    return query->space->rules->size > 2 &&
           ow_goals_least_steps(query->goals, query->start) <= CLOSE_STEPS;
}

/* A caller who names A* gets the plain one, which the rest are measured against. */
static ow_method_result try_bucket_search(const ow_planner *planner, ow_query *query)
{
    ow_search *search = planner->search;
    if (query->algorithm != OW_ASTAR || planner->requested == OW_ASTAR || planner->find->flee ||
        has_small_limit(planner) || is_large_and_close(query) ||
        !ow_bucket_search_suits(query->space) ||
        ow_bucket_search_solve(&search->buckets, &search->cells, query) == OW_PASSED_ON)
        return OW_PASSED_ON;
    query->algorithm = planner->index && !planner->index->graph.nodes ? OW_INDEX : OW_ASTAR;
    return OW_SOLVED;
}

static ow_method_result try_cell_search(const ow_planner *planner, ow_query *query)
{
    query->outcome = ow_cell_search_run(&planner->search->cells, query, query->max_cost);
    return OW_SOLVED;
}

/* In the order in which they are tried. The last never passes a query on. */
static ow_method_result (*const methods[])(const ow_planner *, ow_query *) = {
    try_index, try_goal_flood,    try_short_astar, try_landmarks,
    try_jps,   try_bucket_search, try_cell_search,
};

static void try_methods(const ow_planner *planner, ow_query *query)
{
    const ow_work *work = query->space->work;
    bool fits = ow_space_fits(query->space, query->start);
    if (fits && ow_goals_met(query->goals, query->start)) {
        query->outcome = OW_FOUND;
        query->algorithm = ow_planner_first_choice(planner);
        query->end = query->start;
        return;
    }
    /* JPS cannot start on a blocked cell. */
    query->algorithm = planner->fallback == OW_JPS && !fits ? OW_ASTAR : planner->fallback;
    for (size_t i = 0; methods[i](planner, query) == OW_PASSED_ON; i++) {
        assert(i + 1 < OW_COUNT(methods));
        ow_builder_discard(query->builder);
        if (work->status != OW_OK || work->limit_reached ||
            ow_goal_flood_advance(query->goal_flood))
            return;
    }
}

/* Any-angle paths are grid paths pulled taut, unless Theta* has made them. Pulling lowers the cost,
 * so the grid path may be well past the limit. */
static void try_methods_at_any_angle(const ow_planner *planner, ow_query *query)
{
    ow_space *space = query->space;
    ow_cost limit = query->max_cost,
            margin = 2 * ow_step_cost_at(space->rules, 1, space->greatest_weight);
    query->max_cost = limit < OW_INFINITE_COST / 2 ? limit + limit / 2 + margin : OW_INFINITE_COST;
    try_methods(planner, query);
    query->max_cost = limit;
    if (query->outcome != OW_FOUND || !ow_work_may_continue(space->work))
        return;
    ow_pull_taut(&planner->search->bends, query);
    ow_path path = ow_builder_path(query->builder, ow_cell_of(query->start));
    if (limit != OW_INFINITE_COST &&
        (ow_cost)(ow_price_path(space, &path).legs * space->rules->lengths.straight) > limit)
        query->outcome = OW_COST_LIMIT;
}

void ow_planner_solve(const ow_planner *planner, ow_query *query)
{
    ow_work *work = query->space->work;
    ow_work_begin_limit(work, planner->find->max_nodes);
    if (query->space->rules->movement == OW_ANY_ANGLE && planner->requested != OW_ASTAR)
        try_methods_at_any_angle(planner, query);
    else
        try_methods(planner, query);
    bool enclosed = query->outcome != OW_FOUND && ow_goal_flood_advance(query->goal_flood);
    /* A method that was stopped does not know why, so the reason replaces its outcome. Even a path
     * does not stand then, since its goal test may have been cut short. */
    if (ow_work_end_limit(work))
        query->outcome = OW_NODE_LIMIT;
    if (enclosed)
        query->outcome = OW_UNREACHABLE;
    if (query->outcome != OW_FOUND)
        ow_builder_discard(query->builder);
}

void ow_planner_solve_partial(const ow_planner *planner, ow_query *query)
{
    /* Under a node limit, the heuristic makes the cells that are looked at the likeliest ones. */
    bool has_heuristic = query->goals->box_count && planner->fallback != OW_DIJKSTRA;
    query->algorithm = has_heuristic ? OW_ASTAR : OW_DIJKSTRA;
    ow_cell_search_closest(&planner->search->cells, query, planner->find->max_nodes);
}
