/* octway serve: puts the path service behind the network layer. */
#include "cli/cli.h"
#include "net/server.h"
#include "service/keeper.h"
#include "service/service.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    MAX_WORKERS = 1024,
    /* For files, the loop itself, and connections that are being turned away. */
    SPARE_DESCRIPTORS = 64,
};

typedef struct serving {
    const char *address;
    uint64_t workers;
    word_list settings;
    bool log_paths;
    ow_limits limits;
    char limit_flags[OW_LIMIT_COUNT][32];

    ow_log *log;
    ow_service service;
    ow_server *server;
    ow_keeper *keeper;
    uv_signal_t signals[3];
} serving;

static void add_limit_flags(serving *s, command *c)
{
    for (size_t i = 0; i < OW_LIMIT_COUNT; i++) {
        const ow_limit *limit = &ow_limit_table[i];
        char *name = s->limit_flags[i];
        snprintf(name, sizeof s->limit_flags[i], "%s", limit->name);
        for (char *gap; (gap = strchr(name, '_'));)
            *gap = '-';
        add_flag(c, (flag){name, "N", limit->meaning, read_count,
                           (char *)&s->limits + limit->offset, limit->least, limit->most});
    }
}

/* Out of descriptors, libuv drops new connections without a word, so our limit must come first. */
static void fit_descriptor_limit(ow_limits *limits, ow_log *log)
{
    struct rlimit files;
    rlim_t wanted = limits->connections + SPARE_DESCRIPTORS;
    if (getrlimit(RLIMIT_NOFILE, &files) || files.rlim_cur >= wanted)
        return;
    struct rlimit raised = {OW_MIN(wanted, files.rlim_max), files.rlim_max};
    rlim_t allowed = setrlimit(RLIMIT_NOFILE, &raised) ? files.rlim_cur : raised.rlim_cur;
    if (allowed == wanted)
        return;
    limits->connections = allowed > SPARE_DESCRIPTORS ? allowed - SPARE_DESCRIPTORS : 1;
    ow_log_print(log, OW_LOG_WARNING, "the limit on open files allows only %" PRIu64 " connections",
                 limits->connections);
}

static void on_signal(uv_signal_t *handle, int number)
{
    serving *s = handle->data;
    if (number == SIGHUP) {
        ow_keeper_prod(s->keeper);
        return;
    }
    ow_log_print(s->log, OW_LOG_INFO, "draining");
    ow_server_drain(s->server);
}

/* The handles stay open while draining, or a second signal would kill the process. */
static void watch_signals(serving *s, uv_loop_t *loop)
{
    static const int numbers[OW_COUNT(s->signals)] = {SIGTERM, SIGINT, SIGHUP};
    for (size_t i = 0; i < OW_COUNT(numbers); i++) {
        uv_signal_init(loop, &s->signals[i]);
        s->signals[i].data = s;
        uv_signal_start(&s->signals[i], on_signal, numbers[i]);
        uv_unref((uv_handle_t *)&s->signals[i]);
    }
}

static ow_status run_server(serving *s, ow_error *error)
{
    uv_loop_t loop;
    int failure = uv_loop_init(&loop);
    if (failure)
        return OW_FAIL(error, OW_IO, "cannot start: %s", uv_strerror(failure));
    signal(SIGPIPE, SIG_IGN);
    fit_descriptor_limit(&s->limits, s->log);
    watch_signals(s, &loop);

    ow_handler handler = ow_service_handler(&s->service);
    ow_server_options options = {s->address, (unsigned)s->workers, &s->limits, &handler};
    ow_status status = ow_server_start(&loop, &options, &s->server, error);
    if (status == OW_OK)
        ow_log_print(s->log, OW_LOG_INFO, "listening on %s with %" PRIu64 " workers",
                     ow_server_address(s->server).text, s->workers);
    uv_run(&loop, UV_RUN_DEFAULT);

    for (size_t i = 0; i < OW_COUNT(s->signals); i++)
        uv_close((uv_handle_t *)&s->signals[i], NULL);
    uv_run(&loop, UV_RUN_DEFAULT);
    uv_loop_close(&loop);
    ow_server_destroy(s->server);
    return status;
}

static ow_status serve(serving *s, const command *c, ow_error *error)
{
    OW_TRY(ow_log_open(STDERR_FILENO, OW_LOG_INFO, OW_LOG_TEXT, &s->log, error));
    s->service.path_log = s->log_paths ? s->log : NULL;
    s->service.limits = &s->limits;
    s->service.catalog = ow_catalog_create();
    if (!s->service.catalog)
        return OW_FAIL_MEMORY(error);
    signal(SIGHUP, SIG_IGN); /* until there is something to reload */
    ow_keeper_options keeping = {
        c->words,           c->word_count,       {s->settings.items, s->settings.count, s->log},
        (size_t)s->workers, s->limits.reload_ms, s->limits.grace_ms};
    OW_TRY(ow_keeper_start(s->service.catalog, &keeping, &s->keeper, error));
    return run_server(s, error);
}

int run_serve(int argc, char **argv)
{
    command c = {.usage = "serve MAPS...",
                 .about = "Loads map files and folders, then answers requests until SIGTERM.\nMaps "
                          "are reloaded when their files change, and on SIGHUP.",
                 .least_words = 1,
                 .most_words = SIZE_MAX,
                 .reads_environment = true};
    /* With two workers or more, one is always left for a second connection. */
    serving s = {.address = "127.0.0.1:7411",
                 .workers = OW_MAX(uv_available_parallelism(), 2),
                 .limits = ow_default_limits()};
    add_flag(&c, (flag){"listen", "HOST:PORT", "where to listen (127.0.0.1:7411)", read_text,
                        (void *)&s.address});
    add_flag(&c,
             (flag){"workers", "N", "threads that search", read_count, &s.workers, 1, MAX_WORKERS});
    add_flag(&c,
             ALGORITHM_FLAG("used in place of AUTO wherever it can serve", &s.service.algorithm));
    add_flag(&c, SET_FLAG(&s.settings));
    add_flag(&c, (flag){"log-paths", NULL, "log each path, with its picture", read_switch,
                        &s.log_paths});
    add_limit_flags(&s, &c);

    ow_error error;
    ow_status status = parse_command(&c, argc, argv, &error);
    if (status == OW_OK)
        status = serve(&s, &c, &error);
    ow_keeper_stop(s.keeper);
    ow_log_close(s.log);
    ow_catalog_destroy(s.service.catalog);
    free((void *)s.settings.items);
    return exit_code(status, &error, true);
}
