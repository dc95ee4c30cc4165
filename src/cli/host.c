/* Running a server: its flags, its start, its signals and its end. */
#include "cli/host.h"

#include "platform/allocator.h"
#include "platform/processors.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <unistd.h>

enum {
    MAX_WORKERS = 1024,
    /* For files, the loops themselves, and connections that are being turned away. */
    SPARE_DESCRIPTORS = 128,
};

static void add_limit_flags(host *h, command *c)
{
    for (size_t i = 0; i < OW_LIMIT_COUNT; i++) {
        const ow_limit *limit = &ow_limit_table[i];
        char *name = h->limit_flags[i];
        snprintf(name, sizeof h->limit_flags[i], "%s", limit->name);
        for (char *gap; (gap = strchr(name, '_'));)
            *gap = '-';
        add_flag(c, (flag){name, "N", limit->meaning, read_count,
                           (char *)&h->limits + limit->offset, limit->least, limit->most});
    }
}

void host_init(host *h, command *c, const char *address)
{
    h->address = address;
    h->service.role = &ow_path_role;
    /* With two workers or more, one is always left for a second connection. */
    h->workers = OW_MAX(ow_usable_processors(), 2);
    h->log_level = OW_LOG_INFO;
    h->limits = ow_default_limits();
    c->reads_environment = true;
    add_flag(c, (flag){"listen", "HOST:PORT", "where to listen", read_text, (void *)&h->address});
    add_flag(c, (flag){"http", "HOST:PORT", "serve JSON, metrics and the console there", read_text,
                       (void *)&h->http_address});
    add_flag(c, TOKEN_FLAG("let in only those with a token from this file", &h->token_file));
    add_flag(c, (flag){"no-auth", NULL, "listen beyond loopback with no token", read_switch,
                       &h->access.open});
    add_flag(
        c, (flag){"workers", "N", "threads that answer", read_count, &h->workers, 1, MAX_WORKERS});
    add_flag(c, SET_FLAG(&h->settings));
    add_flag(c, (flag){"keep-going", NULL, "start even if some maps are refused, and log those",
                       read_switch, &h->keep_going});
    add_flag(c, (flag){"log-level", OW_LOG_LEVEL_NAMES, "the least that is logged", read_choice,
                       &h->log_level});
    add_flag(c, (flag){"log-format", OW_LOG_FORMAT_NAMES, "json is an object on each line",
                       read_choice, &h->log_format});
    add_limit_flags(h, c);
}

/* Out of descriptors, libuv drops new connections without a word, so our limits must come first. */
static void fit_descriptor_limit(host *h)
{
    ow_limits *limits = &h->limits;
    struct rlimit files;
    uint64_t for_http = h->http_address ? limits->http_connections : 0;
    rlim_t wanted = limits->connections + for_http + SPARE_DESCRIPTORS;
    if (getrlimit(RLIMIT_NOFILE, &files) || files.rlim_cur >= wanted)
        return;
    struct rlimit raised = {OW_MIN(wanted, files.rlim_max), files.rlim_max};
    rlim_t allowed = setrlimit(RLIMIT_NOFILE, &raised) ? files.rlim_cur : raised.rlim_cur;
    if (allowed == wanted)
        return;
    uint64_t room = allowed - OW_MIN(allowed, SPARE_DESCRIPTORS);
    for_http = for_http * room / (limits->connections + for_http);
    limits->http_connections = h->http_address ? OW_MAX(for_http, 1) : limits->http_connections;
    limits->connections = OW_MAX(room - for_http, 1);
    ow_log_print(h->log, OW_LOG_WARNING,
                 "the limit on open files allows only %" PRIu64 " connections",
                 limits->connections);
}

static ow_status open_http(host *h, const ow_endpoint *endpoints, ow_error *error)
{
    const ow_endpoint *tables[OW_COUNT(h->tables)] = {endpoints, ow_map_endpoints,
                                                      ow_status_endpoints, ow_console_endpoints};
    memcpy((void *)h->tables, (void *)tables, sizeof tables);
    h->site =
        (ow_site){&h->service, &h->metrics, &h->memory, {h->settings.items, h->settings.count}};
    ow_http_options options = {h->http_address, &h->options, h->tables, &h->site,
                               ow_web_write_error};
    OW_TRY(ow_http_start(&options, &h->http, error));
    ow_log_print(h->log, OW_LOG_INFO, "http on http://%s", ow_http_address(h->http).text);
    return OW_OK;
}

/* Handles SIGTERM and SIGINT until the server listens, when there is nothing to finish. The default
 * action would do, but a container's first process is exempt from that, and would lose the
 * signal. */
static void end_at_once(int signal_number)
{
    (void)signal_number;
    _exit(EXIT_DONE);
}

ow_status host_open(host *h, ow_error *error)
{
    signal(SIGTERM, end_at_once);
    signal(SIGINT, end_at_once);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGHUP, SIG_IGN); /* until there is something to reload */
    OW_TRY(ow_log_open(STDERR_FILENO, h->log_level, h->log_format, &h->log, error));
    if (h->http_address && !*h->http_address)
        h->http_address = NULL;
    if (h->token_file && h->access.open)
        return OW_FAIL(error, OW_INVALID, "give --token-file or --no-auth, and not both");
    if (h->token_file)
        OW_TRY(ow_access_read_tokens(&h->access, h->token_file, error));
    /* So that a wrong address is told now, and not after the maps have loaded. */
    OW_TRY(ow_access_resolve(&h->access, h->address, &(struct sockaddr_storage){0}, error));
    fit_descriptor_limit(h);

    ow_map_large_blocks();
    ow_memory_init(&h->memory, &h->limits);
    OW_TRY(ow_scratches_start(&h->scratches, &h->memory.scratch, error));

    h->service.scratches = &h->scratches;
    h->service.limits = &h->limits;
    h->service.log = h->log;
    h->service.catalog = ow_catalog_create();
    if (!h->service.catalog)
        return OW_FAIL_MEMORY(error);
    h->handler = ow_service_handler(&h->service);
    ow_task_queue_init(&h->task_queue);
    h->options = (ow_server_options){h->address, (unsigned)h->workers, &h->limits,     &h->handler,
                                     &h->access, &h->metrics,          &h->task_queue, &h->memory};
    return OW_OK;
}

