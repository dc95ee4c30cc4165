/* Each allocation fails in turn. The work must then say that memory ran out or give its usual
 * result, leak nothing, and leave what it was using fit for another try. */
#include "base/error.h"
#include "formats/write/map.h"
#include "support/check.h"
#include "support/process.h"
#include "support/queries.h"
#include "support/tmx.h"

#include <cJSON.h>
#include <dirent.h>
#include <errno.h>
#include <xxhash.h>

static struct {
    size_t countdown; /* to the allocation that fails. 0: none does */
    bool failed;
    long live;
} heap;

static bool must_fail(void)
{
    bool now = heap.countdown && !--heap.countdown;
    heap.failed |= now;
    errno = now ? ENOMEM : errno;
    return now;
}

static void *counted(void *block)
{
    heap.live += block != NULL;
    return block;
}

/* The linker sends our code's calls to these, and these names to libc's. */
/* NOLINTBEGIN(bugprone-reserved-identifier) */
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);
void __real_free(void *block);
int __real_scandir64(const char *path, struct dirent ***entries,
                     int (*is_wanted)(const struct dirent *),
                     int (*order)(const struct dirent **, const struct dirent **));

void *__wrap_malloc(size_t size)
{
    return must_fail() ? NULL : counted(__real_malloc(size));
}

void *__wrap_calloc(size_t count, size_t size)
{
    return must_fail() ? NULL : counted(__real_calloc(count, size));
}

void *__wrap_realloc(void *block, size_t size)
{
    if (must_fail())
        return NULL;
    return block ? __real_realloc(block, size) : counted(__real_realloc(block, size));
}

void __wrap_free(void *block)
{
    heap.live -= block != NULL;
    __real_free(block);
}

/* Our code frees the entries and their array, which libc allocated. */
int __wrap_scandir64(const char *path, struct dirent ***entries,
                     int (*is_wanted)(const struct dirent *),
                     int (*order)(const struct dirent **, const struct dirent **))
{
    int count = must_fail() ? -1 : __real_scandir64(path, entries, is_wanted, order);
    heap.live += count > 0 ? count + 1 : 0;
    return count;
}

static void hook_cjson(void)
{
    cJSON_InitHooks(&(cJSON_Hooks){__wrap_malloc, __wrap_free});
}
/* NOLINTEND(bugprone-reserved-identifier) */

/* It adds what it got to the digest. */
typedef ow_status task(const void *subject, uint64_t *digest, ow_error *error);

static void digest_bytes(uint64_t *digest, const void *bytes, size_t size)
{
    *digest = XXH3_64bits_withSeed(bytes, size, *digest);
}

static void fail_each_allocation(const char *name, task *work, const void *subject)
{
    uint64_t usual = 0;
    heap.countdown = 0;
    assert_ok(work(subject, &usual, &error));
    for (size_t nth = 1;; nth++) {
        ow_error error = {OW_OK};
        uint64_t digest = 0;
        long live = heap.live;
        heap.failed = false;
        heap.countdown = nth;
        ow_status status = work(subject, &digest, &error);
        heap.countdown = 0;
        if (heap.live != live)
            FAIL("%s: failing allocation %zu leaks", name, nth);
        if (status == OW_OK ? digest != usual : status != OW_NO_MEMORY || error.status != status)
            FAIL("%s: failing allocation %zu gives %s: %s", name, nth,
                 status == OW_OK ? "another result" : ow_status_name(status), error.message);
        if (!heap.failed) {
            require(nth > 1);
            return;
        }
    }
}

static ow_status digest_map(void *digest, const char *level, ow_map *map, ow_error *error)
{
    (void)level, (void)error;
    const ow_map_data *data = ow_map_contents(map);
    digest_bytes(digest, ow_map_hash(map), strlen(ow_map_hash(map)));
    for (size_t i = 0; i < data->area_count; i++)
        digest_bytes(digest, data->areas[i].name, strlen(data->areas[i].name));
    ow_map_release(map);
    return OW_OK;
}

static void ignore_note(void *context, const char *line)
{
    (void)context, (void)line;
}

