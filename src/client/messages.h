/* The engine's queries as requests, and replies as the engine's results, so that a caller asks a
 * server exactly as it would ask the library. */
#ifndef OW_CLIENT_MESSAGES_H
#define OW_CLIENT_MESSAGES_H

#include "protocol/parts.h"

#include <octway/search.h>

/* A request borrows from the arena and the query. NULL if memory ran out. The query's own map is
 * not used: `map` is the name of the server's, or its hash. */
Octway__V1__Request *ow_request_find(ow_arena *arena, const char *map, const ow_find *find);
Octway__V1__Request *ow_request_check(ow_arena *arena, const char *map, const ow_check *check);
Octway__V1__Request *ow_request_reach(ow_arena *arena, const char *map, const ow_reach *reach);
Octway__V1__Request *ow_request_sight(ow_arena *arena, const char *map, const ow_sight *sight);
Octway__V1__Request *ow_request_get_map(ow_arena *arena, const char *map, const ow_world *world);
Octway__V1__Request *ow_request_put_edited(ow_arena *arena, const char *map, const ow_world *world);
Octway__V1__Request *ow_request_put_data(ow_arena *arena, const ow_map_data *data);
Octway__V1__Request *ow_request_info(ow_arena *arena, bool list_maps);

/* These check what the server sent. Results borrow from the reply. */
ow_status ow_unpack_routes(const Octway__V1__FindReply *reply, ow_route *routes, size_t count,
                           ow_error *error);
ow_status ow_unpack_verdicts(const Octway__V1__CheckReply *reply, ow_verdict *verdicts,
                             size_t count, ow_error *error);
ow_status ow_unpack_range(const Octway__V1__ReachReply *reply, ow_range *range, ow_error *error);
ow_status ow_unpack_visible(const Octway__V1__SightReply *reply, bool *visible, size_t count,
                            ow_error *error);

/* Makes a map of its own, using the arena only for the moment. */
ow_status ow_unpack_map(ow_arena *arena, const Octway__V1__GetMapReply *reply, ow_map **map,
                        ow_error *error);

#endif
