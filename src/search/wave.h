/* A best-first search over cells, handed out one settled cell at a time. With goals to steer by
 * it is A*, and without them Dijkstra. It serves every agent, and is the reference for the rest. */
#ifndef OW_SEARCH_WAVE_H
#define OW_SEARCH_WAVE_H

#include "search/goals.h"
#include "search/heap.h"
#include "search/trail.h"

typedef struct ow_wave_node {
    ow_cost cost;
    uint32_t stamp;  /* spares clearing: the wave's stamp if reached, one more if settled */
    uint8_t allowed; /* once settled: ow_rules_allow here */
} ow_wave_node;

typedef struct ow_wave {
    OW_ARRAY(ow_wave_node) nodes; /* by spot */
    ow_heap heap;
    uint32_t stamp;
    size_t pitch;
    ow_view *view;
    const ow_goals *toward;
} ow_wave;

/* `toward` may be NULL. Like all that follow, this is false once the meter has stopped. */
bool ow_wave_begin(ow_wave *wave, ow_view *view, const ow_goals *toward);
void ow_wave_free(ow_wave *wave);

/* Adds a spot to start from. The agent need not fit there. */
bool ow_wave_seed(ow_wave *wave, ow_spot spot);

/* Settles the next spot. False when there is none. */
bool ow_wave_next(ow_wave *wave, ow_spot *settled);

/* Writes the path from a seed to a settled spot, going straight on wherever that is as cheap. */
void ow_wave_trace(ow_wave *wave, ow_spot end, ow_trail *trail);

OW_INLINE ow_wave_node *ow_wave_at(const ow_wave *wave, ow_spot spot)
{
    return &wave->nodes.items[(size_t)spot.y * wave->pitch + (size_t)spot.x];
}

OW_INLINE bool ow_wave_has_settled(const ow_wave *wave, ow_spot spot)
{
    return ow_wave_at(wave, spot)->stamp == wave->stamp + 1;
}

#endif
