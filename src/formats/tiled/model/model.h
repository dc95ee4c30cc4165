/* A Tiled map in memory, whichever of TMX, JSON and Lua it was written in.
 *
 * A map has layers, of tiles or of objects. A cell holds a gid: the tile's number among all the
 * map's tilesets, with bits for flipping. Each file here calls only those above it:
 *
 *     document.c      lists and classes, in any of the three syntaxes
 *     nearby.c        finds the projects and worlds in the map's folder and above
 *     project.c       finds the classes of the .tiled-project
 *     properties.c    reads properties, with the defaults of their classes
 *     layers.c        goes over a layer's tiles, and matches its name
 *     layer_data.c    decodes a layer's gids
 *     tilesets.c      lists the tilesets, without opening them
 *     objects.c       reads objects and their templates
 *     tiles.c         opens a tileset, whose tiles have objects as collision shapes */
#pragma once

#include "formats/builder.h"
#include "formats/properties.h"
#include "formats/transform.h"

#define OW_GID_FLIP_X (UINT32_C(1) << 31)
#define OW_GID_FLIP_Y (UINT32_C(1) << 30)
#define OW_GID_FLIP_DIAGONAL (UINT32_C(1) << 29)
#define OW_GID_TURN_60 OW_GID_FLIP_DIAGONAL /* what it means on hexagons */
#define OW_GID_TURN_120 (UINT32_C(1) << 28)
#define OW_GID_TILE UINT32_C(0x0fffffff)

enum {
    OW_ELLIPSE_CORNERS = 32, /* of the polygon that stands for an ellipse */
    OW_CACHED_GIDS = 1024,   /* so that a tile is not examined again for each of its cells */
};

typedef enum ow_shape_kind {
    OW_BOX,
    OW_ELLIPSE,
    OW_POLYGON,
    OW_POLYLINE,
    OW_NO_SHAPE, /* a point or text */
} ow_shape_kind;

typedef struct ow_object {
    const char *name, *class_name;
    ow_properties properties, defaults; /* the second are those of its class */
    uint32_t line;
    ow_shape_kind shape;
    ow_point at, size;
    double rotation;
    const ow_point *points;
    size_t point_count;
    uint32_t gid; /* of a tile object, in `tileset`'s numbering */
    struct ow_tileset *tileset;
    bool is_hidden;
} ow_object;

typedef struct ow_tiled_tile {
    uint32_t id;
    const char *class_name;
    ow_properties properties, defaults;
    ow_point size;
    const ow_object *shapes;
    size_t shape_count;
    ow_value node; /* for its image */
} ow_tiled_tile;

typedef struct ow_tileset {
    uint32_t first_gid;
    const char *file;     /* the file that holds the tileset */
    const ow_value *node; /* NULL for an external one */
    bool ready, missing;  /* the fields below are set; its file was not found */

    ow_tiled_tile *tiles; /* those that the file describes, in order of id */
    size_t tile_count;
    ow_tiled_tile plain; /* stands for any other tile. Its node is the tileset's */
    ow_point offset;
    ow_point anchor;   /* of a tile object, as fractions of its size */
    bool fits_grid;    /* its tiles are drawn at the size of a cell */
    bool keeps_aspect; /* a resized tile is centred in its box, and not stretched */
} ow_tileset;

/* A rectangle of a layer's gids. An infinite map has many, and any other has one. */
typedef struct ow_tiled_chunk {
    int32_t x, y;
    uint32_t width, height;
    const uint32_t *gids;
} ow_tiled_chunk;

typedef enum ow_layer_kind {
    OW_TILE_LAYER,
    OW_OBJECT_LAYER,
    OW_IMAGE_LAYER,
    OW_GROUP,
} ow_layer_kind;

typedef struct ow_tiled_layer {
    ow_layer_kind kind;
    const char *name, *class_name;
    ow_properties properties;
    const struct ow_tiled_layer *group;
    struct ow_tiled_layer *next; /* from the bottom up */
    ow_point offset;             /* including its groups' offsets */
    size_t count;                /* of tiles or objects */
    const ow_tiled_chunk *chunks;
    size_t chunk_count;
    ow_object *objects;
    double opacity;    /* including its groups'. 0 if it is hidden */
    const char *image; /* of an image layer, or NULL */
} ow_tiled_layer;

typedef struct ow_nearby_file {
    const char *path; /* from the real path of its folder */
    size_t depth;     /* how many folders above the map's */
    bool is_project;  /* or else a world */
} ow_nearby_file;

