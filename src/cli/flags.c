/* Parsing a command line with getopt_long, from the command's table of flags. */
#include "cli/flags.h"

#include "base/ascii.h"
#include "base/error.h"
#include "base/number.h"

#include <assert.h>
#include <ctype.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    FIRST_FLAG_CODE = 256, /* getopt's code for the first flag: above every character */
    HELP_COLUMN = 30,
};

bool read_switch(const flag *self, const char *text)
{
    bool yes = !text || ow_find_choice("1|true|yes", text) >= 0;
    *(bool *)self->into = yes;
    return yes || ow_find_choice("0|false|no", text) >= 0;
}

bool read_text(const flag *self, const char *text)
{
    *(const char **)self->into = text;
    return true;
}

bool read_word_list(const flag *self, const char *text)
{
    return OW_PUSH((word_list *)self->into, text);
}

bool read_count(const flag *self, const char *text)
{
    int64_t count = 0;
    if (!ow_parse_integer(text, (int64_t)self->least, (int64_t)self->most, &count))
        return false;
    *(uint64_t *)self->into = (uint64_t)count;
    return true;
}

bool read_small_count(const flag *self, const char *text)
{
    int64_t count = 0;
    if (!ow_parse_integer(text, 0, UINT32_MAX, &count))
        return false;
    *(uint32_t *)self->into = (uint32_t)count;
    return true;
}

bool read_number(const flag *self, const char *text)
{
    return ow_parse_number(text, self->into);
}

bool read_days(const flag *self, const char *text)
{
    return read_number(self, text) && *(double *)self->into > 0;
}

bool read_choice(const flag *self, const char *text)
{
    int place = ow_find_choice(self->value, text);
    if (place >= 0)
        *(unsigned *)self->into = (unsigned)place;
    return place >= 0;
}

ow_status parse_cell(const char *text, ow_cell *cell, ow_error *error)
{
    int32_t numbers[2];
    if (ow_parse_integers(text, numbers, 2) != 2)
        return OW_FAIL(error, OW_INVALID, "\"%s\" is not a cell, such as 3,4", ow_quote(text).text);
    *cell = (ow_cell){numbers[0], numbers[1]};
    return OW_OK;
}

bool read_cell_list(const flag *self, const char *text)
{
    ow_cell cell;
    return parse_cell(text, &cell, NULL) == OW_OK && OW_PUSH((cell_list *)self->into, cell);
}

bool parse_rectangle(const char *text, ow_goal *rectangle)
{
    int32_t numbers[4] = {0};
    size_t count = ow_parse_integers(text, numbers, 4);
    *rectangle = (ow_goal){numbers[0], numbers[1], (uint32_t)numbers[2], (uint32_t)numbers[3]};
    return (count == 2 || count == 4) && numbers[2] >= 0 && numbers[3] >= 0;
}

bool take_field(const char **text, field *taken)
{
    if (!*text)
        return false;
    size_t length = strcspn(*text, ":");
    snprintf(taken->text, sizeof taken->text, "%.*s", (int)length, *text);
    *text = (*text)[length] ? *text + length + 1 : NULL;
    return length < sizeof taken->text;
}

void add_flag(command *c, flag added)
{
    assert(added.name && added.read && added.into);
    c->failed |= !OW_PUSH(&c->flags, added);
}

static void print_help(const command *c)
{
    printf("usage: octway %s\n\n%s\n\n", c->usage, c->about);
    for (size_t i = 0; i < c->flags.count; i++) {
        const flag *f = &c->flags.items[i];
        int width = printf("  --%s %s", f->name, f->value ? f->value : "");
        if (width >= HELP_COLUMN)
            width = printf("\n") - 1;
        printf("%*s%s", HELP_COLUMN - width, "", f->help);
        if (f->read == read_count && *(uint64_t *)f->into)
            printf(" (%" PRIu64 ")", *(uint64_t *)f->into);
        if (f->read == read_text && *(const char **)f->into)
            printf(" (%s)", *(const char **)f->into);
        printf("\n");
    }
    if (c->reads_environment)
        printf("\nEach flag is also a variable: --workers is OCTWAY_WORKERS. The flag wins.\n");
}

