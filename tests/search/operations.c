/* Check, Reach, Sight and the replanner agree with Find and with the oracle. */
#include "path/cell.h"
#include "support/check.h"
#include "support/finding.h"
#include "support/oracle.h"
#include "support/queries.h"

static ow_verdict verdict_on(const ow_find *find, ow_path path)
{
    static ow_search *search; /* not the one that the path borrows from */
    search = search ? search : ow_search_create();
    ow_verdict verdict;
    assert_ok(ow_search_check(search, &(ow_check){find->world, find->agent, &path, 1}, NULL,
                              &verdict, &error));
    return verdict;
}

static void for_random_queries(uint64_t seed, int rounds, void (*test)(random_query *q))
{
    ow_random random = {seed};
    for (int round = 0; round < rounds; round++) {
        ow_map *map = random_map(round % MAP_PATTERNS, &random);
        random_query q;
        begin_query(&q, map, &random);
        vary_everything(&q);
        test(&q);
        ow_map_release(map);
    }
}

static void check_what_find_gives(random_query *q)
{
    q->find.agent.movement = one_in(q->random, 4) ? OW_ANY_ANGLE : q->find.agent.movement;
    q->find.max_steps = one_in(q->random, 4) * 3;
    ow_route route;
    assert_ok(ow_search_find(shared_search(), &q->find, NULL, &route, &error));
    if (!route.has_path)
        return;
    ow_verdict verdict = verdict_on(&q->find, route.path);
    assert_int_equal(verdict.fault, OW_FAULT_NONE);
    assert_int_equal(verdict.steps, route.path.steps);
    assert_cell(verdict.last, route.path.goal.x, route.path.goal.y);
    assert_true(verdict.cost == route.cost);
}

TEST(check_accepts_every_path_from_find_at_the_same_cost)
{
    for_random_queries(1, 2000, check_what_find_gives);
}

static size_t faults_seen[OW_FAULT_DIRECTION + 1];

static void turn_one_step_each_way(random_query *q)
{
    ow_route route;
    assert_ok(ow_search_find(shared_search(), &q->find, NULL, &route, &error));
    if (!route.path.steps)
        return;
    static ow_cell cells[4096], turned[4096];
    static ow_move moves[4096];
    size_t count = 0, unused = 0;
    assert_ok(ow_path_to_cells(&route.path, cells, OW_COUNT(cells), &count, &error));
    uint32_t at = ow_random_below(q->random, route.path.steps);
    for (unsigned direction = 0; direction < 8; direction++) {
        ow_cell step = ow_direction_step(direction);
        ow_cell shift = {cells[at].x + step.x - cells[at + 1].x,
                         cells[at].y + step.y - cells[at + 1].y};
        for (size_t i = 0; i < count; i++)
            turned[i] = i <= at ? cells[i] : (ow_cell){cells[i].x + shift.x, cells[i].y + shift.y};
        ow_path path;
        assert_ok(
            ow_path_from_cells(turned, count, &path, moves, OW_COUNT(moves), &unused, &error));
        ow_verdict verdict = verdict_on(&q->find, path);
        ow_fault expected = oracle_step_fault(&q->find, cells[0], cells[at], direction);
        faults_seen[expected]++;
        if (expected == OW_FAULT_NONE) {
            assert_true(verdict.steps > at);
            continue;
        }
        assert_int_equal(verdict.fault, expected);
        assert_int_equal(verdict.steps, at);
        assert_cell(verdict.last, cells[at].x, cells[at].y);
    }
}

TEST(check_rejects_a_path_at_its_one_illegal_step)
{
    for_random_queries(2, 800, turn_one_step_each_way);
    for (ow_fault fault = OW_FAULT_OUT_OF_BOUNDS; fault <= OW_FAULT_DIRECTION; fault++)
        assert_true(faults_seen[fault] > 50);
}

TEST(check_judges_starts_legs_and_malformed_paths)
{
    ow_map *map = map_drawn("..#.. .....");
    ow_find grid = {.world = {map}}, angled = {.world = {map}, .agent = {OW_ANY_ANGLE}};
    assert_int_equal(verdict_on(&grid, (ow_path){{2, 0}, {2, 0}}).fault, OW_FAULT_BLOCKED);
    assert_int_equal(verdict_on(&grid, (ow_path){{INT32_MAX, 0}, {INT32_MAX, 0}}).fault,
                     OW_FAULT_OUT_OF_BOUNDS);
    assert_int_equal(verdict_on(&grid, (ow_path){{2, 0}, {3, 0}}).fault, OW_FAULT_MALFORMED);

    ow_cell legs[] = {{1, 0}, {3, 1}};
    ow_path path = {.goal = {4, 1}, .steps = 2, .legs = legs, .leg_count = 2};
    assert_int_equal(verdict_on(&grid, path).fault, OW_FAULT_DIRECTION);
    ow_verdict verdict = verdict_on(&angled, path);
    assert_int_equal(verdict.fault, OW_FAULT_BLOCKED);
    assert_int_equal(verdict.steps, 1);
    assert_close(verdict.cost, 1);
    legs[1] = (ow_cell){INT32_MAX - 1, 1};
    path.goal.x = INT32_MAX;
    assert_int_equal(verdict_on(&angled, path).fault, OW_FAULT_OUT_OF_BOUNDS);
    ow_map_release(map);
}

