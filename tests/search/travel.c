/* Travel against a search of every cell of every map. */
#include "support/check.h"
#include "support/finding.h"
#include "support/oracle.h"
#include "support/queries.h"

enum {
    MAPS = 4,
    MOST_WARPS = 6,
    MOST_OWN_LINKS = 24,
};

static const char *const names[MAPS] = {"a", "b", "c", "d"};
static const char *const kinds[] = {"door", "ferry", "stairs"};

/* Random maps joined by warps, and one query about them. It must not be moved. */
typedef struct realm {
    ow_random *random;
    ow_atlas_map maps[MAPS];
    ow_atlas *atlas;
    random_query model; /* for its agent */

    ow_travel travel;
    random_query on[MAPS]; /* each map's world */
    ow_named_world worlds[MAPS];
    ow_link links[MOST_OWN_LINKS];
    double *steps[MAPS], *costs[MAPS];
} realm;

static uint32_t below(realm *r, uint32_t bound)
{
    return ow_random_below(r->random, bound);
}

static ow_map *with_warps(realm *r, ow_map *const plain[MAPS], int number)
{
    ow_map_data data = *ow_map_contents(plain[number]);
    ow_cell corner = random_cell(plain[number], r->random);
    ow_area area = {"landing", .x = corner.x, corner.y, 1 + below(r, 3), 1 + below(r, 3)};
    ow_warp warps[MOST_WARPS];
    data.warps = warps;
    data.warp_count = below(r, MOST_WARPS + 1);
    for (size_t i = 0; i < data.warp_count; i++) {
        uint32_t to = below(r, MAPS);
        corner = random_free_cell(plain[number], r->random);
        uint32_t width = 1 + below(r, OW_MIN(3, data.width - (uint32_t)corner.x));
        uint32_t height = 1 + below(r, OW_MIN(3, data.height - (uint32_t)corner.y));
        warps[i] = (ow_warp){"",
                             kinds[i % 3],
                             corner.x,
                             corner.y,
                             width,
                             height,
                             names[to],
                             i % 3 == 2 ? "landing" : NULL,
                             random_free_cell(plain[to], r->random),
                             i % 2 ? 2.5 : 0};
    }
    data.areas = &area;
    data.area_count = 1;
    ow_map *made = NULL;
    assert_ok(ow_map_create(&data, &made, &error));
    return made;
}

static bool is_square(const ow_map *map)
{
    return ow_map_contents(map)->geometry.grid == OW_GRID_SQUARE;
}

static bool suits(const ow_agent *agent, const ow_map *map)
{
    return is_square(map) || (agent->size <= 1 && agent->movement == OW_EIGHT_WAY);
}

static void begin_realm(realm *r, ow_random *random)
{
    *r = (realm){random};
    ow_map *plain[MAPS];
    for (int i = 0; i < MAPS; i++)
        plain[i] = random_world_map(below(r, MAP_PATTERNS), random);
    begin_query(&r->model, plain[0], random);
    if (below(r, 2))
        vary_movement(&r->model);
    ow_agent *agent = &r->model.find.agent;
    agent->size = below(r, 5) ? 0 : 2;
    for (int i = 0; i < MAPS; i++) {
        ow_index *index = NULL;
        ow_map *map = with_warps(r, plain, i);
        if (suits(agent, map) && below(r, 8))
            assert_ok(
                ow_index_create(map, &(ow_index_options){agent, 1, !below(r, 4)}, &index, &error));
        r->maps[i] = (ow_atlas_map){names[i], map, index};
    }
    for (int i = 0; i < MAPS; i++)
        ow_map_release(plain[i]);
    assert_ok(ow_atlas_create(r->maps, MAPS, NULL, &r->atlas, &error));
}

static void end_realm(realm *r)
{
    ow_atlas_destroy(r->atlas);
    for (int i = 0; i < MAPS; i++) {
        ow_index_destroy((ow_index *)r->maps[i].index);
        ow_map_release(r->maps[i].map);
    }
}

