/* The work of a query, in nodes: a budget stops it promptly, and it grows no faster than the job.
 */
#include "support/check.h"
#include "support/finding.h"
#include "support/maps.h"

enum {
    SIDE = 1024,
    BUDGET = 1000,
    CROWD = 1000,
};

static ow_map *map_of(uint8_t *cells, uint32_t side)
{
    ow_map *map = NULL;
    const ow_tile mud = {.value = 2, .cost = 3};
    assert_ok(ow_map_create(
        &(ow_map_data){
            .width = side, .height = side, .cells = cells, .tiles = &mud, .tile_count = 1},
        &map, &error));
    free(cells);
    return map;
}

static void assert_stopped_promptly(ow_status status)
{
    assert_int_equal(status, OW_OVER_BUDGET);
    assert_in_range(ow_search_nodes(shared_search()), BUDGET, 5 * BUDGET);
}

TEST(a_budget_stops_every_query_before_it_has_built_many_lines)
{
    const ow_budget budget = {.nodes = BUDGET};
    const ow_cell start = {0, 0}, end = {SIDE - 70, SIDE - 71};
    const ow_move diagonal = ow_move_make(1, SIDE - 70);
    const ow_path paths[] = {
        {.goal = end, .legs = &end, .leg_count = 1, .steps = 1},
        {.goal = {end.x, end.x}, .moves = &diagonal, .move_count = 1, .steps = SIDE - 70}};
    ow_tile tiles[200];
    for (int variant = 0; variant < 3; variant++) {
        /* Plain ground, then mud, then many tiles that the agent takes otherwise than the map. */
        uint8_t *cells = calloc(SIDE, SIDE);
        require(cells);
        cells[SIDE - 1] = variant == 1 ? 2 : 0;
        size_t tile_count = variant == 2 ? OW_COUNT(tiles) : 0;
        for (size_t i = 0; i < tile_count; i++)
            tiles[i] = (ow_tile){.value = cells[i] = (uint8_t)(3 + i), .cost = 1};
        ow_map *map = map_of(cells, SIDE);
        for (uint32_t size = 16; size <= OW_MAX_AGENT_SIZE; size *= 4) {
            for (ow_movement movement = OW_EIGHT_WAY; movement <= OW_ANY_ANGLE; movement++) {
                ow_agent agent = {movement, .size = size, .tiles = tiles, .tile_count = tile_count};
                ow_find find = {{map}, agent, &start, 1, &(ow_goal){end.x, end.y}, 1};
                ow_search *search = shared_search();
                ow_status status = ow_search_find(search, &find, &budget, &(ow_route){0}, NULL);
                if (variant == 2) {
                    /* The first line alone is past the budget, so nothing may have been built. */
                    ow_search *fresh = ow_search_create();
                    size_t empty = ow_search_bytes(fresh);
                    assert_int_equal(ow_search_find(fresh, &find, &budget, &(ow_route){0}, NULL),
                                     OW_OVER_BUDGET);
                    assert_int_equal(ow_search_bytes(fresh), empty);
                    ow_search_destroy(fresh);
                    continue;
                }
                assert_stopped_promptly(status);
                ow_reach reach = {{map}, agent, start, 1e9};
                assert_stopped_promptly(
                    ow_search_reach(search, &reach, &budget, &(ow_range){0}, NULL));
                ow_check check = {{map}, agent, &paths[movement != OW_ANY_ANGLE], 1};
                if (movement != OW_FOUR_WAY)
                    assert_stopped_promptly(
                        ow_search_check(search, &check, &budget, &(ow_verdict){0}, NULL));
            }
        }
        ow_map_release(map);
    }
}

static uint64_t nodes_of(const ow_find *find, ow_outcome outcome)
{
    static ow_route routes[CROWD];
    assert_ok(ow_search_find(shared_search(), find, NULL, routes, &error));
    for (size_t i = 0; i < find->start_count; i++)
        assert_int_equal(routes[i].outcome, outcome);
    return ow_search_nodes(shared_search());
}

TEST(hidden_goals_cost_in_proportion_to_their_number)
{
    ow_goal goals[40];
    for (int i = 0; i < 40; i++)
        goals[i] = (ow_goal){60 + i % 8, 60 + i / 8, .range = 20, .line_of_sight = true};
    ow_map *map = map_of(calloc(128, 128), 128);
    ow_find find = {
        {map, &(ow_patch){56, 56, 16, 16, 1}, 1}, .starts = &(ow_cell){0, 0}, 1, goals, 4};
    uint64_t few = nodes_of(&find, OW_GOAL_BLOCKED);
    find.goal_count = 40;
    assert_true(nodes_of(&find, OW_GOAL_BLOCKED) < 12 * few);
    ow_map_release(map);
}

