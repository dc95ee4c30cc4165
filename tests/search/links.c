/* The links that an atlas makes, from warps and where maps touch. */
#include "support/check.h"
#include "support/maps.h"

static void note_warning(void *text, const char *map, const char *line)
{
    ow_buffer_print(text, "%s: %s\n", map, line);
}

/* The first map's warnings and then its links, a line for each. It releases the maps. */
static const char *links_between(ow_atlas_map one, ow_atlas_map other)
{
    static ow_buffer text;
    text.count = 0;
    ow_atlas *atlas = NULL;
    assert_ok(ow_atlas_create((ow_atlas_map[]){one, other}, 2,
                              &(ow_atlas_options){NULL, note_warning, &text}, &atlas, &error));
    size_t count = 0;
    for (const ow_link *link = ow_atlas_links(atlas, one.name, &count); count--; link++)
        ow_buffer_print(&text, "%d,%d %ux%u %s %s@%d,%d\n", link->x, link->y, link->width,
                        link->height, link->keep_offset ? "=>" : "->", link->to_map, link->to.x,
                        link->to.y);
    ow_atlas_destroy(atlas);
    ow_map_release(one.map);
    ow_map_release(other.map);
    return ow_buffer_text(&text);
}

static const char *links_of_warp(ow_warp warp, ow_map_data other)
{
    return links_between(
        (ow_atlas_map){"town/inn", map_with_a_pillar((ow_map_data){.warps = &warp, 1})},
        (ow_atlas_map){"town/loft", map_with_a_pillar(other)});
}

TEST(a_warp_names_its_map_from_its_own_folder)
{
    static const char *const paths[] = {"loft",           "loft.tmx", "./loft", "../town/loft.tmj",
                                        "..\\town\\loft", "town/loft"};
    for (size_t i = 0; i < OW_COUNT(paths); i++)
        assert_string_equal(links_of_warp((ow_warp){.width = 2, .to_map = paths[i], .to = {3, 4}},
                                          (ow_map_data){0}),
                            "0,0 2x1 -> town/loft@3,4\n");
}

TEST(a_warp_goes_by_the_editors_columns_and_rows)
{
    ow_map_data cropped = {.geometry.y_axis = OW_Y_UP, .placement.first = {-16, 8}};
    assert_string_equal(links_of_warp((ow_warp){.to_map = "loft", .to = {-14, 9}}, cropped),
                        "0,0 1x1 -> town/loft@2,3\n");
}

TEST(a_warp_to_an_area_keeps_the_offset_as_far_as_that_goes)
{
    ow_warp warp = {.x = 4, .y = 0, 1, 4, "loft", "landing"};
    ow_map_data other = {.areas = &(ow_area){"landing", .x = 0, 2, 1, 2}, 1};
    assert_string_equal(links_of_warp(warp, other),
                        "4,0 1x2 => town/loft@0,2\n4,2 1x2 -> town/loft@0,3\n");
    other.geometry.y_axis = OW_Y_UP;
    assert_string_equal(links_of_warp(warp, other),
                        "4,0 1x1 -> town/loft@0,3\n4,1 1x3 -> town/loft@0,2\n");
}

TEST(a_warp_that_leads_nowhere_is_named_in_a_warning)
{
    const struct {
        ow_warp warp;
        const char *text;
    } cases[] = {
        {{"hatch", .to_map = "cellar"},
         "town/inn: the link \"hatch\" at 0,0 leads to \"cellar\", and there is no such map\n"},
        {{.to_map = "../../loft"}, "no such map"},
        {{.to_map = "loft", "bed"},
         "the link at 0,0 leads to \"bed\", and town/loft has no such area\n"},
        {{.to_map = "loft", .to = {5, 0}}, "leads to 5,0, which is off the map town/loft\n"},
        {{.to_map = "loft", .to = {1, 1}},
         "leads into a wall, at 1,1 of town/loft\n0,0 1x1 -> town/loft@1,1\n"},
        {{.x = 1, 1, .to_map = "loft"}, "at 1,1 lies in a wall"},
    };
    for (size_t i = 0; i < OW_COUNT(cases); i++)
        assert_contains(links_of_warp(cases[i].warp, (ow_map_data){0}), cases[i].text);
}

static const char *links_at_edge(ow_map_data one, ow_placement other)
{
    one.placement.world = "../land.world";
    one.placement.geometry.tile_width = one.placement.geometry.tile_height = 16;
    return links_between((ow_atlas_map){"west/a", map_with_a_pillar(one)},
                         (ow_atlas_map){"b", map_with_a_pillar((ow_map_data){.placement = other})});
}

TEST(maps_of_a_world_are_joined_where_their_edges_touch)
{
    const struct {
        ow_placement other;
        const char *links;
    } cases[] = {
        {{.world = "land.world", {16, 16, 80, 32}}, "4,2 1x3 => b@0,0\n"},
        {{.world = "land.world", {16, 16, -16, -80}}, "0,0 4x1 => b@1,4\n"},
        {{.world = "land.world", {32, 32, 80, 16}}, "4,1 1x2 -> b@0,0\n4,3 1x2 -> b@0,1\n"},
        {{.world = "land.world", {16, 16, 80, 80}}, ""},
        {{.world = "land.world", {16, 16, 84, 0}}, ""},
        {{.world = "land.world", {16, 16, 64, 0}}, ""},
        {{.world = "land.world", {16, 16, 68, 32}}, "4,2 1x3 => b@0,0\n"},
        {{.world = "land.world", {16, 16, 76, 32}}, "4,2 1x3 => b@0,0\n"},
        {{.world = "land.world", {16, 16, -68, 32}}, "0,2 1x3 => b@4,0\n"},
        {{.world = "land.world", {4, 4, 68, 0}}, ""},
        {{.world = "sea.world", {16, 16, 80, 0}}, ""},
    };
    for (size_t i = 0; i < OW_COUNT(cases); i++)
        assert_string_equal(links_at_edge((ow_map_data){0}, cases[i].other), cases[i].links);
    ow_map_data fenced = {.barriers = (uint8_t[25]){[19] = 1}};
    assert_string_equal(links_at_edge(fenced, cases[0].other),
                        "4,2 1x1 -> b@0,0\n4,4 1x1 -> b@0,2\n");
    ow_placement ledge = cases[0].other;
    ledge.edge_barriers = (ow_barrier[]){{-1, 2, 1 << 1}, {-1, 0, 1 << 0}, {-1, 0, 1 << 7}};
    ledge.edge_barrier_count = 3;
    assert_string_equal(links_at_edge((ow_map_data){0}, ledge), "4,3 1x2 => b@0,1\n");
    ow_placement overlapping = {
        .world = "land.world", {16, 16, 48, 76}, &(ow_barrier){0, -1, 1 << 2}, 1};
    assert_string_equal(links_at_edge((ow_map_data){0}, overlapping), "4,4 1x1 -> b@1,0\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_warp_names_its_map_from_its_own_folder),
        cmocka_unit_test(a_warp_goes_by_the_editors_columns_and_rows),
        cmocka_unit_test(a_warp_to_an_area_keeps_the_offset_as_far_as_that_goes),
        cmocka_unit_test(a_warp_that_leads_nowhere_is_named_in_a_warning),
        cmocka_unit_test(maps_of_a_world_are_joined_where_their_edges_touch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
