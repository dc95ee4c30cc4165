/* View: against the oracle on small maps, and against Sight on large ones. */
#include "support/check.h"
#include "support/finding.h"
#include "support/oracle.h"
#include "support/queries.h"
#include "support/shapes.h"

/* What a View should see, by cell. */
typedef struct expectation {
    const ow_view *view;
    ow_map *baked; /* the world with its patches */
    bool *in_radius, *in_sight;
    int width, height;
} expectation;

static ow_grid grid_of(const ow_view *view)
{
    return ow_map_contents(view->world.map)->geometry.grid;
}

static bool is_clear(const expectation *e, ow_cell cell)
{
    const ow_tile *own = e->view->tiles;
    if (e->view->tile_count &&
        ow_map_contents(e->baked)->cells[cell.y * e->width + cell.x] == own->value)
        return !own->blocked;
    return ow_map_is_free(e->baked, cell);
}

static bool is_lit(const expectation *e, ow_cell cell)
{
    int i = cell.y * e->width + cell.x;
    return cell.x >= 0 && cell.y >= 0 && cell.x < e->width && cell.y < e->height &&
           e->in_radius[i] && e->in_sight[i] && is_clear(e, cell);
}

static bool should_see(const expectation *e, ow_cell cell)
{
    int i = cell.y * e->width + cell.x;
    if (!e->in_radius[i] || e->in_sight[i] || is_clear(e, cell))
        return e->in_radius[i] && e->in_sight[i];
    ow_grid grid = grid_of(e->view);
    for (unsigned direction = 0; direction < 8; direction++) {
        ow_cell step = ow_direction_step(direction), next = {cell.x + step.x, cell.y + step.y};
        bool touches = grid == OW_GRID_SQUARE || squared_gap(grid, cell, next) == 1;
        if (touches && is_lit(e, next) &&
            squared_gap(grid, e->view->eye, next) < squared_gap(grid, e->view->eye, cell))
            return true;
    }
    return false;
}

/* The cells that a flier who minds no wall would count as in range of the eye. */
static bool *cells_in_radius(const ow_view *view)
{
    const ow_map_data *data = ow_map_contents(view->world.map);
    ow_goal goal = {view->eye.x, view->eye.y, .range = view->radius, .metric = view->metric};
    ow_patch floor = {0, 0, data->width, data->height};
    return oracle_arrivals(&(ow_find){{view->world.map, &floor, 1}, .goals = &goal, 1}, view->eye);
}

static void assert_view_is_right(const random_query *q, uint32_t radius, bool by_oracle)
{
    const ow_find *find = &q->find;
    const ow_map_data *data = ow_map_contents(find->world.map);
    ow_view view = {find->world,       q->starts[0],          radius, ow_random_below(q->random, 3),
                    find->sight_tiles, find->sight_tile_count};
    expectation e = {&view, .width = (int)data->width, (int)data->height};
    size_t count = (size_t)data->width * data->height;
    ow_cell *cells = calloc(count, sizeof *cells);
    e.in_sight = calloc(count, sizeof(bool));
    e.in_radius = cells_in_radius(&view);
    require(cells && e.in_sight);
    assert_ok(ow_world_to_map(&view.world, &e.baked, &error));
    for (size_t i = 0; i < count; i++) {
        cells[i] = (ow_cell){(int)i % e.width, (int)i / e.width};
        e.in_sight[i] = by_oracle && e.in_radius[i] && oracle_sees(find, view.eye, cells[i]);
    }
    ow_sight sight = {view.world, view.eye, cells, count, view.tiles, view.tile_count};
    if (!by_oracle)
        assert_ok(ow_search_sight(shared_search(), &sight, NULL, e.in_sight, &error));

    ow_seen seen;
    assert_ok(ow_search_view(shared_search(), &view, NULL, &seen, &error));
    require(seen.x >= 0 && seen.x + seen.width <= data->width);
    require(seen.y >= 0 && seen.y + seen.height <= data->height);
    for (size_t i = 0; i < count; i++) {
        if (ow_seen_has(&seen, cells[i]) != should_see(&e, cells[i]))
            FAIL("from %d,%d on grid %d, %d,%d is wrongly %s", view.eye.x, view.eye.y,
                 grid_of(&view), cells[i].x, cells[i].y,
                 ow_seen_has(&seen, cells[i]) ? "seen" : "hidden");
    }
    free(cells);
    free(e.in_sight);
    free(e.in_radius);
    ow_map_release(e.baked);
}

