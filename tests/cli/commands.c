/* The command line, as a user types it. */
#include "support/check.h"
#include "support/maps.h"
#include "support/server.h"

static void assert_bad_input(outcome run, const char *part)
{
    assert_contains(run.err, part);
    assert_int_equal(run.code, 2);
    assert_string_equal(run.out, "");
}

TEST(help_and_version_succeed)
{
    assert_contains(octway("--help").out, "serve");
    assert_contains(octway("--version").out, ow_version());
    outcome run = octway("serve --help");
    assert_contains(run.out, "--inline-nodes");
    assert_int_equal(run.code, 0);
}

TEST(bad_usage_exits_2_and_says_why)
{
    assert_bad_input(octway("fly"), "\"fly\" is not a command");
    assert_bad_input(octway("find maps/yard.json 1,1"), "an argument is missing");
    assert_bad_input(octway("find maps/yard.json 1,1 2"), "\"2\" is not a cell");
    assert_bad_input(octway("find maps/yard.json 1,1 2,2 --fast"), "--fast is not a flag");
    assert_bad_input(octway("find maps/yard.json 1,1 2,2 --corners"), "--corners needs a value");
    assert_bad_input(octway("find maps/yard.json 1,1 2,2 --diagonal 3"), "not from 1 to 2");
    assert_bad_input(octway("find maps/yard.json 1,1 2,2 --diagonal 0"), "--diagonal");
    assert_bad_input(octway("find maps/yard.json 1,1 2,2 --tile 0:0"), "--tile");
    assert_bad_input(octway("serve maps --workers 0"), "from 1 to 1024");
    assert_bad_input(octway("map info @/absent.json"), "absent.json: missing-file:");
    assert_bad_input(octway("map info maps"), "it is a folder");
    assert_bad_input(octway("map info maps/town_tiles.tsx"), "it is a Tiled tileset");
}

TEST(find_prints_moves_cost_and_a_picture)
{
    write_scratch("small.json", "[[0,1,0,0,0,0],[0,0,0,1,0,0]]");
    outcome run = octway("find @/small.json 0,0 5,0 --draw");
    assert_string_equal(run.out, "S1,E2,N1,E3\n"
                                 "cost 7.000000, 7 steps, from 0,0 to 5,0, by index\n"
                                 "y 0    5 x\n"
                                 "0 S#456G\n"
                                 "1 123#..\n");
    assert_int_equal(run.code, 0);
    assert_contains(octway("find --set y=up @/small.json 0,0 5,0").out, "N1,E2,S1,E3\n");
    assert_contains(octway("find @/small.json 0,0 5,0 --tile 1:1.5").out, "E5\ncost 5.5");
}

TEST(no_path_exits_1)
{
    outcome run = octway("find maps/yard.json -1,0 4,3");
    assert_string_equal(run.out, "no path: out-of-bounds\n");
    assert_int_equal(run.code, 1);
}

TEST(find_answers_the_same_through_a_server)
{
    server s = start_server("maps --set y=up --set index=no");
    char *local = strdup(octway("find maps/marsh.map 0,9 31,0 --tile W:2 --set y=up").out);
    assert_string_equal(octway("find marsh 0,9 31,0 --tile W:2 --server %s", s.address).out, local);
    assert_bad_input(octway("find moon 0,0 1,1 --server %s", s.address),
                     "no map is called \"moon\"");
    stop_server(&s);
    assert_bad_input(octway("find yard 0,0 1,1 --server %s", s.address), "cannot connect");
    free(local);
}

TEST(every_command_works_on_a_map_that_was_put)
{
    static const char *const commands[][2] = {
        {"find", "1,1 22,10 --start 2,9 --goal 9,9,2,2 --patch 7,3:1 --size 1 --draw"},
        {"find", "1,1 22,10 --movement any"},
        {"check", "1,1 +5,+2;+9,+9 --movement any"},
        {"reach", "1,1 2 --occupied 2,2"},
        {"sight", "1,3 14,3 14,5"},
        {"reach", "1,1 2 --toward --directions"},
        {"view", "5,3 6 --metric euclidean --draw"},
        {"view", "5,3 2 --patch 6,3:1"},
        {"pick", "--count 9 --seed 4 --within 9,3 --range 2 --draw"},
        {"pick", "--count 3 --start 1,1 --max-cost 9 --closest-to 9,9 --paths"},
        {"map show", "--patch 1,1,3,3:2"},
    };
    server s = start_server("maps/yard.json");
    char hash[33];
    snprintf(hash, sizeof hash, "%s",
             octway("map put maps/dungeon.lua --server %s", s.address).out);
    for (size_t i = 0; i < OW_COUNT(commands); i++) {
        /* A map that was put has no index. */
        outcome local =
            octway("%s maps/dungeon.lua %s --set index=no", commands[i][0], commands[i][1]);
        char *expected = strdup(local.out);
        assert_true(local.code < 2 && strlen(expected) > 20);
        outcome remote =
            octway("%s %s %s --server %s", commands[i][0], hash, commands[i][1], s.address);
        assert_string_equal(remote.out, expected);
        assert_int_equal(remote.code, local.code);
        free(expected);
    }
    const char *find = "find %s 1,1 22,10 --corners ignore --indexed --server %s";
    assert_contains(octway(find, hash, s.address).err, "holds no index");
    octway("map put maps/dungeon.lua --index --corners ignore --server %s", s.address);
    assert_contains(octway(find, hash, s.address).out, "by index");
    stop_server(&s);
}

