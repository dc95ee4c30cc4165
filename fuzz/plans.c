/* A Plan on a small map, whose units have any old walks at all. A member that is given new ones
 * must begin where it was, and keep its gap from every other unit. */
#include "../tests/support/gaps.h"
#include "fuzz.h"

enum {
    SIDE = 7,
    MOST_UNITS = 12,
    MOST_WALKS = 3,
    MOST_MOVES = 3,
    NOW = 1000,
    SAMPLES = 300,
};

typedef struct input {
    const uint8_t *data;
    size_t size;
} input;

typedef struct unit {
    ow_walk walks[MOST_WALKS];
    ow_move moves[MOST_WALKS][MOST_MOVES];
} unit;

static unsigned take(input *in, unsigned bound)
{
    if (!in->size)
        return 0;
    in->size--;
    return *in->data++ % bound;
}

static ow_cell take_cell(input *in)
{
    int32_t x = (int32_t)take(in, SIDE + 1);
    return (ow_cell){x, (int32_t)take(in, SIDE)};
}

static uint32_t take_speed(input *in)
{
    static const uint32_t speeds[] = {5000, 5000, 3000, 7321, 100000, 1, UINT32_MAX};
    return speeds[take(in, OW_COUNT(speeds))];
}

static ow_walks take_walks(input *in, unit *u)
{
    size_t count = 1 + take(in, 2) * take(in, MOST_WALKS);
    for (size_t i = 0; i < count; i++) {
        ow_walk *walk = &u->walks[i];
        *walk = (ow_walk){
            {i && take(in, 4) ? walk[-1].path.goal : take_cell(in), .moves = u->moves[i]}};
        unsigned direction = take(in, 8);
        for (size_t moves = take(in, MOST_MOVES + 1); walk->path.move_count < moves;) {
            direction = (direction + 1 + take(in, 7)) % 8;
            u->moves[i][walk->path.move_count++] = ow_move_make(direction, 1 + take(in, 3));
        }
        PROMISE(ow_path_complete(&walk->path, NULL) == OW_OK);
        walk->sequence = take(in, 4);
        walk->start_time = NOW / 2 + 10 * take(in, 256);
        walk->speed = take(in, 8) ? take_speed(in) : 0;
        walk->offset = walk->path.steps ? take(in, 2) * take(in, 256) * 3900 : 0;
        walk->diagonal = take(in, 4) ? 0 : OW_CELL_LENGTH;
    }
    return (ow_walks){u->walks, count};
}

static ow_map *take_map(input *in)
{
    uint8_t cells[SIDE * SIDE] = {0}, barriers[SIDE * SIDE] = {0};
    for (unsigned edits = take(in, 16); edits--;) {
        unsigned cell = take(in, SIDE * SIDE), change = take(in, 256);
        *(change < 128 ? &cells[cell] : &barriers[cell]) =
            change < 128 ? 1 + change % 2 : (uint8_t)(change * 3);
    }
    ow_map *map = NULL;
    PROMISE(ow_map_create(
                &(ow_map_data){SIDE, SIDE, cells, &(ow_tile){2, false, 3}, 1, .barriers = barriers},
                &map, NULL) == OW_OK);
    return map;
}

static void assert_apart(const ow_walks *units, size_t count, size_t one)
{
    for (uint64_t sample = 0; sample < SAMPLES; sample++) {
        uint64_t time = NOW + sample * 13 + (sample * sample * sample >> 10);
        ow_place place = place_on(units[one], time);
        for (size_t other = 0; other < count; other++)
            PROMISE(other == one || gap_between(place, place_on(units[other], time)) >= LEAST_GAP);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    input in = {data, size};
    unit units[MOST_UNITS];
    ow_walks walks[MOST_UNITS];
    ow_member members[MOST_UNITS];
    ow_course courses[MOST_UNITS];
    ow_map *map = take_map(&in);
    ow_plan plan = {{map}, {take(&in, 2)}, NOW, members};
    plan.agent.corners = take(&in, 3);
    plan.agent.leave_blocked_start = take(&in, 2);
    plan.max_nodes = take(&in, 2) ? 0 : take(&in, 256) * 8;
    size_t count = 1 + take(&in, MOST_UNITS);
    plan.other_count = take(&in, 4) % count;
    plan.member_count = count - plan.other_count;
    plan.others = walks + plan.member_count;
    for (size_t i = 0; i < count; i++) {
        members[i] = (ow_member){walks[i] = take_walks(&in, &units[i])};
        members[i].goal = take_cell(&in);
        members[i].speed = take_speed(&in);
    }
    ow_search *search = ow_search_create();
    PROMISE(search && ow_search_plan(search, &plan, NULL, courses, NULL) == OW_OK);
    for (size_t i = 0; i < plan.member_count; i++) {
        PROMISE((courses[i].ending == OW_KEPT) == !courses[i].timeline.count);
        for (size_t j = 0; j < courses[i].timeline.count; j++)
            PROMISE(ow_walk_check(&courses[i].timeline.items[j], NULL) == OW_OK);
        if (courses[i].ending == OW_KEPT)
            continue;
        PROMISE(gap_between(place_on(walks[i], NOW), place_on(courses[i].timeline, NOW)) <= 4);
        walks[i] = courses[i].timeline;
    }
    for (size_t i = 0; i < plan.member_count; i++) {
        if (courses[i].ending != OW_KEPT)
            assert_apart(walks, count, i);
    }
    ow_search_destroy(search);
    ow_map_release(map);
    return 0;
}
