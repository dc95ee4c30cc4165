#include "search/world/rules.h"

#include "base/ascii.h"
#include "base/error.h"

#include <math.h>
#include <string.h>
#include <xxhash.h>

/* Beside a value, a name is only a label. */
static bool goes_by_name(const ow_tile *tile)
{
    return !tile->value && tile->name && *tile->name;
}

static ow_status resolve_name(const ow_map *map, ow_tile *tile, ow_error *error)
{
    if (!goes_by_name(tile))
        return OW_OK;
    for (size_t i = 0; i < map->data.tile_count; i++) {
        const ow_tile *known = &map->data.tiles[i];
        if (known->name && ow_same_name(known->name, tile->name)) {
            tile->value = known->value;
            return OW_OK;
        }
    }
    return OW_FAIL(error, OW_INVALID, "name: the map has no tile called \"%s\"",
                   ow_quote(tile->name).text);
}

uint64_t ow_naming_nodes(const ow_map *map, const ow_agent *agent)
{
    const uint64_t bytes_per_node = 256;
    uint64_t bytes = 0;
    for (size_t i = 0; i < agent->tile_count; i++)
        bytes += goes_by_name(&agent->tiles[i]) ? strlen(agent->tiles[i].name) : 0;
    return bytes * map->data.tile_count / bytes_per_node;
}

bool ow_tile_is_known(const ow_map *map, ow_tile tile)
{
    return resolve_name(map, &tile, NULL) == OW_OK;
}

ow_status ow_weights_override(const ow_map *map, const ow_tile *tiles, size_t count,
                              const char *field, uint32_t storage[OW_TILE_VALUES],
                              const uint32_t **weights, ow_error *error)
{
    *weights = count ? memcpy(storage, map->weights, sizeof map->weights) : map->weights;
    for (size_t i = 0; i < count; i++) {
        ow_tile tile = tiles[i];
        uint32_t weight = 0;
        if (resolve_name(map, &tile, error) != OW_OK ||
            ow_tile_weight(&tile, &weight, error) != OW_OK) {
            ow_error_prefix(error, "%s[%zu].", field, i);
            return OW_INVALID;
        }
        storage[tile.value] = weight;
    }
    return OW_OK;
}

/* Four-way distances are those of an agent that cuts no corners and pays 2 for a diagonal. So JPS
 * and the index serve it as one, and methods/four_way.c rewrites their paths. */
static double diagonal_cost_of(const ow_agent *agent, const ow_map *map)
{
    if (ow_map_grid(map) != OW_GRID_SQUARE)
        return 1;
    if (agent->movement == OW_FOUR_WAY)
        return 2;
    if (agent->movement == OW_ANY_ANGLE)
        return OW_ROOT_TWO;
    return agent->diagonal_cost != 0 ? agent->diagonal_cost : map->data.diagonal_cost;
}

/* Two of a hexagon's neighbours lie on diagonals of the rows and columns, with no corner between.
 */
static ow_corners corners_of(const ow_agent *agent, const ow_map *map)
{
    if (ow_map_grid(map) != OW_GRID_SQUARE)
        return OW_CORNERS_IGNORE;
    return agent->movement == OW_EIGHT_WAY ? agent->corners : OW_CORNERS_BOTH_FREE;
}

