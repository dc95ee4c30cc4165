#include "search/plan/sipp.h"

#include <octway/timeline.h>

/* Costs are in plain steps, and a wait costs 1 for the time of each. */
static const float FIRST_WEIGHT = 2, MOST_WEIGHT = 20;
/* In a column, waiting is seldom worth a search for a way round. */
static const float GROUP_WEIGHT = 4;
static const float TURN_COST = 0.125F; /* for 45 degrees */
static const float STOP_COST = 0.75F, PUSH_COST = 12;

enum {
    STAGE_BITS = 3,
    GAPS_TRIED = 3, /* of one cell, and its last */
    MOST_OFFERED = 2 * (GAPS_TRIED + 2),
    PATIENCE = 500, /* nodes, after which a search in a queue grows greedier */
    LEAST_NODES = 6000,
    NODES_PER_STEP = 20,
    STAYS_PASSED_PER_NODE = 8,
    RIVALS_PASSED_PER_NODE = 8,
};

typedef struct sipp {
    ow_planning *p;
    ow_guide *guide;
    const ow_mover *mover;
    bool may_push;
    uint32_t stamp, goal;
    unsigned stride; /* between the directions that it has */
    uint32_t most_waits;
    double per_tick;  /* steps */
    double goal_free; /* from when nobody else comes to the goal */
    float weight, per_cost;
} sipp;

OW_INLINE ow_sipp_node *node_at(const sipp *s, uint32_t node)
{
    return &s->p->scratch->nodes.items[node];
}

/* Floats that are not negative are in the order of their bits. Of equals, the newest goes first. */
OW_INLINE ow_heap_entry entry_for(float total, uint32_t node, unsigned stage)
{
    uint32_t bits = 0;
    memcpy(&bits, &total, sizeof bits);
    return (ow_heap_entry){bits, (uint64_t)~node << STAGE_BITS | stage};
}

OW_INLINE float total_of(ow_heap_entry entry)
{
    uint32_t bits = (uint32_t)entry.key;
    float total = 0;
    memcpy(&total, &bits, sizeof total);
    return total;
}

OW_INLINE uint32_t node_of(ow_heap_entry entry)
{
    return ~(uint32_t)(entry.tie_break >> STAGE_BITS);
}

OW_INLINE unsigned stage_of(ow_heap_entry entry)
{
    return entry.tie_break & ((1U << STAGE_BITS) - 1);
}

/* A search that goes well makes ever better entries, and those are kept on a stack. There is room.
 */
OW_INLINE void push(const sipp *s, ow_heap_entry entry)
{
    ow_heap *stack = &s->p->scratch->best_open;
    if (!stack->count || ow_heap_before(entry, stack->items[stack->count - 1]))
        stack->items[stack->count++] = entry;
    else
        ow_heap_push(&s->p->scratch->open, entry);
}

OW_INLINE bool pop(const sipp *s, ow_heap_entry *entry)
{
    ow_heap *stack = &s->p->scratch->best_open, *heap = &s->p->scratch->open;
    if (stack->count &&
        (!heap->count || ow_heap_before(stack->items[stack->count - 1], heap->items[0])))
        *entry = stack->items[--stack->count];
    else if (heap->count)
        *entry = ow_heap_pop(heap);
    else
        return false;
    return true;
}

/* There is no gain in coming to the goal before it is free. */
OW_INLINE float total_for(const sipp *s, const ow_sipp_node *node)
{
    float idle = (float)((s->goal_free - node->arrival) * s->per_tick) - node->post.rest;
    return node->cost + OW_MAX(idle, 0) + s->weight * node->post.rest;
}

/* Keeps the node just past the last, unless its gap has one that is about as good. */
OW_INLINE void offer(sipp *s, ow_sipp_node *node)
{
    const float worth_reopening = 2, worth_replacing = 0.01F;
    ow_site *site = ow_site_at(s->p, node->site);
    uint32_t rival = node->earlier = site->search == s->stamp ? site->last_node : 0;
    uint32_t passed = 0;
    for (; rival && node_at(s, rival)->gap != node->gap; passed++)
        rival = node_at(s, rival)->earlier;
    ow_work_add_overhead(s->p->work, passed / RIVALS_PASSED_PER_NODE);
    if (rival) {
        ow_sipp_node *other = node_at(s, rival);
        if (other->cost - node->cost < (other->is_open ? worth_replacing : worth_reopening))
            return;
        other->is_open = false;
    }
    node->post = ow_guide_ask(s->guide, node->site, node_at(s, node->parent)->post);
    if (!isfinite(node->post.rest))
        return;
    site = ow_site_at(s->p, node->site);
    site->search = s->stamp;
    site->last_node = (uint32_t)s->p->scratch->nodes.count++;
    push(s, entry_for(total_for(s, node), site->last_node, 0));
}

