/* LDtk projects: choosing the level, the layers and the values that block. */
#include "support/check.h"
#include "support/loading.h"
#include "support/process.h"

/* Levels here are one row of four cells. Layers of definition 1 have named values. */
#define LAYER_WITH(name, type, fields) \
    "{'__identifier': '" name "', '__type': '" type "', '__cWid': 4, '__cHei': 1, " fields "},"
#define UNNAMED(name, cells) \
    LAYER_WITH(name, "IntGrid", "'__gridSize': 8, 'intGridCsv': [" cells "]")
#define NAMED(name, cells) \
    LAYER_WITH(name, "IntGrid", "'__gridSize': 8, 'layerDefUid': 1, 'intGridCsv': [" cells "]")
#define LEVEL(name, layers) \
    "{'identifier': '" name "', 'iid': 'id-" name "', 'layerInstances': [" layers "]}"
#define PROJECT(fields)                                                                          \
    "{'defs': {'layers': [{'uid': 1, 'intGridValues': [{'value': 3, 'identifier': 'water'},"     \
    "{'value': 1, 'identifier': 'stone_wall'}, {'value': 2, 'identifier': 'solid'}]}]}, " fields \
    "}"
#define ONE_LEVEL(layers) PROJECT("'levels': [" LEVEL("Cave", layers) "]")

static ow_map *project(const char *text, const char *settings)
{
    return read_text("p.ldtk", text, settings);
}

static void assert_project_refused(const char *text, const char *settings, ow_status cause,
                                   const char *part)
{
    assert_text_refused("p.ldtk", text, settings, cause, part);
}

#define CAVE LEVEL("Cave", UNNAMED("Walls", "1,0,0,0"))
#define PEAK LEVEL("Peak", UNNAMED("Walls", "0,0,0,1"))

TEST(a_level_is_chosen_by_name_or_iid)
{
    const char *text = PROJECT("'levels': [" CAVE "], 'worlds': [{'levels': [" PEAK "]}]");
    assert_tiles(project(text, "level=Cave"), "#...");
    assert_tiles(project(text, "level=id-Peak"), "...#");
    assert_project_refused(text, "", OW_AMBIGUOUS, "try level=Cave");
    assert_project_refused(text, "level=cave", OW_OPTION, "Cave, Peak");
    assert_project_refused(PROJECT("'levels': []"), "", OW_NOT_A_MAP, "no levels");
    assert_project_refused(PROJECT("'worlds': [{'levels': [" CAVE "]}, {'levels': [" CAVE "]}]"),
                           "level=Cave", OW_AMBIGUOUS, "give an iid");
}

static ow_status list_level(void *names, const char *level, ow_map *map, ow_error *error)
{
    (void)error;
    ow_buffer_print(names, "%s;", level);
    ow_map_release(map);
    return OW_OK;
}

TEST(every_level_is_a_map_of_its_own)
{
    const char *setting = "cost=road:0.5,water:blocked";
    ow_load_options options = {.settings = &setting, .setting_count = 1};
    ow_buffer names = {0};
    assert_ok(ow_map_load_all("maps/harbour.ldtk", &options, list_level, &names, &error));
    assert_string_equal(ow_buffer_text(&names), "Quay;Market;");
    ow_buffer_free(&names);
}

TEST(a_level_may_have_its_own_file)
{
    const char *text = PROJECT("'levels': [{'identifier': 'Cave', 'layerInstances': null,"
                               "'externalRelPath': 'p/Cave.ldtkl'}]");
    scratch_path file = write_scratch("p.ldtk", text);
    ow_map *map = NULL;
    assert_refused(ow_map_load(file.text, NULL, &map, &error), OW_MISSING_FILE, "Cave.ldtkl");
    write_scratch("p/Cave.ldtkl", CAVE);
    assert_tiles(read_text(file.text, text, ""), "#...");
    assert_tiles(read_text("Cave.ldtkl", CAVE, ""), "#...");
}

