/* Plan: matches that are played frame by frame on timelines, as a game and its clients would. */
#include "path/cell.h"
#include "support/check.h"
#include "support/finding.h"
#include "support/gaps.h"
#include "support/queries.h"

#include <math.h>

enum {
    MOST_UNITS = 128,
    MOST_WALKS = 512,
    SPEED = 5000,
    FRAME = 17,
    PATROL_STEPS = 40000,
};

typedef struct match {
    ow_world world;
    ow_agent agent;
    uint64_t now, max_nodes;
    size_t count;
    ow_timeline *units[MOST_UNITS];
    uint32_t speeds[MOST_UNITS];
    ow_ending endings[MOST_UNITS];
    size_t by_ending[OW_KEPT + 1];
} match;

static void spawn(match *m, ow_cell cell, uint32_t speed)
{
    assert_ok(ow_timeline_create(NULL, &m->units[m->count], &error));
    assert_ok(ow_timeline_place(m->units[m->count], m->now, cell, speed, &error));
    m->speeds[m->count++] = speed;
}

static void end_match(match *m)
{
    while (m->count)
        ow_timeline_destroy(m->units[--m->count]);
    ow_map_release((ow_map *)m->world.map);
}

static ow_cell cell_of(const match *m, size_t unit)
{
    return ow_timeline_at(m->units[unit], m->now).cell;
}

static void follow(match *m, size_t unit, const ow_course *course)
{
    ow_place before = ow_timeline_at(m->units[unit], m->now);
    require((course->ending == OW_KEPT) == !course->timeline.count);
    for (size_t i = 0; i < course->timeline.count; i++) {
        const ow_walk *walk = &course->timeline.items[i];
        ow_check check = {m->world, m->agent, &walk->path, 1};
        ow_verdict verdict;
        ow_search *checker = ow_search_create();
        assert_ok(ow_search_check(checker, &check, NULL, &verdict, &error));
        ow_search_destroy(checker);
        assert_int_equal(verdict.fault, OW_FAULT_NONE);
        require(i ? walk->start_time >= ow_walk_arrival(walk - 1) &&
                        ow_same_cell(walk->path.start, walk[-1].path.goal)
                  : walk->start_time == m->now);
        assert_ok(ow_timeline_add(m->units[unit], m->now, walk, &error));
    }
    require(gap_between(before, ow_timeline_at(m->units[unit], m->now)) <= 2);
    m->by_ending[m->endings[unit] = course->ending]++;
}

/* Orders the units that have a goal, by their place in `goals`. The rest are the others. */
static void order(match *m, const ow_cell *const *goals)
{
    static ow_walk walks[MOST_UNITS][MOST_WALKS];
    ow_member members[MOST_UNITS];
    ow_walks others[MOST_UNITS];
    ow_course courses[MOST_UNITS];
    ow_plan plan = {m->world, m->agent, m->now, members, 0, others, 0, m->max_nodes};
    for (size_t i = 0; i < m->count; i++) {
        ow_walks timeline = {walks[i],
                             ow_timeline_walks(m->units[i], m->now, walks[i], MOST_WALKS)};
        require(timeline.count <= MOST_WALKS);
        if (goals[i])
            members[plan.member_count++] = (ow_member){timeline, *goals[i], m->speeds[i]};
        else
            others[plan.other_count++] = timeline;
    }
    assert_ok(ow_search_plan(shared_search(), &plan, NULL, courses, &error));
    for (size_t i = 0, member = 0; i < m->count; i++) {
        if (goals[i])
            follow(m, i, &courses[member++]);
    }
}

static void order_range(match *m, size_t first, size_t past, ow_cell goal)
{
    const ow_cell *goals[MOST_UNITS] = {NULL};
    while (first < past)
        goals[first++] = &goal;
    order(m, goals);
}

static void play_until(match *m, uint64_t end)
{
    for (; m->now < end; m->now = OW_MIN(m->now + FRAME, end)) {
        ow_place places[MOST_UNITS];
        for (size_t i = 0; i < m->count; i++) {
            places[i] = ow_timeline_at(m->units[i], m->now);
            for (size_t j = 0; j < i; j++) {
                if (gap_between(places[i], places[j]) < LEAST_GAP)
                    FAIL("units %zu and %zu meet at %d,%d", j, i, places[i].cell.x,
                         places[i].cell.y);
            }
        }
    }
}

