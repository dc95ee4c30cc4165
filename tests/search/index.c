/* Labels and landmarks against the oracle. */
#include "support/check.h"
#include "support/finding.h"
#include "support/queries.h"

enum {
    LANDMARKS_ONLY = 1, /* as a budget for labels */
};

static ow_index *index_of(ow_map *map, const ow_agent *agent, uint64_t budget)
{
    ow_index *index = NULL;
    assert_ok(ow_index_create(map, &(ow_index_options){agent, 1, budget}, &index, &error));
    return index;
}

/* Returns the percentage of paths that the index gave. */
static size_t try_indexed(uint64_t seed, int maps, uint64_t budget, void (*vary)(random_query *))
{
    ow_random random = {seed};
    size_t found = 0, indexed = 0;
    for (int round = 0; round < maps; round++) {
        ow_map *map = round % 7 ? random_map(round % MAP_PATTERNS, &random)
                                : map_generated(round % MAP_PATTERNS, 70, 67, round % 2, &random);
        random_query model, q;
        begin_query(&model, map, &random);
        vary_movement(&model);
        model.find.agent.size = one_in(&random, 5) ? 2 : 0;
        ow_index *index = index_of(map, &model.find.agent, budget);
        for (int i = 0; i < 15; i++) {
            begin_query(&q, map, &random);
            q.find.agent = model.find.agent;
            q.find.world.index = index;
            vary(&q);
            ow_route route = assert_query_is_answered(&q);
            found += route.has_path;
            indexed += route.has_path && route.algorithm == OW_INDEX;
        }
        ow_index_destroy(index);
        ow_map_release(map);
    }
    return indexed * 100 / OW_MAX(found, 1);
}

static void cell_to_cell(random_query *q)
{
    q->find.algorithm = OW_INDEX;
}

TEST(labels_are_exact)
{
    assert_int_equal(try_indexed(1, 500, 0, cell_to_cell), 100);
}

TEST(landmarks_are_exact)
{
    assert_int_equal(try_indexed(2, 300, LANDMARKS_ONLY, cell_to_cell), 100);
}

static void to_any_goals(random_query *q)
{
    vary_goals(q);
    q->find.algorithm = OW_INDEX;
    q->find.has_max_cost = one_in(q->random, 4);
    q->find.max_cost = 12;
}

TEST(ranges_and_rectangles_are_exact)
{
    assert_int_equal(try_indexed(3, 200, 0, to_any_goals), 100);
    assert_int_equal(try_indexed(4, 100, LANDMARKS_ONLY, to_any_goals), 100);
}

static void in_any_world(random_query *q)
{
    if (one_in(q->random, 2))
        vary_goals(q);
    vary_world(q);
    if (one_in(q->random, 3))
        vary_wishes(q);
    q->find.agent.leave_blocked_start = one_in(q->random, 2);
    if (one_in(q->random, 12)) {
        add_many_starts(q);
        q->find.start_count = 2 + ow_random_below(q->random, 10);
    }
}

TEST(a_patched_world_never_gets_a_stale_path)
{
    assert_in_range(try_indexed(5, 400, 0, in_any_world), 25, 90);
    assert_in_range(try_indexed(6, 150, LANDMARKS_ONLY, in_any_world), 25, 90);
}

TEST(auto_uses_the_index_while_its_path_stands)
{
    ow_map *map = map_drawn("...#... ....... ...#... ....... #######");
    ow_index *index = index_of(map, &(ow_agent){0}, 0);
    const struct {
        ow_patch patch;
        ow_algorithm algorithm;
    } cases[] = {{{3, 3, .tile = 1}, OW_INDEX},
                 {{3, 1, .tile = 0}, OW_INDEX},
                 {{3, 1, .tile = 1}, OW_JPS},
                 {{3, 0, .tile = 0}, OW_JPS}};
    for (size_t i = 0; i < OW_COUNT(cases); i++) {
        ow_find find = {{map, &cases[i].patch, 1, .index = index}};
        assert_int_equal(route_between(find, (ow_cell){0, 0}, (ow_goal){6, 0}).algorithm,
                         cases[i].algorithm);
    }
    ow_route route;
    ow_find large = {{map, .index = index}, {.size = 2}, .algorithm = OW_INDEX};
    assert_refused(try_route(large, (ow_cell){0}, (ow_goal){0}, &route, &error), OW_INVALID,
                   "index needs an agent for which this map is indexed");
    ow_index_destroy(index);
    ow_map_release(map);
}

