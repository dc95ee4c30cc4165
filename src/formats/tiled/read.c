/* Loading a Tiled map: the document is read into the model (model/), which gives the walls
 * and barriers (walls/), then the terrain (terrain.c), the areas and warps, and its place in a
 * world (world.c). */
#include "base/ascii.h"
#include "formats/readers.h"
#include "formats/references.h"
#include "formats/tiled/art.h"
#include "formats/tiled/terrain.h"
#include "formats/tiled/walls/walls.h"
#include "formats/tiled/world.h"
#include "formats/warps.h"

#include <math.h>
#include <string.h>
#include <strings.h>

bool ow_is_tiled(const ow_value *root)
{
    return root->key ? !strcmp(root->key, "map")
                     : ow_value_member(root, "layers") && ow_value_member(root, "tilewidth");
}

/* False for an element that is not a layer. */
static bool find_layer_kind(const char *type, ow_layer_kind *kind)
{
    int choice = ow_find_choice("tilelayer|objectgroup|imagelayer|group",
                                strcmp(type, "layer") ? type : "tilelayer");
    *kind = (ow_layer_kind)OW_MAX(choice, 0);
    return choice >= 0;
}

/* Reads one layer. If it is a group, the caller reads the layers within. */
static ow_status read_layer(ow_tiled *map, const ow_value *node, ow_tiled_layer *layer)
{
    layer->name = ow_value_text(node, "name", "");
    layer->class_name = ow_value_text(node, "class", "");
    ow_properties own, defaults;
    OW_TRY(ow_tiled_check_name(map, node->line, layer->name));
    OW_TRY(ow_tiled_check_name(map, node->line, layer->class_name));
    OW_TRY(ow_tiled_read_properties(map, ow_value_member(node, "properties"), &own));
    OW_TRY(ow_tiled_class_defaults(map, layer->class_name, &defaults));
    layer->properties = ow_merge_properties(map, defaults, own);
    layer->opacity = ow_tiled_is_hidden(node) ? 0 : ow_value_number(node, "opacity", 1);
    layer->opacity *= layer->group ? layer->group->opacity : 1;
    layer->image = layer->kind == OW_IMAGE_LAYER ? ow_tiled_image(node) : NULL;
    ow_map_builder_refer(map->builder, map->builder->file, layer->image);
    ow_point outer = layer->group ? layer->group->offset : (ow_point){0};
    if (!map->isometric)
        layer->offset = (ow_point){outer.x + ow_value_number(node, "offsetx", 0),
                                   outer.y + ow_value_number(node, "offsety", 0)};
    if (isnan(layer->offset.x + layer->offset.y))
        return OW_FAIL(map->builder->error, OW_VALUE, "its offset is not a number");
    if (layer->kind == OW_OBJECT_LAYER)
        return ow_tiled_read_objects(map, node, map->builder->file, &layer->objects, &layer->count);
    return layer->kind == OW_TILE_LAYER ? ow_tiled_read_chunks(map, node, layer) : OW_OK;
}

/* JSON and Lua list layers with their types. In XML they are children, and the tag is the type. */
/* NOLINTNEXTLINE(misc-no-recursion): the document's nesting is bounded */
static ow_status read_layers(ow_tiled *map, const ow_value *parent, const ow_tiled_layer *group)
{
    const ow_value *list = ow_value_member(parent, "layers");
    OW_EACH_ITEM (node, list ? list : parent) {
        if (node->kind != OW_OBJECT)
            continue;
        const char *type = list ? ow_value_text(node, "type", "") : node->key;
        ow_tiled_layer begun = {.group = group};
        if (!find_layer_kind(type, &begun.kind))
            continue;
        ow_tiled_layer *layer = ow_arena_copy(&map->builder->arena, &begun, sizeof begun);
        if (!layer)
            return OW_FAIL_MEMORY(map->builder->error);
        *map->last_layer = layer;
        map->last_layer = &layer->next;
        ow_status status = read_layer(map, node, layer);
        if (status == OW_OK && layer->kind == OW_GROUP)
            status = read_layers(map, node, layer);
        if (status != OW_OK) {
            ow_error_prefix(map->builder->error, "line %u, layer \"%s\": ", node->line,
                            ow_quote(layer->name).text);
            return status;
        }
    }
    return OW_OK;
}

