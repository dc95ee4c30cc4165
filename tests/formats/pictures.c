/* Text pictures of hexagons, barriers and patches. */
#include "formats/write/picture.h"
#include "support/check.h"

enum {
    E = 1 << 0, /* these names are for y down */
    SE = 1 << 1,
    S = 1 << 2,
    SW = 1 << 3,
    W = 1 << 4,
    NW = 1 << 5,
    N = 1 << 6,
    NE = 1 << 7,
};

/* 3 x 2, with 2,1 blocked. */
static ow_map *small_map(ow_grid grid, const uint8_t *barriers)
{
    ow_map *map = NULL;
    ow_map_data data = {3,
                        2,
                        (const uint8_t[]){0, 0, 0, 0, 0, 1},
                        &(ow_tile){2, false, 3},
                        1,
                        .geometry.grid = grid,
                        .barriers = barriers};
    assert_ok(ow_map_create(&data, &map, &error));
    return map;
}

static void assert_picture(ow_picture picture, const char *expected)
{
    ow_buffer out = {0};
    ow_write_picture(&out, &picture);
    assert_string_equal(ow_buffer_text(&out), expected);
    ow_buffer_free(&out);
}

static void assert_drawn(ow_grid grid, const uint8_t *barriers, ow_y_axis y_axis,
                         const char *expected)
{
    ow_map *map = small_map(grid, barriers);
    assert_picture((ow_picture){{map}, .y_axis = y_axis}, expected);
    ow_map_release(map);
}

TEST(hexagons_are_staggered_on_every_grid_and_axis)
{
    assert_drawn(OW_GRID_HEX_ODD_ROWS, NULL, OW_Y_DOWN, "y 0 x\n0 . . .\n1  . . #\n");
    assert_drawn(OW_GRID_HEX_ODD_ROWS, NULL, OW_Y_UP, "y 0 x\n1  . . #\n0 . . .\n");
    assert_drawn(OW_GRID_HEX_EVEN_ROWS, NULL, OW_Y_DOWN, "y 0 x\n0  . . .\n1 . . #\n");
    assert_drawn(OW_GRID_HEX_EVEN_ROWS, NULL, OW_Y_UP, "y 0 x\n1 . . #\n0  . . .\n");
    assert_drawn(OW_GRID_HEX_ODD_COLUMNS, NULL, OW_Y_DOWN,
                 "y 0 x\n0 .     .\n     .\n1 .     #\n     .\n");
    assert_drawn(OW_GRID_HEX_ODD_COLUMNS, NULL, OW_Y_UP,
                 "y 0 x\n     .\n1 .     #\n     .\n0 .     .\n");
    assert_drawn(OW_GRID_HEX_EVEN_COLUMNS, NULL, OW_Y_DOWN,
                 "y 0 x\n0    .\n  .     .\n1    .\n  .     #\n");
    assert_drawn(OW_GRID_HEX_EVEN_COLUMNS, NULL, OW_Y_UP,
                 "y 0 x\n  .     #\n1    .\n  .     .\n0    .\n");
}

TEST(the_stagger_follows_the_cell_and_not_the_crop)
{
    ow_path path = {{4, -1}, {5, 1}, 2, (ow_move[]){ow_move_make(1, 1), ow_move_make(2, 1)}, 2};
    assert_picture((ow_picture){.path = &path, .grid = OW_GRID_HEX_ODD_ROWS}, " y 4 5 x\n"
                                                                              "-1  S .\n"
                                                                              " 0 . 1\n"
                                                                              " 1  . G\n");
}

TEST(a_wall_is_a_line_and_a_one_way_side_an_arrow)
{
    static const uint8_t barriers[] = {E | S | SE, W | E, 0, N, N | W, NW};
    assert_drawn(OW_GRID_SQUARE, barriers, OW_Y_DOWN, "y 0 x\n0 .|.<.\n  - v\n1 .>. #\n");
    assert_drawn(OW_GRID_SQUARE, barriers, OW_Y_UP, "y 0 x\n1 .>. #\n  - ^\n0 .|.<.\n");
    assert_drawn(OW_GRID_SQUARE, (const uint8_t[6]){SE}, OW_Y_DOWN,
                 "y 0 x\n0 . . .\n   x\n1 . . #\n");
}

