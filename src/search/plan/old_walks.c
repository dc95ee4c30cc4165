/* Units' old walks, as stays. A whole step at one speed is reserved as a member's would be. Any
 * other motion, such as a pause between cells, reserves all that it touches for as long as it
 * lasts. */
#include "path/walk.h"
#include "search/plan/planning.h"

/* A step of a walk. */
typedef struct cursor {
    const ow_walk *walk;
    size_t move;
    uint32_t taken; /* of that move's steps */
    ow_cell cell;   /* where it begins */
    uint64_t distance;
} cursor;

static bool has_arrived(const cursor *c)
{
    return c->move == c->walk->path.move_count;
}

static unsigned direction_of(const cursor *c)
{
    return ow_move_direction(c->walk->path.moves[c->move]);
}

static uint32_t length_of(const cursor *c)
{
    return ow_direction_is_diagonal(direction_of(c)) ? ow_walk_diagonal(c->walk) : OW_CELL_LENGTH;
}

/* They lie within one move. */
static void advance(cursor *c, uint32_t steps)
{
    c->cell = ow_cell_advance(c->cell, direction_of(c), (int32_t)steps);
    c->distance += (uint64_t)steps * length_of(c);
    c->taken += steps;
    if (c->taken == ow_move_count(c->walk->path.moves[c->move])) {
        c->move++;
        c->taken = 0;
    }
}

static cursor seek(const ow_walk *walk, uint64_t distance)
{
    cursor c = {walk, .cell = walk->path.start};
    while (!has_arrived(&c) && distance - c.distance >= length_of(&c))
        advance(&c, (uint32_t)OW_MIN((distance - c.distance) / length_of(&c),
                                     ow_move_count(walk->path.moves[c.move]) - c.taken));
    return c;
}

/* Lists the walks that are in force at some time from the Plan's on, last first. */
static bool list_in_force(ow_planning *p, ow_walks walks)
{
    ow_plan_scratch *scratch = p->scratch;
    scratch->walk_order.count = 0;
    if (!OW_RESERVE(&scratch->walk_order, walks.count))
        return ow_planning_run_out_of_memory(p);
    ow_ranking *order = scratch->walk_order.items;
    for (uint32_t i = 0; i < walks.count; i++)
        order[i] = (ow_ranking){{UINT32_MAX - walks.items[i].sequence}, i};
    ow_sort_rankings(order, walks.count, p->work);
    uint64_t until = OW_NEVER;
    for (size_t i = 0; i < walks.count && until > p->plan->time; i++) {
        if (walks.items[order[i].item].start_time < until) {
            until = walks.items[order[i].item].start_time;
            order[scratch->walk_order.count++] = order[i];
        }
    }
    return true;
}

static const ow_walk *listed(const ow_planning *p, ow_walks walks, size_t place)
{
    return &walks.items[p->scratch->walk_order.items[place].item];
}

bool ow_read_member(ow_planning *p, const ow_member *member, ow_mover *mover)
{
    *mover = (ow_mover){
        .takes = {(double)OW_CELL_LENGTH / member->speed, (double)p->diagonal / member->speed},
        .underway.direction = OW_NO_DIRECTION};
    if (!list_in_force(p, member->timeline))
        return false;
    mover->sequence = listed(p, member->timeline, 0)->sequence;
    const ow_walk *walk = listed(p, member->timeline, p->scratch->walk_order.count - 1);
    uint64_t distance = ow_walk_at(walk, p->plan->time).distance;
    cursor c = seek(walk, distance);
    ow_cell join = c.cell;
    if (distance > c.distance) {
        uint64_t length = ow_direction_is_diagonal(direction_of(&c)) ? p->diagonal : OW_CELL_LENGTH;
        mover->offset = (distance - c.distance) * length / length_of(&c);
        mover->underway = (ow_timed_step){-(double)mover->offset / member->speed, direction_of(&c)};
        join = ow_cell_advance(c.cell, direction_of(&c), 1);
    }
    if (!ow_map_contains(p->world.map, c.cell) || !ow_map_contains(p->world.map, join))
        return false;
    mover->origin = ow_pos_of(c.cell);
    mover->point = mover->goal = mover->end = mover->join = ow_pos_of(join);
    return true;
}

/* Follows one unit. */
typedef struct tracker {
    ow_planning *p;
    bool is_on_cell;
    ow_cell cell;
    ow_stay stay; /* there, so far */
    bool has_moved;
} tracker;

