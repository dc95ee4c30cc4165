/* Hashes of the engine's answers, and of the work that they took, which must be the same on Linux
 * and on Windows. What service/determinism.c says of pinning new values holds here too. */
#include "support/check.h"
#include "support/finding.h"
#include "support/pinned.h"

#include <xxhash.h>

#define FIND_HASH UINT64_C(0xddf872f81422958e)
#define PLAN_HASH UINT64_C(0x0247a194b955fb4c)
#define TRAVEL_HASH UINT64_C(0x4391580d2fac2133)
#define VIEW_HASH UINT64_C(0xd6272ce2fc1c4a74)
#define PICK_HASH UINT64_C(0x2a14177e5107fc79)
#define REPLANNER_HASH UINT64_C(0x41ae955b58072962)

enum {
    ROUNDS = 24,
    MEMBERS = 24,
    WARPS = 4,
};

static const struct {
    const char *name;
    map_pattern pattern;
    int side;
    bool terrain, unindexed;
    uint32_t barriers;
    ow_grid grid;
    uint64_t label_budget; /* 1 leaves the index with landmarks */
} kinds_of_map[] = {
    {"rooms", ROOMS, 90},
    {"maze", MAZE, 71},
    {"noise", NOISE, 60},
    {"terrain", BLOCKS, 50, true},
    {"landmarks", BLOCKS, 50, true, .label_budget = 1},
    {"large", BLOCKS, 270, .label_budget = 1},
    {"fences", ROOMS, 40, .barriers = 5},
    {"hexagons", BLOCKS, 40, true, .barriers = 2, .grid = OW_GRID_HEX_ODD_ROWS},
    {"unindexed", ROOMS, 80, .unindexed = true},
};

#define MAPS OW_COUNT(kinds_of_map)

static ow_atlas_map maps[MAPS];

/* Takes over a map, and gives one with warps that lead anywhere on any of the maps. */
static ow_map *with_warps(ow_map *map, ow_random *random)
{
    ow_warp warps[WARPS];
    for (size_t i = 0; i < WARPS; i++) {
        ow_cell from = random_free_cell(map, random);
        uint32_t to = ow_random_below(random, MAPS), side = (uint32_t)kinds_of_map[to].side;
        warps[i] = (ow_warp){"", "door", from.x, from.y, .to_map = kinds_of_map[to].name};
        warps[i].to.x = (int32_t)ow_random_below(random, side);
        warps[i].to.y = (int32_t)ow_random_below(random, side);
        warps[i].cost = 0.7 * (double)i;
    }
    ow_map_data data = *ow_map_contents(map);
    data.warps = warps;
    data.warp_count = WARPS;
    ow_map *made = NULL;
    assert_ok(ow_map_create(&data, &made, &error));
    ow_map_release(map);
    return made;
}

static int make_maps(void **state)
{
    (void)state;
    static const ow_agent agents[] = {{0}, {.size = 2}, {OW_FOUR_WAY}};
    ow_random random = {1};
    for (size_t i = 0; i < MAPS; i++) {
        int side = kinds_of_map[i].side;
        ow_grid grid = kinds_of_map[i].grid;
        ow_map *map =
            map_generated(kinds_of_map[i].pattern, side, side, kinds_of_map[i].terrain, &random);
        map = with_warps(with_barriers(map, grid, kinds_of_map[i].barriers, &random), &random);
        ow_index_options options = {agents, grid == OW_GRID_SQUARE ? OW_COUNT(agents) : 1,
                                    kinds_of_map[i].label_budget};
        ow_index *index = NULL;
        if (!kinds_of_map[i].unindexed)
            assert_ok(ow_index_create(map, &options, &index, &error));
        maps[i] = (ow_atlas_map){kinds_of_map[i].name, map, index};
    }
    return 0;
}

