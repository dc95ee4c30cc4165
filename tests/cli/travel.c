/* octway travel, and its regression cases. */
#include "support/check.h"
#include "support/server.h"

#define NATIVE "{\"format\": \"octway-map\", \"version\": 2, "
#define TO_THE_INN "street@0,0 inn/hall@1,2"

static int write_maps(void **state)
{
    (void)state;
    write_scratch("maps/street.json", NATIVE
                  "\"tiles\": [[0,0,0,0]], \"warps\": [{\"name\": \"front\", \"kind\": "
                  "\"door\", \"x\": 3, \"to_map\": \"inn/hall\", \"to_y\": 2, \"cost\": 2}]}");
    write_scratch("maps/inn/hall.json", NATIVE "\"y_up\": true, \"tiles\": [[0,0],[0,1],[0,0]]}");
    write_scratch("maps/a@b:c.json", "[[0]]");
    return 0;
}

static void assert_cost(const char *flags, const char *cost)
{
    outcome run = octway("travel @/maps " TO_THE_INN " %s", flags);
    assert_contains(run.out, cost);
    assert_int_equal(run.code, !strncmp(cost, "no path", 7));
}

TEST(each_stage_and_link_is_printed_by_its_own_maps_compass)
{
    outcome run = octway("travel @/maps " TO_THE_INN " --draw");
    assert_string_equal(run.out, "on \"street\": E3\n"
                                 "  cost 3.000000, 3 steps, from 0,0 to 3,0\n"
                                 "y 0 x\n"
                                 "0 S12G\n"
                                 "link \"front\", door, to \"inn/hall\" at 0,0, cost 2\n"
                                 "on \"inn/hall\": N2,E1\n"
                                 "  cost 3.000000, 3 steps, from 0,0 to 1,2\n"
                                 "y 0 x\n"
                                 "2 2G\n"
                                 "1 1#\n"
                                 "0 S.\n"
                                 "total cost 8.000000, 2 stages\n");
    assert_string_equal(run.err, "");
    assert_int_equal(run.code, 0);
}

TEST(flags_change_the_links_the_maps_the_agent_and_the_goal)
{
    assert_cost("--closed front", "no path: unreachable\n");
    assert_cost("--closed door", "no path: unreachable\n");
    assert_cost("--link street@1,0:inn/hall@1,2:0.5", "total cost 1.5");
    assert_cost("--link street@-1,0,2,1:inn/hall@0,2:keep-offset", "total cost 0.0");
    assert_cost("--link street@-1,0,2,1:inn/hall@0,2:4:keep-offset", "total cost 4.0");
    assert_cost("--link street@0,0:a@b:c@0,0 --link a@b:c@0,0:inn/hall@1,2", "3 stages");
    assert_cost("--patch inn/hall@1,1:0 --movement four", "total cost 8.0");
    assert_cost("--patch inn/hall@1,1:0", "total cost 7.414");
    assert_cost("--patch inn/hall@1,1:0:keep-blocked", "total cost 8.0");
    assert_cost("--occupied street@2,0", "no path: unreachable\n");
    assert_cost("--barrier inn/hall@0,1:N", "no path: unreachable\n");
    assert_cost("--barrier inn/hall@0,1:N --ignore-barriers --draw", "2 2 G\n  v\n1 1 #\n");
    assert_cost("--range 1", "total cost 6.0");
    const char *fenced =
        "--range 1 --line-of-sight --barrier inn/hall@0,2:E --barrier inn/hall@1,2:W";
    assert_cost(fenced, "no path");
    assert_contains(octway("travel @/maps " TO_THE_INN " %s --see-through-barriers", fenced).out,
                    "total cost 7.0");
}

TEST(a_server_gives_what_its_folder_does)
{
    static const char *const flags[] = {"", "--draw --patch inn/hall@1,1:0", "--closed door"};
    server s = start_server("@/maps");
    for (size_t i = 0; i < OW_COUNT(flags); i++) {
        outcome local = octway("travel @/maps " TO_THE_INN " %s", flags[i]);
        char *expected = strdup(local.out);
        outcome remote = octway("travel " TO_THE_INN " %s --server %s", flags[i], s.address);
        assert_string_equal(remote.out, expected);
        assert_int_equal(remote.code, local.code);
        free(expected);
    }
    assert_contains(octway("map info street --server %s", s.address).out,
                    "link       3,0,1,1 \"front\", door, to \"inn/hall\" at 0,0, cost 2\n");
    write_scratch("served.json", octway("travel " TO_THE_INN " --json --server %s", s.address).out);
    assert_string_equal(octway("test @/served.json --server %s", s.address).out,
                        "1 passed, 0 failed\n");
    stop_server(&s);
    assert_string_equal(octway("test @/served.json --map @/maps").out, "1 passed, 0 failed\n");
}

