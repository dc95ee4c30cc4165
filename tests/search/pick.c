/* Pick: against the oracle on seeded random worlds, and for even odds and bounded work. */
#include "support/check.h"
#include "support/finding.h"
#include "support/oracle.h"
#include "support/queries.h"
#include "support/shapes.h"

static const ow_map_data *data_of(const ow_pick *pick)
{
    return ow_map_contents(pick->world.map);
}

static size_t place_of(const ow_pick *pick, ow_cell cell)
{
    require((uint32_t)cell.x < data_of(pick)->width && (uint32_t)cell.y < data_of(pick)->height);
    return (size_t)cell.y * data_of(pick)->width + (size_t)cell.x;
}

static ow_picks picked(const ow_pick *pick)
{
    ow_picks picks;
    assert_ok(ow_search_pick(shared_search(), pick, NULL, &picks, &error));
    return picks;
}

static bool is_closer(const ow_pick *pick, ow_cell a, ow_cell b)
{
    ow_grid grid = data_of(pick)->geometry.grid;
    double gap = squared_gap(grid, *pick->closest_to, a) - squared_gap(grid, *pick->closest_to, b);
    return gap != 0 ? gap < 0 : place_of(pick, a) < place_of(pick, b);
}

static void assert_picks_are_right(const ow_pick *pick, ow_picks picks)
{
    const ow_map_data *data = data_of(pick);
    size_t cells = (size_t)data->width * data->height, allowed_count = 0;
    ow_goal within = pick->within ? *pick->within : (ow_goal){0, 0, data->width, data->height};
    ow_find find = {pick->world, pick->agent, .goals = &within, 1};
    ow_cell start = pick->start ? *pick->start : (ow_cell){-99, -99};
    bool *allowed = oracle_arrivals(&find, start);
    double *costs = pick->start ? oracle_costs(&find, start) : NULL;
    for (size_t i = 0; i < cells; i++) {
        allowed[i] &= !costs || costs[i] <= (pick->has_max_cost ? pick->max_cost : 1e18);
        allowed_count += allowed[i];
    }
    assert_int_equal(picks.count, OW_MIN(allowed_count, OW_MAX(pick->count, 1)));
    require(!picks.routes == !(pick->paths && picks.count));
    for (size_t i = 0; i < picks.count; i++) {
        size_t place = place_of(pick, picks.cells[i]);
        require(allowed[place]);
        allowed[place] = false;
        for (size_t j = 0; pick->closest_to && j < cells; j++) {
            ow_cell other = {(int)(j % data->width), (int)(j / data->width)};
            require(!allowed[j] || is_closer(pick, picks.cells[i], other));
        }
        if (!picks.routes || !costs)
            continue;
        const ow_route *route = &picks.routes[i];
        assert_ok(ow_path_check(&route->path, &error));
        assert_cell(route->path.start, start.x, start.y);
        assert_cell(route->path.goal, picks.cells[i].x, picks.cells[i].y);
        assert_close(route->cost, oracle_path_cost(&find, start, &route->path));
        if (pick->agent.movement == OW_ANY_ANGLE)
            continue;
        assert_close(route->cost, costs[place]);
    }
    free(allowed);
    free(costs);
}

static void pick_at_random(const random_query *q)
{
    static const uint32_t counts[] = {0, 1, 2, 5, 40};
    ow_random *random = q->random;
    ow_cell centre = {(int)ow_random_below(random, 60) - 15, (int)ow_random_below(random, 60) - 15};
    ow_pick pick = {q->find.world, q->find.agent, .seed = ow_random_next(random)};
    pick.count = counts[ow_random_below(random, OW_COUNT(counts))];
    pick.within = one_in(random, 2) ? q->goals : NULL;
    pick.start = one_in(random, 2) ? q->starts : NULL;
    pick.closest_to = one_in(random, 2) ? &centre : NULL;
    pick.paths = pick.start && one_in(random, 2);
    pick.has_max_cost = pick.start && one_in(random, 2);
    pick.max_cost = ow_random_below(random, 12) + 0.001;
    if (!pick.has_max_cost && data_of(&pick)->geometry.grid == OW_GRID_SQUARE && one_in(random, 6))
        pick.agent.movement = OW_ANY_ANGLE;

    ow_outcome expected = OW_FOUND;
    if (pick.start) {
        ow_range range;
        ow_reach reach = {pick.world, pick.agent, *pick.start};
        assert_ok(ow_search_reach(shared_search(), &reach, NULL, &range, &error));
        expected = range.outcome;
    }
    ow_picks picks = picked(&pick);
    assert_int_equal(picks.outcome, expected);
    if (expected == OW_FOUND)
        assert_picks_are_right(&pick, picks);
    else
        assert_int_equal(picks.count, 0);
}

TEST(picks_agree_with_the_oracle)
{
    ow_random random = {1};
    for (int round = 0; round < 400; round++) {
        ow_map *map = random_world_map(round % MAP_PATTERNS, &random);
        for (int i = 0; i < 8; i++) {
            random_query q;
            begin_query(&q, map, &random);
            vary_everything(&q);
            vary_barriers(&q);
            pick_at_random(&q);
        }
        ow_map_release(map);
    }
}

