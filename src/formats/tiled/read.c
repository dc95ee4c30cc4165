/* A Tiled document into the model: its layers, its grid and its named areas. */
#include "formats/readers.h"
#include "formats/tiled/shapes.h"

#include <math.h>
#include <string.h>
#include <strings.h>

bool ow_is_tiled(const ow_value *root)
{
    return root->key ? !strcmp(root->key, "map")
                     : ow_value_member(root, "layers") && ow_value_member(root, "tilewidth");
}

/* NOLINTNEXTLINE(misc-no-recursion): the document's nesting is bounded */
static ow_status read_layers(ow_tiled *map, const ow_value *parent, const ow_tiled_layer *group)
{
    const ow_value *list = ow_value_member(parent, "layers");
    OW_EACH_ITEM (node, list ? list : parent) {
        const char *type = node->kind != OW_OBJECT ? ""
                           : list                  ? ow_value_text(node, "type", "")
                                                   : node->key;
        bool tiles = !strcmp(type, "tilelayer") || !strcmp(type, "layer"),
             objects = !strcmp(type, "objectgroup");
        if (!strcmp(type, "imagelayer"))
            ow_tiled_refer_to_images(map->draft, map->draft->file, node);
        if (!tiles && !objects && strcmp(type, "group") != 0)
            continue;
        ow_tiled_layer read = {tiles     ? OW_TILE_LAYER
                               : objects ? OW_OBJECT_LAYER
                                         : OW_GROUP,
                               ow_value_text(node, "name", ""), ow_value_text(node, "class", ""),
                               ow_tiled_properties(map, ow_value_member(node, "properties")),
                               group};
        if (!map->isometric)
            read.offset =
                (ow_point){ow_value_number(node, "offsetx", 0) + (group ? group->offset.x : 0),
                           ow_value_number(node, "offsety", 0) + (group ? group->offset.y : 0)};
        ow_tiled_layer *layer = *map->last_layer =
            ow_arena_copy(&map->draft->arena, &read, sizeof read);
        if (!layer)
            return OW_FAIL_MEMORY(map->draft->error);
        map->last_layer = &layer->next;
        ow_status status = isnan(read.offset.x + read.offset.y)
                               ? OW_FAIL(map->draft->error, OW_VALUE, "its offset is not a number")
                           : tiles   ? ow_tiled_read_chunks(map, node, layer)
                           : objects ? ow_tiled_read_objects(map, node, map->draft->file,
                                                             &layer->objects, &layer->count)
                                     : read_layers(map, node, layer);
        if (status != OW_OK) {
            ow_error_prefix(map->draft->error, "line %u, layer \"%s\": ", node->line,
                            ow_quote(layer->name).text);
            return status;
        }
    }
    return OW_OK;
}

ow_status ow_tiled_each_tile(const ow_tiled *map, const ow_tiled_layer *layer,
                             ow_tile_visitor *visit, void *context)
{
    for (size_t i = 0; i < layer->chunk_count; i++) {
        const ow_tiled_chunk *chunk = &layer->chunks[i];
        const uint32_t *gid = chunk->gids;
        for (int32_t y = 0; y < (int32_t)chunk->height; y++) {
            for (int32_t x = 0; x < (int32_t)chunk->width; x++, gid++) {
                if (*gid & OW_GID_TILE)
                    OW_TRY(
                        visit(context,
                              (ow_cell){chunk->x + x - map->corner.x, chunk->y + y - map->corner.y},
                              *gid));
            }
        }
    }
    return OW_OK;
}

uint8_t *ow_tiled_cell(const ow_tiled *map, const ow_tiled_layer *layer, ow_cell cell,
                       uint8_t *cells)
{
    const ow_map_data *data = &map->draft->data;
    double x = cell.x, y = cell.y;
    if (layer->offset.x != 0 || layer->offset.y != 0) {
        x += floor(layer->offset.x / map->cell.x + 0.5);
        y += floor(layer->offset.y / map->cell.y + 0.5);
    }
    return x >= 0 && y >= 0 && x < data->width && y < data->height
               ? &cells[(size_t)y * data->width + (size_t)x]
               : NULL;
}

static bool path_ends_with(const ow_tiled_layer *layer, const char *path)
{
    for (size_t left = strlen(path); layer; layer = layer->group, left--) {
        size_t length = strlen(layer->name);
        if (length > left || strncasecmp(path + (left -= length), layer->name, length) != 0)
            return false;
        if (!left || path[left - 1] != '/')
            return !left;
    }
    return false;
}

