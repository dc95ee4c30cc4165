/* A timeline's walks on their way from a server to a client: one at a time, or as a Timeline
 * message. */
#include "path/run_writer.h"
#include "path/timeline/easing.h"
#include "path/wire.h"

enum {
    TIMELINE_WALKS = 1,
};

const ow_walk *ow_timeline_next_news(ow_timeline *timeline)
{
    for (size_t i = 0; i < timeline->parts.count; i++) {
        ow_part *part = timeline->parts.items[i];
        if (part->is_news) {
            part->is_news = false;
            return &part->walk;
        }
    }
    return NULL;
}

/* Puts a checked walk in its place, unless it could never be in force. Its pace is taken to be what
 * makes its speed out of the timeline's, which the first walk with a speed sets. */
static ow_status insert(ow_timeline *timeline, const ow_walk *walk, ow_error *error)
{
    ow_parts *parts = &timeline->parts;
    size_t past = parts->count;
    while (past && parts->items[past - 1]->walk.sequence >= walk->sequence)
        past--;
    if (past < parts->count && (parts->items[past]->walk.sequence == walk->sequence ||
                                parts->items[past]->walk.start_time <= walk->start_time))
        return OW_OK;
    size_t first = past;
    while (first && parts->items[first - 1]->walk.start_time >= walk->start_time)
        first--;

    uint32_t speed = timeline->speed ? timeline->speed : walk->speed;
    uint64_t pace = OW_PLAIN_PACE;
    if (walk->speed)
        pace = ((uint64_t)speed * OW_PLAIN_PACE + walk->speed / 2) / walk->speed;
    OW_TRY(ow_parts_reserve(parts, parts->count - (past - first) + 1, error));
    ow_part *part = ow_part_create(walk, (uint32_t)OW_MIN(OW_MAX(pace, 1), UINT32_MAX));
    if (!part)
        return OW_FAIL_MEMORY(error);
    part->is_news = true;
    ow_parts_remove(parts, first, past);
    memmove((void *)(parts->items + first + 1), (void *)(parts->items + first),
            (parts->count++ - first) * sizeof(ow_part *));
    parts->items[first] = part;
    timeline->speed = speed;
    timeline->rest.is_outdated = true;
    return OW_OK;
}

ow_status ow_timeline_add(ow_timeline *timeline, uint64_t now, const ow_walk *walk, ow_error *error)
{
    OW_TRY(ow_check_time(now, error));
    OW_TRY(ow_walk_check(walk, error));
    if (!timeline->parts.count)
        return insert(timeline, walk, error);
    ow_motion before = ow_easing_before_add(timeline, now);
    ow_timeline_drop_spent(timeline, now);
    OW_TRY(insert(timeline, walk, error));
    ow_easing_after_add(timeline, now, before);
    return OW_OK;
}

/* The walk in force and those sent ahead. */
static void span_from(const ow_timeline *timeline, uint64_t now, size_t *first, size_t *past)
{
    *first = timeline->parts.count ? ow_timeline_index_at(timeline, now) : 0;
    *past = timeline->parts.count ? ow_timeline_index_at(timeline, OW_NEVER) + 1 : 0;
}

size_t ow_timeline_walks(const ow_timeline *timeline, uint64_t now, ow_walk *walks, size_t capacity)
{
    size_t first = 0, past = 0;
    span_from(timeline, now, &first, &past);
    for (size_t i = 0; i < past - first && i < capacity; i++)
        walks[i] = timeline->parts.items[first + i]->walk;
    return past - first;
}

ow_status ow_timeline_encode(const ow_timeline *timeline, uint64_t now, uint8_t *bytes,
                             size_t capacity, size_t *count)
{
    const ow_parts *parts = &timeline->parts;
    size_t first = 0, past = 0, whole = 0, size = 0;
    span_from(timeline, now, &first, &past);
    for (size_t i = first; i < past; i++) {
        ow_walk_encode(&parts->items[i]->walk, NULL, 0, &size);
        whole += ow_nested_size(TIMELINE_WALKS, size);
    }
    OW_TRY(ow_report_size(whole, capacity, count, NULL));
    for (size_t i = first; i < past; i++, bytes += size) {
        ow_walk_encode(&parts->items[i]->walk, NULL, 0, &size);
        bytes = ow_put_nested(bytes, TIMELINE_WALKS, size);
        ow_walk_encode(&parts->items[i]->walk, bytes, size, &size);
    }
    return OW_OK;
}

static ow_status read_walk(ow_timeline *timeline, const ow_wire_field *field, uint32_t *storage,
                           ow_error *error)
{
    if (field->type != OW_WIRE_BYTES)
        return OW_FAIL(error, OW_MALFORMED, "it is not a message");
    ow_walk walk;
    size_t size = (size_t)(field->bytes.end - field->bytes.at), words = 0;
    OW_TRY(ow_walk_decode(field->bytes.at, size, &walk, storage, size, &words, error));
    return insert(timeline, &walk, error);
}

static ow_status read_walks(ow_timeline *timeline, const uint8_t *bytes, size_t size,
                            uint32_t *storage, ow_error *error)
{
    size_t count = 0;
    ow_wire_reader reader = ow_wire_open(bytes, size);
    for (ow_wire_field field; ow_wire_next(&reader, &field);) {
        if (field.number != TIMELINE_WALKS)
            continue;
        OW_TRY(ow_parts_reserve(&timeline->parts, count + 1, error));
        ow_status status = read_walk(timeline, &field, storage, error);
        if (status != OW_OK) {
            ow_error_prefix(error, "walks[%zu]: ", count);
            return status;
        }
        count++;
    }
    if (reader.failed)
        return OW_FAIL(error, OW_MALFORMED, "the bytes are cut short, or not a Timeline message");
    return count ? OW_OK : OW_FAIL(error, OW_MALFORMED, "walks: a timeline has at least one");
}

ow_status ow_timeline_decode(ow_timeline *timeline, const uint8_t *bytes, size_t size,
                             ow_error *error)
{
    ow_timeline read = {timeline->options};
    uint32_t *storage = calloc(size + 1, sizeof *storage);
    ow_status status =
        storage ? read_walks(&read, bytes, size, storage, error) : OW_FAIL_MEMORY(error);
    free(storage);
    if (status != OW_OK) {
        ow_parts_free(&read.parts);
        return status;
    }
    ow_parts_free(&timeline->parts);
    read.last_ticket = timeline->last_ticket;
    read.rest = timeline->rest;
    read.rest.ticket = 0;
    *timeline = read;
    return OW_OK;
}
