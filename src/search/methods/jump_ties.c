/* The fewest turns by JPS. It keeps every parent of a node that ties, which gives all the cheapest
 * paths that take their diagonals first. The other cheapest paths are reorderings of those.
 *
 * A node's `parent` is then the last of its ties, each of which names the one before. */
#include "search/methods/jump.h"

unsigned ow_jump_add_tie(ow_jump_search *s, ow_jps_node *node, bool is_shorter, unsigned forced)
{
    ow_jps *jps = s->jps;
    uint32_t earlier = is_shorter ? NO_PARENT : node->parent;
    unsigned known = is_shorter ? 0 : jps->ties.items[earlier].quadrants;
    if (jps->ties.count == NO_PARENT ||
        !OW_PUSH(&jps->ties, (ow_jps_tie){s->node, earlier, known | forced})) {
        ow_work_fail(s->space->work, OW_NO_MEMORY);
        node->stamped_length = 0;
        return 0;
    }
    node->parent = (jps->ties.count - 1) & NO_PARENT;
    return forced & ~known;
}

/* Marks the way from a tie's parent to its end, and adds that parent's own ties to the list. */
static void mark_tie(ow_jump_search *s, ow_turns *turns, ow_pos start, ow_jps_tie tie)
{
    ow_jps *jps = s->jps;
    ow_jps_node *node = tie.parent == NO_PARENT ? NULL : &jps->nodes.items[tie.parent];
    ow_pos from = node ? (ow_pos){node->x, node->y} : start;
    ow_turns_mark_way(turns, from, ow_pos_unpack(tie.end));
    if (!node)
        return;
    for (uint32_t i = node->parent; i != NO_PARENT; i = jps->ties.items[i].earlier) {
        if (!OW_PUSH(&jps->tied_ends,
                     (ow_jps_tie){jps->ties.items[i].parent, .end = ow_pos_pack(from)}))
            ow_work_fail(s->space->work, OW_NO_MEMORY);
    }
    node->parent = NO_PARENT;
}

void ow_jump_trace_ties(ow_jump_search *s, ow_turns *turns, ow_query *query)
{
    ow_jps *jps = s->jps;
    if (!ow_turns_begin(turns, s->space))
        return;
    /* A partial path's end goes by reading order. */
    size_t kept = 0;
    for (size_t i = 0; i < jps->tied_ends.count; i++) {
        ow_pos end = ow_pos_unpack(jps->tied_ends.items[i].end);
        if (s->goals->test == OW_TEST_CLOSEST && !ow_same_pos(end, s->best_end))
            continue;
        jps->tied_ends.items[kept++] = jps->tied_ends.items[i];
        ow_turns_add_end(turns, end);
    }
    for (jps->tied_ends.count = kept; jps->tied_ends.count && s->space->work->status == OW_OK;)
        mark_tie(s, turns, query->start, jps->tied_ends.items[--jps->tied_ends.count]);
    ow_turns_mark_reorderings(turns);
    ow_turns_trace(turns, query->start, query->builder, &query->end);
}
