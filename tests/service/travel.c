/* Barriers, hexagons, links and Travel through a real server. */
#include "support/check.h"
#include "support/http.h"

/* A corridor of six cells, with a wall at its east end and these objects. It is saved by renaming.
 */
static void write_room(const char *file, const char *objects)
{
    char text[1024];
    snprintf(text, sizeof text,
             "<map orientation='orthogonal' width='7' height='1' tilewidth='8' tileheight='8'>"
             "<layer name='Walls' width='7' height='1'><data encoding='csv'>0,0,0,0,0,0,1</data>"
             "</layer><objectgroup>%s</objectgroup></map>",
             objects);
    char saving[64];
    snprintf(saving, sizeof saving, "%s.saving", file);
    require(!rename(write_scratch(saving, text).text, scratch(file).text));
}

#define PLACE(name, x) "<object name='" name "' x='" #x "' y='0' width='8' height='8'>"
#define WARP(name, x, map, place)                                                            \
    PLACE(name, x)                                                                           \
    "<properties><property name='map' value='" map "'/><property name='place' value='" place \
    "'/></properties></object>"

static ow_client *client_of(const server *s)
{
    ow_client *client = NULL;
    assert_ok(ow_client_create(
        &(ow_client_options){(const char *[]){s->address}, 1, NULL, PATIENCE_MS}, &client, &error));
    return client;
}

static const ow_client_reply *call(ow_client *client, ow_client_request asked)
{
    const ow_client_reply *reply = NULL;
    assert_ok(ow_client_call(client, &asked, &reply, &error));
    return reply;
}

static ow_itinerary travel(ow_client *client, ow_travel asked)
{
    return call(client, (ow_client_request){.travel = &asked})->itinerary;
}

static const ow_served_map *get_map(ow_client *client, const char *name)
{
    return call(client, (ow_client_request){name, .get_map = &(ow_world){0}})->maps;
}

static size_t times_logged(const server *s, const char *part)
{
    ow_buffer log = read_log(s);
    size_t count = 0;
    for (const char *at = ow_buffer_text(&log); (at = strstr(at, part)); at++)
        count++;
    ow_buffer_free(&log);
    return count;
}

static const ow_travel UPSTAIRS = {.from_map = "hall", {0, 0}, "loft", {5, 0}};

TEST(a_reload_of_one_map_moves_the_links_into_it)
{
    write_room("inn/hall.tmx",
               WARP("stairs", 16, "loft", "landing") WARP("hatch", 32, "cellar", "ladder"));
    write_room("inn/loft.tmx", PLACE("landing", 0) "</object>");
    server s = start_server("@/inn --reload-ms 5" WITH_HTTP);
    ow_client *client = client_of(&s);
    ow_itinerary way = travel(client, UPSTAIRS);
    require(way.outcome == OW_FOUND && way.stage_count == 2);
    assert_close(way.cost, 7);
    assert_string_equal(way.stages[0].link->name, "stairs");
    assert_string_equal(way.stages[1].map, "loft");
    assert_page(http_post(&s, "/v1/travel", "{\"fromMap\": \"hall\", \"toMap\": \"loft\"}"), 200,
                "\"stairs\"");
    assert_true(metric(http_get(&s, "/metrics").body, "octway_atlas_bytes") > 0);
    const char *before = ow_arena_text(request_arena(), get_map(client, "hall")->revision);

    write_room("inn/loft.tmx", PLACE("landing", 32) "</object>");
    wait_until(travel(client, UPSTAIRS).cost == 3);
    const ow_served_map *hall = get_map(client, "hall");
    assert_int_equal(hall->link_count, 1);
    assert_cell(hall->links->to, 4, 0);
    assert_string_not_equal(hall->revision, before);
    const char *after = ow_arena_text(request_arena(), hall->revision);
    assert_string_equal(call(client, (ow_client_request){.list_maps = true})->maps->revision,
                        after);

    write_room("inn/cellar.tmx", PLACE("ladder", 0) "</object>");
    wait_until(get_map(client, "hall")->link_count == 2);
    require(!remove(scratch("inn/loft.tmx").text));
    wait_until(times_logged(
        &s, "hall: the link \"stairs\" at 2,0 leads to \"loft\", and there is no such map"));
    assert_int_equal(times_logged(&s, "the link \"hatch\""), 1);
    ow_client_destroy(client);
    stop_server(&s);
}