static void play_out(match *m)
{
    uint64_t end = m->now;
    for (size_t i = 0; i < m->count; i++)
        end = OW_MAX(end, ow_timeline_arrival(m->units[i]));
    play_until(m, end + FRAME);
}

static bool is_vacant(const match *m, ow_cell cell)
{
    for (size_t i = 0; i < m->count; i++) {
        if (ow_same_cell(cell_of(m, i), cell))
            return false;
    }
    return true;
}

static uint32_t random_speed(ow_random *random)
{
    return (uint32_t[]){3000, 5000, 7321}[ow_random_below(random, 3)];
}

static void click_at_random(match *m, ow_random *random)
{
    ow_cell cells[MOST_UNITS];
    const ow_cell *goals[MOST_UNITS] = {NULL};
    bool is_shared = one_in(random, 2);
    for (size_t i = 0; i < m->count; i++) {
        cells[i] = random_cell(m->world.map, random);
        goals[i] = one_in(random, 3) ? NULL : &cells[is_shared ? 0 : i];
        m->speeds[i] = goals[i] && one_in(random, 8) ? random_speed(random) : m->speeds[i];
    }
    m->max_nodes = one_in(random, 4) ? 1 + ow_random_below(random, 60 * (uint32_t)m->count) : 0;
    order(m, goals);
}

TEST(no_units_meet_whatever_the_clicks_speeds_budget_terrain_and_barriers)
{
    ow_random random = {1};
    size_t by_ending[OW_KEPT + 1] = {0};
    for (int round = 0; round < 150; round++) {
        int width = 6 + round % 11, height = 5 + round % 7;
        match m = {{map_generated(round % MAP_PATTERNS, width, height, round % 2, &random)},
                   {round % 3 == 0, round / 3 % 3, round % 5 ? 0 : 1}};
        ow_barrier barriers[12];
        for (size_t i = 0; i < OW_COUNT(barriers); i++) {
            ow_cell cell = random_cell(m.world.map, &random);
            barriers[i] = (ow_barrier){cell.x, cell.y, ow_random_below(&random, 256)};
        }
        m.world.barriers = barriers;
        m.world.barrier_count = round % 4 ? 0 : OW_COUNT(barriers);
        for (int tries = width * height / (3 + round % 6); tries--;) {
            ow_cell cell = random_free_cell(m.world.map, &random);
            if (is_vacant(&m, cell))
                spawn(&m, cell, random_speed(&random));
        }
        for (int click = 0; click < 4; click++) {
            click_at_random(&m, &random);
            play_until(&m, m.now + 1 + ow_random_below(&random, 1500));
        }
        play_out(&m);
        for (size_t i = 0; i < OW_COUNT(by_ending); i++)
            by_ending[i] += m.by_ending[i];
        end_match(&m);
    }
    for (ow_ending ending = OW_ARRIVED; ending <= OW_KEPT; ending++)
        assert_true(by_ending[ending] > 50);
}

static ow_map *two_fields_and_a_gate(void)
{
    uint8_t cells[12][30] = {{0}};
    for (int y = 0; y < 12; y++)
        memset(&cells[y][13], y != 5, 4);
    ow_map *map = NULL;
    assert_ok(ow_map_create(&(ow_map_data){30, 12, cells[0]}, &map, &error));
    return map;
}

static void assert_gathered(const match *m, size_t first, size_t past, ow_cell point, int radius)
{
    for (size_t i = first; i < past; i++) {
        require(m->endings[i] <= OW_NEAR);
        require(abs(cell_of(m, i).x - point.x) <= radius &&
                abs(cell_of(m, i).y - point.y) <= radius);
    }
}

TEST(the_recipe_for_an_army_takes_two_through_one_gate)
{
    match m = {{two_fields_and_a_gate()}};
    for (int i = 0; i < 50; i++)
        spawn(&m, (ow_cell){i / 25 * 20 + 2 + i % 5, 3 + i / 5 % 5}, SPEED);
    order_range(&m, 0, 25, (ow_cell){19, 9});
    play_until(&m, 730);
    order_range(&m, 25, 50, (ow_cell){5, 5});
    play_until(&m, 1410);
    order_range(&m, 0, 25, (ow_cell){24, 5});
    play_out(&m);
    assert_gathered(&m, 0, 25, (ow_cell){24, 5}, 3);
    assert_gathered(&m, 25, 50, (ow_cell){5, 5}, 3);

    uint64_t settled = m.now;
    order_range(&m, 0, 25, (ow_cell){24, 5});
    for (size_t i = 0; i < 25; i++)
        assert_int_equal(ow_timeline_arrival(m.units[i]), settled);
    end_match(&m);
}

