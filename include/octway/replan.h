/* D* Lite: one agent on its way to one goal, in a world that it learns about as it goes. After a
 * change, the search is repaired and not begun again. docs/performance.md says when that pays. */
#ifndef OCTWAY_REPLAN_H
#define OCTWAY_REPLAN_H

#include <octway/search.h>

#ifdef __cplusplus
extern "C" {
#endif

/* For one thread at a time. It holds about 20 bytes for each cell of the map. */
typedef struct ow_replanner ow_replanner;

/* The map is what the agent believes at first, and is retained. Movement is four- or eight-way. */
OW_API ow_status ow_replanner_create(ow_map *map, const ow_agent *agent, ow_cell goal,
                                     ow_replanner **replanner, ow_error *error);
OW_API void ow_replanner_destroy(ow_replanner *replanner);

/* These record a change for good. The map itself is not touched. */
OW_API ow_status ow_replanner_patch(ow_replanner *replanner, ow_patch patch, ow_error *error);
OW_API ow_status ow_replanner_bar(ow_replanner *replanner, ow_barrier barrier, ow_error *error);

/* The cheapest route from where the agent now is. It borrows from the replanner, until the next
 * call. After a budget has run out, the next call carries on. After OW_NO_MEMORY from any of these
 * functions, the replanner can only be destroyed. */
OW_API ow_status ow_replanner_route(ow_replanner *replanner, ow_cell position,
                                    const ow_budget *budget, ow_route *route, ow_error *error);

#ifdef __cplusplus
}
#endif

#endif
