/* The HTTP side: its routes, its refusals, and its probes. */
#include "support/http.h"
#include "support/check.h"
#include "web/web.h"

#include <poll.h>
#include <signal.h>
#include <sys/socket.h>

#define YARD "\"world\": {\"map\": \"yard\"}"
#define TRIP "\"starts\": [{\"x\": 1, \"y\": 5}], \"goals\": [{\"x\": 12, \"y\": 4}]"
#define FIND "{" YARD ", " TRIP "}"
#define POST_FIND "POST /v1/find HTTP/1.1\r\nHost: localhost\r\n"

TEST(every_operation_is_answered_as_json)
{
    server s = start_server("maps" WITH_HTTP);
    http_reply got = http_post(&s, "/v1/find", FIND);
    assert_string_equal(got.body,
                        "{\"routes\":[{\"outcome\":\"OUTCOME_FOUND\",\"path\":{\"start\":{\"x\":1,"
                        "\"y\":5},\"moves\":[17,48,31],\"goal\":{\"x\":12,\"y\":4},\"steps\":11},"
                        "\"cost\":13.071067811865476,\"algorithm\":\"ALGORITHM_INDEX\"}]}\n");
    assert_contains(got.headers, "Octway-Map-Hash: b38a308c9c3e0534d6d1215be19cc145\r\n");
    assert_contains(got.headers, "Server-Timing: answer;dur=");
    assert_page(http_post(&s, "/v1/find", "{" YARD ", " TRIP ", \"max_cost\": 0, \"agent\": null}"),
                200, "OUTCOME_COST_LIMIT");
    assert_page(http_post(&s, "/v1/check",
                          "{" YARD
                          ", \"paths\": [{\"moves\": [14], \"steps\": 1, \"goal\": {\"y\": -1}}]}"),
                200, "FAULT_OUT_OF_BOUNDS");
    assert_page(http_post(&s, "/v1/reach", "{" YARD ", \"maxCost\": \"1\"}"), 200,
                "\"costs\":[0,1,1]");
    assert_page(
        http_post(&s, "/v1/sight", "{" YARD ", \"targets\": [{\"x\": 3}, {\"x\": 8, \"y\": 8}]}"),
        200, "{\"visible\":[true,false]}");
    assert_page(http_post(&s, "/v1/view", "{" YARD ", \"radius\": 1}"), 200,
                "{\"width\":2,\"height\":2,\"seen\":\"Dw==\"}");
    assert_page(http_post(&s, "/v1/view", "{" YARD ", \"radius\": 1025}"), 413, "range");
    assert_page(http_post(&s, "/v1/pick", "{" YARD ", \"closestTo\": {\"x\": 5, \"y\": 3}}"), 200,
                "\"cells\":[{\"x\":5,\"y\":2}]");
    assert_page(http_post(&s, "/v1/pick", "{" YARD ", \"count\": 4097}"), 413, "batch_items");
    assert_page(http_post(&s, "/v1/pick", "{" YARD ", \"within\": {\"range\": 1025}}"), 413,
                "within.range");
    assert_page(http_post(&s, "/v1/put_map",
                          "{\"data\": {\"width\": 2, \"height\": 1, \"cells\": \"AAE=\"}}"),
                200, "\"width\":2");
    assert_page(http_get(&s, "/v1/maps"), 200, "{\"name\":\"frame_bytes\",\"value\":\"83886080\"}");
    assert_page(http_get(&s, "/"), 200, "<!doctype html>");
    stop_server(&s);
}

TEST(a_request_may_bring_its_own_map_and_leaves_nothing)
{
    server s = start_server("maps" WITH_HTTP);
#define OWN "\"data\": {\"width\": 2, \"height\": 2, \"cells\": \"AAEAAA==\"}"
    assert_page(http_post(&s, "/v1/find",
                          "{\"world\": {" OWN
                          "}, \"starts\": [{}], \"goals\": [{\"x\": 1, \"y\": 1}]}"),
                200, "\"moves\":[10,8]");
    assert_page(
        http_post(&s, "/v1/get_map", "{\"world\": {" OWN ", \"patches\": [{\"tile\": 2}]}}"), 200,
        "\"cells\":\"AgEAAA==\"");
    assert_page(http_post(&s, "/v1/get_map", "{\"world\": {" OWN ", \"map\": \"yard\"}}"), 400,
                "not both");
    assert_close(metric(http_get(&s, "/metrics").body, "octway_cache_bytes"), 0);
    stop_server(&s);
}

