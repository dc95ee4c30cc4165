/* One version of one map, as a service holds it. */
#pragma once

#include "base/list.h"
#include "service/catalog/revision.h"

#include <octway/index.h>
#include <octway/messages.h>

#include <stdatomic.h>

/* Reference counted, so a request keeps the version that it began with. */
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

/* Takes over the caller's reference to the map, even when it fails. NULL if memory ran out. */
ow_entry *ow_entry_create(const char *name, const char *file, ow_map *map);
ow_entry *ow_entry_retain(ow_entry *entry);
void ow_entry_release(ow_entry *entry);

/* Borrows from the entry. */
ow_served_map ow_entry_served(const ow_entry *entry);

/* A list of entries is kept in order of name. The search gives NULL if it has none of that name. */
void ow_entries_sort(ow_entry **entries, size_t count);
ow_entry *ow_entries_find(ow_entry *const *entries, size_t count, const char *name);

/* Of the map and its index. */
size_t ow_entry_bytes(const ow_entry *entry);
