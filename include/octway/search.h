/* Finding paths. A query means what the protocol's message of the same name means, and zero is
 * the default of every field. Its answer depends on the map and the query alone. */
#ifndef OCTWAY_SEARCH_H
#define OCTWAY_SEARCH_H

#include <octway/map.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A map as one query sees it. */
typedef struct ow_world {
    const ow_map *map;
} ow_world;

typedef enum ow_movement {
    OW_EIGHT_WAY,
    OW_FOUR_WAY,
} ow_movement;

/* When a diagonal step may pass the two cells beside it. */
typedef enum ow_corners {
    OW_CORNERS_BOTH_FREE,
    OW_CORNERS_ONE_FREE,
    OW_CORNERS_IGNORE,
} ow_corners;

/* How a unit moves. */
typedef struct ow_agent {
    ow_movement movement;
    ow_corners corners;
    double diagonal_cost; /* from 1 to 2, where a straight step is 1. 0: the map's */
    const ow_tile *tiles; /* these replace the map's meanings: boats, fliers, key holders */
    size_t tile_count;
} ow_agent;

/* A cell to reach. */
typedef struct ow_goal {
    int32_t x, y;
} ow_goal;

/* All give the same cost. One that cannot serve a query makes it OW_INVALID. */
typedef enum ow_algorithm {
    OW_AUTO, /* the fastest that can */
    OW_ASTAR,
    OW_DIJKSTRA,
    OW_JPS, /* needs ground of one cost, and no corner cutting */
    OW_INDEX,
} ow_algorithm;

typedef struct ow_find {
    ow_world world;
    ow_agent agent;
    const ow_cell *starts; /* at least one */
    size_t start_count;
    const ow_goal *goals; /* at least one */
    size_t goal_count;
    uint64_t max_nodes; /* give up after this much search for a start. 0: never */
    ow_algorithm algorithm;
} ow_find;

/* "There is no path" is an outcome, not an error. */
typedef enum ow_outcome {
    OW_FOUND = 1,
    OW_UNREACHABLE,   /* proven: there is no way */
    OW_OUT_OF_BOUNDS, /* these three are tested first, in this order */
    OW_START_BLOCKED,
    OW_GOAL_BLOCKED,
    OW_COST_LIMIT, /* with these two the search gave up, and there may be a way */
    OW_NODE_LIMIT,
} ow_outcome;

typedef struct ow_route {
    ow_outcome outcome;
    ow_algorithm algorithm; /* the one that answered */
    bool has_path;
    bool truncated;
    uint32_t goal_index;
    double cost;  /* of `path` */
    ow_path path; /* borrows from the search, until its next query */
} ow_route;

/* Bounds on one call. They can make it fail, but never change its answer. NULL: none. */
typedef struct ow_budget {
    uint64_t nodes; /* more work than this is OW_OVER_BUDGET. 0: no bound */
    size_t items;   /* more moves than this in the answer are OW_SHORT_BUFFER. 0: no bound */
    /* Asked every thousand nodes or so. True ends the call with OW_INTERRUPTED. */
    bool (*interrupted)(void *context);
    void *context;
} ow_budget;

/* The scratch memory of one thread, for any number of maps. It grows to fit the largest query so
 * far and is never cleared, so a short query is quick on a map of any size. */
typedef struct ow_search ow_search;

/* NULL if memory ran out. */
OW_API ow_search *ow_search_create(void);
OW_API void ow_search_destroy(ow_search *search);

/* Fills in one route for each start. OW_INVALID names the field at fault. */
OW_API ow_status ow_search_find(ow_search *search, const ow_find *find, const ow_budget *budget,
                                ow_route *routes, ow_error *error);

/* The work that the last call did, in nodes. */
OW_API uint64_t ow_search_nodes(const ow_search *search);

/* Short stable names, such as "start-blocked" and "jps". */
OW_API const char *ow_outcome_name(ow_outcome outcome);
OW_API const char *ow_algorithm_name(ow_algorithm algorithm);

#ifdef __cplusplus
}
#endif

#endif
