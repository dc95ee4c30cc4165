/* Finding where a unit is on its walk, and changing a walk that is under way.
 *
 * A walk is a row of segments: a lead from where the unit stood to the path's start, and then
 * each step or leg. Time gives a distance along them, in millionths of a cell, and the position
 * is interpolated within a segment. Every client library repeats this arithmetic and must get
 * the same result, so its rounding may not change. */
#include "path/walk.h"
#include "path/run_writer.h"
#include "path/segment.h"

#include <assert.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static double length_of(int64_t x, int64_t y)
{
    return sqrt((double)(x * x + y * y));
}

static uint64_t lead_length(const ow_walk *walk)
{
    return (uint64_t)length_of(walk->lead_x, walk->lead_y);
}

/* The length of each segment of a stretch, and their number: a run has one for each step, and a
 * leg is one. */
static uint64_t segment_length(const ow_walk *walk, size_t stretch, uint32_t *count)
{
    const ow_path *path = &walk->path;
    *count = path->move_count ? ow_move_count(path->moves[stretch]) : 1;
    if (!path->move_count)
        return (uint64_t)(OW_CELL_LENGTH * length_of(path->legs[stretch].x, path->legs[stretch].y));
    if (!ow_direction_is_diagonal(ow_move_direction(path->moves[stretch])))
        return OW_CELL_LENGTH;
    return ow_walk_diagonal(walk);
}

uint64_t ow_walk_length(const ow_walk *walk)
{
    uint64_t length = lead_length(walk);
    for (size_t i = 0; i < ow_path_stretches(&walk->path); i++) {
        uint32_t count = 0;
        uint64_t each = segment_length(walk, i, &count);
        length += each * count;
    }
    return length;
}

static bool is_within(int32_t x, int32_t y, int32_t most)
{
    return x >= -most && x <= most && y >= -most && y <= most;
}

static ow_status check_number(const char *name, uint64_t number, ow_error *error)
{
    if (number <= OW_MAX_WALK_NUMBER)
        return OW_OK;
    return OW_FAIL(error, OW_TOO_LARGE, "a walk's %s must be below 2^53, and is %" PRIu64, name,
                   number);
}

ow_status ow_walk_check(const ow_walk *walk, ow_error *error)
{
    OW_TRY(ow_path_check(&walk->path, error));
    if (walk->diagonal && (walk->diagonal < OW_CELL_LENGTH || walk->diagonal > 2 * OW_CELL_LENGTH))
        return OW_FAIL(error, OW_MALFORMED, "diagonal: %" PRIu32 " is not from 1000000 to 2000000",
                       walk->diagonal);
    if (!is_within(walk->lead_x, walk->lead_y, OW_CELL_LENGTH))
        return OW_FAIL(error, OW_MALFORMED, "the lead is more than a cell from the path's start");
    for (size_t i = 0; i < walk->path.leg_count; i++) {
        if (!is_within(walk->path.legs[i].x, walk->path.legs[i].y, OW_MAX_WALK_LEG))
            return OW_FAIL(error, OW_TOO_LARGE, "leg %zu is past a walk's limit of %d cells", i + 1,
                           OW_MAX_WALK_LEG);
    }
    OW_TRY(check_number("start_time", walk->start_time, error));
    OW_TRY(check_number("offset", walk->offset, error));
    return check_number("length", ow_walk_length(walk), error);
}

static uint64_t time_to_cover(const ow_walk *walk, uint64_t length)
{
    if (walk->offset >= length)
        return 0;
    return walk->speed ? (length - walk->offset + walk->speed - 1) / walk->speed : OW_NEVER;
}

uint64_t ow_walk_arrival(const ow_walk *walk)
{
    uint64_t duration = time_to_cover(walk, ow_walk_length(walk));
    return duration > OW_MAX_WALK_NUMBER - walk->start_time ? OW_NEVER
                                                            : walk->start_time + duration;
}

