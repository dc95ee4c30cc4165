/* Entities as areas, with their fields as properties, and as warps where a field refers to an
 * entity of another level. */
#include "base/ascii.h"
#include "formats/ldtk/ldtk.h"
#include "formats/warps.h"

#include <math.h>

typedef struct reader {
    ow_map_builder *builder;
    const ow_ldtk_project *project;
    const ow_ldtk_level *level;
    const ow_ldtk_layer *layer, *grid;
} reader;

static void write_value(ow_buffer *out, ow_arena *arena, const ow_value *value)
{
    const ow_value *x = ow_value_member(value, "cx"), *y = ow_value_member(value, "cy");
    if (x && y)
        ow_buffer_print(out, "%s,%s", ow_property_text(arena, x), ow_property_text(arena, y));
    else
        ow_buffer_print(out, "%s",
                        ow_value_text(value, "entityIid", ow_property_text(arena, value)));
}

/* A point is "x,y", a reference is its entity's iid, and an array has commas between its items. */
static const char *field_text(ow_arena *arena, const ow_value *value)
{
    if (value->kind < OW_LIST)
        return ow_property_text(arena, value);
    ow_buffer text = {0};
    if (value->kind == OW_OBJECT)
        write_value(&text, arena, value);
    for (size_t i = 0; value->kind == OW_LIST && i < value->count; i++) {
        ow_value item = ow_value_at(value, i);
        ow_buffer_print(&text, "%s", i ? "," : "");
        write_value(&text, arena, &item);
    }
    const char *kept = ow_arena_text(arena, ow_buffer_text(&text));
    arena->failed |= text.failed;
    ow_buffer_free(&text);
    return kept;
}

/* An entity is named by its field "name", if it has one, and otherwise by its kind. */
static ow_status read_fields(ow_map_builder *builder, const ow_value *fields, ow_map_object *object)
{
    ow_property *items = ow_arena_array(&builder->arena, ow_value_items(fields), sizeof *items);
    object->properties.items = items;
    OW_EACH_ITEM (field, items ? fields : NULL) {
        const char *name = ow_value_text(field, "__identifier", "");
        const ow_value *value = ow_value_member(field, "__value");
        if (ow_same_name(name, "name"))
            object->name = ow_value_text(field, "__value", object->name);
        if (value && value->kind != OW_NULL)
            items[object->properties.count++] =
                (ow_property){name, field_text(&builder->arena, value)};
    }
    return builder->arena.failed ? OW_FAIL_MEMORY(builder->error) : OW_OK;
}

/* Every level has the project's layers, but may give them an offset of its own. */
static ow_ldtk_layer grid_in(const ow_ldtk_level *level, const ow_ldtk_layer *grid)
{
    const ow_value *layers = ow_value_member(level->contents, "layerInstances");
    return grid->position < ow_value_items(layers)
               ? ow_ldtk_describe_layer(&layers->items[grid->position], NULL)
               : *grid;
}

/* Along one axis, the cell of an entity's pivot. One on the far edge belongs to the last cell. */
static double pivot_cell(double low, double high, double pivot, double offset, double size)
{
    double at = fmax(fmin(low + (high - low) * pivot, high - 1), low);
    return floor((at - offset) / size);
}

static ow_status add_reference(const reader *r, const ow_map_object *object,
                               const ow_value *reference)
{
    const char *level_iid = ow_value_text(reference, "levelIid", NULL);
    if (!level_iid || !strcmp(level_iid, r->level->iid))
        return OW_OK;
    ow_ldtk_level *level = ow_ldtk_find_level(r->project, level_iid);
    if (!level) {
        ow_map_builder_pass_over_warp(r->builder, object,
                                      "the project has no level with the iid %s",
                                      ow_quote(level_iid).text);
        return OW_OK;
    }
    const ow_ldtk_entity *entity = NULL;
    OW_TRY(
        ow_ldtk_find_entity(r->builder, level, ow_value_text(reference, "entityIid", ""), &entity));
    ow_point to = {NAN, NAN};
    if (entity) {
        ow_ldtk_layer layer = ow_ldtk_describe_layer(entity->layer, NULL),
                      grid = grid_in(level, r->grid);
        ow_extent box = ow_ldtk_entity_box(entity->node, &layer);
        to.x = pivot_cell(box.left, box.right, ow_ldtk_number_in(entity->node, "__pivot", 0, 0),
                          grid.offset_x, grid.grid_size);
        to.y = pivot_cell(box.top, box.bottom, ow_ldtk_number_in(entity->node, "__pivot", 1, 0),
                          grid.offset_y, grid.grid_size);
    }
    if (fabs(to.x) <= OW_MAX_SIDE && fabs(to.y) <= OW_MAX_SIDE)
        return ow_map_builder_add_warp(
            r->builder, object,
            (ow_warp){.to_map = level->name, .to = {(int32_t)to.x, (int32_t)to.y}});
    ow_map_builder_pass_over_warp(r->builder, object, "its entity cannot be found on level %s",
                                  ow_quote(level->name).text);
    return OW_OK;
}

/* Any field may, unless warps= lists some. */
static bool may_lead_away(const ow_options *options, const ow_value *field)
{
    bool lists_fields = false;
    for (size_t i = 0; i < options->warp_count; i++) {
        const ow_warp_names *names = &options->warps[i];
        if (names->place || names->x)
            continue;
        if (ow_same_name(names->map, ow_value_text(field, "__identifier", "")))
            return true;
        lists_fields = true;
    }
    return !lists_fields;
}

static ow_status add_references(const reader *r, const ow_map_object *object,
                                const ow_value *fields)
{
    OW_EACH_ITEM (field, fields) {
        const ow_value *value = ow_value_member(field, "__value");
        if (!value || !may_lead_away(&r->builder->options, field))
            continue;
        OW_TRY(add_reference(r, object, value));
        OW_EACH_ITEM (item, value->kind == OW_LIST ? value : NULL)
            OW_TRY(add_reference(r, object, item));
    }
    return OW_OK;
}

static ow_status add_entity(const reader *r, const ow_value *entity)
{
    ow_map_builder *builder = r->builder;
    const char *kind = ow_value_text(entity, "__identifier", "");
    const ow_value *fields = ow_value_member(entity, "fieldInstances");
    ow_extent box = ow_ldtk_entity_box(entity, r->layer);
    double size = r->grid->grid_size, x = r->grid->offset_x, y = r->grid->offset_y;
    ow_map_object object = {kind,
                            kind,
                            {(box.left - x) / size, (box.top - y) / size, (box.right - x) / size,
                             (box.bottom - y) / size},
                            .line = entity->line};
    OW_TRY(read_fields(builder, fields, &object));
    OW_TRY(ow_map_builder_add_area(builder, &object));
    OW_TRY(ow_read_warp(builder, &object));
    bool has_links = r->project->level_count && !builder->options.drops_links;
    return has_links ? add_references(r, &object, fields) : OW_OK;
}

ow_status ow_ldtk_add_entities(ow_map_builder *builder, const ow_ldtk_project *project,
                               const ow_ldtk_level *level, const ow_ldtk_layer *layer,
                               const ow_ldtk_layer *grid)
{
    reader r = {builder, project, level, layer, grid};
    OW_EACH_ITEM (entity, ow_value_member(layer->instance, "entityInstances"))
        OW_TRY(add_entity(&r, entity));
    return OW_OK;
}
