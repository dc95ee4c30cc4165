#include "support/oracle.h"

#include "support/check.h"

typedef struct oracle {
    const ow_find *find;
    ow_cell start;
    int width, height, cells, size;
    double diagonal;
    int sides_needed;
    double *standing; /* by cell: what the agent pays there, or 0 where it does not fit */
    bool *clear;      /* by cell: it can be seen across */
    double *best;     /* by cell */
} oracle;

static bool inside(int64_t x, int64_t y, int64_t left, int64_t top, uint32_t width, uint32_t height)
{
    return x >= left && y >= top && x < left + OW_MAX(width, 1) && y < top + OW_MAX(height, 1);
}

static bool on_map(const oracle *o, ow_cell cell)
{
    return inside(cell.x, cell.y, 0, 0, (uint32_t)o->width, (uint32_t)o->height);
}

static ow_cell cell_at(const oracle *o, int index)
{
    return (ow_cell){index % o->width, index / o->width};
}

static int index_of(const oracle *o, ow_cell cell)
{
    return cell.y * o->width + cell.x;
}

static ow_cell moved(ow_cell cell, int dx, int dy)
{
    return (ow_cell){cell.x + dx, cell.y + dy};
}

static double meaning(const ow_map_data *map, const ow_tile *own, size_t count, uint32_t value)
{
    double cost = !value;
    for (size_t i = 0; i < map->tile_count + count; i++) {
        const ow_tile *tile = i < map->tile_count ? &map->tiles[i] : &own[i - map->tile_count];
        if (tile->value == value)
            cost = tile->blocked ? 0 : tile->cost > 0 ? tile->cost : 1;
    }
    return cost;
}

static void read_cells(oracle *o)
{
    const ow_find *find = o->find;
    const ow_world *world = &find->world;
    const ow_map_data *map = ow_map_contents(world->map);
    for (int i = 0; i < o->cells; i++) {
        ow_cell cell = cell_at(o, i);
        uint32_t tile = map->cells[i];
        for (size_t p = 0; p < world->patch_count; p++) {
            const ow_patch *patch = &world->patches[p];
            if (inside(cell.x, cell.y, patch->x, patch->y, patch->width, patch->height))
                tile = patch->tile;
        }
        o->clear[i] = meaning(map, find->sight_tiles, find->sight_tile_count, tile) > 0;
        o->standing[i] = meaning(map, find->agent.tiles, find->agent.tile_count, tile);
    }
    for (size_t i = 0; i < world->occupied_count; i++) {
        ow_cell cell = world->occupied[i];
        uint32_t size = (uint32_t)o->size;
        if (on_map(o, cell) && !inside(cell.x, cell.y, o->start.x, o->start.y, size, size))
            o->standing[index_of(o, cell)] = 0;
    }
    /* In place, since a square covers only cells that come later. */
    for (int i = 0; i < o->cells; i++) {
        for (int part = 1; part < o->size * o->size && o->standing[i] > 0; part++) {
            ow_cell cell = moved(cell_at(o, i), part % o->size, part / o->size);
            double cost = on_map(o, cell) ? o->standing[index_of(o, cell)] : 0;
            o->standing[i] = cost > 0 ? fmax(o->standing[i], cost) : 0;
        }
    }
}

static oracle consult(const ow_find *find, ow_cell start)
{
    const ow_map_data *map = ow_map_contents(find->world.map);
    const ow_agent *agent = &find->agent;
    bool any_angle = agent->movement == OW_ANY_ANGLE;
    oracle o = {find,
                start,
                (int)map->width,
                (int)map->height,
                (int)(map->width * map->height),
                (int)OW_MAX(agent->size, 1)};
    o.diagonal = any_angle                  ? sqrt(2)
                 : agent->diagonal_cost > 0 ? agent->diagonal_cost
                                            : map->diagonal_cost;
    o.sides_needed = any_angle ? 2 : 2 - (int)agent->corners;
    o.standing = calloc((size_t)o.cells, sizeof *o.standing);
    o.clear = calloc((size_t)o.cells, sizeof *o.clear);
    o.best = calloc((size_t)o.cells, sizeof *o.best);
    require(o.standing && o.clear && o.best);
    read_cells(&o);
    return o;
}

