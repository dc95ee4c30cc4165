/* A cache of open engines, so that many cases on one map load and index it once. */
#pragma once

#include "cli/engine/engine.h"

enum {
    CACHED_ENGINES = 8,
};

typedef enum engine_kind {
    ONE_MAP,
    INDEXED_MAP,
    ALL_MAPS, /* see engine_open_all */
} engine_kind;

/* All zero is empty. */
typedef struct engine_cache {
    engine flags; /* never opened: it holds the command line's flags, which every engine gets */
    struct {
        ow_buffer key;
        engine engine;
    } slots[CACHED_ENGINES];
    size_t opened;
} engine_cache;

/* `settings` go before those of the flags. The engine lasts at least until the next call. */
ow_status engine_cache_get(engine_cache *cache, const char *map, const word_list *settings,
                           engine_kind kind, engine **found, ow_error *error);
void engine_cache_free(engine_cache *cache);
