/* The thread that answered only copies: the packed request, the packed path and the cells under the
 * picture. The log's thread unpacks, draws and formats them. So a waiting entry holds no map, and a
 * field that a request gains is logged with no code here. */
#include "service/path_log/write.h"

#include "formats/write/path_text.h"
#include "formats/write/picture.h"
#include "path/turns.h"
#include "rpc/json.h"
#include "service/describe.h"

#include <stdio.h>
#include <string.h>

enum {
    PICTURE_WIDTH = 80,
    PICTURE_HEIGHT = 40,
    /* Starts share their search, so it takes them all to get the same moves again. But every entry
     * repeats them, which grows with the square of their number. */
    MOST_LOGGED_STARTS = 256,
};

/* What an entry says of a route or a verdict. */
typedef struct summary {
    bool is_check;
    const char *result; /* the name of the outcome or fault */
    const char *algorithm;
    ow_cell start, end;
    ow_goal goal;
    uint32_t legal_steps; /* of a Check */
    double cost;
    bool has_path; /* one that is well formed */
    bool cut_starts;
} summary;

typedef struct path_entry {
    ow_log_entry entry;
    summary summary;
    ow_y_axis y_axis;
    ow_grid grid;
    size_t unpack_bytes;
    /* These point into the rest of the entry's allocation. */
    const char *map, *hash, *tag;
    ProtobufCBinaryData request, path; /* with no data if they were cut */
    const ow_backdrop *backdrop;
} path_entry;

/* An entry's messages, on the log's thread. Each is NULL if it was cut, or memory ran out. */
typedef struct unpacked {
    ow_arena request_arena, path_arena;
    Octway__V1__Request *request;
    Octway__V1__GridPath *path;
} unpacked;

static void write_cell(ow_log *log, const char *name, ow_cell cell)
{
    char text[32];
    snprintf(text, sizeof text, "%d,%d", cell.x, cell.y);
    ow_log_word(log, name, text);
}

static void write_head(const path_entry *e, ow_log *log)
{
    const summary *s = &e->summary;
    ow_log_text(log, "map", e->map);
    write_cell(log, "start", s->start);
    write_cell(log, "goal", (ow_cell){s->goal.x, s->goal.y});
    ow_log_word(log, s->is_check ? "fault" : "outcome", s->result);
    if (s->is_check)
        ow_log_number(log, "legal_steps", s->legal_steps);
    else
        ow_log_word(log, "algorithm", s->algorithm);
    if (s->has_path)
        write_cell(log, "end", s->end);
    if (*e->tag)
        ow_log_text(log, "tag", e->tag);
    ow_log_time(log, &e->entry);
    ow_log_word(log, "hash", e->hash);
    ow_log_word(log, "y_axis", e->y_axis == OW_Y_UP ? "up" : "down");
}

static void write_cuts(ow_log *log, bool request, bool starts, bool path)
{
    char list[32];
    snprintf(list, sizeof list, "%s%s%s", request ? ",request" : "", starts ? ",starts" : "",
             path ? ",path" : "");
    if (*list)
        ow_log_word(log, "cut", list + 1);
}

static void write_steps(const path_entry *e, const ow_path *path, ow_log *log)
{
    ow_buffer text = {0};
    ow_log_number(log, "points", (double)path->steps + 1);
    ow_log_number(log, "corners", (double)ow_count_corners(path, e->grid));
    ow_write_steps(&text, path, e->y_axis);
    ow_log_word(log, path->leg_count ? "legs" : "moves", ow_buffer_text(&text));
    ow_buffer_free(&text);
}

static ow_picture picture_of(const summary *s, const ow_path *path, ow_y_axis y_axis)
{
    return (ow_picture){.path = path,
                        .y_axis = y_axis,
                        .most_width = PICTURE_WIDTH,
                        .most_height = PICTURE_HEIGHT,
                        .goals = &s->goal,
                        .goal_count = 1,
                        .legal_steps = s->is_check && s->has_path ? &s->legal_steps : NULL};
}

static void write_picture(const path_entry *e, unpacked *u, const ow_path *path, ow_log *log)
{
    ow_picture picture = picture_of(&e->summary, path, e->y_axis);
    picture.backdrop = e->backdrop;
    ow_buffer text = {0};
    if (ow_picture_add_request(&picture, u->request, &u->request_arena)) {
        ow_write_picture(&text, &picture);
        ow_log_block(log, "picture", ow_buffer_text(&text));
    }
    ow_buffer_free(&text);
}

