/* octway test: regression cases. Each is a description that names its map. */
#include "cli/check_case.h"
#include "cli/engine/cache.h"
#include "cli/itinerary.h"
#include "cli/travel_case.h"
#include "formats/write/path_text.h"
#include "formats/write/picture.h"
#include "path/cell.h"
#include "platform/file.h"
#include "service/describe.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct suite {
    const char *map;
    engine_cache engines;
    bool update;
    size_t passed, failed, updated, unreadable;
    ow_buffer out;
} suite;

typedef struct test_case {
    suite *suite;
    const char *file;
    cJSON *json;
    ow_description *expected;
    const char *outcome;
    bool has_steps;
    bool stale; /* its path disagrees with itself, which --update mends */

    ow_arena arena;
    ow_buffer map_file;
    word_list settings;
    engine *engine;
    engine own; /* if the request brings its own map */
    Octway__V1__Find *find;
    const ow_route *route;
} test_case;

static ow_status read_expectation(test_case *t, ow_error *error)
{
    t->outcome = cJSON_GetStringValue(ow_json_get(t->json, "outcome"));
    t->has_steps = ow_description_has_steps(t->json);
    ow_status status = ow_description_from_json(t->json, t->has_steps, &t->expected, error);
    t->stale = status == OW_MALFORMED && t->suite->update;
    if (status == OW_OK && t->has_steps)
        return OW_OK;
    OW_TRY(t->stale ? ow_description_from_json(t->json, false, &t->expected, error) : status);
    bool has_goal =
        ow_json_get(t->json, "goal") || ow_json_get(ow_json_get(t->json, "request"), "goals");
    if (!ow_json_get(t->json, "start") || !has_goal)
        return OW_FAIL(error, OW_VALUE, "a case needs a start and a goal");
    return OW_OK;
}

/* Looks for the map beside the case, and then from the current folder, as `find --json` names
 * it. */
static const char *locate_map(test_case *t, const char *file)
{
    t->map_file.count = 0;
    int folder_length = *file == '/' ? 0 : (int)(ow_file_base_name(t->file) - t->file);
    ow_buffer_print(&t->map_file, "%.*s%s", folder_length, t->file, file);
    const char *beside = ow_buffer_text(&t->map_file);
    return access(beside, F_OK) && !access(file, F_OK) ? file : beside;
}

/* Among equally short paths, the index may choose another than a search does. */
static bool needs_index(const test_case *t)
{
    const char *found_by = t->expected->algorithm;
    return (ow_algorithm)t->find->algorithm == OW_INDEX ||
           (found_by && !strcmp(found_by, ow_algorithm_name(OW_INDEX)));
}

static ow_status open_named(test_case *t, engine_kind kind, ow_error *error)
{
    suite *s = t->suite;
    const char *server = s->engines.flags.server;
    const cJSON *map = ow_json_get(t->json, "map"), *set = ow_json_get(map, "set");
    const char *member = server ? "name" : "file";
    const char *named = cJSON_GetStringValue(ow_json_get(map, member));
    if (server && kind == ALL_MAPS)
        named = "";
    if (!named && !s->map)
        return OW_FAIL(error, OW_VALUE, "it has no map.%s\n  try --map", member);
    if (set && !cJSON_IsArray(set))
        return OW_FAIL(error, OW_VALUE, "map.set: expected a list such as [\"y=up\"]");

    t->settings.count = 0;
    for (const cJSON *item = set && !server ? set->child : NULL; item; item = item->next) {
        if (!OW_PUSH(&t->settings, cJSON_IsString(item) ? item->valuestring : ""))
            return OW_FAIL_MEMORY(error);
    }
    if (s->map)
        named = s->map;
    else if (!server)
        named = locate_map(t, named);
    return engine_cache_get(&s->engines, named, &t->settings, kind, &t->engine, error);
}

