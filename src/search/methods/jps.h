/* Jump point search (Harabor and Grastien, 2011), over bit lines. */
#pragma once

#include "search/methods/query.h"
#include "search/parts/buckets.h"

enum {
    OW_QUADRANTS = 4,
    OW_JPS_PARENT_BITS = 32 - OW_QUADRANTS,
};

typedef struct ow_jps_node {
    /* The search's stamp, less the length so far. Stamps are further apart than any length, so one
     * comparison tells both "not seen in this search" and "seen, but by a longer way". */
    uint64_t stamped_length;
    uint32_t parent : OW_JPS_PARENT_BITS;
    uint32_t ahead : OW_QUADRANTS; /* the two quadrants in the direction of arrival. 0: expanded */
    uint16_t x, y;
} ow_jps_node;

static_assert(sizeof(ow_jps_node) == 16, "four nodes share a cache line");

typedef struct ow_jps {
    OW_ARRAY(ow_jps_node) nodes;   /* by corner number */
    OW_ARRAY(uint64_t) successors; /* of the node being expanded */
    ow_buckets open;
    uint64_t stamp;
} ow_jps;

/* The lines must match the steps, with no barriers; every open cell must weigh the same, and the
 * agent must fit on the start. Of goal cells that tie, the first in reading order is the end. */
ow_method_result ow_jps_solve(ow_jps *jps, ow_query *query);
