/* A search of every reachable cell would find the one closest to a goal, but slowly. So the closest
 * cells that may be reachable are picked out of the bit rows, and solved for like any other goal.
 * If they prove to be walled in, their enclosure is ruled out and the next closest are tried. After
 * several enclosures, a flood from the start rules out all the rest. */
#include "search/queries/nearest.h"

#include <math.h>

enum {
    MOST_ENCLOSURES = 12,
};

/* A scan for the candidates closest to any goal: the cells that may be reachable. */
typedef struct scan {
    ow_space *space;
    ow_component among;
    uint64_t squared_distance; /* the least so far */
    ow_box bounds;             /* of the cells that have it */
} scan;

/* `cells` are candidates that are all as far from the goal. */
static void offer(scan *s, ow_rectangle goal, ow_box cells)
{
    uint64_t squared = ow_squared_distance(s->space->rules->grid, ow_cell_of(cells.low), goal);
    if (squared > s->squared_distance ||
        (s->among.by_region && ow_region_of(s->space, cells.low) != s->among.region))
        return;
    s->bounds = squared < s->squared_distance ? cells : ow_box_union(s->bounds, cells);
    s->squared_distance = squared;
}

/* `run` is candidates side by side in one row, which are all in one region. Its closest are those
 * in the goal's columns, or else at its nearer end. Hexagons zigzag, so there each cell is tried,
 * with one more on either side. */
static void scan_run(scan *s, ow_rectangle goal, ow_box run)
{
    int zigzag = s->space->rules->grid != OW_GRID_SQUARE;
    ow_box closest = run;
    closest.low.x = (int32_t)OW_MAX(OW_MIN(goal.left + 1, run.high.x) - zigzag, run.low.x);
    closest.high.x = (int32_t)OW_MIN(OW_MAX(goal.right + 1, run.low.x) + zigzag, run.high.x);
    if (!zigzag) {
        offer(s, goal, closest);
        return;
    }
    ow_work_add_overhead(s->space->work, ow_box_area(closest) / 4);
    OW_EACH_POS (pos, closest)
        offer(s, goal, (ow_box){pos, pos});
}

/* False once the row is too far from the goal to matter. */
static bool scan_row(scan *s, ow_rectangle goal, int y)
{
    const ow_map *map = s->space->map;
    uint64_t rows_away = ow_range_gap(y - 1, y - 1, goal.top, goal.bottom);
    uint64_t most = ow_most_squared_offset(ow_map_grid(map), s->squared_distance);
    if (y < 1 || y > (int)map->data.height || rows_away * rows_away > most)
        return false;
    int64_t radius = (int64_t)sqrt((double)(most - rows_away * rows_away)) + 1;
    ow_box span = ow_rectangle_clip(
        (ow_rectangle){goal.left - radius, y - 1, goal.right + radius, y - 1}, map);

    const ow_word *row = ow_space_line(s->space, OW_ROWS, y);
    uint64_t runs = 0;
    for (int i = span.low.x >> 6; i <= span.high.x >> 6; i++) {
        uint64_t bits = row[i].open & ow_bits_within(i, span.low.x, span.high.x);
        if (s->among.flood)
            bits &= ow_flood_row(s->among.flood, y)[i] ^ (s->among.inside_flood ? 0 : UINT64_MAX);
        for (; bits; runs++) {
            /* Adding the lowest bit carries through its run, and clears it. */
            uint64_t rest = bits & (bits + (bits & -bits));
            int first = i * 64 + ow_lowest_bit(bits), last = i * 64 + ow_highest_bit(bits ^ rest);
            scan_run(s, goal, (ow_box){{first, y}, {last, y}});
            bits = rest;
        }
    }
    return ow_work_spend_overhead(s->space->work, 1 + runs);
}

static void scan_outward(scan *s, ow_rectangle goal)
{
    int first = (int)OW_MIN(OW_MAX(goal.top + 1, 1), s->space->map->data.height);
    bool down = true, up = true;
    for (int away = 0; down || up; away++) {
        down = down && scan_row(s, goal, first + away);
        up = up && scan_row(s, goal, first - 1 - away);
    }
}

ow_goals ow_closest_cells(const ow_goals *goals, const ow_component *among,
                          uint64_t most_squared_distance, ow_box *box)
{
    scan s = {goals->space, *among, most_squared_distance, OW_NO_BOX};
    for (size_t i = 0; i < goals->count && ow_work_may_continue(goals->space->work); i++)
        scan_outward(&s, ow_goal_area(&goals->list[i]));
    *box = s.bounds;
    ow_goals closest = *goals;
    closest.test = OW_TEST_CLOSEST;
    closest.squared_distance = s.squared_distance;
    closest.sight_cells = 0;
    closest.bounds = s.bounds;
    closest.boxes = box;
    closest.box_count = 1;
    return closest;
}

bool ow_stay_if_closest(const ow_planner *planner, ow_query *query, const ow_goals *closest)
{
    if (ow_goals_squared_distance(closest, query->start) > closest->squared_distance)
        return false;
    query->algorithm = planner->fallback;
    query->end = query->start;
    return true;
}

ow_outcome ow_solve_for_closest(const ow_planner *planner, ow_query *query, const ow_goals *closest)
{
    if (ow_stay_if_closest(planner, query, closest))
        return OW_FOUND;
    ow_query attempt = {closest,      query->space,    query->builder,
                        query->start, query->max_cost, query->fewest_turns};
    ow_planner_solve(planner, &attempt);
    query->algorithm = attempt.algorithm;
    query->end = attempt.end;
    return attempt.outcome;
}

static ow_outcome solve_among(const ow_planner *planner, ow_query *query, ow_component among)
{
    ow_box box;
    uint64_t of_start = ow_goals_squared_distance(query->goals, query->start);
    ow_goals closest = ow_closest_cells(query->goals, &among, of_start, &box);
    return ow_solve_for_closest(planner, query, &closest);
}

/* False if it found no path, as when the closest cells are past a limit. */
static bool try_closest_cells(const ow_planner *planner, ow_query *query)
{
    ow_goal_flood *enclosures = &planner->search->goal_flood;
    ow_component among = ow_component_by_region(query->space, query->start);
    int tries = 0;
    /* Each try that fails adds its enclosure to the marks of the goal flood. */
    do {
        among.flood = enclosures->state == OW_FLOOD_ENCLOSED ? &enclosures->flood : NULL;
        ow_outcome outcome = solve_among(planner, query, among);
        if (outcome != OW_UNREACHABLE)
            return outcome == OW_FOUND;
    } while (++tries < MOST_ENCLOSURES && enclosures->state == OW_FLOOD_ENCLOSED);

    /* The enclosures are no longer needed, so their flood's memory serves. */
    enclosures->state = OW_FLOOD_IDLE;
    among = (ow_component){.flood = &enclosures->flood, .inside_flood = true};
    return ow_flood_from(&enclosures->flood, query->space, query->start, OW_NO_LIMIT) &&
           solve_among(planner, query, among) == OW_FOUND;
}

void ow_find_nearest(const ow_planner *planner, ow_query *query)
{
    if (planner->find->flee || query->outcome == OW_NODE_LIMIT ||
        !try_closest_cells(planner, query))
        ow_planner_solve_partial(planner, query);
}
