/* Packing and unpacking whole frames, peeking at their heads, and the error codes. */
#include "rpc/envelope.h"

#include "base/error.h"
#include "path/wire.h"
#include "rpc/frame.h"

#include <assert.h>
#include <string.h>

/* The numbers of the fields that are read or written by hand. */
enum {
    REQUEST_ID = 1,
    REQUEST_TIMEOUT,
    REQUEST_TAG = 20,
    AUTH_TOKEN = 1,
    ERROR_CODE = 1,
    ERROR_MESSAGE,
};

enum {
    /* A Request has only a few fields. The bound keeps a frame of millions from stalling the loop.
     */
    MOST_PEEKED = 16,
    /* The most memory that a byte of a real server's Response takes to unpack. */
    UNPACK_FACTOR = 64,
    UNPACK_SLACK = 64 * 1024,
};

const ProtobufCFieldDescriptor *ow_oneof_field(const ProtobufCMessageDescriptor *type,
                                               uint32_t number)
{
    const ProtobufCFieldDescriptor *field = ow_field_numbered(type, number);
    return field && field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF ? field : NULL;
}

ow_envelope ow_envelope_peek(const uint8_t *frame, size_t size)
{
    ow_envelope envelope = {0};
    ow_wire_reader reader = ow_wire_open(frame, size);
    ow_wire_field field;
    for (int i = 0; i < MOST_PEEKED && ow_wire_next(&reader, &field); i++) {
        if (field.number == REQUEST_ID)
            envelope.id = (uint32_t)field.value;
        else if (field.number == REQUEST_TIMEOUT)
            envelope.timeout_ms = (uint32_t)field.value;
        else if (ow_oneof_field(&octway__v1__request__descriptor, field.number))
            envelope.operation = field.number;
    }
    return envelope;
}

ow_quoted ow_envelope_tag(const uint8_t *frame, size_t size)
{
    ow_wire_reader reader = ow_wire_open(frame, size);
    ow_wire_field field;
    for (int i = 0; i < MOST_PEEKED && ow_wire_next(&reader, &field); i++) {
        if (field.number == REQUEST_TAG && field.type == OW_WIRE_BYTES)
            return ow_quote_span((const char *)field.bytes.at,
                                 (size_t)(field.bytes.end - field.bytes.at));
    }
    return ow_quote("");
}

bool ow_envelope_token(const uint8_t *frame, size_t size, const uint8_t **token, size_t *length)
{
    ow_wire_reader auth =
        ow_wire_find(ow_wire_open(frame, size), OCTWAY__V1__REQUEST__OPERATION_AUTH);
    ow_wire_reader text = ow_wire_find(auth, AUTH_TOKEN);
    *token = text.at;
    *length = (size_t)(text.end - text.at);
    return !auth.failed;
}

void ow_pack_enveloped(ow_envelope envelope, const uint8_t *body, size_t size, ow_buffer *out)
{
    uint8_t *at =
        ow_frame_append(out, ow_number_size(REQUEST_ID, envelope.id) +
                                 ow_number_size(REQUEST_TIMEOUT, envelope.timeout_ms) + size);
    if (!at)
        return;
    at = ow_put_number(at, REQUEST_ID, envelope.id);
    at = ow_put_number(at, REQUEST_TIMEOUT, envelope.timeout_ms);
    assert(at + size == out->items + out->count);
    memcpy(at, body, size);
}

static void copy_text(const ow_wire_reader *bytes, char *text, size_t capacity)
{
    size_t length = OW_MIN((size_t)(bytes->end - bytes->at), capacity - 1);
    if (length)
        memcpy(text, bytes->at, length);
    text[length] = '\0';
}

static bool peek_error(ow_wire_reader reader, ow_error *error)
{
    char message[sizeof error->message] = "";
    Octway__V1__ErrorReply reply = {.message = message};
    for (ow_wire_field field; ow_wire_next(&reader, &field);) {
        if (field.number == ERROR_CODE)
            reply.code = (Octway__V1__ErrorCode)(field.value & INT32_MAX);
        else if (field.number == ERROR_MESSAGE)
            copy_text(&field.bytes, message, sizeof message);
    }
    ow_unpack_error(&reply, error);
    return !reader.failed;
}

ow_status ow_response_peek(const uint8_t *frame, size_t size, ow_response_head *head,
                           ow_error *error)
{
    *head = (ow_response_head){0};
    ow_wire_reader reader = ow_wire_open(frame, size);
    for (ow_wire_field field; !reader.failed && ow_wire_next(&reader, &field);) {
        bool is_result = ow_oneof_field(&octway__v1__response__descriptor, field.number);
        if (is_result && head->result)
            return OW_FAIL(error, OW_IO, "the reply's result comes twice");
        if (field.number == OW_RESPONSE_ID)
            head->id = (uint32_t)field.value;
        else if (field.number == OW_RESPONSE_MAP_HASH)
            copy_text(&field.bytes, head->map_hash.text, sizeof head->map_hash.text);
        else if (is_result)
            head->result = field.number;
        if (field.number == OCTWAY__V1__RESPONSE__RESULT_ERROR)
            reader.failed = !peek_error(field.bytes, error);
    }
    if (reader.failed || !head->result)
        return OW_FAIL(error, OW_IO, "the reply is not from an octway server");
    return OW_OK;
}