TEST(a_path_comes_as_a_description)
{
    server s = start_server("maps" WITH_HTTP);
    http_reply got = http_get(&s, "/v1/maps/yard/path?from=1%2C5&to=12,4");
    write_scratch("got.json", got.body);
    assert_string_equal(octway("path convert @/got.json --to moves").out, "SE2,E6,NE3\n");
    assert_page(http_get(&s, "/v1/maps/harbour/Quay/path?from=-1,0&to=1,1"), 200, "out-of-bounds");
    assert_page(http_get(&s, "/v1/maps/yard/path?from=1,5"), 400, "to: expected a cell");
    assert_page(http_get(&s, "/v1/maps/yard/path?from=1,5&to=2,2&size=2"), 400,
                "\\\"size\\\" is unknown");
    assert_page(http_get(&s, "/v1/maps/%3Cb%3E%0A/path?from=1,5&to=2,2"), 404, "<b>\\\\x0a");
    stop_server(&s);
}

TEST(bad_json_is_refused_by_its_field_and_the_connection_goes_on)
{
    static const char *const bodies[][2] = {
        {"", "not JSON"},
        {"{\"world\": ", "not JSON"},
        {FIND " x", "not JSON"},
        {"[]", "expected an object"},
        {"{\"flee\": 1}", "flee: expected true or false"},
        {"{\"starts\": [{\"x\": 1.5}]}", "starts: x: expected a whole number"},
        {"{\"starts\": [null]}", "starts: expected an object"},
        {"{\"fly\": true}", "ERROR_CODE_UNSUPPORTED"},
        {"{\"maxSteps\": 1, \"max_steps\": 2}", "given already"},
        {"{\"agent\": {\"movement\": \"four\"}}", "MOVEMENT_FOUR_WAY"},
        {"{" YARD ", " TRIP ", \"maxCost\": 1e999}", "max_cost"},
        {"{" YARD "}", "starts"},
    };
    server s = start_server("maps/yard.json" WITH_HTTP);
    ow_channel channel = http_open(&s);
    for (size_t i = 0; i < OW_COUNT(bodies); i++)
        http_send(&channel, POST_FIND "Content-Length: %zu\r\n\r\n%s", strlen(bodies[i][0]),
                  bodies[i][0]);
    http_send(&channel, POST_FIND "Transfer-Encoding: chunked\r\n\r\n%zx\r\n%s\r\n0\r\n\r\n",
              strlen(FIND), FIND);
    for (size_t i = 0; i < OW_COUNT(bodies); i++)
        assert_page(http_receive(&channel), 400, bodies[i][1]);
    assert_page(http_receive(&channel), 200, "OUTCOME_FOUND");
    ow_channel_close(&channel);
    stop_server(&s);
}

TEST(each_refusal_has_its_status)
{
    server s = start_server("maps/yard.json --goals 1" WITH_HTTP);
    assert_page(http_get(&s, "/v2/maps"), 404, "nothing at");
    http_reply got = http_get(&s, "/v1/find");
    assert_page(got, 405, "use POST");
    assert_contains(got.headers, "Allow: POST");
    assert_page(http_post(&s, "/v1/find", "{\"world\": {\"map\": \"moon\"}}"), 404, "UNKNOWN_MAP");
    assert_page(http_post(&s, "/v1/find", "{\"goals\": [{}, {}]}"), 413, "the limit goals");
    assert_page(http_post(&s, "/v1/find?timeout_ms=-1", FIND), 400, "timeout_ms");
    stop_server(&s);
}

TEST(a_long_search_ends_at_its_deadline)
{
    ow_buffer body = {0};
    ow_buffer_print(&body,
                    "{\"world\": {\"data\": {\"width\": 600, \"height\": 600, \"cells\": \"");
    for (int i = 0; i < 600 * 600 / 3; i++)
        ow_buffer_print(&body, "AAAA");
    ow_buffer_print(&body, "\"}}, \"maxCost\": 1e6}");
    server s = start_server("maps/yard.json" WITH_HTTP);
    assert_page(http_post(&s, "/v1/reach?timeout_ms=1", ow_buffer_text(&body)), 504, "DEADLINE");
    stop_server(&s);
    ow_buffer_free(&body);
}

