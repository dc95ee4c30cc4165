#include "search/index/graph.h"

#include "base/aligned.h"

#include <string.h>

enum {

    MOST_EDGES = 1 << 27,
};

static uint32_t greatest_common_divisor(uint32_t a, uint32_t b)
{
    while (b) {
        uint32_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

static ow_word *line_of(const ow_graph *graph, const ow_walkable *walkable, ow_axis axis, int index)
{
    return graph->words[axis] + (size_t)index * (size_t)walkable->open[axis].stride;
}

static bool copy_lines(ow_graph *graph, const ow_walkable *walkable, ow_axis axis)
{
    size_t words = ow_bitmap_words(&walkable->open[axis]),
           lines = (size_t)walkable->open[axis].lines;
    graph->words[axis] = ow_aligned_allocate(words * sizeof(ow_word));
    graph->lines[axis] = calloc(lines, sizeof *graph->lines[axis]);
    graph->bytes += words * sizeof(ow_word) + lines * sizeof *graph->lines[axis];
    if (!graph->words[axis] || !graph->lines[axis])
        return false;
    memcpy(graph->words[axis], walkable->words[axis], words * sizeof(ow_word));
    /* A path that cuts corners turns on the steps that cut them, and never at the corners. */
    for (ow_word *word = graph->words[axis];
         graph->cuts_corners && word < graph->words[axis] + words; word++)
        word->forward_stops = word->backward_stops = ~word->open;
    for (int i = 0; i < (int)lines; i++)
        graph->lines[axis][i] = line_of(graph, walkable, axis, i);
    return true;
}

static void mark_node(ow_graph *graph, const ow_walkable *walkable, ow_pos pos)
{
    line_of(graph, walkable, OW_ROWS, pos.y)[pos.x >> 6].forward_stops |= ow_bit(pos.x);
    line_of(graph, walkable, OW_COLUMNS, pos.x)[pos.y >> 6].forward_stops |= ow_bit(pos.y);
}

/* Makes nodes of both cells wherever two neighbours differ in weight. */
static void mark_weight_changes(ow_graph *graph, ow_space *space, const ow_walkable *walkable)
{
    /* Each pair of neighbours is looked at once, from the one that comes first. */
    const ow_directions onward = 0x0f;
    ow_box map = ow_whole_map(space->map);
    OW_EACH_POS (pos, map) {
        if (!ow_work_spend(space->work, 1))
            return;
        if (!ow_space_fits(space, pos))
            continue;
        uint32_t weight = ow_space_weight(space, pos);
        OW_EACH_BIT (direction, ow_open_neighbours(space, pos) & onward) {
            ow_pos next = ow_pos_advance(pos, (unsigned)direction, 1);
            if (ow_space_weight(space, next) != weight) {
                mark_node(graph, walkable, pos);
                mark_node(graph, walkable, next);
            }
        }
    }
}

/* The steps from a cell by a corner rule, barriers aside. Four-way, a diagonal stands for both its
 * ways round. */
static ow_directions steps_by(ow_space *space, ow_pos pos, ow_corners corners)
{
    const ow_ways_round all = {OW_ALL_DIRECTIONS, OW_ALL_DIRECTIONS};
    ow_directions open = ow_open_neighbours(space, pos);
    return open & (OW_STRAIGHT_DIRECTIONS | ow_corners_allowed(corners, open, all));
}

static ow_directions barred_steps(ow_space *space, ow_pos pos, ow_corners corners)
{
    return space->is_barred
               ? steps_by(space, pos, corners) & ~ow_steps_past_barriers(space, pos, corners)
               : 0;
}

static ow_directions cutting_steps(ow_space *space, ow_pos pos)
{
    return steps_by(space, pos, space->rules->corners) &
           ~steps_by(space, pos, OW_CORNERS_BOTH_FREE);
}

/* Makes nodes round each step on which the scans and the agent disagree. */
static void mark_special_steps(ow_graph *graph, ow_space *space, const ow_walkable *walkable,
                               ow_pos pos)
{
    ow_corners corners = space->rules->corners;
    OW_EACH_BIT (direction, barred_steps(space, pos, OW_CORNERS_BOTH_FREE) |
                                barred_steps(space, pos, corners)) {
        ow_pos next = ow_pos_advance(pos, (unsigned)direction, 1);
        const ow_pos square[] = {pos, next, {pos.x, next.y}, {next.x, pos.y}};
        for (size_t i = 0; i < OW_COUNT(square); i++) {
            if (ow_space_fits(space, square[i]))
                mark_node(graph, walkable, square[i]);
        }
    }
    OW_EACH_BIT (direction, barred_steps(space, pos, corners)) {
        ow_directions back =
            barred_steps(space, ow_pos_advance(pos, (unsigned)direction, 1), corners);
        graph->has_one_way_steps |=
            !ow_directions_have(back, ow_direction_opposite((unsigned)direction));
    }
    if (graph->cuts_corners && cutting_steps(space, pos))
        mark_node(graph, walkable, pos);
}

static void mark_all_special_steps(ow_graph *graph, ow_space *space, const ow_walkable *walkable)
{
    ow_box map = ow_whole_map(space->map);
    OW_EACH_POS (pos, map) {
        if (!ow_work_spend(space->work, 1))
            return;
        if (ow_space_fits(space, pos))
            mark_special_steps(graph, space, walkable, pos);
    }
}

/* Makes every stop one in both directions, and numbers the nodes. */
static void number_nodes(ow_graph *graph, const ow_walkable *walkable, ow_axis axis)
{
    int words = walkable->open[axis].stride;
    graph->node_count = 0;
    for (int index = 0; index < walkable->open[axis].lines; index++) {
        ow_word *line = line_of(graph, walkable, axis, index);
        for (int i = 0; i < words; i++)
            line[i].forward_stops = line[i].backward_stops |= line[i].forward_stops;
        graph->node_count = ow_line_finish(line, words, graph->node_count);
    }
}

static bool list_nodes(ow_graph *graph, ow_space *space, const ow_walkable *walkable)
{
    size_t count = (size_t)graph->node_count + 1;
    bool weighted = !ow_space_is_uniform(space);
    graph->nodes = calloc(count, sizeof *graph->nodes);
    graph->weights = weighted ? calloc(count, sizeof *graph->weights) : NULL;
    graph->barred = space->is_barred ? calloc(count, sizeof *graph->barred) : NULL;
    graph->bytes +=
        count * (sizeof *graph->nodes + weighted * sizeof *graph->weights + space->is_barred);
    if (!graph->nodes || (weighted && !graph->weights) || (space->is_barred && !graph->barred))
        return false;
    uint32_t node = 0;
    for (int y = 0; y < walkable->open[OW_ROWS].lines; y++) {
        for (int i = 0; i < walkable->open[OW_ROWS].stride; i++) {
            OW_EACH_BIT (bit, ow_word_corners(&graph->lines[OW_ROWS][y][i])) {
                ow_pos pos = {i * 64 + (int)bit, y};
                if (!ow_work_spend(space->work, 1))
                    return false;
                if (weighted)
                    graph->weights[node] = ow_space_weight(space, pos) / graph->weight_unit;
                if (graph->barred)
                    graph->barred[node] = (uint8_t)barred_steps(space, pos, space->rules->corners);
                graph->nodes[node++] = (ow_node){(uint16_t)pos.x, (uint16_t)pos.y};
            }
        }
    }
    assert(node == graph->node_count);
    return true;
}

/* There is room for them. */
static void add_cutting_edges(ow_graph *graph, ow_space *space, ow_pos pos)
{
    OW_EACH_BIT (direction, graph->cuts_corners ? cutting_steps(space, pos) : 0) {
        ow_pos next = ow_pos_advance(pos, (unsigned)direction, 1);
        graph->edges.items[graph->edges.count++] =
            ow_line_corner_number(graph->lines[OW_ROWS][next.y], next.x);
    }
}

static ow_status add_edges(ow_graph *graph, ow_space *space)
{
    ow_work *work = space->work;
    ow_connectors connectors = {0};
    ow_status status = OW_OK;
    for (uint32_t node = 0; node < graph->node_count && status == OW_OK; node++) {
        ow_scan_area scanned;
        connectors.count = 0;
        if (!ow_graph_connect(graph, ow_graph_pos(graph, node), false, &connectors, &scanned) ||
            !OW_RESERVE(&graph->edges, connectors.count + 4))
            status = OW_NO_MEMORY;
        else if (graph->edges.count > MOST_EDGES)
            status = OW_TOO_LARGE;
        else if (!ow_work_spend(work, 1 + connectors.count))
            status = work->status;
        for (size_t i = 0; i < connectors.count && status == OW_OK; i++)
            graph->edges.items[graph->edges.count++] = connectors.items[i].key;
        if (status == OW_OK)
            add_cutting_edges(graph, space, ow_graph_pos(graph, node));
        graph->nodes[node + 1].first_edge = (uint32_t)graph->edges.count;
    }
    free(connectors.items);
    OW_TRIM(&graph->edges);
    graph->bytes += graph->edges.count * sizeof *graph->edges.items;
    return status;
}

ow_status ow_graph_build(ow_graph *graph, ow_space *space, const ow_walkable *walkable)
{
    assert(space->rules->grid == OW_GRID_SQUARE);
    *graph = (ow_graph){.four_way = space->rules->movement == OW_FOUR_WAY,
                        .cuts_corners = space->rules->corners != OW_CORNERS_BOTH_FREE};
    for (int i = 0; i < space->map->used_count; i++)
        graph->weight_unit =
            greatest_common_divisor(graph->weight_unit, space->rules->weights[space->map->used[i]]);
    graph->weight_unit = OW_MAX(graph->weight_unit, 1);
    graph->least_weight = space->least_weight / graph->weight_unit;

    if (!copy_lines(graph, walkable, OW_ROWS) || !copy_lines(graph, walkable, OW_COLUMNS))
        return OW_NO_MEMORY;
    if (!ow_space_is_uniform(space))
        mark_weight_changes(graph, space, walkable);
    if (space->is_barred || graph->cuts_corners)
        mark_all_special_steps(graph, space, walkable);
    if (!ow_work_may_continue(space->work))
        return space->work->status;
    number_nodes(graph, walkable, OW_ROWS);
    number_nodes(graph, walkable, OW_COLUMNS);
    if (graph->node_count > OW_MOST_NODES)
        return OW_TOO_LARGE;
    return list_nodes(graph, space, walkable) ? add_edges(graph, space) : OW_NO_MEMORY;
}

void ow_graph_free(ow_graph *graph)
{
    for (int axis = 0; axis < OW_AXES; axis++) {
        ow_aligned_free(graph->words[axis]);
        free((void *)graph->lines[axis]);
    }
    free(graph->nodes);
    free(graph->edges.items);
    free(graph->weights);
    free(graph->barred);
    *graph = (ow_graph){0};
}