static void *take_from_arena(void *arena, size_t size)
{
    return ow_arena_take(arena, size);
}

static void leave_in_arena(void *arena, void *bytes)
{
    (void)arena;
    (void)bytes;
}

ProtobufCMessage *ow_unpack(const ProtobufCMessageDescriptor *type, const uint8_t *frame,
                            size_t size, ow_arena *arena, size_t extra_bytes)
{
    ow_arena_reset(arena);
    arena->cap = size + extra_bytes;
    ProtobufCAllocator allocator = {take_from_arena, leave_in_arena, arena};
    ProtobufCMessage *message = protobuf_c_message_unpack(type, &allocator, size, frame);
    arena->cap = 0;
    return message;
}

const Octway__V1__Response *ow_unpack_response(const uint8_t *frame, size_t size, ow_arena *arena)
{
    return (const Octway__V1__Response *)ow_unpack(&octway__v1__response__descriptor, frame, size,
                                                   arena, size * UNPACK_FACTOR + UNPACK_SLACK);
}

void ow_pack(const ProtobufCMessage *message, ow_buffer *out)
{
    uint8_t *body = ow_frame_append(out, protobuf_c_message_get_packed_size(message));
    if (body)
        protobuf_c_message_pack(message, body);
}

/* Where two statuses share a code, the first is what a client reports. */
static const struct {
    ow_status status;
    Octway__V1__ErrorCode code;
} error_codes[] = {
    {OW_INVALID, OCTWAY__V1__ERROR_CODE__ERROR_CODE_BAD_REQUEST},
    {OW_MALFORMED, OCTWAY__V1__ERROR_CODE__ERROR_CODE_BAD_REQUEST},
    {OW_UNSUPPORTED, OCTWAY__V1__ERROR_CODE__ERROR_CODE_UNSUPPORTED},
    {OW_UNKNOWN_MAP, OCTWAY__V1__ERROR_CODE__ERROR_CODE_UNKNOWN_MAP},
    {OW_UNKNOWN_VERSION, OCTWAY__V1__ERROR_CODE__ERROR_CODE_UNKNOWN_VERSION},
    {OW_TOO_LARGE, OCTWAY__V1__ERROR_CODE__ERROR_CODE_TOO_BIG},
    {OW_DENIED, OCTWAY__V1__ERROR_CODE__ERROR_CODE_DENIED},
    {OW_OVERLOADED, OCTWAY__V1__ERROR_CODE__ERROR_CODE_OVERLOADED},
    {OW_NO_MEMORY, OCTWAY__V1__ERROR_CODE__ERROR_CODE_OVERLOADED},
    {OW_DEADLINE, OCTWAY__V1__ERROR_CODE__ERROR_CODE_DEADLINE},
    {OW_DRAINING, OCTWAY__V1__ERROR_CODE__ERROR_CODE_DRAINING},
};

Octway__V1__ErrorCode ow_error_code(ow_status status)
{
    for (size_t i = 0; i < OW_COUNT(error_codes); i++) {
        if (error_codes[i].status == status)
            return error_codes[i].code;
    }
    bool refuses_a_file = status >= OW_SYNTAX && status <= OW_ALL_BLOCKED;
    return refuses_a_file ? OCTWAY__V1__ERROR_CODE__ERROR_CODE_BAD_REQUEST
                          : OCTWAY__V1__ERROR_CODE__ERROR_CODE_INTERNAL;
}

void ow_pack_error(uint32_t id, const ow_error *why, ow_buffer *out)
{
    Octway__V1__ErrorReply reply = OCTWAY__V1__ERROR_REPLY__INIT;
    reply.code = ow_error_code(why->status);
    reply.message = ow_for_packing(why->message);
    Octway__V1__Response response = OCTWAY__V1__RESPONSE__INIT;
    response.id = id;
    response.result_case = OCTWAY__V1__RESPONSE__RESULT_ERROR;
    response.error = &reply;
    ow_pack(&response.base, out);
}

ow_status ow_unpack_error(const Octway__V1__ErrorReply *reply, ow_error *error)
{
    ow_status status = OW_IO;
    for (size_t i = OW_COUNT(error_codes); i--;) {
        if (error_codes[i].code == reply->code)
            status = error_codes[i].status;
    }
    return OW_FAIL(error, status, "%s", reply->message);
}
