/* The engine's queries as requests, and replies as the engine's results, so that a caller asks a
 * server exactly as it would ask the library. */
#ifndef OW_CLIENT_MESSAGES_H
#define OW_CLIENT_MESSAGES_H

#include "protocol/envelope.h"

#include <octway/search.h>

/* The request borrows from the arena and the query. NULL if memory ran out. The query's map is
 * not used: `map` names the server's. */
Octway__V1__Request *ow_request_find(ow_arena *arena, const char *map, const ow_find *find);

/* Checks each path. The routes borrow from the reply. */
ow_status ow_unpack_routes(const Octway__V1__FindReply *reply, ow_route *routes, size_t count,
                           ow_error *error);

#endif
