/* Tiled maps: how layers are stored, what blocks, and what is refused. */
#include "base/base64.h"
#include "support/check.h"
#include "support/process.h"
#include "support/tmx.h"

#include <zlib.h>
#include <zstd.h>

static void assert_area(const ow_area *area, const char *name, int32_t x, int32_t y, uint32_t width)
{
    assert_string_equal(area->name, name);
    assert_cell((ow_cell){area->x, area->y}, x, y);
    assert_int_equal(area->width, width);
    assert_int_equal(area->height, 1);
}

TEST(a_map_and_its_exports_read_the_same)
{
    static const char *const files[] = {"tests/maps/workshop.tmx", "tests/maps/workshop_json.json",
                                        "tests/maps/workshop_lua.lua"};
    for (size_t i = 0; i < OW_COUNT(files); i++) {
        ow_map *map = NULL;
        assert_ok(ow_map_load(files[i], NULL, &map, &error));
        const ow_map_data *data = ow_map_contents(map);
        assert_close(data->tiles[2].cost, 0.5);
        assert_int_equal(data->area_count, 2);
        assert_area(&data->areas[0], "mark", 1, 0, 1);
        assert_area(&data->areas[1], "crate", 0, 2, 2);
        assert_tiles(map, "#22.....#. ....##..#. ##..##.... .........# ...#..##.. .#.#..##..");
    }
}

static size_t pack(const char *compression, uint8_t *bytes, size_t size, uint8_t *out, size_t room)
{
    if (!strcmp(compression, "zstd")) {
        size_t packed = ZSTD_compress(out, room, bytes, size, 1);
        require(!ZSTD_isError(packed));
        return packed;
    }
    z_stream z = {.next_in = bytes, .avail_in = (uInt)size, .avail_out = (uInt)room};
    z.next_out = out;
    int window = strcmp(compression, "gzip") ? MAX_WBITS : MAX_WBITS + 16;
    require(deflateInit2(&z, 6, Z_DEFLATED, window, 8, Z_DEFAULT_STRATEGY) == Z_OK);
    require(deflate(&z, Z_FINISH) == Z_STREAM_END);
    deflateEnd(&z);
    return room - z.avail_out;
}

/* A map whose layer holds `bytes` compressed, less the last `cut` bytes. Free the result. */
static ow_buffer compressed_map(const char *compression, uint8_t *bytes, size_t size, size_t cut)
{
    static uint8_t packed[1 << 16];
    static char encoded[2 * sizeof packed];
    ow_base64_encode(packed, pack(compression, bytes, size, packed, sizeof packed) - cut, OW_BASE64,
                     encoded);
    ow_buffer text = {0};
    ow_buffer_print(&text, MAP(DATA("encoding='base64' compression='%s'", "\n  %s\n")), compression,
                    encoded);
    return text;
}

static const char *const compressions[] = {"zlib", "gzip", "zstd"};

TEST(every_encoding_reads_the_same)
{
    static const char *const texts[] = {
        MAP(LAYER("Collision", "\n0,1,\r\n0,258")),
        MAP(DATA("", "<tile/><tile gid='1'/><tile gid='0'/><tile gid='258'/>")),
        MAP(DATA("encoding='base64' compression=''", " AAAAAAEAAAAAAAAAAgEAAA== ")),
        ("{'layers': [{'data': [0,1,0,258], 'height': 1, 'name': 'Collision', 'type': 'tilelayer',"
         "'width': 4}], 'height': 1, 'tileheight': 16, 'tilewidth': 16, 'width': 4}"),
    };
    for (size_t i = 0; i < OW_COUNT(texts); i++)
        assert_tiles(tmx(texts[i], "layer=Collision blocked=1,258"), ".#.#");
    uint8_t words[16] = {[4] = 1, [12] = 2, [13] = 1};
    for (size_t i = 0; i < OW_COUNT(compressions); i++) {
        ow_buffer text = compressed_map(compressions[i], words, sizeof words, 0);
        assert_tiles(tmx(ow_buffer_text(&text), "layer=Collision blocked=1,258"), ".#.#");
        ow_buffer_free(&text);
    }
}

