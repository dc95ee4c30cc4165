/* The tiles of a tileset: their classes, properties, sizes and collision shapes. A tileset is
 * read only when one of its tiles is asked for, so a map may load without its external ones. */
#include "base/number.h"
#include "formats/readers.h"
#include "formats/references.h"
#include "formats/tiled/model/model.h"
#include "formats/wall_names.h"

#include <assert.h>
#include <string.h>

/* A tile's id, or UINT32_MAX if it has none. Old JSON gives the id as the tile's key. */
static uint32_t id_of(const ow_value *node, bool keyed)
{
    double id = keyed ? -1 : ow_value_number(node, "id", -1);
    if (id < 0 && node->key && !ow_parse_number(node->key, &id))
        id = -1;
    return id >= 0 && id <= OW_GID_TILE ? (uint32_t)id : UINT32_MAX;
}

static double tile_side(const ow_value *node, const char *side, const char *image_side,
                        double otherwise)
{
    otherwise = ow_value_number(ow_value_member(node, "image"), side, otherwise);
    return ow_value_number(node, side, ow_value_number(node, image_side, otherwise));
}

static ow_status read_tile(ow_tiled *map, ow_tileset *tileset, const ow_value *node)
{
    ow_tiled_tile *tile = &tileset->tiles[tileset->tile_count++];
    *tile =
        (ow_tiled_tile){id_of(node, false), ow_tiled_class(node),
                        .size = {tile_side(node, "width", "imagewidth", tileset->plain.size.x),
                                 tile_side(node, "height", "imageheight", tileset->plain.size.y)},
                        .node = *node};
    OW_TRY(ow_tiled_check_name(map, node->line, tile->class_name));
    OW_TRY(ow_tiled_read_properties(map, ow_value_member(node, "properties"), &tile->properties));
    OW_TRY(ow_tiled_class_defaults(map, tile->class_name, &tile->defaults));
    const ow_value *shapes = ow_value_member(node, "objectgroup");
    shapes = shapes ? shapes : ow_value_member(node, "objectGroup");
    ow_object *objects = NULL;
    size_t count = 0;
    OW_TRY(shapes ? ow_tiled_read_objects(map, shapes, tileset->file, &objects, &count) : OW_OK);
    for (size_t i = 0; i < count; i++) {
        if (ow_corner_count(&objects[i]) && !ow_is_passage_name(objects[i].class_name))
            objects[tile->shape_count++] = objects[i];
    }
    tile->shapes = objects;
    return OW_OK;
}

static int by_id(const void *a, const void *b)
{
    return OW_COMPARE(((const ow_tiled_tile *)a)->id, ((const ow_tiled_tile *)b)->id);
}

static ow_tiled_tile *find_tile(const ow_tileset *tileset, size_t count, uint32_t id)
{
    assert(tileset->tiles);
    return bsearch(&(ow_tiled_tile){id}, tileset->tiles, count, sizeof *tileset->tiles, by_id);
}

/* Old JSON keeps the tiles' properties apart, in "tileproperties". */
static ow_status add_old_properties(ow_tiled *map, ow_tileset *tileset, const ow_value *by_tile)
{
    size_t sorted = tileset->tile_count;
    OW_EACH_ITEM (holder, by_tile) {
        ow_tiled_tile *tile = find_tile(tileset, sorted, id_of(holder, true));
        if (!tile) {
            tile = &tileset->tiles[tileset->tile_count++];
            *tile = tileset->plain;
            tile->id = id_of(holder, true);
        }
        OW_TRY(ow_tiled_read_properties(map, holder, &tile->properties));
    }
    qsort(tileset->tiles, tileset->tile_count, sizeof *tileset->tiles, by_id);
    return OW_OK;
}

/* Along one axis: 0 if the alignment names the near side, 1 the far side, or else the middle. */
static double anchor_along(const char *alignment, const char *near, const char *far)
{
    if (strstr(alignment, near))
        return 0;
    return strstr(alignment, far) ? 1 : 0.5;
}

