#include "path/timeline/easing.h"

#include <math.h>

enum {
    /* A wider gap is a teleport, or a long outage, and is not eased. */
    WIDEST_GAP = 8 * OW_CELL_LENGTH,
};

static ow_motion look(const ow_timeline *timeline, size_t index, uint64_t time)
{
    const ow_walk *walk = &timeline->parts.items[index]->walk;
    ow_place place = ow_walk_at(walk, time);
    return (ow_motion){place.x, place.y, walk->speed};
}

static int64_t gap_at(const ow_easing *easing, int64_t whole, uint64_t time)
{
    if (time >= easing->until)
        return 0;
    uint64_t left = easing->until - OW_MAX(time, easing->from);
    return whole * (int64_t)left / (int64_t)(easing->until - easing->from);
}

static void take_jump(ow_easing *easing, uint64_t time, ow_motion before, ow_motion after)
{
    if (after.speed || before.speed)
        easing->speed = after.speed ? after.speed : before.speed;
    if (after.x == before.x && after.y == before.y)
        return;
    easing->x = before.x + gap_at(easing, easing->x, time) - after.x;
    easing->y = before.y + gap_at(easing, easing->y, time) - after.y;
    easing->from = easing->until = time;
    if (!easing->speed || llabs(easing->x) > WIDEST_GAP || llabs(easing->y) > WIDEST_GAP) {
        easing->until = 0;
        return;
    }
    /* At three quarters of its speed. With its own walking, and a clock that is catching up, it is
     * then drawn at under twice its speed. */
    uint64_t length = (uint64_t)sqrt((double)(easing->x * easing->x + easing->y * easing->y));
    easing->until += 4 * length / (3 * (uint64_t)easing->speed) + 1;
}

/* With the jumps of the walks that have begun since one was last added. */
static ow_easing easing_at(const ow_timeline *timeline, uint64_t time)
{
    ow_easing easing = timeline->easing;
    if (!easing.is_in_use)
        return easing;
    size_t last = ow_timeline_index_at(timeline, time);
    for (size_t i = ow_timeline_index_at(timeline, easing.added_at) + 1; i <= last; i++) {
        uint64_t start = timeline->parts.items[i]->walk.start_time;
        take_jump(&easing, start, look(timeline, i - 1, start), look(timeline, i, start));
    }
    return easing;
}

ow_motion ow_easing_before_add(ow_timeline *timeline, uint64_t now)
{
    timeline->easing = easing_at(timeline, now);
    timeline->easing.is_in_use = true;
    timeline->easing.added_at = now;
    return look(timeline, ow_timeline_index_at(timeline, now), now);
}

void ow_easing_after_add(ow_timeline *timeline, uint64_t now, ow_motion before)
{
    take_jump(&timeline->easing, now, before,
              look(timeline, ow_timeline_index_at(timeline, now), now));
}

void ow_timeline_drawn(const ow_timeline *timeline, uint64_t time, int64_t *x, int64_t *y)
{
    ow_place place = ow_timeline_at(timeline, time);
    ow_easing easing = easing_at(timeline, time);
    *x = place.x + gap_at(&easing, easing.x, time);
    *y = place.y + gap_at(&easing, easing.y, time);
}
