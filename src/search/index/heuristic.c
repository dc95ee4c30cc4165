/* Hub labels as the heuristic for JPS, when an edit has spoilt the index's own path. */
#include "search/index/index.h"

static ow_cost from_corner(const void *context, ow_pos corner)
{
    const ow_index_scratch *scratch = context;
    const ow_agent_index *index = scratch->index;
    const ow_word *row = index->graph.lines[OW_ROWS][corner.y];
    /* A corner that an edit made has no label. One that the goal's scans reached may have a way to
     * it that passes no exit, which the labels would miss. */
    if (!ow_line_has_corner(row, corner.x) || ow_scan_area_has(&scratch->from_goal, corner))
        return 0;
    ow_cost cost =
        ow_labels_cost_from(&index->labels, &scratch->labels, ow_line_corner_number(row, corner.x));
    return (ow_cost)((double)cost * scratch->scale);
}

ow_heuristic ow_index_heuristic(const ow_agent_index *index, ow_index_scratch *scratch,
                                ow_cost cost)
{
    if (!index->diagonals.words ||
        !ow_labels_set_target(&index->labels, &index->graph, &scratch->labels, &scratch->exits))
        return (ow_heuristic){0};
    scratch->index = index;
    scratch->scale = ow_lengths_scale(index->lengths, index->rules.lengths);
    return (ow_heuristic){(ow_cost)((double)cost * scratch->scale), from_corner, scratch};
}
