/* Answering a query from an index, in three stages:
 *
 *     1. Connect the start and the goal cells to the graph, and note any path that needs no graph.
 *     2. Have the labels or the landmarks beat that.
 *     3. Make sure that the path, found on the unedited map, is still good in the query's world. */
#include "search/index/index.h"
#include "search/methods/four_way.h"
#include "search/world/price.h"

typedef struct solver {
    const ow_agent_index *index;
    ow_index_scratch *scratch;
    ow_query *query;
    ow_graph_query best;
    ow_pos via;           /* the best direct path goes from the start to here, and on to its end */
    bool is_unobstructed; /* it has no wall in its way, so nothing can beat it */
} solver;

static void offer_direct_path(solver *s, ow_pos via, ow_pos end, ow_cost cost)
{
    if (cost >= s->best.cost)
        return;
    s->best.cost = cost;
    s->best.end = end;
    s->via = via;
}

/* The quick way, for one goal cell: each end is connected to its jump points. A jump point of the
 * start may lie on one of the goal's scans without being a jump point of the goal. The labels would
 * miss the path through it, so that is offered here as a direct one. */
static bool connect_by_jumps(solver *s, ow_pos goal)
{
    const ow_agent_index *index = s->index;
    const ow_span *spans = index->labels.sets[OW_TO_ROOT].spans;
    ow_index_scratch *scratch = s->scratch;
    ow_pos start = s->query->start;
    ow_scan_area from_start, *from_goal = &scratch->from_goal;
    scratch->exits_known = false;
    ow_diagonals_prefetch(&index->diagonals, goal);
    if (!ow_diagonals_connect(&index->diagonals, start, &scratch->entries, &from_start) ||
        !ow_diagonals_connect(&index->diagonals, goal, &scratch->exits, from_goal))
        return ow_work_fail(s->query->space->work, OW_NO_MEMORY);

    for (size_t i = 0; i < scratch->exits.count; i++)
        OW_PREFETCH(&spans[scratch->exits.items[i].key]);
    bool seen_by_start = ow_scan_area_has(&from_start, goal);
    s->is_unobstructed = seen_by_start || ow_scan_area_has(from_goal, start);
    if (s->is_unobstructed) {
        ow_cost cost = ow_length_between(index->lengths, start, goal);
        offer_direct_path(s, seen_by_start ? goal : start, goal, cost);
        return true;
    }
    for (size_t i = 0; i < scratch->entries.count; i++) {
        const ow_connector *entry = &scratch->entries.items[i];
        ow_pos corner = ow_pos_unpack(entry->node);
        OW_PREFETCH(&spans[entry->key]);
        if (ow_scan_area_has(from_goal, corner))
            offer_direct_path(s, corner, goal,
                              ow_connector_cost(entry, index->lengths) +
                                  ow_length_between(index->lengths, corner, goal));
    }
    return true;
}

/* A cell's weight as the graph counts it: on the unedited map, and in the graph's units. */
static uint32_t weight_at(const solver *s, ow_pos pos)
{
    if (!s->index->graph.weights)
        return 1;
    const ow_map *map = s->query->space->map;
    uint32_t dearest = 0;
    ow_box footprint = ow_space_footprint(s->query->space, pos);
    OW_EACH_POS (covered, footprint) {
        uint8_t tile = map->data.cells[ow_map_offset(map, ow_cell_of(covered))];
        dearest = OW_MAX(dearest, s->index->rules.weights[tile]);
    }
    return dearest / s->index->graph.weight_unit;
}

static bool has_jump_keys(const ow_agent_index *index)
{
    return index->facts.method == OW_INDEX_LABELS && !index->graph.weights;
}

