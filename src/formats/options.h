/* The key=value options that say how to read a map. */
#pragma once

#include "base/arena.h"
#include "base/buffer.h"

#include <octway/map.h>

/* The formats, as bits, to say which of them an option applies to. */
typedef enum ow_format_kind {
    OW_FOR_TABLES = 1,
    OW_FOR_CSV = 2,
    OW_FOR_TEXT = 4, /* ASCII and Moving AI */
    OW_FOR_IMAGES = 8,
    OW_FOR_ROS = 16,
    OW_FOR_TILED = 32,
    OW_FOR_LDTK = 64,
    OW_FOR_RPG_MAKER = 128,
    OW_FOR_NATIVE = 256,
    OW_FOR_ALL = 511,
    OW_FOR_VALUES = OW_FOR_ALL & ~(OW_FOR_IMAGES | OW_FOR_ROS | OW_FOR_RPG_MAKER | OW_FOR_NATIVE),
    OW_FOR_BARE_GRIDS = OW_FOR_TABLES | OW_FOR_CSV | OW_FOR_TEXT | OW_FOR_IMAGES,
} ow_format_kind;

/* Each option's key, name and formats. The last three are read by the server, not by the loader. */
#define OW_OPTIONS(X)                                           \
    X(OW_SET_BLOCKED, "blocked", OW_FOR_VALUES | OW_FOR_IMAGES) \
    X(OW_SET_FREE, "free", OW_FOR_VALUES)                       \
    X(OW_SET_COST, "cost", OW_FOR_VALUES)                       \
    X(OW_SET_LAYER, "layer", OW_FOR_TILED | OW_FOR_LDTK)        \
    X(OW_SET_PROPERTY, "property", OW_FOR_TILED)                \
    X(OW_SET_CLASS, "class", OW_FOR_TILED)                      \
    X(OW_SET_ALSO, "also", OW_FOR_TILED)                        \
    X(OW_SET_IGNORE, "ignore", OW_FOR_TILED)                    \
    X(OW_SET_SHAPES, "shapes", OW_FOR_TILED)                    \
    X(OW_SET_FLOOR, "floor", OW_FOR_TILED)                      \
    X(OW_SET_LINES, "lines", OW_FOR_TILED)                      \
    X(OW_SET_COVER, "cover", OW_FOR_TILED)                      \
    X(OW_SET_FENCES, "fences", OW_FOR_TILED)                    \
    X(OW_SET_LEDGES, "ledges", OW_FOR_VALUES)                   \
    X(OW_SET_BARRIERS, "barriers", OW_FOR_ALL)                  \
    X(OW_SET_WARPS, "warps", OW_FOR_TILED | OW_FOR_LDTK)        \
    X(OW_SET_LINKS, "links", OW_FOR_ALL)                        \
    X(OW_SET_LEVEL, "level", OW_FOR_LDTK)                       \
    X(OW_SET_UNKNOWN, "unknown", OW_FOR_ROS)                    \
    X(OW_SET_THRESHOLD, "threshold", OW_FOR_IMAGES)             \
    X(OW_SET_HEADER, "header", OW_FOR_CSV)                      \
    X(OW_SET_WIDTH, "width", OW_FOR_TABLES)                     \
    X(OW_SET_DIAGONAL, "diagonal", OW_FOR_ALL)                  \
    X(OW_SET_Y, "y", OW_FOR_ALL)                                \
    X(OW_SET_TILE_SIZE, "tile_size", OW_FOR_ALL)                \
    X(OW_SET_ORIGIN, "origin", OW_FOR_ALL)                      \
    X(OW_SET_PIXELS, "pixels", OW_FOR_BARE_GRIDS)               \
    X(OW_SET_GRID, "grid", OW_FOR_BARE_GRIDS)                   \
    X(OW_SET_INDEX, "index", OW_FOR_ALL)                        \
    X(OW_SET_LABEL_BUDGET, "label_budget", OW_FOR_ALL)          \
    X(OW_SET_SKIP, "skip", OW_FOR_ALL)

/* As also= or ignore=, it undoes a weaker setting of that option. */
#define OW_NO_SOURCE "none"

