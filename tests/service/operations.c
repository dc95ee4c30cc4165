/* Every operation through a real server, against the library in this process. */
#include "path/cell.h"
#include "support/check.h"
#include "support/finding.h"
#include "support/queries.h"
#include "support/server.h"

static response *call(ow_channel *channel, request *asked)
{
    response *got = NULL;
    asked->timeout_ms = 120000;
    assert_ok(ow_channel_call(channel, asked, &got, &error));
    return got;
}

static response *refused(ow_channel *channel, request *asked)
{
    asked->id = 1;
    return ask(channel, asked);
}

static void put(ow_channel *channel, const ow_map *map)
{
    response *got = call(channel, ow_request_put_data(request_arena(), ow_map_contents(map)));
    assert_string_equal(got->put_map->hash, ow_map_hash(map));
    assert_string_equal(got->map_hash, ow_map_hash(map));
}

static void compare_find_and_check(ow_channel *channel, const char *hash, const ow_find *find)
{
    ow_route here;
    assert_ok(ow_search_find(shared_search(), find, NULL, &here, &error));
    ow_route there =
        *result_of(call(channel, ow_request_find(request_arena(), hash, find)), 1).routes;
    uint8_t bytes[2][4096];
    size_t sizes[2];
    assert_ok(ow_path_encode(&here.path, bytes[0], sizeof bytes[0], &sizes[0]));
    assert_ok(ow_path_encode(&there.path, bytes[1], sizeof bytes[1], &sizes[1]));
    assert_memory_equal(bytes[0], bytes[1], OW_MAX(sizes[0], sizes[1]));
    assert_true(here.outcome == there.outcome && here.cost == there.cost &&
                here.truncated == there.truncated && here.goal_index == there.goal_index &&
                here.has_path == there.has_path && here.algorithm == there.algorithm);
    if (!here.has_path)
        return;
    ow_check check = {find->world, find->agent, &here.path, 1};
    ow_verdict verdict =
        *result_of(call(channel, ow_request_check(request_arena(), hash, &check)), 1).verdicts;
    assert_true(verdict.fault == OW_FAULT_NONE && verdict.cost == here.cost);
    assert_cell(verdict.last, here.path.goal.x, here.path.goal.y);
}

static void compare_reach_and_sight(ow_channel *channel, const char *hash, const ow_find *find)
{
    ow_range here;
    ow_reach reach = {find->world, find->agent, find->starts[0], 4};
    ow_range there =
        result_of(call(channel, ow_request_reach(request_arena(), hash, &reach)), 0).range;
    assert_ok(ow_search_reach(shared_search(), &reach, NULL, &here, &error));
    assert_true(here.outcome == there.outcome && here.count == there.count);
    if (!here.count)
        return;
    assert_memory_equal(here.cells, there.cells, here.count * sizeof *here.cells);
    assert_memory_equal(here.costs, there.costs, here.count * sizeof *here.costs);

    bool seen[8];
    ow_sight sight = {find->world,       {find->goals->x, find->goals->y},
                      here.cells,        OW_MIN(here.count, 8),
                      find->sight_tiles, find->sight_tile_count};
    response *got = call(channel, ow_request_sight(request_arena(), hash, &sight));
    assert_ok(ow_search_sight(shared_search(), &sight, NULL, seen, &error));
    assert_memory_equal(result_of(got, sight.target_count).visible, seen, sight.target_count);
}

static void compare_view(ow_channel *channel, const char *hash, const ow_find *find)
{
    ow_view view = {find->world,         find->starts[0],   3 + find->goals->range,
                    find->goals->metric, find->sight_tiles, find->sight_tile_count};
    ow_seen here,
        there = result_of(call(channel, ow_request_view(request_arena(), hash, &view)), 0).seen;
    assert_ok(ow_search_view(shared_search(), &view, NULL, &here, &error));
    assert_memory_equal(&here, &there, offsetof(ow_seen, bits));
    if (here.width)
        assert_memory_equal(here.bits, there.bits, (here.width * here.height + 7) / 8);
}

