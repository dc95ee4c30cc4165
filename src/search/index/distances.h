/* Plain Dijkstra over the corner graph, for measuring it and for placing landmarks. */
#pragma once

#include "search/index/graph.h"
#include "search/parts/heap.h"

typedef struct ow_distances {
    const ow_graph *graph;
    ow_lengths lengths;
    ow_work *work;     /* of the whole build */
    ow_cost *costs;    /* by node */
    uint32_t *settled; /* the nodes that were reached, nearest first */
    uint32_t settled_count;
    ow_heap heap;

    OW_ARRAY(uint32_t) roots; /* one node of each component, which one-way steps join too */
    /* No shortest way between nodes costs more. With one-way steps it is only an estimate. */
    ow_cost diameter;
} ow_distances;

/* Finds the components and the diameter. False if memory ran out or the work has stopped. Free it
 * either way. */
bool ow_distances_open(ow_distances *distances, const ow_graph *graph, ow_lengths lengths,
                       ow_work *work);
void ow_distances_free(ow_distances *distances);

/* These fill in `costs` and `settled`. The second takes one-way steps both ways, so it settles the
 * root's whole component. False if memory ran out or the work has stopped. */
bool ow_distances_measure(ow_distances *distances, uint32_t root, ow_way way);
bool ow_distances_measure_component(ow_distances *distances, uint32_t root, ow_way way);
