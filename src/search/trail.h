/* The moves of a call's paths, one path after another, as searches write them. */
#ifndef OW_SEARCH_TRAIL_H
#define OW_SEARCH_TRAIL_H

#include "search/view.h"

typedef struct ow_trail {
    OW_ARRAY(ow_move) moves;
    size_t first; /* where the path being written begins */
    ow_meter *meter;
} ow_trail;

/* Starts the next path. */
OW_INLINE void ow_trail_begin(ow_trail *trail)
{
    trail->first = trail->moves.count;
}

/* Adds steps, which may be none, joining them to the last run if they continue it. Running out of
 * memory fails the meter. */
OW_INLINE void ow_trail_add(ow_trail *trail, unsigned direction, uint32_t steps)
{
    size_t count = trail->moves.count;
    if (!steps)
        return;
    if (count > trail->first && ow_move_direction(trail->moves.items[count - 1]) == direction)
        trail->moves.items[count - 1] += ow_move_make(0, steps);
    else if (!OW_PUSH(&trail->moves, ow_move_make(direction, steps)))
        ow_meter_fail(trail->meter, OW_NO_MEMORY);
}

/* For a path that was written from its end: puts its runs in walking order. */
void ow_trail_reverse(ow_trail *trail);

/* Rewrites the path with no diagonal, in as few straight runs as fit beside each one. Its
 * diagonals must cut no corner. */
void ow_trail_square(ow_trail *trail, ow_view *view, ow_spot start);

#endif
