/* What a step is, for every agent in every world. Whatever goes a cell at a time asks here, and
 * knows nothing itself of corners, or of whether a step can be taken back:
 *
 *     which steps lead out of a cell, and which into it    ow_steps_out, ow_steps_in
 *     what a step costs, and which goes straight on        ow_step_cost, ow_step_straight_on
 *     the least that a way can cost, and a range           ow_least_length, ow_is_within_range
 *     which cells a straight line touches                  leg.h
 *
 * The other way to ask about the world is by bit lines (lines.h). They are faster, but serve only
 * some agents. */
#pragma once

#include "path/grid.h"
#include "search/world/space.h"

/* The order in which to try directions for a path. Straight ones come first, since a diagonal that
 * costs no more than a straight step could be a needless swerve. */
OW_INLINE unsigned ow_straight_first(size_t choice)
{
    static const uint8_t directions[8] = {0, 4, 2, 6, 1, 3, 5, 7};
    return directions[choice];
}

/* The directions in which the agent fits on the next cell. `pos` is on the map. */
OW_INLINE ow_directions ow_open_neighbours(ow_space *space, ow_pos pos)
{
    unsigned above = ow_line_three(ow_space_line(space, OW_ROWS, pos.y - 1), pos.x);
    unsigned level = ow_line_three(ow_space_line(space, OW_ROWS, pos.y), pos.x);
    unsigned below = ow_line_three(ow_space_line(space, OW_ROWS, pos.y + 1), pos.x);
    unsigned below_reversed = below >> 2 | (below & 2) | (below & 1) << 2;
    return level >> 2 | below_reversed << 1 | (level & 1) << 4 | above << 5;
}

/* The corner rule: the directions that the agent may take, given the open neighbours. */
OW_INLINE ow_directions ow_directions_allowed(const ow_rules *rules, ow_directions open)
{
    /* Shifted by one direction, each diagonal's bit tells of a cell that it passes. */
    ow_directions one_side = open << 1, other_side = open >> 1 | open << 7;
    if (rules->movement == OW_FOUR_WAY)
        return OW_STRAIGHT_DIRECTIONS;
    if (rules->corners == OW_CORNERS_BOTH_FREE)
        return OW_STRAIGHT_DIRECTIONS | (one_side & other_side);
    if (rules->corners == OW_CORNERS_ONE_FREE)
        return OW_STRAIGHT_DIRECTIONS | one_side | other_side;
    return OW_ALL_DIRECTIONS;
}

/* The legal steps from a cell. The agent need not fit there, as when it leaves a blocked start. */
OW_INLINE ow_directions ow_steps_out(ow_space *space, ow_pos pos)
{
    ow_directions open = ow_open_neighbours(space, pos);
    return open & ow_directions_allowed(space->rules, open);
}

/* The directions of the neighbours from which a step leads into a cell, where the agent fits on
 * both. Walls and corners are the same from either side, so these are the steps out. */
OW_INLINE ow_directions ow_steps_in(ow_space *space, ow_pos pos)
{
    return ow_steps_out(space, pos);
}

/* Why a step is not among the steps out, or OW_FAULT_NONE. */
static inline ow_fault ow_step_fault(ow_space *space, ow_pos from, unsigned direction)
{
    ow_pos to = ow_pos_advance(from, direction, 1);
    if (ow_directions_have(ow_steps_out(space, from), direction))
        return OW_FAULT_NONE;
    if (!ow_directions_have(ow_directions_allowed(space->rules, OW_ALL_DIRECTIONS), direction))
        return OW_FAULT_DIRECTION;
    if (!ow_map_contains(space->map, ow_cell_of(to)))
        return OW_FAULT_OUT_OF_BOUNDS;
    return ow_space_fits(space, to) ? OW_FAULT_CORNER : OW_FAULT_BLOCKED;
}

/* Which neighbours a region or a flood must join, so that no step leaves it. */
OW_INLINE ow_connectivity ow_steps_connectivity(const ow_rules *rules)
{
    return rules->corners == OW_CORNERS_IGNORE ? OW_EIGHT_CONNECTED : OW_FOUR_CONNECTED;
}

/* Whether the space knows which region a cell is in. No path leads from one region to another. */
OW_INLINE bool ow_has_region(ow_space *space, ow_pos pos)
{
    return space->regions && ow_space_fits(space, pos);
}

OW_INLINE uint32_t ow_region_of(const ow_space *space, ow_pos pos)
{
    return ow_region_at(space->regions, ow_steps_connectivity(space->rules), pos);
}

/* The cost of a step into a cell of some weight. A step and its opposite are equally long. */
OW_INLINE ow_cost ow_step_cost_at(const ow_rules *rules, unsigned direction, uint32_t weight)
{
    bool diagonal = ow_direction_is_diagonal(direction);
    return (ow_cost)(diagonal ? rules->lengths.diagonal : rules->lengths.straight) * weight;
}

/* The step must be legal. */
OW_INLINE ow_cost ow_step_cost(ow_space *space, ow_pos from, unsigned direction)
{
    uint32_t weight = ow_space_weight(space, ow_pos_advance(from, direction, 1));
    return ow_step_cost_at(space->rules, direction, weight);
}

/* The step that makes no turn after another. Between square cells it has the same direction. */
OW_INLINE unsigned ow_step_straight_on(unsigned direction)
{
    return direction;
}

/* No way from a cell to a box is shorter than this. Times the least weight, it bounds the cost. */
OW_INLINE ow_cost ow_least_length(ow_lengths lengths, ow_pos from, ow_box to)
{
    ow_cell gap = ow_box_gap(to, from);
    return ow_octile_length(lengths, gap.x, gap.y);
}

/* Whether the nearest cells of two rectangles are from `least` to `most` apart. */
OW_INLINE bool ow_is_within_range(ow_rectangle a, ow_rectangle b, ow_metric metric, uint64_t least,
                                  uint64_t most)
{
    uint64_t dx = ow_range_gap(a.left, a.right, b.left, b.right);
    uint64_t dy = ow_range_gap(a.top, a.bottom, b.top, b.bottom);
    if (OW_MAX(dx, dy) > most) /* which also keeps the squares from overflowing */
        return false;
    if (metric == OW_EUCLIDEAN)
        return dx * dx + dy * dy >= least * least && dx * dx + dy * dy <= most * most;
    uint64_t distance = metric == OW_MANHATTAN ? dx + dy : OW_MAX(dx, dy);
    return distance >= least && distance <= most;
}
