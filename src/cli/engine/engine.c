/* Each query goes to the library if the engine has a map file, or to the client if it has a
 * server. */
#include "cli/engine/engine.h"

#include "client/client.h"
#include "formats/art/art.h"
#include "net/access.h"
#include "path/cell.h"
#include "platform/file.h"
#include "rpc/messages.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum {
    TIMEOUT_MS = 30000,
};

void engine_add_flags(engine *e, command *c)
{
    add_flag(c,
             (flag){"server", "HOST:PORT", "ask this server, where MAP is the map's name or hash",
                    read_text, (void *)&e->server});
    add_flag(
        c, TOKEN_FLAG("with the first token in this file; also OCTWAY_TOKEN_FILE", &e->token_file));
    add_flag(c, (flag){"tag", "TEXT", "a label for the server's log", read_text, (void *)&e->tag});
    add_flag(c, SET_FLAG(&e->given));
}

static ow_status call(engine *e, ow_client_request request, ow_error *error)
{
    assert(e->client);
    request.map = e->served.name;
    request.tag = e->tag;
    return ow_client_call(e->client, &request, &e->reply, error);
}

static ow_status create_client(engine *e, ow_error *error)
{
    if (e->given.count)
        return OW_FAIL(error, OW_INVALID, "--set is for map files; a server has read its own");
    const char *file = e->token_file ? e->token_file : getenv("OCTWAY_TOKEN_FILE");
    ow_access access = {0};
    ow_status status = file && *file ? ow_access_read_tokens(&access, file, error) : OW_OK;
    ow_client_options options = {&e->server, 1,
                                 access.tokens.count ? access.tokens.items->text : NULL, TIMEOUT_MS,
                                 .give_up = true};
    if (status == OW_OK)
        status = ow_client_create(&options, &e->client, error);
    ow_access_free(&access);
    return status;
}

/* Compass letters and world positions depend on each map's geometry. */
static ow_status list_maps(engine *e, ow_error *error)
{
    const ow_client_reply *reply = NULL;
    Octway__V1__Request *request = ow_request_info(&e->arena, true);
    if (!request)
        return OW_FAIL_MEMORY(error);
    OW_TRY(engine_ask(e, request, &reply, error));
    ow_served_map *listed = ow_arena_array(&e->arena, reply->count, sizeof *listed);
    for (size_t i = 0; listed && i < reply->count; i++) {
        const ow_served_map *info = &reply->maps[i];
        listed[i] =
            (ow_served_map){ow_arena_text(&e->arena, info->name),
                            ow_arena_text(&e->arena, info->hash),
                            {info->data.width, info->data.height, .geometry = info->data.geometry}};
    }
    if (e->arena.failed)
        return OW_FAIL_MEMORY(error);
    e->listed = listed;
    e->listed_count = reply->count;
    return OW_OK;
}

static ow_status open_server(engine *e, const char *map, ow_error *error)
{
    e->served.name = e->served.hash = ow_arena_text(&e->arena, map);
    if (!e->served.name)
        return OW_FAIL_MEMORY(error);
    OW_TRY(create_client(e, error));
    OW_TRY(list_maps(e, error));
    for (size_t i = 0; i < e->listed_count; i++) {
        const ow_served_map *info = &e->listed[i];
        if (strcmp(info->name, map) != 0 && strcmp(info->hash, map) != 0)
            continue;
        e->served.hash = info->hash;
        e->served.data = info->data;
    }
    return OW_OK;
}

ow_status engine_learn_grid(engine *e, ow_error *error)
{
    if (e->served.data.width)
        return OW_OK;
    OW_TRY(call(e, (ow_client_request){.get_map = &(ow_world){0}}, error));
    e->served.data.geometry.grid = e->reply->maps->data.geometry.grid;
    return OW_OK;
}

static void keep_note(void *notes, const char *line)
{
    ow_buffer_print(notes, "  %s\n", line);
    if (!strncmp(line, OW_WARNING, strlen(OW_WARNING)))
        log_line("octway: %s", line);
}

static ow_status take_map(engine *e, const char *name, const char *file, ow_map *map,
                          ow_error *error)
{
    e->entry = ow_entry_create(name, file, map);
    e->search = ow_search_create();
    if (!e->entry || !e->search)
        return OW_FAIL_MEMORY(error);
    e->served = ow_entry_served(e->entry);
    return OW_OK;
}

