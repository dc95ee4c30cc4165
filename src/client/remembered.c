/* The maps that this client has put. A replica that lacks one, because it is new or has dropped it
 * from its cache, is given it again. */
#include "client/client.h"
#include "platform/clock.h"

#include <assert.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int by_hash(const void *a, const void *b)
{
    return strcmp(((const ow_hash_text *)a)->text, ((const ow_hash_text *)b)->text);
}

static void forget(ow_client *client, ow_remembered *map)
{
    tdelete(map, &client->remembered_by_hash, by_hash);
    assert(client->remembered_bytes >= sizeof *map + map->size);
    client->remembered_bytes -= sizeof *map + map->size;
    ow_list_remove(&map->link);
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

void ow_remember_put(ow_client *client, const ow_pending *put, const ow_hash_text *hash)
{
    /* An edit that changed nothing could not bring its own base back. */
    size_t bytes = sizeof(ow_remembered) + put->size;
    if (!strcmp(hash->text, put->map_hash.text) || bytes > client->options.remembered_bytes)
        return;
    ow_remembered *known = ow_recall(client, hash);
    if (known) {
        /* Whole data is better than an edit, which needs its base. */
        if (known->put || known->whole || !put->whole_map)
            return;
        forget(client, known);
    }
    ow_remembered *map = malloc(bytes);
    if (!map)
        return;
    *map = (ow_remembered){
        .hash = *hash, .whole = put->whole_map, .base_hash = put->map_hash, .size = put->size};
    if (!tsearch(map, &client->remembered_by_hash, by_hash)) {
        free(map);
        return;
    }
    memcpy(map->body, put->body, put->size);
    ow_list_init(&map->parked);
    client->remembered_bytes += bytes;
    OW_LIST_EACH (link, &client->remembered) {
        ow_remembered *old = OW_ITEM(link, ow_remembered, link);
        if (client->remembered_bytes <= client->options.remembered_bytes)
            break;
        if (!old->put)
            forget(client, old);
    }
    ow_list_append(&client->remembered, &map->link);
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
    if (!map->put) {
        uint64_t left_ns = pending->deadline_ns - OW_MIN(pending->deadline_ns, ow_now_ns());
        uint32_t timeout_ms = (uint32_t)OW_MAX(left_ns / OW_NS_PER_MS, client->options.timeout_ms);
        ow_pending *put = ow_pending_create(client, map->size, timeout_ms);
        if (!put)
            return false;
        memcpy(put->body, map->body, map->size);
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
