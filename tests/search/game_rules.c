/* What games ask beyond cell to cell, by example: the cases that pathfinders are known to get
 * wrong, and the extremes of every field. */
#include "support/check.h"
#include "support/finding.h"
#include "support/maps.h"

static ow_route route_on(const char *rows, ow_find find, ow_cell start, ow_goal goal)
{
    ow_map *map = map_drawn(rows);
    find.world.map = map;
    ow_route route = route_between(find, start, goal);
    ow_map_release(map);
    return route;
}

TEST(staying_put_and_one_step_are_both_found)
{
    ow_route stay = route_on("..", (ow_find){0}, (ow_cell){1, 0}, (ow_goal){1, 0});
    assert_true(stay.outcome == OW_FOUND && stay.has_path && stay.path.steps == 0);
    assert_string_equal(moves_of(route_on("..", (ow_find){0}, (ow_cell){1, 0}, (ow_goal){0, 0})),
                        "W1");
}

TEST(a_unit_leaves_a_wall_only_if_allowed_and_only_by_one_step)
{
    ow_find leaving = {.agent = {.leave_blocked_start = true}};
    assert_int_equal(route_on("##.", (ow_find){0}, (ow_cell){1, 0}, (ow_goal){2, 0}).outcome,
                     OW_START_BLOCKED);
    assert_int_equal(route_on("##.", leaving, (ow_cell){1, 0}, (ow_goal){2, 0}).outcome, OW_FOUND);
    assert_int_equal(route_on("##.", leaving, (ow_cell){0, 0}, (ow_goal){2, 0}).outcome,
                     OW_UNREACHABLE);
}

TEST(a_blocked_goal_can_be_approached_or_attacked)
{
    const char *cliff = "...### ...### ...###";
    assert_int_equal(route_on(cliff, (ow_find){0}, (ow_cell){0, 0}, (ow_goal){4, 2}).outcome,
                     OW_GOAL_BLOCKED);
    assert_cell(
        route_on(cliff, (ow_find){.nearest = true}, (ow_cell){0, 0}, (ow_goal){4, 2}).path.goal, 2,
        2);
    assert_string_equal(
        moves_of(route_on(cliff, (ow_find){0}, (ow_cell){0, 1}, (ow_goal){4, 1, .range = 3})),
        "E1");
}

TEST(a_unit_never_blocks_itself_but_blocks_the_others)
{
    ow_map *map = map_drawn(".....");
    ow_cell units[] = {{0, 0}, {1, 0}, {9, 9}};
    ow_find find = {
        {map, .occupied = units, .occupied_count = 3}, {0}, units, 3, &(ow_goal){4, 0}, 1};
    ow_route routes[3];
    assert_ok(ow_search_find(shared_search(), &find, NULL, routes, &error));
    assert_int_equal(routes[0].outcome, OW_UNREACHABLE);
    assert_string_equal(moves_of(routes[1]), "E3");
    assert_int_equal(routes[2].outcome, OW_OUT_OF_BOUNDS);
    ow_map_release(map);
}

TEST(a_door_is_seen_by_its_own_query_alone)
{
    ow_map *map = map_drawn("..#.. ..... ..#..");
    ow_patch doors[] = {{2, 1, .tile = 1}, {2, 0, .tile = 0}};
    static const ow_outcome outcomes[] = {OW_FOUND, OW_UNREACHABLE, OW_FOUND};
    for (size_t i = 0; i < 9; i++) {
        ow_find find = {.world = {map, doors, i * 2 % 3}};
        ow_route route = route_between(find, (ow_cell){0, 1}, (ow_goal){4, 1});
        assert_int_equal(route.outcome, outcomes[find.world.patch_count]);
        assert_int_equal(route.algorithm, OW_JPS);
    }
    ow_map_release(map);
}

