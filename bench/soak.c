/* soak OCTWAY MINUTES: a path server and a recorder under connection churn, reloads and bad frames.
 * Give it a binary built with ASan. It prints their memory each minute, and fails unless both end
 * cleanly, which with ASan also means that nothing leaked. */
#include "rpc/frame.h"
#include "rpc/messages.h"
#include "spawn.h"
#include "support/channel.h"
#include "support/maps.h"

enum {
    SIDE = 96,
    RELOAD_ROUNDS = 100,
    KEPT_OPEN = 16,
    REST_US = 5000,
};

typedef struct soak {
    spawned paths, recorder;
    char folder[32], map[64], builder[64], recording[64];
    ow_random random;
    ow_arena arena;
    ow_channel idle[KEPT_OPEN];
    size_t rounds, reloads;
} soak;

static uint32_t below(soak *s, uint32_t bound)
{
    return ow_random_below(&s->random, bound);
}

/* Now and then the save is a broken one. */
static void save_map(soak *s)
{
    ow_map *map = map_generated(ROOMS, SIDE, SIDE, false, &s->random);
    ow_buffer json = map_as_json(map);
    FILE *out = fopen(s->builder, "w");
    size_t size = ++s->reloads % 5 ? json.count : json.count / 2;
    if (!out || !fwrite(json.items, size, 1, out) || fclose(out) || rename(s->builder, s->map))
        give_up("cannot write the map");
    ow_buffer_free(&json);
    ow_map_release(map);
}

static void add_request(soak *s, bool recording, uint32_t id, ow_buffer *out)
{
    static const uint8_t cells[SIDE * SIDE];
    ow_cell start = {(int32_t)below(s, SIDE), (int32_t)below(s, SIDE)};
    ow_goal goal = {(int32_t)below(s, SIDE), (int32_t)below(s, SIDE)};
    ow_world world = {NULL, &(ow_patch){goal.y, start.x, 2, 2, 1}, below(s, 2)};
    uint32_t sequence = below(s, 5000);
    ow_walk_event event = {"unit",
                           {.sequence = sequence, .start_time = sequence, .speed = !below(s, 99)}};
    const ow_client_request about_paths[] = {
        {"rooms", .find = &(ow_find){world, {(ow_movement)below(s, 3)}, &start, 1, &goal, 1, true}},
        {"rooms", .reach = &(ow_reach){world, {0}, start, 12}},
        {"rooms", .put_edited = &world},
        {.put_map = &(ow_map_data){1 + below(s, SIDE), SIDE, cells}},
        {.list_maps = true}};
    const ow_client_request about_matches[] = {
        {.record = &(ow_record){"m", &event, 1}},
        {.snapshot = &(ow_snapshot){"m", true, sequence, sequence + 9}},
        {.watch = &(ow_watch){below(s, 2) ? "m" : "none", below(s, 9000)}}};
    Octway__V1__Request *request = NULL;
    ow_arena_reset(&s->arena);
    MUST(ow_request_message(&s->arena,
                            recording ? &about_matches[below(s, OW_COUNT(about_matches))]
                                      : &about_paths[below(s, OW_COUNT(about_paths))],
                            &request, &error));
    request->id = id;
    request->timeout_ms = 1 + below(s, 100);
    ow_pack(&request->base, out);
}

static void add_http(soak *s, bool recording, ow_buffer *out)
{
    static const char reach[] = "POST /v1/reach HTTP/1.1\r\nContent-Length: 37\r\n\r\n"
                                "{\"world\":{\"map\":\"rooms\"},\"maxCost\":9}";
    static const char *const requests[] = {
        "GET /metrics HTTP/1.1\r\n\r\n",
        "GET /v1/maps/rooms/path?from=1,1&to=90,90 HTTP/1.1\r\n\r\n", reach,
        "GET /v1/matches/m/events?after=0&timeout_ms=50 HTTP/1.1\r\n\r\n"};
    ow_buffer_print(out, "%s", requests[recording ? 3 * below(s, 2) : below(s, 3)]);
}

/* A third of the visitors garble or cut short what they send. They leave after reading, or with a
 * reset, or linger unread while later ones come. */
