/* Tiled's expressions are Perl's, and are translated for the C library's POSIX ones. What those
 * lack is refused, and so is what can take them exponential time or memory to compile: a repeated
 * group, a repeated repetition, a long count, and an anchor in the middle. */
#include "formats/tiled/pattern.h"

#include "base/ascii.h"
#include "base/buffer.h"
#include "base/number.h"

#include <regex.h>
#include <stdio.h>
#include <string.h>

enum {
    MOST_BYTES = 256,
    MOST_GROUPS = 16,
};

typedef struct translation {
    const char *at;
    ow_buffer out;
    size_t groups;      /* POSIX numbers them all */
    size_t captures[2]; /* the numbers of those that Perl does */
    size_t capture_count;
} translation;

/* What \d and its like stand for within brackets, or NULL. */
static const char *class_of(char letter)
{
    switch (letter) {
    case 'd':
        return "0-9";
    case 'w':
        return "[:alnum:]_";
    case 's':
        return "[:space:]";
    default:
        return NULL;
    }
}

static bool is_punctuation(char c)
{
    return c && !ow_is_letter(c) && !ow_is_digit(c);
}

static bool translate_escape(translation *t)
{
    char c = *t->at++;
    const char *members = class_of(ow_to_lower(c));
    if (members)
        ow_buffer_print(&t->out, "[%s%s]", c == ow_to_lower(c) ? "" : "^", members);
    else if (is_punctuation(c))
        ow_buffer_print(&t->out, "%s%c", strchr(".[\\()*+?{|^$", c) ? "\\" : "", c);
    return members || is_punctuation(c);
}

/* POSIX has no escapes in brackets, but writes a literal - as [.-.]. */
static bool translate_brackets(translation *t)
{
    ow_buffer_print(&t->out, "[");
    for (char c; (c = *t->at++) != ']';) {
        if (!c || c == '[')
            return false;
        if (c != '\\')
            ow_buffer_print(&t->out, "%c", c);
        else if (class_of(*t->at))
            ow_buffer_print(&t->out, "%s", class_of(*t->at++));
        else if (is_punctuation(*t->at))
            ow_buffer_print(&t->out, "[.%c.]", *t->at++);
        else
            return false;
    }
    ow_buffer_print(&t->out, "]");
    return true;
}

static void open_group(translation *t)
{
    ow_buffer_print(&t->out, "(");
    t->groups++;
    if (!strncmp(t->at, "?:", 2))
        t->at += 2;
    else if (t->capture_count++ < OW_COUNT(t->captures))
        t->captures[t->capture_count - 1] = t->groups;
}

/* The length of *, +, ?, {2}, {2,} or {2,4} at the start of the text, or 0. */
static size_t repetition_length(const char *text)
{
    if (*text && strchr("*+?", *text))
        return 1;
    if (*text != '{' || !ow_is_digit(text[1]))
        return 0;
    size_t length = text[2] == ',' ? 3 + (size_t)ow_is_digit(text[3]) : 2;
    return text[length] == '}' ? length + 1 : 0;
}

/* Translates one item, with its repetition. */
static bool translate_item(translation *t)
{
    char c = *t->at++;
    if (strchr("*+?{", c) || (c == '^' && t->out.count) || (c == '$' && *t->at))
        return false;
    if (c == '(')
        open_group(t);
    else if (c != '\\' && c != '[')
        ow_buffer_print(&t->out, "%c", c);
    else if (!(c == '[' ? translate_brackets(t) : translate_escape(t)))
        return false;
    size_t length = strchr("(|^", c) || (c == ')' && *t->at != '?') ? 0 : repetition_length(t->at);
    ow_buffer_append(&t->out, t->at, length);
    t->at += length;
    return t->groups <= MOST_GROUPS;
}

/* As in Tiled, a group that holds no number counts as 0. */
static double number_in(const char *name, regmatch_t group)
{
    char text[32] = "";
    int64_t number = 0;
    if (group.rm_so >= 0)
        snprintf(text, sizeof text, "%.*s", (int)(group.rm_eo - group.rm_so), name + group.rm_so);
    return ow_parse_integer(text, INT32_MIN, INT32_MAX, &number) ? (double)number : 0;
}

static ow_status compile(const char *expression, translation *t, regex_t *compiled, ow_error *error)
{
    bool is_known = strlen(expression) <= MOST_BYTES;
    while (is_known && *t->at)
        is_known = translate_item(t);
    const char *posix = ow_buffer_text(&t->out);
    if (t->out.failed)
        return OW_FAIL_MEMORY(error);
    if (is_known && t->capture_count != OW_COUNT(t->captures))
        return OW_FAIL(error, OW_VALUE, "the pattern \"%s\" needs two groups, for x and y",
                       ow_quote(expression).text);
    if (!is_known || regcomp(compiled, posix, REG_EXTENDED))
        return OW_FAIL(error, OW_VALUE,
                       "the pattern \"%s\" is not a regular expression that octway reads",
                       ow_quote(expression).text);
    return OW_OK;
}

ow_status ow_match_pattern(const char *expression, const char *name, bool *matches,
                           double numbers[2], ow_error *error)
{
    translation t = {expression};
    regex_t compiled;
    ow_status status = compile(expression, &t, &compiled, error);
    ow_buffer_free(&t.out);
    OW_TRY(status);
    regmatch_t groups[MOST_GROUPS + 1];
    *matches = !regexec(&compiled, name, OW_COUNT(groups), groups, 0);
    regfree(&compiled);
    for (size_t i = 0; *matches && i < OW_COUNT(t.captures); i++)
        numbers[i] = number_in(name, groups[t.captures[i]]);
    return OW_OK;
}
