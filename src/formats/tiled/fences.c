/* Each edge of an outline is followed row by row, and tested against the steps near it. */
#include "formats/tiled/fences.h"

#include "formats/barriers.h"

#include <math.h>

/* In tiles. A fence through a cell's centre must pass on one side of it, so every fence is moved up
 * and left by too little to matter otherwise. */
static const ow_point nudge = {-7e-7, -3e-7};

/* A fence that ends on a corner leaves the diagonal step past it to the agent's corner rule. */
static const double CORNER_CLEARANCE = 1e-5;

typedef struct segment {
    ow_point from, to;
} segment;

static bool is_left_of(segment line, ow_point p)
{
    return (line.to.x - line.from.x) * (p.y - line.from.y) <
           (line.to.y - line.from.y) * (p.x - line.from.x);
}

static bool cross(segment a, segment b)
{
    return is_left_of(a, b.from) != is_left_of(a, b.to) &&
           is_left_of(b, a.from) != is_left_of(b, a.to);
}

static segment shortened(segment s)
{
    ow_point way = {s.to.x - s.from.x, s.to.y - s.from.y};
    double part = fmin(CORNER_CLEARANCE / hypot(way.x, way.y), 0.5);
    return (segment){{s.from.x + way.x * part, s.from.y + way.y * part},
                     {s.to.x - way.x * part, s.to.y - way.y * part}};
}

/* A cell off the map may be an open one of the next map in its world. */
static bool is_open(const ow_map_builder *builder, ow_cell cell)
{
    return !ow_grid_contains(&builder->data, cell) ||
           builder->cells[ow_grid_index(&builder->data, cell)] != OW_WALL_TILE;
}

/* Tests the steps to the east and to the next row. The others are those of other cells, reversed.
 */
static void fence_cell(ow_map_builder *builder, ow_cell cell, segment edge, segment short_edge)
{
    ow_grid grid = builder->data.geometry.grid;
    for (unsigned step = 0; step < 4 && is_open(builder, cell); step++) {
        ow_cell next = ow_cell_advance(cell, step, 1);
        if (!ow_directions_have(ow_grid_steps(grid, cell), step) || !is_open(builder, next))
            continue;
        bool has_side = ow_directions_have(ow_grid_sides(grid, cell), step);
        if (cross(has_side ? edge : short_edge,
                  (segment){ow_grid_middle(grid, cell), ow_grid_middle(grid, next)}))
            ow_bar_both_ways(builder, cell, step);
    }
}

static double x_at(segment edge, double y)
{
    double part = fmin(fmax((y - edge.from.y) / (edge.to.y - edge.from.y), 0), 1);
    return edge.from.x + (edge.to.x - edge.from.x) * part;
}

/* To the map and the ring of cells round it. */
static int32_t clamped(double coordinate, uint32_t cells)
{
    return (int32_t)floor(fmin(fmax(coordinate, -1), cells + 1));
}

/* The steps that fence_cell tests lie from y to y + 2, and from x - 1 to x + 2. */
static ow_status fence_edge(ow_canvas *canvas, segment edge)
{
    ow_map_builder *builder = canvas->map->builder;
    uint32_t width = builder->data.width, height = builder->data.height;
    segment short_edge = shortened(edge);
    bool is_level = edge.from.y == edge.to.y;
    int32_t bottom = clamped(fmax(edge.from.y, edge.to.y) + 1, height);
    OW_TRY(ow_canvas_add_work(canvas, 1));
    for (int32_t y = clamped(fmin(edge.from.y, edge.to.y) - 2, height); y < bottom; y++) {
        double a = is_level ? edge.from.x : x_at(edge, y),
               b = is_level ? edge.to.x : x_at(edge, y + 2);
        int32_t left = clamped(fmin(a, b) - 2, width), right = clamped(fmax(a, b) + 2, width);
        OW_TRY(ow_canvas_add_work(canvas, 1 + right - left));
        for (int32_t x = left; x < right; x++)
            fence_cell(builder, (ow_cell){x, y}, edge, short_edge);
    }
    return OW_OK;
}

static ow_point corner_in_tiles(const ow_canvas *canvas, size_t i)
{
    ow_point pixels = canvas->outline.items[i % canvas->outline.count], cell = canvas->map->cell;
    return (ow_point){pixels.x / cell.x + nudge.x, pixels.y / cell.y + nudge.y};
}

ow_status ow_canvas_fence(ow_canvas *canvas, bool is_closed)
{
    for (size_t i = 0; i + !is_closed < canvas->outline.count; i++)
        OW_TRY(fence_edge(canvas,
                          (segment){corner_in_tiles(canvas, i), corner_in_tiles(canvas, i + 1)}));
    return OW_OK;
}