TEST(map_describes_draws_and_converts)
{
    const char *info = octway("map info maps/yard.json").out;
    assert_contains(info, "size       16 x 9\nblocked    6 cells\nregions    1\n");
    assert_contains(info, "0 is free and other values block");
    assert_contains(octway("map show maps/yard.json").out, "3 ....###.........\n4 ....#....");
    write_scratch("two.py", "tiles = [[0, 1], [0, 0]]");
    assert_string_equal(octway("map convert @/two.py --to ascii").out, ".#\n..\n");
    assert_string_equal(octway("map convert @/two.py --to ascii --set y=up").out, "..\n.#\n");
}

TEST(bench_counts_wrong_lengths)
{
    write_scratch("yard.scen",
                  "version 1\n0 yard.map 16 9 0 0 3 0 3\n0 yard.map 16 9 0 0 2 2 2.83\n"
                  "0\tyard.map\t16\t9\t0\t0\t5\t0\t4\n");
    outcome run = octway("bench maps/yard.json @/yard.scen --json");
    assert_contains(run.out, "\"scenarios\": 3, \"wrong\": 1, \"mean_us\": ");
    assert_int_equal(run.code, 1);
    assert_int_equal(octway("bench maps/yard.json @/yard.scen --limit 2").code, 0);
    assert_bad_input(octway("bench maps/yard.json maps/yard.json"), "syntax: line 1");
}

TEST(cases_that_share_a_map_keep_their_own_settings)
{
    write_scratch("shared/strip.csv", "0,2,0\n");
    for (int i = 0; i < 40; i++) {
        char name[32], text[256];
        int cost = 1 + i / 2 % 11;
        snprintf(name, sizeof name, "shared/%02d.json", i);
        snprintf(text, sizeof text,
                 "{\"map\": {\"file\": \"strip.csv\", \"set\": [\"cost=2:%d\"]}, \"start\": [0, "
                 "0], \"goal\": [2, 0], \"path\": {\"cost\": %d}}",
                 cost, cost + 1);
        write_scratch(name, text);
    }
    assert_string_equal(octway("test @/shared").out, "40 passed, 0 failed\n");
}

TEST(what_find_gives_round_a_patch_passes_as_a_case)
{
    ow_random random = {5};
    ow_map *map = map_generated(BLOCKS, 200, 200, false, &random);
    write_scratch_map("blocks.json", map);
    for (int i = 0; i < 20; i++) {
        ow_cell from = random_free_cell(map, &random), to = random_free_cell(map, &random);
        char name[32];
        snprintf(name, sizeof name, "patched/%d.json", i);
        write_scratch(name, octway("find @/blocks.json %d,%d %d,%d --patch 100,60,1,80:1 --json",
                                   from.x, from.y, to.x, to.y)
                                .out);
    }
    assert_string_equal(octway("test @/patched").out, "20 passed, 0 failed\n");
    ow_map_release(map);
}

TEST(a_folder_names_its_maps_by_their_paths)
{
    write_scratch("world/caves/east.LUA", "return {{0}}");
    write_scratch("world/\xe5\x9f\x8e.v2.json", "[[0,0]]");
    write_scratch("world/settings.json", "{\"volume\": 3}");
    write_scratch("world/README.md", "# maps");
    write_scratch("world/.backup/town.json", "[[");
    server s = start_server("@/world/");
    ow_channel channel = connect_to(&s);
    const Octway__V1__InfoReply *info = ask(&channel, info_request(1, true))->info;
    assert_int_equal(info->n_maps, 2);
    assert_string_equal(info->maps[0]->name, "caves/east");
    assert_string_equal(info->maps[1]->name, "\xe5\x9f\x8e.v2");
    ow_channel_close(&channel);
    stop_server(&s);
}