TEST(compressed_data_must_fill_its_layer_exactly)
{
    static uint8_t zeros[1 << 23];
    static const struct {
        size_t size, cut;
        ow_status cause;
        const char *part;
    } cases[] = {{sizeof zeros, 0, OW_SHAPE, "than its 4 cells"},
                 {12, 0, OW_SHAPE, "than its 4 cells"},
                 {16, 3, OW_SYNTAX, "damaged"}};
    for (size_t i = 0; i < OW_COUNT(compressions); i++) {
        for (size_t j = 0; j < OW_COUNT(cases); j++) {
            ow_buffer text = compressed_map(compressions[i], zeros, cases[j].size, cases[j].cut);
            assert_tmx_refused(ow_buffer_text(&text), "", cases[j].cause, cases[j].part);
            ow_buffer_free(&text);
        }
    }
}

TEST(a_flipped_tile_is_still_that_tile)
{
    const char *text = MAP(TILESET("<tile id='1'>" PROPERTY("solid", "true") "</tile>")
                               LAYER("Ground", "2147483650,4026531842,2147483649,536870914"));
    assert_tiles(tmx(text, ""), "##.#");
    assert_tiles(tmx(text, "blocked=1"), "..#.");
}

TEST(a_tiles_shapes_flip_with_it)
{
    /* The tile is two cells wide, and its left half is solid. */
    const char *text = MAP("<tileset firstgid='1' tilewidth='32' tileheight='16'><tile id='0'>"
                           "<objectgroup><object x='0' y='0' width='16' height='16'/></objectgroup>"
                           "</tile></tileset>" LAYER("Ground", "1,0,2147483649,0"));
    assert_tiles(tmx(text, ""), "#..#");
    assert_tmx_refused(text, "shapes=no", OW_NO_MARKING, "Ground");
}

TEST(groups_pass_on_their_names_and_offsets)
{
    const char *text = MAP("<group name='Collision' offsetx='16' visible='0'>"
                           "<group name='Inner' offsetx='16'>" LAYER(
                               "Posts", "1,0,0,1") "</group></group>" LAYER("Posts", "1,0,0,0"));
    assert_tiles(tmx(text, ""), "..#.");
    assert_tiles(tmx(text, "layer=inner"), "..#.");
    assert_tiles(tmx(text, "layer=Inner/Posts"), "..#.");
    assert_tiles(tmx(text, "layer=Posts"), "#.#.");
}

TEST(an_infinite_map_is_the_box_round_its_tiles)
{
    ow_map *map = tmx(
        MAP_WITH("infinite='1'",
                 DATA("encoding='csv'", "<chunk x='-2' y='-2' width='2' height='2'>0,0,0,1</chunk>"
                                        "<chunk x='0' y='0' width='2' height='2'>0,1,0,0</chunk>")),
        "");
    assert_close(ow_map_contents(map)->geometry.origin_x, -16);
    assert_close(ow_map_contents(map)->geometry.origin_y, -16);
    assert_tiles(map, "#.. ..#");
    assert_tmx_refused(MAP_WITH("infinite='1'", ""), "", OW_SHAPE, "has no tiles");
}

TEST(layer_names_say_what_blocks)
{
    assert_tiles(tmx(MAP(LAYER("Walls", "1,1,1,0") LAYER("myCollision2", "0,1,1,0")), ""), ".##.");
    assert_tiles(tmx(MAP(LAYER("Walls", "1,0,0,0") LAYER("No collision", "0,1,0,0")), ""), "#...");
    assert_tiles(tmx(MAP(LAYER("碰撞层", "0,0,1,0")), ""), "..#.");
    assert_tiles(tmx(MAP(LAYER("Collision", "0,0,0,0")), ""), "....");
    assert_tmx_refused(MAP(LAYER("Wall shadows", "1,0,0,0")), "", OW_NO_MARKING, "Wall shadows");
    assert_tmx_refused(MAP(LAYER("Collision", "1,2,1,1")), "", OW_AMBIGUOUS, "no empty cell");
    assert_tmx_refused(MAP(LAYER("Walls", "1,0,0,0") LAYER("Lava", "0,1,0,0")), "", OW_AMBIGUOUS,
                       "Lava");
}