static int number_of(const char *name)
{
    return name[0] - 'a';
}

static void add_own_links(realm *r)
{
    r->travel.links = r->links;
    r->travel.link_count = below(r, 2) ? 2 : MOST_OWN_LINKS;
    for (ow_link *link = r->links; link < r->links + r->travel.link_count; link++) {
        uint32_t from = below(r, MAPS), to = below(r, MAPS);
        ow_cell corner = random_cell(r->maps[from].map, r->random);
        *link =
            (ow_link){"own", kinds[from % 3], names[from], corner.x - 1, corner.y, 2 + below(r, 3)};
        link->height = below(r, 3);
        link->to_map = names[to];
        link->to = random_cell(r->maps[to].map, r->random);
        link->keep_offset = below(r, 2);
        link->cost = below(r, 3) ? below(r, 4) : OW_MAX_LINK_COST / 1e4;
    }
}

static void choose_query(realm *r)
{
    uint32_t from = below(r, MAPS), to = below(r, MAPS);
    r->travel = (ow_travel){r->atlas, r->model.find.agent, names[from], .to_map = names[to],
                            .worlds = r->worlds};
    ow_agent *agent = &r->travel.agent;
    agent->corners = below(r, 8) ? agent->corners : OW_CORNERS_IGNORE;
    agent->leave_blocked_start = below(r, 2);
    bool changes = below(r, 2);
    for (uint32_t i = 0; i < MAPS; i++) {
        random_query *q = &r->on[i];
        begin_query(q, r->maps[i].map, r->random);
        if (!below(r, 3))
            vary_goals(q);
        if (changes && below(r, 2)) {
            vary_world(q);
            vary_barriers(q);
            r->worlds[r->travel.world_count] = (ow_named_world){names[i], q->find.world};
            r->worlds[r->travel.world_count++].world.map = NULL;
        }
        q->find.agent = *agent;
        q->find.goal_count = 1;
        q->find.sight_tile_count = 0;
    }
    r->travel.start = r->on[from].starts[0];
    r->travel.goal = r->on[to].goals[0];
    r->travel.closed = kinds;
    r->travel.closed_count = !below(r, 4);
    if (!below(r, 4))
        add_own_links(r);
}

/* The occupied cells under the agent are ignored only on its first map. */
static ow_cell start_on(const realm *r, int map)
{
    return map == number_of(r->travel.from_map) ? r->travel.start : (ow_cell){-99, -99};
}

static int cell_count(const realm *r, int map)
{
    const ow_map_data *data = ow_map_contents(r->maps[map].map);
    return (int)(data->width * data->height);
}

/* Its place in the map's arrays, or -1 where the agent does not fit. */
static int standing_at(const realm *r, int map, ow_cell cell)
{
    const ow_map_data *data = ow_map_contents(r->maps[map].map);
    if ((uint32_t)cell.x >= data->width || (uint32_t)cell.y >= data->height ||
        !suits(&r->travel.agent, r->maps[map].map))
        return -1;
    int place = cell.y * (int)data->width + cell.x;
    return r->steps[map][place * ORACLE_STEPS + 8] > 0 ? place : -1;
}

static ow_cell beyond(const ow_link *link, ow_cell from)
{
    return link->keep_offset
               ? (ow_cell){link->to.x + from.x - link->x, link->to.y + from.y - link->y}
               : link->to;
}

static bool can_take(const realm *r, const ow_link *link, ow_cell from)
{
    return (uint32_t)(from.x - link->x) < OW_MAX(link->width, 1) &&
           (uint32_t)(from.y - link->y) < OW_MAX(link->height, 1) &&
           !(r->travel.closed_count && !strcmp(link->kind, kinds[0])) &&
           standing_at(r, number_of(link->map), from) >= 0 &&
           standing_at(r, number_of(link->to_map), beyond(link, from)) >= 0;
}

static bool improve(double *known, double cost)
{
    bool better = cost < *known * (1 - 1e-13);
    *known = better ? cost : *known;
    return better;
}