TEST(a_bad_map_or_address_stops_the_start)
{
    write_scratch("broken/town.json", "[[0,0],\n[0]]");
    assert_bad_input(octway("serve @/broken --listen 127.0.0.1:0"), "town.json: shape: line 2");
    write_scratch("twins/town.json", "[[0]]");
    write_scratch("twins/town.lua", "{{0}}");
    assert_bad_input(octway("serve @/twins --listen 127.0.0.1:0"), "both be the map \"town\"");
    assert_bad_input(octway("serve maps --listen 0.0.0.0:0"), "loopback");
    assert_bad_input(octway("serve maps --listen 7411"), "HOST:PORT");
    assert_bad_input(octway("serve maps --listen 127.0.0.1:0 --set skip=perhaps"),
                     "skip=perhaps: expected yes or no");
    server s = start_server("maps");
    assert_bad_input(octway("serve maps --listen %s", s.address), "address already in use");
    stop_server(&s);
}

TEST(octway_json_gives_options_by_file_pattern)
{
    write_scratch("set/town.json", "[[0,2,0],[0,0,0]]");
    write_scratch("set/octway.json",
                  "\xef\xbb\xbf{\"maps\": [{\"files\": \"*.JSON\", \"cost\": \"2:9\"},\r\n"
                  "{\"files\": \"town.*\", \"cost\": \"2:1.5\", \"diagonal\": 2},\r\n"
                  "{\"files\": \"cave.*\", \"y\": \"sideways\"}]}");
    assert_contains(octway("find @/set/town.json 0,0 2,0").out, "cost 2.5");
    assert_contains(octway("find @/set/town.json 0,0 2,0 --set cost=2:7").out, "cost 4.0");
    write_scratch("set/octway.json", "{\"maps\": [\n{\"files\" 1}]}");
    assert_bad_input(octway("map info @/set/town.json"), "octway.json: syntax: line 2");
    write_scratch("set/octway.json", "{\"maps\": [{\"cost\": 1}]}");
    assert_bad_input(octway("serve @/set --listen 127.0.0.1:0"), "needs \"files\"");
}

TEST(the_index_option_names_agents)
{
    const char *query =
        "find maps/marsh.map 27,0 22,4 --algorithm index --tile W:2 --diagonal 1.5 --set";
    assert_contains(
        octway("%s index=[{\"diagonalCost\":1.5,\"tiles\":[{\"name\":\"W\",\"cost\":2}]}]", query)
            .out,
        "by index");
    assert_bad_input(octway("%s index=yes", query), "an agent for which this map is indexed");
    assert_bad_input(octway("%s index=no", query), "an agent for which this map is indexed");
    assert_bad_input(octway("%s label_budget=-1", query), "label_budget=-1: expected");
    assert_bad_input(octway("%s index=maybe", query), "expected yes, no, or a JSON list");
    assert_bad_input(octway("%s index=[{},{\"size\":-1}]", query), "index[1]: size: expected");
    assert_bad_input(octway("%s index=[{\"wings\":2}]", query),
                     "\"wings\" is not a field of Agent");
    assert_bad_input(octway("%s index=[{\"movement\":\"four\"}]", query), "MOVEMENT_FOUR_WAY");
}

TEST(a_setting_may_come_from_the_environment)
{
    setenv("OCTWAY_GOALS", "many", 1);
    outcome run = octway("serve maps --listen 127.0.0.1:0");
    unsetenv("OCTWAY_GOALS");
    assert_bad_input(run, "OCTWAY_GOALS: \"many\"");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(help_and_version_succeed),
        cmocka_unit_test(bad_usage_exits_2_and_says_why),
        cmocka_unit_test(find_prints_moves_cost_and_a_picture),
        cmocka_unit_test(no_path_exits_1),
        cmocka_unit_test(find_answers_the_same_through_a_server),
        cmocka_unit_test(every_command_works_on_a_map_that_was_put),
        cmocka_unit_test(map_describes_draws_and_converts),
        cmocka_unit_test(bench_counts_wrong_lengths),
        cmocka_unit_test(cases_that_share_a_map_keep_their_own_settings),
        cmocka_unit_test(what_find_gives_round_a_patch_passes_as_a_case),
        cmocka_unit_test(a_folder_names_its_maps_by_their_paths),
        cmocka_unit_test(a_bad_map_or_address_stops_the_start),
        cmocka_unit_test(octway_json_gives_options_by_file_pattern),
        cmocka_unit_test(the_index_option_names_agents),
        cmocka_unit_test(a_setting_may_come_from_the_environment),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
