/* For a tight crowd: priority inheritance with backtracking (PIBT; Okumura et al., 2019).
 *
 * All the members take one straight step at a time, in rounds. The most urgent chooses first, and
 * one that stands on the cell it wants must choose next, and get off. The round with the most at
 * their goals is the last. Only the order of the members on each cell is kept from the rounds: each
 * step is then given the earliest time at which it is safe. */
#include "base/random.h"
#include "search/plan/planning.h"

#include <octway/timeline.h>

enum {
    /* Each member has a table of its distance from every cell. */
    MOST_DISTANCES = 1 << 24,
    DISTANCES_PER_NODE = 8,
    FAR = UINT16_MAX,
    STAY = 4,            /* as a move. The rest are directions, halved */
    LEAST_PATIENCE = 64, /* rounds without a gain */
};

typedef struct crowd {
    ow_planning *p;
    ow_crowd_cell *cells; /* from number 1 */
    uint32_t cell_count;
    ow_crowd_member *members;
    uint32_t *numbers; /* of those members, among the Plan's */
    uint32_t count;
    ow_random random;
} crowd;

/* A cell's number, which it is given if it has none. 0 if a unit ends on it. */
static uint32_t number_of(crowd *c, ow_pos pos, uint32_t stamp)
{
    ow_planning *p = c->p;
    uint32_t site = ow_cell_site(p->table, pos);
    ow_site *at = ow_site_at(p, site);
    if (at->search == stamp)
        return at->last_node;
    double free_from = 0;
    for (const ow_stay *stay = ow_stays_of(p->table, site), *end = stay + at->count; stay < end;
         stay++)
        free_from = stay->owner == OW_FIXED ? stay->left : free_from;
    at->search = stamp;
    at->last_node = isfinite(free_from) ? (uint32_t)p->scratch->crowd_cells.count : 0;
    if (at->last_node &&
        !OW_PUSH(&p->scratch->crowd_cells, (ow_crowd_cell){site, .free_from = free_from}))
        at->last_node = ow_planning_run_out_of_memory(p);
    return at->last_node;
}

/* Numbers the cells that the members can reach. False if they are too many. */
static bool number_cells(crowd *c)
{
    ow_planning *p = c->p;
    ow_plan_scratch *scratch = p->scratch;
    uint32_t stamp = ++p->stamp;
    scratch->crowd_cells.count = 0;
    if (!OW_PUSH(&scratch->crowd_cells, (ow_crowd_cell){0}))
        return ow_planning_run_out_of_memory(p);
    for (uint32_t i = 0; i < c->count; i++) {
        c->members[i] = (ow_crowd_member){number_of(c, p->movers[c->numbers[i]].join, stamp)};
        if (!c->members[i].at)
            return false;
    }
    for (uint32_t cell = 1; cell < scratch->crowd_cells.count; cell++) {
        if (scratch->crowd_cells.count * c->count > MOST_DISTANCES || !ow_planning_spend(p, 1))
            return false;
        ow_site *site = ow_site_at(p, scratch->crowd_cells.items[cell].site);
        ow_pos pos = site->pos;
        OW_EACH_BIT (direction, ow_site_steps(p, site) & OW_STRAIGHT_DIRECTIONS) {
            uint32_t next = number_of(c, ow_pos_advance(pos, (unsigned)direction, 1), stamp);
            scratch->crowd_cells.items[cell].out[direction / 2] = next;
            scratch->crowd_cells.items[next].in[direction / 2] = cell;
        }
    }
    c->cells = scratch->crowd_cells.items;
    c->cell_count = (uint32_t)scratch->crowd_cells.count;
    for (uint32_t i = 0; i < c->count; i++) {
        const ow_site *goal = ow_site_of(p, p->movers[c->numbers[i]].goal);
        c->members[i].goal = goal->search == stamp ? goal->last_node : 0;
    }
    return true;
}

static uint16_t *distances_of(const crowd *c, uint32_t member)
{
    return c->p->scratch->distances.items + (size_t)member * c->cell_count;
}

static void measure_from(crowd *c, uint32_t goal, uint16_t *distances)
{
    uint32_t *queue = c->p->scratch->slots.items, count = 0;
    memset(distances, 0xff, c->cell_count * sizeof *distances);
    distances[0] = distances[queue[count++] = goal] = 0;
    for (uint32_t i = 0; i < count && distances[queue[i]] < FAR - 1; i++) {
        for (unsigned side = 0; side < STAY; side++) {
            uint32_t before = c->cells[queue[i]].in[side];
            if (distances[before] == FAR)
                distances[queue[count++] = before] = distances[queue[i]] + 1;
        }
    }
}

