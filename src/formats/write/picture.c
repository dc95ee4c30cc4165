/* Drawing a text picture: choose the cells to show, mark the map, edits, units, goals and path on
 * them in that order, and have the canvas laid out. */
#include "formats/write/picture.h"

#include "formats/write/text_canvas.h"
#include "map/map.h"
#include "path/cell.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    UNCROPPED_SIDE = 80, /* a larger map is cropped to the path and the units */
    MARGIN = 2,          /* cells shown round those */
};

typedef ow_text_canvas canvas;

struct ow_backdrop {
    canvas canvas;
    char tile_marks[OW_TILE_VALUES];
    ow_text_cell cells[];
};

static size_t canvas_bytes(const canvas *c)
{
    return (size_t)(ow_text_canvas_width(c) * ow_text_canvas_height(c)) * sizeof *c->cells;
}

static void include_cell(canvas *c, ow_cell cell, int margin)
{
    c->left = OW_MIN(c->left, (int64_t)cell.x - margin);
    c->top = OW_MIN(c->top, (int64_t)cell.y - margin);
    c->right = OW_MAX(c->right, (int64_t)cell.x + margin);
    c->bottom = OW_MAX(c->bottom, (int64_t)cell.y + margin);
}

static void include_if_on_map(canvas *c, const ow_map *map, ow_cell cell, int margin)
{
    if (map && ow_map_contains(map, cell))
        include_cell(c, cell, margin);
}

static void include_contents(canvas *c, const ow_picture *picture, int margin)
{
    const ow_map *map = picture->world.map;
    if (picture->path && picture->legal_steps) {
        /* The rest of such a path may lie anywhere. */
        ow_cursor at = {picture->path, picture->path->start};
        do
            include_cell(c, at.cell, margin);
        while (at.steps < *picture->legal_steps && ow_cursor_step(&at));
        if (ow_cursor_step(&at))
            include_if_on_map(c, map, at.cell, margin);
    } else if (picture->path) {
        ow_cell at = picture->path->start;
        include_cell(c, at, margin);
        for (size_t i = 0; i < ow_path_stretches(picture->path); i++) {
            at = ow_cell_add(at, ow_path_stretch(picture->path, i));
            include_cell(c, at, margin);
        }
    }
    for (size_t i = 0; i < picture->goal_count; i++)
        include_if_on_map(c, map, (ow_cell){picture->goals[i].x, picture->goals[i].y}, margin);
    /* Units are the subject only where there is no path. */
    for (size_t i = 0; !picture->path && i < picture->world.occupied_count; i++)
        include_cell(c, picture->world.occupied[i], margin);
}

/* The cell that a cropped picture must show: where a Check failed, or else the start. */
static ow_cell focus_of(const ow_picture *picture)
{
    ow_cursor at = {picture->path, picture->path->start};
    while (picture->legal_steps && at.steps < *picture->legal_steps && ow_cursor_step(&at))
        continue;
    return at.cell;
}

/* Shrinks a range to `size`, as nearly centred on `middle` as it can be. 0 is no limit. */
static void narrow_around(int64_t *low, int64_t *high, int64_t middle, int64_t size)
{
    if (!size || *high - *low < size)
        return;
    *low = OW_MAX(*low, OW_MIN(middle - size / 2, *high - size + 1));
    *high = *low + size - 1;
}

/* Chooses the rectangle of cells to draw. */
static canvas frame(const ow_picture *picture)
{
    const ow_map *map = picture->world.map;
    const ow_path *path = picture->path;
    canvas c = {INT64_MAX, INT64_MAX, INT64_MIN, INT64_MIN};
    if (map) {
        canvas whole = {0, 0, map->data.width - 1, map->data.height - 1};
        bool large = OW_MAX(map->data.width, map->data.height) > UNCROPPED_SIDE;
        if ((path || picture->world.occupied_count || picture->goal_count) &&
            (large || picture->most_width))
            include_contents(&c, picture, MARGIN);
        else
            c = whole;
        c = (canvas){OW_MAX(c.left, 0), OW_MAX(c.top, 0), OW_MIN(c.right, whole.right),
                     OW_MIN(c.bottom, whole.bottom)};
    }
    const ow_seen *seen = picture->seen;
    if (seen)
        c = (canvas){seen->x, seen->y, (int64_t)seen->x + seen->width - 1,
                     (int64_t)seen->y + seen->height - 1};
    include_contents(&c, picture, 0);
    if (path) {
        ow_cell focus = focus_of(picture);
        narrow_around(&c.left, &c.right, focus.x, picture->most_width);
        narrow_around(&c.top, &c.bottom, focus.y, picture->most_height);
    }
    c.grid = map ? ow_map_grid(map) : picture->grid;
    return c;
}

static void mark(const canvas *c, ow_cell cell, char with)
{
    if (ow_text_canvas_has(c, cell.x, cell.y))
        ow_text_canvas_at(c, cell.x, cell.y)->mark = with;
}

static char tile_mark(const ow_map *map, uint8_t tile)
{
    if (map->weights[tile] == OW_BLOCKED)
        return '#';
    return map->weights[tile] == OW_PLAIN_WEIGHT ? '.' : '~';
}

static ow_text_cell map_cell(const ow_map *map, ow_cell cell)
{
    if (!map)
        return (ow_text_cell){'.'};
    if (!ow_map_contains(map, cell))
        return (ow_text_cell){' '};
    size_t offset = ow_map_offset(map, cell);
    return (ow_text_cell){tile_mark(map, map->data.cells[offset]),
                          map->data.barriers ? map->data.barriers[offset] : 0};
}

