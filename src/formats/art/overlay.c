/* Walls are red, terrain has a colour for each value, and areas have a yellow outline. Each is
 * tinted, so that the art shows through, and has a solid edge. A wall between cells is a dark red
 * line. A one-way side is orange, with an arrowhead that points the way across. */
#include "formats/art/art.h"
#include "map/box.h"

#include <math.h>

enum {
    OFF_MAP = -1,
};

static const ow_pixel ground = {235, 235, 230, 255}, wall = {230, 20, 20, 255},
                      outline = {255, 215, 0, 255}, fence = {130, 0, 0, 255},
                      one_way = {255, 110, 0, 255};

static ow_pixel colour_of(const ow_map *map, int tile)
{
    static const ow_pixel terrains[] = {{30, 110, 255, 255},
                                        {0, 190, 90, 255},
                                        {0, 200, 220, 255},
                                        {150, 100, 30, 255},
                                        {110, 70, 255, 255}};
    static const ow_pixel blocked_terrain = {210, 0, 170, 255};
    if (map->weights[tile] == OW_BLOCKED)
        return tile == OW_WALL_TILE ? wall : blocked_terrain;
    bool is_plain = tile < OW_FIRST_TERRAIN && map->weights[tile] == OW_PLAIN_WEIGHT;
    return is_plain ? (ow_pixel){0} : terrains[(size_t)tile % OW_COUNT(terrains)];
}

static int tile_under(const ow_map *map, ow_transform to_cells, double x, double y)
{
    ow_cell cell;
    if (!ow_grid_cell_at(&map->data, ow_transformed(to_cells, (ow_point){x + 0.5, y + 0.5}), &cell))
        return OFF_MAP;
    return map->data.cells[ow_map_offset(map, cell)];
}

static void lay_cells(ow_art *art, const ow_map *map)
{
    ow_transform to_cells = ow_inverse(ow_art_projection(art, map));
    for (uint32_t y = 0; y < art->height; y++) {
        for (uint32_t x = 0; x < art->width; x++) {
            int tile = tile_under(map, to_cells, x, y);
            if (tile == OFF_MAP)
                continue;
            ow_pixel *pixel = &art->pixels[(size_t)y * art->width + x], drawn = *pixel;
            ow_pixel colour = colour_of(map, tile);
            bool is_solid = art->is_blank;
            for (int side = 0; colour.alpha && !is_solid && side < 4; side++)
                is_solid = tile != tile_under(map, to_cells, (double)x + (side == 0) - (side == 1),
                                              (double)y + (side == 2) - (side == 3));
            *pixel = ground;
            ow_pixel_blend(pixel, drawn, 1);
            ow_pixel_blend(pixel, colour, is_solid ? 1 : 0.4);
        }
    }
}

typedef struct pen {
    ow_art *art;
    const ow_map *map;
    ow_transform projection;
    ow_pixel colour;
    bool is_bold;
} pen;

static void draw_dot(const pen *p, double x, double y)
{
    ow_art *art = p->art;
    size_t column = (size_t)fmax(fmin(x, art->width - 1), 0),
           row = (size_t)fmax(fmin(y, art->height - 1), 0);
    art->pixels[row * art->width + column] = p->colour;
}

static void draw_line(const pen *p, ow_point from, ow_point to)
{
    from = ow_transformed(p->projection, from);
    to = ow_transformed(p->projection, to);
    uint32_t steps = (uint32_t)ceil(fmax(fabs(to.x - from.x), fabs(to.y - from.y))) + 1;
    for (uint32_t i = 0; i <= steps; i++) {
        double x = from.x + (to.x - from.x) * i / steps, y = from.y + (to.y - from.y) * i / steps;
        for (int dot = 0; dot < (p->is_bold ? 4 : 1); dot++)
            draw_dot(p, x - (dot & 1), y - (dot >> 1));
    }
}

/* Places a drawing on the side that a step crosses. Its x runs from the cell's centre at -1 to the
 * neighbour's at 1, and its y from one end of the side at -1 to the other at 1. */
static ow_transform on_side(const pen *p, ow_cell cell, unsigned direction)
{
    ow_grid grid = p->map->data.geometry.grid;
    ow_point centre = ow_grid_middle(grid, cell), way = ow_grid_offset(grid, cell, direction);
    ow_point along = {-way.y / 2, way.x / 2};
    if (grid != OW_GRID_SQUARE)
        along = ow_grid_shifts_columns(grid) ? (ow_point){-way.y / 3, way.x / 4}
                                             : (ow_point){-way.y / 4, way.x / 3};
    return (ow_transform){
        {way.x / 2, way.y / 2}, along, {centre.x + way.x / 2, centre.y + way.y / 2}};
}

static void draw_side(const pen *p, ow_cell cell, unsigned direction)
{
    ow_transform t = on_side(p, cell, direction);
    draw_line(p, ow_transformed(t, (ow_point){0, -1}), ow_transformed(t, (ow_point){0, 1}));
}

