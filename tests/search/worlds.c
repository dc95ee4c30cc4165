/* Barriers and hexagons: every operation and method against the oracle, on seeded random maps. */
#include "support/check.h"
#include "support/finding.h"
#include "support/oracle.h"
#include "support/queries.h"

/* Calls back with so many queries on each map. */
static void for_random_worlds(uint64_t seed, int maps, int queries, void (*try)(random_query *))
{
    ow_random random = {seed};
    for (int round = 0; round < maps; round++) {
        ow_map *map = random_world_map(round % MAP_PATTERNS, &random);
        for (int i = 0; i < queries; i++) {
            random_query q;
            begin_query(&q, map, &random);
            vary_everything(&q);
            vary_barriers(&q);
            try(&q);
        }
        ow_map_release(map);
    }
}

static const ow_map_data *data_of(const random_query *q)
{
    return ow_map_contents(q->find.world.map);
}

static bool is_on_squares(const random_query *q)
{
    return data_of(q)->geometry.grid == OW_GRID_SQUARE;
}

static size_t place_of(const random_query *q, ow_cell cell)
{
    return (size_t)cell.y * data_of(q)->width + (size_t)cell.x;
}

static void find_by_each_method(random_query *q)
{
    for (; q->find.algorithm <= OW_DIJKSTRA; q->find.algorithm++)
        assert_query_is_answered(q);
}

TEST(every_search_agrees)
{
    for_random_worlds(1, 300, 8, find_by_each_method);
}

static void find_at_any_angle(random_query *q)
{
    q->find.agent.movement = is_on_squares(q) ? OW_ANY_ANGLE : OW_EIGHT_WAY;
    q->find.has_max_cost = false;
    assert_query_is_answered(q);
}

TEST(any_angle_legs_cross_no_barrier)
{
    for_random_worlds(2, 200, 8, find_at_any_angle);
}

static void find_for_many(random_query *q)
{
    add_many_starts(q);
    assert_query_is_answered(q);
}

TEST(many_starts_get_what_each_would_get_alone)
{
    for_random_worlds(3, 80, 3, find_for_many);
}

/* Returns how many paths the index gave. */
static size_t find_on_index(ow_map *map, uint64_t label_budget, ow_random *random)
{
    random_query model, q;
    begin_query(&model, map, random);
    vary_movement(&model);
    model.find.agent.size = one_in(random, 4) ? 2 : 0;
    vary_barriers(&model);
    ow_index *index = NULL;
    assert_ok(ow_index_create(map, &(ow_index_options){&model.find.agent, 1, label_budget}, &index,
                              &error));
    size_t indexed = 0;
    for (int i = 0; i < 24; i++) {
        begin_query(&q, map, random);
        if (i % 2)
            vary_goals(&q);
        if (i % 3 == 0)
            vary_world(&q);
        if (i % 8 == 0)
            vary_wishes(&q);
        if (i % 4 == 3 || i % 6 == 0)
            vary_barriers(&q);
        q.find.agent = model.find.agent;
        q.find.agent.leave_blocked_start = i % 5 == 0;
        q.find.world.index = index;
        ow_route route = assert_query_is_answered(&q);
        indexed += route.outcome == OW_FOUND && route.algorithm == OW_INDEX;
    }
    ow_index_destroy(index);
    return indexed;
}

TEST(labels_and_landmarks_are_exact)
{
    ow_random random = {4};
    size_t indexed[2][2] = {{0}};
    for (int round = 0; round < 600; round++) {
        ow_map *map = random_world_map(round % MAP_PATTERNS, &random);
        bool hexagons = ow_map_contents(map)->geometry.grid != OW_GRID_SQUARE;
        indexed[hexagons][round % 3 == 0] += find_on_index(map, round % 3 == 0, &random);
        ow_map_release(map);
    }
    for (int i = 0; i < 4; i++)
        assert_true(indexed[i / 2][i % 2] > 300);
}

