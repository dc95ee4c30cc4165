/* Messages to and from the engine's types, where both a server and a client need them. */
#include "rpc/convert.h"

#include "base/error.h"

#include <assert.h>
#include <string.h>

void *ow_new_message(ow_arena *arena, const ProtobufCMessageDescriptor *type)
{
    void *message = ow_arena_take(arena, type->sizeof_message);
    if (message)
        protobuf_c_message_init(type, message);
    return message;
}

void *ow_new_messages(ow_arena *arena, const ProtobufCMessageDescriptor *type, size_t count,
                      size_t *made)
{
    void **messages = ow_arena_array(arena, count, sizeof *messages);
    for (size_t i = 0; messages && i < count; i++)
        messages[i] = ow_new_message(arena, type);
    *made = messages && !arena->failed ? count : 0;
    return messages;
}

size_t ow_field_size(const ProtobufCFieldDescriptor *field)
{
    assert(field->type != PROTOBUF_C_TYPE_BYTES);
    if (field->type == PROTOBUF_C_TYPE_STRING || field->type == PROTOBUF_C_TYPE_MESSAGE)
        return sizeof(void *);
    bool wide = field->type == PROTOBUF_C_TYPE_DOUBLE || field->type == PROTOBUF_C_TYPE_UINT64;
    return wide ? sizeof(uint64_t) : sizeof(uint32_t);
}

bool ow_field_is_set(const ProtobufCFieldDescriptor *field, const ProtobufCMessage *message)
{
    static const uint64_t zero;
    const void *value = (const char *)message + field->offset;
    const void *quantifier = (const char *)message + field->quantifier_offset;
    if (field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF)
        return *(const uint32_t *)quantifier == field->id;
    if (field->label == PROTOBUF_C_LABEL_REPEATED)
        return *(const size_t *)quantifier;
    if (field->type == PROTOBUF_C_TYPE_STRING)
        return **(const char *const *)value;
    if (field->type == PROTOBUF_C_TYPE_BYTES)
        return ((const ProtobufCBinaryData *)value)->len;
    return memcmp(value, &zero, ow_field_size(field)) != 0;
}

Octway__V1__Cell *ow_pack_cell(ow_arena *arena, ow_cell cell)
{
    OW_NEW_MESSAGE(Cell, cell);
    message->x = cell.x;
    message->y = cell.y;
    return message;
}

Octway__V1__Tile **ow_pack_tiles(ow_arena *arena, const ow_tile *tiles, size_t count, size_t *made)
{
    Octway__V1__Tile **messages =
        ow_new_messages(arena, &octway__v1__tile__descriptor, count, made);
    for (size_t i = 0; i < *made; i++) {
        messages[i]->value = tiles[i].value;
        messages[i]->blocked = tiles[i].blocked;
        messages[i]->cost = tiles[i].cost;
        messages[i]->name = ow_arena_text(arena, tiles[i].name ? tiles[i].name : "");
    }
    return messages;
}

Octway__V1__MapData *ow_pack_map_data(ow_arena *arena, const ow_map_data *data)
{
    OW_NEW_MESSAGE(MapData, map_data);
    message->width = data->width;
    message->height = data->height;
    message->cells =
        (ProtobufCBinaryData){(size_t)data->width * data->height, ow_for_packing(data->cells)};
    message->tiles = ow_pack_tiles(arena, data->tiles, data->tile_count, &message->n_tiles);
    message->diagonal_cost = data->diagonal_cost;
    message->barriers = (ProtobufCBinaryData){data->barriers ? message->cells.len : 0,
                                              ow_for_packing(data->barriers)};
    message->grid = (Octway__V1__Grid)data->geometry.grid;
    return message;
}

Octway__V1__GridPath *ow_pack_path(ow_arena *arena, const ow_path *path)
{
    OW_NEW_MESSAGE(GridPath, grid_path);
    message->start = ow_pack_cell(arena, path->start);
    message->goal = ow_pack_cell(arena, path->goal);
    message->steps = path->steps;
    message->moves = ow_for_packing(path->moves);
    message->n_moves = path->move_count;
    message->legs = ow_for_packing(path->legs);
    message->n_legs = 2 * path->leg_count;
    return message;
}

