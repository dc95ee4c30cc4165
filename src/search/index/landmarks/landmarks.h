/* ALT: A* over the corner graph, with a heuristic from each node's distances to and from a few
 * far-flung landmarks. By the triangle inequality, the difference between two nodes' distances
 * bounds the way between them. The distances are rounded to 16 bits, so that all of a node's are
 * compared at once. The greatest stands for that or more, or for no way at all. */
#pragma once

#include "search/index/distances.h"
#include "search/index/graph_query.h"

enum {
    OW_LANDMARKS = 16,
};

typedef struct ow_landmark_costs {
    uint16_t of[OW_LANDMARKS];
} ow_landmark_costs;

typedef struct ow_landmarks {
    ow_landmark_costs *costs; /* by node, then by way */
    int shift;                /* from a cost to its 16 bits */
    ow_lengths lengths;
    size_t bytes;
} ow_landmarks;

typedef struct ow_landmark_node {
    ow_cost cost;
    uint32_t stamp; /* the search's if reached, one more if expanded at this cost */
    uint32_t parent;
} ow_landmark_node;

typedef struct ow_landmark_scratch {
    OW_ARRAY(ow_landmark_node) nodes;
    /* By node: its place among the exits. Stale unless that exit agrees. */
    OW_ARRAY(uint32_t) exit_of;
    ow_heap heap;
    uint64_t stamp;
} ow_landmark_scratch;

/* False if memory ran out or the work has stopped. Free `costs` either way. */
bool ow_landmarks_build(ow_landmarks *landmarks, ow_distances *distances);

/* True if it beat the query's cost, and wrote the path. There must be at most one exit at each
 * node. */
bool ow_landmarks_query(const ow_landmarks *landmarks, const ow_graph *graph,
                        ow_landmark_scratch *scratch, ow_graph_query *query);
