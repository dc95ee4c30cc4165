/* An any-angle path from a grid path, by pulling it taut. Each bend in turn is dropped, moved or
 * cut off with two others, as long as that lowers the cost. So the path keeps to the grid path's
 * side of each large obstacle, and is never dearer than it. */
#pragma once

#include "search/methods/query.h"

typedef struct ow_bend {
    ow_pos pos;
    double cost;      /* of the leg that ends here */
    bool may_improve; /* it or a neighbour has changed since it was last tried */
} ow_bend;

/* The path is `done` and then `to_do` in reverse, so a bend is added or dropped at no cost. */
typedef struct ow_bends {
    OW_ARRAY(ow_bend) done, to_do;
} ow_bends;

/* Replaces the moves of the query's path with legs. It does not count toward a node limit. */
void ow_pull_taut(ow_bends *bends, const ow_query *query);
