/* One version of one map, as a service holds it. */
#pragma once

#include "base/list.h"
#include "service/catalog/revision.h"

#include <octway/index.h>
#include <octway/messages.h>

#include <stdatomic.h>

/* What the catalogue keeps an entry by: its map's hash, and for an index that was put, a colon and
 * its agent's ow_index_key. */
typedef struct ow_entry_key {
    char text[OW_HASH_DIGITS + sizeof ":0123456789abcdef"];
} ow_entry_key;

ow_entry_key ow_key_of_index(const ow_map *map, uint64_t agent_key);

/* Reference counted, so a request keeps the version that it began with. */
typedef struct ow_entry {
    atomic_uint references;
    ow_map *map;
    ow_index *index;  /* may be NULL; the entry owns it */
    const char *name; /* these two are "" for a cached map */
    const char *file;
    ow_hash_text revision;
    ow_entry_key key;
    size_t root_length; /* of `file`, as in ow_map_file */
    const char *level;  /* the end of `name`, if the file is an LDtk project. Otherwise NULL */

    /* The catalogue's. An entry is current, or else in the list of cached or of retired ones. */
    ow_list place;
    uint64_t retired_until_ns;   /* 0: it is not retired */
    atomic_size_t dropped_bytes; /* its size, once only requests hold it. Otherwise 0 */
} ow_entry;

/* Takes over the caller's reference to the map, even when it fails. NULL if memory ran out. */
ow_entry *ow_entry_create(const char *name, const char *file, ow_map *map);
/* One that holds an index of a cached map. It takes over the index, likewise. */
ow_entry *ow_entry_of_index(const ow_entry *plain, ow_index *index, uint64_t agent_key);
ow_entry *ow_entry_retain(ow_entry *entry);
void ow_entry_release(ow_entry *entry);

static inline bool ow_entry_was_put(const ow_entry *entry)
{
    return !*entry->name;
}

/* Borrows from the entry. */
ow_served_map ow_entry_served(const ow_entry *entry);

/* A list of entries is kept in order of name. The search gives NULL if it has none of that name. */
void ow_entries_sort(ow_entry **entries, size_t count);
ow_entry *ow_entries_find(ow_entry *const *entries, size_t count, const char *name);

/* Of the map and its index. */
size_t ow_entry_bytes(const ow_entry *entry);
