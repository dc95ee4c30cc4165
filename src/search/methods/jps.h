/* Jump point search (Harabor and Grastien, 2011), over bit lines. */
#pragma once

#include "search/methods/fewest_turns.h"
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
    uint32_t ahead
        : OW_QUADRANTS; /* the two in the direction of arrival, or the forced ones. 0: expanded */
    uint16_t x, y;
} ow_jps_node;

static_assert(sizeof(ow_jps_node) == 16, "four nodes share a cache line");

/* One of the cheapest ways to a node or to a goal cell. */
typedef struct ow_jps_tie {
    uint32_t parent;
    uint32_t earlier;   /* for a node: its tie before this one */
    uint32_t quadrants; /* and those that all its ties so far have forced */
    uint32_t end;       /* for the rest: the packed position */
} ow_jps_tie;

typedef struct ow_jps {
    OW_ARRAY(ow_jps_node) nodes;   /* by corner number, or by cell if corners are cut */
    OW_ARRAY(uint64_t) successors; /* of the node being expanded */
    OW_ARRAY(ow_jps_tie) ties, tied_ends;
    ow_buckets open;
    uint64_t stamp;
} ow_jps;

/* Where a diagonal is as long as one straight step, or as two, paths tie that are no reorderings of
 * each other. */
OW_INLINE bool ow_jps_can_count_turns(const ow_rules *rules)
{
    return rules->movement == OW_FOUR_WAY ||
           (rules->lengths.diagonal > rules->lengths.straight &&
            rules->lengths.diagonal < 2 * rules->lengths.straight);
}

/* The cells must be squares with no barriers, every open cell must weigh the same, and the
 * agent must fit on the start. Of goal cells that tie, the first in reading order is the end,
 * unless another has fewer turns. The fewest turns need ow_jps_can_count_turns. */
ow_method_result ow_jps_solve(ow_jps *jps, ow_turns *turns, ow_query *query);
