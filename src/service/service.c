/* The service's ow_handler: unpacks a frame, runs its operation, counts it, and turns a failure
 * into an ErrorReply. */
#include "platform/clock.h"
#include "rpc/frame.h"
#include "rpc/strict.h"
#include "service/operations/operations.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* What one thread needs to answer requests. */
typedef struct answerer {
    ow_service *service;
    ow_scratch scratch;
} answerer;

static void destroy_scratch(void *context)
{
    answerer *self = context;
    ow_scratch_free(&self->scratch);
    free(self);
}

static void *create_scratch(void *service)
{
    answerer *made = malloc(sizeof *made);
    if (!made)
        return NULL;
    made->service = service;
    ow_scratch_init(&made->scratch, made->service->role, made->service->scratches);
    return made;
}

/* A Watch whose time runs out gets an empty page, not an error, so it is run even when it is
 * late. */
static bool answers_late(uint32_t operation)
{
    return operation == OCTWAY__V1__REQUEST__OPERATION_WATCH;
}

static uint64_t timeout_ms(void *context, const uint8_t *frame, size_t size)
{
    const ow_service *service = context;
    ow_envelope envelope = ow_envelope_peek(frame, size);
    return answers_late(envelope.operation)
               ? OW_DAY_MS
               : ow_limit_timeout(service->limits, envelope.timeout_ms);
}

static void note_refusal(ow_service *service, const ow_call *call, uint32_t operation,
                         const ow_error *why)
{
    assert(why->status != OW_OK && (size_t)why->status < OW_STATUS_COUNT);
    ow_counter_add(&ow_metrics_of(service->metrics, operation)->refused[why->status], 1);
    if (!service->log)
        return;
    ow_log_level level = why->status == OW_IO ? OW_LOG_ERROR : OW_LOG_DEBUG;
    ow_quoted tag =
        call->request ? ow_quote(call->request->tag) : ow_envelope_tag(call->frame, call->size);
    if (*tag.text)
        ow_log_print(service->log, level, "refused a request tagged \"%s\": %s", tag.text,
                     why->message);
    else
        ow_log_print(service->log, level, "refused a request: %s", why->message);
}

static void refuse(void *service, const uint8_t *frame, size_t size, const ow_error *why,
                   ow_buffer *out)
{
    ow_envelope envelope = ow_envelope_peek(frame, size);
    if (frame)
        note_refusal(service, &(ow_call){frame, size}, envelope.operation, why);
    ow_pack_error(envelope.id, why, out);
}

/* Answers the operations that every server offers, and passes the others to its role. */
static ow_status dispatch(ow_exchange *exchange, const Octway__V1__Request *request)
{
    OW_TRY(ow_read_known(exchange, &request->base));
    if (!request->id)
        return OW_FAIL(exchange->error, OW_INVALID, "id: choose a number other than 0");
    exchange->tag = request->tag;
    if (*request->tag)
        OW_WITHIN(exchange, "tag", strlen(request->tag), tag_bytes);
    switch (request->operation_case) {
    case OCTWAY__V1__REQUEST__OPERATION_GET_MAP:
        return ow_answer_get_map(exchange, request->get_map);
    case OCTWAY__V1__REQUEST__OPERATION_INFO:
        return ow_answer_info(exchange, request->info);
    case OCTWAY__V1__REQUEST__OPERATION_AUTH:
        /* The network layer lets it through only if its token is right, or none is needed. */
        return ow_reply(exchange, &(Octway__V1__AuthReply)OCTWAY__V1__AUTH_REPLY__INIT);
    case OCTWAY__V1__REQUEST__OPERATION__NOT_SET:
        return OW_FAIL(exchange->error, OW_UNSUPPORTED, "operation: the request has none");
    default:
        return exchange->service->role->answer(exchange, request);
    }
}

static ow_status run(ow_exchange *exchange, const Octway__V1__Request *request)
{
    const ow_call *call = exchange->call;
    exchange->id = request->id;
    exchange->operation = request->operation_case;
    exchange->deadline_ns =
        call->received_ns + ow_limit_timeout(exchange->limits, request->timeout_ms) * OW_NS_PER_MS;

    if (!call->loop_budget && !answers_late(exchange->operation))
        OW_TRY(ow_declare_work(exchange, call->size / OW_BYTES_PER_NODE, 0));
    return dispatch(exchange, request);
}

/* Answers a Record whose commit has ended. It is the one operation whose waiter is settled. */
static ow_status reply_settled(ow_exchange *exchange, ow_waiter *waiter)
{
    exchange->operation = OCTWAY__V1__REQUEST__OPERATION_RECORD;
    if (waiter->status != OW_OK)
        return OW_FAIL(exchange->error, waiter->status, "%s", ow_buffer_text(&waiter->message));
    return ow_reply(exchange, &(Octway__V1__RecordReply)OCTWAY__V1__RECORD_REPLY__INIT);
}