bool ow_tiled_layer_is(const ow_tiled_layer *layer, const char *name)
{
    while (layer && !path_ends_with(layer, name))
        layer = layer->group;
    return layer;
}

typedef struct cell_bounds {
    ow_cell low, high;
} cell_bounds;

static ow_status include_cell(void *context, ow_cell cell, uint32_t gid)
{
    (void)gid;
    cell_bounds *b = context;
    *b = (cell_bounds){{OW_MIN(b->low.x, cell.x), OW_MIN(b->low.y, cell.y)},
                       {OW_MAX(b->high.x, cell.x), OW_MAX(b->high.y, cell.y)}};
    return OW_OK;
}

/* An infinite map's grid is the tightest box round its tiles. */
static ow_status size_grid(ow_tiled *map)
{
    if (!map->infinite)
        return ow_draft_size(map->draft, map->width, map->height);
    cell_bounds b = {{INT32_MAX, INT32_MAX}, {INT32_MIN, INT32_MIN}};
    for (const ow_tiled_layer *layer = map->layers; layer; layer = layer->next)
        ow_tiled_each_tile(map, layer, include_cell, &b);
    if (b.low.x > b.high.x)
        return OW_FAIL(map->draft->error, OW_SHAPE,
                       "the map is infinite and has no tiles, so it has no size");
    map->corner = b.low;
    return ow_draft_size(map->draft, (uint64_t)(b.high.x - b.low.x) + 1,
                         (uint64_t)(b.high.y - b.low.y) + 1);
}

static ow_status read_header(ow_tiled *map, const ow_value *root)
{
    ow_draft *draft = map->draft;
    double width = ow_value_number(root, "width", NAN),
           height = ow_value_number(root, "height", NAN);
    ow_point tile = {ow_value_number(root, "tilewidth", NAN),
                     ow_value_number(root, "tileheight", NAN)};
    if (!(width >= 0 && height >= 0 && tile.x > 0 && tile.y > 0))
        return OW_FAIL(draft->error, OW_NOT_A_MAP,
                       "it lacks the size or the tile size of a Tiled map");
    const char *orientation = ow_value_text(root, "orientation", "orthogonal");
    map->isometric = !strcmp(orientation, "isometric");
    if (!map->isometric && strcmp(orientation, "orthogonal") != 0)
        return OW_FAIL(draft->error, OW_UNSUPPORTED,
                       "the map is \"%s\"; only orthogonal and isometric maps are square grids",
                       ow_quote(orientation).text);
    const ow_value *infinite = ow_value_member(root, "infinite");
    map->infinite = infinite && (infinite->kind == OW_BOOLEAN ? infinite->truth
                                                              : ow_value_as_number(infinite) == 1);
    map->width = (uint32_t)fmin(width, UINT32_MAX);
    map->height = (uint32_t)fmin(height, UINT32_MAX);
    map->cell = (ow_point){map->isometric ? tile.y : tile.x, tile.y};
    draft->data.geometry = (ow_geometry){tile.x, tile.y, .isometric = map->isometric};
    return OW_OK;
}

static ow_status add_areas(ow_tiled *map, const ow_tiled_layer *layer)
{
    for (size_t i = 0; layer->objects && i < layer->count; i++) {
        const ow_object *object = &layer->objects[i];
        const ow_tiled_tile *tile = NULL;
        if (!*object->name)
            continue;
        OW_TRY(ow_tiled_tile_in(map, object->tileset, object->gid, false, &tile));
        OW_TRY(ow_draft_add_area(map->draft, object->name,
                                 *object->class_name ? object->class_name : tile->class_name,
                                 ow_object_extent(map, layer, object, tile)));
    }
    return OW_OK;
}

ow_status ow_read_tiled(ow_draft *draft, const ow_value *root)
{
    ow_tiled map = {draft, .last_layer = &map.layers};
    OW_TRY(read_header(&map, root));
    OW_TRY(ow_tiled_list_tilesets(&map, root));
    OW_TRY(read_layers(&map, root, NULL));
    OW_TRY(size_grid(&map));
    OW_TRY(ow_tiled_apply_rule(&map));
    OW_TRY(ow_tiled_lay_terrain(&map));
    for (const ow_tiled_layer *layer = map.layers; layer; layer = layer->next)
        OW_TRY(add_areas(&map, layer));

    ow_geometry *geometry = &draft->data.geometry;
    double x = map.corner.x, y = map.corner.y;
    geometry->origin_x = (map.isometric ? (x - y) / 2 : x) * geometry->tile_width;
    geometry->origin_y = (map.isometric ? (x + y) / 2 : y) * geometry->tile_height;
    draft->is_picture = true;
    return OW_OK;
}
