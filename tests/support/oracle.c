#include "support/oracle.h"

#include "support/check.h"

typedef struct oracle {
    const ow_find *find;
    const ow_map_data *map;
    int width, height;
    double tile_costs[256]; /* 0: blocked */
    double *best;           /* by cell */
} oracle;

static bool on_map(const oracle *o, ow_cell cell)
{
    return cell.x >= 0 && cell.y >= 0 && cell.x < o->width && cell.y < o->height;
}

static double cost_at(const oracle *o, ow_cell cell)
{
    return on_map(o, cell) ? o->tile_costs[o->map->cells[cell.y * o->width + cell.x]] : 0;
}

/* 0 if the step is illegal. */
static double step_cost(const oracle *o, ow_cell from, ow_cell step)
{
    const ow_agent *agent = &o->find->agent;
    double cost = cost_at(o, (ow_cell){from.x + step.x, from.y + step.y});
    if (!step.x || !step.y)
        return cost;
    int free_sides = (cost_at(o, (ow_cell){from.x + step.x, from.y}) > 0) +
                     (cost_at(o, (ow_cell){from.x, from.y + step.y}) > 0);
    if (agent->movement == OW_FOUR_WAY || free_sides < 2 - (int)agent->corners)
        return 0;
    return cost * (agent->diagonal_cost > 0 ? agent->diagonal_cost : o->map->diagonal_cost);
}

/* Bellman-Ford, with a queue. */
static void explore(oracle *o, ow_cell start)
{
    int cells = o->width * o->height;
    int *queue = calloc((size_t)cells + 1, sizeof *queue);
    bool *queued = calloc((size_t)cells, sizeof *queued);
    for (int i = 0; i < cells; i++)
        o->best[i] = INFINITY;
    queue[0] = start.y * o->width + start.x;
    o->best[queue[0]] = 0;
    for (int head = 0, tail = 1; head != tail; head = (head + 1) % (cells + 1)) {
        int at = queue[head];
        queued[at] = false;
        for (unsigned direction = 0; direction < 8; direction++) {
            ow_cell step = ow_direction_step(direction);
            double cost = step_cost(o, (ow_cell){at % o->width, at / o->width}, step);
            int next = at + step.y * o->width + step.x;
            if (cost == 0 || o->best[at] + cost > o->best[next] - 1e-9)
                continue;
            o->best[next] = o->best[at] + cost;
            if (!queued[next]) {
                queued[queue[tail] = next] = true;
                tail = (tail + 1) % (cells + 1);
            }
        }
    }
    free(queue);
    free(queued);
}

static double follow(const oracle *o, const ow_path *path)
{
    assert_ok(ow_path_check(path, &error));
    double total = 0;
    ow_cell at = path->start;
    for (size_t i = 0; i < path->move_count; i++) {
        ow_cell step = ow_direction_step(ow_move_direction(path->moves[i]));
        for (uint32_t left = ow_move_count(path->moves[i]); left; left--) {
            double cost = step_cost(o, at, step);
            if (cost == 0)
                FAIL("illegal step %d,%d from %d,%d", step.x, step.y, at.x, at.y);
            total += cost;
            at = (ow_cell){at.x + step.x, at.y + step.y};
        }
    }
    return total;
}

static void take_meanings(double costs[256], const ow_tile *tiles, size_t count)
{
    for (size_t i = 0; i < count; i++)
        costs[tiles[i].value] = tiles[i].blocked ? 0 : tiles[i].cost > 0 ? tiles[i].cost : 1;
}

void assert_route_is_right(const ow_find *find, ow_cell start, const ow_route *route)
{
    const ow_map_data *map = ow_map_contents(find->world.map);
    oracle o = {find, map, (int)map->width, (int)map->height, {1}, NULL};
    take_meanings(o.tile_costs, map->tiles, map->tile_count);
    take_meanings(o.tile_costs, find->agent.tiles, find->agent.tile_count);
    ow_cell goal = {find->goals->x, find->goals->y};
    ow_outcome expected = !on_map(&o, start) || !on_map(&o, goal) ? OW_OUT_OF_BOUNDS
                          : cost_at(&o, start) == 0               ? OW_START_BLOCKED
                          : cost_at(&o, goal) == 0                ? OW_GOAL_BLOCKED
                                                                  : OW_FOUND;
    double best = 0;
    if (expected == OW_FOUND) {
        o.best = calloc((size_t)o.width * (size_t)o.height, sizeof *o.best);
        explore(&o, start);
        best = o.best[goal.y * o.width + goal.x];
        expected = isinf(best) ? OW_UNREACHABLE : OW_FOUND;
        free(o.best);
    }
    assert_string_equal(ow_outcome_name(route->outcome), ow_outcome_name(expected));
    assert_int_equal(route->has_path, expected == OW_FOUND);
    if (expected != OW_FOUND)
        return;
    assert_cell(route->path.start, start.x, start.y);
    assert_cell(route->path.goal, goal.x, goal.y);
    assert_close(follow(&o, &route->path), best);
    assert_close(route->cost, best);
}
