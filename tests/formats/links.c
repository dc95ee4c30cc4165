/* What joins maps: areas' properties, warps, and places in a world. */
#include "support/check.h"
#include "support/process.h"
#include "support/tmx.h"

#define P(name, value) "<property name='" name "' value='" value "'/>"
#define DOOR(attributes, properties)                                                     \
    "<object x='16' y='0' width='32' height='16' " attributes "><properties>" properties \
    "</properties></object>"
#define WITH_DOOR(properties) MAP(OBJECTS(DOOR("name='gate'", properties)))
#define WALLED MAP(LAYER("Collision", "1,0,0,0"))

/* What the last load told its caller. */
static char heard[4096];

static void hear_note(void *context, const char *line)
{
    (void)context;
    size_t length = strlen(heard);
    snprintf(heard + length, sizeof heard - length, "%s\n", line);
}

static void hear_reference(void *context, const char *file, bool read)
{
    if (read)
        hear_note(context, file);
}

static ow_map *load(const char *name, const char *text, const char *setting)
{
    ow_map *map = NULL;
    ow_load_options options = {&setting, *setting != '\0', hear_note, hear_reference};
    *heard = '\0';
    assert_ok(ow_map_load(write_scratch(name, text).text, &options, &map, &error));
    return map;
}

/* Compares with a list such as "gate 1,0,2,1>inn@3,4;", and releases the map. */
static void assert_warps(ow_map *map, const char *expected)
{
    const ow_map_data *data = ow_map_contents(map);
    ow_buffer listed = {0};
    for (size_t i = 0; i < data->warp_count; i++) {
        const ow_warp *w = &data->warps[i];
        ow_buffer_print(&listed, "%s %d,%d,%u,%u>%s@", w->name, w->x, w->y, w->width, w->height,
                        w->to_map);
        if (w->to_area)
            ow_buffer_print(&listed, "%s;", w->to_area);
        else
            ow_buffer_print(&listed, "%d,%d;", w->to.x, w->to.y);
    }
    assert_string_equal(ow_buffer_text(&listed), expected);
    ow_buffer_free(&listed);
    ow_map_release(map);
}

static void assert_properties(ow_map *map, const char *expected)
{
    require(ow_map_contents(map)->area_count);
    const ow_area *area = ow_map_contents(map)->areas;
    ow_buffer listed = {0};
    for (size_t i = 0; i < area->property_count; i++)
        ow_buffer_print(&listed, "%s=%s;", area->properties[i].name, area->properties[i].value);
    assert_string_equal(ow_buffer_text(&listed), expected);
    ow_buffer_free(&listed);
    ow_map_release(map);
}

static void assert_placed(ow_map *map, const char *world, double x, double y)
{
    const ow_placement *placement = &ow_map_contents(map)->placement;
    assert_string_equal(placement->world ? placement->world : "", world);
    assert_close(placement->geometry.origin_x, x);
    assert_close(placement->geometry.origin_y, y);
    assert_close(placement->geometry.tile_width, *world ? 16 : 1);
    assert_int_equal(placement->geometry.y_axis, OW_Y_DOWN);
    ow_map_release(map);
}

TEST(an_area_has_the_properties_of_its_object_tile_and_class)
{
    write_scratch("game/a.tiled-project",
                  "{'propertyTypes': [{'type': 'class', 'name': 'Chest', 'members': ["
                  "{'name': 'coins', 'value': 1}, {'name': 'key', 'value': 'iron'}, {'name': "
                  "'weight', 'value': 2.5}]}]}");
    assert_properties(
        load("game/m.tmx",
             MAP(TILESET("<tile id='0' class='Chest'>" PROPERTY("key", "brass") "</tile>")
                     LAYER("Collision",
                           "1,0,0,0") "<objectgroup><object name='a' gid='1' x='16' "
                                      "y='16'>" PROPERTY("coins", "12") "</object></objectgroup>"),
             ""),
        "coins=12;key=brass;weight=2.5;");
}

TEST(a_property_that_is_not_utf8_is_escaped)
{
    assert_properties(
        read_text("m.lua",
                  "return {width = 1, height = 1, tilewidth = 1, tileheight = 1, layers = {"
                  "{type = 'objectgroup', name = 'Collision', objects = {"
                  "{name = 'a', properties = {text = '\\255', lit = true}}}}}}",
                  ""),
        "text=\\xff;lit=true;");
}

