/* octway explain: asks again what an entry of the server's log asked, and draws the answer. */
#include "cli/check_case.h"
#include "cli/query.h"
#include "formats/write/path_text.h"
#include "path/cell.h"
#include "rpc/messages.h"
#include "service/describe.h"
#include "service/path_log/read.h"

#include <inttypes.h>
#include <string.h>

typedef struct explain_command {
    query query;
    const char *map, *save;
    uint64_t number;
    ow_logged logged;
    cJSON *saved;
} explain_command;

static bool is_check(const explain_command *x)
{
    return x->logged.request.operation_case == OCTWAY__V1__REQUEST__OPERATION_CHECK;
}

static ow_status read_entry(explain_command *x, const char *file, ow_error *error)
{
    ow_buffer bytes = {0};
    ow_status status = read_input(file, &bytes, error);
    if (status == OW_OK)
        status = ow_logged_read(bytes.items, bytes.count, (size_t)x->number, &x->query.engine.arena,
                                &x->logged, error);
    if (status != OW_OK)
        ow_error_prefix(error, "%s: ", ow_quote(file).text);
    ow_buffer_free(&bytes);
    return status;
}

static ow_status fetch_map(query *q, ow_error *error)
{
    ow_world world = engine_world(&q->engine);
    return engine_get_map(&q->engine, &world, &q->drawn, error);
}

/* The version that answered, if the server still holds it, and otherwise the current one. */
static ow_status open_logged_version(explain_command *x, ow_error *error)
{
    engine *e = &x->query.engine;
    OW_TRY(engine_open(e, x->logged.map, error));
    if (strcmp(e->served.hash, x->logged.hash) != 0) {
        e->served.name = x->logged.hash;
        ow_status status = fetch_map(&x->query, error);
        if (status != OW_UNKNOWN_VERSION)
            return status;
        e->served.name = x->logged.map;
    }
    return fetch_map(&x->query, error);
}

static ow_status open_map(explain_command *x, ow_error *error)
{
    engine *e = &x->query.engine;
    const Octway__V1__MapData *data = ow_world_of(&x->logged.request)->data;
    if (data)
        OW_TRY(engine_open_data(e, data, error));
    else if (x->map)
        OW_TRY(engine_open(e, x->map, error));
    else if (e->server)
        return open_logged_version(x, error);
    else
        return OW_FAIL(error, OW_INVALID,
                       "the entry is on the map \"%s\"\n  try --map FILE, or --server HOST:PORT",
                       ow_quote(x->logged.map).text);
    return fetch_map(&x->query, error);
}

static void write_heading(explain_command *x)
{
    const ow_logged *logged = &x->logged;
    ow_buffer *out = &x->query.out;
    ow_buffer_print(out, "%s on \"%s\"", is_check(x) ? "check" : "path",
                    ow_quote(logged->map).text);
    if (*logged->tag)
        ow_buffer_print(out, " for \"%s\"", ow_quote(logged->tag).text);
    ow_buffer_print(out, " at %s\n", ow_quote(logged->time).text);
    if (strcmp(logged->hash, ow_map_hash(x->query.drawn)) != 0)
        ow_buffer_print(out, "note: it was asked on another version of the map, %s\n",
                        ow_quote(logged->hash).text);
    if (logged->cut_starts)
        ow_buffer_print(out,
                        "note: its other starts were cut, so equally short moves may differ\n");
}

static void draw(explain_command *x, const ow_path *path, const uint32_t *legal_steps)
{
    query *q = &x->query;
    ow_picture picture = {{q->drawn}, path, x->logged.y_axis, .legal_steps = legal_steps};
    if (ow_picture_add_request(&picture, &x->logged.request, &q->engine.arena))
        ow_write_picture(&q->out, &picture);
    else
        q->out.failed = true;
}

static void write_route(explain_command *x, const char *label, const char *outcome,
                        const double *cost, const ow_path *path)
{
    ow_buffer *out = &x->query.out;
    ow_buffer_print(out, "%s: %s", label, ow_quote(outcome).text);
    if (cost)
        ow_buffer_print(out, ", cost %.6f", *cost);
    if (path && path->steps) {
        ow_buffer_print(out, ", ");
        ow_write_steps(out, path, x->logged.y_axis);
    }
    ow_buffer_print(out, "\n");
    ow_cell start = x->logged.path.start;
    draw(x, path ? path : &(ow_path){start, start}, NULL);
}

static bool is_as_logged(const ow_logged *logged, const ow_route *route)
{
    if (strcmp(logged->result, ow_outcome_name(route->outcome)) != 0 ||
        logged->has_cost != route->has_path)
        return false;
    return (!logged->has_cost || same_cost(logged->cost, route->cost)) &&
           (!logged->has_path || ow_same_path(&logged->path, &route->path));
}

/* A case has one start, so it is asked by itself, as "octway test" will ask it. */
static ow_status describe_case(explain_command *x, ow_error *error)
{
    engine *e = &x->query.engine;
    Octway__V1__Request request = x->logged.request;
    Octway__V1__Find alone = *request.find;
    alone.starts += x->logged.index;
    alone.n_starts = 1;
    request.find = &alone;
    const ow_client_reply *reply = NULL;
    OW_TRY(engine_ask_on_map(e, &request, &reply, error));
    ow_served_map map = {x->logged.map, ow_map_hash(x->query.drawn),
                         *ow_map_contents(x->query.drawn)};
    return ow_describe_found(&(ow_found){&map, &alone, x->logged.path.start, reply->routes},
                             x->saved, error);
}

