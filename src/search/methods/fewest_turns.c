#include "search/methods/fewest_turns.h"

static uint32_t place_of(const ow_turns *turns, ow_pos pos)
{
    return (uint32_t)(pos.y * turns->pitch + pos.x);
}

static ow_cheapest_steps *steps_at(const ow_turns *turns, ow_pos pos)
{
    return &turns->steps.items[place_of(turns, pos)];
}

/* Counts the work of one cell. */
OW_INLINE bool may_go_on(const ow_turns *turns)
{
    ow_work_add_overhead(turns->space->work, 1);
    return !ow_work_has_failed(turns->space->work);
}

bool ow_turns_begin(ow_turns *turns, ow_space *space)
{
    while (turns->listed.count)
        turns->steps.items[turns->listed.items[--turns->listed.count]] = (ow_cheapest_steps){0};
    turns->pitch = (int)space->map->data.width + 2;
    turns->space = space;
    turns->queue.count = turns->pending.count = 0;
    return OW_ENSURE_SCRATCH(&turns->steps, (size_t)turns->pitch * (space->map->data.height + 2)) ||
           ow_work_fail(space->work, OW_NO_MEMORY);
}

/* A cell is listed before it is written to, so that it can be cleared. NULL if memory ran out. */
OW_INLINE ow_cheapest_steps *list(ow_turns *turns, ow_pos pos)
{
    ow_cheapest_steps *steps = steps_at(turns, pos);
    if (!steps->is_listed && !OW_PUSH(&turns->listed, place_of(turns, pos))) {
        ow_work_fail(turns->space->work, OW_NO_MEMORY);
        return NULL;
    }
    steps->is_listed = true;
    return steps;
}

OW_INLINE void add_pending(ow_turns *turns, ow_pos pos)
{
    if (!OW_PUSH(&turns->pending, ow_pos_pack(pos)))
        ow_work_fail(turns->space->work, OW_NO_MEMORY);
}

OW_INLINE void mark(ow_turns *turns, ow_pos from, unsigned direction)
{
    ow_cheapest_steps *here = list(turns, from),
                      *there = list(turns, ow_pos_advance(from, direction, 1));
    if (here && there) {
        here->out |= (uint8_t)(1U << direction);
        there->in |= (uint8_t)(1U << direction);
    }
}

static void enqueue(ow_turns *turns, ow_turn turn)
{
    ow_cheapest_steps *steps = list(turns, turn.pos);
    if (!steps || steps->is_queued)
        return;
    steps->is_queued = true;
    if (!OW_PUSH(&turns->queue, turn))
        ow_work_fail(turns->space->work, OW_NO_MEMORY);
}

void ow_turns_add_end(ow_turns *turns, ow_pos end)
{
    enqueue(turns, (ow_turn){end, (uint32_t)turns->queue.count});
}

void ow_turns_mark_settled(ow_turns *turns, ow_astar *astar)
{
    for (size_t i = 0; i < turns->queue.count; i++)
        add_pending(turns, turns->queue.items[i].pos);
    while (turns->pending.count && may_go_on(turns)) {
        ow_pos pos = ow_pos_unpack(turns->pending.items[--turns->pending.count]);
        for (unsigned direction = 0; direction < 8; direction++) {
            ow_pos parent = ow_pos_advance(pos, direction, 1);
            if (!ow_astar_has_parent(astar, pos, direction))
                continue;
            if (!steps_at(turns, parent)->is_listed)
                add_pending(turns, parent);
            mark(turns, parent, ow_direction_opposite(direction));
        }
    }
}

void ow_turns_mark_way(ow_turns *turns, ow_pos from, ow_pos to)
{
    bool four_way = turns->space->rules->movement == OW_FOUR_WAY;
    while (!ow_same_pos(from, to) && may_go_on(turns)) {
        unsigned direction = ow_direction_toward(to.x - from.x, to.y - from.y);
        add_pending(turns, from);
        if (four_way && ow_direction_is_diagonal(direction)) {
            ow_pos beside = ow_pos_advance(from, direction - 1, 1);
            add_pending(turns, beside);
            mark(turns, from, direction - 1);
            mark(turns, beside, (direction + 1) % 8);
        } else {
            mark(turns, from, direction);
        }
        from = ow_pos_advance(from, direction, 1);
    }
}

