/* What is known before anybody is planned. */
#include "search/plan/planning.h"

/* Reserves a unit's old walks, and lists it as occupied if it never moves. */
static void fix(ow_planning *p, ow_walks walks)
{
    bool stands_still = false;
    ow_cell end = ow_fix_walks(p, walks, &stands_still);
    if (stands_still && !p->is_under_way && ow_map_contains(p->world.map, end) &&
        !OW_PUSH(&p->scratch->occupied, end))
        ow_planning_run_out_of_memory(p);
}

void ow_keep(ow_planning *p, uint32_t member)
{
    assert(p->movers[member].standing == OW_UNPLANNED);
    p->movers[member].standing = OW_KEEPING;
    fix(p, p->plan->members[member].timeline);
}

/* Those under a member are taken to be that member, as a Find takes those under its agent. */
static void fix_occupied(ow_planning *p)
{
    const ow_world *world = &p->plan->world;
    uint32_t under_member = ++p->stamp;
    for (const ow_mover *mover = p->movers; mover < p->movers + p->count; mover++) {
        if (mover->is_movable) {
            ow_site_of(p, mover->origin)->mark = under_member;
            ow_site_of(p, mover->join)->mark = under_member;
        }
    }
    for (size_t i = 0; i < world->occupied_count && ow_work_spend(p->work, 1); i++) {
        ow_cell cell = world->occupied[i];
        if (ow_map_contains(world->map, cell) &&
            ow_site_of(p, ow_pos_of(cell))->mark != under_member)
            fix(p, (ow_walks){&(ow_walk){{cell, cell}}, 1});
    }
}

void ow_book_the_present(ow_planning *p)
{
    p->old_steps = 0;
    fix_occupied(p);
    for (size_t i = 0; i < p->plan->other_count && ow_work_spend(p->work, 1); i++)
        fix(p, p->plan->others[i]);
    for (uint32_t i = 0; i < p->count && ow_work_spend(p->work, 1); i++) {
        p->movers[i].standing = OW_UNPLANNED;
        if (!p->movers[i].is_movable || !ow_book_hold(p, i))
            ow_keep(p, i);
    }
    /* One whose hold that displaced cannot get away either. */
    for (uint32_t i = 0; i < p->count && ow_work_spend(p->work, 1); i++) {
        if (p->movers[i].standing == OW_UNPLANNED && !ow_book_hold(p, i))
            ow_keep(p, i);
    }
    p->is_under_way = true;
}
