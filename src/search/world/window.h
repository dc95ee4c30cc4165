/* The part of a world that lies within a radius of an eye, as two small bitmaps: the cells that can
 * be seen through, and those that have been seen. Each has a margin of one cell, which is neither.
 */
#pragma once

#include "search/world/space.h"

#include <math.h>

typedef struct ow_window {
    ow_space *space;
    ow_pos eye;
    int32_t radius;
    ow_metric metric;
    ow_box box;    /* the cells of the map that could be in the radius */
    ow_pos corner; /* of the margin: bit 0 of row 0 */
    int stride;    /* words in a row */
    OW_ARRAY(uint64_t) clear, seen;
} ow_window;

#define OW_WINDOW_ARRAYS(X, window) X((window).clear) X((window).seen)

/* For an eye on the map, with nothing seen. `weights` say which tiles block sight, and the space
 * must have written its patches. False if the work has stopped. */
bool ow_window_open(ow_window *window, ow_space *space, const ow_view *view,
                    const uint32_t *weights);

/* These three take a row or cell of the box or its margin. */
OW_INLINE uint64_t *ow_window_row(const ow_window *window, uint64_t *bitmap, int y)
{
    return bitmap + (ptrdiff_t)(y - window->corner.y) * window->stride;
}

OW_INLINE bool ow_window_has(const ow_window *window, uint64_t *bitmap, ow_pos pos)
{
    return ow_fit_has(ow_window_row(window, bitmap, pos.y), pos.x - window->corner.x);
}

OW_INLINE void ow_window_see(ow_window *window, ow_pos pos)
{
    int x = pos.x - window->corner.x;
    ow_window_row(window, window->seen.items, pos.y)[x >> 6] |= ow_bit(x);
}

/* These two take the cells between two of one row or column, which may come in either order. */
OW_INLINE void ow_window_see_line(ow_window *window, ow_pos a, ow_pos b)
{
    int first = OW_MIN(a.x, b.x) - window->corner.x, last = OW_MAX(a.x, b.x) - window->corner.x;
    uint64_t *row = ow_window_row(window, window->seen.items, OW_MIN(a.y, b.y));
    if (a.y == b.y) {
        for (int i = first >> 6; i <= last >> 6; i++)
            row[i] |= ow_bits_within(i, first, last);
        return;
    }
    for (int rows = abs(a.y - b.y); rows >= 0; rows--, row += window->stride)
        row[first >> 6] |= ow_bit(first);
}

OW_INLINE bool ow_window_line_is_clear(const ow_window *window, ow_pos a, ow_pos b)
{
    int first = OW_MIN(a.x, b.x) - window->corner.x, last = OW_MAX(a.x, b.x) - window->corner.x;
    const uint64_t *row = ow_window_row(window, window->clear.items, OW_MIN(a.y, b.y));
    if (a.y == b.y)
        return ow_fit_has_all(row, first, last);
    uint64_t clear = ow_bit(first);
    for (int rows = abs(a.y - b.y); rows >= 0; rows--, row += window->stride)
        clear &= row[first >> 6];
    return clear;
}

/* On squares: how far the radius reaches to each side, so many rows or columns from the eye. */
OW_INLINE int32_t ow_window_half_width(const ow_window *window, int32_t away)
{
    int64_t radius = window->radius;
    assert(away >= 0 && away <= radius);
    if (window->metric == OW_EUCLIDEAN)
        return (int32_t)sqrt((double)(radius * radius - (int64_t)away * away));
    return window->metric == OW_MANHATTAN ? window->radius - away : window->radius;
}

/* The 64 bits of a row that begin at a position, with zeros past its end. */
OW_INLINE uint64_t ow_bits_from(const uint64_t *row, int words, int position)
{
    int word = position >> 6, shift = position & 63;
    uint64_t next = word + 1 < words ? row[word + 1] : 0;
    return row[word] >> shift | next << 1 << (63 - shift);
}