/* Lists the nodes that a cell reaches directly, or if it is a node, itself. */
static bool connect(solver *s, ow_pos pos, ow_connectors *connectors, ow_scan_area *scanned)
{
    const ow_graph *graph = &s->index->graph;
    const ow_word *row = graph->lines[OW_ROWS][pos.y];
    ow_work *work = s->query->space->work;
    ow_connector itself = {ow_line_corner_number(row, pos.x), ow_pos_pack(pos), ow_pos_pack(pos)};
    *scanned = OW_NO_SCAN_AREA;
    connectors->count = 0;
    bool listed = ow_line_has_corner(row, pos.x)
                      ? OW_PUSH(connectors, itself)
                      : ow_graph_connect(graph, pos, has_jump_keys(s->index), connectors, scanned);
    if (!listed)
        return ow_work_fail(work, OW_NO_MEMORY);
    uint32_t weight = weight_at(s, pos);
    const ow_span *spans = s->index->labels.sets[OW_TO_ROOT].spans;
    for (size_t i = 0; i < connectors->count; i++) {
        connectors->items[i].weight = weight;
        if (spans)
            OW_PREFETCH(&spans[connectors->items[i].key]);
    }
    int steps = scanned->reach[0] + scanned->reach[1] + scanned->reach[2] + scanned->reach[3];
    return ow_work_spend(work, (uint64_t)(steps + 8) / 4);
}

/* Adds one goal cell's connectors to the exits, keeping only the cheapest with each key. */
static bool add_exits(solver *s, ow_pos end)
{
    ow_index_scratch *scratch = s->scratch;
    ow_connectors *exits = &scratch->exits, *found = &scratch->of_one_goal;
    ow_lengths lengths = s->index->lengths;
    ow_scan_area scanned;
    if (scratch->ends.count == 1)
        return connect(s, end, exits, &scanned);
    if (!connect(s, end, found, &scanned))
        return false;
    size_t keys =
        (size_t)s->index->graph.node_count * (has_jump_keys(s->index) ? OW_KEYS_PER_NODE : 1);
    if (!OW_RESERVE(exits, found->count) || !OW_ENSURE_SCRATCH(&scratch->landmarks.exit_of, keys))
        return ow_work_fail(s->query->space->work, OW_NO_MEMORY);
    for (size_t i = 0; i < found->count; i++) {
        const ow_connector *exit = &found->items[i];
        uint32_t *place = &scratch->landmarks.exit_of.items[exit->key];
        if (*place >= exits->count || exits->items[*place].key != exit->key) {
            *place = (uint32_t)exits->count;
            exits->items[exits->count++] = *exit;
        } else if (ow_connector_cost(exit, lengths) <
                   ow_connector_cost(&exits->items[*place], lengths)) {
            exits->items[*place] = *exit;
        }
    }
    return true;
}

/* The way that serves any goals and weights. Starts share the exits, where those are the same. */
static bool connect_by_edges(solver *s)
{
    ow_index_scratch *scratch = s->scratch;
    const ow_query *query = s->query;
    bool shared = query->goals->test != OW_TEST_CLOSEST;
    scratch->from_goal = OW_NO_SCAN_AREA;
    if (!scratch->exits_known || !shared) {
        scratch->exits_known = false;
        scratch->exits.count = 0;
        if (!ow_index_list_ends(s->index, scratch, query->goals))
            return false;
        for (size_t i = 0; i < scratch->ends.count; i++) {
            if (!add_exits(s, scratch->ends.items[i]))
                return false;
        }

        scratch->exits_known = shared && ow_space_is_same_for_all_starts(query->space);
    }
    ow_scan_area scanned;
    if (!connect(s, query->start, &scratch->entries, &scanned))
        return false;

    for (size_t i = 0; i < scratch->ends.count; i++) {
        ow_pos end = scratch->ends.items[i];
        if (ow_scan_area_has(&scanned, end))
            offer_direct_path(s, end, end,
                              ow_length_between(s->index->lengths, query->start, end) *
                                  weight_at(s, query->start));
    }
    return true;
}

static bool beat_through_graph(solver *s)
{
    const ow_agent_index *index = s->index;
    if (s->is_unobstructed || !s->scratch->exits.count)
        return false;
    if (index->facts.method == OW_INDEX_LABELS)
        return ow_labels_query(&index->labels, &index->graph, &s->scratch->labels, &s->best);
    return ow_landmarks_query(&index->landmarks, &index->graph, &s->scratch->landmarks, &s->best);
}

