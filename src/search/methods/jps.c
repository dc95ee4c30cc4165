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
 * The start sweeps all four quadrants, and a corner only the ones that its wall was hiding. */
#include "search/methods/jps.h"

#include "search/methods/four_way.h"
#include "search/methods/goal_flood.h"
#include "search/parts/stamp.h"

enum {
    /* A bucket is about a quarter of a step wide. */
    BUCKET_SHIFT = OW_STRAIGHT_BITS - 2,
    /* A shortest path has under 2^26 steps, each at most 2^20 long. */
    LENGTH_BITS = 47,
    NO_PARENT = (1 << OW_JPS_PARENT_BITS) - 1, /* the start, which need not be a corner */
};

/* Bit 0 of a quadrant's number means toward -x, and bit 1 toward -y. */
enum {
    EAST_QUADRANTS = 0x5,
    WEST_QUADRANTS = 0xa,
    SOUTH_QUADRANTS = 0x3,
    NORTH_QUADRANTS = 0xc,
    ALL_QUADRANTS = 0xf,
};

typedef struct jump_search {
    ow_jps *jps;
    ow_space *space;
    const ow_goals *goals;
    const ow_heuristic *heuristic; /* may be NULL */
    ow_goal_flood *goal_flood;
    ow_lengths lengths;
    /* What is being expanded. */
    uint32_t node;
    ow_pos from;
    ow_cost length;
    /* The best path so far. */
    ow_cost best_length;
    uint32_t best_parent;
    ow_pos best_end;
} jump_search;

OW_INLINE uint64_t pack_successor(int x, int y, unsigned ahead)
{
    return ow_pos_pack((ow_pos){x, y}) | (uint64_t)ahead << 32;
}

OW_INLINE ow_cost length_to(const jump_search *s, ow_pos pos)
{
    return s->length + ow_octile_length(s->lengths, pos.x - s->from.x, pos.y - s->from.y);
}

/* Tests the part of one jump that lies within the box of one goal. */
static void test_goal_along(jump_search *s, const ow_goals *goal, ow_axis axis, ow_pos from,
                            int sign)
{
    ow_box box = goal->bounds;
    bool rows = axis == OW_ROWS;
    int across = rows ? from.y : from.x, origin = rows ? from.x : from.y;
    if (across < (rows ? box.low.y : box.low.x) || across > (rows ? box.high.y : box.high.x))
        return;
    int stop = ow_line_scan(ow_space_line(s->space, axis, across), origin, sign);
    int low = OW_MAX(OW_MIN(origin, stop), rows ? box.low.x : box.low.y);
    int high = OW_MIN(OW_MAX(origin, stop), rows ? box.high.x : box.high.y);
    for (int along = sign > 0 ? low : high; along >= low && along <= high; along += sign) {
        ow_pos pos = rows ? (ow_pos){along, across} : (ow_pos){across, along};
        ow_cost length = length_to(s, pos);
        if (length > s->best_length ||
            (length == s->best_length && !ow_pos_precedes(pos, s->best_end)) ||
            !ow_work_spend_overhead(s->space->work, 1))
            return;
        if (ow_space_fits(s->space, pos) && ow_goals_met(goal, pos)) {
            s->best_length = length;
            s->best_parent = s->node;
            s->best_end = pos;
        }
    }
}

OW_INLINE int spans_meet(int from, int to, int sign, int low, int high)
{
    return sign > 0 ? (from <= high) & (to >= low) : (to <= high) & (from >= low);
}

/* Whether a sweep from `from` to `to` jumped along any row or column of a box. */
OW_INLINE bool sweep_meets(ow_pos from, ow_pos to, int dx, int dy, ow_box box)
{
    return spans_meet(from.x, to.x, dx, box.low.x, box.high.x) |
           spans_meet(from.y, to.y, dy, box.low.y, box.high.y);
}

