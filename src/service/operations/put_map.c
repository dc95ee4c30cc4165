/* PutMap: making a map and its indexes, on a worker, and caching them. */
#include "service/operations/operations.h"

#include <string.h>

static ow_status create_map(ow_exchange *exchange, const Octway__V1__PutMap *request, ow_map **map)
{
    if (request->source_case == OCTWAY__V1__PUT_MAP__SOURCE_DATA)
        return ow_read_map(exchange, request->data, map);
    if (request->source_case != OCTWAY__V1__PUT_MAP__SOURCE_EDITED)
        return OW_FAIL(exchange->error, OW_INVALID, "put_map: give either edited or data");
    ow_world world;
    OW_TRY(ow_read_world(exchange, request->edited, NULL, &world));
    /* A cached map is known by its hash alone, so it keeps nothing that the hash does not cover.
     * Otherwise replicas could differ. */
    ow_map_data data = *ow_map_contents(world.map);
    data.geometry = (ow_geometry){.grid = data.geometry.grid};
    data.area_count = data.warp_count = 0;
    data.placement = (ow_placement){0};
    return ow_read_edited_map(exchange, &world, data, map);
}

typedef struct indexed_agent {
    ow_agent agent;
    uint64_t key;
} indexed_agent;

/* As a Find would, so that the reply does not depend on whether the index is cached. */
static ow_status check_agent(ow_exchange *exchange, const ow_agent *agent)
{
    ow_find find = {{exchange->entry->map}, *agent, &(ow_cell){-1, -1}, 1, &(ow_goal){-1, -1}, 1};
    return ow_search_find(exchange->scratch, &find, &exchange->budget, &(ow_route){0},
                          exchange->error);
}

static ow_status read_agents(ow_exchange *exchange, const Octway__V1__PutMap *request,
                             indexed_agent *agents)
{
    for (size_t i = 0; i < request->n_index; i++) {
        ow_status status = ow_read_agent(exchange, request->index[i], &agents[i].agent);
        if (status == OW_OK)
            status = check_agent(exchange, &agents[i].agent);
        if (status == OW_OK)
            status = ow_index_key(exchange->entry->map, &agents[i].agent, &agents[i].key,
                                  exchange->error);
        if (status != OW_OK) {
            ow_error_prefix(exchange->error, "index[%zu]: ", i);
            return status;
        }
    }
    return OW_OK;
}

typedef struct indexer {
    ow_exchange *exchange;
    size_t declared_before;
} indexer;

static void declare_bytes(void *context, size_t bytes)
{
    indexer *i = context;
    i->exchange->declared_bytes = i->declared_before + bytes;
}

static bool is_interrupted(void *context)
{
    return ow_exchange_is_interrupted(((indexer *)context)->exchange);
}

/* Finds the index in the cache, or builds it. Release the entry afterwards. */
static ow_status obtain_index(indexer *i, const indexed_agent *wanted, ow_entry **entry)
{
    ow_exchange *exchange = i->exchange;
    ow_map *map = exchange->entry->map;
    *entry = ow_catalog_get_index(exchange->service->catalog, map, wanted->key);
    if (*entry)
        return OW_OK;
    ow_index *index = NULL;
    ow_budget budget = {.interrupted = is_interrupted, .context = i};
    ow_index_options options = {&wanted->agent, 1, .budget = &budget, .needs = declare_bytes};
    OW_TRY(ow_index_create(map, &options, &index, exchange->error));
    *entry = ow_entry_of_index(exchange->entry, index, wanted->key);
    return *entry ? OW_OK : OW_FAIL_MEMORY(exchange->error);
}

/* All of one request's entries must fit together, or they would push each other out. */
static ow_status cache(ow_exchange *exchange, ow_entry *entry, size_t *total_bytes)
{
    *total_bytes += ow_entry_bytes(entry);
    OW_WITHIN(exchange, entry->index ? "the memory of the map and its indexes" : "the map's memory",
              *total_bytes, cache_bytes);
    return ow_catalog_cache(exchange->service->catalog, entry, exchange->limits->cache_bytes,
                            exchange->error);
}

static bool repeats(const indexed_agent *agents, size_t place)
{
    for (size_t i = 0; i < place; i++) {
        if (agents[i].key == agents[place].key)
            return true;
    }
    return false;
}

/* Each is cached as soon as it is built, so a request that starts again does not lose it. */
static ow_status cache_indexes(ow_exchange *exchange, const indexed_agent *agents, size_t count,
                               size_t total_bytes)
{
    indexer i = {exchange, exchange->declared_bytes};
    for (size_t place = 0; place < count; place++) {
        if (repeats(agents, place))
            continue;
        ow_entry *entry = NULL;
        OW_TRY(obtain_index(&i, &agents[place], &entry));
        ow_status status = cache(exchange, entry, &total_bytes);
        ow_entry_release(entry);
        OW_TRY(status);
    }
    return OW_OK;
}

/* A loaded map with the same hash answers in its place, with its own index. */
static bool is_loaded(const ow_exchange *exchange)
{
    ow_entry *held = NULL;
    ow_catalog_get(exchange->service->catalog, NULL, "", ow_map_hash(exchange->entry->map), &held,
                   NULL);
    bool loaded = held && !ow_entry_was_put(held);
    ow_entry_release(held);
    return loaded;
}

static void demote_replaced(const ow_exchange *exchange, const Octway__V1__PutMap *request)
{
    if (strcmp(request->replaces, ow_map_hash(exchange->entry->map)) != 0)
        ow_catalog_demote(exchange->service->catalog, request->replaces);
}

ow_status ow_answer_put_map(ow_exchange *exchange, const Octway__V1__PutMap *request)
{
    OW_TRY(ow_require_worker(exchange));
    OW_TRY(ow_read_known(exchange, &request->base));
    if (request->n_index > OW_MAX_INDEXED_AGENTS)
        return OW_FAIL(exchange->error, OW_TOO_LARGE, "index: %zu agents are past the limit of %d",
                       request->n_index, OW_MAX_INDEXED_AGENTS);
    ow_map *map = NULL;
    OW_TRY(create_map(exchange, request, &map));
    ow_entry_release(exchange->entry);
    exchange->entry = ow_entry_create("", "", map);
    if (!exchange->entry)
        return OW_FAIL_MEMORY(exchange->error);
    indexed_agent *agents = NULL;
    OW_TAKE(exchange, agents, request->n_index);
    OW_TRY(read_agents(exchange, request, agents));

    /* Indexing may give way or run out of time, and the next try needs the map that it edits. */
    bool needs_replaced = request->n_index &&
                          request->source_case == OCTWAY__V1__PUT_MAP__SOURCE_EDITED &&
                          !strcmp(request->edited->map_hash, request->replaces);
    if (!needs_replaced)
        demote_replaced(exchange, request);
    size_t total_bytes = 0;
    OW_TRY(cache(exchange, exchange->entry, &total_bytes));
    if (!is_loaded(exchange))
        OW_TRY(cache_indexes(exchange, agents, request->n_index, total_bytes));
    if (needs_replaced)
        demote_replaced(exchange, request);
    ow_served_map served = ow_entry_served(exchange->entry);
    return ow_reply(exchange, ow_pack_map_info(exchange->arena, &served));
}