Octway__V1__MapInfo *ow_pack_map_info(ow_arena *arena, const ow_served_map *map)
{
    const ow_map_data *data = &map->data;
    OW_NEW_MESSAGE(MapInfo, map_info);
    message->name = ow_arena_text(arena, map->name);
    message->hash = ow_arena_text(arena, map->hash);
    message->revision = ow_arena_text(arena, map->revision);
    message->width = data->width;
    message->height = data->height;
    message->tiles = ow_pack_tiles(arena, data->tiles, data->tile_count, &message->n_tiles);
    message->tile_width = data->geometry.tile_width;
    message->tile_height = data->geometry.tile_height;
    message->origin_x = data->geometry.origin_x;
    message->origin_y = data->geometry.origin_y;
    message->y_up = data->geometry.y_axis == OW_Y_UP;
    message->isometric = data->geometry.isometric;
    message->grid = (Octway__V1__Grid)data->geometry.grid;
    return message;
}

Octway__V1__Route *ow_pack_route(ow_arena *arena, const ow_route *route)
{
    OW_NEW_MESSAGE(Route, route);
    message->outcome = (Octway__V1__Outcome)route->outcome;
    message->path = ow_pack_path(arena, &route->path);
    message->cost = route->cost;
    message->algorithm = (Octway__V1__Algorithm)route->algorithm;
    return message;
}

Octway__V1__Link *ow_pack_link(ow_arena *arena, const ow_link *link)
{
    OW_NEW_MESSAGE(Link, link);
    message->name = ow_text_for_packing(link->name);
    message->kind = ow_text_for_packing(link->kind);
    message->map = ow_text_for_packing(link->map);
    message->x = link->x;
    message->y = link->y;
    message->width = link->width;
    message->height = link->height;
    message->to_map = ow_text_for_packing(link->to_map);
    message->to = ow_pack_cell(arena, link->to);
    message->keep_offset = link->keep_offset;
    message->cost = link->cost;
    return message;
}

Octway__V1__Link **ow_pack_links(ow_arena *arena, const ow_link *links, size_t count, size_t *made)
{
    Octway__V1__Link **messages = ow_arena_array(arena, count, sizeof *messages);
    for (*made = 0; messages && *made < count; ++*made)
        messages[*made] = ow_pack_link(arena, &links[*made]);
    return messages;
}

static void pack_area(ow_arena *arena, Octway__V1__Area *message, const ow_area *area)
{
    message->name = ow_for_packing(area->name);
    message->kind = ow_for_packing(area->kind);
    message->x = area->x;
    message->y = area->y;
    message->width = area->width;
    message->height = area->height;
    message->properties = ow_new_messages(arena, &octway__v1__property__descriptor,
                                          area->property_count, &message->n_properties);
    for (size_t i = 0; i < message->n_properties; i++) {
        message->properties[i]->name = ow_for_packing(area->properties[i].name);
        message->properties[i]->value = ow_for_packing(area->properties[i].value);
    }
}

Octway__V1__GetMapReply *ow_pack_served_map(ow_arena *arena, const ow_served_map *map)
{
    OW_NEW_MESSAGE(GetMapReply, get_map_reply);
    message->info = ow_pack_map_info(arena, map);
    message->data = ow_pack_map_data(arena, &map->data);
    message->areas = ow_new_messages(arena, &octway__v1__area__descriptor, map->data.area_count,
                                     &message->n_areas);
    for (size_t i = 0; i < message->n_areas; i++)
        pack_area(arena, message->areas[i], &map->data.areas[i]);
    message->links = ow_pack_links(arena, map->links, map->link_count, &message->n_links);
    return message;
}

ow_path ow_unpack_path(const Octway__V1__GridPath *message)
{
    /* An odd count of numbers has no form as legs. A leg of no length stands in, and fails the
     * check. */
    static const ow_cell goes_nowhere = {0};
    bool half_leg = message->n_legs % 2;
    return (ow_path){.start = ow_unpack_cell(message->start),
                     .goal = ow_unpack_cell(message->goal),
                     .steps = message->steps,
                     .moves = message->moves,
                     .move_count = message->n_moves,
                     .legs = half_leg ? &goes_nowhere : (const ow_cell *)message->legs,
                     .leg_count = half_leg ? 1 : message->n_legs / 2};
}

Octway__V1__Walk *ow_pack_walk(ow_arena *arena, const ow_walk *walk)
{
    OW_NEW_MESSAGE(Walk, walk);
    message->path = ow_pack_path(arena, &walk->path);
    message->sequence = walk->sequence;
    message->start_time = walk->start_time;
    message->offset = walk->offset;
    message->speed = walk->speed;
    message->diagonal = walk->diagonal;
    message->lead_x = walk->lead_x;
    message->lead_y = walk->lead_y;
    return message;
}