/* One that cannot get to its goal only makes way, and comes back. */
static bool measure_distances(crowd *c)
{
    ow_plan_scratch *scratch = c->p->scratch;
    if (!OW_ENSURE_SCRATCH(&scratch->distances, (size_t)c->count * c->cell_count) ||
        !OW_ENSURE_SCRATCH(&scratch->slots, OW_MAX(c->cell_count, c->count) + 1))
        return ow_planning_run_out_of_memory(c->p);
    for (uint32_t i = 0; i < c->count; i++) {
        ow_crowd_member *member = &c->members[i];
        if (!ow_planning_spend(c->p, 1 + c->cell_count / DISTANCES_PER_NODE))
            return false;
        if (member->goal)
            measure_from(c, member->goal, distances_of(c, i));
        if (!member->goal || distances_of(c, i)[member->at] == FAR)
            measure_from(c, member->goal = member->at, distances_of(c, i));
        member->urgency = distances_of(c, i)[member->at];
        c->cells[member->at].holder = i + 1;
    }
    return true;
}

static uint32_t cell_after(const crowd *c, uint32_t cell, unsigned move)
{
    return move == STAY ? cell : c->cells[cell].out[move];
}

/* Sorts a member's moves by where they leave it. Chance settles ties. */
static void rank_moves(crowd *c, uint32_t number)
{
    ow_crowd_member *member = &c->members[number];
    const uint16_t *distances = distances_of(c, number);
    uint64_t chance = ow_random_next(&c->random);
    member->choice_count = member->tried = 0;
    for (unsigned move = 0; move <= STAY; move++, chance >>= 8) {
        uint32_t cell = cell_after(c, member->at, move), place = member->choice_count;
        if (!cell || distances[cell] == FAR)
            continue;
        uint32_t key = (uint32_t)distances[cell] << 16 | (uint32_t)(chance & 0xff) << 3 | move;
        for (member->choice_count++; place && member->choices[place - 1] > key; place--)
            member->choices[place] = member->choices[place - 1];
        member->choices[place] = key;
    }
}

/* Takes a member's next choice of a cell. 0 if it has none left. */
static uint32_t take_choice(crowd *c, uint32_t number)
{
    ow_crowd_member *member = &c->members[number];
    while (member->tried < member->choice_count) {
        uint32_t cell = cell_after(c, member->at, member->choices[member->tried++] & 7);
        uint32_t holder = c->cells[cell].holder;
        bool would_swap =
            holder && holder != number + 1 && c->members[holder - 1].next == member->at;
        if (!c->cells[cell].taker && !would_swap) {
            c->cells[cell].taker = number + 1;
            return member->next = cell;
        }
    }
    return 0;
}

/* One that cannot get off its cell takes it back, and the one that pushed it tries another. */
static void choose(crowd *c, uint32_t first)
{
    uint32_t *stack = c->p->scratch->slots.items, depth = 0;
    rank_moves(c, stack[depth++] = first);
    while (depth) {
        uint32_t number = stack[depth - 1], cell = take_choice(c, number);
        if (!cell) {
            c->members[number].next = c->members[number].at;
            c->cells[c->members[number].at].taker = number + 1;
            depth--;
            continue;
        }
        uint32_t holder = c->cells[cell].holder;
        if (!holder || c->members[holder - 1].next)
            return;
        rank_moves(c, stack[depth++] = holder - 1);
    }
}

/* The member whose cell another steps onto, as 1 + its number. */
static uint32_t ahead_of(const crowd *c, uint32_t number)
{
    const ow_crowd_member *member = &c->members[number];
    return member->next == member->at ? 0 : c->cells[member->next].holder;
}

static double step_time(const crowd *c, uint32_t number)
{
    return c->p->movers[c->numbers[number]].takes[0];
}

/* Lists the members from one to the head of its line, as far as they are unvisited. True if they
 * make a ring. */
static bool list_line(crowd *c, uint32_t first, uint32_t *line, uint32_t *count)
{
    uint32_t ahead = first + 1;
    for (*count = 0; ahead && !c->members[ahead - 1].is_visited; ahead = ahead_of(c, ahead - 1)) {
        c->members[ahead - 1].is_visited = true;
        line[(*count)++] = ahead - 1;
    }
    return *count && ahead == first + 1;
}

