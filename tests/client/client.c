/* The C client: against real servers, and against a scripted one for what they do only rarely. */
#include "client/client.h"
#include "rpc/frame.h"
#include "support/check.h"
#include "support/server.h"

#include <arpa/inet.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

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

TEST(restarts_lose_no_request_even_on_a_map_that_was_put)
{
    server s = start_server("maps/yard.json");
    ow_client *client = client_of(s.address, NULL, NULL);
    ow_hash_text open = hash_of(call(client, (ow_client_request){.put_map = &OPEN_MAP}));
    ow_world walled = {NULL, &(ow_patch){0, 0, 1, 1, 1}, 1};
    ow_hash_text edited =
        hash_of(call(client, (ow_client_request){open.text, .put_edited = &walled}));
    char again[128];
    snprintf(again, sizeof again, "maps/yard.json --listen %s", s.address);

    for (int round = 0; round < 4; round++) {
        for (int i = 0; i < 3000; i++)
            send_find(client, i % 2 ? "yard" : edited.text, 0);
        for (int i = 0; i < 100; i++)
            assert_next(client, OW_OK, "");
        kill(s.process, round % 2 ? SIGKILL : SIGTERM);
        ow_client_receive(client, 0);
        wait_for_exit(s.process);
        s = start_server(again);
        while (ow_client_pending(client))
            assert_next(client, OW_OK, "");
    }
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

/* A server whose every move the test makes, on the test's own thread. */
typedef struct mock {
    int listener, connection;
    char address[32];
    ow_client *client;
} mock;

static mock start_mock(const char *second_address, const char *token)
{
    mock p = {socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), -1};
    struct sockaddr_in address = {AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    require(!bind(p.listener, (struct sockaddr *)&address, size) && !listen(p.listener, 8) &&
            !getsockname(p.listener, (struct sockaddr *)&address, &size));
    snprintf(p.address, sizeof p.address, "127.0.0.1:%d", ntohs(address.sin_port));
    p.client = client_of(p.address, second_address, token);
    return p;
}

static void stop_mock(mock *p)
{
    ow_client_destroy(p->client);
    close(p->connection);
    close(p->listener);
}

static void run_client_until_readable(mock *p, int descriptor)
{
    for (int waited = 0; !poll(&(struct pollfd){descriptor, POLLIN, 0}, 1, 0); waited++)
        require(!ow_client_receive(p->client, 1) && waited < PATIENCE_MS);
}

static void take_connection(mock *p)
{
    run_client_until_readable(p, p->listener);
    close(p->connection);
    p->connection = accept(p->listener, NULL, NULL);
}

static ow_envelope take_request(mock *p)
{
    uint8_t frame[256];
    run_client_until_readable(p, p->connection);
    assert_int_equal(recv(p->connection, frame, OW_FRAME_HEADER, MSG_WAITALL), OW_FRAME_HEADER);
    size_t size = ow_frame_size(frame);
    require(size <= sizeof frame);
    assert_int_equal(recv(p->connection, frame, size, MSG_WAITALL), size);
    return ow_envelope_peek(frame, size);
}

static void say(mock *p, const void *bytes, size_t size)
{
    assert_int_equal(write(p->connection, bytes, size), size);
}

static void refuse(mock *p, uint32_t id, ow_status status)
{
    ow_buffer out = {0};
    ow_pack_error(id, &(ow_error){status, "by the mock"}, &out);
    say(p, out.items, out.count);
    ow_buffer_free(&out);
}

TEST(an_overloaded_server_is_asked_again_later_with_the_time_that_is_left)
{
    mock p = start_mock(NULL, NULL);
    send_find(p.client, "yard", 0);
    take_connection(&p);
    ow_envelope asked = take_request(&p);
    for (uint32_t least_rest_ms = 5; least_rest_ms <= 80; least_rest_ms *= 2) {
        refuse(&p, asked.id, OW_OVERLOADED);
        ow_envelope again = take_request(&p);
        require(again.timeout_ms <= asked.timeout_ms - least_rest_ms + 1);
        asked = again;
    }
    refuse(&p, asked.id, OW_DEADLINE);
    assert_next(p.client, OW_DEADLINE, "by the mock");
    stop_mock(&p);
}

TEST(a_draining_server_gets_nothing_new_but_is_heard_out)
{
    server s = start_server("maps/yard.json");
    mock p = start_mock(s.address, NULL);
    send_find(p.client, "yard", 0);
    send_find(p.client, "yard", 0);
    take_connection(&p);
    ow_envelope first = take_request(&p), second = take_request(&p);
    refuse(&p, 0, OW_DRAINING);
    refuse(&p, second.id, OW_DRAINING);
    assert_next(p.client, OW_OK, "");
    refuse(&p, first.id, OW_INVALID);
    assert_next(p.client, OW_INVALID, "by the mock");
    run_client_until_readable(&p, p.connection);
    assert_int_equal(read(p.connection, &first, 1), 0);
    stop_mock(&p);
    stop_server(&s);
}

TEST(a_silent_server_is_left_for_the_next)
{
    server s = start_server("maps/yard.json");
    mock p = start_mock(s.address, NULL);
    send_find(p.client, "yard", 0);
    take_connection(&p);
    take_request(&p);
    send_find(p.client, "yard", 1000);
    assert_next(p.client, OW_DEADLINE, "no answer");
    assert_next(p.client, OW_OK, "");
    stop_mock(&p);
    stop_server(&s);
}

TEST(requests_are_not_copied_for_a_server_that_does_not_read)
{
    enum {
        SIDE = 1024,
        PUTS = 48
    };
    static const uint8_t cells[SIDE * SIDE];
    mock p = start_mock(NULL, NULL);
    for (int i = 0; i < PUTS; i++)
        assert_ok(ow_client_send(
            p.client, &(ow_client_request){.put_map = &(ow_map_data){SIDE, SIDE, cells}}, &error));
    take_connection(&p);
    run_client_until_readable(&p, p.connection);
    const ow_replica *replica = p.client->replicas.items;
    assert_in_range(replica->output.count - replica->output_used, 0, 3 * sizeof cells);

    /* Reading makes room for the rest. */
    uint8_t piece[64 * 1024];
    for (size_t left = PUTS * sizeof cells; left;) {
        run_client_until_readable(&p, p.connection);
        ssize_t size = read(p.connection, piece, OW_MIN(left, sizeof piece));
        require(size > 0);
        left -= (size_t)size;
    }
    stop_mock(&p);
}

TEST(what_is_not_a_reply_costs_the_connection_and_a_bad_path_its_request)
{
    mock p = start_mock(NULL, NULL);
    send_find(p.client, "yard", 0);
    take_connection(&p);
    take_request(&p);
    say(&p, "HTTP/1.1 400", 12);
    take_connection(&p);
    take_request(&p);
    say(&p, "\0\0\0\1\xff", 5);
    take_connection(&p);
    /* A route whose path claims three steps and has none. */
    uint8_t reply[] = {0, 0, 0, 10, 8, (uint8_t)take_request(&p).id, 26, 6, 10, 4, 18, 2, 32, 3};
    say(&p, reply, sizeof reply);
    assert_next(p.client, OW_MALFORMED, "but says 3");
    stop_mock(&p);
}

TEST(a_token_goes_first_and_its_refusal_fails_the_requests)
{
    mock p = start_mock(NULL, "secret");
    send_find(p.client, "yard", 0);
    take_connection(&p);
    ow_envelope auth = take_request(&p);
    assert_int_equal(auth.operation, OCTWAY__V1__REQUEST__OPERATION_AUTH);
    take_request(&p);
    refuse(&p, auth.id, OW_DENIED);
    assert_next(p.client, OW_DENIED, "by the mock");
    stop_mock(&p);
}

TEST(a_map_is_put_again_with_every_index_that_it_was_given)
{
    server first = start_server("maps/yard.json" BRIEF_DRAIN),
           second = start_server("maps/yard.json");
    ow_client *client = client_of(first.address, second.address, NULL);
    const ow_agent agents[] = {{0}, {OW_FOUR_WAY}, {.size = 2}};
    ow_hash_text open = hash_of(
        call(client, (ow_client_request){.put_map = &OPEN_MAP, .index = agents, .index_count = 1}));
    call(client,
         (ow_client_request){open.text, .put_edited = &(ow_world){0}, .index = agents + 1, 1});
    stop_server(&first);

    ow_find find = FIND;
    find.world.indexed = true;
    for (int i = 0; i < 2; i++) {
        find.agent = agents[i];
        assert_int_equal(
            call(client, (ow_client_request){open.text, .find = &find})->routes->algorithm,
            OW_INDEX);
    }
    find.agent = agents[2];
    assert_ok(ow_client_send(client, &(ow_client_request){open.text, .find = &find}, &error));
    assert_next(client, OW_UNKNOWN_VERSION, "no index");
    ow_client_destroy(client);
    stop_server(&second);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_operation_completes),
        cmocka_unit_test(a_game_loop_can_sleep_on_the_clients_sockets),
        cmocka_unit_test(restarts_lose_no_request_even_on_a_map_that_was_put),
        cmocka_unit_test(a_map_that_cannot_be_put_again_is_an_unknown_version),
        cmocka_unit_test(edits_that_undo_each_other_fail_without_their_base_until_its_data_is_put),
        cmocka_unit_test(a_long_chain_of_edits_is_put_again_or_fails_whole_on_a_small_stack),
        cmocka_unit_test(a_frame_that_is_too_big_fails_alone),
        cmocka_unit_test(with_no_server_the_error_names_the_cause),
        cmocka_unit_test(an_overloaded_server_is_asked_again_later_with_the_time_that_is_left),
        cmocka_unit_test(a_draining_server_gets_nothing_new_but_is_heard_out),
        cmocka_unit_test(a_silent_server_is_left_for_the_next),
        cmocka_unit_test(requests_are_not_copied_for_a_server_that_does_not_read),
        cmocka_unit_test(what_is_not_a_reply_costs_the_connection_and_a_bad_path_its_request),
        cmocka_unit_test(a_token_goes_first_and_its_refusal_fails_the_requests),
        cmocka_unit_test(a_map_is_put_again_with_every_index_that_it_was_given),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
