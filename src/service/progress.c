/* Whether a request may go on: it must be wanted and in time, and have its worker and its memory.
 */
#include "service/exchange.h"

#include "platform/clock.h"

#include <assert.h>
#include <inttypes.h>

enum {
    NODES_PER_POLL = 1024,
};

ow_status ow_require_worker(const ow_exchange *exchange)
{
    return exchange->call->loop_budget ? OW_OVER_BUDGET : OW_OK;
}

ow_status ow_refuse_past_limit(ow_exchange *exchange, const char *field, uint64_t value,
                               const char *limit, uint64_t most)
{
    return OW_FAIL(exchange->error, OW_TOO_LARGE,
                   "%s: %" PRIu64 " is past the limit %s (%" PRIu64 ")", field, value, limit, most);
}

/* A map that the catalogue has dropped counts toward no other limit. */
static size_t scratch_needed(const ow_exchange *exchange)
{
    size_t bytes = ow_scratch_bytes(exchange->memory) + exchange->declared_bytes;
    for (size_t i = 0; i < exchange->version_count; i++)
        bytes += exchange->versions[i]->dropped_bytes;
    return bytes + (exchange->entry ? exchange->entry->dropped_bytes : 0);
}

static bool keeps_worker(const ow_exchange *exchange, uint64_t nodes)
{
    ow_worker *worker = exchange->call->worker;
    return !worker || worker->keep(worker, nodes);
}

static ow_stop reason_to_stop(const ow_exchange *exchange, uint64_t nodes)
{
    assert(!exchange->call->loop_budget);
    if (*exchange->call->abandoned)
        return OW_STOP_ABANDONED;
    if (ow_now_ns() >= exchange->deadline_ns)
        return OW_STOP_LATE;
    return keeps_worker(exchange, nodes) ? OW_NOT_STOPPED : OW_STOP_GAVE_WAY;
}

ow_status ow_declare_work(ow_exchange *exchange, uint64_t nodes, size_t bytes)
{
    exchange->declared_bytes += bytes;
    exchange->stop = reason_to_stop(exchange, nodes);
    if (!exchange->stop && !ow_scratch_reserve(exchange->memory, scratch_needed(exchange)))
        exchange->stop = OW_STOP_NO_SCRATCH;
    return exchange->stop ? OW_INTERRUPTED : OW_OK;
}

bool ow_exchange_is_interrupted(void *exchange)
{
    return ow_declare_work(exchange, NODES_PER_POLL, 0) != OW_OK;
}

static ow_status explain_stop(ow_exchange *exchange)
{
    if (exchange->stop == OW_STOP_GAVE_WAY)
        return OW_OVER_BUDGET;
    if (exchange->stop == OW_STOP_ABANDONED)
        return OW_FAIL(exchange->error, OW_DRAINING,
                       "the server stopped before it had the answer, or the client hung up; try "
                       "another replica");
    assert(exchange->stop == OW_STOP_LATE);
    return OW_FAIL(exchange->error, OW_DEADLINE, "timeout_ms (%" PRIu64 ") ran out",
                   (exchange->deadline_ns - exchange->call->received_ns) / OW_NS_PER_MS);
}

/* Sleeps a moment for the memory that a limit bounds. Waiting counts as long work, so that shorter
 * requests are not held up by it. */
static ow_status wait_for_memory(ow_exchange *exchange, const char *limit, uint64_t value)
{
    exchange->stop = reason_to_stop(exchange, OW_LONG_NODES);
    if (exchange->stop == OW_STOP_LATE)
        return ow_refuse_overload(limit, value, exchange->error);
    if (exchange->stop)
        return explain_stop(exchange);
    nanosleep(&(struct timespec){.tv_nsec = (long)OW_NS_PER_MS}, NULL);
    return OW_OK;
}

ow_status ow_await_reply_room(ow_exchange *exchange, size_t bytes)
{
    ow_worker *worker = exchange->call->worker;
    if (!worker || bytes <= OW_SMALL_REPLY_BYTES)
        return OW_OK;
    bytes *= 1 + exchange->call->reply_copies;
    if (!keeps_worker(exchange, bytes / OW_BYTES_PER_NODE))
        return OW_OVER_BUDGET;
    while (!worker->reserve_reply(worker, bytes))
        OW_TRY(wait_for_memory(exchange, "replies_bytes", exchange->limits->replies_bytes));
    return OW_OK;
}

/* A request that waited while it held scratch could wait for ever on another that did the same. So
 * it gives back all that it has, and then waits for all that it needs. */
ow_status ow_exchange_recover(ow_exchange *exchange)
{
    if (exchange->stop != OW_STOP_NO_SCRATCH)
        return explain_stop(exchange);
    uint64_t needed = scratch_needed(exchange), most = exchange->limits->scratch_bytes;
    bool is_own_need = exchange->memory->is_fresh;
    ow_scratch_drop(exchange->memory);
    exchange->declared_bytes = 0;
    if (!is_own_need)
        return OW_OK;
    OW_WITHIN(exchange, "the memory that the request needs", needed, scratch_bytes);
    while (!ow_scratch_reserve(exchange->memory, OW_MIN(needed + needed / 4, most)))
        OW_TRY(wait_for_memory(exchange, "scratch_bytes", most));
    return OW_OK;
}