TEST(collision_layers_come_before_wall_layers)
{
    const char *text = ONE_LEVEL(UNNAMED("Walls", "1,0,0,0") UNNAMED("Collisions", "0,1,0,0"));
    assert_project_refused(text, "", OW_AMBIGUOUS,
                           "try layer=Collisions\n   or layer=Walls,Collisions");
    assert_tiles(
        project(ONE_LEVEL(UNNAMED("Walls", "1,0,0,0") UNNAMED("Collisions", "1,1,0,0")), ""),
        "##..");
    assert_tiles(project(text, "layer=walls,collisions"), "##..");
    assert_project_refused(text, "layer=Roof", OW_OPTION, "Collisions");
    assert_tiles(project(ONE_LEVEL(UNNAMED("Light", "0,1,0,0") UNNAMED("Walls", "1,0,0,0")), ""),
                 "#...");
    assert_tiles(project(ONE_LEVEL(UNNAMED("IntGrid", "0,0,1,0")), ""), "..#.");
    assert_project_refused(ONE_LEVEL(UNNAMED("Light", "0,1,0,0") UNNAMED("Sound", "1,0,0,0")), "",
                           OW_AMBIGUOUS, "several IntGrid layers");
}

TEST(values_block_by_their_names)
{
    ow_map *map = project(ONE_LEVEL(NAMED("Ground", "0,1,2,0")), "");
    assert_false(ow_map_is_free(map, (ow_cell){2, 0}));
    assert_tiles(map, ".#2.");

    const char *wet = ONE_LEVEL(NAMED("Ground", "0,1,3,0"));
    assert_project_refused(wet, "", OW_AMBIGUOUS, "water");
    assert_project_refused(wet, "blocked=lava", OW_OPTION, "lava");
    static const char *const dry_feet[] = {"blocked=1,WATER", "free=0", "cost=water:blocked"};
    static const char *const wading[] = {"blocked=stone_wall", "free=0,water", "cost=water:4"};
    for (size_t i = 0; i < 2 * OW_COUNT(wading); i++) {
        map = project(wet, (i % 2 ? wading : dry_feet)[i / 2]);
        assert_int_equal(ow_map_is_free(map, (ow_cell){2, 0}), i % 2);
        assert_string_equal(ow_map_contents(map)->tiles[3].name, "water");
        assert_tiles(map, ".#3.");
    }
}

TEST(upper_terrain_covers_all_but_walls)
{
    const char *text = ONE_LEVEL(NAMED("Rain", "3,3,3,0") UNNAMED("Walls", "1,2,0,2"));
    assert_tiles(project(text, "cost=2:blocked,water:4"), "#332");
}

TEST(a_ledge_keeps_its_cost_and_stays_under_open_terrain)
{
    const char *text = ONE_LEVEL(NAMED("Rain", "3,3,0,0") UNNAMED("Walls", "0,2,0,1"));
    ow_map *map = project(text, "ledges=2:right cost=water:4");
    require(ow_map_contents(map)->barriers);
    assert_tiles(map, "32.#");

    const char *const layers[] = {ONE_LEVEL(NAMED("Walls", "0,3,0,1")),
                                  ONE_LEVEL(NAMED("Rain", "0,3,0,0") UNNAMED("Walls", "0,0,0,1"))};
    for (size_t i = 0; i < OW_COUNT(layers); i++) {
        map = project(layers[i], "ledges=water:right cost=Water:5");
        const ow_map_data *data = ow_map_contents(map);
        const ow_tile *tile = data->tiles;
        while (tile->value != data->cells[1])
            tile++;
        assert_close(tile->cost, 5);
        require(data->barriers);
        ow_map_release(map);
    }
}

TEST(old_files_list_only_the_cells_that_are_set)
{
    const char *text = ONE_LEVEL(
        LAYER_WITH("Walls", "IntGrid", "'__gridSize': 8, 'intGrid': [{'coordId': 2, 'v': 0}]"));
    assert_tiles(project(text, ""), "..#.");
}

