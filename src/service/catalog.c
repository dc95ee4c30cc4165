#include "service/catalog.h"

#include "base/array.h"
#include "base/error.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

typedef struct slot {
    const char *key;
    ow_entry *entry;
} slot;

/* Entries in order of a key. */
typedef OW_ARRAY(slot) shelf;

struct ow_catalog {
    pthread_mutex_t lock;
    shelf by_name, by_hash;
    ow_link cached; /* least recently used first */
    size_t cached_bytes;
};

ow_entry *ow_entry_create(const char *name, const char *file, ow_map *map)
{
    size_t name_size = strlen(name) + 1, file_size = strlen(file) + 1;
    ow_entry *entry = malloc(sizeof *entry + name_size + file_size);
    if (!entry) {
        ow_map_release(map);
        return NULL;
    }
    char *text = (char *)(entry + 1);
    *entry = (ow_entry){.references = 1,
                        .map = map,
                        .name = memcpy(text, name, name_size),
                        .file = memcpy(text + name_size, file, file_size)};
    ow_link_init(&entry->recency);
    return entry;
}

static ow_entry *retain(ow_entry *entry)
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

/* How many keys come before `key`, counting those equal to it if `inclusive`. */
static size_t rank_of(const shelf *s, const char *key, bool inclusive)
{
    size_t low = 0, high = s->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(s->items[middle].key, key) < (int)inclusive)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static ow_entry *look_up(const shelf *s, const char *key)
{
    size_t at = rank_of(s, key, false);
    return at < s->count && !strcmp(s->items[at].key, key) ? s->items[at].entry : NULL;
}

/* Reserve the room first. */
static void shelve(shelf *s, const char *key, ow_entry *entry)
{
    size_t at = rank_of(s, key, true);
    memmove(&s->items[at + 1], &s->items[at], (s->count++ - at) * sizeof(slot));
    s->items[at] = (slot){key, retain(entry)};
}

/* Gives the shelf's reference to the caller. */
static void unshelve(shelf *s, const char *key, const ow_entry *entry)
{
    size_t at = rank_of(s, key, false);
    while (s->items[at].entry != entry)
        at++;
    memmove(&s->items[at], &s->items[at + 1], (--s->count - at) * sizeof(slot));
}

static void empty(shelf *s)
{
    for (size_t i = 0; i < s->count; i++)
        ow_entry_release(s->items[i].entry);
    free(s->items);
}

ow_catalog *ow_catalog_create(void)
{
    ow_catalog *catalog = calloc(1, sizeof *catalog);
    if (catalog && pthread_mutex_init(&catalog->lock, NULL)) {
        free(catalog);
        return NULL;
    }
    if (catalog)
        ow_link_init(&catalog->cached);
    return catalog;
}

void ow_catalog_destroy(ow_catalog *catalog)
{
    if (!catalog)
        return;
    empty(&catalog->by_name);
    empty(&catalog->by_hash);
    pthread_mutex_destroy(&catalog->lock);
    free(catalog);
}

static ow_status add_locked(ow_catalog *catalog, ow_entry *entry, ow_error *error)
{
    const ow_entry *namesake = look_up(&catalog->by_name, entry->name);
    if (namesake)
        return OW_FAIL(error, OW_AMBIGUOUS,
                       "%s and %s would both be the map \"%s\"\n  try renaming one of them",
                       ow_quote(namesake->file).text, ow_quote(entry->file).text,
                       ow_quote(entry->name).text);
    if (!OW_RESERVE(&catalog->by_name, 1) || !OW_RESERVE(&catalog->by_hash, 1))
        return OW_FAIL_MEMORY(error);
    shelve(&catalog->by_name, entry->name, entry);
    shelve(&catalog->by_hash, ow_map_hash(entry->map), entry);
    return OW_OK;
}

ow_status ow_catalog_add(ow_catalog *catalog, ow_entry *entry, ow_error *error)
{
    pthread_mutex_lock(&catalog->lock);
    ow_status status = add_locked(catalog, entry, error);
    pthread_mutex_unlock(&catalog->lock);
    return status;
}

static ow_entry *use_hash(ow_catalog *catalog, const char *hash)
{
    ow_entry *entry = look_up(&catalog->by_hash, hash);
    if (entry && !ow_link_alone(&entry->recency)) {
        ow_link_remove(&entry->recency);
        ow_list_append(&catalog->cached, &entry->recency);
    }
    return entry;
}

ow_status ow_catalog_cache(ow_catalog *catalog, ow_entry *entry, size_t most_bytes, ow_error *error)
{
    ow_link dropped;
    ow_link_init(&dropped);
    pthread_mutex_lock(&catalog->lock);
    bool room = OW_RESERVE(&catalog->by_hash, 1);
    if (room && !use_hash(catalog, ow_map_hash(entry->map))) {
        shelve(&catalog->by_hash, ow_map_hash(entry->map), entry);
        ow_list_append(&catalog->cached, &entry->recency);
        catalog->cached_bytes += ow_map_bytes(entry->map);
    }
    while (catalog->cached_bytes > most_bytes) {
        ow_entry *oldest = OW_ITEM(ow_list_shift(&catalog->cached), ow_entry, recency);
        unshelve(&catalog->by_hash, ow_map_hash(oldest->map), oldest);
        catalog->cached_bytes -= ow_map_bytes(oldest->map);
        ow_list_append(&dropped, &oldest->recency);
    }
    pthread_mutex_unlock(&catalog->lock);

    /* Freeing a map takes time, and the event loop may be waiting for the lock. */
    OW_LIST_EACH (link, &dropped)
        ow_entry_release(OW_ITEM(link, ow_entry, recency));
    return room ? OW_OK : OW_FAIL_MEMORY(error);
}

ow_status ow_catalog_get(ow_catalog *catalog, const char *name, const char *hash, ow_entry **entry,
                         ow_error *error)
{
    pthread_mutex_lock(&catalog->lock);
    ow_entry *named = look_up(&catalog->by_name, name);
    bool name_will_do = !*hash || (named && !strcmp(ow_map_hash(named->map), hash));
    *entry = retain(name_will_do ? named : use_hash(catalog, hash));
    pthread_mutex_unlock(&catalog->lock);

    if (*entry)
        return OW_OK;
    if (*hash)
        return OW_FAIL(error, OW_UNKNOWN_VERSION,
                       "world.map_hash: this server does not hold \"%s\"; put the map again, or "
                       "try another replica",
                       ow_quote(hash).text);
    if (!*name)
        return OW_FAIL(error, OW_INVALID, "world.map: name a map, or give its hash");
    return OW_FAIL(error, OW_UNKNOWN_MAP, "world.map: no map is called \"%s\"; Info lists them",
                   ow_quote(name).text);
}

ow_entry *ow_catalog_next(ow_catalog *catalog, const char *name)
{
    pthread_mutex_lock(&catalog->lock);
    const shelf *names = &catalog->by_name;
    size_t at = rank_of(names, name, true);
    ow_entry *next = at < names->count ? retain(names->items[at].entry) : NULL;
    pthread_mutex_unlock(&catalog->lock);
    return next;
}
