/* GetMap and PutMap. Both take time in proportion to the map, so they always go to a worker. */
#include "service/operations/operations.h"

static ow_status write_map(ow_exchange *exchange, const ow_entry *entry)
{
    ow_served_map served = ow_entry_served(entry);
    ow_edition_add_links(exchange->edition, exchange->entry, &served, exchange->arena);
    return ow_reply(exchange, ow_pack_served_map(exchange->arena, &served));
}

ow_status ow_answer_get_map(ow_exchange *exchange, const Octway__V1__GetMap *request)
{
    OW_TRY(ow_require_worker(exchange));
    ow_world world;
    OW_TRY(ow_read_known(exchange, &request->base));
    ow_exchange_edition(exchange);
    OW_TRY(ow_read_world(exchange, request->world, &world));
    if (!world.patch_count && !world.barrier_count)
        return write_map(exchange, exchange->entry);

    ow_map *patched = NULL;
    OW_TRY(ow_read_edited_map(exchange, &world, *ow_map_contents(world.map), &patched));
    ow_entry *entry = ow_entry_create(exchange->entry->name, "", patched);
    ow_status status = entry ? write_map(exchange, entry) : OW_FAIL_MEMORY(exchange->error);
    ow_entry_release(entry);
    return status;
}

static ow_status create_map(ow_exchange *exchange, const Octway__V1__PutMap *request, ow_map **map)
{
    if (request->source_case == OCTWAY__V1__PUT_MAP__SOURCE_DATA)
        return ow_read_map(exchange, request->data, map);
    if (request->source_case != OCTWAY__V1__PUT_MAP__SOURCE_EDITED)
        return OW_FAIL(exchange->error, OW_INVALID, "put_map: give either edited or data");
    ow_world world;
    OW_TRY(ow_read_world(exchange, request->edited, &world));
    /* A cached map is known by its hash alone, so it keeps nothing that the hash does not cover.
     * Otherwise replicas could differ. */
    ow_map_data data = *ow_map_contents(world.map);
    data.geometry = (ow_geometry){.grid = data.geometry.grid};
    data.area_count = data.warp_count = 0;
    data.placement = (ow_placement){0};
    return ow_read_edited_map(exchange, &world, data, map);
}

ow_status ow_answer_put_map(ow_exchange *exchange, const Octway__V1__PutMap *request)
{
    OW_TRY(ow_require_worker(exchange));
    ow_map *map = NULL;
    OW_TRY(ow_read_known(exchange, &request->base));
    OW_TRY(create_map(exchange, request, &map));
    ow_entry_release(exchange->entry);
    exchange->entry = ow_entry_create("", "", map);
    if (!exchange->entry)
        return OW_FAIL_MEMORY(exchange->error);

    OW_WITHIN(exchange, "the map's memory", ow_map_bytes(map), cache_bytes);
    OW_TRY(ow_catalog_cache(exchange->service->catalog, exchange->entry,
                            exchange->limits->cache_bytes, exchange->error));
    ow_served_map served = ow_entry_served(exchange->entry);
    return ow_reply(exchange, ow_pack_map_info(exchange->arena, &served));
}
