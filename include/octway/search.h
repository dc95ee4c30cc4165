/* Asking about a map: Find, Check, Reach, Sight, View and Pick. A query means what the protocol's
 * message of the same name means, and zero is the default of every field. Its answer depends on the
 * map and the query alone, and nothing of one query is seen by the next. */
#ifndef OCTWAY_SEARCH_H
#define OCTWAY_SEARCH_H

#include <octway/map.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Past these, or OW_MAX_PATCHED_CELLS, a query is OW_TOO_LARGE. */
#define OW_MAX_AGENT_SIZE 64
#define OW_MAX_SIGHT_LINES 65536 /* a goal's cells times the agent's */

typedef struct ow_index ow_index; /* see index.h */

/* A map as one query sees it. What lies off the map is ignored. */
typedef struct ow_world {
    const ow_map *map;
    const ow_patch *patches; /* a later one wins */
    size_t patch_count;
    /* Cells that units stand on. They block walking, corners included, but not sight. Those under
     * the agent at its start are ignored. */
    const ow_cell *occupied;
    size_t occupied_count;
    const ow_index *index;      /* optional; it must have been made from `map` */
    const ow_barrier *barriers; /* a later one wins */
    size_t barrier_count;
    bool see_through_barriers; /* walls between cells do not block sight: fences */
    bool indexed; /* for a client, in place of `index`: use the one that was put with the map */
} ow_world;

typedef enum ow_movement {
    OW_EIGHT_WAY,
    OW_FOUR_WAY,
    OW_ANY_ANGLE, /* straight legs between cell centres: short, but not proven shortest */
} ow_movement;

/* When a diagonal step may pass the two cells beside it. */
typedef enum ow_corners {
    OW_CORNERS_BOTH_FREE,
    OW_CORNERS_ONE_FREE,
    OW_CORNERS_IGNORE,
} ow_corners;

/* How a unit moves. On hexagons it must have size 1 and the default movement. */
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): initializers rely on this order
typedef struct ow_agent {
    ow_movement movement;
    /* These two are for eight-way movement. */
    ow_corners corners;
    double diagonal_cost; /* from 1 to 2, where a straight step is 1. 0: the map's */
    /* It covers size x size cells, its position being the lowest, and pays for the dearest. 0: 1 */
    uint32_t size;
    bool leave_blocked_start; /* it may step out of a wall, if it fits after one step */
    const ow_tile *tiles;     /* these replace the map's meanings: boats, fliers, key holders */
    size_t tile_count;
    bool ignore_barriers; /* fliers and ghosts. Walls still block their sight */
} ow_agent;

typedef enum ow_metric {
    OW_CHEBYSHEV,
    OW_MANHATTAN,
    OW_EUCLIDEAN,
} ow_metric;

/* A cell or rectangle. Without a range the agent's position must lie in it. With one, the goal
 * itself may be blocked, and distance is measured between the nearest cells of agent and goal. */
typedef struct ow_goal {
    int32_t x, y;
    uint32_t width, height; /* 0: 1 */
    uint32_t range, min_range;
    ow_metric metric;
    bool line_of_sight; /* in range only where some cell of the agent sees some cell of the goal */
} ow_goal;

/* All give the same cost. One that cannot serve a query makes it OW_INVALID. */
typedef enum ow_algorithm {
    OW_AUTO, /* the fastest that can */
    OW_ASTAR,
    OW_DIJKSTRA,
    OW_JPS,   /* needs squares of one cost, with no barriers */
    OW_INDEX, /* needs an index of the agent, and small goals */
} ow_algorithm;

