/* Among the shortest paths there is always one that takes each diagonal as early as it can. Such
 * a path only turns at corners, and between two of them it is one diagonal run and one straight
 * run. So the search keeps nodes for corners alone, and expands one by sweeping a quadrant: it
 * walks the diagonal, and from each cell on it jumps along the row and along the column.
 *
 *     o - - - - - - #        o  the node         #  a wall: nothing there
 *     | \ - - - - C          \  its diagonal     C  a corner: a successor
 *     | | \ - - - - - #
 *     # C | #
 *         #
 *
 * The start sweeps all four quadrants, and a corner only the ones that its wall was hiding.
 *
 * An agent that cuts corners turns one cell before each, or on a diagonal as it cuts one. Those
 * cells have no numbers of their own, so then every cell has a node. */
#include "search/methods/four_way.h"
#include "search/methods/jump.h"
#include "search/parts/stamp.h"

enum {
    /* A bucket is about a quarter of a step wide. */
    BUCKET_SHIFT = OW_STRAIGHT_BITS - 2,
    /* A shortest path has under 2^26 steps, each at most 2^20 long. */
    LENGTH_BITS = 47,
    /* Where every cell has a node, a sweep that has strayed this far is left in the open list. */
    STEPS_BETWEEN_PAUSES = 4,
    PAUSE_BUCKETS = 4,
};

OW_INLINE ow_cost estimate(const ow_jump_search *s, ow_pos pos)
{
    ow_cost rest = ow_goals_estimate(s->goals, s->lengths, pos);
    if (s->bearing.of_cells.lanes) {
        ow_cost bound = ow_bearing_bound(&s->bearing, pos, false);
        rest = OW_MAX(rest, bound);
    }
    if (OW_UNLIKELY(s->heuristic)) {
        ow_cost better = s->heuristic->from_corner(s->heuristic->context, pos);
        rest = OW_MAX(rest, better);
    }
    return rest;
}

OW_INLINE void end_sweep(ow_jump_search *s, ow_pos last, int dx, int dy)
{
    int steps = (last.x - s->from.x) * dx;
    s->space->work->done += (uint64_t)steps; /* the expansion checks it */
    if (OW_UNLIKELY(sweep_meets(s->from, last, dx, dy, s->goals->bounds)))
        ow_jump_test_goals(s, dx, dy, steps);
}

/* Every jump is written down, and kept only if it ended on a corner: the loop has one branch. */
OW_INLINE uint64_t *sweep(ow_jump_search *s, int dx, int dy, uint64_t *out)
{
    ow_space *space = s->space;
    int x = s->from.x, y = s->from.y;
    for (const ow_word *row = ow_space_line(space, OW_ROWS, y);; x += dx, y += dy) {
        if (!ow_lines_may_get(&space->lines, OW_ROWS, y + dy))
            return out;
        const ow_word *next_row = ow_space_line(space, OW_ROWS, y + dy);
        bool goes_on = ow_line_diagonal_is_open(row, next_row, x, dx);

        int stop = ow_line_scan(row, x, dx);
        *out = pack_successor(stop, y, dx > 0 ? EAST_QUADRANTS : WEST_QUADRANTS);
        out += ow_line_is_open(row, stop);

        if (!ow_lines_may_get(&space->lines, OW_COLUMNS, x))
            return out;
        const ow_word *column = ow_space_line(space, OW_COLUMNS, x);
        stop = ow_line_scan(column, y, dy);
        *out = pack_successor(x, stop, dy > 0 ? SOUTH_QUADRANTS : NORTH_QUADRANTS);
        out += ow_line_is_open(column, stop);

        if (!goes_on)
            break;
        row = next_row;
    }
    end_sweep(s, (ow_pos){x, y}, dx, dy);
    return out;
}

OW_INLINE unsigned quadrant_toward(int dx, int dy)
{
    return 1U << ((dx < 0) + 2 * (dy < 0));
}

/* A jump's successor has the quadrants that are forced there. */
OW_INLINE uint64_t *jump_to_cut(ow_space *space, ow_axis axis, int across, int origin, int sign,
                                uint64_t *out)
{
    ow_cutting_jump jump = jump_cutting(space, axis, across, origin, sign);
    unsigned lower = axis == OW_ROWS ? quadrant_toward(sign, -1) : quadrant_toward(-1, sign);
    unsigned higher = axis == OW_ROWS ? quadrant_toward(sign, +1) : quadrant_toward(+1, sign);
    unsigned forced = jump.to_lower * lower | jump.to_higher * higher;
    *out = axis == OW_ROWS ? pack_successor(jump.last, across, forced)
                           : pack_successor(across, jump.last, forced);
    return out + (forced != 0);
}