TEST(inherited_properties_have_a_limit)
{
    ow_buffer text = with_repeats(
        "<map width='1' height='1' tilewidth='16' tileheight='16'>" TILESET(
            "<tile id='0'>" PROPERTY("a", "%s") "</tile>") "<objectgroup name='Collision'/>"
                                                           "<objectgroup>",
        "x", 1 << 20);
    for (int i = 0; i < 257; i++)
        ow_buffer_print(&text, "<object name='a' gid='1' y='16'/>");
    ow_buffer_print(&text, "</objectgroup></map>");
    assert_too_large("m.tmx", text, "256 MiB");
}

TEST(each_convention_makes_a_warp_that_is_no_wall)
{
    const char *text = WITH_DOOR(P("dest_map", "inn") P("dest_x", "3") P("dest_y", "-4"));
    assert_warps(tmx(text, ""), "gate 1,0,2,1>inn@3,-4;");
    assert_tiles(tmx(text, ""), "....");
    assert_tiles(tmx(text, "layer=Collision"), "....");
    assert_warps(tmx(text, "links=no"), "");
    assert_warps(tmx(WITH_DOOR(P("map", "../inn.tmx") P("x", "3.0") P("y", "4")), ""),
                 "gate 1,0,2,1>../inn.tmx@3,4;");
    assert_warps(tmx(MAP(OBJECTS(DOOR("", P("Map", "inn") P("Place", "hall")))), ""),
                 " 1,0,2,1>inn@hall;");
}

TEST(half_of_a_convention_is_no_warp)
{
    static const char *const texts[] = {WITH_DOOR(P("map", "inn")),
                                        WITH_DOOR(P("x", "1") P("y", "2")),
                                        WITH_DOOR(P("map", "") P("place", ""))};
    for (size_t i = 0; i < OW_COUNT(texts); i++) {
        assert_warps(load("m.tmx", texts[i], "layer=Collision"), "");
        assert_null(strstr(heard, OW_WARNING));
    }
}

TEST(only_its_own_cells_are_reversed)
{
    assert_warps(tmx("<map width='4' height='3' tilewidth='16' tileheight='16'>" OBJECTS(
                         DOOR("", P("map", "inn") P("x", "3") P("y", "1"))) "</map>",
                     "y=up"),
                 " 1,2,2,1>inn@3,1;");
}

TEST(a_studio_names_its_own_properties)
{
    const char *text = WITH_DOOR(P("to", "inn") P("tx", "40") P("ty", "-1") P("at", "hall"));
    assert_warps(tmx(text, "warps=to:tx:ty"), "gate 1,0,2,1>inn@40,-1;");
    assert_warps(tmx(text, "warps=to:tx:ty:32x8"), "gate 1,0,2,1>inn@1,-1;");
    assert_warps(tmx(text, "warps=room:at,to:at"), "gate 1,0,2,1>inn@hall;");
    static const char *const wrong[] = {"warps=to::y", "warps=to:", "warps=a:b:c:big",
                                        "warps=a:b:c:1:2"};
    for (size_t i = 0; i < OW_COUNT(wrong); i++)
        assert_tmx_refused(text, wrong[i], OW_OPTION, "MAP:X:Y");
    assert_tmx_refused(text, "links=some", OW_OPTION, "yes|no");
}

TEST(an_unusable_warp_is_a_warning)
{
    static const char *const cases[][2] = {
        {WITH_DOOR(P("map", "inn") P("x", "left") P("y", "1")), "its x is \"left\""},
        {WITH_DOOR(P("map", "inn") P("x", "1") P("y", "1.5")), "its y is \"1.5\""},
        {WITH_DOOR(P("map", "inn") P("x", "1e10") P("y", "1")), "its x is \"1e10\""},
        {WITH_DOOR(P("dest_map", "inn") P("dest_x", "1")), "it has no dest_y"},
        {MAP(OBJECTS("<object name='gate' x='99'><properties>" P("map", "inn")
                         P("place", "a") "</properties></object>")),
         "it is off the map"},
    };
    for (size_t i = 0; i < OW_COUNT(cases); i++) {
        assert_warps(load("m.tmx", cases[i][0], ""), "");
        assert_contains(heard, OW_WARNING "line 1: passed over the warp \"gate\"");
        assert_contains(heard, cases[i][1]);
    }
}

