/* The map builder, which a format's reader fills in with a size, cells and terrain, and through
 * barriers.h and areas.h with the rest. It also holds what one load needs throughout: the options,
 * the error and an arena. */
#pragma once

#include "base/array.h"
#include "base/buffer.h"
#include "base/error.h"
#include "formats/cells.h"
#include "formats/options.h"
#include "map/costs.h"
#include "text/value.h"

#include <octway/load.h>
#include <octway/search.h>

enum {
    OW_FREE_TILE = 0,
    OW_WALL_TILE = 1,
    OW_FIRST_TERRAIN = 2,
    OW_MOST_UPLOADED_CELLS = 1 << 22,
    OW_MOST_PLAIN_VALUES = 16, /* a table with more distinct values looks like tile ids */
};

typedef struct ow_map_builder {
    const char *file;
    const ow_load_options *caller;
    ow_options options;
    ow_arena arena; /* everything that a reader keeps until the load ends */
    ow_error *error;

    ow_map_taker *take; /* is given each finished map, with `taker` as its context */
    void *taker;
    bool is_plainly_map; /* so that a fault in it is not taken to mean that it is something else */
    bool wants_every_level; /* or else a file of several maps needs level= */
    uint64_t referred_bytes, layer_cells, property_bytes; /* running totals, each held to a limit */

    const ow_budget *budget; /* these two are as in ow_load_job */
    bool is_upload;
    struct ow_art *art; /* NULL unless the map's own art is to be drawn */
    ow_buffer hints;    /* a line for each, as ow_hint has them */
    ow_buffer sources;  /* a line for each, as ow_list_wall_source has them */

    /* The rest describes the map being built. An LDtk project builds several in turn. */
    const char *level;
    OW_ARRAY(ow_area) areas;
    OW_ARRAY(ow_warp) warps;
    OW_ARRAY(ow_barrier) edge_barriers;
    ow_map_data data;  /* a reader that sets its `tiles` defines none in those below */
    uint8_t *cells;    /* tile values, row by row */
    uint8_t *barriers; /* likewise. NULL until a step is barred */
    /* The file's rows run from the top of a picture, so y=up reverses them. A table's do not. */
    bool is_picture;
    ow_tile tiles[OW_TILE_VALUES];          /* by value. The `value` of an undefined one is 0 */
    const ow_ledge *ledges[OW_TILE_VALUES]; /* by value, or NULL */
} ow_map_builder;

/* A rectangle in cells, with fractions. */
typedef struct ow_extent {
    double left, top, right, bottom;
} ow_extent;

/* OW_INTERRUPTED if the caller wants the load to stop. */
ow_status ow_map_builder_go_on(const ow_map_builder *builder);

/* Checks the size, and allocates `cells`, all free. */
ow_status ow_map_builder_size(ow_map_builder *builder, uint64_t width, uint64_t height);

static inline size_t ow_map_builder_cell_count(const ow_map_builder *builder)
{
    return (size_t)builder->data.width * builder->data.height;
}

/* Whether a tile value blocks. Nothing that is drawn later changes a cell that does. */
static inline bool ow_map_builder_blocks(const ow_map_builder *builder, uint8_t tile)
{
    return tile == OW_WALL_TILE || builder->tiles[tile].blocked;
}

/* Defines a tile value, from OW_FIRST_TERRAIN up, as a terrain. */
void ow_map_builder_define(ow_map_builder *builder, uint8_t value, ow_terrain terrain);

/* The same for the lowest value that is not yet defined. */
ow_status ow_map_builder_add_terrain(ow_map_builder *builder, ow_terrain terrain, uint8_t *value);

/* Tells the caller how the file was read. `map info` and the server's log show these lines. */
void ow_map_builder_note(const ow_map_builder *builder, const char *format, ...) OW_PRINTF(2, 3);

/* Suggests settings, with spaces between them, for a file that is about to be refused. A line end
 * begins another suggestion. Each is tried, and the refusal shows those that give a map with walls.
 */
void ow_hint(ow_map_builder *builder, const char *format, ...) OW_PRINTF(2, 3);

typedef enum ow_wall_use {
    OW_UNUSED,
    OW_IN_DOUBT,
    OW_USED,
} ow_wall_use;

typedef struct ow_wall_counts {
    uint64_t cells, more; /* that it would block, and how many of those are free now */
    bool are_known;
} ow_wall_counts;

/* Adds to the list of what could be walls, which a refusal and `map info` show. `option` turns the
 * source on or off. */
void ow_list_wall_source(ow_map_builder *builder, ow_wall_use use, const char *what,
                         ow_wall_counts counts, const char *option);

/* Gives the caller that list as notes, if it wants them. */
void ow_map_builder_note_sources(ow_map_builder *builder);

/* Counts a layer's cells against a limit. Call it before decoding the layer, since a small file
 * can hold many large ones. */
ow_status ow_map_builder_count_layer(ow_map_builder *builder, uint64_t cells);

/* Creates the map, passes it to `take`, and resets the builder for another. */
ow_status ow_map_builder_finish(ow_map_builder *builder);
void ow_map_builder_free(ow_map_builder *builder);
