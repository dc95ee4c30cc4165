/* Moving AI maps. */
#include "support/check.h"
#include "support/finding.h"
#include "support/loading.h"

#define HEADER "type octile\nheight 2\nwidth 4\nmap\n"

static ow_map *grid(const char *text, const char *settings)
{
    return read_text("m.map", text, settings);
}

TEST(swamp_and_water_are_tiles_of_their_own)
{
    ow_map *map = grid(HEADER ".G@O\nTSW.\n", "");
    assert_true(ow_map_is_free(map, (ow_cell){1, 1}));
    assert_false(ow_map_is_free(map, (ow_cell){2, 1}));
    assert_string_equal(ow_map_contents(map)->tiles[3].name, "W");
    assert_tiles(map, "..## #23.");
}

TEST(line_ends_and_blank_lines_do_not_matter)
{
    assert_tiles(grid("\r\ntype octile\r\nheight 2 \r\nwidth  4\r\nmap\r\n.@..\r\n...@", ""),
                 ".#.. ...#");
    assert_tiles(grid(HEADER ".@..  \n...@\t\n\n \n", ""), ".#.. ...#");
}

TEST(the_hash_does_not_depend_on_the_format)
{
    ow_map *drawn = grid(HEADER ".@..\n...T\n", "");
    ow_map *table = read_text("t.lua", "{{0,1,0,0},{0,0,0,1}}", "");
    assert_string_equal(ow_map_hash(drawn), ow_map_hash(table));
    ow_map_release(drawn);
    ow_map_release(table);
}

TEST(options_take_characters)
{
    ow_map *map = grid(HEADER ".~\xc2\xb7@\nTSW.\n", "free=.W\xc2\xb7 cost=~:2.5,S:4");
    const ow_tile *tiles = ow_map_contents(map)->tiles;
    assert_close(tiles[2].cost, 4);
    assert_false(tiles[3].blocked);
    assert_close(tiles[4].cost, 2.5);
    assert_tiles(map, ".4.# #23.");
}

TEST(with_y_up_the_last_row_is_row_0)
{
    assert_tiles(grid(HEADER ".@..\n...@\n", "y=up"), "...# .#..");
}

TEST(a_bad_map_names_its_line_and_cause)
{
    assert_text_refused("m.map", HEADER "....\n...\n", "", OW_SHAPE, "line 6: the row has 3 cells");
    assert_text_refused("m.map", HEADER ".....\n....\n", "", OW_SHAPE, "line 5: the row has 5");
    assert_text_refused("m.map", HEADER "....\n", "", OW_SHAPE, "ends after 1 of 2 rows");
    assert_text_refused("m.map", HEADER "....\n....\n....\n", "", OW_SHAPE, "line 7");
    assert_text_refused("m.map", HEADER "....\n..?.\n", "", OW_AMBIGUOUS, "\"?\" in column 3");
    assert_text_refused("m.map", "type octile\nwidth 4\nheight 2\n", "", OW_SYNTAX,
                        "line 2: expected \"height\"");
    assert_text_refused("m.map", "type octile\nheight 4294967297\nwidth 4294967297\nmap\n", "",
                        OW_TOO_LARGE, "past the limit");
}

TEST(a_tile_may_be_named)
{
    ow_map *map = read_text("m.map", "type octile\nheight 1\nwidth 3\nmap\n.W.\n", "");
    ow_find boat = {.world = {map}, .agent = {.tiles = &(ow_tile){.name = "w"}, .tile_count = 1}};
    ow_route route;
    assert_ok(try_route(boat, (ow_cell){0, 0}, (ow_goal){2, 0}, &route, &error));
    assert_string_equal(moves_of(route), "E2");
    assert_int_equal(route.algorithm, OW_JPS);
    boat.agent.tiles = &(ow_tile){.name = "lava"};
    assert_refused(try_route(boat, (ow_cell){0}, (ow_goal){0}, &route, &error), OW_INVALID,
                   "agent.tiles[0].name");
    ow_map_release(map);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(swamp_and_water_are_tiles_of_their_own),
        cmocka_unit_test(line_ends_and_blank_lines_do_not_matter),
        cmocka_unit_test(the_hash_does_not_depend_on_the_format),
        cmocka_unit_test(options_take_characters),
        cmocka_unit_test(with_y_up_the_last_row_is_row_0),
        cmocka_unit_test(a_bad_map_names_its_line_and_cause),
        cmocka_unit_test(a_tile_may_be_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