typedef struct ow_tiled {
    ow_map_builder *builder;
    ow_point tile;  /* the map's tile size, as the file gives it */
    ow_point cell;  /* the spacing of the columns and rows, in the units of objects */
    ow_point tip;   /* how far a hexagon reaches past that on each side */
    ow_cell corner; /* Tiled's coordinates of our cell 0,0 */
    bool isometric, infinite;
    uint32_t width, height; /* as the file gives them */
    ow_tiled_layer *layers, **last_layer;
    ow_tileset *tilesets; /* in order of first gid */
    size_t tileset_count;
    struct ow_template *templates;
    size_t template_points;           /* copied from templates so far, held to a limit */
    struct ow_tiled_project *project; /* NULL until a class is met */
    const char *folder;               /* the real path of the map's. NULL if it has none */
    OW_ARRAY(ow_nearby_file) nearby;  /* nearest first, and then by name */
} ow_tiled;

static inline ow_grid ow_tiled_grid(const ow_tiled *map)
{
    return map->builder->data.geometry.grid;
}

/* Of a tile that does not give its size, in the units of objects. */
static inline ow_point ow_tiled_plain_size(const ow_tiled *map)
{
    return map->isometric ? map->cell : map->tile;
}

/* document.c */

/* The items of a list: JSON's and Lua's under `plural`, or XML's `singular` elements. */
ow_value ow_tiled_list(ow_tiled *map, const ow_value *node, const char *plural,
                       const char *singular);
const char *ow_tiled_class(const ow_value *node);

bool ow_tiled_is_hidden(const ow_value *node);

/* The image that a tileset, a tile or an image layer names, or NULL. */
const char *ow_tiled_image(const ow_value *node);

/* Refuses a name or class that is too long. */
ow_status ow_tiled_check_name(ow_tiled *map, uint32_t line, const char *name);

/* nearby.c: sets `folder` and `nearby`. */
ow_status ow_tiled_list_nearby(ow_tiled *map);

/* project.c */

typedef struct ow_tiled_class_type {
    const char *name;
    const ow_value *members;
    ow_properties defaults; /* these two are for properties.c to fill in */
    bool has_defaults;
} ow_tiled_class_type;

/* *type is NULL if there is no project, or it has no such class. */
ow_status ow_tiled_find_class(ow_tiled *map, const char *name, ow_tiled_class_type **type);

/* properties.c. The member of a class property is a property too, with a name such as
 * "physics.solid". */

ow_status ow_tiled_read_properties(ow_tiled *map, const ow_value *holder,
                                   ow_properties *properties);
ow_status ow_tiled_class_defaults(ow_tiled *map, const char *class_name, ow_properties *defaults);

/* `own`, with those of `base` that it does not override. */
ow_properties ow_merge_properties(ow_tiled *map, ow_properties base, ow_properties own);

/* tilesets.c */

/* Notes a tileset's first gid and where to read it from. `file` holds the node. */
ow_status ow_tiled_describe_tileset(ow_tiled *map, const ow_value *node, const char *file,
                                    ow_tileset *tileset);
ow_status ow_tiled_list_tilesets(ow_tiled *map, const ow_value *root);

/* NULL if the gid is below every tileset's first. */
ow_tileset *ow_tiled_tileset_of(const ow_tiled *map, uint32_t gid);

/* objects.c */

/* Reads the objects of a layer, or the collision shapes of a tile. `file` holds the node. */
ow_status ow_tiled_read_objects(ow_tiled *map, const ow_value *layer, const char *file,
                                ow_object **objects, size_t *count);

/* How many corners a shape's outline has. 0 for one that can cover nothing. */
size_t ow_corner_count(const ow_object *shape);

/* tiles.c */

/* Looks up a tile, and opens the tileset on first use. A NULL tileset gives a plain tile, and so
 * does a missing one unless it is `needed`. */
ow_status ow_tiled_tile_in(ow_tiled *map, ow_tileset *tileset, uint32_t gid, bool needed,
                           const ow_tiled_tile **tile);

/* layer_data.c */
ow_status ow_tiled_read_chunks(ow_tiled *map, const ow_value *node, ow_tiled_layer *layer);

/* layers.c */

/* Goes over the cells of a layer that hold a tile. Begin with `{map, layer}`. */
typedef struct ow_tile_cursor {
    const ow_tiled *map;
    const ow_tiled_layer *layer;
    ow_cell cell;         /* on the grid, before the layer's offset */
    uint32_t gid;         /* with its flip bits */
    uint32_t chunk, next; /* the cursor's own: which chunk, and which of its gids */
} ow_tile_cursor;

/* Moves to the next tile. False if there is none. */
bool ow_tiled_next_tile(ow_tile_cursor *at);

/* The entry of `cells` that the tile falls on, with the layer's offset rounded to whole cells.
 * NULL if that is off the grid. */
uint8_t *ow_tiled_cell(const ow_tile_cursor *at, uint8_t *cells);

/* Whether a name, or a path such as group/layer, is the layer's or one of its groups'. */
bool ow_tiled_layer_is(const ow_tiled_layer *layer, const char *name);

/* The same for a list of names, in which * is any layer. */
bool ow_tiled_layer_is_among(const ow_tiled_layer *layer, const char *const *names, size_t count);