OW_INLINE uint64_t *sweep_cutting(ow_jump_search *s, int dx, int dy, uint64_t *out)
{
    ow_space *space = s->space;
    ow_pos at = s->from;
    bool may_pause = !s->keeps_ties;
    for (;;) {
        if (ow_work_has_failed(space->work))
            return out;
        out = jump_to_cut(space, OW_ROWS, at.y, at.x, dx, out);
        out = jump_to_cut(space, OW_COLUMNS, at.x, at.y, dy, out);
        const uint64_t *row = ow_lines_get_fit(&space->lines, OW_ROWS, at.y),
                       *next_row = ow_lines_get_fit(&space->lines, OW_ROWS, at.y + dy);
        if (!ow_fit_allows_diagonal(space->rules->corners, row, next_row, at.x, dx))
            break;
        at = (ow_pos){at.x + dx, at.y + dy};
        unsigned forced =
            quadrant_toward(dx, -dy) & -(ow_fit_has(row, at.x + dx) & ~ow_fit_has(row, at.x));
        if (!ow_fit_has(next_row, at.x - dx) &&
            ow_fit_has(ow_lines_get_fit(&space->lines, OW_ROWS, at.y + dy), at.x - dx))
            forced |= quadrant_toward(-dx, dy);
        if (may_pause && (at.x - s->from.x) % STEPS_BETWEEN_PAUSES == 0 &&
            (length_to(s, at) + estimate(s, at)) >> BUCKET_SHIFT >
                s->jps->open.current + PAUSE_BUCKETS) {
            *out++ = pack_successor(at.x, at.y, forced | quadrant_toward(dx, dy));
            break;
        }
        *out = pack_successor(at.x, at.y, forced);
        out += forced != 0;
    }
    end_sweep(s, at, dx, dy);
    return out;
}

OW_INLINE uint64_t *sweep_quadrant(ow_jump_search *s, int dx, int dy, uint64_t *out, bool cuts)
{
    return cuts ? sweep_cutting(s, dx, dy, out) : sweep(s, dx, dy, out);
}

/* The forced neighbours: of the two quadrants ahead, those on a side where a wall has just ended.
 */
OW_INLINE unsigned forced_quadrants(ow_space *space, ow_pos corner, unsigned ahead)
{
    bool along_row = ahead == EAST_QUADRANTS || ahead == WEST_QUADRANTS;
    int forward = ahead & 1 ? 1 : -1;
    ow_axis axis = along_row ? OW_ROWS : OW_COLUMNS;
    int across = along_row ? corner.y : corner.x, along = along_row ? corner.x : corner.y;
    const ow_word *lower = ow_space_line(space, axis, across - 1);
    const ow_word *higher = ow_space_line(space, axis, across + 1);
    unsigned to_lower = ow_line_is_open(lower, along) & ~ow_line_is_open(lower, along - forward);
    unsigned to_higher = ow_line_is_open(higher, along) & ~ow_line_is_open(higher, along - forward);
    unsigned lower_side = along_row ? NORTH_QUADRANTS : WEST_QUADRANTS;
    return ahead & ((lower_side & -to_lower) | (~lower_side & -to_higher));
}

/* With ties, a node holds the forced quadrants that it has yet to sweep. False if there are no new
 * ones. */
OW_NOINLINE static bool relax_with_ties(ow_jump_search *s, ow_jps_node *node, ow_jps_node offered,
                                        bool cuts)
{
    bool is_shorter = offered.stamped_length > node->stamped_length;
    unsigned forced =
        cuts ? offered.ahead
             : forced_quadrants(s->space, (ow_pos){offered.x, offered.y}, offered.ahead);
    if (is_shorter) {
        *node = offered;
        node->ahead = 0;
    }
    unsigned fresh = ow_jump_add_tie(s, node, is_shorter, forced);
    node->ahead |= fresh & ALL_QUADRANTS;
    return fresh;
}

OW_INLINE uint32_t corner_number(ow_space *space, ow_pos pos)
{
    const ow_word *row = ow_space_line(space, OW_ROWS, pos.y);
    assert(ow_line_has_corner(row, pos.x));
    return ow_line_corner_number(row, pos.x);
}

