/* The barriers of one query: the map's, with the query's own in place of some. These are the bits
 * of single cells. What they mean for an agent's steps is in steps.h, and for sight in sight.h. */
#pragma once

#include "base/array.h"
#include "map/box.h"
#include "path/grid.h"

typedef struct ow_barriers {
    const ow_map *map;
    OW_ARRAY(ow_pos) replaced;         /* the cells that the query has set */
    OW_ARRAY(uint64_t) marks[OW_AXES]; /* the same cells, laid out as the map's bitmaps */
    int strides[OW_AXES];
    OW_ARRAY(uint8_t) directions; /* by cell, for those alone */
} ow_barriers;

#define OW_BARRIER_ARRAYS(X, barriers) \
    X((barriers).replaced)             \
    X((barriers).marks[OW_ROWS]) X((barriers).marks[OW_COLUMNS]) X((barriers).directions)

/* Starts afresh, with the map's own. */
void ow_barriers_open(ow_barriers *barriers, const ow_map *map);

/* For a cell on the map. False if memory ran out. */
bool ow_barriers_replace(ow_barriers *barriers, ow_pos pos, ow_directions directions);

/* The directions that any cell of a box bars. The box is on the map, or empty. */
ow_directions ow_barriers_over(const ow_barriers *barriers, ow_box box);

OW_INLINE bool ow_barriers_exist(const ow_barriers *barriers)
{
    return barriers->map->barred_cells || barriers->replaced.count;
}

OW_INLINE uint64_t ow_barriers_replaced_in(const ow_barriers *barriers, ow_axis axis, int line,
                                           int word)
{
    if (!barriers->replaced.count)
        return 0;
    return barriers->marks[axis]
        .items[(size_t)line * (size_t)barriers->strides[axis] + (size_t)word];
}

/* The cells in one word of a line that may bar a step. */
OW_INLINE uint64_t ow_barriers_in_word(const ow_barriers *barriers, ow_axis axis, int line,
                                       int word)
{
    const ow_map *map = barriers->map;
    return (map->barred_cells ? ow_bitmap_line(&map->barred[axis], line)[word] : 0) |
           ow_barriers_replaced_in(barriers, axis, line, word);
}

/* For a cell of the map or its border. */
OW_INLINE ow_directions ow_barriers_at(const ow_barriers *barriers, ow_pos pos)
{
    if (!(ow_barriers_in_word(barriers, OW_ROWS, pos.y, pos.x >> 6) & ow_bit(pos.x)))
        return 0;
    bool replaced = ow_barriers_replaced_in(barriers, OW_ROWS, pos.y, pos.x >> 6) & ow_bit(pos.x);
    const uint8_t *directions =
        replaced ? barriers->directions.items : barriers->map->data.barriers;
    return directions[ow_map_offset(barriers->map, ow_cell_of(pos))];
}

/* Whether a side of a cell is barred from both cells that share it. */
OW_INLINE bool ow_barriers_have_wall(const ow_barriers *barriers, ow_pos pos, unsigned side)
{
    return ow_directions_have(ow_barriers_at(barriers, pos), side) &&
           ow_directions_have(ow_barriers_at(barriers, ow_pos_advance(pos, side, 1)),
                              ow_direction_opposite(side));
}
