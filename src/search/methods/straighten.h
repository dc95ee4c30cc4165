/* Where a diagonal costs no more than a straight step, a cheapest path may veer for no reason. Each
 * method breaks such ties in whatever way is quickest for it, and this mends the path afterwards.
 * It trades diagonal steps for straight ones, wherever that is legal and costs the same:
 *
 *       x x x                               x x G
 *     S       G   ->   S x x x G          S     g   ->   S x x g
 *
 *     a bump is flattened                 the end moves to another goal cell */
#pragma once

#include "search/methods/query.h"
#include "search/world/goals.h"

OW_INLINE bool ow_paths_can_veer(const ow_rules *rules)
{
    return rules->lengths.diagonal == rules->lengths.straight && rules->movement == OW_EIGHT_WAY &&
           rules->grid == OW_GRID_SQUARE;
}

/* Rewrites the query's path. Its end may move to another cell of `ends`, unless that is NULL. A
 * path with the fewest turns gains none. */
void ow_straighten(ow_query *query, const ow_goals *ends);
