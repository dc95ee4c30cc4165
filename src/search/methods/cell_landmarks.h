/* ALT for every cell: its costs to and from a few far-flung landmarks, in 16 bits each. By the
 * triangle inequality, the difference between two cells' costs bounds the way between them. That
 * still holds when cells are blocked or made dearer. index/landmarks/cells.c builds them. */
#pragma once

#include "search/world/goals.h"

enum {
    OW_LANES = 16,
    OW_STRIP_WIDTH = 8,
};

/* One cell's costs, as the lanes of a vector. A lane holds the cost to one landmark, or the
 * complement of the cost from one. Either way, a cell's lane less the goal's is a lower bound. The
 * greatest cost stands for that or more, or for no way. */
typedef struct ow_lanes {
    uint16_t of[OW_LANES];
} ow_lanes;

typedef struct ow_cell_landmarks {
    ow_lanes *lanes; /* NULL: there are none */
    size_t strip_size;
    /* 1 for coarse landmarks, where each 2 x 2 cells share the least of their lanes. A cell's own
     * would be at most `spread` more.
     */
    int shift;
    uint16_t spread;
    ow_cost unit; /* of a lane */
    size_t bytes;
} ow_cell_landmarks;

/* Lanes lie in upright strips, so that a search touches few pages. */
OW_INLINE ow_lanes *ow_lanes_at(const ow_cell_landmarks *landmarks, ow_pos pos)
{
    size_t x = (uint32_t)pos.x >> landmarks->shift, y = (uint32_t)pos.y >> landmarks->shift;
    return &landmarks->lanes[x / OW_STRIP_WIDTH * landmarks->strip_size + y * OW_STRIP_WIDTH +
                             x % OW_STRIP_WIDTH];
}

/* Landmarks, with what one search needs to bound the way to its goals. */
typedef struct ow_bearing {
    ow_lanes goal; /* the greatest of any goal cell */
    ow_cell_landmarks of_cells;
} ow_bearing;

/* `landmarks` may be NULL. Then, and for large goals, the bearing has no lanes. */
ow_bearing ow_bearing_toward(const ow_cell_landmarks *landmarks, const ow_goals *goals);

/* A subtraction that stops at 0, in the form that compilers make one vector instruction of. */
OW_INLINE uint16_t ow_excess(uint16_t a, uint16_t b)
{
    return (uint16_t)(OW_MAX(a, b) - b);
}

OW_INLINE uint16_t ow_greatest_excess(const ow_lanes *cell, const ow_lanes *goal)
{
    /* As two loops, and not unrolled, this compiles to a few vector instructions. */
    uint16_t bounds[OW_LANES], most = 0;
#pragma GCC unroll 1
    for (int lane = 0; lane < OW_LANES; lane++)
        bounds[lane] = ow_excess(cell->of[lane], goal->of[lane]);
#pragma GCC unroll 1
    for (int lane = 0; lane < OW_LANES; lane++)
        most = OW_MAX(most, bounds[lane]);
    return most;
}

#ifdef OW_HAS_EXTENSIONS
#include <immintrin.h>

OW_EXTENDED static inline uint16_t ow_greatest_excess_extended(const ow_lanes *cell,
                                                               const ow_lanes *goal)
{
    __m256i excess = _mm256_subs_epu16(_mm256_loadu_si256((const __m256i *)cell),
                                       _mm256_loadu_si256((const __m256i *)goal));
    __m128i half =
        _mm_max_epu16(_mm256_castsi256_si128(excess), _mm256_extracti128_si256(excess, 1));
    return (uint16_t)~_mm_cvtsi128_si32(_mm_minpos_epu16(_mm_xor_si128(half, _mm_set1_epi8(-1))));
}
#else
#define ow_greatest_excess_extended ow_greatest_excess
#endif

/* No way to a goal cell is cheaper. */
OW_INLINE ow_cost ow_bearing_bound(const ow_bearing *bearing, ow_pos pos, bool is_extended)
{
    const ow_lanes *cell = ow_lanes_at(&bearing->of_cells, pos);
    uint16_t most = is_extended ? ow_greatest_excess_extended(cell, &bearing->goal)
                                : ow_greatest_excess(cell, &bearing->goal);
    /* Each was rounded down, so the difference may be 1 too many. */
    return ow_excess(most, 1) * bearing->of_cells.unit;
}
