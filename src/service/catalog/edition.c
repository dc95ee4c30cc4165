#include "service/catalog/edition.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

typedef struct warner {
    ow_edition *made;
    const ow_edition *previous;
    const ow_atlas_options *options;
    bool failed;
} warner;

static void warn_once(void *context, const char *map, const char *line)
{
    warner *w = context;
    uint64_t hash = XXH3_64bits_withSeed(line, strlen(line), XXH3_64bits(map, strlen(map)));
    w->failed |= !OW_PUSH(&w->made->warnings, hash);
    bool is_old = w->previous && w->previous->warnings.count &&
                  bsearch(&hash, w->previous->warnings.items, w->previous->warnings.count,
                          sizeof hash, ow_order_uint64);
    if (!is_old && w->options && w->options->warn)
        w->options->warn(w->options->context, map, line);
}

static ow_status make_atlas(warner *w, ow_error *error)
{
    ow_edition *made = w->made;
    ow_atlas_map *maps = calloc(made->entries.count + 1, sizeof *maps);
    if (!maps)
        return OW_FAIL_MEMORY(error);
    for (size_t i = 0; i < made->entries.count; i++) {
        const ow_entry *entry = made->entries.items[i];
        maps[i] = (ow_atlas_map){entry->name, entry->map, entry->index};
    }
    ow_atlas_options options = {w->previous ? w->previous->atlas : NULL, warn_once, w,
                                w->options ? w->options->budget : NULL};
    ow_status status = ow_atlas_create(maps, made->entries.count, &options, &made->atlas, error);
    free(maps);
    if (made->warnings.count)
        qsort(made->warnings.items, made->warnings.count, sizeof(uint64_t), ow_order_uint64);
    return status == OW_OK && w->failed ? OW_FAIL_MEMORY(error) : status;
}

ow_status ow_edition_create(ow_entry *const *entries, size_t count, const ow_edition *previous,
                            const ow_atlas_options *options, ow_edition **edition, ow_error *error)
{
    ow_edition *made = *edition = calloc(1, sizeof *made);
    if (!made)
        return OW_FAIL_MEMORY(error);
    atomic_init(&made->references, 1);
    ow_set_revision revision = {0};
    bool has_room = OW_RESERVE(&made->entries, count);
    for (size_t i = 0; has_room && i < count; i++) {
        made->entries.items[made->entries.count++] = ow_entry_retain(entries[i]);
        ow_set_revision_add(&revision, entries[i]->name, &entries[i]->revision);
    }
    made->revision = ow_set_revision_text(revision);
    ow_status status =
        has_room ? make_atlas(&(warner){made, previous, options}, error) : OW_FAIL_MEMORY(error);
    if (status != OW_OK) {
        ow_edition_release(made);
        *edition = NULL;
    }
    return status;
}

ow_edition *ow_edition_retain(ow_edition *edition)
{
    atomic_fetch_add_explicit(&edition->references, 1, memory_order_relaxed);
    return edition;
}

void ow_edition_release(ow_edition *edition)
{
    if (!edition || atomic_fetch_sub_explicit(&edition->references, 1, memory_order_acq_rel) != 1)
        return;
    ow_atlas_destroy(edition->atlas);
    for (size_t i = 0; i < edition->entries.count; i++)
        ow_entry_release(edition->entries.items[i]);
    free((void *)edition->entries.items);
    free(edition->warnings.items);
    free(edition);
}

void ow_edition_add_links(const ow_edition *edition, const ow_entry *entry, ow_served_map *map,
                          ow_arena *arena)
{
    if (ow_entries_find(edition->entries.items, edition->entries.count, entry->name) != entry)
        return;
    map->links = ow_atlas_links(edition->atlas, entry->name, &map->link_count);
    ow_hash_text *revision = map->link_count ? ow_arena_take(arena, sizeof *revision) : NULL;
    if (revision && ow_revision_with_links(map, revision))
        map->revision = revision->text;
    else
        arena->failed |= map->link_count > 0;
}
