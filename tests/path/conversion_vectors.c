/* tests/vectors/conversions.json, bit for bit. */
#include "support/vectors.h"

static cJSON *vectors;

static const cJSON *first_of(const cJSON *object, const char *list)
{
    require(cJSON_GetArraySize(ow_json_get(object, list)));
    return ow_json_get(object, list)->child;
}

static double real(const cJSON *list, int index)
{
    return cJSON_GetArrayItem(list, index)->valuedouble;
}

/* Whether the entry is one that succeeds. */
static bool has_result(const cJSON *entry, ow_status status)
{
    const char *expected = *text(entry, "error") ? text(entry, "error") : "ok";
    if (strcmp(ow_status_name(status), expected) != 0)
        FAIL("%s: %s, and not %s", text(entry, "name"), ow_status_name(status), expected);
    return status == OW_OK;
}

TEST(moves_are_read_and_written)
{
    for (const cJSON *entry = first_of(vectors, "texts"); entry; entry = entry->next) {
        ow_y_axis axis = cJSON_IsTrue(ow_json_get(entry, "y_up")) ? OW_Y_UP : OW_Y_DOWN;
        ow_move moves[ROOM];
        char written[ROOM];
        size_t count = 0;
        if (!has_result(entry,
                        ow_moves_parse(text(entry, "text"), axis, moves, ROOM, &count, NULL)))
            continue;
        assert_int_equal(count, cJSON_GetArraySize(ow_json_get(entry, "moves")));
        for (size_t i = 0; i < count; i++)
            assert_int_equal(moves[i], item(ow_json_get(entry, "moves"), (int)i));
        assert_int_equal(ow_moves_format(moves, count, axis, written, ROOM, &count), OW_OK);
        assert_string_equal(written, text(entry, "canonical"));
    }
}

TEST(paths_are_made_from_points)
{
    for (const cJSON *entry = first_of(vectors, "points"); entry; entry = entry->next) {
        ow_cell cells[ROOM];
        ow_move moves[ROOM];
        size_t count = 0;
        for (const cJSON *cell = ow_json_get(entry, "cells")->child; cell; cell = cell->next)
            cells[count++] = (ow_cell){(int32_t)item(cell, 0), (int32_t)item(cell, 1)};
        ow_path path;
        if (!has_result(entry, ow_path_from_cells(cells, count, &path, moves, ROOM, &count, NULL)))
            continue;
        message got;
        assert_int_equal(ow_path_encode(&path, got.bytes, ROOM, &got.size), OW_OK);
        assert_message(&got, entry, "bytes");
    }
}

static void check_world(const cJSON *entry, const ow_geometry *geometry)
{
    for (const cJSON *sample = first_of(entry, "to_world"); sample; sample = sample->next) {
        ow_position at =
            ow_cell_to_world(geometry, OW_ANCHOR_CENTER, real(sample, 0) / OW_CELL_LENGTH,
                             real(sample, 1) / OW_CELL_LENGTH);
        if (at.x != real(sample, 2) || at.y != real(sample, 3))
            FAIL("%s: %.17g, %.17g", text(entry, "name"), at.x, at.y);
    }
    for (const cJSON *sample = first_of(entry, "to_cell"); sample; sample = sample->next) {
        ow_cell cell = {0};
        ow_status status = ow_world_to_cell(
            geometry, (ow_position){real(sample, 0), real(sample, 1)}, &cell, NULL);
        bool has_cell = cJSON_GetArraySize(sample) == 4;
        assert_int_equal(status, has_cell ? OW_OK : OW_INVALID);
        if (has_cell && (cell.x != item(sample, 2) || cell.y != item(sample, 3)))
            FAIL("%s: %d,%d", text(entry, "name"), cell.x, cell.y);
    }
}

TEST(positions_go_to_the_world_and_back)
{
    for (const cJSON *entry = first_of(vectors, "worlds"); entry; entry = entry->next) {
        const cJSON *g = ow_json_get(entry, "geometry");
        check_world(entry, &(ow_geometry){ow_json_get(g, "tile_width")->valuedouble,
                                          ow_json_get(g, "tile_height")->valuedouble,
                                          ow_json_get(g, "origin_x")->valuedouble,
                                          ow_json_get(g, "origin_y")->valuedouble,
                                          .isometric = cJSON_IsTrue(ow_json_get(g, "isometric")),
                                          (ow_grid)number(g, "grid")});
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(moves_are_read_and_written),
        cmocka_unit_test(paths_are_made_from_points),
        cmocka_unit_test(positions_go_to_the_world_and_back),
    };
    vectors = load_json("tests/vectors/conversions.json");
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    cJSON_Delete(vectors);
    return failed;
}