#define KINDS TILESET("<tile id='1' class='Pit'/><tile id='2'>" PROPERTY("depth", "3") "</tile>")

TEST(options_replace_the_default_rule)
{
    const char *text = MAP(KINDS LAYER("Collision", "1,0,0,0") LAYER("Old props", "0,2,3,0"));
    assert_tiles(tmx(text, ""), "#...");
    assert_tiles(tmx(text, "layer=old%20props"), ".##.");
    assert_tiles(tmx(text, "layer=Old%20props,Collision free=2"), "#.#.");
    assert_tiles(tmx(text, "class=pit"), ".#..");
    assert_tiles(tmx(text, "class=pit property=depth:3"), ".##.");
    assert_tiles(tmx(text, "floor=*"), "#..#");
    assert_tmx_refused(text, "layer=Roof", OW_OPTION, "Old props");
    assert_tmx_refused(text, "class=Roof", OW_OPTION, "Roof");
    assert_tmx_refused(text, "cost=Roof:2", OW_OPTION, "Roof");
    assert_tmx_refused(text, "floor=* blocked=1..3", OW_ALL_BLOCKED, "");
}

TEST(the_topmost_cost_wins_and_blocking_wins_over_both)
{
    ow_map *map = tmx(MAP(TILESET("") LAYER("Collision", "1,0,0,0") LAYER("Mud", "1,1,1,0")
                              LAYER("Road", "1,0,1,0")),
                      "cost=Mud:3,Road:0.5");
    const ow_tile *tiles = ow_map_contents(map)->tiles;
    assert_string_equal(tiles[2].name, "Mud");
    assert_close(tiles[2].cost, 3);
    assert_close(tiles[3].cost, 0.5);
    assert_tiles(map, "#23.");
}

TEST(objects_block_the_cells_that_they_cover)
{
    const char *overhang = MAP(OBJECTS("<object x='0' y='0' width='20' height='16'/>"));
    assert_tiles(tmx(overhang, ""), "#...");
    assert_tiles(tmx(overhang, "cover=25"), "##..");
    const char *thin = MAP(OBJECTS("<object x='34' y='0' width='2' height='16'/>"));
    assert_tiles(tmx(thin, ""), "..#.");
    const char *turned =
        MAP(OBJECTS("<object x='48' y='0' width='16' height='32' rotation='90'/>"));
    assert_tiles(tmx(turned, ""), ".##.");
    const char *line = MAP(OBJECTS("<object x='18' y='8'><polyline points='0,0 20,0'/></object>"));
    assert_tiles(tmx(line, "lines=block"), ".##.");
    assert_tiles(tmx(line, "lines=ignore"), "....");
    assert_tmx_refused(line, "", OW_AMBIGUOUS, "try lines=block");
}

#define SQUARE(body) "<map width='4' height='4' tilewidth='16' tileheight='16'>" body "</map>"

TEST(an_ellipse_leaves_the_corners_of_its_box)
{
    assert_tiles(tmx(SQUARE(OBJECTS("<object width='64' height='64'><ellipse/></object>")), ""),
                 ".##. #### #### .##.");
    assert_tiles(tmx(SQUARE(OBJECTS("<object x='32' width='64' height='16' rotation='90'>"
                                    "<ellipse/></object>")),
                     ""),
                 ".#.. .#.. .#.. .#..");
}

TEST(a_polygon_blocks_its_inside_and_not_its_bays)
{
    assert_tiles(tmx(SQUARE(OBJECTS("<object x='16' y='16'><polygon points='0,0 48,0 48,48 32,48 "
                                    "32,16 16,16 16,32 0,32'/></object>")),
                     ""),
                 ".... .### .#.# ...#");
    /* It begins off the map, and covers just over half of each cell on its slope. */
    const char *slope =
        SQUARE(OBJECTS("<object x='-16' y='64'><polygon points='0,0 0,-81 81,0'/></object>"));
    assert_tiles(tmx(slope, ""), "#... ##.. ###. ####");
    assert_tmx_refused(SQUARE(OBJECTS("<object><polygon points='0,0 1'/></object>")), "", OW_VALUE,
                       "not two numbers");
    assert_tmx_refused("{width: 1, height: 1, tilewidth: 1, tileheight: 1, layers: [{type: "
                       "'objectgroup', name: 'Collision', objects: [{polygon: [0,0,1,0,1,1]}]}]}",
                       "", OW_VALUE, "not two numbers");
}