static ow_status load_file(const void *file, uint64_t *digest, ow_error *error)
{
    const char *settings[] = {"diagonal=1.5", "blocked=wall,water"};
    ow_load_options options = {settings, strstr(file, ".ldtk") ? 2 : 1, ignore_note};
    return ow_map_load_all(file, &options, digest_map, digest, error);
}

TEST(loading_each_format)
{
    static const char *const files[] = {"maps/yard.json",
                                        "maps/dungeon.lua",
                                        "maps/marsh.map",
                                        "maps/town.tmx",
                                        "maps/hexes.tmx",
                                        "maps/village/inn.tmx",
                                        "tests/maps/version2.json",
                                        "maps/harbour.ldtk",
                                        "tests/maps/workshop.tmx",
                                        "tests/maps/workshop_json.json",
                                        "tests/maps/workshop_lua.lua"};
    for (size_t i = 0; i < OW_COUNT(files); i++)
        fail_each_allocation(files[i], load_file, files[i]);

    static const char *const names[] = {"m.txt", "m.json", "m.lua", "m.py", "m.csv", "m.png"};
    ow_map *map = map_generated(ROOMS, 40, 30, true, &(ow_random){9});
    for (size_t format = 0; format < OW_COUNT(names); format++) {
        ow_buffer bytes = {0};
        ow_write_map(&bytes, map, (ow_format)format);
        fail_each_allocation(names[format], load_file,
                             write_scratch_bytes(names[format], bytes.items, bytes.count).text);
        ow_buffer_free(&bytes);
    }
    ow_map_release(map);
    write_scratch("world/all.world",
                  "{\"maps\": [{\"fileName\": \"maps/a.tmx\", \"x\": 0, \"y\": 0}]}");
    write_scratch("world/game.tiled-project", "{}");
    fail_each_allocation(
        "a map with a project and a world", load_file,
        write_scratch("world/maps/a.tmx", MAP(LAYER("Collision", "1,0,0,0"))).text);
    write_scratch("scan.pgm", "P2 2 2 255 0 255 254 90");
    fail_each_allocation("ROS", load_file,
                         write_scratch("m.yaml",
                                       "image: scan.pgm\nresolution: 0.05\norigin: [0, 0, 0]\n"
                                       "occupied_thresh: 0.65\nfree_thresh: 0.196\n")
                             .text);
    fail_each_allocation("UTF-16", load_file,
                         write_scratch_bytes("wide.csv",
                                             "\xff\xfe"
                                             "0\0,\0"
                                             "1\0",
                                             8)
                             .text);
}

static ow_status copy_description(const void *text, uint64_t *digest, ow_error *error)
{
    ow_description *read = NULL;
    char *written = NULL;
    ow_status status = ow_description_read(text, strlen(text), &read, error);
    if (status == OW_OK)
        status = ow_description_write(read, &written, error);
    if (status == OW_OK)
        digest_bytes(digest, written, strlen(written));
    ow_description_free(read);
    free(written);
    return status;
}

/* The rest of the codec allocates nothing. */
TEST(reading_and_writing_descriptions)
{
    hook_cjson();
    fail_each_allocation("token", copy_description, "CgASBQgJCDESGgQIEhASIAs");
    fail_each_allocation(
        "legs", copy_description,
        "{\"map\": {\"name\": \"a\"}, \"start\": [1, 1], \"walk\": {\"speed\": 2},"
        "\"path\": {\"legs\": [[2, 1]], \"points\": [[1, 1], [3, 2]], \"cost\": 2}}");
    cJSON_InitHooks(NULL);
}