static int free_maps(void **state)
{
    (void)state;
    for (size_t i = 0; i < MAPS; i++) {
        ow_index_destroy((ow_index *)maps[i].index);
        ow_map_release(maps[i].map);
    }
    return 0;
}

typedef struct session {
    ow_random random;
    const ow_atlas *atlas;
    ow_error error;
    uint64_t hash;
    uint64_t outcomes, algorithms, endings; /* a bit for each that some answer had */
    size_t most_stages;
} session;

static void note_bytes(session *s, const void *bytes, size_t size)
{
    s->hash = XXH3_64bits_withSeed(bytes, size, s->hash);
}

/* Structs are noted by their fields, since padding may hold anything. */
#define NOTE(s, ...) note_bytes(s, (uint64_t[]){__VA_ARGS__}, sizeof((uint64_t[]){__VA_ARGS__}))

/* Whether the query was answered. A refusal's words are pinned too, as printf makes them. */
static bool note_status(session *s, ow_status status)
{
    if (status == OW_OK)
        NOTE(s, ow_search_nodes(shared_search()));
    else
        note_bytes(s, s->error.message, strlen(s->error.message));
    return status == OW_OK;
}

static void note_outcome(session *s, ow_outcome outcome)
{
    NOTE(s, outcome);
    s->outcomes |= UINT64_C(1) << outcome;
}

static void note_path(session *s, const ow_path *path)
{
    note_bytes(s, (ow_cell[]){path->start, path->goal}, 2 * sizeof(ow_cell));
    note_bytes(s, path->moves, path->move_count * sizeof *path->moves);
    note_bytes(s, path->legs, path->leg_count * sizeof *path->legs);
}

static void note_route(session *s, const ow_route *route)
{
    note_outcome(s, route->outcome);
    NOTE(s, route->algorithm, route->has_path, route->truncated, route->goal_index);
    s->algorithms |= UINT64_C(1) << route->algorithm;
    note_bytes(s, &route->cost, sizeof route->cost);
    note_path(s, &route->path);
    note_bytes(s, route->paces, route->pace_count * sizeof *route->paces);
}

static void find(session *s, const random_query *q)
{
    ow_route routes[OW_COUNT(q->starts)];
    if (!note_status(s, ow_search_find(shared_search(), &q->find, NULL, routes, &s->error)))
        return;
    for (size_t i = 0; i < q->find.start_count; i++)
        note_route(s, &routes[i]);
}

static void ask_finds(session *s, const ow_atlas_map *on)
{
    note_bytes(s, ow_map_hash(on->map), strlen(ow_map_hash(on->map)));
    for (size_t kind = 0; kind < KINDS_OF_FIND; kind++) {
        random_query q;
        begin_kind_of_find(&q, kind, on->map, &s->random);
        q.find.world.index = on->index;
        q.find.paces = kind % 2;
        find(s, &q);
        set_limits(&q);
        find(s, &q);
    }
}

/* Two in three are sent to one point, so that they have to make way. */
static void ask_plan(session *s, const ow_atlas_map *on)
{
    ow_walk walks[MEMBERS];
    ow_member members[MEMBERS];
    ow_course courses[MEMBERS];
    ow_cell point = random_cell(on->map, &s->random);
    for (uint32_t i = 0; i < MEMBERS; i++) {
        ow_cell at = random_free_cell(on->map, &s->random);
        ow_cell goal = i % 3 ? point : random_cell(on->map, &s->random);
        walks[i] = (ow_walk){{at, at}};
        members[i] = (ow_member){{&walks[i], 1}, goal, 3000 + 777 * i};
    }
    ow_plan plan = {{on->map, .index = on->index}, .members = members, MEMBERS};
    plan.max_nodes = one_in(&s->random, 4) ? 3000 : 0;
    if (!note_status(s, ow_search_plan(shared_search(), &plan, NULL, courses, &s->error)))
        return;
    for (const ow_course *course = courses; course < courses + MEMBERS; course++) {
        NOTE(s, course->ending);
        s->endings |= UINT64_C(1) << course->ending;
        for (size_t i = 0; i < course->timeline.count; i++) {
            const ow_walk *walk = &course->timeline.items[i];
            note_path(s, &walk->path);
            NOTE(s, walk->sequence, walk->start_time, walk->offset, walk->speed, walk->diagonal);
        }
    }
}