TEST(a_large_unit_passes_over_a_narrow_gap)
{
    ow_route route = route_on("...#... ....... ...#... ....... .......",
                              (ow_find){.agent = {.size = 2}}, (ow_cell){0, 0}, (ow_goal){5, 0});
    assert_true(route.cost > 9);
    ow_map *open = map_generated(OPEN_GROUND, 200, 70, false, &(ow_random){1});
    ow_find giant = {.world = {open, &(ow_patch){100, 2, .tile = 1}, 1}, .agent = {.size = 64}};
    assert_ok(try_route(giant, (ow_cell){0, 0}, (ow_goal){136, 0}, &route, &error));
    assert_close(route.cost, 130 + 6 * sqrt(2));
    ow_map_release(open);
}

TEST(fleeing_does_not_run_into_a_dead_end)
{
    ow_route route = route_on("...# #.## #.## #.##", (ow_find){.flee = true}, (ow_cell){1, 0},
                              (ow_goal){0, 0, .range = 2});
    assert_string_equal(moves_of(route), "S3");
}

TEST(fewest_turns_takes_no_staircase)
{
    ow_find find = {.agent = {OW_FOUR_WAY}, .fewest_turns = true};
    assert_string_equal(
        moves_of(route_on("...... ..#... ...... .....#", find, (ow_cell){0, 3}, (ow_goal){5, 0})),
        "N3,E5");
}

TEST(a_leg_keeps_clear_of_walls_and_minds_the_mud)
{
    ow_find find = {.agent = {OW_ANY_ANGLE, .tiles = &(ow_tile){2, false, 9}, .tile_count = 1}};
    ow_route open = route_on("..... ..... .....", find, (ow_cell){0, 0}, (ow_goal){4, 1});
    assert_int_equal(open.path.steps, 1);
    assert_close(open.cost, sqrt(17));
    assert_true(route_on("..#.. .....", find, (ow_cell){0, 0}, (ow_goal){4, 1}).path.steps > 1);
    assert_true(route_on("..... .222. .....", find, (ow_cell){0, 1}, (ow_goal){4, 1}).cost < 5);
}

TEST(max_steps_cuts_the_path_and_its_cost)
{
    ow_map *map = map_drawn("..... .....");
    ow_route route;
    for (uint32_t steps = 1; steps <= 5; steps++) {
        ow_find find = {.world = {map}, .max_steps = steps};
        assert_ok(try_route(find, (ow_cell){0, 0}, (ow_goal){4, 1}, &route, &error));
        assert_ok(ow_path_check(&route.path, &error));
        assert_int_equal(route.outcome, OW_FOUND);
        assert_int_equal(route.truncated, steps < 4);
        assert_close(route.cost, sqrt(2) + OW_MIN(steps, 4) - 1);
    }
    ow_map_release(map);
}

TEST(a_walled_in_goal_is_unreachable_without_a_flood)
{
    ow_map *map = map_generated(ROOMS, 800, 800, false, &(ow_random){1});
    ow_patch walls[] = {
        {700, 700, 21, 1, 1}, {700, 720, 21, 1, 1}, {700, 700, 1, 21, 1}, {720, 700, 1, 21, 1}};
    ow_cell guards[] = {{705, 706}, {707, 706}, {706, 705}, {706, 707}};
    ow_world worlds[] = {{map, walls, 4}, {map, .occupied = guards, .occupied_count = 4}};
    for (int i = 0; i < 8; i++) {
        ow_find find = {worlds[i % 2], .algorithm = i / 2 % 2 ? OW_ASTAR : OW_JPS,
                        .nearest = i / 4};
        ow_route route;
        assert_ok(try_route(find, (ow_cell){689, 689}, (ow_goal){706, 706}, &route, &error));
        assert_int_equal(route.outcome, OW_UNREACHABLE);
        assert_in_range(ow_search_nodes(shared_search()), 1, find.nearest ? 15000 : 4000);
    }
    ow_map_release(map);
}

TEST(a_walled_in_goal_with_a_long_range_is_no_flood_either)
{
    ow_map *map = map_generated(OPEN_GROUND, 1500, 1500, false, &(ow_random){1});
    ow_patch walls[] = {{1000, 1000, 201, 1, 1},
                        {1000, 1200, 201, 1, 1},
                        {1000, 1000, 1, 201, 1},
                        {1200, 1000, 1, 201, 1}};
    ow_route route;
    assert_ok(try_route((ow_find){{map, walls, 4}, .algorithm = OW_ASTAR}, (ow_cell){0, 0},
                        (ow_goal){1100, 1100, .range = 80}, &route, &error));
    assert_int_equal(route.outcome, OW_UNREACHABLE);
    assert_in_range(ow_search_nodes(shared_search()), 1, 1500 * 1500 / 20);
    ow_map_release(map);
}