static void *unpack(const path_entry *e, const ProtobufCMessageDescriptor *type,
                    ProtobufCBinaryData bytes, ow_arena *arena)
{
    return bytes.data ? ow_unpack(type, bytes.data, bytes.len, arena, e->unpack_bytes) : NULL;
}

static void write_fields(ow_log_entry *entry, ow_log *log)
{
    const path_entry *e = OW_ITEM(entry, path_entry, entry);
    const summary *s = &e->summary;
    unpacked u = {0};
    u.request = unpack(e, &octway__v1__request__descriptor, e->request, &u.request_arena);
    u.path = unpack(e, &octway__v1__grid_path__descriptor, e->path, &u.path_arena);
    bool lacks_path = (s->has_path || s->is_check) && !u.path;
    if (s->is_check && u.request && u.path) {
        u.request->check->paths = &u.path;
        u.request->check->n_paths = 1;
    }
    ow_path path = s->has_path && u.path ? ow_unpack_path(u.path) : (ow_path){s->start, s->start};

    write_head(e, log);
    write_cuts(log, !u.request, s->cut_starts, lacks_path);
    if (u.request) {
        ow_buffer json = {0};
        /* The members of a oneof share their place, so `find` stands for either. */
        ow_message_to_json(&json, &u.request->find->base);
        ow_log_json(log, "request", json.failed ? "null" : ow_buffer_text(&json));
        ow_buffer_free(&json);
    }
    if (s->has_path)
        ow_log_number(log, "cost", s->cost);
    if (s->has_path && !lacks_path)
        write_steps(e, &path, log);
    /* Without its patches or its path, a picture would mislead. */
    if (u.request && !lacks_path)
        write_picture(e, &u, &path, log);
    ow_arena_free(&u.request_arena);
    ow_arena_free(&u.path_arena);
}

/* What the entries of one request share. */
typedef struct batch {
    const ow_exchange *exchange;
    ow_arena arena;
    ProtobufCBinaryData request;
} batch;

/* It has no data if the message is past the limit, or memory ran out. */
static ProtobufCBinaryData pack(const ow_exchange *exchange, const void *message, ow_arena *arena)
{
    size_t size = arena->failed ? SIZE_MAX : protobuf_c_message_get_packed_size(message);
    uint8_t *bytes = size <= exchange->limits->log_entry_bytes ? ow_arena_take(arena, size) : NULL;
    return (ProtobufCBinaryData){bytes ? protobuf_c_message_pack(message, bytes) : 0, bytes};
}

static void *put(char **at, const void *bytes, size_t size)
{
    void *copy = bytes ? memcpy(*at, bytes, size) : NULL;
    *at += size;
    return copy;
}

static void submit(const batch *b, const summary *s, const ow_path *path,
                   ProtobufCBinaryData packed)
{
    const ow_exchange *exchange = b->exchange;
    const ow_map *map = exchange->entry->map;
    const char *hash = ow_map_hash(map);
    const char *name = *exchange->entry->name ? exchange->entry->name : hash;
    ow_y_axis y_axis = ow_map_contents(map)->geometry.y_axis;
    ow_picture picture = picture_of(s, path, y_axis);
    picture.world.map = map;

    size_t backdrop_size = ow_backdrop_size(&picture);
    size_t name_size = strlen(name) + 1, tag_size = strlen(exchange->tag) + 1;
    path_entry *e = ow_log_reserve(exchange->service->log, OW_LOG_INFO,
                                   sizeof *e + backdrop_size + name_size + OW_HASH_DIGITS + 1 +
                                       tag_size + b->request.len + packed.len);
    if (!e)
        return;
    e->entry.message = s->is_check ? "check" : "path";
    e->entry.write_fields = write_fields;
    e->summary = *s;
    e->y_axis = y_axis;
    e->grid = ow_map_contents(map)->geometry.grid;
    e->unpack_bytes = exchange->limits->unpack_bytes;
    e->backdrop = ow_backdrop_copy(&picture, e + 1);
    char *at = (char *)(e + 1) + backdrop_size;
    e->map = put(&at, name, name_size);
    e->hash = put(&at, hash, OW_HASH_DIGITS + 1);
    e->tag = put(&at, exchange->tag, tag_size);
    e->request = (ProtobufCBinaryData){b->request.len, put(&at, b->request.data, b->request.len)};
    e->path = (ProtobufCBinaryData){packed.len, put(&at, packed.data, packed.len)};
    ow_log_submit(exchange->service->log, &e->entry);
}

static bool wants_tag(const ow_exchange *exchange)
{
    const ow_path_logging *logging = &exchange->service->path_logging;
    for (size_t i = 0; i < logging->tag_count; i++) {
        if (!strcmp(logging->tags[i], exchange->tag))
            return true;
    }
    return !logging->tag_count;
}