TEST(the_recipe_for_surrounding_closes_a_ring_on_a_target_that_moves)
{
    match m = {{two_fields_and_a_gate()}};
    spawn(&m, (ow_cell){9, 5}, 3000);
    for (int i = 0; i < 8; i++)
        spawn(&m, (ow_cell){i % 2, 3 + i / 2}, SPEED);
    order_range(&m, 0, 1, (ow_cell){24, 7});
    for (int turn = 0; turn < 24; turn++) {
        order_range(&m, 1, 9, ow_timeline_at(m.units[0], OW_MAX_WALK_NUMBER).cell);
        play_until(&m, m.now + 500);
    }
    assert_gathered(&m, 1, 9, (ow_cell){24, 7}, 1);
    end_match(&m);
}

TEST(a_crowd_too_tight_for_priorities_gets_through)
{
    enum {
        SIDE = 8,
        UNITS = 54,
    };
    ow_random random = {3};
    size_t arrived = 0;
    for (int round = 0; round < 5; round++) {
        match m = {{map_generated(OPEN_GROUND, SIDE, SIDE, false, &random)}, {OW_FOUR_WAY}};
        ow_cell cells[UNITS];
        const ow_cell *goals[MOST_UNITS] = {NULL};
        while (m.count < UNITS) {
            ow_cell cell = cells[m.count] = random_cell(m.world.map, &random);
            if (is_vacant(&m, cell))
                spawn(&m, cell, round % 2 ? 7321 : SPEED);
        }
        for (size_t i = 0; i < UNITS; i++)
            goals[i] = &cells[UNITS - 1 - i];
        order(&m, goals);
        play_out(&m);
        arrived += m.by_ending[OW_ARRIVED];
        end_match(&m);
    }
    assert_true(arrived >= 5 * UNITS * 95 / 100);
}

TEST(terrain_decides_the_way_and_lower_groups_go_first)
{
    ow_map *map = map_drawn("..... .222. .....");
    ow_walk walks[] = {{{{0, 1}, {0, 1}}}, {{{4, 1}, {4, 1}}}};
    ow_member members[] = {{{walks, 1}, {4, 1}, SPEED, 1}, {{walks + 1, 1}, {0, 1}, SPEED}};
    ow_course courses[2];
    ow_plan plan = {{map}, {.tiles = &(ow_tile){2, false, 9}, 1}, .members = members, 1};
    assert_ok(ow_search_plan(shared_search(), &plan, NULL, courses, &error));
    assert_int_equal(courses[0].timeline.items[0].path.move_count, 3);
    ow_map_release(map);

    plan = (ow_plan){{map = map_drawn("..#.. ..... ..#..")}, .members = members, 2};
    for (uint32_t first = 0; first < 2; first++) {
        members[first].group = 0;
        members[!first].group = 1;
        assert_ok(ow_search_plan(shared_search(), &plan, NULL, courses, &error));
        assert_int_equal(ow_walk_arrival(courses[first].timeline.items),
                         4 * OW_CELL_LENGTH / SPEED);
        assert_int_equal(courses[!first].ending, OW_ARRIVED);
    }
    ow_map_release(map);
}

TEST(odd_members_get_the_stated_answers)
{
    ow_map *map = map_drawn("....# .....");
    const ow_cell starts[] = {{0, 0}, {0, 0}, {4, 0}, {-3, 0}, {2, 0}};
    const ow_ending endings[] = {OW_KEPT, OW_KEPT, OW_KEPT, OW_KEPT, OW_NEAR};
    ow_walk walks[OW_COUNT(starts)];
    ow_member members[OW_COUNT(starts)];
    ow_course courses[OW_COUNT(starts)];
    for (size_t i = 0; i < OW_COUNT(starts); i++) {
        walks[i] = (ow_walk){{starts[i], starts[i]}};
        members[i] = (ow_member){{&walks[i], 1}, {INT32_MAX, 1}, SPEED};
    }
    ow_plan plan = {
        {map, .occupied = starts, OW_COUNT(starts)}, .members = members, OW_COUNT(starts)};
    assert_ok(ow_search_plan(shared_search(), &plan, NULL, courses, &error));
    for (size_t i = 0; i < OW_COUNT(starts); i++)
        assert_int_equal(courses[i].ending, endings[i]);
    assert_true(ow_same_cell(courses[4].timeline.items[0].path.goal, (ow_cell){4, 1}));
    ow_map_release(map);
}

