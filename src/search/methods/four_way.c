#include "search/methods/four_way.h"

#include <string.h>

/* Whether a run is legal, and every cell that it enters has this weight. */
static bool run_weighs(ow_space *space, ow_pos from, unsigned direction, int steps, uint32_t weight)
{
    ow_move run = ow_move_make(direction, steps);
    bool fits =
        ow_lines_run_is_clear(&space->lines, from, run) && ow_run_is_unbarred(space, from, run);
    for (int step = 1; fits && !ow_space_is_uniform(space) && step <= steps; step++)
        fits = !ow_work_has_failed(space->work) &&
               ow_space_weight(space, ow_pos_advance(from, direction, step)) == weight;
    return fits;
}

/* Adds two straight runs in place of as many diagonal steps, if they cost the same. */
static bool add_l_shape(const ow_query *query, ow_pos from, unsigned first, unsigned second,
                        int steps)
{
    ow_space *space = query->space;
    uint32_t weight =
        ow_space_weight(space, ow_pos_advance(ow_pos_advance(from, first, 1), second, 1));
    if (!run_weighs(space, from, first, steps, weight) ||
        !run_weighs(space, ow_pos_advance(from, first, steps), second, steps, weight))
        return false;
    ow_builder_add_move(query->builder, ow_move_make(first, steps));
    ow_builder_add_move(query->builder, ow_move_make(second, steps));
    return true;
}

/* Covers the diagonal with L shapes, halving their size while they do not fit. */
static bool replace_diagonal(const ow_query *query, ow_pos from, ow_move move, ow_move following)
{
    unsigned diagonal = ow_move_direction(move);
    unsigned one = diagonal - 1, other = (diagonal + 1) & 7;
    int left = (int)ow_move_count(move);
    for (int steps = left; steps;) {
        /* Go on as before if that is a choice, and otherwise end facing the next run. */
        bool swap =
            ow_builder_is_heading(query->builder, other) ||
            (!ow_builder_is_heading(query->builder, one) && ow_move_direction(following) == one);
        unsigned first = swap ? other : one, second = swap ? one : other;
        if (add_l_shape(query, from, first, second, steps) ||
            add_l_shape(query, from, second, first, steps)) {
            from = ow_pos_advance(from, diagonal, steps);
            left -= steps;
            steps = OW_MIN(left, steps * 2);
        } else {
            steps /= 2;
        }
    }
    return !left;
}

/* The new path is written after the old one, and then moved down over it. */
bool ow_make_four_way(const ow_query *query)
{
    ow_path_builder *builder = query->builder;
    size_t first = builder->first_move,
           end = first + ow_builder_path(builder, (ow_cell){0}).move_count;
    bool replaced = true;
    ow_pos pos = query->start;
    ow_builder_begin(builder);
    for (size_t i = first; i < end && !ow_work_has_failed(builder->work); i++) {
        ow_move move = builder->moves.items[i];
        ow_move following = builder->moves.items[OW_MIN(i + 1, end - 1)];
        if (ow_direction_is_diagonal(ow_move_direction(move)))
            replaced &= replace_diagonal(query, pos, move, following);
        else
            ow_builder_add_move(builder, move);
        pos = ow_pos_advance(pos, ow_move_direction(move), (int32_t)ow_move_count(move));
    }
    size_t written = builder->moves.count - builder->first_move;
    if (written)
        memmove(builder->moves.items + first, builder->moves.items + builder->first_move,
                written * sizeof(ow_move));
    builder->first_move = first;
    builder->moves.count = first + written;
    return replaced;
}
