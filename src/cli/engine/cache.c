/* A small cache of engines, keyed by map, settings and kind. When it is full,
 * the one that was opened first is closed. */
#include "cli/engine/cache.h"

#include <string.h>

static ow_buffer key_of(const char *map, const word_list *settings, engine_kind kind)
{
    ow_buffer key = {0};
    ow_buffer_append(&key, &kind, sizeof kind);
    ow_buffer_append(&key, map, strlen(map) + 1);
    for (size_t i = 0; i < settings->count; i++)
        ow_buffer_append(&key, settings->items[i], strlen(settings->items[i]) + 1);
    return key;
}

static ow_status open_engine(engine *e, const engine *flags, const char *map,
                             const word_list *settings, engine_kind kind, ow_error *error)
{
    *e = (engine){flags->server, flags->token_file, flags->tag};
    for (size_t i = 0; i < settings->count; i++) {
        const char *kept = ow_arena_text(&e->arena, settings->items[i]);
        if (!kept || !OW_PUSH(&e->given, kept))
            return OW_FAIL_MEMORY(error);
    }
    for (size_t i = 0; i < flags->given.count; i++) {
        if (!OW_PUSH(&e->given, flags->given.items[i]))
            return OW_FAIL_MEMORY(error);
    }
    if (kind == ALL_MAPS)
        return engine_open_all(e, map, error);
    OW_TRY(engine_open(e, map, error));
    return kind == INDEXED_MAP ? engine_build_index(e, error) : OW_OK;
}

ow_status engine_cache_get(engine_cache *cache, const char *map, const word_list *settings,
                           engine_kind kind, engine **found, ow_error *error)
{
    ow_buffer key = key_of(map, settings, kind);
    for (size_t i = 0; i < CACHED_ENGINES && !key.failed; i++) {
        const ow_buffer *known = &cache->slots[i].key;
        if (known->count == key.count && !memcmp(known->items, key.items, key.count)) {
            ow_buffer_free(&key);
            *found = &cache->slots[i].engine;
            return OW_OK;
        }
    }

    size_t oldest = cache->opened++ % CACHED_ENGINES;
    *found = &cache->slots[oldest].engine;
    engine_close(*found);
    ow_buffer_free(&cache->slots[oldest].key);
    ow_status status = open_engine(*found, &cache->flags, map, settings, kind, error);
    if (status != OW_OK || key.failed)
        ow_buffer_free(&key);
    cache->slots[oldest].key = key;
    return status;
}

void engine_cache_free(engine_cache *cache)
{
    for (size_t i = 0; i < CACHED_ENGINES; i++) {
        ow_buffer_free(&cache->slots[i].key);
        engine_close(&cache->slots[i].engine);
    }
    engine_close(&cache->flags);
}
