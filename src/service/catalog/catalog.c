/* The catalogue is two sorted tables under one lock. Every entry is in `by_hash`, and is one of:
 *
 *     current   from a file, and also in `by_name`
 *     retired   replaced by a reload, and kept until its grace period ends or room is needed
 *     cached    from PutMap, and dropped when it is the least recently used. Each index that
 *               was put is an entry of its own, whose key begins with its map's hash
 *
 * Requests find maps by name in the edition, which is `by_name` as it was last published. */
#include "service/catalog/catalog.h"

#include "base/array.h"
#include "base/error.h"

#include <assert.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

typedef struct slot {
    const char *key;
    ow_entry *entry;
} slot;

/* Entries in order of a key. */
typedef OW_ARRAY(slot) sorted_table;

struct ow_catalog {
    pthread_mutex_t lock;
    sorted_table by_name, by_hash;
    ow_edition *edition;
    bool has_changed; /* since that was made */
    ow_list cached;   /* least recently used first */
    size_t cached_bytes;
    ow_list retired; /* oldest first */
    size_t retired_bytes;
    ow_buffer report;
};

/* How many keys come before `key`, counting those equal to it if `inclusive`. */
static size_t rank_of(const sorted_table *table, const char *key, bool inclusive)
{
    size_t low = 0, high = table->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(table->items[middle].key, key) < (int)inclusive)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static ow_entry *look_up(const sorted_table *table, const char *key)
{
    size_t at = rank_of(table, key, false);
    return at < table->count && !strcmp(table->items[at].key, key) ? table->items[at].entry : NULL;
}

/* The caller has reserved the room. */
static void insert(sorted_table *table, const char *key, ow_entry *entry)
{
    assert(table->count < table->capacity);
    size_t at = rank_of(table, key, true);
    memmove(&table->items[at + 1], &table->items[at], (table->count++ - at) * sizeof(slot));
    table->items[at] = (slot){key, ow_entry_retain(entry)};
}

/* Removes an entry that is in the table, and gives the table's reference to the caller. */
static void take_out(sorted_table *table, const char *key, const ow_entry *entry)
{
    size_t at = rank_of(table, key, false);
    while (table->items[at].entry != entry)
        at++;
    assert(at < table->count);
    memmove(&table->items[at], &table->items[at + 1], (--table->count - at) * sizeof(slot));
}

static void empty(sorted_table *table)
{
    for (size_t i = 0; i < table->count; i++)
        ow_entry_release(table->items[i].entry);
    free(table->items);
}

ow_catalog *ow_catalog_create(void)
{
    ow_catalog *catalog = malloc(sizeof *catalog);
    if (!catalog)
        return NULL;
    *catalog = (ow_catalog){.lock = PTHREAD_MUTEX_INITIALIZER};
    ow_list_init(&catalog->cached);
    ow_list_init(&catalog->retired);
    if (ow_edition_create(NULL, 0, NULL, NULL, &catalog->edition, NULL) == OW_OK)
        return catalog;
    free(catalog);
    return NULL;
}

void ow_catalog_destroy(ow_catalog *catalog)
{
    if (!catalog)
        return;
    ow_edition_release(catalog->edition);
    empty(&catalog->by_name);
    empty(&catalog->by_hash);
    ow_buffer_free(&catalog->report);
    pthread_mutex_destroy(&catalog->lock);
    free(catalog);
}

static bool is_among(const ow_entry *entry, ow_entry *const *entries, size_t count)
{
    return entry && ow_entries_find(entries, count, entry->name) == entry;
}

static ow_status check_names(const ow_catalog *catalog, ow_entry *const *old, size_t old_count,
                             ow_entry *const *added, size_t added_count, ow_error *error)
{
    for (size_t i = 0; i < added_count; i++) {
        const ow_entry *namesake = look_up(&catalog->by_name, added[i]->name);
        namesake = is_among(namesake, old, old_count) ? NULL : namesake;
        if (i && !strcmp(added[i - 1]->name, added[i]->name))
            namesake = added[i - 1];
        if (namesake)
            return OW_FAIL(error, OW_AMBIGUOUS,
                           "%s and %s would both be the map \"%s\"\n  try renaming one of them",
                           ow_quote(namesake->file).text, ow_quote(added[i]->file).text,
                           ow_quote(added[i]->name).text);
    }
    return OW_OK;
}

