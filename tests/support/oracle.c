#include "support/oracle.h"

#include "support/check.h"
#include "support/shapes.h"

typedef struct oracle {
    const ow_find *find;
    ow_cell start;
    int width, height, cells, size;
    double diagonal;
    int sides_needed;
    ow_grid grid;
    uint8_t *barred;  /* by cell */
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

static void read_barriers(oracle *o)
{
    const ow_world *world = &o->find->world;
    const uint8_t *own = ow_map_contents(world->map)->barriers;
    if (own)
        memcpy(o->barred, own, (size_t)o->cells);
    for (size_t i = 0; i < world->barrier_count; i++) {
        ow_cell cell = {world->barriers[i].x, world->barriers[i].y};
        if (on_map(o, cell))
            o->barred[index_of(o, cell)] = (uint8_t)world->barriers[i].directions;
    }
}

static bool cell_bars(const oracle *o, ow_cell cell, int dx, int dy)
{
    static const unsigned directions[3][3] = {{5, 6, 7}, {4, 8, 0}, {3, 2, 1}};
    return on_map(o, cell) && o->barred[index_of(o, cell)] >> directions[dy + 1][dx + 1] & 1;
}

static bool is_wall(const oracle *o, ow_cell cell, int dx, int dy)
{
    return cell_bars(o, cell, dx, dy) && cell_bars(o, moved(cell, dx, dy), -dx, -dy);
}

static bool straddles_a_wall(const oracle *o, ow_cell at)
{
    for (int part = 0; part < o->size * o->size && !o->find->agent.ignore_barriers; part++) {
        int x = part % o->size, y = part / o->size;
        if ((x + 1 < o->size && is_wall(o, moved(at, x, y), 1, 0)) ||
            (y + 1 < o->size && is_wall(o, moved(at, x, y), 0, 1)))
            return true;
    }
    return false;
}

static bool is_barred(const oracle *o, ow_cell at, int dx, int dy)
{
    for (int part = 0; part < o->size * o->size && !o->find->agent.ignore_barriers; part++) {
        if (cell_bars(o, moved(at, part % o->size, part / o->size), dx, dy))
            return true;
    }
    return false;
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
            if (inside(cell.x, cell.y, patch->x, patch->y, patch->width, patch->height) &&
                !(patch->keep_blocked && meaning(map, NULL, 0, map->cells[i]) == 0))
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
    for (int i = 0; i < o->cells; i++)
        o->standing[i] = straddles_a_wall(o, cell_at(o, i)) ? 0 : o->standing[i];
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
    o.barred = calloc((size_t)o.cells, sizeof *o.barred);
    require(o.standing && o.clear && o.best && o.barred);
    o.grid = map->geometry.grid;
    o.diagonal = o.grid == OW_GRID_SQUARE ? o.diagonal : 1;
    read_barriers(&o);
    read_cells(&o);
    return o;
}

static void dismiss(oracle *o)
{
    free(o->standing);
    free(o->clear);
    free(o->best);
    free(o->barred);
}

static double cost_at(const oracle *o, ow_cell cell)
{
    return on_map(o, cell) ? o->standing[index_of(o, cell)] : 0;
}

static bool can_pass_corner(const oracle *o, ow_cell from, ow_cell step)
{
    ow_cell beside = moved(from, step.x, 0), below = moved(from, 0, step.y);
    bool one = !is_barred(o, from, step.x, 0) && !is_barred(o, beside, 0, step.y);
    bool other = !is_barred(o, from, 0, step.y) && !is_barred(o, below, step.x, 0);
    int free_ways = (one && cost_at(o, beside) > 0) + (other && cost_at(o, below) > 0);
    return (one || other) && free_ways >= o->sides_needed;
}

static ow_fault step_fault(const oracle *o, ow_cell from, ow_cell step)
{
    ow_cell to = moved(from, step.x, step.y);
    bool diagonal = step.x && step.y && !share_a_side(o->grid, from, to);
    if (diagonal && (o->find->agent.movement == OW_FOUR_WAY || o->grid != OW_GRID_SQUARE))
        return OW_FAULT_DIRECTION;
    if (!on_map(o, to))
        return OW_FAULT_OUT_OF_BOUNDS;
    if (cost_at(o, to) == 0 || is_barred(o, from, step.x, step.y))
        return OW_FAULT_BLOCKED;
    return diagonal && !can_pass_corner(o, from, step) ? OW_FAULT_CORNER : OW_FAULT_NONE;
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

static ow_cell step_straight_on(const oracle *o, ow_cell before, ow_cell at)
{
    for (unsigned direction = 0; direction < 8; direction++) {
        ow_cell step = ow_direction_step(direction);
        if (goes_straight_on(o->grid, before, at, moved(at, step.x, step.y)))
            return step;
    }
    FAIL("no step goes straight on");
}

static size_t runs_of(const oracle *o, const ow_path *path)
{
    size_t runs = 0;
    ow_cell before = path->start, at = before;
    for (ow_cursor next = {path, at}; ow_cursor_step(&next); before = at, at = next.cell)
        runs += !goes_straight_on(o->grid, before, at, next.cell);
    return runs;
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
                step = step_straight_on(o, cell_at(o, at), cell_at(o, next));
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

/* Looks at each side of each cell nearby. A line that touches a hexagon touches one of its sides.
 */
static bool passes_all_sides(const oracle *o, ow_cell a, ow_cell b)
{
    int left = OW_MIN(a.x, b.x) - 1, top = OW_MIN(a.y, b.y) - 1, width = abs(a.x - b.x) + 3;
    for (int i = 0; i < 8 * width * (abs(a.y - b.y) + 3); i++) {
        ow_cell cell = {left + i / 8 % width, top + i / 8 / width},
                step = ow_direction_step((unsigned)i % 8);
        bool is_end = (cell.x == a.x && cell.y == a.y) || (cell.x == b.x && cell.y == b.y);
        bool blocks =
            (o->grid != OW_GRID_SQUARE && on_map(o, cell) && !is_clear(o, cell) && !is_end) ||
            (!o->find->world.see_through_barriers && is_wall(o, cell, step.x, step.y));
        ow_cell next = moved(cell, step.x, step.y);
        if (blocks && share_a_side(o->grid, cell, next) && touches_side(o->grid, a, b, cell, next))
            return false;
    }
    return true;
}

static bool sees(const oracle *o, ow_cell a, ow_cell b)
{
    if (a.x == b.x && a.y == b.y)
        return true;
    return (o->grid != OW_GRID_SQUARE || line_passes(o, a, b, is_clear)) &&
           passes_all_sides(o, a, b);
}

/* A line of sight may end on the border round the map, and no further off. */
static bool can_be_seen(const oracle *o, ow_cell cell)
{
    return inside(cell.x, cell.y, -1, -1, (uint32_t)o->width + 2, (uint32_t)o->height + 2);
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
        least = fmin(least, o->grid == OW_GRID_SQUARE ? by_metric[goal->metric]
                                                      : hexagon_steps(o->grid, a, b));
        seen = seen || (can_be_seen(o, b) && sees(o, a, b));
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
        /* The goal's cells round the one that is nearest by columns and rows. */
        int64_t x = (int64_t)fmin(fmax(at.x, g->x), g->x + fmax(g->width, 1) - 1);
        int64_t y = (int64_t)fmin(fmax(at.y, g->y), g->y + fmax(g->height, 1) - 1);
        for (int i = 0; i < 25; i++) {
            int64_t column = OW_MIN(x + i % 5 - 2, INT32_MAX),
                    row = OW_MIN(y + i / 5 - 2, INT32_MAX);
            if (inside(column, row, g->x, g->y, g->width, g->height))
                least =
                    fmin(least, squared_gap(o->grid, at, (ow_cell){(int32_t)column, (int32_t)row}));
        }
    }
    return o->find->flee ? -least : least;
}

/* A straight step at each side that it crosses, and a diagonal one at each corner. */
static void take_leg_by_steps(const oracle *o, ow_cell from, ow_cell leg)
{
    for (int x = 0, y = 0; x < abs(leg.x) || y < abs(leg.y);) {
        double to_column = (x + 0.5) * abs(leg.y), to_row = (y + 0.5) * abs(leg.x);
        ow_cell step = {to_column <= to_row ? OW_COMPARE(leg.x, 0) : 0,
                        to_row <= to_column ? OW_COMPARE(leg.y, 0) : 0};
        assert_string_equal(ow_fault_name(step_fault(o, from, step)), "none");
        from = moved(from, step.x, step.y);
        x += abs(step.x);
        y += abs(step.y);
    }
}

static double leg_cost(const oracle *o, ow_cell from, ow_cell leg)
{
    take_leg_by_steps(o, from, leg);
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
        assert_int_equal(runs_of(o, &route->path), fewest_runs(o, end));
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

bool *oracle_arrivals(const ow_find *find, ow_cell start)
{
    oracle o = consult(find, start);
    bool *arrivals = calloc((size_t)o.cells, sizeof *arrivals);
    require(arrivals);
    for (int i = 0; i < o.cells; i++)
        arrivals[i] = arrives(&o, cell_at(&o, i));
    dismiss(&o);
    return arrivals;
}

double *oracle_steps(const ow_find *find, ow_cell start)
{
    oracle o = consult(find, start);
    double *steps = calloc((size_t)o.cells * ORACLE_STEPS, sizeof *steps);
    require(steps);
    for (int i = 0; i < o.cells * ORACLE_STEPS; i++) {
        ow_cell cell = cell_at(&o, i / ORACLE_STEPS);
        unsigned direction = (unsigned)i % ORACLE_STEPS;
        steps[i] =
            direction < 8 ? step_cost(&o, cell, ow_direction_step(direction)) : cost_at(&o, cell);
    }
    dismiss(&o);
    return steps;
}

double oracle_path_cost(const ow_find *find, ow_cell start, const ow_path *path)
{
    oracle o = consult(find, start);
    o.start = path->start;
    double cost = follow(&o, path);
    dismiss(&o);
    return cost;
}

bool oracle_sees(const ow_find *find, ow_cell eye, ow_cell target)
{
    oracle o = consult(find, eye);
    bool seen = on_map(&o, eye) && on_map(&o, target) && sees(&o, eye, target);
    dismiss(&o);
    return seen;
}