/* Pearson's test of the first cell picked, with six standard deviations to spare. */
static void assert_even_odds(ow_pick pick)
{
    enum {
        DRAWS = 12000,
        MOST_CELLS = 1024
    };
    ow_pick all = pick;
    all.count = MOST_CELLS;
    double cells = (double)picked(&all).count, mean = DRAWS / cells, squares = 0;
    unsigned drawn[MOST_CELLS] = {0};
    for (pick.seed = 0; pick.seed < DRAWS; pick.seed++)
        drawn[place_of(&pick, picked(&pick).cells[0])]++;
    for (size_t i = 0; i < MOST_CELLS; i++)
        squares += (double)drawn[i] * drawn[i];
    assert_true(fabs(squares / mean - DRAWS - (cells - 1)) < 6 * sqrt(2 * cells));
}

TEST(each_cell_is_as_likely_as_any_other)
{
    ow_random random = {2};
    ow_map *map = map_generated(ROOMS, 30, 21, false, &random);
    ow_cell start = random_free_cell(map, &random);
    assert_even_odds((ow_pick){{map}});
    assert_even_odds((ow_pick){{map}, .count = 3});
    assert_even_odds((ow_pick){{map}, .within = &(ow_goal){15, 10, .range = 9, .min_range = 9}});
    assert_even_odds((ow_pick){{map}, .start = &start, .has_max_cost = true, 5});
    ow_map_release(map);
}

TEST(the_work_does_not_grow_with_the_map)
{
    const ow_cell start = {30, 30}, near = {33, 28}, far_off = {-10000, -10000};
    const ow_goal within = {32, 32, .range = 6};
    const ow_pick picks[] = {
        {.start = &start, .count = 3, .paths = true, .has_max_cost = true, 9},
        {.within = &within, .count = 50},
        {.within = &within, .start = &start},
        {.closest_to = &near, .count = 9},
        {.closest_to = &near, .start = &start},
        {.closest_to = &far_off, .count = 3},
        {.agent.size = 0, .count = 4},
    };
    ow_map *small = map_generated(OPEN_GROUND, 64, 64, false, &(ow_random){0});
    ow_map *large = map_generated(OPEN_GROUND, 2048, 2048, false, &(ow_random){0});
    for (size_t i = 0; i < OW_COUNT(picks); i++) {
        ow_pick pick = picks[i];
        pick.world.map = small;
        require(picked(&pick).count);
        uint64_t nodes = ow_search_nodes(shared_search());
        pick.world.map = large;
        require(picked(&pick).count);
        assert_int_equal(ow_search_nodes(shared_search()), nodes);
    }

    const ow_pick whole[] = {{{large}, .start = &start}, {{large}, .count = UINT32_MAX}};
    for (size_t i = 0; i < OW_COUNT(whole); i++) {
        assert_int_equal(ow_search_pick(shared_search(), &whole[i], &(ow_budget){.nodes = 1000},
                                        &(ow_picks){0}, NULL),
                         OW_OVER_BUDGET);
        assert_in_range(ow_search_nodes(shared_search()), 1000, 1100);
    }
    ow_picks stopped = picked(&(ow_pick){{large}, .start = &start, .max_nodes = 50});
    assert_true(stopped.outcome == OW_NODE_LIMIT && !stopped.count);
    ow_map_release(small);
    ow_map_release(large);
}

TEST(the_closest_cell_may_be_to_a_point_far_off_the_map)
{
    for (ow_grid grid = OW_GRID_SQUARE; grid <= OW_GRID_HEX_EVEN_COLUMNS; grid++) {
        ow_map *map = with_barriers(map_drawn("..... ..... ..... ..... ....."), grid, 0, NULL);
        ow_cell far = {INT32_MIN, INT32_MIN};
        assert_cell(picked(&(ow_pick){{map}, .closest_to = &far}).cells[0], 0, 0);
        far = (ow_cell){INT32_MAX, INT32_MAX};
        assert_cell(picked(&(ow_pick){{map}, .closest_to = &far}).cells[0], 4, 4);
        ow_map_release(map);
    }
}

TEST(what_cannot_be_picked_is_refused_by_name)
{
    ow_map *map = map_drawn("...");
    const struct {
        ow_pick pick;
        const char *part;
    } cases[] = {
        {{{map}, .paths = true}, "paths: it needs a start"},
        {{{map}, .has_max_cost = true}, "max_cost: it needs a start"},
        {{{map}, .start = &(ow_cell){0}, .has_max_cost = true, -1}, "max_cost: "},
        {{{map}, .within = &(ow_goal){.min_range = 1}}, "within.min_range: "},
    };
    for (size_t i = 0; i < OW_COUNT(cases); i++)
        assert_refused(
            ow_search_pick(shared_search(), &cases[i].pick, NULL, &(ow_picks){0}, &error),
            OW_INVALID, cases[i].part);
    ow_map_release(map);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(picks_agree_with_the_oracle),
        cmocka_unit_test(each_cell_is_as_likely_as_any_other),
        cmocka_unit_test(the_work_does_not_grow_with_the_map),
        cmocka_unit_test(the_closest_cell_may_be_to_a_point_far_off_the_map),
        cmocka_unit_test(what_cannot_be_picked_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