/* Pillars, and a crowd in the rows above 100, which are all joined. */
static ow_map *crowded_map(ow_cell starts[CROWD], const ow_patch *walls, size_t wall_count)
{
    ow_random random = {1};
    uint8_t *cells = calloc(256, 256);
    require(cells);
    for (int i = 0; i < 4000; i++)
        cells[ow_random_below(&random, 128) * 512 + ow_random_below(&random, 128) * 2] = 1;
    for (int i = 0; i < CROWD; i++)
        starts[i] = (ow_cell){(int32_t)ow_random_below(&random, 256),
                              (int32_t)ow_random_below(&random, 50) * 2 + 1};
    ow_map *plain = map_of(cells, 256), *map = NULL;
    assert_ok(ow_world_to_map(&(ow_world){plain, walls, wall_count}, &map, &error));
    ow_map_release(plain);
    return map;
}

TEST(units_off_the_map_and_the_lines_of_a_tall_map_are_counted)
{
    enum {
        TALL = 32768
    };
    static ow_cell units[CROWD];
    for (size_t i = 0; i < CROWD; i++)
        units[i] = (ow_cell){-1, -1};
    ow_map *map = map_generated(OPEN_GROUND, 8, TALL, false, &(ow_random){1});
    ow_find find = {{map, .occupied = units, CROWD}, {0}, &(ow_cell){0}, 1, &(ow_goal){0}, 1};
    assert_true(nodes_of(&find, OW_FOUND) >= CROWD);
    find.world = (ow_world){map, .occupied = &(ow_cell){7, 7}, 1};
    assert_true(nodes_of(&find, OW_FOUND) >= TALL / 100);
    ow_map_release(map);
}

TEST(looking_up_many_tile_names_is_counted)
{
    static ow_tile tiles[CROWD];
    const char *name = "the water that lies between the harbour wall and the open sea";
    for (uint32_t i = 0; i < 200; i++)
        tiles[i] = (ow_tile){2 + i, .cost = 1, .name = name};
    ow_map *map = NULL;
    assert_ok(ow_map_create(&(ow_map_data){1, 1, (uint8_t[]){0}, tiles, 200}, &map, &error));
    for (size_t i = 0; i < CROWD; i++)
        tiles[i] = (ow_tile){.cost = 2, .name = name};
    ow_find find = {{map}, {.tiles = tiles, CROWD}, &(ow_cell){0}, 1, &(ow_goal){0}, 1};
    assert_int_equal(
        ow_search_find(shared_search(), &find, &(ow_budget){BUDGET}, &(ow_route){0}, NULL),
        OW_OVER_BUDGET);
    ow_map_release(map);
}

TEST(many_starts_share_their_work_whatever_the_goal)
{
    static ow_cell starts[CROWD];
    const ow_patch cell[] = {{128, 104, 3, 3, 1}, {129, 105, 1, 1, 0}}, half = {0, 103, 256, 1, 1};
    ow_map *open = crowded_map(starts, NULL, 0), *walled = crowded_map(starts, cell, 2);
    ow_goal goal = {129, 105};
    ow_find find = {{open}, .starts = starts, CROWD, &goal, 1};
    uint64_t most = 3 * nodes_of(&find, OW_FOUND);

    const ow_world cut_off[] = {{walled}, {open, cell, 2}, {open, &half, 1}};
    for (size_t i = 0; i < 2 * OW_COUNT(cut_off); i++) {
        find.world = cut_off[i / 2];
        find.nearest = i % 2;
        assert_in_range(nodes_of(&find, OW_UNREACHABLE), 0, most);
    }
    goal = (ow_goal){129, 105, .range = 40, .line_of_sight = true};
    find.world = (ow_world){open};
    assert_in_range(nodes_of(&find, OW_FOUND), 0, most);
    ow_map_release(open);
    ow_map_release(walled);
}

TEST(starts_in_many_regions_share_one_scan_of_the_goal)
{
    static ow_cell starts[CROWD];
    uint8_t *cells = calloc(256, 256);
    require(cells);
    for (int i = 0; i < 20 * 256; i++)
        cells[i] = (i | i / 256) & 1;
    for (int i = 0; i < CROWD; i++)
        starts[i] = (ow_cell){i % 128 * 2, i / 128 * 2};
    ow_map *map = map_of(cells, 256);
    ow_find find = {{map}, .starts = starts, 1, &(ow_goal){0, 30, 256, 200}, 1};
    uint64_t one = nodes_of(&find, OW_UNREACHABLE);
    find.start_count = CROWD;
    assert_in_range(nodes_of(&find, OW_UNREACHABLE), one, 20 * one);
    ow_map_release(map);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_budget_stops_every_query_before_it_has_built_many_lines),
        cmocka_unit_test(hidden_goals_cost_in_proportion_to_their_number),
        cmocka_unit_test(units_off_the_map_and_the_lines_of_a_tall_map_are_counted),
        cmocka_unit_test(looking_up_many_tile_names_is_counted),
        cmocka_unit_test(many_starts_share_their_work_whatever_the_goal),
        cmocka_unit_test(starts_in_many_regions_share_one_scan_of_the_goal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
