/* A connection's bytes, through the framing and on to the operations. The first byte says whether
 * the server is a recorder, whether it has a token, and in what pieces the rest arrives. */
#include "net/tcp/input.h"
#include "rpc/frame.h"
#include "services.h"

static void run_jobs(ow_connection_set *set)
{
    for (ow_list *link; (link = ow_list_shift(&set->jobs->new_jobs));) {
        ow_job *job = OW_ITEM(link, ow_job, link);
        ow_call call = {job->frame, job->size, job->received_ns};
        job->handled = set->handler->answer(set->on_loop->scratch, &call, &job->reply);
        ow_connection_deliver(job);
    }
}

static void check_output(const ow_buffer *output)
{
    ow_arena arena = {0};
    for (size_t at = 0, size; at < output->count; at += OW_FRAME_HEADER + size) {
        size = ow_frame_size(output->items + at);
        PROMISE(at + OW_FRAME_HEADER + size <= output->count);
        const Octway__V1__Response *response =
            ow_unpack_response(output->items + at + OW_FRAME_HEADER, size, &arena);
        PROMISE(response && response->result_case);
        PROMISE(response->result_case != OCTWAY__V1__RESPONSE__RESULT_ERROR ||
                response->error->code != OCTWAY__V1__ERROR_CODE__ERROR_CODE_INTERNAL);
    }
    ow_arena_free(&arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static ow_connection_set set;
    static ow_jobs jobs;
    static ow_memory memory;
    static ow_secret token = {"key"};
    static const ow_access access = {{&token, 1}};
    if (!size)
        return 0;
    subject *s = subject_of(data[0] & 1);
    set.access = &access;
    set.jobs = &jobs;
    set.limits = jobs.limits = s->service.limits;
    set.handler = &s->handler;
    set.on_loop = &(ow_on_loop){set.limits, set.handler, s->scratch};
    jobs.memory = &memory;
    ow_memory_init(&memory, set.limits);
    ow_list_init(&set.changed);
    ow_list_init(&jobs.new_jobs);
    ow_connection connection = {&set, .authenticated = !(data[0] & 2)};
    ow_list_init(&connection.change);
    ow_list_init(&connection.large_replies);
    ow_job_queue_init(&connection.queue);

    size_t piece = data[0] >> 2 ? data[0] >> 2 : size;
    for (size_t at = 1; at < size && connection.phase == OW_SERVING; at += piece) {
        ow_input_receive(&connection, data + at, OW_MIN(piece, size - at));
        run_jobs(&set);
    }
    check_output(&connection.output);
    ow_input_discard(&connection);
    ow_connection_drop_unsent(&connection);
    ow_list_remove(&connection.change);
    PROMISE(!jobs.count && !memory.queued.used && !memory.large_frames.used &&
            !memory.replies.used);
    return 0;
}
