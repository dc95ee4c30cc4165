/* Find, by example. */
#include "search/search.h"
#include "support/check.h"
#include "support/finding.h"
#include "support/maps.h"

static const ow_algorithm methods[] = {OW_ASTAR, OW_DIJKSTRA, OW_JPS};

TEST(a_star_scores_cells_by_the_diagonal_heuristic)
{
    ow_map *map = map_drawn(".... ....");
    ow_search *search = shared_search();
    assert_ok(
        ow_search_open(search, &(ow_world){map}, &(ow_agent){.diagonal_cost = 1.4}, NULL, &error));
    ow_pos goal = ow_pos_of((ow_cell){3, 0}), diagonal = ow_pos_of((ow_cell){1, 1}), settled;
    ow_goals goals = {.bounds = {goal, goal}, .box_count = 1};
    ow_astar *astar = &search->cells.astar;
    assert_true(
        ow_astar_begin(astar, &search->space, (ow_astar_options){&goals, OW_INFINITE_COST}));
    assert_true(ow_astar_add_source(astar, ow_pos_of((ow_cell){0, 0}), 0) &&
                ow_cell_search_next(astar, OW_INFINITE_COST, NULL, &settled));

    double step = (double)search->rules.lengths.straight;
    assert_close((double)ow_heap_pop(&astar->open).key / step / 100, 3);
    assert_close((double)ow_heap_pop(&astar->open).key / step / 100, 3.8);
    assert_close((double)ow_astar_node_at(astar, diagonal)->cost / step / 100, 1.4);
    assert_close((double)ow_goals_estimate(&goals, search->rules.lengths, diagonal) / step, 2.4);
    ow_map_release(map);
}

TEST(on_open_ground_a_path_is_two_runs)
{
    static const ow_agent agents[] = {{0},
                                      {.diagonal_cost = 1},
                                      {.diagonal_cost = 1.4},
                                      {.diagonal_cost = 2},
                                      {.movement = OW_FOUR_WAY}};
    ow_random random = {1};
    ow_map *map = map_generated(OPEN_GROUND, 23, 19, false, &random);
    for (int i = 0; i < 600; i++) {
        ow_find find = {.world = {map}, .agent = agents[i % 5], .algorithm = methods[i % 3]};
        ow_cell goal = random_cell(map, &random);
        ow_route route = route_between(find, random_cell(map, &random), (ow_goal){goal.x, goal.y});
        assert_in_range(route.path.move_count, 0, 2);
    }
    ow_map_release(map);
}

TEST(each_corner_rule_holds)
{
    ow_map *corner = map_drawn(".# .."), *seam = map_drawn(".# #.");
    static const char *const round_corner[] = {"S1,E1", "SE1", "SE1"};
    for (ow_corners rule = 0; rule <= OW_CORNERS_IGNORE; rule++) {
        ow_find find = {.world = {corner}, .agent = {.corners = rule}};
        assert_string_equal(moves_of(route_between(find, (ow_cell){0, 0}, (ow_goal){1, 1})),
                            round_corner[rule]);
        find.world.map = seam;
        assert_int_equal(route_between(find, (ow_cell){0, 0}, (ow_goal){1, 1}).outcome,
                         rule == OW_CORNERS_IGNORE ? OW_FOUND : OW_UNREACHABLE);
    }
    ow_map_release(corner);
    ow_map_release(seam);
}

TEST(a_road_cheaper_than_1_is_worth_a_detour)
{
    ow_map *map = map_drawn("........ ........ 22222222");
    ow_find find = {.world = {map}, .agent = {.tiles = &(ow_tile){2, false, 0.1}, .tile_count = 1}};
    ow_route route = route_between(find, (ow_cell){0, 0}, (ow_goal){7, 0});
    assert_string_equal(moves_of(route), "S1,SE1,E6,N2");
    assert_int_equal(route.algorithm, OW_ASTAR);
    find.algorithm = OW_JPS;
    assert_refused(try_route(find, (ow_cell){0}, (ow_goal){0}, &route, &error), OW_INVALID,
                   "algorithm: jps needs");
    ow_map_release(map);
}

