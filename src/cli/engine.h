/* Where a command's queries are answered: here, from a map file, or by a server. */
#ifndef OW_CLI_ENGINE_H
#define OW_CLI_ENGINE_H

#include "cli/cli.h"
#include "client/channel.h"

typedef struct engine {
    const char *server; /* NULL: here */
    word_list given;    /* by --set */
    ow_settings settings;
    ow_buffer notes; /* on how the file was read */

    const char *map_name;
    ow_map *map; /* NULL through a server */
    ow_y_axis y_axis;
    ow_index *index; /* NULL until it is asked for */
    ow_search *search;
    ow_channel channel;
    bool connected;
    ow_arena requests;
} engine;

/* Adds --server and --set. */
void engine_add_flags(engine *e, command *c);

/* `map` is a file or, through a server, a name or hash. Close the engine either way. */
ow_status engine_open(engine *e, const char *map, ow_error *error);
void engine_close(engine *e);

/* Builds the index that the settings ask for. A server has its own. */
ow_status engine_build_index(engine *e, ow_error *error);

/* As in the library. Results last until the next query. */
ow_status engine_find(engine *e, const ow_find *find, ow_route *routes, ow_error *error);
ow_status engine_check(engine *e, const ow_check *check, ow_verdict *verdicts, ow_error *error);
ow_status engine_reach(engine *e, const ow_reach *reach, ow_range *range, ow_error *error);
ow_status engine_sight(engine *e, const ow_sight *sight, bool *visible, ow_error *error);

/* The world with its patches applied. Release the map. */
ow_status engine_get_map(engine *e, const ow_world *world, ow_map **map, ow_error *error);

/* Caches a map on the engine's server, and gives its hash. */
ow_status engine_put_map(engine *e, const ow_map *map, const char **hash, ow_error *error);

#endif
