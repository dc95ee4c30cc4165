/* GridPath: its checks, its bytes and its text. */
#include "support/check.h"

static const ow_cell example[] = {{0, 0}, {1, 0}, {2, 1}, {3, 1}, {4, 2}, {5, 3},
                                  {6, 4}, {7, 5}, {8, 6}, {9, 7}, {9, 8}, {9, 9}};

static ow_path example_path(ow_move moves[5])
{
    ow_path path;
    size_t count = 0;
    assert_ok(ow_path_from_cells(example, OW_COUNT(example), &path, moves, 5, &count, &error));
    return path;
}

static const char *text_of(const ow_move *moves, size_t count, ow_y_axis y_axis)
{
    static char text[1024];
    size_t size = 0;
    assert_ok(ow_moves_format(moves, count, y_axis, text, sizeof text, &size));
    assert_int_equal(size, strlen(text) + 1);
    return text;
}

static const char *rewritten(const char *text)
{
    ow_move moves[16];
    size_t count = 0;
    assert_ok(ow_moves_parse(text, OW_Y_UP, moves, OW_COUNT(moves), &count, &error));
    return text_of(moves, count, OW_Y_UP);
}

TEST(cells_compress_to_moves_and_back)
{
    ow_move moves[5];
    ow_path path = example_path(moves);
    assert_string_equal(text_of(moves, path.move_count, OW_Y_UP), "E1,NE1,E1,NE6,N2");
    assert_string_equal(text_of(moves, path.move_count, OW_Y_DOWN), "E1,SE1,E1,SE6,S2");
    ow_cell cells[OW_COUNT(example)];
    size_t count = 0;
    assert_ok(ow_path_to_cells(&path, cells, OW_COUNT(cells), &count, &error));
    assert_memory_equal(cells, example, sizeof example);
}

TEST(a_short_buffer_reports_the_size_needed)
{
    ow_move moves[5];
    ow_path path = example_path(moves);
    size_t count = 0;
    char text[4];
    assert_int_equal(ow_path_to_cells(&path, NULL, 0, &count, NULL), OW_SHORT_BUFFER);
    assert_int_equal(count, 12);
    assert_int_equal(ow_moves_format(moves, 5, OW_Y_UP, text, 4, &count), OW_SHORT_BUFFER);
    assert_int_equal(count, sizeof "E1,NE1,E1,NE6,N2");
    assert_int_equal(ow_moves_parse("E,N,N,W", OW_Y_UP, moves, 1, &count, NULL), OW_SHORT_BUFFER);
    assert_int_equal(count, 3);
}

TEST(moves_are_read_loosely_and_written_one_way)
{
    assert_string_equal(rewritten(" e; Ne9 NE1,,\tsw2\n"), "E1,NE10,SW2");
    assert_string_equal(rewritten(""), "");
}

TEST(bad_moves_name_the_word_at_fault)
{
    static const char *const texts[] = {"E1,X2", "E1,E0", "E1,3", "E1,NNE", "E1,E-1", "E1,E1N1"};
    size_t count = 0;
    for (size_t i = 0; i < OW_COUNT(texts); i++)
        assert_refused(ow_moves_parse(texts[i], OW_Y_UP, NULL, 0, &count, &error), OW_MALFORMED,
                       "move 2");
    assert_refused(ow_moves_parse("E4294967297", OW_Y_UP, NULL, 0, &count, &error), OW_TOO_LARGE,
                   "at most");
    assert_refused(ow_moves_parse("E67108864,E", OW_Y_UP, NULL, 0, &count, &error), OW_TOO_LARGE,
                   "at most");
}

TEST(a_path_that_disagrees_with_itself_is_refused)
{
    ow_move moves[5];
    const ow_path good = example_path(moves);
    ow_path path = good;
    path.goal.x++;
    assert_refused(ow_path_check(&path, &error), OW_MALFORMED, "ends at 9,9");
    path = good;
    path.steps--;
    assert_refused(ow_path_check(&path, &error), OW_MALFORMED, "takes 11 steps");
    path.steps = OW_MAX_STEPS + 1;
    assert_refused(ow_path_check(&path, &error), OW_TOO_LARGE, "at most");
    path = good;
    path.start.x = INT32_MAX - 2;
    assert_refused(ow_path_check(&path, &error), OW_MALFORMED, "range of a coordinate");
    path = good;
    path.legs = example + 1;
    path.leg_count = 1;
    assert_refused(ow_path_check(&path, &error), OW_MALFORMED, "both");
    moves[1] = ow_move_make(0, 1);
    assert_refused(ow_path_check(&good, &error), OW_MALFORMED, "moves[1] has the direction");
    moves[1] = ow_move_make(1, 0);
    assert_refused(ow_path_check(&good, &error), OW_MALFORMED, "moves[1] has no steps");

    size_t count = 0;
    ow_cell gap[] = {{0, 0}, {1, 1}, {3, 1}};
    assert_refused(ow_path_from_cells(gap, 3, &path, moves, 5, &count, &error), OW_MALFORMED,
                   "step 2");
}

