/* What a search keeps from one Plan to the next. */
#pragma once

#include "search/parts/heap.h"
#include "search/timetable/timetable.h"

#include <octway/plan.h>

typedef struct ow_timed_step {
    double begin; /* before 0 if the member was already on it */
    unsigned direction;
} ow_timed_step;

/* A member's steps from its origin, in the scratch's `steps`. */
typedef struct ow_route_span {
    size_t first, count;
} ow_route_span;

typedef enum ow_standing {
    OW_UNPLANNED, /* and nothing is reserved for it */
    OW_HOLDING,   /* unplanned, but it holds its join cell for as long as stepping off would take */
    OW_PLANNED,
    OW_KEEPING, /* to its old walks, for good */
} ow_standing;

/* A member, as it is planned. */
typedef struct ow_mover {
    ow_standing standing;
    bool is_movable; /* it is on the map, and may leave its join cell */
    double takes[2]; /* a straight step, and a diagonal one */
    ow_pos origin, join;
    ow_timed_step underway; /* from the one to the other. OW_NO_DIRECTION if they are the same */
    uint64_t offset;        /* the distance that it has come along that */
    uint32_t sequence;      /* the highest that it had */

    ow_pos point, goal; /* what stands for the goal that it was given, and its own cell near that */
    bool has_true_point;
    bool has_a_way;        /* to its goal, round the units that never move */
    double distance;       /* to `point` */
    uint32_t leader, rank; /* the first of those that share its point, and its place among them */
    float radius; /* of a leader that others follow: how far their goals lie from its own */

    ow_route_span route;
    ow_pos end;
    uint32_t evictions;
    double extra_hold;
} ow_mover;

/* A way to a cell, within one gap between its stays. */
typedef struct ow_sipp_node {
    double set_out, arrival;
    ow_signpost post;
    float cost;
    uint32_t site, gap, parent;
    uint32_t earlier; /* at the same site. 0: none */
    uint16_t waits;
    uint8_t direction;
    bool is_open;
    bool pushes; /* a member is parked here, and would have to be planned again */
} ow_sipp_node;

/* For sorting. */
typedef struct ow_ranking {
    uint64_t keys[3];
    uint32_t item;
} ow_ranking;

/* A cell, and a member, as PIBT sees them. */
typedef struct ow_crowd_cell {
    uint32_t site;
    uint32_t out[4], in[4]; /* its neighbours' numbers, by direction / 2. 0: none */
    uint32_t holder, taker; /* 1 + the member that is on it, and that will be */
    double free_from;       /* of fixed stays */
    ow_stay last;           /* of a member that has left it */
} ow_crowd_cell;

typedef struct ow_crowd_member {
    uint32_t at, next, goal; /* cells. `next` is 0 until it is chosen */
    uint32_t delay, urgency; /* rounds since it was at its goal, and how far it began from that */
    uint32_t choices[5], choice_count, tried;
    double ready; /* when it comes to `at` */
    bool is_visited;
    ow_route_span route;
} ow_crowd_member;

typedef struct ow_plan_scratch {
    ow_timetable table;
    OW_ARRAY(ow_mover) movers, first_movers;
    OW_ARRAY(ow_timed_step) steps, trial;
    OW_ARRAY(uint32_t) to_do, slots, list;
    OW_ARRAY(ow_ranking) order, walk_order;
    OW_ARRAY(ow_cell) occupied, starts;
    OW_ARRAY(ow_route) routes;
    OW_ARRAY(ow_sipp_node) nodes;
    ow_heap open, best_open; /* the second is a stack, with the best on top */
    OW_ARRAY(ow_crowd_cell) crowd_cells;
    OW_ARRAY(ow_crowd_member) crowd;
    OW_ARRAY(uint16_t) distances;
    OW_ARRAY(uint8_t) moves;
    OW_ARRAY(ow_walk) walks;
} ow_plan_scratch;

// clang-format off
#define OW_PLAN_ARRAYS(X, p)                                                                   \
    OW_TIMETABLE_ARRAYS(X, (p).table) X((p).movers) X((p).first_movers) X((p).steps)           \
    X((p).trial) X((p).to_do) X((p).slots) X((p).list) X((p).order) X((p).walk_order)          \
    X((p).occupied) X((p).starts) X((p).routes) X((p).nodes) X((p).open) X((p).crowd_cells)    \
    X((p).crowd) X((p).distances) X((p).moves) X((p).walks) X((p).best_open)
// clang-format on
