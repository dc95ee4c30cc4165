/* JSON. cJSON parses it. We write it ourselves, to choose the layout and to keep every
 * digit of a number. */
#include "text/json.h"

#include "base/error.h"
#include "base/number.h"
#include "base/utf8.h"
#include "text/encoding.h"
#include "text/lexer.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Finds a \u0000, at which cJSON would silently cut a string short. */
static const char *find_escaped_nul(const char *text, const char *end)
{
    for (; (text = memchr(text, '\\', (size_t)(end - text))) && end - text >= 6; text += 2) {
        if (!strncmp(text, "\\u0000", 6))
            return text;
    }
    return NULL;
}

ow_status ow_json_parse(const char *text, cJSON **json, ow_error *error)
{
    const char *end = find_escaped_nul(text, text + strlen(text));
    /* cJSON is safe on many threads as long as nobody reads its global error record. */
    errno = 0;
    *json = end ? NULL : cJSON_ParseWithOpts(text, &end, true);
    bool out_of_memory = errno == ENOMEM;
    if (*json)
        return OW_OK;
    if (out_of_memory)
        return OW_FAIL_MEMORY(error);
    unsigned line = ow_text_line_at(text, end);
    if (!*end || *end == '\n')
        return OW_FAIL(error, OW_SYNTAX,
                       "line %u: this is not JSON: it is cut short, or has a comma too many", line);
    return OW_FAIL(error, OW_SYNTAX, "line %u: this is not JSON, near \"%s\"", line,
                   ow_quote_span(end, OW_MIN(strcspn(end, "\n"), 24)).text);
}

static void blank_out(char *text, const char *from, const char *to)
{
    for (char *at = text + (from - text); at < to; at++)
        *at = *at == '\n' ? '\n' : ' ';
}

ow_status ow_json_parse_edited(char *text, cJSON **json, ow_error *error)
{
    ow_lexer lexer = {.at = text, .line = 1, .error = error};
    const char *comma = NULL, *end = text;
    for (char next, last = '['; (next = ow_lexer_peek(&lexer)); last = next, end = lexer.at) {
        blank_out(text, end, lexer.at);
        if (comma && (next == ']' || next == '}'))
            blank_out(text, comma, comma + 1);
        comma = next == ',' && !strchr("[{,", last) ? lexer.at : NULL;
        ow_lexer_skip(&lexer);
    }
    *json = NULL;
    OW_TRY(lexer.status);
    blank_out(text, end, lexer.at);
    return ow_json_parse(text, json, error);
}

cJSON *ow_json_parse_start(const char **at, const char *end)
{
    const char *start = *at;
    cJSON *json = cJSON_ParseWithLengthOpts(start, (size_t)(end - start), at, false);
    if (!json || !find_escaped_nul(start, *at))
        return json;
    cJSON_Delete(json);
    return NULL;
}

bool ow_json_set(cJSON *object, const char *name, cJSON *value)
{
    bool placed = cJSON_GetObjectItemCaseSensitive(object, name)
                      ? cJSON_ReplaceItemInObjectCaseSensitive(object, name, value)
                      : cJSON_AddItemToObject(object, name, value);
    if (!placed)
        cJSON_Delete(value);
    return placed;
}

cJSON *ow_json_section(cJSON *object, const char *name)
{
    if (!cJSON_IsObject(ow_json_get(object, name)) &&
        !ow_json_set(object, name, cJSON_CreateObject()))
        return NULL;
    return ow_json_get(object, name);
}

void ow_json_write_number(ow_buffer *out, double number)
{
    int64_t whole = 0;
    if (!isfinite(number) || ow_whole_number(number, &whole)) {
        ow_buffer_print(out, isfinite(number) ? "%" PRId64 : "null", whole);
        return;
    }
    char text[32];
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, number);
        if (strtod(text, NULL) == number)
            break;
    }
    char *comma = strchr(text, ',');
    if (comma)
        *comma = '.';
    ow_buffer_append(out, text, strlen(text));
}

void ow_json_write_text(ow_buffer *out, const char *text)
{
    ow_json_write_span(out, text, strlen(text));
}

/* How many bytes at the start are ASCII that needs no escape. */
static size_t plain_length(const char *text, size_t size)
{
    size_t length = 0;
    while (length < size && text[length] >= ' ' && text[length] <= '~' && text[length] != '"' &&
           text[length] != '\\')
        length++;
    return length;
}

void ow_json_write_span(ow_buffer *out, const char *text, size_t size)
{
    ow_buffer_append(out, "\"", 1);
    for (size_t left = size, length; left; left -= length, text += length) {
        if ((length = plain_length(text, left))) {
            ow_buffer_append(out, text, length);
            continue;
        }
        uint32_t code = 0;
        length = ow_utf8_decode(text, left, &code);
        if (!length) {
            code = 0xfffd;
            length = 1;
        }
        if (code == '"' || code == '\\' || code == '\n')
            ow_buffer_print(out, "\\%c", code == '\n' ? 'n' : (char)code);
        else if (ow_is_control(code) || code == 0xfffd)
            ow_buffer_print(out, "\\u%04x", code);
        else
            ow_buffer_append(out, text, length);
    }
    ow_buffer_append(out, "\"", 1);
}

/* `between` separates the value's own members or items. */
/* NOLINTNEXTLINE(misc-no-recursion): cJSON bounds the depth */
static void write_value(ow_buffer *out, const cJSON *value, const char *between)
{
    bool object = cJSON_IsObject(value);
    if (cJSON_IsNumber(value)) {
        ow_json_write_number(out, value->valuedouble);
    } else if (cJSON_IsString(value)) {
        ow_json_write_text(out, value->valuestring);
    } else if (cJSON_IsRaw(value)) {
        ow_buffer_append(out, value->valuestring, strlen(value->valuestring));
    } else if (cJSON_IsBool(value)) {
        ow_buffer_print(out, cJSON_IsTrue(value) ? "true" : "false");
    } else if (!object && !cJSON_IsArray(value)) {
        ow_buffer_print(out, "null");
    } else {
        ow_buffer_print(out, object ? "{" : "[");
        for (const cJSON *item = value->child; item; item = item->next) {
            if (object) {
                ow_json_write_text(out, item->string);
                ow_buffer_print(out, ": ");
            }
            bool spread = object && !strcmp(item->string, "path");
            const char *on_one_line = cJSON_IsObject(item) ? ", " : ",";
            write_value(out, item, spread ? ",\n          " : on_one_line);
            ow_buffer_print(out, "%s", item->next ? between : "");
        }
        ow_buffer_print(out, object ? "}" : "]");
    }
}

void ow_json_write_document(ow_buffer *out, const cJSON *object)
{
    write_value(out, object, ",\n ");
    ow_buffer_print(out, "\n");
}
