/* World positions and commands on hexagons. */
#include "base/random.h"
#include "support/check.h"

static const ow_grid GRIDS[] = {OW_GRID_HEX_ODD_ROWS, OW_GRID_HEX_EVEN_ROWS,
                                OW_GRID_HEX_ODD_COLUMNS, OW_GRID_HEX_EVEN_COLUMNS};

/* Neighbours' centres are 10 apart. */
static ow_geometry regular(ow_grid grid)
{
    bool rows = grid == OW_GRID_HEX_ODD_ROWS || grid == OW_GRID_HEX_EVEN_ROWS;
    double near = 5 * sqrt(3);
    return (ow_geometry){rows ? 10 : near, rows ? near : 10, -7, 3, .grid = grid};
}

static ow_position centre(const ow_geometry *geometry, double x, double y)
{
    return ow_cell_to_world(geometry, OW_ANCHOR_CENTER, x, y);
}

static double apart(ow_position a, ow_position b)
{
    return hypot(a.x - b.x, a.y - b.y);
}

static void assert_position(ow_position position, double x, double y)
{
    assert_close(position.x, x);
    assert_close(position.y, y);
}

static ow_cell cell_at(const ow_geometry *geometry, ow_position position)
{
    ow_cell cell;
    assert_ok(ow_world_to_cell(geometry, position, &cell, &error));
    return cell;
}

TEST(a_shifted_row_or_column_lies_half_a_tile_further)
{
    /* Of the cells 0,0 and -3,-1. */
    static const ow_position centres[][2] = {{{116, 212}, {36, 188}},
                                             {{132, 212}, {20, 188}},
                                             {{116, 212}, {20, 200}},
                                             {{116, 224}, {20, 188}}};
    for (size_t i = 0; i < OW_COUNT(GRIDS); i++) {
        ow_geometry g = {32, 24, 100, 200, .grid = GRIDS[i]};
        assert_position(centre(&g, 0, 0), centres[i][0].x, centres[i][0].y);
        assert_position(centre(&g, -3, -1), centres[i][1].x, centres[i][1].y);
        assert_position(ow_cell_to_world(&g, OW_ANCHOR_CORNER, -3, -1), centres[i][1].x - 16,
                        centres[i][1].y - 12);
    }
}

/* False if there is no such step. */
static bool assert_step_is_straight(const ow_geometry *g, ow_cell from, ow_cell step)
{
    ow_position a = centre(g, from.x, from.y), b = centre(g, from.x + step.x, from.y + step.y);
    if (!is_close(apart(a, b), 10))
        return false;
    for (int eighths = 0; eighths <= 8; eighths++) {
        double part = eighths / 8.0;
        ow_position at = centre(g, from.x + step.x * part, from.y + step.y * part);
        assert_position(at, a.x + (b.x - a.x) * part, a.y + (b.y - a.y) * part);
        if (eighths != 4)
            assert_cell(cell_at(g, at), from.x + step.x * (eighths > 4),
                        from.y + step.y * (eighths > 4));
    }
    return true;
}

TEST(each_of_six_steps_is_a_straight_line_through_two_cells)
{
    for (size_t i = 0; i < OW_COUNT(GRIDS); i++) {
        ow_geometry g = regular(GRIDS[i]);
        for (int n = 0; n < 49; n++) {
            int steps = 0;
            for (unsigned d = 0; d < 8; d++)
                steps += assert_step_is_straight(&g, (ow_cell){n % 7 - 3, n / 7 - 3},
                                                 ow_direction_step(d));
            assert_int_equal(steps, 6);
        }
    }
}

