/* The manual's examples. Each indented line that begins "$ build/octway" is run, and must print
 * the indented lines that follow it. */
#include "platform/file.h"
#include "rpc/limits.h"
#include "support/check.h"
#include "support/http.h"
#include "text/encoding.h"

#define INDENT "    "
#define PROMPT INDENT "$ build/octway "
#define USUAL_ADDRESS "127.0.0.1:7411"

static size_t run_examples(const char *page)
{
    server s = start_server("maps");
    ow_buffer bytes = {0};
    assert_ok(ow_file_read(page, &bytes, &error));
    size_t count = 0;
    for (char *text = strstr(ow_buffer_text(&bytes), PROMPT); text; text = strstr(text, PROMPT)) {
        char *command = ow_text_next_line(&text) + strlen(PROMPT);
        ow_buffer expected = {0};
        while (!strncmp(text, INDENT, strlen(INDENT)) && text[strlen(INDENT)] != '$')
            ow_buffer_print(&expected, "%s\n", ow_text_next_line(&text) + strlen(INDENT));
        char *address = strstr(command, USUAL_ADDRESS);
        outcome run = address ? octway("%.*s%s%s", (int)(address - command), command, s.address,
                                       address + strlen(USUAL_ADDRESS))
                              : octway("%s", command);
        assert_string_equal(run.out, ow_buffer_text(&expected));
        ow_buffer_free(&expected);
        count++;
    }
    ow_buffer_free(&bytes);
    stop_server(&s);
    return count;
}

TEST(the_readme_is_true)
{
    assert_true(run_examples("README.md") >= 1);
}

TEST(the_recipes_are_true)
{
    assert_true(run_examples("docs/recipes.md") >= 8);
}

TEST(the_chase_recipe_does_not_reach_through_a_sealed_diagonal)
{
    ow_buffer page = {0};
    assert_ok(ow_file_read("docs/recipes.md", &page, &error));
    char *flags = strstr(strstr(ow_buffer_text(&page), "## Chase"), " --range ");
    write_scratch("sealed.txt", "..#..\n.#...\n#....\n");
    assert_string_equal(octway("find @/sealed.txt 1,0 2,1%s", ow_text_next_line(&flags)).out,
                        "no path: unreachable\n");
    ow_buffer_free(&page);
}

TEST(the_page_on_descriptions_is_true)
{
    assert_true(run_examples("docs/descriptions.md") >= 4);
}

TEST(every_command_and_limit_is_in_the_manual)
{
    ow_buffer man_page = {0}, protocol = {0};
    assert_ok(ow_file_read("docs/octway.1", &man_page, &error));
    assert_ok(ow_file_read("docs/protocol.md", &protocol, &error));
    char name[32], entry[64];
    size_t count = 0;
    for (const char *at = octway("--help").out; (at = strstr(at, "\n  ")); at++, count++) {
        require(sscanf(at, "%31s", name) == 1);
        snprintf(entry, sizeof entry, "\n.BI %s ", name);
        if (!strstr(ow_buffer_text(&man_page), entry))
            snprintf(entry, sizeof entry, "\n.BI \"%s ", name);
        assert_contains(ow_buffer_text(&man_page), entry);
    }
    require(count > 0);
    for (size_t i = 0; i < OW_LIMIT_COUNT; i++) {
        snprintf(entry, sizeof entry, "\n| `%s` |", ow_limit_table[i].name);
        assert_contains(ow_buffer_text(&protocol), entry);
    }
    ow_buffer_free(&man_page);
    ow_buffer_free(&protocol);
}

/* Starts an example that prints where to watch it. */
static server start_spectacle(const char *program, const char *name)
{
    server s = {start_program(program, name, "127.0.0.1:0")};
    snprintf(s.name, sizeof s.name, "%s", name);
    await_log(&s, "Open http://");
    ow_buffer log = read_log(&s);
    sscanf(strstr(ow_buffer_text(&log), "Open http://"), "Open http://%79[0-9.:]", s.http);
    ow_buffer_free(&log);
    return s;
}

static void assert_example_says(const char *program, const char *arguments, const char *part)
{
    assert_int_equal(wait_for_exit(start_program(program, "example", arguments)), 0);
    ow_buffer out = read_scratch("example.out");
    assert_contains(ow_buffer_text(&out), part);
    ow_buffer_free(&out);
}

TEST(the_robot_arrives)
{
    assert_example_says(built("examples/robot").text, "", "found after");
}

TEST(the_example_records_a_crowd)
{
    server s = start_spectacle("examples/sync/live", "live");
    const char *last = "{\"match\": \"demo\", \"afterUnit\": \"villager199\"}";
    wait_until(strstr(http_post(&s, "/v1/snapshot", last).body, "\"sequence\""));
    assert_page(http_post(&s, "/v1/snapshot", last), 200, "villager200");
    stop_server(&s);
}

TEST(the_player_who_reconnects_stands_where_the_server_says)
{
    assert_example_says("examples/sync/run", "", "in step\n");
    assert_example_says("examples/sync/run", "--lag 200", "in step\n");
}

TEST(the_example_records_two_armies)
{
    server s = start_spectacle("examples/armies/run", "armies");
    const char *last = "{\"match\": \"armies\", \"afterUnit\": \"red38\"}";
    wait_until(strstr(http_post(&s, "/v1/snapshot", last).body, "\"moves\""));
    stop_server(&s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_readme_is_true),
        cmocka_unit_test(the_recipes_are_true),
        cmocka_unit_test(the_chase_recipe_does_not_reach_through_a_sealed_diagonal),
        cmocka_unit_test(the_page_on_descriptions_is_true),
        cmocka_unit_test(every_command_and_limit_is_in_the_manual),
        cmocka_unit_test(the_robot_arrives),
        cmocka_unit_test(the_example_records_a_crowd),
        cmocka_unit_test(the_player_who_reconnects_stands_where_the_server_says),
        cmocka_unit_test(the_example_records_two_armies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