static ow_status open_file(engine *e, const char *file, ow_error *error)
{
    const char *base = ow_file_base_name(file);
    const char *name = ow_arena_span(&e->arena, base, (size_t)(ow_file_extension(base) - base));
    if (!name)
        return OW_FAIL_MEMORY(error);

    ow_map_file source = ow_map_file_alone(file);
    ow_map *map = NULL;
    OW_TRY(ow_settings_gather(&e->settings, &source, e->given.items, e->given.count, error));
    ow_load_options options = {e->settings.list.items, e->settings.list.count, keep_note,
                               .context = &e->notes, e->lists_sources};
    OW_TRY(ow_map_load_job(&(ow_load_job){file, &options, e->art}, &map, error));
    return take_map(e, name, file, map, error);
}

ow_status engine_open_data(engine *e, const Octway__V1__MapData *message, ow_error *error)
{
    ow_map_data data;
    ow_map *map = NULL;
    e->server = NULL;
    OW_TRY(ow_unpack_map_data(&e->arena, message, &data, error));
    OW_TRY(ow_map_create(&data, &map, error));
    return take_map(e, "", "", map, error);
}

ow_status engine_open(engine *e, const char *map, ow_error *error)
{
    return e->server ? open_server(e, map, error) : open_file(e, map, error);
}

ow_status engine_open_all(engine *e, const char *folder, ow_error *error)
{
    if (e->server) {
        OW_TRY(create_client(e, error));
    } else {
        const char *kept = ow_arena_text(&e->arena, folder);
        if (!kept || !OW_PUSH(&e->folder, kept))
            return OW_FAIL_MEMORY(error);
        OW_TRY(map_set_load(&e->all, &e->folder, &e->given, error));
    }
    return list_maps(e, error);
}

const ow_map_data *engine_listed_map(const engine *e, const char *name)
{
    static const ow_map_data unknown;
    for (size_t i = 0; i < e->listed_count; i++) {
        if (!strcmp(e->listed[i].name, name))
            return &e->listed[i].data;
    }
    return &unknown;
}

ow_world engine_world(const engine *e)
{
    return e->entry ? (ow_world){e->entry->map, .index = e->entry->index} : (ow_world){0};
}

ow_status engine_build_index(engine *e, ow_error *error)
{
    return e->server ? OW_OK
                     : ow_settings_build_index(&e->settings, e->entry->map, NULL, &e->entry->index,
                                               error);
}

void engine_close(engine *e)
{
    local_service_destroy(e->local);
    map_set_free(&e->all);
    free((void *)e->folder.items);
    ow_client_destroy(e->client);
    ow_arena_free(&e->arena);

    ow_buffer_free(&e->notes);
    ow_search_destroy(e->search);
    ow_entry_release(e->entry);
    ow_settings_free(&e->settings);
    free((void *)e->given.items);
}

ow_status engine_find(engine *e, const ow_find *find, ow_route *routes, ow_error *error)
{
    if (!e->server)
        return ow_search_find(e->search, find, NULL, routes, error);
    OW_TRY(call(e, (ow_client_request){.find = find}, error));
    memcpy(routes, e->reply->routes, e->reply->count * sizeof *routes);
    return OW_OK;
}

ow_status engine_plan(engine *e, const ow_plan *plan, ow_course *courses, ow_error *error)
{
    if (!e->server)
        return ow_search_plan(e->search, plan, NULL, courses, error);
    OW_TRY(call(e, (ow_client_request){.plan = plan}, error));
    memcpy(courses, e->reply->courses, e->reply->count * sizeof *courses);
    return OW_OK;
}

ow_status engine_check(engine *e, const ow_check *check, ow_verdict *verdicts, ow_error *error)
{
    if (!e->server)
        return ow_search_check(e->search, check, NULL, verdicts, error);
    OW_TRY(call(e, (ow_client_request){.check = check}, error));
    memcpy(verdicts, e->reply->verdicts, e->reply->count * sizeof *verdicts);
    return OW_OK;
}

ow_status engine_reach(engine *e, const ow_reach *reach, ow_range *range, ow_error *error)
{
    if (!e->server)
        return ow_search_reach(e->search, reach, NULL, range, error);
    OW_TRY(call(e, (ow_client_request){.reach = reach}, error));
    *range = e->reply->range;
    return OW_OK;
}

ow_status engine_sight(engine *e, const ow_sight *sight, bool *visible, ow_error *error)
{
    if (!e->server)
        return ow_search_sight(e->search, sight, NULL, visible, error);
    OW_TRY(call(e, (ow_client_request){.sight = sight}, error));
    memcpy(visible, e->reply->visible, e->reply->count * sizeof *visible);
    return OW_OK;
}

