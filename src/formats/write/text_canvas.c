#include "formats/write/text_canvas.h"

#include "path/grid.h"

#include <octway/map.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    FORWARD_DIRECTIONS = 4, /* these and their opposites are all eight */
};

/* The characters of a picture, top line first, without its axes. */
typedef struct page {
    const ow_text_canvas *canvas;
    ow_y_axis y_axis;
    ow_cell pitch; /* characters from one column to the next, and lines from one row to the next */
    ow_cell shift; /* of a shifted row or column */
    int64_t width, height;
    char *text;
} page;

/* The two steps between a cell and its neighbour. */
typedef struct crossing {
    ow_cell from, to;
    bool there_barred, back_barred;
} crossing;

static bool bars(const ow_text_canvas *c, ow_cell from, unsigned direction)
{
    return ow_directions_have(ow_text_canvas_at(c, from.x, from.y)->barred, direction);
}

/* Whether one of the four straight steps round a square's diagonal step is barred. */
static bool bars_way_round(const ow_text_canvas *c, ow_cell from, unsigned diagonal)
{
    unsigned left = diagonal - 1, right = (diagonal + 1) % 8;
    return bars(c, from, left) || bars(c, ow_cell_advance(from, left, 1), right) ||
           bars(c, from, right) || bars(c, ow_cell_advance(from, right, 1), left);
}

/* The diagonals beside a fence would clutter it, and say no more than the fence does. */
static bool shows_barred(const ow_text_canvas *c, ow_cell from, unsigned direction)
{
    bool passes_corner = c->grid == OW_GRID_SQUARE && ow_direction_is_diagonal(direction);
    return bars(c, from, direction) && !(passes_corner && bars_way_round(c, from, direction));
}

/* False unless the neighbour is on the canvas, and one of the steps is barred. */
static bool barred_crossing(const ow_text_canvas *c, ow_cell from, unsigned direction, crossing *x)
{
    ow_cell step = ow_direction_step(direction);
    bool exists =
        c->grid == OW_GRID_SQUARE || ow_directions_have(ow_grid_sides(c->grid, from), direction);
    if (!exists || !ow_text_canvas_has(c, (int64_t)from.x + step.x, (int64_t)from.y + step.y))
        return false;
    ow_cell to = ow_cell_add(from, step);
    *x = (crossing){from, to, shows_barred(c, from, direction),
                    shows_barred(c, to, ow_direction_opposite(direction))};
    return x->there_barred || x->back_barred;
}

static bool shows_barriers(const ow_text_canvas *c)
{
    crossing found;
    for (int64_t y = c->top; y <= c->bottom; y++) {
        for (int64_t x = c->left; x <= c->right; x++) {
            for (unsigned d = 0; ow_text_canvas_at(c, x, y)->barred && d < 8; d++) {
                if (barred_crossing(c, (ow_cell){(int32_t)x, (int32_t)y}, d, &found))
                    return true;
            }
        }
    }
    return false;
}

/* A character is about twice as tall as it is wide, so these keep hexagons nearly regular. */
static page lay_out(const ow_text_canvas *c, ow_y_axis y_axis, bool gaps)
{
    int scale = gaps ? 2 : 1;
    page p = {c, y_axis, .pitch = {scale, scale}};
    if (ow_grid_shifts_columns(c->grid)) {
        p.pitch = (ow_cell){3 * scale, 2 * scale};
        p.shift.y = scale;
    } else if (c->grid != OW_GRID_SQUARE) {
        p.pitch.x = 2 * scale;
        p.shift.x = scale;
    }
    p.width = (c->right - c->left) * p.pitch.x + p.shift.x + 1;
    p.height = (c->bottom - c->top) * p.pitch.y + p.shift.y + 1;
    return p;
}

/* Between a line's number from the top, and its number from the least y. */
static int64_t upright(const page *p, int64_t line)
{
    return p->y_axis == OW_Y_UP ? p->height - 1 - line : line;
}

/* A cell's character, and its line from the top. */
static ow_cell spot_of(const page *p, ow_cell cell)
{
    const ow_text_canvas *c = p->canvas;
    ow_cell shift = ow_grid_is_shifted(c->grid, cell) ? p->shift : (ow_cell){0};
    return (ow_cell){(int32_t)((cell.x - c->left) * p->pitch.x + shift.x),
                     (int32_t)upright(p, (cell.y - c->top) * p->pitch.y + shift.y)};
}

