/* The listener, each turn of the event loop, and draining. */
#include "net/server.h"

#include "base/error.h"
#include "net/tcp/socket.h"
#include "net/tcp/stalls.h"
#include "platform/clock.h"

#include <assert.h>
#include <stdlib.h>

enum {
    /* While there are jobs, a timer this often collects the replies that a busy worker has not
     * announced, and expires the jobs that have waited too long. */
    TICK_MS = 1,
    BACKLOG = 4096,
};

struct ow_server {
    ow_task_queue *task_queue;
    ow_jobs jobs;
    ow_on_loop on_loop;
    ow_stalls stalls;
    ow_connection_set connections;

    uv_tcp_t listener;
    uv_prepare_t before_poll;
    uv_async_t jobs_done, tasks_posted;
    uv_timer_t tick, sweep, drain_timer;
    bool accept_pending; /* memory ran out while accepting, so it is tried again */
    bool out_of_time;    /* the drain has cancelled the jobs, and closes the sockets next */
};

static void collect_jobs(ow_server *server)
{
    OW_LIST(jobs);
    ow_pool_collect(server->connections.pool, ow_now_ns(), &jobs);
    OW_LIST_EACH (link, &jobs) {
        ow_job *job = OW_ITEM(link, ow_job, link);
        if (job->task)
            ow_task_deliver(&server->jobs, job);
        else
            ow_connection_deliver(job);
    }
}

static void on_tasks_posted(uv_async_t *async)
{
    ow_server *server = async->data;
    ow_tasks_take(server->task_queue, async, &server->jobs, &server->on_loop);
}

static void on_jobs_done(uv_async_t *async)
{
    collect_jobs(async->data);
}

static void on_tick(uv_timer_t *timer)
{
    collect_jobs(timer->data);
}

static void on_sweep(uv_timer_t *timer)
{
    ow_server *server = timer->data;
    ow_stalls_sweep(&server->stalls, &server->connections);
}

static void close_handles(ow_server *server)
{
    assert(!server->jobs.count && !server->jobs.memory->large_frames.used);
    server->jobs.draining = true;
    ow_tasks_take(server->task_queue, NULL, &server->jobs, &server->on_loop);
    uv_close((uv_handle_t *)&server->tasks_posted, NULL);
    /* The workers go first, since they send `jobs_done`. */
    ow_pool_destroy(server->connections.pool);
    if (!uv_is_closing((uv_handle_t *)&server->listener))
        uv_close((uv_handle_t *)&server->listener, NULL);
    uv_close((uv_handle_t *)&server->before_poll, NULL);
    uv_close((uv_handle_t *)&server->jobs_done, NULL);
    uv_close((uv_handle_t *)&server->tick, NULL);
    uv_close((uv_handle_t *)&server->sweep, NULL);
    uv_close((uv_handle_t *)&server->drain_timer, NULL);
}

/* Runs once in each turn of the loop, so that a connection gets one write however many replies it
 * has, and the pool is locked once for all the new jobs. */
static void on_before_poll(uv_prepare_t *prepare)
{
    ow_server *server = prepare->data;
    ow_connection_set *set = &server->connections;
    if (server->accept_pending && !server->jobs.draining)
        server->accept_pending = !ow_socket_accept(&server->connections, &server->listener);
    for (ow_list *link; (link = ow_list_shift(&set->changed));)
        ow_socket_update(OW_ITEM(link, ow_connection, change));
    if (!ow_list_is_alone(&server->jobs.new_jobs))
        ow_pool_submit(server->connections.pool, &server->jobs.new_jobs);
    ow_on_loop_next_turn(&server->on_loop);
    ow_counter_set(&set->metrics->connections, set->count);
    ow_counter_set(&set->metrics->queued_requests, server->jobs.count);

    if (!server->jobs.count)
        uv_timer_stop(&server->tick);
    else if (!uv_is_active((uv_handle_t *)&server->tick))
        uv_timer_start(&server->tick, on_tick, TICK_MS, TICK_MS);
    if (server->jobs.draining && ow_list_is_alone(&server->connections.all) && !server->jobs.count)
        close_handles(server);
}

static void on_connection(uv_stream_t *listener, int failure)
{
    ow_server *server = listener->data;
    if (!failure)
        server->accept_pending = !ow_socket_accept(&server->connections, &server->listener);
}

/* Fires twice. Shortly before drain_ms it cancels the jobs, which then answer DRAINING, and at
 * drain_ms it closes the sockets. */
