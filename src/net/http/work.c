/* Having an HTTP request served: at once, or as a task that goes to the server and comes back. */
#include "net/http/pending.h"

#include <assert.h>
#include <sys/eventfd.h>

ow_handled ow_pending_serve(ow_pending *pending)
{
    ow_http_request *request = &pending->request;
    ow_memory *memory = pending->http->memory;
    request->waiting = false;
    ow_status status = request->endpoint->serve(request, &pending->why);
    if (request->waiting)
        return OW_WAITING;
    if (status == OW_OK && request->out.failed)
        status = OW_FAIL_MEMORY(&pending->why);
    /* A task has made room for its reply beforehand. */
    if (status == OW_OK && request->endpoint->kind < OW_WORK &&
        request->out.count > OW_CONNECTION_BYTES &&
        !ow_memory_take_reply(memory, &pending->reply_held, request->out.count))
        status = ow_refuse_quota(&memory->replies, &pending->why);
    if (status != OW_OK)
        ow_buffer_free(&request->out);
    ow_pending_count_reply(pending);
    if (status == OW_OVER_BUDGET)
        return OW_DEFERRED;
    pending->status = ow_http_status_of(status);
    return OW_ANSWERED;
}

static ow_handled run_task(ow_task *task, const ow_handler *handler, void *scratch,
                           const ow_call *call)
{
    ow_pending *pending = OW_ITEM(task, ow_pending, task);
    pending->request.handler = handler;
    pending->request.scratch = scratch;
    pending->request.call = call;
    return ow_pending_serve(pending);
}

/* On any thread: returns the request to the HTTP thread. */
static void on_task_done(ow_task *task, const ow_error *refusal)
{
    ow_pending *pending = OW_ITEM(task, ow_pending, task);
    if (refusal) {
        pending->why = *refusal;
        pending->status = ow_http_status_of(refusal->status);
    }
    ow_http *http = pending->http;
    pthread_mutex_lock(&http->thread.lock);
    if (ow_list_is_alone(&http->returned))
        eventfd_write(http->wakeup, 1);
    ow_list_append(&http->returned, &pending->link);
    pthread_mutex_unlock(&http->thread.lock);
}

void ow_pending_post(ow_pending *pending)
{
    ow_http *http = pending->http;
    bool is_stream = pending->request.endpoint->kind == OW_STREAM;
    pending->task = (ow_task){
        is_stream ? OW_DAY_MS : ow_limit_timeout(http->limits, pending->request.timeout_ms),
        is_stream ? SIZE_MAX : pending->request.body.count, run_task, on_task_done};
    ow_http_await_request(http, pending->connection, OW_NOTHING);
    MHD_suspend_connection(pending->connection);
    http->posted_count++;
    pending->posted = true;
    ow_task_post(http->options.server->task_queue, &pending->task);
}

void ow_http_resume_returned(ow_http *http)
{
    OW_LIST(returned);
    pthread_mutex_lock(&http->thread.lock);
    ow_list_take_all(&returned, &http->returned);
    pthread_mutex_unlock(&http->thread.lock);
    for (ow_list *link; (link = ow_list_shift(&returned));) {
        assert(http->posted_count > 0);
        http->posted_count--;
        ow_pending *pending = OW_ITEM(link, ow_pending, link);
        pending->posted = false;
        MHD_resume_connection(pending->connection);
    }
}
