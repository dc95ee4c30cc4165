/* One-way sides, ledges and fences, from each format that has them. */
#include "path/grid.h"
#include "support/check.h"
#include "support/process.h"
#include "support/tmx.h"

#define MAP_3X3(attributes, body) \
    "<map width='3' height='3' tilewidth='16' tileheight='16' " attributes ">" body "</map>"
#define LAYER_3X3(name, gids) \
    "<layer name='" name "' width='3' height='3'><data encoding='csv'>" gids "</data></layer>"
#define IN_THE_MIDDLE(gid) LAYER_3X3("Ground", "0,0,0,0," gid ",0,0,0,0")
#define TILE_WITH(property) TILESET("<tile id='0'>" PROPERTY(property, "true") "</tile>")
#define POLYLINE(points) "<object x='0' y='0'><polyline points='" points "'/></object>"
#define HEXAGONS(axis) "orientation='hexagonal' hexsidelength='8' staggeraxis='" axis "'"

/* Compares the barred steps with a list such as "0,1:E,SE 2,1:W", and releases the map. */
static void assert_barred(ow_map *map, const char *expected)
{
    static const char *const names[] = {"E", "SE", "S", "SW", "W", "NW", "N", "NE"};
    const ow_map_data *data = ow_map_contents(map);
    ow_buffer listed = {0};
    for (uint32_t i = 0; data->barriers && i < data->width * data->height; i++) {
        unsigned set = data->barriers[i];
        if (set)
            ow_buffer_print(&listed, "%s%u,%u:", listed.count ? " " : "", i % data->width,
                            i / data->width);
        for (unsigned d = 0; d < 8; d++) {
            if (set >> d & 1)
                ow_buffer_print(&listed, "%s%s", names[d], set >> d > 1 ? "," : "");
        }
    }
    assert_string_equal(ow_buffer_text(&listed), expected);
    ow_buffer_free(&listed);
    ow_map_release(map);
}

TEST(grid_engine_bars_entering_from_a_side)
{
    assert_barred(tmx(MAP_3X3("", TILE_WITH("ge_collide_left") IN_THE_MIDDLE("1")), ""), "0,1:E");
    assert_barred(tmx(MAP_3X3("", TILE_WITH("ge_collide_down") IN_THE_MIDDLE("1")), ""), "1,2:N");
    const char *corner = MAP_3X3("", TILE_WITH("ge_collide_up-right") IN_THE_MIDDLE("1"));
    assert_barred(tmx(corner, ""), "2,0:SW");
    assert_barred(tmx(corner, "y=up"), "2,2:NW");
    assert_barred(tmx(corner, "barriers=no"), "");
    assert_barred(tmx(corner, "ignore=property:ge_collide_up-right"), "");
}

TEST(flipping_a_tile_does_not_move_its_closed_side)
{
    assert_barred(tmx(MAP_3X3("", TILE_WITH("ge_collide_left") IN_THE_MIDDLE("2147483649")), ""),
                  "0,1:E");
}

TEST(a_mark_that_bars_nothing_changes_no_hash)
{
    ow_map *plain = read_text("m.json", "[[0, 0, 1, 0]]", "");
    ow_map *marked = tmx(
        MAP(TILE_WITH("ge_collide_left") LAYER("Ground", "1,0,1,0") LAYER("Collision", "0,0,2,0")),
        "");
    assert_string_equal(ow_map_hash(marked), ow_map_hash(plain));
    ow_map_release(plain);
    ow_map_release(marked);
}

TEST(the_sides_of_a_hexagon_are_those_that_face_that_way)
{
    assert_barred(tmx(MAP_3X3(HEXAGONS("y"), TILE_WITH("ge_collide_up") IN_THE_MIDDLE("1")), ""),
                  "1,0:S 2,0:SW");
    assert_barred(
        tmx(MAP_3X3(HEXAGONS("x"), TILE_WITH("ge_collide_up-left") IN_THE_MIDDLE("1")), ""),
        "0,1:E");
}

