/* D* Lite beside searching afresh. A robot crosses a generated map, of which it knows nothing or
 * nearly all, and replans whenever it sees a cell that it had wrong. The replanner drives; the
 * fresh search is asked the same question at each of those moments, with the news as patches. */
#include "base/array.h"
#include "measure.h"
#include "support/maps.h"

#include <math.h>

enum {
    SIDE = 257,
    SENSOR = 3,
    WALL = 1,
    SURPRISE_ODDS = 25,
};

typedef struct journey {
    const uint8_t *truth;
    uint8_t belief[SIDE * SIDE];
    OW_ARRAY(ow_patch) news;
    ow_replanner *replanner;
    double first_us, repair_us, afresh_us;
    int replans;
} journey;

static bool sense(journey *j, ow_cell at)
{
    size_t known = j->news.count;
    for (int y = OW_MAX(at.y - SENSOR, 0); y <= OW_MIN(at.y + SENSOR, SIDE - 1); y++) {
        for (int x = OW_MAX(at.x - SENSOR, 0); x <= OW_MIN(at.x + SENSOR, SIDE - 1); x++) {
            ow_patch patch = {x, y, .tile = j->truth[y * SIDE + x]};
            if (j->belief[y * SIDE + x] != patch.tile && !OW_PUSH(&j->news, patch))
                give_up("out of memory");
            j->belief[y * SIDE + x] = (uint8_t)patch.tile;
        }
    }
    return j->news.count > known;
}

static void travel(journey *j, ow_map *map, ow_search *search)
{
    ow_cell at = {0, 0}, goal = {SIDE - 1, SIDE - 1};
    ow_route route, fresh;
    double began = cpu_us();
    MUST(ow_replanner_create(map, &(ow_agent){0}, goal, &j->replanner, &error));
    MUST(ow_replanner_route(j->replanner, at, NULL, &route, &error));
    j->first_us = cpu_us() - began;

    for (size_t told = 0; route.path.steps;) {
        bool surprised = sense(j, at);
        began = cpu_us();
        for (; told < j->news.count; told++)
            MUST(ow_replanner_patch(j->replanner, j->news.items[told], &error));
        MUST(ow_replanner_route(j->replanner, at, NULL, &route, &error));
        if (surprised) {
            double repaired = cpu_us();
            ow_find find = {{map, j->news.items, j->news.count}, {0}, &at, 1,
                            &(ow_goal){goal.x, goal.y},          1};
            MUST(ow_search_find(search, &find, NULL, &fresh, &error));
            j->repair_us += repaired - began;
            j->afresh_us += cpu_us() - repaired;
            j->replans++;
            if (fabs(fresh.cost - route.cost) > 1e-6)
                give_up("the two disagree");
        }
        ow_cell step = route.path.steps ? ow_direction_step(ow_move_direction(*route.path.moves))
                                        : (ow_cell){0};
        at = (ow_cell){at.x + step.x, at.y + step.y};
    }
    ow_replanner_destroy(j->replanner);
    free(j->news.items);
}

static void compare(const char *name, map_pattern pattern, bool terrain, bool known)
{
    static const ow_tile tiles[] = {{.value = 2, .cost = 3}, {.value = 3, .cost = 1.5}};
    static journey j;
    ow_random random = {1};
    uint8_t *truth = generate_cells(pattern, SIDE, SIDE, &random);
    if (terrain)
        lay_terrain(truth, SIDE, SIDE, OW_COUNT(tiles), &random);
    truth[SIDE * SIDE - 1] = 0;
    j = (journey){.truth = truth};
    for (int i = 0; known && i < SIDE * SIDE; i++)
        j.belief[i] = truth[i] == WALL && !ow_random_below(&random, SURPRISE_ODDS) ? 0 : truth[i];

    ow_map *map = NULL;
    ow_search *search = ow_search_create();
    MUST(ow_map_create(&(ow_map_data){SIDE, SIDE, j.belief, tiles, OW_COUNT(tiles)}, &map, &error));
    travel(&j, map, search);
    printf("%-28s first plan %6.0f us; %4d replans: D* Lite %6.1f us, afresh %6.1f us\n", name,
           j.first_us, j.replans, j.repair_us / j.replans, j.afresh_us / j.replans);
    ow_search_destroy(search);
    ow_map_release(map);
    free(truth);
}

int main(void)
{
    compare("known blocks", BLOCKS, false, true);
    compare("known rooms", ROOMS, false, true);
    compare("known rooms with terrain", ROOMS, true, true);
    compare("unknown rooms", ROOMS, false, false);
    compare("unknown rooms with terrain", ROOMS, true, false);
    return 0;
}
