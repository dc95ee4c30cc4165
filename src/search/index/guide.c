/* The index as a guide for jump point search, when a patch has spoilt the index's own path. */
#include "search/index/index.h"

#include <math.h>

static ow_cost rest_from(const void *context, ow_spot corner)
{
    const ow_index_scratch *scratch = context;
    const ow_layer *layer = scratch->layer;
    const ow_word *row = layer->graph.lines[OW_ROWS][corner.y];
    /* A corner that a patch made has no label, and one in plain view of the goal needs none. */
    if (!ow_row_has_corner(row, corner.x) || ow_outlook_has(&scratch->from_goal, corner))
        return 0;
    ow_cost cost =
        ow_labels_cost_from(&layer->labels, &scratch->labels, ow_line_corner_number(row, corner.x));
    return (ow_cost)((double)cost * scratch->scale);
}

bool ow_layer_guide(ow_index_scratch *scratch, ow_guide *guide)
{
    const ow_layer *layer = scratch->layer;
    if (!layer || !layer->diagonals.words ||
        !ow_labels_aim(&layer->labels, &layer->graph, &scratch->labels, &scratch->exits))
        return false;
    ow_lengths from = layer->lengths, to = layer->rules.lengths;
    scratch->scale =
        fmin((double)to.straight / from.straight, (double)to.diagonal / from.diagonal) *
        (1 - 1e-12);
    *guide =
        (ow_guide){(ow_cost)((double)scratch->unpatched_cost * scratch->scale), rest_from, scratch};
    return true;
}