static bool take_links(realm *r, const ow_link *links, size_t count)
{
    bool improved = false;
    for (const ow_link *link = links; count--; link++) {
        for (int i = 0; i < 16; i++) {
            ow_cell from = {link->x + i % 4, link->y + i / 4};
            int here = number_of(link->map), there = number_of(link->to_map);
            if (can_take(r, link, from))
                improved |= improve(&r->costs[there][standing_at(r, there, beyond(link, from))],
                                    r->costs[here][standing_at(r, here, from)] + link->cost);
        }
    }
    return improved;
}

static bool take_steps(realm *r, int map)
{
    int width = (int)ow_map_contents(r->maps[map].map)->width;
    bool improved = false;
    for (int i = 0; i < cell_count(r, map) * 8; i++) {
        ow_cell step = ow_direction_step((unsigned)i % 8);
        double cost = r->steps[map][i / 8 * ORACLE_STEPS + i % 8];
        if (cost > 0)
            improved |= improve(&r->costs[map][i / 8 + step.y * width + step.x],
                                r->costs[map][i / 8] + cost);
    }
    return improved;
}

/* Bellman-Ford, from the costs on the first map alone. */
static void explore(realm *r)
{
    for (int map = 0; map < MAPS; map++) {
        r->steps[map] = oracle_steps(&r->on[map].find, start_on(r, map));
        r->costs[map] = oracle_costs(&r->on[map].find, start_on(r, map));
    }
    for (bool improved = true; improved;) {
        improved = take_links(r, r->travel.links, r->travel.link_count);
        for (int map = 0; map < MAPS; map++) {
            size_t count = 0;
            const ow_link *links = ow_atlas_links(r->atlas, names[map], &count);
            improved |= take_links(r, links, count);
            improved |= take_steps(r, map);
        }
    }
}

/* Returns the cell where it ends. */
static ow_cell follow(const realm *r, const ow_itinerary *itinerary)
{
    const char *name = r->travel.from_map;
    ow_cell at = r->travel.start;
    double total = 0;
    for (const ow_stage *stage = itinerary->stages;
         stage < itinerary->stages + itinerary->stage_count; stage++) {
        int map = number_of(name);
        assert_string_equal(stage->map, name);
        assert_string_equal(stage->map_hash, ow_map_hash(r->maps[map].map));
        assert_cell(stage->route.path.start, at.x, at.y);
        assert_close(stage->route.cost,
                     oracle_path_cost(&r->on[map].find, start_on(r, map), &stage->route.path));
        total += stage->route.cost;
        at = stage->route.path.goal;
        assert_int_equal(!stage->link, stage + 1 == itinerary->stages + itinerary->stage_count);
        if (!stage->link)
            break;
        require(!strcmp(stage->link->map, name) && can_take(r, stage->link, at));
        total += stage->link->cost;
        name = stage->link->to_map;
        at = beyond(stage->link, at);
    }
    assert_string_equal(name, r->travel.to_map);
    assert_close(itinerary->cost, total);
    return at;
}

static ow_outcome expected_outcome(const realm *r, const bool *arrivals, double *cheapest)
{
    int from = number_of(r->travel.from_map), to = number_of(r->travel.to_map);
    const ow_map_data *data = ow_map_contents(r->maps[to].map);
    const ow_goal *goal = &r->travel.goal;
    bool fits_on_goal = false;
    for (int i = 0; i < cell_count(r, to); i++) {
        fits_on_goal |= arrivals[i];
        *cheapest = arrivals[i] ? fmin(*cheapest, r->costs[to][i]) : *cheapest;
    }
    if (goal->x >= (int)data->width || goal->y >= (int)data->height ||
        goal->x + (int)OW_MAX(goal->width, 1) <= 0 || goal->y + (int)OW_MAX(goal->height, 1) <= 0)
        return OW_OUT_OF_BOUNDS;
    if (standing_at(r, from, r->travel.start) < 0 && !r->travel.agent.leave_blocked_start)
        return OW_START_BLOCKED;
    if (!fits_on_goal)
        return OW_GOAL_BLOCKED;
    return isfinite(*cheapest) ? OW_FOUND : OW_UNREACHABLE;
}

