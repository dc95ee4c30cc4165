#include "service/exchange.h"

#include <inttypes.h>

/* Ignoring a field could mean ignoring a movement rule, and so giving a wrong path. */
ow_status ow_read_known(ow_exchange *exchange, const ProtobufCMessage *message)
{
    if (!message->n_unknown_fields)
        return OW_OK;
    return OW_FAIL(exchange->error, OW_UNSUPPORTED,
                   "field %" PRIu32 " of %s is not known to this server, which is release %s",
                   message->unknown_fields[0].tag, message->descriptor->short_name, ow_version());
}

ow_status ow_refuse_past_limit(ow_exchange *exchange, const char *field, uint64_t value,
                               const char *limit, uint64_t most)
{
    return OW_FAIL(exchange->error, OW_TOO_LARGE,
                   "%s: %" PRIu64 " is past the limit %s (%" PRIu64 ")", field, value, limit, most);
}

ow_status ow_read_cell(ow_exchange *exchange, const Octway__V1__Cell *message, ow_cell *cell)
{
    *cell = message ? (ow_cell){message->x, message->y} : (ow_cell){0};
    return message ? ow_read_known(exchange, &message->base) : OW_OK;
}

ow_status ow_read_cells(ow_exchange *exchange, const char *field, Octway__V1__Cell *const *messages,
                        size_t count, const ow_cell **cells)
{
    OW_WITHIN(exchange, field, count, batch_items);
    ow_cell *read = NULL;
    OW_TAKE(exchange, read, count);
    for (size_t i = 0; i < count; i++)
        OW_TRY(ow_read_cell(exchange, messages[i], &read[i]));
    *cells = read;
    return OW_OK;
}

ow_status ow_read_tiles(ow_exchange *exchange, Octway__V1__Tile *const *messages, size_t count,
                        const ow_tile **tiles)
{
    if (!count)
        return OW_OK;
    OW_WITHIN(exchange, "tiles", count, batch_items);
    ow_tile *read = NULL;
    OW_TAKE(exchange, read, count);
    for (size_t i = 0; i < count; i++) {
        const Octway__V1__Tile *tile = messages[i];
        OW_TRY(ow_read_known(exchange, &tile->base));
        read[i] = (ow_tile){tile->value, tile->blocked, tile->cost, tile->name};
    }
    *tiles = read;
    return OW_OK;
}

ow_status ow_read_world(ow_exchange *exchange, const Octway__V1__World *message, ow_world *world)
{
    static const Octway__V1__World empty = OCTWAY__V1__WORLD__INIT;
    message = message ? message : &empty;
    OW_TRY(ow_read_known(exchange, &message->base));
    if (message->n_patches || message->n_occupied)
        return OW_FAIL(exchange->error, OW_UNSUPPORTED, "world.patches and occupied: not offered");
    OW_TRY(ow_catalog_get(exchange->service->catalog, message->map, message->map_hash,
                          &exchange->entry, exchange->error));
    *world = (ow_world){.map = exchange->entry->map};
    return OW_OK;
}

ow_status ow_read_agent(ow_exchange *exchange, const Octway__V1__Agent *message, ow_agent *agent)
{
    if (!message)
        return OW_OK;
    OW_TRY(ow_read_known(exchange, &message->base));
    if (message->size > 1 || message->leave_blocked_start)
        return OW_FAIL(exchange->error, OW_UNSUPPORTED,
                       "agent.size and leave_blocked_start: not offered");
    *agent = (ow_agent){.movement = (ow_movement)message->movement,
                        .corners = (ow_corners)message->corners,
                        .diagonal_cost = message->diagonal_cost,
                        .tile_count = message->n_tiles};
    return ow_read_tiles(exchange, message->tiles, message->n_tiles, &agent->tiles);
}
