/* An index answers a query in about a microsecond, from tables that are built once for a map. Put
 * it in ow_world.index, and OW_AUTO uses it wherever that is exact and quicker. It never changes,
 * so any number of threads may share it. */
#ifndef OCTWAY_INDEX_H
#define OCTWAY_INDEX_H

#include <octway/search.h>

#ifdef __cplusplus
extern "C" {
#endif

#define OW_MAX_INDEXED_AGENTS 64

/* All zero, or NULL, indexes the default agent. */
typedef struct ow_index_options {
    /* A query's agent matches one if it takes the same steps on this map, at the same costs. One
     * that moves at any angle counts as eight-way, with a diagonal of the square root of 2. */
    const ow_agent *agents;
    size_t agent_count;
    /* Hub labels are given up past this many entries, of about 20 bytes, for one agent. It is
     * counted and not timed, so every machine chooses alike. 0: by the map's size. */
    uint64_t label_budget;
    /* Can stop the build, which then fails as a query would. `items` is not used. NULL: none. */
    const ow_budget *budget;
    /* Optional, with a budget. It hears the most memory that the build needs so far, with the
     * budget's context, just before each call to `interrupted`. */
    void (*needs)(void *context, size_t bytes);
} ow_index_options;

typedef enum ow_index_method {
    OW_INDEX_NONE,      /* the map has too many corners and borders for either */
    OW_INDEX_LANDMARKS, /* A* with landmarks: over the corners, or on hexagons the cells */
    OW_INDEX_LABELS,    /* hub labels: no search at all */
} ow_index_method;

typedef struct ow_index_facts {
    ow_index_method method;
    uint32_t nodes; /* corners, and cells beside a barrier or a different cost. Or all hexagons */
    uint64_t label_entries;
    size_t bytes;
    /* Every cell has landmarks, for searches where edits spoil the indexed path, and for agents
     * that are not listed. A map may have 2^22 cells, or 2^21 if it is plain: of squares, with one
     * cost and no barriers. There an agent has none if an earlier one's serve it. */
    bool has_cell_landmarks;
} ow_index_facts;

/* Retains the map. */
OW_API ow_status ow_index_create(ow_map *map, const ow_index_options *options, ow_index **index,
                                 ow_error *error);
OW_API void ow_index_destroy(ow_index *index);

OW_API size_t ow_index_agent_count(const ow_index *index);
OW_API size_t ow_index_bytes(const ow_index *index); /* of all its agents */

/* A number that two agents share if they match on this map, by which to keep their indexes. A tile
 * name that the map lacks is ignored. Fails if the agent cannot use the map. */
OW_API ow_status ow_index_key(const ow_map *map, const ow_agent *agent, uint64_t *key,
                              ow_error *error);

/* For one of the agents, by its place in the options. */
OW_API ow_index_facts ow_index_describe(const ow_index *index, size_t agent);

#ifdef __cplusplus
}
#endif

#endif