TEST(a_tile_layer_blocks_when_it_is_named)
{
    const char *text = ONE_LEVEL(LAYER_WITH(
        "Props", "Tiles", "'__gridSize': 8, 'gridTiles': [{'px': [8, 0]}, {'px': [80, 0]}]"));
    assert_project_refused(text, "", OW_NO_MARKING, "Props");
    assert_tiles(project(text, "layer=Props"), ".#..");
}

#define DOOR                                                                                 \
    "{'__identifier': 'Door', 'px': [24, 8], '__pivot': [0.5, 1], 'width': 16, 'height': 8," \
    "'fieldInstances': [{'__identifier': 'name', '__value': 'gate'}]}"

TEST(entities_become_areas)
{
    ow_map *map =
        project(ONE_LEVEL(LAYER_WITH("Things", "Entities", "'entityInstances': [" DOOR "]")
                              UNNAMED("Walls", "1,0,0,0")),
                "");
    const ow_map_data *data = ow_map_contents(map);
    assert_close(data->geometry.tile_width, 8);
    assert_int_equal(data->area_count, 1);
    assert_string_equal(data->areas[0].name, "gate");
    assert_string_equal(data->areas[0].kind, "Door");
    assert_cell((ow_cell){data->areas[0].x, data->areas[0].y}, 2, 0);
    assert_int_equal(data->areas[0].width, 2);
    assert_tiles(map, "#...");
}

TEST(a_bad_level_is_refused_by_name)
{
    assert_project_refused(ONE_LEVEL(UNNAMED("Walls", "1,0,0")), "", OW_SHAPE, "level Cave: ");
    assert_project_refused(ONE_LEVEL(UNNAMED("Walls", "1,0,0,-1")), "", OW_VALUE, "holds -1");
    assert_project_refused(ONE_LEVEL(UNNAMED("Walls", "1,1,1,1")), "", OW_ALL_BLOCKED, "Cave");
    assert_project_refused(PROJECT("'levels': [{'identifier': 'Cave'}]"), "", OW_SYNTAX,
                           "names no file");
    assert_project_refused(
        ONE_LEVEL(LAYER_WITH("Walls", "IntGrid", "'__gridSize': 8, 'intGrid': [{'coordId': 4}]")),
        "", OW_SHAPE, "outside its grid");
    assert_project_refused(ONE_LEVEL(UNNAMED("Walls", "1,0,0,0") LAYER_WITH(
                               "Walls2", "IntGrid", "'__gridSize': 4, 'intGridCsv': [0,1,0,0]")),
                           "", OW_AMBIGUOUS, "different grids");
}

TEST(a_project_may_not_have_endless_levels_or_definitions)
{
    static const char *const texts[] = {"{'levels': [" CAVE "], 'defs': {'layers': [%s]}}",
                                        "{'levels': [" CAVE
                                        "], 'defs': {'layers': [{'intGridValues': [%s]}]}}"};
    for (size_t i = 0; i < OW_COUNT(texts); i++)
        assert_too_large("p.ldtk", with_repeats(texts[i], "{'uid': 1},", 1025), "1024 layers");
    assert_too_large("p.ldtk", with_repeats(PROJECT("'levels': [%s]"), "{},", 16385),
                     "16384 levels");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_level_is_chosen_by_name_or_iid),
        cmocka_unit_test(every_level_is_a_map_of_its_own),
        cmocka_unit_test(a_level_may_have_its_own_file),
        cmocka_unit_test(collision_layers_come_before_wall_layers),
        cmocka_unit_test(values_block_by_their_names),
        cmocka_unit_test(upper_terrain_covers_all_but_walls),
        cmocka_unit_test(a_ledge_keeps_its_cost_and_stays_under_open_terrain),
        cmocka_unit_test(old_files_list_only_the_cells_that_are_set),
        cmocka_unit_test(a_tile_layer_blocks_when_it_is_named),
        cmocka_unit_test(entities_become_areas),
        cmocka_unit_test(a_bad_level_is_refused_by_name),
        cmocka_unit_test(a_project_may_not_have_endless_levels_or_definitions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