static ow_status open_map(test_case *t, const Octway__V1__World *world, bool indexed,
                          ow_error *error)
{
    if (world->data)
        return engine_open_data(t->engine = &t->own, world->data, error);
    return open_named(t, indexed ? INDEXED_MAP : ONE_MAP, error);
}

static ow_status ask(test_case *t, bool indexed, ow_error *error)
{
    OW_TRY(open_map(t, t->find->world, indexed, error));
    if (t->suite->update)
        OW_TRY(engine_learn_grid(t->engine, error));
    const ow_description *d = t->expected;

    ow_goal goal = {d->path.goal.x, d->path.goal.y};
    Octway__V1__Request *request = ow_request_find(
        &t->arena, t->engine->served.name,
        &(ow_find){.starts = &d->path.start, .start_count = 1, .goals = &goal, .goal_count = 1});
    if (!request)
        return OW_FAIL_MEMORY(error);
    Octway__V1__Find *plain = request->find, *find = request->find = t->find;
    find->starts = plain->starts;
    find->n_starts = 1;
    find->goals = find->n_goals ? find->goals : plain->goals;
    find->n_goals = OW_MAX(find->n_goals, 1);

    const ow_client_reply *reply = NULL;
    OW_TRY(engine_ask_on_map(t->engine, request, &reply, error));
    t->route = reply->routes;
    return OW_OK;
}

/* How the route differs from the case, or NULL. */
static const char *difference(const test_case *t)
{
    const ow_description *d = t->expected;
    const ow_route *route = t->route;
    if (t->stale)
        return "it disagreed with itself";
    if (!(t->has_steps || d->has_cost || t->outcome))
        return "it expects nothing yet";
    if (strcmp(t->outcome ? t->outcome : "found", ow_outcome_name(route->outcome)) != 0 ||
        ((t->has_steps || d->has_cost) && !route->has_path))
        return "the outcome differs";
    if (d->has_cost && !same_cost(d->cost, route->cost))
        return "the cost differs";
    return t->has_steps && !ow_same_path(&d->path, &route->path) ? "the moves differ" : NULL;
}

/* A search round a patch may have taken its heuristic from the index, and so broken ties otherwise.
 * If that answer differs too, the one without the index is the one to report. */
static ow_status find_route(test_case *t, ow_error *error)
{
    const Octway__V1__World *world = t->find->world;
    OW_TRY(ask(t, needs_index(t), error));
    bool edited = world->n_patches || world->n_occupied || world->n_barriers;
    bool may_retry = t->has_steps && !needs_index(t) && edited && !world->data;
    if (!may_retry || !difference(t))
        return OW_OK;
    OW_TRY(ask(t, true, error));
    return difference(t) ? ask(t, false, error) : OW_OK;
}

static void show(test_case *t, const char *label, const char *outcome, const double *cost,
                 const ow_path *path, const ow_map *map)
{
    ow_buffer *out = &t->suite->out;
    ow_y_axis y_axis =
        (t->has_steps ? t->expected->geometry : t->engine->served.data.geometry).y_axis;
    ow_buffer_print(out, "%s: %s", label, ow_quote(outcome).text);
    if (cost)
        ow_buffer_print(out, ", cost %.6f", *cost);
    if (path) {
        ow_buffer_print(out, ", ");
        ow_write_steps(out, path, y_axis);
    }
    ow_buffer_print(out, "\n");
    if (path)
        ow_write_picture(out, &(ow_picture){{map}, path, y_axis});
}

/* Prints a failure. The route is copied first, because asking for the map frees the reply that
 * holds it. */
