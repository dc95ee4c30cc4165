/* Travel: the cheapest way across maps that doors, stairs and shared edges join. */
#ifndef OCTWAY_TRAVEL_H
#define OCTWAY_TRAVEL_H

#include <octway/search.h>

#ifdef __cplusplus
extern "C" {
#endif

/* For the links out of one map, and for a query's own. One that keeps the agent's offset counts
 * once for each of its cells. */
#define OW_MAX_LINKS 262144

/* A warp, a staircase, a ferry, or the edge where two maps meet. It leads one way. The agent must
 * fit at both ends, and may walk across it without taking it. */
typedef struct ow_link {
    const char *name, *kind; /* optional */
    /* It is taken with the agent's position in this rectangle of this map. */
    const char *map;
    int32_t x, y;
    uint32_t width, height; /* 0: 1 */
    const char *to_map;
    ow_cell to;
    bool keep_offset; /* the rectangle's lowest corner leads to `to`, and the rest beside that */
    double cost;      /* from 0 to OW_MAX_LINK_COST */
} ow_link;

/* Named maps, the links that their warps and edges make, and for their indexed agents the costs
 * between those links. It never changes, so any number of threads may share it. */
typedef struct ow_atlas ow_atlas;

typedef struct ow_atlas_map {
    const char *name; /* a path with no extension, such as "inn/hall", which warps go by */
    ow_map *map;
    const ow_index *index; /* optional. It must outlast the atlas */
} ow_atlas_map;

/* All zero, or NULL, is the default. */
typedef struct ow_atlas_options {
    /* An atlas that this one replaces. What still holds of its costs is not worked out again. */
    const ow_atlas *previous;
    /* Hears of each warp that leads nowhere, or into a wall, with the name of its map. */
    void (*warn)(void *context, const char *map, const char *line);
    void *context;
    /* Can stop the build, which then fails as a query would. `items` is not used. */
    const ow_budget *budget;
} ow_atlas_options;

/* Retains the maps, and copies their names, which must differ. */
OW_API ow_status ow_atlas_create(const ow_atlas_map *maps, size_t count,
                                 const ow_atlas_options *options, ow_atlas **atlas,
                                 ow_error *error);
OW_API void ow_atlas_destroy(ow_atlas *atlas);
OW_API size_t ow_atlas_bytes(const ow_atlas *atlas); /* beside its maps and indexes */

/* The links out of a map. They live as long as the atlas. */
OW_API const ow_link *ow_atlas_links(const ow_atlas *atlas, const char *map, size_t *count);

/* A query's changes to one of the maps. If `world.map` is set, it takes the name and its links, and
 * the name need not be one of the atlas's. */
typedef struct ow_named_world {
    const char *name;
    ow_world world;
    const char *hash; /* for a client, in place of `world.map`: a version that the server holds */
} ow_named_world;

typedef struct ow_travel {
    const ow_atlas *atlas; /* optional, if `worlds` brings every map. A client does not use it */
    /* A tile name that a map lacks is ignored there. No link is taken to a map that refuses it. */
    ow_agent agent;
    const char *from_map;
    ow_cell start;
    const char *to_map;
    ow_goal goal;
    const ow_named_world *worlds;
    size_t world_count;
    const ow_link *links; /* besides the atlas's. One from or to an unknown map is ignored */
    size_t link_count;
    const char *const *closed; /* links with one of these as their name or kind are not taken */
    size_t closed_count;
    uint64_t max_nodes; /* give up after about this much search. 0: never */
} ow_travel;

/* A path on one map, and the link to take at its end. */
typedef struct ow_stage {
    const char *map, *map_hash; /* the hash is of the map beneath the query's changes */
    ow_route route;
    const ow_link *link; /* NULL in the last stage */
} ow_stage;

typedef struct ow_itinerary {
    ow_outcome outcome; /* as for a Find */
    /* Only if found. They borrow from the query and its atlas, and from the search until its next
     * query. */
    const ow_stage *stages;
    size_t stage_count;
    double cost; /* of the paths and the links */
} ow_itinerary;

/* OW_UNKNOWN_MAP if `from_map`, `to_map` or a world names no map. */
OW_API ow_status ow_search_travel(ow_search *search, const ow_travel *travel,
                                  const ow_budget *budget, ow_itinerary *itinerary,
                                  ow_error *error);

#ifdef __cplusplus
}
#endif

#endif
