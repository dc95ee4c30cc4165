/* Putting members in the timetable, and taking them out. No two stays in it ever clash. */
#include "search/plan/planning.h"

enum {
    AWAITED_STEPS = 4, /* for which others would rather keep off the cell of an unplanned member */
};

typedef enum action {
    ADD,
    ADD_OVER_HOLDS,
    ADD_OVER_ROUTES,
    CANCEL,
} action;

/* A hold is only a courtesy, since its member's route is checked when that is planned. */
// NOLINTNEXTLINE(misc-no-recursion): an eviction books a hold, which moves nobody
static void displace(ow_planning *p, uint32_t member)
{
    if (p->movers[member].standing == OW_PLANNED)
        ow_evict(p, member);
    else
        ow_unbook(p, member);
}

// NOLINTNEXTLINE(misc-no-recursion): as above
OW_INLINE bool apply(ow_planning *p, action what, uint32_t site, const ow_stay *stay)
{
    if (what == CANCEL) {
        ow_timetable_cancel(p->table, site, stay);
        return true;
    }
    for (const ow_stay *met; (met = ow_timetable_clash(p->table, site, stay));) {
        if (what == ADD || met->owner == OW_FIXED || met->owner == stay->owner ||
            (what == ADD_OVER_HOLDS && p->movers[met->owner].standing == OW_PLANNED) ||
            p->work->status != OW_OK)
            return false;
        displace(p, met->owner);
    }
    ow_timetable_add(p->table, site, stay);
    return true;
}

static ow_stay entering_by(const ow_mover *mover, ow_timed_step step, uint32_t member)
{
    if (step.direction == OW_NO_DIRECTION)
        return ow_exclusive_stay(-INFINITY, INFINITY, member);
    return (ow_stay){
        step.begin, step.begin + ow_step_takes(mover, step.direction), INFINITY,   INFINITY,
        member,     (uint8_t)ow_direction_opposite(step.direction),    OW_ANY_SIDE};
}

static ow_stay leaving_by(const ow_mover *mover, ow_stay stay, ow_timed_step step)
{
    stay.leaving = step.begin;
    stay.left = step.begin + ow_step_takes(mover, step.direction);
    stay.to = (uint8_t)step.direction;
    return stay;
}

ow_stay ow_hold_of(const ow_planning *p, uint32_t member)
{
    const ow_mover *mover = &p->movers[member];
    return leaving_by(mover, entering_by(mover, mover->underway, member),
                      (ow_timed_step){ow_join_time(mover) + mover->extra_hold, OW_NO_DIRECTION});
}

/* Applies an action to each stay of a member's hold or route, until one fails. */
// NOLINTNEXTLINE(misc-no-recursion): as above
static bool apply_to_all(ow_planning *p, action what, uint32_t member, bool is_hold)
{
    const ow_mover *mover = &p->movers[member];
    const ow_timed_step *steps =
        is_hold ? &mover->underway : p->scratch->steps.items + mover->route.first;
    size_t count = is_hold ? mover->underway.direction != OW_NO_DIRECTION : mover->route.count;
    ow_pos pos = mover->origin;
    ow_stay stay = ow_exclusive_stay(-INFINITY, INFINITY, member);
    ow_work_add_overhead(p->work, 1 + count / 2);
    for (size_t i = 0; i < count; i++) {
        stay = leaving_by(mover, stay, steps[i]);
        ow_stay crossing = ow_exclusive_stay(stay.leaving, stay.left, member);
        if (!apply(p, what, ow_cell_site(p->table, pos), &stay) ||
            (ow_direction_is_diagonal(stay.to) &&
             !apply(p, what, ow_square_site(p->table, pos, stay.to), &crossing)))
            return false;
        pos = ow_pos_advance(pos, stay.to, 1);
        stay = entering_by(mover, steps[i], member);
    }
    stay = is_hold ? ow_hold_of(p, member) : stay;
    return apply(p, what, ow_cell_site(p->table, pos), &stay);
}