static void compare_pick(ow_channel *channel, const char *hash, const random_query *q)
{
    ow_pick pick = {q->find.world, q->find.agent, .seed = ow_random_next(q->random), 5};
    pick.within = one_in(q->random, 2) ? q->goals : NULL;
    pick.start = one_in(q->random, 2) ? q->starts : NULL;
    pick.closest_to = one_in(q->random, 2) ? q->starts : NULL;
    pick.paths = pick.start && one_in(q->random, 2);
    pick.has_max_cost = pick.start && q->find.has_max_cost;
    pick.max_cost = q->find.max_cost;
    ow_picks here,
        there = result_of(call(channel, ow_request_pick(request_arena(), hash, &pick)), 0).picks;
    assert_ok(ow_search_pick(shared_search(), &pick, NULL, &here, &error));
    require(here.outcome == there.outcome && here.count == there.count);
    require(!here.routes == !there.routes);
    for (size_t i = 0; i < here.count; i++) {
        assert_cell(there.cells[i], here.cells[i].x, here.cells[i].y);
        if (here.routes)
            assert_true(here.routes[i].cost == there.routes[i].cost &&
                        here.routes[i].path.steps == there.routes[i].path.steps);
    }
}

TEST(every_field_reaches_the_engine)
{
    server s = start_server("maps");
    ow_channel channel = connect_to(&s);
    ow_random random = {1};
    for (int round = 0; round < 60; round++) {
        ow_map *map = random_map(round % MAP_PATTERNS, &random);
        put(&channel, map);
        for (int i = 0; i < 10; i++) {
            random_query q;
            begin_query(&q, map, &random);
            vary_everything(&q);
            q.find.agent.movement = i == 1 ? OW_ANY_ANGLE : q.find.agent.movement;
            q.find.max_steps = i == 2 ? 3 : 0;
            q.find.max_nodes = i == 3 ? 10 : 0;
            compare_find_and_check(&channel, ow_map_hash(map), &q.find);
            compare_reach_and_sight(&channel, ow_map_hash(map), &q.find);
            compare_view(&channel, ow_map_hash(map), &q.find);
            compare_pick(&channel, ow_map_hash(map), &q);
        }
        ow_map_release(map);
    }
    ow_channel_close(&channel);
    stop_server(&s);
}

TEST(a_patched_map_has_one_hash_however_it_travels)
{
    server s = start_server("maps --set tile_size=32");
    ow_channel channel = connect_to(&s);
    ow_world world = {NULL, &(ow_patch){-5, 1, 8, 1, 3}, 1};
    ow_map *got = NULL;
    response *reply = call(&channel, ow_request_get_map(request_arena(), "marsh", &world));
    ow_served_map served = *result_of(reply, 1).maps;
    assert_ok(ow_map_create(&served.data, &got, &error));
    assert_string_equal(reply->get_map->info->hash, ow_map_hash(got));
    assert_string_not_equal(reply->map_hash, ow_map_hash(got));
    assert_int_equal(ow_map_contents(got)->cells[32], 3);
    reply = call(&channel, ow_request_put_edited(request_arena(), "marsh", &world));
    assert_string_equal(reply->put_map->hash, ow_map_hash(got));
    assert_close(reply->put_map->tile_width, 1);
    put(&channel, got);
    assert_int_equal(ask(&channel, info_request(1, true))->info->n_maps, 10);
    ow_map_release(got);
    ow_channel_close(&channel);
    stop_server(&s);
}

static response *find_on(ow_channel *channel, const ow_map *map)
{
    return ask(channel, find_request(1, ow_map_hash(map), (ow_cell){0, 0}, (ow_cell){0, 0}));
}