/* An infinite map's grid is the tightest box round its tiles. */
static ow_status size_grid(ow_tiled *map)
{
    if (!map->infinite)
        return ow_map_builder_size(map->builder, map->width, map->height);
    ow_cell low = {INT32_MAX, INT32_MAX}, high = {INT32_MIN, INT32_MIN};
    for (const ow_tiled_layer *layer = map->layers; layer; layer = layer->next) {
        for (ow_tile_cursor at = {map, layer}; ow_tiled_next_tile(&at);) {
            low = (ow_cell){OW_MIN(low.x, at.cell.x), OW_MIN(low.y, at.cell.y)};
            high = (ow_cell){OW_MAX(high.x, at.cell.x), OW_MAX(high.y, at.cell.y)};
        }
    }
    if (low.x > high.x)
        return OW_FAIL(map->builder->error, OW_SHAPE,
                       "the map is infinite and has no tiles, so it has no size");
    map->corner = low;
    map->builder->data.geometry.grid = ow_grid_cropped(ow_tiled_grid(map), low);
    return ow_map_builder_size(map->builder, (uint64_t)(high.x - low.x) + 1,
                               (uint64_t)(high.y - low.y) + 1);
}

/* The spacing is rounded to whole pixels as Tiled's renderer does it. */
static ow_status read_hexagons(ow_tiled *map, const ow_value *root)
{
    static const ow_grid grids[2][2] = {{OW_GRID_HEX_ODD_ROWS, OW_GRID_HEX_EVEN_ROWS},
                                        {OW_GRID_HEX_ODD_COLUMNS, OW_GRID_HEX_EVEN_COLUMNS}};
    ow_error *error = map->builder->error;
    int axis = ow_find_choice("y|x", ow_value_text(root, "staggeraxis", "y"));
    int index = ow_find_choice("odd|even", ow_value_text(root, "staggerindex", "odd"));
    if (axis < 0 || index < 0)
        return OW_FAIL(error, OW_VALUE, "staggeraxis must be x or y, and staggerindex odd or even");
    double length = ow_value_number(root, "hexsidelength", 0);
    ow_point side = axis ? (ow_point){length, 0} : (ow_point){0, length};
    ow_point slope = {trunc((map->tile.x - side.x) / 2), trunc((map->tile.y - side.y) / 2)};
    map->cell = axis ? (ow_point){slope.x + length, 2 * slope.y}
                     : (ow_point){2 * slope.x, slope.y + length};
    map->tip = axis ? (ow_point){slope.x / 2, 0} : (ow_point){0, slope.y / 2};
    if (!(length >= 0 && map->cell.x > 0 && map->cell.y > 0))
        return OW_FAIL(error, OW_VALUE,
                       "a hexsidelength of %g and tiles of %g x %g make no hexagon", length,
                       map->tile.x, map->tile.y);
    map->builder->data.geometry =
        (ow_geometry){map->cell.x, map->cell.y, .grid = grids[axis][index]};
    return OW_OK;
}

static ow_status read_header(ow_tiled *map, const ow_value *root)
{
    ow_map_builder *builder = map->builder;
    double width = ow_value_number(root, "width", NAN),
           height = ow_value_number(root, "height", NAN);
    ow_point tile = {ow_value_number(root, "tilewidth", NAN),
                     ow_value_number(root, "tileheight", NAN)};
    if (!(width >= 0 && height >= 0 && tile.x > 0 && tile.y > 0))
        return OW_FAIL(builder->error, OW_NOT_A_MAP,
                       "it lacks the size or the tile size of a Tiled map");
    const char *orientation = ow_value_text(root, "orientation", "orthogonal");
    map->isometric = !strcmp(orientation, "isometric");
    bool is_hexagonal = !strcmp(orientation, "hexagonal");
    if (!map->isometric && !is_hexagonal && strcmp(orientation, "orthogonal") != 0)
        return OW_FAIL(builder->error, OW_UNSUPPORTED,
                       "the map is \"%s\"; only orthogonal, isometric and hexagonal maps are read",
                       ow_quote(orientation).text);
    const ow_value *infinite = ow_value_member(root, "infinite");
    map->infinite = infinite && (infinite->kind == OW_BOOLEAN ? infinite->truth
                                                              : ow_value_as_number(infinite) == 1);
    map->width = (uint32_t)fmin(width, UINT32_MAX);
    map->height = (uint32_t)fmin(height, UINT32_MAX);
    map->tile = tile;
    map->cell = (ow_point){map->isometric ? tile.y : tile.x, tile.y};
    builder->data.geometry = (ow_geometry){tile.x, tile.y, .isometric = map->isometric};
    return is_hexagonal ? read_hexagons(map, root) : OW_OK;
}