TEST(rpg_maker_closes_a_side_both_ways)
{
    write_scratch("Tilesets.json", "[null, {'flags': [16, 0, 4, 15]}]");
    const char *text = "{'width': 3, 'height': 1, 'tilesetId': 1, 'data': [2,1,3, 0,0,0, 0,0,0, "
                       "0,0,0, 0,0,0, 0,0,0]}";
    assert_barred(read_text(scratch("Map001.json").text, text, ""), "0,0:E 1,0:W");
    assert_tiles(read_text(scratch("Map001.json").text, text, ""), "..#");
    assert_barred(read_text(scratch("Map001.json").text, text, "barriers=no"), "");
}

#define LEDGE_DOWN "0,0:SE 2,0:SW 0,1:E 1,1:E,SE,SW,W,NW,N,NE 2,1:W 0,2:NE 1,2:N 2,2:NW"

TEST(a_ledge_is_crossed_only_in_its_direction)
{
    const char *tiles =
        MAP_3X3("", TILESET("<tile id='0' class='Cliff'>" PROPERTY("solid", "true") "</tile>")
                        IN_THE_MIDDLE("1"));
    static const char *const settings[] = {"ledges=Ground:down", "ledges=class:Cliff:down",
                                           "ledges=property:solid:DOWN",
                                           "ledges=Ground:up,class:Cliff:down"};
    for (size_t i = 0; i < OW_COUNT(settings); i++) {
        assert_barred(tmx(tiles, settings[i]), LEDGE_DOWN);
        assert_tiles(tmx(tiles, settings[i]), "... ... ...");
    }
    assert_barred(tmx(MAP_3X3("", OBJECTS("<object x='16' y='16' width='16' height='16'/>")),
                      "ledges=Collision:down"),
                  LEDGE_DOWN);
    assert_barred(tmx(MAP_3X3(HEXAGONS("y"), IN_THE_MIDDLE("1")), "ledges=Ground:down"),
                  "0,1:E 1,1:E,W,N,NE 2,1:W 1,2:N 2,2:NW");
}

TEST(a_value_or_a_character_can_be_a_ledge)
{
    assert_barred(read_text("m.txt", "...\n.v.\n...\n", "ledges=v:down"), LEDGE_DOWN);
    assert_barred(read_text("m.csv", "# octway: ledges=7:right\n0,7,0\n", ""), "1,0:W 2,0:W");
    assert_barred(read_text("m.csv", "0\n7\n0\n", "ledges=7:down y=up"), "0,0:S 0,1:S");
    assert_barred(read_text("m.json", "[[0], [7], [0]]", "ledges=7:down y=up"), "0,0:S 0,1:S");
    assert_barred(
        read_text("m.ldtkl",
                  "{'layerInstances': [{'__identifier': 'Walls', '__type': 'IntGrid', '__cWid': 4,"
                  "'__cHei': 1, '__gridSize': 16, 'intGridCsv': [0, 2, 0, 1]}]}",
                  "ledges=2:left"),
        "0,0:E 1,0:E");
    ow_map *map = read_text("m.json", "[[0, 2, 0]]", "ledges=2:left cost=2:3");
    assert_close(ow_map_contents(map)->tiles[1].cost, 3);
    assert_barred(map, "0,0:E 1,0:E");
}

TEST(a_fence_bars_the_steps_that_cross_it)
{
    assert_barred(tmx(MAP(OBJECTS(POLYLINE("32,0 32,16"))), "fences=Collision"), "1,0:E 2,0:W");
    assert_barred(
        tmx(MAP(OBJECTS("<object x='13' y='0' width='2' height='16'/>")), "fences=Collision"),
        "0,0:E 1,0:W");
    assert_barred(tmx(MAP_3X3("", OBJECTS(POLYLINE("0,16 32,16"))), "fences=Collision"),
                  "0,0:SE,S 1,0:S,SW 0,1:N,NE 1,1:NW,N");
    assert_barred(tmx(MAP(OBJECTS(POLYLINE("24,-9e9 24,9e9"))), "fences=Collision"), "0,0:E 1,0:W");
    assert_barred(
        tmx(MAP_3X3(HEXAGONS("y"), OBJECTS(POLYLINE("16,4 16,12 8,16"))), "fences=Collision"),
        "0,0:E,S 1,0:W 0,1:N");
}

