/* The heuristic of a Travel: from each portal, the least cost of getting onto each map. It holds as
 * long as a query adds no link and makes nothing cheaper. */
#pragma once

#include "search/atlas/atlas.h"
#include "search/parts/heap.h"
#include "search/parts/work.h"

/* Adds the bounds of the first few indexed agents, once the crossings are known. False if the work
 * has failed. */
bool ow_bounds_build(ow_atlas *atlas, ow_work *work);

/* By portal, toward one map. NULL if the agent has none. */
const double *ow_bounds_toward(const ow_atlas *atlas, ow_agent_key agent, uint32_t map);
