/* The two ways to ask about a world agree: steps out with steps in, and bit lines with steps. */
#include "search/search.h"
#include "support/check.h"
#include "support/finding.h"
#include "support/queries.h"

/* Calls back for each cell of seeded random worlds, with an agent that the lines serve if asked. */
static void for_random_cells(bool for_lines, void (*check)(ow_space *, ow_pos))
{
    ow_random random = {1};
    for (int round = 0; round < 300; round++) {
        ow_map *map = (for_lines ? random_map : random_world_map)(round % MAP_PATTERNS, &random);
        random_query q;
        begin_query(&q, map, &random);
        vary_movement(&q);
        vary_body(&q);
        vary_world(&q);
        if (for_lines)
            q.find.agent.corners = OW_CORNERS_BOTH_FREE;
        else
            vary_barriers(&q);
        ow_search *search = shared_search();
        assert_ok(ow_search_open(search, &q.find.world, &q.find.agent, NULL, &error));

        ow_box all = ow_whole_map(map);
        OW_EACH_POS (pos, all) {
            if (ow_space_fits(&search->space, pos))
                check(&search->space, pos);
        }
        ow_map_release(map);
    }
}

static bool can_step(ow_space *space, ow_pos from, unsigned direction)
{
    return ow_space_fits(space, from) &&
           ow_directions_have(ow_steps_out(space, from), direction % 8);
}

static void check_steps_in(ow_space *space, ow_pos pos)
{
    for (unsigned direction = 0; direction < 8; direction++) {
        ow_pos before = ow_pos_advance(pos, direction, 1);
        assert_int_equal(ow_directions_have(ow_steps_in(space, pos), direction),
                         can_step(space, before, ow_direction_opposite(direction)));
    }
}

TEST(the_steps_into_a_cell_are_those_out_of_its_neighbours)
{
    for_random_cells(false, check_steps_in);
}

/* Four-way, a diagonal of the lines stands for the two ways round it by straight steps. */
static bool can_take(ow_space *space, ow_pos from, unsigned direction)
{
    if (space->rules->movement != OW_FOUR_WAY || !ow_direction_is_diagonal(direction))
        return can_step(space, from, direction);
    unsigned one = direction - 1, other = (direction + 1) % 8;
    return can_step(space, from, one) && can_step(space, ow_pos_advance(from, one, 1), other) &&
           can_step(space, from, other) && can_step(space, ow_pos_advance(from, other, 1), one);
}

static void check_runs(ow_space *space, ow_pos pos)
{
    for (unsigned direction = 0; direction < 8; direction++) {
        uint32_t steps = 0;
        while (can_take(space, ow_pos_advance(pos, direction, (int32_t)steps), direction))
            steps++;
        assert_true(!steps ||
                    ow_lines_run_is_clear(&space->lines, pos, ow_move_make(direction, steps)));
        assert_false(ow_lines_run_is_clear(&space->lines, pos, ow_move_make(direction, steps + 1)));
    }
}

TEST(a_run_along_the_lines_is_clear_just_as_far_as_its_steps_go)
{
    for_random_cells(true, check_runs);
}

/* A jump ends on a wall, or where a step aside opens that the cell before did not have. */
static ow_pos jump_by_steps(ow_space *space, ow_pos from, unsigned direction)
{
    for (;;) {
        ow_pos to = ow_pos_advance(from, direction, 1);
        if (!can_step(space, from, direction))
            return to;
        for (unsigned aside = direction + 2; aside <= direction + 6; aside += 4) {
            if (can_step(space, to, aside) && !can_step(space, from, aside))
                return to;
        }
        from = to;
    }
}

static void check_jumps(ow_space *space, ow_pos pos)
{
    const ow_word *row = ow_space_line(space, OW_ROWS, pos.y);
    const ow_word *column = ow_space_line(space, OW_COLUMNS, pos.x);
    assert_int_equal(ow_line_scan(row, pos.x, +1), jump_by_steps(space, pos, 0).x);
    assert_int_equal(ow_line_scan(column, pos.y, +1), jump_by_steps(space, pos, 2).y);
    assert_int_equal(ow_line_scan(row, pos.x, -1), jump_by_steps(space, pos, 4).x);
    assert_int_equal(ow_line_scan(column, pos.y, -1), jump_by_steps(space, pos, 6).y);
}

TEST(a_scan_of_the_lines_stops_where_the_steps_change)
{
    for_random_cells(true, check_jumps);
}

static void check_region(ow_space *space, ow_pos pos)
{
    if (!ow_has_region(space, pos))
        return;
    OW_EACH_BIT (direction, ow_steps_out(space, pos))
        assert_int_equal(ow_region_of(space, ow_pos_advance(pos, (unsigned)direction, 1)),
                         ow_region_of(space, pos));
}

TEST(no_step_leaves_a_region)
{
    for_random_cells(false, check_region);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_steps_into_a_cell_are_those_out_of_its_neighbours),
        cmocka_unit_test(a_run_along_the_lines_is_clear_just_as_far_as_its_steps_go),
        cmocka_unit_test(a_scan_of_the_lines_stops_where_the_steps_change),
        cmocka_unit_test(no_step_leaves_a_region),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
