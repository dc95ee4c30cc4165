/* A* over the portals. To go on from one, the agent must cross the map that it has landed on:
 *
 *     by the atlas's crossings   if it is indexed there, and the query has not changed the map
 *     by a Find to each exit     otherwise, and from the start and to the goal. Each waits in the
 *                                open list under its least cost, so few are made
 *     by a sweep (sweep.h)       once those Finds add up to as much work as one
 *
 * A sweep expands nodes before their turn, so a node may be opened again. */
#pragma once

#include "search/travel/traveller.h"

/* Afterwards the goal's node has the cheapest way, unless the search gave up or the work failed. */
void ow_portal_search(ow_traveller *t);
