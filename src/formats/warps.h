/* The properties that make an object a warp. docs/maps.md lists them. */
#pragma once

#include "formats/areas.h"

/* Whether the properties name a map and, usably or not, a place on it. */
bool ow_is_warp(const ow_options *options, ow_properties properties);

/* Adds the object's warp, if it is one. One that is unusable gets a warning. */
ow_status ow_read_warp(ow_map_builder *builder, const ow_map_object *object);
