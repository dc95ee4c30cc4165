/* The routes about maps and paths. */
#include "base/error.h"
#include "base/number.h"
#include "rpc/messages.h"
#include "service/describe.h"
#include "web/web.h"

#include <assert.h>

static ow_status relay_info(ow_http_request *http, bool list_maps, ow_error *error)
{
    ow_arena arena = {0};
    Octway__V1__Request *request = ow_request_info(&arena, list_maps);
    ow_status status = request ? ow_web_relay(http, request, error) : OW_FAIL_MEMORY(error);
    ow_arena_free(&arena);
    return status;
}

static ow_status serve_info(ow_http_request *http, ow_error *error)
{
    return relay_info(http, false, error);
}

static ow_status list_maps(ow_http_request *http, ow_error *error)
{
    return relay_info(http, true, error);
}

static ow_status read_cell(const ow_http_request *http, const char *name, ow_cell *cell,
                           ow_error *error)
{
    const char *text = ow_http_request_parameter(http, name);
    int32_t numbers[2];
    if (!text || ow_parse_integers(text, numbers, 2) != 2)
        return OW_FAIL(error, OW_INVALID, "%s: expected a cell, such as %s=3,4", name, name);
    *cell = (ow_cell){numbers[0], numbers[1]};
    return OW_OK;
}

typedef struct path_query {
    ow_arena request, reply;
    ow_buffer frame;
    ow_entry *entry;
    cJSON *json;
} path_query;

/* A description spells out every step, which costs far more than finding them did. So it is
 * never made on the loop. */
static ow_status count_description(ow_http_request *http, const ow_path *path, ow_error *error)
{
    const uint64_t nodes_each = 8, bytes_each = 256;
    uint64_t items = path->steps > OW_MOST_LISTED_STEPS ? path->move_count : path->steps;
    OW_TRY(ow_web_count_work(http, items * nodes_each, error));
    return ow_web_reserve_reply(http, items * bytes_each, error);
}

static ow_status describe_path(ow_http_request *http, path_query *q, ow_error *error)
{
    const ow_site *site = http->context;
    ow_cell from, to;
    OW_TRY(read_cell(http, "from", &from, error));
    OW_TRY(read_cell(http, "to", &to, error));
    if (!http->call->worker)
        return OW_OVER_BUDGET;
    Octway__V1__Request *request = ow_request_find(
        &q->request, http->name, &(ow_find){.starts = &from, 1, &(ow_goal){to.x, to.y}, 1});
    if (!request)
        return OW_FAIL_MEMORY(error);
    ow_client_reply reply;
    OW_TRY(ow_web_ask(http, request, &q->frame, error));
    assert(!http->waiting);
    OW_TRY(ow_unpack_reply(q->frame.items, q->frame.count, ow_expected_of(request), &q->reply,
                           &reply, error));

    OW_TRY(count_description(http, &reply.routes->path, error));

    /* Two maps may share a hash and differ in geometry, so this goes by the name where it can. */
    const Octway__V1__World *world = request->find->world;
    OW_TRY(
        ow_catalog_get(site->service->catalog, NULL, world->map, reply.map_hash, &q->entry, error));
    ow_served_map map = ow_entry_served(q->entry);
    q->json = cJSON_CreateObject();
    OW_TRY(ow_describe_found(&(ow_found){&map, request->find, from, reply.routes}, q->json, error));
    ow_json_write_document(&http->out, q->json);
    return OW_OK;
}

static ow_status serve_path(ow_http_request *http, ow_error *error)
{
    path_query q = {0};
    ow_status status = describe_path(http, &q, error);
    ow_arena_free(&q.request);
    ow_arena_free(&q.reply);
    ow_buffer_free(&q.frame);
    ow_entry_release(q.entry);
    cJSON_Delete(q.json);
    return status;
}

const ow_endpoint ow_map_endpoints[] = {
    {"GET", "/v1/info", OW_WORK, OW_JSON_TYPE, serve_info},
    {"GET", "/v1/maps", OW_WORK, OW_JSON_TYPE, list_maps},
    {"GET", "/v1/maps/*/art", OW_WORK, OW_JSON_TYPE, ow_web_serve_art},
    {"GET", "/v1/maps/*/file", OW_WORK, OW_JSON_TYPE, ow_web_serve_map_file},
    {"GET", "/v1/files", OW_STATUS, OW_JSON_TYPE, ow_web_serve_file_report},
    OW_OPERATION_ENDPOINT("get_map"),
    {NULL},
};

const ow_endpoint ow_path_endpoints[] = {
    {"GET", "/v1/maps/*/path", OW_WORK, OW_JSON_TYPE, serve_path, NULL, "from|to"},
    {"POST", "/v1/read_map", OW_WORK, OW_JSON_TYPE, ow_web_read_map, NULL, "file|set"},
    {"POST", "/v1/read_path", OW_WORK, OW_JSON_TYPE, ow_web_read_path},
    OW_OPERATION_ENDPOINT("find"),
    OW_OPERATION_ENDPOINT("check"),
    OW_OPERATION_ENDPOINT("reach"),
    OW_OPERATION_ENDPOINT("sight"),
    OW_OPERATION_ENDPOINT("travel"),
    OW_OPERATION_ENDPOINT("put_map"),
    OW_OPERATION_ENDPOINT("view"),
    OW_OPERATION_ENDPOINT("pick"),
    OW_OPERATION_ENDPOINT("plan"),
    {NULL},
};
