/* The C client's public functions. */
#include "client/client.h"

#include "base/error.h"
#include "platform/clock.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    USUAL_TIMEOUT_MS = 5000,
    USUAL_REMEMBERED_BYTES = 64 * 1024 * 1024,
};

/* Each address that a name has is a replica of its own. */
static ow_status add_replicas(ow_client *client, const char *text, ow_error *error)
{
    struct addrinfo *addresses = NULL;
    OW_TRY(ow_address_resolve(text, &addresses, error));
    bool added = true;
    for (const struct addrinfo *next = addresses; added && next; next = next->ai_next) {
        ow_replica replica = {.address_size = next->ai_addrlen, .socket = -1};
        memcpy(&replica.address, next->ai_addr, next->ai_addrlen);
        added = OW_PUSH(&client->replicas, replica);
    }
    freeaddrinfo(addresses);
    return added ? OW_OK : OW_FAIL_MEMORY(error);
}

static ow_status set_up(ow_client *client, const ow_client_options *options, ow_error *error)
{
    for (size_t i = 0; i < options->address_count; i++)
        OW_TRY(add_replicas(client, options->addresses[i], error));
    if (!client->replicas.count)
        return OW_FAIL(error, OW_INVALID, "addresses: give at least one");
    for (size_t i = 0; i < client->replicas.count; i++)
        ow_list_init(&client->replicas.items[i].sent);
    if (options->token)
        ow_pack_auth(OW_AUTH_ID, options->token, &client->auth_frame);
    client->sockets = calloc(client->replicas.count, sizeof *client->sockets);
    return client->sockets && !client->auth_frame.failed ? OW_OK : OW_FAIL_MEMORY(error);
}

ow_status ow_client_create(const ow_client_options *options, ow_client **client, ow_error *error)
{
    ow_client *made = calloc(1, sizeof *made);
    if (!made)
        return OW_FAIL_MEMORY(error);
    made->options = (ow_client_options){
        .timeout_ms = options->timeout_ms ? options->timeout_ms : USUAL_TIMEOUT_MS,
        .remembered_bytes =
            options->remembered_bytes ? options->remembered_bytes : USUAL_REMEMBERED_BYTES,
        .give_up = options->give_up};
    made->last_id = OW_AUTH_ID;
    made->random.state = ow_now_ns();
    ow_list_init(&made->waiting);
    ow_list_init(&made->done);
    ow_list_init(&made->unfinished);
    ow_list_init(&made->remembered);
    ow_status status = set_up(made, options, error);
    if (status == OW_OK)
        *client = made;
    else
        ow_client_destroy(made);
    return status;
}

void ow_client_destroy(ow_client *client)
{
    if (!client)
        return;
    OW_LIST_EACH (link, &client->unfinished)
        ow_pending_destroy(OW_ITEM(link, ow_pending, unfinished));
    OW_LIST_EACH (link, &client->done)
        ow_pending_destroy(OW_ITEM(link, ow_pending, link));
    for (size_t i = 0; i < client->replicas.count; i++)
        ow_replica_close(&client->replicas.items[i]);
    ow_forget_all(client);
    ow_buffer_free(&client->auth_frame);
    ow_arena_free(&client->scratch);
    ow_arena_free(&client->reply_arena);
    free(client->replicas.items);
    free(client->sockets);
    free(client);
}

static ow_status enqueue(ow_client *client, const Octway__V1__Request *message, uint32_t timeout_ms,
                         ow_pending **made, ow_error *error)
{
    ow_pending *pending = *made =
        ow_pending_create(client, protobuf_c_message_get_packed_size(&message->base), timeout_ms);
    if (!pending)
        return OW_FAIL_MEMORY(error);
    protobuf_c_message_pack(&message->base, pending->body);
    pending->expected = ow_expected_of(message);
    const Octway__V1__World *world = ow_world_of(message);
    snprintf(pending->map_hash.text, sizeof pending->map_hash.text, "%s",
             world ? world->map_hash : "");
    pending->whole_map = !world;
    ow_recall(client, &pending->map_hash);
    client->pending_count++;
    return OW_OK;
}

