/* Hashes of answers, which must not depend on the number of workers, the compiler, or whether the
 * processor's extensions are used. A change that breaks ties or counts nodes another way changes
 * them: then see that the other tests pass, and pin the new values. */
#include "support/check.h"
#include "support/pinned.h"
#include "support/server.h"

#include <xxhash.h>

#define SERVER_HASH UINT64_C(0xd6a47228d132ede8)
#define SERVER_HASH_PREFERRING_JPS UINT64_C(0xe88629b02c151a5f)

enum {
    ROUNDS = 12,
    MOST_PATHS = 4,
    MOST_TARGETS = 30,
};

static const struct {
    const char *name;
    map_pattern pattern;
    int side;
    bool terrain;
} maps[] = {{"rooms", ROOMS, 90, false},    {"maze", MAZE, 71, false},
            {"noise", NOISE, 60, false},    {"terrain", BLOCKS, 50, true},
            {"steep", BLOCKS, 50, true},    {"large", BLOCKS, 270, false},
            {"unindexed", ROOMS, 80, false}};

/* The costs on "steep" are too far apart for labels, so it has landmarks. */
static const char settings[] =
    "{\"maps\": [{\"files\": \"*\", \"index\": [{}, {\"size\": 2}, {\"movement\": "
    "\"MOVEMENT_FOUR_WAY\"}]},\n"
    "          {\"files\": \"terrain.*\", \"cost\": [\"2:3\", \"3:0.5\"]},\n"
    "          {\"files\": \"steep.*\", \"cost\": \"2:999.99,3:0.01\"},\n"
    "          {\"files\": \"large.*\", \"index\": true},\n"
    "          {\"files\": \"unindexed.*\", \"index\": false}]}";

static uint32_t below(random_query *q, uint32_t bound)
{
    return ow_random_below(q->random, bound);
}

typedef struct session {
    ow_channel channel;
    uint32_t unanswered;
    const char *map_name;
    ow_search *search;

    uint64_t hash;                                  /* a sum, since replies come in any order */
    uint64_t results, outcomes, algorithms, faults; /* a bit for each that some reply had */
} session;

static void send_request(session *s, request *asked)
{
    require(asked);
    asked->id = ++s->unanswered;
    asked->timeout_ms = PATIENCE_MS;
    post(&s->channel, asked);
}

static void note_reply(session *s, response *got)
{
    ow_buffer bytes = {0};
    ow_pack(&got->base, &bytes);
    s->hash += XXH3_64bits(bytes.items, bytes.count);
    ow_buffer_free(&bytes);

    s->results |= UINT64_C(1) << got->result_case;
    if (got->result_case == OCTWAY__V1__RESPONSE__RESULT_FIND) {
        for (size_t i = 0; i < got->find->n_routes; i++) {
            s->outcomes |= UINT64_C(1) << got->find->routes[i]->outcome;
            s->algorithms |= UINT64_C(1) << got->find->routes[i]->algorithm;
        }
    }
    if (got->result_case == OCTWAY__V1__RESPONSE__RESULT_CHECK) {
        for (size_t i = 0; i < got->check->n_verdicts; i++)
            s->faults |= UINT64_C(1) << got->check->verdicts[i]->fault;
    }
}

static void send_finds(session *s, const ow_map *map, ow_random *random)
{
    for (size_t kind = 0; kind < KINDS_OF_FIND; kind++) {
        random_query q;
        begin_kind_of_find(&q, kind, map, random);
        send_request(s, ow_request_find(request_arena(), s->map_name, &q.find));
        set_limits(&q);
        send_request(s, ow_request_find(request_arena(), s->map_name, &q.find));
    }
}

/* A path that was found for one agent and world, checked for another; and short ones at random. */
static void send_check(session *s, random_query *q)
{
    ow_route route;
    ow_find plain = {{q->find.world.map}, {below(q, 3)}, q->starts, 1, q->goals, 1, true};
    assert_ok(ow_search_find(s->search, &plain, NULL, &route, &error));
    ow_path paths[MOST_PATHS] = {route.path};
    ow_move moves[MOST_PATHS];
    for (size_t i = 1; i < MOST_PATHS; i++) {
        unsigned direction = below(q, 8);
        moves[i] = ow_move_make(direction, 1 + below(q, 12));
        paths[i] = (ow_path){q->starts[0], .moves = &moves[i], .move_count = 1};
        assert_ok(ow_path_complete(&paths[i], &error));
        paths[i].steps += !below(q, 20);
    }
    ow_check check = {q->find.world, q->find.agent, paths, MOST_PATHS};
    send_request(s, ow_request_check(request_arena(), s->map_name, &check));
}

static void send_plan(session *s, const ow_map *map, ow_random *random)
{
    enum {
        MEMBERS = 9,
    };
    ow_walk walks[MEMBERS];
    ow_member members[MEMBERS];
    ow_cell point = random_cell(map, random);
    for (uint32_t i = 0; i < MEMBERS; i++) {
        ow_cell at = random_free_cell(map, random);
        walks[i] = (ow_walk){{at, at}};
        members[i] =
            (ow_member){{&walks[i], 1}, i % 3 ? point : random_cell(map, random), 3000 + 777 * i};
    }
    send_request(
        s, ow_request_plan(request_arena(), s->map_name, &(ow_plan){.members = members, MEMBERS}));
}