#define LDTK_LAYERS(entities)                                                                     \
    "'layerInstances': [{'__type': 'Entities', 'entityInstances': [" entities "]},"               \
    "{'__identifier': 'Walls', '__type': 'IntGrid', '__cWid': 2, '__cHei': 2, '__gridSize': 16, " \
    "'intGridCsv': [0, 0, 0, 0]}]"
#define REFERENCE(level, entity) "{'levelIid': '" level "', 'entityIid': '" entity "'}"
#define FIELD(name, value) "{'__identifier': '" name "', '__value': " value "}"
#define STAIRS(fields)                                                                       \
    "{'__identifier': 'Stairs', 'px': [0, 0], 'width': 16, 'height': 16, 'fieldInstances': " \
    "[" fields "]}"
#define KEEP(layout, fields)                                                                     \
    "{'defs': {}, 'worlds': [{'iid': 'w', 'worldLayout': '" layout "', 'levels': ["              \
    "{'identifier': 'Hall', 'iid': 'h', 'worldX': 64, 'worldY': -32, 'worldDepth': "             \
    "1, " LDTK_LAYERS(                                                                           \
        STAIRS(fields)) "},"                                                                     \
                        "{'identifier': 'Crypt', 'iid': 'c', 'externalRelPath': 'Crypt.ldtkl'}," \
                        "{'identifier': 'Lost', 'iid': 'l', 'externalRelPath': 'Lost.ldtkl'}]}]}"

TEST(an_ldtk_reference_into_another_level_is_a_warp)
{
    write_scratch(
        "Crypt.ldtkl",
        "{" LDTK_LAYERS(
            "{'iid': 'tall', 'px': [24, 32], '__pivot': [0.5, 1], 'width': 16, 'height': 32},"
            "{'iid': 'plain', 'px': [0, 16]}") "}");
    const char *text = KEEP(
        "Free", FIELD("down", REFERENCE("c", "tall")) "," FIELD(
                    "opens", "[" REFERENCE("h", "gate") ", null," REFERENCE("c", "plain") "]"));
    assert_warps(load("keep.ldtk", text, "level=Hall"),
                 "Stairs 0,0,1,1>Crypt@1,1;Stairs 0,0,1,1>Crypt@0,1;");
    assert_warps(read_text(scratch("keep.ldtk").text, text, "level=Hall warps=down"),
                 "Stairs 0,0,1,1>Crypt@1,1;");
    assert_warps(read_text(scratch("keep.ldtk").text, text, "level=Hall links=no"), "");

    text = KEEP("Free", FIELD("to", "[" REFERENCE("c", "gone") "," REFERENCE(
                                        "l", "a") "," REFERENCE("x", "a") "]"));
    assert_warps(load("keep.ldtk", text, "level=Hall"), "");
    assert_contains(heard, "\"Stairs\": its entity cannot be found on level Crypt");
    assert_contains(heard, "on level Lost");
    assert_contains(heard, "no level with the iid x");
}

TEST(ldtk_fields_are_text)
{
    assert_properties(
        load("keep.ldtk",
             KEEP("Free",
                  FIELD("lit", "false") "," FIELD("none", "null") "," FIELD(
                      "at",
                      "{'cx': 1, 'cy': 2}") "," FIELD("loot",
                                                      "[3, 4]") "," FIELD("opens",
                                                                          REFERENCE("h", "gate"))),
             "level=Hall"),
        "lit=false;at=1,2;loot=3,4;opens=gate;");
}

TEST(an_ldtk_level_is_placed_unless_the_layout_is_linear)
{
    assert_placed(
        read_text("m.ldtk", KEEP("GridVania", ""), "level=Hall y=up origin=1,1 tile_size=2"),
        "world-w-depth-1", 64, -32);
    assert_placed(read_text("m.ldtk", KEEP("LinearHorizontal", ""), "level=Hall"), "", 0, 0);
    assert_placed(read_text("m.ldtk", KEEP("Free", ""), "level=Hall links=no"), "", 0, 0);
}

