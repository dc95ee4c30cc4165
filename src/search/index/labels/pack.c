/* The final layout of labels.
 *
 * A path that jumps to a corner goes on within 45 degrees, or turns 90 round the wall; any other
 * way on could be cut short. So a label's entries are sorted by the sector in which they set out,
 * and each way of arriving reads only its span of them, which is about half.
 *
 *       #  N  NE        arriving eastward:  N  NE  E  SE
 *       W  o  E         arriving southward:           SE  S  SW  W
 *      SW  S  SE
 */
#include "search/index/labels/labeller.h"

#include "base/aligned.h"

typedef struct sorted_label {
    uint32_t first, length; /* in the set. The length is whole chunks */
    unsigned rotation;      /* the sector that is sorted first */
    uint32_t starts[OW_SECTORS + 1];
} sorted_label;

static uint32_t chunks_for(uint32_t entries)
{
    return (entries + OW_CHUNK - 1) / OW_CHUNK;
}

static bool is_open(const ow_graph *graph, ow_pos pos, unsigned direction)
{
    pos = ow_pos_advance(pos, direction % 8, 1);
    return ow_line_is_open(graph->lines[OW_ROWS][pos.y], pos.x);
}

/* Starting at the wall, which no span crosses, keeps each span in one piece. */
static unsigned rotation_at(const ow_graph *graph, ow_pos pos)
{
    unsigned direction = 1;
    while (direction < 7 &&
           !(!is_open(graph, pos, direction) && is_open(graph, pos, direction - 1) &&
             is_open(graph, pos, direction + 1)))
        direction += 2;
    return 2 * direction;
}

/* The node's entry for itself is of use to every span, so it goes in the middle. */
static unsigned rank_of(unsigned sector, unsigned rotation)
{
    return sector == OW_NO_SECTOR ? OW_SECTORS / 2 : (sector + OW_SECTORS - rotation) % OW_SECTORS;
}

static ow_span span_for_jump(const ow_labeller *l, const sorted_label *label, ow_pos pos,
                             unsigned direction)
{
    /* Where a diagonal saves nothing, no right angle can be cut short. */
    bool square = l->labels->lengths.diagonal == 2 * l->labels->lengths.straight;
    /* An agent that cuts corners can cut any right angle, unless a barrier stops it. */
    bool cuts = l->graph->cuts_corners && !l->graph->barred;
    unsigned left = square || (!cuts && !is_open(l->graph, pos, direction + 5)) ? 4 : 2;
    unsigned right = square || (!cuts && !is_open(l->graph, pos, direction + 3)) ? 4 : 2;
    uint32_t first = label->starts[OW_SECTORS / 2], past = label->starts[OW_SECTORS / 2 + 1];
    for (unsigned i = 0; i <= left + right; i++) {
        unsigned rank =
            rank_of((2 * direction + OW_SECTORS - left + i) % OW_SECTORS, label->rotation);
        if (label->starts[rank] == label->starts[rank + 1])
            continue;
        first = OW_MIN(first, label->starts[rank]);
        past = OW_MAX(past, label->starts[rank + 1]);
    }
    uint32_t chunks = chunks_for(past - first);
    return (ow_span){label->first + OW_MIN(first, label->length - chunks * OW_CHUNK), chunks};
}

static void write_spans(const ow_labeller *l, ow_label_set *set, uint32_t node,
                        const sorted_label *label)
{
    const ow_graph *graph = l->graph;
    ow_pos pos = ow_graph_pos(graph, node);
    set->spans[node] = (ow_span){label->first, label->length / OW_CHUNK};
    for (unsigned direction = 0; direction < 8 && !graph->weights; direction += 2) {
        ow_cell step = ow_direction_step(direction);
        uint32_t corner =
            step.x ? node : ow_line_corner_number(graph->lines[OW_COLUMNS][pos.x], pos.y);
        set->spans[ow_jump_key(graph->node_count, step.x ? OW_ROWS : OW_COLUMNS, step.x + step.y,
                               corner)] = span_for_jump(l, label, pos, direction);
    }
}

/* `notes` are the node's own, in the order of its entries. Returns where the next label goes. */
static uint32_t pack_label(const ow_labeller *l, ow_way way, uint32_t node,
                           const ow_entry_note *notes, uint32_t first)
{
    ow_label_set *set = &l->labels->sets[way];
    const ow_growing_label *growing = &l->ways[way].growing[node];
    sorted_label label = {first, chunks_for(growing->count) * OW_CHUNK,
                          rotation_at(l->graph, ow_graph_pos(l->graph, node))};
    for (uint32_t i = 0; i < growing->count; i++)
        label.starts[rank_of(notes[i].sector, label.rotation) + 1]++;
    for (int rank = 0; rank < OW_SECTORS; rank++)
        label.starts[rank + 1] += label.starts[rank];

    sorted_label filling = label;
    for (uint32_t i = 0; i < label.length; i++) {
        /* The last chunk is filled up with repeats. */
        uint32_t source = i % growing->count;
        uint32_t at =
            first + (i == source ? filling.starts[rank_of(notes[i].sector, label.rotation)]++ : i);
        set->entries[at] = growing->items[source];
        set->path_of[at] = notes[source].path;
    }
    write_spans(l, set, node, &label);
    l->labels->most_chunks = OW_MAX(l->labels->most_chunks, label.length / OW_CHUNK);
    return first + label.length;
}

/* Afterwards `ends` holds where each node's notes end. */
static ow_entry_note *group_notes(const ow_labeller *l, ow_way way, uint32_t *ends)
{
    const struct ow_labeller_way *side = &l->ways[way];
    ow_entry_note *grouped = calloc(side->notes.count + 1, sizeof *grouped);
    for (uint32_t node = 0, total = 0; node < l->graph->node_count; node++) {
        ends[node] = total;
        total += side->growing[node].count;
    }
    for (size_t i = 0; grouped && i < side->notes.count; i++)
        grouped[ends[side->notes.items[i].node]++] = side->notes.items[i];
    return grouped;
}

void ow_labeller_pack(ow_labeller *labeller, ow_way way)
{
    const ow_graph *graph = labeller->graph;
    const ow_growing_label *growing = labeller->ways[way].growing;
    size_t entries = OW_CHUNK,
           spans = (size_t)graph->node_count * (graph->weights ? 1 : OW_KEYS_PER_NODE) + 1;
    for (uint32_t node = 0; node < graph->node_count; node++)
        entries += (size_t)chunks_for(growing[node].count) * OW_CHUNK;

    ow_label_set *set = &labeller->labels->sets[way];
    set->entries = ow_aligned_allocate(entries * sizeof *set->entries);
    set->path_of = calloc(entries, sizeof *set->path_of);
    set->spans = calloc(spans, sizeof *set->spans);
    labeller->labels->bytes +=
        entries * (sizeof *set->entries + sizeof *set->path_of) + spans * sizeof *set->spans;
    uint32_t *ends = labeller->reached;
    ow_entry_note *notes = group_notes(labeller, way, ends);
    if (!set->entries || !set->path_of || !set->spans || !notes)
        ow_labeller_fail(labeller, OW_NO_MEMORY);
    for (uint32_t node = 0, first = 0; node < graph->node_count && labeller->status == OW_OK;
         node++) {
        first = pack_label(labeller, way, node, notes + ends[node] - growing[node].count, first);
        ow_labeller_spend(labeller, chunks_for(growing[node].count));
    }
    free(notes);
}
