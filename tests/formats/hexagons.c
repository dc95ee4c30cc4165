/* Hexagonal maps: their staggering, where their cells lie, and what lands on which. */
#include "formats/write/map.h"
#include "support/check.h"
#include "support/tmx.h"

/* Rows are 24 pixels apart, and the centre of cell 0,0 is at 16,16. */
#define HEX_MAP(attributes, body)                                                       \
    "<map orientation='hexagonal' width='3' height='3' tilewidth='32' tileheight='32' " \
    "hexsidelength='16' " attributes ">" body "</map>"
#define NO_WALLS "<objectgroup name='Collision'/>"
#define PLACE(attributes) NO_WALLS "<objectgroup><object name='a' " attributes "/></objectgroup>"

static void assert_centre(const ow_map *map, ow_cell cell, double x, double y)
{
    ow_position at =
        ow_cell_to_world(&ow_map_contents(map)->geometry, OW_ANCHOR_CENTER, cell.x, cell.y);
    assert_close(at.x, x);
    assert_close(at.y, y);
}

static void assert_grid(ow_map *map, ow_grid grid)
{
    assert_int_equal(ow_map_contents(map)->geometry.grid, grid);
    ow_map_release(map);
}

TEST(each_staggering_has_its_centres_where_tiled_draws_them)
{
    static const struct {
        const char *text;
        ow_grid grid;
        ow_position centre; /* of cell 1,1 */
    } cases[] = {
        {HEX_MAP("staggeraxis='y' staggerindex='odd'", NO_WALLS), OW_GRID_HEX_ODD_ROWS, {64, 40}},
        {HEX_MAP("staggeraxis='y' staggerindex='even'", NO_WALLS), OW_GRID_HEX_EVEN_ROWS, {48, 40}},
        {HEX_MAP("staggeraxis='x' staggerindex='odd'", NO_WALLS),
         OW_GRID_HEX_ODD_COLUMNS,
         {40, 64}},
        {"return {orientation = 'hexagonal', width = 3, height = 3, tilewidth = 32, tileheight = "
         "32,"
         "hexsidelength = 16, staggeraxis = 'x', staggerindex = 'even',"
         "layers = {{type = 'objectgroup', name = 'Collision'}}}",
         OW_GRID_HEX_EVEN_COLUMNS,
         {40, 48}},
    };
    for (size_t i = 0; i < OW_COUNT(cases); i++) {
        ow_map *map = tmx(cases[i].text, "");
        assert_centre(map, (ow_cell){1, 1}, cases[i].centre.x, cases[i].centre.y);
        assert_grid(map, cases[i].grid);
    }
}

TEST(cropping_an_infinite_map_may_change_the_parity)
{
    ow_map *map = tmx(HEX_MAP("infinite='1'",
                              "<layer name='Ground'><data encoding='csv'><chunk x='-2' y='-3' "
                              "width='2' height='2'>1,1,1,1</chunk></data></layer>" OBJECTS(
                                  "<object x='-44' y='-68' width='24' height='24'/>")),
                      "");
    assert_cell(ow_map_contents(map)->placement.first, -2, -3);
    assert_centre(map, (ow_cell){0, 0}, -32, -56);
    assert_int_equal(ow_map_contents(map)->geometry.grid, OW_GRID_HEX_EVEN_ROWS);
    assert_tiles(map, "#. ..");
}

TEST(reversed_rows_keep_their_neighbours)
{
    assert_grid(read_text("m.txt", ".#\n..\n..\n", "grid=hex-odd-rows y=up"), OW_GRID_HEX_ODD_ROWS);
    assert_grid(read_text("m.txt", ".#\n..\n", "grid=hex-odd-rows y=up"), OW_GRID_HEX_EVEN_ROWS);
    assert_grid(read_text("m.txt", ".#\n..\n..\n", "grid=hex-odd-columns y=up"),
                OW_GRID_HEX_EVEN_COLUMNS);
    assert_grid(read_text("m.json", "[[0, 1], [0, 0]]", "grid=hex-odd-rows y=up"),
                OW_GRID_HEX_ODD_ROWS);
    ow_map *map = tmx(HEX_MAP("staggeraxis='x'", NO_WALLS), "y=up");
    assert_centre(map, (ow_cell){1, 2}, 40, 112 - 32); /* from the bottom of the picture */
    ow_map_release(map);
}

TEST(a_table_that_is_written_keeps_its_grid)
{
    ow_map *map = read_text("m.txt", ".#\n..\n", "grid=hex-odd-rows y=up");
    ow_buffer json = {0}, csv = {0}, losses = {0};
    ow_write_map(&json, map, OW_AS_JSON);
    ow_write_map(&csv, map, OW_AS_CSV);
    ow_write_losses(&losses, map, OW_AS_ASCII);
    assert_grid(read_text("m.json", ow_buffer_text(&json), ""), OW_GRID_HEX_EVEN_ROWS);
    assert_grid(read_text("m.csv", ow_buffer_text(&csv), ""), OW_GRID_HEX_EVEN_ROWS);
    assert_contains(ow_buffer_text(&losses), "grid=hex-odd-rows");
    ow_buffer_free(&json);
    ow_buffer_free(&csv);
    ow_buffer_free(&losses);
    ow_map_release(map);
}