static void write_direct_path(solver *s)
{
    ow_runs first = ow_runs_between(s->query->start, s->via);
    ow_runs second = ow_runs_between(s->via, s->best.end);
    const ow_move moves[] = {first.diagonal, first.straight, second.straight, second.diagonal};
    for (size_t i = 0; i < OW_COUNT(moves); i++)
        ow_builder_add_move(s->query->builder, moves[i]);
}

/* Writes the cheapest path on the unedited map. False if there is none, or it could not tell. */
static bool find_unedited_path(solver *s)
{
    const ow_goals *goals = s->query->goals;
    bool one_cell = goals->test != OW_TEST_IN_RANGE && ow_box_is_one_cell(goals->bounds);
    bool connected = one_cell && s->index->diagonals.words ? connect_by_jumps(s, goals->bounds.low)
                                                           : connect_by_edges(s);
    bool written = connected && beat_through_graph(s);
    if (!connected || s->best.cost == OW_INFINITE_COST || s->best.gave_up ||
        !ow_work_spend(s->query->space->work, 1))
        return false;
    if (!written)
        write_direct_path(s);
    return true;
}

static bool is_clear(ow_space *space, ow_pos from, ow_move run)
{
    return ow_lines_run_is_clear(&space->lines, from, run);
}

static bool all_runs(const ow_query *query, bool (*test)(ow_space *, ow_pos, ow_move))
{
    ow_path path = ow_builder_path(query->builder, ow_cell_of(query->start));
    ow_pos at = query->start;
    for (const ow_move *move = path.moves; path.move_count--; move++) {
        if (ow_work_has_failed(query->space->work) || !test(query->space, at, *move))
            return false;
        at = ow_pos_advance(at, ow_move_direction(*move), (int32_t)ow_move_count(*move));
    }
    return true;
}

/* Edits that only block cells, bar steps or raise weights make no path cheaper. So a path that is
 * still legal, and still costs the same, is still the cheapest. If so, this sets the outcome. */
static bool confirm_path(solver *s)
{
    ow_query *query = s->query;
    ow_space *space = query->space;
    bool edited = !ow_space_uses_shared_lines(space);
    if (edited && !all_runs(query, is_clear))
        return false;
    if (space->rules->movement == OW_FOUR_WAY && !ow_make_four_way(query))
        return false;
    /* To cut a corner, one way round it must be both free and unbarred. An edit may block the only
     * one that the map's barriers left. */
    bool may_be_barred = ow_space_has_own_barriers(space) ||
                         (edited && space->rules->corners == OW_CORNERS_ONE_FREE);
    if (may_be_barred && !all_runs(query, ow_run_is_unbarred))
        return false;
    ow_cost cost = 0;
    if (query->max_cost != OW_INFINITE_COST || (edited && !ow_space_is_uniform(space))) {
        ow_path path = ow_builder_path(query->builder, ow_cell_of(query->start));
        ow_price price = ow_price_path(space, &path);
        if (ow_price_cost(price, s->index->lengths) != s->best.cost * s->index->graph.weight_unit)
            return false;
        cost = ow_price_cost(price, space->rules->lengths);
    }
    query->outcome = cost <= query->max_cost ? OW_FOUND : OW_COST_LIMIT;
    return true;
}

ow_method_result ow_index_solve(const ow_agent_index *index, ow_index_scratch *scratch,
                                ow_query *query)
{
    assert(!ow_space_has_short_cuts(query->space) && ow_space_fits(query->space, query->start));
    solver s = {index, scratch, query};
    s.best = (ow_graph_query){&scratch->entries, &scratch->exits, query->builder,
                              query->goals->bounds, OW_INFINITE_COST};
    if (!find_unedited_path(&s)) {
        if (s.best.gave_up)
            return OW_PASSED_ON;
        query->outcome = OW_UNREACHABLE;
    } else if (!confirm_path(&s)) {
        if (query->algorithm == OW_JPS)
            query->heuristic = ow_index_heuristic(index, scratch, s.best.cost);
        return OW_PASSED_ON;
    }
    query->algorithm = OW_INDEX;
    query->end = s.best.end;
    return OW_SOLVED;
}
