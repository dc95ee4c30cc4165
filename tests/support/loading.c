#include "support/loading.h"

#include "support/check.h"

ow_status try_reading(const char *file, const void *bytes, size_t size, const char *settings,
                      ow_map **map, ow_error *error)
{
    char copy[256], *rest = NULL;
    const char *words[16];
    ow_load_options options = {.settings = words};
    snprintf(copy, sizeof copy, "%s", settings);
    for (char *word = strtok_r(copy, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
        words[options.setting_count++] = word;
    return ow_map_read(file, bytes, size, &options, map, error);
}

ow_map *read_text(const char *file, const char *text, const char *settings)
{
    ow_map *map = NULL;
    assert_ok(try_reading(file, text, strlen(text), settings, &map, &error));
    return map;
}

ow_buffer as_utf16(const char *text, bool big_endian)
{
    ow_buffer bytes = {0};
    ow_buffer_append(&bytes, big_endian ? "\xfe\xff" : "\xff\xfe", 2);
    for (; *text; text++) {
        char unit[2] = {0};
        unit[big_endian] = *text;
        ow_buffer_append(&bytes, unit, sizeof unit);
    }
    return bytes;
}

ow_buffer with_repeats(const char *format, const char *part, int count)
{
    const char *place = strstr(format, "%s");
    require(place);
    ow_buffer text = {0};
    ow_buffer_append(&text, format, (size_t)(place - format));
    for (int i = 0; i < count; i++)
        ow_buffer_append(&text, part, strlen(part));
    ow_buffer_print(&text, "%s", place + strlen("%s"));
    return text;
}

void assert_too_large(const char *file, ow_buffer text, const char *part)
{
    assert_text_refused(file, ow_buffer_text(&text), "", OW_TOO_LARGE, part);
    ow_buffer_free(&text);
}

void assert_tiles(ow_map *map, const char *rows)
{
    const ow_map_data *data = ow_map_contents(map);
    ow_buffer drawn = {0};
    for (uint32_t i = 0; i < data->width * data->height; i++)
        ow_buffer_print(&drawn, "%s%c", i && i % data->width == 0 ? " " : "",
                        data->cells[i] < 10 ? ".#23456789"[data->cells[i]] : '?');
    assert_string_equal(ow_buffer_text(&drawn), rows);
    ow_buffer_free(&drawn);
    ow_map_release(map);
}

void assert_text_refused(const char *file, const char *text, const char *settings, ow_status cause,
                         const char *part)
{
    ow_map *map = NULL;
    ow_error error = {0};
    char opening[256];
    snprintf(opening, sizeof opening, "%s: %s: ", file, ow_status_name(cause));
    ow_status status = try_reading(file, text, strlen(text), settings, &map, &error);
    assert_contains(error.message, opening);
    assert_contains(error.message, part);
    assert_int_equal(status, cause);
    assert_null(map);
}
