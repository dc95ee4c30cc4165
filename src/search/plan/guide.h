/* A member's heuristic: how far each cell is from its goal, and the way on, round the units that
 * never move. One Find gives that for every cell of its path.
 *
 * Members that share a far goal share their leader's Finds, until they come near. Where Finds are
 * slow, most cells get an estimate from their neighbours instead. */
#pragma once

#include "search/plan/planning.h"

typedef struct ow_guide_tier {
    ow_pos goal;
    uint32_t stamp;
    int64_t allowance; /* the work that its Finds may yet take */
} ow_guide_tier;

typedef struct ow_guide {
    ow_planning *p;
    ow_guide_tier own, shared;
    uint32_t leader; /* whose `shared` is */
    float radius;    /* within which the member goes by its own. 0: always */
} ow_guide;

/* Keeps what is shared from the last member. Gives the signpost of its join cell. If its goal is
 * cut off, `own.goal` is the nearest cell to that. */
ow_signpost ow_guide_begin(ow_guide *guide, const ow_mover *mover);

/* For a cell that was just stepped onto from one with a signpost. `rest` is infinite if there is no
 * way on. It may move the sites in memory. */
ow_signpost ow_guide_ask(ow_guide *guide, uint32_t site, ow_signpost behind);
