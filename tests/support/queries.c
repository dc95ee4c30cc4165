#include "support/queries.h"

#include "support/check.h"
#include "support/finding.h"
#include "support/oracle.h"

static uint32_t below(random_query *q, uint32_t bound)
{
    return ow_random_below(q->random, bound);
}

bool one_in(ow_random *random, uint32_t odds)
{
    return !ow_random_below(random, odds);
}

ow_map *random_map(map_pattern pattern, ow_random *random)
{
    uint32_t shape = ow_random_below(random, 6);
    int width = 1 + (int)ow_random_below(random, shape == 0 ? 140 : shape == 1 ? 10 : 28);
    int height = 1 + (int)ow_random_below(random, shape == 1 ? 140 : shape == 0 ? 10 : 28);
    return map_generated(pattern, width, height, one_in(random, 2), random);
}

ow_map *with_barriers(ow_map *map, ow_grid grid, uint32_t percent, ow_random *random)
{
    ow_map_data data = *ow_map_contents(map);
    uint8_t *barriers = calloc(data.width, data.height);
    require(barriers);
    for (uint32_t count = (data.width * data.height * percent + 199) / 200; count--;) {
        ow_cell cell = random_cell(map, random);
        unsigned direction =
            one_in(random, 3) ? ow_random_below(random, 8) : 2 * ow_random_below(random, 4);
        ow_cell across = ow_direction_step(direction),
                along = ow_direction_step((direction + 2) % 8);
        unsigned is_wall = ow_random_below(random, 2);
        for (uint32_t left = one_in(random, 4) ? 8 : 1; left--;
             cell.x += along.x, cell.y += along.y) {
            uint32_t x = (uint32_t)cell.x, y = (uint32_t)cell.y;
            if (x < data.width && y < data.height)
                barriers[y * data.width + x] |= 1U << direction;
            x += (uint32_t)across.x;
            y += (uint32_t)across.y;
            if (x < data.width && y < data.height)
                barriers[y * data.width + x] |= is_wall << (direction ^ 4);
        }
    }
    data.barriers = barriers;
    data.geometry.grid = grid;
    ow_map *made = NULL;
    assert_ok(ow_map_create(&data, &made, &error));
    free(barriers);
    ow_map_release(map);
    return made;
}

ow_map *random_world_map(map_pattern pattern, ow_random *random)
{
    static const uint32_t percents[] = {0, 1, 3, 10, 40};
    ow_grid grid = one_in(random, 3) ? (ow_grid)(1 + ow_random_below(random, 4)) : OW_GRID_SQUARE;
    uint32_t percent = percents[ow_random_below(random, OW_COUNT(percents))];
    return with_barriers(random_map(pattern, random), grid, percent, random);
}

static ow_cell near(random_query *q, ow_cell cell, uint32_t distance)
{
    cell.x += (int32_t)below(q, 2 * distance + 1) - (int32_t)distance;
    cell.y += (int32_t)below(q, 2 * distance + 1) - (int32_t)distance;
    return cell;
}

/* Now and then it is off the map. */
static ow_cell any_cell(random_query *q)
{
    ow_cell cell = random_cell(q->find.world.map, q->random);
    return near(q, cell, one_in(q->random, 10) * 3);
}

static ow_cell first_goal(const random_query *q)
{
    return (ow_cell){q->goals[0].x, q->goals[0].y};
}

void begin_query(random_query *q, const ow_map *map, ow_random *random)
{
    *q = (random_query){.random = random};
    q->find = (ow_find){.world = {map, q->patches, 0, q->occupied},
                        .agent = {.tiles = q->tiles},
                        .starts = q->starts,
                        .start_count = 1,
                        .goals = q->goals,
                        .goal_count = 1,
                        .sight_tiles = &q->sight_tile};
    q->starts[0] = random_free_cell(map, random);
    ow_cell goal = random_free_cell(map, random);
    q->goals[0] = (ow_goal){goal.x, goal.y};
}

void vary_movement(random_query *q)
{
    static const double diagonals[] = {0, 0, 1, 1.2, 1.4, 1.5, 1.75, 2};
    static const double costs[] = {0.25, 1, 1, 1.5, 9};
    ow_agent *agent = &q->find.agent;
    agent->movement = below(q, 4) ? OW_EIGHT_WAY : OW_FOUR_WAY;
    agent->corners = below(q, 2) ? 0 : below(q, 3);
    agent->diagonal_cost = diagonals[below(q, OW_COUNT(diagonals))];
    agent->tile_count = (size_t)below(q, 2) * 3;
    bool level = below(q, 2);
    for (uint32_t i = 0; i < 3; i++) {
        q->tiles[i] = (ow_tile){.value = 2 + i, .blocked = !below(q, 3)};
        q->tiles[i].cost = level ? 1 : costs[below(q, OW_COUNT(costs))];
    }
}

