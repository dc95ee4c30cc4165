/* What is particular to the C client. tests/conformance has what it shares with the others. */
#include "support/check.h"
#include "support/server.h"

#include <poll.h>
#include <pthread.h>

/* For a server that is stopped under an idle client. It would wait a second for that to close. */
#define BRIEF_DRAIN " --drain-ms 10"

static const ow_cell START = {1, 5};
static const ow_goal GOAL = {12, 4};
static const ow_find FIND = {.starts = &START, 1, &GOAL, 1};
static const uint8_t OPEN_CELLS[16 * 9];
static const ow_map_data OPEN_MAP = {16, 9, OPEN_CELLS};

static ow_client *client_of(const char *first, const char *second, const char *token)
{
    ow_client *client = NULL;
    ow_client_options options = {(const char *[]){first, second}, second ? 2 : 1, token,
                                 PATIENCE_MS};
    assert_ok(ow_client_create(&options, &client, &error));
    return client;
}

static const ow_client_reply *call(ow_client *client, ow_client_request asked)
{
    const ow_client_reply *reply = NULL;
    assert_ok(ow_client_call(client, &asked, &reply, &error));
    return reply;
}

static ow_hash_text hash_of(const ow_client_reply *put)
{
    ow_hash_text hash;
    snprintf(hash.text, sizeof hash.text, "%s", put->maps->hash);
    return hash;
}

static void send_find(ow_client *client, const char *map, uint32_t timeout_ms)
{
    assert_ok(ow_client_send(client, &(ow_client_request){map, timeout_ms, .find = &FIND}, &error));
}

static void assert_next(ow_client *client, ow_status status, const char *part)
{
    const ow_client_reply *reply = ow_client_receive(client, PATIENCE_MS);
    require(reply && reply->message);
    assert_contains(reply->message, part);
    assert_string_equal(ow_status_name(reply->status), ow_status_name(status));
}

TEST(every_operation_completes)
{
    server s = start_server("maps");
    ow_client *client = client_of(s.address, NULL, NULL);
    const ow_client_reply *reply = call(client, (ow_client_request){"yard", .find = &FIND});
    assert_close(reply->routes->cost, 13.0710678);
    ow_check check = {.paths = &reply->routes->path, .path_count = 1};
    assert_int_equal(call(client, (ow_client_request){"yard", .check = &check})->verdicts->fault,
                     OW_FAULT_NONE);
    ow_reach reach = {.start = START, .max_cost = 1};
    assert_int_equal(call(client, (ow_client_request){"yard", .reach = &reach})->range.count, 5);
    ow_sight sight = {.eye = START, .targets = (ow_cell[]){{8, 5}, {1, 0}}, .target_count = 2};
    reply = call(client, (ow_client_request){"yard", .sight = &sight});
    require(reply->count == 2 && !reply->visible[0] && reply->visible[1]);

    reply = call(client, (ow_client_request){"yard", .get_map = &(ow_world){0}});
    assert_int_equal(reply->maps->data.cells[3 * 16 + 4], 1);
    ow_hash_text yard = hash_of(reply);
    assert_string_equal(
        call(client, (ow_client_request){.put_map = &reply->maps->data})->maps->hash, yard.text);
    reply = call(client, (ow_client_request){.list_maps = true});
    assert_string_equal(reply->version, ow_version());
    assert_string_equal(reply->maps[reply->count - 1].name, "yard");
    assert_string_equal(reply->limits->name, "frame_bytes");

    assert_refused(
        ow_client_call(client, &(ow_client_request){"moon", .find = &FIND}, &reply, &error),
        OW_UNKNOWN_MAP, "moon");
    assert_refused(ow_client_send(client, &(ow_client_request){"yard"}, &error), OW_INVALID,
                   "one operation");
    assert_refused(ow_client_send(client, &(ow_client_request){.find = &FIND}, &error), OW_INVALID,
                   "map");
    ow_client_destroy(client);
    stop_server(&s);
}

