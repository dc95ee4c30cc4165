/* A breadth-first search back from the ends, in which one move is a whole straight run of steps
 * that lie on cheapest paths. The first to come to the start has made the fewest turns. */
#include "search/methods/fewest_turns.h"

static void enqueue(ow_turns *turns, ow_astar *astar, ow_turn turn)
{
    ow_astar_node *node = ow_astar_node_at(astar, turn.pos);
    if (!node->marked && !OW_PUSH(turns, turn))
        ow_work_fail(astar->space->work, OW_NO_MEMORY);
    node->marked = true;
}

void ow_turns_add_end(ow_turns *turns, ow_astar *astar, ow_pos end)
{
    enqueue(turns, astar, (ow_turn){end, (uint32_t)turns->count});
}

/* Enqueues each cell from which one straight run leads to a turn. A ray stops where an earlier one
 * went the same way, so each step is looked at once. */
static void cast_ray(ow_turns *turns, ow_astar *astar, uint32_t origin, unsigned direction)
{
    for (ow_pos pos = turns->items[origin].pos;;
         direction = ow_step_straight_on(astar->space, pos, direction)) {
        ow_astar_node *node = ow_astar_node_at(astar, pos);
        if (ow_directions_have(node->rays, direction) ||
            !ow_astar_has_parent(astar, pos, direction))
            return;
        node->rays |= 1U << direction & OW_ALL_DIRECTIONS;
        pos = ow_pos_advance(pos, direction, 1);
        enqueue(turns, astar, (ow_turn){pos, origin, ow_direction_opposite(direction)});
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

void ow_turns_trace(ow_turns *turns, ow_astar *astar, ow_path_builder *builder, ow_pos *end)
{
    ow_work *work = astar->space->work;
    uint32_t at = 0;
    for (; work->status == OW_OK && ow_astar_node_at(astar, turns->items[at].pos)->cost; at++) {
        for (unsigned direction = 0; direction < 8; direction++)
            cast_ray(turns, astar, at, direction);
        /* The path is found, so the node limit must not stop this. */
        ow_work_spend_overhead(work, 1);
    }
    if (work->status != OW_OK)
        return;
    for (; turns->items[at].next != at; at = turns->items[at].next)
        write_run(astar->space, turns->items[at], turns->items[turns->items[at].next].pos, builder);
    *end = turns->items[at].pos;
}