TEST(the_index_cuts_no_corner_between_a_unit_and_a_barrier)
{
    const uint8_t north = 1 << 6, cells[4] = {0}, barriers[4] = {0, 0, north, 0};
    const ow_agent agent = {.corners = OW_CORNERS_ONE_FREE};
    ow_map *map = NULL;
    ow_index *index = NULL;
    assert_ok(ow_map_create(&(ow_map_data){2, 2, cells, .barriers = barriers}, &map, &error));
    assert_ok(ow_index_create(map, &(ow_index_options){&agent, 1}, &index, &error));
    ow_find find = {{map, .occupied = &(ow_cell){1, 1}, .index = index}, agent};
    assert_string_equal(moves_of(route_between(find, (ow_cell){0, 1}, (ow_goal){1, 0})), "NE1");
    find.world.occupied_count = 1;
    assert_int_equal(route_between(find, (ow_cell){0, 1}, (ow_goal){1, 0}).outcome, OW_UNREACHABLE);
    ow_index_destroy(index);
    ow_map_release(map);
}

/* Each lane is entered by a ledge, so the way on is far longer than the map is wide. */
TEST(one_way_steps_may_make_ways_too_long_for_labels)
{
    enum {
        SIDE = 40
    };
    uint8_t cells[SIDE * SIDE] = {0}, barriers[SIDE * SIDE] = {0};
    for (int i = 0; i < SIDE * (SIDE - 1); i++)
        barriers[i] = i % SIDE == (i / SIDE % 2 ? 0 : SIDE - 1) ? 0 : 1 << 2;
    cells[1] = 2;
    ow_tile tiles[] = {{.value = 0, .cost = 1.01}, {.value = 2, .cost = 1}};
    ow_map *map = NULL;
    ow_index *index = NULL;
    assert_ok(ow_map_create(&(ow_map_data){SIDE, SIDE, cells, tiles, 2, .barriers = barriers}, &map,
                            &error));
    assert_ok(ow_index_create(map, NULL, &index, &error));
    assert_int_equal(ow_index_describe(index, 0).method, OW_INDEX_LANDMARKS);
    ow_find find = {{map, .index = index}, .algorithm = OW_INDEX};
    assert_true(route_between(find, (ow_cell){0, 0}, (ow_goal){0, SIDE - 1}).cost > 1000);
    assert_true(route_between(find, (ow_cell){0, SIDE - 1}, (ow_goal){0, 0}).cost < 100);
    ow_index_destroy(index);
    ow_map_release(map);
}

static void check_steps_and_sight(random_query *q)
{
    ow_cell start = q->starts[0];
    q->find.agent.leave_blocked_start = true;
    for (unsigned direction = 0; direction < 8 && ow_map_is_free(q->find.world.map, start);
         direction++) {
        ow_move move = ow_move_make(direction, 1);
        ow_path path = {start, .moves = &move, .move_count = 1};
        ow_verdict verdict;
        assert_ok(ow_path_complete(&path, &error));
        assert_ok(ow_search_check(shared_search(),
                                  &(ow_check){q->find.world, q->find.agent, &path, 1}, NULL,
                                  &verdict, &error));
        assert_int_equal(verdict.fault, oracle_step_fault(&q->find, start, start, direction));
    }
    for (int i = 0; i < 24; i++) {
        ow_cell target = {start.x + (int)ow_random_below(q->random, 13) - 6,
                          start.y + (int)ow_random_below(q->random, 13) - 6};
        target = i % 4 ? target : random_cell(q->find.world.map, q->random);
        ow_sight sight = {q->find.world,           start, &target, 1, q->find.sight_tiles,
                          q->find.sight_tile_count};
        bool visible = false;
        assert_ok(ow_search_sight(shared_search(), &sight, NULL, &visible, &error));
        assert_int_equal(visible, oracle_sees(&q->find, start, target));
    }
}

TEST(check_and_sight_agree)
{
    for_random_worlds(5, 200, 5, check_steps_and_sight);
}

static void assert_direction_is_cheapest(const random_query *q, const ow_reach *reach,
                                         const double *steps, const double *costs, ow_cell cell,
                                         unsigned direction)
{
    if (direction == OW_NO_DIRECTION) {
        assert_cell(cell, reach->start.x, reach->start.y);
        return;
    }
    ow_cell step = ow_direction_step(reach->toward ? direction : direction ^ 4);
    ow_cell other = {cell.x + step.x, cell.y + step.y};
    double cost = steps[place_of(q, reach->toward ? cell : other) * ORACLE_STEPS + direction];
    require(cost > 0);
    assert_close(costs[place_of(q, cell)], costs[place_of(q, other)] + cost);
}

