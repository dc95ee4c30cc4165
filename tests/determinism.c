/* One hash of a server's answers, which must not depend on the number of workers, the compiler, or
 * whether the processor's extensions are used. A change that breaks ties another way changes it:
 * then see that the other tests pass, and pin the new value. */
#include "support/check.h"
#include "support/queries.h"
#include "support/server.h"

#include <xxhash.h>

#define PINNED UINT64_C(0x98158ded3dbfe7d1)

enum {
    QUERIES_PER_MAP = 150,
};

static const struct {
    const char *name;
    map_pattern pattern;
    int side;
    bool terrain;
} maps[] = {{"rooms", ROOMS, 90, false},
            {"maze", MAZE, 71, false},
            {"noise", NOISE, 60, false},
            {"terrain", BLOCKS, 50, true},
            {"steep", BLOCKS, 50, true}};

/* The costs on "steep" are too far apart for labels, so it has landmarks. */
static const char settings[] =
    "{\"maps\": [{\"files\": \"*\", \"index\": [{}, {\"size\": 2}, {\"movement\": "
    "\"MOVEMENT_FOUR_WAY\"}]},\n"
    "          {\"files\": \"terrain.*\", \"cost\": [\"2:3\", \"3:0.5\"]},\n"
    "          {\"files\": \"steep.*\", \"cost\": \"2:999.99,3:0.01\"}]}";

static void post_queries(ow_channel *channel, size_t which, const ow_map *map, ow_random *random)
{
    for (uint32_t i = 0; i < QUERIES_PER_MAP; i++) {
        random_query q;
        begin_query(&q, map, random);
        if (i % 3 == 1)
            vary_everything(&q);
        if (i % 15 == 2)
            vary_world(&q);
        q.find.agent.size = i % 15 == 5 ? 2 : q.find.agent.size;
        q.find.agent.movement = i % 15 == 8    ? OW_FOUR_WAY
                                : i % 15 == 11 ? OW_ANY_ANGLE
                                               : q.find.agent.movement;
        request *asked = ow_request_find(request_arena(), maps[which].name, &q.find);
        asked->id = i + 1;
        asked->timeout_ms = 120000;
        post(channel, asked);
    }
}

/* A sum, since replies come in any order. */
static uint64_t hash_of_answers(const char *arguments)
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
    server s = start_server(arguments);
    ow_channel channel = connect_to(&s);
    ow_buffer bytes = {0};
    uint64_t hash = 0;
    size_t indexed = 0;
    for (size_t i = 0; i < OW_COUNT(maps); i++) {
        post_queries(&channel, i, made[i], &random);
        for (int left = QUERIES_PER_MAP; left; left--) {
            response *got = receive(&channel);
            require(got->result_case == OCTWAY__V1__RESPONSE__RESULT_FIND);
            indexed += got->find->routes[0]->algorithm == OCTWAY__V1__ALGORITHM__ALGORITHM_INDEX;
            bytes.count = 0;
            ow_pack(&got->base, &bytes);
            hash += XXH3_64bits(bytes.items, bytes.count);
        }
        ow_map_release(made[i]);
    }
    assert_true(indexed > OW_COUNT(maps) * QUERIES_PER_MAP / 2);
    ow_buffer_free(&bytes);
    ow_channel_close(&channel);
    stop_server(&s);
    return hash;
}

TEST(answers_have_the_pinned_hash)
{
    assert_int_equal(hash_of_answers("@/pinned --workers 1"), PINNED);
    assert_int_equal(hash_of_answers("@/pinned --workers 5 --inline-nodes 0"), PINNED);
    assert_int_equal(hash_of_answers("@/pinned --workers 2 --inline-nodes 1000000"), PINNED);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(answers_have_the_pinned_hash),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
