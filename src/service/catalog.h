/* The maps that a service holds, by name and by hash. Any thread may use it. */
#ifndef OW_SERVICE_CATALOG_H
#define OW_SERVICE_CATALOG_H

#include "base/list.h"

#include <octway/index.h>

#include <stdatomic.h>

/* A map as it is served. Reference counted, so a request keeps the version that it began with. */
typedef struct ow_entry {
    atomic_uint references;
    ow_map *map;
    ow_index *index;  /* may be NULL; the entry owns it */
    const char *name; /* these two are "" for a cached map */
    const char *file;
    ow_link recency; /* the catalogue's, for a cached map */
} ow_entry;

typedef struct ow_catalog ow_catalog;

/* Takes over the caller's reference to the map, even when it fails. NULL if memory ran out. */
ow_entry *ow_entry_create(const char *name, const char *file, ow_map *map);
void ow_entry_release(ow_entry *entry);

ow_catalog *ow_catalog_create(void);
void ow_catalog_destroy(ow_catalog *catalog);

/* Refuses a name that is taken. */
ow_status ow_catalog_add(ow_catalog *catalog, ow_entry *entry, ow_error *error);

/* Keeps a map under its hash alone, unless that is already held. Then drops the least recently
 * used of such maps until they fit in `most_bytes`. */
ow_status ow_catalog_cache(ow_catalog *catalog, ow_entry *entry, size_t most_bytes,
                           ow_error *error);

/* The version with that hash if one is given, and otherwise the current one of that name. Release
 * the entry afterwards. */
ow_status ow_catalog_get(ow_catalog *catalog, const char *name, const char *hash, ow_entry **entry,
                         ow_error *error);

/* The first map whose name comes after `name`, or NULL. Release it afterwards. */
ow_entry *ow_catalog_next(ow_catalog *catalog, const char *name);

#endif
