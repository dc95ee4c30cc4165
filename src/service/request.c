/* Reading a request's messages into the engine's types, within the server's limits. */
#include "service/exchange.h"

#include "map/patches.h"
#include "rpc/messages.h"

#include <inttypes.h>

ow_status ow_refuse_operation(ow_exchange *exchange, const char *instead)
{
    const char *name = ow_oneof_field(&octway__v1__request__descriptor, exchange->operation)->name;
    return OW_FAIL(exchange->error, OW_UNSUPPORTED, "%s: this server does not offer it; %s does",
                   name, instead);
}

/* Ignoring a field could mean ignoring a movement rule, and so giving a wrong path. */
ow_status ow_read_known(ow_exchange *exchange, const ProtobufCMessage *message)
{
    if (!message->n_unknown_fields)
        return OW_OK;
    return OW_FAIL(exchange->error, OW_UNSUPPORTED,
                   "field %" PRIu32 " of %s is not known to this server, which is release %s",
                   message->unknown_fields[0].tag, message->descriptor->short_name, ow_version());
}

ow_status ow_read_cell(ow_exchange *exchange, const Octway__V1__Cell *message, ow_cell *cell)
{
    *cell = ow_unpack_cell(message);
    return message ? ow_read_known(exchange, &message->base) : OW_OK;
}

