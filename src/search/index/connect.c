/* Finding the nodes that a cell reaches directly, by the same sweeps as JPS (methods/jps.c). */
#include "search/index/graph.h"

typedef struct scan {
    const ow_graph *graph;
    ow_pos from;
    bool by_jump_keys;
    ow_connectors *connectors;
} scan;

OW_INLINE uint32_t number_of(const scan *s, ow_pos node)
{
    return ow_line_corner_number(s->graph->lines[OW_ROWS][node.y], node.x);
}

OW_INLINE void add_connector(const scan *s, ow_pos node, uint32_t key)
{
    assert(s->connectors->count < s->connectors->capacity);
    s->connectors->items[s->connectors->count++] =
        (ow_connector){key, ow_pos_pack(node), ow_pos_pack(s->from)};
}

/* A jump reaches a node directly only if it is shorter than every jump before it in its quadrant,
 * since otherwise a wall or a node lies in the way. Returns the shortest so far. */
OW_INLINE int jump(const scan *s, ow_axis axis, ow_pos at, int sign, int shortest)
{
    bool rows = axis == OW_ROWS;
    const ow_word *line = s->graph->lines[axis][rows ? at.y : at.x];
    int origin = rows ? at.x : at.y, stop = ow_line_scan(line, origin, sign);
    if (abs(stop - origin) >= shortest)
        return shortest;
    ow_pos node = rows ? (ow_pos){stop, at.y} : (ow_pos){at.x, stop};
    if (ow_line_is_open(line, stop))
        add_connector(s, node,
                      s->by_jump_keys ? ow_jump_key(s->graph->node_count, axis, sign,
                                                    ow_line_corner_number(line, stop))
                                      : number_of(s, node));
    return abs(stop - origin);
}

/* Four-way, a diagonal stands for two straight steps, so it is no edge if their weights could
 * differ. A cell that is not a node has one weight all round it. */
static bool square_is_uniform(const ow_graph *graph, ow_pos from, int dx, int dy)
{
    uint32_t weight = 0;
    for (int part = 0; part < 4; part++) {
        ow_pos pos = {from.x + dx * (part & 1), from.y + dy * (part >> 1)};
        const ow_word *row = graph->lines[OW_ROWS][pos.y];
        if (!ow_line_has_corner(row, pos.x))
            return true;
        uint32_t here = graph->weights[ow_line_corner_number(row, pos.x)];
        if (weight && here != weight)
            return false;
        weight = here;
    }
    return true;
}

OW_INLINE int sweep(const scan *s, int dx, int dy, int along_row, int along_column)
{
    const ow_graph *graph = s->graph;
    const ow_word *const *rows = graph->lines[OW_ROWS];
    int steps = 0;
    for (ow_pos at = s->from; ow_line_diagonal_is_open(rows[at.y], rows[at.y + dy], at.x, dx);
         steps++) {
        at = (ow_pos){at.x + dx, at.y + dy};
        if (ow_line_has_corner(rows[at.y], at.x)) {
            if (steps || !graph->four_way || !graph->weights ||
                square_is_uniform(graph, s->from, dx, dy))
                add_connector(s, at, number_of(s, at));
            break;
        }
        along_row = jump(s, OW_ROWS, at, dx, along_row);
        along_column = jump(s, OW_COLUMNS, at, dy, along_column);
    }
    return steps;
}

OW_INLINE bool connect(const scan *s, ow_scan_area *scanned)
{
    if (!OW_RESERVE(s->connectors, 4))
        return false;
    int east = jump(s, OW_ROWS, s->from, +1, INT32_MAX),
        west = jump(s, OW_ROWS, s->from, -1, INT32_MAX);
    int south = jump(s, OW_COLUMNS, s->from, +1, INT32_MAX);
    int north = jump(s, OW_COLUMNS, s->from, -1, INT32_MAX);
    /* Each jump that is kept is shorter than the last, which bounds their number. */
    if (!OW_RESERVE(s->connectors, 2 * (east + west + south + north)))
        return false;
    *scanned =
        (ow_scan_area){s->from, {0}, {s->graph->lines[OW_ROWS], s->graph->lines[OW_COLUMNS]}};
    scanned->reach[0] = sweep(s, +1, +1, east, south);
    scanned->reach[1] = sweep(s, -1, +1, west, south);
    scanned->reach[2] = sweep(s, +1, -1, east, north);
    scanned->reach[3] = sweep(s, -1, -1, west, north);
    return true;
}

OW_EXTENDED static bool connect_extended(const scan *s, ow_scan_area *scanned)
{
    return connect(s, scanned);
}

bool ow_graph_connect(const ow_graph *graph, ow_pos from, bool by_jump_keys,
                      ow_connectors *connectors, ow_scan_area *scanned)
{
    scan s = {graph, from, by_jump_keys, connectors};
    return ow_cpu_is_extended() ? connect_extended(&s, scanned) : connect(&s, scanned);
}