TEST(no_query_runs_far_past_its_budget)
{
    enum {
        SIDE = 2000,
        BUDGET = 500
    };
    ow_map *map = map_generated(OPEN_GROUND, SIDE, SIDE, false, &(ow_random){1});
    static ow_goal vast[150], distant[150];
    for (int i = 0; i < 150; i++) {
        vast[i] = (ow_goal){9, 9, SIDE, SIDE};
        distant[i] = (ow_goal){1000, 1000 + i, .range = 1000, .line_of_sight = true};
    }
    ow_cell start = {0, 0};
    ow_patch stripes[] = {{500, 0, 1, 1, 2}, {900, 0, 1, 1, 1}};
    ow_tile mud = {2, false, 3};
    const ow_find finds[] = {
        {{map}, {.size = 64}, &start, 1, &(ow_goal){100, 0}, 1},
        {{map}, {0}, &start, 1, vast, 150},
        {{map, stripes, 2}, {0}, &start, 1, distant, 150},
    };
    ow_route route;
    for (size_t i = 0; i < OW_COUNT(finds); i++) {
        ow_search_find(shared_search(), &finds[i], &(ow_budget){BUDGET}, &route, NULL);
        assert_in_range(ow_search_nodes(shared_search()), 1, 8 * BUDGET);
    }
    ow_path leg = {.goal = {1900, 0}, .steps = 1, .legs = &(ow_cell){1900, 0}, .leg_count = 1};
    ow_check check = {
        {map, stripes, 1}, {OW_ANY_ANGLE, .size = 64, .tiles = &mud, .tile_count = 1}, &leg, 1};
    ow_verdict verdict;
    assert_int_equal(ow_search_check(shared_search(), &check, &(ow_budget){BUDGET}, &verdict, NULL),
                     OW_OVER_BUDGET);
    assert_in_range(ow_search_nodes(shared_search()), 1, 8 * BUDGET);
    ow_map_release(map);
}

TEST(lines_of_sight_count_toward_the_node_limit)
{
    ow_map *map = map_generated(OPEN_GROUND, 200, 200, false, &(ow_random){1});
    ow_find find = {{map, &(ow_patch){99, 99, 3, 3, 1}, 1}, .max_nodes = 50};
    ow_route route;
    assert_ok(try_route(find, (ow_cell){0, 0},
                        (ow_goal){100, 100, .range = 90, .line_of_sight = true}, &route, &error));
    assert_int_equal(route.outcome, OW_NODE_LIMIT);
    ow_map_release(map);
}

TEST(across_open_ground_there_is_one_leg_however_long)
{
    ow_map *map = map_generated(OPEN_GROUND, 400, 300, false, &(ow_random){1});
    ow_route route =
        route_between((ow_find){{map}, {OW_ANY_ANGLE}}, (ow_cell){3, 290}, (ow_goal){391, 17});
    assert_int_equal(route.path.steps, 1);
    ow_map_release(map);
}

TEST(extreme_rectangles_are_clipped_to_the_map)
{
    const char *rows = "... .#. ...";
    ow_goal everywhere = {INT32_MIN, INT32_MIN, UINT32_MAX, UINT32_MAX};
    assert_int_equal(route_on(rows, (ow_find){0}, (ow_cell){2, 2}, everywhere).outcome, OW_FOUND);
    ow_route far = route_on(rows, (ow_find){.nearest = true}, (ow_cell){0, 0},
                            (ow_goal){INT32_MAX, 0, UINT32_MAX, UINT32_MAX});
    assert_int_equal(far.outcome, OW_OUT_OF_BOUNDS);
    assert_int_equal(far.path.goal.x, 2);

    ow_patch patches[] = {{INT32_MIN, 1, UINT32_MAX, 1, 1},
                          {INT32_MAX, INT32_MAX, UINT32_MAX, 9, 1}};
    ow_find find = {.world = {NULL, patches, 2, &(ow_cell){INT32_MIN, INT32_MAX}, 1}};
    assert_int_equal(route_on(rows, find, (ow_cell){0, 0}, (ow_goal){0, 2}).outcome,
                     OW_UNREACHABLE);
}

