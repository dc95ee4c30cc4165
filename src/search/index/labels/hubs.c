/* Making a node a hub: its tree becomes label entries, and their paths. */
#include "search/index/labels/labeller.h"

/* By place in the tree. */
typedef struct ow_chain_link {
    uint32_t heaviest; /* its child with the largest subtree. 0: it has none */
    uint32_t path, moves_to_hub;
    ow_runs runs; /* to its parent */
} chain_link;

static uint32_t run_count(ow_runs runs)
{
    return (uint32_t)(ow_move_count(runs.diagonal) != 0) + (ow_move_count(runs.straight) != 0);
}

static unsigned sector_of(ow_runs runs)
{
    unsigned straight = ow_move_direction(runs.straight),
             diagonal = ow_move_direction(runs.diagonal);
    if (run_count(runs) == 2)
        return (2 * straight + (diagonal == straight + 1 ? 1 : OW_SECTORS - 1)) % OW_SECTORS;
    if (!run_count(runs))
        return OW_NO_SECTOR;
    return 2 * (ow_move_count(runs.straight) ? straight : diagonal);
}

/* Written from the top of the chain down, which is from the end of the path back. An edge's two
 * runs may go in either order, so the one that the next edge continues goes last. */
static void write_chain(ow_labeller *l, uint32_t top)
{
    uint32_t *paths = l->labels->paths.items, length = 1, place = top;
    do
        length += run_count(l->chains[place].runs);
    while ((place = l->chains[place].heaviest));
    l->labels->paths.count += length;

    uint32_t at = (uint32_t)l->labels->paths.count - 1;
    uint32_t joined = top ? l->chains[l->tree[top].parent].path : 0;
    paths[at] = top && paths[joined] != OW_PATH_END ? OW_PATH_JUMP | joined : OW_PATH_END;
    place = top;
    do {
        chain_link *link = &l->chains[place];
        ow_move next = place ? paths[l->chains[l->tree[place].parent].path] : 0;
        bool diagonal_last = ow_move_direction(next) == ow_move_direction(link->runs.diagonal);
        ow_move last = diagonal_last ? link->runs.diagonal : link->runs.straight;
        ow_move first = diagonal_last ? link->runs.straight : link->runs.diagonal;
        if (ow_move_count(last))
            paths[--at] = last;
        if (ow_move_count(first))
            paths[--at] = first;
        link->path = at;
    } while ((place = l->chains[place].heaviest));
}

static void write_paths(ow_labeller *l)
{
    l->chains[0] = (chain_link){0};
    for (uint32_t place = 1; place < l->tree_size; place++) {
        const ow_branch *branch = &l->tree[place];
        chain_link *parent = &l->chains[branch->parent];
        ow_runs runs = ow_runs_between(ow_graph_pos(l->graph, branch->node),
                                       ow_graph_pos(l->graph, l->tree[branch->parent].node));
        l->chains[place] = (chain_link){0, 0, parent->moves_to_hub + run_count(runs), runs};
        l->labels->longest_path = OW_MAX(l->labels->longest_path, l->chains[place].moves_to_hub);
        if (!parent->heaviest || branch->size > l->tree[parent->heaviest].size)
            parent->heaviest = place;
    }
    for (uint32_t place = 0; place < l->tree_size; place++) {
        if (!place || l->chains[l->tree[place].parent].heaviest != place)
            write_chain(l, place);
    }
}

static bool append_entry(ow_growing_label *label, ow_label_entry entry)
{
    if (label->count == label->capacity) {
        size_t capacity = label->capacity;
        label->items = ow_array_grow(label->items, &capacity, label->count, 1, sizeof entry);
        label->capacity = (uint32_t)capacity;
        if (label->count == label->capacity)
            return false;
    }
    label->items[label->count++] = entry;
    return true;
}

/* Whether no edge could have led on from the tree, had its cost fitted. */
static bool has_room_for_costs(const ow_labeller *l)
{
    /* The dearest node is in the last bucket, and no edge is as long as the span of buckets. */
    uint64_t farthest = l->tree[l->tree_size - 1].cost + ((l->bucket_span + 1) << l->bucket_shift);
    return farthest < OW_FAR;
}

static bool label_tree(ow_labeller *l, ow_way way)
{
    struct ow_labeller_way *side = &l->ways[way];
    /* With one-way steps, the lengths were chosen by an estimate of the longest way. */
    if (l->graph->has_one_way_steps && !has_room_for_costs(l))
        return ow_labeller_fail(l, OW_TOO_LARGE);
    l->labels->entry_count += l->tree_size;
    if (l->labels->entry_count > l->budget)
        return ow_labeller_fail(l, OW_TOO_LARGE);
    if (!l->chains)
        l->chains = ow_arena_array(&l->arena, l->graph->node_count, sizeof *l->chains);
    if (!l->chains || !OW_RESERVE(&l->labels->paths, 3 * (size_t)l->tree_size) ||
        !OW_RESERVE(&side->notes, l->tree_size))
        return ow_labeller_fail(l, OW_NO_MEMORY);

    write_paths(l);
    for (uint32_t place = 0; place < l->tree_size; place++) {
        const ow_branch *branch = &l->tree[place];
        if (!append_entry(&side->growing[branch->node],
                          (ow_label_entry){l->hub_count, branch->cost}))
            return ow_labeller_fail(l, OW_NO_MEMORY);
        side->notes.items[side->notes.count++] =
            (ow_entry_note){branch->node, sector_of(l->chains[place].runs), l->chains[place].path};
    }
    return true;
}

void ow_labeller_add_hub(ow_labeller *labeller, uint32_t node)
{
    for (int way = 0; way < ow_graph_ways(labeller->graph); way++) {
        ow_labeller_grow(labeller, node, (ow_way)way);
        if (labeller->status != OW_OK || !label_tree(labeller, (ow_way)way))
            return;
    }
    labeller->tentative[node].cost = OW_HUB_COST;
    labeller->hub_count++;
}
