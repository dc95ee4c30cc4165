/* The requests that games send, each by default and by plain A* (Theta* at any angle).
 *
 *     kinds [--only NAME] MAP...        each has MAP.scen beside it
 */
#include "formats/grid/scenarios.h"
#include "terrain.h"

#include <octway/index.h>

#include <math.h>
#include <string.h>

enum {
    QUERIES = 64,
    ROUNDS = 9,
    UNITS = 200,
    HOLES = 20,
    MOST_BUILDINGS = 300,
    FREE_CELLS_PER_BUILDING = 600,
};

typedef enum edit {
    UNEDITED,
    WITH_UNITS,
    WITH_BUILDINGS,
    WITH_HOLES,
} edit;

typedef enum indexing {
    DEFAULT_AGENT,
    OWN_AGENT,
    NO_INDEX,
} indexing;

typedef struct kind {
    const char *name;
    bool on_terrain;
    edit edit;
    ow_agent agent;
    indexing indexing;
    bool fewest_turns;
} kind;

static const kind kinds[] = {
    {"plain"},
    {"200 units", false, WITH_UNITS},
    {"buildings", false, WITH_BUILDINGS},
    {"dug", false, WITH_HOLES},
    {"four-way", .agent = {OW_FOUR_WAY}},
    {"size 2", .agent = {.size = 2, true}},
    {"cutting corners", .agent = {.corners = OW_CORNERS_IGNORE}},
    {"cutting corners, 200 units", false, WITH_UNITS, {.corners = OW_CORNERS_IGNORE}},
    {"cutting corners, listed", false, UNEDITED, {.corners = OW_CORNERS_IGNORE}, OWN_AGENT},
    {"any angle", .agent = {OW_ANY_ANGLE}},
    {"any angle, 200 units", false, WITH_UNITS, {OW_ANY_ANGLE}},
    {"fewest turns", .fewest_turns = true},
    {"terrain", true},
    {"terrain, 200 units", true, WITH_UNITS},
    {"terrain, buildings", true, WITH_BUILDINGS},
    {"terrain, dug", true, WITH_HOLES},
    {"terrain, any angle", true, UNEDITED, {OW_ANY_ANGLE}},
    {"terrain, no index", true, .indexing = NO_INDEX},
};

typedef struct workbench {
    ow_map *maps[2];      /* flat, and with terrain */
    ow_index *indexes[2]; /* likewise */
    ow_scenarios scenarios;
    ow_search *search;
    ow_cell units[QUERIES][UNITS];
    ow_patch buildings[MOST_BUILDINGS], holes[HOLES];
    size_t building_count;
} workbench;

/* Sums over the maps. */
typedef struct result {
    double log_us, log_plain_us;
    double cost, plain_cost, dearest;
} result;

/* A hole is dug into the face of a wall. */
static void scatter_edits(workbench *w)
{
    const ow_map *map = w->maps[0];
    const ow_map_data *data = ow_map_contents(map);
    ow_random random = {1};
    for (size_t i = 0; i < (size_t)QUERIES * UNITS; i++)
        w->units[i / UNITS][i % UNITS] = random_free_cell(map, &random);
    size_t free_cells = (size_t)data->width * data->height - ow_map_blocked_cells(map);
    w->building_count = OW_MIN(free_cells / FREE_CELLS_PER_BUILDING, MOST_BUILDINGS);
    for (size_t i = 0; i < w->building_count; i++) {
        ow_cell cell = random_free_cell(map, &random);
        w->buildings[i] = (ow_patch){cell.x, cell.y, 3, 3, 1};
    }
    for (size_t i = 0; i < HOLES; i++) {
        ow_cell cell = random_free_cell(map, &random);
        while (ow_map_is_free(map, cell))
            cell.y++;
        w->holes[i] = (ow_patch){cell.x, cell.y, 2, 2, 0};
    }
}

static void open_workbench(workbench *w, const char *file)
{
    char scenarios[4096];
    snprintf(scenarios, sizeof scenarios, "%s.scen", file);
    MUST(ow_map_load(file, NULL, &w->maps[0], &error));
    MUST(ow_scenarios_load(scenarios, QUERIES, &w->scenarios, &error));
    w->maps[1] = with_terrain(w->maps[0]);
    for (size_t i = 0; i < OW_COUNT(w->maps); i++)
        MUST(ow_index_create(w->maps[i], NULL, &w->indexes[i], &error));
    scatter_edits(w);
}

