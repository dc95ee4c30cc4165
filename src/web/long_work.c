#include "base/error.h"
#include "platform/clock.h"
#include "web/web.h"

#include <inttypes.h>

ow_status ow_web_count_work(ow_http_request *http, uint64_t nodes, ow_error *error)
{
    const ow_site *site = http->context;
    const ow_call *call = http->call;
    if (!call->worker)
        return OW_OVER_BUDGET;
    if (*call->abandoned)
        return OW_FAIL(error, OW_DRAINING, "the server is stopping, or the client hung up");
    uint64_t timeout_ms = ow_limit_timeout(site->service->limits, http->timeout_ms);
    if (ow_now_ns() >= call->received_ns + timeout_ms * OW_NS_PER_MS)
        return OW_FAIL(error, OW_DEADLINE, "timeout_ms (%" PRIu64 ") ran out", timeout_ms);
    return call->worker->keep(call->worker, nodes) ? OW_OK : OW_OVER_BUDGET;
}

ow_status ow_web_reserve_reply(ow_http_request *http, size_t bytes, ow_error *error)
{
    const ow_site *site = http->context;
    OW_TRY(ow_web_count_work(http, bytes / OW_BYTES_PER_NODE, error));
    ow_worker *worker = http->call->worker;
    if (worker->reserve_reply(worker, bytes))
        return OW_OK;
    return ow_refuse_overload("replies_bytes", site->service->limits->replies_bytes, error);
}