TEST(a_position_is_in_the_cell_with_the_nearest_centre)
{
    ow_random random = {7};
    for (int n = 0; n < 8000; n++) {
        ow_geometry g = regular(GRIDS[n % 4]);
        ow_position at = {ow_random_below(&random, 20000) / 100.0 - 100,
                          ow_random_below(&random, 20000) / 100.0 - 100};
        ow_cell cell = cell_at(&g, at);
        double least = apart(at, centre(&g, cell.x, cell.y));
        for (unsigned d = 0; d < 8; d++) {
            ow_cell step = ow_direction_step(d);
            require(least <= apart(at, centre(&g, cell.x + step.x, cell.y + step.y)) + 1e-6);
        }

        /* Stretching the world moves no point into another cell. */
        g.tile_height *= 4;
        at.y = g.origin_y + (at.y - g.origin_y) * 4;
        ow_cell stretched = cell_at(&g, at);
        g = regular(GRIDS[n % 4]);
        at.y = g.origin_y + (at.y - g.origin_y) / 4;
        assert_close(apart(at, centre(&g, stretched.x, stretched.y)), least);
    }
}

TEST(the_furthest_cells_come_back_and_what_is_beyond_is_refused)
{
    for (size_t i = 0; i < OW_COUNT(GRIDS); i++) {
        ow_geometry g = regular(GRIDS[i]);
        assert_cell(cell_at(&g, centre(&g, INT32_MIN, INT32_MAX)), INT32_MIN, INT32_MAX);
        static const ow_position beyond[] = {{1e11, 0}, {0, -1e11}, {NAN, 0}, {0, INFINITY}};
        for (size_t n = 0; n < OW_COUNT(beyond); n++)
            assert_refused(ow_world_to_cell(&g, beyond[n], &(ow_cell){0}, &error), OW_INVALID,
                           "beyond the range");
    }
}

static size_t commands_of(const ow_geometry *g, ow_cell start, const char *text,
                          ow_command commands[8])
{
    ow_move moves[8];
    ow_path path = {start, .moves = moves};
    size_t count = 0;
    assert_ok(ow_moves_parse(text, g->y_axis, moves, 8, &path.move_count, &error));
    assert_ok(ow_path_complete(&path, &error));
    assert_ok(ow_path_to_commands(&path, g, 0, commands, 8, &count, &error));
    return count;
}

TEST(a_straight_line_of_many_runs_is_one_command)
{
    static const struct {
        const char *moves;
        double turn;
    } lines[] = {
        {"SE,S,SE,S", -60},
        {"S,SE,S,SE", -60},
        {"SE,E,SE,E", -30},
        {"E,SE,E,SE", -30},
    };
    ow_command commands[8];
    for (size_t i = 0; i < OW_COUNT(GRIDS); i++) {
        ow_geometry g = regular(GRIDS[i]);
        assert_int_equal(commands_of(&g, (ow_cell){-3, -1}, lines[i].moves, commands), 1);
        assert_close(commands[0].turn, lines[i].turn);
        assert_close(commands[0].forward, 40);
    }
}

TEST(a_run_across_the_rows_zigzags)
{
    ow_command commands[8];
    ow_geometry g = regular(OW_GRID_HEX_ODD_ROWS);
    g.y_axis = OW_Y_UP;
    assert_int_equal(commands_of(&g, (ow_cell){0, 0}, "N3,E2", commands), 4);
    static const ow_command expected[] = {{60, 10}, {60, 10}, {-60, 10}, {-60, 20}};
    for (size_t i = 0; i < OW_COUNT(expected); i++) {
        assert_close(commands[i].turn, expected[i].turn);
        assert_close(commands[i].forward, expected[i].forward);
    }
    assert_int_equal(commands_of(&g, (ow_cell){0, 0}, "", commands), 0);

    size_t count = 0;
    ow_path long_run = {{0, 0}, {0, 9}, 9, &(ow_move){ow_move_make(2, 9)}, 1};
    assert_int_equal(ow_path_to_commands(&long_run, &g, 0, commands, 8, &count, NULL),
                     OW_SHORT_BUFFER);
    assert_int_equal(count, 9);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shifted_row_or_column_lies_half_a_tile_further),
        cmocka_unit_test(each_of_six_steps_is_a_straight_line_through_two_cells),
        cmocka_unit_test(a_position_is_in_the_cell_with_the_nearest_centre),
        cmocka_unit_test(the_furthest_cells_come_back_and_what_is_beyond_is_refused),
        cmocka_unit_test(a_straight_line_of_many_runs_is_one_command),
        cmocka_unit_test(a_run_across_the_rows_zigzags),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
