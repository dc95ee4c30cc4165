/* An editor's objects as areas and warps of the map that is being built. */
#pragma once

#include "formats/builder.h"
#include "formats/properties.h"

typedef struct ow_map_object {
    const char *name, *kind;
    ow_extent extent;         /* it has the cells that this touches, or at least one */
    ow_properties properties; /* they need only last for the call */
    uint32_t line;
} ow_map_object;

/* An object that is off the map is left out. */
ow_status ow_map_builder_add_area(ow_map_builder *builder, const ow_map_object *object);

/* Adds a warp from the object's cells, to the `to_map` and the `to_area` or `to` of `target`. */
ow_status ow_map_builder_add_warp(ow_map_builder *builder, const ow_map_object *object,
                                  ow_warp target);

/* Warns that an object was meant as a warp, and says why it is none. */
void ow_map_builder_pass_over_warp(const ow_map_builder *builder, const ow_map_object *object,
                                   const char *format, ...) OW_PRINTF(3, 4);

/* Escapes text that is not UTF-8, as a Lua file's may be, because the protocol requires it. */
const char *ow_map_builder_utf8(ow_map_builder *builder, const char *text);
