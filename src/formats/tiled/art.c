#include "formats/tiled/art.h"

#include "formats/art/art.h"
#include "formats/references.h"
#include "formats/tiled/shapes.h"

#include <math.h>

/* A tile has an image of its own, or else a place in the rows and columns of its tileset's. */
static ow_status find_sprite(ow_tiled *map, const ow_tileset *tileset, const ow_tiled_tile *tile,
                             uint32_t gid, ow_sprite *sprite)
{
    const ow_value *set = &tileset->plain.node;
    const char *sheet = ow_tiled_image(set), *own = sheet ? NULL : ow_tiled_image(&tile->node);
    *sprite = (ow_sprite){.size = tile->size};
    const char *key = ow_value_text(ow_value_member(set, "image"), "trans",
                                    ow_value_text(set, "transparentcolor", NULL));
    OW_TRY(ow_art_image(map->builder, tileset->file, sheet ? sheet : own, key, &sprite->image));
    if (own)
        sprite->corner =
            (ow_point){ow_value_number(&tile->node, "x", 0), ow_value_number(&tile->node, "y", 0)};
    if (own || !sprite->image)
        return OW_OK;
    double margin = ow_value_number(set, "margin", 0), spacing = ow_value_number(set, "spacing", 0);
    double id = (gid & OW_GID_TILE) - tileset->first_gid;
    ow_point step = {tile->size.x + spacing, tile->size.y + spacing};
    double columns = ow_value_number(set, "columns", 0);
    columns = columns >= 1 ? columns : floor((sprite->image->width - margin + spacing) / step.x);
    sprite->corner =
        (ow_point){margin + fmod(id, columns) * step.x, margin + floor(id / columns) * step.y};
    return OW_OK;
}

/* The last tile that was drawn, since the next is often the same. */
typedef struct brush {
    uint32_t gid;
    const ow_tiled_tile *tile;
    ow_sprite sprite;
} brush;

static ow_status draw_tile(ow_tiled *map, const ow_tile_cursor *at, brush *b)
{
    ow_tileset *tileset = ow_tiled_tileset_of(map, at->gid);
    if (!tileset)
        return OW_OK;
    if (b->gid != at->gid) {
        b->gid = at->gid;
        OW_TRY(ow_tiled_tile_in(map, tileset, b->gid, false, &b->tile));
        OW_TRY(find_sprite(map, tileset, b->tile, b->gid, &b->sprite));
    }
    if (!b->sprite.image)
        return OW_OK;
    return ow_art_draw(map->builder, b->sprite, ow_tile_on_screen(at, b->tile), at->layer->opacity);
}

/* Draws the shifted or the other tiles of the row that the cursor is in, and moves it past them. */
static ow_status draw_row(ow_tiled *map, ow_tile_cursor *at, bool shifted, brush *b, bool *has_more)
{
    for (int32_t row = at->cell.y; *has_more && at->cell.y == row;
         *has_more = ow_tiled_next_tile(at)) {
        if (ow_grid_is_shifted(ow_tiled_grid(map), at->cell) == shifted)
            OW_TRY(draw_tile(map, at, b));
    }
    return OW_OK;
}

/* Hexagons in shifted columns lie lower, so they overlap the others of their row. */
static ow_status draw_tiles(ow_tiled *map, const ow_tiled_layer *layer)
{
    brush b = {0};
    ow_tile_cursor at = {map, layer};
    for (bool has_more = ow_tiled_next_tile(&at); has_more;) {
        ow_tile_cursor start = at;
        OW_TRY(draw_row(map, &start, false, &b, &(bool){true}));
        OW_TRY(draw_row(map, &at, true, &b, &has_more));
    }
    return OW_OK;
}

static ow_status draw_objects(ow_tiled *map, const ow_tiled_layer *layer)
{
    for (size_t i = 0; layer->objects && i < layer->count; i++) {
        const ow_object *object = &layer->objects[i];
        const ow_tiled_tile *tile = NULL;
        ow_sprite sprite;
        if (!object->tileset || object->is_hidden)
            continue;
        OW_TRY(ow_tiled_tile_in(map, object->tileset, object->gid, false, &tile));
        OW_TRY(find_sprite(map, object->tileset, tile, object->gid, &sprite));
        OW_TRY(ow_art_draw(map->builder, sprite, ow_tile_object_on_screen(map, layer, object, tile),
                           layer->opacity));
    }
    return OW_OK;
}

static ow_status draw_image(ow_tiled *map, const ow_tiled_layer *layer)
{
    ow_sprite sprite = {0};
    OW_TRY(ow_art_image(map->builder, map->builder->file, layer->image, NULL, &sprite.image));
    if (sprite.image)
        sprite.size = (ow_point){sprite.image->width, sprite.image->height};
    ow_point corner = ow_tiled_origin(map);
    ow_point shift = {layer->offset.x - corner.x, layer->offset.y - corner.y};
    return ow_art_draw(map->builder, sprite, ow_scaling((ow_point){1, 1}, shift), layer->opacity);
}

ow_status ow_tiled_draw_art(ow_tiled *map)
{
    ow_map_builder *builder = map->builder;
    ow_point tip = {map->tip.x / map->cell.x, map->tip.y / map->cell.y};
    OW_TRY(
        ow_art_open(builder->art, &builder->data, ow_tiled_projection(map), tip, builder->error));
    for (const ow_tiled_layer *layer = map->layers; layer; layer = layer->next) {
        if (!(layer->opacity > 0))
            continue;
        OW_TRY(draw_image(map, layer));
        OW_TRY(draw_tiles(map, layer));
        OW_TRY(draw_objects(map, layer));
    }
    return OW_OK;
}