/* A map with a name has the index of its settings, and one that was put has its request's. */
static ow_status build_index(explain_command *x, bool was_put, ow_error *error)
{
    engine *e = &x->query.engine;
    if (!was_put || e->server)
        return engine_build_index(e, error);
    const Octway__V1__Agent *given = x->logged.request.find->agent;
    ow_agent agent = given ? ow_unpack_agent(&e->arena, given) : (ow_agent){0};
    if (e->arena.failed)
        return OW_FAIL_MEMORY(error);
    return ow_index_create(e->entry->map, &(ow_index_options){&agent, 1}, &e->entry->index, error);
}

static ow_status explain_route(explain_command *x, ow_error *error)
{
    engine *e = &x->query.engine;
    ow_logged *logged = &x->logged;
    /* A server indexes each map that has a name, and even a search may take its heuristic from the
     * index. But a case gets one only if the index answers it. */
    bool was_put = !strcmp(logged->map, logged->hash);
    bool indexed = !was_put || ow_world_of(&logged->request)->indexed;
    bool by_index = !strcmp(logged->algorithm, ow_algorithm_name(OW_INDEX)) ||
                    (ow_algorithm)logged->request.find->algorithm == OW_INDEX;
    if (indexed && by_index)
        OW_TRY(build_index(x, was_put, error));
    if (x->saved)
        OW_TRY(describe_case(x, error));
    if (indexed && !by_index)
        OW_TRY(build_index(x, was_put, error));

    const ow_client_reply *reply = NULL;
    OW_TRY(engine_ask_on_map(e, &logged->request, &reply, error));
    const ow_route *route = &reply->routes[logged->index];
    x->query.yes = is_as_logged(logged, route);
    if (!x->query.yes)
        write_route(x, "logged", logged->result, logged->has_cost ? &logged->cost : NULL,
                    logged->has_path ? &logged->path : NULL);
    write_route(x, x->query.yes ? "as logged" : "now", ow_outcome_name(route->outcome),
                route->has_path ? &route->cost : NULL, route->has_path ? &route->path : NULL);
    return OW_OK;
}

static ow_status explain_verdict(explain_command *x, ow_error *error)
{
    query *q = &x->query;
    ow_logged *logged = &x->logged;
    const ow_client_reply *reply = NULL;
    OW_TRY(engine_ask_on_map(&q->engine, &logged->request, &reply, error));
    const ow_verdict *verdict = reply->verdicts;
    bool same = !strcmp(logged->result, ow_fault_name(verdict->fault)) &&
                logged->legal_steps == verdict->steps;
    if (!same)
        ow_buffer_print(&q->out, "logged: %s, after %" PRIu32 " legal steps\n",
                        ow_quote(logged->result).text, logged->legal_steps);
    ow_buffer_print(&q->out, "%s: ", same ? "as logged" : "now");

    ow_path path = ow_unpack_path(logged->request.check->paths[0]);
    ow_error flaw;
    if (ow_path_check(&path, &flaw) == OW_OK) {
        write_verdict(q, verdict, &path);
        draw(x, &path, q->yes ? NULL : &verdict->steps);
    } else {
        ow_buffer_print(&q->out, "malformed: %s\n", flaw.message);
    }
    q->yes = same;
    if (!x->saved)
        return OW_OK;
    cJSON *map = ow_json_section(x->saved, "map");
    if (!ow_json_set(map, "name", cJSON_CreateString(logged->map)) ||
        !ow_json_set(map, "hash", cJSON_CreateString(ow_map_hash(q->drawn))))
        return OW_FAIL_MEMORY(error);
    return write_check_case(logged->request.check, verdict, x->saved, error);
}

static ow_status save_case(explain_command *x, ow_error *error)
{
    const engine *e = &x->query.engine;
    bool from_file = !e->server && !ow_world_of(&x->logged.request)->data;
    if (from_file && !name_map_file(e, x->map, x->saved))
        return OW_FAIL_MEMORY(error);
    OW_TRY(create_case(x->save, x->saved, error));
    ow_buffer_print(&x->query.out, "saved %s\n", ow_quote(x->save).text);
    return OW_OK;
}

static ow_status explain(explain_command *x, const char *file, ow_error *error)
{
    x->saved = x->save ? cJSON_CreateObject() : NULL;
    if (x->save && !x->saved)
        return OW_FAIL_MEMORY(error);
    OW_TRY(read_entry(x, file, error));
    OW_TRY(open_map(x, error));
    write_heading(x);
    OW_TRY(is_check(x) ? explain_verdict(x, error) : explain_route(x, error));
    return x->save ? save_case(x, error) : OW_OK;
}

int run_explain(int argc, char **argv)
{
    command c = {.usage = "explain FILE",
                 .about = "FILE holds an entry of \"serve --log-paths\", and - is standard input.\n"
                          "Asks the same again and draws it. Exits 1 if the answer has changed.",
                 .least_words = 1,
                 .most_words = 1};
    explain_command x = {0};
    add_flag(&c, (flag){"map", "MAP", "needed without --server, which has the entry's own",
                        read_text, (void *)&x.map});
    add_flag(&c, (flag){"entry", "N", "which one, from 1, if the file holds several", read_count,
                        &x.number, 1, UINT32_MAX});
    add_flag(&c, (flag){"save", "CASE", "write it to a new file, as a case for \"octway test\"",
                        read_text, (void *)&x.save});
    engine_add_flags(&x.query.engine, &c);

    ow_error error;
    ow_status status = parse_command(&c, argc, argv, &error);
    if (status == OW_OK)
        status = explain(&x, c.words[0], &error);
    cJSON_Delete(x.saved);
    return finish_query(&x.query, status, &error);
}
