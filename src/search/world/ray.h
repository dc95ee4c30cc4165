/* The straight line between the centres of two squares. It touches a cell even if it only grazes a
 * corner, so it is the same from both ends:
 *
 *     A x x .        A x
 *     . x x B        x B
 */
#pragma once

#include "map/bitmap.h"
#include "path/cell.h"

#include <stdlib.h>

/* The line as it runs along its longer axis, crossing one row or column after another. */
typedef struct ow_ray {
    ow_axis axis;
    int along, across; /* where it starts */
    int along_sign, across_sign;
    int length, drift; /* how far it goes along and across; length >= drift */
} ow_ray;

OW_INLINE ow_ray ow_ray_between(ow_pos from, ow_pos to)
{
    int dx = to.x - from.x, dy = to.y - from.y;
    if (abs(dx) >= abs(dy))
        return (ow_ray){OW_ROWS, from.x, from.y, dx < 0 ? -1 : 1, ow_sign(dy), abs(dx), abs(dy)};
    return (ow_ray){OW_COLUMNS, from.y, from.x, ow_sign(dy), ow_sign(dx), abs(dy), abs(dx)};
}

OW_INLINE ow_pos ow_ray_pos(const ow_ray *r, int along, int across)
{
    along = r->along + along * r->along_sign;
    across = r->across + across * r->across_sign;
    return r->axis == OW_ROWS ? (ow_pos){along, across} : (ow_pos){across, along};
}

/* The cells touched in one of the lines that the ray crosses are those at which
 * 2 |length x across - drift x along| <= length + drift. */
OW_INLINE void ow_ray_span(const ow_ray *r, int across, int *first, int *last)
{
    uint32_t centre = 2 * (uint32_t)r->length * (uint32_t)across, drift = (uint32_t)r->drift;
    *first = across ? (int)((centre - (uint32_t)r->length + drift - 1) / (2 * drift)) : 0;
    *last =
        across < r->drift ? (int)((centre + (uint32_t)r->length + drift) / (2 * drift)) : r->length;
}
