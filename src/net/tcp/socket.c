/* The life of one socket. libuv's callbacks only note what happened. Once in each turn of the loop,
 * ow_socket_update writes the replies and works out what the connection should wait for next.
 *
 *     SERVING --> FINISHING --> LINGERING --> CLOSED     (an error closes it from any phase)
 */
#include "net/tcp/socket.h"

#include "base/error.h"
#include "net/tcp/input.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/ioctl.h>

enum {
    /* Closing with unread input resets the connection and loses replies, so we wait for the peer
     * to close first, but only this long once it has them all. */
    LINGER_MS = 1000,
    /* While draining, a connection that has been quiet this long has nothing more on its way. */
    QUIET_MS = 100,
    /* With more refused connections than this open, the next is closed without lingering. */
    MOST_REFUSED = 32,
};

static uv_stream_t *stream_of(ow_connection *connection)
{
    return (uv_stream_t *)&connection->socket;
}

/* The count that this connection belongs in. */
static size_t *count_of(const ow_connection *connection)
{
    return connection->refused ? &connection->set->refused_count : &connection->set->count;
}

static void on_handle_closed(uv_handle_t *handle)
{
    ow_connection *connection = handle->data;
    assert(connection->phase == OW_CLOSED && connection->open_handles > 0);
    connection->open_handles--;
    ow_connection_changed(connection);
}

void ow_socket_close(ow_connection *connection)
{
    if (connection->phase == OW_CLOSED)
        return;
    connection->phase = OW_CLOSED;
    assert(*count_of(connection) > 0);
    --*count_of(connection);
    if (connection->job_count)
        ow_pool_abandon(connection->set->pool, &connection->queue);
    uv_close((uv_handle_t *)&connection->socket, on_handle_closed);
    uv_close((uv_handle_t *)&connection->timer, on_handle_closed);
}

static void destroy(ow_connection *connection)
{
    assert(!connection->job_bytes && !connection->queue.running);
    ow_list_remove(&connection->link);
    ow_list_remove(&connection->change);
    free(connection);
}

static void on_allocate(uv_handle_t *handle, size_t suggested, uv_buf_t *buffer)
{
    (void)suggested;
    ow_connection *connection = handle->data;
    ow_connection_set *set = connection->set;
    bool sparing = ow_quota_is_low(&set->jobs->memory->queued) && !connection->arriving &&
                   !connection->to_skip;
    *buffer = uv_buf_init((char *)set->read_buffer,
                          sparing ? OW_SMALL_READ_BYTES : sizeof set->read_buffer);
}

static void on_read(uv_stream_t *stream, ssize_t size, const uv_buf_t *buffer)
{
    ow_connection *connection = stream->data;
    if (size > 0 && connection->phase == OW_SERVING)
        ow_input_receive(connection, (const uint8_t *)buffer->base, (size_t)size);
    else if (size == UV_EOF)
        connection->peer_finished = true;
    else if (size < 0)
        ow_socket_close(connection);

    /* After filling the buffer libuv would read again at once, and starve the other connections.
     * The next update starts reading again. */
    if (size == (ssize_t)buffer->len || size == UV_EOF) {
        uv_read_stop(stream);
        connection->reading = false;
    }
    ow_connection_changed(connection);
}

static void on_written(uv_write_t *request, int failure)
{
    ow_connection *connection = request->handle->data;
    ow_buffer_free(&connection->sending);
    if (failure)
        ow_socket_close(connection);
    ow_connection_changed(connection);
}

/* Writes what the kernel will take now, and leaves the rest to libuv. False if the socket
 * failed. */
static bool flush(ow_connection *connection)
{
    ow_buffer *output = &connection->output;
    if (connection->sending.count ||
        (!output->count && !ow_connection_next_large_reply(connection)))
        return true;
    uv_buf_t bytes = {.base = (char *)output->items, .len = output->count};
    int written = uv_try_write(stream_of(connection), &bytes, 1);
    if (written < 0 && written != UV_EAGAIN)
        return false;
    size_t sent = (size_t)OW_MAX(written, 0);
    if (sent == output->count) {
        output->count = 0;
        if (output->capacity > OW_CONNECTION_BYTES)
            ow_buffer_free(output);
        if (connection->large_bytes)
            ow_connection_changed(connection);
        return true;
    }
    connection->sending = *output;
    *output = (ow_buffer){0};
    bytes = (uv_buf_t){.base = bytes.base + sent, .len = bytes.len - sent};
    return !uv_write(&connection->write, stream_of(connection), &bytes, 1, on_written);
}

/* Whether the kernel holds replies that the peer has not taken. */
static bool is_still_delivering(ow_connection *connection)
{
    uv_os_fd_t socket = -1;
    int bytes = 0;
    return !uv_fileno((uv_handle_t *)&connection->socket, &socket) &&
           !ioctl(socket, TIOCOUTQ, &bytes) && bytes > 0;
}

/* Whether reading must stop. A frame that has its job holds memory already, so it is read to its
 * end. */
static bool must_stop_reading(const ow_connection *connection)
{
    return ow_connection_is_full(connection) && !connection->arriving;
}

static ow_timing timing_for(const ow_connection *connection)
{
    bool draining = connection->set->jobs->draining;
    if (!connection->authenticated && !draining)
        return OW_TIMING_AUTH;
    if (must_stop_reading(connection))
        return OW_TIMING_NOTHING;
    if (ow_input_is_mid_frame(connection))
        return OW_TIMING_FRAME;
    return draining && !connection->job_count ? OW_TIMING_QUIET : OW_TIMING_NOTHING;
}

static bool timer_is_outdated(const ow_connection *connection)
{
    return connection->timing != timing_for(connection) ||
           (connection->progressed && connection->timing != OW_TIMING_AUTH);
}