/* The first time, from one on, at which a diagonal step crosses no other. */
OW_INLINE double wait_for_square(const sipp *s, uint32_t square, double time, double takes)
{
    const ow_timetable *table = s->p->table;
    const ow_stay *stays = ow_stays_of(table, square);
    uint32_t place = ow_stays_until(table, square, time), count = table->sites.items[square].count;
    place -= place > 0;
    uint32_t first = place;
    for (; place < count && stays[place].entering < time + takes - OW_INSTANT; place++)
        time = ow_departure(time, stays[place].left);
    ow_work_add_overhead(s->p->work, (place - first) / STAYS_PASSED_PER_NODE);
    return time;
}

/* For the gap after a parked unit. False unless that is a member that may be pushed. Otherwise it
 * gives the stay that would then come before, in `hold` if that member has not moved. */
static bool push_past(const sipp *s, ow_sipp_node *node, const ow_stay **before, ow_stay *hold)
{
    uint32_t owner = (*before)->owner;
    if (!s->may_push || owner == OW_FIXED || node->site == s->goal)
        return false;
    const ow_mover *parked = &s->p->movers[owner];
    node->pushes = true;
    node->cost += PUSH_COST * s->weight / FIRST_WEIGHT * (float)(1 + parked->evictions);
    *hold = ow_hold_of(s->p, owner);
    *before = (*before)->entered <= hold->leaving ? hold : node->gap > 1 ? *before - 1 : NULL;
    return true;
}

/* Offers the earliest way into each of the first few gaps of a neighbour. */
static void try_step(sipp *s, uint32_t parent, unsigned direction)
{
    ow_planning *p = s->p;
    ow_timetable *table = p->table;
    const ow_sipp_node *from = node_at(s, parent);
    ow_site *here = ow_site_at(p, from->site);
    if (!ow_directions_have(ow_site_steps(p, here), direction))
        return;
    ow_pos pos = here->pos;
    double takes = ow_step_takes(s->mover, direction), latest = p->horizon;
    if (from->gap < here->count)
        latest = OW_MIN(
            latest, ow_latest_exit(&ow_stays_of(table, from->site)[from->gap], direction, takes));
    uint32_t site = ow_cell_site(table, ow_pos_advance(pos, direction, 1));
    uint32_t square =
        ow_direction_is_diagonal(direction) ? ow_square_site(table, pos, direction) : 0;
    const ow_stay *stays = ow_stays_of(table, site);
    uint32_t count = ow_site_at(p, site)->count;
    unsigned turn = from->direction == OW_NO_DIRECTION ? 0 : (direction - from->direction) % 8;
    float cost = from->cost + TURN_COST * (float)(OW_MIN(turn, 8 - turn) * (3 - s->stride)) +
                 (float)ow_step_cost(&p->search->space, pos, direction) * s->per_cost;

    uint32_t first = ow_stays_until(table, site, from->arrival + takes), gap = first;
    for (uint32_t found = 0; gap <= count; gap++) {
        gap = found >= GAPS_TRIED && gap + 1 < count ? count - 1 : gap;
        ow_sipp_node *node = node_at(s, (uint32_t)p->scratch->nodes.count);
        *node =
            (ow_sipp_node){.cost = cost, site, gap, parent, .direction = (uint8_t)direction, true};
        const ow_stay *before = gap ? &stays[gap - 1] : NULL;
        ow_stay hold;
        if (before && before->left == INFINITY && !push_past(s, node, &before, &hold))
            break;
        double set_out = from->arrival;
        if (before)
            set_out = ow_departure(
                set_out, ow_earliest_entry(before, ow_direction_opposite(direction), takes));
        if (square)
            set_out = wait_for_square(s, square, set_out, takes);
        bool waits = set_out > from->arrival;
        if (set_out > latest + OW_INSTANT || from->waits + waits > (int64_t)s->most_waits)
            break;
        node->set_out = set_out;
        node->arrival = set_out + takes;
        if (gap < count &&
            node->arrival >
                ow_latest_exit(&stays[gap], OW_NO_DIRECTION, s->mover->takes[0]) + OW_INSTANT) {
            /* Skip the gaps that close during a wait for the square, or each would repeat it. */
            if (square)
                gap = OW_MAX(gap + 1, ow_stays_until(table, site, node->arrival)) - 1;
            continue;
        }
        node->waits = from->waits + waits;
        node->cost += (float)((set_out - from->arrival) * s->per_tick) +
                      (waits && from->parent ? STOP_COST : 0);
        float too_soon = (float)((ow_site_at(p, site)->awaited_until - set_out) * s->per_tick);
        node->cost += OW_MAX(too_soon, 0) * s->weight / FIRST_WEIGHT;
        offer(s, node);
        found++;
    }
    ow_work_add_overhead(p->work, (gap - first) / STAYS_PASSED_PER_NODE);
}

