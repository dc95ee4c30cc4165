/* Four-way paths from the methods that scan bit lines. They search as if a diagonal cost two
 * straight steps, and their diagonals are then replaced. */
#pragma once

#include "search/methods/query.h"

/* Rewrites the query's path with no diagonal, in as few straight runs as fit beside each one. False
 * if a diagonal has no way round at its own cost, which takes barriers, or cells of differing
 * weights. */
bool ow_make_four_way(const ow_query *query);
