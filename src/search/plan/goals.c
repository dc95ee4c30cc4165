/* Giving each member a cell to end on. Its goal is replaced by the nearest cell that it can reach,
 * its point. Those who share a point, or find it taken, get the free cells round it: its slots. The
 * first to come goes deepest, so that nobody is walled out. */
#include "search/plan/planning.h"

enum {
    MOST_APPROACHES = 16, /* the members of a group whose paths say where it comes from */
    FEWEST_SHARING = 3,
    SMALL_GROUP = 24, /* a larger one must fill its slots strictly in order */
};

typedef struct group {
    ow_ranking *members;
    size_t count;
} group;

static ow_mover *mover_in(const ow_planning *p, group g, size_t place)
{
    return &p->movers[g.members[place].item];
}

/* The members from `first` on that share their first key. */
static group group_from(ow_ranking *order, size_t first, size_t count)
{
    size_t past = first + 1;
    while (past < count && order[past].keys[0] == order[first].keys[0])
        past++;
    return (group){order + first, past - first};
}

/* Finds the way to a cell for every so many of a group. Returns how many, or 0 for a failure. */
static size_t find_ways(ow_planning *p, group g, size_t stride, ow_cell goal)
{
    ow_plan_scratch *scratch = p->scratch;
    size_t count = 0;
    for (size_t i = 0; i < g.count; i += stride)
        scratch->starts.items[count++] = ow_cell_of(mover_in(p, g, i)->join);
    ow_find find = {.starts = scratch->starts.items, count, &(ow_goal){goal.x, goal.y}, 1, true};
    uint64_t share = (p->work_end - OW_MIN(p->work->done, p->work_end)) / count;
    return share && ow_planning_find(p, find, share, scratch->routes.items) ? count : 0;
}

static void choose_points(ow_planning *p, group g)
{
    size_t found = find_ways(p, g, 1, p->plan->members[g.members[0].item].goal);
    for (size_t i = 0; i < found; i++) {
        const ow_route *route = &p->scratch->routes.items[i];
        ow_mover *mover = mover_in(p, g, i);
        mover->point = route->has_path ? ow_pos_of(route->path.goal) : mover->join;
        mover->has_true_point = route->has_path && route->outcome != OW_NODE_LIMIT;
        mover->distance = route->cost;
    }
}

static bool begin_spreading(ow_planning *p)
{
    return ow_astar_begin(&p->search->cells.astar, &p->search->space,
                          (ow_astar_options){.max_cost = OW_INFINITE_COST});
}

/* Marks the cells round a point, until they hold so many slots. Gives the cost to the last. */
static double mark_slots(ow_planning *p, ow_pos point, size_t count, uint32_t mark)
{
    ow_astar *astar = &p->search->cells.astar;
    ow_cost cost = 0;
    if (!begin_spreading(p) || !ow_astar_add_source(astar, point, 0))
        return 0;
    for (ow_pos pos; count && ow_planning_spend(p, 0) &&
                     ow_cell_search_next(astar, OW_INFINITE_COST, NULL, &pos);) {
        ow_site *site = ow_site_of(p, pos);
        site->mark = mark;
        count -= !site->is_taken;
        cost = ow_astar_cost(astar, pos);
    }
    return (double)cost / ow_plain_step_cost(&p->search->rules);
}

/* Where a path to the point comes onto the marked cells for the last time. */
static ow_pos entrance_of(ow_planning *p, const ow_path *path, uint32_t mark)
{
    ow_pos pos = ow_pos_of(path->goal);
    for (size_t i = path->move_count; i--;) {
        for (uint32_t left = ow_move_count(path->moves[i]); left--;) {
            ow_pos before = ow_pos_advance(pos, ow_move_direction(path->moves[i]), -1);
            if (ow_site_of(p, before)->mark != mark)
                return pos;
            pos = before;
        }
    }
    return pos;
}

/* Lists the slots by how far they lie from where the group comes in. */
static void list_slots(ow_planning *p, group g, ow_pos point, uint32_t mark)
{
    ow_plan_scratch *scratch = p->scratch;
    ow_astar *astar = &p->search->cells.astar;
    size_t found = find_ways(p, g, (g.count - 1) / MOST_APPROACHES + 1, ow_cell_of(point));
    scratch->slots.count = 0;
    if (!found || !begin_spreading(p))
        return;
    for (size_t i = 0; i < found; i++) {
        const ow_route *route = &scratch->routes.items[i];
        ow_pos entrance = route->outcome == OW_FOUND ? entrance_of(p, &route->path, mark) : point;
        if (ow_astar_cost(astar, entrance))
            ow_astar_add_source(astar, entrance, 0);
    }
    for (ow_pos pos; ow_astar_settle(astar, OW_INFINITE_COST, &pos);) {
        uint32_t site = ow_cell_site(p->table, pos);
        if (ow_site_at(p, site)->mark != mark)
            continue;
        ow_astar_expand(astar, pos);
        if (!ow_site_at(p, site)->is_taken && !OW_PUSH(&scratch->slots, site))
            ow_planning_run_out_of_memory(p);
    }
}