Octway__V1__Timeline *ow_pack_timeline(ow_arena *arena, ow_walks walks)
{
    OW_NEW_MESSAGE(Timeline, timeline);
    message->walks = ow_arena_array(arena, walks.count, sizeof *message->walks);
    for (; message->walks && message->n_walks < walks.count; message->n_walks++)
        message->walks[message->n_walks] = ow_pack_walk(arena, &walks.items[message->n_walks]);
    return message;
}

ow_walk ow_unpack_walk(const Octway__V1__Walk *message)
{
    return (ow_walk){message->path ? ow_unpack_path(message->path) : (ow_path){.steps = 0},
                     message->sequence,
                     message->start_time,
                     message->offset,
                     message->speed,
                     message->diagonal,
                     message->lead_x,
                     message->lead_y};
}

ow_status ow_unpack_event(const Octway__V1__WalkEvent *message, ow_walk_event *event,
                          ow_error *error)
{
    const Octway__V1__Walk *walk = message->walk;
    if (!walk)
        return OW_FAIL(error, OW_MALFORMED,
                       "walk: there is none; a unit leaves by one with no path");
    *event = (ow_walk_event){message->unit, ow_unpack_walk(walk), !walk->path, message->map,
                             message->map_hash};
    return ow_walk_check(&event->walk, error);
}

const ow_patch *ow_unpack_patches(ow_arena *arena, const Octway__V1__World *world)
{
    ow_patch *patches = ow_arena_array(arena, world->n_patches, sizeof *patches);
    for (size_t i = 0; patches && i < world->n_patches; i++) {
        const Octway__V1__Patch *patch = world->patches[i];
        patches[i] = (ow_patch){patch->x,      patch->y,    patch->width,
                                patch->height, patch->tile, patch->keep_blocked};
    }
    return patches;
}

const ow_barrier *ow_unpack_barriers(ow_arena *arena, const Octway__V1__World *world)
{
    ow_barrier *barriers = ow_arena_array(arena, world->n_barriers, sizeof *barriers);
    for (size_t i = 0; barriers && i < world->n_barriers; i++) {
        const Octway__V1__Barrier *barrier = world->barriers[i];
        barriers[i] = (ow_barrier){barrier->x, barrier->y, barrier->directions};
    }
    return barriers;
}

ow_link ow_unpack_link(const Octway__V1__Link *message)
{
    return (ow_link){.name = message->name,
                     .kind = message->kind,
                     .map = message->map,
                     .x = message->x,
                     .y = message->y,
                     .width = message->width,
                     .height = message->height,
                     .to_map = message->to_map,
                     .to = ow_unpack_cell(message->to),
                     .keep_offset = message->keep_offset,
                     .cost = message->cost};
}

const ow_tile *ow_unpack_tiles(ow_arena *arena, Octway__V1__Tile *const *messages, size_t count)
{
    ow_tile *tiles = ow_arena_array(arena, count, sizeof *tiles);
    for (size_t i = 0; tiles && i < count; i++)
        tiles[i] = (ow_tile){messages[i]->value, messages[i]->blocked, messages[i]->cost,
                             messages[i]->name};
    return tiles;
}

ow_agent ow_unpack_agent(ow_arena *arena, const Octway__V1__Agent *message)
{
    return (ow_agent){.movement = (ow_movement)message->movement,
                      .corners = (ow_corners)message->corners,
                      .diagonal_cost = message->diagonal_cost,
                      .size = message->size,
                      .leave_blocked_start = message->leave_blocked_start,
                      .tiles = ow_unpack_tiles(arena, message->tiles, message->n_tiles),
                      .tile_count = message->n_tiles,
                      .ignore_barriers = message->ignore_barriers};
}

ow_status ow_unpack_map_data(ow_arena *arena, const Octway__V1__MapData *message, ow_map_data *data,
                             ow_error *error)
{
    if (message->cells.len != (uint64_t)message->width * message->height)
        return OW_FAIL(error, OW_INVALID, "cells: there are %zu, and not %u x %u",
                       message->cells.len, message->width, message->height);
    if (message->barriers.len && message->barriers.len != message->cells.len)
        return OW_FAIL(error, OW_INVALID, "barriers: there are %zu, and not none or %u x %u",
                       message->barriers.len, message->width, message->height);
    *data = (ow_map_data){.width = message->width,
                          .height = message->height,
                          .cells = message->cells.data,
                          .tiles = ow_unpack_tiles(arena, message->tiles, message->n_tiles),
                          .tile_count = message->n_tiles,
                          .diagonal_cost = message->diagonal_cost,
                          .geometry.grid = (ow_grid)message->grid,
                          .barriers = message->barriers.len ? message->barriers.data : NULL};
    return data->tiles ? OW_OK : OW_FAIL_MEMORY(error);
}
