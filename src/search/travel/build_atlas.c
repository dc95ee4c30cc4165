/* Making an atlas, in the stages that atlas.h lists. */
#include "base/error.h"
#include "search/atlas/bounds.h"
#include "search/atlas/linker.h"
#include "search/travel/crossings.h"

enum {
    MOST_PORTALS = 1 << 30, /* so that a query's own have numbers too */
    MOST_MAPS = 1 << 24,
};

static ow_status adopt_maps(ow_atlas *atlas, const ow_atlas_map *maps, size_t count,
                            ow_error *error)
{
    if (count > MOST_MAPS)
        return OW_FAIL(error, OW_TOO_LARGE, "maps: %zu is past the limit of %d", count, MOST_MAPS);
    atlas->entries = ow_arena_array(&atlas->storage, count, sizeof *atlas->entries);
    for (const ow_atlas_map *given = maps; !atlas->storage.failed && atlas->count < count;
         given++) {
        if (!given->name || !given->map || (given->index && given->index->map != given->map))
            return OW_FAIL(error, OW_INVALID,
                           "maps[%u]: it needs a name and a map, and any index must be that map's",
                           atlas->count);
        size_t agents = given->index ? given->index->agent_count : 0;
        ow_crossings *crossings = ow_arena_array(&atlas->storage, agents, sizeof *crossings);
        atlas->entries[atlas->count++] =
            (ow_atlas_entry){ow_arena_text(&atlas->storage, given->name), ow_map_retain(given->map),
                             given->index, .crossings = crossings, crossings ? agents : 0};
    }
    if (atlas->storage.failed)
        return OW_FAIL_MEMORY(error);
    qsort(atlas->entries, count, sizeof *atlas->entries, ow_atlas_entry_order);
    for (size_t i = 1; i < count; i++) {
        if (!ow_atlas_entry_order(&atlas->entries[i - 1], &atlas->entries[i]))
            return OW_FAIL(error, OW_INVALID, "maps: two are called \"%s\"",
                           ow_quote(atlas->entries[i].name).text);
    }
    return OW_OK;
}

static bool make_links(ow_atlas *atlas, const ow_atlas_options *options, ow_work *work)
{
    ow_linker linker = {atlas, options, work};
    ow_world_place *places = ow_arena_array(&atlas->storage, atlas->count, sizeof *places);
    for (uint32_t i = 0; places && i < atlas->count; i++)
        places[i] = ow_place_in_world(&linker, &atlas->entries[i]);
    for (uint32_t i = 0; !atlas->storage.failed && i < atlas->count && ow_work_spend(work, 1);
         i++) {
        linker.from = &atlas->entries[i];
        linker.from->first_link = atlas->links.count;
        linker.portals_left = OW_MAX_LINKS;
        ow_link_warps(&linker);
        ow_link_edges(&linker, places);
        linker.from->link_count = atlas->links.count - linker.from->first_link;
    }
    if (atlas->storage.failed || linker.text.failed)
        ow_work_fail(work, OW_NO_MEMORY);
    ow_buffer_free(&linker.text);
    return work->status == OW_OK;
}

static bool list_exits(ow_atlas *atlas, uint32_t map)
{
    ow_atlas_entry *entry = &atlas->entries[map];
    entry->first_exit = (uint32_t)atlas->portals.count;
    for (size_t i = 0; i < entry->link_count; i++) {
        const ow_link *link = &atlas->links.items[entry->first_link + i];
        uint32_t to_map = ow_atlas_find(atlas, link->to_map);
        ow_box cells = ow_link_cells(link, entry->map, atlas->entries[to_map].map);
        if (!ow_portals_add(&atlas->portals, link, cells, map, to_map))
            return false;
    }
    entry->exit_count = (uint32_t)atlas->portals.count - entry->first_exit;
    return atlas->portals.count <= MOST_PORTALS;
}

