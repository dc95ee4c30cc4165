/* Messages to and from the engine's types, where both a server and a client need them.
 *
 * Messages are built in an arena and borrow from what they were made of. Building carries on after
 * the arena has failed, so look at `failed` once, before packing. */
#pragma once

#include "rpc/envelope.h"

#include <octway/messages.h>

void *ow_new_message(ow_arena *arena, const ProtobufCMessageDescriptor *type);

/* Declares `message`, a new one of that type in `arena`, or returns NULL from the caller. */
#define OW_NEW_MESSAGE(Type, type)                                                          \
    Octway__V1__##Type *message = ow_new_message(arena, &octway__v1__##type##__descriptor); \
    if (!message)                                                                           \
    return NULL

/* A repeated field of new messages. *made is `count`, or 0 on failure. */
void *ow_new_messages(ow_arena *arena, const ProtobufCMessageDescriptor *type, size_t count,
                      size_t *made);

/* The bytes that one value of a field takes in a message's struct. Not for a field of bytes. */
size_t ow_field_size(const ProtobufCFieldDescriptor *field);

/* Whether packing the message would write that field. */
bool ow_field_is_set(const ProtobufCFieldDescriptor *field, const ProtobufCMessage *message);

Octway__V1__Cell *ow_pack_cell(ow_arena *arena, ow_cell cell);
Octway__V1__Tile **ow_pack_tiles(ow_arena *arena, const ow_tile *tiles, size_t count, size_t *made);
Octway__V1__MapData *ow_pack_map_data(ow_arena *arena, const ow_map_data *data);

Octway__V1__GridPath *ow_pack_path(ow_arena *arena, const ow_path *path);
/* For a whole path to one goal, with no paces. */
Octway__V1__Route *ow_pack_route(ow_arena *arena, const ow_route *route);
Octway__V1__Walk *ow_pack_walk(ow_arena *arena, const ow_walk *walk);
Octway__V1__Timeline *ow_pack_timeline(ow_arena *arena, ow_walks walks);
Octway__V1__Link *ow_pack_link(ow_arena *arena, const ow_link *link);
Octway__V1__Link **ow_pack_links(ow_arena *arena, const ow_link *links, size_t count, size_t *made);

/* Borrows nothing, so the map may be unloaded before the message is sent. */
Octway__V1__MapInfo *ow_pack_map_info(ow_arena *arena, const ow_served_map *map);

Octway__V1__GetMapReply *ow_pack_served_map(ow_arena *arena, const ow_served_map *map);

/* NULL is sent as no text. */
static inline char *ow_text_for_packing(const char *text)
{
    return ow_for_packing(text ? text : "");
}

/* An absent cell is 0,0. */
static inline ow_cell ow_unpack_cell(const Octway__V1__Cell *message)
{
    return message ? (ow_cell){message->x, message->y} : (ow_cell){0};
}

/* Does not check the path. One that the engine's type cannot hold is made to fail ow_path_check. */
ow_path ow_unpack_path(const Octway__V1__GridPath *message);

/* Likewise. With no path, it has the empty one. */
ow_walk ow_unpack_walk(const Octway__V1__Walk *message);

/* Checks the walk. The event borrows from the message. */
ow_status ow_unpack_event(const Octway__V1__WalkEvent *message, ow_walk_event *event,
                          ow_error *error);

/* It borrows from the message. */
ow_link ow_unpack_link(const Octway__V1__Link *message);

/* These three give NULL if memory ran out. */
const ow_barrier *ow_unpack_barriers(ow_arena *arena, const Octway__V1__World *world);
const ow_patch *ow_unpack_patches(ow_arena *arena, const Octway__V1__World *world);
const ow_tile *ow_unpack_tiles(ow_arena *arena, Octway__V1__Tile *const *messages, size_t count);

ow_agent ow_unpack_agent(ow_arena *arena, const Octway__V1__Agent *message);

ow_status ow_unpack_map_data(ow_arena *arena, const Octway__V1__MapData *message, ow_map_data *data,
                             ow_error *error);