TEST(a_game_loop_can_sleep_on_the_clients_sockets)
{
    server s = start_server("maps/yard.json");
    ow_client *client = client_of(s.address, NULL, NULL);
    int answers[3000] = {0};
    for (size_t i = 0; i < OW_COUNT(answers); i++)
        assert_ok(ow_client_send(
            client, &(ow_client_request){"yard", .context = &answers[i], .find = &FIND}, &error));
    assert_int_equal(call(client, (ow_client_request){.info = true})->count, 0);
    send_find(client, "yard", 0);
    while (ow_client_pending(client)) {
        size_t count = 0;
        int wait_ms = 0;
        struct pollfd watched = *ow_client_sockets(client, &count, &wait_ms);
        require(count == 1 && wait_ms >= 0);
        poll(&watched, 1, wait_ms);
        for (const ow_client_reply *reply; (reply = ow_client_receive(client, 0));) {
            if (reply->context)
                *(int *)reply->context += reply->status == OW_OK;
        }
    }
    for (size_t i = 0; i < OW_COUNT(answers); i++)
        assert_int_equal(answers[i], 1);
    ow_client_destroy(client);
    stop_server(&s);
}

TEST(a_map_that_cannot_be_put_again_is_an_unknown_version)
{
    write_scratch("base.json", "[[0,0,0]]");
    server first = start_server("@/base.json --reload-ms 0" BRIEF_DRAIN);
    write_scratch("base.json", "[[0,0,0,0]]");
    server second = start_server("@/base.json");
    ow_client *client = NULL;
    ow_client_options options = {(const char *[]){first.address, second.address}, 2,
                                 .timeout_ms = PATIENCE_MS, .remembered_bytes = 400};
    assert_ok(ow_client_create(&options, &client, &error));
    ow_hash_text forgotten = hash_of(call(client, (ow_client_request){.put_map = &OPEN_MAP}));
    ow_world walled = {NULL, &(ow_patch){0, 0, 1, 1, 1}, 1};
    ow_hash_text edited = hash_of(call(client, (ow_client_request){"base", .put_edited = &walled}));
    stop_server(&first);

    send_find(client, edited.text, 0);
    assert_next(client, OW_UNKNOWN_VERSION, "has changed since");
    send_find(client, forgotten.text, 0);
    assert_next(client, OW_UNKNOWN_VERSION, forgotten.text);
    ow_client_destroy(client);
    stop_server(&second);
}

TEST(edits_that_undo_each_other_fail_without_their_base_until_its_data_is_put)
{
    write_scratch("base.json", "[[0,0,0]]");
    server first = start_server("@/base.json" BRIEF_DRAIN);
    server second = start_server("maps/yard.json" BRIEF_DRAIN);
    server third = start_server("maps/yard.json");
    ow_client *client = NULL;
    ow_client_options options = {(const char *[]){first.address, second.address, third.address}, 3,
                                 .timeout_ms = PATIENCE_MS};
    assert_ok(ow_client_create(&options, &client, &error));
    ow_world as_it_is = {0}, shut = {NULL, &(ow_patch){.tile = 1}, 1};
    ow_world opened = {NULL, &(ow_patch){.tile = 0}, 1};
    ow_hash_text base = hash_of(call(client, (ow_client_request){"base", .get_map = &as_it_is}));
    ow_hash_text edited =
        hash_of(call(client, (ow_client_request){base.text, .put_edited = &shut}));
    assert_string_equal(
        call(client, (ow_client_request){edited.text, .put_edited = &opened})->maps->hash,
        base.text);
    stop_server(&first);
    send_find(client, edited.text, 0);
    assert_next(client, OW_UNKNOWN_VERSION, "");

    ow_map_data data = {3, 1, OPEN_CELLS};
    assert_string_equal(call(client, (ow_client_request){.put_map = &data})->maps->hash, base.text);
    stop_server(&second);
    assert_string_equal(
        call(client, (ow_client_request){edited.text, .get_map = &as_it_is})->maps->hash,
        edited.text);
    ow_client_destroy(client);
    stop_server(&third);
}

