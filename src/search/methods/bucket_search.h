/* A* over cells, made quick. It serves any agent that moves on the grid, in any world.
 *
 *   - Its open list is a bucket queue. The order is rough, so a cell may be opened again, and the
 *     search goes on past the first goal cell until no bucket could hold a better one.
 *   - The weights round the search are copied into its nodes, a block of cells at a time. Then all
 *     of a cell's neighbours are compared at once (neighbours.h), with no test of edits or stamps.
 *   - Its heuristic can use landmarks.
 *
 * Its nodes are the plain search's, so ow_astar_trace can write the path. */
#pragma once

#include "search/methods/cell_landmarks.h"
#include "search/methods/cell_search.h"

#include "search/parts/buckets.h"

typedef struct ow_bucket_search {
    OW_ARRAY(uint32_t) heads; /* a ring of buckets, each a list of entries */
    OW_ARRAY(ow_bucket_entry) entries;
    /* For each block: the stamp once it is copied, and one more once its neighbours are too. */
    OW_ARRAY(uint32_t) blocks;
    uint64_t stamp;
} ow_bucket_search;

#define OW_BUCKET_SEARCH_ARRAYS(X, search) X((search).heads) X((search).entries) X((search).blocks)

/* Where weights differ more than this, most buckets would be empty. */
OW_INLINE bool ow_bucket_search_suits(const ow_space *space)
{
    const uint32_t widest_weights = 1000;
    return space->greatest_weight <= widest_weights * space->least_weight;
}

/* Of goal cells that tie, the first in
 * reading order is the end, if the goals are a partial path's. The query is passed on if so many
 * cells are opened again that a heap would be quicker. */
ow_method_result ow_bucket_search_solve(ow_bucket_search *buckets, ow_cell_search *cells,
                                        ow_query *query);

/* Settles every cell that a root leads to, or going backward that leads to it. False if the work
 * has stopped. */
bool ow_bucket_search_spread(ow_bucket_search *buckets, ow_astar *astar, ow_space *space,
                             ow_pos root, bool backward);
