#include "search/methods/bucket_search.h"

#include "search/methods/neighbours.h"
#include "search/parts/stamp.h"

#include <string.h>

enum {
    BLOCK_BITS = 3, /* a block is 8 x 8 */
    NODES_PER_BLOCK = 4,
    EMPTY_BUCKETS_PER_NODE = 64,
    WAVE_CELLS = 64,
};

typedef enum search_kind {
    TO_GOALS,
    OUTWARD,
    INWARD,
} search_kind;

/* What the heuristic reads. */
typedef struct guide {
    ow_bearing bearing;
    const ow_goals *goals;
    ow_box bounds;
    bool is_one_square;
    ow_lengths lengths;
    uint32_t least_weight;
} guide;

/* Some cells of one bucket. Each stage is a loop of its own over them, with few branches. */
typedef struct wave {
    uint32_t cells[WAVE_CELLS], improved[8 * WAVE_CELLS]; /* packed positions */
    ow_cost totals[8 * WAVE_CELLS];
    size_t count, improved_count;
} wave;

typedef struct move {
    ptrdiff_t offset; /* among the nodes */
    uint32_t packed;  /* likewise among packed positions */
    uint32_t length;
} move;

typedef struct bucket_search {
    ow_bucket_search *own;
    ow_astar *astar;
    ow_space *space;
    ow_query *query; /* NULL unless it is TO_GOALS */
    ow_turns *turns;
    int shift;             /* from a cost to its bucket */
    uint64_t bucket, mask; /* the lowest, and from a bucket to its place in the ring */
    move moves[8];
    /* By the parity of a cell's column and row, and ow_neighbours.blocked: the steps of steps.h if
     * there are no barriers, and also some onto blocked cells. */
    uint8_t steps[4][16];
    size_t blocks_across;
    int64_t expansions_left;

    guide guide;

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
        for (int i = 0; i < width; i++)
            nodes[i] = (ow_astar_node){0, stamp};
        if (!ow_lines_may_get(&space->lines, OW_ROWS, y))
            continue;
        uint64_t open = ow_lines_get_fit(&space->lines, OW_ROWS, y)[low.x >> 6] >> (low.x & 63);
        OW_EACH_BIT (i, open & ow_bits_below(width)) {
            if (!is_large || !ow_work_has_failed(space->work))
                nodes[i] =
                    (ow_astar_node){OW_INFINITE_COST, stamp,
                                    .weight = ow_space_weight(space, (ow_pos){low.x + (int)i, y})};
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

OW_INLINE ow_cost estimate(const guide *g, ow_pos pos, bool is_extended)
{
    ow_cost length = g->is_one_square ? ow_octile_length(g->lengths, pos.x - g->bounds.low.x,
                                                         pos.y - g->bounds.low.y)
                                      : ow_goals_estimate(g->goals, g->lengths, pos);
    ow_cost bound = g->bearing.of_cells.lanes ? ow_bearing_bound(&g->bearing, pos, is_extended) : 0;
    return OW_MAX(length * g->least_weight, bound);
}

/* Only a cheaper way is of use from now on, or one as cheap where ties matter. */
static void arrive(bucket_search *s, ow_pos pos, ow_cost cost)
{
    ow_query *query = s->query;
    bool by_order = query->goals->test == OW_TEST_CLOSEST;
    if (cost > s->limit)
        return;
    bool is_cheaper = !s->found || cost < s->limit || !(by_order || query->fewest_turns);
    if (is_cheaper || (by_order && ow_pos_precedes(pos, query->end)))
        query->end = pos;
    if (query->fewest_turns && !by_order && (!is_cheaper || ow_turns_begin(s->turns, s->space)))
        ow_turns_add_end(s->turns, pos);
    s->found = true;
    s->limit = by_order || query->fewest_turns ? cost : cost - 1;
}

/* Settles the first cells of a list of entries, and returns the rest of the list. */
OW_INLINE uint32_t settle(bucket_search *s, uint32_t entry, wave *w)
{
    const ow_bucket_entry *entries = s->own->entries.items;
    ow_astar_node *nodes = s->astar->nodes.items;
    size_t pitch = s->astar->pitch, count = 0;
    uint32_t settled = (uint32_t)s->astar->stamp + 1;
    for (; entry && count < WAVE_CELLS; entry = entries[entry].next) {
        ow_pos pos = ow_pos_unpack(w->cells[count] = entries[entry].item);
        ow_astar_node *node = &nodes[(size_t)pos.y * pitch + (size_t)pos.x];
        OW_PREFETCH(node - pitch);
        OW_PREFETCH(node + pitch);
        count += node->stamp != settled;
        node->stamp = settled;
    }
    w->count = count;
    return entry;
}

OW_NOINLINE static ow_directions steps_past_barriers(bucket_search *s, ow_pos pos, search_kind kind)
{
    return kind == INWARD ? ow_steps_in(s->space, pos) : ow_steps_out(s->space, pos);
}

/* Lowers the costs of the cells' neighbours, and lists those that it did. A cell that is lowered
 * before its turn in this wave is settled again at its turn: tracing follows only settled cells. */
OW_INLINE void expand(bucket_search *s, wave *w, search_kind kind, bool is_extended)
{
    ow_astar_node *nodes = s->astar->nodes.items;
    const ptrdiff_t pitch = (ptrdiff_t)s->astar->pitch;
    const ow_lengths lengths = s->space->rules->lengths;
    const uint32_t open = (uint32_t)s->astar->stamp;
    uint32_t *improved = w->improved;
    for (const uint32_t *cell = w->cells, *end = cell + w->count; cell < end; cell++) {
        // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): settle wrote all that it counted
        ow_pos pos = ow_pos_unpack(*cell);
        ow_astar_node *node = &nodes[pos.y * pitch + pos.x];
        node->stamp = open + 1;
        if (kind == TO_GOALS && OW_UNLIKELY(ow_box_holds(s->guide.bounds, pos)) && node->cost &&
            ow_goals_met(s->query->goals, pos)) {
            arrive(s, pos, node->cost);
            continue;
        }
        prepare_neighbours(s, pos);
        ow_neighbours round =
            is_extended ? ow_compare_neighbours_extended(node, pitch, lengths, kind == INWARD)
                        : ow_compare_neighbours(node, pitch, lengths, kind == INWARD);
        ow_directions steps = OW_UNLIKELY(s->space->is_barred)
                                  ? steps_past_barriers(s, pos, kind)
                                  : s->steps[(pos.x & 1) + 2 * (pos.y & 1)][round.blocked];
        node->steps = (uint8_t)steps;
        OW_EACH_BIT (direction, round.cheaper & steps) {
            const move *m = &s->moves[direction];
            ow_astar_node *next = node + m->offset;
            next->cost = node->cost + (ow_cost)m->length * (kind == INWARD ? node : next)->weight;
            next->stamp = open;
            *improved = *cell + m->packed;
            if (kind == TO_GOALS && s->guide.bearing.of_cells.lanes)
                OW_PREFETCH(ow_lanes_at(&s->guide.bearing.of_cells, ow_pos_unpack(*improved)));
            improved++;
        }
    }
    w->improved_count = (size_t)(improved - w->improved);
}

OW_INLINE void estimate_totals(bucket_search *s, wave *w, search_kind kind, bool is_extended)
{
    const ow_astar_node *nodes = s->astar->nodes.items;
    const size_t pitch = s->astar->pitch, count = w->improved_count;
    const guide *g = &s->guide;
    for (size_t i = 0; i < count; i++) {
        ow_pos pos = ow_pos_unpack(w->improved[i]);
        const ow_astar_node *node = &nodes[(size_t)pos.y * pitch + (size_t)pos.x];
        w->totals[i] = node->cost + (kind == TO_GOALS ? estimate(g, pos, is_extended) : 0);
    }
}

/* The heuristic is not consistent, so a cell's bucket may be only the nearest that the ring has. */
OW_INLINE void open_improved(bucket_search *s, const wave *w)
{
    ow_bucket_entry *entries = s->own->entries.items;
    uint32_t *heads = s->own->heads.items, count = (uint32_t)s->own->entries.count;
    const uint64_t limit = s->limit, lowest = s->bucket, mask = s->mask;
    const int shift = s->shift;
    for (size_t i = 0, end = w->improved_count; i < end; i++) {
        if (OW_UNLIKELY(w->totals[i] > limit)) {
            s->pruned = true;
            continue;
        }
        uint32_t *head =
            &heads[OW_MIN(OW_MAX(w->totals[i] >> shift, lowest), lowest + mask) & mask];
        entries[count] = (ow_bucket_entry){w->improved[i], *head};
        *head = count++;
    }
    s->own->entries.count = count;
}

/* Empties the lowest bucket, and gives its first entry. 0 if no bucket is of use. */
OW_INLINE uint32_t take_bucket(bucket_search *s)
{
    for (uint64_t empty = 0; empty <= s->mask; empty++, s->bucket++) {
        uint32_t *head = &s->own->heads.items[s->bucket & s->mask], first = *head;
        *head = 0;
        if (first) {
            ow_work_add_overhead(s->space->work, empty / EMPTY_BUCKETS_PER_NODE);
            return s->bucket << s->shift <= s->limit ? first : 0;
        }
    }
    return 0;
}

/* False if it was stopped, or has given up. */
OW_INLINE bool run(bucket_search *s, search_kind kind, bool is_extended)
{
    ow_work *work = s->space->work;
    wave w;
    for (uint32_t entry = 0; entry || (entry = take_bucket(s));) {
        entry = settle(s, entry, &w);
        s->expansions_left -= (int64_t)w.count;
        if (!ow_work_spend(work, w.count) ||
            (kind == TO_GOALS &&
             (s->expansions_left < 0 || ow_goal_flood_advance(s->query->goal_flood))))
            return false;
        expand(s, &w, kind, is_extended);
        if (!OW_RESERVE(&s->own->entries, w.improved_count))
            return ow_work_fail(work, OW_NO_MEMORY);
        estimate_totals(s, &w, kind, is_extended);
        open_improved(s, &w);
    }
    return true;
}

OW_INLINE bool run_any(bucket_search *s, search_kind kind, bool is_extended)
{
    if (kind == TO_GOALS)
        return run(s, TO_GOALS, is_extended);
    return kind == OUTWARD ? run(s, OUTWARD, is_extended) : run(s, INWARD, is_extended);
}

OW_EXTENDED static bool run_extended(bucket_search *s, search_kind kind)
{
    return run_any(s, kind, true);
}

static void fill_tables(bucket_search *s)
{
    const ow_rules *rules = s->space->rules;
    for (unsigned direction = 0; direction < 8; direction++) {
        ow_cell step = ow_direction_step(direction);
        s->moves[direction] = (move){step.y * (ptrdiff_t)s->astar->pitch + step.x,
                                     (uint32_t)(step.y * (1 << 16) + step.x),
                                     (uint32_t)ow_step_cost_at(rules, direction, 1)};
    }
    for (unsigned blocked = 0; blocked < 16; blocked++) {
        ow_directions open = 0;
        for (unsigned i = 0; i < 4; i++)
            open |= (~blocked >> i & 1) << 2 * i;
        for (int parity = 0; parity < 4; parity++)
            s->steps[parity][blocked] = (uint8_t)ow_directions_allowed(
                rules, (ow_pos){2 + parity % 2, 2 + parity / 2}, open);
    }
}

static bool search_from(bucket_search *s, ow_pos root, search_kind kind)
{
    ow_space *space = s->space;
    ow_bucket_search *own = s->own;
    ow_cost cheapest_step = ow_step_cost_at(space->rules, 0, OW_MAX(space->least_weight, 1));
    s->shift = ow_highest_bit(cheapest_step);
    /* A step raises a cell's estimate of the whole path by about twice its cost, at most. */
    uint64_t span = (2 * ow_step_cost_at(space->rules, 1, space->greatest_weight) >> s->shift) + 2;
    s->blocks_across = ((space->map->data.width + 1) >> BLOCK_BITS) + 1;
    size_t blocks = s->blocks_across * (((space->map->data.height + 1) >> BLOCK_BITS) + 1);
    if (ow_stamp_advance(&own->stamp, 2, UINT32_MAX - 1))
        own->blocks.capacity = 0;
    if (!ow_astar_begin(s->astar, space, (ow_astar_options){.backward = kind == INWARD}))
        return false;
    /* Landmarks say nothing of a blocked start. */
    ow_cost first =
        kind == TO_GOALS && ow_space_fits(space, root) ? estimate(&s->guide, root, false) : 0;
    s->mask = (UINT64_C(2) << ow_highest_bit(span)) - 1;
    s->bucket = first >> s->shift;
    own->entries.count = 0;
    if (!OW_ENSURE_SCRATCH(&own->blocks, blocks) || !OW_ENSURE_SCRATCH(&own->heads, s->mask + 1) ||
        !OW_PUSH(&own->entries, (ow_bucket_entry){0}) ||
        !OW_PUSH(&own->entries, (ow_bucket_entry){ow_pos_pack(root)}))
        return ow_work_fail(space->work, OW_NO_MEMORY);
    memset(own->heads.items, 0, (s->mask + 1) * sizeof *own->heads.items);
    own->heads.items[s->bucket & s->mask] = 1;
    fill_tables(s);
    prepare_neighbours(s, root);
    ow_astar_node_at(s->astar, root)->cost = 0;
    s->pruned = first > s->limit;
    return ow_cpu_is_extended() ? run_extended(s, kind) : run_any(s, kind, false);
}

ow_method_result ow_bucket_search_solve(ow_bucket_search *buckets, ow_cell_search *cells,
                                        ow_query *query)
{
    bucket_search s = {buckets, &cells->astar, query->space,
                       query,   &cells->turns, .limit = query->max_cost};
    const ow_goals *goals = query->goals;
    s.guide = (guide){ow_bearing_toward(query->landmarks, goals),
                      goals,
                      goals->bounds,
                      ow_box_is_one_cell(goals->bounds) && goals->grid == OW_GRID_SQUARE,
                      s.space->rules->lengths,
                      s.space->least_weight};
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