typedef struct ow_find {
    ow_world world;
    ow_agent agent;
    const ow_cell *starts; /* at least one */
    size_t start_count;
    const ow_goal *goals; /* at least one; the cheapest to reach wins */
    size_t goal_count;
    /* If no goal can be reached, go to the reachable cell closest to one: by straight-line
     * distance, then cost, then y, then x. */
    bool nearest;
    /* End on the cheapest cell that does not count as arriving. With `nearest`, failing that, on
     * the one farthest from its closest goal. */
    bool flee;
    bool fewest_turns; /* among the cheapest paths */
    bool has_max_cost;
    double max_cost;    /* a path that costs exactly this is found */
    uint64_t max_nodes; /* give up after this much search for a start. 0: never */
    uint32_t max_steps; /* return only this many steps of each path. 0: all */
    ow_algorithm algorithm;
    const ow_tile *sight_tiles; /* lines of sight follow the map's tiles and these */
    size_t sight_tile_count;
    bool paces; /* give each route its paces */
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
    bool has_path;          /* if found, or as the partial path that `nearest` asked for */
    bool truncated;         /* by max_steps */
    uint32_t goal_index;    /* the first goal that the whole path arrives at */
    double cost;            /* of `path` */
    ow_path path;           /* borrows from the search, until its next query */
    const ow_pace *paces;   /* if they were asked for. These borrow too */
    size_t pace_count;
} ow_route;

/* Are these paths legal, by the rules that Find uses? */
typedef struct ow_check {
    ow_world world;
    ow_agent agent;
    const ow_path *paths;
    size_t path_count;
    bool paces; /* give each verdict its paces */
} ow_check;

typedef enum ow_fault {
    OW_FAULT_NONE = 1,
    OW_FAULT_MALFORMED, /* it fails ow_path_check; this is tested first */
    OW_FAULT_OUT_OF_BOUNDS,
    OW_FAULT_BLOCKED,   /* also a step that is barred */
    OW_FAULT_CORNER,    /* also a diagonal step whose ways round are barred */
    OW_FAULT_DIRECTION, /* a step or leg that the agent's movement, or a hexagon, does not have */
} ow_fault;

typedef struct ow_verdict {
    ow_fault fault;
    uint32_t steps; /* the rest are of the legal part */
    ow_cell last;
    double cost;
    const ow_pace *paces; /* if they were asked for. They borrow from the search */
    size_t pace_count;
} ow_verdict;

/* Every cell within a budget: a tactics game's movement range. */
typedef struct ow_reach {
    ow_world world;
    ow_agent agent;
    ow_cell start;
    double max_cost;    /* inclusive. 0: the start alone */
    uint64_t max_nodes; /* stop after this many cells, with OW_NODE_LIMIT. 0: never */
    /* Gives the cells from which the agent can reach `start`, and what that costs: with
     * `directions`, a flow field. It must fit at `start`. Neither is for any-angle movement. */
    bool toward;
    bool directions;
} ow_reach;

#define OW_NO_DIRECTION 8 /* of the start itself */

typedef struct ow_range {
    ow_outcome outcome;
    const ow_cell *cells; /* cheapest first. These borrow from the search, until its next query */
    const double *costs;
    size_t count;
    /* If asked for: each cell's last step on a cheapest path, or with `toward` its first. */
    const uint8_t *directions;
} ow_range;

/* A target is visible if the line between the two cell centres touches no wall, and no blocked cell
 * other than those two. Nothing off the map sees or is seen. */
typedef struct ow_sight {
    ow_world world;
    ow_cell eye;
    const ow_cell *targets;
    size_t target_count;
    const ow_tile *tiles; /* these replace the map's meanings */
    size_t tile_count;
} ow_sight;

/* All that can be seen from a cell: fog of war. A cell is seen if Sight says so. A blocked one is
 * also seen if it touches a clear cell that is seen and is nearer to the eye. */
typedef struct ow_view {
    ow_world world;
    ow_cell eye;
    uint32_t radius; /* measured as a goal's range is. 0: the eye's own cell */
    ow_metric metric;
    const ow_tile *tiles; /* these replace the map's meanings */
    size_t tile_count;
} ow_view;

/* The least rectangle that holds all that is seen. It is empty if the eye is off the map. */
typedef struct ow_seen {
    int32_t x, y;
    uint32_t width, height;
    /* Its cell i, j is bit n % 8 of byte n / 8, where n = j * width + i. They borrow from the
     * search, until its next query. */
    const uint8_t *bits;
} ow_seen;

