/* What the commands share. Results go to standard output, and everything else to standard error. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "cli/flags.h"

#include <octway/octway.h>

enum {
    EXIT_DONE = 0,
    EXIT_NO = 1, /* no path, or a check failed */
    EXIT_BAD_INPUT = 2,
};

/* Each takes the arguments from its own name on, and returns the exit code. */
int run_serve(int argc, char **argv);
int run_plan(int argc, char **argv);
int run_find(int argc, char **argv);
int run_travel(int argc, char **argv);
int run_check(int argc, char **argv);
int run_reach(int argc, char **argv);
int run_sight(int argc, char **argv);
int run_view(int argc, char **argv);
int run_pick(int argc, char **argv);
int run_map(int argc, char **argv);
int run_path(int argc, char **argv);
int run_explain(int argc, char **argv);
int run_test(int argc, char **argv);
int run_observe(int argc, char **argv);
int run_replay(int argc, char **argv);
int run_bench(int argc, char **argv);

void log_line(const char *format, ...) OW_PRINTF(1, 2);

/* Prints the error if there is one. Otherwise `yes` chooses between EXIT_DONE and EXIT_NO. */
int exit_code(ow_status status, const ow_error *error, bool yes);

/* Writes the buffer to standard output and frees it. */
ow_status print_buffer(ow_buffer *text, ow_error *error);

/* The name of an area or a link in quotes, and then its kind if it has one. */
void write_label(ow_buffer *out, const char *name, const char *kind);

/* Ends the line of a warp or a link, which leads to an area or else to a cell. */
void write_destination(ow_buffer *out, const char *map, const char *area, ow_cell cell,
                       double cost);

/* The cost, the length and the ends of a route's path. */
void write_route_summary(ow_buffer *out, const ow_route *route);

#define TOKEN_FLAG(help, file) ((flag){"token-file", "FILE", help, read_text, (void *)(file)})

#define MAPS_FLAG(help, list) \
    ((flag){"maps", "MAPS", "a map file or folder " help, read_word_list, list})

#define SET_FLAG(list)                                                                          \
    ((flag){"set", "KEY=VALUE", "how to read the map, such as blocked=1,5..9; may be repeated", \
            read_word_list, list})