/* The bucket search has the goal, its parent and a cheaper way to that in one wave. */
TEST(a_cell_that_gets_cheaper_just_before_it_is_expanded_is_a_parent)
{
    ow_map *map = map_drawn("#... .22. ....");
    ow_find find = {.world = {map}, .agent = {.tiles = &(ow_tile){2, false, 1.5}, .tile_count = 1}};
    assert_int_equal(route_between(find, (ow_cell){3, 0}, (ow_goal){0, 2}).outcome, OW_FOUND);
    ow_map_release(map);
}

TEST(an_unreachable_goal_costs_no_search)
{
    ow_map *map = map_drawn("......... .....###. .....#.#. .....###.");
    for (size_t i = 0; i < OW_COUNT(methods); i++) {
        ow_find find = {.world = {map}, .algorithm = methods[i]};
        assert_int_equal(route_between(find, (ow_cell){0, 0}, (ow_goal){6, 2}).outcome,
                         OW_UNREACHABLE);
        assert_in_range(ow_search_nodes(shared_search()), 0, 2);
    }
    ow_map_release(map);
}

TEST(extreme_coordinates_are_out_of_bounds)
{
    ow_map *map = map_drawn(".. ..");
    ow_find find = {.world = {map}};
    assert_int_equal(route_between(find, (ow_cell){INT32_MAX, INT32_MIN}, (ow_goal){0, 0}).outcome,
                     OW_OUT_OF_BOUNDS);
    assert_int_equal(route_between(find, (ow_cell){0, 0}, (ow_goal){INT32_MIN, INT32_MAX}).outcome,
                     OW_OUT_OF_BOUNDS);
    ow_map_release(map);
}

static bool always(void *context)
{
    (void)context;
    return true;
}

TEST(limits_and_budgets_stop_a_search)
{
    ow_random random = {4};
    ow_map *map = map_generated(MAZE, 301, 301, false, &random);
    ow_cell start = {0, 300};
    ow_route route;
    for (size_t i = 0; i < OW_COUNT(methods); i++) {
        ow_find find = {{map}, {0}, &start, 1, &(ow_goal){300, 0}, 1, .algorithm = methods[i]};
        ow_search *search = shared_search();
        assert_refused(ow_search_find(search, &find, &(ow_budget){.nodes = 50}, &route, &error),
                       OW_OVER_BUDGET, "budget");
        assert_refused(ow_search_find(search, &find, &(ow_budget){.items = 3}, &route, &error),
                       OW_SHORT_BUFFER, "larger");
        assert_refused(
            ow_search_find(search, &find, &(ow_budget){.interrupted = always}, &route, &error),
            OW_INTERRUPTED, "interrupted");
        find.max_nodes = 50;
        assert_ok(ow_search_find(search, &find, NULL, &route, &error));
        assert_int_equal(route.outcome, OW_NODE_LIMIT);
        assert_false(route.has_path);
    }
    ow_map_release(map);
}

TEST(the_widest_map_and_the_dearest_tiles_do_not_overflow)
{
    ow_random random = {5};
    ow_map *map = map_generated(OPEN_GROUND, OW_MAX_SIDE, 2, false, &random);
    ow_agent agent = {.diagonal_cost = 1.999, .tiles = &(ow_tile){.cost = 1000}, .tile_count = 1};
    for (size_t i = 0; i < OW_COUNT(methods); i++) {
        ow_find find = {.world = {map}, .agent = agent, .algorithm = methods[i]};
        assert_close(route_between(find, (ow_cell){OW_MAX_SIDE - 1, 1}, (ow_goal){0, 0}).cost,
                     32766 * 1000 + 1999);
    }
    ow_map_release(map);
}