/* The landing and the way on lie at the same end of the middle map, whichever that is. */
TEST(a_travel_sees_one_version_of_each_map)
{
    static const char *const versions[] = {WARP("landing", 0, "last", "landing"),
                                           WARP("landing", 40, "last", "landing")};
    write_room("tower/first.tmx", WARP("up", 0, "middle", "landing"));
    write_room("tower/middle.tmx", versions[0]);
    write_room("tower/last.tmx", PLACE("landing", 0) "</object>");
    server s = start_server("@/tower --reload-ms 1 --inline-nodes 0");
    ow_client *client = client_of(&s);
    for (int round = 1; round <= 20; round++) {
        write_room("tower/middle.tmx", versions[round % 2]);
        int32_t end = -1;
        for (uint64_t until_ns = patience(); end != round % 2 * 5;) {
            ow_itinerary way = travel(client, (ow_travel){.from_map = "first", .to_map = "last"});
            require(way.stage_count == 3 && way.cost == 0 && ow_now_ns() < until_ns);
            end = way.stages[1].route.path.start.x;
        }
    }
    ow_client_destroy(client);
    stop_server(&s);
}

TEST(a_client_puts_again_each_map_that_a_travel_lacks)
{
    server s = start_server("maps/yard.json");
    ow_client *client = client_of(&s);
    ow_map_data maps[] = {{3, 1, (uint8_t[3]){0}, .barriers = (uint8_t[3]){0, 0, 1 << 4}},
                          {2, 2, (uint8_t[4]){0}, .geometry.grid = OW_GRID_HEX_EVEN_ROWS}};
    ow_named_world worlds[] = {{"ledge"}, {"hexagons"}};
    for (size_t i = 0; i < 2; i++)
        worlds[i].hash = ow_arena_text(
            request_arena(), call(client, (ow_client_request){.put_map = &maps[i]})->maps->hash);
    ow_link link = {.map = "ledge", 2, .to_map = "hexagons", .cost = 0.5};
    ow_travel asked = {.from_map = "ledge", .to_map = "hexagons", {1, 1}, worlds, 2, &link, 1};
    char again[128];
    snprintf(again, sizeof again, "maps/yard.json --listen %s", s.address);
    stop_server(&s);
    s = start_server(again);
    assert_close(travel(client, asked).cost, 3.5);
    const ow_served_map *got = get_map(client, worlds[0].hash);
    assert_memory_equal(got->data.barriers, maps[0].barriers, 3);
    assert_int_equal(get_map(client, worlds[1].hash)->data.geometry.grid, OW_GRID_HEX_EVEN_ROWS);
    ow_client_destroy(client);
    stop_server(&s);
}

#define ON_YARD "{\"fromMap\": \"yard\", \"toMap\": \"yard\", "

TEST(bad_input_is_refused_by_name)
{
    server s = start_server("maps/yard.json --links 2 --worlds 1 --barriers 1" WITH_HTTP);
    const struct {
        const char *route, *body;
        int status;
        const char *part;
    } cases[] = {
        {"get_map", "{\"world\": {\"map\": \"yard\", \"barriers\": [{\"directions\": 256}]}}", 400,
         "world.barriers[0].directions: 256"},
        {"reach", "{\"world\": {\"map\": \"yard\", \"barriers\": [{}, {}]}}", 413,
         "limit barriers"},
        {"put_map",
         "{\"data\": {\"width\": 2, \"height\": 1, \"cells\": \"AAA=\", \"barriers\": \"AA==\"}}",
         400, "barriers: there are 1"},
        {"put_map", "{\"data\": {\"width\": 1, \"height\": 1, \"cells\": \"AA==\", \"grid\": 9}}",
         400, "grid: 9"},
        {"travel", ON_YARD "\"links\": [{\"cost\": -1}]}", 400, "links[0].cost: -1"},
        {"travel", ON_YARD "\"links\": [{}, {}, {}]}", 413, "links: 3 is past the limit links"},
        {"travel", ON_YARD "\"closed\": [\"a\", \"b\", \"c\"]}", 413, "closed: 3"},
        {"travel", ON_YARD "\"worlds\": [{}, {}]}", 413, "limit worlds"},
        {"travel", ON_YARD "\"worlds\": [{\"map\": \"yard\", \"mapHash\": \"0\"}]}", 404,
         "worlds[0]: "},
        {"travel", "{\"fromMap\": \"yard\", \"toMap\": \"moon\"}", 404, "to_map: "},
        {"travel",
         ON_YARD "\"worlds\": [{\"map\": \"yard\", \"data\": {\"width\": 1, \"height\": 1, "
                 "\"cells\": \"AA==\"}}]}",
         200, "OUTCOME_FOUND"},
    };
    for (size_t i = 0; i < OW_COUNT(cases); i++) {
        char target[32];
        snprintf(target, sizeof target, "/v1/%s", cases[i].route);
        assert_page(http_post(&s, target, cases[i].body), cases[i].status, cases[i].part);
    }
    assert_page(http_get(&s, "/v1/info"), 200, "\"links\"");
    stop_server(&s);
}

