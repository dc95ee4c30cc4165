/* Reach: the cells that an agent can get to within a cost. */
#include "service/operations/operations.h"

enum {
    LEAST_BYTES_PER_CELL = 2 + sizeof(double), /* in the reply: x, y and the cost */
};

ow_status ow_answer_reach(ow_exchange *exchange, const Octway__V1__Reach *request)
{
    ow_reach reach = {.max_cost = request->max_cost,
                      .max_nodes = exchange->limits->nodes,
                      .toward = request->toward,
                      .directions = request->directions};
    OW_TRY(ow_read_known(exchange, &request->base));
    OW_TRY(ow_read_agent(exchange, request->agent, &reach.agent));
    OW_TRY(ow_read_cell(exchange, request->start, &reach.start));
    OW_TRY(ow_read_world(exchange, request->world, &reach.agent, &reach.world));

    ow_range range;
    exchange->budget.items /= LEAST_BYTES_PER_CELL;
    OW_TRY(ow_finish_search(exchange, ow_search_reach(exchange->scratch, &reach, &exchange->budget,
                                                      &range, exchange->error)));
    Octway__V1__ReachReply reply = OCTWAY__V1__REACH_REPLY__INIT;
    reply.outcome = (Octway__V1__Outcome)range.outcome;
    reply.cells = ow_for_packing(range.cells);
    reply.n_cells = 2 * range.count;
    reply.costs = ow_for_packing(range.costs);
    reply.n_costs = range.count;
    reply.directions =
        (ProtobufCBinaryData){range.directions ? range.count : 0, ow_for_packing(range.directions)};
    return ow_reply(exchange, &reply);
}
