/* The maps that are served by name at one moment, with the links between them. An edition never
 * changes, and is reference counted, so a Travel sees one version of each map. */
#pragma once

#include "base/array.h"
#include "service/catalog/entry.h"

typedef struct ow_edition {
    atomic_uint references;
    OW_ARRAY(ow_entry *) entries; /* sorted */
    ow_atlas *atlas;
    ow_hash_text revision;
    OW_ARRAY(uint64_t) warnings; /* the hash of each, sorted */
} ow_edition;

/* `entries` are sorted. The options' `warn` hears only what `previous` did not already say. Both
 * may be NULL. */
ow_status ow_edition_create(ow_entry *const *entries, size_t count, const ow_edition *previous,
                            const ow_atlas_options *options, ow_edition **edition, ow_error *error);
ow_edition *ow_edition_retain(ow_edition *edition);
void ow_edition_release(ow_edition *edition);

/* Gives a map the links out of `entry`, if that is one of the edition's, and a revision that covers
 * them. It then borrows from the edition and the arena, which says if memory ran out. */
void ow_edition_add_links(const ow_edition *edition, const ow_entry *entry, ow_served_map *map,
                          ow_arena *arena);