TEST(the_cache_drops_the_least_recently_used_map)
{
    ow_random random = {2};
    ow_map *maps[3], *huge = map_generated(NOISE, 2400, 2400, false, &random);
    for (int i = 0; i < 3; i++)
        maps[i] = map_generated(ROOMS, 1100, 1000, false, &random);
    char arguments[64];
    snprintf(arguments, sizeof arguments, "maps --cache-bytes %zu", ow_map_bytes(maps[0]) * 5 / 2);
    server s = start_server(arguments);
    ow_channel channel = connect_to(&s);
    put(&channel, maps[0]);
    put(&channel, maps[1]);
    put(&channel, maps[1]);
    assert_found(find_on(&channel, maps[0]));
    put(&channel, maps[2]);
    request *too_big = ow_request_put_data(request_arena(), ow_map_contents(huge));
    too_big->timeout_ms = 120000;
    assert_error(refused(&channel, too_big), OW_TOO_LARGE, "cache_bytes");
    assert_found(find_on(&channel, maps[0]));
    assert_error(find_on(&channel, maps[1]), OW_UNKNOWN_VERSION, "put the map again");
    assert_found(find_on(&channel, maps[2]));
    for (int i = 0; i < 3; i++)
        ow_map_release(maps[i]);
    ow_map_release(huge);
    ow_channel_close(&channel);
    stop_server(&s);
}

TEST(bad_operations_name_their_field)
{
    server s = start_server("maps --patches 1 --agent-size 3 --range 5 --reply-bytes 600");
    ow_channel channel = connect_to(&s);
    ow_arena *arena = request_arena();
    ow_map_data data = {2, 2, (uint8_t[4]){0}};
    request *bad = ow_request_put_data(arena, &data);
    bad->put_map->data->height = 3;
    assert_error(refused(&channel, bad), OW_INVALID, "data: cells: there are 4, and not 2 x 3");
    bad->put_map->data->height = UINT32_MAX;
    assert_error(refused(&channel, bad), OW_TOO_LARGE, "past the limit");
    bad->put_map->source_case = OCTWAY__V1__PUT_MAP__SOURCE__NOT_SET;
    assert_error(refused(&channel, bad), OW_INVALID, "edited or data");

    bad = ow_request_reach(arena, "yard", &(ow_reach){.max_cost = INFINITY});
    assert_error(refused(&channel, bad), OW_TOO_LARGE, "reply_bytes");
    bad->reach->max_cost = NAN;
    assert_error(refused(&channel, bad), OW_INVALID, "max_cost");
    bad->reach->world->occupied = (int32_t[4]){0};
    bad->reach->world->n_occupied = 1;
    assert_error(refused(&channel, bad), OW_INVALID, "world.occupied");
    bad->reach->world->n_occupied = 4;
    assert_error(refused(&channel, bad), OW_TOO_LARGE, "limit patches (1)");
    bad = ow_request_reach(arena, "yard", &(ow_reach){.agent = {.size = 4}});
    assert_error(refused(&channel, bad), OW_TOO_LARGE, "limit agent_size (3)");
    bad = find_request(1, "yard", (ow_cell){0}, (ow_cell){0});
    bad->find->goals[0]->range = 6;
    assert_error(refused(&channel, bad), OW_TOO_LARGE, "limit range (5)");

    ow_path path = {.legs = &(ow_cell){0}, .leg_count = 1};
    bad = ow_request_check(arena, "yard", &(ow_check){.paths = &path, .path_count = 1});
    bad->check->paths[0]->n_legs = 1;
    assert_int_equal(call(&channel, bad)->check->verdicts[0]->fault, OW_FAULT_MALFORMED);
    ow_channel_close(&channel);
    stop_server(&s);
}

