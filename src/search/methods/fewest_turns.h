/* Of all the cheapest paths, one with the fewest turns. The steps of those paths are marked first,
 * from what an A* or a JPS has found, and only they are searched. */
#pragma once

#include "search/methods/astar.h"

/* The steps into and out of a cell that lie on cheapest paths. */
typedef struct ow_cheapest_steps {
    uint8_t in, out;
    bool is_listed, is_queued;
} ow_cheapest_steps;

/* A cell where the path may turn, and the straight run that leads on from it. */
typedef struct ow_turn {
    ow_pos pos;
    uint32_t next;      /* the turn where the run ends. An end of the path has its own number */
    unsigned direction; /* of the run's first step */
} ow_turn;

typedef struct ow_turns {
    OW_ARRAY(ow_cheapest_steps) steps; /* by padded position. Zero but for those that are listed */
    OW_ARRAY(uint32_t) listed;
    OW_ARRAY(uint32_t) pending; /* cells whose steps are still to be looked at */
    OW_ARRAY(ow_turn) queue;
    int pitch;
    ow_space *space;
} ow_turns;

#define OW_TURNS_ARRAYS(X, turns) \
    X((turns).steps) X((turns).listed) X((turns).pending) X((turns).queue)

/* False if memory ran out. Here and below, that fails the work. None of this counts toward a node
 * limit, since the path is already found. */
bool ow_turns_begin(ow_turns *turns, ow_space *space);

/* Adds a cell where the path may end. */
void ow_turns_add_end(ow_turns *turns, ow_pos end);

/* Marks all the steps that lead to the ends. A* must have settled every cell on them. */
void ow_turns_mark_settled(ow_turns *turns, ow_astar *astar);

/* For uniform squares with no barriers. These mark one cheapest way between two cells, diagonal
 * first; and then all the paths that differ from the marked ones by the order of their steps. */
void ow_turns_mark_way(ow_turns *turns, ow_pos from, ow_pos to);
void ow_turns_mark_reorderings(ow_turns *turns);

/* Writes the path, and gives the end that it chose. */
void ow_turns_trace(ow_turns *turns, ow_pos start, ow_path_builder *builder, ow_pos *end);
