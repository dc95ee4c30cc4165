#include "search/methods/bucket_search.h"

#include "search/parts/stamp.h"

enum {
    BLOCK_BITS = 3, /* a block is 8 x 8 */
    NODES_PER_BLOCK = 4,
    BUCKETS_PER_STEP = 2,
    MOST_GOAL_CELLS = 4096, /* whose landmarks are worth reading */
};

typedef enum search_kind {
    TO_GOALS,
    OUTWARD,
    INWARD,
} search_kind;

typedef struct bucket_search {
    ow_bucket_search *own;
    ow_astar *astar;
    ow_space *space;
    ow_query *query; /* NULL unless it is TO_GOALS */
    ow_turns *turns;
    int shift; /* from a cost to its bucket */
    size_t blocks_across;
    uint64_t expansions_left;

    const ow_lanes *lanes; /* may be NULL */
    ow_lanes goal_lanes;
    ow_cost lane_unit;

    ow_cost limit; /* no dearer way is of use */
    bool found, pruned;
} bucket_search;

/* A blocked cell costs 0, so that no way to it is ever an improvement. Lines and a large
 * agent's weights are slow to work out, so once the work has failed the rest are left blocked. */
static void copy_block(bucket_search *s, int column, int row)
{
    ow_space *space = s->space;
    const ow_map_data *data = &space->map->data;
    ow_pos low = {column << BLOCK_BITS, row << BLOCK_BITS};
    int width = OW_MIN(1 << BLOCK_BITS, (int)data->width + 2 - low.x);
    int past = OW_MIN(low.y + (1 << BLOCK_BITS), (int)data->height + 2);
    uint32_t stamp = (uint32_t)s->astar->stamp;
    bool is_large = space->rules->size > 1;
    for (int y = low.y; y < past; y++) {
        ow_astar_node *nodes = ow_astar_node_at(s->astar, (ow_pos){low.x, y});
        uint64_t open = ow_lines_may_get(&space->lines, OW_ROWS, y)
                            ? ow_space_line(space, OW_ROWS, y)[low.x >> 6].open >> (low.x & 63)
                            : 0;
        for (int i = 0; i < width; i++) {
            bool fits = open >> i & 1 && !(is_large && ow_work_has_failed(space->work));
            uint32_t weight = fits ? ow_space_weight(space, (ow_pos){low.x + i, y}) : OW_BLOCKED;
            nodes[i] = (ow_astar_node){fits ? OW_INFINITE_COST : 0, stamp, .weight = weight};
        }
    }
    ow_work_add_overhead(space->work, NODES_PER_BLOCK);
    s->expansions_left += 2 << 2 * BLOCK_BITS;
}

OW_INLINE uint32_t *block_at(const bucket_search *s, int column, int row)
{
    return &s->own->blocks.items[(size_t)row * s->blocks_across + (size_t)column];
}

OW_NOINLINE static void copy_blocks_round(bucket_search *s, ow_pos pos)
{
    int column = pos.x >> BLOCK_BITS, row = pos.y >> BLOCK_BITS;
    int last_row = ((int)s->space->map->data.height + 1) >> BLOCK_BITS;
    for (int y = OW_MAX(row - 1, 0); y <= OW_MIN(row + 1, last_row); y++) {
        for (int x = OW_MAX(column - 1, 0); x <= OW_MIN(column + 1, (int)s->blocks_across - 1);
             x++) {
            if (*block_at(s, x, y) >= s->own->stamp)
                continue;
            *block_at(s, x, y) = (uint32_t)s->own->stamp;
            copy_block(s, x, y);
        }
    }
    ++*block_at(s, column, row);
}

OW_INLINE void prepare_neighbours(bucket_search *s, ow_pos pos)
{
    if (OW_UNLIKELY(*block_at(s, pos.x >> BLOCK_BITS, pos.y >> BLOCK_BITS) <= s->own->stamp))
        copy_blocks_round(s, pos);
}

OW_INLINE ow_cost estimate(const bucket_search *s, ow_pos pos)
{
    const ow_space *space = s->space;
    ow_cost cost =
        ow_goals_estimate(s->query->goals, space->rules->lengths, pos) * space->least_weight;
    if (!s->lanes)
        return cost;
    const ow_lanes *lanes = &s->lanes[(size_t)pos.y * s->astar->pitch + (size_t)pos.x];
    ow_cost bound = ow_lanes_bound(lanes, &s->goal_lanes, s->lane_unit);
    return OW_MAX(cost, bound);
}

