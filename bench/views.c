/* The processor time of a View and of a Pick, from random free cells of each map.
 *
 *     views MAP...
 */
#include "measure.h"
#include "support/maps.h"

#include <math.h>
#include <string.h>

enum {
    QUERIES = 2000,
    ROUNDS = 7,
};

typedef void question(ow_search *search, const ow_map *map, ow_cell at, uint64_t seed);

static void view(ow_search *search, ow_view asked)
{
    MUST(ow_search_view(search, &asked, NULL, &(ow_seen){0}, &error));
}

static void pick(ow_search *search, ow_pick asked)
{
    MUST(ow_search_pick(search, &asked, NULL, &(ow_picks){0}, &error));
}

static void view_near(ow_search *search, const ow_map *map, ow_cell at, uint64_t seed)
{
    (void)seed;
    view(search, (ow_view){{map}, at, 20, OW_EUCLIDEAN});
}

static void view_far(ow_search *search, const ow_map *map, ow_cell at, uint64_t seed)
{
    (void)seed;
    view(search, (ow_view){{map}, at, 80, OW_EUCLIDEAN});
}

static void pick_anywhere(ow_search *search, const ow_map *map, ow_cell at, uint64_t seed)
{
    (void)at;
    pick(search, (ow_pick){{map}, .seed = seed});
}

static void pick_spawns(ow_search *search, const ow_map *map, ow_cell at, uint64_t seed)
{
    pick(search, (ow_pick){{map}, .within = &(ow_goal){at.x, at.y, .range = 8}, .seed = seed, 10});
}

static void pick_closest(ow_search *search, const ow_map *map, ow_cell at, uint64_t seed)
{
    (void)seed;
    pick(search, (ow_pick){{map}, .closest_to = &at});
}

static void pick_stroll(ow_search *search, const ow_map *map, ow_cell at, uint64_t seed)
{
    pick(search,
         (ow_pick){{map}, .start = &at, .seed = seed, .paths = true, .has_max_cost = true, 8});
}

static const struct {
    const char *name;
    question *ask;
} kinds[] = {
    {"View, radius 20", view_near},   {"View, radius 80", view_far},
    {"Pick anywhere", pick_anywhere}, {"10 within range 8", pick_spawns},
    {"the closest", pick_closest},    {"within cost 8, with its path", pick_stroll},
};

static double best_time_us(ow_search *search, const ow_map *map, question *ask)
{
    ow_random random = {1};
    ow_cell cells[QUERIES];
    for (size_t i = 0; i < QUERIES; i++)
        cells[i] = random_free_cell(map, &random);
    double best = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        double began = cpu_us();
        for (size_t i = 0; i < QUERIES; i++)
            ask(search, map, cells[i], i);
        best = fmin(best, (cpu_us() - began) / QUERIES);
    }
    return best;
}

int main(int argc, char **argv)
{
    ow_search *search = ow_search_create();
    if (argc < 2 || !search)
        give_up("usage: views MAP...");
    printf("| map |");
    for (size_t i = 0; i < OW_COUNT(kinds); i++)
        printf(" %s |", kinds[i].name);
    printf("\n|---|");
    for (size_t i = 0; i < OW_COUNT(kinds); i++)
        printf("---|");
    for (char **file = argv + 1; *file; file++) {
        ow_map *map = NULL;
        MUST(ow_map_load(*file, NULL, &map, &error));
        const char *slash = strrchr(*file, '/'), *name = slash ? slash + 1 : *file;
        printf("\n| %.*s |", (int)strcspn(name, "."), name);
        for (size_t i = 0; i < OW_COUNT(kinds); i++)
            printf(" %.2f |", best_time_us(search, map, kinds[i].ask));
        ow_map_release(map);
    }
    printf("\n");
    ow_search_destroy(search);
    return 0;
}
