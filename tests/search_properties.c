/* Every method against the oracle, on seeded random maps and agents. */
#include "support/check.h"
#include "support/finding.h"
#include "support/maps.h"

static ow_agent random_agent(ow_random *random, ow_tile tiles[3])
{
    static const double diagonals[] = {0, 0, 1, 1.2, 1.4, 1.5, 1.75, 2};
    static const double costs[] = {0.25, 1, 1, 1.5, 9};
    ow_agent agent = {.tiles = tiles};
    agent.movement = ow_random_below(random, 4) ? OW_EIGHT_WAY : OW_FOUR_WAY;
    agent.corners = ow_random_below(random, 2) ? 0 : ow_random_below(random, 3);
    agent.diagonal_cost = diagonals[ow_random_below(random, OW_COUNT(diagonals))];
    agent.tile_count = ow_random_below(random, 2) * 3;
    bool level = ow_random_below(random, 2);
    for (uint32_t i = 0; i < 3; i++) {
        tiles[i] = (ow_tile){.value = 2 + i, .blocked = !ow_random_below(random, 3)};
        tiles[i].cost = level ? 1 : costs[ow_random_below(random, OW_COUNT(costs))];
    }
    return agent;
}

static void try_every_method(map_pattern pattern)
{
    ow_random random = {pattern};
    size_t jumps = 0;
    for (int round = 0; round < 40; round++) {
        int width = 1 + (int)ow_random_below(&random, round % 4 ? 30 : 140);
        int height = 1 + (int)ow_random_below(&random, round % 5 ? 30 : 140);
        ow_map *map = map_generated(pattern, width, height, round % 2, &random);
        for (int i = 0; i < 12; i++) {
            ow_tile tiles[3];
            ow_find find = {.world = {map}, .agent = random_agent(&random, tiles)};
            ow_cell start = random_free_cell(map, &random), end = random_free_cell(map, &random);
            for (; find.algorithm <= OW_DIJKSTRA; find.algorithm++)
                jumps += route_between(find, start, (ow_goal){end.x, end.y}).algorithm == OW_JPS;
        }
        ow_map_release(map);
    }
    assert_true(jumps > 150);
}

TEST(methods_agree_on_noise)
{
    try_every_method(NOISE);
}

TEST(methods_agree_on_mazes)
{
    try_every_method(MAZE);
}

TEST(methods_agree_on_rooms)
{
    try_every_method(ROOMS);
}

TEST(methods_agree_on_blocks)
{
    try_every_method(BLOCKS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(methods_agree_on_noise),
        cmocka_unit_test(methods_agree_on_mazes),
        cmocka_unit_test(methods_agree_on_rooms),
        cmocka_unit_test(methods_agree_on_blocks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