/* It points into the cell. */
static void draw_arrowhead(const pen *p, ow_cell cell, unsigned direction)
{
    ow_transform t = on_side(p, cell, direction);
    ow_point point = ow_transformed(t, (ow_point){-0.6, 0});
    draw_line(p, ow_transformed(t, (ow_point){0, -0.5}), point);
    draw_line(p, ow_transformed(t, (ow_point){0, 0.5}), point);
}

static void outline_cell(const pen *p, ow_cell cell, ow_rectangle area)
{
    for (unsigned side = 0; side < 8; side++) {
        ow_cell next = ow_cell_advance(cell, side, 1);
        bool leaves =
            next.x < area.left || next.x > area.right || next.y < area.top || next.y > area.bottom;
        if (leaves && ow_directions_have(ow_grid_sides(p->map->data.geometry.grid, cell), side))
            draw_side(p, cell, side);
    }
}

static void outline_area(const pen *p, const ow_area *area)
{
    ow_rectangle whole = ow_rectangle_at(area->x, area->y, area->width, area->height);
    ow_rectangle r = ow_rectangle_of(ow_rectangle_clip(whole, p->map));
    for (int64_t y = r.top; y <= r.bottom; y++) {
        int64_t stride = y == r.top || y == r.bottom ? 1 : OW_MAX(r.right - r.left, 1);
        for (int64_t x = r.left; x <= r.right; x += stride)
            outline_cell(p, (ow_cell){(int32_t)x, (int32_t)y}, r);
    }
}

static bool is_barred(const ow_map *map, ow_cell cell, unsigned direction)
{
    return ow_map_contains(map, cell) &&
           ow_directions_have(map->data.barriers[ow_map_offset(map, cell)], direction);
}

/* Whether a barred side on one of the ways round a diagonal step already shows why it is barred. */
static bool has_barred_way_round(const ow_map *map, ow_cell cell, unsigned diagonal)
{
    unsigned left = diagonal - 1, right = (diagonal + 1) % 8;
    return is_barred(map, cell, left) || is_barred(map, ow_cell_advance(cell, left, 1), right) ||
           is_barred(map, cell, right) || is_barred(map, ow_cell_advance(cell, right, 1), left);
}

static void draw_barrier(pen *p, ow_cell cell, unsigned direction)
{
    const ow_map *map = p->map;
    ow_grid grid = map->data.geometry.grid;
    bool has_side = ow_directions_have(ow_grid_sides(grid, cell), direction);
    if (!has_side && (grid != OW_GRID_SQUARE || has_barred_way_round(map, cell, direction)))
        return;
    bool is_wall =
        is_barred(map, ow_cell_advance(cell, direction, 1), ow_direction_opposite(direction));
    p->colour = is_wall ? fence : one_way;
    if (has_side || is_wall)
        draw_side(p, cell, direction);
    if (!is_wall)
        draw_arrowhead(p, cell, direction);
}

static void draw_barriers(pen *p)
{
    const ow_map_data *data = &p->map->data;
    p->is_bold = true;
    for (ow_cell cell = {0}; ow_grid_contains(data, cell); cell = ow_grid_next(data, cell)) {
        for (unsigned direction = 0; direction < 8; direction++) {
            if (is_barred(p->map, cell, direction))
                draw_barrier(p, cell, direction);
        }
    }
}

/* With no art to go by, cells are regular squares, diamonds or hexagons. */
static ow_status open_blank(ow_art *art, const ow_map_data *data, ow_error *error)
{
    ow_grid grid = data->geometry.grid;
    ow_transform projection = {{1, 0}, {0, 1}};
    ow_point tip = {0};
    if (data->geometry.isometric) {
        projection = (ow_transform){{1, 0.5}, {-1, 0.5}};
    } else if (ow_grid_shifts_columns(grid)) {
        projection.across.x = sqrt(3) / 2;
        tip.x = 1.0 / 6;
    } else if (grid != OW_GRID_SQUARE) {
        projection.down.y = sqrt(3) / 2;
        tip.y = 1.0 / 6;
    }
    return ow_art_open(art, data, projection, tip, error);
}

ow_status ow_art_write(ow_buffer *out, ow_art *art, const ow_map *map, ow_error *error)
{
    OW_TRY(art->pixels ? OW_OK : open_blank(art, &map->data, error));
    lay_cells(art, map);
    pen p = {art, map, ow_art_projection(art, map), outline};
    for (size_t i = 0; i < map->data.area_count; i++)
        outline_area(&p, &map->data.areas[i]);
    if (map->data.barriers)
        draw_barriers(&p);
    ow_png_write(out, art->width, art->height, art->pixels, sizeof *art->pixels);
    return out->failed ? OW_FAIL_MEMORY(error) : OW_OK;
}
