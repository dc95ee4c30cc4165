/* Reading the files of tests/vectors. An assertion that fails gives its entry's "name". */
#pragma once

#include "base/ascii.h"
#include "support/check.h"
#include "text/json.h"

enum {
    ROOM = 1024,
};

typedef struct message {
    uint8_t bytes[ROOM];
    size_t size;
} message;

/* With libc and cJSON only, so that the decoder can be tested by itself. */
static inline cJSON *load_json(const char *file)
{
    FILE *stream = fopen(file, "rb");
    require(stream && fseek(stream, 0, SEEK_END) == 0);
    size_t size = (size_t)ftell(stream);
    rewind(stream);
    char *bytes = malloc(size);
    require(bytes && fread(bytes, 1, size, stream) == size);
    fclose(stream);
    cJSON *json = cJSON_ParseWithLength(bytes, size);
    free(bytes);
    require(json);
    return json;
}

static inline const char *text(const cJSON *entry, const char *name)
{
    const char *value = cJSON_GetStringValue(ow_json_get(entry, name));
    return value ? value : "";
}

static inline int64_t number(const cJSON *entry, const char *name)
{
    const cJSON *value = ow_json_get(entry, name);
    return value ? (int64_t)value->valuedouble : 0;
}

static inline int64_t item(const cJSON *list, int index)
{
    return (int64_t)cJSON_GetArrayItem(list, index)->valuedouble;
}

static inline message unhex(const char *hex)
{
    message m = {.size = strlen(hex) / 2};
    require(m.size <= ROOM);
    for (size_t i = 0; i < m.size; i++)
        m.bytes[i] = (uint8_t)(ow_hex_digit(hex[2 * i]) * 16 + ow_hex_digit(hex[2 * i + 1]));
    return m;
}

static inline void assert_message(const message *got, const cJSON *entry, const char *name)
{
    message expected = unhex(text(entry, name));
    if (got->size != expected.size || memcmp(got->bytes, expected.bytes, got->size) != 0)
        FAIL("%s: the bytes differ", text(entry, "name"));
}

static inline void assert_numbers(const cJSON *entry, const cJSON *expected, const int64_t *got,
                                  int count)
{
    assert_int_equal(cJSON_GetArraySize(expected), count);
    for (int i = 0; i < count; i++) {
        if (got[i] != item(expected, i))
            FAIL("%s: column %d is %lld, not %lld", text(entry, "name"), i, (long long)got[i],
                 (long long)item(expected, i));
    }
}

static inline void assert_pair(const cJSON *entry, const cJSON *expected, ow_cell cell)
{
    assert_numbers(entry, expected, (int64_t[]){cell.x, cell.y}, 2);
}

static inline void assert_status(ow_status status, const cJSON *entry)
{
    if (strcmp(ow_status_name(status), text(entry, "error")) != 0)
        FAIL("%s: %s", text(entry, "name"), ow_status_name(status));
}

static inline ow_status decode_path(const char *hex, ow_path *path, uint32_t *storage,
                                    ow_error *error)
{
    message m = unhex(hex);
    return ow_path_decode(m.bytes, m.size, path, storage, ROOM, &m.size, error);
}

static inline ow_status decode_walk(const char *hex, ow_walk *walk, uint32_t *storage,
                                    ow_error *error)
{
    message m = unhex(hex);
    return ow_walk_decode(m.bytes, m.size, walk, storage, ROOM, &m.size, error);
}