/* The steps of steps.h, and also some onto blocked cells. */
OW_INLINE ow_directions steps_of(const bucket_search *s, ow_pos pos, const ow_astar_node *node,
                                 search_kind kind)
{
    ow_space *space = s->space;
    if (OW_UNLIKELY(space->is_barred))
        return kind == INWARD ? ow_steps_in(space, pos) : ow_steps_out(space, pos);
    ptrdiff_t pitch = (ptrdiff_t)s->astar->pitch;
    ow_directions open = (unsigned)(node[1].weight != OW_BLOCKED) |
                         (unsigned)(node[pitch].weight != OW_BLOCKED) << 2 |
                         (unsigned)(node[-1].weight != OW_BLOCKED) << 4 |
                         (unsigned)(node[-pitch].weight != OW_BLOCKED) << 6;
    return ow_directions_allowed(space->rules, pos, open);
}

OW_INLINE void expand(bucket_search *s, ow_pos pos, ow_astar_node *node, search_kind kind)
{
    ptrdiff_t pitch = (ptrdiff_t)s->astar->pitch;
    const ow_rules *rules = s->space->rules;
    ow_directions steps = steps_of(s, pos, node, kind), cheaper = 0;
    ow_cost costs[8];
#pragma GCC unroll 8
    for (unsigned direction = 0; direction < 8; direction++) {
        ow_cell step = ow_direction_step(direction);
        const ow_astar_node *next = node + step.y * pitch + step.x;
        costs[direction] =
            node->cost + ow_step_cost_at(rules, direction, (kind == INWARD ? node : next)->weight);
        cheaper |= (unsigned)(costs[direction] < next->cost) << direction;
    }
    node->steps = (uint8_t)steps;
    OW_EACH_BIT (direction, cheaper & steps) {
        ow_pos to = ow_pos_advance(pos, (unsigned)direction, 1);
        ow_cost total = costs[direction] + (kind == TO_GOALS ? estimate(s, to) : 0);
        if (OW_UNLIKELY(total > s->limit)) {
            s->pruned = true;
            continue;
        }
        ow_astar_node *next = ow_astar_node_at(s->astar, to);
        next->cost = costs[direction];
        next->stamp = (uint32_t)s->astar->stamp;
        ow_buckets_push_within(&s->own->open, total >> s->shift, ow_pos_pack(to));
    }
}

/* Only a cheaper way is of use from now on, or one as cheap where ties matter. */
static void arrive(bucket_search *s, ow_pos pos, ow_cost cost)
{
    ow_query *query = s->query;
    bool by_order = query->goals->test == OW_TEST_CLOSEST;
    bool is_cheaper =
        !s->found || cost < ow_astar_cost(s->astar, query->end) || ow_same_pos(pos, query->end);
    if (is_cheaper || (by_order && ow_pos_precedes(pos, query->end)))
        query->end = pos;
    if (query->fewest_turns && !by_order && (!is_cheaper || ow_turns_begin(s->turns, s->space)))
        ow_turns_add_end(s->turns, pos);
    s->found = true;
    s->limit = by_order || query->fewest_turns ? cost : cost - 1;
}

/* False if it was stopped, or has given up. */
OW_INLINE bool run(bucket_search *s, search_kind kind)
{
    ow_buckets *open = &s->own->open;
    ow_work *work = s->space->work;
    uint32_t settled = (uint32_t)s->astar->stamp + 1;
    for (uint32_t packed; ow_buckets_pop(open, &packed) && open->current << s->shift <= s->limit;) {
        ow_pos pos = ow_pos_unpack(packed);
        ow_astar_node *node = ow_astar_node_at(s->astar, pos);
        if (node->stamp == settled ||
            (kind == TO_GOALS && s->found && node->cost + estimate(s, pos) > s->limit))
            continue;
        node->stamp = settled;
        if (!ow_work_spend(work, 1) ||
            (kind == TO_GOALS &&
             (!s->expansions_left-- || ow_goal_flood_advance(s->query->goal_flood))))
            return false;
        if (kind == TO_GOALS && node->cost && ow_goals_met(s->query->goals, pos)) {
            arrive(s, pos, node->cost);
            continue;
        }
        if (!OW_RESERVE(&open->entries, 8))
            return ow_work_fail(work, OW_NO_MEMORY);
        prepare_neighbours(s, pos);
        expand(s, pos, node, kind);
    }
    return true;
}

