/* The index under harder conditions than a plain map.
 *
 *     index terrain MAP SCENARIOS    four costs laid in patches, beside plain A*
 *     index doors MAP SCENARIOS      some doorways patched shut, beside JPS
 *     index rooms SIDE               building for a generated map of rooms
 */
#include "base/array.h"
#include "base/number.h"
#include "formats/grid/scenarios.h"
#include "terrain.h"

#include <math.h>
#include <string.h>
#include <sys/resource.h>

enum {
    TERRAIN_QUERIES = 150,
    ROUNDS = 3,
};

typedef struct timing {
    double mean_us, total_cost;
    size_t by_index;
} timing;

static timing time_queries(ow_world world, ow_algorithm algorithm, const ow_scenarios *scenarios)
{
    ow_search *search = ow_search_create();
    timing best = {INFINITY};
    for (int round = 0; round < ROUNDS; round++) {
        timing t = {cpu_us()};
        for (const ow_scenario *s = scenarios->items; s < scenarios->items + scenarios->count;
             s++) {
            ow_route route;
            ow_find find = {world,
                            {0},
                            &s->start,
                            1,
                            &(ow_goal){s->goal.x, s->goal.y},
                            1,
                            .algorithm = algorithm};
            MUST(ow_search_find(search, &find, NULL, &route, &error));
            t.total_cost += route.cost;
            t.by_index += route.algorithm == OW_INDEX;
        }
        t.mean_us = (cpu_us() - t.mean_us) / (double)scenarios->count;
        best = t.mean_us < best.mean_us ? t : best;
    }
    ow_search_destroy(search);
    return best;
}

static void race(ow_world world, ow_algorithm rival, const ow_scenarios *scenarios)
{
    timing ours = time_queries(world, OW_AUTO, scenarios),
           theirs = time_queries(world, rival, scenarios);
    if (fabs(ours.total_cost - theirs.total_cost) > 1e-6)
        give_up("the two disagree");
    printf("auto %.1f us (%zu%% by index), %s %.1f us, ratio %.1f\n", ours.mean_us,
           ours.by_index * 100 / scenarios->count, ow_algorithm_name(rival), theirs.mean_us,
           theirs.mean_us / ours.mean_us);
}

static ow_index *build_index(ow_map *map)
{
    ow_index *index = NULL;
    double began = cpu_us();
    MUST(ow_index_create(map, NULL, &index, &error));
    ow_index_facts facts = ow_index_describe(index, 0);
    printf("%s on %u nodes, %.2f s, %.1f MB; ",
           facts.method == OW_INDEX_LABELS ? "labels" : "landmarks", facts.nodes,
           (cpu_us() - began) / 1e6, (double)facts.bytes / 1e6);
    return index;
}

static bool is_doorway(const ow_map *map, ow_cell at)
{
    bool west = ow_map_is_free(map, (ow_cell){at.x - 1, at.y}),
         east = ow_map_is_free(map, (ow_cell){at.x + 1, at.y});
    bool north = ow_map_is_free(map, (ow_cell){at.x, at.y - 1}),
         south = ow_map_is_free(map, (ow_cell){at.x, at.y + 1});
    return ow_map_is_free(map, at) && west == east && north == south && west != north;
}

static void race_with_doors(ow_world world, const ow_scenarios *scenarios)
{
    OW_ARRAY(ow_patch) doors = {0};
    const ow_map_data *data = ow_map_contents(world.map);
    for (ow_cell at = {0}; at.y < (int)data->height; at.y++) {
        for (at.x = 0; at.x < (int)data->width; at.x++) {
            if (is_doorway(world.map, at) && !OW_PUSH(&doors, (ow_patch){at.x, at.y, .tile = 1}))
                give_up("out of memory");
        }
    }
    ow_random random = {1};
    for (size_t i = 0; i < doors.count; i++) {
        ow_patch *drawn = &doors.items[ow_random_below(&random, (uint32_t)i + 1)],
                 last = doors.items[i];
        doors.items[i] = *drawn;
        *drawn = last;
    }
    printf("%zu doorways\n", doors.count);
    world.patches = doors.items;
    for (size_t percent = 1; percent <= 10; percent *= 10) {
        world.patch_count = doors.count * percent / 100;
        printf("%zu%% shut: ", percent);
        race(world, OW_JPS, scenarios);
    }
    free(doors.items);
}

static void build_rooms(int side)
{
    ow_random random = {1};
    ow_map *map = map_generated(HALLS, side, side, false, &random);
    double began = cpu_us(), cells = (double)side * side;
    ow_index *index = build_index(map);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("a cell takes %.2f us, and %.1f bytes kept, %.1f at the peak\n",
           (cpu_us() - began) / cells, (double)ow_index_describe(index, 0).bytes / cells,
           (double)usage.ru_maxrss * 1024 / cells);
    ow_scenario queries[100];
    for (size_t i = 0; i < OW_COUNT(queries); i++) {
        queries[i].start = random_free_cell(map, &random);
        queries[i].goal = random_free_cell(map, &random);
    }
    race((ow_world){map, .index = index}, OW_JPS, &(ow_scenarios){queries, OW_COUNT(queries)});
}

int main(int argc, char **argv)
{
    int64_t side = 0;
    if (argc == 3 && !strcmp(argv[1], "rooms") && ow_parse_integer(argv[2], 1, 8192, &side)) {
        build_rooms((int)side);
        return 0;
    }
    bool terrain = argc == 4 && !strcmp(argv[1], "terrain");
    if (!terrain && (argc != 4 || strcmp(argv[1], "doors") != 0))
        give_up("usage: index terrain|doors MAP SCENARIOS, or index rooms SIDE");
    static ow_scenarios scenarios;
    ow_map *map = NULL;
    MUST(ow_map_load(argv[2], NULL, &map, &error));
    MUST(ow_scenarios_load(argv[3], terrain ? TERRAIN_QUERIES : 0, &scenarios, &error));
    map = terrain ? with_terrain(map) : map;
    ow_world world = {map, .index = build_index(map)};
    if (terrain)
        race(world, OW_ASTAR, &scenarios);
    else
        race_with_doors(world, &scenarios);
    return 0;
}
