/* Plan: checks the query, and runs the stages that planning.h lists. */
#include "base/error.h"
#include "path/walk.h"
#include "search/plan/planning.h"

#include <octway/timeline.h>

enum {
    MOVES_PER_NODE = 16, /* checking this many takes about as long as one node of a search */
    /* However long a Plan may take, its stamps then fit a signpost. */
    MOST_NODES = 1 << 27,
};

/* A time times a speed, below which a double places a unit to a ten thousandth of a cell. */
static const double EXACT_DISTANCE = 4e17;

static ow_status check_walks(ow_planning *p, ow_walks walks, uint32_t *fastest, ow_error *error)
{
    if (!walks.count || walks.count > OW_MAX_TIMELINE_WALKS)
        return OW_FAIL(error, walks.count ? OW_TOO_LARGE : OW_INVALID,
                       "walks: there must be from 1 to %d", OW_MAX_TIMELINE_WALKS);
    for (size_t i = 0; i < walks.count; i++) {
        const ow_walk *walk = &walks.items[i];
        ow_status status = ow_walk_check(walk, error);
        if (status == OW_OK && (walk->path.leg_count || walk->lead_x || walk->lead_y))
            status = OW_FAIL(error, OW_UNSUPPORTED, "a Plan takes no legs and no lead");
        if (status != OW_OK) {
            ow_error_prefix(error, "walks[%zu]: ", i);
            return status;
        }
        *fastest = OW_MAX(*fastest, walk->speed);
        ow_work_add_overhead(p->work, 1 + walk->path.move_count / MOVES_PER_NODE);
    }
    return OW_OK;
}

static ow_status check_member(ow_planning *p, const ow_member *member, uint32_t *fastest,
                              ow_error *error)
{
    if (!member->speed)
        return OW_FAIL(error, OW_INVALID, "speed: it may not be 0");
    *fastest = OW_MAX(*fastest, member->speed);
    ow_status status = check_walks(p, member->timeline, fastest, error);
    for (size_t i = 0; status == OW_OK && i < member->timeline.count; i++) {
        if (member->timeline.items[i].sequence == UINT32_MAX)
            status =
                OW_FAIL(error, OW_TOO_LARGE, "walks[%zu]: its sequence leaves room for no more", i);
    }
    if (status != OW_OK)
        ow_error_prefix(error, "timeline.");
    return status;
}

static ow_status check_units(ow_planning *p, ow_error *error)
{
    const ow_plan *plan = p->plan;
    uint32_t fastest = 1;
    if (plan->member_count > OW_MAX_PLAN_UNITS || plan->other_count > OW_MAX_PLAN_UNITS)
        return OW_FAIL(error, OW_TOO_LARGE, "%s: they are past the limit of %d",
                       plan->member_count > OW_MAX_PLAN_UNITS ? "members" : "others",
                       OW_MAX_PLAN_UNITS);
    if (plan->time > OW_MAX_WALK_NUMBER)
        return OW_FAIL(error, OW_TOO_LARGE, "time: it must be below 2^53");
    for (size_t i = 0; i < plan->member_count + plan->other_count && ow_work_may_continue(p->work);
         i++) {
        bool is_member = i < plan->member_count;
        size_t place = is_member ? i : i - plan->member_count;
        ow_status status = is_member ? check_member(p, &plan->members[place], &fastest, error)
                                     : check_walks(p, plan->others[place], &fastest, error);
        if (status != OW_OK) {
            ow_error_prefix(error, "%s[%zu].", is_member ? "members" : "others", place);
            return status;
        }
    }
    p->horizon = fmin((double)(OW_MAX_WALK_NUMBER - plan->time), EXACT_DISTANCE / fastest);
    return ow_work_report(p->work, error);
}

/* Opens the space on the world without its units. */
static ow_status open_world(ow_planning *p, ow_error *error)
{
    const ow_agent *agent = &p->plan->agent;
    p->world = p->plan->world;
    p->world.occupied_count = 0;
    if (agent->size > 1 || agent->movement == OW_ANY_ANGLE)
        return OW_FAIL(error, OW_UNSUPPORTED,
                       "agent.%s: in a Plan it has size 1, and moves four or eight ways",
                       agent->size > 1 ? "size" : "movement");
    OW_TRY(ow_search_enter(p->search, &p->world, agent, error));
    if (ow_map_grid(p->world.map) != OW_GRID_SQUARE)
        return OW_FAIL(error, OW_UNSUPPORTED, "world: a Plan needs a map of squares");
    double diagonal =
        agent->diagonal_cost != 0 ? agent->diagonal_cost : p->world.map->data.diagonal_cost;
    p->diagonal = (uint32_t)lround(diagonal * OW_CELL_LENGTH);
    return OW_OK;
}

static bool read_members(ow_planning *p)
{
    ow_plan_scratch *scratch = p->scratch;
    p->count = (uint32_t)p->plan->member_count;
    scratch->steps.count = scratch->occupied.count = scratch->to_do.count = 0;
    size_t room = (size_t)p->count + 1;
    if (!OW_ENSURE_SCRATCH(&scratch->movers, room) || !OW_ENSURE_SCRATCH(&scratch->order, room) ||
        !OW_ENSURE_SCRATCH(&scratch->starts, room) || !OW_ENSURE_SCRATCH(&scratch->routes, room))
        return ow_planning_run_out_of_memory(p);
    p->movers = scratch->movers.items;
    for (uint32_t i = 0; i < p->count; i++) {
        ow_mover *mover = &p->movers[i];
        if (!ow_work_spend(p->work, 1))
            return false;
        bool is_on_map = ow_read_member(p, &p->plan->members[i], mover);
        mover->is_movable = is_on_map && (p->plan->agent.leave_blocked_start ||
                                          ow_space_fits(&p->search->space, mover->join));
    }
    return ow_timetable_open(p->table, p->world.map, p->work);
}

static ow_status check_old_steps(const ow_planning *p, ow_error *error)
{
    OW_TRY(ow_work_report(p->work, error));
    if (p->old_steps > OW_MAX_PLAN_STEPS)
        return OW_FAIL(error, OW_TOO_LARGE,
                       "others: the steps of the units' old walks are past the limit of %d",
                       OW_MAX_PLAN_STEPS);
    return OW_OK;
}

ow_status ow_search_plan(ow_search *search, const ow_plan *plan, const ow_budget *budget,
                         ow_course *courses, ow_error *error)
{
    ow_planning p = {search, plan, &search->plan, &search->plan.table, &search->work};
    ow_search_begin(search, budget);
    OW_TRY(open_world(&p, error));
    OW_TRY(check_units(&p, error));
    if (read_members(&p))
        ow_book_the_present(&p);
    OW_TRY(check_old_steps(&p, error));
    p.work_end =
        p.work->done + (plan->max_nodes ? OW_MIN(plan->max_nodes, MOST_NODES) : MOST_NODES);
    ow_assign_goals(&p);
    OW_TRY(ow_work_report(p.work, error));

    p.world.occupied = p.scratch->occupied.items;
    p.world.occupied_count = p.scratch->occupied.count;
    OW_TRY(ow_search_enter(search, &p.world, &plan->agent, error));
    ow_plan_by_priority(&p);
    OW_TRY(check_old_steps(&p, error));
    ow_plan_as_a_crowd(&p);
    ow_write_courses(&p, courses);
    return ow_work_report(p.work, error);
}
