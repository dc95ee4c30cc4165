/* Which replica gets a request, and what each response or silence leads to. */
#include "base/error.h"
#include "client/client.h"
#include "platform/clock.h"

#include <assert.h>
#include <limits.h>
#include <string.h>

enum {
    /* By default a server reads no more requests than this from a connection, so the rest are
     * better kept where they can go to another. */
    MOST_IN_FLIGHT = 1024,
    /* Past this, requests wait where they can expire, and are not copied for a server that lags. */
    MOST_UNSENT_BYTES = 1024 * 1024,
    /* The server answers at the timeout itself, and that answer takes time to come. */
    GRACE_MS = 250,
};

static bool all_have_failed(const ow_client *client)
{
    for (size_t i = 0; i < client->replicas.count; i++) {
        if (!client->replicas.items[i].failures)
            return false;
    }
    return true;
}

static void back_off(ow_client *client, ow_replica *replica, const ow_error *cause)
{
    ow_replica_back_off(replica, ow_now_ns(), &client->random);
    client->last_cause = *cause;
    ow_error_prefix(
        &client->last_cause, "%s: ",
        ow_address_format((struct sockaddr *)&replica->address, replica->address_size).text);
    if (client->options.give_up && all_have_failed(client))
        ow_pending_fail_all(client, &client->waiting, &client->last_cause);
}

/* Closes a replica's connection. Its requests go back to the front of the queue, since they have
 * waited longest. */
static void drop_connection(ow_client *client, ow_replica *replica, const ow_error *cause)
{
    OW_LIST_EACH (link, &replica->sent)
        OW_ITEM(link, ow_pending, link)->replica = NULL;
    replica->sent_count = 0;
    ow_list_take_all(&replica->sent, &client->waiting);
    ow_list_take_all(&client->waiting, &replica->sent);
    ow_replica_close(replica);
    back_off(client, replica, cause);
}

static ow_replica *choose_replica(ow_client *client, uint64_t now_ns)
{
    for (size_t tried = 0; tried < client->replicas.count; tried++) {
        size_t place = (client->current + tried) % client->replicas.count;
        ow_replica *replica = &client->replicas.items[place];
        if (replica->draining || now_ns < replica->retry_at_ns)
            continue;
        client->current = place;
        return replica;
    }
    return NULL;
}

static void send_to(ow_client *client, ow_replica *replica, ow_pending *pending, uint64_t now_ns)
{
    assert(replica->socket >= 0 && now_ns < pending->deadline_ns);
    client->last_id = client->last_id == UINT32_MAX ? OW_AUTH_ID + 1 : client->last_id + 1;
    uint64_t left_ms = (pending->deadline_ns - now_ns + OW_NS_PER_MS - 1) / OW_NS_PER_MS;
    ow_pack_enveloped((ow_envelope){client->last_id, (uint32_t)left_ms}, pending->body,
                      pending->size, &replica->output);
    ow_pending_move(pending, &replica->sent);
    pending->id = client->last_id;
    pending->sent_ns = now_ns;
    pending->replica = replica;
    replica->sent_count++;
}

static void fail_late(ow_client *client, ow_pending *pending)
{
    ow_error why;
    bool unsent = !pending->replica && client->last_cause.status != OW_OK;
    ow_error_set(&why, OW_DEADLINE, "the timeout ran out with no answer%s%s",
                 unsent ? "; the last failure was " : "", unsent ? client->last_cause.message : "");
    ow_pending_fail(client, pending, &why);
}

/* Whether a replica may be sent more. One with no request in flight always may, whatever is unsent,
 * since only a request's timeout can show that it has gone silent. */
static bool has_room(const ow_replica *replica)
{
    return !replica->sent_count ||
           (replica->sent_count < MOST_IN_FLIGHT &&
            replica->output.count - replica->output_used < MOST_UNSENT_BYTES);
}

static void dispatch(ow_client *client, uint64_t now_ns)
{
    ow_error cause;
    for (ow_replica *replica; !ow_list_is_alone(&client->waiting) &&
                              (replica = choose_replica(client, now_ns)) && has_room(replica);) {
        ow_pending *pending = OW_ITEM(client->waiting.next, ow_pending, link);
        if (now_ns >= pending->deadline_ns)
            fail_late(client, pending);
        else if (replica->socket >= 0)
            send_to(client, replica, pending, now_ns);
        else if (ow_replica_open(replica, now_ns, &cause) == OW_OK)
            ow_buffer_append(&replica->output, client->auth_frame.items, client->auth_frame.count);
        else
            drop_connection(client, replica, &cause);
    }
}

static void expire(ow_client *client, uint64_t now_ns)
{
    OW_LIST(kept);
    client->next_expiry_ns = UINT64_MAX;
    /* Failing one request can fail others, so the list is emptied and not walked. */
    for (ow_list *link; (link = ow_list_shift(&client->unfinished));) {
        ow_pending *pending = OW_ITEM(link, ow_pending, unfinished);
        ow_replica *replica = pending->replica;
        uint64_t due_ns = pending->deadline_ns;
        if (replica && now_ns >= due_ns)
            due_ns += GRACE_MS * OW_NS_PER_MS;
        if (now_ns < due_ns) {
            client->next_expiry_ns = OW_MIN(client->next_expiry_ns, due_ns);
            ow_list_append(&kept, link);
            continue;
        }
        fail_late(client, pending);
        if (replica && replica->heard_ns < pending->sent_ns)
            drop_connection(client, replica, &(ow_error){OW_IO, "the server has gone silent"});
    }
    ow_list_take_all(&client->unfinished, &kept);
}