TEST(every_operation_obeys_its_deadline)
{
    server s = start_server("maps --reply-bytes 1000000000");
    ow_channel channel = connect_to(&s);
    ow_arena *arena = request_arena();
    ow_map *map = map_generated(OPEN_GROUND, OW_MAX_SIDE, 200, false, &(ow_random){1});
    const char *hash = ow_map_hash(map);
    put(&channel, map);

    enum {
        MANY = 4000,
        LAST = OW_MAX_SIDE - 1
    };
    static ow_cell targets[MANY];
    static ow_path paths[MANY];
    ow_move across = ow_move_make(0, LAST);
    for (int i = 0; i < MANY; i++) {
        targets[i] = (ow_cell){LAST, 199};
        paths[i] = (ow_path){{0, 0}, {LAST, 0}, LAST, &across, 1};
    }
    ow_world world = {NULL, &(ow_patch){5, 5, .tile = 1}, 1};
    ow_find find = {world, {OW_ANY_ANGLE}, targets, MANY, &(ow_goal){0}, 1};
    request *slow[] = {
        ow_request_find(arena, hash, &find),
        ow_request_check(arena, hash, &(ow_check){.paths = paths, .path_count = MANY}),
        ow_request_reach(arena, hash, &(ow_reach){.max_cost = 1e9}),
        ow_request_sight(arena, hash, &(ow_sight){.targets = targets, .target_count = MANY}),
        ow_request_get_map(arena, hash, &world),
        ow_request_put_edited(arena, hash, &world),
    };
    for (size_t i = 0; i < OW_COUNT(slow); i++) {
        slow[i]->timeout_ms = 1;
        assert_error(refused(&channel, slow[i]), OW_DEADLINE, "timeout_ms");
    }
    ow_map_release(map);
    ow_channel_close(&channel);
    stop_server(&s);
}

static request *put_request(const ow_map *map, ow_client_request put)
{
    request *made = NULL;
    put.put_map = ow_map_contents(map);
    assert_ok(ow_request_message(request_arena(), &put, &made, &error));
    made->timeout_ms = PATIENCE_MS;
    return made;
}

static response *find_across(ow_channel *channel, const ow_map *map, ow_agent agent, bool indexed)
{
    ow_random random = {9};
    ow_cell start = random_free_cell(map, &random), end = random_free_cell(map, &random);
    ow_find find = {{.indexed = indexed}, agent, &start, 1, &(ow_goal){end.x, end.y}, 1};
    return refused(channel, ow_request_find(request_arena(), ow_map_hash(map), &find));
}

static ow_algorithm algorithm_of(response *reply)
{
    assert_found(reply);
    return result_of(reply, 1).routes->algorithm;
}

TEST(a_put_index_answers_only_for_its_agent_and_only_when_asked_for)
{
    ow_map *map = map_generated(ROOMS, 90, 90, false, &(ow_random){2});
    server s = start_server("maps/yard.json");
    ow_channel channel = connect_to(&s);
    const ow_agent walker = {0}, cutter = {.corners = OW_CORNERS_IGNORE};
    call(&channel, put_request(map, (ow_client_request){.index = &walker, 1}));
    assert_int_equal(algorithm_of(find_across(&channel, map, walker, true)), OW_INDEX);
    assert_int_equal(algorithm_of(find_across(&channel, map, (ow_agent){OW_ANY_ANGLE}, true)),
                     OW_INDEX);
    assert_int_equal(algorithm_of(find_across(&channel, map, walker, false)), OW_JPS);
    assert_error(find_across(&channel, map, cutter, true), OW_UNKNOWN_VERSION, "no index");
    assert_error(find_across(&channel, map, (ow_agent){.diagonal_cost = 3}, true), OW_INVALID,
                 "diagonal_cost");

    static const ow_agent many[OW_MAX_INDEXED_AGENTS + 1] = {[1].diagonal_cost = 3};
    assert_error(refused(&channel, put_request(map, (ow_client_request){.index = many, 2})),
                 OW_INVALID, "index[1]: agent.diagonal_cost");
    assert_error(
        refused(&channel, put_request(map, (ow_client_request){.index = many, OW_COUNT(many)})),
        OW_TOO_LARGE, "index: 65");

    const ow_agent mistyped = {.tiles = &(ow_tile){.cost = 2, .name = "watr"}, 1};
    assert_error(refused(&channel, put_request(map, (ow_client_request){.index = &mistyped, 1})),
                 OW_INVALID, "watr");

    ow_map *loaded = NULL;
    assert_ok(ow_map_load("maps/yard.json", NULL, &loaded, &error));
    assert_found(find_across(&channel, loaded, cutter, true));
    ow_map_release(loaded);
    ow_map_release(map);
    ow_channel_close(&channel);
    stop_server(&s);
}