static uint64_t distance_at(const ow_walk *walk, uint64_t time)
{
    uint64_t length = ow_walk_length(walk), elapsed = time - OW_MIN(time, walk->start_time);
    elapsed = OW_MIN(elapsed, time_to_cover(walk, length));
    return OW_MIN(walk->offset + elapsed * walk->speed, length);
}

static ow_segment segment_at(const ow_walk *walk, uint64_t distance)
{
    const ow_path *path = &walk->path;
    ow_segment s = {OW_SEGMENT_LEAD, path->start, path->start, lead_length(walk), distance, 0};
    if (s.along < s.length)
        return s;
    s.along -= s.length;
    for (size_t i = 0; i < ow_path_stretches(path); i++) {
        uint32_t count = 0;
        s.length = segment_length(walk, i, &count);
        uint32_t passed = (uint32_t)OW_MIN(s.along / s.length, count);
        ow_cell each =
            path->move_count ? ow_direction_step(ow_move_direction(path->moves[i])) : path->legs[i];
        s.from = ow_cell_add(s.from, (ow_cell){each.x * (int32_t)passed, each.y * (int32_t)passed});
        s.along -= passed * s.length;
        s.steps_before += passed;
        if (passed < count) {
            s.kind = path->move_count ? OW_SEGMENT_STEP : OW_SEGMENT_LEG;
            s.to = ow_cell_add(s.from, each);
            return s;
        }
    }
    return (ow_segment){OW_SEGMENT_ARRIVED, path->goal, path->goal, 1, 0, path->steps};
}

static int64_t interpolate(int64_t from, int64_t to, const ow_segment *s)
{
    assert(s->along < s->length);
    return from + (int64_t)((double)(to - from) * (double)s->along / (double)s->length);
}

/* The cell that holds a position. It is clamped, since a lead can lie beyond a cell's range. */
static int32_t cell_under(int64_t position)
{
    int64_t shifted = position + OW_CELL_LENGTH / 2;
    int64_t cell = shifted / OW_CELL_LENGTH - (shifted % OW_CELL_LENGTH < 0);
    return (int32_t)OW_MAX(OW_MIN(cell, INT32_MAX), INT32_MIN);
}

/* Where a new path should start for a unit part way along a leg: its own cell until it has
 * passed that centre, and then the next cell that the leg enters, which is known to be free.
 * Turning back to the centre would hold a unit in place for as long as its player kept clicking. */
static ow_cell join_within_leg(const ow_segment *s, const ow_place *place)
{
    int64_t dx = s->to.x - s->from.x, dy = s->to.y - s->from.y;
    ow_cell cell = place->cell;
    int64_t past = llabs(dx) >= llabs(dy) ? (place->x - ow_centre(cell.x)) * dx
                                          : (place->y - ow_centre(cell.y)) * dy;
    return past <= 0 ? cell : ow_leg_next_cell(s->from, s->to, cell);
}

ow_place ow_walk_locate(const ow_walk *walk, uint64_t time, ow_segment *s)
{
    ow_place place = {.distance = distance_at(walk, time)};
    *s = segment_at(walk, place.distance);
    bool lead = s->kind == OW_SEGMENT_LEAD;
    place.x = interpolate(ow_centre(s->from.x) + (lead ? walk->lead_x : 0), ow_centre(s->to.x), s);
    place.y = interpolate(ow_centre(s->from.y) + (lead ? walk->lead_y : 0), ow_centre(s->to.y), s);
    place.steps = s->steps_before;
    place.cell = (ow_cell){cell_under(place.x), cell_under(place.y)};
    place.next = s->to;
    place.join = s->along ? s->to : s->from;
    if (s->along && s->kind == OW_SEGMENT_LEG)
        place.join = join_within_leg(s, &place);
    place.arrived = s->kind == OW_SEGMENT_ARRIVED;
    return place;
}

ow_place ow_walk_at(const ow_walk *walk, uint64_t time)
{
    ow_segment s;
    return ow_walk_locate(walk, time, &s);
}