static ow_pending *find_sent(ow_replica *replica, uint32_t id)
{
    OW_LIST_EACH (link, &replica->sent) {
        if (OW_ITEM(link, ow_pending, link)->id == id)
            return OW_ITEM(link, ow_pending, link);
    }
    return NULL;
}

static ow_pending *largest_sent(ow_replica *replica)
{
    ow_pending *largest = NULL;
    OW_LIST_EACH (link, &replica->sent) {
        ow_pending *pending = OW_ITEM(link, ow_pending, link);
        largest = !largest || pending->size > largest->size ? pending : largest;
    }
    return largest;
}

/* Acts on an ErrorReply. Returns a failure if the connection is of no more use. */
static ow_status take_refusal(ow_client *client, ow_replica *replica, uint32_t id,
                              const ow_error *why)
{
    ow_pending *pending = find_sent(replica, id);
    if (why->status == OW_OVERLOADED || why->status == OW_DRAINING) {
        replica->draining |= why->status == OW_DRAINING;
        if (pending)
            ow_pending_move(pending, &client->waiting);
        back_off(client, replica, why);
        return OW_OK;
    }
    if (id == OW_AUTH_ID || (!id && why->status == OW_DENIED)) {
        ow_pending_fail_all(client, &replica->sent, why);
        return why->status;
    }
    if (!id && why->status == OW_TOO_LARGE)
        pending = largest_sent(replica);
    if (pending && !(why->status == OW_UNKNOWN_VERSION && ow_restore_for(client, pending, why)))
        ow_pending_fail(client, pending, why);
    replica->failures = id ? 0 : replica->failures;
    return id ? OW_OK : why->status;
}

static void take_put(ow_client *client, ow_pending *put, const ow_hash_text *hash)
{
    static const ow_error changed = {
        OW_UNKNOWN_VERSION, "the map that this one was edited from has changed since it was put"};
    if (put->restores)
        ow_restored(client, put->restores,
                    strcmp(hash->text, put->restores->hash.text) != 0 ? &changed : NULL);
    else
        ow_remember_put(client, put, hash);
}

static ow_status take_frame(ow_client *client, ow_replica *replica, const uint8_t *frame,
                            size_t size, ow_error *error)
{
    ow_response_head head;
    OW_TRY(ow_response_peek(frame, size, &head, error));
    if (head.result == OCTWAY__V1__RESPONSE__RESULT_ERROR)
        return take_refusal(client, replica, head.id, error);
    ow_pending *pending = find_sent(replica, head.id);
    if (!pending)
        return OW_OK;
    replica->failures = 0;
    ow_pending_finish(client, pending, frame, size);
    if (pending->expected.operation == OCTWAY__V1__REQUEST__OPERATION_PUT_MAP)
        take_put(client, pending, &head.map_hash);
    return OW_OK;
}

static ow_status take_frames(ow_client *client, ow_replica *replica, ow_error *error)
{
    for (;;) {
        const uint8_t *frame = NULL;
        size_t size = 0;
        OW_TRY(ow_replica_take_frame(replica, &frame, &size, error));
        if (!frame)
            return OW_OK;
        OW_TRY(take_frame(client, replica, frame, size, error));
    }
}

static void handle_events(ow_client *client, ow_replica *replica, short events, uint64_t now_ns)
{
    ow_error cause, refusal;
    ow_status status = ow_replica_transfer(replica, events, now_ns, &cause);
    if (take_frames(client, replica, &refusal) != OW_OK)
        drop_connection(client, replica, &refusal);
    else if (status != OW_OK)
        drop_connection(client, replica, &cause);
}

int ow_traffic_prepare(ow_client *client, uint64_t until_ns)
{
    uint64_t now_ns = ow_now_ns();
    for (size_t i = 0; i < client->replicas.count; i++) {
        ow_replica *replica = &client->replicas.items[i];
        if (replica->draining && !replica->sent_count)
            ow_replica_close(replica);
    }
    dispatch(client, now_ns);
    if (!ow_list_is_alone(&client->unfinished))
        until_ns = OW_MIN(until_ns, client->next_expiry_ns);
    for (size_t i = 0; i < client->replicas.count; i++) {
        const ow_replica *replica = &client->replicas.items[i];
        client->sockets[i] = ow_replica_interest(replica);
        if (replica->connect_by_ns)
            until_ns = OW_MIN(until_ns, replica->connect_by_ns);
        if (replica->retry_at_ns > now_ns && !ow_list_is_alone(&client->waiting))
            until_ns = OW_MIN(until_ns, replica->retry_at_ns);
    }
    if (until_ns == UINT64_MAX)
        return -1;
    uint64_t wait_ns = until_ns - OW_MIN(until_ns, now_ns);
    return (int)OW_MIN((wait_ns + OW_NS_PER_MS - 1) / OW_NS_PER_MS, INT_MAX);
}

void ow_traffic_turn(ow_client *client, uint64_t until_ns)
{
    const ow_list *last_done = client->done.previous;
    int wait_ms = ow_traffic_prepare(client, until_ns);
    poll(client->sockets, client->replicas.count, client->done.previous == last_done ? wait_ms : 0);

    uint64_t now_ns = ow_now_ns();
    for (size_t i = 0; i < client->replicas.count; i++) {
        if (client->replicas.items[i].socket >= 0)
            handle_events(client, &client->replicas.items[i], client->sockets[i].revents, now_ns);
    }
    if (now_ns >= client->next_expiry_ns)
        expire(client, now_ns);
}