/* Goals are looked for afterwards, so that the sweep itself need not know of them. */
OW_NOINLINE static void test_goals_in_sweep(jump_search *s, int dx, int dy, int steps)
{
    ow_pos last = {s->from.x + dx * steps, s->from.y + dy * steps};
    ow_goals_count_pass(s->goals, s->goals->box_count);
    for (size_t i = 0; i < s->goals->box_count && ow_work_may_continue(s->space->work); i++) {
        ow_box box = s->goals->boxes[i];
        if (!sweep_meets(s->from, last, dx, dy, box))
            continue;
        ow_goals one;
        const ow_goals *goal = ow_goals_of_box(s->goals, i, &one);
        ow_cell gap = ow_box_gap(box, s->from);
        for (int step = OW_MIN(gap.x, gap.y); step <= steps; step++) {
            ow_pos pos = {s->from.x + dx * step, s->from.y + dy * step};
            if (!sweep_meets(pos, last, dx, dy, box) || length_to(s, pos) > s->best_length ||
                !ow_work_spend_overhead(s->space->work, step % 8 == 7))
                break;
            test_goal_along(s, goal, OW_ROWS, pos, dx);
            test_goal_along(s, goal, OW_COLUMNS, pos, dy);
        }
    }
}

/* Every jump is written down, and kept only if it ended on a corner: the loop has one branch. */
OW_INLINE uint64_t *sweep(jump_search *s, int dx, int dy, uint64_t *out)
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
    int steps = (x - s->from.x) * dx;
    space->work->done += (uint64_t)steps; /* the expansion checks it */
    if (OW_UNLIKELY(sweep_meets(s->from, (ow_pos){x, y}, dx, dy, s->goals->bounds)))
        test_goals_in_sweep(s, dx, dy, steps);
    return out;
}

OW_INLINE void relax(jump_search *s, uint64_t successor)
{
    ow_jps *jps = s->jps;
    ow_pos pos = ow_pos_unpack(successor);
    if (!ow_lines_may_get(&s->space->lines, OW_ROWS, pos.y))
        return;
    uint32_t number = ow_line_corner_number(ow_space_line(s->space, OW_ROWS, pos.y), pos.x);
    ow_cost length = length_to(s, pos);
    assert(ow_line_has_corner(ow_space_line(s->space, OW_ROWS, pos.y), pos.x));
    assert(number < s->space->lines.corner_limit && length >> LENGTH_BITS == 0);
    ow_jps_node *node = &jps->nodes.items[number];
    if (jps->stamp - length <= node->stamped_length)
        return;
    *node = (ow_jps_node){.stamped_length = jps->stamp - length,
                          .parent = s->node & NO_PARENT,
                          .ahead = successor >> 32 & ALL_QUADRANTS,
                          .x = (uint16_t)pos.x,
                          .y = (uint16_t)pos.y};
    ow_cost rest = ow_goals_estimate(s->goals, s->lengths, pos);
    if (OW_UNLIKELY(s->heuristic)) {
        ow_cost better = s->heuristic->from_corner(s->heuristic->context, pos);
        ow_buckets_push_within(&jps->open, (length + OW_MAX(rest, better)) >> BUCKET_SHIFT, number);
    } else {
        ow_buckets_push(&jps->open, (length + rest) >> BUCKET_SHIFT, number);
    }
}

