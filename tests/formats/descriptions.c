/* Path descriptions: the library's reader and writer, and the commands that use them. */
#include "support/check.h"
#include "support/server.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static const char EXAMPLE[] =
    "{\"meta\": {\"algorithm\": \"astar\", \"version\": 1},\n"
    " \"grid\": {\"cols\": 10, \"rows\": 10, \"tile_size\": 1.0, \"origin\": [0, 0]},\n"
    " \"start\": [0, 0], \"goal\": [9, 9],\n"
    " \"path\": {\"point_count\": 12,\n"
    "   \"points\": [[0,0],[1,0],[2,1],[3,1],[4,2],[5,3],[6,4],[7,5],[8,6],[9,7],[9,8],[9,9]],\n"
    "   \"moves\": \"E1,NE1,E1,NE6,N2\"}}";

/* Lasts until the next call, and may be given its own result. */
static const char *replaced(const char *text, const char *old, const char *new)
{
    static char result[4096];
    char made[sizeof result];
    const char *at = strstr(text, old);
    require(at);
    snprintf(made, sizeof made, "%.*s%s%s", (int)(at - text), text, new, at + strlen(old));
    return memcpy(result, made, sizeof made);
}

static ow_status read_text(const char *text, ow_error *error)
{
    ow_description *d = NULL;
    ow_status status = ow_description_read(text, strlen(text), &d, error);
    ow_description_free(d);
    return status;
}

static const char *converted(const char *text, const char *flags)
{
    write_scratch("path.json", text);
    outcome run = octway("path convert @/path.json --to %s", flags);
    assert_string_equal(run.err, "");
    return run.out;
}

TEST(the_example_checks_and_shows_its_zigzag)
{
    write_scratch("path.json", EXAMPLE);
    outcome run = octway("path check @/path.json");
    assert_string_equal(run.out, "consistent: 12 points, 6 corners, from 0,0 to 9,9\n"
                                 "zigzag: steps 1 to 9, from 0,0 to 9,7, turn 3 times\n");
    assert_int_equal(run.code, 0);
    write_scratch("path.json", "{\"start\":[0,0],\"path\":{\"moves\":\"E5,N5,E5,N5,W1,N1\"}}");
    assert_string_equal(octway("path check @/path.json").out,
                        "consistent: 23 points, 7 corners, from 0,0 to 9,11\n");
}

TEST(the_example_converts_to_every_form)
{
    assert_string_equal(converted(EXAMPLE, "moves"), "E1,NE1,E1,NE6,N2\n");
    assert_string_equal(converted(EXAMPLE, "corners"), "[[0,0],[1,0],[2,1],[3,1],[9,7],[9,9]]\n");
    assert_contains(converted(EXAMPLE, "points"), "[[0,0],[1,0],[2,1],[3,1],[4,2],[5,3],");
    assert_contains(converted(EXAMPLE, "world"), "[[0.5,0.5],[1.5,0.5],[2.5,1.5],");
    assert_string_equal(converted(EXAMPLE, "commands --heading 90"),
                        "turn -90\nforward 1\nturn 45\nforward 1.414214\nturn -45\nforward 1\n"
                        "turn 45\nforward 8.485281\nturn 45\nforward 2\n");
    assert_contains(converted(EXAMPLE, "picture"), "2 ....4.....\n1 ..23......\n0 S1........\n");
    assert_contains(converted(EXAMPLE, "description"),
                    "\"y_axis\": \"up\", \"anchor\": \"center\"");
    assert_string_equal(converted(EXAMPLE, "token"), "CgASBQgJCDESGgQIEhASIAs\n");
    assert_string_equal(converted(" CgASBQgJCDESGgQIEhASIAs=\r\n", "moves --y-axis up"),
                        "E1,NE1,E1,NE6,N2\n");
}

