/* Pick: cells where an agent fits, at random or closest to a point. */
#include "service/operations/operations.h"

/* A query, with what it points to. */
typedef struct pick_query {
    ow_pick pick;
    ow_goal within;
    ow_cell start, closest_to;
} pick_query;

static ow_status read_pick(ow_exchange *exchange, const Octway__V1__Pick *request, pick_query *q)
{
    OW_TRY(ow_read_known(exchange, &request->base));
    OW_WITHIN(exchange, "count", request->count, batch_items);
    bool closest = request->order_case == OCTWAY__V1__PICK__ORDER_CLOSEST_TO;
    q->pick = (ow_pick){
        .within = request->within ? &q->within : NULL,
        .start = request->start ? &q->start : NULL,
        .closest_to = closest ? &q->closest_to : NULL,
        .seed = request->order_case == OCTWAY__V1__PICK__ORDER_SEED ? request->seed : 0,
        .count = request->count,
        .paths = request->paths,
        .has_max_cost = request->cost_limit_case == OCTWAY__V1__PICK__COST_LIMIT_MAX_COST,
        .max_cost = request->max_cost,
        .max_nodes = exchange->limits->nodes,
    };
    OW_TRY(ow_read_agent(exchange, request->agent, &q->pick.agent));
    OW_TRY(ow_read_goal(exchange, "within.range", request->within, &q->within));
    OW_TRY(ow_read_cell(exchange, request->start, &q->start));
    OW_TRY(ow_read_cell(exchange, closest ? request->closest_to : NULL, &q->closest_to));
    return ow_read_world(exchange, request->world, &q->pick.agent, &q->pick.world);
}

static ow_status write_reply(ow_exchange *exchange, const ow_picks *picks)
{
    Octway__V1__PickReply reply = OCTWAY__V1__PICK_REPLY__INIT;
    reply.outcome = (Octway__V1__Outcome)picks->outcome;
    OW_TAKE(exchange, reply.cells, picks->count);
    OW_TAKE(exchange, reply.routes, picks->count);
    for (size_t i = 0; i < picks->count; i++) {
        reply.cells[reply.n_cells++] = ow_pack_cell(exchange->arena, picks->cells[i]);
        if (picks->routes)
            reply.routes[reply.n_routes++] = ow_pack_route(exchange->arena, &picks->routes[i]);
    }
    return ow_reply(exchange, &reply);
}

ow_status ow_answer_pick(ow_exchange *exchange, const Octway__V1__Pick *request)
{
    pick_query q = {0};
    OW_TRY(read_pick(exchange, request, &q));
    ow_picks picks;
    OW_TRY(ow_finish_search(exchange, ow_search_pick(exchange->scratch, &q.pick, &exchange->budget,
                                                     &picks, exchange->error)));
    return write_reply(exchange, &picks);
}