/* Two marked steps meet at `pos`. If they may be taken in the other order, that is as cheap. */
OW_INLINE void try_swap(ow_turns *turns, ow_pos pos, unsigned first, unsigned second)
{
    ow_pos before = ow_pos_advance(pos, first, -1), other = ow_pos_advance(before, second, 1);
    bool has_first = ow_directions_have(steps_at(turns, before)->out, second);
    bool has_second = ow_directions_have(steps_at(turns, other)->out, first);
    if ((has_first && has_second) ||
        (!has_first && !ow_lines_allow_step(&turns->space->lines, before, second)) ||
        (!has_second && !ow_lines_allow_step(&turns->space->lines, other, first)))
        return;
    mark(turns, before, second);
    mark(turns, other, first);
    if (!has_first)
        add_pending(turns, before);
    if (!has_second)
        add_pending(turns, ow_pos_advance(pos, second, 1));
    add_pending(turns, other);
}

void ow_turns_mark_reorderings(ow_turns *turns)
{
    bool four_way = turns->space->rules->movement == OW_FOUR_WAY;
    while (turns->pending.count && may_go_on(turns)) {
        ow_pos pos = ow_pos_unpack(turns->pending.items[--turns->pending.count]);
        ow_cheapest_steps steps = *steps_at(turns, pos);
        /* Any path comes from a diagonal-first one by putting diagonals off. */
        OW_EACH_BIT (first, steps.in & (four_way ? OW_ALL_DIRECTIONS : ~OW_STRAIGHT_DIRECTIONS)) {
            OW_EACH_BIT (second, steps.out & ~(1U << first) & OW_STRAIGHT_DIRECTIONS)
                try_swap(turns, pos, (unsigned)first, (unsigned)second);
        }
    }
}

/* Enqueues each cell from which one straight run leads to a turn. It erases the steps that it
 * follows, so each is looked at once. */
static void cast_ray(ow_turns *turns, uint32_t origin, unsigned direction)
{
    ow_pos pos = turns->queue.items[origin].pos;
    while (ow_directions_have(steps_at(turns, pos)->in, direction)) {
        steps_at(turns, pos)->in &= (uint8_t) ~(1U << direction);
        pos = ow_pos_advance(pos, direction, -1);
        enqueue(turns, (ow_turn){pos, origin, direction});
        direction = ow_direction_opposite(
            ow_step_straight_on(turns->space, pos, ow_direction_opposite(direction)));
    }
}

static void write_run(const ow_space *space, ow_turn from, ow_pos to, ow_path_builder *builder)
{
    for (; !ow_same_pos(from.pos, to);
         from.direction = ow_step_straight_on(space, from.pos, from.direction)) {
        ow_builder_add_move(builder, ow_move_make(from.direction, 1));
        from.pos = ow_pos_advance(from.pos, from.direction, 1);
    }
}

/* A breadth-first search back from the ends, in which one move is a whole straight run. The first
 * to come to the start has made the fewest turns. */
void ow_turns_trace(ow_turns *turns, ow_pos start, ow_path_builder *builder, ow_pos *end)
{
    uint32_t at = 0;
    for (; may_go_on(turns) && !ow_same_pos(turns->queue.items[at].pos, start); at++) {
        OW_EACH_BIT (direction, steps_at(turns, turns->queue.items[at].pos)->in)
            cast_ray(turns, at, (unsigned)direction);
    }
    if (turns->space->work->status != OW_OK)
        return;
    const ow_turn *queue = turns->queue.items;
    for (; queue[at].next != at; at = queue[at].next)
        write_run(turns->space, queue[at], queue[queue[at].next].pos, builder);
    *end = queue[at].pos;
}
