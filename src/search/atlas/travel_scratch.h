/* What a search keeps from one Travel to the next. */
#pragma once

#include "search/atlas/atlas.h"
#include "search/parts/heap.h"

/* One map, as a Travel sees it. */
typedef struct ow_visit {
    uint32_t stamp;
    const char *name;
    const ow_atlas_entry *entry; /* NULL for a map that only the query has */
    ow_world world;
    uint32_t last_own_exit; /* of the query's portals, each of which names the one before */
    uint32_t own_exit_count, own_arrival_count;
    uint32_t last_unswept; /* of the nodes that have landed here since its last sweep, likewise */
    uint32_t unswept_count;
    uint64_t find_work; /* spent on Finds since then */

    bool is_prepared; /* and the rest is known */

    const ow_crossings *crossings; /* NULL if they are not known, or do not hold */
} ow_visit;

/* A portal that has been taken, or the start, or the goal. */
typedef struct ow_travel_node {
    double cost;
    uint32_t stamp;
    uint32_t parent;
    uint32_t end; /* the packed position where the path from its parent ends */
    uint32_t earlier_unswept;
    bool is_open, is_unswept;
} ow_travel_node;

typedef struct ow_travel_scratch {
    uint64_t stamp;
    OW_ARRAY(ow_visit) visits; /* by map */
    OW_ARRAY(ow_travel_node) nodes;
    ow_heap open;
    ow_portals portals;               /* the query's own */
    OW_ARRAY(uint32_t) earlier_exits; /* for each of those */
    OW_ARRAY(ow_cell) occupied;       /* of the first map, without those under the agent */
    OW_ARRAY(ow_tile) tiles;          /* the agent's, on the map that it last entered */
    OW_ARRAY(uint32_t) origins;       /* by cell: the node that a sweep came from */
    OW_ARRAY(ow_stage) stages;
    OW_ARRAY(uint32_t) path; /* the nodes of the answer, last first */
} ow_travel_scratch;

// clang-format off
#define OW_TRAVEL_ARRAYS(X, t)                                                     \
    X((t).visits) X((t).nodes) X((t).open) X((t).portals) X((t).earlier_exits)     \
    X((t).occupied) X((t).tiles) X((t).origins) X((t).stages) X((t).path)
// clang-format on
