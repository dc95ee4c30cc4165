/* Reading maps from the files that editors export. docs/maps.md has the formats and options.
 * Nothing in a file is ever executed or fetched. */
#ifndef OCTWAY_LOAD_H
#define OCTWAY_LOAD_H

#include <octway/map.h>

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A note that begins with this deserves to be seen, though the map loaded. */
#define OW_WARNING "warning: "

/* All zero, or NULL, gives each format's default rule. */
typedef struct ow_load_options {
    /* Each is "key=value", such as "blocked=1,5..9". The later of two with one key wins. */
    const char *const *settings;
    size_t setting_count;
    /* Hears what blocked the cells and what was passed over, a line at a time. */
    void (*note)(void *context, const char *line);
    /* Hears of each other file that the map names. One that is `read` is read just afterwards. */
    void (*refer)(void *context, const char *file, bool read);
    void *context;
    /* The notes then list all that could be walls, used or not, also if the file is refused. */
    bool list_sources;
    /* Hears each way round a refusal: settings with spaces between them, which have been tried. */
    void (*hint)(void *context, const char *settings);
    /* The file was found in a folder, and not named. Unless it is plainly meant as a map, any fault
     * in it is then OW_NOT_A_MAP. */
    bool was_found;
    /* For a reload: the map's `placement.world` as it was. If that world is still there but cannot
     * be read, the map is refused, where otherwise it would load without its place. */
    const char *last_world;
} ow_load_options;

/* A file that cannot be read for certain is refused. The status is the cause, and the message is
 * "FILE: CAUSE: what was found, and an option to try". */
OW_API ow_status ow_map_load(const char *file, const ow_load_options *options, ow_map **map,
                             ow_error *error);

/* Is given a map to keep, and its LDtk level's name or NULL. A failure ends the load. */
typedef ow_status ow_map_taker(void *context, const char *level, ow_map *map, ow_error *error);

/* The same, for a file that may hold several maps. */
OW_API ow_status ow_map_load_all(const char *file, const ow_load_options *options,
                                 ow_map_taker *take, void *context, ow_error *error);

/* ow_map_load from memory. `file` gives the extension, the name in messages, and the place that
 * other files are relative to. */
OW_API ow_status ow_map_read(const char *file, const void *bytes, size_t size,
                             const ow_load_options *options, ow_map **map, ow_error *error);

#ifdef __cplusplus
}
#endif

#endif
