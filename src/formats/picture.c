#include "formats/picture.h"

#include "map/map.h"
#include "path/cell.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    UNCROPPED_SIDE = 80,
    MARGIN = 2,
};

typedef struct canvas {
    int64_t left, top, right, bottom; /* inclusive; `top` is the least y */
    char *marks;
} canvas;

static void include_cell(canvas *c, ow_cell cell, int margin)
{
    c->left = OW_MIN(c->left, (int64_t)cell.x - margin);
    c->top = OW_MIN(c->top, (int64_t)cell.y - margin);
    c->right = OW_MAX(c->right, (int64_t)cell.x + margin);
    c->bottom = OW_MAX(c->bottom, (int64_t)cell.y + margin);
}

static void include_path(canvas *c, const ow_path *path, int margin)
{
    ow_cell at = path->start;
    include_cell(c, at, margin);
    for (size_t i = 0; i < path->move_count; i++) {
        ow_move move = path->moves[i];
        at = ow_cell_advance(at, ow_move_direction(move), (int32_t)ow_move_count(move));
        include_cell(c, at, margin);
    }
    for (size_t i = 0; i < path->leg_count; i++) {
        at = ow_cell_add(at, path->legs[i]);
        include_cell(c, at, margin);
    }
}

static canvas frame(const ow_map *map, const ow_path *path)
{
    canvas c = {INT64_MAX, INT64_MAX, INT64_MIN, INT64_MIN, NULL};
    if (map) {
        canvas whole = {0, 0, map->data.width - 1, map->data.height - 1, NULL};
        if (path && OW_MAX(map->data.width, map->data.height) > UNCROPPED_SIDE)
            include_path(&c, path, MARGIN);
        else
            c = whole;
        c = (canvas){OW_MAX(c.left, 0), OW_MAX(c.top, 0), OW_MIN(c.right, whole.right),
                     OW_MIN(c.bottom, whole.bottom), NULL};
    }
    if (path)
        include_path(&c, path, 0);
    return c;
}

static char *mark_at(const canvas *c, int64_t x, int64_t y)
{
    return &c->marks[(y - c->top) * (c->right - c->left + 1) + x - c->left];
}

static char ground_mark(const ow_map *map, ow_cell cell)
{
    if (!map)
        return '.';
    if (!ow_map_contains(map, cell))
        return ' ';
    uint32_t weight = map->weights[map->data.cells[ow_map_offset(map, cell)]];
    return (char)(weight == OW_BLOCKED ? '#' : weight == OW_PLAIN_WEIGHT ? '.' : '~');
}

static void mark_path(const canvas *c, const ow_path *path)
{
    ow_cell at = path->start;
    uint32_t step = 0;
    for (size_t i = 0; i < path->move_count; i++) {
        for (uint32_t left = ow_move_count(path->moves[i]); left; left--) {
            at = ow_cell_advance(at, ow_move_direction(path->moves[i]), 1);
            *mark_at(c, at.x, at.y) = (char)('0' + ++step % 10);
        }
    }
    for (size_t i = 0; i < path->leg_count; i++) {
        at = ow_cell_add(at, path->legs[i]);
        *mark_at(c, at.x, at.y) = (char)('0' + ++step % 10);
    }
    *mark_at(c, path->goal.x, path->goal.y) = 'G';
    *mark_at(c, path->start.x, path->start.y) = 'S';
}

static int digits(int64_t number)
{
    return snprintf(NULL, 0, "%" PRId64, number);
}

static void write_canvas(ow_buffer *out, const canvas *c, ow_y_axis y_axis)
{
    int indent = OW_MAX(digits(c->top), digits(c->bottom));
    int64_t interval = OW_MAX(digits(c->left), digits(c->right)) < 5 ? 5 : 20;
    ow_buffer_print(out, "%*s ", indent, "y");
    for (int64_t x = c->left, column = c->left; x <= c->right; x++) {
        if (x < column || (x != c->left && x % interval))
            continue;
        ow_buffer_print(out, "%*s%" PRId64 " ", (int)(x - column), "", x);
        column = x + digits(x) + 1;
    }
    ow_buffer_print(out, "x\n");
    for (int64_t row = 0; row <= c->bottom - c->top; row++) {
        int64_t y = y_axis == OW_Y_UP ? c->bottom - row : c->top + row;
        ow_buffer_print(out, "%*" PRId64 " %.*s\n", indent, y, (int)(c->right - c->left + 1),
                        mark_at(c, c->left, y));
    }
}

void ow_write_picture(ow_buffer *out, const ow_map *map, const ow_path *path, ow_y_axis y_axis)
{
    canvas c = frame(map, path);
    uint64_t width = (uint64_t)(c.right - c.left + 1), height = (uint64_t)(c.bottom - c.top + 1);
    if (ow_map_check_size(width, height, NULL) != OW_OK) {
        ow_buffer_print(out, "(%" PRIu64 " x %" PRIu64 " cells: too large to draw)\n", width,
                        height);
        return;
    }
    c.marks = calloc((size_t)width, (size_t)height);
    if (!c.marks) {
        out->failed = true;
        return;
    }
    for (int64_t y = c.top; y <= c.bottom; y++) {
        for (int64_t x = c.left; x <= c.right; x++)
            *mark_at(&c, x, y) = ground_mark(map, (ow_cell){(int32_t)x, (int32_t)y});
    }
    if (path)
        mark_path(&c, path);
    write_canvas(out, &c, y_axis);
    free(c.marks);
}