ow_status ow_read_path(ow_exchange *exchange, const Octway__V1__GridPath *message, ow_path *path)
{
    OW_TRY(ow_read_known(exchange, &message->base));
    OW_TRY(ow_read_cell(exchange, message->start, &path->start));
    OW_TRY(ow_read_cell(exchange, message->goal, &path->goal));
    *path = ow_unpack_path(message);
    return OW_OK;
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

static ow_status check_tiles(ow_exchange *exchange, Octway__V1__Tile *const *messages, size_t count)
{
    OW_WITHIN(exchange, "tiles", count, batch_items);
    for (size_t i = 0; i < count; i++)
        OW_TRY(ow_read_known(exchange, &messages[i]->base));
    return OW_OK;
}

ow_status ow_read_tiles(ow_exchange *exchange, Octway__V1__Tile *const *messages, size_t count,
                        const ow_tile **tiles)
{
    if (!count)
        return OW_OK;
    OW_TRY(check_tiles(exchange, messages, count));
    *tiles = ow_unpack_tiles(exchange->arena, messages, count);
    return *tiles ? OW_OK : OW_FAIL_MEMORY(exchange->error);
}

static ow_status read_barriers(ow_exchange *exchange, const Octway__V1__World *message,
                               ow_world *world)
{
    OW_WITHIN(exchange, "world.barriers", message->n_barriers, barriers);
    for (size_t i = 0; i < message->n_barriers; i++)
        OW_TRY(ow_read_known(exchange, &message->barriers[i]->base));
    world->barriers = ow_unpack_barriers(exchange->arena, message);
    world->barrier_count = message->n_barriers;
    return world->barriers ? OW_OK : OW_FAIL_MEMORY(exchange->error);
}

static ow_status read_patches(ow_exchange *exchange, const Octway__V1__World *message,
                              ow_world *world)
{
    OW_WITHIN(exchange, "world.patches", message->n_patches, patches);
    for (size_t i = 0; i < message->n_patches; i++)
        OW_TRY(ow_read_known(exchange, &message->patches[i]->base));
    world->patches = ow_unpack_patches(exchange->arena, message);
    world->patch_count = message->n_patches;
    return world->patches ? OW_OK : OW_FAIL_MEMORY(exchange->error);
}

/* Making a map takes about a node of work for each so many cells. */
static ow_status declare_map(ow_exchange *exchange, const ow_map_data *data, size_t more_bytes)
{
    const uint64_t cells_per_node = 8;
    return ow_declare_work(exchange, (uint64_t)data->width * data->height / cells_per_node,
                           ow_map_most_bytes(data->width, data->height) + more_bytes);
}

ow_status ow_read_edited_map(ow_exchange *exchange, const ow_world *world, ow_map_data data,
                             ow_map **map)
{
    OW_TRY(declare_map(exchange, &data, 2 * ow_map_cell_count(world->map)));
    return ow_map_create_edited(world->map, OW_EDITS_OF(world), data,
                                (ow_interruption){ow_exchange_is_interrupted, exchange}, map,
                                exchange->error);
}

ow_status ow_read_map(ow_exchange *exchange, const Octway__V1__MapData *message, ow_map **map)
{
    ow_map_data data;
    OW_TRY(ow_read_known(exchange, &message->base));
    OW_TRY(check_tiles(exchange, message->tiles, message->n_tiles));
    ow_status status = ow_map_check_size(message->width, message->height, exchange->error);
    if (status == OW_OK)
        status = ow_unpack_map_data(exchange->arena, message, &data, exchange->error);
    if (status == OW_OK) {
        OW_TRY(declare_map(exchange, &data, 0));
        ow_interruption stop = {ow_exchange_is_interrupted, exchange};
        status = ow_map_create_unless(&data, stop, map, exchange->error);
    }
    if (status != OW_OK)
        ow_error_prefix(exchange->error, "data: ");
    return status;
}

ow_edition *ow_exchange_edition(ow_exchange *exchange)
{
    if (!exchange->edition)
        exchange->edition = ow_catalog_edition(exchange->service->catalog);
    return exchange->edition;
}

/* Swaps a cached map for its index. An agent that cannot use the map is left to its search. */
static ow_status use_put_index(ow_exchange *exchange, const ow_agent *agent, ow_entry **entry)
{
    uint64_t key = 0;
    if (!ow_entry_was_put(*entry) || ow_index_key((*entry)->map, agent, &key, NULL) != OW_OK)
        return OW_OK;
    ow_entry *indexed = ow_catalog_get_index(exchange->service->catalog, (*entry)->map, key);
    if (!indexed)
        return OW_FAIL(exchange->error, OW_UNKNOWN_VERSION,
                       OW_LACKS_INDEX
                       " \"%s\" for this agent; put the map again, with the agent in "
                       "its index",
                       ow_map_hash((*entry)->map));
    ow_entry_release(*entry);
    *entry = indexed;
    return OW_OK;
}

ow_status ow_read_entry(ow_exchange *exchange, const Octway__V1__World *message,
                        const ow_agent *agent, ow_entry **entry)
{
    if (!message->data) {
        OW_TRY(ow_catalog_get(exchange->service->catalog, exchange->edition, message->map,
                              message->map_hash, entry, exchange->error));
        return message->indexed && agent ? use_put_index(exchange, agent, entry) : OW_OK;
    }
    OW_TRY(ow_require_worker(exchange));
    ow_map *map = NULL;
    OW_TRY(ow_read_map(exchange, message->data, &map));
    *entry = ow_entry_create("", "", map);
    return *entry ? OW_OK : OW_FAIL_MEMORY(exchange->error);
}

ow_status ow_read_changes(ow_exchange *exchange, const Octway__V1__World *message, ow_world *world)
{
    OW_TRY(ow_read_known(exchange, &message->base));
    OW_WITHIN(exchange, "world.occupied", message->n_occupied / 2, patches);
    if (message->n_occupied % 2)
        return OW_FAIL(exchange->error, OW_INVALID, "world.occupied: the last x has no y");
    *world = (ow_world){.occupied = (const ow_cell *)message->occupied,
                        .occupied_count = message->n_occupied / 2,
                        .see_through_barriers = message->see_through_barriers};
    if (message->n_barriers)
        OW_TRY(read_barriers(exchange, message, world));
    return message->n_patches ? read_patches(exchange, message, world) : OW_OK;
}

ow_status ow_read_world(ow_exchange *exchange, const Octway__V1__World *message,
                        const ow_agent *agent, ow_world *world)
{
    static const Octway__V1__World empty = OCTWAY__V1__WORLD__INIT;
    message = message ? message : &empty;
    OW_TRY(ow_read_changes(exchange, message, world));
    if (message->data && (*message->map || *message->map_hash))
        return OW_FAIL(exchange->error, OW_INVALID,
                       "world: give data, or a map or map_hash, and not both");
    OW_TRY(ow_read_entry(exchange, message, agent, &exchange->entry));
    world->map = exchange->entry->map;
    world->index = exchange->entry->index;
    return OW_OK;
}

ow_status ow_read_goal(ow_exchange *exchange, const char *range_field,
                       const Octway__V1__Goal *message, ow_goal *goal)
{
    if (!message)
        return OW_OK;
    OW_TRY(ow_read_known(exchange, &message->base));
    OW_WITHIN(exchange, range_field, message->range, range);
    *goal = (ow_goal){message->x,
                      message->y,
                      message->width,
                      message->height,
                      message->range,
                      message->min_range,
                      (ow_metric)message->metric,
                      message->line_of_sight};
    return OW_OK;
}

ow_status ow_read_agent(ow_exchange *exchange, const Octway__V1__Agent *message, ow_agent *agent)
{
    if (!message)
        return OW_OK;
    OW_TRY(ow_read_known(exchange, &message->base));
    OW_WITHIN(exchange, "agent.size", message->size, agent_size);
    OW_TRY(check_tiles(exchange, message->tiles, message->n_tiles));
    *agent = ow_unpack_agent(exchange->arena, message);
    return agent->tiles ? OW_OK : OW_FAIL_MEMORY(exchange->error);
}