static void dismiss(oracle *o)
{
    free(o->standing);
    free(o->clear);
    free(o->best);
}

static double cost_at(const oracle *o, ow_cell cell)
{
    return on_map(o, cell) ? o->standing[index_of(o, cell)] : 0;
}

static ow_fault step_fault(const oracle *o, ow_cell from, ow_cell step)
{
    ow_cell to = moved(from, step.x, step.y);
    bool diagonal = step.x && step.y;
    int sides = (cost_at(o, moved(from, step.x, 0)) > 0) + (cost_at(o, moved(from, 0, step.y)) > 0);
    return diagonal && o->find->agent.movement == OW_FOUR_WAY ? OW_FAULT_DIRECTION
           : !on_map(o, to)                                   ? OW_FAULT_OUT_OF_BOUNDS
           : cost_at(o, to) == 0                              ? OW_FAULT_BLOCKED
           : diagonal && sides < o->sides_needed              ? OW_FAULT_CORNER
                                                              : OW_FAULT_NONE;
}

/* 0 if the step is illegal. */
static double step_cost(const oracle *o, ow_cell from, ow_cell step)
{
    if (step_fault(o, from, step) != OW_FAULT_NONE)
        return 0;
    return cost_at(o, moved(from, step.x, step.y)) * (step.x && step.y ? o->diagonal : 1);
}

static bool is_usable(const oracle *o)
{
    return on_map(o, o->start) && (cost_at(o, o->start) > 0 || o->find->agent.leave_blocked_start);
}

/* Bellman-Ford, with a queue. */
static void explore(oracle *o)
{
    for (int i = 0; i < o->cells; i++)
        o->best[i] = INFINITY;
    if (!is_usable(o))
        return;
    int *queue = calloc((size_t)o->cells + 1, sizeof *queue);
    bool *queued = calloc((size_t)o->cells + 1, sizeof *queued);
    queue[0] = index_of(o, o->start);
    o->best[queue[0]] = 0;
    for (int head = 0, tail = 1; head != tail; head = (head + 1) % (o->cells + 1)) {
        int at = queue[head];
        queued[at] = false;
        for (unsigned direction = 0; direction < 8; direction++) {
            ow_cell step = ow_direction_step(direction);
            double cost = step_cost(o, cell_at(o, at), step);
            int next = at + index_of(o, step);
            if (cost == 0 || o->best[at] + cost > o->best[next] - 1e-9)
                continue;
            o->best[next] = o->best[at] + cost;
            if (!queued[next]) {
                queued[queue[tail] = next] = true;
                tail = (tail + 1) % (o->cells + 1);
            }
        }
    }
    free(queue);
    free(queued);
}

/* The fewest straight runs in any cheapest path to a cell. */
static size_t fewest_runs(const oracle *o, ow_cell end)
{
    size_t *runs = calloc((size_t)o->cells + 1, sizeof *runs), found = 0;
    runs[index_of(o, o->start)] = 1;
    for (size_t level = 1; !(found = runs[index_of(o, end)]); level++) {
        for (int i = 0; i < o->cells * 8; i++) {
            ow_cell step = ow_direction_step((unsigned)i % 8);
            for (int at = i / 8; runs[i / 8] == level;) {
                double cost = step_cost(o, cell_at(o, at), step);
                int next = at + index_of(o, step);
                if (cost == 0 || fabs(o->best[at] + cost - o->best[next]) > 1e-8)
                    break;
                at = next;
                runs[at] = runs[at] ? runs[at] : level + 1;
            }
        }
    }
    free(runs);
    return found - 1;
}

/* Whether `passes` holds for every cell that the line touches, its two ends aside. */
static bool line_passes(const oracle *o, ow_cell a, ow_cell b,
                        bool (*passes)(const oracle *, ow_cell))
{
    int dx = b.x - a.x, dy = b.y - a.y;
    for (int y = OW_MIN(a.y, b.y); y <= OW_MAX(a.y, b.y); y++) {
        for (int x = OW_MIN(a.x, b.x); x <= OW_MAX(a.x, b.x); x++) {
            bool end = (x == a.x && y == a.y) || (x == b.x && y == b.y);
            bool touched = 2 * abs(dx * (y - a.y) - dy * (x - a.x)) <= abs(dx) + abs(dy);
            if (touched && !end && !passes(o, (ow_cell){x, y}))
                return false;
        }
    }
    return true;
}

