/* The HTTP routes for editors: art, map files, refusals, uploads and pasted paths. */
#include "support/check.h"
#include "support/http.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define TMX "<map orientation=\"orthogonal\" tilewidth=\"8\" tileheight=\"8\" "
#define BOX "<object x=\"0\" y=\"0\" width=\"8\" height=\"8\"/>"
#define OTHER_BOX "<object x=\"8\" y=\"0\" width=\"8\" height=\"8\"/>"
#define IN_DOUBT                                                        \
    TMX "width=\"4\" height=\"2\"><objectgroup name=\"Collision\">" BOX \
        "</objectgroup><objectgroup name=\"Walls\">" OTHER_BOX "</objectgroup></map>"

TEST(art_is_given_for_a_served_map_and_nothing_else)
{
    server s = start_server("maps" WITH_HTTP);
    http_reply got = http_get(&s, "/v1/maps/town/art");
    assert_page(got, 200, "{\"projection\":[16,0,0,16,0,0],\"png\":\"iVBORw0KGgo");
    assert_contains(got.headers, "Octway-Map-Hash: ");
    assert_page(http_get(&s, "/v1/maps/village/inn/art"), 200, "\"png\"");
    assert_page(http_get(&s, "/v1/maps/harbour/Quay/art"), 200, "{");
    assert_string_equal(http_get(&s, "/v1/maps/yard/art").body, "{}\n");

    const char *others[] = {"town_tiles",          "town_tiles.png",  "town.tmx",
                            "..%2Fdocs%2Fconsole", "village/../town", "octway"};
    for (size_t i = 0; i < 2 * OW_COUNT(others); i++) {
        char target[80];
        snprintf(target, sizeof target, "/v1/maps/%s/%s", others[i / 2], i % 2 ? "art" : "file");
        assert_page(http_get(&s, target), 404, "no map is called");
    }
    stop_server(&s);
}

TEST(a_map_is_given_in_the_lossless_format_and_read_back)
{
    server s = start_server("maps" WITH_HTTP);
    ow_buffer file = {0};
    ow_buffer_print(&file, "%s", octway("map convert maps/village/street.tmx --to octway").out);
    const char *text = ow_buffer_text(&file);
    assert_string_equal(http_get(&s, "/v1/maps/village/street/file").body, text);
    assert_string_equal(http_post(&s, "/v1/read_map?file=street.json", text).body, text);
    ow_buffer_free(&file);
    stop_server(&s);
}

TEST(an_upload_is_read_alone_and_within_limits)
{
    write_scratch("private.tsx", "<tileset name=\"private\" tilewidth=\"8\" tileheight=\"8\"/>");
    server s = start_server("maps" WITH_HTTP);
    assert_page(http_post(&s, "/v1/read_map?file=a.csv", "0,1\n0,0\n"), 200, "[0,1]");
    assert_page(http_post(&s, "/v1/read_map", "0,1\n0,0\n"), 400, "file: give the name");
    assert_page(http_post(&s, "/v1/read_map?file=a.tmx", IN_DOUBT), 400, "also=layer:Walls");
    assert_page(http_post(&s, "/v1/read_map?file=a.tmx", IN_DOUBT), 400, "BAD_REQUEST");
    assert_page(http_post(&s, "/v1/read_map?file=a.tmx&set=y%3Ddown+also%3DWalls", IN_DOUBT), 200,
                "[1,1,0,0]");
    assert_page(http_post(&s, "/v1/read_map?file=a.tmx", TMX "width=\"4096\" height=\"4096\"/>"),
                413, "2^22 cells");

    /* The refusal is the same whether or not the server has such a file. */
    const char *tilesets[] = {"private.tsx", "absent.tsx"};
    for (size_t i = 0; i < OW_COUNT(tilesets); i++) {
        char body[1024];
        snprintf(body, sizeof body,
                 TMX "width=\"1\" height=\"1\"><tileset firstgid=\"1\" source=\"%.500s\"/><layer>"
                     "<data encoding=\"csv\">1</data></layer></map>",
                 scratch(tilesets[i]).text);
        assert_page(http_post(&s, "/v1/read_map?file=a.tmx", body), 400, "is read alone");
    }
    assert_page(http_post(&s, "/v1/read_map?file=maps/a.yaml",
                          "image: town_tiles.png\nresolution: 1\norigin: [0, 0, 0]\nnegate: 0\n"
                          "occupied_thresh: 0.65\nfree_thresh: 0.196\n"),
                400, "is read alone");
    stop_server(&s);
}