/* On the road, a member goes the way of one of its group that has just been here. That keeps them
 * in lanes, where the guide alone would merge them into one file. */
OW_INLINE unsigned way_from(const sipp *s, const ow_sipp_node *node)
{
    const double close_steps = 3;
    if (!node->gap || s->guide->radius == 0 || node->post.rest <= 2 * s->guide->radius)
        return node->post.way;
    const ow_stay *before = &ow_stays_of(s->p->table, node->site)[node->gap - 1];
    bool follows = before->to < OW_NO_DIRECTION && before->owner != OW_FIXED &&
                   s->p->movers[before->owner].leader == s->mover->leader &&
                   (node->arrival - before->leaving) * s->per_tick < close_steps;
    return follows ? before->to : node->post.way;
}

/* First the guide's own step, which nearly always serves, and in later stages ever wider of it. */
static void expand(sipp *s, ow_heap_entry entry)
{
    const float first_delay = 0.3F;
    uint32_t node = node_of(entry);
    unsigned stage = stage_of(entry), way = way_from(s, node_at(s, node)),
             angle = stage * s->stride;
    float total = total_of(entry);
    if (angle < 4)
        push(s, entry_for(total + (stage ? s->weight * (float)s->stride / 2 : first_delay), node,
                          stage + 1));
    try_step(s, node, (way + angle) % 8);
    if (angle % 4)
        try_step(s, node, (way + 8 - angle) % 8);
}

/* Behind a long queue, a patient search would flood the room. */
static void grow_greedier(sipp *s)
{
    ow_heap *open = &s->p->scratch->open, *stack = &s->p->scratch->best_open;
    if (!OW_RESERVE(open, stack->count + MOST_OFFERED + 1)) {
        ow_planning_run_out_of_memory(s->p);
        return;
    }
    while (stack->count)
        open->items[open->count++] = stack->items[--stack->count];
    size_t count = open->count;
    open->count = 0;
    for (size_t i = 0; i < count; i++) {
        ow_heap_entry entry = open->items[i];
        float more = s->weight * node_at(s, node_of(entry))->post.rest;
        ow_heap_push(open, entry_for(total_of(entry) + more, node_of(entry), stage_of(entry)));
    }
    s->weight *= 2;
    ow_work_add_overhead(s->p->work, count / 4);
}

static ow_sipp_result trace(const sipp *s, uint32_t end, bool is_hemmed_in)
{
    ow_plan_scratch *scratch = s->p->scratch;
    ow_route_span route = {scratch->steps.count, s->mover->underway.direction != OW_NO_DIRECTION};
    for (uint32_t node = end; node > 1; node = node_at(s, node)->parent)
        route.count++;
    if (!end ||
        (!OW_RESERVE(&scratch->steps, route.count + 1) && !ow_planning_run_out_of_memory(s->p)))
        return (ow_sipp_result){false, is_hemmed_in};
    ow_timed_step *step = scratch->steps.items + route.first + route.count;
    scratch->steps.items[route.first] = s->mover->underway;
    for (const ow_sipp_node *node = node_at(s, end); node->parent; node = node_at(s, node->parent))
        *--step = (ow_timed_step){node->set_out, node->direction};
    scratch->steps.count += route.count;
    return (ow_sipp_result){true, is_hemmed_in, route};
}

