/* A request's moves between the client's lists, from its creation until it is done. */
#include "client/client.h"
#include "platform/clock.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

ow_pending *ow_pending_create(ow_client *client, size_t size, uint32_t timeout_ms)
{
    ow_pending *pending = malloc(sizeof *pending + size);
    if (!pending)
        return NULL;
    timeout_ms = timeout_ms ? timeout_ms : client->options.timeout_ms;
    *pending = (ow_pending){.deadline_ns = ow_now_ns() + timeout_ms * OW_NS_PER_MS, .size = size};
    ow_list_append(&client->waiting, &pending->link);
    ow_list_append(&client->unfinished, &pending->unfinished);
    client->next_expiry_ns = OW_MIN(client->next_expiry_ns, pending->deadline_ns);
    return pending;
}

static void take_out(ow_pending *pending)
{
    assert(!pending->replica || pending->replica->sent_count > 0);
    if (pending->replica)
        pending->replica->sent_count--;
    pending->replica = NULL;
    pending->parked_on = NULL;
    ow_list_remove(&pending->link);
}

void ow_pending_destroy(ow_pending *pending)
{
    take_out(pending);
    ow_list_remove(&pending->unfinished);
    ow_buffer_free(&pending->answer);
    free(pending);
}

void ow_pending_move(ow_pending *pending, ow_list *list)
{
    take_out(pending);
    ow_list_append(list, &pending->link);
}

void ow_pending_finish(ow_client *client, ow_pending *pending, const uint8_t *frame, size_t size)
{
    assert(!pending->finished);
    ow_buffer_append(&pending->answer, frame, size);
    pending->finished = true;
    ow_list_remove(&pending->unfinished);
    ow_pending_move(pending, &client->done);
}

void ow_pending_fail(ow_client *client, ow_pending *pending, const ow_error *why)
{
    OW_LIST(alone);
    ow_pending_move(pending, &alone);
    ow_pending_fail_all(client, &alone, why);
}

/* Maps edited one from another make a chain of any length, so it is followed without recursion. */
void ow_pending_fail_all(ow_client *client, ow_list *list, const ow_error *why)
{
    while (!ow_list_is_alone(list)) {
        ow_pending *pending = OW_ITEM(list->next, ow_pending, link);
        pending->status = why->status;
        ow_pending_finish(client, pending, (const uint8_t *)why->message, strlen(why->message));
        if (pending->restores) {
            pending->restores->put = NULL;
            ow_list_take_all(list, &pending->restores->parked);
        }
    }
}
