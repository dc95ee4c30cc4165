/* octway's own format, and what the other conversions keep. */
#include "formats/write/map.h"
#include "platform/file.h"
#include "service/catalog/revision.h"
#include "support/check.h"
#include "support/loading.h"
#include "support/process.h"

static ow_map *elaborate_map(void)
{
    static const ow_tile tiles[] = {
        {0, false, 2.5}, {1, false, 1, "ford"}, {200, true, 0, "la\"va\n"}};
    static const ow_area areas[] = {{"inn, é", "door", 1, 0, 2, 1}, {"", "", 0, 1, 1, 1}};
    ow_map_data data = {3,
                        2,
                        (const uint8_t[]){0, 1, 200, 200, 0, 0},
                        tiles,
                        OW_COUNT(tiles),
                        1.4,
                        {0.1 + 0.2, 16, -1e-7, 3, OW_Y_UP, true},
                        areas,
                        OW_COUNT(areas)};
    ow_map *map = NULL;
    assert_ok(ow_map_create(&data, &map, &error));
    return map;
}

static void assert_same_revision(const ow_map *a, ow_map *b)
{
    ow_hash_text first, second;
    require(ow_revision_of_map(a, &first) && ow_revision_of_map(b, &second));
    assert_string_equal(first.text, second.text);
    ow_map_release(b);
}

TEST(it_loses_nothing)
{
    ow_map *map = elaborate_map();
    ow_buffer text = {0}, losses = {0};
    ow_write_map(&text, map, OW_AS_NATIVE);
    assert_same_revision(map, read_text("m.json", ow_buffer_text(&text), ""));
    ow_write_losses(&losses, map, OW_AS_NATIVE);
    assert_int_equal(losses.count, 0);
    ow_buffer_free(&text);
    ow_map_release(map);
}

/* Every release must read this file. */
TEST(version_1_is_read)
{
    ow_map *map = elaborate_map(), *read = NULL;
    assert_ok(ow_map_load("tests/maps/version1.json", NULL, &read, &error));
    assert_same_revision(map, read);
    ow_map_release(map);
}

/* Likewise. */
TEST(version_2_is_read_and_written_as_it_stands)
{
    ow_map *map = NULL;
    ow_buffer file = {0}, text = {0}, losses = {0};
    assert_ok(ow_file_read("tests/maps/version2.json", &file, &error));
    assert_ok(ow_map_load("tests/maps/version2.json", NULL, &map, &error));
    const ow_map_data *data = ow_map_contents(map);
    assert_int_equal(data->geometry.grid, OW_GRID_HEX_EVEN_COLUMNS);
    assert_int_equal(data->barriers[5], 64);
    assert_string_equal(data->areas[0].properties[0].value, "12");
    assert_cell(data->warps[0].to, -3, 4);
    assert_cell(data->placement.first, -1, 16);
    ow_write_map(&text, map, OW_AS_NATIVE);
    assert_string_equal(ow_buffer_text(&text), ow_buffer_text(&file));
    ow_write_losses(&losses, map, OW_AS_LUA);
    assert_string_equal(ow_buffer_text(&losses), "barriers; areas; warps; its place in a world");
    ow_buffer_free(&file);
    ow_buffer_free(&text);
    ow_buffer_free(&losses);
    ow_map_release(map);
}

#define NATIVE(members) "{'format': 'octway-map', 'tiles': [[0]], " members "}"

TEST(what_it_does_not_know_is_refused)
{
    assert_text_refused("m.json", NATIVE("'version': 3"), "", OW_UNSUPPORTED, "version 3");
    assert_text_refused("m.json", NATIVE("'version': 2, 'grid': 'round'"), "", OW_VALUE, "no grid");
    assert_text_refused("m.json", NATIVE("'version': 2, 'barriers': [[0, 0]]"), "", OW_SHAPE,
                        "1 rows of 1");
    assert_text_refused("m.json", NATIVE("'version': 2, 'barriers': [[256]]"), "", OW_VALUE,
                        "0 to 255");
    assert_text_refused("m.json", NATIVE("'version': 2, 'placement': 1"), "", OW_VALUE,
                        "not an object");
    assert_text_refused("m.json", NATIVE("'version': 2, 'warps': [{'x': 1}]"), "", OW_INVALID,
                        "lie on the map");
    assert_text_refused("m.json", NATIVE("'version': 1, 'moats': []"), "", OW_VALUE, "moats");
    assert_text_refused("m.json", NATIVE("'version': 1, 'y_up': 1"), "", OW_VALUE, "wrong type");
    assert_text_refused("m.json", NATIVE("'version': 1, 'terrain': [{'value': 256}]"), "", OW_VALUE,
                        "out of range");
    assert_text_refused("m.json", NATIVE("'version': 1, 'tiles': [[300]]"), "", OW_VALUE,
                        "0 to 255");
}

TEST(a_table_keeps_what_options_can_say_and_names_the_rest)
{
    const char *settings = "--set diagonal=1.25 --set tile_size=0.5x2 --set origin=-3,0.1";
    write_scratch("plain.json", "[[0, 1]]");
    ow_map *map = read_text("m.json", "[[0, 1]]", "diagonal=1.25 tile_size=0.5x2 origin=-3,0.1");
    outcome run = octway("map convert @/plain.json --to csv %s", settings);
    assert_string_equal(run.err, "");
    assert_same_revision(map, read_text("m.csv", run.out, ""));
    assert_contains(octway("map convert @/plain.json --to ascii %s", settings).err,
                    "the diagonal cost; the tile size; the origin");
    assert_contains(octway("map convert maps/town.tmx --to lua").err, "areas");
    ow_map_release(map);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_loses_nothing),
        cmocka_unit_test(version_1_is_read),
        cmocka_unit_test(version_2_is_read_and_written_as_it_stands),
        cmocka_unit_test(what_it_does_not_know_is_refused),
        cmocka_unit_test(a_table_keeps_what_options_can_say_and_names_the_rest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