TEST(a_replaced_map_and_its_index_are_dropped_first)
{
    ow_random random = {2};
    const ow_agent walker = {0};
    ow_map *maps[3];
    size_t bytes = 0;
    for (int i = 0; i < 3; i++) {
        ow_index *index = NULL;
        maps[i] = map_generated(ROOMS, 90, 90, false, &random);
        assert_ok(ow_index_create(maps[i], NULL, &index, &error));
        bytes += 2 * ow_map_bytes(maps[i]) + ow_index_bytes(index);
        ow_index_destroy(index);
    }
    char arguments[64];
    snprintf(arguments, sizeof arguments, "maps/yard.json --cache-bytes %zu", bytes * 5 / 6);
    server s = start_server(arguments);
    ow_channel channel = connect_to(&s);
    for (int i = 0; i < 3; i++)
        call(&channel,
             put_request(maps[i], (ow_client_request){
                                      .index = &walker, 1, i == 2 ? ow_map_hash(maps[1]) : NULL}));
    assert_found(find_across(&channel, maps[0], walker, true));
    assert_error(find_across(&channel, maps[1], walker, true), OW_UNKNOWN_VERSION,
                 "put the map again");
    assert_found(find_across(&channel, maps[2], walker, true));

    ow_agent agents[8];
    for (size_t i = 0; i < OW_COUNT(agents); i++)
        agents[i] = (ow_agent){.diagonal_cost = 1 + (double)i / 8};
    assert_error(refused(&channel, put_request(maps[0], (ow_client_request){.index = agents,
                                                                            OW_COUNT(agents)})),
                 OW_TOO_LARGE, "cache_bytes");
    for (int i = 0; i < 3; i++)
        ow_map_release(maps[i]);
    ow_channel_close(&channel);
    stop_server(&s);
}

TEST(a_map_that_is_edited_and_replaced_stays_until_the_indexes_are_built)
{
    ow_random random = {2};
    const ow_agent walker = {0};
    ow_map *other = map_generated(NOISE, 200, 200, false, &random),
           *source = map_generated(NOISE, 200, 200, false, &random);
    /* It has room for two of the maps, and none for an index. */
    char arguments[64];
    snprintf(arguments, sizeof arguments, "maps/yard.json --cache-bytes %zu",
             ow_map_bytes(source) * 5 / 2);
    server s = start_server(arguments);
    ow_channel channel = connect_to(&s);
    call(&channel, put_request(other, (ow_client_request){0}));
    call(&channel, put_request(source, (ow_client_request){0}));

    request *edit =
        put_request(source, (ow_client_request){.index = &walker, 1, ow_map_hash(source)});
    Octway__V1__Patch patch = OCTWAY__V1__PATCH__INIT;
    patch.tile = 1;
    Octway__V1__World edited = OCTWAY__V1__WORLD__INIT;
    edited.map_hash = edit->put_map->replaces;
    edited.patches = &(Octway__V1__Patch *){&patch};
    edited.n_patches = 1;
    edit->put_map->source_case = OCTWAY__V1__PUT_MAP__SOURCE_EDITED;
    edit->put_map->edited = &edited;
    for (int tries = 0; tries < 2; tries++)
        assert_error(refused(&channel, edit), OW_TOO_LARGE, "cache_bytes");
    ow_map_release(other);
    ow_map_release(source);
    ow_channel_close(&channel);
    stop_server(&s);
}

