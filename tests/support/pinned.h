/* The Finds whose answers are pinned, for the engine and for the server. Between them they reach
 * every method of the planner. */
#pragma once

#include "support/queries.h"

enum {
    KINDS_OF_FIND = 16,
};

void begin_kind_of_find(random_query *q, size_t kind, const ow_map *map, ow_random *random);

/* Node limits are spread evenly over their powers of two, so that they fall in every stage. */
void set_limits(random_query *q);
