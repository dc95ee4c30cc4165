/* The maps that this client has put. A replica that lacks one, because it is new or has dropped it
 * from its cache, is given it again. */
#include "client/client.h"
#include "platform/clock.h"
#include "rpc/convert.h"

#include <octway/index.h>

#include <assert.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_PUTS_FOR_AN_INDEX = 3,
};

static int by_hash(const void *a, const void *b)
{
    return strcmp(((const ow_hash_text *)a)->text, ((const ow_hash_text *)b)->text);
}

static void forget(ow_client *client, ow_remembered *map)
{
    tdelete(map, &client->remembered_by_hash, by_hash);
    assert(client->remembered_bytes >= sizeof *map + map->body.count);
    client->remembered_bytes -= sizeof *map + map->body.count;
    ow_list_remove(&map->link);
    ow_buffer_free(&map->body);
    free(map);
}

ow_remembered *ow_recall(ow_client *client, const ow_hash_text *hash)
{
    ow_remembered *const *found =
        *hash->text ? tfind(hash, &client->remembered_by_hash, by_hash) : NULL;
    if (!found)
        return NULL;
    ow_list_remove(&(*found)->link);
    ow_list_append(&client->remembered, &(*found)->link);
    return *found;
}

static bool is_listed(const Octway__V1__PutMap *put, const Octway__V1__Agent *agent,
                      ow_arena *arena)
{
    size_t size = protobuf_c_message_get_packed_size(&agent->base);
    uint8_t *both = ow_arena_array(arena, 2, size + 1);
    if (!both)
        return true;
    protobuf_c_message_pack(&agent->base, both);
    for (size_t i = 0; i < put->n_index; i++) {
        const ProtobufCMessage *other = &put->index[i]->base;
        if (protobuf_c_message_get_packed_size(other) == size &&
            !memcmp(both, both + size, protobuf_c_message_pack(other, both + size)))
            return true;
    }
    return false;
}

static Octway__V1__Request *unpack_own(const uint8_t *body, size_t size, ow_arena *arena)
{
    return (Octway__V1__Request *)ow_unpack(&octway__v1__request__descriptor, body, size, arena,
                                            SIZE_MAX / 2);
}

/* Writes the request that puts a map again: the map of this put or of the `known` one, if any, and
 * the agents of both, the newer first. It writes nothing if memory ran out. */
static void write_put(const ow_buffer *known, const ow_pending *put, bool keeps_source,
                      ow_buffer *out)
{
    ow_arena older_arena = {0}, arena = {0};
    Octway__V1__Request *newer = unpack_own(put->body, put->size, &arena),
                        *older =
                            known ? unpack_own(known->items, known->count, &older_arena) : newer;
    Octway__V1__Agent *agents[OW_MAX_INDEXED_AGENTS];
    if (older && newer) {
        Octway__V1__PutMap merged = *(keeps_source ? older : newer)->put_map;
        const Octway__V1__PutMap *const both[] = {newer->put_map, older->put_map};
        merged.index = agents;
        merged.n_index = 0;
        /* The map that it replaced may be in use again by then. */
        merged.replaces = newer->tag = ow_text_for_packing(NULL);
        for (size_t which = 0; which < OW_COUNT(both); which++) {
            for (size_t i = 0; i < both[which]->n_index && merged.n_index < OW_COUNT(agents); i++) {
                if (!is_listed(&merged, both[which]->index[i], &arena))
                    agents[merged.n_index++] = both[which]->index[i];
            }
        }
        newer->put_map = &merged;
        if (OW_RESERVE(out, protobuf_c_message_get_packed_size(&newer->base)))
            out->count = protobuf_c_message_pack(&newer->base, out->items);
    }
    ow_arena_free(&older_arena);
    ow_arena_free(&arena);
}

static ow_remembered *add(ow_client *client, const ow_hash_text *hash)
{
    ow_remembered *map = malloc(sizeof *map);
    if (!map)
        return NULL;
    *map = (ow_remembered){.hash = *hash};
    if (!tsearch(map, &client->remembered_by_hash, by_hash)) {
        free(map);
        return NULL;
    }
    ow_list_init(&map->parked);
    ow_list_append(&client->remembered, &map->link);
    client->remembered_bytes += sizeof *map;
    return map;
}

