#include "service/path_log/scan.h"

#include "base/ascii.h"
#include "base/error.h"
#include "base/number.h"

#include <octway/map.h>

#include <string.h>

typedef struct scanner {
    size_t wanted, count;
    cJSON *found; /* NULL if the entry that is wanted is damaged */
} scanner;

/* Counts an entry, and takes ownership of it. */
static void offer(scanner *s, cJSON *fields)
{
    if (++s->count == s->wanted)
        s->found = fields;
    else
        cJSON_Delete(fields);
}

static const char *find_within(const char *at, const char *end, const char *part)
{
    return memmem(at, (size_t)(end - at), part, strlen(part));
}

/* A value of the text format is JSON or a word. */
static cJSON *read_value(const char **at, const char *end)
{
    if (**at == '"' || **at == '{')
        return ow_json_parse_start(at, end);
    ow_buffer word = {0};
    size_t length = strcspn(*at, " \t\n\x1b");
    ow_buffer_append(&word, *at, length);
    *at += length;
    double number = 0;
    const char *text = ow_buffer_text(&word);
    /* A hash may be all digits. */
    bool numeric = length < OW_HASH_DIGITS && ow_parse_number(text, &number);
    cJSON *value = NULL;
    if (!word.failed)
        value = numeric ? cJSON_CreateNumber(number) : cJSON_CreateString(text);
    ow_buffer_free(&word);
    return value;
}

/* Reads " name=value" for as long as the line goes on so. */
static bool read_fields(const char *at, const char *end, cJSON *fields)
{
    enum {
        MOST_FIELDS = 64
    };
    for (int count = 0; at < end && count < MOST_FIELDS; count++) {
        char name[32] = "";
        at += strspn(at, " \t");
        size_t length = strspn(at, "abcdefghijklmnopqrstuvwxyz_");
        if (!length || length >= sizeof name || at[length] != '=')
            break;
        memcpy(name, at, length);
        at += length + 1;
        if (!ow_json_set(fields, name, read_value(&at, end)))
            return false;
    }
    return true;
}

/* `at` is at the message, which the field "map" follows. */
static void scan_text_entry(scanner *s, const char *at, const char *end)
{
    const char *message = *at == 'p' ? "path" : "check";
    cJSON *fields = cJSON_CreateObject();
    bool whole = ow_json_set(fields, "message", cJSON_CreateString(message)) &&
                 read_fields(at + strlen(message), end, fields);
    if (!whole)
        cJSON_Delete(fields);
    offer(s, whole ? fields : NULL);
}

static bool is_entry(const cJSON *json)
{
    return ow_find_choice("path|check", ow_json_text(json, "message")) >= 0;
}

/* The line that Docker, journald or a log shipper has wrapped in an object of its own, or NULL. */
static const char *wrapped_line(const cJSON *json)
{
    static const char *const names[] = {"log", "MESSAGE", "message"};
    for (size_t i = 0; i < OW_COUNT(names); i++) {
        if (cJSON_IsString(ow_json_get(json, names[i])))
            return ow_json_get(json, names[i])->valuestring;
    }
    return NULL;
}

static void scan_lines(scanner *s, const char *text, bool is_wrapped);

/* Returns how far it read, or NULL if there is no object at `at`. One that has been pretty-printed
 * goes on past its line. */
/* NOLINTNEXTLINE(misc-no-recursion): a wrapped line is not unwrapped again */
static const char *scan_object(scanner *s, const char *at, const char *line_end,
                               const char *text_end, bool is_wrapped)
{
    bool spread = at + 1 + strspn(at + 1, " \t") == line_end;
    const char *end = at;
    cJSON *json = ow_json_parse_start(&end, spread ? text_end : line_end);
    if (!json) {
        bool damaged = spread || find_within(at, line_end, "\"message\":\"path\"") ||
                       find_within(at, line_end, "\"message\":\"check\"");
        if (damaged)
            offer(s, NULL);
        return damaged ? end : NULL;
    }
    if (is_entry(json)) {
        offer(s, json);
        return end;
    }
    const char *line = wrapped_line(json);
    if (line && !is_wrapped)
        scan_lines(s, line, true);
    cJSON_Delete(json);
    return line ? end : NULL;
}

static const char *first_of(const char *a, const char *b)
{
    return a && (!b || a < b) ? a : b;
}

/* NOLINTNEXTLINE(misc-no-recursion): a wrapped line is not unwrapped again */
static void scan_lines(scanner *s, const char *text, bool is_wrapped)
{
    for (const char *text_end = text + strlen(text); text < text_end;) {
        const char *end = strchrnul(text, '\n');
        const char *entry =
            first_of(find_within(text, end, "path map=\""), find_within(text, end, "check map=\""));
        const char *object = find_within(text, entry ? entry : end, "{");
        const char *read = object ? scan_object(s, object, end, text_end, is_wrapped) : NULL;
        if (entry && !read)
            scan_text_entry(s, entry, end);
        text = strchrnul(read ? read : end, '\n');
        text += *text == '\n';
    }
}

bool ow_log_has_entry(const char *text)
{
    scanner s = {0};
    scan_lines(&s, text, false);
    return s.count;
}

ow_status ow_log_scan(const char *normalised, size_t number, cJSON **fields, ow_error *error)
{
    scanner s = {OW_MAX(number, 1)};
    scan_lines(&s, normalised, false);
    if (s.found && (number || s.count == 1)) {
        *fields = s.found;
        return OW_OK;
    }
    cJSON_Delete(s.found);
    if (!s.count)
        return OW_FAIL(error, OW_VALUE, "it holds no entry of \"serve --log-paths\"");
    if (number > s.count || (!number && s.count > 1))
        return OW_FAIL(error, OW_AMBIGUOUS, "it holds %zu entr%s\n  try --entry %zu for the last",
                       s.count, s.count == 1 ? "y" : "ies", s.count);
    return OW_FAIL(error, OW_SYNTAX, "the entry is cut short or damaged; copy its line whole");
}
