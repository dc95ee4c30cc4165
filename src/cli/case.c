/* Reading and rewriting the files of descriptions and regression cases. */
#include "cli/case.h"

#include "rpc/json.h"
#include "service/any_path.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A file may be a pipe, so it is read until it ends or is seen to be too large. */
static ow_status read_stream(FILE *stream, ow_buffer *bytes, ow_error *error)
{
    while (stream && !feof(stream) && !ferror(stream) && bytes->count <= OW_MAX_DESCRIPTION_BYTES) {
        uint8_t *room = ow_buffer_room(bytes, BUFSIZ);
        if (!room)
            return OW_FAIL_MEMORY(error);
        bytes->count += fread(room, 1, BUFSIZ, stream);
    }
    return !stream || ferror(stream) ? OW_FAIL(error, OW_IO, "%s", strerror(errno)) : OW_OK;
}

ow_status read_input(const char *file, ow_buffer *bytes, ow_error *error)
{
    FILE *stream = strcmp(file, "-") != 0 ? fopen(file, "rb") : stdin;
    ow_status status = read_stream(stream, bytes, error);
    if (stream && stream != stdin)
        fclose(stream);
    return status;
}

ow_status read_case(const char *file, cJSON **json, bool *has_grid, ow_error *error)
{
    ow_buffer bytes = {0};
    ow_status status = read_input(file, &bytes, error);
    if (status == OW_OK)
        status = ow_parse_any_path(bytes.items, bytes.count, json, has_grid, error);
    ow_buffer_free(&bytes);
    return status;
}

bool name_map_file(const engine *e, const char *file, cJSON *json)
{
    cJSON *map = ow_json_section(json, "map");
    return ow_json_set(map, "file", cJSON_CreateString(file)) &&
           (!e->given.count ||
            ow_json_set(map, "set", cJSON_CreateStringArray(e->given.items, (int)e->given.count)));
}

static ow_status create_file(const char *file, const ow_buffer *text, ow_error *error)
{
    FILE *stream = fopen(file, "wbx");
    bool written = stream && fwrite(text->items, text->count, 1, stream);
    if (stream && !fclose(stream) && written)
        return OW_OK;
    ow_error_set(error, OW_IO, "cannot create %s: %s", ow_quote(file).text, strerror(errno));
    if (stream)
        unlink(file);
    return OW_IO;
}

ow_status create_case(const char *file, const cJSON *json, ow_error *error)
{
    ow_buffer text = {0};
    ow_json_write_document(&text, json);
    ow_status status = text.failed ? OW_FAIL_MEMORY(error) : create_file(file, &text, error);
    ow_buffer_free(&text);
    return status;
}

/* Writes beside the file and renames over it, so that a full disk cannot leave half a case. */
static ow_status replace_file(const char *name, const ow_buffer *text, ow_error *error)
{
    struct stat facts;
    char *file = realpath(name, NULL), *beside = NULL;
    if (!file || stat(file, &facts) || asprintf(&beside, "%s.XXXXXX", file) < 0)
        beside = NULL;
    int made = beside ? mkstemp(beside) : -1;
    bool replaced = made >= 0 && write(made, text->items, text->count) == (ssize_t)text->count &&
                    !fchmod(made, facts.st_mode & ACCESSPERMS) && !fsync(made) &&
                    !rename(beside, file);
    ow_status status =
        replaced ? OW_OK : OW_FAIL(error, OW_IO, "cannot rewrite it: %s", strerror(errno));
    if (made >= 0 && !replaced)
        unlink(beside);
    if (made >= 0)
        close(made);
    free(beside);
    free(file);
    return status;
}

ow_status rewrite_case(const char *file, const cJSON *json, ow_error *error)
{
    ow_buffer text = {0};
    ow_json_write_document(&text, json);
    ow_status status = text.failed ? OW_FAIL_MEMORY(error) : replace_file(file, &text, error);
    ow_buffer_free(&text);
    return status;
}

ow_status read_case_message(const cJSON *json, const char *name,
                            const ProtobufCMessageDescriptor *type, ow_arena *arena,
                            ProtobufCMessage **message, ow_error *error)
{
    ow_status status = ow_json_to_message(ow_json_get(json, name), type, arena, message, error);
    if (status != OW_OK)
        ow_error_prefix(error, "%s: ", name);
    return status;
}

bool set_case_message(cJSON *json, const char *name, const ProtobufCMessage *message)
{
    ow_buffer text = {0};
    ow_message_to_json(&text, message);
    bool written = ow_json_set(json, name, cJSON_CreateRaw(ow_buffer_text(&text))) && !text.failed;
    ow_buffer_free(&text);
    return written;
}

bool same_cost(double a, double b)
{
    return fabs(a - b) <= 1e-6;
}

ow_status read_case_request(const cJSON *json, ow_arena *arena, Octway__V1__Find **find,
                            ow_error *error)
{
    const ProtobufCMessageDescriptor *type = &octway__v1__find__descriptor;
    ProtobufCMessage *message = ow_new_message(arena, type);
    if (ow_json_get(json, "request"))
        OW_TRY(read_case_message(json, "request", type, arena, &message, error));
    *find = (Octway__V1__Find *)message;
    if (message && !(*find)->world)
        (*find)->world = ow_new_message(arena, &octway__v1__world__descriptor);
    return arena->failed || !message ? OW_FAIL_MEMORY(error) : OW_OK;
}
