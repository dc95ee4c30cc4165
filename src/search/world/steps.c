/* The steps where there are barriers, and why a step is illegal. */
#include "search/world/steps.h"

static ow_directions barred_over(ow_space *space, ow_box box)
{
    ow_work_add_overhead(space->work, ow_box_area(box) / OW_MARKS_PER_NODE);
    return ow_barriers_over(&space->barriers, box);
}

ow_directions ow_steps_barred(ow_space *space, ow_pos pos)
{
    if (!space->is_barred)
        return 0;
    return space->rules->size == 1 ? ow_barriers_at(&space->barriers, pos)
                                   : barred_over(space, ow_space_footprint(space, pos));
}

ow_directions ow_steps_past_barriers(ow_space *space, ow_pos pos, ow_corners corners)
{
    ow_directions here = ow_steps_barred(space, pos);
    if (space->rules->grid != OW_GRID_SQUARE)
        return ~here;
    ow_ways_round unbarred = {0};
    OW_EACH_BIT (first, OW_STRAIGHT_DIRECTIONS & ~here) {
        ow_directions onward = ~ow_steps_barred(space, ow_pos_advance(pos, (unsigned)first, 1));
        unbarred.before |= (unsigned)ow_directions_have(onward, (first + 2) % 8) << (first + 1);
        unbarred.after |= (unsigned)ow_directions_have(onward, (first + 6) % 8) << (first + 7) % 8;
    }
    ow_directions open = ow_open_neighbours(space, pos);
    return ~here & (OW_STRAIGHT_DIRECTIONS | ow_corners_allowed(corners, open, unbarred));
}

ow_directions ow_steps_in_past_barriers(ow_space *space, ow_pos pos)
{
    ow_directions steps = ow_steps_unbarred(space, pos);
    if (!barred_over(space, ow_box_grow((ow_box){pos, pos}, 1, space->rules->size, space->map)))
        return steps;
    OW_EACH_BIT (direction, steps) {
        ow_directions out = ow_steps_past_barriers(
            space, ow_pos_advance(pos, (unsigned)direction, 1), space->rules->corners);
        if (!ow_directions_have(out, ow_direction_opposite((unsigned)direction)))
            steps &= ~(1U << direction);
    }
    return steps;
}

ow_fault ow_step_fault(ow_space *space, ow_pos from, unsigned direction)
{
    ow_pos to = ow_pos_advance(from, direction, 1);
    if (ow_directions_have(ow_steps_out(space, from), direction))
        return OW_FAULT_NONE;
    if (!ow_directions_have(ow_directions_at(space->rules, from), direction))
        return OW_FAULT_DIRECTION;
    if (!ow_map_contains(space->map, ow_cell_of(to)))
        return OW_FAULT_OUT_OF_BOUNDS;
    bool barred = ow_directions_have(ow_steps_barred(space, from), direction);
    return barred || !ow_space_fits(space, to) ? OW_FAULT_BLOCKED : OW_FAULT_CORNER;
}

bool ow_run_is_unbarred(ow_space *space, ow_pos from, ow_move run)
{
    if (!space->is_barred)
        return true;
    unsigned direction = ow_move_direction(run);
    ow_work_add_overhead(space->work, ow_move_count(run) / 4);
    for (int32_t step = 0; step < (int32_t)ow_move_count(run); step++) {
        ow_pos pos = ow_pos_advance(from, direction, step);
        if (ow_work_has_failed(space->work) ||
            !ow_directions_have(ow_steps_past_barriers(space, pos, space->rules->corners),
                                direction))
            return false;
    }
    return true;
}