static bool is_clear(const oracle *o, ow_cell cell)
{
    return on_map(o, cell) && o->clear[index_of(o, cell)];
}

static bool fits(const oracle *o, ow_cell cell)
{
    return cost_at(o, cell) > 0;
}

static bool in_range(const oracle *o, ow_cell at, const ow_goal *goal)
{
    if (!goal->range)
        return inside(at.x, at.y, goal->x, goal->y, goal->width, goal->height);
    int width = (int)OW_MAX(goal->width, 1), area = width * (int)OW_MAX(goal->height, 1);
    double least = INFINITY;
    bool seen = !goal->line_of_sight;
    for (int pair = 0; pair < area * o->size * o->size; pair++) {
        ow_cell a = moved(at, pair / area % o->size, pair / area / o->size);
        ow_cell b = {goal->x + pair % area % width, goal->y + pair % area / width};
        double dx = abs(a.x - b.x), dy = abs(a.y - b.y);
        double by_metric[] = {fmax(dx, dy), dx + dy, sqrt(dx * dx + dy * dy)};
        least = fmin(least, by_metric[goal->metric]);
        seen = seen || line_passes(o, a, b, is_clear);
    }
    return least >= goal->min_range && least <= goal->range && seen;
}

static size_t first_goal_in_range(const oracle *o, ow_cell at)
{
    size_t i = 0;
    while (i < o->find->goal_count && !in_range(o, at, &o->find->goals[i]))
        i++;
    return i;
}

static bool arrives(const oracle *o, ow_cell at)
{
    return fits(o, at) && (first_goal_in_range(o, at) < o->find->goal_count) != o->find->flee;
}

/* Less is better, also when fleeing. */
static double remoteness(const oracle *o, ow_cell at)
{
    double least = INFINITY;
    for (const ow_goal *g = o->find->goals; g < o->find->goals + o->find->goal_count; g++) {
        double dx = at.x - fmin(fmax(at.x, g->x), g->x + fmax(g->width, 1) - 1);
        double dy = at.y - fmin(fmax(at.y, g->y), g->y + fmax(g->height, 1) - 1);
        least = fmin(least, dx * dx + dy * dy);
    }
    return o->find->flee ? -least : least;
}

static double leg_cost(const oracle *o, ow_cell from, ow_cell leg)
{
    require(fits(o, moved(from, leg.x, leg.y)) &&
            line_passes(o, from, moved(from, leg.x, leg.y), fits));
    int steps = OW_MAX(abs(leg.x), abs(leg.y));
    double total = 0;
    for (int step = 1; step <= steps; step++) {
        double x = (double)leg.x * step / steps, y = (double)leg.y * step / steps;
        total += fmax(cost_at(o, moved(from, (int)floor(x + 0.5), (int)floor(y + 0.5))),
                      cost_at(o, moved(from, (int)ceil(x - 0.5), (int)ceil(y - 0.5))));
    }
    return hypot(leg.x, leg.y) * total / steps;
}

static double follow(const oracle *o, const ow_path *path)
{
    assert_ok(ow_path_check(path, &error));
    assert_cell(path->start, o->start.x, o->start.y);
    assert_int_equal(o->find->agent.movement == OW_ANY_ANGLE ? path->move_count : path->leg_count,
                     0);
    double total = 0;
    ow_cell at = path->start;
    for (size_t i = 0; i < path->move_count; i++) {
        ow_cell step = ow_direction_step(ow_move_direction(path->moves[i]));
        for (uint32_t left = ow_move_count(path->moves[i]); left; left--) {
            assert_string_equal(ow_fault_name(step_fault(o, at, step)), "none");
            total += step_cost(o, at, step);
            at = moved(at, step.x, step.y);
        }
    }
    for (size_t i = 0; i < path->leg_count; i++) {
        total += leg_cost(o, at, path->legs[i]);
        at = moved(at, path->legs[i].x, path->legs[i].y);
    }
    return total;
}

