#include "cli/engine.h"

#include "client/messages.h"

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
    add_flag(c, SET_FLAG(&e->given));
}

static ow_status call(engine *e, Octway__V1__Request *request,
                      const Octway__V1__Response **response, ow_error *error)
{
    ow_status status =
        request ? ow_channel_call(&e->channel, request, response, error) : OW_FAIL_MEMORY(error);
    ow_arena_reset(&e->requests);
    return status;
}

/* Compass letters depend on the map's y axis, which only the server knows. */
static ow_status ask_y_axis(engine *e, ow_error *error)
{
    const Octway__V1__Response *response = NULL;
    OW_TRY(call(e, ow_request_info(&e->requests, true), &response, error));
    for (size_t i = 0; i < response->info->n_maps; i++) {
        const Octway__V1__MapInfo *info = response->info->maps[i];
        if (!strcmp(info->name, e->map_name) || !strcmp(info->hash, e->map_name))
            e->y_axis = info->y_up ? OW_Y_UP : OW_Y_DOWN;
    }
    return OW_OK;
}

ow_status engine_open(engine *e, const char *map, ow_error *error)
{
    e->map_name = map;
    if (e->server && e->given.count)
        return OW_FAIL(error, OW_INVALID, "--set is for map files; a server has read its own");
    if (e->server) {
        e->connected = true;
        OW_TRY(ow_channel_open(&e->channel, e->server, TIMEOUT_MS, error));
        return ask_y_axis(e, error);
    }
    ow_map_file source = ow_map_file_alone(map);
    OW_TRY(ow_settings_gather(&e->settings, &source, e->given.items, e->given.count, error));
    OW_TRY(load_map(map, &e->settings, &e->notes, &e->map, error));
    e->y_axis = ow_map_contents(e->map)->geometry.y_axis;
    e->search = ow_search_create();
    return e->search ? OW_OK : OW_FAIL_MEMORY(error);
}

ow_status engine_build_index(engine *e, ow_error *error)
{
    return e->server ? OW_OK : ow_settings_build_index(&e->settings, e->map, &e->index, error);
}

void engine_close(engine *e)
{
    ow_index_destroy(e->index);
    if (e->connected)
        ow_channel_close(&e->channel);
    ow_arena_free(&e->requests);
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
    const Octway__V1__Response *response = NULL;
    OW_TRY(call(e, ow_request_find(&e->requests, e->map_name, find), &response, error));
    return ow_unpack_routes(response->find, routes, find->start_count, error);
}

ow_status engine_check(engine *e, const ow_check *check, ow_verdict *verdicts, ow_error *error)
{
    if (!e->server)
        return ow_search_check(e->search, check, NULL, verdicts, error);
    const Octway__V1__Response *response = NULL;
    OW_TRY(call(e, ow_request_check(&e->requests, e->map_name, check), &response, error));
    return ow_unpack_verdicts(response->check, verdicts, check->path_count, error);
}

ow_status engine_reach(engine *e, const ow_reach *reach, ow_range *range, ow_error *error)
{
    if (!e->server)
        return ow_search_reach(e->search, reach, NULL, range, error);
    const Octway__V1__Response *response = NULL;
    OW_TRY(call(e, ow_request_reach(&e->requests, e->map_name, reach), &response, error));
    return ow_unpack_range(response->reach, range, error);
}

ow_status engine_sight(engine *e, const ow_sight *sight, bool *visible, ow_error *error)
{
    if (!e->server)
        return ow_search_sight(e->search, sight, NULL, visible, error);
    const Octway__V1__Response *response = NULL;
    OW_TRY(call(e, ow_request_sight(&e->requests, e->map_name, sight), &response, error));
    return ow_unpack_visible(response->sight, visible, sight->target_count, error);
}

ow_status engine_get_map(engine *e, const ow_world *world, ow_map **map, ow_error *error)
{
    if (!e->server && !world->patch_count) {
        *map = ow_map_retain(e->map);
        return OW_OK;
    }
    if (!e->server)
        return ow_world_to_map(world, map, error);
    const Octway__V1__Response *response = NULL;
    OW_TRY(call(e, ow_request_get_map(&e->requests, e->map_name, world), &response, error));
    return ow_unpack_map(&e->requests, response->get_map, map, error);
}

ow_status engine_put_map(engine *e, const ow_map *map, const char **hash, ow_error *error)
{
    const Octway__V1__Response *response = NULL;
    OW_TRY(call(e, ow_request_put_data(&e->requests, ow_map_contents(map)), &response, error));
    *hash = response->put_map->hash;
    return OW_OK;
}
