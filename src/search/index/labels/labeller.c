/* Building labels, from start to finish. */
#include "search/index/labels/labeller.h"

#include "base/aligned.h"

#include <math.h>

/* Buckets are no wider than the cheapest edge, so they give nodes in an order that is exact. */
enum {
    MOST_BUCKETS = 1 << 22,
};

static ow_status cost_edges(ow_labeller *l, ow_way way)
{
    const ow_graph *graph = l->graph;
    ow_costed_edge *edges = l->ways[way].edges;
    for (uint32_t node = 0; node < graph->node_count; node++) {
        if (!ow_labeller_spend(l, 1))
            return l->status;
        for (uint32_t i = graph->nodes[node].first_edge; i < graph->nodes[node + 1].first_edge;
             i++) {
            uint32_t next = graph->edges.items[i];
            ow_cost cost = ow_graph_cost_onward(graph, l->labels->lengths, way, node, next);
            edges[i] = (ow_costed_edge){next, (uint32_t)OW_MIN(cost, OW_FAR)};
            if (cost != OW_INFINITE_COST)
                l->bucket_span = OW_MAX(l->bucket_span, (edges[i].cost >> l->bucket_shift) + 2);
        }
    }
    return l->bucket_span > MOST_BUCKETS ? OW_TOO_LARGE : OW_OK;
}

static ow_status open_labeller(ow_labeller *l, ow_labels *labels, const ow_distances *distances)
{
    const ow_graph *graph = distances->graph;
    size_t count = graph->node_count;
    *l = (ow_labeller){graph, labels, distances->work,
                       .bucket_shift = ow_highest_bit(labels->lengths.straight)};
    l->tentative = ow_arena_array(&l->arena, count, sizeof *l->tentative);
    l->reached = ow_arena_array(&l->arena, count + 1, sizeof *l->reached);
    l->root_costs = ow_arena_array(&l->arena, count, sizeof *l->root_costs);
    l->tree = ow_arena_array(&l->arena, count, sizeof *l->tree);
    for (int way = 0; way < ow_graph_ways(graph); way++) {
        l->ways[way].edges = ow_arena_array(&l->arena, graph->edges.count, sizeof(ow_costed_edge));
        l->ways[way].growing = ow_arena_array(&l->arena, count, sizeof(ow_growing_label));
        ow_status status = l->arena.failed ? OW_NO_MEMORY : cost_edges(l, (ow_way)way);
        if (status != OW_OK)
            return status;
    }
    for (size_t i = 0; i < count; i++)
        l->tentative[i].cost = l->root_costs[i] = OW_FAR;
    return OW_OK;
}

static void free_labeller(ow_labeller *labeller)
{
    for (int way = 0; way < OW_WAYS; way++) {
        for (uint32_t i = 0; labeller->ways[way].growing && i < labeller->graph->node_count; i++)
            free(labeller->ways[way].growing[i].items);
        free(labeller->ways[way].notes.items);
    }
    ow_buckets_free(&labeller->queue);
    ow_arena_free(&labeller->arena);
}

/* The finest lengths with which every cost still fits, if they are fine enough to be called exact:
 * within 2 parts in 10^9. */
static bool choose_lengths(ow_lengths *chosen, ow_lengths full, ow_cost greatest_cost)
{
    double diagonal = (double)full.diagonal / full.straight;
    double room = 0.99 * OW_FAR / ((double)greatest_cost / full.straight + 1);
    if (room < 1)
        return false;
    *chosen = ow_lengths_within(diagonal, (uint32_t)fmin(room, full.straight));
    return fabs((double)chosen->diagonal / chosen->straight / diagonal - 1) <= 2e-9;
}

ow_status ow_labels_build(ow_labels *labels, const ow_distances *distances,
                          ow_cost longest_connector, uint64_t budget)
{
    *labels = (ow_labels){0};
    if (!choose_lengths(&labels->lengths, distances->lengths,
                        OW_MAX(distances->diameter, longest_connector)))
        return OW_TOO_LARGE;
    ow_labeller labeller;
    ow_status status = open_labeller(&labeller, labels, distances);
    labeller.status = status;
    labeller.budget = budget;
    if (labeller.status == OW_OK)
        ow_labeller_choose_hubs(&labeller);
    for (int way = 0; way < ow_graph_ways(distances->graph) && labeller.status == OW_OK; way++)
        ow_labeller_pack(&labeller, (ow_way)way);
    status = labeller.status;
    free_labeller(&labeller);
    OW_TRIM(&labels->paths);
    labels->bytes += labels->paths.count * sizeof *labels->paths.items;
    return status;
}

void ow_labels_free(ow_labels *labels)
{
    for (int way = 0; way < OW_WAYS; way++) {
        ow_aligned_free(labels->sets[way].entries);
        free(labels->sets[way].path_of);
        free(labels->sets[way].spans);
    }
    free(labels->paths.items);
    *labels = (ow_labels){0};
}
