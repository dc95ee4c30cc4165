/* Where searches write their paths. It holds all the paths of one call, one after another, and its
 * functions act on the last of them. Running out of memory fails the work. */
#pragma once

#include "base/array.h"
#include "map/bitmap.h"
#include "path/cell.h"
#include "search/parts/work.h"

#include <stdlib.h>

typedef struct ow_path_builder {
    OW_ARRAY(ow_move) moves;
    OW_ARRAY(ow_cell) legs;
    size_t first_move, first_leg; /* of the last path */
    ow_work *work;
} ow_path_builder;

#define OW_BUILDER_ARRAYS(X, builder) X((builder).moves) X((builder).legs)

/* With no wall in the way, the shortest path between two cells is one diagonal run and one
 * straight run. Either may have no steps. */
typedef struct ow_runs {
    ow_move diagonal, straight;
} ow_runs;

OW_INLINE ow_runs ow_runs_between(ow_pos from, ow_pos to)
{
    int dx = to.x - from.x, dy = to.y - from.y, across = abs(dx), down = abs(dy);
    unsigned west = dx < 0, north = dy < 0, upright = across < down;
    unsigned straight = 2 * upright + 4 * ((west & ~upright) | (north & upright));
    return (ow_runs){
        ow_move_make(1 + 2 * (west ^ north) + 4 * north, (uint32_t)OW_MIN(across, down)),
        ow_move_make(straight, (uint32_t)abs(across - down))};
}

/* Starts the next path. */
OW_INLINE void ow_builder_begin(ow_path_builder *builder)
{
    builder->first_move = builder->moves.count;
    builder->first_leg = builder->legs.count;
}

/* Empties the path. */
OW_INLINE void ow_builder_discard(ow_path_builder *builder)
{
    builder->moves.count = builder->first_move;
    builder->legs.count = builder->first_leg;
}

/* Fails the work if all the paths so far have more items than its budget. */
OW_INLINE void ow_builder_check_size(const ow_path_builder *builder)
{
    size_t most_items = builder->work->budget.items;
    if (most_items && builder->moves.count + builder->legs.count > most_items)
        ow_work_fail(builder->work, OW_SHORT_BUFFER);
}

/* Whether the path's last run goes in a direction. */
OW_INLINE bool ow_builder_is_heading(const ow_path_builder *builder, unsigned direction)
{
    size_t count = builder->moves.count;
    return count > builder->first_move &&
           ow_move_direction(builder->moves.items[count - 1]) == direction;
}

/* Adds a run, which may have no steps. It is joined to the last one if it continues that. */
OW_INLINE void ow_builder_add_move(ow_path_builder *builder, ow_move move)
{
    if (!ow_move_count(move))
        return;
    if (ow_builder_is_heading(builder, ow_move_direction(move)))
        builder->moves.items[builder->moves.count - 1] += ow_move_make(0, ow_move_count(move));
    else if (!OW_PUSH(&builder->moves, move))
        ow_work_fail(builder->work, OW_NO_MEMORY);
}

/* Adds a leg. It is joined to the last one if they are in line. */
void ow_builder_add_leg(ow_path_builder *builder, ow_cell leg);

/* For a path that was written from its end: puts its runs or legs in walking order. */
void ow_builder_reverse(ow_path_builder *builder);

/* Keeps only the path's first steps or legs. True if there were more. */
bool ow_builder_truncate(ow_path_builder *builder, uint32_t steps);

/* Points a path at its moves or legs, which begin so far into the builder's. */
OW_INLINE void ow_builder_point_at(const ow_path_builder *builder, ow_path *path, size_t offset)
{
    if (path->move_count)
        path->moves = builder->moves.items + offset;
    if (path->leg_count)
        path->legs = builder->legs.items + offset;
}

/* The path, which borrows from the builder until that next grows. Its goal and steps are not filled
 * in. It is empty if memory ran out, since with a run missing it could lead off the map. */
ow_path ow_builder_path(const ow_path_builder *builder, ow_cell start);