ow_status engine_view(engine *e, const ow_view *view, ow_seen *seen, ow_error *error)
{
    if (!e->server)
        return ow_search_view(e->search, view, NULL, seen, error);
    OW_TRY(call(e, (ow_client_request){.view = view}, error));
    *seen = e->reply->seen;
    return OW_OK;
}

ow_status engine_pick(engine *e, const ow_pick *pick, ow_picks *picks, ow_error *error)
{
    if (!e->server)
        return ow_search_pick(e->search, pick, NULL, picks, error);
    OW_TRY(call(e, (ow_client_request){.pick = pick}, error));
    *picks = e->reply->picks;
    return OW_OK;
}

static ow_status start_local_service(engine *e, ow_error *error)
{
    if (!e->all.catalog) {
        e->all.catalog = ow_catalog_create();
        if (!e->all.catalog)
            return OW_FAIL_MEMORY(error);
        OW_TRY(ow_catalog_replace(e->all.catalog, NULL, 0, &e->entry, 1, 0, error));
        OW_TRY(ow_catalog_publish(e->all.catalog, NULL, error));
    }
    return local_service_create(e->all.catalog, &e->local, error);
}

ow_status engine_ask(engine *e, Octway__V1__Request *request, const ow_client_reply **reply,
                     ow_error *error)
{
    if (e->tag)
        request->tag = ow_for_packing(e->tag);
    if (e->server)
        return ow_client_call_message(e->client, request, reply, error);
    if (!e->local)
        OW_TRY(start_local_service(e, error));
    return local_service_ask(e->local, request, reply, error);
}

ow_status engine_ask_on_map(engine *e, Octway__V1__Request *request, const ow_client_reply **reply,
                            ow_error *error)
{
    ow_world_name_map(ow_for_packing(ow_world_of(request)), e->served.name);
    return engine_ask(e, request, reply, error);
}

ow_status engine_get_map(engine *e, const ow_world *world, ow_map **map, ow_error *error)
{
    if (!e->server && !world->patch_count && !world->barrier_count) {
        *map = ow_map_retain(e->entry->map);
        return OW_OK;
    }
    if (!e->server)
        return ow_world_to_map(world, map, error);
    OW_TRY(call(e, (ow_client_request){.get_map = world}, error));
    return ow_map_create(&e->reply->maps->data, map, error);
}

bool copy_path(ow_path *path, ow_arena *arena)
{
    size_t words = ow_path_words(path);
    uint32_t *storage = ow_arena_array(arena, words, sizeof *storage);
    return storage && ow_path_copy(path, storage, words, &words, NULL) == OW_OK;
}

static void copy_stage(ow_stage *stage, ow_arena *arena)
{
    stage->map = ow_arena_text(arena, stage->map);
    stage->map_hash = ow_arena_text(arena, stage->map_hash);
    copy_path(&stage->route.path, arena);
    ow_link *link = stage->link ? ow_arena_copy(arena, stage->link, sizeof *link) : NULL;
    stage->link = link;
    if (!link)
        return;
    link->name = ow_arena_text(arena, link->name);
    link->kind = ow_arena_text(arena, link->kind);
    link->map = ow_arena_text(arena, link->map);
    link->to_map = ow_arena_text(arena, link->to_map);
}

ow_status engine_travel(engine *e, Octway__V1__Request *request, ow_arena *arena,
                        ow_itinerary *itinerary, ow_error *error)
{
    const ow_client_reply *reply = NULL;
    OW_TRY(engine_ask(e, request, &reply, error));
    *itinerary = reply->itinerary;
    ow_stage *stages = ow_arena_array(arena, itinerary->stage_count, sizeof *stages);
    for (size_t i = 0; stages && i < itinerary->stage_count; i++) {
        stages[i] = itinerary->stages[i];
        copy_stage(&stages[i], arena);
    }
    itinerary->stages = stages;
    return arena->failed ? OW_FAIL_MEMORY(error) : OW_OK;
}

ow_status engine_get_listed_map(engine *e, const char *name, const ow_world *world, ow_map **map,
                                ow_error *error)
{
    const ow_client_reply *reply = NULL;
    Octway__V1__Request *request = ow_request_get_map(&e->arena, name, world);
    if (!request)
        return OW_FAIL_MEMORY(error);
    OW_TRY(engine_ask(e, request, &reply, error));
    return ow_map_create(&reply->maps->data, map, error);
}

ow_status engine_put_map(engine *e, ow_client_request put, const char **hash, ow_error *error)
{
    OW_TRY(call(e, put, error));
    *hash = e->reply->maps->hash;
    return OW_OK;
}
