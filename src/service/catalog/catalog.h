/* The maps that a service holds, by name and by hash. Any thread may use it. */
#pragma once

#include "base/list.h"
#include "service/catalog/revision.h"

#include <octway/index.h>
#include <octway/messages.h>

#include <stdatomic.h>

/* A map as it is served. Reference counted, so a request keeps the version that it began with. */
typedef struct ow_entry {
    atomic_uint references;
    ow_map *map;
    ow_index *index;  /* may be NULL; the entry owns it */
    const char *name; /* these two are "" for a cached map */
    const char *file;
    ow_hash_text revision;

    /* The catalogue's. An entry is current, or else in the list of cached or of retired ones. */
    ow_list place;
    uint64_t retired_until_ns;   /* 0: it is not retired */
    atomic_size_t dropped_bytes; /* its size, once only requests hold it. Otherwise 0 */
} ow_entry;

typedef struct ow_catalog ow_catalog;

/* Takes over the caller's reference to the map, even when it fails. NULL if memory ran out. */
ow_entry *ow_entry_create(const char *name, const char *file, ow_map *map);
ow_entry *ow_entry_retain(ow_entry *entry);
void ow_entry_release(ow_entry *entry);

/* Borrows from the entry. */
ow_served_map ow_entry_served(const ow_entry *entry);

/* A list of entries is kept in order of name. The search gives NULL if it has none of that name. */
void ow_entries_sort(ow_entry **entries, size_t count);
ow_entry *ow_entries_find(ow_entry *const *entries, size_t count, const char *name);

ow_catalog *ow_catalog_create(void);
void ow_catalog_destroy(ow_catalog *catalog);

/* Swaps some current entries for others, all at once or not at all. The lists are sorted, and an
 * entry may be in both. One that goes is still found by its hash until the time given. Refuses a
 * name that is taken. */
ow_status ow_catalog_replace(ow_catalog *catalog, ow_entry *const *old, size_t old_count,
                             ow_entry *const *added, size_t added_count, uint64_t retired_until_ns,
                             ow_error *error);

/* Drops the retired entries whose time is up, and then the oldest until the rest fit in
 * `most_bytes`. True if it dropped any. */
bool ow_catalog_expire(ow_catalog *catalog, uint64_t now_ns, uint64_t most_bytes);

/* Of the retired maps and their indexes. */
size_t ow_catalog_retired_bytes(ow_catalog *catalog);

/* Keeps a map under its hash alone, unless that is already held. Then drops the least recently
 * used of such maps until they fit in `most_bytes`. */
ow_status ow_catalog_cache(ow_catalog *catalog, ow_entry *entry, size_t most_bytes,
                           ow_error *error);

size_t ow_catalog_cached_bytes(ow_catalog *catalog);

/* The version with that hash if one is given, and otherwise the current one of that name. Release
 * the entry afterwards. */
ow_status ow_catalog_get(ow_catalog *catalog, const char *name, const char *hash, ow_entry **entry,
                         ow_error *error);

/* Of the current maps together. */
ow_hash_text ow_catalog_revision(ow_catalog *catalog);

/* The first map whose name comes after `name`, or NULL. Release it afterwards. */
ow_entry *ow_catalog_next(ow_catalog *catalog, const char *name);
