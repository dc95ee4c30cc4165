/* What the files of JPS share: the state of one search, and its jumps. */
#pragma once

#include "search/methods/goal_flood.h"
#include "search/methods/jps.h"

enum {
    NO_PARENT = (1 << OW_JPS_PARENT_BITS) - 1, /* the start, which need not be a corner */
    WORDS_PER_NODE = 8,
};

/* Bit 0 of a quadrant's number means toward -x, and bit 1 toward -y. */
enum {
    EAST_QUADRANTS = 0x5,
    WEST_QUADRANTS = 0xa,
    SOUTH_QUADRANTS = 0x3,
    NORTH_QUADRANTS = 0xc,
    ALL_QUADRANTS = 0xf,
};

typedef struct ow_jump_search {
    ow_jps *jps;
    ow_space *space;
    const ow_goals *goals;
    const ow_heuristic *heuristic; /* may be NULL */
    ow_bearing bearing;            /* its bounds are lengths, and not costs */
    ow_goal_flood *goal_flood;
    ow_lengths lengths;
    bool keeps_ties;
    /* What is being expanded. */
    uint32_t node;
    ow_pos from;
    ow_cost length;
    /* The best path so far. */
    bool has_found;
    ow_cost best_length;
    uint32_t best_parent;
    ow_pos best_end;
} ow_jump_search;

OW_INLINE uint64_t pack_successor(int x, int y, unsigned ahead)
{
    return ow_pos_pack((ow_pos){x, y}) | (uint64_t)ahead << 32;
}

OW_INLINE ow_cost length_to(const ow_jump_search *s, ow_pos pos)
{
    return s->length + ow_octile_length(s->lengths, pos.x - s->from.x, pos.y - s->from.y);
}

/* Where a jump by an agent that cuts corners ends: at the last cell before a wall, or before a wall
 * beside it ends. In the second case it may turn to that side. */
typedef struct ow_cutting_jump {
    int last;
    bool to_lower, to_higher;
} ow_cutting_jump;

OW_INLINE uint64_t bits_ahead(uint64_t bits, uint64_t of_word_behind, int sign)
{
    return sign > 0 ? bits << 1 | of_word_behind >> 63 : bits >> 1 | of_word_behind << 63;
}

/* It reads open bits and no stops, so edits cost it little. */
OW_INLINE ow_cutting_jump jump_cutting(ow_space *space, ow_axis axis, int across, int origin,
                                       int sign)
{
    const uint64_t *lower = ow_lines_get_fit(&space->lines, axis, across - 1),
                   *line = ow_lines_get_fit(&space->lines, axis, across),
                   *higher = ow_lines_get_fit(&space->lines, axis, across + 1);
    /* All ones if a diagonal step may pass between two walls. */
    uint64_t cuts_both = -(uint64_t)(space->rules->corners == OW_CORNERS_IGNORE);
    uint64_t beyond = sign > 0 ? ow_bits_above(origin) : ow_bits_below(origin);
    uint64_t lower_walls = 0, higher_walls = 0;
    for (int i = origin >> 6;; i += sign, beyond = UINT64_MAX) {
        uint64_t to_lower =
            bits_ahead(~lower[i] & beyond, lower_walls, sign) & lower[i] & (line[i] | cuts_both);
        uint64_t to_higher =
            bits_ahead(~higher[i] & beyond, higher_walls, sign) & higher[i] & (line[i] | cuts_both);
        uint64_t stops = to_lower | to_higher | (~line[i] & beyond);
        if (stops) {
            ow_work_add_overhead(space->work, (uint64_t)abs(i - (origin >> 6)) / WORDS_PER_NODE);
            int bit = sign > 0 ? ow_lowest_bit(stops) : ow_highest_bit(stops);
            return (ow_cutting_jump){i * 64 + bit - sign, to_lower >> bit & 1,
                                     to_higher >> bit & 1};
        }
        lower_walls = ~lower[i] & beyond;
        higher_walls = ~higher[i] & beyond;
    }
}

OW_INLINE int spans_meet(int from, int to, int sign, int low, int high)
{
    return sign > 0 ? (from <= high) & (to >= low) : (to <= high) & (from >= low);
}

/* Whether a sweep from `from` to `to` jumped along any row or column of a box. */
OW_INLINE bool sweep_meets(ow_pos from, ow_pos to, int dx, int dy, ow_box box)
{
    return spans_meet(from.x, to.x, dx, box.low.x, box.high.x) |
           spans_meet(from.y, to.y, dy, box.low.y, box.high.y);
}

/* jump_goals.c. Goals are looked for after a sweep, so that the sweep itself need not know of them.
 */
void ow_jump_test_goals(ow_jump_search *s, int dx, int dy, int steps);

/* jump_ties.c, for the fewest turns. Records a way to a node that is as short as any so far, with
 * the quadrants that it forces. Returns those that are new to the node. */
unsigned ow_jump_add_tie(ow_jump_search *s, ow_jps_node *node, bool is_shorter, unsigned forced);

/* Writes the path, once the search has ended. */
void ow_jump_trace_ties(ow_jump_search *s, ow_turns *turns, ow_query *query);