/* Returns the number of stages. */
static size_t assert_travel_is_right(realm *r)
{
    int from = number_of(r->travel.from_map), to = number_of(r->travel.to_map);
    ow_itinerary itinerary;
    if (!suits(&r->travel.agent, r->maps[from].map) || !suits(&r->travel.agent, r->maps[to].map)) {
        assert_refused(ow_search_travel(shared_search(), &r->travel, NULL, &itinerary, &error),
                       OW_INVALID, "on hexagons");
        return 0;
    }
    assert_ok(ow_search_travel(shared_search(), &r->travel, NULL, &itinerary, &error));
    explore(r);
    bool *arrivals = oracle_arrivals(&r->on[to].find, start_on(r, to));
    double cheapest = INFINITY;
    assert_string_equal(ow_outcome_name(itinerary.outcome),
                        ow_outcome_name(expected_outcome(r, arrivals, &cheapest)));
    assert_int_equal(itinerary.stage_count > 0, itinerary.outcome == OW_FOUND);
    if (itinerary.stage_count) {
        require(arrivals[standing_at(r, to, follow(r, &itinerary))]);
        bool any_angle = r->travel.agent.movement == OW_ANY_ANGLE;
        require((any_angle ? itinerary.cost - cheapest : fabs(itinerary.cost - cheapest)) < 1e-5);
    }
    free(arrivals);
    for (int map = 0; map < MAPS; map++) {
        free(r->steps[map]);
        free(r->costs[map]);
    }
    return itinerary.stage_count;
}

TEST(a_travel_is_the_cheapest_way_by_steps_and_links)
{
    ow_random random = {1};
    size_t long_ones = 0;
    for (int round = 0; round < 200; round++) {
        realm r;
        begin_realm(&r, &random);
        for (int i = 0; i < 12; i++) {
            r.model.find.agent.movement = i == 11 ? OW_ANY_ANGLE : r.model.find.agent.movement;
            choose_query(&r);
            long_ones += assert_travel_is_right(&r) > 2;
        }
        end_realm(&r);
    }
    assert_true(long_ones > 100);
}

TEST(an_atlas_that_replaces_another_keeps_only_what_still_holds)
{
    ow_random random = {2};
    for (int round = 0; round < 40; round++) {
        realm r;
        begin_realm(&r, &random);
        ow_map *current[MAPS];
        for (int i = 0; i < MAPS; i++)
            current[i] = r.maps[i].map;
        ow_atlas_map old = r.maps[0];
        ow_atlas *previous = r.atlas;
        r.maps[0] = (ow_atlas_map){old.name, with_warps(&r, current, 0)};
        assert_ok(ow_atlas_create(r.maps, MAPS, &(ow_atlas_options){previous}, &r.atlas, &error));
        ow_atlas_destroy(previous);
        ow_index_destroy((ow_index *)old.index);
        ow_map_release(old.map);
        for (int i = 0; i < 10; i++) {
            choose_query(&r);
            assert_travel_is_right(&r);
        }
        end_realm(&r);
    }
}

TEST(a_node_limit_or_a_budget_never_gives_a_wrong_answer)
{
    ow_random random = {3};
    size_t gave_up = 0, stopped = 0;
    for (int round = 0; round < 400; round++) {
        realm r;
        begin_realm(&r, &random);
        choose_query(&r);
        ow_itinerary whole, limited;
        if (ow_search_travel(shared_search(), &r.travel, NULL, &whole, NULL) == OW_OK) {
            ow_budget budget = {.nodes = 1 + below(&r, 300)};
            ow_status status =
                ow_search_travel(shared_search(), &r.travel, &budget, &limited, NULL);
            stopped += status == OW_OVER_BUDGET;
            require(status == OW_OVER_BUDGET ||
                    (status == OW_OK && limited.outcome == whole.outcome &&
                     limited.cost == whole.cost));
            r.travel.max_nodes = budget.nodes;
            assert_ok(ow_search_travel(shared_search(), &r.travel, NULL, &limited, &error));
            gave_up += limited.outcome == OW_NODE_LIMIT;
            require(limited.outcome == OW_NODE_LIMIT ||
                    (limited.outcome == whole.outcome && is_close(limited.cost, whole.cost)));
        }
        end_realm(&r);
    }
    assert_true(gave_up > 30 && stopped > 30);
}