TEST(indexing_keeps_to_the_deadline_and_to_the_scratch_limit)
{
    ow_map *map = map_generated(NOISE, 600, 600, true, &(ow_random){2});
    const ow_agent walker = {0};
    const struct {
        const char *arguments;
        uint32_t timeout_ms;
        ow_status status;
        const char *part;
    } cases[] = {
        {"maps/yard.json", 1, OW_DEADLINE, "timeout_ms"},
        {"maps/yard.json --scratch-bytes 20000000", PATIENCE_MS, OW_TOO_LARGE, "scratch_bytes"}};
    for (size_t i = 0; i < OW_COUNT(cases); i++) {
        server s = start_server(cases[i].arguments);
        ow_channel channel = connect_to(&s);
        put(&channel, map);
        request *indexing = put_request(map, (ow_client_request){.index = &walker, 1});
        indexing->timeout_ms = cases[i].timeout_ms;
        assert_error(refused(&channel, indexing), cases[i].status, cases[i].part);
        ow_channel_close(&channel);
        stop_server(&s);
    }
    ow_map_release(map);
}

TEST(a_plan_is_the_same_through_a_server_and_has_its_limits)
{
    server s = start_server("maps/yard.json --members 2 --others 1");
    ow_channel channel = connect_to(&s);
    const ow_move east = ow_move_make(0, 9);
    const ow_walk walks[] = {
        {{{0, 0}, {0, 0}}}, {{{9, 0}, {9, 0}}}, {{{0, 1}, {9, 1}, 9, &east, 1}, 7, 50, 300, 4000}};
    ow_member members[] = {
        {{walks, 1}, {9, 1}, 5000}, {{walks + 1, 1}, {0, 1}, 3000, 2}, {{walks, 1}}};
    ow_walks others[] = {{walks + 2, 1}, {walks + 2, 1}};
    ow_plan plan = {.time = 90, members, 2, others, 1};
    const ow_course *served =
        result_of(call(&channel, ow_request_plan(request_arena(), "yard", &plan)), 2).courses;

    ow_map *yard = NULL;
    ow_index *index = NULL;
    ow_course here[2];
    assert_ok(ow_map_load("maps/yard.json", NULL, &yard, &error));
    assert_ok(ow_index_create(yard, NULL, &index, &error));
    plan.world = (ow_world){yard, .index = index};
    assert_ok(ow_search_plan(shared_search(), &plan, NULL, here, &error));
    for (size_t i = 0; i < OW_COUNT(here); i++) {
        assert_int_equal(served[i].ending, i ? OW_ARRIVED : OW_NEAR);
        assert_int_equal(served[i].timeline.count, here[i].timeline.count);
        for (size_t j = 0; j < here[i].timeline.count; j++) {
            assert_true(
                ow_same_path(&served[i].timeline.items[j].path, &here[i].timeline.items[j].path));
            assert_int_equal(ow_walk_arrival(&served[i].timeline.items[j]),
                             ow_walk_arrival(&here[i].timeline.items[j]));
        }
    }
    plan.other_count = 2;
    assert_error(refused(&channel, ow_request_plan(request_arena(), "yard", &plan)), OW_TOO_LARGE,
                 "others");
    plan.member_count = 3;
    assert_error(refused(&channel, ow_request_plan(request_arena(), "yard", &plan)), OW_TOO_LARGE,
                 "members");
    ow_index_destroy(index);
    ow_map_release(yard);
    ow_channel_close(&channel);
    stop_server(&s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_field_reaches_the_engine),
        cmocka_unit_test(a_patched_map_has_one_hash_however_it_travels),
        cmocka_unit_test(the_cache_drops_the_least_recently_used_map),
        cmocka_unit_test(bad_operations_name_their_field),
        cmocka_unit_test(every_operation_obeys_its_deadline),
        cmocka_unit_test(a_put_index_answers_only_for_its_agent_and_only_when_asked_for),
        cmocka_unit_test(a_replaced_map_and_its_index_are_dropped_first),
        cmocka_unit_test(a_map_that_is_edited_and_replaced_stays_until_the_indexes_are_built),
        cmocka_unit_test(indexing_keeps_to_the_deadline_and_to_the_scratch_limit),
        cmocka_unit_test(a_plan_is_the_same_through_a_server_and_has_its_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
