/* Custom properties. One whose type is a class is saved with only the members that were set, so it
 * is flattened together with that class's defaults. A list says nothing of walls, and is left out.
 */
#include "base/ascii.h"
#include "formats/tiled/model/model.h"
#include "text/xml.h"

#include <stdio.h>
#include <string.h>

enum {
    /* Properties are searched again for each object that inherits them. */
    MOST_PROPERTIES = 1024,
    MOST_DEPTH = 8, /* a class may hold itself */
};

typedef struct flattening {
    ow_tiled *map;
    OW_ARRAY(ow_property) found; /* a later one overrides an earlier */
    size_t visited;
} flattening;

static const char *name_within(ow_tiled *map, const char *outer, const char *name)
{
    if (!*outer)
        return name;
    size_t size = strlen(outer) + strlen(name) + 2;
    char *joined = ow_arena_take(&map->builder->arena, size);
    if (!joined)
        return "";
    snprintf(joined, size, "%s.%s", outer, name);
    return joined;
}

static ow_status set(flattening *f, ow_property property)
{
    for (size_t i = 0; i < f->found.count; i++) {
        if (ow_same_name(f->found.items[i].name, property.name)) {
            f->found.items[i] = property;
            return OW_OK;
        }
    }
    return OW_PUSH(&f->found, property) ? OW_OK : OW_FAIL_MEMORY(f->map->builder->error);
}

/* A property is {name, type, value} in XML, JSON and a project, and name = value in Lua, in old
 * JSON and within a JSON class. An empty text counts as true, but not where it is a mere default.
 */
/* NOLINTNEXTLINE(misc-no-recursion): bounded by MOST_DEPTH */
static ow_status flatten(flattening *f, const ow_value *holder, const char *outer, int depth,
                         bool are_defaults)
{
    OW_EACH_ITEM (item, holder) {
        const char *own_name =
            !item->key || !strcmp(item->key, "property") ? ow_value_text(item, "name", NULL) : NULL;
        if (!own_name && !item->key)
            continue;
        if (++f->visited > MOST_PROPERTIES || depth > MOST_DEPTH)
            return OW_FAIL(f->map->builder->error, OW_TOO_LARGE,
                           "line %u: past the limit of %d properties, or of %d classes deep",
                           item->line, MOST_PROPERTIES, MOST_DEPTH);
        const char *name = name_within(f->map, outer, own_name ? own_name : item->key);
        OW_TRY(ow_tiled_check_name(f->map, item->line, name));
        const ow_value *described = own_name ? item : NULL;
        const ow_value *value = own_name ? ow_value_member(item, "value") : item;
        value = value ? value : ow_value_member(item, "properties");
        value = value ? value : ow_value_member(item, OW_XML_TEXT);
        const char *type = ow_value_text(described, "type", "");
        if (!strcmp(type, "class") || (value && value->kind == OW_OBJECT)) {
            ow_tiled_class_type *class_type = NULL;
            const char *class_name = ow_value_text(described, "propertyType", "");
            class_name = ow_value_text(described, "propertytype", class_name);
            OW_TRY(ow_tiled_find_class(f->map, class_name, &class_type));
            OW_TRY(flatten(f, class_type ? class_type->members : NULL, name, depth + 1, true));
            OW_TRY(flatten(f, value, name, depth + 1, are_defaults));
        } else if (strcmp(type, "list") != 0 && !(value && value->kind == OW_LIST)) {
            ow_property property = {name, ow_property_text(&f->map->builder->arena, value)};
            OW_TRY(*property.value || !are_defaults ? set(f, property) : OW_OK);
        }
    }
    return OW_OK;
}

static ow_status read_all(ow_tiled *map, const ow_value *holder, bool are_defaults,
                          ow_properties *properties)
{
    flattening f = {map};
    ow_status status = flatten(&f, holder, "", 0, are_defaults);
    *properties = (ow_properties){0};
    if (status == OW_OK && f.found.count) {
        properties->items = ow_arena_copy(&map->builder->arena, f.found.items,
                                          f.found.count * sizeof *f.found.items);
        properties->count = properties->items ? f.found.count : 0;
    }
    free(f.found.items);
    return map->builder->arena.failed ? OW_FAIL_MEMORY(map->builder->error) : status;
}

ow_status ow_tiled_read_properties(ow_tiled *map, const ow_value *holder, ow_properties *properties)
{
    return read_all(map, holder, false, properties);
}

ow_status ow_tiled_class_defaults(ow_tiled *map, const char *class_name, ow_properties *defaults)
{
    ow_tiled_class_type *type = NULL;
    OW_TRY(ow_tiled_find_class(map, class_name, &type));
    if (type && !type->has_defaults) {
        OW_TRY(read_all(map, type->members, true, &type->defaults));
        type->has_defaults = true;
    }
    *defaults = type ? type->defaults : (ow_properties){0};
    return OW_OK;
}

ow_properties ow_merge_properties(ow_tiled *map, ow_properties base, ow_properties own)
{
    ow_property *items =
        base.count && own.count
            ? ow_arena_array(&map->builder->arena, base.count + own.count, sizeof *items)
            : NULL;
    if (!items)
        return own.count ? own : base;
    size_t count = 0;
    for (size_t i = 0; i < base.count; i++) {
        if (!ow_property_value(own, base.items[i].name))
            items[count++] = base.items[i];
    }
    memcpy(items + count, own.items, own.count * sizeof *items);
    return (ow_properties){items, count + own.count};
}
