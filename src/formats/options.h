/* The key=value options that say how to read a map. */
#ifndef OW_FORMATS_OPTIONS_H
#define OW_FORMATS_OPTIONS_H

#include "base/arena.h"

#include <octway/map.h>

#define OW_OPTIONS(X)                                                       \
    X(OW_SET_BLOCKED, "blocked")                                            \
    X(OW_SET_FREE, "free")                                                  \
    X(OW_SET_COST, "cost")                                                  \
    X(OW_SET_DIAGONAL, "diagonal")                                          \
    X(OW_SET_Y, "y")                                                        \
    X(OW_SET_TILE_SIZE, "tile_size")                                        \
    X(OW_SET_ORIGIN, "origin")                                              \
    X(OW_SET_PIXELS, "pixels")                                              \
    X(OW_SET_INDEX, "index") /* these two are for whoever serves the map */ \
    X(OW_SET_LABEL_BUDGET, "label_budget")

typedef enum ow_option_key {
#define OW_OPTION_KEY(key, name) key,
    OW_OPTIONS(OW_OPTION_KEY)
#undef OW_OPTION_KEY
    OW_OPTION_KEYS,
} ow_option_key;

typedef struct ow_option {
    const char *name;
    const char *text;   /* as it was given. NULL: the option is not set */
    const char **items; /* split at commas, with %20 and its like decoded */
    size_t count;
} ow_option;

/* One entry of cost=. */
typedef struct ow_terrain {
    const char *name;
    bool blocked;
    double cost;
} ow_terrain;

typedef struct ow_options {
    ow_option of[OW_OPTION_KEYS];
    const ow_terrain *terrains;
    size_t terrain_count;
} ow_options;

/* Integers and ranges of them: 1,5..9,-1. */
typedef struct ow_value_list {
    struct ow_value_range {
        int64_t first, last;
    } * ranges;
    size_t count;
} ow_value_list;

/* Everything that is kept lives in `arena`. */
ow_status ow_options_parse(const char *const *settings, size_t count, ow_arena *arena,
                           ow_options *options, ow_error *error);

/* blocked= or free=, whichever is set, or NULL. */
const ow_option *ow_options_selection(const ow_options *options, bool *selects_blocked);

/* Lays the options for geometry and diagonal cost over what the file said. */
ow_status ow_options_apply(const ow_options *options, ow_map_data *data, ow_error *error);

/* Refuses an option's value, saying what it should have been. */
ow_status ow_option_refuse(const ow_option *option, const char *expected, ow_error *error);

ow_status ow_option_values(const ow_option *option, ow_arena *arena, ow_value_list *list,
                           ow_error *error);
bool ow_value_list_has(const ow_value_list *list, int64_t value);

#endif