static void visit(soak *s)
{
    bool recording = !below(s, 3), http = !below(s, 4), spoiled = !below(s, 3);
    const spawned *server = recording ? &s->recorder : &s->paths;
    ow_channel channel;
    MUST(ow_channel_open(&channel, http ? server->http : server->address, 60000, &error));
    ow_buffer *out = &channel.output;
    uint32_t count = 1 + below(s, 6);
    for (uint32_t id = 1; id <= count; id++) {
        if (http)
            add_http(s, recording, out);
        else
            add_request(s, recording, id, out);
    }
    if (spoiled && below(s, 2))
        out->count = below(s, (uint32_t)out->count);
    else if (spoiled && !recording)
        out->items[below(s, (uint32_t)out->count)] = (uint8_t)below(s, 256);
    else if (spoiled)
        out->items[below(s, OW_FRAME_HEADER)] = 0xff;
    ow_channel_flush(&channel, NULL);

    enum {
        READS,
        RESETS,
        LINGERS
    } manner = below(s, LINGERS + 1);
    const Octway__V1__Response *response = NULL;
    for (uint32_t i = 0; manner == READS && !spoiled && !http && i < count; i++)
        MUST(ow_channel_receive(&channel, &response, &error));
    ow_channel *idle = &s->idle[s->rounds % KEPT_OPEN];
    if (manner == READS) {
        ow_channel_close(&channel);
    } else if (manner == RESETS) {
        ow_channel_reset(&channel);
    } else {
        ow_channel_close(idle);
        *idle = channel;
    }
}

static void pass_on_findings(const spawned *server)
{
    char text[4096];
    for (ssize_t size; (size = read(server->log, text, sizeof text - 1)) > 0;) {
        text[size] = '\0';
        if (strstr(text, "Sanitizer") || strstr(text, "runtime error") || strstr(text, " 0x"))
            fputs(text, stderr);
    }
}

#define FLAGS "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0", "--frame-ms", "200", NULL

int main(int argc, char **argv)
{
    static soak s = {.folder = "/tmp/octway-soak-XXXXXX", .random = {1}};
    if (argc != 3 || !mkdtemp(s.folder))
        give_up("usage: soak OCTWAY MINUTES");
    snprintf(s.map, sizeof s.map, "%s/rooms.json", s.folder);
    snprintf(s.builder, sizeof s.builder, "%s/draft", s.folder);
    snprintf(s.recording, sizeof s.recording, "%s/soak.db", s.folder);
    for (size_t i = 0; i < KEPT_OPEN; i++)
        s.idle[i].socket = -1;
    save_map(&s);
    /* ASan holds on to freed memory, by default far more than the server uses. */
    setenv("ASAN_OPTIONS", "quarantine_size_mb=8", 0);
    setenv("UBSAN_OPTIONS", "halt_on_error=1:print_stacktrace=1", 0);
    s.paths =
        spawn_server((const char *[]){argv[1], "serve", s.map, "--log-paths", "--reload-ms", "50",
                                      "--grace-ms", "500", "--cache-bytes", "2000000", FLAGS});
    s.recorder = spawn_server((const char *[]){argv[1], "observe", s.recording, FLAGS});

    printf("| minute | connections | saves | serve, MB | observe, MB |\n");
    uint64_t began_ns = ow_now_ns();
    for (int minute = 1; minute <= strtol(argv[2], NULL, 10); minute++) {
        for (; seconds_since(began_ns) < 60 * minute; usleep(REST_US)) {
            pass_on_findings(&s.paths);
            pass_on_findings(&s.recorder);
            visit(&s);
            if (++s.rounds % RELOAD_ROUNDS == 0)
                save_map(&s);
        }
        printf("| %d | %zu | %zu | %.1f | %.1f |\n", minute, s.rounds, s.reloads,
               megabytes(&s.paths, "VmRSS:"), megabytes(&s.recorder, "VmRSS:"));
        fflush(stdout);
    }
    for (size_t i = 0; i < KEPT_OPEN; i++)
        ow_channel_close(&s.idle[i]);
    bool clean = stop_spawned(&s.paths);
    clean &= stop_spawned(&s.recorder);
    remove(s.map);
    remove(s.recording);
    remove(s.folder);
    printf(clean ? "both ended cleanly\n" : "a server did not end cleanly\n");
    return !clean;
}