TEST(a_fence_through_centres_and_corners_has_no_gap)
{
    static const char *const axes[] = {"", HEXAGONS("x"), HEXAGONS("y")};
    for (size_t i = 0; i < OW_COUNT(axes); i++) {
        char text[512];
        snprintf(text, sizeof text,
                 MAP_3X3("%s", OBJECTS(POLYLINE("-16,-16 8,8 16,16 24,24 99,99"))), axes[i]);
        ow_map *map = tmx(text, "fences=Collision");
        const ow_map_data *data = ow_map_contents(map);
        bool reached[3][3] = {[0][2] = true};
        for (int step = 0; step < 9 * 9 * 8; step++) {
            ow_cell from = {step / 8 % 3, step / 24 % 3},
                    to = ow_cell_advance(from, (unsigned)step % 8, 1);
            if (reached[from.y][from.x] && ow_map_is_free(map, to) &&
                ow_directions_have(ow_grid_sides(data->geometry.grid, from) &
                                       ~data->barriers[from.y * 3 + from.x],
                                   (unsigned)step % 8))
                reached[to.y][to.x] = true;
        }
        assert_true(reached[1][2]);
        assert_false(reached[2][0]);
        ow_map_release(map);
    }
}

TEST(the_thick_shapes_of_a_fence_still_block_and_its_doors_stay_open)
{
    const char *text = MAP(OBJECTS("<object x='0' y='0' width='16' height='16'/>"
                                   "<object class='door' x='47' y='0' width='2' height='16'/>"));
    assert_tiles(tmx(text, "fences=Collision"), "#...");
    assert_barred(tmx(text, "fences=Collision"), "");
    assert_barred(tmx(text, "fences=Collision layer=Collision"), "");
}

TEST(a_tile_is_a_fence_by_its_shapes_which_flip)
{
    const char *text = MAP(
        TILESET("<tile id='0'><objectgroup><object width='2' height='16'/></objectgroup></tile>")
            LAYER("Rails", "0,1,2147483649,0"));
    assert_barred(tmx(text, "fences=Rails"), "0,0:E 1,0:W 2,0:E 3,0:W");
    assert_barred(tmx(text, "fences=shapes:Rails"), "0,0:E 1,0:W 2,0:E 3,0:W");
    assert_barred(tmx(text, "fences=Rails blocked=5"), "0,0:E 1,0:W 2,0:E 3,0:W");
    assert_tiles(tmx(text, "fences=Rails"), "....");
}

TEST(a_box_of_no_width_is_a_fence)
{
    const char *text = MAP(OBJECTS("<object x='32' y='0' height='16'/>"));
    assert_barred(tmx(text, "fences=Collision"), "1,0:E 2,0:W");
}

TEST(a_polyline_in_doubt_suggests_a_fence)
{
    assert_tmx_refused(MAP(OBJECTS(POLYLINE("32,0 32,16"))), "", OW_AMBIGUOUS,
                       "fences=layer:Collision");
}

TEST(the_notes_say_what_made_barriers_and_do_not_miss_walls)
{
    write_scratch("side.tmx", MAP(TILE_WITH("ge_collide_left") LAYER("Ground", "0,1,0,0")));
    outcome run = octway("map info @/side.tmx --set shapes=no --set ledges=Cliffs:up");
    assert_contains(run.out, "one-way sides come from property \"ge_collide_left\"");
    assert_contains(run.out, "passed over ledges=Cliffs");
    assert_null(strstr(run.out, "no cell blocks"));
    assert_null(strstr(run.err, "no cell blocks"));
    assert_contains(octway("map convert @/side.tmx --to json").err, "barriers");
}

TEST(bad_options_are_refused)
{
    const char *text = MAP(LAYER("Collision", "1,0,0,0"));
    assert_tmx_refused(text, "ledges=Ground", OW_OPTION, "NAME:down");
    assert_tmx_refused(text, "ledges=Ground:north", OW_OPTION, "NAME:down");
    assert_tmx_refused(text, "barriers=maybe", OW_OPTION, "yes|no");
    assert_text_refused("m.json", "[[0, 1]]", "ledges=cliff:down", OW_OPTION,
                        "ledges=cliff:down: expected");
    assert_text_refused("m.txt", ".#\n", "ledges=vv:down", OW_OPTION, "ledges=vv:down: expected");
    ow_buffer many = with_repeats("fences=%sa", "a,", 64);
    assert_tmx_refused(text, ow_buffer_text(&many), OW_TOO_LARGE, "at most 64");
    ow_buffer_free(&many);
}