TEST(a_description_that_disagrees_with_itself_is_refused_with_the_cause)
{
    static const char *const changes[][3] = {
        {"[9, 9]", "[9, 8]", "goal is 9,8, but the path ends at 9,9"},
        {"\"start\": [0, 0]", "\"start\": [1, 0]", "start is 1,0, but the path begins at 0,0"},
        {"12", "13", "point_count is 13, but the path has 12"},
        {"[4,2]", "[4,1]", "step 4: the moves lead to 4,2, but the points to 4,1"},
        {",[9,9]]", "]", "step 11: the moves take 11 steps, but the points take 10"},
        {"N2", "N1", "step 11: the moves take 10 steps, but the points take 11"},
        {"NE6", "UP6", "move 4"},
        {"\"rows\": 10", "\"rows\": 9", "step 11: 9,9 is off the grid of 10 x 9"},
        {"\"cols\"", "\"y_axis\": \"down\", \"cols\"", "step 2: the moves lead to 2,-1"},
    };
    for (size_t i = 0; i < OW_COUNT(changes); i++) {
        write_scratch("path.json", replaced(EXAMPLE, changes[i][0], changes[i][1]));
        outcome run = octway("path check @/path.json");
        assert_contains(run.err, changes[i][2]);
        assert_int_equal(run.code, 1);
        run = octway("path convert @/path.json --to moves");
        assert_string_equal(run.out, "");
        assert_int_equal(run.code, 2);
    }
    assert_refused(read_text(replaced(replaced(EXAMPLE, "moves", "x"), "[4,2]", "[5,2]"), &error),
                   OW_MALFORMED, "step 4, from 3,1 to 5,2, is not to an adjacent cell");
}

TEST(what_is_no_description_is_refused_by_its_field)
{
    static const char *const changes[][3] = {
        {"[4,2]", "[4.5,2]", "path.points[4]"},
        {"[4,2]", "[4,2,0]", "path.points[4]"},
        {"[9, 9]", "[9, 3000000000]", "goal: expected two whole numbers"},
        {"1.0", "0", "grid.tile_size"},
        {"1.0", "1e999", "grid.tile_size"},
        {"12", "-1", "path.point_count"},
        {"\"cols\"", "\"anchor\": \"top\", \"cols\"", "grid.anchor: expected center|corner"},
        {"\"goal\"", "\"goal\": [1, 1], \"goal\"", "goal: expected it only once"},
        {"\"path\"", "\"route\"", "path: expected points, moves or legs"},
    };
    for (size_t i = 0; i < OW_COUNT(changes); i++)
        assert_refused(read_text(replaced(EXAMPLE, changes[i][0], changes[i][1]), &error), OW_VALUE,
                       changes[i][2]);
    assert_refused(read_text(replaced(EXAMPLE, "1}", "3}"), &error), OW_UNSUPPORTED,
                   "meta.version is 3");
    assert_refused(read_text(replaced(EXAMPLE, "}}", "}} x"), &error), OW_SYNTAX, "line 6");
    assert_refused(read_text(replaced(EXAMPLE, "N2", "N2\\u0000,S9"), &error), OW_SYNTAX, "u0000");
    assert_refused(read_text(replaced(EXAMPLE, "N2", "N99999999999"), &error), OW_TOO_LARGE,
                   "steps");
    assert_refused(read_text(replaced(EXAMPLE, "1}", "3, /* later */ } // still JSON\n"), &error),
                   OW_UNSUPPORTED, "meta.version is 3");
    assert_refused(read_text("CgASBQgJCDES", &error), OW_MALFORMED, "as a token");
    assert_refused(read_text("", &error), OW_SYNTAX, "not JSON");
    assert_refused(read_text("{\"start\": [0, 0],,\n}", &error), OW_SYNTAX, "not JSON");
    assert_contains(octway("path check /dev/zero").err, "at most 16 MiB");
}

TEST(moves_that_fit_only_the_other_axis_say_so)
{
    assert_refused(
        read_text("{\"start\": [1,5], \"goal\": [4,7], \"path\": {\"moves\": \"SE2,E1\"}}", &error),
        OW_MALFORMED, "only if grid.y_axis is \"down\"");
}

TEST(a_walks_token_reads_as_its_description)
{
    assert_contains(converted("CgsKABIBUBoCCBQgChABKJBO", "description"), "\"speed\": 10000");
}

TEST(a_token_takes_its_grid_from_the_map_or_asks_for_one)
{
    static const char *const forms[] = {"moves", "world", "commands", "picture", "description"};
    write_scratch("town.json", octway("find maps/town.tmx 0,7 26,10 --json").out);
    write_scratch("token", octway("path convert @/town.json --to token").out);
    for (size_t i = 0; i < OW_COUNT(forms); i++) {
        const char *map = "--map maps/town.tmx";
        char *expected = strdup(octway("path convert @/town.json --to %s %s", forms[i], map).out);
        const char *got = octway("path convert @/token --to %s %s", forms[i], map).out;
        if (strcmp(forms[i], "description") != 0)
            assert_string_equal(got, expected);
        else
            assert_contains(got, "\"y_axis\": \"down\"");
        free(expected);
        outcome run = octway("path convert @/token --to %s", forms[i]);
        assert_contains(run.err, "try --map MAP, or --y-axis");
        assert_int_equal(run.code, 2);
    }
    assert_contains(octway("path convert @/token --to corners").out, "[26,10]]");
    assert_contains(octway("path convert @/town.json --y-axis up").err, "has its own");
}