#define ISOMETRIC(body)                                                                      \
    "<map orientation='isometric' width='4' height='1' tilewidth='32' tileheight='16'>" body \
    "</map>"

TEST(isometric_objects_are_measured_in_tile_heights)
{
    ow_map *map = tmx(
        ISOMETRIC(OBJECTS("<object x='32' width='16' height='16'/>") LAYER("Collision", "1,0,0,0")),
        "");
    const ow_geometry *geometry = &ow_map_contents(map)->geometry;
    assert_true(geometry->isometric);
    assert_close(geometry->tile_width, 32);
    assert_close(geometry->tile_height, 16);
    assert_tiles(map, "#.#.");
    assert_tiles(
        tmx(ISOMETRIC("<group offsetx='32'>" LAYER("Collision", "1,0,0,0") "</group>"), ""),
        "#...");
    assert_tmx_refused(ISOMETRIC(OBJECTS("<object gid='1' x='16' y='16'/>")), "", OW_UNSUPPORTED,
                       "isometric");
}

TEST(an_infinite_isometric_map_begins_at_its_top_corner)
{
    ow_map *map = tmx(
        ISOMETRIC(DATA("encoding='csv'", "<chunk x='-4' y='2' width='3' height='1'>1,0,1</chunk>")),
        "");
    assert_close(ow_map_contents(map)->geometry.origin_x, -96);
    assert_close(ow_map_contents(map)->geometry.origin_y, -16);
    assert_tiles(map, "#.#");
}

TEST(an_isometric_object_turns_as_it_is_seen)
{
    /* A quarter turn on the screen lays this over two cells. */
    assert_tiles(tmx(ISOMETRIC(OBJECTS("<object x='16' rotation='90'>"
                                       "<polygon points='0,0 -24,-40 -4,-28 20,12'/></object>")),
                     ""),
                 ".##.");
}

TEST(an_isometric_tile_object_is_the_area_that_it_stands_on)
{
    ow_map *map =
        tmx(ISOMETRIC(LAYER("Collision",
                            "1,0,0,0") "<objectgroup>"
                                       "<object name='snapped' gid='1' x='32' y='16'/>"
                                       "<object name='loose' gid='1' x='56' y='8'/></objectgroup>"),
            "");
    assert_int_equal(ow_map_contents(map)->area_count, 2);
    assert_area(&ow_map_contents(map)->areas[0], "snapped", 1, 0, 1);
    assert_area(&ow_map_contents(map)->areas[1], "loose", 3, 0, 1);
    ow_map_release(map);
}

TEST(a_tileset_is_sought_beside_the_map_when_it_is_needed)
{
    const char *text =
        MAP("<tileset firstgid='5' source='..\\sets\\a.json'/>" LAYER("Ground", "5,6,5,5"));
    scratch_path file = write_scratch("levels/m.tmx", text);
    ow_map *map = NULL;
    assert_refused(ow_map_load(file.text, NULL, &map, &error), OW_MISSING_FILE, "a.json");
    assert_tiles(read_text(file.text, text, "layer=Ground blocked=6"), ".#..");
    write_scratch("sets/a.json",
                  "{'type': 'tileset', 'tilewidth': 16, 'tileheight': 16, 'tiles':"
                  "[{'id': 1, 'properties': [{'name': 'walkable', 'value': false}]}]}");
    assert_tiles(read_text(file.text, text, ""), ".#..");
}

static void count_reads(void *count, const char *file, bool read)
{
    *(int *)count += read && strstr(file, "shared.tsx");
}

