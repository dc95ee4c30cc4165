/* The space that one agent moves in for one query: where it fits, and what each cell weighs for it.
 *
 * It combines the map, the query's patches, barriers and occupied cells, and the agent's size and
 * tile meanings, without writing to the map. Where the agent fits is kept as bit lines (lines.h),
 * and the patched tiles as an overlay (overlay.h). Searches read both through here, or through the
 * steps that are made from them (steps.h). */
#pragma once

#include "search/world/lines.h"
#include "search/world/overlay.h"

#include <stdlib.h>

typedef struct ow_space {
    ow_lines lines;
    ow_overlay overlay;
    ow_barriers barriers;
    const ow_map *map;
    const ow_rules *rules;
    ow_work *work;

    uint32_t least_weight, greatest_weight; /* of the open tiles in use */
    const ow_regions *regions;              /* no path leaves one of these. NULL: none are known */
    bool has_cheaper_cells;                 /* a patch opened a cell, or lowered its weight */
    bool has_lifted_barriers;               /* the query has opened a step for the agent */
    bool is_barred;                         /* there are barriers, and the agent heeds them */
    bool see_through_barriers;

    /* Patches that are in the lines but not yet in the overlay, which most queries never read. */
    const ow_patch *unwritten;
    size_t unwritten_count;

    bool has_occupied;
    ow_box under_agent; /* occupied cells here are ignored */

    /* A cache of a large agent's weight at each cell, in the low bits, below a stamp. */
    OW_ARRAY(uint32_t) footprint_weights;
    uint64_t weight_stamp;
} ow_space;

#define OW_SPACE_ARRAYS(X, space)                            \
    OW_PRIVATE_AXIS_ARRAYS(X, (space).lines.own[OW_ROWS])    \
    OW_PRIVATE_AXIS_ARRAYS(X, (space).lines.own[OW_COLUMNS]) \
    OW_BARRIER_ARRAYS(X, (space).barriers)                   \
    OW_OVERLAY_ARRAYS(X, (space).overlay) X((space).footprint_weights)

static inline void ow_space_free(ow_space *space){OW_SPACE_ARRAYS(OW_FREE_ARRAY, *space)}

/* `walkable` is the agent's own if an index has built it, or NULL. */
ow_status ow_space_open(ow_space *space, const ow_world *world, const ow_rules *rules,
                        const ow_walkable *walkable, ow_work *work, ow_error *error);

/* These apply one more edit. They and the next are false if the work has failed. */
bool ow_space_patch(ow_space *space, const ow_patch *patch);
bool ow_space_bar(ow_space *space, const ow_barrier *barrier);

/* Call this before reading tiles for sight. If weights vary, ow_space_open has done it. */
bool ow_space_write_patches(ow_space *space);

/* Puts the agent on a start. From now on the occupied cells under it there are ignored, in place of
 * those under its last start. False, with the reason, if it may not set out from there. */
bool ow_space_place_agent(ow_space *space, ow_cell start, ow_outcome *why_not);

/* Takes the agent off its start, so that every occupied cell blocks again. */
void ow_space_remove_agent(ow_space *space);

/* What ow_space_place_agent would say of a start on the map, without changing the space. The space
 * must be the same for all starts. */
bool ow_space_may_set_out(ow_space *space, ow_pos start);

uint32_t ow_space_footprint_weight(ow_space *space, ow_pos pos);

OW_INLINE const ow_word *ow_space_line(ow_space *space, ow_axis axis, int index)
{
    return ow_lines_get(&space->lines, axis, index);
}

/* For a cell of the map or its border. */
OW_INLINE bool ow_space_fits(ow_space *space, ow_pos pos)
{
    return ow_line_is_open(ow_space_line(space, OW_ROWS, pos.y), pos.x);
}

/* Whether every open cell weighs the same. */
OW_INLINE bool ow_space_is_uniform(const ow_space *space)
{
    return space->least_weight == space->greatest_weight;
}

OW_INLINE uint8_t ow_space_tile(const ow_space *space, ow_pos pos)
{
    assert(!space->unwritten_count || space->work->status != OW_OK);
    return ow_overlay_tile(&space->overlay, space->map, pos);
}

/* What the agent pays to enter a cell where it fits. */
OW_INLINE uint32_t ow_space_weight(ow_space *space, ow_pos pos)
{
    if (ow_space_is_uniform(space))
        return space->least_weight;
    return space->rules->size == 1 ? space->rules->weights[ow_space_tile(space, pos)]
                                   : ow_space_footprint_weight(space, pos);
}

/* The cells that the agent covers at a position, as far as they are on the map. */
OW_INLINE ow_box ow_space_footprint(const ow_space *space, ow_pos pos)
{
    return ow_box_grow((ow_box){pos, pos}, 0, space->rules->size - 1, space->map);
}

/* Whether the agent's lines were built beforehand, and this query has changed none of them. */
OW_INLINE bool ow_space_uses_shared_lines(const ow_space *space)
{
    return !space->lines.is_private;
}

/* Whether an edit could have made some path cheaper than it is on the map. */
OW_INLINE bool ow_space_has_short_cuts(const ow_space *space)
{
    return space->has_cheaper_cells || space->has_lifted_barriers;
}

/* Whether the query has barriers of its own, which the agent heeds. */
OW_INLINE bool ow_space_has_own_barriers(const ow_space *space)
{
    return space->is_barred && space->barriers.replaced.count;
}

/* Where the agent fits depends on its start only if it is large and may stand on other units. */
OW_INLINE bool ow_space_is_same_for_all_starts(const ow_space *space)
{
    return space->rules->size == 1 || !space->has_occupied;
}