/* OW_SYNTAX if the frame is not a Request at all, which ends the connection. */
static ow_status unpack_and_run(ow_exchange *exchange)
{
    const ow_call *call = exchange->call;
    const Octway__V1__Request *given = call->request;
    ow_envelope envelope = given ? (ow_envelope){given->id, 0, given->operation_case}
                                 : ow_envelope_peek(call->frame, call->size);
    exchange->id = envelope.id;
    exchange->operation = envelope.operation;
    if (call->waiter && call->waiter->settled)
        return reply_settled(exchange, call->waiter);
    if (envelope.operation != OCTWAY__V1__REQUEST__OPERATION_PUT_MAP)
        OW_WITHIN(exchange, "the frame's size", call->size, small_frame_bytes);
    if (given)
        return run(exchange, given);

    const ProtobufCMessage *request =
        ow_unpack(&octway__v1__request__descriptor, call->frame, call->size, exchange->arena,
                  exchange->limits->unpack_bytes);
    if (request) {
        OW_TRY(ow_check_strictly(request->descriptor, call->frame, call->size, exchange->error));
        return run(exchange, (const Octway__V1__Request *)request);
    }
    if (exchange->arena->capped)
        return OW_FAIL(exchange->error, OW_TOO_LARGE,
                       "unpacking the request takes more than the limit unpack_bytes (%" PRIu64 ")",
                       exchange->limits->unpack_bytes);
    if (exchange->arena->failed)
        return OW_FAIL_MEMORY(exchange->error);
    exchange->id = 0;
    return OW_FAIL(exchange->error, OW_SYNTAX, "the frame is not an octway.v1.Request message");
}

static void release_maps(ow_exchange *exchange)
{
    ow_entry_release(exchange->entry);
    exchange->entry = NULL;
    ow_edition_release(exchange->edition);
    exchange->edition = NULL;
    while (exchange->version_count)
        ow_entry_release(exchange->versions[--exchange->version_count]);
}

/* Starts again for as long as the request stops for want of scratch, and then gets it. */
static ow_status run_until_done(ow_exchange *exchange)
{
    for (;;) {
        exchange->scratch = ow_scratch_of_role(exchange->memory);
        ow_status status =
            exchange->scratch ? unpack_and_run(exchange) : OW_FAIL_MEMORY(exchange->error);
        release_maps(exchange);
        if (status != OW_INTERRUPTED)
            return status;
        ow_arena_reset(exchange->arena);
        OW_TRY(ow_exchange_recover(exchange));
    }
}

static ow_handled answer(void *context, const ow_call *call, ow_buffer *out)
{
    answerer *s = context;
    ow_error error;
    ow_exchange exchange = {.service = s->service,
                            .limits = s->service->limits,
                            .call = call,
                            .memory = &s->scratch,
                            .arena = &s->scratch.arena,
                            .out = out,
                            .error = &error};
    ow_scratch_begin(&s->scratch);
    ow_status status = run_until_done(&exchange);
    uint64_t now_ns = ow_now_ns();
    ow_scratch_end(&s->scratch, call->loop_budget, now_ns);
    assert(status != OW_OVER_BUDGET || call->loop_budget || call->worker);
    assert(!exchange.waiting || (status == OW_OK && call->waiter));
    if (status == OW_OVER_BUDGET)
        return OW_DEFERRED;
    if (exchange.waiting)
        return OW_WAITING;
    ow_operation_metrics *metrics = ow_metrics_of(s->service->metrics, exchange.operation);
    ow_histogram_add(&metrics->durations, now_ns - call->received_ns);
    if (status == OW_OK) {
        assert((size_t)exchange.outcome < OW_OUTCOMES &&
               (size_t)exchange.algorithm < OW_ALGORITHMS);
        ow_counter_add(&metrics->answered[exchange.outcome][exchange.algorithm], 1);
        return OW_ANSWERED;
    }
    note_refusal(s->service, call, exchange.operation, &error);
    ow_pack_error(exchange.id, &error, out);
    return status == OW_SYNTAX ? OW_BROKEN_FRAME : OW_ANSWERED;
}

ow_handler ow_service_handler(ow_service *service)
{
    assert(service->role && service->limits);
    return (ow_handler){.context = service,
                        .create_scratch = create_scratch,
                        .destroy_scratch = destroy_scratch,
                        .answer = answer,
                        .timeout_ms = timeout_ms,
                        .refuse = refuse};
}

ow_status ow_ask_handler(const ow_handler *handler, void *own_scratch, ow_call call,
                         const Octway__V1__Request *request, ow_buffer *out, ow_error *error)
{
    assert(!out->count);
    call.frame = NULL;
    call.request = request;
    call.size = protobuf_c_message_get_packed_size(&request->base);
    ow_handled handled = handler->answer(own_scratch, &call, out);
    if (handled == OW_WAITING || handled == OW_DEFERRED)
        return handled == OW_WAITING ? OW_OK : OW_OVER_BUDGET;
    if (out->failed || !out->count)
        return OW_FAIL_MEMORY(error);
    ow_buffer_drop_front(out, OW_FRAME_HEADER);
    return OW_OK;
}
