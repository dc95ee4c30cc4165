/* GetMap. It takes time in proportion to the map, so it always goes to a worker. */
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
    OW_TRY(ow_read_world(exchange, request->world, NULL, &world));
    if (!world.patch_count && !world.barrier_count)
        return write_map(exchange, exchange->entry);

    ow_map *patched = NULL;
    OW_TRY(ow_read_edited_map(exchange, &world, *ow_map_contents(world.map), &patched));
    ow_entry *entry = ow_entry_create(exchange->entry->name, "", patched);
    ow_status status = entry ? write_map(exchange, entry) : OW_FAIL_MEMORY(exchange->error);
    ow_entry_release(entry);
    return status;
}
