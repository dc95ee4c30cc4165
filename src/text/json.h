/* Reading and writing JSON, as cJSON trees. Map files are read by literal.h instead. */
#pragma once

#include "base/buffer.h"

#include <octway/status.h>

#include <cJSON.h>

/* Parses NUL-terminated text that must be one JSON value. Pass the result to cJSON_Delete. */
ow_status ow_json_parse(const char *text, cJSON **json, ow_error *error);

/* The same for a file that people edit. Comments and trailing commas are first blanked out. */
ow_status ow_json_parse_edited(char *text, cJSON **json, ow_error *error);

/* Parses the one value that begins at *at and lies before `end`, or gives NULL. Either way it moves
 * *at past what it read. */
cJSON *ow_json_parse_start(const char **at, const char *end);

/* A member, or NULL if it or the object is absent or null. */
static inline cJSON *ow_json_get(const cJSON *object, const char *name)
{
    cJSON *member = cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, name) : NULL;
    return cJSON_IsNull(member) ? NULL : member;
}

/* A member that is a string, or else "". */
static inline const char *ow_json_text(const cJSON *object, const char *name)
{
    const char *text = cJSON_GetStringValue(ow_json_get(object, name));
    return text ? text : "";
}

/* Sets a member, replacing any of that name, and takes ownership of `value`. False if memory ran
 * out, which includes `object` or `value` being NULL. */
bool ow_json_set(cJSON *object, const char *name, cJSON *value);

/* The member of that name, which is made an empty object if it is not an object already. */
cJSON *ow_json_section(cJSON *object, const char *name);

/* These write straight to a buffer. Numbers keep every digit, in any locale. Bytes that are not
 * UTF-8 become U+FFFD. */
void ow_json_write_number(ow_buffer *out, double number);
void ow_json_write_text(ow_buffer *out, const char *text);
void ow_json_write_span(ow_buffer *out, const char *text, size_t size);

/* An object with a line for each member, and for each of `path`'s, so that it diffs well. */
void ow_json_write_document(ow_buffer *out, const cJSON *object);