TEST(bad_plans_are_refused_by_name)
{
    ow_map *map = map_drawn("...");
    const ow_move far = ow_move_make(0, OW_MAX_PLAN_STEPS + 1);
    const ow_walk stands = {{{0}}}, torn = {{{0}, {1, 0}}}, led = {.lead_x = 5},
                  last = {.sequence = UINT32_MAX},
                  endless = {{{0}, {OW_MAX_PLAN_STEPS + 1, 0}, OW_MAX_PLAN_STEPS + 1, &far, 1},
                             .speed = 1};
    const struct {
        ow_plan plan;
        ow_status status;
        const char *part;
    } cases[] = {
        {{.members = &(ow_member){{&stands, 1}}, 1}, OW_INVALID, "members[0].speed"},
        {{.members = &(ow_member){.speed = 1}, 1}, OW_INVALID, "members[0].timeline.walks"},
        {{.members = &(ow_member){{&torn, 1}, .speed = 1}, 1},
         OW_MALFORMED,
         "members[0].timeline.walks[0]"},
        {{.members = &(ow_member){{&last, 1}, .speed = 1}, 1}, OW_TOO_LARGE, "sequence"},
        {{.others = &(ow_walks){&led, 1}, 1}, OW_UNSUPPORTED, "others[0].walks[0]"},
        {{.others = &(ow_walks){&endless, 1}, 1}, OW_TOO_LARGE, "steps"},
        {{.member_count = OW_MAX_PLAN_UNITS + 1}, OW_TOO_LARGE, "members"},
        {{.agent = {.size = 2}}, OW_UNSUPPORTED, "agent.size"},
        {{.agent = {OW_ANY_ANGLE}}, OW_UNSUPPORTED, "agent.movement"},
        {{.time = UINT64_MAX}, OW_TOO_LARGE, "time"},
    };
    for (size_t i = 0; i < OW_COUNT(cases); i++) {
        ow_plan plan = cases[i].plan;
        plan.world.map = map;
        assert_refused(ow_search_plan(shared_search(), &plan, NULL, &(ow_course){0}, &error),
                       cases[i].status, cases[i].part);
    }
    ow_map_release(map);
}

TEST(a_budget_stops_a_plan_anywhere_and_changes_no_answer)
{
    ow_map *map = two_fields_and_a_gate();
    ow_walk walks[20];
    ow_member members[OW_COUNT(walks)];
    ow_course courses[OW_COUNT(walks)];
    for (int i = 0; i < (int)OW_COUNT(walks); i++) {
        ow_cell at = {i % 2 ? 3 : 26, i / 2};
        walks[i] = (ow_walk){{at, at}};
        members[i] = (ow_member){{&walks[i], 1}, {29 - at.x, 5}, SPEED};
    }
    ow_plan plan = {{map}, .members = members, OW_COUNT(walks)};
    assert_ok(ow_search_plan(shared_search(), &plan, NULL, courses, &error));
    uint64_t nodes = ow_search_nodes(shared_search());
    for (uint64_t most = 1; most < nodes * 9 / 10; most += 1 + most / 4)
        assert_int_equal(ow_search_plan(shared_search(), &plan, &(ow_budget){most}, courses, NULL),
                         OW_OVER_BUDGET);
    assert_ok(ow_search_plan(shared_search(), &plan, &(ow_budget){2 * nodes}, courses, &error));
    assert_int_equal(ow_search_nodes(shared_search()), nodes);
    ow_map_release(map);
}

/* Back and forth between a cell and its neighbour. */
static ow_walk patrol(ow_cell from, unsigned direction, ow_move *moves)
{
    for (size_t i = 0; i < PATROL_STEPS; i++)
        moves[i] = ow_move_make(i % 2 ? ow_direction_opposite(direction) : direction, 1);
    return (ow_walk){{from, from, PATROL_STEPS, moves, PATROL_STEPS}, .speed = SPEED};
}

