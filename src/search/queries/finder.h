/* One Find while it is being answered, and the routes that it has so far. */
#pragma once

#include "search/queries/precheck.h"

typedef struct ow_finder {
    ow_search *search;
    const ow_find *find;
    ow_route *routes;
    ow_goals goals;
    ow_cost max_cost;
    ow_planner planner;
    ow_precheck precheck;
    int failures_shared;
} ow_finder;

/* Begins the query, and the path, of one of the starts. */
ow_query ow_finder_begin_query(ow_finder *f, size_t index);

/* Gives a start its route, from a query that has a path. */
void ow_finder_record_path(ow_finder *f, size_t index, ow_query *query);
