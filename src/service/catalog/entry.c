#include "service/catalog/entry.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

ow_entry *ow_entry_create(const char *name, const char *file, ow_map *map)
{
    size_t name_size = strlen(name) + 1, file_size = strlen(file) + 1;
    ow_hash_text revision;
    ow_entry *entry =
        ow_revision_of_map(map, &revision) ? malloc(sizeof *entry + name_size + file_size) : NULL;
    if (!entry) {
        ow_map_release(map);
        return NULL;
    }
    char *text = (char *)(entry + 1);
    *entry = (ow_entry){.references = 1,
                        .map = map,
                        .name = memcpy(text, name, name_size),
                        .file = memcpy(text + name_size, file, file_size),
                        .revision = revision};
    memcpy(entry->key.text, ow_map_hash(map), OW_HASH_DIGITS);
    ow_list_init(&entry->place);
    return entry;
}

ow_entry_key ow_key_of_index(const ow_map *map, uint64_t agent_key)
{
    ow_entry_key key;
    memcpy(key.text, ow_map_hash(map), OW_HASH_DIGITS);
    snprintf(key.text + OW_HASH_DIGITS, sizeof key.text - OW_HASH_DIGITS, ":%016" PRIx64,
             agent_key);
    return key;
}

ow_entry *ow_entry_of_index(const ow_entry *plain, ow_index *index, uint64_t agent_key)
{
    ow_entry *entry = malloc(sizeof *entry);
    if (!entry) {
        ow_index_destroy(index);
        return NULL;
    }
    *entry = (ow_entry){1,
                        ow_map_retain(plain->map),
                        index,
                        "",
                        "",
                        plain->revision,
                        ow_key_of_index(plain->map, agent_key)};
    ow_list_init(&entry->place);
    return entry;
}

ow_entry *ow_entry_retain(ow_entry *entry)
{
    if (entry)
        atomic_fetch_add_explicit(&entry->references, 1, memory_order_relaxed);
    return entry;
}

void ow_entry_release(ow_entry *entry)
{
    if (!entry || atomic_fetch_sub_explicit(&entry->references, 1, memory_order_acq_rel) != 1)
        return;
    ow_index_destroy(entry->index);
    ow_map_release(entry->map);
    free(entry);
}

ow_served_map ow_entry_served(const ow_entry *entry)
{
    return (ow_served_map){entry->name, ow_map_hash(entry->map), *ow_map_contents(entry->map),
                           entry->revision.text};
}

size_t ow_entry_bytes(const ow_entry *entry)
{
    return ow_map_bytes(entry->map) + (entry->index ? ow_index_bytes(entry->index) : 0);
}

static int by_name(const void *name, const void *item)
{
    return strcmp(name, (*(ow_entry *const *)item)->name);
}

static int in_order(const void *a, const void *b)
{
    return by_name((*(ow_entry *const *)a)->name, b);
}

void ow_entries_sort(ow_entry **entries, size_t count)
{
    if (count)
        qsort((void *)entries, count, sizeof(ow_entry *), in_order);
}

ow_entry *ow_entries_find(ow_entry *const *entries, size_t count, const char *name)
{
    ow_entry *const *found =
        count ? bsearch(name, (const void *)entries, count, sizeof(ow_entry *), by_name) : NULL;
    return found ? *found : NULL;
}
