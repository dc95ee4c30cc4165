/* The decoder's own codec against protobuf-c. */
#include "base/random.h"
#include "rpc/envelope.h"
#include "rpc/json.h"
#include "support/vectors.h"

static ow_path random_path(ow_random *random, ow_move moves[16], ow_cell legs[16])
{
    int32_t x = (int32_t)ow_random_below(random, 3) * 40000 - 40000;
    ow_path path = {
        .start = {x, (int32_t)ow_random_below(random, 3)}, .moves = moves, .legs = legs};
    path.goal = path.start;
    bool any_angle = ow_random_below(random, 2);
    unsigned direction = 0;
    for (uint32_t i = 0, count = ow_random_below(random, 17); i < count; i++) {
        uint32_t steps = 1 + ow_random_below(random, 1U << ow_random_below(random, 20));
        direction = (direction + 1 + ow_random_below(random, 7)) % 8;
        ow_cell step = ow_direction_step(direction);
        moves[i] = ow_move_make(direction, steps);
        legs[i] = (ow_cell){step.x * (int32_t)steps, step.y * (int32_t)steps};
        path.goal = (ow_cell){path.goal.x + legs[i].x, path.goal.y + legs[i].y};
        path.steps += any_angle ? 1 : steps;
        ++*(any_angle ? &path.leg_count : &path.move_count);
    }
    return path;
}

static void assert_protobuf_agrees(const ow_path *path, const uint8_t *bytes, size_t size)
{
    Octway__V1__GridPath *read = octway__v1__grid_path__unpack(NULL, size, bytes);
    require(read);
    assert_cell(path->start, read->start->x, read->start->y);
    assert_cell(path->goal, read->goal->x, read->goal->y);
    assert_int_equal(read->steps, path->steps);
    assert_int_equal(read->n_moves, path->move_count);
    assert_int_equal(read->n_legs, path->leg_count * 2);
    if (read->n_moves)
        assert_memory_equal(read->moves, path->moves, read->n_moves * 4);
    if (read->n_legs)
        assert_memory_equal(read->legs, path->legs, read->n_legs * 4);
    uint8_t packed[256];
    assert_int_equal(octway__v1__grid_path__pack(read, packed), size);
    assert_memory_equal(packed, bytes, size);
    octway__v1__grid_path__free_unpacked(read, NULL);
}

TEST(the_codec_agrees_with_protobuf)
{
    ow_random random = {1};
    for (int i = 0; i < 500; i++) {
        ow_move moves[16];
        ow_cell legs[16];
        ow_path path = random_path(&random, moves, legs), read;
        uint8_t bytes[256];
        uint32_t storage[256];
        size_t size = 0, count = 0;
        assert_ok(ow_path_encode(&path, bytes, sizeof bytes, &size));
        assert_protobuf_agrees(&path, bytes, size);
        assert_ok(ow_path_decode(bytes, size, &read, storage, size, &count, &error));
        assert_protobuf_agrees(&read, bytes, size);
    }
}

/* $OCTWAY_WALKS may name a JSON list of {walk, length, time_x_y}, from some other implementation.
 */
TEST(walks_from_elsewhere_place_a_unit_alike)
{
    const char *file = getenv("OCTWAY_WALKS");
    if (!file)
        return;
    cJSON *all = load_json(file);
    ow_arena arena = {0};
    for (const cJSON *entry = all->child; entry; entry = entry->next) {
        ProtobufCMessage *read = NULL;
        message m;
        uint32_t storage[ROOM];
        ow_walk walk;
        assert_ok(ow_json_to_message(ow_json_get(entry, "walk"), &octway__v1__walk__descriptor,
                                     &arena, &read, &error));
        require(protobuf_c_message_get_packed_size(read) <= ROOM);
        m.size = protobuf_c_message_pack(read, m.bytes);
        assert_ok(ow_walk_decode(m.bytes, m.size, &walk, storage, ROOM, &m.size, &error));
        assert_int_equal(ow_walk_length(&walk), number(entry, "length"));
        for (const cJSON *row = ow_json_get(entry, "time_x_y")->child; row; row = row->next) {
            ow_place p = ow_walk_at(&walk, (uint64_t)item(row, 0));
            assert_numbers(entry, row, (int64_t[]){item(row, 0), p.x, p.y}, 3);
        }
    }
    ow_arena_free(&arena);
    cJSON_Delete(all);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_codec_agrees_with_protobuf),
        cmocka_unit_test(walks_from_elsewhere_place_a_unit_alike),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