typedef enum ow_option_key {
#define OW_OPTION_KEY(key, ...) key,
    OW_OPTIONS(OW_OPTION_KEY)
#undef OW_OPTION_KEY
    OW_OPTION_KEYS,
} ow_option_key;

typedef struct ow_option {
    const char *name;
    const char *text;   /* as it was given. NULL: the option is not set */
    const char **items; /* split at commas, with %20 and its like decoded */
    size_t count;
    unsigned formats; /* the ow_format_kind bits that it applies to */
} ow_option;

enum {
    OW_MOST_NAMES = 64, /* in an option whose items are each tried on everything in a map */
};

/* One entry of ledges=. */
typedef struct ow_ledge {
    const char *name;
    unsigned direction; /* in which it is crossed, with y down */
} ow_ledge;

/* One entry of warps=: the properties that say where an object leads. */
typedef struct ow_warp_names {
    const char *map;   /* with none of the others: an LDtk field that refers to an entity */
    const char *place; /* or else `x` and `y` */
    const char *x, *y;
    double tile_width, tile_height; /* if `x` and `y` are in pixels. 0: they are in cells */
} ow_warp_names;

/* One entry of cost=. */
typedef struct ow_terrain {
    const char *name;
    bool blocked;
    double cost;
    const ow_ledge *ledge; /* NULL unless ledges= names it */
} ow_terrain;

typedef struct ow_options {
    ow_option of[OW_OPTION_KEYS];
    const ow_terrain *terrains;
    size_t terrain_count;
    const ow_ledge *ledges;
    size_t ledge_count;
    const ow_warp_names *warps;
    size_t warp_count;
    bool drops_barriers, drops_links;
} ow_options;

typedef struct ow_value_range {
    int64_t first, last;
} ow_value_range;

/* blocked= or free=. Each lists some values, and those that it leaves out are the opposite. */
typedef struct ow_selection {
    const ow_option *option; /* NULL: neither is set */
    bool lists_blocked;
    ow_value_range *ranges; /* the list as numbers: in order, and not overlapping */
    size_t range_count;
} ow_selection;

/* Parses settings of the form "key=value". The result lives in `arena`. */
ow_status ow_options_parse(const char *const *settings, size_t count, ow_arena *arena,
                           ow_options *options, ow_error *error);

/* Writes text as an item of an option, escaped so that it can be pasted into a shell or JSON. */
void ow_write_option_item(ow_buffer *out, const char *text);

/* Whether two settings exclude each other, as blocked= and free= do. */
bool ow_settings_are_opposites(const char *a, const char *b);

/* Adds a file's own settings, with spaces between them, where neither the option nor its opposite
 * is set already. */
ow_status ow_options_adopt(ow_options *options, const char *settings, ow_arena *arena,
                           ow_error *error);

/* For formats whose cells hold values: makes terrain of each value in ledges=, which costs 1 unless
 * cost= names it too. */
ow_status ow_options_add_ledge_terrain(ow_options *options, ow_arena *arena, ow_error *error);

/* The option that first named an entry of `terrains`. */
const ow_option *ow_options_naming(const ow_options *options, size_t terrain);

/* Refuses an option with more than OW_MOST_NAMES items. */
ow_status ow_option_check_count(const ow_option *option, ow_error *error);

/* If the option is set, sets *choice to the index of its value in "a|b|c". */
ow_status ow_option_choice(const ow_option *option, const char *choices, int *choice,
                           ow_error *error);

/* Overrides the file's geometry and diagonal cost with the options for them. */
ow_status ow_options_apply(const ow_options *options, ow_map_data *data, ow_error *error);

/* Refuses an option's value, saying what it should have been. */
ow_status ow_option_refuse(const ow_option *option, const char *expected, ow_error *error);

/* Reads "5" or "5..9". */
bool ow_parse_range(const char *text, ow_value_range *range);

ow_selection ow_options_selection(const ow_options *options);

/* For formats whose values are numbers: fills in `ranges`, if either option is set. */
ow_status ow_selection_parse_numbers(ow_selection *selection, ow_arena *arena, ow_error *error);
bool ow_selection_blocks(const ow_selection *selection, int64_t value);
