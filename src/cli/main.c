/* The octway program: runs the command that its first argument names. */
#include "cli/cli.h"

#include <stdio.h>
#include <string.h>

static const struct {
    const char *name, *about;
    int (*run)(int argc, char **argv);
} commands[] = {
    {"serve", "answer path requests over TCP", run_serve},
    {"find", "find a path, on a map file or through a server", run_find},
    {"plan", "move a group of units so that none overlap", run_plan},
    {"travel", "find a way across linked maps", run_travel},
    {"check", "say whether a path is legal", run_check},
    {"reach", "list the cells within a cost", run_reach},
    {"sight", "say which cells can be seen from one", run_sight},
    {"view", "list or draw all that can be seen from a cell", run_view},
    {"pick", "pick cells where a unit fits, to spawn on or wander to", run_pick},
    {"map", "describe, draw or convert a map, or put it on a server", run_map},
    {"path", "check a path's description, or convert it", run_path},
    {"explain", "ask again what an entry of the log asked, and draw it", run_explain},
    {"test", "run descriptions as regression cases", run_test},
    {"observe", "record walks, and serve spectators", run_observe},
    {"replay", "read a recording, or delete from it", run_replay},
    {"bench", "time the engine or a server on Moving AI scenarios", run_bench},
};

static void print_usage(FILE *stream)
{
    fprintf(stream, "octway: pathfinding for game servers\n\nusage: octway COMMAND ...\n\n");
    for (size_t i = 0; i < OW_COUNT(commands); i++)
        fprintf(stream, "  %-8s %s\n", commands[i].name, commands[i].about);
    fprintf(stream, "\n\"octway COMMAND --help\" says more, and \"octway --version\" gives the "
                    "release.\nExit codes: 0 done, 1 no path or a check failed, 2 bad input.\n");
}

int main(int argc, char **argv)
{
    const char *word = argc > 1 ? argv[1] : "";
    for (size_t i = 0; i < OW_COUNT(commands); i++) {
        if (!strcmp(word, commands[i].name))
            return commands[i].run(argc - 1, argv + 1);
    }
    if (!strcmp(word, "--version")) {
        printf("octway %s\n", ow_version());
        return EXIT_DONE;
    }
    if (!strcmp(word, "--help") || !strcmp(word, "-h") || !strcmp(word, "help")) {
        print_usage(stdout);
        return EXIT_DONE;
    }
    if (*word)
        log_line("\"%s\" is not a command\n", ow_quote(word).text);
    print_usage(stderr);
    return EXIT_BAD_INPUT;
}
