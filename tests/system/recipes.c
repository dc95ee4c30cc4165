/* The recipes of docs/recipes.md that a game follows tick by tick, each played to its end. */
#include "path/cell.h"
#include "support/check.h"
#include "support/finding.h"
#include "support/maps.h"
#include "support/oracle.h"

enum {
    MOST_SIDE = 32
};

/* A value for each cell of any map here. */
#define AT(table, cell) (table)[(cell).y][(cell).x]

static ow_map *load(const char *file)
{
    ow_map *map = NULL;
    assert_ok(ow_map_load(file, NULL, &map, &error));
    require(OW_MAX(ow_map_contents(map)->width, ow_map_contents(map)->height) <= MOST_SIDE);
    return map;
}

/* A Reach's answer, kept past the next query. A cell that it leaves out costs infinity. */
typedef struct field {
    double costs[MOST_SIDE][MOST_SIDE];
    uint8_t directions[MOST_SIDE][MOST_SIDE];
} field;

static ow_range reach_into(field *f, ow_reach reach)
{
    ow_range range;
    reach.directions = true;
    assert_ok(ow_search_reach(shared_search(), &reach, NULL, &range, &error));
    assert_int_equal(range.outcome, OW_FOUND);
    for (int i = 0; i < MOST_SIDE * MOST_SIDE; i++)
        f->costs[i / MOST_SIDE][i % MOST_SIDE] = INFINITY;
    for (size_t i = 0; i < range.count; i++) {
        AT(f->costs, range.cells[i]) = range.costs[i];
        AT(f->directions, range.cells[i]) = range.directions[i];
    }
    return range;
}

static ow_picks picked(ow_pick pick)
{
    ow_picks picks;
    assert_ok(ow_search_pick(shared_search(), &pick, NULL, &picks, &error));
    assert_int_equal(picks.outcome, OW_FOUND);
    return picks;
}

static ow_cell first_step(ow_route route)
{
    require(route.has_path);
    ow_cursor at = {&route.path, route.path.start};
    ow_cursor_step(&at);
    return at.cell;
}

static void step_to(const ow_world *world, ow_cell *unit, ow_cell next)
{
    unsigned direction = ow_direction_toward(next.x - unit->x, next.y - unit->y);
    if (ow_same_cell(*unit, next))
        return;
    assert_int_equal(oracle_step_fault(&(ow_find){*world}, *unit, *unit, direction), OW_FAULT_NONE);
    *unit = ow_cell_advance(*unit, direction, 1);
    require(ow_same_cell(*unit, next));
}

static int steps_apart(ow_cell a, ow_cell b)
{
    return OW_MAX(abs(a.x - b.x), abs(a.y - b.y));
}

enum {
    MOST_TOWERS = 144,
    CREEPS = 40,
};

typedef struct defence {
    ow_world world;
    ow_patch towers[MOST_TOWERS];
    ow_cell base, walkers[1 + CREEPS]; /* the gate, and then the creeps that are on the map */
    size_t walker_count;
} defence;

static bool try_to_build(defence *d, ow_cell site)
{
    ow_route routes[OW_COUNT(d->walkers)];
    d->towers[d->world.patch_count++] = (ow_patch){site.x, site.y, .tile = 1};
    ow_find find = {d->world, {0}, d->walkers, d->walker_count, &(ow_goal){d->base.x, d->base.y},
                    1};
    assert_ok(ow_search_find(shared_search(), &find, NULL, routes, &error));
    bool seals = false;
    for (size_t i = 0; i < d->walker_count; i++) {
        assert_route_is_right(&find, d->walkers[i], &routes[i]);
        seals |= routes[i].outcome != OW_FOUND;
    }
    d->world.patch_count -= seals;
    return !seals;
}

TEST(creeps_follow_one_field_past_towers_that_never_seal_the_way)
{
    ow_map *map = load("maps/yard.json");
    defence d = {{map}, .base = {15, 4}, {{0, 4}}, 1};
    d.world.patches = d.towers;
    field flow;
    int spawned = 0, arrived = 0, refused = 0;
    for (uint64_t tick = 0; arrived < CREEPS; tick++) {
        require(tick < 400);
        bool built = try_to_build(&d, picked((ow_pick){d.world, .seed = tick}).cells[0]);
        refused += !built;
        if (built || !tick)
            reach_into(&flow, (ow_reach){d.world, {0}, d.base, INFINITY, .toward = true});
        if (tick % 3 == 0 && spawned++ < CREEPS)
            d.walkers[d.walker_count++] = d.walkers[0];
        for (size_t i = d.walker_count - 1; i; i--) {
            ow_cell *creep = &d.walkers[i];
            require(isfinite(AT(flow.costs, *creep)));
            step_to(&d.world, creep, ow_cell_advance(*creep, AT(flow.directions, *creep), 1));
            if (ow_same_cell(*creep, d.base)) {
                *creep = d.walkers[--d.walker_count];
                arrived++;
            }
        }
    }
    assert_true(refused > 10 && d.world.patch_count > 30);
    ow_map_release(map);
}

