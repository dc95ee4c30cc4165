/* The operations about maps and paths. Each appends its reply, or fails and appends nothing. */
#pragma once

#include "service/exchange.h"

/* Every server offers these. */
ow_status ow_answer_get_map(ow_exchange *exchange, const Octway__V1__GetMap *request);
ow_status ow_answer_info(ow_exchange *exchange, const Octway__V1__Info *request);

/* These belong to ow_path_role, so the exchange's scratch is an ow_search. */
ow_status ow_answer_find(ow_exchange *exchange, const Octway__V1__Find *request);
ow_status ow_answer_plan(ow_exchange *exchange, const Octway__V1__Plan *request);
ow_status ow_answer_check(ow_exchange *exchange, const Octway__V1__Check *request);
ow_status ow_answer_reach(ow_exchange *exchange, const Octway__V1__Reach *request);
ow_status ow_answer_sight(ow_exchange *exchange, const Octway__V1__Sight *request);
ow_status ow_answer_travel(ow_exchange *exchange, const Octway__V1__Travel *request);
ow_status ow_answer_put_map(ow_exchange *exchange, const Octway__V1__PutMap *request);
ow_status ow_answer_view(ow_exchange *exchange, const Octway__V1__View *request);
ow_status ow_answer_pick(ow_exchange *exchange, const Octway__V1__Pick *request);

/* Takes the status of every search: charges its nodes to the loop's budget, and puts a result that
 * is too long into the protocol's words. */
ow_status ow_finish_search(ow_exchange *exchange, ow_status status);
