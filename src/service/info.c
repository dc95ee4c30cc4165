/* Info: the release, the limits and the maps. */
#include "base/array.h"
#include "service/exchange.h"

#include <stdlib.h>

static ow_status write_limits(ow_exchange *exchange, Octway__V1__InfoReply *reply)
{
    Octway__V1__Limit *limits = NULL;
    OW_TAKE(exchange, limits, OW_LIMIT_COUNT);
    OW_TAKE(exchange, reply->limits, OW_LIMIT_COUNT);
    for (size_t i = 0; i < OW_LIMIT_COUNT; i++) {
        octway__v1__limit__init(&limits[i]);
        limits[i].name = ow_for_packing(ow_limit_table[i].name);
        limits[i].value = ow_limit_get(exchange->limits, &ow_limit_table[i]);
        reply->limits[reply->n_limits++] = &limits[i];
    }
    return OW_OK;
}

static ow_status write_maps(ow_exchange *exchange, Octway__V1__InfoReply *reply)
{
    OW_ARRAY(Octway__V1__MapInfo *) maps = {0};
    ow_status status = OW_OK;
    const char *after = "";
    for (ow_entry *entry; (entry = ow_catalog_next(exchange->service->catalog, after));) {
        Octway__V1__MapInfo *info = ow_arena_take(exchange->arena, sizeof *info);
        status = info && OW_PUSH(&maps, info)
                     ? ow_write_map_info(exchange, entry->name, entry->map, info)
                     : OW_FAIL_MEMORY(exchange->error);
        ow_entry_release(entry);
        if (status != OW_OK)
            break;
        after = info->name;
    }
    reply->n_maps = maps.count;
    reply->maps = ow_arena_copy(exchange->arena, maps.items, maps.count * sizeof *maps.items);
    free(maps.items);
    return reply->maps ? status : OW_FAIL_MEMORY(exchange->error);
}

ow_status ow_answer_info(ow_exchange *exchange, const Octway__V1__Info *request)
{
    OW_TRY(ow_read_known(exchange, &request->base));
    if (request->list_maps && exchange->call->allowance)
        return OW_OVER_BUDGET;

    Octway__V1__InfoReply reply = OCTWAY__V1__INFO_REPLY__INIT;
    reply.version = ow_for_packing(ow_version());
    OW_TRY(write_limits(exchange, &reply));
    if (request->list_maps)
        OW_TRY(write_maps(exchange, &reply));

    Octway__V1__Response response = OCTWAY__V1__RESPONSE__INIT;
    response.result_case = OCTWAY__V1__RESPONSE__RESULT_INFO;
    response.info = &reply;
    return ow_reply(exchange, &response);
}
