/* More connections, and more requests, than a server can take. */
#include "support/check.h"
#include "support/maps.h"
#include "support/server.h"

#include <sys/resource.h>

enum {
    CONNECTIONS = 10000,
    SPARE_FILES = 200,
};

TEST(ten_thousand_connections_are_served_and_the_next_is_told_why_not)
{
    static ow_channel held[CONNECTIONS];
    struct rlimit files;
    require(!getrlimit(RLIMIT_NOFILE, &files));
    if (files.rlim_max < CONNECTIONS + SPARE_FILES)
        skip();
    server s = start_server("maps/yard.json");
    require(!setrlimit(RLIMIT_NOFILE, &(struct rlimit){CONNECTIONS + SPARE_FILES, files.rlim_max}));
    request *find = find_request(1, "yard", (ow_cell){1, 5}, (ow_cell){12, 4});
    for (size_t i = 0; i < CONNECTIONS; i++) {
        held[i] = connect_to(&s);
        assert_found(ask(&held[i], find));
        ow_buffer_free(&held[i].input);
        ow_arena_free(&held[i].arena);
        held[i].input_used = 0;
    }
    ow_channel extra = connect_to(&s);
    assert_error(receive(&extra), OW_OVERLOADED, "limit connections (10000)");
    assert_closed(&extra);
    for (size_t i = 0; i < CONNECTIONS; i++) {
        assert_found(ask(&held[i], find));
        ow_channel_close(&held[i]);
    }
    stop_server(&s);
}

TEST(a_long_queue_is_shed_as_overloaded_before_its_time_is_up)
{
    ow_map *map = map_generated(MAZE, 601, 601, false, &(ow_random){1});
    ow_buffer json = map_as_json(map);
    write_scratch_bytes("maze.json", json.items, json.count);
    server s = start_server("@/maze.json --workers 1 --algorithm dijkstra --set index=no");
    ow_channel channel = connect_to(&s);
    ow_random random = {2};
    size_t shed = 0;
    for (uint32_t id = 1; id <= 1000; id++) {
        request *find = find_request(id, "maze", random_free_cell(map, &random),
                                     random_free_cell(map, &random));
        find->find->fewest_turns = true;
        find->timeout_ms = 2500;
        post(&channel, find);
    }
    for (int i = 0; i < 1000; i++) {
        response *got = receive(&channel);
        shed += got->result_case == OCTWAY__V1__RESPONSE__RESULT_ERROR &&
                got->error->code == OCTWAY__V1__ERROR_CODE__ERROR_CODE_OVERLOADED;
    }
    require(shed > 0);
    ow_channel_close(&channel);
    stop_server(&s);
    ow_buffer_free(&json);
    ow_map_release(map);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ten_thousand_connections_are_served_and_the_next_is_told_why_not),
        cmocka_unit_test(a_long_queue_is_shed_as_overloaded_before_its_time_is_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