TEST(a_line_of_an_export_reads_as_its_description)
{
    const char *line =
        "{\"unit\":\"orc\",\"walk\":{\"path\":{\"moves\":[17],\"goal\":{\"x\":2,"
        "\"y\":2},\"steps\":2},\"startTime\":\"9\",\"speed\":5},\"map\":\"yard\"}\r\n";
    assert_string_equal(converted(line, "moves --map maps/yard.json"), "SE2\n");
    assert_contains(converted(line, "description --y-axis down"), "\"start_time\": 9");
    assert_contains(octway("path check @/path.json --map maps/yard.json").out, "\nlegal: ");

    char lines[512];
    snprintf(lines, sizeof lines, "%s%s", line, line);
    write_scratch("path.json", lines);
    assert_contains(octway("path check @/path.json").err, "it holds several events");
    write_scratch("path.json", "{\"unit\":\"orc\",\"walk\":{\"sequence\":2}}");
    assert_contains(octway("path check @/path.json").err, "\"orc\" leaves, so it has no path");
    write_scratch("path.json", "{\"map\":\"\xff\",\"walk\":{\"path\":{}}}");
    assert_contains(octway("path check @/path.json").err, ": map: expected text in UTF-8");
    write_scratch("path.json", "{\"map_hash\":\"\xff\",\"walk\":{\"path\":{}}}");
    assert_contains(octway("path check @/path.json").err, ": map_hash: expected text in UTF-8");
}

TEST(a_description_may_be_written_loosely)
{
    const char *loose = "\xef\xbb\xbf{\"start\": [0.0, 0], \"note\": [1], \"goal\": null,\r\n"
                        "\"path\": {\"moves\": \"e; ne E1 NE5,ne n2\"}}\r\n";
    assert_string_equal(converted(loose, "moves"), "E1,NE1,E1,NE6,N2\n");
    assert_contains(converted(loose, "description"), "\"note\": [1]");
    assert_string_equal(converted("{\"path\": {\"points\": [[-1,0],[-1,1],[-1,2]]}}", "moves"),
                        "N2\n");
    assert_string_equal(converted("{\"path\": {\"points\": [[4,4]]}}", "corners"), "[[4,4]]\n");
}

TEST(world_positions_follow_the_descriptions_own_grid)
{
    const char *text = "{\"grid\": {\"tile_size\": [32, 16], \"origin\": [100, -8], \"y_axis\": "
                       "\"down\", \"anchor\": \"corner\"}, \"start\": [3, 4], "
                       "\"path\": {\"moves\": \"N1\"}}";
    assert_string_equal(converted(text, "world"), "[[196,56],[196,40]]\n");
    assert_string_equal(converted(text, "commands"), "turn 90\nforward 16\n");
    assert_string_equal(
        converted(replaced(text, "\"anchor\": \"corner\"", "\"isometric\": true"), "world"),
        "[[84,56],[100,48]]\n");
}

TEST(a_cells_position_lies_in_that_cell)
{
    for (int i = 0; i < 4000; i++) {
        ow_geometry grid = {0.1, 0.05, -7.3, 12.45, OW_Y_UP, i % 2};
        ow_cell cell = {i / 4 - 500, 300 - i / 4}, back;
        assert_ok(ow_world_to_cell(&grid, ow_cell_to_world(&grid, i / 2 % 2, cell.x, cell.y), &back,
                                   &error));
        assert_cell(back, cell.x, cell.y);
    }
    ow_cell cell;
    assert_ok(ow_world_to_cell(&(ow_geometry){0}, (ow_position){-0.25, 2.99}, &cell, &error));
    assert_cell(cell, -1, 2);
    assert_refused(ow_world_to_cell(&(ow_geometry){0}, (ow_position){NAN, 0}, &cell, &error),
                   OW_INVALID, "range");
}