static ow_status read_tileset(ow_tiled *map, ow_tileset *tileset, const ow_value *node)
{
    const ow_value *offset = ow_value_member(node, "tileoffset"),
                   *old = ow_value_member(node, "tileproperties");
    ow_point plain = ow_tiled_plain_size(map);
    tileset->plain = (ow_tiled_tile){0, "",
                                     .size = {ow_value_number(node, "tilewidth", plain.x),
                                              ow_value_number(node, "tileheight", plain.y)},
                                     .node = *node};
    tileset->offset = (ow_point){ow_value_number(offset, "x", 0), ow_value_number(offset, "y", 0)};
    const char *alignment = ow_value_text(node, "objectalignment", "unspecified");
    alignment = strcmp(alignment, "unspecified") ? alignment : "bottomleft";
    tileset->anchor = (ow_point){anchor_along(alignment, "left", "right"),
                                 anchor_along(alignment, "top", "bottom")};
    tileset->fits_grid = !strcmp(ow_value_text(node, "tilerendersize", ""), "grid");
    tileset->keeps_aspect = !strcmp(ow_value_text(node, "fillmode", ""), "preserve-aspect-fit");

    ow_value nodes = ow_tiled_list(map, node, "tiles", "tile");
    tileset->tiles = ow_arena_array(&map->builder->arena, nodes.count + ow_value_items(old),
                                    sizeof *tileset->tiles);
    if (!tileset->tiles)
        return OW_FAIL_MEMORY(map->builder->error);
    OW_EACH_ITEM (tile, &nodes)
        OW_TRY(read_tile(map, tileset, tile));
    qsort(tileset->tiles, tileset->tile_count, sizeof *tileset->tiles, by_id);
    OW_TRY(add_old_properties(map, tileset, old));
    tileset->ready = true;
    return map->builder->arena.failed ? OW_FAIL_MEMORY(map->builder->error) : OW_OK;
}

static ow_status open_tileset(ow_tiled *map, ow_tileset *tileset, bool needed)
{
    ow_map_builder *builder = map->builder;
    if (tileset->node)
        return read_tileset(map, tileset, tileset->node);
    ow_value root;
    ow_status status = ow_map_builder_read_document(builder, tileset->file, &root);
    if (status == OW_MISSING_FILE && !needed) {
        ow_map_builder_note(builder, "passed over any tile costs in %s, which is missing",
                            ow_quote(tileset->file).text);
        tileset->missing = true;
        return read_tileset(map, tileset, &(ow_value){OW_OBJECT});
    }
    if (status == OW_MISSING_FILE && builder->error)
        ow_error_prefix(
            builder->error,
            "a tileset is needed to tell what blocks (layer= on tile layers needs none): ");
    OW_TRY(status);
    if (!ow_value_member(&root, "tilewidth"))
        return ow_map_builder_error_in(builder, tileset->file,
                                       OW_FAIL(builder->error, OW_SYNTAX, "it is not a tileset"));
    ow_tiled_refer_to_images(builder, tileset->file, &root);
    return ow_map_builder_error_in(builder, tileset->file, read_tileset(map, tileset, &root));
}

ow_status ow_tiled_tile_in(ow_tiled *map, ow_tileset *tileset, uint32_t gid, bool needed,
                           const ow_tiled_tile **tile)
{
    static const ow_tiled_tile unknown = {0, ""};
    *tile = &unknown;
    if (!tileset)
        return OW_OK;
    if (!tileset->ready || (needed && tileset->missing))
        OW_TRY(open_tileset(map, tileset, needed));
    assert(tileset->ready);
    *tile = find_tile(tileset, tileset->tile_count, (gid & OW_GID_TILE) - tileset->first_gid);
    *tile = *tile ? *tile : &tileset->plain;
    return OW_OK;
}
