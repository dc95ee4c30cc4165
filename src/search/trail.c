#include "search/trail.h"

#include <string.h>

void ow_trail_reverse(ow_trail *trail)
{
    ow_move *moves = trail->moves.items;
    for (size_t low = trail->first, high = trail->moves.count; low + 1 < high; low++, high--) {
        ow_move move = moves[low];
        moves[low] = moves[high - 1];
        moves[high - 1] = move;
    }
    ow_cell *legs = trail->legs.items;
    for (size_t low = trail->first_leg, high = trail->legs.count; low + 1 < high; low++, high--) {
        ow_cell leg = legs[low];
        legs[low] = legs[high - 1];
        legs[high - 1] = leg;
    }
}

void ow_trail_add_leg(ow_trail *trail, ow_cell leg)
{
    ow_cell *last =
        trail->legs.count > trail->first_leg ? &trail->legs.items[trail->legs.count - 1] : NULL;
    if (last && last->x * leg.y == last->y * leg.x && last->x * leg.x + last->y * leg.y > 0)
        *last = ow_cell_add(*last, leg);
    else if (!OW_PUSH(&trail->legs, leg))
        ow_meter_fail(trail->meter, OW_NO_MEMORY);
}

bool ow_trail_cut(ow_trail *trail, uint32_t steps)
{
    if (trail->legs.count - trail->first_leg > steps) {
        trail->legs.count = trail->first_leg + steps;
        return true;
    }
    for (size_t i = trail->first; i < trail->moves.count; i++) {
        ow_move move = trail->moves.items[i];
        if (ow_move_count(move) > steps) {
            trail->moves.count = i;
            ow_trail_add(trail, ow_move_direction(move), steps);
            return true;
        }
        steps -= ow_move_count(move);
    }
    return false;
}

ow_path ow_trail_path(const ow_trail *trail, ow_cell start)
{
    ow_path path = {.start = start,
                    .move_count = trail->moves.count - trail->first,
                    .leg_count = trail->legs.count - trail->first_leg};
    path.moves = path.move_count ? trail->moves.items + trail->first : NULL;
    path.legs = path.leg_count ? trail->legs.items + trail->first_leg : NULL;
    return path;
}

void ow_trail_free(ow_trail *trail)
{
    free(trail->moves.items);
    free(trail->legs.items);
}

static bool run_is_clear(ow_view *view, ow_spot from, unsigned direction, int steps)
{
    ow_spot to = ow_spot_advance(from, direction, steps);
    if (from.y == to.y)
        return ow_line_is_clear(ow_view_line(view, OW_ROWS, from.y), OW_MIN(from.x, to.x),
                                OW_MAX(from.x, to.x));
    return ow_line_is_clear(ow_view_line(view, OW_COLUMNS, from.x), OW_MIN(from.y, to.y),
                            OW_MAX(from.y, to.y));
}

static bool add_elbow(ow_trail *trail, ow_view *view, ow_spot from, unsigned first, unsigned second,
                      int steps)
{
    if (!run_is_clear(view, ow_spot_advance(from, first, 1), first, steps - 1) ||
        !run_is_clear(view, ow_spot_advance(from, first, steps), second, steps))
        return false;
    ow_trail_add(trail, first, (uint32_t)steps);
    ow_trail_add(trail, second, (uint32_t)steps);
    return true;
}

static void square_diagonal(ow_trail *trail, ow_view *view, ow_spot from, ow_move move,
                            ow_move following)
{
    unsigned diagonal = ow_move_direction(move);
    unsigned one = diagonal - 1, other = (diagonal + 1) & 7;
    for (int left = (int)ow_move_count(move), steps = left; left && steps;) {
        /* Go on as before if that is a choice, and otherwise end facing the next run. */
        size_t count = trail->moves.count;
        unsigned last =
            count > trail->first ? ow_move_direction(trail->moves.items[count - 1]) : diagonal;
        bool swap = last == other || (last != one && ow_move_direction(following) == one);
        unsigned first = swap ? other : one, second = swap ? one : other;
        if (add_elbow(trail, view, from, first, second, steps) ||
            add_elbow(trail, view, from, second, first, steps)) {
            from = ow_spot_advance(from, diagonal, steps);
            left -= steps;
            steps = OW_MIN(left, steps * 2);
        } else {
            steps /= 2;
        }
    }
}

void ow_trail_square(ow_trail *trail, ow_view *view, ow_spot start)
{
    size_t first = trail->first, end = trail->moves.count;
    ow_trail_begin(trail);
    for (size_t i = first; i < end; i++) {
        ow_move move = trail->moves.items[i];
        if (ow_direction_is_diagonal(ow_move_direction(move)))
            square_diagonal(trail, view, start, move, trail->moves.items[OW_MIN(i + 1, end - 1)]);
        else
            ow_trail_add(trail, ow_move_direction(move), ow_move_count(move));
        start = ow_spot_advance(start, ow_move_direction(move), (int32_t)ow_move_count(move));
    }
    size_t written = trail->moves.count - end;
    if (written)
        memmove(trail->moves.items + first, trail->moves.items + end, written * sizeof(ow_move));
    trail->first = first;
    trail->moves.count = first + written;
}
