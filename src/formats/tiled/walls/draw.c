/* Drawing sources as walls. Their placements are flagged, and then the layers are gone over once.
 */
#include "formats/tiled/walls/walls.h"

#include <string.h>

static void flag(const ow_walls *walls, const ow_source *source)
{
    for (const ow_source_member *member = source->members; member; member = member->next) {
        ow_occurrence *placement = member->placement;
        if (!ow_source_takes(walls, source, placement))
            continue;
        /* A tile of a fence stands for its shapes, if it has any. */
        bool by_shapes =
            source->kind == OW_SHAPES_SOURCE || (source->is_fence && placement->tile->shape_count);
        placement->has_shapes_drawn |= by_shapes;
        placement->fills |= !by_shapes;
        placement->is_fence |= source->is_fence;
    }
}

static void flag_those_in_use(const ow_walls *walls)
{
    OW_EACH_SOURCE (source, walls) {
        if (source->use == OW_USED)
            flag(walls, source);
    }
}

/* Whether it is drawn with the canvas's present pen. */
static bool is_flagged(const ow_walls *walls, const ow_occurrence *placement)
{
    ow_pen pen = walls->canvas.pen;
    return (placement->fills || placement->has_shapes_drawn) &&
           placement->is_fence == (pen == OW_PEN_THICK || pen == OW_PEN_FENCES);
}

static int against_gid(const void *gid, const void *placement)
{
    return OW_COMPARE(*(const uint32_t *)gid, ((const ow_occurrence *)placement)->gid);
}

static ow_status draw_tiles(ow_walls *walls, const ow_source *layer)
{
    const ow_occurrence *tile = layer->placements;
    walls->work += layer->layer->count;
    for (ow_tile_cursor at = {walls->map, layer->layer}; ow_tiled_next_tile(&at);) {
        uint32_t gid = at.gid & OW_GID_TILE;
        if (tile->gid != gid)
            tile =
                bsearch(&gid, layer->placements, layer->placement_count, sizeof *tile, against_gid);
        if (!is_flagged(walls, tile))
            continue;
        bool fills = tile->fills && !(tile->is_fence && tile->has_shapes_drawn);
        uint8_t *cell = fills ? ow_tiled_cell(&at, walls->builder->cells) : NULL;
        if (cell)
            *cell = OW_WALL_TILE;
        if (tile->has_shapes_drawn)
            OW_TRY(ow_draw_tile_shapes(&walls->canvas, &at, tile->tile));
    }
    return OW_OK;
}

static ow_status draw_object(ow_walls *walls, const ow_occurrence *placement)
{
    const ow_object *object = placement->object;
    const ow_tiled_tile *tile = NULL;
    OW_TRY(ow_tiled_tile_in(walls->map, object->tileset, object->gid, true, &tile));
    return ow_draw_object(&walls->canvas, placement->layer, object, tile,
                          walls->shapes != OW_SHAPES_IGNORED);
}

static ow_status draw_layer(ow_walls *walls, const ow_source *layer)
{
    walls->work += layer->placement_count;
    for (size_t i = 0; i < layer->placement_count; i++) {
        const ow_occurrence *placement = &layer->placements[i];
        if (!is_flagged(walls, placement))
            continue;
        if (!placement->object)
            return draw_tiles(walls, layer);
        OW_TRY(draw_object(walls, placement));
    }
    return OW_OK;
}

/* It clears the canvas, also when it fails. */
static ow_status draw_flagged(ow_walls *walls, ow_pen pen, uint8_t *cells)
{
    uint8_t *own = walls->builder->cells;
    ow_status status = OW_OK;
    walls->builder->cells = cells;
    walls->canvas.pen = pen;
    walls->canvas.work = walls->canvas.too_thin = 0;
    OW_EACH_SOURCE (source, walls) {
        status = status == OW_OK ? draw_layer(walls, source) : status;
        walls->work++;
    }
    ow_canvas_commit(&walls->canvas, OW_WALL_TILE);
    walls->builder->cells = own;
    walls->work += walls->canvas.work + ow_map_builder_cell_count(walls->builder);
    return status;
}

static void clear_flags(const ow_walls *walls)
{
    OW_EACH_SOURCE (source, walls) {
        for (size_t i = 0; i < source->placement_count; i++) {
            ow_occurrence *placement = &source->placements[i];
            placement->fills = placement->has_shapes_drawn = placement->is_fence = false;
        }
    }
}

static ow_status draw_walls(ow_walls *walls, uint8_t *cells)
{
    bool has_fences = walls->builder->options.of[OW_SET_FENCES].text;
    ow_status status = has_fences ? draw_flagged(walls, OW_PEN_THICK, cells) : OW_OK;
    if (status == OW_OK)
        status = draw_flagged(walls, OW_PEN_WALLS, cells);
    clear_flags(walls);
    return status;
}

ow_status ow_walls_draw(ow_walls *walls, uint8_t *cells)
{
    size_t count = ow_map_builder_cell_count(walls->builder);
    if (walls->builder->options.of[OW_SET_FLOOR].text)
        memcpy(cells, walls->bare, count);
    else
        memset(cells, OW_FREE_TILE, count);
    flag_those_in_use(walls);
    return draw_walls(walls, cells);
}

ow_status ow_walls_draw_one(ow_walls *walls, const ow_source *source, uint8_t *cells)
{
    memset(cells, OW_FREE_TILE, ow_map_builder_cell_count(walls->builder));
    flag(walls, source);
    return draw_walls(walls, cells);
}

ow_status ow_walls_draw_floor(ow_walls *walls, const ow_source *layer, uint8_t *cells)
{
    memset(cells, OW_FREE_TILE, ow_map_builder_cell_count(walls->builder));
    for (size_t i = 0; i < layer->placement_count; i++)
        layer->placements[i].fills = true;
    return draw_walls(walls, cells);
}

ow_status ow_walls_draw_those(ow_walls *walls, ow_occurrence_test *test, unsigned direction,
                              uint8_t *cells)
{
    memset(cells, OW_FREE_TILE, ow_map_builder_cell_count(walls->builder));
    OW_EACH_SOURCE (source, walls) {
        for (size_t i = 0; i < source->placement_count; i++)
            source->placements[i].fills = test(&source->placements[i], direction);
    }
    ow_status status = draw_flagged(walls, OW_PEN_LEDGES, cells);
    clear_flags(walls);
    return status;
}

ow_status ow_walls_draw_fences(ow_walls *walls)
{
    flag_those_in_use(walls);
    ow_status status = draw_flagged(walls, OW_PEN_FENCES, walls->builder->cells);
    clear_flags(walls);
    return status;
}