TEST(what_cannot_be_indexed_is_refused)
{
    ow_map *map = map_drawn(".."), *other = map_drawn("..");
    ow_index *index = NULL;
    ow_agent agents[] = {{0}, {.size = 65}};
    assert_refused(ow_index_create(map, &(ow_index_options){agents, 2}, &index, &error),
                   OW_TOO_LARGE, "index[1]: ");
    index = index_of(map, agents, 0);
    ow_route route;
    assert_refused(
        try_route((ow_find){{other, .index = index}}, (ow_cell){0}, (ow_goal){0}, &route, &error),
        OW_INVALID, "another map");
    ow_index_destroy(index);
    ow_map_release(map);
    ow_map_release(other);
}

TEST(costs_too_wide_for_labels_get_landmarks)
{
    ow_random random = {7};
    ow_map *map = map_generated(ROOMS, 90, 90, true, &random);
    ow_tile tiles[] = {{.value = 0, .cost = 999.99}, {.value = 3, .cost = 0.01}};
    ow_agent agent = {.tiles = tiles, .tile_count = 2};
    ow_index *index = index_of(map, &agent, 0);
    assert_int_equal(ow_index_describe(index, 0).method, OW_INDEX_LANDMARKS);
    for (int i = 0; i < 40; i++) {
        ow_cell goal = random_free_cell(map, &random);
        route_between((ow_find){{map, .index = index}, agent, .algorithm = OW_INDEX},
                      random_free_cell(map, &random), (ow_goal){goal.x, goal.y});
    }
    ow_index_destroy(index);
    ow_map_release(map);
}

TEST(the_table_of_hubs_stays_right_when_it_is_cleared)
{
    ow_map *map = map_drawn(".#... .#.#. ...#.");
    ow_index *index = index_of(map, &(ow_agent){0}, 0);
    for (int i = 0; i < 5000; i++)
        route_between((ow_find){{map, .index = index}}, (ow_cell){0, i % 2}, (ow_goal){4, i % 3});
    ow_index_destroy(index);
    ow_map_release(map);
}

TEST(on_open_ground_an_indexed_path_is_two_runs)
{
    ow_random random = {8};
    ow_map *map = map_generated(OPEN_GROUND, 150, 70, false, &random);
    for (ow_agent agent = {0}; agent.movement <= OW_FOUR_WAY; agent.movement++) {
        ow_index *index = index_of(map, &agent, 0);
        for (int i = 0; i < 50; i++) {
            ow_cell goal = random_cell(map, &random);
            ow_route route = route_between((ow_find){{map, .index = index}, agent},
                                           random_cell(map, &random), (ow_goal){goal.x, goal.y});
            assert_true(route.algorithm == OW_INDEX && route.path.move_count <= 2);
        }
        ow_index_destroy(index);
    }
    ow_map_release(map);
}

typedef struct countdown {
    uint64_t polls, stop_at;
} countdown;

static bool has_run_out(void *context)
{
    countdown *c = context;
    return ++c->polls == c->stop_at;
}

/* Stops at each poll in turn, so that a sanitizer sees every way out. */
static void interrupt_everywhere(ow_map *map, ow_index_options options)
{
    countdown c = {0};
    ow_index *index = NULL;
    options.budget = &(ow_budget){.interrupted = has_run_out, .context = &c};
    assert_ok(ow_index_create(map, &options, &index, &error));
    ow_index_destroy(index);
    uint64_t polls = c.polls;
    require(polls > 1);
    for (uint64_t nth = 1; nth <= polls; nth++) {
        c = (countdown){.stop_at = nth};
        assert_refused(ow_index_create(map, &options, &index, &error), OW_INTERRUPTED,
                       "interrupted");
        assert_null(index);
        assert_int_equal(c.polls, nth);
    }
}

TEST(a_build_can_be_stopped_at_any_stage)
{
    ow_random random = {14};
    for (int terrain = 0; terrain < 2; terrain++) {
        ow_map *map = map_generated(NOISE, 32, 32, terrain, &random);
        interrupt_everywhere(map, (ow_index_options){0});
        interrupt_everywhere(map, (ow_index_options){.label_budget = LANDMARKS_ONLY});
        interrupt_everywhere(map, (ow_index_options){(ow_agent[]){{.size = 2}, {0}}, 2});
        ow_index *index = NULL;
        ow_index_options limited = {.budget = &(ow_budget){.nodes = 100}};
        assert_refused(ow_index_create(map, &limited, &index, &error), OW_OVER_BUDGET, "budget");
        ow_map_release(map);
    }
}