static void compare_reach(random_query *q)
{
    const ow_map_data *map = ow_map_contents(q->find.world.map);
    ow_reach reach = {q->find.world, q->find.agent, q->starts[0], ow_random_below(q->random, 12)};
    double *costs = oracle_costs(&q->find, reach.start);
    size_t within = 0;
    for (uint32_t i = 0; i < map->width * map->height; i++)
        within += costs[i] <= reach.max_cost + 1e-9;

    ow_range range;
    assert_ok(ow_search_reach(shared_search(), &reach, NULL, &range, &error));
    assert_int_equal(range.count, within);
    assert_int_equal(range.outcome == OW_FOUND, within > 0);
    for (size_t i = 0; i < range.count; i++) {
        assert_close(range.costs[i], costs[range.cells[i].y * (int)map->width + range.cells[i].x]);
        assert_true(!i || range.costs[i - 1] <= range.costs[i]);
    }
    free(costs);
    if (range.count < 2)
        return;
    ow_cell last = range.cells[range.count - 1];
    double cost = range.costs[range.count - 1];
    assert_close(
        route_between((ow_find){reach.world, reach.agent}, reach.start, (ow_goal){last.x, last.y})
            .cost,
        cost);
}

static void reach_at_any_angle(random_query *q)
{
    ow_reach reach = {q->find.world, q->find.agent, q->starts[0], 40};
    reach.agent.movement = OW_ANY_ANGLE;
    ow_range range;
    assert_ok(ow_search_reach(shared_search(), &reach, NULL, &range, &error));
    for (size_t i = 0; i < range.count; i++) {
        assert_int_equal(ow_same_cell(range.cells[i], reach.start), range.costs[i] == 0);
        assert_true(!i || range.costs[i - 1] <= range.costs[i]);
    }
}

TEST(reach_at_any_angle_lists_the_cheapest_first)
{
    for_random_queries(7, 200, reach_at_any_angle);
}

TEST(reach_agrees_with_find)
{
    for_random_queries(3, 800, compare_reach);
}

static bool sees(const ow_find *find, ow_cell eye, ow_cell target)
{
    bool visible = false;
    ow_sight sight = {find->world, eye, &target, 1, find->sight_tiles, find->sight_tile_count};
    assert_ok(ow_search_sight(shared_search(), &sight, NULL, &visible, &error));
    return visible;
}

static void compare_sight(random_query *q)
{
    for (int i = 0; i < 8; i++) {
        ow_cell eye = q->starts[0], target = random_cell(q->find.world.map, q->random);
        assert_int_equal(sees(&q->find, eye, target), oracle_sees(&q->find, eye, target));
        assert_int_equal(sees(&q->find, eye, target), sees(&q->find, target, eye));
    }
}

TEST(sight_is_symmetric)
{
    for_random_queries(4, 600, compare_sight);
}

static void replan_through_changes(random_query *q)
{
    ow_map *map = (ow_map *)q->find.world.map;
    ow_patch patches[25];
    ow_find find = {{map, patches}, q->find.agent, .goals = q->goals, .goal_count = 1};
    ow_cell goal = random_cell(map, q->random), position = q->starts[0];
    q->goals[0] = (ow_goal){goal.x, goal.y};
    ow_replanner *replanner = NULL;
    assert_ok(ow_replanner_create(map, &find.agent, goal, &replanner, &error));
    for (size_t change = 0; change < OW_COUNT(patches); change++) {
        /* A budget that runs out must leave the search sound. */
        ow_route route;
        ow_replanner_route(replanner, position, &(ow_budget){.nodes = 5}, &route, NULL);
        assert_ok(ow_replanner_route(replanner, position, NULL, &route, &error));
        assert_route_is_right(&find, position, &route);

        /* Walk on, and change what lies just ahead or anywhere. */
        ow_cell step = route.path.move_count
                           ? ow_direction_step(ow_move_direction(*route.path.moves))
                           : (ow_cell){0};
        position = step.x || step.y ? (ow_cell){position.x + step.x, position.y + step.y}
                                    : random_cell(map, q->random);
        ow_cell corner = change % 2 ? random_cell(map, q->random)
                                    : (ow_cell){position.x + step.x, position.y + step.y};
        patches[change] =
            (ow_patch){corner.x, corner.y, change % 3, change % 4, ow_random_below(q->random, 5)};
        assert_ok(ow_replanner_patch(replanner, patches[find.world.patch_count++], &error));
    }
    ow_replanner_destroy(replanner);
}

