/* Making the links out of an atlas's maps, one map after another. */
#pragma once

#include "base/buffer.h"
#include "search/atlas/atlas.h"
#include "search/parts/work.h"

typedef struct ow_linker {
    ow_atlas *atlas;
    const ow_atlas_options *options;
    ow_work *work;
    ow_atlas_entry *from;
    uint64_t portals_left; /* for that map */
    ow_buffer text;
} ow_linker;

/* Adds a link out of `from`. It is joined to those just before it, where they make a rectangle
 * together. Running out of memory fails the work. */
void ow_linker_add(ow_linker *linker, ow_link link);

/* Takes so many from `portals_left`. If there are too few, it warns of the link and is false. */
bool ow_linker_allow(ow_linker *linker, const ow_link *link, uint64_t portals);

/* The text ends a sentence that begins by naming the link. */
void ow_linker_warn(ow_linker *linker, const ow_link *link, const char *format, ...)
    OW_PRINTF(3, 4);

/* A path from the folder of a map's name, with "." and ".." worked out. It lasts until the next
 * call to this or to ow_linker_warn. NULL if memory ran out, which fails the work. */
char *ow_linker_resolve(ow_linker *linker, const char *name, const char *path);

/* Between a map's cells and the editor's, which has row 0 at the top. It is its own inverse. */
OW_INLINE ow_cell ow_editor_cell(const ow_map *map, ow_cell cell)
{
    bool reversed = map->data.geometry.y_axis == OW_Y_UP;
    return (ow_cell){cell.x, reversed ? (int32_t)map->data.height - 1 - cell.y : cell.y};
}

/* warps.c: adds the links of `from`'s warps. */
void ow_link_warps(ow_linker *linker);

/* edges.c: where each map lies in its world. */
typedef struct ow_world_place {
    const char *world; /* NULL if it is in none */
    ow_position low, high;
} ow_world_place;

ow_world_place ow_place_in_world(ow_linker *linker, const ow_atlas_entry *entry);

/* Adds the links across `from`'s edges, given the places of all the maps. */
void ow_link_edges(ow_linker *linker, const ow_world_place *places);
