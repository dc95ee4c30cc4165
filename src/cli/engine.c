#include "cli/engine.h"

#include "base/clock.h"
#include "base/frame.h"
#include "client/client.h"
#include "formats/file.h"
#include "net/access.h"
#include "service/service.h"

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
    add_flag(c, SET_FLAG(&e->given));
}

static ow_status call(engine *e, ow_client_request request, const ow_client_reply **reply,
                      ow_error *error)
{
    request.map = e->served.name;
    return ow_client_call(e->client, &request, reply, error);
}

static ow_status create_client(engine *e, ow_error *error)
{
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

/* Compass letters and world positions depend on the map's geometry, which only the server knows. */
static ow_status open_server(engine *e, const char *map, ow_error *error)
{
    if (e->given.count)
        return OW_FAIL(error, OW_INVALID, "--set is for map files; a server has read its own");
    const ow_client_reply *reply = NULL;
    e->served.name = e->served.hash = map;
    OW_TRY(create_client(e, error));
    OW_TRY(call(e, (ow_client_request){.list_maps = true}, &reply, error));
    for (const ow_served_map *info = reply->maps; info < reply->maps + reply->count; info++) {
        if (strcmp(info->name, map) != 0 && strcmp(info->hash, map) != 0)
            continue;
        e->served.hash = ow_arena_text(&e->requests, info->hash);
        e->served.data =
            (ow_map_data){info->data.width, info->data.height, .geometry = info->data.geometry};
    }
    return e->served.hash ? OW_OK : OW_FAIL_MEMORY(error);
}

ow_status engine_open(engine *e, const char *map, ow_error *error)
{
    if (e->server)
        return open_server(e, map, error);
    ow_map_file source = ow_map_file_alone(map);
    OW_TRY(ow_settings_gather(&e->settings, &source, e->given.items, e->given.count, error));
    OW_TRY(load_map(map, &e->settings, &e->notes, &e->map, error));
    const char *name = ow_file_base_name(map);
    e->served =
        (ow_served_map){ow_arena_span(&e->requests, name, (size_t)(ow_file_extension(name) - name)),
                        ow_map_hash(e->map), *ow_map_contents(e->map)};
    e->search = ow_search_create();
    return e->search && e->served.name ? OW_OK : OW_FAIL_MEMORY(error);
}

ow_status engine_build_index(engine *e, ow_error *error)
{
    return e->server ? OW_OK : ow_settings_build_index(&e->settings, e->map, &e->index, error);
}

void engine_close(engine *e)
{
    ow_index_destroy(e->index);
    ow_client_destroy(e->client);
    ow_arena_free(&e->requests);
    ow_arena_free(&e->replies);
    ow_buffer_free(&e->notes);
    ow_search_destroy(e->search);
    ow_map_release(e->map);
    ow_settings_free(&e->settings);
    free((void *)e->given.items);
}

ow_status engine_find(engine *e, const ow_find *find, ow_route *routes, ow_error *error)
{
    if (!e->server)
        return ow_search_find(e->search, find, NULL, routes, error);
    const ow_client_reply *reply = NULL;
    OW_TRY(call(e, (ow_client_request){.find = find}, &reply, error));
    memcpy(routes, reply->routes, reply->count * sizeof *routes);
    return OW_OK;
}

ow_status engine_check(engine *e, const ow_check *check, ow_verdict *verdicts, ow_error *error)
{
    if (!e->server)
        return ow_search_check(e->search, check, NULL, verdicts, error);
    const ow_client_reply *reply = NULL;
    OW_TRY(call(e, (ow_client_request){.check = check}, &reply, error));
    memcpy(verdicts, reply->verdicts, reply->count * sizeof *verdicts);
    return OW_OK;
}

ow_status engine_reach(engine *e, const ow_reach *reach, ow_range *range, ow_error *error)
{
    if (!e->server)
        return ow_search_reach(e->search, reach, NULL, range, error);
    const ow_client_reply *reply = NULL;
    OW_TRY(call(e, (ow_client_request){.reach = reach}, &reply, error));
    *range = reply->range;
    return OW_OK;
}

ow_status engine_sight(engine *e, const ow_sight *sight, bool *visible, ow_error *error)
{
    if (!e->server)
        return ow_search_sight(e->search, sight, NULL, visible, error);
    const ow_client_reply *reply = NULL;
    OW_TRY(call(e, (ow_client_request){.sight = sight}, &reply, error));
    memcpy(visible, reply->visible, reply->count * sizeof *visible);
    return OW_OK;
}

static ow_status answer_here(engine *e, ow_catalog *catalog, const Octway__V1__Request *request,
                             ow_error *error)
{
    ow_limits limits = ow_default_limits();
    limits.timeout_ms = OW_DAY_MS;
    ow_service service = {.catalog = catalog, .limits = &limits};
    ow_handler handler = ow_service_handler(&service);
    ow_buffer in = {0}, out = {0};
    atomic_bool abandoned = false;
    ow_pack(&request->base, &in);
    void *scratch = in.failed ? NULL : handler.create_scratch(&service);
    if (scratch) {
        ow_call asked = {in.items + OW_FRAME_HEADER, in.count - OW_FRAME_HEADER, ow_now_ns(), NULL,
                         &abandoned};
        handler.answer(scratch, &asked, &out);
        handler.destroy_scratch(scratch);
    }
    ow_status status =
        !out.count || out.failed
            ? OW_FAIL_MEMORY(error)
            : ow_unpack_reply(out.items + OW_FRAME_HEADER, out.count - OW_FRAME_HEADER,
                              ow_expected_of(request), &e->replies, &e->reply, error);
    ow_buffer_free(&in);
    ow_buffer_free(&out);
    return status;
}

ow_status engine_ask(engine *e, Octway__V1__Request *request, const ow_client_reply **reply,
                     ow_error *error)
{
    if (e->server)
        return ow_client_call_message(e->client, request, reply, error);
    request->id = 1;
    *reply = &e->reply;
    ow_catalog *catalog = ow_catalog_create();
    ow_entry *entry = ow_entry_create(e->served.name, "", ow_map_retain(e->map));
    ow_status status = catalog && entry ? ow_catalog_replace(catalog, NULL, 0, &entry, 1, 0, error)
                                        : OW_FAIL_MEMORY(error);
    if (status == OW_OK) {
        entry->index = e->index;
        status = answer_here(e, catalog, request, error);
        entry->index = NULL;
    }
    ow_entry_release(entry);
    ow_catalog_destroy(catalog);
    return status;
}

ow_status engine_get_map(engine *e, const ow_world *world, ow_map **map, ow_error *error)
{
    if (!e->server && !world->patch_count) {
        *map = ow_map_retain(e->map);
        return OW_OK;
    }
    if (!e->server)
        return ow_world_to_map(world, map, error);
    const ow_client_reply *reply = NULL;
    OW_TRY(call(e, (ow_client_request){.get_map = world}, &reply, error));
    return ow_map_create(&reply->maps->data, map, error);
}

ow_status engine_put_map(engine *e, const ow_map *map, const char **hash, ow_error *error)
{
    const ow_client_reply *reply = NULL;
    OW_TRY(call(e, (ow_client_request){.put_map = ow_map_contents(map)}, &reply, error));
    *hash = reply->maps->hash;
    return OW_OK;
}