static void ask_travel(session *s, const ow_atlas_map *on)
{
    const ow_atlas_map *to = &maps[ow_random_below(&s->random, MAPS)];
    ow_cell goal = random_free_cell(to->map, &s->random);
    random_query q;
    begin_query(&q, on->map, &s->random);
    if (one_in(&s->random, 3))
        vary_movement(&q);
    vary_world(&q);
    ow_named_world world = {on->name, q.find.world};
    world.world.map = NULL;
    ow_travel travel = {s->atlas, q.find.agent, on->name, q.starts[0], to->name, {goal.x, goal.y}};
    travel.worlds = &world;
    travel.world_count = one_in(&s->random, 2);
    ow_itinerary found;
    if (!note_status(s, ow_search_travel(shared_search(), &travel, NULL, &found, &s->error)))
        return;
    note_outcome(s, found.outcome);
    note_bytes(s, &found.cost, sizeof found.cost);
    s->most_stages = OW_MAX(s->most_stages, found.stage_count);
    for (size_t i = 0; i < found.stage_count; i++) {
        note_bytes(s, found.stages[i].map, strlen(found.stages[i].map));
        note_route(s, &found.stages[i].route);
    }
}

static void ask_view(session *s, const ow_atlas_map *on)
{
    random_query q;
    begin_query(&q, on->map, &s->random);
    vary_everything(&q);
    vary_barriers(&q);
    ow_view view = {q.find.world, q.starts[0], ow_random_below(&s->random, 40), q.goals->metric};
    ow_seen seen;
    if (!note_status(s, ow_search_view(shared_search(), &view, NULL, &seen, &s->error)))
        return;
    s->outcomes |= UINT64_C(1) << OW_FOUND;
    NOTE(s, (uint32_t)seen.x, (uint32_t)seen.y, seen.width, seen.height);
    note_bytes(s, seen.bits, (seen.width * seen.height + 7) / 8);
}

static void ask_pick(session *s, const ow_atlas_map *on)
{
    random_query q;
    begin_query(&q, on->map, &s->random);
    vary_everything(&q);
    vary_barriers(&q);
    ow_cell point = random_cell(on->map, &s->random);
    ow_pick pick = {q.find.world, q.find.agent, .seed = ow_random_next(&s->random), 4};
    pick.within = one_in(&s->random, 2) ? q.goals : NULL;
    pick.start = one_in(&s->random, 2) ? q.starts : NULL;
    pick.closest_to = one_in(&s->random, 2) ? &point : NULL;
    pick.paths = pick.start;
    ow_picks picks;
    if (!note_status(s, ow_search_pick(shared_search(), &pick, NULL, &picks, &s->error)))
        return;
    note_outcome(s, picks.outcome);
    note_bytes(s, picks.cells, picks.count * sizeof *picks.cells);
    for (size_t i = 0; pick.paths && i < picks.count; i++)
        note_route(s, &picks.routes[i]);
}

static session ask_every_map(void (*ask)(session *, const ow_atlas_map *), int rounds,
                             const ow_atlas *atlas)
{
    session s = {{3}, atlas};
    for (int round = 0; round < rounds; round++) {
        for (size_t i = 0; i < MAPS; i++)
            ask(&s, &maps[i]);
    }
    return s;
}