static void book(const tracker *t, ow_cell cell, ow_stay stay)
{
    if (!ow_map_contains(t->p->world.map, cell))
        return;
    uint32_t site = ow_cell_site(t->p->table, ow_pos_of(cell));
    ow_site_at(t->p, site)->is_taken |= stay.left == INFINITY;
    ow_book_fixed(t->p, site, stay);
}

static void book_square(const tracker *t, ow_cell from, unsigned direction, double begin,
                        double end)
{
    const ow_map *map = t->p->world.map;
    if (ow_direction_is_diagonal(direction) && ow_map_contains(map, from) &&
        ow_map_contains(map, ow_cell_advance(from, direction, 1)))
        ow_book_fixed(t->p, ow_square_site(t->p->table, ow_pos_of(from), direction),
                      ow_exclusive_stay(begin, end, OW_FIXED));
}

static void leave(tracker *t, double leaving, double left, unsigned to)
{
    t->stay.leaving = leaving;
    t->stay.left = left;
    t->stay.to = (uint8_t)to;
    if (t->is_on_cell)
        book(t, t->cell, t->stay);
    t->is_on_cell = false;
    t->has_moved |= left < INFINITY;
}

/* What is so at time 0 is taken to have always been so. */
static double since(double time)
{
    return time > 0 ? time : -INFINITY;
}

static void stand(tracker *t, ow_cell cell, double time)
{
    if (t->is_on_cell && ow_same_cell(t->cell, cell))
        return;
    if (t->is_on_cell)
        leave(t, time, time, OW_ANY_SIDE);
    t->is_on_cell = true;
    t->cell = cell;
    t->stay = ow_exclusive_stay(since(time), INFINITY, OW_FIXED);
}

static void take_step(tracker *t, const cursor *c, double begin, double end)
{
    unsigned direction = direction_of(c);
    stand(t, c->cell, begin);
    leave(t, begin, end, direction);
    book_square(t, c->cell, direction, begin, end);
    t->is_on_cell = true;
    t->cell = ow_cell_advance(c->cell, direction, 1);
    t->stay = (ow_stay){begin, end, .owner = OW_FIXED, (uint8_t)ow_direction_opposite(direction)};
}

static void linger_on_step(tracker *t, const cursor *c, double begin, double end)
{
    leave(t, begin, begin, OW_ANY_SIDE);
    ow_stay stay = ow_exclusive_stay(since(begin), end, OW_FIXED);
    book(t, c->cell, stay);
    book(t, t->cell = ow_cell_advance(c->cell, direction_of(c), 1), stay);
    book_square(t, c->cell, direction_of(c), since(begin), end);
}

/* From one time until another, the unit is at a place on a walk, and goes on at a speed. */
static void follow(tracker *t, const ow_walk *walk, uint32_t speed, double from, double until)
{
    uint64_t distance = ow_walk_at(walk, t->p->plan->time).distance;
    cursor c = seek(walk, distance);
    if (!speed && distance > c.distance) {
        linger_on_step(t, &c, from, until);
        return;
    }
    if (distance == c.distance)
        stand(t, c.cell, from);
    for (; speed && !has_arrived(&c); advance(&c, 1)) {
        double begin = from + ((double)c.distance - (double)distance) / speed;
        double end = from + (double)(c.distance + length_of(&c) - distance) / speed;
        if (begin >= until - OW_INSTANT || ++t->p->old_steps > OW_MAX_PLAN_STEPS ||
            !ow_work_spend_overhead(t->p->work, 1))
            return;
        if ((begin >= from || from == 0) && end <= until + OW_INSTANT)
            take_step(t, &c, begin, end);
        else
            linger_on_step(t, &c, OW_MAX(begin, from), OW_MIN(end, until));
        if (end > from && end < until && !t->is_on_cell)
            stand(t, t->cell, end);
    }
}

static double start_of(const ow_planning *p, const ow_walk *walk)
{
    return walk->start_time > p->plan->time ? (double)(walk->start_time - p->plan->time) : 0;
}

ow_cell ow_fix_walks(ow_planning *p, ow_walks walks, bool *stands_still)
{
    tracker t = {p};
    size_t count = list_in_force(p, walks) ? p->scratch->walk_order.count : 0;
    for (size_t place = count; place--;) {
        const ow_walk *walk = listed(p, walks, place);
        double from = start_of(p, walk);
        if (place + 1 == count && from > 0)
            follow(&t, walk, 0, 0, from);
        follow(&t, walk, walk->speed, from,
               place ? start_of(p, listed(p, walks, place - 1)) : INFINITY);
    }
    *stands_still = !t.has_moved;
    leave(&t, INFINITY, INFINITY, OW_ANY_SIDE);
    return t.cell;
}