static bool list_portals(ow_atlas *atlas)
{
    for (uint32_t map = 0; map < atlas->count; map++) {
        if (!list_exits(atlas, map))
            return false;
    }
    ow_portal *portals = atlas->portals.items;
    for (size_t i = 0; i < atlas->portals.count; i++)
        portals[i].arrival = atlas->entries[portals[i].to_map].arrival_count++;
    for (uint32_t map = 1; map < atlas->count; map++) {
        const ow_atlas_entry *before = &atlas->entries[map - 1];
        atlas->entries[map].first_arrival = before->first_arrival + before->arrival_count;
    }
    atlas->arrivals = ow_arena_array(&atlas->storage, atlas->portals.count, sizeof(uint32_t));
    for (uint32_t i = 0; atlas->arrivals && i < atlas->portals.count; i++)
        atlas->arrivals[atlas->entries[portals[i].to_map].first_arrival + portals[i].arrival] = i;
    return atlas->arrivals;
}

static ow_status build(ow_atlas *atlas, const ow_atlas_options *options, ow_search *search,
                       ow_error *error)
{
    ow_work *work = &search->work;
    ow_search_begin(search, options->budget);
    work->budget.items = 0;
    bool going = make_links(atlas, options, work) &&
                 (list_portals(atlas) || ow_work_fail(work, OW_NO_MEMORY));
    for (uint32_t map = 0; going && map < atlas->count; map++)
        going = ow_crossings_build(atlas, &atlas->entries[map], options->previous, search);
    if (going)
        ow_bounds_build(atlas, work);
    return ow_work_report(work, error);
}

ow_status ow_atlas_create(const ow_atlas_map *maps, size_t count, const ow_atlas_options *options,
                          ow_atlas **atlas, ow_error *error)
{
    static const ow_atlas_options defaults;
    ow_atlas *made = calloc(1, sizeof *made);
    ow_search *search = ow_search_create();
    ow_status status =
        made && search ? adopt_maps(made, maps, count, error) : OW_FAIL_MEMORY(error);
    if (status == OW_OK)
        status = build(made, options ? options : &defaults, search, error);
    ow_search_destroy(search);
    *atlas = status == OW_OK ? made : NULL;
    if (status != OW_OK)
        ow_atlas_destroy(made);
    return status;
}

void ow_atlas_destroy(ow_atlas *atlas)
{
    if (!atlas)
        return;
    for (uint32_t map = 0; map < atlas->count; map++) {
        for (size_t i = 0; i < atlas->entries[map].agent_count; i++)
            ow_crossings_free(&atlas->entries[map].crossings[i]);
        ow_map_release(atlas->entries[map].map);
    }
    for (size_t i = 0; i < atlas->bounds.count; i++)
        free(atlas->bounds.items[i].costs);
    free(atlas->bounds.items);
    free(atlas->links.items);
    free(atlas->portals.items);
    ow_arena_free(&atlas->storage);
    free(atlas);
}

size_t ow_atlas_bytes(const ow_atlas *atlas)
{
    size_t bytes = sizeof *atlas + atlas->storage.used + atlas->links.capacity * sizeof(ow_link) +
                   atlas->portals.capacity * sizeof(ow_portal);
    for (uint32_t map = 0; map < atlas->count; map++) {
        const ow_atlas_entry *entry = &atlas->entries[map];
        for (size_t i = 0; i < entry->agent_count; i++)
            bytes += entry->crossings[i].all.capacity * sizeof(ow_crossing) +
                     entry->arrival_count * sizeof(uint32_t);
    }
    for (size_t i = 0; i < atlas->bounds.count; i++)
        bytes +=
            atlas->bounds.items[i].costs ? atlas->count * atlas->portals.count * sizeof(double) : 0;
    return bytes;
}

const ow_link *ow_atlas_links(const ow_atlas *atlas, const char *map, size_t *count)
{
    uint32_t number = ow_atlas_find(atlas, map);
    *count = number == OW_NO_NUMBER ? 0 : atlas->entries[number].link_count;
    return *count ? &atlas->links.items[atlas->entries[number].first_link] : NULL;
}
