/* One layer of an LDtk level: its grid, its cells, and where its entities lie. */
#include "formats/ldtk/ldtk.h"

#include <math.h>
#include <string.h>

/* In old files a value's definition has no number, and its position in the list stands for one. */
static void read_value_names(ow_ldtk_layer *layer)
{
    for (int value = 0; value < OW_LDTK_VALUES; value++)
        layer->names[value] = "";
    int position = 0;
    OW_EACH_ITEM (definition, layer->definitions) {
        double value = ow_value_number(definition, "value", ++position);
        if (value >= 0 && value < OW_LDTK_VALUES)
            layer->names[(int)value] = ow_value_text(definition, "identifier", "");
    }
}

static ow_status set_cell(ow_map_builder *builder, ow_ldtk_layer *layer, double place, double value)
{
    if (!(place >= 0 && place < layer->width * layer->height))
        return OW_FAIL(builder->error, OW_SHAPE, "layer \"%s\" has a cell outside its grid",
                       ow_quote(layer->name).text);
    if (!(value >= 0 && value < OW_LDTK_VALUES) || value != (int)value)
        return OW_FAIL(builder->error, OW_VALUE,
                       "layer \"%s\" holds %g, not a whole number below %d",
                       ow_quote(layer->name).text, value, OW_LDTK_VALUES);
    layer->cells[(size_t)place] = (uint16_t)value;
    return OW_OK;
}

/* Reads `intGridCsv` or, in old files, `intGrid`, which lists only the cells in use, counting
 * values from 0. */
static ow_status read_int_grid(ow_map_builder *builder, ow_ldtk_layer *layer, size_t count)
{
    const ow_value *values = ow_value_member(layer->instance, "intGridCsv");
    const ow_value *sparse = ow_value_member(layer->instance, "intGrid");
    if (!values && sparse) {
        OW_EACH_ITEM (cell, sparse)
            OW_TRY(set_cell(builder, layer, ow_value_number(cell, "coordId", NAN),
                            ow_value_number(cell, "v", NAN) + 1));
        return OW_OK;
    }
    if (!values || values->kind != OW_LIST || values->count != count)
        return OW_FAIL(builder->error, OW_SHAPE, "line %u: layer \"%s\" does not list %zu cells",
                       layer->instance->line, ow_quote(layer->name).text, count);
    for (size_t i = 0; i < count; i++) {
        ow_value value = ow_value_at(values, i);
        OW_TRY(set_cell(builder, layer, (double)i, ow_value_as_number(&value)));
    }
    return OW_OK;
}

double ow_ldtk_number_in(const ow_value *object, const char *key, size_t index, double otherwise)
{
    const ow_value *pair = ow_value_member(object, key);
    if (!pair || pair->kind != OW_LIST || pair->count <= index)
        return otherwise;
    ow_value part = ow_value_at(pair, index);
    return ow_value_as_number(&part);
}

static void read_tiles(ow_ldtk_layer *layer, const char *key)
{
    OW_EACH_ITEM (tile, ow_value_member(layer->instance, key)) {
        double x = floor(ow_ldtk_number_in(tile, "px", 0, NAN) / layer->grid_size);
        double y = floor(ow_ldtk_number_in(tile, "px", 1, NAN) / layer->grid_size);
        if (x >= 0 && y >= 0 && x < layer->width && y < layer->height)
            layer->cells[(size_t)(y * layer->width + x)] = 1;
    }
}

ow_status ow_ldtk_read_cells(ow_map_builder *builder, ow_ldtk_layer *layer)
{
    if (layer->counts)
        return OW_OK;
    if (!(layer->width >= 1 && layer->height >= 1 && layer->width * layer->height <= OW_MAX_CELLS))
        return OW_FAIL(builder->error, OW_SHAPE, "layer \"%s\" has no size, or too many cells",
                       ow_quote(layer->name).text);
    size_t count = (size_t)(layer->width * layer->height);
    OW_TRY(ow_map_builder_count_layer(builder, count));
    layer->cells = ow_arena_array(&builder->arena, count, sizeof *layer->cells);
    layer->counts = ow_arena_array(&builder->arena, OW_LDTK_VALUES, sizeof *layer->counts);
    layer->names = ow_arena_array(&builder->arena, OW_LDTK_VALUES, sizeof *layer->names);
    if (!layer->cells || !layer->counts || !layer->names)
        return OW_FAIL_MEMORY(builder->error);
    read_value_names(layer);
    if (layer->is_int_grid) {
        OW_TRY(read_int_grid(builder, layer, count));
    } else {
        read_tiles(layer, "gridTiles");
        read_tiles(layer, "autoLayerTiles");
    }
    for (size_t i = 0; i < count; i++)
        layer->counts[layer->cells[i]]++;
    return OW_OK;
}

ow_extent ow_ldtk_entity_box(const ow_value *entity, const ow_ldtk_layer *layer)
{
    double width = ow_value_number(entity, "width", 0),
           height = ow_value_number(entity, "height", 0);
    double left = ow_ldtk_number_in(entity, "px", 0, NAN) -
                  ow_ldtk_number_in(entity, "__pivot", 0, 0) * width + layer->offset_x;
    double top = ow_ldtk_number_in(entity, "px", 1, NAN) -
                 ow_ldtk_number_in(entity, "__pivot", 1, 0) * height + layer->offset_y;
    return (ow_extent){left, top, left + width, top + height};
}

bool ow_ldtk_share_grid(const ow_ldtk_layer *a, const ow_ldtk_layer *b)
{
    return a->width == b->width && a->height == b->height && a->grid_size == b->grid_size &&
           a->offset_x == b->offset_x && a->offset_y == b->offset_y;
}

ow_ldtk_layer ow_ldtk_describe_layer(const ow_value *instance, const ow_value *definitions)
{
    ow_ldtk_layer layer = {ow_value_text(instance, "__identifier", ""),
                           !strcmp(ow_value_text(instance, "__type", ""), "IntGrid"),
                           !strcmp(ow_value_text(instance, "__type", ""), "Entities"),
                           floor(ow_value_number(instance, "__cWid", 0)),
                           floor(ow_value_number(instance, "__cHei", 0)),
                           ow_value_number(instance, "__gridSize", 0),
                           ow_value_number(instance, "__pxTotalOffsetX", 0),
                           ow_value_number(instance, "__pxTotalOffsetY", 0),
                           instance};
    double uid = ow_value_number(instance, "layerDefUid", NAN);
    OW_EACH_ITEM (definition, definitions) {
        if (ow_value_number(definition, "uid", NAN) == uid)
            layer.definitions = ow_value_member(definition, "intGridValues");
    }
    return layer;
}