static void view_at_random(ow_map *map, ow_random *random, uint32_t most_radius, bool by_oracle)
{
    for (int i = 0; i < 4; i++) {
        random_query q;
        begin_query(&q, map, random);
        vary_everything(&q);
        vary_barriers(&q);
        assert_view_is_right(&q, ow_random_below(random, most_radius + 1), by_oracle);
    }
    ow_map_release(map);
}

TEST(a_view_agrees_with_the_oracle)
{
    ow_random random = {1};
    for (int round = 0; round < 400; round++)
        view_at_random(random_world_map(round % MAP_PATTERNS, &random), &random, 14, true);
}

/* Few obstacles leave long thin beams, in windows that are several words wide. */
TEST(a_far_view_agrees_with_sight)
{
    ow_random random = {2};
    for (uint32_t round = 0; round < 60; round++) {
        int width = 40 + (int)ow_random_below(&random, 130), height = 200 - width;
        uint8_t *cells = calloc((size_t)width, (size_t)height);
        require(cells);
        for (uint32_t i = round % 4 * 60; i--;)
            cells[ow_random_below(&random, (uint32_t)(width * height))] = 1;
        ow_map *map = NULL;
        assert_ok(
            ow_map_create(&(ow_map_data){(uint32_t)width, (uint32_t)height, cells}, &map, &error));
        free(cells);
        ow_grid grid = round % 2 ? OW_GRID_SQUARE : (ow_grid)(1 + round / 2 % 4);
        view_at_random(with_barriers(map, grid, round % 3 * 2, &random), &random, 180, false);
    }
}

static uint64_t nodes_to_view(ow_grid grid, int side, uint32_t radius)
{
    ow_random random = {3};
    ow_map *map =
        with_barriers(map_generated(OPEN_GROUND, side, side, false, &random), grid, 0, NULL);
    ow_view view = {{map}, {side / 2, side / 2}, radius};
    assert_ok(ow_search_view(shared_search(), &view, NULL, &(ow_seen){0}, &error));
    uint64_t nodes = ow_search_nodes(shared_search());
    ow_budget half = {.nodes = nodes / 2};
    assert_int_equal(ow_search_view(shared_search(), &view, &half, &(ow_seen){0}, NULL),
                     OW_OVER_BUDGET);
    assert_true(ow_search_nodes(shared_search()) < nodes * 3 / 4);
    ow_map_release(map);
    return nodes;
}

TEST(the_work_follows_the_cells_in_the_radius_and_not_the_map)
{
    for (ow_grid grid = OW_GRID_SQUARE; grid <= OW_GRID_HEX_ODD_ROWS; grid++) {
        assert_int_equal(nodes_to_view(grid, 64, 20), nodes_to_view(grid, 1024, 20));
        assert_true(nodes_to_view(grid, 1024, 400) <= 4 * nodes_to_view(grid, 1024, 200));
        assert_true(nodes_to_view(grid, 64, 2 * OW_MAX_SIDE) <= 2 * nodes_to_view(grid, 64, 64));
    }
}

TEST(what_cannot_be_viewed_is_refused_by_name)
{
    ow_map *map = map_drawn("..... ..... .....");
    ow_search *search = shared_search();
    ow_seen seen;
    assert_refused(ow_search_view(search, &(ow_view){{map}, .metric = 3}, NULL, &seen, &error),
                   OW_UNSUPPORTED, "metric: 3");
    assert_refused(
        ow_search_view(search, &(ow_view){{map}, .radius = UINT32_MAX}, NULL, &seen, &error),
        OW_TOO_LARGE, "radius: ");
    assert_int_equal(ow_search_view(search, &(ow_view){{map}, .radius = 9},
                                    &(ow_budget){.items = 1}, &seen, NULL),
                     OW_SHORT_BUFFER);
    assert_ok(ow_search_view(search, &(ow_view){{map}, {INT32_MAX, 0}, 9}, NULL, &seen, &error));
    assert_true(!seen.width && !seen.height && !ow_seen_has(&seen, (ow_cell){0}));
    ow_map_release(map);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_view_agrees_with_the_oracle),
        cmocka_unit_test(a_far_view_agrees_with_sight),
        cmocka_unit_test(the_work_follows_the_cells_in_the_radius_and_not_the_map),
        cmocka_unit_test(what_cannot_be_viewed_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
