/* Check: whether each of some paths can still be walked. */
#include "service/operations/operations.h"
#include "service/path_log/write.h"

static ow_status read_paths(ow_exchange *exchange, const Octway__V1__Check *request,
                            ow_check *check)
{
    OW_WITHIN(exchange, "paths", request->n_paths, batch_items);
    ow_path *paths = NULL;
    OW_TAKE(exchange, paths, request->n_paths);
    for (size_t i = 0; i < request->n_paths; i++)
        OW_TRY(ow_read_path(exchange, request->paths[i], &paths[i]));
    check->paths = paths;
    check->path_count = request->n_paths;
    return OW_OK;
}

static ow_status write_reply(ow_exchange *exchange, const ow_verdict *verdicts, size_t count)
{
    Octway__V1__CheckReply reply = OCTWAY__V1__CHECK_REPLY__INIT;
    reply.verdicts = ow_new_messages(exchange->arena, &octway__v1__verdict__descriptor, count,
                                     &reply.n_verdicts);
    for (size_t i = 0; i < reply.n_verdicts; i++) {
        Octway__V1__Verdict *message = reply.verdicts[i];
        message->fault = (Octway__V1__Fault)verdicts[i].fault;
        message->steps = verdicts[i].steps;
        message->last = ow_pack_cell(exchange->arena, verdicts[i].last);
        message->cost = verdicts[i].cost;
        message->paces = ow_for_packing(verdicts[i].paces);
        message->n_paces = 2 * verdicts[i].pace_count;
    }
    return ow_reply(exchange, &reply);
}

ow_status ow_answer_check(ow_exchange *exchange, const Octway__V1__Check *request)
{
    ow_check check = {.paces = request->paces};
    OW_TRY(ow_read_known(exchange, &request->base));
    OW_TRY(ow_read_agent(exchange, request->agent, &check.agent));
    OW_TRY(read_paths(exchange, request, &check));
    OW_TRY(ow_read_world(exchange, request->world, &check.agent, &check.world));
    ow_verdict *verdicts = NULL;
    OW_TAKE(exchange, verdicts, check.path_count);
    OW_TRY(ow_finish_search(exchange, ow_search_check(exchange->scratch, &check, &exchange->budget,
                                                      verdicts, exchange->error)));
    OW_TRY(write_reply(exchange, verdicts, check.path_count));
    if (exchange->service->path_logging.on)
        ow_log_verdicts(exchange, request, &check, verdicts);
    return OW_OK;
}
