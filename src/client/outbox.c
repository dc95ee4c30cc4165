/* The outbox: each match's events wait in a queue until the recorder has acknowledged them.
 *
 * A match has one request in flight, with the oldest of its events, so they are stored in order and
 * those that are added meanwhile share the next. A request that is refused for its content is sent
 * again in halves, until the event at fault is alone and can be dropped. */
#include "base/error.h"
#include "base/list.h"
#include "platform/clock.h"

#include <octway/client.h>

#include <inttypes.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

enum {
    USUAL_BYTES = 64 * 1024 * 1024,
    /* Well within a server's default limits on one request. */
    REQUEST_EVENTS = 1024,
    REQUEST_BYTES = 512 * 1024,
    RETRY_MS = 250,
};

typedef struct kept_event {
    ow_list link;
    size_t bytes;
    ow_walk_event event;
    uint32_t storage[]; /* its moves or legs, and then its names */
} kept_event;

typedef struct match_queue {
    const char *name; /* first, so that the queue is its own key. The text follows the queue */
    ow_list link;     /* in one of the outbox's three lists */
    ow_list events;
    size_t bytes; /* of itself, without the events */
    uint64_t now;
    uint32_t ticks_per_second;
    bool clock_changed; /* since it was last sent */
    size_t sent;        /* the events in the request in flight */
    size_t most_sent;
} match_queue;

struct ow_outbox {
    ow_client *client;
    size_t most_bytes;
    ow_list ready, in_flight, failed;
    uint64_t retry_at_ns; /* for those that failed */
    void *by_name;        /* a tree of <search.h> */
    ow_outbox_state state;
    ow_error failure;
    ow_walk_event request[REQUEST_EVENTS];
};

ow_status ow_outbox_create(const ow_client_options *options, size_t most_bytes, ow_outbox **outbox,
                           ow_error *error)
{
    ow_outbox *made = calloc(1, sizeof *made);
    if (!made)
        return OW_FAIL_MEMORY(error);
    made->most_bytes = most_bytes ? most_bytes : USUAL_BYTES;
    ow_list_init(&made->ready);
    ow_list_init(&made->in_flight);
    ow_list_init(&made->failed);
    ow_status status = ow_client_create(options, &made->client, error);
    if (status == OW_OK)
        *outbox = made;
    else
        free(made);
    return status;
}