static void put(const page *p, ow_cell spot, char mark)
{
    assert(spot.x >= 0 && spot.x < p->width && spot.y >= 0 && spot.y < p->height);
    p->text[spot.y * p->width + spot.x] = mark;
}

/* `way` leads across the page, from the crossing's first cell to its second. */
static char crossing_mark(ow_grid grid, const crossing *x, ow_cell way)
{
    bool slants = way.x && way.y;
    /* Two diagonals pass each corner of a square, so one character cannot say which is barred. */
    if (slants && grid == OW_GRID_SQUARE)
        return 'x';
    if (x->there_barred && x->back_barred)
        return "|/-\\"[ow_direction_toward(way.x, way.y) % FORWARD_DIRECTIONS];
    if (slants ? ow_grid_shifts_columns(grid) : way.x)
        return (way.x > 0) == x->back_barred ? '>' : '<';
    return (way.y > 0) == x->back_barred ? 'v' : '^';
}

static void put_barriers(const page *p, ow_cell cell)
{
    crossing x;
    for (unsigned direction = 0; direction < FORWARD_DIRECTIONS; direction++) {
        if (!barred_crossing(p->canvas, cell, direction, &x))
            continue;
        ow_cell from = spot_of(p, x.from), to = spot_of(p, x.to);
        ow_cell way = {to.x - from.x, to.y - from.y};
        put(p, (ow_cell){from.x + way.x / 2, from.y + way.y / 2},
            crossing_mark(p->canvas->grid, &x, way));
    }
}

static int digits(int64_t number)
{
    return snprintf(NULL, 0, "%" PRId64, number);
}

static void write_x_axis(ow_buffer *out, const page *p, int indent)
{
    const ow_text_canvas *c = p->canvas;
    int64_t interval = OW_MAX(digits(c->left), digits(c->right)) < 5 ? 5 : 20;
    ow_buffer_print(out, "%*s ", indent, "y");
    for (int64_t x = c->left, written = 0; x <= c->right; x++) {
        int64_t column = (x - c->left) * p->pitch.x;
        if (column < written || (x != c->left && x % interval))
            continue;
        ow_buffer_print(out, "%*s%" PRId64 " ", (int)(column - written), "", x);
        written = column + digits(x) + 1;
    }
    ow_buffer_print(out, "x\n");
}

static void write_line(ow_buffer *out, const page *p, int64_t line, int indent)
{
    const char *text = p->text + line * p->width;
    int64_t length = p->width, from_least = upright(p, line);
    /* Where cells are packed, a space is a cell off the map, and not padding. */
    while (p->pitch.x > 1 && length && text[length - 1] == ' ')
        length--;
    if (from_least % p->pitch.y == 0)
        ow_buffer_print(out, "%*" PRId64, indent, p->canvas->top + from_least / p->pitch.y);
    else if (length)
        ow_buffer_print(out, "%*s", indent, "");
    ow_buffer_print(out, "%s%.*s\n", length ? " " : "", (int)length, text);
}

bool ow_text_canvas_write(ow_buffer *out, const ow_text_canvas *c, ow_y_axis y_axis)
{
    bool gaps = shows_barriers(c);
    page p = lay_out(c, y_axis, gaps);
    if (p.width * p.height > OW_MAX_CELLS)
        return false;
    p.text = malloc((size_t)(p.width * p.height));
    out->failed |= !p.text;
    if (!p.text)
        return true;
    memset(p.text, ' ', (size_t)(p.width * p.height));
    for (int64_t y = c->top; y <= c->bottom; y++) {
        for (int64_t x = c->left; x <= c->right; x++) {
            ow_cell cell = {(int32_t)x, (int32_t)y};
            put(&p, spot_of(&p, cell), ow_text_canvas_at(c, x, y)->mark);
            if (gaps)
                put_barriers(&p, cell);
        }
    }
    int indent = OW_MAX(digits(c->top), digits(c->bottom));
    write_x_axis(out, &p, indent);
    for (int64_t line = 0; line < p.height; line++)
        write_line(out, &p, line, indent);
    free(p.text);
    return true;
}