/* In upright strips, like the landmarks' lanes. */
OW_INLINE uint32_t cell_number(const ow_space *space, ow_pos pos)
{
    uint32_t x = (uint32_t)pos.x,
             row = x / OW_STRIP_WIDTH * (space->map->data.height + 2) + (uint32_t)pos.y;
    return row * OW_STRIP_WIDTH + x % OW_STRIP_WIDTH;
}

OW_INLINE void fetch_ahead(const ow_jump_search *s, ow_pos pos, bool cuts)
{
    OW_PREFETCH(ow_lanes_at(&s->bearing.of_cells, pos));
    if (cuts)
        OW_PREFETCH(&s->jps->nodes.items[cell_number(s->space, pos)]);
}

OW_INLINE void relax(ow_jump_search *s, uint64_t successor, bool cuts, bool ties)
{
    ow_jps *jps = s->jps;
    ow_pos pos = ow_pos_unpack(successor);
    if (!cuts && !ow_lines_may_get(&s->space->lines, OW_ROWS, pos.y))
        return;
    uint32_t number = cuts ? cell_number(s->space, pos) : corner_number(s->space, pos);
    ow_cost length = length_to(s, pos);
    assert(length >> LENGTH_BITS == 0);
    assert(number < jps->nodes.capacity);
    ow_jps_node *node = &jps->nodes.items[number];
    if (jps->stamp - length + ties <= node->stamped_length)
        return;
    ow_jps_node offered = {.stamped_length = jps->stamp - length,
                           .parent = s->node & NO_PARENT,
                           .ahead = successor >> 32 & ALL_QUADRANTS,
                           .x = (uint16_t)pos.x,
                           .y = (uint16_t)pos.y};
    if (!ties)
        *node = offered;
    else if (!relax_with_ties(s, node, offered, cuts))
        return;
    ow_buckets_push_within(&jps->open, (length + estimate(s, pos)) >> BUCKET_SHIFT, number);
}

OW_INLINE bool expand(ow_jump_search *s, unsigned quadrants, bool cuts, bool ties)
{
    uint64_t *successors = s->jps->successors.items, *end = successors;
    /* A case for each, so that each sweep is compiled with its signs as constants. */
    OW_EACH_BIT (quadrant, quadrants) {
        switch (quadrant) {
        case 0:
            end = sweep_quadrant(s, +1, +1, end, cuts);
            break;
        case 1:
            end = sweep_quadrant(s, -1, +1, end, cuts);
            break;
        case 2:
            end = sweep_quadrant(s, +1, -1, end, cuts);
            break;
        default:
            end = sweep_quadrant(s, -1, -1, end, cuts);
        }
    }
    if (!OW_RESERVE(&s->jps->open.entries, end - successors))
        return ow_work_fail(s->space->work, OW_NO_MEMORY);
    for (const uint64_t *next = successors; s->bearing.of_cells.lanes && next < end; next++)
        fetch_ahead(s, ow_pos_unpack(*next), cuts);
    for (const uint64_t *successor = successors; successor < end; successor++)
        relax(s, *successor, cuts, ties);
    return ow_work_spend(s->space->work, 1) && !ow_goal_flood_advance(s->goal_flood);
}

/* Where a diagonal costs 1 there may be a great many of these. */
OW_INLINE bool only_ties(const ow_jump_search *s, const ow_jps_node *node)
{
    return OW_UNLIKELY(s->has_found) && !s->keeps_ties && ow_box_is_one_cell(s->goals->bounds) &&
           s->jps->stamp - node->stamped_length +
                   ow_goals_estimate(s->goals, s->lengths, (ow_pos){node->x, node->y}) >=
               s->best_length;
}

/* Ends once no open node could beat the best path. False if it was stopped before that. */
OW_INLINE bool run(ow_jump_search *s, bool cuts, bool ties)
{
    ow_jps *jps = s->jps;
    for (unsigned quadrants = ALL_QUADRANTS; expand(s, quadrants, cuts, ties);) {
        ow_jps_node *node = NULL;
        do {
            if (!ow_buckets_pop(&jps->open, &s->node) ||
                jps->open.current << BUCKET_SHIFT > s->best_length)
                return true;
            node = &jps->nodes.items[s->node];
        } while (!node->ahead || only_ties(s, node));
        s->from = (ow_pos){node->x, node->y};
        s->length = jps->stamp - node->stamped_length;
        quadrants = cuts || ties ? node->ahead : forced_quadrants(s->space, s->from, node->ahead);
        node->ahead = 0;
    }
    return false;
}

