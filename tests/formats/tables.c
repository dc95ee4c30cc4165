/* Bare tables in JSON, Lua and Python, and the options that apply to them. */
#include "support/check.h"
#include "support/finding.h"
#include "support/loading.h"
#include "support/maps.h"

static ow_map *table(const char *text, const char *settings)
{
    return read_text("t.json", text, settings);
}

static void assert_table_refused(const char *text, const char *settings, ow_status cause,
                                 const char *part)
{
    assert_text_refused("t.json", text, settings, cause, part);
}

TEST(every_way_of_writing_a_table_reads_the_same)
{
    static const char *const texts[] = {
        "[[0,1,0],[0,0,1]]",
        "// exported\n[ /* first */ [0, 1, 0,], [0.0, 0, 1.0], ]\n",
        "\xef\xbb\xbf[\r\n[0,1,0], // one\r\n[0,0,1]\r\n]",
        "# old Mac\r[[0,1,0],\r[0,0,1]]",
        "{\"name\": \"a \\\"]\\\" \\ud83d\\ude00\", \"on\": true, \"tiles\": [[0,1,0],[0,0,1]]}",
        "return {{0,1,0};{0,0,0x1};}",
        "--[==[ ]] \xb5\xd8 ]==]\nlocal tiles = {{0,1,0}, --[[ x ]] {0,0,1}}; return tiles",
        "return {[2] = {[0]=0, [2]=1, [1]=0}, [1] = {0,1,0}}",
        "map = {width = 3, ['tiles'] = {{0,1,0},{0,0,1}}, layers = {}, next = nil}",
        "TILES = ((0, 1, 0), (0, 0, 1),)  # tuples",
        "{1: [0, 0, 1], 0: [0, 1, 0]}",
        "{'tiles': [[0,1,0],[0,0,1]], 'dark': False, 'music': None}",
    };
    for (size_t i = 0; i < OW_COUNT(texts); i++)
        assert_tiles(table(texts[i], ""), ".#. ..#");
}

TEST(utf16_is_read_in_either_byte_order)
{
    static const char text[] = "[[0,1],[1,0]]";
    for (int big_endian = 0; big_endian < 2; big_endian++) {
        ow_buffer wide = as_utf16(text, big_endian);
        ow_map *map = NULL;
        assert_ok(try_reading("t.json", wide.items, wide.count, "", &map, &error));
        assert_tiles(map, ".# #.");
        assert_refused(try_reading("t.json", wide.items + 2, wide.count - 2, "", &map, &error),
                       OW_SYNTAX, "UTF-16 with no byte order mark");
        ow_buffer_free(&wide);
    }
}

TEST(a_bad_table_names_its_line_and_cause)
{
    assert_table_refused("[[0,0],\n[0]]", "", OW_SHAPE,
                         "line 2: row 1 has 1 cells, but row 0 has 2");
    assert_table_refused("[0,1,0]", "", OW_SHAPE, "one list of 3 numbers");
    assert_table_refused("[]", "", OW_SHAPE, "no rows");
    assert_table_refused("[[],[]]", "", OW_SHAPE, "row 0 is empty");
    assert_table_refused("[[[0]]]", "", OW_SHAPE, "cell 0,0 is a list");
    assert_table_refused("{[1]={0},\n[3]={0}}", "", OW_SHAPE, "line 2: key 3");
    assert_table_refused("[[0,\n\n1.5]]", "", OW_VALUE, "line 3: cell 1,0 is 1.5");
    assert_table_refused("[[0,\"1\"]]", "", OW_VALUE, "is text");
    assert_table_refused("[[0,1],\n[0,", "", OW_SYNTAX,
                         "line 2: expected a value, but the file ends");
    assert_table_refused("[[0 1]]", "", OW_SYNTAX, "expected a comma or ], found \"1]]\"");
    assert_table_refused("[[0,,1]]", "", OW_SYNTAX, "expected a value");
    assert_table_refused("[[0,1)]", "", OW_SYNTAX, "expected a comma or ]");
    assert_table_refused("{{0}, [2]={0}}", "", OW_SYNTAX, "do not mix");
    assert_table_refused("t = {}\ntable.insert(t, {0})", "", OW_SYNTAX, "line 2");
    assert_table_refused("[[0]]\n/* open", "", OW_SYNTAX, "line 2: a comment");
    assert_table_refused("[[0 /* open", "", OW_SYNTAX, "a comment");
    assert_table_refused("{\"a\\", "", OW_SYNTAX, "a string");
    assert_table_refused("{\"a\\u12\": 1}", "", OW_SYNTAX, "bad escape");
    assert_table_refused("", "", OW_SYNTAX, "the file ends");
    assert_table_refused("{\"volume\": 3}", "", OW_NOT_A_MAP, "an object");
    assert_table_refused("[[1,1]]", "", OW_ALL_BLOCKED, "blocked= or free=");
}

TEST(input_past_a_limit_is_refused)
{
    assert_too_large("t.json", with_repeats("%s", "[", 100000), "nested");
    assert_too_large("t.json", with_repeats("[[%s]]", "0,", OW_MAX_SIDE + 1), "32769 x 1");
    ow_map *map = NULL;
    assert_refused(try_reading("t.json", "never read", (1 << 30) + 1, "", &map, &error),
                   OW_TOO_LARGE, "1 GiB");
}

