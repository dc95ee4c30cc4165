/* Planning by priority. A member that is boxed in evicts the one in its way, which is then
 * planned again. */
#include "search/plan/sipp.h"

enum {
    EVICTIONS_PER_MEMBER = 6,
    LEAST_EVICTIONS = 50,
    TRIES_TO_GET_OUT = 6,
    /* A wait is moved back by at most so many steps, and a first one lasts at most so many more. */
    FARTHEST_MERGE = 32,
    LONGEST_FIRST_WAIT = 2,
};

static double end_of(const ow_mover *mover, ow_timed_step step)
{
    return step.begin + ow_step_takes(mover, step.direction);
}

static double ready_for(const ow_mover *mover, const ow_timed_step *steps, size_t i)
{
    return i ? end_of(mover, steps[i - 1]) : OW_MIN(steps[0].begin, 0);
}

static bool waits_before(const ow_mover *mover, const ow_timed_step *steps, size_t i)
{
    return steps[i].begin > ready_for(mover, steps, i) + OW_INSTANT;
}

/* Tries setting out later on step `early`, so as to go on without the wait before step `late`. That
 * may end up to a tick later than it did, so the steps as far as the next wait are tried too. */
static bool move_wait_back(ow_planning *p, const ow_mover *mover, ow_route_span route, ow_pos from,
                           size_t early, size_t late)
{
    ow_timed_step *steps = p->scratch->steps.items + route.first;
    double time =
        ceil(steps[early].begin + steps[late].begin - ready_for(mover, steps, late) - OW_INSTANT);
    if (steps[early].begin < 0 || late - early > FARTHEST_MERGE ||
        (!early && time > LONGEST_FIRST_WAIT * mover->takes[0]))
        return false;
    p->scratch->trial.count = 0;
    if (!OW_RESERVE(&p->scratch->trial, route.count - early + 2))
        return ow_planning_run_out_of_memory(p);
    ow_timed_step *trial = p->scratch->trial.items;
    size_t count = 0, i = early;
    trial[count++] = early ? steps[early - 1] : (ow_timed_step){0, OW_NO_DIRECTION};
    for (; i < route.count; i++) {
        if (i > late && (waits_before(mover, steps, i) || fabs(time - steps[i].begin) < OW_INSTANT))
            break;
        trial[count++] = (ow_timed_step){time, steps[i].direction};
        time = end_of(mover, trial[count - 1]);
    }
    if (i < route.count && time > steps[i].begin + OW_INSTANT)
        return false;
    trial[count] = i < route.count ? steps[i] : steps[0];
    ow_pos before = early ? ow_pos_advance(from, steps[early - 1].direction, -1) : from;
    if (!ow_steps_are_free(p, mover, before, trial, count + (i < route.count)))
        return false;
    memcpy(steps + early, trial + 1, (count - 1) * sizeof *steps);
    return true;
}

/* Stopping and starting looks bad, and costs a walk each time. */
static void merge_waits(ow_planning *p, const ow_mover *mover, ow_route_span route)
{
    const ow_timed_step *steps = p->scratch->steps.items + route.first;
    ow_pos pos = mover->origin, stopped_on = pos;
    for (size_t i = 0, stop = 0; i < route.count; i++) {
        if (i && waits_before(mover, steps, i) &&
            !move_wait_back(p, mover, route, stopped_on, stop, i)) {
            stop = i;
            stopped_on = pos;
        }
        pos = ow_pos_advance(pos, steps[i].direction, 1);
    }
}

/* Evicts the next member to come over one's join cell. False if there is none. */
static bool make_way_for(ow_planning *p, const ow_mover *mover)
{
    uint32_t site = ow_cell_site(p->table, mover->join);
    uint32_t next = ow_stays_until(p->table, site, ow_join_time(mover));
    uint32_t owner =
        next < ow_site_at(p, site)->count ? ow_stays_of(p->table, site)[next].owner : OW_FIXED;
    if (owner == OW_FIXED || p->movers[owner].standing != OW_PLANNED)
        return false;
    ow_evict(p, owner);
    return true;
}

static bool search_and_book(ow_guide *guide, uint32_t member)
{
    ow_planning *p = guide->p;
    ow_mover *mover = &p->movers[member];
    bool may_push = p->evictions < (uint64_t)EVICTIONS_PER_MEMBER * p->count + LEAST_EVICTIONS;
    ow_sipp_result result = ow_sipp_search(guide, member, may_push);
    for (int tries = 0;
         may_push && tries < TRIES_TO_GET_OUT && (!result.has_route || result.is_hemmed_in) &&
         ow_planning_spend(p, 1) && make_way_for(p, mover);
         tries++)
        result = ow_sipp_search(guide, member, may_push);
    mover->has_a_way = ow_same_pos(guide->own.goal, mover->goal);
    if (!result.has_route)
        return false;
    merge_waits(p, mover, result.route);
    return ow_book_route(p, member, result.route, may_push);
}

/* With no work left to search with, it comes to rest as soon as it can. */
static bool stop(ow_planning *p, uint32_t member)
{
    const ow_mover *mover = &p->movers[member];
    ow_route_span route = {p->scratch->steps.count, mover->underway.direction != OW_NO_DIRECTION};
    return (OW_PUSH(&p->scratch->steps, mover->underway) || ow_planning_run_out_of_memory(p)) &&
           ow_book_route(p, member, route, false);
}

/* Those who share a goal go as one, or two groups would take turns at a door, unit by unit. */
static bool list_by_priority(ow_planning *p)
{
    ow_plan_scratch *scratch = p->scratch;
    ow_ranking *order = scratch->order.items;
    size_t count = 0;
    for (uint32_t i = 0; i < p->count; i++) {
        const ow_mover *mover = &p->movers[i], *leader = &p->movers[mover->leader];
        if (mover->standing != OW_KEEPING)
            order[count++] = (ow_ranking){{p->plan->members[i].group,
                                           ow_key_of_cost(leader->distance * leader->takes[0]),
                                           (uint64_t)mover->leader << 32 | mover->rank},
                                          i};
    }
    ow_sort_rankings(order, count, p->work);
    scratch->to_do.count = 0;
    while (count--) {
        if (!OW_PUSH(&scratch->to_do, order[count].item))
            return ow_planning_run_out_of_memory(p);
    }
    return true;
}

void ow_plan_by_priority(ow_planning *p)
{
    ow_guide guide = {p};
    if (!list_by_priority(p))
        return;
    while (p->scratch->to_do.count && ow_work_spend(p->work, 1)) {
        uint32_t member = p->scratch->to_do.items[--p->scratch->to_do.count];
        ow_unbook(p, member);
        ow_site_of(p, p->movers[member].join)->awaited_until = 0;
        if (!(ow_planning_spend(p, 0) ? search_and_book(&guide, member) : stop(p, member)))
            ow_keep(p, member);
    }
}
