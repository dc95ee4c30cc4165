/* Where a command's queries are answered: here, from map files, or by a server. */
#pragma once

#include "cli/cli.h"
#include "cli/engine/local.h"
#include "cli/engine/map_set.h"
#include "service/catalog/settings.h"

#include <octway/client.h>

typedef struct engine {
    const char *server; /* NULL: a map file */
    const char *token_file;
    const char *tag;
    word_list given; /* by --set */
    ow_settings settings;
    ow_buffer notes; /* on how the file was read */
    bool lists_sources;
    struct ow_art *art; /* if it is set, the file's art is drawn there */

    /* The map's name, hash, size and geometry. Of one that was put on a server, only the hash is
     * known, and serves as its name. */
    ow_served_map served;
    ow_arena arena; /* for callers too; it lasts as long as the engine */

    /* The name, hash, size and geometry of each map of a server or a folder. */
    const ow_served_map *listed;
    size_t listed_count;

    ow_client *client;
    const ow_client_reply *reply; /* to the client's last call */

    /* These are NULL through a server. */
    ow_entry *entry; /* its index is NULL until that is asked for */
    ow_search *search;
    local_service *local;
    map_set all; /* what that serves: a folder, or `entry` alone */
    word_list folder;
} engine;

/* Adds --server, --token-file, --tag and --set. */
void engine_add_flags(engine *e, command *c);

/* `map` is a file or, through a server, a name or hash. Close the engine either way. */
ow_status engine_open(engine *e, const char *map, ow_error *error);
void engine_close(engine *e);

/* In place of engine_open, for a request that brings its own map. It is answered here, whatever
 * --server says. */
ow_status engine_open_data(engine *e, const Octway__V1__MapData *message, ow_error *error);

/* In place of engine_open, for requests that name their own maps: those of a folder, or through a
 * server all of its own. Of the queries, only engine_ask and the next three may be used. */
ow_status engine_open_all(engine *e, const char *folder, ow_error *error);

/* The size and geometry of one of those maps. All zero if there is none of that name. */
const ow_map_data *engine_listed_map(const engine *e, const char *name);

/* As engine_get_map, for one of those maps. */
ow_status engine_get_listed_map(engine *e, const char *name, const ow_world *world, ow_map **map,
                                ow_error *error);

/* The itinerary lives in the arena. */
ow_status engine_travel(engine *e, Octway__V1__Request *request, ow_arena *arena,
                        ow_itinerary *itinerary, ow_error *error);

/* Fills in the grid of `served`, which for a map that was put on a server takes a GetMap. */
ow_status engine_learn_grid(engine *e, ow_error *error);

/* Builds the index that the settings ask for. A server has its own. */
ow_status engine_build_index(engine *e, ow_error *error);

/* The map and its index, with nothing laid over them. */
ow_world engine_world(const engine *e);

/* As in the library. Results last until the next query. */
ow_status engine_find(engine *e, const ow_find *find, ow_route *routes, ow_error *error);
ow_status engine_plan(engine *e, const ow_plan *plan, ow_course *courses, ow_error *error);
ow_status engine_check(engine *e, const ow_check *check, ow_verdict *verdicts, ow_error *error);
ow_status engine_reach(engine *e, const ow_reach *reach, ow_range *range, ow_error *error);
ow_status engine_sight(engine *e, const ow_sight *sight, bool *visible, ow_error *error);
ow_status engine_view(engine *e, const ow_view *view, ow_seen *seen, ow_error *error);
ow_status engine_pick(engine *e, const ow_pick *pick, ow_picks *picks, ow_error *error);

/* Makes a path outlast the next query. False if memory ran out. */
bool copy_path(ow_path *path, ow_arena *arena);

/* Answers a request message as a server would. The message must name the map as `served.name`. */
ow_status engine_ask(engine *e, Octway__V1__Request *request, const ow_client_reply **reply,
                     ow_error *error);

/* The same, having first named the map so in the request's world, which it must have. */
ow_status engine_ask_on_map(engine *e, Octway__V1__Request *request, const ow_client_reply **reply,
                            ow_error *error);

/* The world with its patches and barriers applied. Release the map. */
ow_status engine_get_map(engine *e, const ow_world *world, ow_map **map, ow_error *error);

/* Caches a map on the engine's server, and gives its hash. */
ow_status engine_put_map(engine *e, ow_client_request put, const char **hash, ow_error *error);