TEST(values_that_look_like_tile_ids_are_ambiguous)
{
    assert_table_refused("[[-1,0,0]]", "", OW_AMBIGUOUS, "-1 (1 cells), 0 (2 cells)");
    assert_table_refused("[[1,2]]", "", OW_AMBIGUOUS, "there is no 0");
    assert_table_refused("[[0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,999]]", "", OW_AMBIGUOUS,
                         "over 16");
    assert_tiles(table("[[0,1,2,300]]", ""), ".#2#");
    assert_tiles(table("[[-1,0,7]]", "free=-1"), ".#7");
}

TEST(blocked_and_free_choose_the_walls)
{
    ow_map *map = table("[[0,1,2,5,900]]", "FREE=1,4..1000");
    assert_false(ow_map_is_free(map, (ow_cell){2, 0}));
    assert_true(ow_map_is_free(map, (ow_cell){3, 0}));
    assert_tiles(map, "#.25.");
    assert_tiles(table("[[0,1,-3]]", "blocked=1 blocked=-5..0"), "#.#");
    assert_tiles(table("[[300,400,500,600,700]]", "blocked=700,350..360,301..500,310..320"),
                 ".##.#");
}

TEST(cost_makes_values_into_terrain)
{
    ow_map *map = table("[[0,1,2,300,4]]", "cost=2:1.5,300:0.25,4:blocked");
    const ow_tile *tiles = ow_map_contents(map)->tiles;
    assert_close(tiles[2].cost, 1.5);
    assert_close(tiles[3].cost, 0.25);
    assert_string_equal(tiles[3].name, "300");
    assert_true(tiles[4].blocked);
    assert_tiles(map, ".#234");
}

TEST(options_place_the_map_in_the_world)
{
    ow_map *map = table("[[0,1],[0,0]]", "y=up pixels=64x32 origin=-5,2.5 diagonal=1.4");
    const ow_map_data *data = ow_map_contents(map);
    assert_close(data->geometry.tile_width, 32);
    assert_close(data->geometry.tile_height, 16);
    assert_close(data->geometry.origin_x, -5);
    assert_close(data->geometry.origin_y, 2.5);
    assert_close(data->diagonal_cost, 1.4);
    assert_int_equal(data->geometry.y_axis, OW_Y_UP);
    assert_tiles(map, ".# ..");
    assert_table_refused("[[0,0,0]]", "pixels=100x10", OW_SHAPE, "do not divide evenly");
}

TEST(the_callers_options_override_the_files_and_their_opposites)
{
    const char *text = "{'octway': 'blocked=1 pixels=30x10 cost=2:3', 'tiles': [[0,1,2]]}";
    assert_tiles(table(text, ""), ".#2");
    ow_map *map = table(text, "free=1 tile_size=4 cost=2:5");
    assert_close(ow_map_contents(map)->geometry.tile_width, 4);
    assert_close(ow_map_contents(map)->tiles[2].cost, 5);
    assert_tiles(map, "#.2");
    assert_table_refused("{'octway': 'blocked=1 free=0', 'tiles': [[0]]}", "", OW_OPTION,
                         "not both");
}

TEST(a_bad_option_is_refused_by_name)
{
    static const char *const settings[] = {
        "colour=red", "blocked",    "blocked=",    "blocked=x",    "free=9..1",
        "diagonal=0", "diagonal=3", "y=sideways",  "tile_size=-1", "origin=1",
        "cost=2",     "cost=2:0",   "cost=2:1001", "cost=mud:2",   "pixels=wide",
    };
    for (size_t i = 0; i < OW_COUNT(settings); i++)
        assert_table_refused("[[0]]", settings[i], OW_OPTION, settings[i]);
    assert_table_refused("[[0]]", "blocked=1 free=0", OW_OPTION, "not both");
}

TEST(generated_tables_load_back_cell_for_cell)
{
    ow_random random = {3};
    for (int round = 0; round < 10; round++) {
        ow_map *made = map_generated(NOISE, 1 + 250 * round, 3, true, &random);
        ow_buffer json = map_as_json(made);
        ow_map *loaded = table(ow_buffer_text(&json), "");
        const ow_map_data *data = ow_map_contents(made);
        assert_int_equal(ow_map_contents(loaded)->width, data->width);
        assert_memory_equal(ow_map_contents(loaded)->cells, data->cells, data->width * 3);
        ow_map_release(made);
        ow_map_release(loaded);
        ow_buffer_free(&json);
    }
}

TEST(a_long_path_on_a_large_table_is_right)
{
    ow_random random = {6};
    ow_map *made = map_generated(ROOMS, 2000, 2000, false, &random);
    ow_buffer json = map_as_json(made);
    ow_map *map = read_text("large.json", ow_buffer_text(&json), "");
    ow_route route =
        route_between((ow_find){.world = {map}}, (ow_cell){0, 0}, (ow_goal){1992, 1992});
    assert_true(route.path.steps > 2000);
    ow_buffer_free(&json);
    ow_map_release(made);
    ow_map_release(map);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_way_of_writing_a_table_reads_the_same),
        cmocka_unit_test(utf16_is_read_in_either_byte_order),
        cmocka_unit_test(a_bad_table_names_its_line_and_cause),
        cmocka_unit_test(input_past_a_limit_is_refused),
        cmocka_unit_test(values_that_look_like_tile_ids_are_ambiguous),
        cmocka_unit_test(blocked_and_free_choose_the_walls),
        cmocka_unit_test(cost_makes_values_into_terrain),
        cmocka_unit_test(options_place_the_map_in_the_world),
        cmocka_unit_test(the_callers_options_override_the_files_and_their_opposites),
        cmocka_unit_test(a_bad_option_is_refused_by_name),
        cmocka_unit_test(generated_tables_load_back_cell_for_cell),
        cmocka_unit_test(a_long_path_on_a_large_table_is_right),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
