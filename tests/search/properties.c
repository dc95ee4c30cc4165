/* Find against the oracle, on seeded random maps and queries. */
#include "support/check.h"
#include "support/finding.h"
#include "support/queries.h"

typedef struct route_counts {
    size_t by_algorithm[OW_INDEX + 1], by_outcome[OW_NODE_LIMIT + 1];
} route_counts;

static route_counts try_queries(uint64_t seed, int maps, void (*vary)(random_query *),
                                ow_algorithm last)
{
    ow_random random = {seed};
    route_counts counts = {0};
    for (int round = 0; round < maps; round++) {
        ow_map *map = random_map(round % MAP_PATTERNS, &random);
        for (int i = 0; i < 10; i++) {
            random_query q;
            begin_query(&q, map, &random);
            vary(&q);
            for (; q.find.algorithm <= last; q.find.algorithm++) {
                ow_route route = assert_query_is_answered(&q);
                counts.by_algorithm[route.algorithm]++;
                counts.by_outcome[route.outcome]++;
            }
        }
        ow_map_release(map);
    }
    return counts;
}

TEST(every_method_agrees_for_every_movement)
{
    assert_true(try_queries(1, 150, vary_movement, OW_DIJKSTRA).by_algorithm[OW_JPS] > 500);
}

/* Costs that differ a little from cell to cell give many ways that nearly tie. */
TEST(speckled_terrain_of_close_costs_is_exact)
{
    static const double costs[] = {0.9, 1.1, 1.25, 1.5, 2};
    ow_random random = {9};
    for (int round = 0; round < 1000; round++) {
        uint8_t cells[6][8];
        for (size_t i = 0; i < sizeof cells; i++)
            cells[i / 8][i % 8] = one_in(&random, 2) ? 0 : (uint8_t)ow_random_below(&random, 4);
        ow_tile tiles[] = {{2, false, costs[round % 5]}, {3, false, costs[round / 5 % 5]}};
        ow_map *map = NULL;
        assert_ok(ow_map_create(&(ow_map_data){8, 6, cells[0], .tiles = tiles, .tile_count = 2},
                                &map, &error));
        for (int i = 0; i < 30; i++) {
            random_query q;
            begin_query(&q, map, &random);
            assert_query_is_answered(&q);
        }
        ow_map_release(map);
    }
}

static void vary_world_and_size(random_query *q)
{
    vary_body(q);
    vary_world(q);
}

TEST(jps_serves_patched_worlds_and_large_agents)
{
    assert_true(try_queries(2, 200, vary_world_and_size, OW_AUTO).by_algorithm[OW_JPS] > 800);
}

TEST(every_method_agrees_whatever_is_asked)
{
    route_counts counts = try_queries(3, 400, vary_everything, OW_DIJKSTRA);
    for (ow_outcome outcome = OW_FOUND; outcome < OW_NODE_LIMIT; outcome++)
        assert_true(counts.by_outcome[outcome] > 100);
}

static void vary_many_starts(random_query *q)
{
    vary_everything(q);
    add_many_starts(q);
    q->starts[0] = q->starts[1];
}

TEST(many_starts_get_what_each_would_get_alone)
{
    assert_true(try_queries(4, 40, vary_many_starts, OW_AUTO).by_algorithm[OW_DIJKSTRA] > 40);
}

/* The goal is walled in, by the map or by a patch, or the starts themselves stand round it. */
static void vary_failing_starts(random_query *q)
{
    vary_everything(q);
    add_many_starts(q);
    q->find.flee = false;
    q->find.nearest = !one_in(q->random, 4);
    if (one_in(q->random, 3))
        return;
    int32_t x = q->goals[0].x, y = q->goals[0].y;
    q->patches[0] = (ow_patch){x - 2, y - 2, 5, 5, 1};
    q->patches[1] = (ow_patch){x - 1, y - 1, 3, 3, 0};
    q->find.world.patch_count = OW_MAX(q->find.world.patch_count, 2);
}