static void on_drain_delay(uv_timer_t *timer)
{
    host *h = timer->data;
    ow_server_drain(h->server);
    if (h->service.role->drain)
        h->service.role->drain(h->service.role->context);
}

static void on_signal(uv_poll_t *handle, int failure, int events)
{
    (void)failure, (void)events;
    host *h = handle->data;
    struct signalfd_siginfo received;
    if (read(h->signals, &received, sizeof received) != sizeof received)
        return;
    if (received.ssi_signo == SIGHUP) {
        if (h->watcher)
            ow_watcher_trigger(h->watcher);
        return;
    }
    bool again = atomic_exchange(&h->metrics.draining, true);
    if (!again)
        ow_log_print(h->log, OW_LOG_INFO, "draining");
    if (again || !h->limits.drain_delay_ms)
        on_drain_delay(&h->drain_delay);
    else
        uv_timer_start(&h->drain_delay, on_drain_delay, h->limits.drain_delay_ms, 0);
}

/* A signalfd for the signals that the server handles. They stay blocked to the end, so that a
 * second one cannot cut the drain short. */
static int open_signals(void)
{
    sigset_t wanted;
    sigemptyset(&wanted);
    sigaddset(&wanted, SIGTERM);
    sigaddset(&wanted, SIGINT);
    sigaddset(&wanted, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &wanted, NULL);
    signal(SIGHUP, SIG_DFL);
    return signalfd(-1, &wanted, SFD_NONBLOCK | SFD_CLOEXEC);
}

static void watch_signals(host *h, uv_loop_t *loop)
{
    uv_poll_init(loop, &h->signalled, h->signals);
    h->signalled.data = h;
    uv_poll_start(&h->signalled, UV_READABLE, on_signal);
    uv_unref((uv_handle_t *)&h->signalled);
    uv_timer_init(loop, &h->drain_delay);
    h->drain_delay.data = h;
    uv_unref((uv_handle_t *)&h->drain_delay);
}

static ow_status run_loop(host *h, ow_error *error)
{
    uv_loop_t loop;
    h->signals = open_signals();
    int failure = h->signals < 0 ? -errno : uv_loop_init(&loop);
    if (failure)
        return OW_FAIL(error, OW_IO, "cannot start: %s", uv_strerror(failure));
    watch_signals(h, &loop);
    ow_status status = ow_server_start(&loop, &h->options, &h->server, error);
    h->metrics.started = status == OW_OK;
    if (status == OW_OK)
        ow_log_print(h->log, OW_LOG_INFO, "listening on %s with %" PRIu64 " workers",
                     ow_server_address(h->server).text, h->workers);
    uv_run(&loop, UV_RUN_DEFAULT);

    uv_close((uv_handle_t *)&h->signalled, NULL);
    uv_close((uv_handle_t *)&h->drain_delay, NULL);
    uv_run(&loop, UV_RUN_DEFAULT);
    uv_loop_close(&loop);
    close(h->signals);
    return status;
}

static ow_status open_maps(host *h, char *const *maps, size_t map_count, ow_error *error)
{
    ow_reloader_options options = {maps,
                                   map_count,
                                   {h->settings.items, h->settings.count, h->log},
                                   OW_MAX((size_t)h->workers, 2),
                                   h->limits.grace_ms,
                                   &h->metrics,
                                   h->limits.retired_bytes,
                                   h->keep_going};
    OW_TRY(ow_reloader_create(h->service.catalog, &options, &h->reloader, error));
    return ow_watcher_start(h->reloader, h->limits.reload_ms, &h->watcher, error);
}

ow_status host_run(host *h, const ow_endpoint *endpoints, char *const *maps, size_t map_count,
                   ow_error *error)
{
    if (h->http_address)
        OW_TRY(open_http(h, endpoints, error));
    if (map_count)
        OW_TRY(open_maps(h, maps, map_count, error));
    ow_status status = run_loop(h, error);
    ow_server_destroy(h->server);
    return status;
}

void host_stop(host *h)
{
    ow_http_stop(h->http);
    ow_watcher_stop(h->watcher);
    h->http = NULL;
    h->watcher = NULL;
}

int host_close(host *h, ow_status status, const ow_error *error)
{
    host_stop(h);
    bool logged = h->log && status != OW_OK;
    if (logged)
        ow_log_print(h->log, OW_LOG_ERROR, "%s", error->message);
    ow_log_close(h->log);
    ow_scratches_stop(&h->scratches);
    int code = logged ? EXIT_BAD_INPUT : exit_code(status, error, true);
    /* A load has nothing to save, and reading a large file could outlast drain_ms. */
    if (ow_reloader_is_loading(h->reloader))
        _exit(code);
    ow_reloader_destroy(h->reloader);
    ow_catalog_destroy(h->service.catalog);
    ow_access_free(&h->access);
    free((void *)h->settings.items);
    return code;
}