TEST(an_oversized_body_is_refused_however_it_comes)
{
    server s = start_server("maps/yard.json --small-frame-bytes 1000" WITH_HTTP);
    ow_channel channel = http_open(&s);
    http_send(&channel, POST_FIND "Content-Length: 3000000\r\n\r\n%3000000s", FIND);
    assert_page(http_receive(&channel), 413, "small_frame_bytes (1000)");
    http_send(&channel, POST_FIND "Transfer-Encoding: chunked\r\n\r\n3e9\r\n%1001s\r\n0\r\n\r\n",
              FIND);
    assert_page(http_receive(&channel), 413, "small_frame_bytes");
    http_send(&channel, POST_FIND "Content-Length: 1000\r\n\r\n%1000s", FIND);
    assert_page(http_receive(&channel), 200, "OUTCOME_FOUND");
    http_send(&channel, POST_FIND "Content-Length: 999999999999\r\n\r\n");
    assert_page(http_receive(&channel), 413, "small_frame_bytes");
    ow_channel_close(&channel);
    stop_server(&s);
}

TEST(a_slow_sender_is_told_so_and_an_idle_one_is_closed_while_others_go_on)
{
    static const char *const beginnings[] = {
        "POST /v1/fi", POST_FIND "X-Slow: ", POST_FIND "Content-Length: 99999\r\n\r\n"};
    server s = start_server("maps/yard.json --frame-ms 2000" WITH_HTTP);
    ow_channel idle = http_open(&s);
    http_send(&idle, "GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n");
    assert_page(http_receive(&idle), 200, "ok");
    ow_channel slow[OW_COUNT(beginnings)];
    for (size_t i = 0; i < OW_COUNT(slow); i++) {
        slow[i] = http_open(&s);
        http_send(&slow[i], "%s", beginnings[i]);
    }
    /* A byte every 50 ms, until the last of them is answered. */
    do {
        assert_page(http_post(&s, "/v1/find", FIND), 200, "OUTCOME_FOUND");
        for (size_t i = 0; i < OW_COUNT(slow); i++)
            send(slow[i].socket, "x", 1, MSG_NOSIGNAL);
    } while (!poll(&(struct pollfd){slow[2].socket, POLLIN, 0}, 1, 50));
    for (size_t i = 0; i < OW_COUNT(slow); i++) {
        assert_page(http_receive(&slow[i]), 408, "frame_ms (2000)");
        ow_channel_close(&slow[i]);
    }
    assert_int_equal(recv(idle.socket, &(char){0}, 1, 0), 0);
    ow_channel_close(&idle);
    stop_server(&s);
}

TEST(replies_that_nobody_reads_make_room_for_the_next)
{
    static uint8_t image[20 + 3000 * 3000] = "P5 3000 3000    255\n";
    memset(image + 20, 255, sizeof image - 20);
    write_scratch_bytes("wide.pgm", image, sizeof image);
    server s = start_server("@/wide.pgm --set index=no --replies-bytes 1000000 --frame-ms 100000 "
                            "--timeout-ms 100000" WITH_HTTP);
    ow_channel unread[3];
    for (size_t i = 0; i < OW_COUNT(unread); i++) {
        unread[i] = http_open(&s);
        http_send(&unread[i], "POST /v1/get_map HTTP/1.0\r\nContent-Length: "
                              "24\r\n\r\n{\"world\":{\"map\":\"wide\"}}");
        assert_contains(http_await(&unread[i], "\r\n"), " 200");
        assert_page(http_get(&s, "/healthz"), 200, "ok");
    }
    for (size_t i = 0; i < OW_COUNT(unread); i++)
        ow_channel_close(&unread[i]);
    wait_until(http_get(&s, "/metrics").status == 200);
    assert_true(metric(http_get(&s, "/metrics").body, "octway_stalled_connections_total") >= 2);
    stop_server(&s);
}

TEST(past_the_limit_on_connections_only_the_probes_answer)
{
    server s = start_server("maps/yard.json --http-connections 1 --frame-ms 100000" WITH_HTTP);
    ow_channel held = http_open(&s), silent[100];
    http_reply got = http_post(&s, "/v1/find", FIND);
    assert_page(got, 503, "http_connections (1)");
    assert_contains(got.headers, "Retry-After");
    assert_contains(got.headers, "Connection: close");
    for (size_t i = 0; i < OW_COUNT(silent); i++)
        silent[i] = http_open(&s);
    assert_page(http_get(&s, "/readyz"), 200, "ok");
    for (size_t i = 0; i < OW_COUNT(silent); i++)
        ow_channel_close(&silent[i]);
    ow_channel_close(&held);
    stop_server(&s);
}