static bool is_affordable(const oracle *o, double cost)
{
    return isfinite(cost) && (!o->find->has_max_cost || cost <= o->find->max_cost + 1e-9);
}

static ow_outcome expected_outcome(const oracle *o, double *cheapest)
{
    bool goal_on_map = false, any_arrival = o->find->flee;
    *cheapest = INFINITY;
    for (int i = 0; i < o->cells; i++) {
        ow_cell cell = cell_at(o, i);
        for (const ow_goal *g = o->find->goals; g < o->find->goals + o->find->goal_count; g++)
            goal_on_map |= inside(cell.x, cell.y, g->x, g->y, g->width, g->height);
        if (arrives(o, cell)) {
            any_arrival = true;
            *cheapest = fmin(*cheapest, o->best[i]);
        }
    }
    return !on_map(o, o->start) || !goal_on_map ? OW_OUT_OF_BOUNDS
           : !is_usable(o)                      ? OW_START_BLOCKED
           : !any_arrival                       ? OW_GOAL_BLOCKED
           : is_affordable(o, *cheapest)        ? OW_FOUND
           : isfinite(*cheapest)                ? OW_COST_LIMIT
                                                : OW_UNREACHABLE;
}

static ow_cell nearest_cell(const oracle *o)
{
    int best = index_of(o, o->start);
    for (int i = 0; i < o->cells; i++) {
        double gain = remoteness(o, cell_at(o, best)) - remoteness(o, cell_at(o, i));
        if (is_affordable(o, o->best[i]) &&
            (gain > 0 || (gain == 0 && o->best[i] < o->best[best] - 1e-8)))
            best = i;
    }
    return cell_at(o, best);
}

static void judge_path(const oracle *o, const ow_route *route, double cheapest)
{
    ow_cell end = route->path.goal;
    bool on_grid = o->find->agent.movement != OW_ANY_ANGLE;
    assert_close(route->cost, follow(o, &route->path));
    if (route->outcome == OW_FOUND) {
        assert_true(arrives(o, end));
        assert_int_equal(route->goal_index, o->find->flee ? 0 : first_goal_in_range(o, end));
    } else {
        ow_cell nearest = nearest_cell(o);
        assert_true(remoteness(o, end) == remoteness(o, nearest));
        if (on_grid)
            assert_cell(end, nearest.x, nearest.y);
        cheapest = o->best[index_of(o, nearest)];
    }
    assert_close(on_grid ? route->cost : fmax(route->cost, cheapest), cheapest);
    if (on_grid && o->find->fewest_turns)
        assert_int_equal(route->path.move_count, fewest_runs(o, end));
}

void assert_route_is_right(const ow_find *find, ow_cell start, const ow_route *route)
{
    oracle o = consult(find, start);
    explore(&o);
    double cheapest = 0;
    ow_outcome expected = expected_outcome(&o, &cheapest);
    if (expected == OW_UNREACHABLE && find->has_max_cost && route->outcome == OW_COST_LIMIT)
        expected = OW_COST_LIMIT;
    assert_string_equal(ow_outcome_name(route->outcome), ow_outcome_name(expected));
    assert_int_equal(route->has_path, expected == OW_FOUND || (find->nearest && is_usable(&o)));
    if (route->has_path)
        judge_path(&o, route, cheapest);
    dismiss(&o);
}

double *oracle_costs(const ow_find *find, ow_cell start)
{
    oracle o = consult(find, start);
    explore(&o);
    double *costs = o.best;
    o.best = NULL;
    dismiss(&o);
    return costs;
}

ow_fault oracle_step_fault(const ow_find *find, ow_cell start, ow_cell from, unsigned direction)
{
    oracle o = consult(find, start);
    ow_fault fault = step_fault(&o, from, ow_direction_step(direction));
    dismiss(&o);
    return fault;
}

bool oracle_sees(const ow_find *find, ow_cell eye, ow_cell target)
{
    oracle o = consult(find, eye);
    bool seen = on_map(&o, eye) && on_map(&o, target) && line_passes(&o, eye, target, is_clear);
    dismiss(&o);
    return seen;
}
