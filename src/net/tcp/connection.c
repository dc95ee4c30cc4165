/* Queueing a connection's replies. Nothing here touches the socket: socket.c writes them. */
#include "net/tcp/connection.h"

#include <assert.h>
#include <stdlib.h>

enum {
    /* A connection may have this many of the largest small frames in flight. */
    IN_FLIGHT_FRAMES = 8,
    /* Copying a larger reply would hold the loop up, so it is sent from its own buffer. */
    COPIED_REPLY_BYTES = 64 * 1024,
};

typedef struct large_reply {
    ow_list link;
    ow_buffer bytes;
} large_reply;

void ow_connection_count_unsent(ow_connection *connection)
{
    ow_jobs_hold_reply(connection->set->jobs, &connection->queue, &connection->output_held,
                       ow_connection_unsent(connection));
}

static void queue_reply(ow_connection *connection, ow_buffer *reply)
{
    large_reply *large = reply->count > COPIED_REPLY_BYTES ? malloc(sizeof *large) : NULL;
    if (!large) {
        ow_buffer_append(&connection->output, reply->items, reply->count);
        return;
    }
    large->bytes = *reply;
    ow_list_append(&connection->large_replies, &large->link);
    connection->large_bytes += reply->count;
    *reply = (ow_buffer){0};
}

bool ow_connection_next_large_reply(ow_connection *connection)
{
    assert(!connection->output.count);
    ow_list *link = ow_list_shift(&connection->large_replies);
    if (!link)
        return false;
    large_reply *large = OW_ITEM(link, large_reply, link);
    ow_buffer_free(&connection->output);
    connection->output = large->bytes;
    connection->large_bytes -= large->bytes.count;
    free(large);
    return true;
}

void ow_connection_drop_unsent(ow_connection *connection)
{
    ow_buffer_free(&connection->sending);
    do
        ow_buffer_free(&connection->output);
    while (ow_connection_next_large_reply(connection));
    ow_connection_count_unsent(connection);
}

bool ow_connection_is_full(const ow_connection *connection)
{
    const ow_limits *limits = connection->set->limits;
    return connection->job_count >= limits->in_flight_requests ||
           connection->job_bytes >= IN_FLIGHT_FRAMES * limits->small_frame_bytes ||
           ow_connection_unsent(connection) >= ow_jobs_backlog(connection->set->jobs);
}

void ow_connection_changed(ow_connection *connection)
{
    if (ow_list_is_alone(&connection->change))
        ow_list_append(&connection->set->changed, &connection->change);
}

void ow_connection_refuse(ow_connection *connection, const uint8_t *frame, size_t size,
                          const ow_error *why)
{
    const ow_handler *handler = connection->set->handler;
    handler->refuse(handler->context, frame, size, why, &connection->output);
}

void ow_connection_notify(ow_connection *connection, const ow_error *notice)
{
    if (connection->phase != OW_SERVING)
        return;
    ow_connection_refuse(connection, NULL, 0, notice);
    ow_connection_changed(connection);
}

void ow_connection_finish(ow_connection *connection)
{
    if (connection->phase != OW_SERVING)
        return;
    connection->phase = OW_FINISHING;
    uv_timer_stop(&connection->timer);
    ow_connection_changed(connection);
}

void ow_connection_deliver(ow_job *job)
{
    ow_connection *connection = OW_ITEM(job->queue, ow_connection, queue);
    ow_jobs *jobs = connection->set->jobs;
    ow_error why;
    if (connection->phase != OW_CLOSED && ow_job_explain(job, &why) == OW_OK)
        queue_reply(connection, &job->reply);
    else if (connection->phase != OW_CLOSED)
        ow_connection_refuse(connection, job->frame, job->size, &why);
    if (job->handled == OW_BROKEN_FRAME)
        ow_connection_finish(connection);
    assert(jobs->count > 0 && connection->job_count > 0 && connection->job_bytes >= job->size);
    jobs->count--;
    connection->job_count--;
    connection->job_bytes -= job->size;
    ow_connection_count_unsent(connection);
    ow_job_destroy(jobs, job);
    ow_connection_changed(connection);
}
