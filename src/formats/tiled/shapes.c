/* Placing shapes, by composing affine transforms from a shape's own coordinates to the grid's
 * pixels:
 *
 *     shape -> its tile (flipped, scaled, anchored) -> its object (turned, moved) -> the layer */
#include "formats/tiled/shapes.h"

#include "formats/tiled/fences.h"

#include <assert.h>
#include <math.h>

enum {
    PARTS_OF_A_PIXEL = 256, /* corners are rounded to these */
};

static ow_transform rotation(double degrees)
{
    double angle = degrees * M_PI / 180;
    return (ow_transform){{cos(angle), sin(angle)}, {-sin(angle), cos(angle)}};
}

/* Rotates and moves an object. Tiled rotates on the screen, so on an isometric map the rotation
 * comes between the projection and its inverse. */
static ow_transform object_transform(const ow_tiled *map, const ow_object *object)
{
    ow_transform t = rotation(object->rotation);
    if (map->isometric && object->rotation != 0) {
        const ow_geometry *geometry = &map->builder->data.geometry;
        double wide = geometry->tile_width / geometry->tile_height;
        ow_transform to_screen = {{wide, 1}, {-wide, 1}};
        ow_transform from_screen = {{0.5 / wide, -0.5 / wide}, {0.5, 0.5}};
        t = ow_compose(ow_compose(to_screen, t), from_screen);
    }
    t.shift = object->at;
    return t;
}

static ow_transform layer_transform(const ow_tiled *map, const ow_tiled_layer *layer)
{
    ow_point corner = {map->corner.x * map->cell.x + map->tip.x,
                       map->corner.y * map->cell.y + map->tip.y};
    return ow_scaling((ow_point){1, 1},
                      (ow_point){layer->offset.x - corner.x, layer->offset.y - corner.y});
}

/* Flips within the tile. The diagonal flip comes first, and swaps the sides of *size. */
static ow_transform flip_transform(uint32_t gid, ow_point *size)
{
    ow_transform t = ow_scaling((ow_point){1, 1}, (ow_point){0});
    if (gid & OW_GID_FLIP_DIAGONAL) {
        t = (ow_transform){{0, 1}, {1, 0}};
        *size = (ow_point){size->y, size->x};
    }
    bool x = gid & OW_GID_FLIP_X, y = gid & OW_GID_FLIP_Y;
    return ow_compose(t, ow_scaling((ow_point){x ? -1 : 1, y ? -1 : 1},
                                    (ow_point){x ? size->x : 0, y ? size->y : 0}));
}

/* Flips a tile, stretches it to `drawn` where that is not 0, and puts its anchor at 0,0. */
static ow_transform tile_transform(const ow_tileset *tileset, ow_point size, uint32_t gid,
                                   ow_point drawn, ow_point anchor)
{
    ow_point offset = tileset ? tileset->offset : (ow_point){0};
    ow_transform t = flip_transform(gid, &size);
    drawn = (ow_point){drawn.x != 0 ? drawn.x : size.x, drawn.y != 0 ? drawn.y : size.y};
    ow_point scale = {drawn.x / size.x, drawn.y / size.y};
    if (tileset && tileset->keeps_aspect)
        scale.x = scale.y = fmin(scale.x, scale.y);
    ow_point margin = {(drawn.x - size.x * scale.x) / 2, (drawn.y - size.y * scale.y) / 2};
    return ow_compose(
        t, ow_scaling(scale, (ow_point){margin.x + offset.x * scale.x - anchor.x * drawn.x,
                                        margin.y + offset.y * scale.y - anchor.y * drawn.y}));
}