static void make_room(ow_client *client, const ow_remembered *kept)
{
    OW_LIST_EACH (link, &client->remembered) {
        ow_remembered *old = OW_ITEM(link, ow_remembered, link);
        if (client->remembered_bytes <= client->options.remembered_bytes)
            break;
        if (!old->put && old != kept)
            forget(client, old);
    }
}

void ow_remember_put(ow_client *client, const ow_pending *put, const ow_hash_text *hash)
{
    ow_remembered *map = ow_recall(client, hash);
    /* An edit that changed nothing could not bring its own base back. */
    if (!map && !strcmp(hash->text, put->map_hash.text))
        return;
    /* Whole data is better than an edit, which needs its base. */
    bool keeps_source = map && (map->whole || !put->whole_map);
    ow_buffer body = {0};
    write_put(map ? &map->body : NULL, put, keeps_source, &body);
    OW_TRIM(&body);
    bool fits = body.count && sizeof *map + body.count <= client->options.remembered_bytes;
    if (!fits || (!map && !(map = add(client, hash)))) {
        ow_buffer_free(&body);
        return;
    }
    client->remembered_bytes += body.count - map->body.count;
    ow_buffer_free(&map->body);
    map->body = body;
    if (!keeps_source) {
        map->whole = put->whole_map;
        map->base_hash = put->map_hash;
    }
    make_room(client, map);
}

/* Edits that undo each other make a ring of maps, none of which can be put first. */
static bool waits_for(const ow_remembered *map, const ow_pending *pending)
{
    for (; map && map->put; map = map->put->parked_on) {
        if (map->put == pending)
            return true;
    }
    return false;
}

/* A Travel may name several versions, so the one that is lacking is taken from the refusal, which
 * quotes it. */
static ow_hash_text lacking_hash(const ow_pending *pending, const char *refusal)
{
    ow_hash_text hash = pending->map_hash;
    const char *quoted = strchr(refusal, '"');
    if (!*hash.text && quoted)
        snprintf(hash.text, sizeof hash.text, "%s", quoted + 1);
    return hash;
}

bool ow_restore_for(ow_client *client, ow_pending *pending, const ow_error *refusal)
{
    ow_hash_text hash = lacking_hash(pending, refusal->message);
    ow_remembered *map = ow_recall(client, &hash);
    if (!map || waits_for(map, pending))
        return false;
    /* If the map has been put again since the request was sent, resending is enough. */
    if (pending->sent_ns < map->put_ns) {
        ow_pending_move(pending, &client->waiting);
        return true;
    }
    /* If putting it again does not help, the index was never put for this agent. */
    bool is_same = pending->last_awaited == map && strstr(refusal->message, OW_LACKS_INDEX);
    pending->index_refusals = is_same ? pending->index_refusals + 1 : 0;
    pending->last_awaited = map;
    if (pending->index_refusals == MOST_PUTS_FOR_AN_INDEX)
        return false;
    if (!map->put) {
        uint64_t left_ns = pending->deadline_ns - OW_MIN(pending->deadline_ns, ow_now_ns());
        uint32_t timeout_ms = (uint32_t)OW_MAX(left_ns / OW_NS_PER_MS, client->options.timeout_ms);
        ow_pending *put = ow_pending_create(client, map->body.count, timeout_ms);
        if (!put)
            return false;
        memcpy(put->body, map->body.items, map->body.count);
        put->expected.operation = OCTWAY__V1__REQUEST__OPERATION_PUT_MAP;
        put->map_hash = map->base_hash;
        put->restores = map;
        map->put = put;
    }
    ow_pending_move(pending, &map->parked);
    pending->parked_on = map;
    return true;
}

void ow_restored(ow_client *client, ow_remembered *map, const ow_error *failure)
{
    map->put = NULL;
    if (failure) {
        ow_pending_fail_all(client, &map->parked, failure);
        return;
    }
    map->put_ns = ow_now_ns();
    OW_LIST_EACH (link, &map->parked)
        ow_pending_move(OW_ITEM(link, ow_pending, link), &client->waiting);
}

void ow_forget_all(ow_client *client)
{
    OW_LIST_EACH (link, &client->remembered)
        forget(client, OW_ITEM(link, ow_remembered, link));
}
