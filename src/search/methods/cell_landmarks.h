/* ALT for every cell: its costs to and from a few far-flung landmarks, in 16 bits each. By the
 * triangle inequality, the difference between two cells' costs bounds the way between them. That
 * still holds when cells are blocked or made dearer. index/landmarks/cells.c builds them. */
#pragma once

#include "map/map.h"

enum {
    OW_LANES = 16,
};

/* A lane holds the cost to one landmark, or the complement of the cost from one. Either way, a
 * cell's lane less the goal's is a lower bound. The greatest cost stands for that or more, or for
 * no way. */
typedef struct ow_lanes {
    uint16_t of[OW_LANES];
} ow_lanes;

typedef struct ow_cell_landmarks {
    ow_lanes *lanes; /* by padded position. NULL: there are none */
    ow_cost unit;    /* of a lane */
    size_t bytes;
} ow_cell_landmarks;

/* A subtraction that stops at 0, in the form that compilers make one vector instruction of. */
OW_INLINE uint16_t ow_excess(uint16_t a, uint16_t b)
{
    return (uint16_t)(OW_MAX(a, b) - b);
}

/* No way is cheaper, from a cell to any goal cell whose lanes are at most `goal`'s. */
OW_INLINE ow_cost ow_lanes_bound(const ow_lanes *cell, const ow_lanes *goal, ow_cost unit)
{
    /* As two loops, and not unrolled, this compiles to a few vector instructions. */
    uint16_t bounds[OW_LANES], most = 0;
#pragma GCC unroll 1
    for (int lane = 0; lane < OW_LANES; lane++)
        bounds[lane] = ow_excess(cell->of[lane], goal->of[lane]);
#pragma GCC unroll 1
    for (int lane = 0; lane < OW_LANES; lane++)
        most = OW_MAX(most, bounds[lane]);
    /* Each was rounded down, so the difference may be 1 too many. */
    return ow_excess(most, 1) * unit;
}