static void on_timer(uv_timer_t *timer)
{
    ow_connection *connection = timer->data;
    if (connection->phase != OW_SERVING) {
        connection->lingered_ms += LINGER_MS;
        if (connection->lingered_ms >= connection->set->limits->drain_ms ||
            !is_still_delivering(connection))
            ow_socket_close(connection);
        return;
    }
    /* A timer can fire after a read and before the update that would have reset it. */
    if (timer_is_outdated(connection)) {
        connection->timing = OW_TIMING_NOTHING;
        ow_connection_changed(connection);
        return;
    }
    if (connection->timing != OW_TIMING_QUIET) {
        ow_error why;
        ow_error_set(&why, OW_DEADLINE, "%s took longer than the limit frame_ms (%" PRIu64 ")",
                     connection->timing == OW_TIMING_AUTH ? "sending Auth" : "a frame",
                     connection->set->limits->frame_ms);
        ow_connection_notify(connection, &why);
    }
    ow_connection_finish(connection);
}

static void on_shutdown(uv_shutdown_t *request, int failure)
{
    if (failure)
        ow_socket_close(request->handle->data);
}

static bool set_reading(ow_connection *connection, bool reading)
{
    reading = reading && !connection->peer_finished;
    if (reading == connection->reading)
        return true;
    connection->reading = reading;
    return !(reading ? uv_read_start(stream_of(connection), on_allocate, on_read)
                     : uv_read_stop(stream_of(connection)));
}

static void renew_timer(ow_connection *connection)
{
    connection->timing = timing_for(connection);
    connection->progressed = false;
    if (connection->timing == OW_TIMING_NOTHING)
        uv_timer_stop(&connection->timer);
    else
        uv_timer_start(&connection->timer, on_timer,
                       connection->timing == OW_TIMING_QUIET ? QUIET_MS
                                                             : connection->set->limits->frame_ms,
                       0);
}

/* This and the next function return false if the connection must close. */
static bool update_serving(ow_connection *connection)
{
    if (connection->stalled && !ow_connection_is_full(connection)) {
        ow_input_receive(connection, NULL, 0);
        ow_connection_changed(connection);
        return true;
    }
    if (connection->peer_finished && !connection->stalled) {
        if (ow_input_is_mid_frame(connection)) {
            ow_error why;
            ow_error_set(&why, OW_INVALID, "the connection ended in the middle of a frame");
            ow_connection_notify(connection, &why);
        }
        ow_connection_finish(connection);
        return true;
    }
    if (timer_is_outdated(connection))
        renew_timer(connection);
    return set_reading(connection, !must_stop_reading(connection));
}

static bool update_finishing(ow_connection *connection)
{
    assert(connection->phase == OW_FINISHING);
    ow_input_discard(connection);
    if (connection->job_count || ow_connection_unsent(connection))
        return set_reading(connection, true);
    connection->phase = OW_LINGERING;
    uv_timer_start(&connection->timer, on_timer, LINGER_MS, LINGER_MS);
    return !connection->peer_finished && set_reading(connection, true) &&
           !uv_shutdown(&connection->shutdown, stream_of(connection), on_shutdown);
}

void ow_socket_update(ow_connection *connection)
{
    if (connection->phase == OW_CLOSED) {
        if (connection->open_handles)
            return;
        ow_input_discard(connection);
        ow_connection_drop_unsent(connection);
        if (!connection->job_count)
            destroy(connection);
        return;
    }
    bool alive = !connection->input.failed && !connection->output.failed && flush(connection);
    ow_connection_count_unsent(connection);
    ow_pool_resume(connection->set->pool, &connection->queue);
    if (alive && connection->phase == OW_SERVING)
        alive = update_serving(connection);
    else if (alive && connection->phase == OW_FINISHING)
        alive = update_finishing(connection);
    else if (alive)
        alive = !connection->peer_finished && set_reading(connection, true);
    if (!alive)
        ow_socket_close(connection);
}

static void turn_away(ow_connection *connection)
{
    ow_connection_set *set = connection->set;
    ow_error why;
    ow_error_set(&why, OW_OVERLOADED,
                 "the server is at its limit connections (%" PRIu64 "); try another replica",
                 set->limits->connections);
    ow_counter_add(&set->metrics->refused_connections, 1);
    ow_connection_notify(connection, &why);
    ow_connection_finish(connection);
    if (set->refused_count > MOST_REFUSED) {
        flush(connection);
        ow_socket_close(connection);
    }
}

bool ow_socket_accept(ow_connection_set *set, uv_tcp_t *listener)
{
    ow_connection *connection = calloc(1, sizeof *connection);
    if (!connection)
        return false;
    connection->set = set;
    connection->refused = set->count >= set->limits->connections;
    ++*count_of(connection);
    connection->authenticated = !set->access->tokens.count;

    ow_job_queue_init(&connection->queue);
    ow_list_init(&connection->change);
    ow_list_init(&connection->large_replies);
    ow_list_append(&set->all, &connection->link);
    uv_tcp_init(listener->loop, &connection->socket);
    uv_timer_init(listener->loop, &connection->timer);
    connection->socket.data = connection->timer.data = connection;
    connection->open_handles = 2;

    /* TCP keep-alive notices a peer that has gone without closing. */
    const unsigned keep_alive_seconds = 60;
    if (uv_accept((uv_stream_t *)listener, stream_of(connection)) ||
        uv_tcp_nodelay(&connection->socket, 1) ||
        uv_tcp_keepalive(&connection->socket, 1, keep_alive_seconds))
        ow_socket_close(connection);
    else if (connection->refused)
        turn_away(connection);
    ow_connection_changed(connection);
    return true;
}
