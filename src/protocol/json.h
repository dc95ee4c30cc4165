/* Reading messages in protobuf's JSON mapping. */
#ifndef OW_PROTOCOL_JSON_H
#define OW_PROTOCOL_JSON_H

#include "protocol/parts.h"

#include <cJSON.h>

/* Parses NUL-terminated text that must be one JSON value. Pass the result to cJSON_Delete. */
ow_status ow_json_parse(const char *text, cJSON **json, ow_error *error);

/* Builds a message in the arena. Names may be in snake_case or lowerCamelCase. It takes booleans,
 * strings, doubles, 32-bit integers, enums and messages. The error names the field at fault. */
ow_status ow_json_to_message(const cJSON *json, const ProtobufCMessageDescriptor *type,
                             ow_arena *arena, ProtobufCMessage **message, ow_error *error);

#endif
