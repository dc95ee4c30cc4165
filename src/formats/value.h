/* A value of JSON, Lua or Python, as a tree. */
#ifndef OW_FORMATS_VALUE_H
#define OW_FORMATS_VALUE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum ow_value_kind {
    OW_NULL,
    OW_BOOLEAN,
    OW_NUMBER,
    OW_STRING,
    OW_LIST, /* also {}, which serves as an empty object */
    OW_OBJECT,
} ow_value_kind;

/* A list of whole numbers is packed, so a table takes a byte a cell and not a node. */
typedef enum ow_packing {
    OW_AS_VALUES,
    OW_AS_BYTES,
    OW_AS_INTEGERS,
} ow_packing;

typedef struct ow_value {
    ow_value_kind kind;
    ow_packing packing;
    uint32_t line;
    uint32_t count;  /* of a list or object */
    const char *key; /* within an object */
    union {
        bool truth;
        double number;
        const char *text;
        const struct ow_value *items;
        const uint8_t *bytes;
        const int64_t *integers;
    };
} ow_value;

/* One entry of a list or object, however it is packed. */
ow_value ow_value_at(const ow_value *container, size_t index);

/* The last member with a key. NULL if there is none, or if `object` is NULL or no object. */
const ow_value *ow_value_member(const ow_value *object, const char *key);

/* For messages: "a list". */
const char *ow_value_kind_name(const ow_value *value);

#endif
