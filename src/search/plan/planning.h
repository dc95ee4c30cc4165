/* One Plan while it is being answered. plan.c runs its stages:
 *
 *     present.c     reserves what cannot change, which old_walks.c reads
 *     goals.c       gives each member a cell of its own to end on
 *     priority.c    plans them one at a time, each round those before it, by sipp.c and guide.c
 *     crowd.c       if some are left short, tries moving them all together, by PIBT
 *     courses.c     writes the walks
 *
 * The promise rests on booking.c alone. A member either has a route that was checked against every
 * reservation, or keeps to its old walks, and then all that would meet those are planned again. */
#pragma once

#include "search/search.h"

typedef struct ow_planning {
    ow_search *search;
    const ow_plan *plan;
    ow_plan_scratch *scratch;
    ow_timetable *table;
    ow_work *work;
    ow_mover *movers;
    uint32_t count;
    ow_world world;    /* that the space is open on */
    uint32_t diagonal; /* the length of one, in a walk */
    double horizon;    /* no step begins later, since its time would not be exact enough */
    uint64_t work_end;
    uint64_t old_steps, evictions;
    bool is_under_way; /* the units that never move have been listed */
    uint32_t stamp;    /* the last that was given to a search, a guide or a pass over the cells */
} ow_planning;

OW_INLINE ow_site *ow_site_at(const ow_planning *p, uint32_t site)
{
    return &p->table->sites.items[site];
}

/* It lasts until a site is added. */
OW_INLINE ow_site *ow_site_of(const ow_planning *p, ow_pos pos)
{
    return ow_site_at(p, ow_cell_site(p->table, pos));
}

OW_INLINE ow_directions ow_site_steps(const ow_planning *p, ow_site *site)
{
    if (!site->has_steps)
        site->steps = (uint8_t)ow_steps_out(&p->search->space, site->pos);
    site->has_steps = true;
    return site->steps;
}

/* Counts work, and says whether the Plan's own limit leaves any. */
OW_INLINE bool ow_planning_spend(const ow_planning *p, uint64_t nodes)
{
    return ow_work_spend(p->work, nodes) && p->work->done < p->work_end;
}

OW_INLINE bool ow_planning_run_out_of_memory(const ow_planning *p)
{
    return ow_work_fail(p->work, OW_NO_MEMORY);
}

OW_INLINE double ow_step_takes(const ow_mover *mover, unsigned direction)
{
    return mover->takes[ow_direction_is_diagonal(direction)];
}

/* When it comes to its join cell. */
OW_INLINE double ow_join_time(const ow_mover *mover)
{
    unsigned direction = mover->underway.direction;
    return direction == OW_NO_DIRECTION ? 0
                                        : mover->underway.begin + ow_step_takes(mover, direction);
}

/* When a unit that is ready at one time sets out, if it may not before another. After a wait it
 * needs a new walk, and that starts on a whole tick. */
OW_INLINE double ow_departure(double ready, double allowed)
{
    return allowed > ready + OW_INSTANT ? ceil(allowed - OW_INSTANT) : ready;
}

OW_INLINE bool ow_is_at_goal(const ow_mover *mover)
{
    return mover->standing == OW_PLANNED && ow_same_pos(mover->end, mover->goal);
}

void ow_sort_rankings(ow_ranking *items, size_t count, ow_work *work);

/* A Find in the space, within what is left of the Plan's limit and `most_nodes`. The paths last
 * until the next. False if the work has failed. */
bool ow_planning_find(ow_planning *p, ow_find find, uint64_t most_nodes, ow_route *routes);

/* old_walks.c. The first sets what a mover has from its member, and is false if it is off the map.
 * The second reserves a unit's motion as fixed, marks as taken the cells that it never leaves, and
 * gives its last cell. */
bool ow_read_member(ow_planning *p, const ow_member *member, ow_mover *mover);
ow_cell ow_fix_walks(ow_planning *p, ow_walks walks, bool *stands_still);

/* booking.c */

/* Reserves a stay as fixed. The members in its way must be planned again. */
void ow_book_fixed(ow_planning *p, uint32_t site, ow_stay stay);

/* Each does nothing, and is false, if the member would meet a unit that stays as it is. The first
 * moves no other member, and the second only if it `may_evict`. */
bool ow_book_hold(ow_planning *p, uint32_t member);
bool ow_book_route(ow_planning *p, uint32_t member, ow_route_span route, bool may_evict);

/* Cancels its hold or its route. */
void ow_unbook(ow_planning *p, uint32_t member);

/* Puts a planned member back, to be the next that is planned. */
void ow_evict(ow_planning *p, uint32_t member);

/* Whether some steps from a cell would meet no unit, on the cells between them and their squares.
 */
bool ow_steps_are_free(ow_planning *p, const ow_mover *mover, ow_pos from,
                       const ow_timed_step *steps, size_t count);

/* The stay on its join cell that an unplanned member holds. */
ow_stay ow_hold_of(const ow_planning *p, uint32_t member);

/* present.c. Reserves all that is known before planning: other units, and each member's hold or old
 * walks. */
void ow_book_the_present(ow_planning *p);

/* Has a member that has no booking keep to its old walks. */
void ow_keep(ow_planning *p, uint32_t member);

/* goals.c. The space is open on the world without its units. */
void ow_assign_goals(ow_planning *p);

/* priority.c. Leaves every member planned or keeping. */
void ow_plan_by_priority(ow_planning *p);

/* crowd.c. It leaves the movers as they were, unless it gets more to their goals. */
void ow_plan_as_a_crowd(ow_planning *p);

/* courses.c */
void ow_write_courses(ow_planning *p, ow_course *courses);
