/* Comparing a cell with all its neighbours at once, for bucket_search.c, whose nodes hold weights.
 * The two ways give the same answers. */
#pragma once

#include "search/methods/astar.h"

typedef struct ow_neighbours {
    ow_directions cheaper; /* a step from here is the cheapest way to them so far */
    unsigned blocked;      /* bit i: the one in direction 2i */
} ow_neighbours;

/* Going inward, a step pays for the cell itself. */
OW_INLINE ow_neighbours ow_compare_neighbours(const ow_astar_node *node, ptrdiff_t pitch,
                                              ow_lengths lengths, bool inward)
{
    ow_neighbours found = {0};
#pragma GCC unroll 8
    for (unsigned direction = 0; direction < 8; direction++) {
        ow_cell step = ow_direction_step(direction);
        const ow_astar_node *next = node + step.y * pitch + step.x;
        bool is_diagonal = ow_direction_is_diagonal(direction);
        ow_cost length = is_diagonal ? lengths.diagonal : lengths.straight;
        found.cheaper |=
            (unsigned)(node->cost + length * (inward ? node : next)->weight < next->cost)
            << direction;
        found.blocked |= (unsigned)(!is_diagonal && next->weight == OW_BLOCKED) << direction / 2;
    }
    return found;
}

#ifdef OW_HAS_EXTENSIONS
#include <immintrin.h>

static_assert(sizeof(ow_astar_node) == sizeof(__m128i), "a cost, and a word that ends in a weight");

/* For four neighbours: all ones where a step of that length is cheaper. */
OW_EXTENDED OW_INLINE __m256i ow_compare_four(const ow_astar_node *node, const ptrdiff_t offsets[4],
                                              uint32_t length, bool inward, __m256i *weights)
{
    const int weight_shift = 40;
    __m256i even = _mm256_loadu2_m128i((const __m128i *)(node + offsets[2]),
                                       (const __m128i *)(node + offsets[0]));
    __m256i odd = _mm256_loadu2_m128i((const __m128i *)(node + offsets[3]),
                                      (const __m128i *)(node + offsets[1]));
    *weights = _mm256_srli_epi64(_mm256_unpackhi_epi64(even, odd), weight_shift);
    __m256i steps = _mm256_mul_epu32(inward ? _mm256_set1_epi64x(node->weight) : *weights,
                                     _mm256_set1_epi64x(length));
    return _mm256_cmpgt_epi64(_mm256_unpacklo_epi64(even, odd),
                              _mm256_add_epi64(_mm256_set1_epi64x((int64_t)node->cost), steps));
}

OW_EXTENDED static inline ow_neighbours ow_compare_neighbours_extended(const ow_astar_node *node,
                                                                       ptrdiff_t pitch,
                                                                       ow_lengths lengths,
                                                                       bool inward)
{
    __m256i weights;
    __m256i diagonal =
        ow_compare_four(node, (ptrdiff_t[]){pitch + 1, pitch - 1, -pitch - 1, 1 - pitch},
                        lengths.diagonal, inward, &weights);
    __m256i straight = ow_compare_four(node, (ptrdiff_t[]){1, pitch, -1, -pitch}, lengths.straight,
                                       inward, &weights);
    __m256i blocked = _mm256_cmpeq_epi64(weights, _mm256_set1_epi64x(OW_BLOCKED));
    return (ow_neighbours){(unsigned)_mm256_movemask_ps(
                               _mm256_castsi256_ps(_mm256_blend_epi32(straight, diagonal, 0xaa))),
                           (unsigned)_mm256_movemask_pd(_mm256_castsi256_pd(blocked))};
}
#else
#define ow_compare_neighbours_extended ow_compare_neighbours
#endif
