/* What the files of JPS share: the state of one search, and its jumps. */
#pragma once

#include "search/methods/goal_flood.h"
#include "search/methods/jps.h"

enum {
    NO_PARENT = (1 << OW_JPS_PARENT_BITS) - 1, /* the start, which need not be a corner */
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
    ow_bearing bearing;            /* in lengths */
    ow_goal_flood *goal_flood;
    ow_lengths lengths;
    bool keeps_ties;
    /* What is being expanded. */
    uint32_t node;
    ow_pos from;
    ow_cost length;
    /* The best path so far. */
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

/* Where a jump ends. An agent that cuts corners turns one cell before a corner, so a corner that is
 * next to the jump's origin has already had its turn. */
OW_INLINE int jump_end(const ow_word *line, int origin, int sign, bool cuts)
{
    if (cuts && !ow_line_is_open(line, origin + sign))
        return origin + sign;
    return ow_line_scan(line, cuts ? origin + sign : origin, sign);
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
