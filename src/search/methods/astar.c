#include "search/methods/astar.h"

#include "search/parts/stamp.h"

bool ow_astar_begin(ow_astar *astar, ow_space *space, ow_astar_options options)
{
    if (ow_stamp_advance(&astar->stamp, 2, UINT32_MAX - 1))
        astar->nodes.capacity = 0;
    astar->pitch = (size_t)space->map->data.width + 2;
    astar->space = space;
    astar->options = options;
    astar->pruned = false;
    astar->open.count = 0;
    return OW_ENSURE_SCRATCH(&astar->nodes, astar->pitch * (space->map->data.height + 2)) ||
           ow_work_fail(space->work, OW_NO_MEMORY);
}

/* Of two equally good cells the nearer to the goal goes first, so where nothing is in the way A*
 * walks straight there. The position itself makes the order total. */
void ow_astar_open(ow_astar *astar, ow_pos pos, ow_cost cost, ow_cost estimated_length)
{
    if (cost > astar->options.max_cost) {
        astar->pruned = true;
        return;
    }
    assert(!ow_astar_has_settled(astar, pos));
    *ow_astar_node_at(astar, pos) = (ow_astar_node){.cost = cost, .stamp = (uint32_t)astar->stamp};
    const ow_goals *toward = astar->options.toward;
    ow_cell gap = toward ? ow_box_gap(toward->bounds, pos) : (ow_cell){0};
    ow_heap_push(&astar->open, (ow_heap_entry){cost + estimated_length * astar->space->least_weight,
                                               (uint64_t)(gap.x + gap.y) << 32 | ow_pos_pack(pos)});
}

static bool reserve(ow_astar *astar, size_t entries)
{
    return OW_RESERVE(&astar->open, entries) || ow_work_fail(astar->space->work, OW_NO_MEMORY);
}

bool ow_astar_add_source(ow_astar *astar, ow_pos pos, ow_cost cost)
{
    if (!reserve(astar, 1))
        return false;
    ow_astar_open(astar, pos, cost, 0);
    return true;
}

bool ow_astar_settle(ow_astar *astar, ow_cost bound, ow_pos *settled)
{
    ow_heap *open = &astar->open;
    while (open->count && ow_astar_has_settled(astar, ow_pos_unpack(open->items[0].tie_break)))
        ow_heap_pop(open);
    if (!open->count || open->items[0].key > bound)
        return false;
    if (!ow_work_spend(astar->space->work, 1) || !reserve(astar, 8))
        return false;
    *settled = ow_pos_unpack(ow_heap_pop(open).tie_break);
    ow_astar_node_at(astar, *settled)->stamp++;
    return true;
}

/* All the neighbours are compared first and without a branch, since few of them improve. */
void ow_astar_expand(ow_astar *astar, ow_pos pos)
{
    ow_space *space = astar->space;
    ow_astar_node *node = ow_astar_node_at(astar, pos);
    bool backward = astar->options.backward;
    ow_directions steps = backward ? ow_steps_in(space, pos) : ow_steps_out(space, pos);
    node->steps = (uint8_t)steps;

    /* A step pays for the cell that it enters, which going backward is this one. */
    bool one_weight = backward || ow_space_is_uniform(space);
    uint32_t weight = one_weight ? ow_space_weight(space, pos) : 0;
    ow_cost costs[8];
    ow_directions cheaper = 0;
#pragma GCC unroll 8
    for (unsigned direction = 0; direction < 8; direction++) {
        ow_pos next = ow_pos_advance(pos, direction, 1);
        if (!one_weight && ow_directions_have(steps, direction))
            weight = ow_space_weight(space, next);
        costs[direction] = node->cost + ow_step_cost_at(space->rules, direction, weight);
        cheaper |= (unsigned)(costs[direction] < ow_astar_cost(astar, next)) << direction;
    }
    const ow_goals *toward = astar->options.toward;
    OW_EACH_BIT (direction, cheaper & steps) {
        ow_pos next = ow_pos_advance(pos, (unsigned)direction, 1);
        ow_astar_open(astar, next, costs[direction],
                      toward ? ow_goals_estimate(toward, space->rules->lengths, next) : 0);
    }
}

bool ow_astar_has_parent(ow_astar *astar, ow_pos pos, unsigned direction)
{
    ow_pos parent = ow_pos_advance(pos, direction, 1);
    const ow_astar_node *node = ow_astar_node_at(astar, parent);
    unsigned back = ow_direction_opposite(direction);
    if (!ow_astar_has_settled(astar, parent) || !ow_directions_have(node->steps, back) ||
        (astar->options.backward && node->source > ow_astar_node_at(astar, pos)->source))
        return false;
    ow_cost step = astar->options.backward ? ow_step_cost(astar->space, pos, direction)
                                           : ow_step_cost(astar->space, parent, back);
    return node->cost + step == ow_astar_node_at(astar, pos)->cost;
}

unsigned ow_astar_parent(ow_astar *astar, ow_pos pos)
{
    for (size_t choice = 0; choice < 8; choice++) {
        if (ow_astar_has_parent(astar, pos, ow_straight_first(choice)))
            return ow_straight_first(choice);
    }
    return OW_NO_DIRECTION;
}

ow_pos ow_astar_follow(ow_astar *astar, ow_pos from, unsigned direction, ow_path_builder *builder)
{
    for (ow_pos pos = from;;) {
        assert(direction != OW_NO_DIRECTION);
        unsigned walked = astar->options.backward ? direction : ow_direction_opposite(direction);
        ow_builder_add_move(builder, ow_move_make(walked, 1));
        pos = ow_pos_advance(pos, direction, 1);
        if (!ow_astar_node_at(astar, pos)->cost)
            return pos;
        direction = ow_step_straight_on(astar->space, pos, direction);
        if (!ow_astar_has_parent(astar, pos, direction))
            direction = ow_astar_parent(astar, pos);
    }
}

void ow_astar_trace(ow_astar *astar, ow_pos end, ow_path_builder *builder)
{
    assert(!astar->options.backward);
    if (ow_astar_node_at(astar, end)->cost)
        ow_astar_follow(astar, end, ow_astar_parent(astar, end), builder);
    ow_builder_reverse(builder);
}
