/* The small tools that everything else stands on. */
#include "base/aligned.h"
#include "base/arena.h"
#include "base/error.h"
#include "base/number.h"
#include "base/utf8.h"
#include "support/check.h"

TEST(numbers_read_as_the_compiler_reads_them)
{
#define CASE(number)    \
    {                   \
#number, number \
    }
    static const struct {
        const char *text;
        double value;
    } cases[] = {CASE(0),       CASE(-12),
                 CASE(1.4),     CASE(.5),
                 CASE(3.),      CASE(0.05),
                 CASE(1e3),     CASE(25E-2),
                 CASE(0x1F),    CASE(+7),
                 CASE(0.000),   CASE(1.4142135623730951),
                 CASE(1.5e300), CASE(123456789012345678901234567890123456789012345.0)};
    for (size_t i = 0; i < OW_COUNT(cases); i++) {
        double number = NAN;
        assert_true(ow_parse_number(cases[i].text, &number));
        assert_true(number == cases[i].value);
    }
}

TEST(what_is_not_a_finite_number_is_refused)
{
    static const char *const texts[] = {"",    "-",   ".",   "1e", "1e999",
                                        "nan", "inf", "1,5", "0x", "1 "};
    double number = 0;
    for (size_t i = 0; i < OW_COUNT(texts); i++)
        assert_false(ow_parse_number(texts[i], &number));
    int64_t integer = 0;
    assert_true(ow_parse_integer("4.0", 0, 4, &integer));
    assert_false(ow_parse_integer("4.5", 0, 9, &integer));
    assert_false(ow_parse_integer("5", 0, 4, &integer));
    assert_false(ow_parse_integer("9007199254740993", 0, INT64_MAX, &integer));
}

TEST(quoted_text_cannot_forge_a_log_line)
{
    assert_string_equal(ow_quote("a\nb\x1b[2J\"\\").text, "a\\x0ab\\x1b[2J\\\"\\\\");
    assert_string_equal(ow_quote("\xe5\x9c\xb0 \xff \xc0\xaf").text,
                        "\xe5\x9c\xb0 \\xff \\xc0\\xaf");
}

TEST(a_message_cut_to_fit_is_still_utf8)
{
    char text[2001] = {0};
    for (size_t i = 0; i < 2000; i++)
        text[i] = "\xc3\xa9"[i % 2];
    assert_true(ow_utf8_is_valid(ow_quote(text).text));
    assert_contains(ow_quote(text).text, "...");
    ow_error error;
    ow_error_set(&error, OW_IO, "%s", text);
    assert_true(ow_utf8_is_valid(error.message));
    ow_error_prefix(&error, "ab: ");
    assert_true(ow_utf8_is_valid(error.message));
    assert_memory_equal(error.message, "ab: \xc3\xa9", 6);
}

TEST(an_arena_stops_at_its_cap)
{
    ow_arena arena = {.cap = 100000};
    size_t taken = 0;
    while (ow_arena_take(&arena, 1000))
        taken++;
    assert_int_equal(taken, 100);
    assert_true(arena.capped);
    ow_arena_reset(&arena);
    assert_null(ow_arena_array(&arena, SIZE_MAX / 2, 4));
    assert_true(arena.failed && !arena.capped);
    ow_arena_free(&arena);
}

TEST(the_headers_have_the_version_of_the_library)
{
    char text[32];
    snprintf(text, sizeof text, "%d.%d.%d", OW_VERSION_MAJOR, OW_VERSION_MINOR, OW_VERSION_PATCH);
    assert_string_equal(text, ow_version());
    assert_true(OW_VERSION_AT_LEAST(0, 1, 999));
    assert_true(OW_VERSION_AT_LEAST(OW_VERSION_MAJOR, OW_VERSION_MINOR, OW_VERSION_PATCH));
    assert_false(OW_VERSION_AT_LEAST(OW_VERSION_MAJOR, OW_VERSION_MINOR, OW_VERSION_PATCH + 1));
}

TEST(aligned_memory_starts_on_a_cache_line)
{
    void *blocks[100];
    for (size_t size = 0; size < OW_COUNT(blocks); size++) {
        blocks[size] = ow_aligned_allocate(size);
        require(blocks[size] && (uintptr_t)blocks[size] % 64 == 0);
        memset(blocks[size], 0xff, size);
    }
    for (size_t size = 0; size < OW_COUNT(blocks); size++)
        ow_aligned_free(blocks[size]);
    assert_null(ow_aligned_allocate(SIZE_MAX - 1));
    ow_aligned_free(NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_headers_have_the_version_of_the_library),
        cmocka_unit_test(numbers_read_as_the_compiler_reads_them),
        cmocka_unit_test(what_is_not_a_finite_number_is_refused),
        cmocka_unit_test(quoted_text_cannot_forge_a_log_line),
        cmocka_unit_test(a_message_cut_to_fit_is_still_utf8),
        cmocka_unit_test(an_arena_stops_at_its_cap),
        cmocka_unit_test(aligned_memory_starts_on_a_cache_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
