#include "search/world/leg.h"

#include "path/segment.h"
#include "search/world/ray.h"
#include "search/world/steps.h"

#include <math.h>

/* A leg is a straight step at each side that it crosses, and a diagonal one at each corner. */
static bool is_unbarred(ow_space *space, ow_cell from, ow_cell to)
{
    for (ow_cell at = from, next; !ow_same_cell(at, to); at = next) {
        next = ow_leg_next_cell(from, to, at);
        ow_move step = ow_move_make(ow_direction_toward(next.x - at.x, next.y - at.y), 1);
        if (!ow_run_is_unbarred(space, ow_pos_of(at), step))
            return false;
    }
    ow_work_add_overhead(space->work, (uint64_t)(abs(to.x - from.x) + abs(to.y - from.y)) / 4);
    return true;
}

bool ow_leg_is_clear(ow_space *space, ow_pos from, ow_pos to)
{
    ow_ray r = ow_ray_between(from, to);
    ow_work_add_overhead(space->work, (uint64_t)r.drift / 4 + (uint64_t)r.length / 256);
    /* From the far end: Theta* has just found a leg like this clear, so a wall is likeliest there.
     */
    for (int across = r.drift; across >= 0; across--) {
        int first = 0, last = 0;
        ow_ray_span(&r, across, &first, &last);
        first += !across;
        int one = r.along + first * r.along_sign, other = r.along + last * r.along_sign;
        int index = r.across + across * r.across_sign;
        if (!ow_lines_may_get(&space->lines, r.axis, index))
            return false;
        const uint64_t *line = ow_lines_get_fit(&space->lines, r.axis, index);
        if (first <= last && !ow_fit_has_all(line, OW_MIN(one, other), OW_MAX(one, other)))
            return false;
    }
    return !space->is_barred || is_unbarred(space, ow_cell_of(from), ow_cell_of(to));
}

double ow_leg_length(ow_cell offset)
{
    return sqrt((double)offset.x * offset.x + (double)offset.y * offset.y);
}

double ow_leg_weight(ow_space *space, ow_pos from, ow_pos to)
{
    if (ow_space_is_uniform(space))
        return space->least_weight;
    ow_ray r = ow_ray_between(from, to);
    assert(r.length > 0);
    uint64_t total = 0;
    /* Bresenham's line. `offset` is how far the line is from the centre of the row or column
     * `across`, in units of which a cell has 2 x length. */
    for (int along = 1, across = 0, offset = 0; along <= r.length; along++) {
        ow_work_add_overhead(space->work, along % 8 == 0);
        if (ow_work_has_failed(space->work))
            break;
        offset += 2 * r.drift;
        if (offset > r.length) {
            offset -= 2 * r.length;
            across++;
        }
        uint32_t weight = ow_space_weight(space, ow_ray_pos(&r, along, across));
        uint32_t tied =
            offset == r.length ? ow_space_weight(space, ow_ray_pos(&r, along, across + 1)) : 0;
        total += OW_MAX(weight, tied);
    }
    return fmax((double)total / r.length, space->least_weight);
}