TEST(a_query_may_bring_its_own_maps_and_tiles_that_some_lack)
{
    ow_tile water = {1, true, .name = "water"}, swims = {.name = "water", .cost = 1};
    ow_map *pond = map_with_a_pillar((ow_map_data){.tiles = &water, 1}),
           *yard = map_with_a_pillar((ow_map_data){0});
    ow_named_world worlds[] = {{"pond", {pond}}, {"yard", {yard}}};
    ow_link links[] = {{.map = "pond", 2, 2, .to_map = "yard"},
                       {.map = "pond", .to_map = "nowhere"}};
    ow_travel travel = {NULL,   {.diagonal_cost = 1, .tiles = &swims, 1},
                        "pond", {0, 0},
                        "yard", {2, 2},
                        worlds, 2,
                        links,  2};
    ow_itinerary itinerary;
    assert_ok(ow_search_travel(shared_search(), &travel, NULL, &itinerary, &error));
    assert_int_equal(itinerary.stage_count, 2);
    assert_close(itinerary.stages[0].route.cost, 2);
    assert_close(itinerary.stages[1].route.cost, 4);
    ow_map_release(pond);
    ow_map_release(yard);
}

TEST(a_link_of_the_greatest_cost_is_taken_if_it_is_the_only_way)
{
    ow_map *map = map_drawn(".#.");
    ow_link link = {.map = "a", .to_map = "a", {2, 0}, .cost = OW_MAX_LINK_COST};
    ow_travel travel = {NULL, {0},   "a", {0, 0}, "a", {2, 0}, &(ow_named_world){"a", {map}},
                        1,    &link, 1};
    ow_itinerary itinerary;
    assert_ok(ow_search_travel(shared_search(), &travel, NULL, &itinerary, &error));
    assert_int_equal(itinerary.outcome, OW_FOUND);
    assert_close(itinerary.cost, OW_MAX_LINK_COST);
    ow_map_release(map);
}

TEST(bad_queries_are_refused_by_name)
{
    ow_random random = {4};
    ow_map *map = map_generated(OPEN_GROUND, 600, 600, false, &random);
    ow_atlas *atlas = NULL;
    ow_atlas_map twins[] = {{"a", map}, {"a", map}};
    assert_refused(ow_atlas_create(twins, 2, NULL, &atlas, &error), OW_INVALID,
                   "two are called \"a\"");
    assert_ok(ow_atlas_create(twins, 1, NULL, &atlas, &error));
    ow_link everywhere = {.map = "a", .width = UINT32_MAX, UINT32_MAX, "a", .keep_offset = true};
    const struct {
        ow_travel travel;
        ow_status status;
        const char *part;
    } cases[] = {
        {{.from_map = "b", .to_map = "a"}, OW_UNKNOWN_MAP, "from_map: no map is called \"b\""},
        {{.from_map = "a"}, OW_INVALID, "to_map: name a map"},
        {{.worlds = &(ow_named_world){"b"}, 1}, OW_UNKNOWN_MAP, "worlds[0]: map: "},
        {{.worlds = (ow_named_world[]){{"a"}, {"a"}}, 2}, OW_INVALID, "worlds[1]: map: "},
        {{.links = &(ow_link){.cost = -1}, 1}, OW_INVALID, "links[0].cost: -1"},
        {{.links = &(ow_link){.cost = NAN}, 1}, OW_INVALID, "links[0].cost: "},
        {{.links = &(ow_link){"\xff"}, 1}, OW_INVALID, "links[0].name: "},
        {{.links = &(ow_link){.kind = "\xff"}, 1}, OW_INVALID, "links[0].kind: "},
        {{.from_map = "a", .to_map = "a", {.min_range = 1}}, OW_INVALID, "goal.min_range: "},
        {{.links = &everywhere, 1}, OW_TOO_LARGE, "links[0].keep_offset: "},
        {{.links = &everywhere, 1000000}, OW_TOO_LARGE, "links: "},
        {{.agent = {.tiles = &(ow_tile){.cost = -1, "lava"}, 1}},
         OW_INVALID,
         "agent.tiles[0].cost"},
    };
    for (size_t i = 0; i < OW_COUNT(cases); i++) {
        ow_travel travel = cases[i].travel;
        travel.atlas = atlas;
        assert_refused(ow_search_travel(shared_search(), &travel, NULL, &(ow_itinerary){0}, &error),
                       cases[i].status, cases[i].part);
    }
    ow_atlas_destroy(atlas);
    ow_map_release(map);
}