static ow_status enqueue_request(ow_client *client, const ow_client_request *request,
                                 ow_pending **pending, ow_error *error)
{
    Octway__V1__Request *message = NULL;
    ow_arena_reset(&client->scratch);
    OW_TRY(ow_request_message(&client->scratch, request, &message, error));
    OW_TRY(enqueue(client, message, request->timeout_ms, pending, error));
    (*pending)->context = request->context;
    return OW_OK;
}

ow_status ow_client_send(ow_client *client, const ow_client_request *request, ow_error *error)
{
    ow_pending *pending = NULL;
    return enqueue_request(client, request, &pending, error);
}

static ow_status read_answer(ow_client *client, ow_pending *pending, ow_error *error)
{
    ow_buffer *answer = &pending->answer;
    if (answer->failed)
        return OW_FAIL_MEMORY(error);
    if (pending->status != OW_OK)
        return OW_FAIL(error, pending->status, "%s", ow_buffer_text(answer));
    return ow_unpack_reply(answer->items, answer->count, pending->expected, &client->reply_arena,
                           &client->reply, error);
}

/* Makes a finished request into the client's one reply, and destroys it. */
static const ow_client_reply *deliver(ow_client *client, ow_pending *pending)
{
    ow_error *error = &client->reply_error;
    ow_status status = read_answer(client, pending, error);
    if (status != OW_OK)
        client->reply =
            (ow_client_reply){.status = status, .message = error->message, .map_hash = ""};
    client->reply.context = pending->context;
    assert(pending->finished && client->pending_count > 0);
    client->pending_count--;
    ow_pending_destroy(pending);
    return &client->reply;
}

/* The first finished request of the caller's. The client's own PutMaps end in the same list, and
 * are dropped here. */
static ow_pending *next_done(ow_client *client)
{
    OW_LIST_EACH (link, &client->done) {
        ow_pending *pending = OW_ITEM(link, ow_pending, link);
        if (!pending->restores)
            return pending;
        ow_pending_destroy(pending);
    }
    return NULL;
}

const ow_client_reply *ow_client_receive(ow_client *client, uint32_t wait_ms)
{
    ow_pending *pending = next_done(client);
    uint64_t until_ns = pending ? 0 : ow_now_ns() + wait_ms * OW_NS_PER_MS;
    while (!pending) {
        ow_traffic_turn(client, until_ns);
        pending = next_done(client);
        if (!pending && ow_now_ns() >= until_ns)
            return NULL;
    }
    return deliver(client, pending);
}

static ow_status await(ow_client *client, ow_pending *pending, const ow_client_reply **reply,
                       ow_error *error)
{
    while (!pending->finished)
        ow_traffic_turn(client, UINT64_MAX);
    *reply = deliver(client, pending);
    next_done(client);
    return (*reply)->status == OW_OK ? OW_OK
                                     : OW_FAIL(error, (*reply)->status, "%s", (*reply)->message);
}

ow_status ow_client_call(ow_client *client, const ow_client_request *request,
                         const ow_client_reply **reply, ow_error *error)
{
    ow_pending *pending = NULL;
    OW_TRY(enqueue_request(client, request, &pending, error));
    return await(client, pending, reply, error);
}

ow_status ow_client_call_message(ow_client *client, const Octway__V1__Request *request,
                                 const ow_client_reply **reply, ow_error *error)
{
    ow_pending *pending = NULL;
    OW_TRY(enqueue(client, request, 0, &pending, error));
    return await(client, pending, reply, error);
}

size_t ow_client_pending(const ow_client *client)
{
    return client->pending_count;
}

const struct pollfd *ow_client_sockets(ow_client *client, size_t *count, int *wait_ms)
{
    *wait_ms = ow_traffic_prepare(client, UINT64_MAX);
    *wait_ms = next_done(client) ? 0 : *wait_ms;
    *count = client->replicas.count;
    return client->sockets;
}