static const ow_backdrop *copy_map(const ow_map *map, canvas c, ow_backdrop *backdrop)
{
    c.cells = backdrop->cells;
    backdrop->canvas = c;
    for (int64_t y = c.top; y <= c.bottom; y++) {
        for (int64_t x = c.left; x <= c.right; x++)
            *ow_text_canvas_at(&c, x, y) = map_cell(map, (ow_cell){(int32_t)x, (int32_t)y});
    }
    for (int tile = 0; map && tile < OW_TILE_VALUES; tile++)
        backdrop->tile_marks[tile] = tile_mark(map, (uint8_t)tile);
    return backdrop;
}

/* Marks those of the rectangle's cells that have one of the marks in `over` on `judged`. */
static void mark_rectangle(const canvas *c, ow_patch area, const canvas *judged, const char *over,
                           char with)
{
    int64_t right = OW_MIN((int64_t)area.x + OW_MAX(area.width, 1) - 1, c->right);
    int64_t bottom = OW_MIN((int64_t)area.y + OW_MAX(area.height, 1) - 1, c->bottom);
    for (int64_t y = OW_MAX(area.y, c->top); y <= bottom; y++) {
        for (int64_t x = OW_MAX(area.x, c->left); x <= right; x++) {
            if (strchr(over, ow_text_canvas_at(judged, x, y)->mark))
                ow_text_canvas_at(c, x, y)->mark = with;
        }
    }
}

static void mark_edits(const canvas *c, const ow_backdrop *backdrop, const ow_world *world)
{
    const canvas *unpatched = &backdrop->canvas;
    for (size_t i = 0; i < world->patch_count; i++) {
        ow_patch patch = world->patches[i];
        mark_rectangle(c, patch, unpatched, patch.keep_blocked ? ".~" : ".~#",
                       backdrop->tile_marks[(uint8_t)patch.tile]);
    }
    for (size_t i = 0; i < world->barrier_count; i++) {
        ow_barrier b = world->barriers[i];
        if (ow_text_canvas_has(c, b.x, b.y) && ow_text_canvas_at(c, b.x, b.y)->mark != ' ')
            ow_text_canvas_at(c, b.x, b.y)->barred = (uint8_t)b.directions;
    }
}

static void mark_goals(const canvas *c, const ow_picture *picture)
{
    /* A goal that is a rectangle hides no wall and no step, except at its corner. */
    for (size_t i = 0; i < picture->goal_count; i++) {
        const ow_goal *goal = &picture->goals[i];
        mark_rectangle(c, (ow_patch){goal->x, goal->y, goal->width, goal->height}, c, ".~", 'G');
        mark(c, (ow_cell){goal->x, goal->y}, 'G');
    }
}

static void mark_hidden(const canvas *c, const ow_seen *seen)
{
    for (int64_t y = c->top; y <= c->bottom; y++) {
        for (int64_t x = c->left; x <= c->right; x++) {
            if (!ow_seen_has(seen, (ow_cell){(int32_t)x, (int32_t)y}))
                ow_text_canvas_at(c, x, y)->mark = '?';
        }
    }
}

static void mark_path(const canvas *c, const ow_picture *picture)
{
    uint32_t shown = picture->legal_steps ? *picture->legal_steps : UINT32_MAX;
    ow_cursor at = {picture->path, picture->path->start};
    while (at.steps < shown && ow_cursor_step(&at))
        mark(c, at.cell, (char)('0' + at.steps % 10));
    mark_goals(c, picture);
    if (!picture->goal_count)
        mark(c, picture->path->goal, 'G');
    if (picture->legal_steps && ow_cursor_step(&at))
        mark(c, at.cell, '!');
    mark(c, picture->path->start, 'S');
}

static void write_too_large(ow_buffer *out, const canvas *c)
{
    ow_buffer_print(out, "(%" PRIu64 " x %" PRIu64 " cells: too large to draw)\n",
                    ow_text_canvas_width(c), ow_text_canvas_height(c));
}

static void write_over(ow_buffer *out, const ow_picture *picture, const ow_backdrop *backdrop)
{
    canvas c = backdrop->canvas;
    c.cells = malloc(canvas_bytes(&c));
    out->failed |= !c.cells;
    if (!c.cells)
        return;
    memcpy(c.cells, backdrop->cells, canvas_bytes(&c));
    if (picture->backdrop || picture->world.map)
        mark_edits(&c, backdrop, &picture->world);
    for (size_t i = 0; i < picture->world.occupied_count; i++)
        mark(&c, picture->world.occupied[i], '@');
    if (picture->path)
        mark_path(&c, picture);
    else
        mark_goals(&c, picture);
    if (picture->seen)
        mark_hidden(&c, picture->seen);
    if (!ow_text_canvas_write(out, &c, picture->y_axis))
        write_too_large(out, &c);
    free(c.cells);
}

void ow_write_picture(ow_buffer *out, const ow_picture *picture)
{
    if (picture->backdrop) {
        write_over(out, picture, picture->backdrop);
        return;
    }
    canvas c = frame(picture);
    if (ow_map_check_size(ow_text_canvas_width(&c), ow_text_canvas_height(&c), NULL) != OW_OK) {
        write_too_large(out, &c);
        return;
    }
    ow_backdrop *backdrop = calloc(1, sizeof *backdrop + canvas_bytes(&c));
    out->failed |= !backdrop;
    if (backdrop)
        write_over(out, picture, copy_map(picture->world.map, c, backdrop));
    free(backdrop);
}

size_t ow_backdrop_size(const ow_picture *picture)
{
    assert(picture->world.map && picture->path && picture->most_width && picture->most_height);
    canvas c = frame(picture);
    return sizeof(ow_backdrop) + canvas_bytes(&c);
}

const ow_backdrop *ow_backdrop_copy(const ow_picture *picture, void *room)
{
    return copy_map(picture->world.map, frame(picture), room);
}
