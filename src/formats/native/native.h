/* octway's own map format: JSON that holds all of a map, with a line for each row, terrain, area
 * and warp. docs/maps.md describes it. */
#pragma once

#include "formats/builder.h"

#define OW_NATIVE_FORMAT "octway-map"

enum {
    OW_NATIVE_VERSION = 2, /* each version only adds members to the last */
};

bool ow_is_native(const ow_value *root);
ow_status ow_read_native(ow_map_builder *builder, const ow_value *root);

/* All but the members "barriers" and "tiles", which are tables, and the closing brace. */
void ow_write_native_head(ow_buffer *out, const ow_map *map);