TEST(barriers_lie_on_the_sides_of_hexagons)
{
    static const uint8_t rows[] = {E | S, W | SW | S, SW, N | NE | E, 0, N};
    assert_drawn(OW_GRID_HEX_ODD_ROWS, rows, OW_Y_DOWN,
                 "y 0 x\n"
                 "0 . | .   .\n"
                 "   / \\ ^ ^ v\n"
                 "1   . < .   #\n");
    assert_drawn(OW_GRID_HEX_ODD_ROWS, rows, OW_Y_UP,
                 "y 0 x\n"
                 "1   . < .   #\n"
                 "   \\ / v v ^\n"
                 "0 . | .   .\n");
    static const uint8_t columns[] = {E | S, W | SW | E, 0, N | NE, N, NW};
    assert_drawn(OW_GRID_HEX_ODD_COLUMNS, columns, OW_Y_DOWN,
                 "y 0 x\n"
                 "0 .           .\n"
                 "     /     <\n"
                 "  -     .\n"
                 "     \\     >\n"
                 "1 .     v     #\n"
                 "\n"
                 "        .\n");
}

TEST(a_barrier_that_bars_no_step_takes_no_room)
{
    assert_drawn(OW_GRID_SQUARE, (const uint8_t[6]){N | W | NE}, OW_Y_DOWN,
                 "y 0 x\n0 ...\n1 ..#\n");
    assert_drawn(OW_GRID_HEX_ODD_ROWS, (const uint8_t[6]){SE}, OW_Y_DOWN,
                 "y 0 x\n0 . . .\n1  . . #\n");
}

TEST(a_requests_barriers_replace_the_maps)
{
    ow_map *map = small_map(OW_GRID_SQUARE, (const uint8_t[6]){E, W});
    const ow_barrier barriers[] = {{0, 0, S}, {INT32_MAX, INT32_MIN, 255}, {0, 0, 0}, {1, 0, 0}};
    assert_picture((ow_picture){{map, .barriers = barriers, .barrier_count = 2}},
                   "y 0 x\n0 .>. .\n  ^\n1 . . #\n");
    assert_picture((ow_picture){{map, .barriers = barriers, .barrier_count = 4}},
                   "y 0 x\n0 ...\n1 ..#\n");
    ow_map_release(map);
}

TEST(a_patch_that_keeps_blocked_cells_goes_by_the_unpatched_map)
{
    ow_map *map = small_map(OW_GRID_SQUARE, NULL);
    const ow_patch shut[] = {{0, 0, 1, 1, 1}, {0, 0, 3, 2, 2, true}};
    assert_picture((ow_picture){{map, shut, 2}}, "y 0 x\n0 ~~~\n1 ~~#\n");
    const ow_patch opened[] = {{2, 1, 1, 1, 0}, {0, 0, 3, 2, 2, true}};
    assert_picture((ow_picture){{map, opened, 2}}, "y 0 x\n0 ~~~\n1 ~~.\n");
    ow_map_release(map);
}

TEST(a_backdrop_keeps_the_grid_and_barriers_once_the_map_is_gone)
{
    ow_map *map = small_map(OW_GRID_HEX_ODD_ROWS, (const uint8_t[6]){E, W});
    ow_path path = {{0, 0}, {0, 1}, 1, &(ow_move){ow_move_make(2, 1)}, 1};
    ow_picture picture = {{map, &(ow_patch){1, 1, 2, 1, 2, true}, 1}, &path, OW_Y_DOWN, 80, 40};
    void *room = malloc(ow_backdrop_size(&picture));
    picture.backdrop = ow_backdrop_copy(&picture, room);
    picture.world.map = NULL;
    ow_map_release(map);
    assert_picture(picture, "y 0 x\n0 S | .   .\n\n1   G   ~   #\n");
    free(room);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hexagons_are_staggered_on_every_grid_and_axis),
        cmocka_unit_test(the_stagger_follows_the_cell_and_not_the_crop),
        cmocka_unit_test(a_wall_is_a_line_and_a_one_way_side_an_arrow),
        cmocka_unit_test(barriers_lie_on_the_sides_of_hexagons),
        cmocka_unit_test(a_barrier_that_bars_no_step_takes_no_room),
        cmocka_unit_test(a_requests_barriers_replace_the_maps),
        cmocka_unit_test(a_patch_that_keeps_blocked_cells_goes_by_the_unpatched_map),
        cmocka_unit_test(a_backdrop_keeps_the_grid_and_barriers_once_the_map_is_gone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