TEST(finds_by_every_method_give_the_pinned_routes)
{
    assert_int_equal(ow_index_describe(maps[0].index, 0).method, OW_INDEX_LABELS);
    assert_int_equal(ow_index_describe(maps[4].index, 0).method, OW_INDEX_LANDMARKS);
    session s = ask_every_map(ask_finds, ROUNDS / 3, NULL);
    assert_int_equal(s.outcomes, (2U << OW_NODE_LIMIT) - 2);
    assert_int_equal(s.algorithms | 1U << OW_AUTO, (2U << OW_INDEX) - 1);
    assert_int_equal(s.hash, FIND_HASH);
}

TEST(plans_give_the_pinned_walks)
{
    session s = ask_every_map(ask_plan, ROUNDS / 8, NULL);
    assert_true(s.endings >> OW_ARRIVED & s.endings >> OW_NEAR & 1);
    assert_int_equal(s.hash, PLAN_HASH);
}

TEST(travels_give_the_pinned_itineraries)
{
    ow_atlas *atlas = NULL;
    assert_ok(ow_atlas_create(maps, MAPS, NULL, &atlas, &error));
    session s = ask_every_map(ask_travel, ROUNDS, atlas);
    ow_atlas_destroy(atlas);
    assert_true(s.most_stages > 2);
    assert_int_equal(s.hash, TRAVEL_HASH);
}

TEST(views_give_the_pinned_cells)
{
    session s = ask_every_map(ask_view, ROUNDS, NULL);
    assert_true(s.outcomes >> OW_FOUND & 1);
    assert_int_equal(s.hash, VIEW_HASH);
}

TEST(picks_give_the_pinned_cells)
{
    session s = ask_every_map(ask_pick, ROUNDS, NULL);
    assert_true(s.outcomes >> OW_FOUND & 1);
    assert_int_equal(s.hash, PICK_HASH);
}

static uint64_t hash_route(uint64_t hash, const ow_route *route)
{
    hash = XXH3_64bits_withSeed(&route->cost, sizeof route->cost, hash + route->outcome);
    return XXH3_64bits_withSeed(route->path.moves, route->path.move_count * sizeof(ow_move), hash);
}

/* The agent takes a few steps between patches. */
static uint64_t hash_replanning(uint64_t hash, random_query *q, ow_map *map)
{
    ow_replanner *replanner = NULL;
    ow_cell position = q->starts[0], goal = {q->goals[0].x, q->goals[0].y};
    assert_ok(ow_replanner_create(map, &q->find.agent, goal, &replanner, &error));
    for (size_t i = 0; i < q->find.world.patch_count; i++) {
        ow_route route;
        assert_ok(ow_replanner_route(replanner, position, NULL, &route, &error));
        hash = hash_route(hash, &route);
        ow_cursor cursor = {&route.path, position};
        while (route.has_path && cursor.steps < 3 && ow_cursor_step(&cursor))
            position = cursor.cell;
        assert_ok(ow_replanner_patch(replanner, q->patches[i], &error));
    }
    ow_replanner_destroy(replanner);
    return hash;
}

TEST(the_replanner_gives_the_pinned_routes)
{
    ow_random random = {2};
    uint64_t hash = 0;
    for (int round = 0; round < 500; round++) {
        ow_map *map = random_map((map_pattern)(round % MAP_PATTERNS), &random);
        random_query q;
        begin_query(&q, map, &random);
        vary_movement(&q);
        vary_body(&q);
        vary_world(&q);
        hash = hash_replanning(hash, &q, map);
        ow_map_release(map);
    }
    assert_int_equal(hash, REPLANNER_HASH);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_by_every_method_give_the_pinned_routes),
        cmocka_unit_test(plans_give_the_pinned_walks),
        cmocka_unit_test(travels_give_the_pinned_itineraries),
        cmocka_unit_test(views_give_the_pinned_cells),
        cmocka_unit_test(picks_give_the_pinned_cells),
        cmocka_unit_test(the_replanner_gives_the_pinned_routes),
    };
    return cmocka_run_group_tests(tests, make_maps, free_maps);
}
