/* The HTTP listener and its thread. We run libmicrohttpd's loop ourselves, so that every call into
 * it is on one thread, and so that deadline.c can end slow requests between its turns. */
#include "net/http/daemon.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

enum {
    /* When stopping, the last replies get this long to be sent. */
    LAST_REPLIES_MS = 1000,
    BACKLOG = 1024,
};

static void take_turn(ow_http *http)
{
    MHD_UNSIGNED_LONG_LONG wait_ms = UINT64_MAX;
    MHD_get_timeout(http->daemon, &wait_ms);
    uint64_t late_ms = ow_http_close_late(http), sweep_ms = ow_http_sweep(http);
    struct pollfd sources[] = {
        {MHD_get_daemon_info(http->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd, POLLIN, 0},
        {http->wakeup, POLLIN, 0}};
    poll(sources, OW_COUNT(sources), (int)OW_MIN(OW_MIN(late_ms, sweep_ms), wait_ms));

    eventfd_t wakeups = 0;
    if (sources[1].revents)
        eventfd_read(http->wakeup, &wakeups);
    ow_http_resume_returned(http);
    MHD_run(http->daemon);
}

static void *serve_until_stopped(void *context)
{
    ow_http *http = context;
    while (!atomic_load(&http->thread.stopping))
        take_turn(http);
    uint64_t until_ns = ow_now_ns() + LAST_REPLIES_MS * OW_NS_PER_MS;
    while (http->posted_count || (!ow_list_is_alone(&http->requests) && ow_now_ns() < until_ns))
        take_turn(http);
    return NULL;
}

static ow_status open_listener(ow_http *http, int *listener, ow_error *error)
{
    const ow_access *access = http->options.server->access;
    struct sockaddr_storage address = {0};
    struct sockaddr *plain = (struct sockaddr *)&address;
    socklen_t size = sizeof address;
    int on = 1;
    OW_TRY(ow_access_resolve(access, http->options.address, &address, error));
    *listener = socket(address.ss_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (*listener < 0 || setsockopt(*listener, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) ||
        bind(*listener, plain, size) || listen(*listener, BACKLOG) ||
        getsockname(*listener, plain, &size))
        return OW_FAIL(error, OW_IO, "cannot listen on %s: %s",
                       ow_quote(http->options.address).text, uv_strerror(-errno));
    http->address = ow_address_format(plain, size);
    http->local_only = !access->tokens.count && ow_address_is_loopback(plain);
    return OW_OK;
}

static ow_status start_daemon(ow_http *http, ow_error *error)
{
    int listener = -1;
    ow_status status = open_listener(http, &listener, error);
    /* The timeout is for a peer that does not read, and so must come after our own deadline. */
    unsigned timeout_s = (unsigned)(http->limits->frame_ms / 1000 + 2);
    if (status == OW_OK)
        http->daemon = MHD_start_daemon(
            MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL, ow_http_request_advance, http,
            MHD_OPTION_LISTEN_SOCKET, listener, MHD_OPTION_CONNECTION_TIMEOUT, timeout_s,
            MHD_OPTION_CONNECTION_LIMIT,
            (unsigned)http->limits->http_connections + OW_HTTP_SPARE_CONNECTIONS,
            MHD_OPTION_NOTIFY_CONNECTION, ow_http_on_connection, http, MHD_OPTION_URI_LOG_CALLBACK,
            ow_http_on_request_line, http, MHD_OPTION_NOTIFY_COMPLETED, ow_http_request_end, http,
            MHD_OPTION_END);
    if (!http->daemon && listener >= 0)
        close(listener);
    OW_TRY(status);
    if (http->wakeup < 0 || !http->daemon)
        return OW_FAIL(error, OW_IO, "cannot start the HTTP server");
    return ow_thread_start(&http->thread, serve_until_stopped, http, "the HTTP server", error);
}

ow_status ow_http_start(const ow_http_options *options, ow_http **http, ow_error *error)
{
    ow_http *made = *http = malloc(sizeof *made);
    if (!made)
        return OW_FAIL_MEMORY(error);
    *made = (ow_http){*options, options->server->limits, options->server->metrics,
                      options->server->memory, .wakeup = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)};
    ow_list_init(&made->returned);
    ow_list_init(&made->receiving);
    ow_list_init(&made->requests);
    return start_daemon(made, error);
}

ow_address_text ow_http_address(const ow_http *http)
{
    return http->address;
}

void ow_http_stop(ow_http *http)
{
    if (!http)
        return;
    /* The thread sleeps in poll(), and not on its condition. */
    http->thread.stopping = true;
    eventfd_write(http->wakeup, 1);
    ow_thread_stop(&http->thread);
    if (http->daemon)
        MHD_stop_daemon(http->daemon);
    if (http->wakeup >= 0)
        close(http->wakeup);
    free(http);
}
