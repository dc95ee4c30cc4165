/* The entries of --log-paths, and asking them again with "octway explain". */
#include "service/path_log/read.h"
#include "support/check.h"
#include "support/http.h"
#include "text/json.h"

#include <unistd.h>

/* Stops the server, and keeps its log as the scratch file "log". */
static const char *end_log(server *s)
{
    stop_server(s);
    ow_buffer log = read_log(s);
    const char *text = ow_arena_text(request_arena(), ow_buffer_text(&log));
    write_scratch("log", text);
    ow_buffer_free(&log);
    return text;
}

static size_t count_of(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

static void ask_at(const server *s, const char *command)
{
    assert_in_range(octway("%s --server %s", command, s->address).code, 0, 1);
}

static void assert_explained(int entry, const char *flags)
{
    unlink(scratch("case.json").text);
    outcome run = octway("explain @/log --entry %d %s --save @/case.json", entry, flags);
    assert_string_equal(run.err, "");
    assert_contains(run.out, "\nas logged: ");
    assert_int_equal(run.code, 0);
    assert_string_equal(octway("test @/case.json").out, "1 passed, 0 failed\n");
}

TEST(an_entry_shows_why_a_unit_did_not_arrive)
{
    server s = start_server("maps/yard.json --log-paths");
    ask_at(&s, "find yard 1,1 5,3 --nearest --patch 3,2:1 --occupied 3,1 --tag orc");
    ask_at(&s, "find yard 0,0 2,0 --patch 1,0,1,9:1");
    ask_at(&s, "check yard 2,3 E5");
    ask_at(&s, "check yard 2,2 E5");
    const char *log = end_log(&s);
    assert_contains(log, "start=1,1 goal=5,3 outcome=goal-blocked ");
    assert_contains(log, " end=5,2 tag=\"orc\" time=2");
    assert_contains(log, "\"occupied\":[3,1]");
    assert_contains(log, "  1 .S.@.4..\n  2 ...#.5..\n  3 ....#G#.\n");
    assert_contains(log, "outcome=unreachable ");
    assert_contains(log, "  0 S#G..\n");
    assert_contains(log, "check map=\"yard\" start=2,3 goal=7,3 fault=blocked legal_steps=1 ");
    assert_contains(log, "  3 ..S1!##G..\n");
    assert_int_equal(count_of(log, "check map="), 1);
}

TEST(every_entry_of_either_format_is_asked_again_and_saved)
{
    static const char *const commands[] = {
        "find marsh 0,9 31,0",
        "find marsh 0,9 31,0 --patch 15,3,2,4:1 --occupied 1,9 --fewest-turns --paces",
        "find marsh 27,0 22,4 --tile W:1 --tile 0:blocked --corners ignore --diagonal 1.3",
        "find marsh 0,9 31,0 --movement any --tile W:2",
        "find marsh 0,9 30,0,2,2 --goal 9,9 --range 3 --line-of-sight --max-steps 2 --size 2",
        "find marsh 0,9 31,0 --max-cost 4.5 --nearest",
        "find marsh -9,9 31,0",
        "find marsh 0,9 0,9",
        "find marsh 0,9 2,9 --flee --range 5",
        "check marsh 0,9 N40",
        "check marsh 0,9 +3,+1 --movement four",
    };
    static const char *const formats[] = {
        "maps/marsh.map --log-paths --set y=up",
        "maps/marsh.map --log-paths --set y=up --log-format json"};
    for (size_t format = 0; format < OW_COUNT(formats); format++) {
        server s = start_server(formats[format]);
        for (size_t i = 0; i < OW_COUNT(commands); i++)
            ask_at(&s, commands[i]);
        end_log(&s);
        for (size_t i = 0; i < OW_COUNT(commands); i++)
            assert_explained((int)i + 1, "--map maps/marsh.map --set y=up");
        assert_contains(octway("explain @/log").err, "it holds 11 entries\n  try --entry 11");
    }
}

TEST(the_servers_own_settings_and_shared_searches_are_repeated)
{
    server s = start_server("maps/dungeon.lua --log-paths --algorithm dijkstra --nodes 120");
    ask_at(&s, "find dungeon 1,1 6,4 --start 2,4 --start 3,1 --start 1,3 --start 1,2");
    ask_at(&s, "find dungeon 1,1 22,10");
    assert_contains(end_log(&s), "outcome=node-limit");
    for (int entry = 1; entry <= 6; entry++)
        assert_explained(entry, "--map maps/dungeon.lua");

    s = start_server("maps/dungeon.lua --log-paths --nodes 1000");
    ask_at(&s, "find dungeon 1,1 0,0 --nearest");
    assert_contains(end_log(&s), "maxNodes");

    s = start_server("maps/dungeon.lua --log-paths --algorithm index");
    ask_at(&s, "find dungeon 1,1 12,3 --range 3");
    assert_contains(end_log(&s), "ALGORITHM_INDEX");
    assert_explained(1, "--map maps/dungeon.lua");
}

TEST(a_put_maps_index_is_built_again_for_its_agent)
{
    server s = start_server("maps/yard.json --log-paths");
    const char *hash =
        octway("map put maps/dungeon.lua --index --corners ignore --server %s", s.address).out;
    char find[128];
    snprintf(find, sizeof find, "find %.32s 1,1 22,10 --corners ignore --indexed --algorithm index",
             hash);
    ask_at(&s, find);
    end_log(&s);
    assert_contains(octway("explain @/log --map maps/dungeon.lua").out, "\nas logged: ");
}

TEST(a_malformed_path_and_a_requests_own_map_are_asked_again)
{
    server s = start_server("maps/yard.json --log-paths" WITH_HTTP);
    assert_page(http_post(&s, "/v1/check?tag=a%20b",
                          "{\"world\": {\"map\": \"yard\"}, \"paths\": [{}, {\"legs\": [1]}, "
                          "{\"moves\": [536870904], \"steps\": 67108863, \"goal\": {\"x\": "
                          "67108863}}]}"),
                200, "FAULT_MALFORMED");
    assert_page(http_post(&s, "/v1/find",
                          "{\"world\": {\"data\": {\"width\": 3, \"height\": 1, \"cells\": "
                          "\"AAEA\"}}, \"starts\": [{}], \"goals\": [{\"x\": 2}]}"),
                200, "UNREACHABLE");
    const char *log = end_log(&s);
    assert_contains(log, "fault=malformed legal_steps=0 tag=\"a b\"");
    assert_contains(log, "  0 S#G\n");
    assert_explained(1, "--map maps/yard.json");
    assert_explained(2, "--map maps/yard.json");
    assert_explained(3, "");
}

TEST(a_changed_map_is_told_unless_the_server_still_has_the_old_one)
{
    write_scratch("live/field.json", "[[0,0,0],[0,0,0]]");
    server s = start_server("@/live --log-paths --reload-ms 5 --grace-ms 86400000");
    ask_at(&s, "find field 0,0 2,0");
    ask_at(&s, "check field 0,0 E3");
    await_log(&s, "check map=");
    ow_buffer log = read_log(&s);
    write_scratch("log", ow_buffer_text(&log));
    ow_buffer_free(&log);
    unlink(scratch("case.json").text);
    const char *save = "explain @/log --entry 2 --map @/live/field.json --save @/case.json";
    assert_int_equal(octway("%s", save).code, 0);
    assert_contains(octway("%s", save).err, "File exists");

    write_scratch("live/field.json", "[[0,1,0],[0,0,0]]");
    wait_until(strstr(octway("find field 0,0 2,0 --server %s", s.address).out, "cost 4"));
    assert_contains(octway("explain @/log --entry 1 --server %s", s.address).out, "as logged: ");
    stop_server(&s);

    outcome run = octway("explain @/log --entry 1 --map @/live/field.json");
    assert_contains(run.out, "note: it was asked on another version");
    assert_contains(run.out, "logged: found, cost 2.000000, E2\n");
    assert_contains(run.out, "now: found, cost 4.000000, S1,E2,N1\ny 0 x\n0 S#G\n");
    assert_int_equal(run.code, 1);
    assert_contains(octway("test @/case.json").out, "the fault differs");
    assert_int_equal(octway("test @/case.json --update").code, 0);
    assert_string_equal(octway("test @/case.json").out, "1 passed, 0 failed\n");
}

static const char *log_with(const char *arguments)
{
    server s = start_server(arguments);
    ask_at(&s, "find yard 0,0 1,0 --start 4,3 --tag orc");
    ask_at(&s, "find yard 0,0 4,3 --tag orc2");
    ask_at(&s, "check yard 0,0 W1 --tag elf");
    ask_at(&s, "find yard 0,0 1,0");
    return end_log(&s);
}

TEST(the_log_can_keep_to_tags_or_to_failures)
{
    assert_int_equal(count_of(log_with("maps/yard.json"), " map="), 0);
    assert_int_equal(count_of(log_with("maps/yard.json --log-paths"), " map="), 5);
    assert_int_equal(count_of(log_with("maps/yard.json --log-tag orc"), " map="), 2);
    assert_int_equal(count_of(log_with("maps/yard.json --log-tag orc --log-tag elf"), " map="), 3);
    assert_int_equal(count_of(log_with("maps/yard.json --log-failures"), " map="), 3);
    const char *log = log_with("maps/yard.json --log-failures --log-tag orc");
    assert_int_equal(count_of(log, " map="), 1);
    assert_contains(log, "outcome=start-blocked");
}

TEST(a_tag_has_a_limit_and_stays_text)
{
    static const char *const formats[] = {
        "maps/yard.json --log-paths --tag-bytes 30 --log-level debug" WITH_HTTP,
        "maps/yard.json --log-paths --tag-bytes 30 --log-level debug --log-format json" WITH_HTTP};
    for (size_t i = 0; i < OW_COUNT(formats); i++) {
        server s = start_server(formats[i]);
        ow_channel channel = connect_to(&s);
        request *asked = find_request(1, "yard", (ow_cell){0}, (ow_cell){2, 0});
        asked->tag = "\"\npath map=\"x\" \x1b[2J{%n\xff\\";
        assert_found(ask(&channel, asked));
        asked->tag = "123456789012345678901234567890\n";
        assert_error(ask(&channel, asked), OW_TOO_LARGE,
                     "tag: 31 is past the limit tag_bytes (30)");
        assert_page(http_get(&s, "/v1/info?tag=1234567890123456789012345678901"), 413, "tag_bytes");
        ow_channel_close(&channel);
        const char *log = end_log(&s);
        assert_contains(log, "\"\\\"\\npath map=\\\"x\\\" \\u001b[2J{%n\\ufffd\\\\\"");
        assert_contains(log, "refused a request tagged ");
        outcome run = octway("explain @/log --map maps/yard.json");
        assert_contains(run.out, "as logged");
        assert_null(strchr(run.out, '\x1b'));
    }
}

TEST(an_entry_says_what_was_cut)
{
    server s = start_server("maps/yard.json --log-paths --log-entry-bytes 64");
    ow_channel channel = connect_to(&s);
    ow_cell cells[300] = {0};
    ow_move moves[80];
    for (size_t i = 0; i < OW_COUNT(moves); i++)
        moves[i] = ow_move_make(i % 2 * 4, 1);
    ow_path path = {{4, 3}, .moves = moves, .move_count = OW_COUNT(moves)};
    assert_ok(ow_path_complete(&path, &error));
    ow_find crowded = {
        {.occupied = cells, .occupied_count = 40}, .starts = cells, 1, &(ow_goal){3}, 1};
    ow_find many = {.starts = cells, OW_COUNT(cells), &(ow_goal){3}, 1};
    request *requests[] = {
        ow_request_find(request_arena(), "yard", &crowded),
        ow_request_check(request_arena(), "yard", &(ow_check){.paths = &path, 1}),
        ow_request_find(request_arena(), "yard", &many)};
    for (size_t i = 0; i < OW_COUNT(requests); i++) {
        requests[i]->id = 1;
        assert_int_equal(ask(&channel, requests[i])->result_case, requests[i]->operation_case);
    }
    ow_channel_close(&channel);
    const char *log = end_log(&s);
    assert_contains(log, " cut=request cost=3 points=4 corners=2 moves=E3\ncheck ");
    assert_int_equal(count_of(log, " cut=path "), 1);
    assert_int_equal(count_of(log, " cut=starts "), OW_COUNT(cells));
    assert_contains(octway("explain @/log --entry 1").err, "--log-entry-bytes");
    assert_contains(octway("explain @/log --entry 2").err, "--log-entry-bytes");
    assert_explained(3, "--map maps/yard.json");
}

#define FIELDS                                                                                \
    "map=\"yard\" start=0,0 goal=2,1 outcome=found algorithm=jps end=2,1 hash=1 y_axis=down " \
    "request={\"world\":{\"map\":\"yard\"},\"starts\":[{}],\"goals\":[{\"x\":2,\"y\":1}]} "   \
    "cost=2.5 "                                                                               \
    "moves=E1,SE1"
#define MEMBERS                                                                                 \
    "\"message\":\"path\",\"start\":\"0,0\",\"outcome\":\"found\",\"end\":\"2,1\",\"request\":" \
    "{\"world\":{},\"starts\":[{}],\"goals\":[{}]},\"cost\":2.5,\"moves\":\"E1,SE1\""

static ow_status read_logged(const char *text, size_t size, ow_logged *logged, ow_error *error)
{
    return ow_logged_read(text, size, 0, request_arena(), logged, error);
}

TEST(an_entry_is_read_however_it_was_collected)
{
    ow_buffer docker = {0};
    ow_buffer_print(&docker, "{\"log\":");
    ow_json_write_text(&docker, "path " FIELDS "\n");
    ow_buffer_print(&docker, ",\"stream\":\"stderr\"}\n{\"log\":\"  y 0 x\\n\"}\n");
    const char *const texts[] = {"\xef\xbb\xbf"
                                 "draining\r\npath " FIELDS "\r\n  y 0 x\r\n  0 S1.\r\n",
                                 "Jan 15 10:30:00 host octway[12]: path " FIELDS
                                 "\nJan 15 10:30:00 host octway[12]:   y 0 x",
                                 "{pod=\"a\"} \x1b[32mpath " FIELDS "\x1b[0m",
                                 "octway-1  | {" MEMBERS "}\n{\"message\":\"draining\"}\n",
                                 "{\n  " MEMBERS "\n}\n",
                                 ow_buffer_text(&docker)};
    for (size_t i = 0; i < OW_COUNT(texts); i++) {
        ow_logged logged;
        assert_ok(read_logged(texts[i], strlen(texts[i]), &logged, &error));
        assert_cell(logged.path.goal, 2, 1);
        assert_close(logged.cost, 2.5);
    }
    ow_buffer_free(&docker);
}

TEST(an_entry_that_is_cut_short_anywhere_is_refused)
{
    static const char *const texts[] = {"path " FIELDS, "{" MEMBERS "}"};
    for (size_t i = 0; i < OW_COUNT(texts); i++) {
        /* SE is as good as SE1. */
        for (size_t size = 0; size < strlen(texts[i]) - 1; size++)
            assert_int_not_equal(read_logged(texts[i], size, &(ow_logged){0}, NULL), OW_OK);
    }
    assert_refused(read_logged(texts[0], 120, &(ow_logged){0}, &error), OW_SYNTAX, "cut short");
}

TEST(an_entry_shows_hexagons_barriers_and_kept_walls)
{
    write_scratch("hive.json", "{\"format\": \"octway-map\", \"version\": 2, \"grid\": "
                               "\"hex-odd-rows\", \"tiles\": [[0,0,0],[0,1,0],[0,0,0]], "
                               "\"barriers\": [[0,1,16],[0,0,0],[0,0,0]]}");
    server s = start_server("@/hive.json --log-paths");
    ask_at(&s, "find hive 0,0 1,2 --barrier 0,0:E --patch 0,0,3,3:0:keep-blocked");
    ask_at(&s, "check hive 0,0 SE1");
    const char *log = end_log(&s);
    assert_contains(log, "points=3 corners=2 moves=S1,SE1\n  y 0 x\n  0 S < . | .\n  \n"
                         "  1   1   #   .\n  \n  2 .   G   .\n");
    assert_contains(log, "fault=direction");
    assert_explained(1, "--map @/hive.json");
    assert_explained(2, "--map @/hive.json");
    assert_contains(octway("explain @/log --entry 1 --map @/hive.json").out, "\n0 S < . | .\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_entry_shows_why_a_unit_did_not_arrive),
        cmocka_unit_test(every_entry_of_either_format_is_asked_again_and_saved),
        cmocka_unit_test(the_servers_own_settings_and_shared_searches_are_repeated),
        cmocka_unit_test(a_put_maps_index_is_built_again_for_its_agent),
        cmocka_unit_test(a_malformed_path_and_a_requests_own_map_are_asked_again),
        cmocka_unit_test(a_changed_map_is_told_unless_the_server_still_has_the_old_one),
        cmocka_unit_test(the_log_can_keep_to_tags_or_to_failures),
        cmocka_unit_test(a_tag_has_a_limit_and_stays_text),
        cmocka_unit_test(an_entry_says_what_was_cut),
        cmocka_unit_test(an_entry_is_read_however_it_was_collected),
        cmocka_unit_test(an_entry_that_is_cut_short_anywhere_is_refused),
        cmocka_unit_test(an_entry_shows_hexagons_barriers_and_kept_walls),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
