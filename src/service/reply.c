#include "service/exchange.h"

#include <inttypes.h>

ow_status ow_reply(ow_exchange *exchange, Octway__V1__Response *response)
{
    response->id = exchange->id;
    if (exchange->entry)
        response->map_hash = ow_for_packing(ow_map_hash(exchange->entry->map));
    if (response->result_case != OCTWAY__V1__RESPONSE__RESULT_GET_MAP) {
        size_t size = protobuf_c_message_get_packed_size(&response->base);
        OW_WITHIN(exchange, "the reply's size", size, reply_bytes);
    }
    ow_pack(&response->base, exchange->out);
    return OW_OK;
}

ow_status ow_searched(ow_exchange *exchange, ow_status status)
{
    uint64_t *allowance = exchange->call->allowance;
    if (allowance)
        *allowance -= OW_MIN(*allowance, ow_search_nodes(exchange->search));
    if (status != OW_SHORT_BUFFER)
        return status;
    return OW_FAIL(exchange->error, OW_TOO_LARGE,
                   "the reply would be past the limit reply_bytes (%" PRIu64 "); ask for less",
                   exchange->limits->reply_bytes);
}

static ow_status write_tiles(ow_exchange *exchange, const ow_map_data *data,
                             Octway__V1__MapInfo *info)
{
    Octway__V1__Tile *tiles = NULL;
    OW_TAKE(exchange, tiles, data->tile_count);
    OW_TAKE(exchange, info->tiles, data->tile_count);
    for (size_t i = 0; i < data->tile_count; i++) {
        const ow_tile *tile = &data->tiles[i];
        octway__v1__tile__init(&tiles[i]);
        tiles[i].value = tile->value;
        tiles[i].blocked = tile->blocked;
        tiles[i].cost = tile->cost;
        tiles[i].name = ow_arena_text(exchange->arena, tile->name ? tile->name : "");
        info->tiles[info->n_tiles++] = &tiles[i];
    }
    return OW_OK;
}

/* Text is copied, so the message does not depend on the map staying loaded. */
ow_status ow_write_map_info(ow_exchange *exchange, const char *name, const ow_map *map,
                            Octway__V1__MapInfo *info)
{
    const ow_map_data *data = ow_map_contents(map);
    octway__v1__map_info__init(info);
    info->name = ow_arena_text(exchange->arena, name);
    info->hash = ow_arena_text(exchange->arena, ow_map_hash(map));
    info->width = data->width;
    info->height = data->height;
    info->tile_width = data->geometry.tile_width;
    info->tile_height = data->geometry.tile_height;
    info->origin_x = data->geometry.origin_x;
    info->origin_y = data->geometry.origin_y;
    info->y_up = data->geometry.y_axis == OW_Y_UP;
    info->isometric = data->geometry.isometric;
    OW_TRY(write_tiles(exchange, data, info));
    return exchange->arena->failed ? OW_FAIL_MEMORY(exchange->error) : OW_OK;
}