/* For messages: what a flag's value should be. */
static const char *expected_value(const flag *f)
{
    if (f->read == read_small_count)
        return "a whole number";
    if (f->read == read_number)
        return "a number";
    if (f->read == read_days)
        return "a number above 0";
    return f->value ? f->value : "yes or no";
}

static ow_status apply(const flag *f, const char *prefix, const char *name, const char *text,
                       ow_error *error)
{
    if (f->read(f, text))
        return OW_OK;
    ow_quoted shown = ow_quote(text ? text : "");
    if (f->read == read_count)
        return OW_FAIL(error, OW_INVALID,
                       "%s%s: \"%s\" is not a whole number from %" PRIu64 " to %" PRIu64, prefix,
                       name, shown.text, f->least, f->most);
    return OW_FAIL(error, OW_INVALID, "%s%s: \"%s\" is not %s", prefix, name, shown.text,
                   expected_value(f));
}

/* A variable holds all of a repeated flag's values, with spaces between them. */
static ow_status read_variable(const flag *f, ow_error *error)
{
    char name[64];
    snprintf(name, sizeof name, "OCTWAY_%s", f->name);
    for (char *c = name; *c; c++)
        *c = (char)(*c == '-' ? '_' : toupper((unsigned char)*c));
    char *text = getenv(name), *rest = NULL;
    if (!text || !*text)
        return OW_OK;
    if (f->read != read_word_list)
        return apply(f, "", name, text, error);
    for (char *word = strtok_r(text, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
        OW_TRY(apply(f, "", name, word, error));
    return OW_OK;
}

static ow_status refuse_usage(const command *c, const char *word, const char *fault,
                              ow_error *error)
{
    return OW_FAIL(error, OW_INVALID, "%s%s\nusage: octway %s\n--help lists the flags",
                   ow_quote(word).text, fault, c->usage);
}

/* Arguments that are not flags are gathered at the front of argv, which getopt has already
 * passed. A cell such as -3,4 is one of those. */
static ow_status read_arguments(command *c, int argc, char **argv, const struct option *options,
                                ow_error *error)
{
    c->words = argv + 1;
    for (optind = 1; optind < argc;) {
        char *next = argv[optind];
        bool negative_cell = next[0] == '-' && ow_is_digit(next[1]);
        if (next[0] != '-' || !next[1] || negative_cell) {
            c->words[c->word_count++] = argv[optind++];
            continue;
        }
        int code = getopt_long(argc, argv, "+:h", options, NULL);
        if (code == 'h') {
            print_help(c);
            return HELP_SHOWN;
        }
        if (code == -1)
            break;
        if (code < FIRST_FLAG_CODE)
            return refuse_usage(c, next, code == ':' ? " needs a value" : " is not a flag here",
                                error);
        assert((size_t)(code - FIRST_FLAG_CODE) < c->flags.count);
        const flag *f = &c->flags.items[code - FIRST_FLAG_CODE];
        OW_TRY(apply(f, "--", f->name, optarg, error));
    }
    while (optind < argc)
        c->words[c->word_count++] = argv[optind++];
    if (c->word_count > c->most_words)
        return refuse_usage(c, c->words[c->most_words], " is one argument too many", error);
    return c->word_count < c->least_words ? refuse_usage(c, "", "an argument is missing", error)
                                          : OW_OK;
}

ow_status parse_command(command *c, int argc, char **argv, ow_error *error)
{
    struct option *options = calloc(c->flags.count + 2, sizeof *options);
    ow_status status = options && !c->failed ? OW_OK : OW_FAIL_MEMORY(error);
    for (size_t i = 0; i < c->flags.count && status == OW_OK; i++) {
        const flag *f = &c->flags.items[i];
        options[i] = (struct option){f->name, f->value ? required_argument : no_argument, NULL,
                                     FIRST_FLAG_CODE + (int)i};
        if (c->reads_environment)
            status = read_variable(f, error);
    }
    if (status == OW_OK) {
        options[c->flags.count] = (struct option){"help", no_argument, NULL, 'h'};
        status = read_arguments(c, argc, argv, options, error);
    }
    free(options);
    free(c->flags.items);
    c->flags.items = NULL;
    return status;
}