void vary_body(random_query *q)
{
    q->find.agent.size = below(q, 2) ? 0 : below(q, 4);
    q->find.agent.leave_blocked_start = !below(q, 3);
    if (!below(q, 5))
        q->starts[0] = any_cell(q);
}

void vary_world(random_query *q)
{
    ow_world *world = &q->find.world;
    bool only_walls = below(q, 2);
    world->patch_count = below(q, OW_COUNT(q->patches) + 1);
    for (size_t i = 0; i < world->patch_count; i++) {
        ow_cell corner = any_cell(q);
        q->patches[i] = (ow_patch){corner.x, corner.y, below(q, 6)};
        q->patches[i].height = below(q, 6);
        q->patches[i].tile = only_walls ? 1 : below(q, 5);
    }
    /* Units gather round the two ends, where they matter most. */
    world->occupied_count = below(q, 2) ? 0 : below(q, 12);
    for (size_t i = 0; i < world->occupied_count; i++)
        q->occupied[i] =
            i % 3 == 2 ? any_cell(q) : near(q, i % 3 ? q->starts[0] : first_goal(q), 1);
}

void vary_goals(random_query *q)
{
    q->find.goal_count = below(q, 3) ? 1 : 1 + below(q, OW_COUNT(q->goals));
    q->find.sight_tile_count = below(q, 2);
    q->sight_tile = (ow_tile){.value = 2 + below(q, 3)};
    q->sight_tile.blocked = below(q, 2);
    for (ow_goal *goal = q->goals; goal < q->goals + q->find.goal_count; goal++) {
        ow_cell corner = any_cell(q);
        *goal = (ow_goal){corner.x, corner.y};
        if (!below(q, 3)) {
            goal->width = below(q, 4);
            goal->height = below(q, 4);
        }
        if (below(q, 2)) {
            goal->range = below(q, 7);
            goal->min_range = below(q, 3) ? 0 : below(q, goal->range + 1);
            goal->metric = below(q, 3);
            goal->line_of_sight = !below(q, 3);
        }
    }
}

void vary_wishes(random_query *q)
{
    q->find.nearest = below(q, 2);
    q->find.flee = !below(q, 8);
    q->find.fewest_turns = !below(q, 5);
    q->find.has_max_cost = !below(q, 4);
    q->find.max_cost = below(q, 25);
    if (q->find.flee) {
        ow_cell threat = near(q, q->starts[0], 1);
        q->goals[0] = (ow_goal){threat.x, threat.y, .range = below(q, 12)};
    }
}

void vary_everything(random_query *q)
{
    static void (*const aspects[])(random_query *) = {vary_movement, vary_body, vary_goals,
                                                      vary_world, vary_wishes};
    for (size_t i = 0; i < OW_COUNT(aspects); i++) {
        if (below(q, 3))
            aspects[i](q);
    }
}

void vary_barriers(random_query *q)
{
    ow_world *world = &q->find.world;
    world->barriers = q->barriers;
    world->barrier_count = below(q, 2) ? 0 : below(q, OW_COUNT(q->barriers) + 1);
    for (size_t i = 0; i < world->barrier_count; i++) {
        ow_cell cell = i % 3 == 2 ? any_cell(q) : near(q, i % 3 ? q->starts[0] : first_goal(q), 1);
        q->barriers[i] =
            (ow_barrier){cell.x, cell.y, below(q, 3) ? below(q, 256) : 255 * below(q, 2)};
    }
    for (size_t i = 0; i < world->patch_count; i++)
        q->patches[i].keep_blocked = below(q, 2);
    world->see_through_barriers = !below(q, 6);
    q->find.agent.ignore_barriers = !below(q, 8);
    if (ow_map_contents(world->map)->geometry.grid != OW_GRID_SQUARE) {
        q->find.agent.size = 0;
        q->find.agent.movement = OW_EIGHT_WAY;
    }
}

void add_many_starts(random_query *q)
{
    bool occupying = below(q, 2);
    q->find.start_count = OW_COUNT(q->starts);
    q->find.world.occupied_count = occupying ? OW_COUNT(q->starts) : q->find.world.occupied_count;
    for (size_t i = 0; i < OW_COUNT(q->starts); i++) {
        q->starts[i] = i % 10 ? near(q, first_goal(q), 7) : any_cell(q);
        q->occupied[i] = occupying ? q->starts[i] : q->occupied[i];
    }
}

ow_route assert_query_is_answered(const random_query *q)
{
    ow_route routes[OW_COUNT(q->starts)];
    assert_ok(ow_search_find(shared_search(), &q->find, NULL, routes, &error));
    for (size_t i = 0; i < q->find.start_count; i++)
        assert_route_is_right(&q->find, q->starts[i], &routes[i]);
    return routes[0];
}
