/* Drawing a level's background, tiles and entities. */
#include "formats/art/art.h"
#include "formats/ldtk/ldtk.h"

#include <math.h>

typedef struct painter {
    ow_map_builder *builder;
    const ow_value *tilesets;
    const ow_ldtk_layer *grid;
} painter;

static ow_point pair(const ow_value *object, const char *key, size_t first)
{
    return (ow_point){ow_ldtk_number_in(object, key, first, 0),
                      ow_ldtk_number_in(object, key, first + 1, 0)};
}

static const ow_value *tileset_with(const painter *p, double uid)
{
    OW_EACH_ITEM (tileset, p->tilesets) {
        if (ow_value_number(tileset, "uid", NAN) == uid)
            return tileset;
    }
    return NULL;
}

static ow_status open_image(const painter *p, const ow_value *holder, const char *key,
                            ow_sprite *sprite)
{
    return ow_art_image(p->builder, p->builder->file, ow_value_text(holder, key, NULL), NULL,
                        &sprite->image);
}

/* `at` is in the level's pixels. */
static ow_status draw(const painter *p, ow_sprite sprite, ow_point scale, ow_point at,
                      double opacity)
{
    ow_point shift = {at.x - p->grid->offset_x, at.y - p->grid->offset_y};
    return ow_art_draw(p->builder, sprite, ow_scaling(scale, shift), opacity);
}

static ow_status draw_tiles(const painter *p, const ow_ldtk_layer *layer, const char *key)
{
    const ow_value *tileset =
        tileset_with(p, ow_value_number(layer->instance, "__tilesetDefUid", NAN));
    double side = ow_value_number(tileset, "tileGridSize", layer->grid_size);
    double opacity = ow_value_number(layer->instance, "__opacity", 1);
    ow_sprite sprite = {.size = {side, side}};
    OW_TRY(open_image(p, layer->instance, "__tilesetRelPath", &sprite));
    OW_EACH_ITEM (tile, ow_value_member(layer->instance, key)) {
        double flips = ow_value_number(tile, "f", 0);
        bool flips_x = flips == 1 || flips == 3, flips_y = flips == 2 || flips == 3;
        ow_point at = pair(tile, "px", 0);
        at = (ow_point){at.x + layer->offset_x + flips_x * side,
                        at.y + layer->offset_y + flips_y * side};
        sprite.corner = pair(tile, "src", 0);
        OW_TRY(draw(p, sprite, (ow_point){flips_x ? -1 : 1, flips_y ? -1 : 1}, at,
                    opacity * ow_value_number(tile, "a", 1)));
    }
    return OW_OK;
}

static ow_status draw_entities(const painter *p, const ow_ldtk_layer *layer)
{
    OW_EACH_ITEM (entity, ow_value_member(layer->instance, "entityInstances")) {
        const ow_value *tile = ow_value_member(entity, "__tile");
        ow_sprite sprite = {NULL,
                            {ow_value_number(tile, "x", 0), ow_value_number(tile, "y", 0)},
                            {ow_value_number(tile, "w", 0), ow_value_number(tile, "h", 0)}};
        OW_TRY(open_image(p, tileset_with(p, ow_value_number(tile, "tilesetUid", NAN)), "relPath",
                          &sprite));
        ow_extent box = ow_ldtk_entity_box(entity, layer);
        ow_point scale = {(box.right - box.left) / sprite.size.x,
                          (box.bottom - box.top) / sprite.size.y};
        OW_TRY(draw(p, sprite, scale, (ow_point){box.left, box.top}, 1));
    }
    return OW_OK;
}

ow_status ow_ldtk_draw_art(ow_map_builder *builder, const ow_value *tilesets, const ow_value *level,
                           const ow_ldtk_layer *layers, size_t count, const ow_ldtk_layer *grid)
{
    painter p = {builder, tilesets, grid};
    ow_transform projection =
        ow_scaling((ow_point){grid->grid_size, grid->grid_size}, (ow_point){0});
    OW_TRY(ow_art_open(builder->art, &builder->data, projection, (ow_point){0}, builder->error));
    const ow_value *place = ow_value_member(level, "__bgPos");
    ow_sprite background = {NULL, pair(place, "cropRect", 0), pair(place, "cropRect", 2)};
    OW_TRY(open_image(&p, level, "bgRelPath", &background));
    OW_TRY(draw(&p, background, pair(place, "scale", 0), pair(place, "topLeftPx", 0), 1));
    while (count--) {
        const ow_value *visible = ow_value_member(layers[count].instance, "visible");
        if (visible && visible->kind == OW_BOOLEAN && !visible->truth)
            continue;
        OW_TRY(draw_tiles(&p, &layers[count], "autoLayerTiles"));
        OW_TRY(draw_tiles(&p, &layers[count], "gridTiles"));
        OW_TRY(draw_entities(&p, &layers[count]));
    }
    return OW_OK;
}