TEST(a_million_links_are_refused_and_the_connection_lives)
{
    enum {
        MILLION = 1000000
    };
    server s = start_server("maps/yard.json");
    ow_channel channel = connect_to(&s);
    request *asked = ow_request_travel(request_arena(), &(ow_travel){.links = &(ow_link){0}, 1});
    Octway__V1__Link **links = ow_arena_array(request_arena(), MILLION, sizeof(void *));
    require(asked && links);
    for (size_t i = 0; i < MILLION; i++)
        links[i] = asked->travel->links[0];
    asked->id = 1;
    asked->travel->links = links;
    asked->travel->n_links = MILLION;
    assert_error(ask(&channel, asked), OW_TOO_LARGE, "small_frame_bytes");
    asked->travel->n_links = 5000;
    assert_error(ask(&channel, asked), OW_TOO_LARGE, "limit links");
    ow_channel_close(&channel);
    stop_server(&s);
}

TEST(a_world_that_is_added_joins_its_maps)
{
    write_room("land/north.tmx", "");
    write_room("land/south.tmx", "");
    server s = start_server("@/land --reload-ms 5");
    ow_client *client = client_of(&s);
    ow_travel across = {.from_map = "north", .to_map = "south"};
    assert_int_equal(travel(client, across).outcome, OW_UNREACHABLE);
    write_scratch(
        "land/all.world",
        "{\"maps\": [{\"fileName\": \"north.tmx\"}, {\"fileName\": \"south.tmx\", \"y\": 8}]}");
    wait_until(travel(client, across).cost == 1);
    ow_client_destroy(client);
    stop_server(&s);
}

enum {
    ROOMS = 60,
};

/* The rooms lie in a column, which begins at `top`. */
static void write_column(int top)
{
    ow_buffer text = {0};
    for (int i = 0; i < ROOMS; i++)
        ow_buffer_print(&text, "%s{'fileName': 'r%d.tmx', 'y': %d}", i ? "," : "{'maps': [", i,
                        top + 8 * i);
    ow_buffer_print(&text, "]}");
    require(!rename(write_scratch("column/next", ow_buffer_text(&text)).text,
                    scratch("column/all.world").text));
    ow_buffer_free(&text);
}

TEST(a_world_that_is_moved_or_broken_keeps_its_maps_joined)
{
    char name[32];
    for (int i = 0; i < ROOMS; i++) {
        snprintf(name, sizeof name, "column/r%d.tmx", i);
        write_room(name, "");
    }
    write_column(0);
    server s = start_server("@/column --reload-ms 5" WITH_HTTP);
    ow_client *client = client_of(&s);
    ow_travel down = {.from_map = "r0", .to_map = "r59"};
    write_column(800);
    double cost = 0;
    wait_until((cost = travel(client, down).cost) != ROOMS - 1 ||
               metric(http_get(&s, "/metrics").body, "octway_reloads_total{outcome=\"ok\"}") >=
                   ROOMS);
    assert_close(cost, ROOMS - 1);
    write_scratch("column/all.world", "{'maps': [");
    wait_until(metric(http_get(&s, "/metrics").body, "octway_broken_map_files") == ROOMS);
    assert_close(travel(client, down).cost, ROOMS - 1);
    ow_client_destroy(client);
    stop_server(&s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reload_of_one_map_moves_the_links_into_it),
        cmocka_unit_test(a_travel_sees_one_version_of_each_map),
        cmocka_unit_test(a_client_puts_again_each_map_that_a_travel_lacks),
        cmocka_unit_test(bad_input_is_refused_by_name),
        cmocka_unit_test(a_million_links_are_refused_and_the_connection_lives),
        cmocka_unit_test(a_world_that_is_added_joins_its_maps),
        cmocka_unit_test(a_world_that_is_moved_or_broken_keeps_its_maps_joined),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
