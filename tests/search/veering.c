/* Where a diagonal costs 1, many paths tie. No method may give one that veers for no reason. */
#include "support/check.h"
#include "support/finding.h"
#include "support/oracle.h"
#include "support/queries.h"

static const ow_agent king = {.diagonal_cost = 1};

static uint32_t diagonal_steps(const ow_path *path)
{
    uint32_t steps = 0;
    for (size_t i = 0; i < path->move_count; i++)
        steps += ow_move_direction(path->moves[i]) % 2 * ow_move_count(path->moves[i]);
    return steps;
}

static ow_index *index_for(ow_map *map, const ow_agent *agent, uint64_t label_budget)
{
    ow_index *index = NULL;
    assert_ok(ow_index_create(map, &(ow_index_options){agent, 1, label_budget}, &index, &error));
    return index;
}

/* Plain ground, and mud in a corner, which rules JPS out. */
static ow_map *open_ground(bool with_mud)
{
    uint8_t cells[24 * 24] = {[24 * 24 - 1] = with_mud ? 2 : 0};
    ow_map *map = NULL;
    assert_ok(ow_map_create(&(ow_map_data){24, 24, cells, &(ow_tile){.value = 2, .cost = 3}, 1},
                            &map, &error));
    return map;
}

TEST(a_chaser_walks_straight_at_its_target)
{
    const ow_goal beside = {8, 3, .range = 1, .min_range = 1};
    for (int variant = 0; variant < 6; variant++) {
        ow_map *map = open_ground(variant % 2);
        ow_index *index = variant < 2 ? NULL : index_for(map, &king, variant >= 4);
        for (ow_algorithm algorithm = OW_AUTO; algorithm <= OW_INDEX; algorithm++) {
            if ((algorithm == OW_JPS && variant % 2) || (algorithm == OW_INDEX && !index))
                continue;
            ow_find find = {{map, .index = index}, king, .algorithm = algorithm};
            assert_string_equal(moves_of(route_between(find, (ow_cell){0, 3}, beside)), "E7");
            find.fewest_turns = algorithm != OW_JPS && algorithm != OW_INDEX;
            assert_string_equal(moves_of(route_between(find, (ow_cell){0, 3}, beside)), "E7");
        }
        ow_index_destroy(index);
        ow_map_release(map);
    }
}

/* The fewest diagonal steps of any cheapest path, with nothing in the way. */
static uint32_t least_diagonals(const ow_find *find, ow_cell start, uint32_t steps)
{
    bool *arrivals = oracle_arrivals(find, start);
    uint32_t least = UINT32_MAX;
    for (int i = 0; i < 24 * 24; i++) {
        uint32_t dx = (uint32_t)abs(i % 24 - start.x), dy = (uint32_t)abs(i / 24 - start.y);
        if (arrivals[i] && OW_MAX(dx, dy) == steps)
            least = OW_MIN(least, OW_MIN(dx, dy));
    }
    free(arrivals);
    return least;
}

TEST(on_open_ground_no_diagonal_step_is_needless)
{
    ow_random random = {1};
    for (int variant = 0; variant < 6; variant++) {
        ow_map *map = open_ground(variant % 2);
        ow_index *index = variant < 2 ? NULL : index_for(map, &king, variant >= 4);
        for (int round = 0; round < 300; round++) {
            ow_cell starts[40];
            ow_route routes[OW_COUNT(starts)];
            for (size_t i = 0; i < OW_COUNT(starts); i++)
                starts[i] = (ow_cell){(int)ow_random_below(&random, 20), (int)i / 2};
            ow_goal goal = {starts[round % 40].x, (int)ow_random_below(&random, 16)};
            goal.width = ow_random_below(&random, 4);
            goal.height = ow_random_below(&random, 4);
            goal.range = ow_random_below(&random, 5);
            goal.metric = ow_random_below(&random, 3);
            ow_goal goals[] = {goal, {starts[round % 7].x, (int)ow_random_below(&random, 16)}};
            ow_find find = {{map, .index = index}, king, starts, 1, goals, 1 + (round % 4 == 0)};
            find.start_count = round % 10 ? 1 : OW_COUNT(starts);
            find.algorithm = round % 10 ? (ow_algorithm)(round % 3) : OW_AUTO;
            assert_ok(ow_search_find(shared_search(), &find, NULL, routes, &error));
            for (size_t i = 0; i < find.start_count; i++)
                assert_int_equal(diagonal_steps(&routes[i].path),
                                 least_diagonals(&find, starts[i], routes[i].path.steps));
        }
        ow_index_destroy(index);
        ow_map_release(map);
    }
}

TEST(a_path_goes_no_wider_than_an_obstacle_makes_it)
{
    ow_map *map =
        map_drawn("............. ............. ............. ............. ......#......");
    ow_index *index = index_for(map, &king, 0);
    for (ow_algorithm algorithm = OW_AUTO; algorithm <= OW_INDEX; algorithm++) {
        ow_find find = {{map, .index = index}, king, .algorithm = algorithm};
        ow_route route = route_between(find, (ow_cell){0, 4}, (ow_goal){12, 4});
        assert_int_equal(diagonal_steps(&route.path), 2);
    }
    ow_index_destroy(index);
    ow_map_release(map);
}

TEST(straightened_paths_are_still_right_in_every_world)
{
    ow_random random = {2};
    for (int round = 0; round < 300; round++) {
        ow_map *map = random_world_map(round % MAP_PATTERNS, &random);
        for (int i = 0; i < 8; i++) {
            random_query q;
            begin_query(&q, map, &random);
            vary_everything(&q);
            vary_barriers(&q);
            if (round % 8 == i)
                add_many_starts(&q);
            q.find.agent.diagonal_cost = 1;
            assert_query_is_answered(&q);
        }
        ow_map_release(map);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_chaser_walks_straight_at_its_target),
        cmocka_unit_test(on_open_ground_no_diagonal_step_is_needless),
        cmocka_unit_test(a_path_goes_no_wider_than_an_obstacle_makes_it),
        cmocka_unit_test(straightened_paths_are_still_right_in_every_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