static void send_other_operations(session *s, const ow_map *map, ow_random *random)
{
    ow_arena *arena = request_arena();
    random_query q;
    begin_query(&q, map, random);
    vary_everything(&q);
    q.find.agent.movement = below(&q, 5) ? q.find.agent.movement : OW_ANY_ANGLE;
    send_check(s, &q);
    send_plan(s, map, random);

    ow_reach reach = {q.find.world, q.find.agent, q.starts[0], below(&q, 30)};
    send_request(s, ow_request_reach(arena, s->map_name, &reach));

    ow_cell targets[MOST_TARGETS];
    for (size_t i = 0; i < MOST_TARGETS; i++) {
        targets[i].x = q.starts[0].x + (int32_t)below(&q, 25) - 12;
        targets[i].y = q.starts[0].y + (int32_t)below(&q, 25) - 12;
    }
    ow_sight sight = {q.find.world, q.starts[0],   targets,
                      MOST_TARGETS, &q.sight_tile, q.find.sight_tile_count};
    send_request(s, ow_request_sight(arena, s->map_name, &sight));

    ow_view view = {q.find.world, q.starts[0], below(&q, 40), q.goals->metric};
    send_request(s, ow_request_view(arena, s->map_name, &view));

    ow_pick pick = {q.find.world, q.find.agent, .seed = ow_random_next(random), 4};
    pick.within = below(&q, 2) ? q.goals : NULL;
    pick.start = below(&q, 2) ? q.starts : NULL;
    pick.closest_to = below(&q, 2) ? targets : NULL;
    pick.paths = pick.start;
    send_request(s, ow_request_pick(arena, s->map_name, &pick));

    send_request(s, ow_request_get_map(arena, s->map_name, &q.find.world));
    send_request(s, ow_request_put_edited(arena, s->map_name, &q.find.world));
    ow_map *other = random_map(ROOMS, random);
    send_request(s, ow_request_put_data(arena, ow_map_contents(other)));
    ow_map_release(other);
}

static void assert_replies_were_of_every_kind(const session *s)
{
    static const unsigned results[] = {
        OCTWAY__V1__RESPONSE__RESULT_FIND,    OCTWAY__V1__RESPONSE__RESULT_CHECK,
        OCTWAY__V1__RESPONSE__RESULT_REACH,   OCTWAY__V1__RESPONSE__RESULT_SIGHT,
        OCTWAY__V1__RESPONSE__RESULT_GET_MAP, OCTWAY__V1__RESPONSE__RESULT_PUT_MAP,
        OCTWAY__V1__RESPONSE__RESULT_VIEW,    OCTWAY__V1__RESPONSE__RESULT_PICK,
        OCTWAY__V1__RESPONSE__RESULT_ERROR};
    for (size_t i = 0; i < OW_COUNT(results); i++)
        assert_true(s->results >> results[i] & 1);
    assert_int_equal(s->outcomes, (2U << OW_NODE_LIMIT) - 2);
    assert_int_equal(s->algorithms, (2U << OW_INDEX) - 2);
    assert_int_equal(s->faults, (2U << OW_FAULT_DIRECTION) - 2);
}

static uint64_t hash_of_replies(const char *arguments)
{
    ow_map *made[OW_COUNT(maps)];
    ow_random random = {1};
    write_scratch("pinned/octway.json", settings);
    for (size_t i = 0; i < OW_COUNT(maps); i++) {
        char file[64];
        made[i] =
            map_generated(maps[i].pattern, maps[i].side, maps[i].side, maps[i].terrain, &random);
        snprintf(file, sizeof file, "pinned/%s.json", maps[i].name);
        write_scratch_map(file, made[i]);
    }
    server started = start_server(arguments);
    session s = {connect_to(&started), .search = ow_search_create()};
    for (size_t i = 0; i < OW_COUNT(maps); i++) {
        s.map_name = maps[i].name;
        for (int round = 0; round < ROUNDS; round++) {
            send_finds(&s, made[i], &random);
            send_other_operations(&s, made[i], &random);
            for (; s.unanswered; s.unanswered--)
                note_reply(&s, receive(&s.channel));
        }
        ow_map_release(made[i]);
    }
    assert_replies_were_of_every_kind(&s);
    ow_search_destroy(s.search);
    ow_channel_close(&s.channel);
    stop_server(&started);
    return s.hash;
}

TEST(a_server_gives_the_pinned_replies)
{
    assert_int_equal(hash_of_replies("@/pinned --workers 1"), SERVER_HASH);
    assert_int_equal(hash_of_replies("@/pinned --workers 5 --inline-nodes 0"), SERVER_HASH);
    assert_int_equal(hash_of_replies("@/pinned --workers 2 --inline-nodes 1000000"), SERVER_HASH);
}

TEST(a_server_that_prefers_an_algorithm_gives_the_pinned_replies)
{
    assert_int_equal(hash_of_replies("@/pinned --algorithm jps"), SERVER_HASH_PREFERRING_JPS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_server_gives_the_pinned_replies),
        cmocka_unit_test(a_server_that_prefers_an_algorithm_gives_the_pinned_replies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