TEST(what_is_written_reads_back_whole)
{
    ow_cell legs[] = {{7, 2}, {-3, 11}};
    ow_walk walk = {.sequence = UINT32_MAX, .start_time = 5000000000000001, .lead_y = -3};
    ow_description written = {{{5, 4}, {9, 17}, 2, .legs = legs, .leg_count = 2},
                              .geometry = {0.1 + 0.2, 2, 1e-7, -3},
                              .has_cost = true,
                              .cost = sqrt(53) + sqrt(130),
                              .map_name = "a \"k\xc3\xa9y\"\n\\",
                              .walk = &walk};
    char *text = NULL;
    ow_description *read = NULL;
    assert_ok(ow_description_write(&written, &text, &error));
    assert_ok(ow_description_read(text, strlen(text), &read, &error));
    assert_memory_equal(read->path.legs, legs, sizeof legs);
    require(read->geometry.tile_width == 0.1 + 0.2 && read->geometry.origin_x == 1e-7);
    require(read->geometry.y_axis == OW_Y_DOWN && read->cost == written.cost);
    assert_string_equal(read->map_name, written.map_name);
    assert_int_equal(read->walk->start_time, walk.start_time);
    assert_int_equal(ow_walk_at(read->walk, 0).y, 4 * OW_CELL_LENGTH - 3);
    assert_string_equal(converted(text, "moves"), "+7,+2;-3,+11\n");
    ow_description_free(read);
    free(text);
}

TEST(find_describes_a_path_that_is_legal_for_its_own_request)
{
    write_scratch("boat.json", octway("find maps/yard.json 1,4 8,4 --tile 1:1.25 --json").out);
    assert_contains(octway("path check @/boat.json --map maps/yard.json").out, "legal: cost 7.25");
    outcome run = octway("path check @/boat.json --map maps/yard.json --tile 1:blocked");
    assert_contains(run.out, "illegal: blocked; the legal part has cost 2.000000, 2 of 7 steps");
    assert_int_equal(run.code, 1);
    assert_contains(octway("path convert @/boat.json --to picture --map maps/yard.json").out,
                    "3 ....###.........\n4 .S123456G");

    run = octway("find maps/yard.json 1,4 4,4 --start 2,2 --json");
    assert_contains(run.out, "\"outcome\": \"goal-blocked\"}\n,\n{");
    assert_int_equal(run.code, 1);
}

TEST(our_own_cases_pass)
{
    outcome run = octway("test tests/cases");
    assert_string_equal(run.out, "15 passed, 0 failed\n");
    assert_int_equal(run.code, 0);
}

static void assert_file_has(const char *name, const char *part, bool has)
{
    ow_buffer text = read_scratch(name);
    assert_int_equal(strstr(ow_buffer_text(&text), part) != NULL, has);
    ow_buffer_free(&text);
}

TEST(a_failing_case_draws_both_paths_and_can_be_updated)
{
    write_scratch("suite/field.json", "[[0,0,0,0],[0,0,0,0]]");
    write_scratch("suite/whole.json", octway("find @/suite/field.json 0,0 3,0 --json").out);
    write_scratch("suite/cost.json",
                  "{\"why\": 5000000000000001, \"map\": {\"file\": \"field.json\"},"
                  "\"start\": [0,0], \"goal\": [3,0], \"path\": {\"cost\": 3}}");
    assert_string_equal(octway("test @/suite").out, "2 passed, 0 failed\n");

    write_scratch("suite/field.json", "[[0,1,0,0],[0,0,0,0]]");
    outcome run = octway("test @/suite");
    assert_contains(run.out, "whole.json: the cost differs, and the map has changed\n"
                             "expected: found, cost 3.000000, E3\ny 0 x\n0 S12G\n1 ....\n"
                             "got: found, cost 4.414214, S1,E2,NE1\ny 0 x\n0 S#.G\n1 123.\n");
    assert_contains(run.out, "0 passed, 2 failed\n");
    assert_int_equal(run.code, 1);

    assert_contains(octway("test @/suite --update").out, "0 passed, 0 failed, 2 updated\n");
    assert_string_equal(octway("test @/suite").out, "2 passed, 0 failed\n");
    assert_file_has("suite/whole.json", "S1,E2,NE1", true);
    assert_file_has("suite/cost.json", "moves", false);
    assert_file_has("suite/cost.json", "\"why\": 5000000000000001", true);
}