/* Bellman-Ford. */
static double *costs_toward(const random_query *q, const double *steps)
{
    size_t cells = (size_t)data_of(q)->width * data_of(q)->height;
    double *costs = calloc(cells, sizeof *costs);
    require(costs);
    for (size_t i = 0; i < cells; i++)
        costs[i] = i == place_of(q, q->starts[0]) ? 0 : INFINITY;
    for (bool improved = true; improved;) {
        improved = false;
        for (size_t i = 0; i < cells * 8; i++) {
            const double *own = steps + i / 8 * ORACLE_STEPS;
            size_t next = i / 8 + place_of(q, ow_direction_step(i % 8));
            if (own[8] > 0 && own[i % 8] > 0 && costs[next] + own[i % 8] < costs[i / 8] - 1e-9) {
                costs[i / 8] = costs[next] + own[i % 8];
                improved = true;
            }
        }
    }
    return costs;
}

static void reach_both_ways(random_query *q)
{
    ow_reach reach = {
        q->find.world, q->find.agent, q->starts[0], 12.01, .toward = one_in(q->random, 2), true};
    ow_range range;
    assert_ok(ow_search_reach(shared_search(), &reach, NULL, &range, &error));
    if (range.outcome != OW_FOUND)
        return;
    double *steps = oracle_steps(&q->find, reach.start);
    double *costs = reach.toward ? costs_toward(q, steps) : oracle_costs(&q->find, reach.start);
    size_t count = 0;
    for (size_t i = 0; i < (size_t)data_of(q)->width * data_of(q)->height; i++)
        count += costs[i] <= reach.max_cost;
    assert_int_equal(range.count, count);
    for (size_t i = 0; i < range.count; i++) {
        assert_close(range.costs[i], costs[place_of(q, range.cells[i])]);
        assert_direction_is_cheapest(q, &reach, steps, costs, range.cells[i], range.directions[i]);
    }
    free(steps);
    free(costs);
}

TEST(reach_gives_the_costs_and_directions_from_a_cell_and_toward_it)
{
    for_random_worlds(6, 150, 4, reach_both_ways);
}

static void replan_as_the_edits_come(random_query *q)
{
    ow_world all = q->find.world;
    ow_cell goal = random_cell(all.map, q->random), at = random_free_cell(all.map, q->random);
    ow_replanner *replanner = NULL;
    assert_ok(ow_replanner_create((ow_map *)all.map, &q->find.agent, goal, &replanner, &error));
    ow_find find = {{all.map, all.patches, .barriers = all.barriers},
                    q->find.agent,
                    .goals = &(ow_goal){goal.x, goal.y},
                    1};
    for (int round = 0; round < 9; round++) {
        ow_route route;
        assert_ok(ow_replanner_route(replanner, at, NULL, &route, &error));
        assert_route_is_right(&find, at, &route);
        ow_cursor cursor = {&route.path, at};
        at = route.has_path && ow_cursor_step(&cursor) ? cursor.cell : at;
        if (find.world.barrier_count < all.barrier_count)
            assert_ok(
                ow_replanner_bar(replanner, all.barriers[find.world.barrier_count++], &error));
        if (find.world.patch_count < all.patch_count)
            assert_ok(ow_replanner_patch(replanner, all.patches[find.world.patch_count++], &error));
    }
    ow_replanner_destroy(replanner);
}

TEST(the_replanner_follows_barriers_as_they_change)
{
    for_random_worlds(7, 120, 3, replan_as_the_edits_come);
}

static void bake(random_query *q)
{
    ow_map *baked = NULL;
    assert_ok(ow_world_to_map(&q->find.world, &baked, &error));
    double *edited = oracle_steps(&q->find, q->starts[0]);
    size_t bytes = sizeof *edited * ORACLE_STEPS * data_of(q)->width * data_of(q)->height;
    q->find.world = (ow_world){baked, .occupied = q->occupied, q->find.world.occupied_count};
    double *permanent = oracle_steps(&q->find, q->starts[0]);
    assert_memory_equal(edited, permanent, bytes);
    free(edited);
    free(permanent);
    ow_map_release(baked);
}

TEST(edits_that_are_made_permanent_change_no_step)
{
    for_random_worlds(8, 60, 3, bake);
}

static ow_map *two_cells(const uint8_t *barriers, ow_grid grid)
{
    ow_map *map = NULL;
    assert_ok(ow_map_create(
        &(ow_map_data){2, 1, (uint8_t[2]){0}, .geometry.grid = grid, .barriers = barriers}, &map,
        &error));
    return map;
}

