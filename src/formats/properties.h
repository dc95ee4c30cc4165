/* The properties of an editor's objects, as text. */
#pragma once

#include "text/value.h"

#include <octway/map.h>

typedef struct ow_properties {
    const ow_property *items;
    size_t count;
} ow_properties;

/* The value of the last property with that name, or NULL. */
const char *ow_property_value(ow_properties properties, const char *name);

/* A string, boolean or number as text. "" for anything else, and if memory ran out. */
const char *ow_property_text(ow_arena *arena, const ow_value *value);