TEST(a_preferred_algorithm_is_used_wherever_it_can_serve)
{
    ow_map *map = map_drawn("..... .###. ...#.");
    ow_find find = {.world = {map}};
    ow_search_prefer(shared_search(), OW_DIJKSTRA);
    assert_int_equal(route_between(find, (ow_cell){2, 2}, (ow_goal){4, 0}).algorithm, OW_DIJKSTRA);
    find.algorithm = OW_JPS;
    assert_int_equal(route_between(find, (ow_cell){2, 2}, (ow_goal){4, 0}).algorithm, OW_JPS);
    find = (ow_find){.world = {map}, .agent = {OW_ANY_ANGLE}};
    assert_int_equal(route_between(find, (ow_cell){2, 2}, (ow_goal){4, 0}).algorithm, OW_JPS);
    ow_search_prefer(shared_search(), OW_AUTO);
    ow_map_release(map);
}

TEST(a_node_limit_that_is_enough_for_astar_is_enough_by_default)
{
    ow_map *map = map_generated(OPEN_GROUND, 256, 256, false, &(ow_random){1});
    const ow_find kinds[] = {{.fewest_turns = true},
                             {.agent = {OW_ANY_ANGLE}},
                             {.agent = {.corners = OW_CORNERS_IGNORE, 1}}};
    for (size_t i = 0; i < OW_COUNT(kinds); i++) {
        ow_find find = kinds[i];
        ow_route route;
        find.world.map = map;
        find.max_nodes = 200;
        assert_ok(try_route(find, (ow_cell){100, 100}, (ow_goal){115, 102}, &route, &error));
        assert_int_equal(route.outcome, OW_FOUND);
    }
    ow_map_release(map);
}

/* On a large map, an agent with no lines built first tries a search that allows a short detour. */
TEST(an_any_angle_detour_of_any_length_is_legal)
{
    ow_map *map = map_generated(OPEN_GROUND, 260, 260, false, &(ow_random){1});
    for (uint32_t wall = 1; wall < 16; wall++) {
        ow_world world = {map, &(ow_patch){14, 20 - (int32_t)wall / 2, 1, wall, 1}, 1};
        ow_find find = {world, {OW_ANY_ANGLE, .size = 3}};
        ow_route route;
        ow_verdict verdict;
        assert_ok(try_route(find, (ow_cell){10, 19}, (ow_goal){16, 19}, &route, &error));
        assert_int_equal(route.outcome, OW_FOUND);
        ow_search *checker = ow_search_create();
        assert_ok(ow_search_check(checker, &(ow_check){world, find.agent, &route.path, 1}, NULL,
                                  &verdict, &error));
        assert_int_equal(verdict.fault, OW_FAULT_NONE);
        assert_cell(verdict.last, 16, 19);
        ow_search_destroy(checker);
    }
    ow_map_release(map);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_star_scores_cells_by_the_diagonal_heuristic),
        cmocka_unit_test(on_open_ground_a_path_is_two_runs),
        cmocka_unit_test(each_corner_rule_holds),
        cmocka_unit_test(a_road_cheaper_than_1_is_worth_a_detour),
        cmocka_unit_test(a_cell_that_gets_cheaper_just_before_it_is_expanded_is_a_parent),
        cmocka_unit_test(an_unreachable_goal_costs_no_search),
        cmocka_unit_test(extreme_coordinates_are_out_of_bounds),
        cmocka_unit_test(limits_and_budgets_stop_a_search),
        cmocka_unit_test(the_widest_map_and_the_dearest_tiles_do_not_overflow),
        cmocka_unit_test(a_preferred_algorithm_is_used_wherever_it_can_serve),
        cmocka_unit_test(a_node_limit_that_is_enough_for_astar_is_enough_by_default),
        cmocka_unit_test(an_any_angle_detour_of_any_length_is_legal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