static bool make_room(ow_planning *p)
{
    return (OW_RESERVE(&p->scratch->nodes, MOST_OFFERED) &&
            OW_RESERVE(&p->scratch->open, MOST_OFFERED + 1) &&
            OW_RESERVE(&p->scratch->best_open, MOST_OFFERED + 1)) ||
           ow_planning_run_out_of_memory(p);
}

static bool begin(sipp *s)
{
    ow_planning *p = s->p;
    ow_plan_scratch *scratch = p->scratch;
    ow_signpost post = ow_guide_begin(s->guide, s->mover);
    s->goal = ow_cell_site(p->table, s->guide->own.goal);
    uint32_t stays = ow_site_at(p, s->goal)->count, join = ow_cell_site(p->table, s->mover->join);
    s->goal_free = stays ? ow_stays_of(p->table, s->goal)[stays - 1].left : 0;
    s->goal_free = isfinite(s->goal_free) ? s->goal_free : 0;

    double time = ow_join_time(s->mover);
    double entered = s->mover->underway.direction == OW_NO_DIRECTION ? -INFINITY : time;
    ow_sipp_node first = {.arrival = time,
                          .post = post,
                          .site = join,
                          ow_stays_until(p->table, join, entered),
                          .direction = (uint8_t)s->mover->underway.direction,
                          true};
    scratch->nodes.count = scratch->open.count = scratch->best_open.count = 0;
    if (!make_room(p) || !OW_PUSH(&scratch->nodes, (ow_sipp_node){0}) ||
        !OW_PUSH(&scratch->nodes, first))
        return ow_planning_run_out_of_memory(p);
    ow_site_at(p, join)->search = s->stamp;
    ow_site_at(p, join)->last_node = 1;
    push(s, entry_for(total_for(s, &first), 1, 0));
    return true;
}

ow_sipp_result ow_sipp_search(ow_guide *guide, uint32_t member, bool may_push)
{
    ow_planning *p = guide->p;
    const ow_mover *mover = &p->movers[member];
    const ow_rules *rules = &p->search->rules;
    sipp s = {p,
              guide,
              mover,
              may_push,
              ++p->stamp,
              .stride = rules->movement == OW_FOUR_WAY ? 2 : 1,
              .most_waits = OW_MIN(OW_MAX_TIMELINE_WALKS, UINT32_MAX - mover->sequence) - 1,
              .per_tick = 1 / mover->takes[0],
              .weight = p->movers[mover->leader].radius > 0 ? GROUP_WEIGHT : FIRST_WEIGHT,
              .per_cost = (float)(1 / ow_plain_step_cost(rules))};
    if (!begin(&s))
        return (ow_sipp_result){0};
    double steps =
        node_at(&s, 1)->post.rest * OW_PLAIN_WEIGHT / OW_MAX(p->search->space.least_weight, 1);
    uint64_t greedier_at = PATIENCE + 2 * (uint64_t)steps;
    uint32_t best = 0;
    ow_heap_entry entry;
    for (uint64_t spent = 0; spent < LEAST_NODES + NODES_PER_STEP * (uint64_t)steps; spent++) {
        if (!make_room(p))
            break;
        if (spent == greedier_at && s.weight < MOST_WEIGHT) {
            grow_greedier(&s);
            greedier_at += PATIENCE;
        }
        if (!pop(&s, &entry))
            return trace(&s, best, true);
        ow_sipp_node *node = node_at(&s, node_of(entry));
        if (!stage_of(entry)) {
            if (!node->is_open)
                continue;
            node->is_open = false;
            const ow_site *site = ow_site_at(p, node->site);
            bool may_stay = node->gap == site->count && !node->pushes &&
                            ow_space_fits(&p->search->space, site->pos);
            if (may_stay && node->site == s.goal)
                return trace(&s, node_of(entry), false);
            if (may_stay && !site->is_taken &&
                (!best || node->post.rest < node_at(&s, best)->post.rest))
                best = node_of(entry);
        }
        if (!ow_planning_spend(p, 1))
            break;
        expand(&s, entry);
    }
    return trace(&s, best, false);
}
