#include "support/pinned.h"

#include <assert.h>

static uint32_t below(random_query *q, uint32_t bound)
{
    return ow_random_below(q->random, bound);
}

static void keep_plain(random_query *q)
{
    (void)q;
}

static void make_large(random_query *q)
{
    q->find.agent.size = 2;
}

static void make_four_way(random_query *q)
{
    q->find.agent.movement = OW_FOUR_WAY;
}

static void make_any_angle(random_query *q)
{
    vary_everything(q);
    q->find.agent.movement = OW_ANY_ANGLE;
}

static void name_an_algorithm(random_query *q)
{
    if (below(q, 2))
        vary_everything(q);
    q->find.algorithm = 1 + below(q, OW_INDEX);
}

static void add_starts(random_query *q)
{
    if (below(q, 2))
        vary_everything(q);
    add_many_starts(q);
}

/* An agent that no index has, with its goal a few steps off. */
static void aim_close_by(random_query *q)
{
    q->find.agent.size = 3;
    q->goals[0] = (ow_goal){q->starts[0].x + (int32_t)below(q, 20), q->starts[0].y + 2};
}

/* Walls round the goal, from a cupboard to a hall, which only a flood from the goal notices. */
static void wall_in_the_goal(random_query *q)
{
    if (below(q, 2))
        vary_movement(q);
    if (!below(q, 3))
        vary_wishes(q);
    uint32_t radius = 1 + below(q, below(q, 2) ? 4 : 24), side = 2 * radius + 1;
    int32_t left = q->goals[0].x - (int32_t)radius, top = q->goals[0].y - (int32_t)radius;
    q->patches[0] = (ow_patch){left, top, side, 1, 1};
    q->patches[1] = (ow_patch){left, top, 1, side, 1};
    q->patches[2] = (ow_patch){left, top + 2 * (int32_t)radius, side, 1, 1};
    q->patches[3] = (ow_patch){left + 2 * (int32_t)radius, top, 1, side, 1};
    q->find.world.patch_count = 4;
    q->find.start_count = below(q, 4) ? 1 : 3;
    q->starts[1] = q->starts[2] = random_free_cell(q->find.world.map, q->random);
}

static void (*const kinds_of_find[])(random_query *) = {
    keep_plain,      keep_plain,       make_large,        make_four_way,    vary_world, vary_goals,
    vary_everything, vary_everything,  name_an_algorithm, make_any_angle,   add_starts, add_starts,
    aim_close_by,    wall_in_the_goal, wall_in_the_goal,  name_an_algorithm};

static_assert(OW_COUNT(kinds_of_find) == KINDS_OF_FIND, "every kind is asked for");

void begin_kind_of_find(random_query *q, size_t kind, const ow_map *map, ow_random *random)
{
    begin_query(q, map, random);
    kinds_of_find[kind](q);
}

void set_limits(random_query *q)
{
    q->find.max_nodes = 1 + below(q, 2U << below(q, 14));
    q->find.max_steps = below(q, 3) ? 0 : 1 + below(q, 40);
}