/* Moves a soldier, and says whether it may then shoot. */
static bool take_turn(const ow_world *world, ow_cell *soldier, ow_cell enemy)
{
    const double move = 4;
    field range;
    reach_into(&range, (ow_reach){*world, {0}, *soldier, move});
    ow_goal in_range = {enemy.x, enemy.y, .range = 4, 2, .line_of_sight = true};
    ow_picks places = picked((ow_pick){
        *world, {0}, &in_range, soldier, soldier, .paths = true, .has_max_cost = true, move});
    ow_route route = places.count
                         ? places.routes[0]
                         : route_between((ow_find){*world, .nearest = true}, *soldier, in_range);
    ow_cursor at = {&route.path, *soldier};
    while (ow_cursor_step(&at) && AT(range.costs, at.cell) <= move)
        step_to(world, soldier, at.cell);
    require(!places.count || ow_same_cell(*soldier, route.path.goal));
    return places.count;
}

TEST(two_squads_take_turns_until_one_has_fallen)
{
    ow_map *map = load("maps/dungeon.lua");
    ow_cell soldiers[] = {{1, 1}, {2, 1}, {1, 2}, {22, 10}, {21, 10}, {22, 9}};
    int sides[] = {0, 0, 0, 1, 1, 1}, health[] = {3, 3, 3, 3, 3, 3};
    ow_world world = {map, .occupied = soldiers, OW_COUNT(soldiers)};
    for (size_t turn = 0;; turn++) {
        require(turn < 200);
        size_t own = turn % world.occupied_count, enemy = SIZE_MAX;
        for (size_t i = 0; i < world.occupied_count; i++) {
            require(i == own || !ow_same_cell(soldiers[i], soldiers[own]));
            if (sides[i] != sides[own] &&
                (enemy == SIZE_MAX || steps_apart(soldiers[own], soldiers[i]) <
                                          steps_apart(soldiers[own], soldiers[enemy])))
                enemy = i;
        }
        if (enemy == SIZE_MAX)
            break;
        if (!take_turn(&world, &soldiers[own], soldiers[enemy]))
            continue;
        assert_in_range(steps_apart(soldiers[own], soldiers[enemy]), 2, 4);
        assert_true(oracle_sees(&(ow_find){world}, soldiers[own], soldiers[enemy]));
        if (--health[enemy])
            continue;
        size_t last = --world.occupied_count;
        soldiers[enemy] = soldiers[last];
        sides[enemy] = sides[last];
        health[enemy] = health[last];
    }
    ow_map_release(map);
}

typedef struct villager {
    ow_cell way[8];
    size_t steps, taken;
} villager;

static void choose_a_stroll(villager *v, ow_pick pick)
{
    ow_picks picks = picked(pick);
    *v = (villager){0};
    require(picks.count == 1);
    for (ow_cursor at = {&picks.routes->path, *pick.start}; ow_cursor_step(&at);)
        v->way[v->steps++] = at.cell;
}

TEST(villagers_wander_all_round_their_home_and_never_meet)
{
    enum {
        VILLAGERS = 4
    };
    ow_map *map = load("maps/yard.json");
    const ow_goal home = {5, 4, .range = 3};
    ow_cell cells[VILLAGERS];
    villager villagers[VILLAGERS] = {0};
    ow_picks spawns = picked((ow_pick){{map}, .within = &home, .count = VILLAGERS});
    require(spawns.count == VILLAGERS);
    memcpy(cells, spawns.cells, sizeof cells);
    ow_world world = {map, .occupied = cells, VILLAGERS};
    bool visited[MOST_SIDE][MOST_SIDE] = {0};
    for (uint64_t turn = 0; turn < UINT64_C(400) * VILLAGERS; turn++) {
        villager *v = &villagers[turn % VILLAGERS];
        ow_cell *cell = &cells[turn % VILLAGERS];
        bool goes_on = v->taken < v->steps;
        if (goes_on) {
            ow_cell next = v->way[v->taken];
            ow_move move = ow_move_make(ow_direction_toward(next.x - cell->x, next.y - cell->y), 1);
            ow_check check = {world, {0}, &(ow_path){*cell, next, 1, .moves = &move, 1}, 1};
            ow_verdict verdict;
            assert_ok(ow_search_check(shared_search(), &check, NULL, &verdict, &error));
            goes_on = verdict.fault == OW_FAULT_NONE;
        }
        if (goes_on)
            step_to(&world, cell, v->way[v->taken++]);
        else
            choose_a_stroll(
                v,
                (ow_pick){
                    world, {0}, &home, cell, .seed = turn, .paths = true, .has_max_cost = true, 6});
        assert_true(steps_apart(*cell, (ow_cell){home.x, home.y}) <= 3 + 6 / 2);
        AT(visited, *cell) = true;
    }
    ow_picks all = picked((ow_pick){{map}, .within = &home, .count = 99});
    for (size_t i = 0; i < all.count; i++)
        assert_true(AT(visited, all.cells[i]));
    ow_map_release(map);
}

