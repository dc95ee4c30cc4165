/* Crossing a map by one Dijkstra search over its cells, from all the nodes that have landed on it
 * since its last sweep. That stands for a Find from each of them to each exit. */
#pragma once

#include "search/travel/traveller.h"

/* Closes those nodes, and relaxes the map's exits and the goal. */
void ow_sweep_map(ow_traveller *t, uint32_t map);
