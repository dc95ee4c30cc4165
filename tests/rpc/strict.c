/* What protobuf-c would misread is refused, in every field of the protocol. */
#include "rpc/strict.h"
#include "path/wire.h"
#include "rpc/json.h"
#include "rpc/messages.h"
#include "support/check.h"

#define REQUEST (&octway__v1__request__descriptor)
#define RESPONSE (&octway__v1__response__descriptor)

typedef struct encoded {
    uint8_t bytes[120];
    size_t size;
} encoded;

/* The fields that lead from a Request or a Response to a message, innermost first. */
typedef struct nesting {
    const struct nesting *outer;
    const ProtobufCFieldDescriptor *field;
} nesting;

static void append(encoded *message, unsigned field, const void *bytes, size_t size)
{
    require(message->size + ow_nested_size(field, size) <= sizeof message->bytes);
    memcpy(ow_put_nested(message->bytes + message->size, field, size), bytes, size);
    message->size += ow_nested_size(field, size);
}

static ow_status check_within(const ProtobufCMessageDescriptor *root, const nesting *within,
                              encoded message, ow_error *error)
{
    for (; within; within = within->outer) {
        encoded outer = {0};
        append(&outer, within->field->id, message.bytes, message.size);
        message = outer;
    }
    return ow_check_strictly(root, message.bytes, message.size, error);
}

/* Returns how many bad encodings it tried. */
/* NOLINTNEXTLINE(misc-no-recursion): no message type contains itself */
static size_t try_fields(const ProtobufCMessageDescriptor *root, const nesting *within)
{
    const ProtobufCMessageDescriptor *type = within ? within->field->descriptor : root;
    size_t tried = 0;
    assert_in_range(type->n_fields, 0, 64);
    for (unsigned i = 0; i < type->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &type->fields[i];
        bool refused = field->label != PROTOBUF_C_LABEL_REPEATED;
        encoded message = {0};
        if (field->type == PROTOBUF_C_TYPE_STRING) {
            append(&message, field->id, "a", 1);
            append(&message, field->id, "b", 1);
            assert_ok(check_within(root, within, message, &error));
            append(&message, field->id, "a\0b", 3);
            refused = true;
        } else if (field->type == PROTOBUF_C_TYPE_BOOL && refused) {
            append(&message, field->id, "\0", 1);
        } else if (field->type == PROTOBUF_C_TYPE_MESSAGE) {
            tried += try_fields(root, &(nesting){within, field});
            append(&message, field->id, "", 0);
            assert_ok(check_within(root, within, message, &error));
            append(&message, field->id, "", 0);
        } else {
            append(&message, field->id, "\0", 1);
            refused = false;
        }
        if (refused)
            assert_refused(check_within(root, within, message, &error), OW_INVALID, field->name);
        else
            assert_ok(check_within(root, within, message, &error));
        tried += refused;
    }
    return tried;
}

TEST(split_messages_and_nuls_are_refused_at_every_depth)
{
    require(try_fields(REQUEST, NULL) > 50);
    require(try_fields(RESPONSE, NULL) > 30);
}

#define BYTES(text) (const uint8_t *)(text), sizeof(text) - 1

TEST(a_oneof_holds_one_message)
{
    assert_refused(ow_check_strictly(REQUEST, BYTES("\x1a\x00\x42\x00"), &error), OW_INVALID,
                   "info: it comes twice, or after another of its oneof");
    assert_refused(ow_check_strictly(REQUEST, BYTES("\x3a\x04\x0a\x00\x12\x00"), &error),
                   OW_INVALID, "put_map.data: ");
}

/* protobuf-c drops the high bits, and would go on to fields that had not been checked. */
TEST(a_number_past_64_bits_does_not_end_the_check)
{
    assert_refused(
        ow_check_strictly(REQUEST, BYTES("\x08\x81\x80\x80\x80\x80\x80\x80\x80\x80\x02"), &error),
        OW_INVALID, "out of range");
}

TEST(the_client_refuses_a_split_reply)
{
    ow_arena arena = {0};
    ow_client_reply reply;
    ow_expected sight = {OCTWAY__V1__REQUEST__OPERATION_SIGHT, 1};
    assert_ok(ow_unpack_reply(BYTES("\x32\x02\x08\x01"), sight, &arena, &reply, &error));
    assert_refused(
        ow_unpack_reply(BYTES("\x32\x02\x08\x01\x32\x02\x08\x00"), sight, &arena, &reply, &error),
        OW_IO, "sight: it comes twice");
    ow_response_head head;
    assert_refused(ow_response_peek(BYTES("\x7a\x02\x08\x06\x7a\x00"), &head, &error), OW_IO,
                   "twice");
    ow_arena_free(&arena);
}

TEST(the_last_token_of_an_auth_counts)
{
    const uint8_t *token = NULL;
    size_t length = 0;
    require(ow_envelope_token(BYTES("\x4a\x06\x0a\x01x\x0a\x01y"), &token, &length));
    assert_int_equal(length, 1);
    assert_int_equal(*token, 'y');
}

/* Reads JSON as a message. If that works, the message must be written as the same JSON. */
static ow_status read_json(const ProtobufCMessageDescriptor *type, const char *text, ow_error *why)
{
    ow_arena arena = {0};
    ow_buffer written = {0};
    cJSON *json = NULL;
    ProtobufCMessage *message = NULL;
    assert_ok(ow_json_parse(text, &json, &error));
    ow_status status = ow_json_to_message(json, type, &arena, &message, why);
    if (status == OW_OK) {
        ow_message_to_json(&written, message);
        assert_string_equal(ow_buffer_text(&written), text);
    }
    cJSON_Delete(json);
    ow_buffer_free(&written);
    ow_arena_free(&arena);
    return status;
}

TEST(json_has_names_for_doubles_that_are_not_finite)
{
    const ProtobufCMessageDescriptor *reach = &octway__v1__reach_reply__descriptor;
    assert_ok(read_json(reach, "{\"costs\":[\"Infinity\",\"-Infinity\",\"NaN\",1.5]}", &error));
    assert_refused(read_json(reach, "{\"costs\":[\"inf\"]}", &error), OW_INVALID, "a number");
    assert_refused(read_json(reach, "{\"costs\":[1e999]}", &error), OW_INVALID, "a number");
    assert_refused(read_json(reach, "{\"cells\":[\"NaN\"]}", &error), OW_INVALID, "whole number");
}

TEST(bytes_in_json_are_rightly_padded)
{
    const ProtobufCMessageDescriptor *data = &octway__v1__map_data__descriptor;
    assert_ok(read_json(data, "{\"cells\":\"AAE=\"}", &error));
    assert_refused(read_json(data, "{\"cells\":\"AA==AQ==\"}", &error), OW_INVALID, "base64");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(split_messages_and_nuls_are_refused_at_every_depth),
        cmocka_unit_test(a_oneof_holds_one_message),
        cmocka_unit_test(a_number_past_64_bits_does_not_end_the_check),
        cmocka_unit_test(the_client_refuses_a_split_reply),
        cmocka_unit_test(the_last_token_of_an_auth_counts),
        cmocka_unit_test(json_has_names_for_doubles_that_are_not_finite),
        cmocka_unit_test(bytes_in_json_are_rightly_padded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
