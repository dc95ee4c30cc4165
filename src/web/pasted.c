/* Reads a path in any form that `path check` or `explain` takes, and gives it as JSON. */
#include "base/error.h"
#include "formats/description/description.h"
#include "rpc/json.h"
#include "service/any_path.h"
#include "service/path_log/read.h"
#include "service/path_log/scan.h"
#include "text/encoding.h"
#include "web/web.h"

enum {
    REPLY_PER_BYTE = 4, /* the most that the reply is longer than the text */
};

typedef struct pasted {
    ow_buffer *out;
    ow_arena arena;
    cJSON *json;
    ow_description *description;
} pasted;

static void write_text(ow_buffer *out, const char *before, const char *text)
{
    ow_buffer_print(out, "%s", before);
    ow_json_write_text(out, text ? text : "");
}

static void write_message(ow_buffer *out, const char *name, const void *message)
{
    if (!message)
        return;
    ow_buffer_print(out, ",\"%s\":", name);
    ow_message_to_json(out, message);
}

static void write_map(ow_buffer *out, const char *name, const char *hash)
{
    write_text(out, "{\"map\":", name);
    write_text(out, ",\"mapHash\":", hash);
}

static ow_status write_description(pasted *p, bool has_grid, ow_error *error)
{
    OW_TRY(ow_description_from_json(p->json, true, &p->description, error));
    const ow_description *d = p->description;
    const cJSON *request = ow_json_get(p->json, "request");
    ProtobufCMessage *find = NULL;
    if (request &&
        ow_json_to_message(request, &octway__v1__find__descriptor, &p->arena, &find, error)) {
        ow_error_prefix(error, "request: ");
        return error->status;
    }
    write_map(p->out, d->map_name, d->map_hash);
    write_message(p->out, "path", ow_pack_path(&p->arena, &d->path));
    write_message(p->out, "find", find);
    if (has_grid)
        write_text(p->out, ",\"tiling\":", ow_grid_name(d->geometry.grid));
    ow_buffer_print(p->out, ",\"width\":%u,\"height\":%u}\n", d->cols, d->rows);
    return OW_OK;
}

static void write_entry(pasted *p, const ow_logged *logged)
{
    bool is_check = logged->request.operation_case == OCTWAY__V1__REQUEST__OPERATION_CHECK;
    write_map(p->out, logged->map, logged->hash);
    if (logged->has_path)
        write_message(p->out, "path", ow_pack_path(&p->arena, &logged->path));
    /* The members of a oneof share their place. */
    write_message(p->out, is_check ? "check" : "find", logged->request.find);
    write_text(p->out, ",\"logged\":{\"result\":", logged->result);
    write_text(p->out, ",\"tag\":", logged->tag);
    write_text(p->out, ",\"time\":", logged->time);
    if (logged->has_cost) {
        ow_buffer_print(p->out, ",\"cost\":");
        ow_json_write_number(p->out, logged->cost);
    }
    ow_buffer_print(p->out, ",\"index\":%zu,\"legalSteps\":%u}}\n", logged->index,
                    logged->legal_steps);
}

/* Also for a log in UTF-16, as PowerShell redirects one. */
static bool has_entry(const char *text, size_t size)
{
    ow_buffer copy = {0};
    ow_buffer_append(&copy, text, size);
    bool found = !copy.failed && ow_text_normalise(&copy, NULL) == OW_OK &&
                 ow_log_has_entry(ow_buffer_text(&copy));
    ow_buffer_free(&copy);
    return found;
}

static ow_status read_pasted(pasted *p, const char *text, size_t size, ow_error *error)
{
    bool has_grid = false;
    ow_status status = ow_parse_any_path(text, size, &p->json, &has_grid, error);
    if (status == OW_OK)
        status = write_description(p, has_grid, error);
    if (status == OW_OK || !has_entry(text, size))
        return status;
    ow_logged logged;
    OW_TRY(ow_logged_read(text, size, 0, &p->arena, &logged, error));
    write_entry(p, &logged);
    return OW_OK;
}

ow_status ow_web_read_path(ow_http_request *http, ow_error *error)
{
    OW_TRY(ow_web_reserve_reply(http, http->body.count * REPLY_PER_BYTE, error));
    pasted p = {&http->out};
    ow_status status = read_pasted(&p, ow_buffer_text(&http->body), http->body.count, error);
    http->out.failed |= p.arena.failed;
    ow_description_free(p.description);
    cJSON_Delete(p.json);
    ow_arena_free(&p.arena);
    return status;
}