ow_status ow_rules_set(ow_rules *rules, const ow_map *map, const ow_agent *agent, ow_error *error)
{
    if ((unsigned)agent->movement > OW_ANY_ANGLE)
        return OW_FAIL(error, OW_UNSUPPORTED, "agent.movement: %d is not known", agent->movement);
    if ((unsigned)agent->corners > OW_CORNERS_IGNORE)
        return OW_FAIL(error, OW_UNSUPPORTED, "agent.corners: %d is not known", agent->corners);
    if (ow_check_diagonal_cost(agent->diagonal_cost, error) != OW_OK) {
        ow_error_prefix(error, "agent.");
        return OW_INVALID;
    }
    if (agent->size > OW_MAX_AGENT_SIZE)
        return OW_FAIL(error, OW_TOO_LARGE, "agent.size: %u is past the limit of %d", agent->size,
                       OW_MAX_AGENT_SIZE);
    if (!ow_agent_suits_grid(agent, map))
        return OW_FAIL(error, OW_INVALID,
                       "agent.%s: on hexagons an agent has size 1 and the default movement",
                       agent->size > 1 ? "size" : "movement");
    rules->grid = ow_map_grid(map);
    rules->ignore_barriers = agent->ignore_barriers;
    rules->size = (int)OW_MAX(agent->size, 1);
    rules->leave_blocked_start = agent->leave_blocked_start;

    rules->movement = agent->movement;
    rules->corners = corners_of(agent, map);
    rules->diagonal_cost = diagonal_cost_of(agent, map);
    rules->lengths = rules->diagonal_cost == map->data.diagonal_cost
                         ? map->lengths
                         : ow_lengths_for(rules->diagonal_cost);
    return ow_weights_override(map, agent->tiles, agent->tile_count, "agent.tiles",
                               rules->own_weights, &rules->weights, error);
}

ow_status ow_rules_set_leniently(ow_rules *rules, const ow_map *map, const ow_agent *agent,
                                 ow_error *error)
{
    ow_agent bare = *agent;
    bare.tile_count = 0;
    OW_TRY(ow_rules_set(rules, map, &bare, error));
    if (agent->tile_count)
        rules->weights = memcpy(rules->own_weights, map->weights, sizeof map->weights);
    for (size_t i = 0; i < agent->tile_count; i++) {
        ow_tile tile = agent->tiles[i];
        uint32_t weight = 0;
        if (resolve_name(map, &tile, NULL) != OW_OK)
            continue;
        if (ow_tile_weight(&tile, &weight, error) != OW_OK) {
            ow_error_prefix(error, "agent.tiles[%zu].", i);
            return OW_INVALID;
        }
        rules->own_weights[tile.value] = weight;
    }
    return OW_OK;
}

static void add_to_key(ow_agent_key *key, const void *bytes, size_t size)
{
    XXH128_hash_t hashes[] = {{key->low, key->high}, XXH3_128bits(bytes, size)};
    XXH128_hash_t hash = XXH3_128bits(hashes, sizeof hashes);
    *key = (ow_agent_key){hash.low64, hash.high64};
}

ow_agent_key ow_agent_key_of(const ow_agent *agent)
{
    ow_agent_key key = {0};
    const double traits[] = {agent->movement, agent->corners, agent->diagonal_cost,
                             OW_MAX(agent->size, 1), agent->ignore_barriers};
    add_to_key(&key, traits, sizeof traits);
    for (size_t i = 0; i < agent->tile_count; i++) {
        const ow_tile *tile = &agent->tiles[i];
        const double meaning[] = {tile->value, tile->blocked, tile->cost};
        add_to_key(&key, meaning, sizeof meaning);
        add_to_key(&key, tile->name, tile->name ? strlen(tile->name) : 0);
    }
    return key;
}

ow_status ow_rules_cost_limit(const ow_rules *rules, double max_cost, ow_cost *limit,
                              ow_error *error)
{
    if (!(max_cost >= 0))
        return OW_FAIL(error, OW_INVALID, "max_cost: %g is not 0 or more", max_cost);
    /* A path that costs exactly this must pass, however the diagonal and the sum were rounded. */
    double straight = rules->lengths.straight;
    double slack = 1e-12 + fmax(rules->lengths.diagonal / straight / rules->diagonal_cost - 1, 0);
    double scaled = max_cost * OW_PLAIN_WEIGHT * straight * (1 + slack);
    *limit = scaled < 0x1p63 ? (ow_cost)scaled : OW_INFINITE_COST;
    return OW_OK;
}
