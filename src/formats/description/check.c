/* Building a description's path from its moves, legs or points, and checking all else that it
 * states against that path. */
#include "formats/description/check.h"

#include "base/error.h"
#include "path/grid.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

static ow_status check_end(const char *name, ow_cell stated, ow_cell actual, ow_error *error)
{
    if (ow_same_cell(stated, actual))
        return OW_OK;
    return OW_FAIL(error, OW_MALFORMED, "%s is %d,%d, but the path %s at %d,%d", name, stated.x,
                   stated.y, *name == 's' ? "begins" : "ends", actual.x, actual.y);
}

static ow_status check_points(const ow_stated_path *c, const ow_path *path, ow_error *error)
{
    assert(c->points && c->listed_points > 0);
    const char *form = c->moves ? "moves" : "legs";
    for (ow_cursor at = {path, path->start}; ow_cursor_step(&at) && at.steps < c->listed_points;) {
        ow_cell point = c->points[at.steps];
        if (!ow_same_cell(point, at.cell))
            return OW_FAIL(error, OW_MALFORMED,
                           "step %" PRIu32 ": the %s lead to %d,%d, but the points to %d,%d",
                           at.steps, form, at.cell.x, at.cell.y, point.x, point.y);
    }
    if (c->listed_points == (size_t)path->steps + 1)
        return OW_OK;
    return OW_FAIL(
        error, OW_MALFORMED, "step %zu: the %s take %" PRIu32 " steps, but the points take %zu",
        OW_MIN(c->listed_points, (size_t)path->steps + 1), form, path->steps, c->listed_points - 1);
}

static ow_status build_path(const ow_stated_path *c, ow_y_axis y_axis, ow_arena *arena,
                            ow_path *path, ow_error *error)
{
    size_t room = c->moves ? strlen(c->moves) : c->listed_points;
    ow_move *moves = ow_arena_array(arena, room, sizeof *moves);
    if (!moves)
        return OW_FAIL_MEMORY(error);
    *path = (ow_path){.start = c->points ? c->points[0] : c->start,
                      .moves = moves,
                      .legs = c->legs,
                      .leg_count = c->leg_count};
    if (!c->moves && !c->legs)
        return ow_path_from_cells(c->points, c->listed_points, path, moves, room, &room, error);
    if (c->moves)
        OW_TRY(ow_moves_parse(c->moves, y_axis, moves, room, &path->move_count, error));
    OW_TRY(ow_path_complete(path, error));
    return c->points ? check_points(c, path, error) : OW_OK;
}

static bool is_on_grid(const ow_description *d, ow_cell cell)
{
    return (!d->cols || (cell.x >= 0 && (uint32_t)cell.x < d->cols)) &&
           (!d->rows || (cell.y >= 0 && (uint32_t)cell.y < d->rows));
}

static ow_status check_on_grid(const ow_description *d, ow_error *error)
{
    ow_cursor at = {&d->path, d->path.start};
    while (is_on_grid(d, at.cell)) {
        if (!(d->cols || d->rows) || !ow_cursor_step(&at))
            return OW_OK;
    }
    return OW_FAIL(error, OW_MALFORMED,
                   "step %" PRIu32 ": %d,%d is off the grid of %" PRIu32 " x %" PRIu32, at.steps,
                   at.cell.x, at.cell.y, d->cols, d->rows);
}

ow_status ow_check_hexagon_steps(const ow_path *path, ow_grid grid, ow_error *error)
{
    if (grid == OW_GRID_SQUARE)
        return OW_OK;
    if (path->leg_count)
        return OW_FAIL(error, OW_MALFORMED, "path.legs: a path on hexagons has only steps");
    ow_cell from = path->start;
    for (ow_cursor at = {path, from}; ow_cursor_step(&at); from = at.cell) {
        unsigned direction = ow_direction_toward(at.cell.x - from.x, at.cell.y - from.y);
        if (!ow_directions_have(ow_grid_sides(grid, from), direction))
            return OW_FAIL(error, OW_MALFORMED,
                           "step %" PRIu32 ": the hexagons %d,%d and %d,%d share no side", at.steps,
                           from.x, from.y, at.cell.x, at.cell.y);
    }
    return OW_OK;
}

static ow_status cross_check(const ow_stated_path *c, ow_arena *arena, ow_description *d,
                             ow_error *error)
{
    if (!c->points && !c->moves && !c->legs)
        return OW_FAIL(error, OW_VALUE, "path: expected points, moves or legs");
    if (!c->points && !c->has_start)
        return OW_FAIL(error, OW_VALUE, "start: it is needed, as the path has no points");
    if (c->points && !c->listed_points)
        return OW_FAIL(error, OW_MALFORMED, "path.points: a path has at least one");
    if (c->points && c->has_start)
        OW_TRY(check_end("start", c->start, c->points[0], error));
    OW_TRY(build_path(c, d->geometry.y_axis, arena, &d->path, error));
    if (c->has_count && c->point_count != (uint64_t)d->path.steps + 1)
        return OW_FAIL(error, OW_MALFORMED,
                       "path.point_count is %" PRIu64 ", but the path has %" PRIu32 " points",
                       c->point_count, d->path.steps + 1);
    if (c->has_goal)
        OW_TRY(check_end("goal", c->goal, d->path.goal, error));
    OW_TRY(ow_check_hexagon_steps(&d->path, d->geometry.grid, error));
    return check_on_grid(d, error);
}

ow_status ow_stated_path_check(const ow_stated_path *c, ow_arena *arena, ow_description *d,
                               ow_error *error)
{
    ow_status status = cross_check(c, arena, d, error);
    /* The usual mistake is to leave out y_axis, so say if that alone is the cause. */
    ow_description flipped = *d;
    flipped.geometry.y_axis = OW_Y_DOWN;
    if (status == OW_MALFORMED && !c->has_axis && cross_check(c, arena, &flipped, NULL) == OW_OK)
        ow_error_prefix(
            error, "the moves fit only if grid.y_axis is \"down\", and it is up unless given: ");
    return status;
}
