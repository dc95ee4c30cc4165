#include "search/world/lines.h"

#include <string.h>

/* Working on this many takes about as long as one node of a search. */
enum {
    WORDS_PER_NODE = 4,
    TABLE_ENTRIES_PER_NODE = 64,
};

/* The map's own bits, which also give the size of everything here. */
static const ow_bitmap *map_bits(const ow_lines *lines, ow_axis axis)
{
    return &lines->map->walkable.open[axis];
}

static bool is_border(const ow_lines *lines, ow_axis axis, int index)
{
    return index < 1 || index > map_bits(lines, axis)->lines - 2;
}

static void count_passes(ow_lines *lines, ow_axis axis, int passes)
{
    ow_work_add_overhead(lines->work,
                         (uint64_t)(map_bits(lines, axis)->stride * passes / WORDS_PER_NODE));
}

/* Where a line's storage begins, in words. Slots are handed out in order of use, so queries keep
 * to the same few cache lines. */
OW_INLINE size_t storage_of(ow_lines *lines, ow_axis axis, int index)
{
    ow_private_axis *own = &lines->own[axis];
    ow_private_line *line = &own->lines.items[index];
    if (!line->slot) {
        assert(own->owners.count < own->owners.capacity);
        own->owners.items[own->owners.count++] = index;
        line->slot = (uint32_t)own->owners.count;
    }
    return (size_t)(line->slot - 1) * (size_t)map_bits(lines, axis)->stride;
}