OW_INLINE bool run_any(ow_jump_search *s)
{
    if (s->space->rules->corners != OW_CORNERS_BOTH_FREE)
        return run(s, true, s->keeps_ties);
    return s->keeps_ties ? run(s, false, true) : run(s, false, false);
}

OW_EXTENDED static bool run_extended(ow_jump_search *s)
{
    return run_any(s);
}

static bool begin(ow_jps *jps, const ow_space *space, ow_lengths lengths, ow_cost least_length)
{
    const ow_map_data *data = &space->map->data;
    size_t nodes = space->rules->corners == OW_CORNERS_BOTH_FREE
                       ? space->lines.corner_limit
                       : ((size_t)data->width + 2 + OW_STRIP_WIDTH) * (data->height + 2);
    assert(nodes < NO_PARENT);
    jps->ties.count = jps->tied_ends.count = 0;
    if (ow_stamp_advance(&jps->stamp, UINT64_C(1) << LENGTH_BITS, UINT64_MAX))
        jps->nodes.capacity = 0;

    /* One jump lengthens the estimate of the whole path by at most twice its own length. */
    size_t side = OW_MAX(data->width, data->height);
    uint64_t span = (2 * (uint64_t)side * lengths.diagonal >> BUCKET_SHIFT) + 2;
    bool ready = OW_ENSURE_SCRATCH(&jps->nodes, nodes + 1) &&
                 OW_ENSURE_SCRATCH(&jps->successors, 3 * side * OW_QUADRANTS + 1) &&
                 ow_buckets_begin(&jps->open, least_length >> BUCKET_SHIFT, span);
    return ready || ow_work_fail(space->work, OW_NO_MEMORY);
}

static void trace(const ow_jump_search *s, ow_pos start, ow_path_builder *builder)
{
    ow_pos to = s->best_end;
    for (uint32_t parent = s->best_parent;;) {
        const ow_jps_node *node = parent == NO_PARENT ? NULL : &s->jps->nodes.items[parent];
        ow_pos from = node ? (ow_pos){node->x, node->y} : start;
        ow_runs runs = ow_runs_between(from, to);
        ow_builder_add_move(builder, runs.straight);
        ow_builder_add_move(builder, runs.diagonal);
        if (!node)
            break;
        to = from;
        parent = node->parent;
    }
    ow_builder_reverse(builder);
}

ow_method_result ow_jps_solve(ow_jps *jps, ow_turns *turns, ow_query *query)
{

    ow_space *space = query->space;
    assert(space->rules->grid == OW_GRID_SQUARE && ow_space_is_uniform(space));
    assert(!space->is_barred && ow_space_fits(space, query->start));
    bool limited = query->max_cost != OW_INFINITE_COST;
    ow_jump_search s = {.jps = jps,
                        .space = space,
                        .goals = query->goals,
                        .heuristic = query->heuristic.from_corner ? &query->heuristic : NULL,
                        .bearing = ow_bearing_toward(query->landmarks, query->goals),
                        .goal_flood = query->goal_flood,
                        .lengths = space->rules->lengths,
                        .keeps_ties = query->fewest_turns,
                        .node = NO_PARENT,
                        .from = query->start,
                        .best_length =
                            limited ? query->max_cost / space->least_weight : OW_INFINITE_COST,
                        .best_end = {INT32_MAX, INT32_MAX}};
    query->outcome = limited ? OW_COST_LIMIT : OW_UNREACHABLE;
    ow_cost least_length =
        s.heuristic ? s.heuristic->from_start : ow_goals_estimate(s.goals, s.lengths, s.from);
    if (s.bearing.of_cells.lanes) {
        s.bearing.of_cells.unit /= space->least_weight;
        least_length = OW_MAX(least_length, ow_bearing_bound(&s.bearing, s.from, false));
    }
    bool ended = begin(jps, space, s.lengths, least_length) &&
                 (ow_cpu_is_extended() ? run_extended(&s) : run_any(&s));
    if (!ended || !s.has_found)
        return OW_SOLVED;

    query->outcome = OW_FOUND;
    query->end = s.best_end;
    if (s.keeps_ties) {
        ow_jump_trace_ties(&s, turns, query);
        return OW_SOLVED;
    }
    trace(&s, query->start, query->builder);
    if (space->rules->movement == OW_FOUR_WAY)
        ow_make_four_way(query);
    return OW_SOLVED;
}
