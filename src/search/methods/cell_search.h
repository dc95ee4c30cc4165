/* The methods that go a cell at a time, and so serve every query: A* and Dijkstra on the grid,
 * Theta* at any angle, and fewest turns. The other methods are held to these. */
#pragma once

#include "search/methods/fewest_turns.h"
#include "search/methods/goal_flood.h"

typedef struct ow_cell_search {
    ow_astar astar;
    ow_turns turns;
} ow_cell_search;

/* Settles and expands the next cell, as the agent's movement needs. False as ow_astar_settle is, or
 * if the flood, which may be NULL, has proven that there is no way. */
bool ow_cell_search_next(ow_astar *astar, ow_cost bound, ow_goal_flood *goal_flood,
                         ow_pos *settled);

/* Writes the grid path to the query's end, which is settled. For the fewest turns, other ends that
 * are as cheap may have been added to `turns`. */
void ow_cell_search_trace(ow_cell_search *cells, ow_query *query);

/* Writes the cheapest path, if it costs at most `max_cost`. This and the next use the heuristic
 * unless the query's algorithm is OW_DIJKSTRA. */
ow_outcome ow_cell_search_run(ow_cell_search *cells, ow_query *query, ow_cost max_cost);

/* Writes a partial path, by looking at every cell within the limits: to the one closest to a goal,
 * or when fleeing the farthest. The outcome is left as it is. */
void ow_cell_search_closest(ow_cell_search *cells, ow_query *query, uint64_t max_nodes);
