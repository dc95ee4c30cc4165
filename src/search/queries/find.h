/* Find, as a part of a longer call. */
#pragma once

#include "search/search.h"

/* ow_search_find, within a call that has begun. Its paths are added to those in the builder. */
ow_status ow_find_routes(ow_search *search, const ow_find *find, ow_route *routes, ow_error *error);

/* The same, where the search has already entered its world with its agent. */
ow_status ow_find_in_space(ow_search *search, const ow_find *find, ow_route *routes,
                           ow_error *error);