/* The index is for one agent, and the queries are for others, whom its cell landmarks may guide. */
TEST(landmarks_mislead_no_agent_that_is_not_listed)
{
    ow_random random = {11};
    size_t guided = 0;
    for (int round = 0; round < 250; round++) {
        ow_map *map = map_generated(round % MAP_PATTERNS, 45 + round % 7, 40 + round % 5,
                                    round % 3 == 0, &random);
        random_query model, q;
        begin_query(&model, map, &random);
        if (round % 2)
            vary_movement(&model);
        ow_index *index = index_of(map, &model.find.agent, 0);
        for (int i = 0; i < 12; i++) {
            begin_query(&q, map, &random);
            (i % 2 ? vary_everything : vary_movement)(&q);
            if (i % 4 == 0)
                vary_barriers(&q);
            assert_query_is_answered(&q);
            uint64_t alone = ow_search_nodes(shared_search());
            q.find.world.index = index;
            ow_route route = assert_query_is_answered(&q);
            guided +=
                route.algorithm != OW_INDEX && ow_search_nodes(shared_search()) < alone * 3 / 4;
        }
        ow_index_destroy(index);
        ow_map_release(map);
    }
    assert_true(guided > 100);
}

typedef struct memory_watch {
    size_t most;
    int calls;
} memory_watch;

static void note_need(void *context, size_t bytes)
{
    memory_watch *watch = context;
    watch->most = OW_MAX(watch->most, bytes);
    watch->calls++;
}

TEST(a_build_says_that_it_needs_more_than_it_keeps)
{
    for (int round = 0; round < 2 * MAP_PATTERNS; round++) {
        ow_map *map = map_generated(round / 2, 150, 150, round % 2, &(ow_random){3});
        memory_watch watch = {0};
        ow_index *index = NULL;
        assert_ok(ow_index_create(
            map, &(ow_index_options){.budget = &(ow_budget){.context = &watch}, .needs = note_need},
            &index, &error));
        assert_true(watch.calls > 1 && watch.most > ow_index_bytes(index));
        ow_index_destroy(index);
        ow_map_release(map);
    }
}

TEST(an_agent_that_cuts_corners_turns_beside_a_barred_diagonal)
{
    enum {
        WIDTH = 5,
        HEIGHT = 4,
    };
    ow_random random = {12};
    for (int round = 0; round < 1500; round++) {
        uint8_t cells[WIDTH * HEIGHT], barriers[WIDTH * HEIGHT];
        for (size_t i = 0; i < sizeof cells; i++) {
            cells[i] = i && one_in(&random, 3);
            barriers[i] = one_in(&random, 4) ? (uint8_t)(2U << 2 * ow_random_below(&random, 4)) : 0;
        }
        ow_map *map = NULL;
        assert_ok(ow_map_create(&(ow_map_data){WIDTH, HEIGHT, cells, .barriers = barriers}, &map,
                                &error));
        ow_agent agent = {.corners = round % 2 ? OW_CORNERS_IGNORE : OW_CORNERS_ONE_FREE};
        ow_index *index = index_of(map, &agent, 0);
        for (int i = 0; i < 12; i++) {
            ow_cell goal = random_free_cell(map, &random);
            route_between((ow_find){{map, .index = index}, agent, .algorithm = OW_INDEX},
                          random_free_cell(map, &random), (ow_goal){goal.x, goal.y});
        }
        ow_index_destroy(index);
        ow_map_release(map);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(labels_are_exact),
        cmocka_unit_test(landmarks_are_exact),
        cmocka_unit_test(ranges_and_rectangles_are_exact),
        cmocka_unit_test(a_patched_world_never_gets_a_stale_path),
        cmocka_unit_test(auto_uses_the_index_while_its_path_stands),
        cmocka_unit_test(what_cannot_be_indexed_is_refused),
        cmocka_unit_test(costs_too_wide_for_labels_get_landmarks),
        cmocka_unit_test(the_table_of_hubs_stays_right_when_it_is_cleared),
        cmocka_unit_test(on_open_ground_an_indexed_path_is_two_runs),
        cmocka_unit_test(a_build_can_be_stopped_at_any_stage),
        cmocka_unit_test(landmarks_mislead_no_agent_that_is_not_listed),
        cmocka_unit_test(a_build_says_that_it_needs_more_than_it_keeps),
        cmocka_unit_test(an_agent_that_cuts_corners_turns_beside_a_barred_diagonal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
