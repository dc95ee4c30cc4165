/* A map's revision is the hash of its packed GetMapReply, so it covers any field that the reply
 * gains. Its links depend on other maps too. So an entry's revision covers the warps and placement
 * that they come from, and the links themselves are added as it is served. */
#include "service/catalog/revision.h"

#include "rpc/convert.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <xxhash.h>

static ow_hash_text hex_of(uint64_t high, uint64_t low)
{
    ow_hash_text hex;
    snprintf(hex.text, sizeof hex.text, "%016" PRIx64 "%016" PRIx64, high, low);
    return hex;
}

static void append_text(ow_buffer *out, const char *text)
{
    ow_buffer_append(out, text ? text : "", text ? strlen(text) + 1 : 1);
}

static void append_numbers(ow_buffer *out, const double *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        ow_buffer_print(out, "%a ", numbers[i]);
}

static void append_warps_and_placement(ow_buffer *out, const ow_map_data *data)
{
    for (size_t i = 0; i < data->warp_count; i++) {
        const ow_warp *warp = &data->warps[i];
        const char *const texts[] = {warp->name, warp->kind, warp->to_map, warp->to_area};
        const double numbers[] = {warp->x,    warp->y,    warp->width, warp->height,
                                  warp->to.x, warp->to.y, warp->cost};
        for (size_t j = 0; j < OW_COUNT(texts); j++)
            append_text(out, texts[j]);
        append_numbers(out, numbers, OW_COUNT(numbers));
    }
    const ow_placement *placement = &data->placement;
    if (!placement->world && !placement->first.x && !placement->first.y)
        return;
    const ow_geometry *in_world = &placement->geometry;
    const double numbers[] = {placement->first.x,    placement->first.y, in_world->tile_width,
                              in_world->tile_height, in_world->origin_x, in_world->origin_y,
                              in_world->isometric,   in_world->grid};
    append_text(out, placement->world);
    append_numbers(out, numbers, OW_COUNT(numbers));
    for (size_t i = 0; i < placement->edge_barrier_count; i++) {
        const ow_barrier *barrier = &placement->edge_barriers[i];
        append_numbers(out, (const double[]){barrier->x, barrier->y, barrier->directions}, 3);
    }
}

/* Frees both. */
static bool finish(ow_arena *arena, ow_buffer *packed, ow_hash_text *revision)
{
    bool made = !arena->failed && !packed->failed;
    if (made) {
        XXH128_hash_t hash = XXH3_128bits(packed->items, packed->count);
        *revision = hex_of(hash.high64, hash.low64);
    }
    ow_buffer_free(packed);
    ow_arena_free(arena);
    return made;
}

bool ow_revision_with_links(const ow_served_map *map, ow_hash_text *revision)
{
    ow_arena arena = {0};
    ow_buffer packed = {0};
    append_text(&packed, map->revision);
    for (size_t i = 0; i < map->link_count; i++) {
        const Octway__V1__Link *link = ow_pack_link(&arena, &map->links[i]);
        if (!arena.failed)
            ow_pack(&link->base, &packed);
    }
    return finish(&arena, &packed, revision);
}

bool ow_revision_of_map(const ow_map *map, ow_hash_text *revision)
{
    ow_arena arena = {0};
    ow_buffer packed = {0};
    Octway__V1__GetMapReply *reply = ow_pack_served_map(
        &arena, &(ow_served_map){"", ow_map_hash(map), *ow_map_contents(map), ""});
    if (!arena.failed) {
        /* The map's hash is in the message, and spares a second pass over the cells. */
        reply->data->cells.len = reply->data->barriers.len = 0;
        ow_pack(&reply->base, &packed);
    }
    append_warps_and_placement(&packed, ow_map_contents(map));
    return finish(&arena, &packed, revision);
}

void ow_set_revision_add(ow_set_revision *set, const char *name, const ow_hash_text *revision)
{
    XXH128_hash_t hash =
        XXH3_128bits_withSeed(revision->text, OW_HASH_DIGITS, XXH3_64bits(name, strlen(name)));
    set->high ^= hash.high64;
    set->low ^= hash.low64;
}

ow_hash_text ow_set_revision_text(ow_set_revision set)
{
    return hex_of(set.high, set.low);
}
