/* The routes about map files, for editors. A client names a served map, and never a file to read.
 */
#include "formats/write/map.h"
#include "platform/clock.h"
#include "platform/file.h"
#include "rpc/json.h"
#include "web/web.h"

#include <stdlib.h>
#include <string.h>

enum {
    CALLS_PER_POLL = 16, /* a load asks for each sprite that it draws */
    FILE_BYTES_PER_CELL = 8,
    MOST_SETTINGS = 32,
};

ow_status ow_web_serve_file_report(ow_http_request *http, ow_error *error)
{
    (void)error;
    const ow_site *site = http->context;
    ow_catalog_copy_report(site->service->catalog, &http->out);
    return OW_OK;
}

static ow_status get_entry(const ow_http_request *http, ow_entry **entry, ow_error *error)
{
    const ow_site *site = http->context;
    if (!http->call->worker)
        return OW_OVER_BUDGET;
    return ow_catalog_get(site->service->catalog, NULL, http->name, "", entry, error);
}

static ow_status write_map_file(ow_http_request *http, const ow_map *map, ow_error *error)
{
    const ow_map_data *data = ow_map_contents(map);
    size_t cells = (size_t)data->width * data->height;
    OW_TRY(ow_web_reserve_reply(http, cells * FILE_BYTES_PER_CELL, error));
    memcpy(http->map_hash, ow_map_hash(map), sizeof http->map_hash);
    ow_write_map(&http->out, map, OW_AS_NATIVE);
    return OW_OK;
}

ow_status ow_web_serve_map_file(ow_http_request *http, ow_error *error)
{
    ow_entry *entry = NULL;
    OW_TRY(get_entry(http, &entry, error));
    ow_status status = write_map_file(http, entry->map, error);
    ow_entry_release(entry);
    return status;
}

/* The load of a map for a request. */
typedef struct reading {
    ow_http_request *http;
    ow_budget budget;
    unsigned calls;
    ow_status stopped; /* why it was interrupted, with the message in `why` */
    ow_error why;
    ow_map *map;
} reading;

static bool must_stop(void *context)
{
    reading *r = context;
    if (r->stopped == OW_OK && r->calls++ % CALLS_PER_POLL == 0)
        r->stopped = ow_web_count_work(r->http, 1, &r->why);
    return r->stopped != OW_OK;
}

/* Waits for its turn. If that succeeds, call end_reading. */
static ow_status begin_reading(reading *r, ow_http_request *http, ow_error *error)
{
    ow_site *site = http->context;
    *r = (reading){http, {.interrupted = must_stop, .context = r}};
    for (;; nanosleep(&(struct timespec){.tv_nsec = (long)OW_NS_PER_MS}, NULL)) {
        OW_TRY(ow_web_count_work(http, OW_LONG_NODES, error));
        if (!atomic_exchange(&site->is_reading_map, true))
            return OW_OK;
    }
}

static ow_status end_reading(reading *r, ow_status status, ow_error *error)
{
    ow_site *site = r->http->context;
    ow_map_release(r->map);
    site->is_reading_map = false;
    if (r->stopped == OW_OK)
        return status;
    *error = r->why;
    return r->stopped;
}

static void write_projection(ow_buffer *out, ow_transform t)
{
    const double numbers[] = {t.across.x, t.across.y, t.down.x, t.down.y, t.shift.x, t.shift.y};
    for (size_t i = 0; i < OW_COUNT(numbers); i++) {
        ow_buffer_print(out, i ? "," : "[");
        ow_json_write_number(out, numbers[i]);
    }
    ow_buffer_print(out, "]");
}

static ow_status write_art(ow_http_request *http, const ow_art *art, const ow_map *map,
                           ow_error *error)
{
    memcpy(http->map_hash, ow_map_hash(map), sizeof http->map_hash);
    if (!art->pixels || art->is_blank) {
        ow_buffer_print(&http->out, "{}\n");
        return OW_OK;
    }
    ow_buffer png = {0};
    ow_png_write(&png, art->width, art->height, art->pixels, sizeof *art->pixels);
    ow_status status =
        png.failed ? OW_FAIL_MEMORY(error)
                   : ow_web_reserve_reply(http, ow_base64_size(png.count, OW_BASE64), error);
    if (status == OW_OK) {
        ow_buffer_print(&http->out, "{\"projection\":");
        write_projection(&http->out, ow_art_projection(art, map));
        ow_buffer_print(&http->out, ",\"png\":");
        ow_json_write_bytes(&http->out, &(ProtobufCBinaryData){png.count, png.items}, OW_BASE64);
        ow_buffer_print(&http->out, "}\n");
    }
    ow_buffer_free(&png);
    return status;
}

static ow_status draw_art(ow_http_request *http, const ow_entry *entry, ow_error *error)
{
    const ow_site *site = http->context;
    reading r;
    ow_art art = {0};
    OW_TRY(begin_reading(&r, http, error));
    ow_status status = ow_entry_draw_art(entry, &site->map_options, &r.budget, &art, &r.map, error);
    if (status == OW_OK)
        status = write_art(http, &art, r.map, error);
    ow_art_free(&art);
    return end_reading(&r, status, error);
}

ow_status ow_web_serve_art(ow_http_request *http, ow_error *error)
{
    ow_entry *entry = NULL;
    OW_TRY(get_entry(http, &entry, error));
    ow_status status = draw_art(http, entry, error);
    ow_entry_release(entry);
    return status;
}

static ow_status read_upload(ow_http_request *http, const char *file, char *settings,
                             ow_error *error)
{
    const char *words[MOST_SETTINGS];
    ow_load_options options = {words};
    char *rest = NULL;
    for (char *word = strtok_r(settings, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
        if (options.setting_count == MOST_SETTINGS)
            return OW_FAIL(error, OW_TOO_LARGE, "set: past the limit of %d options", MOST_SETTINGS);
        words[options.setting_count++] = word;
    }
    reading r;
    OW_TRY(begin_reading(&r, http, error));
    ow_load_job job = {ow_file_base_name(file),     &options,         .budget = &r.budget,
                       ow_buffer_text(&http->body), http->body.count, .is_upload = true};
    ow_status status = ow_map_load_job(&job, &r.map, error);
    if (status == OW_OK)
        status = write_map_file(http, r.map, error);
    return end_reading(&r, status, error);
}

ow_status ow_web_read_map(ow_http_request *http, ow_error *error)
{
    const char *file = ow_http_request_parameter(http, "file");
    const char *given = ow_http_request_parameter(http, "set");
    if (!file)
        return OW_FAIL(error, OW_INVALID, "file: give the name, whose extension tells the format");
    char *settings = strdup(given ? given : "");
    ow_status status = settings ? read_upload(http, file, settings, error) : OW_FAIL_MEMORY(error);
    free(settings);
    return status;
}