TEST(bad_input_exits_2_and_says_why)
{
    static const char *const refused[][2] = {
        {TO_THE_INN, "a folder of maps or --server"},
        {"@/maps " TO_THE_INN " --server 127.0.0.1:1", "and not both"},
        {"@/absent " TO_THE_INN, "absent"},
        {"@/maps 0,0 street@1,0", "\"0,0\" is not a cell of a map"},
        {"@/maps street@0,0,1,1 street@1,0", "is not a cell of a map"},
        {"@/maps street@0,0 street@1,0:2", "is not a cell of a map"},
        {"@/maps street@0,0 moon@1,0", "\"moon\""},
        {"@/maps " TO_THE_INN " --patch moon@0,0:1", "\"moon\""},
        {"@/maps " TO_THE_INN " --patch 0,0:1", "is not MAP@X,Y"},
        {"@/maps " TO_THE_INN " --link street@0,0", "is not MAP@X,Y"},
        {"@/maps " TO_THE_INN " --link street@0,0:street@1,0:free", "is not MAP@X,Y"},
        {"@/maps " TO_THE_INN " --link street@0,0:street@1,0:-1", "cost"},
        {"@/maps " TO_THE_INN " --link street@0,0:moon@1,0", "no map is called \"moon\""},
        {"@/maps " TO_THE_INN " --json --draw", "--draw cannot go with --json"},
    };
    for (size_t i = 0; i < OW_COUNT(refused); i++) {
        outcome run = octway("travel %s", refused[i][0]);
        assert_contains(run.err, refused[i][1]);
        assert_string_equal(run.out, "");
        assert_int_equal(run.code, 2);
    }
}

TEST(a_dead_link_is_a_warning_and_a_bad_map_an_error)
{
    write_scratch("ruin/keep.json",
                  NATIVE "\"tiles\": [[0,0]], \"warps\": [{\"to_map\": \"tower\"}]}");
    outcome run = octway("travel @/ruin keep@0,0 keep@1,0");
    assert_contains(run.err, "tower");
    assert_int_equal(run.code, 0);
    write_scratch("ruin/tower.json", "[[0,0],\n[0]]");
    run = octway("travel @/ruin keep@0,0 keep@1,0");
    assert_contains(run.err, "tower.json: shape");
    assert_int_equal(run.code, 2);
    assert_int_equal(octway("travel @/ruin keep@0,0 keep@1,0 --keep-going").code, 0);
}

static outcome run_case(const char *expectation, const char *flags)
{
    char text[512];
    snprintf(text, sizeof text,
             "{\"map\": {\"file\": \"maps\"}, \"travel\": {\"fromMap\": \"street\", \"toMap\": "
             "\"inn/hall\"}%s}",
             expectation);
    write_scratch("case.json", text);
    return octway("test @/case.json %s", flags);
}

TEST(what_travel_prints_passes_as_a_case)
{
    static const char *const flags[] = {"", "--closed door", "--patch inn/hall@1,1:0 --range 1"};
    for (size_t i = 0; i < OW_COUNT(flags); i++) {
        write_scratch("case.json", octway("travel @/maps " TO_THE_INN " --json %s", flags[i]).out);
        assert_string_equal(octway("test @/case.json").out, "1 passed, 0 failed\n");
    }
}

TEST(a_case_that_differs_fails_until_it_is_updated)
{
    static const char *const differing[][2] = {
        {"", "it expects nothing yet"},
        {", \"outcome\": \"unreachable\"", "the outcome differs"},
        {", \"cost\": 4", "the cost differs"},
        {", \"stages\": []", "the stages differ"},
        {", \"stages\": [{\"start\": [0,0], \"path\": {\"moves\": \"E2\"}}, {}]", "stages differ"},
    };
    for (size_t i = 0; i < OW_COUNT(differing); i++) {
        outcome run = run_case(differing[i][0], "");
        assert_contains(run.out, differing[i][1]);
        assert_contains(run.out, "on \"inn/hall\": no moves\n");
        assert_int_equal(run.code, 1);
        assert_contains(run_case(differing[i][0], "--update").out, "1 updated");
        assert_string_equal(octway("test @/case.json").out, "1 passed, 0 failed\n");
        ow_buffer text = read_scratch("case.json");
        assert_int_equal(!strstr(ow_buffer_text(&text), "stages"), i == 2);
        ow_buffer_free(&text);
    }
    assert_contains(run_case(", \"cost\": \"5\"", "").err, "cost: expected a number");
    assert_contains(run_case(", \"stages\": 2", "").err, "stages: expected a list");
    assert_contains(run_case(", \"stages\": [{}, {}]", "").err, "stages[0]: path: expected");
    write_scratch("case.json", "{\"travel\": {\"by\": \"sea\"}}");
    assert_contains(octway("test @/case.json").err, "travel: \"by\" is not a field");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_stage_and_link_is_printed_by_its_own_maps_compass),
        cmocka_unit_test(flags_change_the_links_the_maps_the_agent_and_the_goal),
        cmocka_unit_test(a_server_gives_what_its_folder_does),
        cmocka_unit_test(bad_input_exits_2_and_says_why),
        cmocka_unit_test(a_dead_link_is_a_warning_and_a_bad_map_an_error),
        cmocka_unit_test(what_travel_prints_passes_as_a_case),
        cmocka_unit_test(a_case_that_differs_fails_until_it_is_updated),
    };
    return cmocka_run_group_tests(tests, write_maps, NULL);
}