static ow_status view_and_pick(ow_search *search, const ow_find *find, uint64_t *digest,
                               ow_error *error)
{
    ow_seen seen;
    OW_TRY(ow_search_view(search, &(ow_view){find->world, *find->starts, 12}, NULL, &seen, error));
    digest_bytes(digest, seen.bits, (seen.width * seen.height + 7) / 8);
    const ow_pick ways[] = {
        {find->world, find->agent},
        {find->world, find->agent, .closest_to = find->starts, .count = 20},
        {find->world, find->agent, find->goals, find->starts, .count = 30, .paths = true},
    };
    for (size_t i = 0; i < OW_COUNT(ways); i++) {
        ow_picks picks;
        OW_TRY(ow_search_pick(search, &ways[i], NULL, &picks, error));
        digest_bytes(digest, picks.cells, picks.count * sizeof *picks.cells);
        for (size_t j = 0; picks.routes && j < picks.count; j++) {
            const ow_path *path = &picks.routes[j].path;
            digest_bytes(digest, path->moves, path->move_count * sizeof(ow_move));
        }
    }
    return OW_OK;
}

static ow_status ask_all(ow_search *search, const ow_find *find, uint64_t *digest, ow_error *error)
{
    ow_route routes[40];
    OW_TRY(ow_search_find(search, find, NULL, routes, error));
    for (const ow_route *route = routes; route < routes + find->start_count; route++) {
        digest_bytes(digest, &route->cost, sizeof route->cost);
        digest_bytes(digest, route->path.moves, route->path.move_count * sizeof(ow_move));
    }
    ow_move east = ow_move_make(0, 2);
    ow_path path = {*find->starts, .moves = &east, .move_count = 1};
    ow_verdict verdict;
    ow_range range;
    bool visible[40];
    OW_TRY(ow_path_complete(&path, error));
    OW_TRY(ow_search_check(search, &(ow_check){find->world, find->agent, &path, 1}, NULL, &verdict,
                           error));
    OW_TRY(ow_search_reach(search, &(ow_reach){find->world, find->agent, *find->starts, 9}, NULL,
                           &range, error));
    digest_bytes(digest, range.cells, range.count * sizeof *range.cells);
    OW_TRY(ow_search_sight(search, &(ow_sight){find->world, {0}, find->starts, find->start_count},
                           NULL, visible, error));
    digest_bytes(digest, &verdict.steps, sizeof verdict.steps);
    digest_bytes(digest, visible, find->start_count);
    return view_and_pick(search, find, digest, error);
}

/* After a failure the same search is asked again, and must then be right. */
static ow_status search_twice(const void *find, uint64_t *digest, ow_error *error)
{
    ow_search *search = ow_search_create();
    ow_status status = search ? ask_all(search, find, digest, error) : OW_FAIL_MEMORY(error);
    if (search && status == OW_NO_MEMORY) {
        *digest = 0;
        status = ask_all(search, find, digest, error);
        require(status == OW_OK);
    }
    ow_search_destroy(search);
    return status;
}

TEST(searching)
{
    ow_random random = {9};
    for (int round = 0; round < 400; round++) {
        ow_map *map = (round < 300 ? random_map : random_world_map)(
            (map_pattern)(round % MAP_PATTERNS), &random);
        ow_index *index = NULL;
        random_query q;
        begin_query(&q, map, &random);
        assert_ok(
            ow_index_create(map, &(ow_index_options){.label_budget = round % 2}, &index, &error));
        q.find.world.index = round % 3 ? index : NULL;
        if (round % 4)
            vary_everything(&q);
        if (round % 8 == 4)
            vary_world(&q);
        if (round % 5 == 0)
            add_many_starts(&q);
        if (round >= 300)
            vary_barriers(&q);
        fail_each_allocation("a query", search_twice, &q.find);
        ow_index_destroy(index);
        ow_map_release(map);
    }
}

static ow_status move_a_unit(ow_timeline *timeline, uint64_t *digest, ow_error *error)
{
    const ow_move east = ow_move_make(0, 9);
    const ow_pace paces[] = {{2, 100}, {3, 200}, {4, 50}};
    ow_path path = {.goal = {9, 0}, .steps = 9, .moves = &east, .move_count = 1};
    ow_uptake uptake = OW_STALE;
    uint8_t bytes[256];
    size_t size = 0;
    OW_TRY(ow_timeline_place(timeline, 0, path.start, 5000, error));
    ow_ticket ticket = ow_timeline_order(timeline, 10, &path.start);
    OW_TRY(ow_timeline_follow(timeline, 10, ticket, &path, paces, 3, &uptake, error));
    OW_TRY(ow_timeline_stun(timeline, 100, 50, error));
    OW_TRY(ow_timeline_rest(timeline, 300, &path, &ticket, error));
    OW_TRY(ow_timeline_cut(timeline, ticket, 5, false, &uptake, error));
    OW_TRY(ow_timeline_encode(timeline, 300, bytes, sizeof bytes, &size));
    digest_bytes(digest, bytes, size);
    return ow_timeline_decode(timeline, bytes, size, error);
}

