/* A* over cells, which is Dijkstra's search if it has no goals to estimate by. It is run one cell
 * at a time: settle the best open cell, then expand it. It keeps no parents. A cell's parents are
 * the neighbours whose costs account for its own, so tracing can choose among them. */
#pragma once

#include "search/parts/heap.h"
#include "search/parts/path_builder.h"
#include "search/world/goals.h"

enum {
    OW_SOURCE_BITS = 15,
};

typedef struct ow_astar_node {
    ow_cost cost;
    uint32_t stamp; /* the search's while it is open, and one more once it is settled */
    union {
        struct {
            uint32_t
                steps : 8; /* once expanded: the directions in which the search could leave it */

            uint32_t marked : 1; /* for a pass over the cells, after the search */
            uint32_t source
                : OW_SOURCE_BITS; /* going backward: the best-ranked source that it leads to */
        };
        struct {
            uint32_t : 8;
            uint32_t weight : 24; /* bucket_search.c's */
        };
        uint32_t parent; /* Theta*'s: the packed position where this cell's leg begins */
    };
} ow_astar_node;

typedef struct ow_astar_options {
    const ow_goals *toward; /* for the heuristic. May be NULL */
    ow_cost max_cost;       /* dearer cells are never opened */
    bool backward;          /* it follows the steps into cells, so costs are to the sources */
} ow_astar_options;

typedef struct ow_astar {
    OW_ARRAY(ow_astar_node) nodes; /* by padded position */
    ow_heap open;                  /* it also holds stale entries, of cells that are settled */
    uint64_t stamp;
    size_t pitch;
    ow_space *space;
    ow_astar_options options;
    bool pruned; /* some cell was past max_cost */
} ow_astar;

/* This and the next are false if memory ran out, which fails the work. */
bool ow_astar_begin(ow_astar *astar, ow_space *space, ow_astar_options options);

/* Adds a cell to start from. Going forward, the agent need not fit there. Paths are traced
 * only to sources of cost 0. */
bool ow_astar_add_source(ow_astar *astar, ow_pos pos, ow_cost cost);

/* Settles the best open cell. False if none has a cost and estimate within `bound`, or if the
 * work has stopped. */
bool ow_astar_settle(ow_astar *astar, ow_cost bound, ow_pos *settled);

/* Opens the neighbours of the cell that was just settled. */
void ow_astar_expand(ow_astar *astar, ow_pos pos);

/* For an expansion, which may call it eight times. */
void ow_astar_open(ow_astar *astar, ow_pos pos, ow_cost cost, ow_cost estimated_length);

/* Whether a settled cell's neighbour lies on a cheapest way between it and the sources, to one that
 * ranks no worse than its own. */
bool ow_astar_has_parent(ow_astar *astar, ow_pos pos, unsigned direction);

/* The direction of one such neighbour, or for a source OW_NO_DIRECTION. */
unsigned ow_astar_parent(ow_astar *astar, ow_pos pos);

/* Writes a forward search's path to a settled cell. It goes straight on wherever that is as cheap.
 */
void ow_astar_trace(ow_astar *astar, ow_pos end, ow_path_builder *builder);

/* Takes a step onto a settled cell, and follows parents from there. Returns the source that it ends
 * on. A backward search's path is then written, and a forward one's must be reversed. */
ow_pos ow_astar_follow(ow_astar *astar, ow_pos from, unsigned direction, ow_path_builder *builder);

OW_INLINE ow_astar_node *ow_astar_node_at(const ow_astar *astar, ow_pos pos)
{
    return &astar->nodes.items[(size_t)pos.y * astar->pitch + (size_t)pos.x];
}

OW_INLINE bool ow_astar_has_settled(const ow_astar *astar, ow_pos pos)
{
    return ow_astar_node_at(astar, pos)->stamp == astar->stamp + 1;
}

/* The least cost found so far, or OW_INFINITE_COST. */
OW_INLINE ow_cost ow_astar_cost(const ow_astar *astar, ow_pos pos)
{
    const ow_astar_node *node = ow_astar_node_at(astar, pos);
    return node->cost | (OW_INFINITE_COST & -(ow_cost)(node->stamp < astar->stamp));
}