static void close_workbench(workbench *w)
{
    for (size_t i = 0; i < OW_COUNT(w->maps); i++) {
        ow_index_destroy(w->indexes[i]);
        ow_map_release(w->maps[i]);
    }
    free(w->scenarios.items);
    w->scenarios = (ow_scenarios){0};
}

/* Microseconds a query. */
static double time_queries(workbench *w, const kind *k, ow_find find, double costs[QUERIES])
{
    double began = cpu_us();
    for (size_t i = 0; i < w->scenarios.count; i++) {
        const ow_scenario *scenario = &w->scenarios.items[i];
        ow_route route;
        find.starts = &scenario->start;
        find.goals = &(ow_goal){scenario->goal.x, scenario->goal.y};
        find.world.occupied = w->units[i];
        find.world.occupied_count = k->edit == WITH_UNITS ? UNITS : 0;
        MUST(ow_search_find(w->search, &find, NULL, &route, &error));
        costs[i] = route.cost;
    }
    return (cpu_us() - began) / (double)w->scenarios.count;
}

static void measure(workbench *w, const kind *k, result *sum)
{
    ow_map *map = w->maps[k->on_terrain];
    ow_index *own = NULL;
    if (k->indexing == OWN_AGENT)
        MUST(ow_index_create(map, &(ow_index_options){&k->agent, 1}, &own, &error));
    if (own && getenv("N")) {
        ow_index_facts f = ow_index_describe(own, 0), g = ow_index_describe(w->indexes[0], 0);
        fprintf(stderr, "x: %u/%u nodes %lu/%lu entries\n", f.nodes, g.nodes, f.label_entries,
                g.label_entries);
    }
    ow_find find = {{map, k->edit == WITH_HOLES ? w->holes : w->buildings},
                    k->agent,
                    .start_count = 1,
                    .goal_count = 1,
                    .fewest_turns = k->fewest_turns};
    find.world.patch_count = k->edit == WITH_HOLES       ? HOLES
                             : k->edit == WITH_BUILDINGS ? w->building_count
                                                         : 0;
    find.world.index = k->indexing == DEFAULT_AGENT ? w->indexes[k->on_terrain] : own;

    double costs[QUERIES] = {0}, plain_costs[QUERIES] = {0}, best = INFINITY;
    for (int round = 0; round < ROUNDS; round++)
        best = fmin(best, time_queries(w, k, find, costs));
    sum->log_us += log(best);
    find.algorithm = OW_ASTAR;
    sum->log_plain_us += log(time_queries(w, k, find, plain_costs));
    for (size_t i = 0; i < w->scenarios.count; i++) {
        sum->cost += costs[i];
        sum->plain_cost += plain_costs[i];
        sum->dearest = fmax(sum->dearest, plain_costs[i] > 0 ? costs[i] / plain_costs[i] : 0);
    }
    ow_index_destroy(own);
}

int main(int argc, char **argv)
{
    static workbench w;
    static result results[OW_COUNT(kinds)];
    const char *only = argc > 2 && !strcmp(argv[1], "--only") ? argv[2] : NULL;
    int first = only ? 3 : 1;
    w.search = ow_search_create();
    if (argc <= first || !w.search)
        give_up("usage: kinds [--only NAME] MAP...");
    for (int i = first; i < argc; i++) {
        open_workbench(&w, argv[i]);
        for (size_t k = 0; k < OW_COUNT(kinds); k++) {
            if (!only || !strcmp(only, kinds[k].name))
                measure(&w, &kinds[k], &results[k]);
        }
        close_workbench(&w);
    }
    printf("%-28s %9s %9s %7s %11s %8s\n", "kind", "us", "A*, us", "ratio", "total cost",
           "dearest");
    for (size_t k = 0; k < OW_COUNT(kinds); k++) {
        const result *r = &results[k];
        double us = exp(r->log_us / (argc - first)),
               plain_us = exp(r->log_plain_us / (argc - first));
        if (r->plain_cost > 0)
            printf("%-28s %9.1f %9.0f %7.1f %11.4f %8.4f\n", kinds[k].name, us, plain_us,
                   plain_us / us, r->cost / r->plain_cost, r->dearest);
    }
    return 0;
}