/* A row of open maps in one world, each with an index. */
static ow_atlas *row_of_fields(ow_atlas_map *maps, const uint32_t *sizes, size_t count)
{
    for (size_t i = 0, left = 0; i < count; left += sizes[i++]) {
        uint8_t *cells = calloc((size_t)sizes[i] * sizes[i], 1);
        ow_map_data data = {sizes[i], sizes[i], cells,
                            .placement = {.world = "w", {1, 1, (double)left}}};
        assert_ok(ow_map_create(&data, &maps[i].map, &error));
        free(cells);
        assert_ok(ow_index_create(maps[i].map, NULL, (ow_index **)&maps[i].index, &error));
    }
    ow_atlas *atlas = NULL;
    assert_ok(ow_atlas_create(maps, count, NULL, &atlas, &error));
    return atlas;
}

TEST(a_unit_on_a_large_map_does_not_make_a_travel_search_all_of_it)
{
    enum {
        FIELD = 512
    };
    ow_atlas_map maps[] = {{"town"}, {"field"}, {"keep"}};
    ow_atlas *atlas = row_of_fields(maps, (uint32_t[]){40, FIELD, 40}, OW_COUNT(maps));
    ow_named_world crowded = {"field", {.occupied = &(ow_cell){200, 20}, 1}};
    const struct {
        ow_travel travel;
        double cost;
    } cases[] = {
        {{.from_map = "town", {5, 9}, "keep", {5, 9}}, 40 + FIELD},
        {{.from_map = "field", {1, 9}, "town", {38, 9}}, 3},
        {{.from_map = "field", {9, 9}, "field", {500, 9}}, 491},
    };
    for (size_t i = 0; i < OW_COUNT(cases); i++) {
        ow_travel travel = cases[i].travel;
        travel.atlas = atlas;
        travel.worlds = &crowded;
        travel.world_count = 1;
        travel.max_nodes = FIELD * FIELD / 8;
        ow_itinerary itinerary;
        assert_ok(ow_search_travel(shared_search(), &travel, NULL, &itinerary, &error));
        assert_int_equal(itinerary.outcome, OW_FOUND);
        assert_close(itinerary.cost, cases[i].cost);
    }
    ow_atlas_destroy(atlas);
    for (size_t i = 0; i < OW_COUNT(maps); i++) {
        ow_index_destroy((ow_index *)maps[i].index);
        ow_map_release(maps[i].map);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_travel_is_the_cheapest_way_by_steps_and_links),
        cmocka_unit_test(an_atlas_that_replaces_another_keeps_only_what_still_holds),
        cmocka_unit_test(a_node_limit_or_a_budget_never_gives_a_wrong_answer),
        cmocka_unit_test(a_query_may_bring_its_own_maps_and_tiles_that_some_lack),
        cmocka_unit_test(a_link_of_the_greatest_cost_is_taken_if_it_is_the_only_way),
        cmocka_unit_test(bad_queries_are_refused_by_name),
        cmocka_unit_test(a_unit_on_a_large_map_does_not_make_a_travel_search_all_of_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