static ow_status report(test_case *t, const char *why, ow_error *error)
{
    const ow_description *d = t->expected;
    ow_route route = *t->route;
    ow_picture edited = {engine_world(t->engine)};
    if (!copy_path(&route.path, &t->arena) ||
        !ow_picture_add_world(&edited, t->find->world, &t->arena))
        return OW_FAIL_MEMORY(error);
    ow_map *map = NULL;
    OW_TRY(engine_get_map(t->engine, &edited.world, &map, error));

    bool changed = d->map_hash && strcmp(d->map_hash, t->engine->served.hash) != 0;
    ow_buffer_print(&t->suite->out, "FAIL %s: %s%s\n", ow_quote(t->file).text, why,
                    changed ? ", and the map has changed" : "");
    show(t, "expected", t->outcome ? t->outcome : "found", d->has_cost ? &d->cost : NULL,
         t->has_steps ? &d->path : NULL, map);
    show(t, "got", ow_outcome_name(route.outcome), route.has_path ? &route.cost : NULL,
         route.has_path ? &route.path : NULL, map);
    ow_map_release(map);
    t->suite->failed++;
    return OW_OK;
}

static ow_status rewrite(test_case *t, const char *why, ow_error *error)
{
    OW_TRY(rewrite_case(t->file, t->json, error));
    ow_buffer_print(&t->suite->out, "updated %s: %s\n", ow_quote(t->file).text, why);
    t->suite->updated++;
    return OW_OK;
}

/* Rewrites a case in the form that it had: one that gave only the cost, or no points, still
 * does. */
static ow_status update(test_case *t, const char *why, ow_error *error)
{
    const ow_description *d = t->expected;
    bool moves_only = t->has_steps && !ow_json_get(ow_json_get(t->json, "path"), "points");
    ow_served_map map = t->engine->served;
    map.name = NULL;
    OW_TRY(ow_describe_found(&(ow_found){&map, t->find, d->path.start, t->route, d->anchor,
                                         d->has_cost && !t->has_steps},
                             t->json, error));
    if (moves_only)
        cJSON_DeleteItemFromObjectCaseSensitive(ow_json_get(t->json, "path"), "points");
    return rewrite(t, why, error);
}

static ow_status try_check_case(test_case *t, ow_error *error)
{
    Octway__V1__Request request;
    const ow_client_reply *reply = NULL;
    OW_TRY(read_check_case(t->json, &t->arena, &request, error));
    OW_TRY(open_map(t, request.check->world, false, error));
    OW_TRY(engine_ask_on_map(t->engine, &request, &reply, error));
    const ow_verdict *verdict = reply->verdicts;
    const char *why = check_case_difference(t->json, verdict);
    t->suite->passed += !why;
    if (!why)
        return OW_OK;
    if (t->suite->update) {
        OW_TRY(write_check_case(request.check, verdict, t->json, error));
        return rewrite(t, why, error);
    }
    ow_buffer_print(&t->suite->out, "FAIL %s: %s\ngot: fault %s, after %u legal steps\n",
                    ow_quote(t->file).text, why, ow_fault_name(verdict->fault), verdict->steps);
    t->suite->failed++;
    return OW_OK;
}

/* A case that gave no stages still gives none. */
static ow_status update_travel(test_case *t, const Octway__V1__Travel *travel,
                               const ow_itinerary *itinerary, const char *why, ow_error *error)
{
    bool cost_only = ow_json_get(t->json, "cost") && !ow_json_get(t->json, "stages");
    OW_TRY(write_travel_case(t->engine, travel, itinerary, t->json, error));
    if (cost_only)
        cJSON_DeleteItemFromObjectCaseSensitive(t->json, "stages");
    return rewrite(t, why, error);
}

static ow_status try_travel_case(test_case *t, ow_error *error)
{
    Octway__V1__Request request;
    ow_itinerary itinerary;
    OW_TRY(read_travel_case(t->json, &t->arena, &request, error));
    OW_TRY(open_named(t, ALL_MAPS, error));
    OW_TRY(engine_travel(t->engine, &request, &t->arena, &itinerary, error));
    const char *why = NULL;
    ow_status status = compare_travel_case(t->json, &itinerary, &why, error);
    if (status == OW_MALFORMED && t->suite->update)
        why = "it disagreed with itself";
    else
        OW_TRY(status);
    t->suite->passed += !why;
    if (!why)
        return OW_OK;
    if (t->suite->update)
        return update_travel(t, request.travel, &itinerary, why, error);
    ow_buffer_print(&t->suite->out, "FAIL %s: %s\ngot:\n", ow_quote(t->file).text, why);
    write_itinerary(&t->suite->out, t->engine, &itinerary, NULL);
    t->suite->failed++;
    return OW_OK;
}

