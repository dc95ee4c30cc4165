/* Paths and walks against the vectors that every language passes, and the promises of a splice. */
#include "support/vectors.h"

static const cJSON *vectors(const char *list)
{
    static cJSON *all;
    all = all ? all : load_json("tests/vectors/vectors.json");
    const cJSON *entries = ow_json_get(all, list);
    require(entries && entries->child);
    return entries;
}

TEST(good_paths_decode_expand_and_encode)
{
    for (const cJSON *entry = vectors("paths")->child; entry; entry = entry->next) {
        uint32_t storage[ROOM];
        ow_path path;
        assert_ok(decode_path(text(entry, "bytes"), &path, storage, &error));
        assert_pair(entry, ow_json_get(entry, "start"), path.start);
        assert_pair(entry, ow_json_get(entry, "goal"), path.goal);
        assert_int_equal(path.steps, number(entry, "steps"));

        ow_cursor at = {&path, path.start};
        const cJSON *cell = NULL;
        cJSON_ArrayForEach (cell, ow_json_get(entry, "cells")) {
            assert_pair(entry, cell, at.cell);
            assert_int_equal(ow_cursor_step(&at), cell->next != NULL);
        }
        message m;
        char token[2 * ROOM];
        assert_ok(ow_path_encode(&path, m.bytes, ROOM, &m.size));
        assert_message(&m, entry, "canonical");
        assert_ok(ow_token_format(m.bytes, m.size, token, sizeof token, &m.size));
        assert_string_equal(token, text(entry, "token"));
        assert_ok(ow_token_parse(token, m.bytes, ROOM, &m.size, &error));
        assert_message(&m, entry, "canonical");
    }
}

TEST(bad_paths_and_walks_are_refused)
{
    uint32_t storage[ROOM];
    ow_walk walk;
    for (const cJSON *entry = vectors("bad_paths")->child; entry; entry = entry->next)
        assert_status(decode_path(text(entry, "bytes"), &walk.path, storage, NULL), entry);
    for (const cJSON *entry = vectors("bad_walks")->child; entry; entry = entry->next)
        assert_status(decode_walk(text(entry, "bytes"), &walk, storage, NULL), entry);
}

TEST(walks_place_a_unit_bit_for_bit)
{
    for (const cJSON *entry = vectors("walks")->child; entry; entry = entry->next) {
        uint32_t storage[ROOM];
        ow_walk walk;
        message m;
        assert_ok(decode_walk(text(entry, "bytes"), &walk, storage, &error));
        assert_ok(ow_walk_encode(&walk, m.bytes, ROOM, &m.size));
        assert_message(&m, entry, "bytes");
        assert_int_equal(ow_walk_length(&walk), number(entry, "length"));
        assert_int_equal(ow_walk_arrival(&walk), (uint64_t)number(entry, "arrival"));
        for (const cJSON *row = ow_json_get(entry, "samples")->child; row; row = row->next) {
            ow_place p = ow_walk_at(&walk, (uint64_t)item(row, 0));
            int64_t got[] = {item(row, 0), p.x,      p.y,      (int64_t)p.distance,
                             p.steps,      p.cell.x, p.cell.y, p.next.x,
                             p.next.y,     p.join.x, p.join.y};
            assert_numbers(entry, row, got, OW_COUNT(got));
            assert_int_equal(p.arrived, p.distance == ow_walk_length(&walk));
        }
    }
}

static ow_status apply_change(const cJSON *entry, ow_walk *walk, uint32_t *storage)
{
    uint64_t time = (uint64_t)number(entry, "time");
    if (!strcmp(text(entry, "change"), "stop"))
        return ow_walk_stop(walk, time, storage, NULL);
    if (strcmp(text(entry, "change"), "splice") != 0)
        return ow_walk_set_speed(walk, time, (uint32_t)number(entry, "speed"), NULL);
    uint32_t path_storage[ROOM];
    ow_path path;
    size_t count = 0;
    assert_ok(decode_path(text(entry, "path"), &path, path_storage, &error));
    return ow_walk_splice(walk, time, &path, storage, ROOM, &count, NULL);
}

TEST(changes_give_the_same_bytes_or_change_nothing)
{
    for (const cJSON *entry = vectors("changes")->child; entry; entry = entry->next) {
        uint32_t storage[ROOM];
        ow_walk walk;
        message m;
        assert_ok(decode_walk(text(entry, "walk"), &walk, storage, &error));
        ow_status status = apply_change(entry, &walk, storage);
        assert_ok(ow_walk_encode(&walk, m.bytes, ROOM, &m.size));
        assert_message(&m, entry, status == OW_OK ? "result" : "walk");
        if (status != OW_OK)
            assert_status(status, entry);
    }
}

TEST(the_walk_in_force_is_the_highest_that_has_begun)
{
    for (const cJSON *entry = vectors("in_force")->child; entry; entry = entry->next) {
        ow_walk walks[8];
        size_t count = 0;
        for (const cJSON *row = ow_json_get(entry, "walks")->child; row; row = row->next)
            walks[count++] =
                (ow_walk){.sequence = (uint32_t)item(row, 0), .start_time = (uint64_t)item(row, 1)};
        for (const cJSON *row = ow_json_get(entry, "samples")->child; row; row = row->next) {
            const ow_walk *found = ow_walk_in_force(walks, count, (uint64_t)item(row, 0));
            assert_int_equal(found ? found - walks : -1, item(row, 1));
        }
    }
}

TEST(a_splice_that_lacks_room_says_how_much_and_changes_nothing)
{
    ow_move east = ow_move_make(0, 3), south = ow_move_make(2, 2), storage[2];
    ow_walk walk = {{{0, 0}, {3, 0}, 3, &east, 1}, .speed = 1000};
    ow_path turn = {{1, 0}, {1, 2}, 2, &south, 1};
    size_t count = 0;
    assert_refused(ow_walk_splice(&walk, 500, &turn, storage, 1, &count, &error), OW_SHORT_BUFFER,
                   "room for 2");
    assert_ptr_equal(walk.path.moves, &east);
    assert_refused(ow_walk_set_speed(&walk, UINT64_C(1) << 53, 1, &error), OW_INVALID, "2^53");
}

TEST(clicking_again_keeps_the_time_of_arrival)
{
    ow_move run = ow_move_make(1, 4), storage[2];
    ow_walk walk = {{{0, 0}, {4, 4}, 4, &run, 1}, .speed = 3333, .diagonal = 2 * OW_CELL_LENGTH};
    uint64_t arrival = ow_walk_arrival(&walk);
    for (uint64_t time = 1; time < arrival; time += 7) {
        ow_cell join = ow_walk_at(&walk, time).join;
        uint32_t left = (uint32_t)(4 - join.x);
        ow_move rest = ow_move_make(1, left);
        size_t count = 0;
        assert_ok(ow_walk_splice(&walk, time, &(ow_path){join, {4, 4}, left, &rest, left != 0},
                                 storage, 2, &count, &error));
        assert_int_equal(ow_walk_arrival(&walk), arrival);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(good_paths_decode_expand_and_encode),
        cmocka_unit_test(bad_paths_and_walks_are_refused),
        cmocka_unit_test(walks_place_a_unit_bit_for_bit),
        cmocka_unit_test(changes_give_the_same_bytes_or_change_nothing),
        cmocka_unit_test(the_walk_in_force_is_the_highest_that_has_begun),
        cmocka_unit_test(a_splice_that_lacks_room_says_how_much_and_changes_nothing),
        cmocka_unit_test(clicking_again_keeps_the_time_of_arrival),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
