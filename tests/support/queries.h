/* Seeded random queries. Each function fills in one aspect, and leaves the rest as it is. */
#pragma once

#include "support/maps.h"

/* A query with the arrays that it points to, so it must not be moved. */
typedef struct random_query {
    ow_find find;
    ow_random *random;
    ow_tile tiles[3], sight_tile;
    ow_patch patches[6];
    ow_barrier barriers[8];
    ow_cell occupied[48], starts[40];
    ow_goal goals[3];
} random_query;

bool one_in(ow_random *random, uint32_t odds);

/* Small, but now and then wide or tall enough to cross a word of bits. */
ow_map *random_map(map_pattern pattern, ow_random *random);

/* Takes over a map, and gives one with its cells on a grid, and with barriers on about so many of a
 * hundred cells: ledges, walls, and fences of several. */
ow_map *with_barriers(ow_map *map, ow_grid grid, uint32_t percent, ow_random *random);

/* A random_map that is often of hexagons, and mostly has barriers. */
ow_map *random_world_map(map_pattern pattern, ow_random *random);

/* From one free cell to another, for the default agent. */
void begin_query(random_query *q, const ow_map *map, ow_random *random);

void vary_movement(random_query *q); /* directions, corners, diagonal cost and tile costs */
void vary_body(random_query *q);     /* size, and leaving a blocked start */
void vary_world(random_query *q);
void vary_goals(random_query *q);
void vary_wishes(random_query *q); /* nearest, flee, fewest_turns and max_cost */
void vary_everything(random_query *q);

/* The query's own barriers, and how it treats them; and patches that keep blocked cells. Call it
 * last, since it also makes the agent suit the grid. */
void vary_barriers(random_query *q);

/* Many starts, most of them near the first goal, and often listed as occupied. */
void add_many_starts(random_query *q);

/* Asks, holds every route to the oracle, and returns the first. */
ow_route assert_query_is_answered(const random_query *q);
