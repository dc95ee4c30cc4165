#include "formats/properties.h"

#include "base/ascii.h"

#include <stdio.h>
#include <string.h>

const char *ow_property_value(ow_properties properties, const char *name)
{
    for (size_t i = properties.count; i--;) {
        if (ow_same_name(properties.items[i].name, name))
            return properties.items[i].value;
    }
    return NULL;
}

const char *ow_property_text(ow_arena *arena, const ow_value *value)
{
    if (!value || value->kind == OW_NULL)
        return "";
    if (value->kind == OW_STRING)
        return value->text;
    if (value->kind == OW_BOOLEAN)
        return value->truth ? "true" : "false";
    char text[40] = "";
    if (value->kind == OW_NUMBER)
        snprintf(text, sizeof text, "%.15g", value->number);
    text[strcspn(text, ",")] = strchr(text, ',') ? '.' : '\0'; /* whatever the locale */
    const char *kept = ow_arena_text(arena, text);
    return kept ? kept : "";
}
