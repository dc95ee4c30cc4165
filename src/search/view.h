/* The map as one agent sees it in one query: where it fits, and what each cell weighs.
 *
 * The map is shared and never written. Where the query sees it differently, the view builds a
 * private line the first time that a search asks for it:
 *
 *     the map's open bits -> open to this agent -> with its neighbours, a line to scan
 *
 * So a query pays for the lines that it visits, and a plain one reads the map's own. */
#ifndef OW_SEARCH_VIEW_H
#define OW_SEARCH_VIEW_H

#include "base/array.h"
#include "search/meter.h"
#include "search/rules.h"

typedef struct ow_private_line {
    uint32_t slot; /* where its storage is, from 1. 0: it has none */
    bool has_open;
} ow_private_line;

typedef struct ow_private_axis {
    OW_ARRAY(const ow_word *) table;
    OW_ARRAY(ow_private_line) lines;
    OW_ARRAY(int) owners; /* the line in each slot */
    OW_ARRAY(uint64_t) open;
    OW_ARRAY(ow_word) words;
} ow_private_axis;

typedef struct ow_view {
    const ow_word *const *lines[OW_AXES]; /* NULL where a line has yet to be built */
    const ow_map *map;
    const ow_rules *rules;
    ow_meter *meter;

    uint32_t least_weight, greatest_weight; /* of the open tiles in use */
    uint32_t corner_limit;                  /* every corner's number is below this */
    const ow_regions *regions;              /* no path leaves one of these. NULL: none are known */

    /* The tiles in use that are open to the agent and blocked on the map, or the reverse. */
    int flipped_count;
    uint8_t flipped[OW_TILE_VALUES];
    ow_private_axis own[OW_AXES];
} ow_view;

ow_status ow_view_open(ow_view *view, const ow_world *world, const ow_rules *rules, ow_meter *meter,
                       ow_error *error);
void ow_view_free(ow_view *view);

const ow_word *ow_view_build_line(ow_view *view, ow_axis axis, int index);

OW_INLINE const ow_word *ow_view_line(ow_view *view, ow_axis axis, int index)
{
    const ow_word *line = view->lines[axis][index];
    return OW_UNLIKELY(!line) ? ow_view_build_line(view, axis, index) : line;
}

OW_INLINE bool ow_view_fits(ow_view *view, ow_spot spot)
{
    return ow_line_is_open(ow_view_line(view, OW_ROWS, spot.y), spot.x);
}

/* The directions in which the agent fits on the next cell. `spot` is on the map. */
OW_INLINE ow_directions ow_view_around(ow_view *view, ow_spot spot)
{
    unsigned above = ow_line_three(ow_view_line(view, OW_ROWS, spot.y - 1), spot.x);
    unsigned level = ow_line_three(ow_view_line(view, OW_ROWS, spot.y), spot.x);
    unsigned below = ow_line_three(ow_view_line(view, OW_ROWS, spot.y + 1), spot.x);
    unsigned below_reversed = below >> 2 | (below & 2) | (below & 1) << 2;
    return level >> 2 | below_reversed << 1 | (level & 1) << 4 | above << 5;
}

OW_INLINE bool ow_view_is_uniform(const ow_view *view)
{
    return view->least_weight == view->greatest_weight;
}

/* What the agent pays to enter a spot where it fits. */
OW_INLINE uint32_t ow_view_weight(ow_view *view, ow_spot spot)
{
    if (ow_view_is_uniform(view))
        return view->least_weight;
    return view->rules->weights[view->map->data.cells[ow_map_offset(view->map, ow_cell_of(spot))]];
}

#endif