const ow_walk *ow_walk_in_force(const ow_walk *walks, size_t count, uint64_t time)
{
    const ow_walk *best = NULL;
    for (size_t i = 0; i < count; i++) {
        if (walks[i].start_time <= time && (!best || walks[i].sequence > best->sequence))
            best = &walks[i];
    }
    return best;
}

/* Makes `changed` the walk's successor, which takes over at `time`. */
static ow_status begin_change(const ow_walk *walk, uint64_t time, ow_walk *changed, ow_error *error)
{
    OW_TRY(ow_walk_check(walk, error));
    if (time > OW_MAX_WALK_NUMBER)
        return OW_FAIL(error, OW_INVALID, "the time must be below 2^53");
    if (walk->sequence == UINT32_MAX)
        return OW_FAIL(error, OW_TOO_LARGE, "the walk's sequence can go no higher");
    *changed = *walk;
    changed->sequence++;
    changed->start_time = OW_MAX(time, walk->start_time);
    return OW_OK;
}

ow_status ow_walk_set_speed(ow_walk *walk, uint64_t time, uint32_t speed, ow_error *error)
{
    ow_walk changed;
    OW_TRY(begin_change(walk, time, &changed, error));
    changed.offset = distance_at(walk, time);
    changed.speed = speed;
    *walk = changed;
    return OW_OK;
}

/* Puts the step that the unit is taking in front of its new path. Using a lead instead would
 * measure the rest of a diagonal step differently from `diagonal`, and so change the unit's
 * speed. */
static ow_status put_step_first(ow_path *path, const ow_segment *step, uint32_t *storage,
                                size_t capacity, size_t *count, ow_error *error)
{
    assert(step->kind == OW_SEGMENT_STEP && !path->leg_count);
    unsigned direction = ow_direction_toward(step->to.x - step->from.x, step->to.y - step->from.y);
    bool merges = path->move_count && ow_move_direction(path->moves[0]) == direction;
    ow_move first = ow_move_make(direction, 1 + (merges ? ow_move_count(path->moves[0]) : 0));
    OW_TRY(ow_check_step_count((uint64_t)path->steps + 1, error));
    OW_TRY(ow_report_size(path->move_count + !merges, capacity, count, error));
    if (path->move_count)
        memmove(storage + !merges, path->moves, path->move_count * sizeof *storage);
    storage[0] = first;
    *path = (ow_path){step->from, path->goal, path->steps + 1, storage, *count, NULL, 0};
    return OW_OK;
}

ow_status ow_walk_splice(ow_walk *walk, uint64_t time, const ow_path *path, uint32_t *storage,
                         size_t capacity, size_t *count, ow_error *error)
{
    ow_walk changed;
    ow_segment s;
    OW_TRY(begin_change(walk, time, &changed, error));
    ow_place place = ow_walk_locate(walk, time, &s);
    if (!ow_same_cell(path->start, place.join))
        return OW_FAIL(error, OW_INVALID, "the new path starts at %d,%d, and must start at %d,%d",
                       path->start.x, path->start.y, place.join.x, place.join.y);

    bool mid_step = s.kind == OW_SEGMENT_STEP && s.along && !path->leg_count;
    changed.path = *path;
    changed.offset = mid_step ? s.along : 0;
    changed.lead_x = mid_step ? 0 : (int32_t)(place.x - ow_centre(place.join.x));
    changed.lead_y = mid_step ? 0 : (int32_t)(place.y - ow_centre(place.join.y));
    OW_TRY(ow_walk_check(&changed, error));
    OW_TRY(mid_step ? put_step_first(&changed.path, &s, storage, capacity, count, error)
                    : ow_path_copy(&changed.path, storage, capacity, count, error));
    *walk = changed;
    return OW_OK;
}

ow_status ow_walk_stop(ow_walk *walk, uint64_t time, uint32_t *storage, ow_error *error)
{
    OW_TRY(ow_walk_check(walk, error));
    ow_cell join = ow_walk_at(walk, time).join;
    size_t count = 0;
    return ow_walk_splice(walk, time, &(ow_path){.start = join, .goal = join}, storage, 1, &count,
                          error);
}
