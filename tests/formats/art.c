/* A map's picture: its art, and what is laid over that. */
#include "formats/art/art.h"
#include "support/check.h"
#include "support/process.h"
#include "support/tmx.h"

/* Two tiles of 16 pixels. The first is black. The second is green at its top right, and else blue.
 */
static void write_sheet(void)
{
    ow_pixel pixels[16][32];
    for (int y = 0; y < 16; y++) {
        for (int x = 0; x < 32; x++) {
            bool is_corner = x >= 24 && y < 8;
            pixels[y][x] = (ow_pixel){0, is_corner ? 255 : 0, x >= 16 && !is_corner ? 255 : 0, 255};
        }
    }
    ow_buffer png = {0};
    ow_png_write(&png, 32, 16, pixels, sizeof(ow_pixel));
    write_scratch_bytes("sheet.png", png.items, png.count);
    ow_buffer_free(&png);
}

static ow_art picture_of(const char *name, const char *text)
{
    ow_art art = {0};
    ow_map *map = NULL;
    ow_buffer png = {0};
    assert_ok(
        ow_map_load_job(&(ow_load_job){write_scratch(name, text).text, NULL, &art}, &map, &error));
    assert_ok(ow_art_write(&png, &art, map, &error));
    assert_true(ow_is_image(&png));
    ow_buffer_free(&png);
    ow_map_release(map);
    return art;
}

static uint32_t colour_at(const ow_art *art, uint32_t x, uint32_t y)
{
    ow_pixel p = art->pixels[y * art->width + x];
    return (uint32_t)p.red << 16 | (uint32_t)p.green << 8 | p.blue;
}

enum {
    GREEN = 0x00ff00,
    BLUE = 0x0000ff,
};

TEST(tiles_are_drawn_with_their_flips_under_the_walls)
{
    write_sheet();
    ow_art art = picture_of(
        "m.tmx",
        MAP(TILESET("<image source='sheet.png'/>") LAYER(
            "Ground",
            "1,2,2147483650,536870914") "<layer name='Collision' visible='0' width='4' "
                                        "height='1'><data encoding='csv'>2,0,0,0</data></layer>"));
    assert_int_equal(colour_at(&art, 8, 8), 0x5c0808);
    assert_int_equal(colour_at(&art, 16 + 12, 4), GREEN);
    assert_int_equal(colour_at(&art, 32 + 12, 4), BLUE);
    assert_int_equal(colour_at(&art, 32 + 4, 4), GREEN);
    assert_int_equal(colour_at(&art, 48 + 4, 12), GREEN);
    ow_art_free(&art);
}

TEST(an_ldtk_tile_flips_too)
{
    write_sheet();
    ow_art art = picture_of(
        "m.ldtkl", "{'layerInstances': [{'__identifier': 'Walls', '__type': 'IntGrid', '__cWid': "
                   "2, '__cHei': 1,"
                   "'__gridSize': 16, 'intGridCsv': [1, 0], '__tilesetRelPath': 'sheet.png',"
                   "'autoLayerTiles': [{'px': [16, 0], 'src': [16, 0], 'f': 2}]}]}");
    assert_int_equal(colour_at(&art, 16 + 12, 4), BLUE);
    assert_int_equal(colour_at(&art, 16 + 12, 12), GREEN);
    ow_art_free(&art);
}

TEST(with_no_art_the_cells_are_drawn_the_right_way_up)
{
    ow_art art = picture_of("m.json", "{'octway': 'y=up', 'tiles': [[1], [0]]}");
    assert_int_equal(art.height, 32);
    assert_int_equal(colour_at(&art, 8, 24), 0xe61414);
    assert_int_equal(colour_at(&art, 8, 8), 0xebebe6);
    ow_art_free(&art);
}

TEST(hexagons_are_drawn_where_tiled_has_them)
{
    write_sheet();
    ow_art art = picture_of(
        "m.tmx",
        "<map orientation='hexagonal' width='1' height='2' tilewidth='16' tileheight='16' "
        "hexsidelength='8'>" TILESET(
            "<image source='sheet.png'/>") "<layer name='Ground' width='1' height='2'><data "
                                           "encoding='csv'>0,2</data></layer>" OBJECTS("") "</"
                                                                                           "map>");
    assert_int_equal(art.width, 24);
    assert_int_equal(art.height, 28);
    assert_int_equal(colour_at(&art, 8 + 10, 12 + 6), GREEN);
    assert_int_equal(colour_at(&art, 8 + 6, 12 + 6), BLUE);
    ow_art_free(&art);
}

TEST(a_blocked_hexagon_is_drawn_in_its_shape)
{
    ow_art art = picture_of("m.json", "{'octway': 'grid=hex-odd-rows', 'tiles': [[1], [0]]}");
    assert_int_equal(colour_at(&art, 8, 2), 0xe61414);
    assert_int_equal(colour_at(&art, 8, 16), 0xe61414);
    assert_int_equal(colour_at(&art, 1, 1), 0);
    assert_int_equal(colour_at(&art, 14, 16), 0xebebe6);
    ow_art_free(&art);
}

TEST(a_wall_is_a_line_and_a_one_way_side_points_across)
{
    ow_art art = picture_of(
        "m.json",
        "{'format': 'octway-map', 'version': 2, 'tiles': [[0, 0, 0]], 'barriers': [[1, 16, 16]]}");
    assert_int_equal(colour_at(&art, 16, 8), 0x820000);
    assert_int_equal(colour_at(&art, 32, 8), 0xff6e00);
    assert_int_equal(colour_at(&art, 36, 8), 0xff6e00);
    assert_int_equal(colour_at(&art, 28, 8), 0xebebe6);
    ow_art_free(&art);
}

TEST(the_command_warns_of_missing_art_and_overwrites_none)
{
    write_sheet();
    write_scratch("lost.tmx",
                  MAP(TILESET("<image source='lost.png'/>") LAYER("Collision", "1,0,0,0")));
    outcome run = octway("map show @/lost.tmx --png @/out.png");
    assert_int_equal(run.code, 0);
    assert_contains(run.err, "lost.png");
    assert_contains(octway("map info @/out.png --set blocked=dark").out, "64 x 16");
    write_scratch("own.tmx",
                  MAP(TILESET("<image source='sheet.png'/>") LAYER("Collision", "1,0,0,0")));
    assert_contains(octway("map show @/own.tmx --png @/sheet.png").err, "would overwrite");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tiles_are_drawn_with_their_flips_under_the_walls),
        cmocka_unit_test(an_ldtk_tile_flips_too),
        cmocka_unit_test(with_no_art_the_cells_are_drawn_the_right_way_up),
        cmocka_unit_test(hexagons_are_drawn_where_tiled_has_them),
        cmocka_unit_test(a_blocked_hexagon_is_drawn_in_its_shape),
        cmocka_unit_test(a_wall_is_a_line_and_a_one_way_side_points_across),
        cmocka_unit_test(the_command_warns_of_missing_art_and_overwrites_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
