/* What a step is, for every agent in every world. Whatever goes a cell at a time asks here, and
 * knows nothing itself of corners, barriers or hexagons, or of whether a step can be taken back:
 *
 *     which steps lead out of a cell, and which into it    ow_steps_out, ow_steps_in
 *     what a step costs, and which goes straight on        ow_step_cost, ow_step_straight_on
 *     the least that a way can cost, and a range           distance.h
 *     which cells and sides a straight line touches        leg.h, sight.h
 *
 * The other way to ask about the world is by bit lines (lines.h). They are faster, but serve only
 * some agents. */
#pragma once

#include "search/world/distance.h"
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

/* The corner rule. A diagonal step has two ways round it, of two straight steps each: one that
 * begins in the direction before its own, and one in the direction after. Each set here has the
 * diagonals for which one of those ways is so. */
typedef struct ow_ways_round {
    ow_directions before, after;
} ow_ways_round;

OW_INLINE ow_directions ow_corners_allowed(ow_corners corners, ow_directions open,
                                           ow_ways_round unbarred)
{
    ow_ways_round free = {unbarred.before & open << 1, unbarred.after & (open >> 1 | open << 7)};
    if (corners == OW_CORNERS_BOTH_FREE)
        return free.before & free.after;
    return corners == OW_CORNERS_ONE_FREE ? free.before | free.after
                                          : unbarred.before | unbarred.after;
}

/* The directions that the agent has from a cell, whatever is in the way. */
OW_INLINE ow_directions ow_directions_at(const ow_rules *rules, ow_pos pos)
{
    if (rules->grid != OW_GRID_SQUARE)
        return ow_grid_sides(rules->grid, ow_cell_of(pos));
    return rules->movement == OW_FOUR_WAY ? OW_STRAIGHT_DIRECTIONS : OW_ALL_DIRECTIONS;
}

/* Those of them that the corner rule allows, if there are no barriers. */
OW_INLINE ow_directions ow_directions_allowed(const ow_rules *rules, ow_pos pos, ow_directions open)
{
    const ow_ways_round all = {OW_ALL_DIRECTIONS, OW_ALL_DIRECTIONS};
    return ow_directions_at(rules, pos) &
           (OW_STRAIGHT_DIRECTIONS | ow_corners_allowed(rules->corners, open, all));
}

OW_INLINE ow_directions ow_steps_unbarred(ow_space *space, ow_pos pos)
{
    ow_directions open = ow_open_neighbours(space, pos);
    return open & ow_directions_allowed(space->rules, pos, open);
}

/* The directions that the cells under the agent bar. */
ow_directions ow_steps_barred(ow_space *space, ow_pos pos);

/* For the next two. The first gives the directions that barriers do not rule out. */
ow_directions ow_steps_past_barriers(ow_space *space, ow_pos pos, ow_corners corners);
ow_directions ow_steps_in_past_barriers(ow_space *space, ow_pos pos);

/* The legal steps from a cell. The agent need not fit there, as when it leaves a blocked start. */
OW_INLINE ow_directions ow_steps_out(ow_space *space, ow_pos pos)
{
    ow_directions steps = ow_steps_unbarred(space, pos);
    return OW_UNLIKELY(space->is_barred)
               ? steps & ow_steps_past_barriers(space, pos, space->rules->corners)
               : steps;
}

/* The directions of the neighbours from which a step leads into a cell, where the agent fits on
 * both. Only barriers make them differ from the steps out. */
OW_INLINE ow_directions ow_steps_in(ow_space *space, ow_pos pos)
{
    return OW_UNLIKELY(space->is_barred) ? ow_steps_in_past_barriers(space, pos)
                                         : ow_steps_unbarred(space, pos);
}

/* Why a step is not among the steps out, or OW_FAULT_NONE. */
ow_fault ow_step_fault(ow_space *space, ow_pos from, unsigned direction);

/* Whether barriers leave all the steps of a run. Once the work has failed, it may say no. */
bool ow_run_is_unbarred(ow_space *space, ow_pos from, ow_move run);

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

/* The step out of a cell that makes no turn after the one that entered it. */
OW_INLINE unsigned ow_step_straight_on(const ow_space *space, ow_pos pos, unsigned direction)
{
    return ow_grid_straight_on(space->rules->grid, ow_cell_of(pos), direction);
}
