/* What barriers and hexagons cost, each as a ratio within one run.
 *
 *     worlds MAP SCENARIOS
 */
#include "formats/grid/scenarios.h"
#include "measure.h"
#include "support/maps.h"

#include <math.h>

enum {
    QUERIES = 1000,
    ROUNDS = 9,
    BARRIERS = 100,
    HEX_SIDE = 256,
};

typedef struct contender {
    ow_map *map;
    ow_index *index;
    ow_algorithm algorithm;
} contender;

static contender indexed(ow_map_data data)
{
    contender made = {0};
    MUST(ow_map_create(&data, &made.map, &error));
    MUST(ow_index_create(made.map, NULL, &made.index, &error));
    return made;
}

static void dismiss(contender c)
{
    ow_index_destroy(c.index);
    ow_map_release(c.map);
}

/* The two take turns, and each keeps its best round. */
static void compare(const char *name, contender one, contender other, const ow_scenario *trips,
                    size_t count)
{
    ow_search *search = ow_search_create();
    if (!search)
        give_up("out of memory");
    double best[2] = {INFINITY, INFINITY};
    for (int turn = 0; turn < 2 * ROUNDS; turn++) {
        const contender *c = turn % 2 ? &other : &one;
        double began = cpu_us();
        for (const ow_scenario *trip = trips; trip < trips + count; trip++) {
            ow_goal goal = {trip->goal.x, trip->goal.y};
            ow_find find = {{c->map, .index = c->index}, {0}, &trip->start, 1, &goal, 1,
                            .algorithm = c->algorithm};
            MUST(ow_search_find(search, &find, NULL, &(ow_route){0}, &error));
        }
        best[turn % 2] = fmin(best[turn % 2], (cpu_us() - began) / (double)count);
    }
    printf("%-48s %8.2f us %8.2f us %6.2f\n", name, best[0], best[1], best[0] / best[1]);
    ow_search_destroy(search);
}

/* Half are ledges and half fences, each along a row or a column from a free cell. */
static contender with_barriers(const ow_map *map, int length, ow_random *random)
{
    ow_map_data data = *ow_map_contents(map);
    uint8_t *barriers = calloc(data.width, data.height);
    if (!barriers)
        give_up("out of memory");
    for (int i = 0; i < BARRIERS; i++) {
        ow_cell cell = random_free_cell(map, random);
        unsigned side = 2 * ow_random_below(random, 4);
        ow_cell across = ow_direction_step(side), along = ow_direction_step((side + 2) % 8);
        for (int done = 0; done < length; done++, cell.x += along.x, cell.y += along.y) {
            ow_cell beyond = {cell.x + across.x, cell.y + across.y};
            if (!ow_map_is_free(map, cell) || !ow_map_is_free(map, beyond))
                break;
            barriers[(size_t)cell.y * data.width + (size_t)cell.x] |= 1U << side;
            barriers[(size_t)beyond.y * data.width + (size_t)beyond.x] |= i % 2 << (side ^ 4);
        }
    }
    data.barriers = barriers;
    contender made = indexed(data);
    free(barriers);
    return made;
}

static void race_hexagons(const char *name, map_pattern pattern, ow_random *random)
{
    static ow_scenario trips[QUERIES / 5];
    ow_map *squares = map_generated(pattern, HEX_SIDE, HEX_SIDE, true, random);
    ow_map_data data = *ow_map_contents(squares);
    data.geometry.grid = OW_GRID_HEX_ODD_ROWS;
    contender hexagons = indexed(data);
    for (size_t i = 0; i < OW_COUNT(trips); i++) {
        trips[i].start = random_free_cell(squares, random);
        trips[i].goal = random_free_cell(squares, random);
    }
    compare(name, (contender){hexagons.map, NULL, OW_ASTAR}, hexagons, trips, OW_COUNT(trips));
    dismiss(hexagons);
    ow_map_release(squares);
}

int main(int argc, char **argv)
{
    if (argc != 3)
        give_up("usage: worlds MAP SCENARIOS");
    ow_map *map = NULL;
    ow_scenarios scenarios = {0};
    ow_random random = {1};
    MUST(ow_map_load(argv[1], NULL, &map, &error));
    MUST(ow_scenarios_load(argv[2], QUERIES, &scenarios, &error));
    contender plain = indexed(*ow_map_contents(map));
    for (int length = 1; length <= 16; length *= 4) {
        char name[64];
        snprintf(name, sizeof name, "%d ledges and fences, %d long / none", BARRIERS, length);
        contender barred = with_barriers(map, length, &random);
        compare(name, barred, plain, scenarios.items, scenarios.count);
        dismiss(barred);
    }
    race_hexagons("hexagons with terrain: A* / default", OPEN_GROUND, &random);
    race_hexagons("with terrain and walls: A* / default", BLOCKS, &random);
    dismiss(plain);
    ow_map_release(map);
    free(scenarios.items);
    return 0;
}