static int by_name(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void free_events(ow_list *events)
{
    for (ow_list *link; (link = ow_list_shift(events));)
        free(OW_ITEM(link, kept_event, link));
}

static void destroy_queue(ow_outbox *outbox, match_queue *queue)
{
    tdelete(queue, &outbox->by_name, by_name);
    ow_list_remove(&queue->link);
    free_events(&queue->events);
    outbox->state.bytes -= queue->bytes;
    free(queue);
}

void ow_outbox_destroy(ow_outbox *outbox)
{
    if (!outbox)
        return;
    ow_client_destroy(outbox->client);
    ow_list_take_all(&outbox->ready, &outbox->in_flight);
    ow_list_take_all(&outbox->ready, &outbox->failed);
    for (ow_list *link; (link = ow_list_shift(&outbox->ready));)
        destroy_queue(outbox, OW_ITEM(link, match_queue, link));
    free(outbox);
}

static const char *text_of(const char *text)
{
    return text ? text : "";
}

static size_t queue_bytes(const char *name)
{
    return sizeof(match_queue) + strlen(name) + 1;
}

/* NULL if memory ran out. */
static match_queue *create_queue(ow_outbox *outbox, const char *name)
{
    size_t bytes = queue_bytes(name);
    match_queue *queue = malloc(bytes);
    if (!queue)
        return NULL;
    *queue = (match_queue){memcpy(queue + 1, name, bytes - sizeof *queue), .bytes = bytes,
                           .most_sent = REQUEST_EVENTS};
    if (!tsearch(queue, &outbox->by_name, by_name)) {
        free(queue);
        return NULL;
    }
    ow_list_init(&queue->events);
    ow_list_append(&outbox->ready, &queue->link);
    outbox->state.bytes += bytes;
    return queue;
}

/* Of a departure, only these count. */
static ow_walk walk_of(const ow_walk_event *event)
{
    return event->left
               ? (ow_walk){.sequence = event->walk.sequence, .start_time = event->walk.start_time}
               : event->walk;
}

static size_t words_of(ow_path path)
{
    size_t words = 0;
    ow_path_copy(&path, NULL, 0, &words, NULL);
    return words;
}

static size_t event_bytes(const ow_walk_event *event)
{
    ow_walk walk = walk_of(event);
    return sizeof(kept_event) + words_of(walk.path) * sizeof(uint32_t) +
           strlen(text_of(event->unit)) + strlen(text_of(event->map)) +
           strlen(text_of(event->map_hash)) + 3;
}

static const char *copy_text(char **room, const char *text)
{
    const char *copy = *room;
    *room = stpcpy(*room, text_of(text)) + 1;
    return copy;
}

static bool copy_event(const ow_walk_event *event, ow_list *copies)
{
    size_t bytes = event_bytes(event);
    kept_event *kept = malloc(bytes);
    if (!kept)
        return false;
    *kept = (kept_event){.bytes = bytes, .event = {.walk = walk_of(event), .left = event->left}};
    size_t words = words_of(kept->event.walk.path);
    ow_path_copy(&kept->event.walk.path, kept->storage, words, &words, NULL);
    char *room = (char *)(kept->storage + words);
    kept->event.unit = copy_text(&room, event->unit);
    kept->event.map = copy_text(&room, event->map);
    kept->event.map_hash = copy_text(&room, event->map_hash);
    ow_list_append(copies, &kept->link);
    return true;
}

/* Adds the memory that the events need to `bytes`. */
static ow_status check_record(const ow_record *record, size_t *bytes, ow_error *error)
{
    /* The clock goes with every event of its match, so a bad one would have them all refused. */
    if (record->now > OW_MAX_WALK_NUMBER)
        return OW_FAIL(error, OW_INVALID, "now: %" PRIu64 " is not below 2^53", record->now);
    for (size_t i = 0; i < record->event_count; i++) {
        ow_walk walk = walk_of(&record->events[i]);
        ow_status status = ow_walk_check(&walk, error);
        if (status != OW_OK) {
            ow_error_prefix(error, "events[%zu]: ", i);
            return status;
        }
        *bytes += event_bytes(&record->events[i]);
    }
    return OW_OK;
}

static ow_status add(ow_outbox *outbox, const ow_record *record, ow_error *error)
{
    const char *name = text_of(record->match);
    match_queue *const *found = tfind((const void *)&name, &outbox->by_name, by_name);
    size_t bytes = 0;
    OW_TRY(check_record(record, &bytes, error));
    if (bytes + (found ? 0 : queue_bytes(name)) > outbox->most_bytes - outbox->state.bytes)
        return OW_FAIL(error, OW_OVERLOADED, "the outbox has no room within its %zu bytes%s%s",
                       outbox->most_bytes, *outbox->failure.message ? "; " : "",
                       outbox->failure.message);
    OW_LIST(copies);
    bool copied = true;
    for (size_t i = 0; copied && i < record->event_count; i++)
        copied = copy_event(&record->events[i], &copies);
    match_queue *queue = found ? *found : NULL;
    if (copied && !queue)
        queue = create_queue(outbox, name);
    if (!copied || !queue) {
        free_events(&copies);
        return OW_FAIL_MEMORY(error);
    }
    ow_list_take_all(&queue->events, &copies);
    queue->now = OW_MAX(queue->now, record->now);
    if (record->ticks_per_second)
        queue->ticks_per_second = record->ticks_per_second;
    queue->clock_changed = true;
    outbox->state.waiting += record->event_count;
    outbox->state.bytes += bytes;
    return OW_OK;
}

ow_status ow_outbox_add(ow_outbox *outbox, const ow_record *record, ow_error *error)
{
    ow_status status = add(outbox, record, error);
    if (status != OW_OK)
        outbox->state.dropped += record->event_count;
    return status;
}

static void move_to(ow_list *list, match_queue *queue)
{
    ow_list_remove(&queue->link);
    ow_list_append(list, &queue->link);
}

static void retry_later(ow_outbox *outbox, match_queue *queue, ow_status status, const char *why)
{
    ow_error_set(&outbox->failure, status, "%s", why);
    if (ow_list_is_alone(&outbox->failed))
        outbox->retry_at_ns = ow_now_ns() + RETRY_MS * OW_NS_PER_MS;
    queue->clock_changed = true;
    move_to(&outbox->failed, queue);
}

static void send_oldest(ow_outbox *outbox, match_queue *queue)
{
    size_t bytes = 0;
    queue->sent = 0;
    OW_LIST_EACH (link, &queue->events) {
        const kept_event *kept = OW_ITEM(link, kept_event, link);
        bytes += kept->bytes;
        if (queue->sent == queue->most_sent || (queue->sent && bytes > REQUEST_BYTES))
            break;
        outbox->request[queue->sent++] = kept->event;
    }
    ow_record record = {queue->name, outbox->request, queue->sent, queue->now,
                        queue->ticks_per_second};
    queue->clock_changed = false;
    ow_error error;
    if (ow_client_send(outbox->client, &(ow_client_request){.context = queue, .record = &record},
                       &error) == OW_OK)
        move_to(&outbox->in_flight, queue);
    else
        retry_later(outbox, queue, error.status, error.message);
}

/* Frees the events that were sent, and the queue if it has no more to send. */
static void release_sent(ow_outbox *outbox, match_queue *queue)
{
    outbox->state.waiting -= queue->sent;
    for (size_t i = 0; i < queue->sent; i++) {
        kept_event *kept = OW_ITEM(ow_list_shift(&queue->events), kept_event, link);
        outbox->state.bytes -= kept->bytes;
        free(kept);
    }
    if (ow_list_is_alone(&queue->events) && !queue->clock_changed)
        destroy_queue(outbox, queue);
    else
        move_to(&outbox->ready, queue);
}

/* Drops the one event that was sent or, if there was none, the clock. */
static ow_status drop_sent(ow_outbox *outbox, match_queue *queue, const ow_client_reply *reply,
                           ow_error *error)
{
    ow_error_set(error, reply->status, "%s", reply->message);
    if (queue->sent) {
        const ow_walk_event *event = &OW_ITEM(queue->events.next, kept_event, link)->event;
        ow_error_prefix(error,
                        "dropped sequence %" PRIu32 " of the unit \"%s\": ", event->walk.sequence,
                        ow_quote(event->unit).text);
        queue->clock_changed = true;
    }
    ow_error_prefix(error, "the match \"%s\": ", ow_quote(queue->name).text);
    outbox->state.dropped += queue->sent;
    release_sent(outbox, queue);
    return reply->status;
}

static ow_status take_reply(ow_outbox *outbox, const ow_client_reply *reply, ow_error *error)
{
    match_queue *queue = reply->context;
    if (reply->status == OW_OK) {
        outbox->failure = (ow_error){OW_OK};
        outbox->state.stored += queue->sent;
        queue->most_sent = OW_MIN(2 * queue->most_sent, REQUEST_EVENTS);
        release_sent(outbox, queue);
    } else if (reply->status != OW_INVALID && reply->status != OW_TOO_LARGE) {
        retry_later(outbox, queue, reply->status, reply->message);
    } else if (queue->sent > 1) {
        queue->most_sent = queue->sent / 2;
        move_to(&outbox->ready, queue);
    } else {
        return drop_sent(outbox, queue, reply, error);
    }
    return OW_OK;
}

ow_status ow_outbox_flush(ow_outbox *outbox, uint32_t wait_ms, ow_error *error)
{
    uint64_t until_ns = ow_now_ns() + wait_ms * OW_NS_PER_MS;
    while (outbox->state.bytes) {
        uint64_t now_ns = ow_now_ns();
        if (now_ns >= outbox->retry_at_ns)
            ow_list_take_all(&outbox->ready, &outbox->failed);
        OW_LIST_EACH (link, &outbox->ready)
            send_oldest(outbox, OW_ITEM(link, match_queue, link));

        uint64_t next_ns =
            ow_list_is_alone(&outbox->failed) ? until_ns : OW_MIN(until_ns, outbox->retry_at_ns);
        uint64_t pause_ms = (next_ns - OW_MIN(next_ns, now_ns) + OW_NS_PER_MS - 1) / OW_NS_PER_MS;
        /* Nothing more is sent until the replies are taken, so there is an end to them. */
        for (const ow_client_reply *reply = ow_client_receive(outbox->client, (uint32_t)pause_ms);
             reply; reply = ow_client_receive(outbox->client, 0))
            OW_TRY(take_reply(outbox, reply, error));
        if (ow_now_ns() >= until_ns)
            break;
    }
    return OW_OK;
}

ow_outbox_state ow_outbox_get_state(const ow_outbox *outbox)
{
    ow_outbox_state state = outbox->state;
    state.failure = outbox->failure.message;
    return state;
}
