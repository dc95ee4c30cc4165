/* The promise of a Plan, by sampling walks as a client would. */
#pragma once

#include <octway/plan.h>

#include <stdlib.h>

enum {
    LEAST_GAP = 999000,
};

/* Before any walk has begun, the unit waits where the first will. */
static inline ow_place place_on(ow_walks walks, uint64_t time)
{
    uint64_t first = OW_NEVER;
    for (size_t i = 0; i < walks.count; i++)
        first = walks.items[i].start_time < first ? walks.items[i].start_time : first;
    return ow_walk_at(ow_walk_in_force(walks.items, walks.count, time > first ? time : first),
                      time);
}

static inline int64_t gap_between(ow_place a, ow_place b)
{
    return llabs(a.x - b.x) + llabs(a.y - b.y);
}