TEST(a_budget_stops_the_merging_of_units_that_overlap)
{
    static ow_move moves[PATROL_STEPS];
    ow_map *map = map_drawn("... ...");
    const ow_walk walks[] = {patrol((ow_cell){0, 0}, 0, moves), {{{0, 0}, {0, 0}}}};
    const ow_walks others[] = {{&walks[0], 1}, {&walks[1], 1}};
    ow_plan plan = {{map}, .others = others, OW_COUNT(others)};
    ow_budget budget = {.nodes = 2 * (uint64_t)PATROL_STEPS};
    assert_int_equal(ow_search_plan(shared_search(), &plan, &budget, NULL, NULL), OW_OVER_BUDGET);
    assert_true(ow_search_nodes(shared_search()) < budget.nodes + PATROL_STEPS);
    ow_map_release(map);
}

TEST(a_long_wait_for_a_square_is_worked_out_once)
{
    static ow_move moves[2][PATROL_STEPS];
    ow_map *map = map_drawn("#.. ... ..#");
    const ow_walk walks[] = {patrol((ow_cell){1, 0}, 1, moves[0]),
                             patrol((ow_cell){1, 1}, 4, moves[1]),
                             {{{2, 0}, {2, 0}}}};
    const ow_walks others[] = {{&walks[0], 1}, {&walks[1], 1}};
    ow_plan plan = {
        {map}, .members = &(ow_member){{&walks[2], 1}, {0, 2}, SPEED}, 1, others, OW_COUNT(others)};
    ow_budget budget = {.nodes = 20 * (uint64_t)PATROL_STEPS};
    assert_ok(ow_search_plan(shared_search(), &plan, &budget, &(ow_course){0}, &error));
    ow_map_release(map);
}

TEST(a_unit_that_is_paused_between_cells_takes_both)
{
    ow_map *map = map_drawn("..... .....");
    const ow_move east = ow_move_make(0, 1);
    const ow_walk stands = {{{0}}}, paused = {{{2, 0}, {3, 0}, 1, &east, 1}, .offset = 400000};
    for (int32_t x = 2; x <= 3; x++) {
        ow_member member = {{&stands, 1}, {x, 0}, SPEED};
        ow_plan plan = {{map}, .members = &member, 1, &(ow_walks){&paused, 1}, 1};
        ow_course course;
        assert_ok(ow_search_plan(shared_search(), &plan, NULL, &course, &error));
        assert_int_equal(course.ending, OW_NEAR);
    }
    ow_map_release(map);
}

TEST(more_moves_than_the_budget_has_items_are_refused)
{
    ow_map *map = map_drawn("... ... ...");
    const ow_walk walks[] = {{{{0, 0}, {0, 0}}}, {{{0, 2}, {0, 2}}}};
    const ow_member members[] = {{{&walks[0], 1}, {2, 0}, SPEED}, {{&walks[1], 1}, {2, 2}, SPEED}};
    ow_plan plan = {{map}, .members = members, OW_COUNT(members)};
    ow_course courses[OW_COUNT(members)];
    assert_ok(ow_search_plan(shared_search(), &plan, &(ow_budget){.items = 2}, courses, &error));
    assert_int_equal(
        ow_search_plan(shared_search(), &plan, &(ow_budget){.items = 1}, courses, NULL),
        OW_SHORT_BUFFER);
    ow_map_release(map);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_units_meet_whatever_the_clicks_speeds_budget_terrain_and_barriers),
        cmocka_unit_test(the_recipe_for_an_army_takes_two_through_one_gate),
        cmocka_unit_test(the_recipe_for_surrounding_closes_a_ring_on_a_target_that_moves),
        cmocka_unit_test(a_crowd_too_tight_for_priorities_gets_through),
        cmocka_unit_test(terrain_decides_the_way_and_lower_groups_go_first),
        cmocka_unit_test(odd_members_get_the_stated_answers),
        cmocka_unit_test(bad_plans_are_refused_by_name),
        cmocka_unit_test(a_budget_stops_a_plan_anywhere_and_changes_no_answer),
        cmocka_unit_test(a_budget_stops_the_merging_of_units_that_overlap),
        cmocka_unit_test(a_long_wait_for_a_square_is_worked_out_once),
        cmocka_unit_test(a_unit_that_is_paused_between_cells_takes_both),
        cmocka_unit_test(more_moves_than_the_budget_has_items_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