TEST(the_replanner_agrees_with_the_oracle_after_every_change)
{
    for_random_queries(5, 300, replan_through_changes);
}

TEST(a_replanner_on_a_small_budget_ends_with_the_whole_cost)
{
    const uint8_t cells[2][100] = {{[50] = 2}, {[50] = 1}};
    const ow_tile mud = {2, false, 3};
    ow_map *map = NULL;
    ow_replanner *replanner = NULL;
    assert_ok(ow_map_create(&(ow_map_data){100, 2, cells[0], &mud, 1}, &map, &error));
    assert_ok(
        ow_replanner_create(map, &(ow_agent){OW_FOUR_WAY}, (ow_cell){99, 1}, &replanner, &error));
    ow_route route;
    ow_status status = OW_OVER_BUDGET;
    for (int calls = 0; status == OW_OVER_BUDGET && calls < 1000; calls++)
        status =
            ow_replanner_route(replanner, (ow_cell){0}, &(ow_budget){.nodes = 10}, &route, NULL);
    assert_int_equal(status, OW_OK);
    assert_close(route.cost, 102);
    assert_refused(
        ow_replanner_route(replanner, (ow_cell){0}, &(ow_budget){.items = 1}, &route, &error),
        OW_SHORT_BUFFER, "larger");
    ow_replanner_destroy(replanner);
    ow_map_release(map);
}

TEST(a_long_lived_replanner_stays_right)
{
    ow_map *map = map_drawn("... .#. ...");
    ow_replanner *replanner = NULL;
    assert_refused(ow_replanner_create(map, &(ow_agent){0}, (ow_cell){3, 0}, &replanner, &error),
                   OW_INVALID, "goal");
    assert_ok(ow_replanner_create(map, &(ow_agent){0}, (ow_cell){2, 0}, &replanner, &error));
    ow_map_release(map);
    for (uint32_t i = 0; i < 1000; i++) {
        ow_route route;
        assert_ok(ow_replanner_patch(replanner, (ow_patch){1, 0, .tile = i % 2}, &error));
        if (i % 101 > 1)
            continue;
        assert_ok(ow_replanner_route(replanner, (ow_cell){0, 0}, NULL, &route, &error));
        assert_close(route.cost, i % 2 ? 6 : 2);
    }
    ow_replanner_destroy(replanner);
}

TEST(paces_add_up_to_the_cost_and_check_gives_the_same)
{
    ow_random random = {15};
    size_t varied = 0;
    for (int round = 0; round < 1000; round++) {
        ow_map *map = random_map(round % MAP_PATTERNS, &random);
        random_query q;
        begin_query(&q, map, &random);
        vary_everything(&q);
        q.find.agent.diagonal_cost = 1;
        q.find.paces = true;
        ow_route route = assert_query_is_answered(&q);
        uint64_t steps = 0, cost = 0;
        for (const ow_pace *pace = route.paces; pace && pace < route.paces + route.pace_count;
             pace++) {
            assert_true(pace == route.paces || pace->cost != pace[-1].cost);
            steps += pace->steps;
            cost += (uint64_t)pace->steps * pace->cost;
        }
        assert_int_equal(steps, route.path.steps);
        assert_close((double)cost / 100, route.cost);
        varied += route.pace_count > 1;

        ow_search *other = ow_search_create();
        ow_verdict verdict;
        ow_check check = {q.find.world, q.find.agent, &route.path, 1, .paces = true};
        assert_ok(ow_search_check(other, &check, NULL, &verdict, &error));
        assert_int_equal(verdict.pace_count, route.pace_count);
        assert_memory_equal(verdict.paces, route.paces, route.pace_count * sizeof(ow_pace));
        ow_search_destroy(other);
        ow_map_release(map);
    }
    assert_true(varied > 30);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(check_accepts_every_path_from_find_at_the_same_cost),
        cmocka_unit_test(check_rejects_a_path_at_its_one_illegal_step),
        cmocka_unit_test(check_judges_starts_legs_and_malformed_paths),
        cmocka_unit_test(paces_add_up_to_the_cost_and_check_gives_the_same),
        cmocka_unit_test(reach_at_any_angle_lists_the_cheapest_first),
        cmocka_unit_test(reach_agrees_with_find),
        cmocka_unit_test(sight_is_symmetric),
        cmocka_unit_test(the_replanner_agrees_with_the_oracle_after_every_change),
        cmocka_unit_test(a_replanner_on_a_small_budget_ends_with_the_whole_cost),
        cmocka_unit_test(a_long_lived_replanner_stays_right),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
