/* One start's search, as the planner hands it from method to method. */
#pragma once

#include "search/methods/cell_landmarks.h"
#include "search/parts/path_builder.h"

typedef enum ow_method_result {
    OW_PASSED_ON, /* the next method must answer. The planner discards what this one wrote */
    OW_SOLVED,    /* the query has its answer, unless the work has stopped */
} ow_method_result;

/* Lower bounds on length that are better than the goals' own estimate. */
typedef struct ow_heuristic {
    ow_cost from_start;
    ow_cost (*from_corner)(const void *context, ow_pos corner); /* NULL: there are none */
    const void *context;
} ow_heuristic;

typedef struct ow_query {
    const ow_goals *goals;
    ow_space *space;
    ow_path_builder *builder;
    ow_pos start;
    ow_cost max_cost; /* or OW_INFINITE_COST */
    bool fewest_turns;

    /* What the methods that passed it on have left for the rest. */
    ow_heuristic heuristic;
    const ow_cell_landmarks *landmarks; /* may be NULL. They hold in the query's world */
    struct ow_goal_flood *goal_flood;   /* may be NULL */

    ow_algorithm algorithm; /* the search to run. The method that answers leaves its own name */

    /* The answer. Its path is the builder's last. */
    ow_outcome outcome;
    ow_pos end;
} ow_query;