TEST(values_out_of_range_are_refused_by_field)
{
    ow_map *map = map_generated(OPEN_GROUND, 600, 600, false, &(ow_random){1});
    static ow_patch whole[400];
    for (size_t i = 0; i < OW_COUNT(whole); i++)
        whole[i] = (ow_patch){0, 0, 600, 600};
    const struct {
        ow_find find;
        ow_goal goal;
        ow_status status;
        const char *field;
    } cases[] = {
        {{{map}, .has_max_cost = true, .max_cost = NAN}, {0}, OW_INVALID, "max_cost"},
        {{{map}, .has_max_cost = true, .max_cost = -1}, {0}, OW_INVALID, "max_cost"},
        {{{map}, {.size = 65}}, {0}, OW_TOO_LARGE, "agent.size"},
        {{{map, &(ow_patch){.tile = 256}, 1}}, {0}, OW_INVALID, "world.patches[0].tile"},
        {{{map, whole, OW_COUNT(whole)}}, {0}, OW_TOO_LARGE, "world.patches"},
        {{{map}}, {.range = 1, .min_range = 2}, OW_INVALID, "goals[0].min_range"},
        {{{map}}, {.range = UINT32_MAX}, OW_TOO_LARGE, "goals[0].range"},
        {{{map}}, {.metric = 3}, OW_UNSUPPORTED, "goals[0].metric"},
        {{{map}}, {0, 0, 300, 300, 5, .line_of_sight = true}, OW_TOO_LARGE, "line_of_sight"},
        {{{map}, .sight_tiles = &(ow_tile){.cost = INFINITY}, .sight_tile_count = 1},
         {0},
         OW_INVALID,
         "sight_tiles[0].cost"},
        {{{map}, .fewest_turns = true, .algorithm = OW_INDEX}, {0}, OW_INVALID, "algorithm"},
        {{{map}, {OW_ANY_ANGLE}, .algorithm = OW_DIJKSTRA}, {0}, OW_INVALID, "algorithm"},
    };
    ow_route route;
    for (size_t i = 0; i < OW_COUNT(cases); i++)
        assert_refused(try_route(cases[i].find, (ow_cell){0}, cases[i].goal, &route, &error),
                       cases[i].status, cases[i].field);
    ow_map_release(map);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(staying_put_and_one_step_are_both_found),
        cmocka_unit_test(a_unit_leaves_a_wall_only_if_allowed_and_only_by_one_step),
        cmocka_unit_test(a_blocked_goal_can_be_approached_or_attacked),
        cmocka_unit_test(a_unit_never_blocks_itself_but_blocks_the_others),
        cmocka_unit_test(a_door_is_seen_by_its_own_query_alone),
        cmocka_unit_test(a_large_unit_passes_over_a_narrow_gap),
        cmocka_unit_test(fleeing_does_not_run_into_a_dead_end),
        cmocka_unit_test(fewest_turns_takes_no_staircase),
        cmocka_unit_test(a_leg_keeps_clear_of_walls_and_minds_the_mud),
        cmocka_unit_test(max_steps_cuts_the_path_and_its_cost),
        cmocka_unit_test(a_walled_in_goal_is_unreachable_without_a_flood),
        cmocka_unit_test(a_walled_in_goal_with_a_long_range_is_no_flood_either),
        cmocka_unit_test(no_query_runs_far_past_its_budget),
        cmocka_unit_test(lines_of_sight_count_toward_the_node_limit),
        cmocka_unit_test(across_open_ground_there_is_one_leg_however_long),
        cmocka_unit_test(extreme_rectangles_are_clipped_to_the_map),
        cmocka_unit_test(values_out_of_range_are_refused_by_field),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
