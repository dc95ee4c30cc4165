/* The role of "octway serve": answering about paths. A new operation is a case in the switch. */
#include "service/operations/operations.h"

static ow_status answer(ow_exchange *exchange, const Octway__V1__Request *request)
{
    /* Each item of an answer takes at least a byte of the reply. */
    exchange->budget = (ow_budget){.items = exchange->limits->reply_bytes, .context = exchange};
    if (exchange->call->loop_budget)
        exchange->budget.nodes = *exchange->call->loop_budget;
    else
        exchange->budget.interrupted = ow_exchange_is_interrupted;

    switch (request->operation_case) {
    case OCTWAY__V1__REQUEST__OPERATION_FIND:
        return ow_answer_find(exchange, request->find);
    case OCTWAY__V1__REQUEST__OPERATION_CHECK:
        return ow_answer_check(exchange, request->check);
    case OCTWAY__V1__REQUEST__OPERATION_REACH:
        return ow_answer_reach(exchange, request->reach);
    case OCTWAY__V1__REQUEST__OPERATION_SIGHT:
        return ow_answer_sight(exchange, request->sight);
    case OCTWAY__V1__REQUEST__OPERATION_PLAN:
        return ow_answer_plan(exchange, request->plan);
    case OCTWAY__V1__REQUEST__OPERATION_TRAVEL:
        return ow_answer_travel(exchange, request->travel);
    case OCTWAY__V1__REQUEST__OPERATION_PUT_MAP:
        return ow_answer_put_map(exchange, request->put_map);
    case OCTWAY__V1__REQUEST__OPERATION_VIEW:
        return ow_answer_view(exchange, request->view);
    case OCTWAY__V1__REQUEST__OPERATION_PICK:
        return ow_answer_pick(exchange, request->pick);
    default:
        return ow_refuse_operation(exchange, "\"octway observe\"");
    }
}

static void *create_scratch(void)
{
    return ow_search_create();
}

static void destroy_scratch(void *search)
{
    ow_search_destroy(search);
}

static size_t scratch_bytes(const void *search)
{
    return ow_search_bytes(search);
}

const ow_role ow_path_role = {NULL, answer, create_scratch, destroy_scratch,
                              .scratch_bytes = scratch_bytes};