TEST(a_case_that_is_new_or_broken_never_passes)
{
    const char *fresh = "{\"start\": [1,5], \"goal\": [4,5], \"request\": {\"nearest\": true}}";
    write_scratch("new/case.json", fresh);
    assert_contains(octway("test @/new").err, "it has no map.file\n  try --map");
    assert_contains(octway("test @/new --map maps/yard.json").out, "it expects nothing yet");
    assert_int_equal(octway("test @/new --map maps/yard.json --update").code, 0);
    assert_int_equal(octway("test @/new --map maps/yard.json").code, 0);
    assert_file_has("new/case.json", "\"outcome\": \"goal-blocked\"", true);

    write_scratch("new/cut.json", "{\"start\": [1,");
    write_scratch("new/typo.json", replaced(fresh, "nearest", "nearst"));
    outcome run = octway("test @/new --map maps/yard.json --update");
    assert_contains(run.err, "cut.json: line 1");
    assert_contains(run.err, "\"nearst\" is not a field of Find");
    assert_contains(run.out, "1 passed, 2 failed");
    assert_int_equal(run.code, 2);
}

TEST(a_case_from_a_server_passes_there_and_here)
{
    server s = start_server("maps");
    write_scratch("served.json", octway("find yard 1,5 12,4 --json --server %s", s.address).out);
    assert_int_equal(octway("test @/served.json --server %s", s.address).code, 0);
    assert_int_equal(octway("test @/served.json --map maps/yard.json").code, 0);
    stop_server(&s);
}

TEST(the_server_logs_each_path_with_its_picture)
{
    server s = start_server("maps/yard.json --log-paths");
    assert_int_equal(octway("find yard 0,0 2,0 --patch 1,0:1 --server %s", s.address).code, 0);
    stop_server(&s);
    ow_buffer log = read_log(&s);
    assert_contains(ow_buffer_text(&log), "path map=\"yard\" start=0,0 goal=2,0 outcome=found ");
    assert_contains(ow_buffer_text(&log), " cost=4 points=5 corners=4 moves=S1,E2,N1\n"
                                          "  y 0 x\n  0 S#G..\n  1 123..\n  2 .....\n  3 ....#\n");
    ow_buffer_free(&log);
}

