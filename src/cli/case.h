/* Regression cases. A case is a description with three more things: the map's file, the request
 * and its outcome. */
#pragma once

#include "cli/engine/engine.h"
#include "formats/description/description.h"

/* "-" is standard input. It stops a little past OW_MAX_DESCRIPTION_BYTES. */
ow_status read_input(const char *file, ow_buffer *bytes, ow_error *error);

/* That, and then ow_parse_any_path. Pass the result to cJSON_Delete. */
ow_status read_case(const char *file, cJSON **json, bool *has_grid, ow_error *error);

/* Sets map.file, and map.set from the engine's --set. False if memory ran out. */
bool name_map_file(const engine *e, const char *file, cJSON *json);

/* Refuses a file that is there already. */
ow_status create_case(const char *file, const cJSON *json, ow_error *error);

/* Replaces the file whole, or not at all. */
ow_status rewrite_case(const char *file, const cJSON *json, ow_error *error);

/* A member that holds a message in protobuf's JSON mapping. Setting one fails if memory ran out. */
ow_status read_case_message(const cJSON *json, const char *name,
                            const ProtobufCMessageDescriptor *type, ow_arena *arena,
                            ProtobufCMessage **message, ow_error *error);
bool set_case_message(cJSON *json, const char *name, const ProtobufCMessage *message);

/* To six decimals, as people type them. */
bool same_cost(double a, double b);

/* The case's request, which has a world even if the case has no request. */
ow_status read_case_request(const cJSON *json, ow_arena *arena, Octway__V1__Find **find,
                            ow_error *error);
