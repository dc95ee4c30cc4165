#include "formats/areas.h"

#include "base/utf8.h"

#include <math.h>

/* Each object has its own copy of what it inherits, so a small file could ask for a great deal. */
enum {
    MOST_PROPERTY_BYTES = 1 << 28,
};

const char *ow_map_builder_utf8(ow_map_builder *builder, const char *text)
{
    return ow_utf8_is_valid(text) ? text : ow_arena_text(&builder->arena, ow_quote(text).text);
}

static ow_status keep_text(ow_map_builder *builder, const char **text)
{
    builder->property_bytes += strlen(*text) + sizeof(ow_property);
    if (builder->property_bytes > MOST_PROPERTY_BYTES)
        return OW_FAIL(builder->error, OW_TOO_LARGE,
                       "the properties of its areas and warps are past the limit of 256 MiB");
    *text = ow_map_builder_utf8(builder, *text);
    return OW_OK;
}

/* Sets all but the properties. False if the object is off the map. */
static bool place(ow_map_builder *builder, const ow_map_object *object, ow_area *area)
{
    assert(builder->cells);
    ow_extent extent = object->extent;
    double left = floor(extent.left), top = floor(extent.top);
    double right = fmin(fmax(ceil(extent.right), left + 1), builder->data.width);
    double bottom = fmin(fmax(ceil(extent.bottom), top + 1), builder->data.height);
    if (!(left < right && top < bottom && right > 0 && bottom > 0))
        return false;
    left = fmax(left, 0);
    top = fmax(top, 0);
    *area = (ow_area){ow_map_builder_utf8(builder, object->name),
                      ow_map_builder_utf8(builder, object->kind),
                      (int32_t)left,
                      (int32_t)top,
                      (uint32_t)(right - left),
                      (uint32_t)(bottom - top)};
    return true;
}

ow_status ow_map_builder_add_area(ow_map_builder *builder, const ow_map_object *object)
{
    ow_area area;
    if (!place(builder, object, &area))
        return OW_OK;
    size_t count = object->properties.count;
    ow_property *properties = ow_arena_array(&builder->arena, count, sizeof *properties);
    for (size_t i = 0; properties && i < count; i++) {
        properties[i] = object->properties.items[i];
        OW_TRY(keep_text(builder, &properties[i].name));
        OW_TRY(keep_text(builder, &properties[i].value));
    }
    area.properties = properties;
    area.property_count = count;
    return properties && OW_PUSH(&builder->areas, area) ? OW_OK : OW_FAIL_MEMORY(builder->error);
}

ow_status ow_map_builder_add_warp(ow_map_builder *builder, const ow_map_object *object,
                                  ow_warp target)
{
    ow_area from;
    if (!place(builder, object, &from)) {
        ow_map_builder_pass_over_warp(builder, object, "it is off the map");
        return OW_OK;
    }
    ow_warp warp = {from.name,   from.kind,     from.x,         from.y,   from.width,
                    from.height, target.to_map, target.to_area, target.to};
    OW_TRY(keep_text(builder, &warp.to_map));
    OW_TRY(warp.to_area ? keep_text(builder, &warp.to_area) : OW_OK);
    return OW_PUSH(&builder->warps, warp) ? OW_OK : OW_FAIL_MEMORY(builder->error);
}

void ow_map_builder_pass_over_warp(const ow_map_builder *builder, const ow_map_object *object,
                                   const char *format, ...)
{
    ow_buffer why = {0};
    va_list arguments;
    va_start(arguments, format);
    ow_buffer_print_list(&why, format, arguments);
    va_end(arguments);
    ow_map_builder_note(builder, OW_WARNING "line %u: passed over the warp \"%s\": %s",
                        object->line, ow_quote(*object->name ? object->name : object->kind).text,
                        ow_buffer_text(&why));
    ow_buffer_free(&why);
}
