/* Crossing a map whose crossings are not known: one Dijkstra search over its cells, from all the
 * open nodes that land on it. So a wide edge costs no more than a door. */
#pragma once

#include "search/travel/traveller.h"

/* Closes those nodes, and relaxes the map's exits and the goal. */
void ow_sweep_map(ow_traveller *t, uint32_t map);