TEST(a_hash_covers_the_grid_and_barriers_only_where_there_are_any)
{
    ow_map *maps[] = {map_drawn(".."),
                      two_cells((uint8_t[2]){0}, OW_GRID_SQUARE),
                      two_cells((uint8_t[2]){1}, OW_GRID_SQUARE),
                      two_cells(NULL, OW_GRID_HEX_ODD_ROWS),
                      two_cells(NULL, OW_GRID_HEX_EVEN_ROWS),
                      two_cells((uint8_t[2]){1}, OW_GRID_HEX_ODD_ROWS)};
    assert_string_equal(ow_map_hash(maps[0]), ow_map_hash(maps[1]));
    for (size_t i = 1; i < OW_COUNT(maps); i++) {
        for (size_t j = 1; j < i; j++)
            assert_string_not_equal(ow_map_hash(maps[i]), ow_map_hash(maps[j]));
    }
    for (size_t i = 0; i < OW_COUNT(maps); i++)
        ow_map_release(maps[i]);
}

TEST(hexagons_that_meet_at_no_side_are_separate_regions)
{
    for (ow_grid grid = OW_GRID_HEX_ODD_ROWS; grid <= OW_GRID_HEX_EVEN_COLUMNS; grid++) {
        ow_map *map = with_barriers(map_drawn(".# #."), grid, 0, NULL);
        bool odd = grid == OW_GRID_HEX_ODD_ROWS || grid == OW_GRID_HEX_ODD_COLUMNS;
        assert_int_equal(ow_map_region_count(map), odd ? 2 : 1);
        ow_map_release(map);
    }
}

TEST(what_cannot_be_served_is_refused_by_name)
{
    ow_map *hexagons = two_cells(NULL, OW_GRID_HEX_ODD_ROWS),
           *ledge = two_cells((uint8_t[2]){1}, OW_GRID_SQUARE), *none = NULL;
    const struct {
        ow_find find;
        const char *part;
    } cases[] = {
        {{{hexagons}, {.size = 2}}, "agent.size: on hexagons"},
        {{{hexagons}, {OW_FOUR_WAY}}, "agent.movement: on hexagons"},
        {{{hexagons}, .algorithm = OW_JPS}, "jps needs a map of squares"},
        {{{ledge}, .algorithm = OW_JPS}, "jps needs a world without barriers"},
        {{{ledge, .barriers = &(ow_barrier){9, 9, 256}, 1}}, "world.barriers[0].directions: 256"},
    };
    for (size_t i = 0; i < OW_COUNT(cases); i++)
        assert_refused(try_route(cases[i].find, (ow_cell){0}, (ow_goal){1}, &(ow_route){0}, &error),
                       OW_INVALID, cases[i].part);
    ow_reach field = {{ledge}, {OW_ANY_ANGLE}, .toward = true};
    assert_refused(ow_search_reach(shared_search(), &field, NULL, &(ow_range){0}, &error),
                   OW_INVALID, "toward: ");
    assert_refused(
        ow_map_create(&(ow_map_data){1, 1, (uint8_t[1]){0}, .geometry.grid = 5}, &none, &error),
        OW_UNSUPPORTED, "grid: 5");
    ow_map_release(hexagons);
    ow_map_release(ledge);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_search_agrees),
        cmocka_unit_test(any_angle_legs_cross_no_barrier),
        cmocka_unit_test(many_starts_get_what_each_would_get_alone),
        cmocka_unit_test(labels_and_landmarks_are_exact),
        cmocka_unit_test(the_index_cuts_no_corner_between_a_unit_and_a_barrier),
        cmocka_unit_test(one_way_steps_may_make_ways_too_long_for_labels),
        cmocka_unit_test(check_and_sight_agree),
        cmocka_unit_test(reach_gives_the_costs_and_directions_from_a_cell_and_toward_it),
        cmocka_unit_test(the_replanner_follows_barriers_as_they_change),
        cmocka_unit_test(edits_that_are_made_permanent_change_no_step),
        cmocka_unit_test(a_hash_covers_the_grid_and_barriers_only_where_there_are_any),
        cmocka_unit_test(hexagons_that_meet_at_no_side_are_separate_regions),
        cmocka_unit_test(what_cannot_be_served_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