/* A ring can turn only if all of it has one speed. */
static void stop_uneven_rings(crowd *c)
{
    uint32_t *line = c->p->scratch->slots.items, count = 0;
    for (uint32_t first = 0; first < c->count; first++) {
        bool is_ring = list_line(c, first, line, &count), is_uneven = false;
        for (uint32_t i = 1; is_ring && i < count; i++)
            is_uneven |= step_time(c, line[i]) != step_time(c, first);
        for (uint32_t i = 0; is_uneven && i < count; i++) {
            c->cells[c->members[line[i]].next].taker = 0;
            c->members[line[i]].next = c->members[line[i]].at;
        }
    }
}

static unsigned move_of(const crowd *c, const ow_crowd_member *member)
{
    unsigned move = 0;
    while (cell_after(c, member->at, move) != member->next)
        move++;
    return move;
}

static void advance(crowd *c)
{
    for (ow_crowd_member *member = c->members; member < c->members + c->count; member++)
        c->cells[member->at].holder = c->cells[member->next].taker = 0;
    for (uint32_t i = 0; i < c->count; i++) {
        ow_crowd_member *member = &c->members[i];
        member->at = member->next;
        member->next = 0;
        member->is_visited = false;
        c->cells[member->at].holder = i + 1;
    }
}

/* Logs its moves, and returns how many are then at their goals. */
static uint32_t play_round(crowd *c, uint8_t *moves)
{
    ow_ranking *order = c->p->scratch->order.items;
    for (uint32_t i = 0; i < c->count; i++) {
        const ow_crowd_member *member = &c->members[i];
        order[i] = (ow_ranking){{UINT32_MAX - member->delay, UINT32_MAX - member->urgency}, i};
    }
    ow_sort_rankings(order, c->count, c->p->work);
    for (uint32_t i = 0; i < c->count; i++) {
        if (!c->members[order[i].item].next)
            choose(c, order[i].item);
    }
    stop_uneven_rings(c);
    uint32_t arrived = 0;
    for (uint32_t i = 0; i < c->count; i++) {
        ow_crowd_member *member = &c->members[i];
        moves[i] = (uint8_t)move_of(c, member);
        member->delay = member->next == member->goal ? 0 : member->delay + 1;
        arrived += !member->delay;
    }
    advance(c);
    return arrived;
}

/* Returns the number of rounds after which most were at their goals. */
static size_t play(crowd *c)
{
    ow_plan_scratch *scratch = c->p->scratch;
    size_t best_rounds = 0, patience = LEAST_PATIENCE;
    for (uint32_t i = 0; i < c->count; i++)
        patience = OW_MAX(patience, LEAST_PATIENCE + 2 * (size_t)c->members[i].urgency);
    scratch->moves.count = 0;
    for (size_t rounds = 0, best = 0; best < c->count && rounds < OW_MAX_TIMELINE_WALKS - 1 &&
                                      rounds - best_rounds < patience &&
                                      ow_planning_spend(c->p, c->count);) {
        if (!OW_RESERVE(&scratch->moves, c->count))
            return ow_planning_run_out_of_memory(c->p);
        size_t arrived = play_round(c, scratch->moves.items + scratch->moves.count);
        scratch->moves.count += c->count;
        rounds++;
        best_rounds = arrived > best ? rounds : best_rounds;
        best = OW_MAX(best, arrived);
    }
    return best_rounds;
}

/* Puts the members back on their join cells, with room for their routes. */
static bool rewind_to_start(crowd *c, size_t rounds)
{
    ow_planning *p = c->p;
    ow_plan_scratch *scratch = p->scratch;
    for (uint32_t i = 0; i < c->count; i++)
        c->cells[c->members[i].at].holder = 0;
    for (uint32_t i = 0; i < c->count; i++) {
        const ow_mover *mover = &p->movers[c->numbers[i]];
        size_t steps = 1;
        for (size_t round = 0; round < rounds; round++)
            steps += scratch->moves.items[round * c->count + i] != STAY;
        if (!OW_RESERVE(&scratch->steps, steps))
            return ow_planning_run_out_of_memory(p);
        bool is_underway = mover->underway.direction != OW_NO_DIRECTION;
        c->members[i] =
            (ow_crowd_member){ow_site_of(p, mover->join)->last_node, .ready = ow_join_time(mover),
                              .route = {scratch->steps.count, is_underway}};
        scratch->steps.items[scratch->steps.count] = mover->underway;
        scratch->steps.count += steps;
        c->cells[c->members[i].at].holder = i + 1;
        const ow_site *origin = ow_site_of(p, mover->origin);
        if (is_underway && origin->search == p->stamp)
            c->cells[origin->last_node].last = (ow_stay){.leaving = mover->underway.begin,
                                                         ow_join_time(mover),
                                                         .to = (uint8_t)mover->underway.direction};
    }
    return true;
}