static ow_point corner_of(const ow_object *shape, size_t i, ow_transform t)
{
    assert(i < ow_corner_count(shape));
    ow_point size = shape->size, corner = {i == 1 || i == 2 ? size.x : 0, i >= 2 ? size.y : 0};
    if (shape->shape == OW_ELLIPSE) {
        double angle = 2 * M_PI * (double)i / OW_ELLIPSE_CORNERS;
        corner = (ow_point){size.x / 2 * (1 + cos(angle)), size.y / 2 * (1 + sin(angle))};
    }
    if (shape->shape == OW_POLYGON || shape->shape == OW_POLYLINE)
        corner = shape->points[i];
    corner = ow_transformed(t, corner);
    return (ow_point){round(corner.x * PARTS_OF_A_PIXEL) / PARTS_OF_A_PIXEL,
                      round(corner.y * PARTS_OF_A_PIXEL) / PARTS_OF_A_PIXEL};
}

static ow_status draw(ow_canvas *canvas, const ow_object *shape, ow_transform t)
{
    ow_error *error = canvas->map->builder->error;
    /* A box with only a width, or only a height, covers nothing but is a fence. */
    ow_point ends[] = {{0, 0}, shape->size};
    ow_object line;
    if (canvas->pen == OW_PEN_FENCES && shape->shape == OW_BOX &&
        (shape->size.x == 0) != (shape->size.y == 0)) {
        line = *shape;
        line.shape = OW_POLYLINE;
        line.points = ends;
        line.point_count = OW_COUNT(ends);
        shape = &line;
    }
    size_t count = ow_corner_count(shape);
    bool is_line = shape->shape == OW_POLYLINE;
    int lines = canvas->pen == OW_PEN_WALLS ? canvas->lines : OW_LINES_BLOCK;
    canvas->has_met_line |= is_line && canvas->pen == OW_PEN_WALLS;
    if (!count || (is_line && (lines == OW_LINES_IGNORED || canvas->pen == OW_PEN_THICK)))
        return OW_OK;
    if (is_line && lines == OW_LINES_UNDECIDED) {
        ow_hint(canvas->map->builder, "lines=block");
        ow_hint(canvas->map->builder, "lines=ignore");
        return OW_FAIL(error, OW_AMBIGUOUS,
                       "line %u: a polyline would block, but it may run between cells",
                       shape->line);
    }
    canvas->outline.count = 0;
    if (!OW_RESERVE(&canvas->outline, count))
        return OW_FAIL_MEMORY(error);
    t = ow_compose(object_transform(canvas->map, shape), t);
    while (canvas->outline.count < count) {
        ow_point corner = corner_of(shape, canvas->outline.count, t);
        if (!(fabs(corner.x) < 1e12 && fabs(corner.y) < 1e12))
            return OW_FAIL(error, OW_VALUE,
                           "line %u: a shape, or its tile, has no usable size or place",
                           shape->line);
        canvas->outline.items[canvas->outline.count++] = corner;
    }
    if (canvas->pen == OW_PEN_FENCES)
        return ow_canvas_fence(canvas, !is_line);
    return is_line ? ow_canvas_stroke(canvas) : ow_canvas_fill(canvas);
}

static ow_status draw_tile(ow_canvas *canvas, const ow_object *shapes, size_t count, ow_transform t)
{
    if (canvas->map->isometric) {
        ow_hint(canvas->map->builder, "shapes=no");
        return OW_FAIL(canvas->map->builder->error, OW_UNSUPPORTED,
                       "on an isometric map, tile shapes and tile objects cannot block");
    }
    OW_TRY(ow_canvas_add_work(canvas, (double)count));
    for (size_t i = 0; i < count; i++)
        OW_TRY(draw(canvas, &shapes[i], t));
    return OW_OK;
}

/* A tile with no tileset has no size of its own, and takes a cell's. */
static ow_point tile_size(const ow_tiled *map, const ow_tiled_tile *tile)
{
    return tile->size.x > 0 && tile->size.y > 0 ? tile->size : ow_tiled_plain_size(map);
}

static ow_transform tile_object_transform(const ow_tiled *map, const ow_tiled_layer *layer,
                                          const ow_object *object, ow_point size)
{
    ow_point anchor = object->tileset ? object->tileset->anchor : (ow_point){0, 1};
    ow_transform fitted = tile_transform(object->tileset, size, object->gid, object->size, anchor);
    return ow_compose(ow_compose(fitted, object_transform(map, object)),
                      layer_transform(map, layer));
}