TEST(a_log_that_nobody_reads_holds_nothing_up)
{
    server s = start_server("maps/yard.json");
    stop_server(&s);
    require(!mkfifo(scratch("stuck.err").text, 0600));
    int unread = open(scratch("stuck.err").text, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    char line[256];
    snprintf(line, sizeof line, "serve maps/yard.json --log-paths --listen %s", s.address);
    s.process = start_octway("stuck", line);

    ow_client *client = NULL;
    ow_find find = {.starts = &(ow_cell){1, 5}, 1, &(ow_goal){12, 4}, 1};
    assert_ok(ow_client_create(
        &(ow_client_options){(const char *[]){s.address}, 1, NULL, PATIENCE_MS}, &client, &error));
    for (int i = 0; i < 60000; i++)
        assert_ok(ow_client_send(client, &(ow_client_request){"yard", .find = &find}, &error));
    while (ow_client_pending(client))
        assert_int_equal(ow_client_receive(client, PATIENCE_MS)->status, OW_OK);
    ow_client_destroy(client);
    stop_server(&s);
    close(unread);
}

/* Four steps in a line, and then four that zigzag due south. */
static const char HEXAGONS[] =
    "{\"grid\": {\"tile_size\": [8, 6], \"y_axis\": \"down\", \"tiling\": \"hex-odd-rows\"},\n"
    " \"start\": [0, 0], \"path\": {\"moves\": \"S1,SE1,S1,SE1,E1,S4\"}}";

TEST(a_path_on_hexagons_turns_where_it_does_in_the_world)
{
    assert_string_equal(converted(HEXAGONS, "corners"),
                        "[[0,0],[2,4],[3,4],[3,5],[3,6],[3,7],[3,8]]\n");
    assert_contains(converted(HEXAGONS, "world"), "[[4,3],[8,9],[12,15],[16,21],[20,27],[28,27],");
    assert_contains(converted(HEXAGONS, "commands"),
                    "turn -56.309932\nforward 28.84441\nturn 56.309932\nforward 8\n");
    assert_contains(converted(HEXAGONS, "picture"), "0 S . . .\n1  1 . . .\n2 . 2 . .\n");
    assert_string_equal(octway("path check @/path.json").out,
                        "consistent: 10 points, 7 corners, from 0,0 to 3,8\n"
                        "zigzag: steps 6 to 9, from 3,4 to 3,8, turn 3 times\n");
    const char *due_south = replaced(HEXAGONS, "S1,SE1,S1,SE1,E1,S4", "S3");
    assert_contains(converted(due_south, "commands"), "turn 67.380135\nforward 7.211103\n");
}

TEST(only_hexagons_need_the_second_version)
{
    assert_contains(converted(EXAMPLE, "description"), "\"version\": 1}");
    assert_null(strstr(converted(EXAMPLE, "description"), "tiling"));
    for (ow_grid grid = OW_GRID_HEX_ODD_ROWS; grid <= OW_GRID_HEX_EVEN_COLUMNS; grid++) {
        char *text = NULL;
        ow_description *read = NULL;
        assert_ok(ow_description_write(&(ow_description){.geometry.grid = grid}, &text, &error));
        assert_contains(text, "\"version\": 2}");
        assert_ok(ow_description_read(text, strlen(text), &read, &error));
        assert_int_equal(read->geometry.grid, grid);
        ow_description_free(read);
        free(text);
    }
}

TEST(what_hexagons_do_not_have_is_refused)
{
    assert_refused(read_text(replaced(HEXAGONS, "odd-rows", "even-rows"), &error), OW_MALFORMED,
                   "step 2: the hexagons 0,1 and 1,2 share no side");
    assert_refused(read_text(replaced(HEXAGONS, "odd-rows", "odd"), &error), OW_VALUE,
                   "grid.tiling: expected a grid");
    assert_refused(
        read_text(replaced(HEXAGONS, "\"y_axis", "\"isometric\": true, \"y_axis"), &error),
        OW_VALUE, "grid.isometric: expected false on hexagons");
    assert_refused(read_text(replaced(HEXAGONS, "\"moves\"", "\"legs\": [[3, 1]], \"x\""), &error),
                   OW_MALFORMED, "a path on hexagons has only steps");

    char *text = NULL;
    ow_description d = {{{0, 0}, {1, 1}, 1, &(ow_move){ow_move_make(1, 1)}, 1},
                        .geometry.grid = OW_GRID_HEX_ODD_ROWS};
    assert_refused(ow_description_write(&d, &text, &error), OW_MALFORMED, "share no side");
    d.geometry.grid = (ow_grid)(OW_GRID_HEX_EVEN_COLUMNS + 1);
    assert_refused(ow_description_write(&d, &text, &error), OW_INVALID, "the grid is unknown");
}

TEST(each_step_of_a_walk_on_hexagons_is_one_cell_long)
{
    const char *text = replaced(HEXAGONS, "\"start\"", "\"walk\": {\"speed\": 9}, \"start\"");
    ow_description *d = NULL;
    assert_ok(ow_description_read(text, strlen(text), &d, &error));
    assert_int_equal(ow_walk_length(d->walk), 9 * OW_CELL_LENGTH);
    ow_description_free(d);
    write_scratch("path.json", replaced(text, "\"speed\"", "\"diagonal\": 0, \"speed\""));
    assert_contains(octway("path check @/path.json").out, "note: walk.diagonal is not 1000000");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_example_checks_and_shows_its_zigzag),
        cmocka_unit_test(the_example_converts_to_every_form),
        cmocka_unit_test(a_description_that_disagrees_with_itself_is_refused_with_the_cause),
        cmocka_unit_test(what_is_no_description_is_refused_by_its_field),
        cmocka_unit_test(moves_that_fit_only_the_other_axis_say_so),
        cmocka_unit_test(a_walks_token_reads_as_its_description),
        cmocka_unit_test(a_token_takes_its_grid_from_the_map_or_asks_for_one),
        cmocka_unit_test(a_line_of_an_export_reads_as_its_description),
        cmocka_unit_test(a_description_may_be_written_loosely),
        cmocka_unit_test(world_positions_follow_the_descriptions_own_grid),
        cmocka_unit_test(a_cells_position_lies_in_that_cell),
        cmocka_unit_test(what_is_written_reads_back_whole),
        cmocka_unit_test(find_describes_a_path_that_is_legal_for_its_own_request),
        cmocka_unit_test(our_own_cases_pass),
        cmocka_unit_test(a_failing_case_draws_both_paths_and_can_be_updated),
        cmocka_unit_test(a_case_that_is_new_or_broken_never_passes),
        cmocka_unit_test(a_case_from_a_server_passes_there_and_here),
        cmocka_unit_test(the_server_logs_each_path_with_its_picture),
        cmocka_unit_test(a_log_that_nobody_reads_holds_nothing_up),
        cmocka_unit_test(a_path_on_hexagons_turns_where_it_does_in_the_world),
        cmocka_unit_test(only_hexagons_need_the_second_version),
        cmocka_unit_test(what_hexagons_do_not_have_is_refused),
        cmocka_unit_test(each_step_of_a_walk_on_hexagons_is_one_cell_long),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