static void on_drain_timer(uv_timer_t *timer)
{
    ow_server *server = timer->data;
    OW_LIST_EACH (link, &server->connections.all) {
        ow_connection *connection = OW_ITEM(link, ow_connection, link);
        if (server->out_of_time)
            ow_socket_close(connection);
        else
            ow_pool_abandon(server->connections.pool, &connection->queue);
    }
    OW_LIST_EACH (link, &server->task_queue->running)
        ow_pool_abandon(server->connections.pool, &OW_ITEM(link, ow_task, link)->queue);
    server->out_of_time = true;
}

void ow_server_drain(ow_server *server)
{
    if (server->jobs.draining)
        return;
    server->jobs.draining = true;
    uv_close((uv_handle_t *)&server->listener, NULL);
    uint64_t drain_ms = server->connections.limits->drain_ms, last_part = OW_MAX(drain_ms / 10, 1);
    uv_timer_start(&server->drain_timer, on_drain_timer, drain_ms - last_part, last_part);
    ow_error notice;
    ow_error_set(&notice, OW_DRAINING,
                 "the server is stopping; send new requests to another replica");
    OW_LIST_EACH (link, &server->connections.all)
        ow_connection_notify(OW_ITEM(link, ow_connection, link), &notice);
}

static ow_status begin_serving(ow_server *server, const ow_server_options *options, ow_error *error)
{
    ow_connection_set *set = &server->connections;
    server->on_loop.scratch = set->handler->create_scratch(set->handler->context);
    if (!server->on_loop.scratch)
        return OW_FAIL_MEMORY(error);
    OW_TRY(ow_pool_create(set->handler, &server->jobs, options->workers, &server->jobs_done,
                          &set->pool, error));
    uv_prepare_start(&server->before_poll, on_before_poll);
    uv_timer_start(&server->sweep, on_sweep, OW_PACE_MS, OW_PACE_MS);

    struct sockaddr_storage address;
    OW_TRY(ow_access_resolve(options->access, options->address, &address, error));
    int failure = uv_tcp_bind(&server->listener, (struct sockaddr *)&address, 0);
    if (!failure)
        failure = uv_listen((uv_stream_t *)&server->listener, BACKLOG, on_connection);
    if (failure)
        return OW_FAIL(error, OW_IO, "cannot listen on %s: %s", ow_quote(options->address).text,
                       uv_strerror(failure));
    return OW_OK;
}

ow_status ow_server_start(uv_loop_t *loop, const ow_server_options *options, ow_server **server,
                          ow_error *error)
{
    ow_server *made = *server = calloc(1, sizeof *made);
    if (!made)
        return OW_FAIL_MEMORY(error);
    made->task_queue = options->task_queue;
    made->jobs = (ow_jobs){options->limits, options->memory};
    made->on_loop = (ow_on_loop){options->limits, options->handler};
    made->connections =
        (ow_connection_set){options->limits,  options->handler, options->access,
                            options->metrics, &made->jobs,      .on_loop = &made->on_loop};
    ow_list_init(&made->jobs.new_jobs);
    ow_list_init(&made->connections.all);
    ow_list_init(&made->connections.changed);

    int failure = uv_async_init(loop, &made->jobs_done, on_jobs_done);
    if (failure)
        return OW_FAIL(error, OW_IO, "cannot start: %s", uv_strerror(failure));
    /* Only a loop's first async handle can fail to start. */
    uv_async_init(loop, &made->tasks_posted, on_tasks_posted);
    uv_tcp_init(loop, &made->listener);
    uv_prepare_init(loop, &made->before_poll);
    uv_timer_init(loop, &made->tick);
    uv_timer_init(loop, &made->sweep);
    uv_timer_init(loop, &made->drain_timer);
    made->jobs_done.data = made->listener.data = made->before_poll.data = made;
    made->tasks_posted.data = made->tick.data = made->sweep.data = made->drain_timer.data = made;

    ow_status status = begin_serving(made, options, error);
    if (status == OW_OK)
        on_tasks_posted(&made->tasks_posted);
    else
        close_handles(made);
    return status;
}

ow_address_text ow_server_address(const ow_server *server)
{
    struct sockaddr_storage address = {0};
    int size = sizeof address;
    uv_tcp_getsockname(&server->listener, (struct sockaddr *)&address, &size);
    return ow_address_format((struct sockaddr *)&address, (socklen_t)size);
}

void ow_server_destroy(ow_server *server)
{
    if (server && server->on_loop.scratch)
        server->on_loop.handler->destroy_scratch(server->on_loop.scratch);
    free(server);
}
