/* Info: the release, the limits and the maps. */
#include "service/operations/operations.h"

static void write_limits(ow_exchange *exchange, Octway__V1__InfoReply *reply)
{
    reply->limits = ow_new_messages(exchange->arena, &octway__v1__limit__descriptor, OW_LIMIT_COUNT,
                                    &reply->n_limits);
    for (size_t i = 0; i < reply->n_limits; i++) {
        reply->limits[i]->name = ow_for_packing(ow_limit_table[i].name);
        reply->limits[i]->value = ow_limit_get(exchange->limits, &ow_limit_table[i]);
    }
}

static void write_maps(ow_exchange *exchange, const ow_edition *edition,
                       Octway__V1__InfoReply *reply)
{
    ow_arena *arena = exchange->arena;
    reply->maps = ow_arena_array(arena, edition->entries.count, sizeof *reply->maps);
    for (; reply->maps && reply->n_maps < edition->entries.count; reply->n_maps++) {
        const ow_entry *entry = edition->entries.items[reply->n_maps];
        ow_served_map served = ow_entry_served(entry);
        ow_edition_add_links(edition, entry, &served, arena);
        reply->maps[reply->n_maps] = ow_pack_map_info(arena, &served);
    }
}

ow_status ow_answer_info(ow_exchange *exchange, const Octway__V1__Info *request)
{
    OW_TRY(ow_read_known(exchange, &request->base));
    if (request->list_maps)
        OW_TRY(ow_require_worker(exchange));

    Octway__V1__InfoReply reply = OCTWAY__V1__INFO_REPLY__INIT;
    reply.version = ow_for_packing(ow_version());
    reply.recorder = exchange->service->role->records;
    ow_edition *edition = ow_exchange_edition(exchange);
    reply.revision = edition->revision.text;
    write_limits(exchange, &reply);
    if (request->list_maps)
        write_maps(exchange, edition, &reply);
    return ow_reply(exchange, &reply);
}