TEST(a_nul_in_the_address_ends_no_name)
{
    server s = start_server("maps/yard.json" WITH_HTTP);
    assert_page(http_get(&s, "/v1/maps%00x"), 400, "NUL");
    assert_page(http_get(&s, "/v1/maps/yard/path?from=1,5&to=12,4%005"), 400, "NUL");
    stop_server(&s);
}

TEST(a_stream_that_cannot_be_served_yet_tells_the_browser_to_come_back)
{
    server s = launch("observe", "@/streamed.db --http-connections 1 --frame-ms 100000" WITH_HTTP);
    await_log(&s, "listening on");
    ow_channel held = http_open(&s);
    http_reply got = http_get(&s, "/v1/matches/m/events");
    assert_page(got, 200, "retry: 1000\n: {\"error\"");
    assert_contains(got.headers, "text/event-stream");
    ow_channel_close(&held);
    stop_server(&s);
}

TEST(before_the_maps_are_loaded_it_is_healthy_and_not_ready)
{
    ow_limits limits = ow_default_limits();
    ow_server_metrics metrics = {0};
    ow_memory memory;
    ow_memory_init(&memory, &limits);
    ow_task_queue task_queue;
    ow_task_queue_init(&task_queue);
    ow_server_options shared = {
        .limits = &limits, .access = &(ow_access){.open = false}, &metrics, &task_queue, &memory};
    const ow_endpoint *tables[] = {ow_status_endpoints, ow_map_endpoints, NULL};
    ow_http_options options = {"127.0.0.1:0", &shared, tables, &(ow_site){.metrics = &metrics},
                               ow_web_write_error};
    ow_http *http = NULL;
    server s = {0};
    assert_ok(ow_http_start(&options, &http, &error));
    memcpy(s.http, ow_http_address(http).text, sizeof s.http);
    assert_page(http_get(&s, "/healthz"), 200, "ok");
    assert_page(http_get(&s, "/readyz"), 503, "still loading");
    assert_page(http_get(&s, "/v1/maps"), 503, "still loading");
    ow_http_stop(http);
}

TEST(while_draining_it_is_not_ready)
{
    server s = start_server("maps/yard.json --drain-delay-ms 100000 --drain-ms 100000 "
                            "--frame-ms 100000" WITH_HTTP);
    ow_channel unfinished = connect_to(&s);
    post(&unfinished, info_request(1, false));
    post_bytes(&unfinished, "\0", 1);
    receive(&unfinished);
    assert_page(http_get(&s, "/readyz"), 200, "ok");

    kill(s.process, SIGTERM);
    await_log(&s, "draining");
    assert_page(http_get(&s, "/readyz"), 503, "DRAINING");
    assert_page(http_post(&s, "/v1/find", FIND), 200, "OUTCOME_FOUND");

    /* A second signal ends the delay. */
    kill(s.process, SIGTERM);
    assert_error(receive(&unfinished), OW_DRAINING, "stopping");
    assert_page(http_post(&s, "/v1/find", FIND), 503, "DRAINING");
    assert_page(http_get(&s, "/healthz"), 200, "ok");
    ow_channel_close(&unfinished);
    assert_server_ends(&s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_operation_is_answered_as_json),
        cmocka_unit_test(a_request_may_bring_its_own_map_and_leaves_nothing),
        cmocka_unit_test(a_path_comes_as_a_description),
        cmocka_unit_test(bad_json_is_refused_by_its_field_and_the_connection_goes_on),
        cmocka_unit_test(each_refusal_has_its_status),
        cmocka_unit_test(a_long_search_ends_at_its_deadline),
        cmocka_unit_test(an_oversized_body_is_refused_however_it_comes),
        cmocka_unit_test(a_slow_sender_is_told_so_and_an_idle_one_is_closed_while_others_go_on),
        cmocka_unit_test(replies_that_nobody_reads_make_room_for_the_next),
        cmocka_unit_test(a_nul_in_the_address_ends_no_name),
        cmocka_unit_test(a_stream_that_cannot_be_served_yet_tells_the_browser_to_come_back),
        cmocka_unit_test(past_the_limit_on_connections_only_the_probes_answer),
        cmocka_unit_test(before_the_maps_are_loaded_it_is_healthy_and_not_ready),
        cmocka_unit_test(while_draining_it_is_not_ready),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