#define SHAPED(points, gids)                                      \
    "<tileset firstgid='1' tilewidth='32' tileheight='32'><tile " \
    "id='0'><objectgroup><object><polygon points='" points        \
    "'/></object></objectgroup></tile></tileset>"                 \
    "<layer name='Ground' width='3' height='3'><data encoding='csv'>" gids "</data></layer>"

TEST(a_shape_that_is_a_hexagon_covers_all_of_its_cell_and_nothing_else)
{
    static const char *const texts[] = {
        HEX_MAP("", SHAPED("16,0 32,8 32,24 16,32 0,24 0,8", "1,0,0,0,0,1,0,1,0")),
        HEX_MAP("staggeraxis='x' staggerindex='even'",
                SHAPED("0,16 8,0 24,0 32,16 24,32 8,32", "1,0,0,0,0,1,0,1,0")),
    };
    for (size_t i = 0; i < OW_COUNT(texts); i++) {
        assert_tiles(tmx(texts[i], "cover=100"), "#.. ..# .#.");
        assert_tiles(tmx(texts[i], "cover=1"), "#.. ..# .#.");
    }
}

TEST(a_tile_turns_by_sixty_degrees)
{
    /* The shape lies on the neighbour to the east. */
    assert_tiles(tmx(HEX_MAP("", SHAPED("36,4 60,4 60,28 36,28", "0,0,0,0,1,0,0,0,0")), ""),
                 "... ..# ...");
    assert_tiles(tmx(HEX_MAP("", SHAPED("36,4 60,4 60,28 36,28", "0,0,0,0,536870913,0,0,0,0")), ""),
                 "... ... ..#");
    assert_tiles(tmx(HEX_MAP("", SHAPED("36,4 60,4 60,28 36,28", "0,0,0,0,268435457,0,0,0,0")), ""),
                 "... ... .#.");
}

TEST(thin_walls_lines_and_offsets_land_on_their_hexagons)
{
    assert_tiles(tmx(HEX_MAP("", OBJECTS("<object x='16' y='21' width='8' height='3'/>")), ""),
                 "#.. ... ...");
    assert_tiles(
        tmx(HEX_MAP("", OBJECTS("<object x='16' y='16'><polyline points='0,0 32,48'/></object>")),
            "lines=block"),
        "#.. #.. .#.");
    assert_tiles(
        tmx(HEX_MAP("", "<layer name='Collision' width='3' height='3' offsetx='16' offsety='24'>"
                        "<data encoding='csv'>1,0,0,1,0,0,0,0,1</data></layer>"),
            ""),
        "... #.. .#.");
}

TEST(an_area_has_the_cells_whose_centres_it_holds)
{
    static const struct {
        const char *text;
        ow_area area;
    } cases[] = {
        {HEX_MAP("", PLACE("x='48' y='24' width='32' height='32'")), {.x = 1, 1, 1, 1}},
        {HEX_MAP("", PLACE("gid='1' x='48' y='56' width='32' height='32'")), {.x = 1, 1, 1, 1}},
        {HEX_MAP("", PLACE("x='40' y='38'")), {.x = 0, 1, 1, 1}},
        {HEX_MAP("", PLACE("x='24' y='8' width='16' height='64'")), {.x = 0, 1, 1, 1}},
        {HEX_MAP("", PLACE("x='40' y='-99' width='999' height='150'")), {.x = 1, 0, 2, 2}},
        {HEX_MAP("staggeraxis='x'", PLACE("x='24' y='16' width='32' height='64'")),
         {.x = 1, 0, 1, 2}},
    };
    for (size_t i = 0; i < OW_COUNT(cases); i++) {
        ow_map *map = tmx(cases[i].text, "");
        require(ow_map_contents(map)->area_count == 1);
        const ow_area *area = ow_map_contents(map)->areas;
        assert_cell((ow_cell){area->x, area->y}, cases[i].area.x, cases[i].area.y);
        assert_int_equal(area->width, cases[i].area.width);
        assert_int_equal(area->height, cases[i].area.height);
        ow_map_release(map);
    }
}

TEST(what_is_no_hexagon_is_refused)
{
    assert_tmx_refused(HEX_MAP("staggeraxis='z'", ""), "", OW_VALUE, "staggeraxis");
    assert_tmx_refused(MAP_WITH("orientation='hexagonal' hexsidelength='-1'", ""), "", OW_VALUE,
                       "hexsidelength");
    assert_tmx_refused(MAP_WITH("orientation='hexagonal' hexsidelength='long'", ""), "", OW_VALUE,
                       "hexsidelength");
    assert_text_refused("m.json", "[[0, 1]]", "grid=hex", OW_OPTION, "hex-odd-rows");
    assert_text_refused("m.json", "[[0, 1]]", "grid=hex-odd-rows pixels=2x1", OW_OPTION,
                        "tile_size=");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_staggering_has_its_centres_where_tiled_draws_them),
        cmocka_unit_test(cropping_an_infinite_map_may_change_the_parity),
        cmocka_unit_test(reversed_rows_keep_their_neighbours),
        cmocka_unit_test(a_table_that_is_written_keeps_its_grid),
        cmocka_unit_test(a_shape_that_is_a_hexagon_covers_all_of_its_cell_and_nothing_else),
        cmocka_unit_test(a_tile_turns_by_sixty_degrees),
        cmocka_unit_test(thin_walls_lines_and_offsets_land_on_their_hexagons),
        cmocka_unit_test(an_area_has_the_cells_whose_centres_it_holds),
        cmocka_unit_test(what_is_no_hexagon_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
