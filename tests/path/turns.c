/* Where a path on hexagons turns. */
#include "path/turns.h"
#include "base/random.h"
#include "support/check.h"

TEST(corners_are_counted_as_a_cursor_finds_them)
{
    ow_random random = {5};
    for (int round = 0; round < 2000; round++) {
        ow_grid grid = (ow_grid)(OW_GRID_HEX_ODD_ROWS + round % 4);
        ow_move moves[5];
        ow_path path = {
            {round / 4 % 3 - 1, round / 12 % 3 - 1}, .moves = moves, .move_count = round % 7 % 6};
        unsigned direction = 0;
        for (size_t i = 0; i < path.move_count; i++) {
            direction = (direction + 1 + ow_random_below(&random, 7)) % 8;
            moves[i] = ow_move_make(direction, 1 + ow_random_below(&random, 4));
        }
        assert_ok(ow_path_complete(&path, &error));
        size_t corners = 1;
        for (ow_cursor at = {&path, path.start}; ow_cursor_go_straight(&at, grid);)
            corners++;
        assert_int_equal(ow_count_corners(&path, grid), corners);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(corners_are_counted_as_a_cursor_finds_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
