#include "formats/value.h"

#include <string.h>

ow_value ow_value_at(const ow_value *container, size_t index)
{
    if (container->packing == OW_AS_VALUES)
        return container->items[index];
    int64_t number =
        container->packing == OW_AS_BYTES ? container->bytes[index] : container->integers[index];
    return (ow_value){.kind = OW_NUMBER, .line = container->line, .number = (double)number};
}

const ow_value *ow_value_member(const ow_value *object, const char *key)
{
    if (!object || object->kind != OW_OBJECT)
        return NULL;
    for (size_t i = object->count; i--;) {
        if (!strcmp(object->items[i].key, key))
            return &object->items[i];
    }
    return NULL;
}

const char *ow_value_kind_name(const ow_value *value)
{
    static const char *const names[] = {"null", "true or false", "a number",
                                        "text", "a list",        "an object"};
    return names[value->kind];
}