OW_INLINE bool expand(jump_search *s, unsigned quadrants)
{
    uint64_t *successors = s->jps->successors.items, *end = successors;
    /* A case for each, so that each sweep is compiled with its signs as constants. */
    OW_EACH_BIT (quadrant, quadrants) {
        switch (quadrant) {
        case 0:
            end = sweep(s, +1, +1, end);
            break;
        case 1:
            end = sweep(s, -1, +1, end);
            break;
        case 2:
            end = sweep(s, +1, -1, end);
            break;
        default:
            end = sweep(s, -1, -1, end);
        }
    }
    if (!OW_RESERVE(&s->jps->open.entries, end - successors))
        return ow_work_fail(s->space->work, OW_NO_MEMORY);
    for (const uint64_t *successor = successors; successor < end; successor++)
        relax(s, *successor);
    return ow_work_spend(s->space->work, 1) && !ow_goal_flood_advance(s->goal_flood);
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

/* Ends once no open node could beat the best path. False if it was stopped before that. */
OW_INLINE bool run(jump_search *s)
{
    ow_jps *jps = s->jps;
    for (unsigned quadrants = ALL_QUADRANTS; expand(s, quadrants);) {
        ow_jps_node *node = NULL;
        do {
            if (!ow_buckets_pop(&jps->open, &s->node) ||
                jps->open.current << BUCKET_SHIFT > s->best_length)
                return true;
            node = &jps->nodes.items[s->node];
        } while (!node->ahead);
        s->from = (ow_pos){node->x, node->y};
        s->length = jps->stamp - node->stamped_length;
        quadrants = forced_quadrants(s->space, s->from, node->ahead);
        node->ahead = 0;
    }
    return false;
}

OW_EXTENDED static bool run_extended(jump_search *s)
{
    return run(s);
}

static bool begin(ow_jps *jps, const ow_space *space, ow_lengths lengths, ow_cost least_length)
{
    assert(space->lines.corner_limit < NO_PARENT);
    if (ow_stamp_advance(&jps->stamp, UINT64_C(1) << LENGTH_BITS, UINT64_MAX))
        jps->nodes.capacity = 0;

    /* One jump lengthens the estimate of the whole path by at most twice its own length. */
    size_t side = OW_MAX(space->map->data.width, space->map->data.height);
    uint64_t span = (2 * (uint64_t)side * lengths.diagonal >> BUCKET_SHIFT) + 2;
    bool ready = OW_ENSURE_SCRATCH(&jps->nodes, (size_t)space->lines.corner_limit + 1) &&
                 OW_ENSURE_SCRATCH(&jps->successors, 2 * side * OW_QUADRANTS + 1) &&
                 ow_buckets_begin(&jps->open, least_length >> BUCKET_SHIFT, span);
    return ready || ow_work_fail(space->work, OW_NO_MEMORY);
}

static void trace(const jump_search *s, ow_pos start, ow_path_builder *builder)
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

ow_method_result ow_jps_solve(ow_jps *jps, ow_query *query)
{
    const ow_pos nowhere = {INT32_MAX, INT32_MAX};
    ow_space *space = query->space;
    assert(ow_lines_match_steps(space->rules) && ow_space_is_uniform(space));
    assert(!space->is_barred && ow_space_fits(space, query->start));
    bool limited = query->max_cost != OW_INFINITE_COST;
    jump_search s = {.jps = jps,
                     .space = space,
                     .goals = query->goals,
                     .heuristic = query->heuristic.from_corner ? &query->heuristic : NULL,
                     .goal_flood = query->goal_flood,
                     .lengths = space->rules->lengths,
                     .node = NO_PARENT,
                     .from = query->start,
                     .best_length =
                         limited ? query->max_cost / space->least_weight : OW_INFINITE_COST,
                     .best_end = nowhere};
    query->outcome = limited ? OW_COST_LIMIT : OW_UNREACHABLE;
    ow_cost least_length =
        s.heuristic ? s.heuristic->from_start : ow_goals_estimate(s.goals, s.lengths, s.from);
    bool ended = begin(jps, space, s.lengths, least_length) &&
                 (ow_cpu_is_extended() ? run_extended(&s) : run(&s));
    if (!ended || ow_same_pos(s.best_end, nowhere))
        return OW_SOLVED;

    query->outcome = OW_FOUND;
    query->end = s.best_end;
    trace(&s, query->start, query->builder);
    if (space->rules->movement == OW_FOUR_WAY)
        ow_make_four_way(query);
    return OW_SOLVED;
}