static batch begin_batch(const ow_exchange *exchange, const void *operation)
{
    Octway__V1__Request request = OCTWAY__V1__REQUEST__INIT;
    request.operation_case = (Octway__V1__Request__OperationCase)exchange->operation;
    request.find = ow_for_packing(operation);
    batch b = {exchange};
    b.request = pack(exchange, &request, &b.arena);
    return b;
}

/* The request, with those of this server's settings that decided an answer written into it. */
static Octway__V1__Find as_answered(const ow_exchange *exchange, Octway__V1__Find request,
                                    const ow_find *find, const ow_route *routes)
{
    ow_algorithm preferred = exchange->service->algorithm;
    /* A low limit also chooses the method, and cuts short the search for a partial path. */
    bool is_limit_low = exchange->limits->nodes < ow_default_limits().nodes;
    for (size_t i = 0; i < find->start_count; i++) {
        if (is_limit_low || routes[i].outcome == OW_NODE_LIMIT)
            request.max_nodes = (uint32_t)OW_MIN(find->max_nodes, UINT32_MAX);
        /* The index may give a partial path even where a request that names it is refused. */
        bool served = routes[i].algorithm == preferred &&
                      (preferred != OW_INDEX || routes[i].outcome == OW_FOUND);
        if (find->algorithm == OW_AUTO && served)
            request.algorithm = (Octway__V1__Algorithm)preferred;
    }
    return request;
}

static void log_route(const batch *b, const ow_find *find, ow_cell start, const ow_route *route)
{
    summary s = {.result = ow_outcome_name(route->outcome),
                 .algorithm = ow_algorithm_name(route->algorithm),
                 .start = start,
                 .end = route->path.goal,
                 .goal = find->goals[route->goal_index],
                 .cost = route->cost,
                 .has_path = route->has_path,
                 .cut_starts = find->start_count > MOST_LOGGED_STARTS};
    if (!route->has_path) {
        submit(b, &s, &(ow_path){start, start}, (ProtobufCBinaryData){0});
        return;
    }
    ow_arena arena = {0};
    submit(b, &s, &route->path, pack(b->exchange, ow_pack_path(&arena, &route->path), &arena));
    ow_arena_free(&arena);
}

void ow_log_routes(const ow_exchange *exchange, const Octway__V1__Find *request,
                   const ow_find *find, const ow_route *routes)
{
    bool only_failures = exchange->service->path_logging.only_failures;
    size_t first = 0;
    while (only_failures && first < find->start_count && routes[first].outcome == OW_FOUND)
        first++;
    if (first == find->start_count || !wants_tag(exchange))
        return;

    Octway__V1__Find logged = as_answered(exchange, *request, find, routes);
    if (find->start_count > MOST_LOGGED_STARTS)
        logged.n_starts = 0;
    batch b = begin_batch(exchange, &logged);
    for (size_t i = first; i < find->start_count; i++) {
        if (!only_failures || routes[i].outcome != OW_FOUND)
            log_route(&b, find, find->starts[i], &routes[i]);
    }
    ow_arena_free(&b.arena);
}

static void log_verdict(const batch *b, const Octway__V1__GridPath *message, const ow_path *path,
                        const ow_verdict *verdict)
{
    summary s = {.is_check = true,
                 .result = ow_fault_name(verdict->fault),
                 .start = path->start,
                 .end = verdict->last,
                 .goal = {path->goal.x, path->goal.y},
                 .legal_steps = verdict->steps,
                 .cost = verdict->cost,
                 .has_path = verdict->fault != OW_FAULT_MALFORMED};
    ow_arena arena = {0};
    submit(b, &s, s.has_path ? path : &(ow_path){path->start, path->start},
           pack(b->exchange, message, &arena));
    ow_arena_free(&arena);
}

void ow_log_verdicts(const ow_exchange *exchange, const Octway__V1__Check *request,
                     const ow_check *check, const ow_verdict *verdicts)
{
    size_t first = 0;
    while (first < check->path_count && verdicts[first].fault == OW_FAULT_NONE)
        first++;
    if (first == check->path_count || !wants_tag(exchange))
        return;

    /* Paths are judged one by one, so each entry needs only its own. */
    Octway__V1__Check logged = *request;
    logged.n_paths = 0;
    batch b = begin_batch(exchange, &logged);
    for (size_t i = first; i < check->path_count; i++) {
        if (verdicts[i].fault != OW_FAULT_NONE)
            log_verdict(&b, request->paths[i], &check->paths[i], &verdicts[i]);
    }
    ow_arena_free(&b.arena);
}
