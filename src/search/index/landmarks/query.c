/* A query on landmarks. Rounding makes the heuristic inconsistent, so a node may be reopened. */
#include "search/index/landmarks/landmarks.h"
#include "search/methods/cell_landmarks.h"
#include "search/parts/stamp.h"

enum {
    BY_ENTRY = 1U << 30, /* in `parent`: the rest is the number of an entry, not of a node */
};

typedef struct landmark_search {
    const ow_landmarks *landmarks;
    const ow_graph *graph;
    ow_landmark_scratch *scratch;
    ow_graph_query *query;
    size_t ways;
    /* For each landmark, over all the exits: the least cost from it to a goal, and the greatest
     * cost from an exit's node to it, less the exit's own. */
    ow_landmark_costs near, far;
    const ow_connector *best_exit;
} landmark_search;

static void bound_goal_costs(landmark_search *s)
{
    const ow_connectors *exits = s->query->exits;
    for (int landmark = 0; landmark < OW_LANDMARKS; landmark++)
        s->near.of[landmark] = UINT16_MAX;
    for (size_t i = 0; i < exits->count; i++) {
        const ow_connector *exit = &exits->items[i];
        const ow_landmark_costs *toward = &s->landmarks->costs[exit->key * s->ways];
        const ow_landmark_costs *away = toward + s->ways - 1;
        ow_cost cost = ow_connector_cost(exit, s->landmarks->lengths) >> s->landmarks->shift;
        int rest = (int)OW_MIN(cost, UINT16_MAX);
        for (int landmark = 0; landmark < OW_LANDMARKS; landmark++) {
            int near = OW_MAX(away->of[landmark] + rest - 1, 0);
            s->near.of[landmark] = (uint16_t)OW_MIN(s->near.of[landmark], near);
            int far =
                toward->of[landmark] == UINT16_MAX ? UINT16_MAX : toward->of[landmark] + 1 - rest;
            s->far.of[landmark] = (uint16_t)OW_MAX(s->far.of[landmark], far);
        }
        s->scratch->exit_of.items[exit->key] = (uint32_t)i;
    }
}

OW_INLINE uint16_t estimate(const landmark_search *s, uint32_t node)
{
    const ow_landmark_costs *toward = &s->landmarks->costs[node * s->ways];
    const ow_landmark_costs *away = toward + s->ways - 1;
    uint16_t most = 0;
#pragma GCC unroll 1
    for (int landmark = 0; landmark < OW_LANDMARKS; landmark++) {
        uint16_t ahead = ow_excess(s->near.of[landmark], away->of[landmark]);
        uint16_t behind = ow_excess(toward->of[landmark], s->far.of[landmark]);
        uint16_t bound = OW_MAX(ahead, behind);
        most = OW_MAX(most, bound);
    }
    return most;
}

OW_INLINE void relax(landmark_search *s, uint32_t node, ow_cost cost, uint32_t parent)
{
    ow_landmark_scratch *scratch = s->scratch;
    ow_landmark_node *state = &scratch->nodes.items[node];
    if ((state->stamp >= scratch->stamp) & (state->cost <= cost))
        return;
    *state = (ow_landmark_node){cost, (uint32_t)scratch->stamp, parent};
    ow_cell gap = ow_box_gap(s->query->bounds, ow_graph_pos(s->graph, node));
    ow_cost rest =
        OW_MAX((ow_cost)estimate(s, node) << s->landmarks->shift,
               ow_octile_length(s->landmarks->lengths, gap.x, gap.y) * s->graph->least_weight);
    ow_heap_push(&scratch->heap,
                 (ow_heap_entry){cost + rest, (uint64_t)(gap.x + gap.y) << 32 | node});
}