static ow_status add_object(ow_tiled *map, const ow_tiled_layer *layer, const ow_object *object,
                            ow_property_list *room)
{
    ow_map_builder *builder = map->builder;
    const ow_tiled_tile *tile = NULL;
    OW_TRY(ow_tiled_tile_in(map, object->tileset, object->gid, false, &tile));
    ow_traits traits = ow_traits_of(object, tile);
    ow_map_object added = {object->name, traits.class_name, .line = object->line};
    if (!ow_traits_list(&traits, room, &added.properties))
        return OW_FAIL_MEMORY(builder->error);
    if (!*object->name && !ow_is_warp(&builder->options, added.properties))
        return OW_OK;
    added.extent = ow_object_cells(map, layer, object, tile);
    OW_TRY(*object->name ? ow_map_builder_add_area(builder, &added) : OW_OK);
    return ow_read_warp(builder, &added);
}

static ow_status add_objects(ow_tiled *map)
{
    ow_property_list room = {0};
    ow_status status = OW_OK;
    for (const ow_tiled_layer *layer = map->layers; layer; layer = layer->next) {
        for (size_t i = 0; status == OW_OK && layer->objects && i < layer->count; i++)
            status = add_object(map, layer, &layer->objects[i], &room);
    }
    free(room.items);
    return status;
}

/* Tiled keeps its rules for automapping as maps, with layers such as input_Ground and output_Walls.
 */
static bool is_automapping_rules(const ow_tiled *map)
{
    bool has_input = false, has_output = false;
    for (const ow_tiled_layer *layer = map->layers; layer; layer = layer->next) {
        bool is_for_layer = strchr(layer->name, '_');
        has_input |= is_for_layer && !strncasecmp(layer->name, "input", strlen("input"));
        has_output |= is_for_layer && !strncasecmp(layer->name, "output", strlen("output"));
    }
    return has_input && has_output;
}

static ow_status read_map(ow_tiled *map, const ow_value *root)
{
    ow_map_builder *builder = map->builder;
    OW_TRY(read_header(map, root));
    OW_TRY(ow_tiled_list_nearby(map));
    OW_TRY(ow_tiled_list_tilesets(map, root));
    OW_TRY(read_layers(map, root, NULL));
    if (builder->caller->was_found && is_automapping_rules(map))
        return OW_FAIL(builder->error, OW_NOT_A_MAP, "it holds rules for automapping");
    OW_TRY(size_grid(map));
    OW_TRY(ow_tiled_set_walls(map));
    OW_TRY(ow_tiled_set_terrain(map));
    OW_TRY(add_objects(map));

    ow_point origin = ow_tiled_origin(map);
    builder->data.geometry.origin_x = origin.x;
    builder->data.geometry.origin_y = origin.y;
    builder->data.placement.first = map->corner;
    builder->is_picture = true;
    OW_TRY(builder->options.drops_links ? OW_OK : ow_tiled_place_in_world(map));
    return builder->art ? ow_tiled_draw_art(map) : OW_OK;
}

ow_status ow_read_tiled(ow_map_builder *builder, const ow_value *root)
{
    ow_tiled map = {builder, .last_layer = &map.layers};
    ow_status status = read_map(&map, root);
    free(map.nearby.items);
    return status;
}