ow_status ow_draw_object(ow_canvas *canvas, const ow_tiled_layer *layer, const ow_object *object,
                         const ow_tiled_tile *tile, bool use_shapes)
{
    if (!object->gid)
        return draw(canvas, object, layer_transform(canvas->map, layer));
    ow_point size = tile_size(canvas->map, tile);
    ow_transform t = tile_object_transform(canvas->map, layer, object, size);
    if (use_shapes && tile->shape_count)
        return draw_tile(canvas, tile->shapes, tile->shape_count, t);
    return draw_tile(canvas, &(ow_object){.size = size, .line = object->line}, 1, t);
}

ow_transform ow_tiled_projection(const ow_tiled *map)
{
    const ow_geometry *geometry = &map->builder->data.geometry;
    double wide = geometry->tile_width, high = geometry->tile_height;
    if (map->isometric)
        return (ow_transform){{wide / 2, high / 2}, {-wide / 2, high / 2}};
    return ow_scaling((ow_point){wide, high}, (ow_point){0});
}

ow_point ow_tiled_origin(const ow_tiled *map)
{
    return ow_transformed(
        ow_compose(ow_tiled_projection(map), ow_scaling((ow_point){1, 1}, map->tip)),
        (ow_point){map->corner.x, map->corner.y});
}

/* On hexagons a tile is flipped, and then turned about its middle. */
static ow_transform hexagon_transform(const ow_tileset *tileset, ow_point size, uint32_t gid,
                                      ow_point drawn)
{
    ow_transform t = tile_transform(tileset, size, gid & ~OW_GID_TURN_60, drawn, (ow_point){0, 1});
    ow_point middle = ow_transformed(t, (ow_point){size.x / 2, size.y / 2});
    ow_transform turn =
        rotation((gid & OW_GID_TURN_60 ? 60 : 0) + (gid & OW_GID_TURN_120 ? 120 : 0));
    ow_point moved = ow_transformed(turn, middle);
    turn.shift = (ow_point){middle.x - moved.x, middle.y - moved.y};
    return ow_compose(t, turn);
}

/* A tile stands on the bottom left corner of its cell's box. */
ow_transform ow_tile_on_screen(const ow_tile_cursor *at, const ow_tiled_tile *tile)
{
    const ow_tiled *map = at->map;
    const ow_tileset *tileset = ow_tiled_tileset_of(map, at->gid);
    assert(tileset); /* which the tile came from */
    ow_point drawn = tileset->fits_grid ? map->tile : (ow_point){0};
    ow_transform t = ow_tiled_grid(map) == OW_GRID_SQUARE
                         ? tile_transform(tileset, tile->size, at->gid, drawn, (ow_point){0, 1})
                         : hexagon_transform(tileset, tile->size, at->gid, drawn);
    ow_point middle = ow_grid_middle(ow_tiled_grid(map), at->cell);
    ow_point foot = map->isometric ? (ow_point){middle.x, middle.y + 1}
                                   : (ow_point){middle.x - 0.5, middle.y + 0.5};
    foot = ow_transformed(ow_tiled_projection(map), foot);
    t.shift.x += foot.x - map->tip.x + at->layer->offset.x;
    t.shift.y += foot.y + map->tip.y + at->layer->offset.y;
    return t;
}

ow_transform ow_tile_object_on_screen(const ow_tiled *map, const ow_tiled_layer *layer,
                                      const ow_object *object, const ow_tiled_tile *tile)
{
    ow_point size = tile_size(map, tile);
    if (!map->isometric)
        return tile_object_transform(map, layer, object, size);
    ow_point foot = ow_transformed(layer_transform(map, layer), object->at);
    foot = ow_transformed(ow_tiled_projection(map),
                          (ow_point){foot.x / map->cell.x, foot.y / map->cell.y});
    return ow_compose(
        tile_transform(object->tileset, size, object->gid, object->size, (ow_point){0.5, 1}),
        ow_scaling((ow_point){1, 1}, foot));
}