TEST(templates_share_their_tileset)
{
    const char *template =
        "<template><tileset firstgid='1' source='shared.tsx'/><object gid='1'/></template>";
    write_scratch("shared.tsx", TILESET(""));
    write_scratch("a.tx", template);
    write_scratch("b.tx", template);
    scratch_path file = write_scratch(
        "templates.tmx",
        MAP(OBJECTS("<object template='a.tx' y='16'/><object template='b.tx' x='32' y='16'/>")));
    int reads = 0;
    ow_map *map = NULL;
    assert_ok(ow_map_load(file.text, &(ow_load_options){.refer = count_reads, .context = &reads},
                          &map, &error));
    assert_int_equal(reads, 1);
    assert_tiles(map, "#.#.");
}

TEST(objects_may_change_terrain_as_often_as_they_like)
{
    ow_buffer text = {0};
    ow_buffer_print(&text, "<map width='512' height='512' tilewidth='1' tileheight='1'>"
                           "<objectgroup>");
    for (int i = 0; i < 2000; i++)
        ow_buffer_print(&text, "<object class='%s' x='%d' y='%d' width='1' height='1'/>",
                        i % 2 ? "Mud" : "Pond", i % 512, i / 512);
    ow_buffer_print(&text, "</objectgroup></map>");
    ow_map *map = tmx(ow_buffer_text(&text), "cost=Mud:3,Pond:blocked");
    assert_int_equal(ow_map_tile_cells(map, 2), 1000);
    assert_int_equal(ow_map_blocked_cells(map), 1000);
    ow_map_release(map);
    ow_buffer_free(&text);
}

/* As many as the largest map has. */
TEST(an_infinite_map_may_have_many_chunks)
{
    ow_buffer chunks = {0}, text = {0};
    for (int i = 0; i < 512 * 512; i++)
        ow_buffer_print(&chunks, "<chunk x='%d' y='%d' width='1' height='1'>%s</chunk>", i % 512,
                        i / 512, i % 3 ? "AAAAAA==" : "AQAAAA==");
    ow_buffer_print(&text, MAP(DATA("encoding='base64'", "%s")), ow_buffer_text(&chunks));
    ow_map *map = tmx(ow_buffer_text(&text), "");
    assert_int_equal(ow_map_blocked_cells(map), 512 * 512 / 3 + 1);
    ow_map_release(map);
    ow_buffer_free(&chunks);
    ow_buffer_free(&text);
}

TEST(a_bad_map_is_refused_with_its_cause)
{
    assert_tmx_refused("<map>\n<layer></map>", "", OW_SYNTAX, "line 2");
    assert_tmx_refused("<html/>", "", OW_NOT_A_MAP, "XML");
    assert_tmx_refused(MAP_WITH("orientation='staggered'", ""), "", OW_UNSUPPORTED, "staggered");
    assert_tmx_refused(MAP(LAYER("Collision", "0,1,0")), "", OW_SHAPE, "its 4 cells");
    assert_tmx_refused(MAP(LAYER("Collision", "0,1,0,0,0")), "", OW_SHAPE, "its 4 cells");
    assert_tmx_refused(MAP(LAYER("Collision", "0,4294967296,0,0")), "", OW_VALUE, "32 bits");
    assert_tmx_refused(MAP(DATA("encoding='base64'", "AA*A")), "", OW_SYNTAX, "not base64");
    assert_tmx_refused(MAP(DATA("encoding='hex'", "00")), "", OW_UNSUPPORTED, "hex");
    assert_tmx_refused(MAP(DATA("encoding='base64' compression='lz4'", "AAAA")), "", OW_UNSUPPORTED,
                       "lz4");
    assert_tmx_refused(MAP(TILESET("<tile id='0'>" PROPERTY("solid", "maybe") "</tile>")
                               LAYER("Ground", "1,0,0,0")),
                       "", OW_AMBIGUOUS, "try also=property:solid:maybe");
}

TEST(input_past_a_limit_is_refused)
{
    assert_tmx_refused("<map width='30000' height='30000' tilewidth='1' tileheight='1'/>", "",
                       OW_TOO_LARGE, "30000 x 30000");
    assert_tmx_refused(
        MAP(DATA("encoding='csv'", "<chunk x='0' y='0' width='1' height='1'>1</chunk>"
                                   "<chunk x='40000' y='0' width='1' height='1'>1</chunk>")),
        "", OW_TOO_LARGE, "40001 x 1");
    assert_too_large("m.tmx", with_repeats("<map>%s", "<group>", 100000), "nested");
}

