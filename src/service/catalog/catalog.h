/* The maps that a service holds, by name and by hash. Any thread may use it. */
#pragma once

#include "base/buffer.h"
#include "service/catalog/edition.h"

typedef struct ow_catalog ow_catalog;

ow_catalog *ow_catalog_create(void);
void ow_catalog_destroy(ow_catalog *catalog);

/* Swaps some current entries for others, all at once or not at all. The lists are sorted, and an
 * entry may be in both. One that goes is still found by its hash until the time given. Refuses a
 * name that is taken. */
ow_status ow_catalog_replace(ow_catalog *catalog, ow_entry *const *old, size_t old_count,
                             ow_entry *const *added, size_t added_count, uint64_t retired_until_ns,
                             ow_error *error);

/* Makes an edition of the current entries, if they have changed, and from then on serves that by
 * name. `options` are as for ow_edition_create. One thread makes all the calls to this and the
 * last. */
ow_status ow_catalog_publish(ow_catalog *catalog, const ow_atlas_options *options, ow_error *error);

/* Drops the retired entries whose time is up, and then the oldest until the rest fit in
 * `most_bytes`. True if it dropped any. */
bool ow_catalog_expire(ow_catalog *catalog, uint64_t now_ns, uint64_t most_bytes);

/* Of the retired maps and their indexes. */
size_t ow_catalog_retired_bytes(ow_catalog *catalog);

/* Keeps a map or an index under its key alone, unless that is already held. Then drops the least
 * recently used of such entries until they fit in `most_bytes`. */
ow_status ow_catalog_cache(ow_catalog *catalog, ow_entry *entry, size_t most_bytes,
                           ow_error *error);

/* Makes a cached map and its indexes the next to be dropped. */
void ow_catalog_demote(ow_catalog *catalog, const char *hash);

/* The index that was put for a map and an agent, or NULL. Release it afterwards. */
ow_entry *ow_catalog_get_index(ow_catalog *catalog, const ow_map *map, uint64_t agent_key);

size_t ow_catalog_cached_bytes(ow_catalog *catalog);

/* The version with that hash if one is given, and otherwise the one of that name in an edition, or
 * if that is NULL in the latest. Release the entry afterwards. */
ow_status ow_catalog_get(ow_catalog *catalog, const ow_edition *edition, const char *name,
                         const char *hash, ow_entry **entry, ow_error *error);

/* The JSON of report.h. Setting takes over the buffer, and copying appends to one. */
void ow_catalog_set_report(ow_catalog *catalog, ow_buffer report);
void ow_catalog_copy_report(ow_catalog *catalog, ow_buffer *out);

/* The last that was published. Release it afterwards. */
ow_edition *ow_catalog_edition(ow_catalog *catalog);