/* Flips the bits of the cells that hold a tile, which the map's bit planes find 64 at a time. */
static void flip_tile(const ow_map *map, ow_axis axis, int index, uint8_t tile, uint64_t *open)
{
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

OW_INLINE uint64_t *private_open_line(ow_lines *lines, ow_axis axis, int index)
{
    ow_private_axis *own = &lines->own[axis];
    uint64_t *open = own->open.items + storage_of(lines, axis, index);
    if (own->lines.items[index].has_open)
        return open;
    own->lines.items[index].has_open = true;
    if (lines->size == 1)
        own->fit_table.items[index] = open;
    const ow_bitmap *shared = map_bits(lines, axis);
    memcpy(open, ow_bitmap_line(shared, index), (size_t)shared->stride * sizeof *open);
    for (int i = 0; i < lines->flipped_count; i++)
        flip_tile(lines->map, axis, index, lines->flipped[i], open);
    count_passes(lines, axis, lines->flipped_count);
    return open;
}

OW_INLINE const uint64_t *open_line(ow_lines *lines, ow_axis axis, int index)
{
    if (is_border(lines, axis, index))
        return ow_bitmap_line(map_bits(lines, axis), 0);
    if (!lines->flipped_count && !lines->own[axis].lines.items[index].has_open)
        return ow_bitmap_line(map_bits(lines, axis), index);
    return private_open_line(lines, axis, index);
}

/* Keeps each bit that begins `size` set bits. The length that is covered doubles with each pass. */
static void erode(uint64_t *bits, int words, int size)
{
    for (int covered = 1, shift = 0; covered < size; covered += shift) {
        shift = OW_MIN(covered, size - covered);
        for (int i = 0; i < words; i++)
            bits[i] &= bits[i] >> shift | (i + 1 < words ? bits[i + 1] << (64 - shift) : 0);
    }
}

/* Clears the `count` positions that end with `last`. */
static void clear_up_to(uint64_t *bits, int last, int count)
{
    int first = OW_MAX(last - count + 1, 0);
    for (int i = first >> 6; i <= last >> 6; i++)
        bits[i] &= ~ow_bits_within(i, first, last);
}

/* Clears the positions at which the agent would cover both sides of a wall in one of its lines. */
static void clear_walls(ow_lines *lines, ow_axis axis, int index, bool is_last, uint64_t *fit)
{
    unsigned along = axis == OW_ROWS ? OW_EAST : OW_SOUTH, across = OW_EAST + OW_SOUTH - along;
    for (int i = 0; i < map_bits(lines, axis)->stride; i++) {
        uint64_t cells = ow_barriers_in_word(lines->barriers, axis, index, i);
        ow_work_add_overhead(lines->work, ow_count_bits(cells) / WORDS_PER_NODE);
        OW_EACH_BIT (bit, cells) {
            int position = i * 64 + (int)bit;
            ow_pos pos = axis == OW_ROWS ? (ow_pos){position, index} : (ow_pos){index, position};
            if (ow_barriers_have_wall(lines->barriers, pos, along))
                clear_up_to(fit, position, lines->size - 1);
            if (!is_last && ow_barriers_have_wall(lines->barriers, pos, across))
                clear_up_to(fit, position, lines->size);
        }
    }
}

static const uint64_t *private_fit_line(ow_lines *lines, ow_axis axis, int index)
{
    ow_private_axis *own = &lines->own[axis];
    int words = map_bits(lines, axis)->stride;
    uint64_t *fit = own->fit.items + storage_of(lines, axis, index);
    if (own->lines.items[index].has_fit)
        return fit;
    own->lines.items[index].has_fit = true;
    memset(fit, 0xff, (size_t)words * sizeof *fit);
    for (int covered = 0; covered < lines->size; covered++) {
        const uint64_t *open = open_line(lines, axis, index + covered);
        for (int i = 0; i < words; i++)
            fit[i] &= open[i];
    }
    erode(fit, words, lines->size);
    bool has_walls = lines->barriers && ow_barriers_exist(lines->barriers);
    for (int i = 0; has_walls && i < lines->size && !is_border(lines, axis, index + i); i++)
        clear_walls(lines, axis, index + i, i + 1 == lines->size, fit);
    count_passes(lines, axis, lines->size / 2);
    return fit;
}

OW_INLINE const uint64_t *fit_line(ow_lines *lines, ow_axis axis, int index)
{
    return lines->size == 1 || is_border(lines, axis, index) ? open_line(lines, axis, index)
                                                             : private_fit_line(lines, axis, index);
}

const uint64_t *ow_lines_build_fit(ow_lines *lines, ow_axis axis, int index)
{
    return lines->own[axis].fit_table.items[index] = fit_line(lines, axis, index);
}

/* A private row numbers its corners after the shared ones, in a range that goes with its slot. */
static uint32_t first_corner(const ow_lines *lines, size_t storage)
{
    return (lines->shared ? lines->shared->corner_count : 0) + (uint32_t)storage * 64;
}

const ow_word *ow_lines_build(ow_lines *lines, ow_axis axis, int index)
{
    size_t storage = storage_of(lines, axis, index);
    int words = map_bits(lines, axis)->stride, first = 0, last = words - 1;
    ow_word *line = lines->own[axis].words.items + storage;
    if (lines->shared) {
        memcpy(line, lines->shared->lines[axis][index], (size_t)words * sizeof *line);
        first = lines->own[axis].lines.items[index].first_edited;
        last = lines->own[axis].lines.items[index].past_edited - 1;
    }
    ow_line_source source = {.words = words};
    source.before = fit_line(lines, axis, index - 1);
    source.open = fit_line(lines, axis, index);
    source.after = fit_line(lines, axis, index + 1);
    ow_line_build(line, &source, first, last, first_corner(lines, storage));
    count_passes(lines, axis, 1);
    return lines->own[axis].table.items[index] = line;
}

static bool make_axis_private(ow_lines *lines, ow_axis axis)
{
    ow_private_axis *own = &lines->own[axis];
    while (own->owners.count)
        own->lines.items[own->owners.items[--own->owners.count]] = (ow_private_line){0};

    size_t count = (size_t)map_bits(lines, axis)->lines,
           words = ow_bitmap_words(map_bits(lines, axis));
    if (!OW_ENSURE_SCRATCH(&own->table, count) || !OW_ENSURE_SCRATCH(&own->fit_table, count) ||
        !OW_ENSURE_SCRATCH(&own->lines, count) || !OW_ENSURE_SCRATCH(&own->owners, count) ||
        !OW_ENSURE_SCRATCH(&own->open, words) || !OW_ENSURE_SCRATCH(&own->fit, words) ||
        !OW_ENSURE_SCRATCH(&own->words, words))
        return false;
    if (lines->shared)
        memcpy((void *)own->table.items, (const void *)lines->shared->lines[axis],
               count * sizeof *own->table.items);
    else
        memset((void *)own->table.items, 0, count * sizeof *own->table.items);
    const uint64_t **fits = own->fit_table.items,
                   *shared = lines->shared ? lines->shared->open[axis].words : NULL;
    for (size_t i = 0, stride = words / count; i < count; i++)
        fits[i] = shared ? shared + i * stride : NULL;
    lines->table[axis] = own->table.items;
    ow_work_add_overhead(lines->work, count / TABLE_ENTRIES_PER_NODE);
    return true;
}

static bool make_private(ow_lines *lines)
{
    lines->corner_limit = first_corner(lines, ow_bitmap_words(map_bits(lines, OW_ROWS)));
    lines->is_private = make_axis_private(lines, OW_ROWS) && make_axis_private(lines, OW_COLUMNS);
    return lines->is_private || ow_work_fail(lines->work, OW_NO_MEMORY);
}

bool ow_lines_open(ow_lines *lines, const ow_walkable *shared)
{
    lines->shared = shared;
    if (!shared) {
        /* One line cannot be stopped part way, so a budget too small for the first ends here. */
        count_passes(lines, OW_ROWS, lines->flipped_count * lines->size);
        count_passes(lines, OW_COLUMNS, lines->flipped_count * lines->size);
        return !ow_work_has_failed(lines->work) && make_private(lines);
    }
    lines->is_private = false;
    lines->table[OW_ROWS] = shared->lines[OW_ROWS];
    lines->table[OW_COLUMNS] = shared->lines[OW_COLUMNS];
    lines->corner_limit = shared->corner_count;
    return true;
}

/* Has the lines round some edited cells built again. */
OW_INLINE void invalidate(ow_lines *lines, ow_axis axis, int first_line, int last_line, int first,
                          int last)
{
    /* A line's stops depend on its neighbours, and a large agent's fit on the lines after it. */
    ow_private_axis *own = &lines->own[axis];
    uint16_t first_word = (uint16_t)(OW_MAX(first - lines->size, 0) >> 6);
    uint16_t past_word = (uint16_t)(((last + 1) >> 6) + 1);
    for (int index = OW_MAX(first_line - lines->size, 0); index <= last_line + 1; index++) {
        ow_private_line *line = &own->lines.items[index];
        storage_of(lines, axis, index);
        own->table.items[index] = NULL;
        line->has_fit = false;
        if (lines->size > 1)
            own->fit_table.items[index] = NULL;
        line->first_edited =
            line->past_edited ? OW_MIN(line->first_edited, first_word) : first_word;
        line->past_edited = OW_MAX(line->past_edited, past_word);
    }
}

OW_INLINE void edit_axis(ow_lines *lines, ow_axis axis, int first_line, int last_line, int first,
                         int last, bool open)
{
    for (int index = first_line; index <= last_line; index++) {
        uint64_t *bits = private_open_line(lines, axis, index);
        for (int i = first >> 6; i <= last >> 6; i++) {
            uint64_t edited = ow_bits_within(i, first, last);
            bits[i] = open ? bits[i] | edited : bits[i] & ~edited;
        }
    }
    invalidate(lines, axis, first_line, last_line, first, last);
}

bool ow_lines_edit_walls(ow_lines *lines, ow_pos pos)
{
    if (lines->size == 1 || !lines->barriers)
        return true;
    if (!lines->is_private && !make_private(lines))
        return false;
    invalidate(lines, OW_ROWS, pos.y, pos.y, pos.x, pos.x);
    invalidate(lines, OW_COLUMNS, pos.x, pos.x, pos.y, pos.y);
    return true;
}

OW_INLINE bool edit_box(ow_lines *lines, ow_box box, bool open)
{
    assert(!ow_box_is_empty(box));
    if (!lines->is_private && !make_private(lines))
        return false;
    edit_axis(lines, OW_ROWS, box.low.y, box.high.y, box.low.x, box.high.x, open);
    edit_axis(lines, OW_COLUMNS, box.low.x, box.high.x, box.low.y, box.high.y, open);
    return true;
}

bool ow_lines_edit(ow_lines *lines, ow_box box, bool open)
{
    return edit_box(lines, box, open);
}

/* Compiled apart, it has none of a box's loops. */
bool ow_lines_edit_cell(ow_lines *lines, ow_pos pos, bool open)
{
    return edit_box(lines, (ow_box){pos, pos}, open);
}

bool ow_lines_are_edited_in(const ow_lines *lines, ow_box box)
{
    for (int y = box.low.y; lines->is_private && y <= box.high.y; y++) {
        const ow_private_line *row = &lines->own[OW_ROWS].lines.items[y];
        if (row->past_edited > box.low.x >> 6 && row->first_edited <= box.high.x >> 6)
            return true;
    }
    return false;
}

bool ow_lines_run_is_clear(ow_lines *lines, ow_pos from, ow_move run)
{
    ow_cell step = ow_direction_step(ow_move_direction(run));
    int steps = (int)ow_move_count(run);
    ow_work_add_overhead(lines->work, (uint64_t)steps / 8);
    if (!step.x || !step.y) {
        int origin = step.x ? from.x : from.y, sign = step.x + step.y;
        const uint64_t *line =
            ow_lines_get_fit(lines, step.x ? OW_ROWS : OW_COLUMNS, step.x ? from.y : from.x);
        return ow_fit_has_all(line, origin + OW_MIN(sign, sign * steps),
                              origin + OW_MAX(sign, sign * steps));
    }
    bool clear = true;
    for (const uint64_t *row = ow_lines_get_fit(lines, OW_ROWS, from.y); steps--;
         from.x += step.x) {
        from.y += step.y;
        if (!ow_lines_may_get(lines, OW_ROWS, from.y))
            return false;
        const uint64_t *next_row = ow_lines_get_fit(lines, OW_ROWS, from.y);
        clear &= ow_fit_allows_diagonal(lines->corners, row, next_row, from.x, step.x);
        row = next_row;
    }
    return clear;
}
