/* The promises of a splice, on paths that a search finds. */
#include "support/check.h"
#include "support/maps.h"

/* A player who holds the button down: a new path to the same goal, many times a step. */
static void hold_the_button(ow_search *search, ow_map *map, ow_movement movement, ow_random *random)
{
    enum {
        SPEED = 5000,
        ROOM = 1024,
    };
    ow_cell start = random_free_cell(map, random), end = random_free_cell(map, random);
    ow_find find = {{map}, {movement}, &start, 1, &(ow_goal){end.x, end.y}, 1, .nearest = true};
    ow_walk walk = {{start, start}, .speed = SPEED, .diagonal = 2 * OW_CELL_LENGTH};
    uint32_t storage[ROOM];
    uint64_t time = 0, first_length = 0;
    for (ow_place before = ow_walk_at(&walk, 0); !time || !before.arrived;) {
        ow_route route;
        size_t count = 0;
        start = before.join;
        assert_ok(ow_search_find(search, &find, NULL, &route, &error));
        assert_ok(ow_walk_splice(&walk, time, &route.path, storage, ROOM, &count, &error));
        ow_place after = ow_walk_at(&walk, time);
        require(after.x == before.x && after.y == before.y);
        first_length = time ? first_length : ow_walk_length(&walk);

        for (uint64_t next_click = time + 1 + ow_random_below(random, 60); time < next_click;) {
            before = ow_walk_at(&walk, ++time);
            require(ow_map_is_free(map, before.cell));
            require(hypot((double)(before.x - after.x), (double)(before.y - after.y)) <= SPEED + 2);
            after = before;
        }
        require(time * SPEED <= 2 * first_length + OW_CELL_LENGTH);
    }
}

TEST(clicking_again_never_jumps_hurries_clips_a_wall_or_stalls)
{
    ow_random random = {6};
    ow_search *search = ow_search_create();
    for (int round = 0; round < 60; round++) {
        ow_map *map = map_generated(round % 3 ? BLOCKS : NOISE, 24, 24, false, &random);
        hold_the_button(search, map, round % 2 ? OW_ANY_ANGLE : OW_EIGHT_WAY, &random);
        ow_map_release(map);
    }
    ow_search_destroy(search);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(clicking_again_never_jumps_hurries_clips_a_wall_or_stalls),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
