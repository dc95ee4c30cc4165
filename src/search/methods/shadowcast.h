/* Shadowcasting: every cell that an eye has a line of sight to (world/sight.h), all at once.
 *
 * The cells round the eye are cut into sectors, four on squares and six on hexagons. In a sector a
 * cell has a depth, which is its ring round the eye, and a column, and a line from the eye has a
 * slope: columns over depth. A beam is the slopes between two shadows. It goes outward a ring at a
 * time, shows the cells whose centres lie in it, and is split by what blocks sight there.
 *
 *     depth 3    o o o - - - o        o  seen
 *     depth 2      o o o - o          -  in shadow
 *     depth 1        o o #
 *                      @
 *
 * Slopes are exact fractions, and a shadow includes its edges, since a line that grazes a corner is
 * stopped. So the cells are exactly those that one line each would give. */
#pragma once

#include "search/world/window.h"

typedef struct ow_slope {
    int32_t columns, depth; /* depth is above 0 */
} ow_slope;

typedef struct ow_beam {
    ow_slope low, high; /* neither is in it */
    int32_t depth;      /* of the next ring that it meets */
} ow_beam;

typedef OW_ARRAY(ow_beam) ow_beams;

/* Marks as seen the window's cells that are in its radius and in sight of its eye. */
void ow_shadowcast(ow_window *window, ow_beams *waiting);
