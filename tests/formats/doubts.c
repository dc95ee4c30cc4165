/* Walls that a file leaves in doubt, the sources that are listed, and the hints that are given. */
#include "support/check.h"
#include "support/process.h"
#include "support/tmx.h"

#define COLLISION LAYER("Collision", "1,0,0,0")
#define BOX(x, attributes, body) \
    "<object x='" #x "' width='16' height='16' " attributes ">" body "</object>"
#define GROUP(name, objects) "<objectgroup name='" name "'>" objects "</objectgroup>"
#define SHAPE "<objectgroup><object width='16' height='16'/></objectgroup>"

typedef struct heard {
    ow_buffer notes;
    char hints[8][200];
    size_t hint_count;
} heard;

static void on_note(void *context, const char *line)
{
    ow_buffer_print(&((heard *)context)->notes, "%s\n", line);
}

static void on_hint(void *context, const char *settings)
{
    heard *h = context;
    require(h->hint_count < OW_COUNT(h->hints));
    snprintf(h->hints[h->hint_count++], sizeof h->hints[0], "%s", settings);
}

/* `readings` ends with NULL. They are the grids that the hints give, in order. */
static void assert_readings(const char *file, const char *text, const char *const *readings)
{
    heard h = {0};
    ow_map *map = NULL;
    ow_load_options options = {.context = &h, .hint = on_hint};
    assert_int_not_equal(ow_map_read(file, text, strlen(text), &options, &map, &(ow_error){0}),
                         OW_OK);
    for (size_t i = 0; i < h.hint_count; i++, readings++) {
        require(*readings);
        assert_tiles(read_text(file, text, h.hints[i]), *readings);
    }
    assert_null(*readings);
}

#define READINGS(...) ((const char *const[]){__VA_ARGS__, NULL})

TEST(whatever_else_looks_like_walls_is_asked_about)
{
    static const char *const maps[] = {
        MAP(COLLISION LAYER("Map border", "0,0,1,0")),
        MAP(COLLISION LAYER("Colisiones", "0,0,1,0")),
        MAP(COLLISION LAYER("Non-walkable", "0,0,1,0")),
        MAP(COLLISION GROUP("Things", BOX(32, "name='north wall'", ""))),
        MAP(COLLISION GROUP("Triggers", BOX(32, "name='blocked'", ""))),
        MAP(COLLISION OBJECTS(BOX(32, "class='DoorFrame'", ""))),
        MAP(COLLISION OBJECTS(BOX(32, "", PROPERTY("isDoor", "true")))),
        MAP("<group name='Walls'>" LAYER("Stone", "1,0,0,0") LAYER("Doors", "0,0,1,0") "</group>"),
        MAP(COLLISION LAYER("Bullet collision", "0,0,1,0")),
        MAP(COLLISION GROUP("Things", BOX(32, "class='InvisibleWall'", ""))),
        MAP(COLLISION GROUP("Things", BOX(32, "name='blocked' class='script'", ""))),
        MAP(COLLISION GROUP("Things", BOX(32, "", PROPERTY("kind", "wall")))),
        MAP(COLLISION GROUP("Things", BOX(32, "class='door'", PROPERTY("solid", "true")))),
        MAP(COLLISION OBJECTS(BOX(32, "name='back door'", ""))),
        MAP(COLLISION OBJECTS(BOX(32, "", PROPERTY("solid", "false")))),
        MAP(TILESET("<tile id='1'>" PROPERTY("blocksPlayer", "true") "</tile>")
                COLLISION LAYER("Props", "0,0,2,0")),
        MAP(TILESET("<tile id='1'>" SHAPE "</tile>")
                COLLISION GROUP("Yard", BOX(32, "y='16' gid='2'", ""))),
        MAP(TILESET("<tile id='1'><image source='oak_tree.png'/></tile>")
                COLLISION GROUP("Yard", BOX(32, "y='16' gid='2'", ""))),
    };
    for (size_t i = 0; i < OW_COUNT(maps); i++)
        assert_readings("m.tmx", maps[i], READINGS("#...", "#.#."));
}

