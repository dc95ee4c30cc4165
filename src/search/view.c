#include "search/view.h"

#include "base/error.h"

#include <string.h>

/* Building this many words of a line takes about as long as one node of a search. */
enum {
    WORDS_PER_NODE = 4,
};

static const ow_bitmap *shape(const ow_view *view, ow_axis axis)
{
    return &view->map->ground.open[axis];
}

/* Where a line's storage begins, in words. Slots are handed out in order of use, so queries keep
 * to the same few cache lines. */
static size_t storage_of(ow_view *view, ow_axis axis, int index)
{
    ow_private_axis *own = &view->own[axis];
    ow_private_line *line = &own->lines.items[index];
    if (!line->slot) {
        own->owners.items[own->owners.count++] = index;
        line->slot = (uint32_t)own->owners.count;
    }
    return (size_t)(line->slot - 1) * (size_t)shape(view, axis)->stride;
}

static void flip_tile(const ow_view *view, ow_axis axis, int index, uint8_t tile, uint64_t *open)
{
    const ow_map *map = view->map;
    int length = (int)(axis == OW_ROWS ? map->data.width : map->data.height);
    for (int i = 0; i <= length >> 6; i++) {
        uint64_t holding = ow_bits_within(i, 1, length);
        for (int bit = 0; bit < map->plane_count; bit++) {
            uint64_t plane = ow_bitmap_line(&map->planes[bit][axis], index)[i];
            holding &= tile >> bit & 1 ? plane : ~plane;
        }
        open[i] ^= holding;
    }
}

static uint64_t *private_open_line(ow_view *view, ow_axis axis, int index)
{
    ow_private_axis *own = &view->own[axis];
    uint64_t *open = own->open.items + storage_of(view, axis, index);
    if (own->lines.items[index].has_open)
        return open;
    own->lines.items[index].has_open = true;
    size_t words = (size_t)shape(view, axis)->stride;
    memcpy(open, ow_bitmap_line(shape(view, axis), index), words * sizeof *open);
    for (int i = 0; i < view->flipped_count; i++)
        flip_tile(view, axis, index, view->flipped[i], open);
    ow_meter_spend_aside(view->meter, words * (size_t)view->flipped_count / WORDS_PER_NODE);
    return open;
}

static const uint64_t *open_line(ow_view *view, ow_axis axis, int index)
{
    if (index < 1 || index > shape(view, axis)->lines - 2)
        return ow_bitmap_line(shape(view, axis), 0);
    return private_open_line(view, axis, index);
}

const ow_word *ow_view_build_line(ow_view *view, ow_axis axis, int index)
{
    int words = shape(view, axis)->stride;
    size_t storage = storage_of(view, axis, index);
    ow_word *line = view->own[axis].words.items + storage;
    ow_line_build(line, open_line(view, axis, index - 1), open_line(view, axis, index),
                  open_line(view, axis, index + 1), words, (uint32_t)storage * 64);
    ow_meter_spend_aside(view->meter, (uint64_t)words / WORDS_PER_NODE);
    return view->own[axis].table.items[index] = line;
}

static bool make_private(ow_view *view, ow_axis axis)
{
    ow_private_axis *own = &view->own[axis];
    while (own->owners.count)
        own->lines.items[own->owners.items[--own->owners.count]] = (ow_private_line){0};

    size_t lines = (size_t)shape(view, axis)->lines, words = ow_bitmap_words(shape(view, axis));
    if (!OW_PROVIDE(&own->table, lines) || !OW_PROVIDE(&own->lines, lines) ||
        !OW_PROVIDE(&own->owners, lines) || !OW_PROVIDE(&own->open, words) ||
        !OW_PROVIDE(&own->words, words))
        return false;
    memset((void *)own->table.items, 0, lines * sizeof *own->table.items);
    view->lines[axis] = own->table.items;
    return true;
}

static void note_weight(ow_view *view, uint32_t weight)
{
    if (weight == OW_BLOCKED)
        return;
    view->least_weight = view->least_weight ? OW_MIN(view->least_weight, weight) : weight;
    view->greatest_weight = OW_MAX(view->greatest_weight, weight);
}

static void survey_tiles(ow_view *view)
{
    const ow_map *map = view->map;
    view->least_weight = view->greatest_weight = 0;
    view->flipped_count = 0;
    for (int i = 0; i < map->used_count; i++) {
        uint8_t tile = map->used[i];
        uint32_t weight = view->rules->weights[tile];
        note_weight(view, weight);
        if ((weight == OW_BLOCKED) == (map->weights[tile] == OW_BLOCKED))
            continue;
        view->flipped[view->flipped_count++] = tile;
        if (weight != OW_BLOCKED)
            view->regions = NULL;
    }
}

ow_status ow_view_open(ow_view *view, const ow_world *world, const ow_rules *rules, ow_meter *meter,
                       ow_error *error)
{
    const ow_ground *ground = &world->map->ground;
    view->map = world->map;
    view->rules = rules;
    view->meter = meter;
    view->regions = &ground->regions;
    survey_tiles(view);
    if (!view->flipped_count) {
        view->lines[OW_ROWS] = ground->lines[OW_ROWS];
        view->lines[OW_COLUMNS] = ground->lines[OW_COLUMNS];
        view->corner_limit = ground->corner_count;
        return OW_OK;
    }
    view->corner_limit = (uint32_t)ow_bitmap_words(shape(view, OW_ROWS)) * 64;
    if (!make_private(view, OW_ROWS) || !make_private(view, OW_COLUMNS))
        return OW_FAIL_MEMORY(error);
    return OW_OK;
}

void ow_view_free(ow_view *view)
{
    for (int axis = 0; axis < OW_AXES; axis++) {
        ow_private_axis *own = &view->own[axis];
        free((void *)own->table.items);
        free(own->lines.items);
        free(own->owners.items);
        free(own->open.items);
        free(own->words.items);
    }
}
