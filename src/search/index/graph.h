/* The corner graph, also known as a subgoal graph: the only cells at which a shortest path needs to
 * turn, and the direct ways between them.
 *
 *     . N . . N . . . .       N  a node: a cell at the corner of a wall,
 *     . . # # . . N N N          or one beside a different weight or a barrier
 *     . N . . N . N N~N~
 *     . . . . . . N N~.~      ~  dearer cells
 *
 * A cell reaches another directly if every way between them that is as short as with no walls is
 * clear of walls and of other nodes. Such a way is one diagonal run and one straight run, in either
 * order, and all the cells that it enters weigh the same as its last.
 *
 * Reaching directly is mutual, so a node has one list of neighbours, and scanning from a goal finds
 * the ways to it. A step that a barrier rules out has nodes on both its ends, and on both its ways
 * round, so only an edge of one step can be barred. A step that cuts a corner is an edge too.
 * All that may differ between an edge's two directions is in ow_graph_edge_cost. */
#pragma once

#include "search/world/steps.h"

enum {
    OW_MOST_NODES = 1 << 23,
    OW_KEYS_PER_NODE = 5, /* see ow_jump_key */
};

typedef struct ow_node {
    uint16_t x, y;
    uint32_t first_edge; /* the next node's is the end */
} ow_node;

/* Which paths a search from a root node measures. */
typedef enum ow_way {
    OW_TO_ROOT,
    OW_FROM_ROOT,
    OW_WAYS,
} ow_way;

typedef struct ow_graph {
    /* The agent's lines, but with a stop at every node from every side. Nodes are numbered as the
     * corners of these rows. */
    ow_word *words[OW_AXES];
    const ow_word **lines[OW_AXES];

    uint32_t node_count;
    ow_node *nodes;
    OW_ARRAY(uint32_t) edges; /* the node at the other end */

    /* Weights are divided by `weight_unit`. NULL: they are all 1. */
    uint32_t *weights; /* by node */
    uint32_t weight_unit, least_weight;
    uint8_t *barred; /* by node: the steps out of it that barriers rule out. NULL: there are none */
    bool has_one_way_steps;
    bool four_way, cuts_corners;
    size_t bytes;
} ow_graph;

/* The direct way between one end of a query and a node. */
typedef struct ow_connector {
    uint32_t key;       /* the node's number, or for labels one of its spans */
    uint32_t node, end; /* packed positions */
    uint32_t weight;    /* of the way between them */
} ow_connector;

typedef OW_ARRAY(ow_connector) ow_connectors;

/* The cells that were scanned from one: its four diagonals, and the jumps from each cell of them.
 */
typedef struct ow_scan_area {
    ow_pos from;
    /* How far each diagonal runs, or -1 for no scan. Bit 0 means toward -x, and bit 1 toward -y. */
    int reach[4];
    const ow_word *const *lines[OW_AXES];
} ow_scan_area;

#define OW_NO_SCAN_AREA ((ow_scan_area){.reach = {-1, -1, -1, -1}})

/* `space` shows the agent's `walkable` unpatched. A graph with too many nodes is OW_TOO_LARGE. It
 * spends the space's work. Free it either way. */
ow_status ow_graph_build(ow_graph *graph, ow_space *space, const ow_walkable *walkable);
void ow_graph_free(ow_graph *graph);

/* A node's number is the key of its whole label. Where every cell weighs the same, a path that
 * comes to a corner by a jump has use for only part of it, which has a key of its own. `corner` is
 * the number that the corner has along that axis. */
OW_INLINE uint32_t ow_jump_key(uint32_t node_count, ow_axis axis, int sign, uint32_t corner)
{
    return node_count * (1 + 2 * (uint32_t)axis) + 2 * corner + (sign < 0);
}

/* Appends a connector for each node that an open cell reaches directly, with `weight` unset. False
 * if memory ran out. */
bool ow_graph_connect(const ow_graph *graph, ow_pos from, bool by_jump_keys,
                      ow_connectors *connectors, ow_scan_area *scanned);

OW_INLINE ow_pos ow_graph_pos(const ow_graph *graph, uint32_t node)
{
    return (ow_pos){graph->nodes[node].x, graph->nodes[node].y};
}

OW_INLINE uint32_t ow_graph_weight(const ow_graph *graph, uint32_t node)
{
    return graph->weights ? graph->weights[node] : 1;
}

OW_INLINE ow_cost ow_length_between(ow_lengths lengths, ow_pos a, ow_pos b)
{
    return ow_octile_length(lengths, a.x - b.x, a.y - b.y);
}

/* Whether the nodes are just the corners of the agent's lines, and edges cost their lengths. */
OW_INLINE bool ow_graph_is_plain(const ow_graph *graph)
{
    return !graph->weights && !graph->barred && !graph->cuts_corners;
}

/* OW_INFINITE_COST if it is barred. */
OW_INLINE ow_cost ow_graph_edge_cost(const ow_graph *graph, ow_lengths lengths, uint32_t from,
                                     uint32_t to)
{
    ow_pos a = ow_graph_pos(graph, from), b = ow_graph_pos(graph, to);
    if (OW_UNLIKELY(graph->barred) && graph->barred[from] &&
        ow_directions_have(graph->barred[from], ow_direction_toward(b.x - a.x, b.y - a.y)))
        return OW_INFINITE_COST;
    return ow_length_between(lengths, a, b) * ow_graph_weight(graph, to);
}

/* How many ways need tables of their own: one if every edge costs the same in both directions. */
OW_INLINE int ow_graph_ways(const ow_graph *graph)
{
    return graph->weights || graph->has_one_way_steps ? OW_WAYS : 1;
}

/* The cost of an edge for a search from a root that goes on from `node` to `next`. */
OW_INLINE ow_cost ow_graph_cost_onward(const ow_graph *graph, ow_lengths lengths, ow_way way,
                                       uint32_t node, uint32_t next)
{
    return way == OW_FROM_ROOT ? ow_graph_edge_cost(graph, lengths, node, next)
                               : ow_graph_edge_cost(graph, lengths, next, node);
}

OW_INLINE ow_cost ow_connector_cost(const ow_connector *connector, ow_lengths lengths)
{
    return ow_length_between(lengths, ow_pos_unpack(connector->node),
                             ow_pos_unpack(connector->end)) *
           connector->weight;
}

/* Whether an open cell lies on one of the diagonals, or on a jump from one. */
OW_INLINE bool ow_scan_area_has(const ow_scan_area *scanned, ow_pos pos)
{
    int dx = pos.x - scanned->from.x, dy = pos.y - scanned->from.y;
    int steps = OW_MIN(abs(dx), abs(dy));
    if (steps > scanned->reach[(dx < 0) + 2 * (dy < 0)])
        return false;
    bool along_row = abs(dx) > abs(dy);
    int offset = along_row ? dx : dy, sign = offset < 0 ? -1 : 1;
    int origin = along_row ? scanned->from.x : scanned->from.y;
    const ow_word *line = scanned->lines[!along_row][along_row ? pos.y : pos.x];
    return (ow_line_scan(line, origin + sign * steps, sign) - origin) * sign >= abs(offset);
}
