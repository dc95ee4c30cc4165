#include "search/index/distances.h"

static bool relax_edges(ow_distances *d, uint32_t node, ow_way way, bool both_ways)
{
    const ow_graph *graph = d->graph;
    uint32_t first = graph->nodes[node].first_edge, past = graph->nodes[node + 1].first_edge;
    if (!OW_RESERVE(&d->heap, past - first))
        return false;
    for (uint32_t edge = first; edge < past; edge++) {
        uint32_t next = graph->edges.items[edge];
        ow_cost onward = ow_graph_cost_onward(graph, d->lengths, way, node, next);
        if (onward == OW_INFINITE_COST && both_ways)
            onward = ow_graph_cost_onward(graph, d->lengths, way, next, node);
        ow_cost cost = d->costs[node] + onward;
        if (cost < d->costs[next]) {
            d->costs[next] = cost;
            ow_heap_push(&d->heap, (ow_heap_entry){cost, next});
        }
    }
    return true;
}

static bool measure(ow_distances *d, uint32_t root, ow_way way, bool both_ways)
{
    while (d->settled_count)
        d->costs[d->settled[--d->settled_count]] = OW_INFINITE_COST;
    d->costs[root] = 0;
    if (!OW_PUSH(&d->heap, (ow_heap_entry){0, root}))
        return false;
    while (d->heap.count) {
        ow_heap_entry entry = ow_heap_pop(&d->heap);
        uint32_t node = (uint32_t)entry.tie_break;
        if (entry.key != d->costs[node])
            continue;
        d->settled[d->settled_count++] = node;
        if (!ow_work_spend(d->work, 1) || !relax_edges(d, node, way, both_ways))
            return false;
    }
    return true;
}

bool ow_distances_measure(ow_distances *distances, uint32_t root, ow_way way)
{
    return measure(distances, root, way, false);
}

bool ow_distances_measure_component(ow_distances *distances, uint32_t root, ow_way way)
{
    return measure(distances, root, way, true);
}

/* No way between two nodes is longer than the farthest to the root and the farthest from it. */
static bool add_component(ow_distances *d, uint32_t root, bool *seen)
{
    ow_cost round_trip = 0;
    for (int way = 0; way < OW_WAYS; way++) {
        if (way < ow_graph_ways(d->graph) && !ow_distances_measure_component(d, root, (ow_way)way))
            return false;
        round_trip += d->costs[d->settled[d->settled_count - 1]];
    }
    for (uint32_t i = 0; i < d->settled_count; i++)
        seen[d->settled[i]] = true;
    /* The way back from a one-way step may be much longer. */
    ow_cost margin =
        d->graph->has_one_way_steps ? OW_MIN(round_trip, OW_INFINITE_COST - round_trip) : 0;
    d->diameter = OW_MAX(d->diameter, round_trip + margin);
    return OW_PUSH(&d->roots, root);
}

bool ow_distances_open(ow_distances *distances, const ow_graph *graph, ow_lengths lengths,
                       ow_work *work)
{
    size_t count = (size_t)graph->node_count + 1;
    *distances = (ow_distances){graph, lengths, work, calloc(count, sizeof(ow_cost)),
                                calloc(count, sizeof(uint32_t))};
    bool *seen = calloc(count, sizeof *seen);
    bool ok = distances->costs && distances->settled && seen;
    for (uint32_t node = 0; ok && node < graph->node_count; node++)
        distances->costs[node] = OW_INFINITE_COST;
    for (uint32_t node = 0; ok && node < graph->node_count; node++)
        ok = seen[node] || add_component(distances, node, seen);
    free(seen);
    return ok;
}

void ow_distances_free(ow_distances *distances)
{
    free(distances->costs);
    free(distances->settled);
    free(distances->heap.items);
    free(distances->roots.items);
}