static ow_cost length_between(ow_pos a, ow_pos b)
{
    return ow_length_between((ow_lengths){2, 3}, a, b);
}

/* Of the slots that are about as deep as the last, makes the nearest to a cell the last. So those
 * who come from different sides do not cross. */
static void prefer_slot_near(ow_planning *p, ow_pos from)
{
    const ow_astar *astar = &p->search->cells.astar;
    uint32_t *slots = p->scratch->slots.items;
    size_t last = p->scratch->slots.count - 1, best = last;
    ow_cost deepest = ow_astar_cost(astar, ow_site_at(p, slots[last])->pos);
    ow_cost margin = ow_step_cost_at(&p->search->rules, 1, p->search->space.least_weight);
    for (size_t i = last; i--;) {
        ow_pos pos = ow_site_at(p, slots[i])->pos;
        if (ow_astar_cost(astar, pos) + margin < deepest)
            break;
        if (length_between(pos, from) < length_between(ow_site_at(p, slots[best])->pos, from))
            best = i;
    }
    uint32_t chosen = slots[best];
    memmove(slots + best, slots + best + 1, (last - best) * sizeof *slots);
    slots[last] = chosen;
}

/* Moves to the front of a group the member that is to have a slot. So that an order which is given
 * again shuffles nobody, that is the nearest of those already among the slots. */
static void bring_forward(ow_planning *p, group g, size_t *inside, ow_pos slot)
{
    size_t best = 0;
    for (size_t i = 1; i < *inside; i++) {
        if (length_between(mover_in(p, g, i)->join, slot) <
            length_between(mover_in(p, g, best)->join, slot))
            best = i;
    }
    ow_work_add_overhead(p->work, *inside / 16);
    *inside -= *inside > 0;
    ow_ranking chosen = g.members[best];
    g.members[best] = g.members[0];
    g.members[0] = chosen;
}

/* The group is in order of arrival. One for which there is no slot stays where it is. */
static void gather(ow_planning *p, group g)
{
    ow_pos point = mover_in(p, g, 0)->point;
    uint32_t mark = ++p->stamp;
    double reach = mark_slots(p, point, g.count, mark);
    list_slots(p, g, point, mark);
    size_t inside = 0;
    for (size_t i = 0; i < g.count; i++) {
        bool is_inside = ow_site_of(p, mover_in(p, g, i)->join)->mark == mark;
        g.members[i].keys[0] = !is_inside;
        inside += is_inside;
    }
    ow_sort_rankings(g.members, g.count, p->work);
    for (size_t i = 0; i < g.count && ow_work_spend(p->work, 1); i++) {
        if (!inside && p->scratch->slots.count && g.count <= SMALL_GROUP)
            prefer_slot_near(p, mover_in(p, g, i)->join);
        ow_site *slot = p->scratch->slots.count
                            ? ow_site_at(p, p->scratch->slots.items[--p->scratch->slots.count])
                            : NULL;
        if (slot) {
            bring_forward(p, (group){g.members + i, g.count - i}, &inside, slot->pos);
            slot->is_taken = true;
        }
        ow_mover *mover = mover_in(p, g, i);
        mover->goal = slot ? slot->pos : mover->join;
        mover->has_true_point &= slot != NULL;
        mover->leader = g.members[0].item;
        mover->rank = (uint32_t)i;
    }
    mover_in(p, g, 0)->radius = g.count >= FEWEST_SHARING ? (float)(2 * reach + 2) : 0;
}

void ow_assign_goals(ow_planning *p)
{
    ow_ranking *order = p->scratch->order.items;
    size_t count = 0;
    for (uint32_t i = 0; i < p->count; i++) {
        ow_cell goal = p->plan->members[i].goal;
        p->movers[i].leader = i;
        if (p->movers[i].standing != OW_KEEPING)
            order[count++] = (ow_ranking){{(uint64_t)(uint32_t)goal.y << 32 | (uint32_t)goal.x}, i};
    }
    ow_sort_rankings(order, count, p->work);
    for (size_t first = 0; first < count && ow_planning_spend(p, 1);) {
        group g = group_from(order, first, count);
        choose_points(p, g);
        first += g.count;
    }

    for (size_t i = 0; i < count; i++) {
        const ow_mover *mover = &p->movers[order[i].item];
        order[i] = (ow_ranking){{ow_pos_pack(mover->point), p->plan->members[order[i].item].group,
                                 ow_key_of_cost(mover->distance * mover->takes[0])},
                                order[i].item};
    }
    ow_sort_rankings(order, count, p->work);
    /* One that has its point to itself takes it before any group spreads over it. */
    size_t left = 0;
    for (size_t first = 0; first < count;) {
        group g = group_from(order, first, count);
        ow_site *site = ow_site_of(p, mover_in(p, g, 0)->point);
        first += g.count;
        if (g.count == 1 && !site->is_taken) {
            mover_in(p, g, 0)->goal = site->pos;
            site->is_taken = true;
        } else {
            memmove(order + left, g.members, g.count * sizeof *order);
            left += g.count;
        }
    }
    for (size_t first = 0; first < left && ow_work_may_continue(p->work);) {
        group g = group_from(order, first, left);
        first += g.count;
        gather(p, g);
    }
}
