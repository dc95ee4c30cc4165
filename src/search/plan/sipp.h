/* Safe interval path planning (Phillips and Likhachev, 2011): A* for one member, over the gaps
 * between the stays on each cell. Its heuristic is weighted, and it tries the guide's own step
 * first, so a member that meets nobody costs one node a step. */
#pragma once

#include "search/plan/guide.h"

typedef struct ow_sipp_result {
    bool has_route;    /* to where it can stay for ever: the goal, or the nearest cell found */
    bool is_hemmed_in; /* it tried all that there was, and did not come to the goal */
    ow_route_span route;
} ow_sipp_result;

/* The member has no booking. If it `may_push`, it may pass through members that are parked. */
ow_sipp_result ow_sipp_search(ow_guide *guide, uint32_t member, bool may_push);