enum {
    CHAIN = 4000,
};

/* Puts maps that are each an edit of the one before, and gives the last. */
static ow_hash_text edit_on_and_on(ow_client *client, const char *base)
{
    ow_hash_text hash = {""};
    for (int32_t i = 0; i < CHAIN; i++) {
        ow_world edit = {NULL, &(ow_patch){i % 16, 0, .tile = 1 + (uint32_t)i / 16}, 1};
        hash =
            hash_of(call(client, (ow_client_request){i ? hash.text : base, .put_edited = &edit}));
    }
    return hash;
}

static void *await_unknown_map(void *client)
{
    return ow_client_receive(client, PATIENCE_MS)->status == OW_UNKNOWN_MAP ? client : NULL;
}

TEST(a_long_chain_of_edits_is_put_again_or_fails_whole_on_a_small_stack)
{
    server first = start_server("maps/yard.json" BRIEF_DRAIN);
    server second = start_server("maps/yard.json" BRIEF_DRAIN);
    server lacking = start_server("maps/marsh.map");
    ow_client *client = NULL;
    ow_client_options options = {(const char *[]){first.address, second.address, lacking.address},
                                 3, .timeout_ms = PATIENCE_MS};
    assert_ok(ow_client_create(&options, &client, &error));
    ow_hash_text last = edit_on_and_on(client, "yard");
    stop_server(&first);
    assert_string_equal(call(client, (ow_client_request){last.text, .find = &FIND})->map_hash,
                        last.text);

    stop_server(&second);
    send_find(client, last.text, 0);
    pthread_t thread;
    pthread_attr_t small;
    void *failed = NULL;
    require(!pthread_attr_init(&small) && !pthread_attr_setstacksize(&small, 64 * 1024));
    require(!pthread_create(&thread, &small, await_unknown_map, client));
    require(!pthread_join(thread, &failed) && failed);
    pthread_attr_destroy(&small);
    ow_client_destroy(client);
    stop_server(&lacking);
}

TEST(a_frame_that_is_too_big_fails_alone)
{
    server s = start_server("maps/yard.json --frame-bytes 128");
    ow_client *client = client_of(s.address, NULL, NULL);
    assert_ok(ow_client_send(client, &(ow_client_request){.put_map = &OPEN_MAP}, &error));
    send_find(client, "yard", 0);
    assert_next(client, OW_TOO_LARGE, "frame_bytes");
    assert_next(client, OW_OK, "");
    ow_client_destroy(client);
    stop_server(&s);
}

TEST(with_no_server_the_error_names_the_cause)
{
    server s = start_server("maps/yard.json");
    stop_server(&s);
    ow_client *client = client_of(s.address, NULL, NULL);
    send_find(client, "yard", 1000);
    assert_next(client, OW_DEADLINE, "Connection refused");
    ow_client_destroy(client);
    assert_contains(octway("find yard 1,1 2,2 --server %s", s.address).err, "Connection refused");
    assert_refused(ow_client_create(&(ow_client_options){0}, &client, &error), OW_INVALID, "one");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_operation_completes),
        cmocka_unit_test(a_game_loop_can_sleep_on_the_clients_sockets),
        cmocka_unit_test(a_map_that_cannot_be_put_again_is_an_unknown_version),
        cmocka_unit_test(edits_that_undo_each_other_fail_without_their_base_until_its_data_is_put),
        cmocka_unit_test(a_long_chain_of_edits_is_put_again_or_fails_whole_on_a_small_stack),
        cmocka_unit_test(a_frame_that_is_too_big_fails_alone),
        cmocka_unit_test(with_no_server_the_error_names_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