ow_status ow_draw_tile_shapes(ow_canvas *canvas, const ow_tile_cursor *at,
                              const ow_tiled_tile *tile)
{
    return draw_tile(canvas, tile->shapes, tile->shape_count, ow_tile_on_screen(at, tile));
}

static ow_extent extent_of(const ow_tiled *map, const ow_object *shape, ow_transform t)
{
    size_t count = ow_corner_count(shape);
    ow_point low = count ? corner_of(shape, 0, t) : t.shift, high = low;
    for (size_t i = 1; i < count; i++) {
        ow_point corner = corner_of(shape, i, t);
        low = (ow_point){fmin(low.x, corner.x), fmin(low.y, corner.y)};
        high = (ow_point){fmax(high.x, corner.x), fmax(high.y, corner.y)};
    }
    return (ow_extent){low.x / map->cell.x, low.y / map->cell.y, high.x / map->cell.x,
                       high.y / map->cell.y};
}

ow_extent ow_object_extent(const ow_tiled *map, const ow_tiled_layer *layer,
                           const ow_object *object, const ow_tiled_tile *tile)
{
    if (!object->gid)
        return extent_of(map, object,
                         ow_compose(object_transform(map, object), layer_transform(map, layer)));
    if (map->isometric) {
        /* An isometric tile object that is snapped to the grid stands on the lowest corner of
         * its cell. */
        ow_point foot = ow_transformed(layer_transform(map, layer), object->at);
        double right = ceil(foot.x / map->cell.x), bottom = ceil(foot.y / map->cell.y);
        return (ow_extent){right - 1, bottom - 1, right, bottom};
    }
    ow_point size = tile_size(map, tile);
    return extent_of(map, &(ow_object){.size = size},
                     tile_object_transform(map, layer, object, size));
}

static ow_extent transposed(ow_extent box)
{
    return (ow_extent){box.top, box.left, box.bottom, box.right};
}

/* The columns and rows of the centres that lie in a box, if it is rows that are shifted. */
static ow_extent centres_within(ow_grid grid, ow_extent box)
{
    ow_extent cells = {INFINITY, floor(box.top + 0.5), -INFINITY, ceil(box.bottom - 0.5)};
    bool has_centres[2] = {
        false}; /* in the first row, and in the second, after which they repeat */
    for (int i = 0; i < 2 && cells.top + i < cells.bottom; i++) {
        double shift = ow_grid_shifts(grid, fmod(cells.top + i, 2) != 0) ? 0.5 : 0;
        double left = floor(box.left + 0.5 - shift), right = ceil(box.right - 0.5 - shift);
        has_centres[i] = left < right;
        cells.left = has_centres[i] ? fmin(cells.left, left) : cells.left;
        cells.right = has_centres[i] ? fmax(cells.right, right) : cells.right;
    }
    cells.bottom -= !has_centres[fmod(cells.bottom - cells.top, 2) == 0];
    cells.top += !has_centres[0];
    return cells;
}

ow_extent ow_object_cells(const ow_tiled *map, const ow_tiled_layer *layer, const ow_object *object,
                          const ow_tiled_tile *tile)
{
    ow_extent box = ow_object_extent(map, layer, object, tile);
    ow_grid grid = ow_tiled_grid(map);
    if (grid == OW_GRID_SQUARE)
        return box;
    ow_extent cells = ow_grid_shifts_columns(grid)
                          ? transposed(centres_within(grid, transposed(box)))
                          : centres_within(grid, box);
    if (cells.left < cells.right && cells.top < cells.bottom)
        return cells;
    ow_point middle = {(box.left + box.right) / 2, (box.top + box.bottom) / 2};
    ow_cell cell;
    if (!ow_grid_cell_at(&map->builder->data, middle, &cell))
        cell = (ow_cell){-1, -1};
    return (ow_extent){cell.x, cell.y, cell.x + 1, cell.y + 1};
}