TEST(nothing_is_asked_where_the_file_says_or_no_cell_depends_on_it)
{
    static const char *const maps[] = {
        MAP(COLLISION LAYER("Border", "1,0,0,0")),
        MAP(LAYER("Walls", "1,0,0,0") LAYER("Wall tops", "0,0,1,0")),
        MAP(COLLISION GROUP("Camera bounds", BOX(32, "", ""))),
        MAP(COLLISION OBJECTS(BOX(32, "name='wall' class='Exit'", ""))),
        MAP(COLLISION OBJECTS(BOX(32, "", PROPERTY("isSensor", "true")))),
        MAP(COLLISION OBJECTS("<object x='2' y='8'><polyline points='0,0 9,0'/></object>")),
        MAP(TILESET("<tile id='1'><objectgroup><object class='trigger' width='16' height='16'/>"
                    "</objectgroup></tile>") COLLISION LAYER("Props", "0,0,2,0")),
    };
    for (size_t i = 0; i < OW_COUNT(maps); i++)
        assert_tiles(tmx(maps[i], ""), "#...");
}

TEST(a_door_among_shapes_of_floor_is_floor)
{
    const char *text = MAP(GROUP("Floorspace", BOX(16, "", "") BOX(32, "class='door'", "")));
    assert_tiles(tmx(text, "floor=Floorspace"), "#..#");
}

TEST(shapes_of_floor_put_a_wall_layer_in_doubt)
{
    const char *text =
        MAP(LAYER("Wall", "1,0,0,0") GROUP("Floorspace", BOX(16, "", "") BOX(32, "", "")));
    assert_tmx_refused(text, "", OW_NO_MARKING, "try floor=Floorspace\n   or also=layer:Wall");
    assert_tiles(tmx(text, "floor=Floorspace"), "#..#");
}

TEST(a_hint_answers_every_question_in_turn)
{
    const char *text = MAP(COLLISION LAYER("Border", "0,1,0,0") OBJECTS(
        "<object x='50' y='8'><polyline points='0,0 9,0'/></object>"));
    assert_readings("m.tmx", text, READINGS("#..#", "#...", "##.."));
    assert_tmx_refused(text, "lines=block", OW_AMBIGUOUS, "or also=layer:Border");
}

TEST(a_hint_loads_with_some_walls_or_is_not_given)
{
    assert_readings("m.tmx", MAP(LAYER("Ground", "1,1,1,1") LAYER("It&apos;s, or 50%", "0,1,0,0")),
                    READINGS(".#.."));
    assert_readings("m.tmx", MAP(LAYER("Collision", "2,3,3,3")), READINGS("#...", ".###"));
    assert_readings("m.txt", "#.P\n", READINGS("#..", "#.#"));
    assert_readings("m.csv", "-1,-1,300\n", READINGS("..#", "##."));
    assert_readings("m.csv", "1,O,0\n", (const char *const[]){NULL});
}

TEST(one_setting_serves_maps_that_lack_what_it_names)
{
    const char *settings = "also=Border,class:Crate ignore=property:solid";
    assert_tiles(tmx(MAP(COLLISION), settings), "#...");
    assert_tiles(tmx(MAP(LAYER("Border", "0,0,0,0")), settings), "....");
    assert_tiles(
        tmx(MAP(LAYER("Border", "0,1,0,0") GROUP(
                "Things", BOX(32, "class='crate'", "") BOX(48, "", PROPERTY("solid", "1")))),
            settings),
        ".##.");
}

TEST(every_source_is_listed_with_its_cells_and_its_option)
{
    const char *text = MAP(TILESET("<tile id='1' class='Pit'>" PROPERTY("deep", "true") "</tile>")
                               COLLISION LAYER("Old props", "1,2,2,0"));
    heard h = {0};
    ow_map *map = NULL;
    ow_load_options options = {.note = on_note, .context = &h, .list_sources = true};
    assert_ok(ow_map_read("m.tmx", text, strlen(text), &options, &map, &error));
    assert_contains(ow_buffer_text(&h.notes),
                    "  used      layer \"Collision\", 1 cell: ignore=layer:Collision\n"
                    "  unused    layer \"Old props\", 3 cells (2 more): also=layer:Old%20props\n"
                    "  unused    class \"Pit\", 2 cells: also=class:Pit\n"
                    "  unused    property \"deep\", 2 cells: also=property:deep\n"
                    "  unused    cells with no tile, 1 cell: 'floor=*'\n");
    ow_map_release(map);
    ow_buffer_free(&h.notes);
}

TEST(an_option_that_leaves_no_walls_is_warned_of)
{
    write_scratch("open.csv", "0,1\n");
    assert_contains(octway("map show @/open.csv --set blocked=7").err,
                    "warning: no cell blocks with blocked=7");
    assert_string_equal(octway("map show @/open.csv --set blocked=1").err, "");
}