TEST(a_truncated_or_damaged_message_never_gives_a_bad_path)
{
    ow_move moves[5];
    ow_path path = example_path(moves), read;
    uint8_t bytes[64];
    uint32_t storage[64];
    size_t size = 0, count = 0;
    assert_ok(ow_path_encode(&path, bytes, sizeof bytes, &size));
    /* The first two bytes alone are the path that stays on 0,0. */
    for (size_t cut = 3; cut < size; cut++)
        assert_int_equal(ow_path_decode(bytes, cut, &read, storage, 64, &count, NULL),
                         OW_MALFORMED);
    for (size_t bit = 0; bit < size * 8; bit++) {
        bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
        if (ow_path_decode(bytes, size, &read, storage, 64, &count, NULL) == OW_OK)
            assert_cell(read.goal, 9, 9);
        bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
    }
}

TEST(unpacked_numbers_and_unknown_fields_are_read)
{
    static const uint8_t bytes[] = {0x10, 0x10, 0x10, 0x0a, 0x78, 0x01, 0x1a,
                                    0x04, 0x08, 0x04, 0x10, 0x02, 0x20, 0x03};
    ow_path path;
    uint32_t storage[2];
    size_t count = 0;
    assert_ok(ow_path_decode(bytes, sizeof bytes, &path, storage, 2, &count, &error));
    assert_string_equal(text_of(path.moves, path.move_count, OW_Y_DOWN), "E2,S1");
}

TEST(a_token_is_base64url_with_the_right_padding_or_none)
{
    static const char *const good[] = {"CgA", "CgA=", " CgA=\r\n"};
    static const char *const bad[] = {"CgA===", "CgA==",    "Cg=",  "Cg=A", "Cg==GgA",
                                      "CgAa=",  "CgAa====", "=",    "A",    "A===",
                                      "CgA+",   "CgA/",     "Cg A", "CgA ="};
    uint8_t bytes[8];
    size_t size = 0;
    for (size_t i = 0; i < OW_COUNT(good); i++) {
        assert_ok(ow_token_parse(good[i], bytes, sizeof bytes, &size, &error));
        assert_int_equal(size, 2);
        assert_memory_equal(bytes, "\x0a", 2);
    }
    for (size_t i = 0; i < OW_COUNT(bad); i++)
        assert_refused(ow_token_parse(bad[i], bytes, sizeof bytes, &size, &error), OW_MALFORMED,
                       "base64url");
}

TEST(corners_are_the_ends_and_each_turn)
{
    ow_move moves[] = {ow_move_make(0, 3), ow_move_make(3, 2)};
    ow_path path = {{1, 1}, {2, 3}, 5, moves, 2};
    ow_cell corners[3];
    size_t count = 0;
    assert_refused(ow_path_to_corners(&path, NULL, 0, &count, &error), OW_SHORT_BUFFER,
                   "room for 3");
    assert_ok(ow_path_to_corners(&path, corners, 3, &count, &error));
    assert_memory_equal(corners, ((ow_cell[]){{1, 1}, {4, 1}, {2, 3}}), sizeof corners);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cells_compress_to_moves_and_back),
        cmocka_unit_test(a_short_buffer_reports_the_size_needed),
        cmocka_unit_test(moves_are_read_loosely_and_written_one_way),
        cmocka_unit_test(bad_moves_name_the_word_at_fault),
        cmocka_unit_test(a_path_that_disagrees_with_itself_is_refused),
        cmocka_unit_test(a_truncated_or_damaged_message_never_gives_a_bad_path),
        cmocka_unit_test(unpacked_numbers_and_unknown_fields_are_read),
        cmocka_unit_test(a_token_is_base64url_with_the_right_padding_or_none),
        cmocka_unit_test(corners_are_the_ends_and_each_turn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