// NOLINTNEXTLINE(misc-no-recursion): as above
void ow_unbook(ow_planning *p, uint32_t member)
{
    ow_mover *mover = &p->movers[member];
    assert(mover->standing != OW_KEEPING);
    if (mover->standing != OW_UNPLANNED)
        apply_to_all(p, CANCEL, member, mover->standing == OW_HOLDING);
    mover->standing = OW_UNPLANNED;
}

// NOLINTNEXTLINE(misc-no-recursion): as above
bool ow_book_hold(ow_planning *p, uint32_t member)
{
    ow_mover *mover = &p->movers[member];
    ow_site_of(p, mover->join)->awaited_until =
        (float)(ow_join_time(mover) + AWAITED_STEPS * mover->takes[0]);
    /* Two that evict each other by turns must at last leave one of them time to get away. */
    for (uint32_t extra = mover->evictions * mover->evictions / 2;; extra /= 2) {
        mover->standing = OW_HOLDING;
        mover->extra_hold = extra * mover->takes[0];
        if (apply_to_all(p, ADD, member, true))
            return true;
        ow_unbook(p, member);
        if (!extra)
            return false;
    }
}

bool ow_book_route(ow_planning *p, uint32_t member, ow_route_span route, bool may_evict)
{
    ow_mover *mover = &p->movers[member];
    assert(mover->standing == OW_UNPLANNED);
    mover->standing = OW_PLANNED;
    mover->route = route;
    mover->end = mover->origin;
    for (size_t i = 0; i < route.count; i++)
        mover->end =
            ow_pos_advance(mover->end, p->scratch->steps.items[route.first + i].direction, 1);
    if (apply_to_all(p, may_evict ? ADD_OVER_ROUTES : ADD_OVER_HOLDS, member, false))
        return true;
    ow_unbook(p, member);
    return false;
}

// NOLINTNEXTLINE(misc-no-recursion): as above
void ow_evict(ow_planning *p, uint32_t member)
{
    assert(p->movers[member].standing == OW_PLANNED);
    ow_unbook(p, member);
    p->movers[member].evictions++;
    ow_book_hold(p, member);
    p->evictions++;
    if (!OW_PUSH(&p->scratch->to_do, member))
        ow_planning_run_out_of_memory(p);
}

bool ow_steps_are_free(ow_planning *p, const ow_mover *mover, ow_pos from,
                       const ow_timed_step *steps, size_t count)
{
    ow_work_add_overhead(p->work, count / 2);
    for (size_t i = 0; i < count; i++) {
        unsigned direction = steps[i].direction;
        if (direction == OW_NO_DIRECTION)
            continue;
        ow_stay stay = entering_by(mover, i ? steps[i - 1] : steps[i], OW_FIXED);
        stay = leaving_by(mover, stay, steps[i]);
        ow_stay crossing = ow_exclusive_stay(stay.leaving, stay.left, OW_FIXED);
        if ((i && ow_timetable_clash(p->table, ow_cell_site(p->table, from), &stay)) ||
            (ow_direction_is_diagonal(direction) &&
             ow_timetable_clash(p->table, ow_square_site(p->table, from, direction), &crossing)))
            return false;
        from = ow_pos_advance(from, direction, 1);
    }
    return true;
}

/* Fixed stays that clash, as those of units that overlap do, become one that covers them all. */
void ow_book_fixed(ow_planning *p, uint32_t site, ow_stay stay)
{
    for (const ow_stay *met;
         (met = ow_timetable_clash(p->table, site, &stay)) && ow_work_may_continue(p->work);) {
        if (met->owner != OW_FIXED) {
            displace(p, met->owner);
            continue;
        }
        stay = ow_exclusive_stay(OW_MIN(stay.entering, met->entering), OW_MAX(stay.left, met->left),
                                 OW_FIXED);
        ow_timetable_remove(p->table, site, met);
    }
    ow_timetable_add(p->table, site, &stay);
}
