/* An atlas is built in four stages, by travel/build_atlas.c:
 *
 *     warps.c, edges.c     the links out of each map, from its warps and its place in a world
 *     portal.c             their portals, listed by the map that they leave and the one they enter
 *     travel/crossings.c   for each map and indexed agent, the costs from its arrivals to its exits
 *     bounds.c             for each agent, the least cost from each portal to each map
 *
 * The last two have budgets, which are counted and not timed. Past them a Travel is only slower. */
#pragma once

#include "base/arena.h"
#include "search/atlas/portal.h"
#include "search/world/rules.h"

#include <stdlib.h>

/* The cheapest way across a map, from where one portal lands to where another leaves. */
typedef struct ow_crossing {
    double cost;
    uint32_t exit; /* its place among the map's */
    uint32_t end;  /* the packed position where the path ends */
} ow_crossing;

typedef struct ow_crossings {
    uint32_t *first; /* by arrival, and one more for the end. NULL: they were not worked out */
    OW_ARRAY(ow_crossing) all;
} ow_crossings;

typedef struct ow_atlas_entry {
    const char *name;
    ow_map *map;
    const ow_index *index;
    size_t first_link, link_count;
    uint32_t first_exit, exit_count;       /* in the atlas's portals */
    uint32_t first_arrival, arrival_count; /* in its arrivals */
    ow_crossings *crossings;               /* for each agent of the index */
    size_t agent_count;
} ow_atlas_entry;

/* From where a portal lands, the least cost of getting onto a map. */
typedef struct ow_bounds {
    ow_agent_key agent;
    double *costs; /* by that map, then by portal. Infinite if there is no way */
} ow_bounds;

struct ow_atlas {
    ow_atlas_entry *entries; /* in order of name. A map's number is its place here */
    uint32_t count;
    OW_ARRAY(ow_link) links;
    ow_portals portals;
    uint32_t *arrivals; /* the numbers of the portals, by the map that they enter */
    OW_ARRAY(ow_bounds) bounds;
    ow_arena storage;
};

static inline int ow_atlas_entry_order(const void *a, const void *b)
{
    return strcmp(((const ow_atlas_entry *)a)->name, ((const ow_atlas_entry *)b)->name);
}

/* A map's number, or OW_NO_NUMBER. */
static inline uint32_t ow_atlas_find(const ow_atlas *atlas, const char *name)
{
    const ow_atlas_entry *found = atlas->count
                                      ? bsearch(&(ow_atlas_entry){name}, atlas->entries,
                                                atlas->count, sizeof *found, ow_atlas_entry_order)
                                      : NULL;
    return found ? (uint32_t)(found - atlas->entries) : OW_NO_NUMBER;
}

OW_INLINE uint32_t ow_atlas_arrival(const ow_atlas *atlas, const ow_atlas_entry *entry,
                                    uint32_t place)
{
    return atlas->arrivals[entry->first_arrival + place];
}