TEST(many_starts_that_fail_get_what_each_would_get_alone)
{
    route_counts counts = try_queries(8, 120, vary_failing_starts, OW_AUTO);
    assert_true(counts.by_outcome[OW_UNREACHABLE] > 100 && counts.by_outcome[OW_GOAL_BLOCKED] > 50);
}

static void vary_any_angle(random_query *q)
{
    vary_everything(q);
    q->find.agent.movement = OW_ANY_ANGLE;
    q->find.has_max_cost = false;
}

TEST(any_angle_legs_are_clear_and_never_dearer_than_the_grid)
{
    assert_true(try_queries(5, 300, vary_any_angle, OW_AUTO).by_outcome[OW_FOUND] > 1000);
}

TEST(a_path_that_costs_exactly_the_limit_is_found)
{
    ow_random random = {6};
    for (int round = 0; round < 300; round++) {
        ow_map *map = random_map(round % MAP_PATTERNS, &random);
        random_query q;
        begin_query(&q, map, &random);
        vary_movement(&q);
        q.find.agent.movement = round % 7 ? q.find.agent.movement : OW_ANY_ANGLE;
        q.find.agent.diagonal_cost = round % 3 ? q.find.agent.diagonal_cost : 1 + round / 3001.0;
        ow_route free_route, limited;
        assert_ok(ow_search_find(shared_search(), &q.find, NULL, &free_route, &error));
        q.find.has_max_cost = true;
        for (int short_of = 0; short_of < 2 && free_route.cost > 0; short_of++) {
            q.find.max_cost = free_route.cost * (1 - short_of * 1e-5);
            assert_ok(ow_search_find(shared_search(), &q.find, NULL, &limited, &error));
            assert_int_equal(limited.outcome, short_of ? OW_COST_LIMIT : OW_FOUND);
        }
        ow_map_release(map);
    }
}

TEST(a_node_limit_or_a_budget_never_gives_a_wrong_answer)
{
    ow_random random = {7};
    size_t gave_up = 0;
    for (int round = 0; round < 1500; round++) {
        ow_map *map = random_map(round % MAP_PATTERNS, &random);
        random_query q;
        begin_query(&q, map, &random);
        vary_everything(&q);
        ow_route whole = assert_query_is_answered(&q), limited, budgeted;
        q.find.max_nodes = 1 + ow_random_below(&random, 30);
        assert_ok(ow_search_find(shared_search(), &q.find, NULL, &limited, &error));
        assert_ok(ow_path_check(&limited.path, &error));
        gave_up += limited.outcome == OW_NODE_LIMIT;
        if (limited.outcome == OW_FOUND)
            assert_true(whole.outcome == OW_FOUND && is_close(limited.cost, whole.cost));
        else if (limited.outcome != OW_NODE_LIMIT)
            assert_int_equal(limited.outcome, whole.outcome);
        if (q.find.nearest)
            assert_int_equal(limited.has_path, whole.has_path);

        ow_budget budget = {.nodes = 1 + ow_random_below(&random, 200)};
        ow_status status = ow_search_find(shared_search(), &q.find, &budget, &budgeted, NULL);
        assert_true(status == OW_OVER_BUDGET ||
                    (status == OW_OK && budgeted.outcome == limited.outcome &&
                     budgeted.cost == limited.cost));
        ow_map_release(map);
    }
    assert_true(gave_up > 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_method_agrees_for_every_movement),
        cmocka_unit_test(speckled_terrain_of_close_costs_is_exact),
        cmocka_unit_test(jps_serves_patched_worlds_and_large_agents),
        cmocka_unit_test(every_method_agrees_whatever_is_asked),
        cmocka_unit_test(many_starts_get_what_each_would_get_alone),
        cmocka_unit_test(many_starts_that_fail_get_what_each_would_get_alone),
        cmocka_unit_test(any_angle_legs_are_clear_and_never_dearer_than_the_grid),
        cmocka_unit_test(a_path_that_costs_exactly_the_limit_is_found),
        cmocka_unit_test(a_node_limit_or_a_budget_never_gives_a_wrong_answer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
