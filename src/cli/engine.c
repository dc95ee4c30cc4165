#include "cli/engine.h"

#include "client/messages.h"

#include <stdlib.h>
#include <string.h>

enum {
    TIMEOUT_MS = 30000,
};

void engine_add_flags(engine *e, command *c)
{
    add_flag(c, (flag){"server", "HOST:PORT", "ask this server, where MAP is the map's name",
                       read_text, (void *)&e->server});
    add_flag(c, SET_FLAG(&e->settings));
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
    Octway__V1__Info info = OCTWAY__V1__INFO__INIT;
    Octway__V1__Request request = OCTWAY__V1__REQUEST__INIT;
    info.list_maps = true;
    request.operation_case = OCTWAY__V1__REQUEST__OPERATION_INFO;
    request.info = &info;
    const Octway__V1__Response *response = NULL;
    OW_TRY(call(e, &request, &response, error));
    for (size_t i = 0; i < response->info->n_maps; i++) {
        if (!strcmp(response->info->maps[i]->name, e->map_name))
            e->y_axis = response->info->maps[i]->y_up ? OW_Y_UP : OW_Y_DOWN;
    }
    return OW_OK;
}

ow_status engine_open(engine *e, const char *map, ow_error *error)
{
    e->map_name = map;
    if (e->server && e->settings.count)
        return OW_FAIL(error, OW_INVALID, "--set is for map files; a server has read its own");
    if (e->server) {
        e->connected = true;
        OW_TRY(ow_channel_open(&e->channel, e->server, TIMEOUT_MS, error));
        return ask_y_axis(e, error);
    }
    OW_TRY(load_map(map, &e->settings, NULL, &e->map, error));
    e->y_axis = ow_map_contents(e->map)->geometry.y_axis;
    e->search = ow_search_create();
    return e->search ? OW_OK : OW_FAIL_MEMORY(error);
}

void engine_close(engine *e)
{
    if (e->connected)
        ow_channel_close(&e->channel);
    ow_arena_free(&e->requests);
    ow_search_destroy(e->search);
    ow_map_release(e->map);
    free((void *)e->settings.items);
}

ow_status engine_find(engine *e, ow_find *find, ow_route *routes, ow_error *error)
{
    find->world.map = e->map;
    if (!e->server)
        return ow_search_find(e->search, find, NULL, routes, error);
    const Octway__V1__Response *response = NULL;
    OW_TRY(call(e, ow_request_find(&e->requests, e->map_name, find), &response, error));
    return ow_unpack_routes(response->find, routes, find->start_count, error);
}
