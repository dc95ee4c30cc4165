/* The bit lines of a map (map/line.h) as one agent sees them in one query. JPS and the index scan
 * them, and never ask for steps. That is right on squares, where there are no barriers.
 *
 * The map's own lines are shared and never written. A line that differs from them is private, and
 * is built the first time that a search asks for it, in three stages:
 *
 *     open   the map's bits, flipped for tiles that the agent takes differently, then edited
 *     fit    those where a large agent's whole square is open, with no wall inside it
 *     line   with the two lines beside it, the stops that a scan needs
 *
 * So an edit costs the few lines that it crosses, and an unusual agent the lines that it reads. */
#pragma once

#include "base/array.h"
#include "map/box.h"
#include "search/parts/work.h"
#include "search/world/barriers.h"
#include "search/world/rules.h"

typedef struct ow_private_line {
    uint32_t slot; /* where its storage is, from 1. 0: it has none */
    bool has_open, has_fit;
    uint16_t first_edited, past_edited; /* the words that differ from the shared line */
} ow_private_line;

typedef struct ow_private_axis {
    OW_ARRAY(const ow_word *) table;
    OW_ARRAY(const uint64_t *) fit_table; /* NULL where that has yet to be worked out */
    OW_ARRAY(ow_private_line) lines;
    OW_ARRAY(int) owners; /* the line in each slot */
    OW_ARRAY(uint64_t) open, fit;
    OW_ARRAY(ow_word) words;
} ow_private_axis;

#define OW_PRIVATE_AXIS_ARRAYS(X, own) \
    X((own).table)                     \
    X((own).fit_table) X((own).lines) X((own).owners) X((own).open) X((own).fit) X((own).words)

typedef struct ow_lines {
    const ow_word *const *table[OW_AXES]; /* NULL where a line has yet to be built */
    uint32_t corner_limit;                /* every corner's number is below this */

    const ow_map *map;
    const ow_walkable *shared; /* this agent's lines before any edit. NULL: nobody has built them */
    ow_work *work;
    int size;
    ow_corners corners;
    const ow_barriers *barriers; /* NULL if the agent ignores them */
    int flipped_count;
    uint8_t
        flipped[OW_TILE_VALUES]; /* the map blocks these and the agent does not, or the reverse */
    bool is_private;
    ow_private_axis own[OW_AXES];
} ow_lines;

/* Starts afresh, once `map`, `work`, `size`, `corners`, `barriers` and `flipped` are set. False if
 * the work has failed. */
bool ow_lines_open(ow_lines *lines, const ow_walkable *shared);

/* Opens or blocks the cells of a box that is not empty. False if memory ran out, which fails the
 * work. */
bool ow_lines_edit(ow_lines *lines, ow_box box, bool open);

bool ow_lines_edit_cell(ow_lines *lines, ow_pos pos, bool open);

/* Follows a change to a cell's barriers. False as above. */
bool ow_lines_edit_walls(ow_lines *lines, ow_pos pos);

/* Whether an edit may lie in a box. */
bool ow_lines_are_edited_in(const ow_lines *lines, ow_box box);

/* Whether all the steps of a run are legal, barriers aside. Once the work has failed, it may say
 * no. */
bool ow_lines_run_is_clear(ow_lines *lines, ow_pos from, ow_move run);

const ow_word *ow_lines_build(ow_lines *lines, ow_axis axis, int index);

/* Building a line is slow, so a loop that may read many asks this before each. False if the line
 * has yet to be built and the call has failed. */
OW_INLINE bool ow_lines_may_get(ow_lines *lines, ow_axis axis, int index)
{
    return !OW_UNLIKELY(!lines->table[axis][index]) || !ow_work_has_failed(lines->work);
}

OW_INLINE const ow_word *ow_lines_get(ow_lines *lines, ow_axis axis, int index)
{
    const ow_word *line = lines->table[axis][index];
    return OW_UNLIKELY(!line) ? ow_lines_build(lines, axis, index) : line;
}

const uint64_t *ow_lines_build_fit(ow_lines *lines, ow_axis axis, int index);

/* A line's open bits alone, for those who read no stops. It does not build the line, so it is
 * quicker where that is edited. Ask ow_lines_may_get first. */
OW_INLINE const uint64_t *ow_lines_get_fit(ow_lines *lines, ow_axis axis, int index)
{
    if (!lines->is_private)
        return ow_bitmap_line(&lines->shared->open[axis], index);
    const uint64_t *fit = lines->own[axis].fit_table.items[index];
    return OW_UNLIKELY(!fit) ? ow_lines_build_fit(lines, axis, index) : fit;
}

OW_INLINE unsigned ow_fit_has(const uint64_t *fit, int position)
{
    return fit[position >> 6] >> (position & 63) & 1;
}

/* Whether it has every position from `first` to `last`. */
OW_INLINE bool ow_fit_has_all(const uint64_t *fit, int first, int last)
{
    for (int index = first >> 6; index <= last >> 6; index++) {
        if (~fit[index] & ow_bits_within(index, first, last))
            return false;
    }
    return true;
}

/* A diagonal step by the agent's corner rule, from x in one row to x + dx in the next. */
OW_INLINE bool ow_fit_allows_diagonal(ow_corners corners, const uint64_t *row,
                                      const uint64_t *next_row, int x, int dx)
{
    unsigned beside = ow_fit_has(row, x + dx) + ow_fit_has(next_row, x);
    return ow_fit_has(next_row, x + dx) & (beside + (unsigned)corners >= 2);
}

static_assert(OW_CORNERS_ONE_FREE == 1 && OW_CORNERS_IGNORE == 2, "how many cells a step may cut");

/* Whether a step is legal, barriers aside, as far as the agent has its direction. */
OW_INLINE bool ow_lines_allow_step(ow_lines *lines, ow_pos from, unsigned direction)
{
    ow_cell step = ow_direction_step(direction);
    const uint64_t *next_row = ow_lines_get_fit(lines, OW_ROWS, from.y + step.y);
    if (!ow_direction_is_diagonal(direction))
        return ow_fit_has(next_row, from.x + step.x);
    return ow_fit_allows_diagonal(lines->corners, ow_lines_get_fit(lines, OW_ROWS, from.y),
                                  next_row, from.x, step.x);
}