static void take_step(crowd *c, uint32_t number, double not_before)
{
    ow_crowd_member *member = &c->members[number];
    if (member->next == member->at)
        return;
    unsigned direction = 2 * move_of(c, member);
    double begin = ow_departure(member->ready, not_before);
    c->p->scratch->steps.items[member->route.first + member->route.count++] =
        (ow_timed_step){begin, direction};
    member->ready = begin + step_time(c, number);
    c->cells[member->at].last =
        (ow_stay){.leaving = begin, member->ready, .to = (uint8_t)direction};
}

static double earliest_step(const crowd *c, uint32_t number)
{
    const ow_crowd_member *member = &c->members[number];
    const ow_crowd_cell *next = &c->cells[member->next];
    unsigned from = ow_direction_opposite(2 * move_of(c, member) % 8);
    return fmax(next->free_from, ow_earliest_entry(&next->last, from, step_time(c, number)));
}

/* A line moves off from its head, and a ring all at once. */
static void time_round(crowd *c, const uint8_t *moves)
{
    uint32_t *line = c->p->scratch->slots.items, count = 0;
    for (uint32_t i = 0; i < c->count; i++)
        c->members[i].next = cell_after(c, c->members[i].at, moves[i]);
    for (uint32_t first = 0; first < c->count; first++) {
        bool is_ring = list_line(c, first, line, &count);
        double together = 0;
        for (uint32_t i = 0; is_ring && i < count; i++)
            together =
                fmax(together,
                     ceil(fmax(c->members[line[i]].ready, earliest_step(c, line[i])) - OW_INSTANT));
        while (count--)
            take_step(c, line[count], is_ring ? together : earliest_step(c, line[count]));
    }
    advance(c);
}

static bool book_routes(crowd *c, size_t rounds)
{
    ow_planning *p = c->p;
    if (!rewind_to_start(c, rounds))
        return false;
    for (size_t round = 0; round < rounds; round++) {
        if (!ow_work_spend(p->work, c->count))
            return false;
        time_round(c, p->scratch->moves.items + round * c->count);
    }
    for (uint32_t i = 0; i < c->count; i++)
        ow_unbook(p, c->numbers[i]);
    for (uint32_t i = 0; i < c->count; i++) {
        const ow_crowd_member *member = &c->members[i];
        const ow_mover *mover = &p->movers[c->numbers[i]];
        if (!ow_work_may_continue(p->work) || member->ready > p->horizon ||
            member->route.count >= UINT32_MAX - mover->sequence ||
            !ow_book_route(p, c->numbers[i], member->route, false) ||
            !ow_space_fits(&p->search->space, mover->end))
            return false;
    }
    return true;
}

static uint32_t count_at_goals(const ow_mover *movers, uint32_t count)
{
    uint32_t arrived = 0;
    for (uint32_t i = 0; i < count; i++)
        arrived += ow_is_at_goal(&movers[i]);
    return arrived;
}

static bool plan_together(ow_planning *p)
{
    ow_plan_scratch *scratch = p->scratch;
    ow_timetable_clear(p->table);
    for (uint32_t i = 0; i < p->count; i++)
        p->movers[i].evictions = 0;
    ow_book_the_present(p);
    crowd c = {p, .members = scratch->crowd.items, scratch->list.items};
    for (uint32_t i = 0; i < p->count; i++) {
        if (p->movers[i].standing != OW_KEEPING)
            c.numbers[c.count++] = i;
    }
    return number_cells(&c) && measure_distances(&c) && book_routes(&c, play(&c));
}

void ow_plan_as_a_crowd(ow_planning *p)
{
    ow_plan_scratch *scratch = p->scratch;
    bool is_needed = false;
    for (const ow_mover *mover = p->movers; mover < p->movers + p->count; mover++)
        is_needed |= mover->has_a_way && !ow_is_at_goal(mover);
    if (!is_needed || !ow_planning_spend(p, 1))
        return;
    if (!OW_ENSURE_SCRATCH(&scratch->first_movers, p->count) ||
        !OW_ENSURE_SCRATCH(&scratch->crowd, p->count) ||
        !OW_ENSURE_SCRATCH(&scratch->list, p->count)) {
        ow_planning_run_out_of_memory(p);
        return;
    }
    ow_mover *first = memcpy(scratch->first_movers.items, p->movers, p->count * sizeof *first);
    if (!plan_together(p) || count_at_goals(p->movers, p->count) <= count_at_goals(first, p->count))
        memcpy(p->movers, first, p->count * sizeof *first);
}
