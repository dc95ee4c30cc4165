/* Barriers and hexagons on the command line. */
#include "support/check.h"
#include "support/recorder.h"

#define NATIVE "{\"format\": \"octway-map\", \"version\": 2, "

/* A wall between 0,0 and 1,0, and a ledge from 1,0 down to 1,1. */
static const char FENCED[] =
    NATIVE "\"tiles\": [[0,0,0],[0,0,0]], \"barriers\": [[1,16,0],[0,64,0]]}";
static const char HEXAGONS[] = NATIVE "\"grid\": \"hex-odd-rows\", \"tile_width\": 8, "
                                      "\"tile_height\": 6, \"tiles\": [[0,0,0],[0,1,0],[0,0,0]]}";

static int write_maps(void **state)
{
    (void)state;
    write_scratch("maps/fenced.json", FENCED);
    write_scratch("maps/hexagons.json", HEXAGONS);
    write_scratch("maps/open.json", "[[0,0,0],[0,0,0]]");
    return 0;
}

TEST(a_barriers_compass_names_follow_the_y_axis)
{
    const char *check = "check @/maps/open.json 0,0";
    assert_contains(octway("%s S --barrier 0,0:e,s", check).out, "illegal: blocked");
    assert_contains(octway("%s N --barrier 0,0:N --set y=up", check).out, "illegal: blocked");
    assert_int_equal(octway("%s N --barrier 0,0:S --set y=up", check).code, 0);
    assert_int_equal(octway("%s S --barrier 0,0:all --ignore-barriers", check).code, 0);
    assert_int_equal(octway("%s S --barrier 0,0:all --barrier 0,0:none", check).code, 0);
    assert_string_equal(octway("reach @/maps/open.json 0,0 9 --barrier 0,0:all").out,
                        "0,0 0.000000\n");
}

TEST(a_wall_hides_unless_it_can_be_seen_through)
{
    assert_string_equal(octway("sight @/maps/fenced.json 0,0 2,0").out, "2,0 hidden\n");
    assert_string_equal(octway("sight @/maps/fenced.json 0,0 2,0 --see-through-barriers").out,
                        "2,0 visible\n");
}

TEST(a_patch_may_keep_blocked_cells)
{
    const char *show = "map show @/maps/hexagons.json --patch 0,0,3,3:0";
    assert_contains(octway("%s", show).out, "1  . . .\n");
    assert_contains(octway("%s:keep-blocked", show).out, "1  . # .\n");
}

TEST(a_bad_barrier_or_patch_is_refused)
{
    static const char *const flags[] = {
        "--barrier 1,1",       "--barrier 1,1:",
        "--barrier 1:N",       "--barrier 1,1:up",
        "--barrier 1,1:N2",    "--barrier 1,1,2,2:N",
        "--barrier 1,1:all,N", "--barrier 1,1:N:E",
        "--patch 1,1:1:keep",  "--patch 1,1:1:",
        "--patch 1,1:256",     "--patch 1,1:keep-blocked",
        "--patch 1,1",         "--patch 1,1:1:keep-blocked:",
    };
    for (size_t i = 0; i < OW_COUNT(flags); i++) {
        outcome run = octway("find @/maps/open.json 0,0 1,1 %s", flags[i]);
        assert_contains(run.err, "is not X,Y");
        assert_int_equal(run.code, 2);
    }
    outcome run = octway("find @/maps/hexagons.json 0,0 2,2 --size 2");
    assert_contains(run.err, "hexagons");
    assert_int_equal(run.code, 2);
}

TEST(pictures_are_the_same_through_a_server)
{
    static const char *const commands[][4] = {
        {"find", "fenced", "0,0 1,0 --draw --movement four", "0 S|G 4\n    v\n1 1 2 3\n"},
        {"map show", "fenced", "--barrier 0,0:none", "0 .>. .\n"},
        {"find", "hexagons", "0,0 1,2 --draw", "0 S . .\n1  1 # .\n2 . G .\n"},
        {"map info", "hexagons", "", "grid       hex-odd-rows\n"},
        {"map info", "fenced", "", "\nbarriers   3 cells\n"},
    };
    server s = start_server("@/maps");
    for (size_t i = 0; i < OW_COUNT(commands); i++) {
        const char *const *c = commands[i];
        assert_contains(octway("%s @/maps/%s.json %s", c[0], c[1], c[2]).out, c[3]);
        assert_contains(octway("%s %s %s --server %s", c[0], c[1], c[2], s.address).out, c[3]);
    }
    stop_server(&s);
}

TEST(map_info_tells_only_of_what_a_map_has)
{
    const char *info = octway("map info @/maps/open.json").out;
    require(!strstr(info, "\nbarriers") && !strstr(info, "\ngrid") && !strstr(info, "\nwarp"));
    write_scratch("inn.json",
                  NATIVE "\"tiles\": [[0,0]], \"areas\": [{\"name\": \"chest\", \"width\": 1, "
                         "\"height\": 1, \"properties\": [{\"name\": \"note\", \"value\": "
                         "\"a\\nbarriers\\u001b\"}]}], \"warps\": [{\"name\": \"up\", \"kind\": "
                         "\"stairs\", \"x\": 1, \"to_map\": \"loft\", \"to_x\": 3, \"cost\": 2}, "
                         "{\"to_map\": \"cellar\", \"to_area\": \"foot\"}]}");
    info = octway("map info @/inn.json").out;
    assert_contains(info, "area       0,0,1,1 \"chest\"\n  property \"note\" is \"a\\");
    assert_contains(info, "warp       1,0,1,1 \"up\", stairs, to \"loft\" at 3,0, cost 2\n"
                          "warp       0,0,1,1 \"\", to \"cellar\" at \"foot\", cost 0\n");
    require(!strstr(info, "\nbarriers") && !strchr(info, '\x1b'));
}

