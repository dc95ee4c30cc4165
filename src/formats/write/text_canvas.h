/* A rectangle of cells, each with a character and its barriers, and how that is laid out as text.
 *
 *     squares   with barriers   shifted rows   with barriers   shifted columns
 *       S1G        S 1>G           S 1 G         S   1 > G         S     G
 *       .#.        -   v            . # .         / ^                 1
 *                  .|# .                           .   # | .       .     .
 *
 * A wall is a line. An arrow is a one-way side, and points the way that is open. */
#pragma once

#include "base/buffer.h"

#include <octway/geometry.h>

#include <assert.h>

typedef struct ow_text_cell {
    char mark;
    uint8_t barred; /* as an ow_barrier's `directions` */
} ow_text_cell;

typedef struct ow_text_canvas {
    int64_t left, top, right, bottom; /* inclusive; `top` is the least y */
    ow_grid grid;
    ow_text_cell *cells;
} ow_text_canvas;

static inline uint64_t ow_text_canvas_width(const ow_text_canvas *c)
{
    return (uint64_t)(c->right - c->left + 1);
}

static inline uint64_t ow_text_canvas_height(const ow_text_canvas *c)
{
    return (uint64_t)(c->bottom - c->top + 1);
}

static inline bool ow_text_canvas_has(const ow_text_canvas *c, int64_t x, int64_t y)
{
    return x >= c->left && x <= c->right && y >= c->top && y <= c->bottom;
}

static inline ow_text_cell *ow_text_canvas_at(const ow_text_canvas *c, int64_t x, int64_t y)
{
    assert(ow_text_canvas_has(c, x, y));
    return &c->cells[(y - c->top) * (c->right - c->left + 1) + x - c->left];
}

/* With axes. Room is left between the cells only if there is a barrier to show. False, with nothing
 * written, if it would take more characters than a map may have cells. */
bool ow_text_canvas_write(ow_buffer *out, const ow_text_canvas *c, ow_y_axis y_axis);