TEST(classes_have_the_defaults_of_the_nearest_project)
{
    write_scratch("game/a.tiled-project",
                  "{'propertyTypes': [{'type': 'class', 'name': 'Body', 'members': [{'name': "
                  "'solid', 'value': true}]},"
                  "{'type': 'class', 'name': 'Crate', 'members': [{'name': 'physics', 'type': "
                  "'class', 'propertyType': 'Body', 'value': {}}]},"
                  "{'type': 'class', 'name': 'Loop', 'members': [{'name': 'next', 'type': 'class', "
                  "'propertyType': 'Loop'}]}]}");
    scratch_path file = write_scratch("game/levels/m.tmx", "");
    const char *text = MAP(GROUP(
        "Things",
        BOX(0, "class='Crate'",
            "") BOX(16, "class='Crate'",
                    "<properties><property name='physics' type='class'>" PROPERTY(
                        "solid", "false") "</property></properties>")
            BOX(32, "",
                "<properties><property name='body' type='class' propertytype='Body'/></properties>")
                BOX(48, "", "<properties><property name='collides' type='list'/></properties>")));
    assert_tiles(read_text(file.text, text, ""), "#.#.");
    assert_text_refused(file.text, MAP(OBJECTS(BOX(0, "class='Loop'", ""))), "", OW_TOO_LARGE,
                        "classes deep");
}

TEST(no_row_of_a_sheet_is_taken_for_a_comment_or_a_title)
{
    assert_tiles(read_text("m.csv", "#,#,#\n0,0,#\n", "blocked=5"), "### ..#");
    assert_tiles(read_text("m.csv", "# a note,,\nA,B,C\n0,0,1\n#0,1,1\n", ""), "..#");
    static const char *const sheets[] = {"x,x,x\n0,0,1\n", "wall,,wall\n,,1\n", "0 0 1\n# 0 #\n",
                                         ",x,\n,,1\n"};
    for (size_t i = 0; i < OW_COUNT(sheets); i++)
        assert_text_refused("m.csv", sheets[i], "", OW_AMBIGUOUS, "may be a row of walls");
}

TEST(unexplored_space_blocks_and_a_rotation_is_refused)
{
    write_scratch("scan.pgm", "P2# made by hand\n3 1 255 0 254 205");
    scratch_path file = scratch("m.yaml");
    const char *level = "image: scan.pgm\nnegate: no\noccupied_thresh: 0.65\nfree_thresh: 0.25\n";
    assert_tiles(read_text(file.text, level, ""), "#.#");
    assert_tiles(read_text(file.text, level, "unknown=free"), "#..");
    assert_readings(
        file.text,
        "image: scan.pgm\norigin: [1, 2, 0.5]\noccupied_thresh: 0.65\nfree_thresh: 0.2\n",
        READINGS("#.#"));
}

TEST(a_file_that_is_not_the_map_says_what_it_is)
{
    assert_tmx_refused("version https://git-lfs.github.com/spec/v1\noid sha256:00\n", "", OW_SYNTAX,
                       "Git LFS");
    ow_map *map = NULL;
    assert_refused(try_reading("m.map", "LVL\x01\0\0\x90\0", 8, "", &map, &error), OW_SYNTAX,
                   "binary");
    assert_tmx_refused(
        "{width: 1, height: 1, tilewidth: 1, tileheight: 1, layers: [{type: 'objectgroup',"
        "name: 'Collision', objects: [{id: 7, x: null}]}]}",
        "", OW_VALUE, "object 7");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(whatever_else_looks_like_walls_is_asked_about),
        cmocka_unit_test(nothing_is_asked_where_the_file_says_or_no_cell_depends_on_it),
        cmocka_unit_test(a_door_among_shapes_of_floor_is_floor),
        cmocka_unit_test(shapes_of_floor_put_a_wall_layer_in_doubt),
        cmocka_unit_test(a_hint_answers_every_question_in_turn),
        cmocka_unit_test(a_hint_loads_with_some_walls_or_is_not_given),
        cmocka_unit_test(one_setting_serves_maps_that_lack_what_it_names),
        cmocka_unit_test(every_source_is_listed_with_its_cells_and_its_option),
        cmocka_unit_test(an_option_that_leaves_no_walls_is_warned_of),
        cmocka_unit_test(classes_have_the_defaults_of_the_nearest_project),
        cmocka_unit_test(no_row_of_a_sheet_is_taken_for_a_comment_or_a_title),
        cmocka_unit_test(unexplored_space_blocks_and_a_rotation_is_refused),
        cmocka_unit_test(a_file_that_is_not_the_map_says_what_it_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