TEST(a_dtd_is_never_read)
{
    assert_tmx_refused(
        "<!DOCTYPE map [<!ENTITY a '0,0'><!ENTITY b '&a;,&a;'>]>" MAP(LAYER("Collision", "&b;")),
        "", OW_UNSUPPORTED, "entities are never expanded");
    assert_tmx_refused("<!DOCTYPE map [<!ATTLIST object name CDATA 'copied'>]>" MAP(OBJECTS("")),
                       "", OW_UNSUPPORTED, "DTD");
    assert_tiles(tmx("<!DOCTYPE map SYSTEM 'map.dtd'>" MAP(LAYER("Collision", "0,1,0,0")), ""),
                 ".#..");
}

TEST(what_is_handed_down_has_limits)
{
    static const char *const with_properties[] = {
        MAP(OBJECTS("<object><properties>%s</properties></object>")),
        MAP("<group><properties>%s</properties></group>"),
        MAP(TILESET("<tile id='0'><properties>%s</properties></tile>") LAYER("Ground", "1,0,0,0")),
    };
    for (size_t i = 0; i < OW_COUNT(with_properties); i++)
        assert_too_large("m.tmx", with_repeats(with_properties[i], "<property name='p'/>", 1025),
                         "1024 properties");
    static const char *const with_name[] = {
        MAP(OBJECTS("<object name='%s'/>")),
        MAP("<group class='%s'/>"),
        MAP(TILESET("<tile id='0'>" PROPERTY("%s", "") "</tile>") LAYER("Ground", "1,0,0,0")),
    };
    for (size_t i = 0; i < OW_COUNT(with_name); i++)
        assert_too_large("m.tmx", with_repeats(with_name[i], "a", 4097), "4096 bytes");

    ow_buffer template =
        with_repeats("<template><object><polygon points='%s'/></object></template>", "0,0 ", 4096);
    write_scratch("jagged.tx", ow_buffer_text(&template));
    ow_buffer_free(&template);
    assert_too_large(scratch("m.tmx").text,
                     with_repeats(MAP(OBJECTS("%s")), "<object template='jagged.tx'/>", 4097),
                     "points from their templates");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_map_and_its_exports_read_the_same),
        cmocka_unit_test(every_encoding_reads_the_same),
        cmocka_unit_test(compressed_data_must_fill_its_layer_exactly),
        cmocka_unit_test(a_flipped_tile_is_still_that_tile),
        cmocka_unit_test(a_tiles_shapes_flip_with_it),
        cmocka_unit_test(groups_pass_on_their_names_and_offsets),
        cmocka_unit_test(an_infinite_map_is_the_box_round_its_tiles),
        cmocka_unit_test(layer_names_say_what_blocks),
        cmocka_unit_test(options_replace_the_default_rule),
        cmocka_unit_test(the_topmost_cost_wins_and_blocking_wins_over_both),
        cmocka_unit_test(objects_block_the_cells_that_they_cover),
        cmocka_unit_test(an_ellipse_leaves_the_corners_of_its_box),
        cmocka_unit_test(a_polygon_blocks_its_inside_and_not_its_bays),
        cmocka_unit_test(isometric_objects_are_measured_in_tile_heights),
        cmocka_unit_test(an_infinite_isometric_map_begins_at_its_top_corner),
        cmocka_unit_test(an_isometric_object_turns_as_it_is_seen),
        cmocka_unit_test(an_isometric_tile_object_is_the_area_that_it_stands_on),
        cmocka_unit_test(a_tileset_is_sought_beside_the_map_when_it_is_needed),
        cmocka_unit_test(templates_share_their_tileset),
        cmocka_unit_test(objects_may_change_terrain_as_often_as_they_like),
        cmocka_unit_test(an_infinite_map_may_have_many_chunks),
        cmocka_unit_test(a_bad_map_is_refused_with_its_cause),
        cmocka_unit_test(input_past_a_limit_is_refused),
        cmocka_unit_test(a_dtd_is_never_read),
        cmocka_unit_test(what_is_handed_down_has_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
