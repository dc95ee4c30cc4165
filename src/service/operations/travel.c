/* Travel: the cheapest way across maps. */
#include "service/operations/operations.h"

#include <assert.h>

static ow_status read_world(ow_exchange *exchange, const Octway__V1__World *message,
                            const ow_agent *agent, ow_named_world *named)
{
    named->name = message->map;
    OW_TRY(ow_read_changes(exchange, message, &named->world));
    if (message->data && *message->map_hash)
        return OW_FAIL(exchange->error, OW_INVALID, "give data or a map_hash, and not both");
    if (!message->data && !*message->map_hash)
        return OW_OK;
    ow_entry *entry = NULL;
    ow_status status = ow_read_entry(exchange, message, agent, &entry);
    if (!entry)
        return status;
    exchange->versions[exchange->version_count++] = entry;
    OW_TRY(status);
    assert(entry);
    named->world.map = entry->map;
    named->world.index = entry->index;
    return OW_OK;
}

static ow_status read_worlds(ow_exchange *exchange, const Octway__V1__Travel *request,
                             ow_travel *travel)
{
    OW_WITHIN(exchange, "worlds", request->n_worlds, worlds);
    ow_named_world *worlds = NULL;
    OW_TAKE(exchange, worlds, request->n_worlds);
    OW_TAKE(exchange, exchange->versions,
            request->n_worlds); /* NOLINT(bugprone-sizeof-expression) */
    for (size_t i = 0; i < request->n_worlds; i++) {
        ow_status status = read_world(exchange, request->worlds[i], &travel->agent, &worlds[i]);
        if (status == OW_OVER_BUDGET || status == OW_INTERRUPTED)
            return status;
        if (status != OW_OK) {
            ow_error_prefix(exchange->error, "worlds[%zu]: ", i);
            return status;
        }
    }
    travel->worlds = worlds;
    travel->world_count = request->n_worlds;
    return OW_OK;
}

static ow_status read_links(ow_exchange *exchange, const Octway__V1__Travel *request,
                            ow_travel *travel)
{
    OW_WITHIN(exchange, "links", request->n_links, links);
    OW_WITHIN(exchange, "closed", request->n_closed, links);
    ow_link *links = NULL;
    OW_TAKE(exchange, links, request->n_links);
    for (size_t i = 0; i < request->n_links; i++) {
        OW_TRY(ow_read_known(exchange, &request->links[i]->base));
        OW_TRY(ow_read_cell(exchange, request->links[i]->to, &links[i].to));
        links[i] = ow_unpack_link(request->links[i]);
    }
    travel->links = links;
    travel->link_count = request->n_links;
    travel->closed = (const char *const *)request->closed;
    travel->closed_count = request->n_closed;
    return OW_OK;
}

static ow_status write_reply(ow_exchange *exchange, const ow_itinerary *itinerary)
{
    ow_arena *arena = exchange->arena;
    Octway__V1__TravelReply reply = OCTWAY__V1__TRAVEL_REPLY__INIT;
    reply.outcome = (Octway__V1__Outcome)itinerary->outcome;
    reply.cost = itinerary->cost;
    reply.stages = ow_new_messages(arena, &octway__v1__stage__descriptor, itinerary->stage_count,
                                   &reply.n_stages);
    for (size_t i = 0; i < reply.n_stages; i++) {
        const ow_stage *stage = &itinerary->stages[i];
        reply.stages[i]->map = ow_for_packing(stage->map);
        reply.stages[i]->map_hash = ow_for_packing(stage->map_hash);
        reply.stages[i]->route = ow_pack_route(arena, &stage->route);
        reply.stages[i]->link = stage->link ? ow_pack_link(arena, stage->link) : NULL;
    }
    return ow_reply(exchange, &reply);
}

ow_status ow_answer_travel(ow_exchange *exchange, const Octway__V1__Travel *request)
{
    ow_travel travel = {.atlas = ow_exchange_edition(exchange)->atlas,
                        .from_map = request->from_map,
                        .to_map = request->to_map,
                        .max_nodes = exchange->limits->nodes};
    OW_TRY(ow_read_known(exchange, &request->base));
    OW_TRY(ow_read_agent(exchange, request->agent, &travel.agent));
    OW_TRY(ow_read_cell(exchange, request->start, &travel.start));
    OW_TRY(ow_read_goal(exchange, "goal.range", request->goal, &travel.goal));
    OW_TRY(read_links(exchange, request, &travel));
    OW_TRY(read_worlds(exchange, request, &travel));
    ow_itinerary itinerary;
    ow_search_prefer(exchange->scratch, exchange->service->algorithm);
    OW_TRY(
        ow_finish_search(exchange, ow_search_travel(exchange->scratch, &travel, &exchange->budget,
                                                    &itinerary, exchange->error)));
    OW_WITHIN(exchange, "the stages", itinerary.stage_count, batch_items);
    exchange->outcome = itinerary.outcome;
    return write_reply(exchange, &itinerary);
}
