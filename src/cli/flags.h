/* Command lines. A flag is one row of a table, which also gives its help and its variable. */
#pragma once

#include "base/array.h"

#include <octway/search.h>

/* What parse_command returns once it has printed the help: stop, but with success. */
#define HELP_SHOWN OW_INTERRUPTED

typedef OW_ARRAY(const char *) word_list;
typedef OW_ARRAY(ow_cell) cell_list;

typedef struct flag {
    const char *name;
    const char *value; /* as the help shows it. NULL: it takes none */
    const char *help;
    /* Parses the text into `into`. False if it is not a valid value. */
    bool (*read)(const struct flag *self, const char *text);
    void *into;
    uint64_t least, most; /* for read_count */
} flag;

typedef struct command {
    const char *usage; /* after "octway " */
    const char *about;
    size_t least_words, most_words; /* a word is an argument that is not a flag */
    bool reads_environment;         /* --some-flag is also OCTWAY_SOME_FLAG */
    OW_ARRAY(flag) flags;
    bool failed; /* adding a flag ran out of memory */

    /* Set by parse_command. */
    char **words;
    size_t word_count;
} command;

void add_flag(command *c, flag added);

/* Reads the flags, in any position, and frees the table. */
ow_status parse_command(command *c, int argc, char **argv, ow_error *error);

/* Readers for a flag, by the type of `into`. */
bool read_switch(const flag *self, const char *text);      /* bool */
bool read_text(const flag *self, const char *text);        /* const char * */
bool read_word_list(const flag *self, const char *text);   /* word_list */
bool read_cell_list(const flag *self, const char *text);   /* cell_list */
bool read_count(const flag *self, const char *text);       /* uint64_t */
bool read_small_count(const flag *self, const char *text); /* uint32_t */
bool read_number(const flag *self, const char *text);      /* double */
bool read_days(const flag *self, const char *text);        /* double, above 0 */
bool read_choice(const flag *self, const char *text);      /* an enum: the place in "a|b|c" */

ow_status parse_cell(const char *text, ow_cell *cell, ow_error *error);

/* "X,Y" or "X,Y,WIDTH,HEIGHT". */
bool parse_rectangle(const char *text, ow_goal *rectangle);

/* One of the parts of a flag's value, which has colons between them. */
typedef struct field {
    char text[64];
} field;

/* Copies the first, and moves *text past it: to NULL if it was the last. False if there is none, or
 * it is too long. */
bool take_field(const char **text, field *taken);

#define ALGORITHM_FLAG(help, algorithm) \
    ((flag){"algorithm", "auto|astar|dijkstra|jps|index", help, read_choice, algorithm})