TEST(a_tiled_map_is_placed_by_the_nearest_world_that_has_it)
{
    write_scratch("land/land.world", "{'maps': [{'fileName': 'b/m.tmx', 'x': 1}, {'fileName': "
                                     "'./a/m.tmx', 'x': 32, 'y': -16}]}");
    write_scratch("land/a/other.world", "{'maps': [{'fileName': 'm2.tmx'}]}");
    assert_placed(load("land/a/m.tmx", WALLED, "tile_size=1"), "../land.world", 32, -16);
    assert_contains(heard, "land/a/other.world");
    assert_contains(heard, "land/a/../land.world");
    assert_placed(load("land/a/m.xml", WALLED, "y=up"), "../land.world", 32, -16);
    assert_placed(load("land/a/m.tmx", WALLED, "links=no"), "", 0, 0);
    assert_placed(load("land/m.tmx", WALLED, ""), "", 0, 0);
    assert_placed(
        load("land/a/m.tmx",
             MAP_WITH("infinite='1'",
                      "<layer name='Collision'><data encoding='csv'>"
                      "<chunk x='-2' y='3' width='3' height='1'>1,0,1</chunk></data></layer>"),
             ""),
        "../land.world", 0, 32);
}

static ow_map *load_by_pattern(const char *expression)
{
    char text[512];
    snprintf(text, sizeof text,
             "{'patterns': [{'regexp': '%s', 'multiplierX': 64, 'multiplierY': 16, 'offsetY': 5}]}",
             expression);
    write_scratch("grid/grid.world", text);
    return load("grid/ow-p012_-3.tmx", WALLED, "");
}

TEST(a_pattern_places_a_map_by_its_name)
{
    assert_placed(load_by_pattern("ow-p0*(\\\\d+)_(-?\\\\d+)\\\\.tmx"), "grid.world", 768, -43);
    assert_placed(load_by_pattern("^(?:ow|uw)\\\\-\\\\D([0-9]{3})_([\\\\-\\\\d]+).\\\\w+$"),
                  "grid.world", 768, -43);
    assert_placed(load_by_pattern("cave(\\\\d)(\\\\d)"), "", 0, 0);
    assert_null(strstr(heard, OW_WARNING));
    static const char *const unusable[] = {"(a)",         "(a)(b",      "(a)(b)[c",
                                           "(a+)+(b)",    "(a++)(b)",   "(a{999})(b)",
                                           "(a)(b)\\\\1", "(a)(b)\\\\", "(?=a)(b)"};
    for (size_t i = 0; i < OW_COUNT(unusable); i++) {
        assert_placed(load_by_pattern(unusable[i]), "", 0, 0);
        assert_contains(heard, "grid.world: the pattern");
    }
}

TEST(a_broken_world_is_a_warning)
{
    static const char *const texts[] = {"{'maps': [", "[]", "<sdf/>",
                                        "{'maps': [{'fileName': 'm.tmx', 'x': 'left'}]}"};
    for (size_t i = 0; i < OW_COUNT(texts); i++) {
        write_scratch("broken/a.world", texts[i]);
        assert_placed(load("broken/m.tmx", WALLED, ""), "", 0, 0);
        assert_contains(heard, OW_WARNING "passed over the world");
    }
}

TEST(the_village_is_joined_by_its_doors_and_stairs)
{
    ow_map *map = NULL;
    assert_ok(ow_map_load("maps/village/inn.tmx", NULL, &map, &error));
    assert_warps(map, "front door 5,7,1,1>street@6,5;stairs down 10,1,1,1>cellar@stairs up;");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_area_has_the_properties_of_its_object_tile_and_class),
        cmocka_unit_test(a_property_that_is_not_utf8_is_escaped),
        cmocka_unit_test(inherited_properties_have_a_limit),
        cmocka_unit_test(each_convention_makes_a_warp_that_is_no_wall),
        cmocka_unit_test(half_of_a_convention_is_no_warp),
        cmocka_unit_test(only_its_own_cells_are_reversed),
        cmocka_unit_test(a_studio_names_its_own_properties),
        cmocka_unit_test(an_unusable_warp_is_a_warning),
        cmocka_unit_test(an_ldtk_reference_into_another_level_is_a_warp),
        cmocka_unit_test(ldtk_fields_are_text),
        cmocka_unit_test(an_ldtk_level_is_placed_unless_the_layout_is_linear),
        cmocka_unit_test(a_tiled_map_is_placed_by_the_nearest_world_that_has_it),
        cmocka_unit_test(a_pattern_places_a_map_by_its_name),
        cmocka_unit_test(a_broken_world_is_a_warning),
        cmocka_unit_test(the_village_is_joined_by_its_doors_and_stairs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