TEST(a_scout_lifts_the_fog_from_every_room_and_its_walls)
{
    enum {
        RADIUS = 5
    };
    ow_map *map = load("maps/dungeon.lua");
    const ow_map_data *data = ow_map_contents(map);
    ow_world world = {map};
    ow_cell scout = {1, 1}, orc = {19, 3};
    bool explored[MOST_SIDE][MOST_SIDE] = {0};
    int sightings = 0;
    for (int tick = 0;; tick++) {
        require(tick < 400);
        ow_seen seen;
        assert_ok(
            ow_search_view(shared_search(), &(ow_view){world, scout, RADIUS}, NULL, &seen, &error));
        bool orc_is_shown = ow_seen_has(&seen, orc);
        assert_int_equal(orc_is_shown, steps_apart(scout, orc) <= RADIUS &&
                                           oracle_sees(&(ow_find){world}, orc, scout));
        sightings += orc_is_shown;
        ow_goal dark[MOST_SIDE * MOST_SIDE];
        size_t dark_count = 0;
        for (uint32_t i = 0; i < data->width * data->height; i++) {
            ow_cell cell = {(int)(i % data->width), (int)(i / data->width)};
            AT(explored, cell) |= ow_seen_has(&seen, cell);
            if (!AT(explored, cell) && ow_map_is_free(map, cell))
                dark[dark_count++] = (ow_goal){cell.x, cell.y};
        }
        if (!dark_count)
            break;
        ow_route route;
        assert_ok(ow_search_find(shared_search(),
                                 &(ow_find){world, {0}, &scout, 1, dark, dark_count}, NULL, &route,
                                 &error));
        step_to(&world, &scout, first_step(route));
    }
    assert_true(sightings && explored[0][0] && explored[0][7] && explored[5][1]);
    ow_map_release(map);
}

/* Of the cells that the prey reaches before the threat could be beside it, the farthest by path
 * from the threat. Returns the first step there. */
static ow_cell flee(const ow_map *map, ow_cell prey, ow_cell threat)
{
    const double look_ahead = 15, lead = 1;
    field danger, own;
    reach_into(&danger, (ow_reach){{map}, {0}, threat, 2 * look_ahead});
    ow_range range =
        reach_into(&own, (ow_reach){{map, .occupied = &threat, 1}, {0}, prey, look_ahead});
    ow_cell refuge = prey;
    for (size_t i = 0; i < range.count; i++) {
        double threats = AT(danger.costs, range.cells[i]);
        if (threats >= range.costs[i] + lead && threats > AT(danger.costs, refuge))
            refuge = range.cells[i];
    }
    ow_cell next = prey;
    for (; !ow_same_cell(refuge, prey);
         refuge = ow_cell_advance(refuge, AT(own.directions, refuge), -1))
        next = refuge;
    return next;
}

/* A dead end leads straight away from the west, and a side passage to a ring. */
static ow_map *warren(void)
{
    return map_drawn("............################ "
                     "####.####################### "
                     "####........................ "
                     "####.######################. "
                     "####........................");
}

TEST(prey_passes_a_dead_end_and_outruns_a_threat_as_fast_as_itself)
{
    ow_map *map = warren();
    ow_world world = {map};
    ow_cell prey = {3, 0}, threat = {0, 0};
    for (int tick = 0; tick < 300; tick++) {
        step_to(&world, &prey, flee(map, prey, threat));
        ow_route chase = route_between((ow_find){world}, threat, (ow_goal){prey.x, prey.y});
        step_to(&world, &threat, first_step(chase));
        assert_true(chase.cost >= 3);
        assert_false(prey.y == 0 && prey.x > 4);
    }
    ow_map_release(map);
}

TEST(cornered_prey_backs_away_and_does_not_run_through_the_threat)
{
    ow_map *map = warren();
    ow_cell prey = {8, 0}, threat = {7, 0};
    for (int tick = 0; tick < 10; tick++) {
        step_to(&(ow_world){map}, &prey, flee(map, prey, threat));
        assert_true(prey.x > 8);
    }
    assert_cell(prey, 11, 0);
    ow_map_release(map);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(creeps_follow_one_field_past_towers_that_never_seal_the_way),
        cmocka_unit_test(two_squads_take_turns_until_one_has_fallen),
        cmocka_unit_test(villagers_wander_all_round_their_home_and_never_meet),
        cmocka_unit_test(a_scout_lifts_the_fog_from_every_room_and_its_walls),
        cmocka_unit_test(prey_passes_a_dead_end_and_outruns_a_threat_as_fast_as_itself),
        cmocka_unit_test(cornered_prey_backs_away_and_does_not_run_through_the_threat),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