static ow_status keep_a_timeline(const void *subject, uint64_t *digest, ow_error *error)
{
    (void)subject;
    ow_timeline *timeline = NULL;
    OW_TRY(ow_timeline_create(NULL, &timeline, error));
    ow_status status = move_a_unit(timeline, digest, error);
    ow_timeline_destroy(timeline);
    return status;
}

TEST(keeping_a_timeline)
{
    fail_each_allocation("a timeline", keep_a_timeline, NULL);
}

typedef struct indexing {
    ow_map *map;
    uint64_t label_budget;
} indexing;

/* A method that depended on free memory would let replicas answer differently. */
static ow_status build_index(const void *subject, uint64_t *digest, ow_error *error)
{
    const indexing *what = subject;
    ow_agent agents[] = {{OW_EIGHT_WAY}, {OW_FOUR_WAY, .size = 2}};
    ow_index *index = NULL;
    OW_TRY(ow_index_create(what->map, &(ow_index_options){agents, 2, what->label_budget}, &index,
                           error));
    for (size_t i = 0; i < 2; i++) {
        ow_index_facts facts = ow_index_describe(index, i);
        digest_bytes(digest, (uint64_t[]){facts.method, facts.nodes, facts.label_entries}, 24);
    }
    ow_index_destroy(index);
    return OW_OK;
}

static ow_status replan_and_bake(const void *subject, uint64_t *digest, ow_error *error)
{
    const indexing *what = subject;
    ow_random random = {3};
    ow_cell start = random_free_cell(what->map, &random),
            goal = random_free_cell(what->map, &random);
    ow_patch patch = {8, 8, 3, 3, 0};
    ow_replanner *replanner = NULL;
    ow_route route;
    ow_map *baked = NULL;
    OW_TRY(ow_replanner_create(what->map, &(ow_agent){0}, goal, &replanner, error));
    ow_status status = ow_replanner_route(replanner, start, NULL, &route, error);
    if (status == OW_OK)
        status = ow_replanner_patch(replanner, patch, error);
    if (status == OW_OK)
        status = ow_replanner_route(replanner, start, NULL, &route, error);
    ow_replanner_destroy(replanner);
    OW_TRY(status);
    digest_bytes(digest, &route.cost, sizeof route.cost);
    OW_TRY(ow_world_to_map(&(ow_world){what->map, &patch, 1}, &baked, error));
    return digest_map(digest, NULL, baked, error);
}

TEST(indexing_and_replanning)
{
    for (int round = 0; round < 4; round++) {
        indexing what = {map_generated(ROOMS, 24, 20, round / 2, &(ow_random){4}), round % 2};
        fail_each_allocation("an index", build_index, &what);
        fail_each_allocation("D* Lite", replan_and_bake, &what);
        ow_map_release(what.map);
    }
}

static void ignore_warning(void *context, const char *map, const char *line)
{
    (void)context, (void)map, (void)line;
}

static ow_status digest_travels(const ow_atlas *atlas, uint64_t *digest, ow_error *error)
{
    ow_search *search = ow_search_create();
    ow_status status = search ? OW_OK : OW_FAIL_MEMORY(error);
    ow_named_world changed = {"b", {.occupied = &(ow_cell){3, 3}, 1}};
    ow_link ferry = {.map = "a", .width = 5, 5, "b", .keep_offset = true, .cost = 30};
    for (size_t changes = 0; changes < 2 && status == OW_OK; changes++) {
        ow_travel travel = {atlas,    {.tiles = &(ow_tile){0, .cost = 2}, changes},
                            "a",      {0},
                            "b",      {8, 8, 4, 4},
                            &changed, changes,
                            &ferry,   changes};
        ow_itinerary itinerary;
        status = ow_search_travel(search, &travel, NULL, &itinerary, error);
        require(status != OW_OK || itinerary.stage_count > 1);
        digest_bytes(digest, &itinerary.cost, sizeof itinerary.cost);
    }
    ow_search_destroy(search);
    return status;
}

