/* An agent, checked and with its defaults filled in from the map. */
#pragma once

#include "map/map.h"
#include "path/cell.h"

#include <octway/search.h>

typedef struct ow_rules {
    ow_movement movement;
    ow_corners corners; /* the agent's own only if it moves eight ways, on squares */
    int size;
    ow_grid grid;
    bool leave_blocked_start, ignore_barriers;
    double diagonal_cost;
    ow_lengths lengths;
    const uint32_t *weights; /* by tile value: the map's, or `own_weights` */
    uint32_t own_weights[OW_TILE_VALUES];
} ow_rules;

/* Agents with the same key move alike on every map. */
typedef struct ow_agent_key {
    uint64_t low, high;
} ow_agent_key;

ow_agent_key ow_agent_key_of(const ow_agent *agent);

OW_INLINE bool ow_same_agent_key(ow_agent_key a, ow_agent_key b)
{
    return a.low == b.low && a.high == b.high;
}

/* Whether an agent can move on a map's grid at all. */
OW_INLINE bool ow_agent_suits_grid(const ow_agent *agent, const ow_map *map)
{
    return ow_map_grid(map) == OW_GRID_SQUARE ||
           (agent->size <= 1 && agent->movement == OW_EIGHT_WAY);
}

/* Whether a tile of a query names one that the map has, or goes by its value. */
bool ow_tile_is_known(const ow_map *map, ow_tile tile);

/* The work of looking up the agent's tiles by their names. */
uint64_t ow_naming_nodes(const ow_map *map, const ow_agent *agent);

/* Checks the agent. The error names the field at fault. */
ow_status ow_rules_set(ow_rules *rules, const ow_map *map, const ow_agent *agent, ow_error *error);

/* The same, but a tile name that the map lacks is ignored. */
ow_status ow_rules_set_leniently(ow_rules *rules, const ow_map *map, const ow_agent *agent,
                                 ow_error *error);

/* The integer cost that callers see as 1. */
OW_INLINE double ow_plain_step_cost(const ow_rules *rules)
{
    return (double)rules->lengths.straight * OW_PLAIN_WEIGHT;
}

/* The greatest integer cost of a path whose true cost is at most `max_cost`. */
ow_status ow_rules_cost_limit(const ow_rules *rules, double max_cost, ow_cost *limit,
                              ow_error *error);

/* The map's weights with some tiles' meanings replaced, using `storage` if it must. */
ow_status ow_weights_override(const ow_map *map, const ow_tile *tiles, size_t count,
                              const char *field, uint32_t storage[OW_TILE_VALUES],
                              const uint32_t **weights, ow_error *error);
