#include "client/messages.h"

#include "base/error.h"

/* Building goes straight on after the arena fails, and the result is thrown away at the end. */
static void *new_message(ow_arena *arena, const ProtobufCMessageDescriptor *type)
{
    void *message = ow_arena_take(arena, type->sizeof_message);
    if (message)
        protobuf_c_message_init(type, message);
    return message;
}

/* A repeated field of new messages. *field_count stays 0 on failure. */
static void *new_messages(ow_arena *arena, const ProtobufCMessageDescriptor *type, size_t count,
                          size_t *field_count)
{
    void **messages = ow_arena_array(arena, count, sizeof *messages);
    for (size_t i = 0; messages && i < count; i++)
        messages[i] = new_message(arena, type);
    *field_count = arena->failed ? 0 : count;
    return messages;
}

static Octway__V1__Cell **pack_cells(ow_arena *arena, const ow_cell *cells, size_t count,
                                     size_t *packed)
{
    Octway__V1__Cell **messages = new_messages(arena, &octway__v1__cell__descriptor, count, packed);
    for (size_t i = 0; i < *packed; i++) {
        messages[i]->x = cells[i].x;
        messages[i]->y = cells[i].y;
    }
    return messages;
}

static Octway__V1__Tile **pack_tiles(ow_arena *arena, const ow_tile *tiles, size_t count,
                                     size_t *packed)
{
    Octway__V1__Tile **messages = new_messages(arena, &octway__v1__tile__descriptor, count, packed);
    for (size_t i = 0; i < *packed; i++) {
        messages[i]->value = tiles[i].value;
        messages[i]->blocked = tiles[i].blocked;
        messages[i]->cost = tiles[i].cost;
        messages[i]->name = ow_for_packing(tiles[i].name ? tiles[i].name : "");
    }
    return messages;
}

static Octway__V1__World *pack_world(ow_arena *arena, const char *map)
{
    Octway__V1__World *message = new_message(arena, &octway__v1__world__descriptor);
    if (message)
        message->map = ow_for_packing(map);
    return message;
}

static Octway__V1__Agent *pack_agent(ow_arena *arena, const ow_agent *agent)
{
    Octway__V1__Agent *message = new_message(arena, &octway__v1__agent__descriptor);
    if (!message)
        return NULL;
    message->movement = (Octway__V1__Movement)agent->movement;
    message->corners = (Octway__V1__Corners)agent->corners;
    message->diagonal_cost = agent->diagonal_cost;
    message->tiles = pack_tiles(arena, agent->tiles, agent->tile_count, &message->n_tiles);
    return protobuf_c_message_get_packed_size(&message->base) ? message : NULL;
}

static void pack_goals(ow_arena *arena, const ow_find *find, Octway__V1__Find *message)
{
    message->goals =
        new_messages(arena, &octway__v1__goal__descriptor, find->goal_count, &message->n_goals);
    for (size_t i = 0; i < message->n_goals; i++) {
        const ow_goal *goal = &find->goals[i];
        message->goals[i]->x = goal->x;
        message->goals[i]->y = goal->y;
    }
}

Octway__V1__Request *ow_request_find(ow_arena *arena, const char *map, const ow_find *find)
{
    Octway__V1__Request *request = new_message(arena, &octway__v1__request__descriptor);
    Octway__V1__Find *message = new_message(arena, &octway__v1__find__descriptor);
    if (!request || !message)
        return NULL;
    request->operation_case = OCTWAY__V1__REQUEST__OPERATION_FIND;
    request->find = message;
    message->world = pack_world(arena, map);
    message->agent = pack_agent(arena, &find->agent);
    message->starts = pack_cells(arena, find->starts, find->start_count, &message->n_starts);
    pack_goals(arena, find, message);
    message->max_nodes = (uint32_t)OW_MIN(find->max_nodes, UINT32_MAX);
    message->algorithm = (Octway__V1__Algorithm)find->algorithm;
    return arena->failed ? NULL : request;
}

static ow_cell unpack_cell(const Octway__V1__Cell *message)
{
    return message ? (ow_cell){message->x, message->y} : (ow_cell){0};
}

static ow_status unpack_path(const Octway__V1__GridPath *message, ow_path *path, ow_error *error)
{
    if (message->n_legs % 2)
        return OW_FAIL(error, OW_MALFORMED, "the last leg has a dx and no dy");
    *path = (ow_path){.start = unpack_cell(message->start),
                      .goal = unpack_cell(message->goal),
                      .steps = message->steps,
                      .moves = message->moves,
                      .move_count = message->n_moves,
                      .legs = (const ow_cell *)message->legs,
                      .leg_count = message->n_legs / 2};
    return ow_path_check(path, error);
}

ow_status ow_unpack_routes(const Octway__V1__FindReply *reply, ow_route *routes, size_t count,
                           ow_error *error)
{
    if (reply->n_routes != count)
        return OW_FAIL(error, OW_IO, "the server gave %zu routes for %zu starts", reply->n_routes,
                       count);
    for (size_t i = 0; i < count; i++) {
        const Octway__V1__Route *route = reply->routes[i];
        routes[i] = (ow_route){.outcome = (ow_outcome)route->outcome,
                               .algorithm = (ow_algorithm)route->algorithm,
                               .has_path = route->path,
                               .truncated = route->truncated,
                               .goal_index = route->goal_index,
                               .cost = route->cost};
        if (route->path)
            OW_TRY(unpack_path(route->path, &routes[i].path, error));
    }
    return OW_OK;
}