static ow_status try_case(test_case *t, ow_error *error)
{
    bool has_grid = false;
    OW_TRY(read_case(t->file, &t->json, &has_grid, error));
    if (is_check_case(t->json))
        return try_check_case(t, error);
    if (is_travel_case(t->json))
        return try_travel_case(t, error);
    OW_TRY(read_expectation(t, error));
    OW_TRY(read_case_request(t->json, &t->arena, &t->find, error));
    if (t->find->n_starts)
        return OW_FAIL(error, OW_VALUE, "request.starts: a case has one start, given as \"start\"");
    OW_TRY(find_route(t, error));
    const char *why = difference(t);
    t->suite->passed += !why;
    if (!why)
        return OW_OK;
    return t->suite->update ? update(t, why, error) : report(t, why, error);
}

/* Whether a file that is not a case is a map, which a folder of cases may also hold. */
static bool is_a_map(const ow_map_file *file)
{
    ow_map *map = NULL;
    ow_status status = ow_map_load(file->file, NULL, &map, NULL);
    ow_map_release(map);
    return status == OW_OK || status == OW_NO_MARKING || status == OW_AMBIGUOUS ||
           status == OW_ALL_BLOCKED;
}

static void run_case(suite *s, const ow_map_file *file)
{
    test_case t = {.suite = s, .file = file->file};
    ow_error error;
    if (try_case(&t, &error) != OW_OK && !(file->in_folder && is_a_map(file))) {
        log_line("%s: %s", ow_quote(file->file).text, error.message);
        s->unreadable++;
    }
    engine_close(&t.own);
    ow_arena_free(&t.arena);
    free((void *)t.settings.items);
    ow_buffer_free(&t.map_file);
    ow_description_free(t.expected);
    cJSON_Delete(t.json);
}

static ow_status run_all(suite *s, const ow_map_files *files, ow_error *error)
{
    for (size_t i = 0; i < files->found.count; i++) {
        const ow_map_file *file = &files->found.items[i];
        if (!file->in_folder || !strcasecmp(ow_file_extension(file->file), ".json"))
            run_case(s, file);
        OW_TRY(print_buffer(&s->out, error));
    }
    if (!(s->passed + s->failed + s->updated + s->unreadable))
        return OW_FAIL(error, OW_INVALID, "no case was found");
    ow_buffer_print(&s->out, "%zu passed, %zu failed", s->passed, s->failed + s->unreadable);
    ow_buffer_print(&s->out, s->update ? ", %zu updated\n" : "\n", s->updated);
    return print_buffer(&s->out, error);
}

int run_test(int argc, char **argv)
{
    command c = {.usage = "test CASES...",
                 .about = "Runs description files, and folders of them, as regression cases.\n"
                          "What \"find --json\" or \"travel --json\" prints is one.",
                 .least_words = 1,
                 .most_words = SIZE_MAX};
    suite s = {0};
    add_flag(&c, (flag){"update", NULL, "rewrite the cases that fail", read_switch, &s.update});
    add_flag(&c, (flag){"map", "MAP", "in place of each case's own", read_text, (void *)&s.map});
    engine_add_flags(&s.engines.flags, &c);

    ow_error error;
    ow_map_files files = {0};
    ow_status status = parse_command(&c, argc, argv, &error);
    for (size_t i = 0; status == OW_OK && i < c.word_count; i++)
        status = ow_map_files_add(&files, c.words[i], &error);
    if (status == OW_OK)
        status = run_all(&s, &files, &error);
    ow_map_files_free(&files);
    engine_cache_free(&s.engines);
    return status == OW_OK && s.unreadable ? EXIT_BAD_INPUT : exit_code(status, &error, !s.failed);
}