TEST(a_path_on_hexagons_keeps_its_grid)
{
    write_scratch("path.json", octway("find @/maps/hexagons.json 0,0 1,2 --json").out);
    assert_string_equal(octway("path convert @/path.json --to world").out,
                        "[[4,3],[8,9],[12,15]]\n");
    write_scratch("token", octway("path convert @/path.json --to token").out);
    assert_string_equal(octway("path convert @/token --to corners --map @/maps/hexagons.json").out,
                        "[[0,0],[1,2]]\n");
    assert_contains(octway("path check @/token --map @/maps/hexagons.json").out,
                    "3 points, 2 corners, from 0,0 to 1,2\nlegal: cost 2.000000");

    server s = start_server("maps/yard.json");
    char hash[OW_HASH_DIGITS + 1];
    snprintf(hash, sizeof hash, "%s",
             octway("map put @/maps/hexagons.json --server %s", s.address).out);
    assert_contains(octway("find %s 0,0 1,2 --json --server %s", hash, s.address).out,
                    "\"tiling\": \"hex-odd-rows\"");
    stop_server(&s);
}

TEST(a_case_keeps_its_barriers_and_shows_them_when_it_fails)
{
    write_scratch("case.json",
                  octway("find @/maps/open.json 0,0 1,0 --barrier 0,0:E,SE --json").out);
    assert_string_equal(octway("test @/case.json").out, "1 passed, 0 failed\n");
    assert_contains(octway("path check @/case.json --map @/maps/open.json --barrier 0,0:S").out,
                    "illegal: blocked");
    outcome run = octway("test @/case.json --map @/maps/hexagons.json");
    assert_contains(run.out, "0 S < G   .\n");
    assert_int_equal(run.code, 1);

    assert_int_equal(octway("test @/case.json --map @/maps/hexagons.json --update").code, 0);
    assert_contains(octway("path convert @/case.json").out, "\"tiling\": \"hex-odd-rows\"");
    assert_int_equal(octway("test @/case.json --update").code, 0);
    assert_null(strstr(octway("path convert @/case.json").out, "tiling"));
}

TEST(a_replay_follows_a_unit_from_hexagons_to_another_map)
{
    /* Rounding half of this step as on squares would put the unit in the wall at 1,1. */
    ow_walk slanting = {{{0, 1}, {1, 0}, 1, &(ow_move){ow_move_make(7, 1)}, 1},
                        .sequence = 1,
                        .speed = 10000,
                        .diagonal = OW_CELL_LENGTH};
    ow_walk standing = {{{2, 1}, {2, 1}}, .sequence = 2, .start_time = 200};
    recorder r = start_recorder("@/match.db");
    RECORD(&r, "m", {"orc", slanting, .map = "hexagons"}, {"orc", standing, .map = "fenced"});
    stop_recorder(&r);

    assert_string_equal(octway("replay @/match.db --at 50 --with-map").out,
                        "orc 0.5,0.5 on \"hexagons\"\n");
    assert_string_equal(octway("replay @/match.db --at 200 --with-map --json").out,
                        "{\"orc\": [2, 1, \"fenced\"]}\n");
    assert_string_equal(octway("replay @/match.db --at 50 --draw --maps @/maps").out,
                        "1 on \"hexagons\" at 50\ny 0 x\n0 . @ .\n1  . # .\n2 . . .\n");
    assert_string_equal(octway("replay @/match.db --at 200 --draw --maps @/maps").out,
                        "1 on \"fenced\" at 200\ny 0 x\n0 .|. .\n    v\n1 . . @\n");

    char *events = strdup(octway("replay @/match.db --export").out);
    write_scratch_bytes("event", events, strcspn(events, "\n"));
    free(events);
    assert_string_equal(octway("path convert @/event --to world --map @/maps/hexagons.json").out,
                        "[[8,9],[12,3]]\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_barriers_compass_names_follow_the_y_axis),
        cmocka_unit_test(a_wall_hides_unless_it_can_be_seen_through),
        cmocka_unit_test(a_patch_may_keep_blocked_cells),
        cmocka_unit_test(a_bad_barrier_or_patch_is_refused),
        cmocka_unit_test(pictures_are_the_same_through_a_server),
        cmocka_unit_test(map_info_tells_only_of_what_a_map_has),
        cmocka_unit_test(a_path_on_hexagons_keeps_its_grid),
        cmocka_unit_test(a_case_keeps_its_barriers_and_shows_them_when_it_fails),
        cmocka_unit_test(a_replay_follows_a_unit_from_hexagons_to_another_map),
    };
    return cmocka_run_group_tests(tests, write_maps, NULL);
}