/* The cell may be anywhere. */
static inline bool ow_seen_has(const ow_seen *seen, ow_cell cell)
{
    int64_t i = (int64_t)cell.x - seen->x, j = (int64_t)cell.y - seen->y;
    if (i < 0 || j < 0 || i >= seen->width || j >= seen->height)
        return false;
    uint64_t bit = (uint64_t)j * seen->width + (uint64_t)i;
    return seen->bits[bit / 8] >> (bit % 8) & 1;
}

/* Distinct cells where the agent fits: to spawn on, wander to, or get unstuck to. */
typedef struct ow_pick {
    ow_world world;
    ow_agent agent;
    const ow_goal *within; /* optional: only cells that would count as arriving at this */
    const ow_cell *start;  /* optional: only cells that can be reached from here */
    /* Optional: the cells with the least straight-line distance from here, then y, then x. Without
     * it they are drawn at random, each as likely as any other. */
    const ow_cell *closest_to;
    uint64_t seed;  /* the same seed gives the same cells */
    uint32_t count; /* 0: 1. There are fewer only if there are no more */
    bool paths;     /* also give the cheapest path to each. This and the next need a start */
    bool has_max_cost;
    double max_cost;    /* inclusive */
    uint64_t max_nodes; /* give up after this much search, with OW_NODE_LIMIT. 0: never */
} ow_pick;

typedef struct ow_picks {
    ow_outcome outcome; /* OW_FOUND, even with no cells, unless the start or a limit is at fault */
    const ow_cell *cells; /* these borrow from the search, until its next query */
    size_t count;
    const ow_route *routes; /* one for each cell, if they were asked for */
} ow_picks;

/* Bounds on one call. They can make it fail, but never change its answer. NULL: none. */
typedef struct ow_budget {
    uint64_t nodes; /* more work than this is OW_OVER_BUDGET. 0: no bound */
    size_t items;   /* more moves, legs, cells or bytes seen are OW_SHORT_BUFFER. 0: no bound */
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

/* The memory that it has allocated, of which only the part that queries have touched is resident.
 * A budget's `interrupted` may call this. To give the memory back, destroy the search. */
OW_API size_t ow_search_bytes(const ow_search *search);

/* From now on OW_AUTO means this algorithm wherever it can serve. Costs stay the same. */
OW_API void ow_search_prefer(ow_search *search, ow_algorithm algorithm);

/* Each fills in one result for each start, path or target. OW_INVALID names the field at fault. */
OW_API ow_status ow_search_find(ow_search *search, const ow_find *find, const ow_budget *budget,
                                ow_route *routes, ow_error *error);
OW_API ow_status ow_search_check(ow_search *search, const ow_check *check, const ow_budget *budget,
                                 ow_verdict *verdicts, ow_error *error);
OW_API ow_status ow_search_reach(ow_search *search, const ow_reach *reach, const ow_budget *budget,
                                 ow_range *range, ow_error *error);
OW_API ow_status ow_search_sight(ow_search *search, const ow_sight *sight, const ow_budget *budget,
                                 bool *visible, ow_error *error);
OW_API ow_status ow_search_view(ow_search *search, const ow_view *view, const ow_budget *budget,
                                ow_seen *seen, ow_error *error);
OW_API ow_status ow_search_pick(ow_search *search, const ow_pick *pick, const ow_budget *budget,
                                ow_picks *picks, ow_error *error);

/* The work that the last call did, in nodes. */
OW_API uint64_t ow_search_nodes(const ow_search *search);

/* Makes a new map of a world, with its patches and barriers made permanent. */
OW_API ow_status ow_world_to_map(const ow_world *world, ow_map **map, ow_error *error);

/* Short stable names, such as "start-blocked", "jps" and "corner". */
OW_API const char *ow_outcome_name(ow_outcome outcome);
OW_API const char *ow_algorithm_name(ow_algorithm algorithm);
OW_API const char *ow_fault_name(ow_fault fault);

#ifdef __cplusplus
}
#endif

#endif
