/* A game's orders to groups of units, and what they cost to plan.
 *
 *     plan MAP [ORDER]
 */
#include "terrain.h"

#include <octway/index.h>
#include <octway/plan.h>

#include <math.h>
#include <string.h>

enum {
    MOST_UNITS = 500,
    PLACES = 5, /* each order is given at so many */
    ROUNDS = 5,
    SPEED = 5000,
    NEARBY_CELLS = 6000,
};

typedef enum destination {
    NEARBY,
    FAR_OFF,
    OWN_GOALS,
    A_TARGET,
} destination;

typedef struct order {
    const char *name;
    size_t count;
    destination to;
    bool has_three_speeds, on_terrain;
    ow_agent agent;
} order;

static const order orders[] = {
    {"200 to a point nearby", 200, NEARBY},
    {"200 to a point far off", 200, FAR_OFF},
    {"100 of three speeds", 100, NEARBY, true},
    {"12 chasers", 12, A_TARGET},
    {"500 with goals of their own", 500, OWN_GOALS},
    {"200 likewise, four-way", 200, OWN_GOALS, .agent = {OW_FOUR_WAY}},
    {"200 far off, on terrain", 200, FAR_OFF, .on_terrain = true},
};

typedef struct army {
    ow_cell home;
    ow_walk walks[MOST_UNITS];
    ow_member members[MOST_UNITS];
    ow_course courses[MOST_UNITS];
} army;

/* The units stand on every other cell round their home, or all over its region. */
static ow_plan muster(army *a, const order *o, ow_world world, ow_search *search, ow_random *random)
{
    ow_range land = {0};
    while (land.count < NEARBY_CELLS) {
        a->home = random_free_cell(world.map, random);
        ow_reach everywhere = {world, {0}, a->home, INFINITY};
        MUST(ow_search_reach(search, &everywhere, NULL, &land, &error));
    }
    size_t spacing = o->to == OWN_GOALS ? (land.count - 1) / o->count : o->to == A_TARGET ? 60 : 2;
    for (size_t i = 0; i < o->count; i++) {
        ow_cell at = land.cells[(i + 1) * spacing];
        size_t goals[] = {NEARBY_CELLS - 1, land.count / 2,
                          ow_random_below(random, (uint32_t)land.count), 0};
        uint32_t speed = o->has_three_speeds ? 3000 + 2000 * ow_random_below(random, 3) : SPEED;
        a->walks[i] = (ow_walk){{at, at}};
        a->members[i] = (ow_member){{&a->walks[i], 1}, land.cells[goals[o->to]], speed};
    }
    world.occupied = &a->home;
    world.occupied_count = o->to == A_TARGET;
    return (ow_plan){world, o->agent, .members = a->members, o->count};
}

static void measure(const order *o, ow_world world, ow_search *search)
{
    static army a;
    ow_random random = {1};
    double ms = 0, steps = 0, walks = 0, ticks = 0, nodes = 0;
    size_t missed = 0;
    for (int place = 0; place < PLACES; place++) {
        ow_plan plan = muster(&a, o, world, search, &random);
        double best = INFINITY;
        for (int round = 0; round < ROUNDS; round++) {
            double began = cpu_us();
            MUST(ow_search_plan(search, &plan, NULL, a.courses, &error));
            best = fmin(best, cpu_us() - began);
        }
        ms += best / 1000 / PLACES;
        nodes += (double)ow_search_nodes(search) / PLACES;
        for (const ow_course *course = a.courses; course < a.courses + o->count; course++) {
            missed += course->ending > OW_NEAR;
            walks += (double)course->timeline.count;
            for (size_t i = 0; i < course->timeline.count; i++)
                steps += course->timeline.items[i].path.steps;
            if (course->timeline.count)
                ticks +=
                    (double)ow_walk_arrival(&course->timeline.items[course->timeline.count - 1]);
        }
    }
    double units = (double)o->count * PLACES;
    printf("%-28s %8.2f %9.0f %7.0f %7.1f %8.0f %6zu\n", o->name, ms, nodes, steps / units,
           walks / units, ticks / units * SPEED / OW_CELL_LENGTH, missed);
}

int main(int argc, char **argv)
{
    ow_map *maps[2] = {NULL};

    ow_search *search = ow_search_create();
    if (argc < 2 || !search)
        give_up("usage: plan MAP [ORDER]");
    MUST(ow_map_load(argv[1], NULL, &maps[0], &error));
    maps[1] = with_terrain(maps[0]);
    printf("%-28s %8s %9s %7s %7s %8s %6s\n", "order", "ms", "nodes", "steps", "walks", "arrival",
           "short");
    for (const order *o = orders; o < orders + OW_COUNT(orders); o++) {
        if (argc > 2 && strcmp(argv[2], o->name) != 0)
            continue;
        ow_index *index = NULL;
        MUST(ow_index_create(maps[o->on_terrain], &(ow_index_options){&o->agent, 1}, &index,
                             &error));
        measure(o, (ow_world){maps[o->on_terrain], .index = index}, search);
        ow_index_destroy(index);
    }
    return 0;
}