OW_INLINE void try_exit(landmark_search *s, uint32_t node, ow_cost cost)
{
    const ow_connectors *exits = s->query->exits;
    uint32_t place = s->scratch->exit_of.items[node];
    if (place >= exits->count || exits->items[place].key != node)
        return;
    cost += ow_connector_cost(&exits->items[place], s->landmarks->lengths);
    if (cost < s->query->cost) {
        s->query->cost = cost;
        s->best_exit = &exits->items[place];
    }
}

OW_INLINE bool run(landmark_search *s)
{
    const ow_graph *graph = s->graph;
    ow_landmark_scratch *scratch = s->scratch;
    ow_work *work = s->query->builder->work;
    ow_lengths lengths = s->landmarks->lengths;
    for (uint32_t i = 0; i < s->query->entries->count; i++) {
        const ow_connector *entry = &s->query->entries->items[i];
        relax(s, entry->key, ow_connector_cost(entry, lengths), BY_ENTRY | i);
    }
    while (scratch->heap.count && scratch->heap.items[0].key < s->query->cost) {
        uint32_t node = (uint32_t)ow_heap_pop(&scratch->heap).tie_break;
        ow_landmark_node *state = &scratch->nodes.items[node];
        if (state->stamp != scratch->stamp)
            continue;
        state->stamp++;
        ow_cost cost = state->cost;
        try_exit(s, node, cost);
        uint32_t first = graph->nodes[node].first_edge, past = graph->nodes[node + 1].first_edge;
        if (!OW_RESERVE(&scratch->heap, past - first))
            return ow_work_fail(work, OW_NO_MEMORY);
        for (uint32_t edge = first; edge < past; edge++) {
            uint32_t next = graph->edges.items[edge];
            ow_cost onward = ow_graph_edge_cost(graph, lengths, node, next);
            if (onward != OW_INFINITE_COST)
                relax(s, next, cost + onward, node);
        }
        if (!ow_work_spend(work, 1))
            return false;
    }
    return s->best_exit;
}

OW_EXTENDED static bool run_extended(landmark_search *s)
{
    return run(s);
}

/* The path is written from its end. An edge's two runs may go in either order, so one that
 * continues the last goes first. */
static void add_edge(ow_path_builder *builder, ow_pos from, ow_pos to)
{
    ow_runs runs = ow_runs_between(from, to);
    bool continued = ow_builder_is_heading(builder, ow_move_direction(runs.diagonal));
    ow_builder_add_move(builder, continued ? runs.diagonal : runs.straight);
    ow_builder_add_move(builder, continued ? runs.straight : runs.diagonal);
}

static void trace(const landmark_search *s)
{
    ow_path_builder *builder = s->query->builder;
    ow_pos to = s->query->end = ow_pos_unpack(s->best_exit->end);
    uint32_t node = s->best_exit->key;
    for (; !(node & BY_ENTRY); node = s->scratch->nodes.items[node].parent) {
        ow_pos from = ow_graph_pos(s->graph, node);
        add_edge(builder, from, to);
        to = from;
    }
    add_edge(builder, ow_pos_unpack(s->query->entries->items[node ^ BY_ENTRY].end), to);
    ow_builder_reverse(builder);
}

bool ow_landmarks_query(const ow_landmarks *landmarks, const ow_graph *graph,
                        ow_landmark_scratch *scratch, ow_graph_query *query)
{
    if (ow_stamp_advance(&scratch->stamp, 2, UINT32_MAX - 1))
        scratch->nodes.capacity = 0;
    scratch->heap.count = 0;
    if (!OW_ENSURE_SCRATCH(&scratch->nodes, graph->node_count) ||
        !OW_ENSURE_SCRATCH(&scratch->exit_of, graph->node_count) ||
        !OW_RESERVE(&scratch->heap, query->entries->count))
        return ow_work_fail(query->builder->work, OW_NO_MEMORY);

    landmark_search s = {landmarks, graph, scratch, query, (size_t)ow_graph_ways(graph)};
    bound_goal_costs(&s);
    if (!(ow_cpu_is_extended() ? run_extended(&s) : run(&s)))
        return false;
    trace(&s);
    return true;
}