ow_status ow_catalog_replace(ow_catalog *catalog, ow_entry *const *old, size_t old_count,
                             ow_entry *const *added, size_t added_count, uint64_t retired_until_ns,
                             ow_error *error)
{
    pthread_mutex_lock(&catalog->lock);
    ow_status status = check_names(catalog, old, old_count, added, added_count, error);
    if (status == OW_OK &&
        !(OW_RESERVE(&catalog->by_name, added_count) && OW_RESERVE(&catalog->by_hash, added_count)))
        status = OW_FAIL_MEMORY(error);
    for (size_t i = 0; status == OW_OK && i < old_count; i++) {
        if (is_among(old[i], added, added_count))
            continue;
        assert(ow_list_is_alone(&old[i]->place));
        old[i]->retired_until_ns = retired_until_ns;
        ow_list_append(&catalog->retired, &old[i]->place);
        catalog->retired_bytes += ow_entry_bytes(old[i]);
        take_out(&catalog->by_name, old[i]->name, old[i]);
        catalog->has_changed = true;
        ow_entry_release(old[i]);
    }
    for (size_t i = 0; status == OW_OK && i < added_count; i++) {
        if (is_among(added[i], old, old_count))
            continue;
        insert(&catalog->by_name, added[i]->name, added[i]);
        insert(&catalog->by_hash, added[i]->key.text, added[i]);
        catalog->has_changed = true;
    }
    pthread_mutex_unlock(&catalog->lock);
    return status;
}

/* Only this thread changes `by_name` and `edition`, so it reads them without the lock. */
ow_status ow_catalog_publish(ow_catalog *catalog, const ow_atlas_options *options, ow_error *error)
{
    if (!catalog->has_changed)
        return OW_OK;
    size_t count = catalog->by_name.count;
    ow_entry **entries = (ow_entry **)calloc(count + 1, sizeof(ow_entry *));
    if (!entries)
        return OW_FAIL_MEMORY(error);
    for (size_t i = 0; i < count; i++)
        entries[i] = catalog->by_name.items[i].entry;
    ow_edition *old = catalog->edition, *made = NULL;
    ow_status status = ow_edition_create(entries, count, old, options, &made, error);
    free((void *)entries);
    if (status != OW_OK)
        return status;
    pthread_mutex_lock(&catalog->lock);
    catalog->edition = made;
    pthread_mutex_unlock(&catalog->lock);
    catalog->has_changed = false;
    ow_edition_release(old);
    return OW_OK;
}

void ow_catalog_set_report(ow_catalog *catalog, ow_buffer report)
{
    pthread_mutex_lock(&catalog->lock);
    ow_buffer_free(&catalog->report);
    catalog->report = report;
    pthread_mutex_unlock(&catalog->lock);
}

void ow_catalog_copy_report(ow_catalog *catalog, ow_buffer *out)
{
    pthread_mutex_lock(&catalog->lock);
    if (catalog->report.count)
        ow_buffer_append(out, catalog->report.items, catalog->report.count);
    else
        ow_buffer_print(out, "{}\n");
    pthread_mutex_unlock(&catalog->lock);
}

ow_edition *ow_catalog_edition(ow_catalog *catalog)
{
    pthread_mutex_lock(&catalog->lock);
    ow_edition *edition = ow_edition_retain(catalog->edition);
    pthread_mutex_unlock(&catalog->lock);
    return edition;
}

/* Releases the dropped entries outside the lock, since freeing a map takes time and the event loop
 * may be waiting. */
static void unlock_and_release(ow_catalog *catalog, ow_list *dropped)
{
    pthread_mutex_unlock(&catalog->lock);
    OW_LIST_EACH (link, dropped)
        ow_entry_release(OW_ITEM(link, ow_entry, place));
}

static ow_entry *drop_first(ow_catalog *catalog, ow_list *list, ow_list *dropped)
{
    assert(!ow_list_is_alone(list));
    ow_entry *first = OW_ITEM(ow_list_shift(list), ow_entry, place);
    take_out(&catalog->by_hash, first->key.text, first);
    ow_list_append(dropped, &first->place);
    first->dropped_bytes = ow_entry_bytes(first);
    return first;
}

bool ow_catalog_expire(ow_catalog *catalog, uint64_t now_ns, uint64_t most_bytes)
{
    ow_list *retired = &catalog->retired;
    OW_LIST(dropped);
    pthread_mutex_lock(&catalog->lock);
    while (!ow_list_is_alone(retired) &&
           (OW_ITEM(retired->next, ow_entry, place)->retired_until_ns <= now_ns ||
            catalog->retired_bytes > most_bytes))
        catalog->retired_bytes -= ow_entry_bytes(drop_first(catalog, retired, &dropped));
    bool any = !ow_list_is_alone(&dropped);
    unlock_and_release(catalog, &dropped);
    return any;
}

