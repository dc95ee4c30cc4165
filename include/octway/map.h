/* A map: a grid of tile values, each free at some cost or blocked. A map never changes once it
 * is made, so any number of threads may search it at once. */
#ifndef OCTWAY_MAP_H
#define OCTWAY_MAP_H

#include <octway/geometry.h>

#ifdef __cplusplus
extern "C" {
#endif

#define OW_MAX_SIDE 32768
#define OW_MAX_CELLS (UINT32_C(1) << 26)
#define OW_MAX_PATCHED_CELLS (2 * OW_MAX_CELLS) /* on the map, summed over the patches */
#define OW_MAX_LINK_COST 1e12
#define OW_MAX_TILE_NAME 255
#define OW_HASH_DIGITS 32

typedef struct ow_map ow_map;

/* What a tile value means. Unless one of these says otherwise, 0 is free at cost 1 and every
 * other value is blocked. In a list, the later entry for a value wins. */
typedef struct ow_tile {
    uint32_t value; /* 0 to 255 */
    bool blocked;
    /* A step costs its length times this, for the cell that it enters. From 0.01 to 1000,
     * rounded to 0.01. 0: 1. */
    double cost;
    /* Optional. In a query, a name that the map gives may stand in place of `value`. */
    const char *name;
} ow_tile;

typedef struct ow_property {
    const char *name, *value; /* whatever its type in the editor, as text */
} ow_property;

/* A named rectangle of cells, such as a door or a spawn point. */
typedef struct ow_area {
    const char *name;
    const char *kind; /* its class in the editor */
    int32_t x, y;
    uint32_t width, height;
    const ow_property *properties;
    size_t property_count;
} ow_area;

/* Sets a rectangle of cells to one tile. x, y is its lowest corner. */
typedef struct ow_patch {
    int32_t x, y;
    uint32_t width, height; /* 0: 1 */
    uint32_t tile;
    bool keep_blocked; /* leaves the cells that the unpatched map blocks: for fire, or mud */
} ow_patch;

/* The steps that may not be taken out of one cell, in place of the map's for that cell. A side that
 * is barred from one cell is one-way, and one that is barred from both is a wall. */
typedef struct ow_barrier {
    int32_t x, y;
    uint32_t directions; /* bit d bars direction d */
} ow_barrier;

/* A rectangle of cells that leads to another map, as an editor gives it. An atlas (travel.h) makes
 * links of it, once it has that map. */
typedef struct ow_warp {
    const char *name, *kind;
    int32_t x, y;
    uint32_t width, height; /* 0: 1 */
    const char *to_map;     /* a path from this map's folder, with or without an extension */
    /* An area of that map, in which the agent keeps its offset. NULL: the warp leads to `to`. */
    const char *to_area;
    ow_cell to;  /* the column and row that the editor shows */
    double cost; /* from 0 to OW_MAX_LINK_COST */
} ow_warp;

/* How the editor lays a map out, which warps and worlds go by. It has row 0 at the top, so where
 * the map's y axis is up, its rows are the map's in reverse. */
typedef struct ow_placement {
    ow_cell first; /* the editor's column and row for the top left cell */
    /* A path from the map's folder. Maps with the same world are joined where their edges touch.
     * NULL: it is in none. */
    const char *world;
    ow_geometry geometry; /* of the cells in that world, with the top left one as 0,0 */
    /* The barred steps off the map, and onto it from just outside, with cells numbered likewise. */
    const ow_barrier *edge_barriers;
    size_t edge_barrier_count;
} ow_placement;

/* Everything that a map is made from. Zero is the default of each field after `cells`. */
typedef struct ow_map_data {
    uint32_t width, height;
    const uint8_t *cells; /* width x height tile values, row 0 first */
    const ow_tile *tiles;
    size_t tile_count;
    double diagonal_cost; /* from 1 to 2. 0: the square root of 2 */
    ow_geometry geometry;
    const ow_area *areas;
    size_t area_count;
    const uint8_t *barriers; /* an ow_barrier's `directions` for each cell. NULL: all 0 */
    const ow_warp *warps;
    size_t warp_count;
    ow_placement placement;
} ow_map_data;

/* Copies `data` and prepares it for searching. Release the map when you are done with it. */
OW_API ow_status ow_map_create(const ow_map_data *data, ow_map **map, ow_error *error);

/* Maps are reference counted, from any thread. Releasing NULL does nothing. */
OW_API ow_map *ow_map_retain(ow_map *map);
OW_API void ow_map_release(ow_map *map);

/* The map's contents, with defaults filled in. They live as long as the map. `tiles` lists, in
 * order, each value that is in use or whose meaning is not the default. */
OW_API const ow_map_data *ow_map_contents(const ow_map *map);

/* 32 hex digits that identify the size, cells, tile meanings, diagonal cost, grid and barriers. */
OW_API const char *ow_map_hash(const ow_map *map);

/* False for a blocked cell, and off the map. */
OW_API bool ow_map_is_free(const ow_map *map, ow_cell cell);

/* How many cells hold a tile value. */
OW_API uint32_t ow_map_tile_cells(const ow_map *map, uint8_t value);

OW_API uint32_t ow_map_blocked_cells(const ow_map *map);
/* How many cells have a barred step. */
OW_API uint32_t ow_map_barred_cells(const ow_map *map);

/* How many separate parts the free cells form, for a unit that cuts no corners and ignores
 * barriers. */
OW_API uint32_t ow_map_region_count(const ow_map *map);

/* The memory that the map holds. */
OW_API size_t ow_map_bytes(const ow_map *map);

#ifdef __cplusplus
}
#endif

#endif