TEST(a_fence_along_any_edge_of_a_map_holds_in_its_world)
{
    static const char *const places[] = {"'x': 64", "'x': -64", "'y': 16", "'y': -16"};
    write_scratch("pen/a.tmx", MAP(OBJECTS(POLYLINE("0,0 64,0 64,16 0,16 0,0"))));
    write_scratch("pen/b.tmx", MAP(LAYER("Collision", "0,0,0,0")));
    for (size_t i = 0; i < OW_COUNT(places); i++) {
        char world[100];
        snprintf(world, sizeof world,
                 "{'maps': [{'fileName': 'a.tmx'}, {'fileName': 'b.tmx', %s}]}", places[i]);
        write_scratch("pen/all.world", world);
        assert_contains(octway("travel @/pen a@0,0 b@0,0 --set lines=ignore").out, "cost");
        assert_contains(octway("travel @/pen a@0,0 b@0,0 --set fences=Collision").out,
                        "unreachable");
        assert_contains(octway("travel @/pen b@0,0 a@0,0 --set fences=Collision").out,
                        "unreachable");
    }
}

TEST(barriers_on_the_edge_of_a_map_hold_in_its_world)
{
    write_scratch("land/all.world",
                  "{'maps': [{'fileName': 'a.tmx'}, {'fileName': 'b.tmx', 'y': 16}]}");
    write_scratch("land/a.tmx", MAP(LAYER("Collision", "0,1,1,1")));
    write_scratch("land/b.tmx", MAP(TILE_WITH("ge_collide_up") LAYER("Ground", "1,0,0,0")));
    assert_contains(octway("travel @/land b@0,0 a@0,0").out, "cost 1");
    assert_contains(octway("travel @/land a@0,0 b@0,0").out, "unreachable");
    assert_contains(octway("travel @/land a@0,0 b@0,0 --set barriers=no").out, "cost 1");

    write_scratch("copy/a.json", octway("map convert @/land/a.tmx --to octway").out);
    write_scratch("copy/b.json", octway("map convert @/land/b.tmx --to octway").out);
    assert_contains(octway("travel @/copy b@0,0 a@0,0").out, "cost 1");
    assert_contains(octway("travel @/copy a@0,0 b@0,0").out, "unreachable");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(grid_engine_bars_entering_from_a_side),
        cmocka_unit_test(flipping_a_tile_does_not_move_its_closed_side),
        cmocka_unit_test(a_mark_that_bars_nothing_changes_no_hash),
        cmocka_unit_test(the_sides_of_a_hexagon_are_those_that_face_that_way),
        cmocka_unit_test(rpg_maker_closes_a_side_both_ways),
        cmocka_unit_test(a_ledge_is_crossed_only_in_its_direction),
        cmocka_unit_test(a_value_or_a_character_can_be_a_ledge),
        cmocka_unit_test(a_fence_bars_the_steps_that_cross_it),
        cmocka_unit_test(a_fence_through_centres_and_corners_has_no_gap),
        cmocka_unit_test(the_thick_shapes_of_a_fence_still_block_and_its_doors_stay_open),
        cmocka_unit_test(a_tile_is_a_fence_by_its_shapes_which_flip),
        cmocka_unit_test(a_box_of_no_width_is_a_fence),
        cmocka_unit_test(a_polyline_in_doubt_suggests_a_fence),
        cmocka_unit_test(the_notes_say_what_made_barriers_and_do_not_miss_walls),
        cmocka_unit_test(bad_options_are_refused),
        cmocka_unit_test(a_fence_along_any_edge_of_a_map_holds_in_its_world),
        cmocka_unit_test(barriers_on_the_edge_of_a_map_hold_in_its_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