size_t ow_catalog_retired_bytes(ow_catalog *catalog)
{
    pthread_mutex_lock(&catalog->lock);
    size_t bytes = catalog->retired_bytes;
    pthread_mutex_unlock(&catalog->lock);
    return bytes;
}

static bool is_cached(const ow_entry *entry)
{
    return !ow_list_is_alone(&entry->place) && !entry->retired_until_ns;
}

/* Finds an entry by its key, and marks it as used if it is cached. Of several, it takes a current
 * one if it can, and then the first by name, so that every replica chooses alike. */
static ow_entry *use_hash(ow_catalog *catalog, const char *hash)
{
    const sorted_table *table = &catalog->by_hash;
    ow_entry *best = NULL;
    for (size_t at = rank_of(table, hash, false);
         at < table->count && !strcmp(table->items[at].key, hash); at++) {
        ow_entry *entry = table->items[at].entry;
        if (!best || !ow_list_is_alone(&best->place) ||
            (ow_list_is_alone(&entry->place) && strcmp(entry->name, best->name) < 0))
            best = entry;
    }
    if (best && is_cached(best)) {
        ow_list_remove(&best->place);
        ow_list_append(&catalog->cached, &best->place);
    }
    return best;
}

ow_status ow_catalog_cache(ow_catalog *catalog, ow_entry *entry, size_t most_bytes, ow_error *error)
{
    OW_LIST(dropped);
    pthread_mutex_lock(&catalog->lock);
    bool room = OW_RESERVE(&catalog->by_hash, 1);
    const ow_entry *held = use_hash(catalog, entry->key.text);
    if (room && (!held || held->retired_until_ns)) {
        insert(&catalog->by_hash, entry->key.text, entry);
        ow_list_append(&catalog->cached, &entry->place);
        catalog->cached_bytes += ow_entry_bytes(entry);
    }
    while (catalog->cached_bytes > most_bytes)
        catalog->cached_bytes -= ow_entry_bytes(drop_first(catalog, &catalog->cached, &dropped));
    unlock_and_release(catalog, &dropped);
    return room ? OW_OK : OW_FAIL_MEMORY(error);
}

void ow_catalog_demote(ow_catalog *catalog, const char *hash)
{
    if (strlen(hash) != OW_HASH_DIGITS)
        return;
    pthread_mutex_lock(&catalog->lock);
    const sorted_table *table = &catalog->by_hash;
    for (size_t at = rank_of(table, hash, false);
         at < table->count && !strncmp(table->items[at].key, hash, OW_HASH_DIGITS); at++) {
        ow_entry *entry = table->items[at].entry;
        if (is_cached(entry)) {
            ow_list_remove(&entry->place);
            ow_list_append(catalog->cached.next, &entry->place);
        }
    }
    pthread_mutex_unlock(&catalog->lock);
}

ow_entry *ow_catalog_get_index(ow_catalog *catalog, const ow_map *map, uint64_t agent_key)
{
    ow_entry_key key = ow_key_of_index(map, agent_key);
    pthread_mutex_lock(&catalog->lock);
    ow_entry *entry = ow_entry_retain(use_hash(catalog, key.text));
    pthread_mutex_unlock(&catalog->lock);
    return entry;
}

size_t ow_catalog_cached_bytes(ow_catalog *catalog)
{
    pthread_mutex_lock(&catalog->lock);
    size_t bytes = catalog->cached_bytes;
    pthread_mutex_unlock(&catalog->lock);
    return bytes;
}

ow_status ow_catalog_get(ow_catalog *catalog, const ow_edition *edition, const char *name,
                         const char *hash, ow_entry **entry, ow_error *error)
{
    pthread_mutex_lock(&catalog->lock);
    edition = edition ? edition : catalog->edition;
    ow_entry *named = ow_entries_find(edition->entries.items, edition->entries.count, name);
    bool name_will_do = !*hash || (named && !strcmp(ow_map_hash(named->map), hash));
    *entry = ow_entry_retain(name_will_do        ? named
                             : strchr(hash, ':') ? NULL
                                                 : use_hash(catalog, hash));
    pthread_mutex_unlock(&catalog->lock);

    if (*entry)
        return OW_OK;
    /* For a Travel, a client learns which map to put again from the hash in quotes. */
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