static ow_status index_and_travel(const void *subject, uint64_t *digest, ow_error *error)
{
    ow_map *const *made = subject;
    ow_index *indexes[2] = {NULL};
    ow_atlas *atlases[2] = {NULL};
    ow_status status = OW_OK;
    for (int i = 0; i < 2 && status == OW_OK; i++)
        status = ow_index_create(made[i], NULL, &indexes[i], error);
    ow_atlas_map maps[] = {{"a", made[0], indexes[0]}, {"b", made[1], indexes[1]}};
    for (int i = 0; i < 2 && status == OW_OK; i++)
        status = ow_atlas_create(maps, 2, &(ow_atlas_options){atlases[0], ignore_warning},
                                 &atlases[i], error);
    if (status == OW_OK)
        status = digest_travels(atlases[1], digest, error);
    for (int i = 0; i < 2; i++) {
        ow_atlas_destroy(atlases[i]);
        ow_index_destroy(indexes[i]);
    }
    return status;
}

TEST(making_an_atlas_and_travelling)
{
    static const uint8_t cells[12 * 12], barriers[12 * 12] = {[30] = 1, [31] = 16, [70] = 4};
    ow_warp warps[] = {{.x = 2, 9, .to_map = "b"}, {.to_map = "nowhere"}};
    ow_map *maps[2];
    for (int i = 0; i < 2; i++) {
        ow_map_data data = {12,
                            12,
                            cells,
                            .geometry.grid = (ow_grid)i,
                            .barriers = barriers,
                            warps,
                            2,
                            {.world = "land", {.origin_x = 12 * i}}};
        assert_ok(ow_map_create(&data, &maps[i], &error));
    }
    fail_each_allocation("a Travel", index_and_travel, maps);
    ow_map_release(maps[0]);
    ow_map_release(maps[1]);
}

/* The crowd is tight enough to need PIBT. */
static ow_status plan_a_crowd(const void *map, uint64_t *digest, ow_error *error)
{
    enum {
        UNITS = 22,
    };
    ow_walk walks[UNITS];
    ow_member members[UNITS];
    ow_course courses[UNITS];
    for (int i = 0; i < UNITS; i++) {
        ow_cell at = {i % 5, i / 5};
        walks[i] = (ow_walk){{at, at}};
        members[i] = (ow_member){
            {&walks[i], 1}, i < 4 ? (ow_cell){4, 4} : (ow_cell){4 - at.x, 4 - at.y}, 5000};
    }
    ow_search *search = ow_search_create();
    ow_plan plan = {{map, .occupied = &(ow_cell){4, 4}, 1}, .members = members, UNITS};
    ow_status status =
        search ? ow_search_plan(search, &plan, NULL, courses, error) : OW_FAIL_MEMORY(error);
    for (int i = 0; status == OW_OK && i < UNITS; i++)
        digest_bytes(digest, &courses[i].timeline.count, sizeof courses[i].timeline.count);
    ow_search_destroy(search);
    return status;
}

TEST(planning_a_group)
{
    ow_map *map = map_generated(OPEN_GROUND, 5, 5, false, &(ow_random){1});
    fail_each_allocation("plan", plan_a_crowd, map);
    ow_map_release(map);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(loading_each_format),
        cmocka_unit_test(reading_and_writing_descriptions),
        cmocka_unit_test(searching),
        cmocka_unit_test(keeping_a_timeline),
        cmocka_unit_test(indexing_and_replanning),
        cmocka_unit_test(making_an_atlas_and_travelling),
        cmocka_unit_test(planning_a_group),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