OW_INLINE bool run_any(bucket_search *s, search_kind kind)
{
    if (kind == TO_GOALS)
        return run(s, TO_GOALS);
    return kind == OUTWARD ? run(s, OUTWARD) : run(s, INWARD);
}

OW_EXTENDED static bool run_extended(bucket_search *s, search_kind kind)
{
    return run_any(s, kind);
}

static bool search_from(bucket_search *s, ow_pos root, search_kind kind)
{
    ow_space *space = s->space;
    ow_bucket_search *own = s->own;
    ow_cost cheapest_step = ow_step_cost_at(space->rules, 0, OW_MAX(space->least_weight, 1));
    s->shift = ow_highest_bit(cheapest_step / BUCKETS_PER_STEP);
    /* A step raises a cell's estimate of the whole path by about twice its cost, at most. */
    uint64_t span = (2 * ow_step_cost_at(space->rules, 1, space->greatest_weight) >> s->shift) + 2;
    s->blocks_across = ((space->map->data.width + 1) >> BLOCK_BITS) + 1;
    size_t blocks = s->blocks_across * (((space->map->data.height + 1) >> BLOCK_BITS) + 1);
    if (ow_stamp_advance(&own->stamp, 2, UINT32_MAX - 1))
        own->blocks.capacity = 0;
    if (!ow_astar_begin(s->astar, space, (ow_astar_options){.backward = kind == INWARD}))
        return false;
    /* Landmarks say nothing of a blocked start. */
    ow_cost first = kind == TO_GOALS && ow_space_fits(space, root) ? estimate(s, root) : 0;
    if (!OW_ENSURE_SCRATCH(&own->blocks, blocks) ||
        !ow_buckets_begin(&own->open, first >> s->shift, span) ||
        !OW_RESERVE(&own->open.entries, 1))
        return ow_work_fail(space->work, OW_NO_MEMORY);
    prepare_neighbours(s, root);
    ow_astar_node_at(s->astar, root)->cost = 0;
    ow_buckets_push(&own->open, first >> s->shift, ow_pos_pack(root));
    s->pruned = first > s->limit;
    return ow_cpu_is_extended() ? run_extended(s, kind) : run_any(s, kind);
}

static bool add_goal_lanes(void *context, ow_pos pos)
{
    bucket_search *s = context;
    const ow_lanes *lanes =
        &s->lanes[(size_t)pos.y * (s->space->map->data.width + 2) + (size_t)pos.x];
    for (int lane = 0; lane < OW_LANES; lane++)
        s->goal_lanes.of[lane] = OW_MAX(s->goal_lanes.of[lane], lanes->of[lane]);
    return true;
}

ow_method_result ow_bucket_search_solve(ow_bucket_search *buckets, ow_cell_search *cells,
                                        const ow_cell_landmarks *landmarks, ow_query *query)
{
    bucket_search s = {buckets, &cells->astar, query->space,
                       query,   &cells->turns, .limit = query->max_cost};
    const ow_goals *goals = query->goals;
    if (landmarks && !goals->sight_cells && ow_goals_box_area(goals) <= MOST_GOAL_CELLS) {
        s.lanes = landmarks->lanes;
        s.lane_unit = landmarks->unit;
        ow_goals_for_each(goals, add_goal_lanes, &s);
    }
    if ((query->fewest_turns && !ow_turns_begin(s.turns, s.space)) ||
        !search_from(&s, query->start, TO_GOALS))
        return OW_PASSED_ON;
    query->outcome = s.pruned ? OW_COST_LIMIT : OW_UNREACHABLE;
    if (s.found) {
        query->outcome = OW_FOUND;
        ow_cell_search_trace(cells, query);
    }
    return OW_SOLVED;
}

bool ow_bucket_search_spread(ow_bucket_search *buckets, ow_astar *astar, ow_space *space,
                             ow_pos root, bool backward)
{
    bucket_search s = {buckets, astar, space, .limit = OW_INFINITE_COST};
    return search_from(&s, root, backward ? INWARD : OUTWARD);
}