static bool report_has(const server *s, const char *part)
{
    return strstr(http_get(s, "/v1/files").body, part);
}

TEST(refused_files_are_reported_until_they_are_mended)
{
    write_scratch("served/field.csv", "0,1\n0,0\n");
    server s = start_server("@/served --reload-ms 20" WITH_HTTP);
    require(report_has(&s, "\"refused\":[],\"refusedCount\":0"));

    write_scratch("served/field.csv", "0,1\n0\n");
    wait_until(report_has(&s, "{\"name\":\"field\",\"message\":"));
    require(report_has(&s, "\"served\":true"));
    write_scratch("served/yard.tmx", IN_DOUBT);
    wait_until(report_has(&s, "{\"files\":\"./yard.tmx\",\"also\":\"layer:Walls\"}"));
    require(report_has(&s, "\"served\":false") && report_has(&s, "\"refusedCount\":2"));

    write_scratch("served/field.csv", "0,1\n0,0\n");
    require(!unlink(scratch("served/yard.tmx").text));
    wait_until(report_has(&s, "\"refusedCount\":0"));
    stop_server(&s);
}

TEST(the_stamp_changes_when_a_folder_is_renamed)
{
    write_scratch("served/village/field.csv", "0,1\n0,0\n");
    server s = start_server("@/served --reload-ms 20" WITH_HTTP);
    char before[100];
    snprintf(before, sizeof before, "%s", http_get(&s, "/v1/files").body);
    require(!rename(scratch("served/village").text, scratch("served/hamlet").text));
    wait_until(!report_has(&s, before));
    stop_server(&s);
}

TEST(a_pasted_path_is_read_as_path_check_reads_it)
{
    const char *texts[] = {
        "CgASBQgJCDESGgQIEhASIAs",
        "CgASBQgJ",
        "{\"start\": [1,1], \"path\": {\"moves\": \"e; E2 n\",}} // a comment",
        "{\"start\": [1,1], \"path\": {\"moves\": \"E2\", \"cost\": \"dear\"}}",
        "{\"start\": [1,1], \"grid\": {\"tile_size\": -1}, \"path\": {\"moves\": \"E2\"}}",
        "{\"start\": [1,1], \"path\": {\"moves\": \"E2\"}, \"request\": {\"agnet\": {}}}",
        "{\"unit\": \"orc\", \"walk\": {\"path\": {\"start\": {}, \"goal\": {}}}}",
        "{\n\"start\": [1,1],\n",
    };
    server s = start_server("maps" WITH_HTTP);
    size_t accepted = 0;
    for (size_t i = 0; i < OW_COUNT(texts); i++) {
        write_scratch("pasted", texts[i]);
        bool is_read = !*octway("path check @/pasted --map maps/yard.json").err;
        assert_page(http_post(&s, "/v1/read_path", texts[i]), is_read ? 200 : 400,
                    is_read ? "\"path\":{" : "\"error\"");
        accepted += is_read;
    }
    assert_int_equal(accepted, 3);
    assert_page(http_post(&s, "/v1/read_path", "path map=\"yard\" start=1,1"), 400, "request:");
    stop_server(&s);
}

TEST(a_log_entry_is_found_in_utf16)
{
    const char entry[] = "path map=\"yard\" start=1,1";
    server s = start_server("maps" WITH_HTTP);
    ow_channel channel = http_open(&s);
    http_send(
        &channel,
        "POST /v1/read_path HTTP/1.1\r\nHost: localhost\r\nContent-Length: %zu\r\n\r\n\xff\xfe",
        2 + 2 * strlen(entry));
    for (const char *at = entry; *at; at++)
        http_send(&channel, "%c%c", *at, 0);
    assert_page(http_receive(&channel), 400, "request: there is none");
    ow_channel_close(&channel);
    stop_server(&s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(art_is_given_for_a_served_map_and_nothing_else),
        cmocka_unit_test(a_map_is_given_in_the_lossless_format_and_read_back),
        cmocka_unit_test(an_upload_is_read_alone_and_within_limits),
        cmocka_unit_test(refused_files_are_reported_until_they_are_mended),
        cmocka_unit_test(the_stamp_changes_when_a_folder_is_renamed),
        cmocka_unit_test(a_pasted_path_is_read_as_path_check_reads_it),
        cmocka_unit_test(a_log_entry_is_found_in_utf16),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
