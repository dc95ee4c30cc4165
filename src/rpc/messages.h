/* The engine's queries as requests, and replies as the engine's results, so that a caller asks a
 * server exactly as it would ask the library. */
#pragma once

#include "rpc/convert.h"

#include <octway/messages.h>

/* How the refusal of World.indexed begins, which a client tells from that of a missing map. */
#define OW_LACKS_INDEX "world.indexed: this server holds no index of"

/* A request borrows from the arena and the query. NULL if memory ran out. The query's own map is
 * not used: `map` is the name of the server's, or its hash. */
Octway__V1__Request *ow_request_find(ow_arena *arena, const char *map, const ow_find *find);
Octway__V1__Request *ow_request_check(ow_arena *arena, const char *map, const ow_check *check);
Octway__V1__Request *ow_request_reach(ow_arena *arena, const char *map, const ow_reach *reach);
Octway__V1__Request *ow_request_sight(ow_arena *arena, const char *map, const ow_sight *sight);
Octway__V1__Request *ow_request_view(ow_arena *arena, const char *map, const ow_view *view);
Octway__V1__Request *ow_request_pick(ow_arena *arena, const char *map, const ow_pick *pick);
Octway__V1__Request *ow_request_travel(ow_arena *arena, const ow_travel *travel);
Octway__V1__Request *ow_request_plan(ow_arena *arena, const char *map, const ow_plan *plan);
Octway__V1__Request *ow_request_get_map(ow_arena *arena, const char *map, const ow_world *world);
Octway__V1__Request *ow_request_put_edited(ow_arena *arena, const char *map, const ow_world *world);
Octway__V1__Request *ow_request_put_data(ow_arena *arena, const ow_map_data *data);
Octway__V1__Request *ow_request_info(ow_arena *arena, bool list_maps);

ow_status ow_request_message(ow_arena *arena, const ow_client_request *request,
                             Octway__V1__Request **message, ow_error *error);

/* Appends the frame of an Auth request. */
void ow_pack_auth(uint32_t id, const char *token, ow_buffer *out);

/* The World in the request's operation. NULL if it has none. */
const Octway__V1__World *ow_world_of(const Octway__V1__Request *request);

/* `map` is a name or a hash, and is borrowed. It replaces both. */
void ow_world_name_map(Octway__V1__World *world, const char *map);

/* What the reply to a request must hold. */
typedef struct ow_expected {
    uint32_t operation; /* its field number */
    size_t count;       /* of routes, verdicts, targets or courses */
} ow_expected;

ow_expected ow_expected_of(const Octway__V1__Request *request);

/* The reply borrows from the arena alone, which is reset first. An ErrorReply is a failure. */
ow_status ow_unpack_reply(const uint8_t *frame, size_t size, ow_expected expected, ow_arena *arena,
                          ow_client_reply *reply, ow_error *error);

/* The last step of that: checks a Response's result, and fills in the reply, whose `count` must be
 * the one expected. The reply borrows from the Response and the arena. */
ow_status ow_unpack_result(ow_arena *arena, const Octway__V1__Response *response,
                           ow_client_reply *reply, ow_error *error);
