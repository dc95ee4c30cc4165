/* What a query means, worked out the slow and obvious way. It shares no code with the engine. */
#pragma once

#include <octway/octway.h>

/* Fails the test unless the route is a right answer to `find` from `start`. The query must not
 * limit nodes or steps, or give tiles by name. */
void assert_route_is_right(const ow_find *find, ow_cell start, const ow_route *route);

/* The least cost of each cell, or infinity. Free the result. */
double *oracle_costs(const ow_find *find, ow_cell start);

/* Why an agent that set out from `start` may not take a step, or OW_FAULT_NONE. */
ow_fault oracle_step_fault(const ow_find *find, ow_cell start, ow_cell from, unsigned direction);

/* By cell, whether it is a goal cell. Free the result. */
bool *oracle_arrivals(const ow_find *find, ow_cell start);

/* For each cell, the cost of a step in each direction, and then that of the cell itself. 0 where a
 * step is illegal, or the agent does not fit. Free the result. */
#define ORACLE_STEPS 9
double *oracle_steps(const ow_find *find, ow_cell start);

/* Fails the test unless the path is legal. It need not begin at `start`. */
double oracle_path_cost(const ow_find *find, ow_cell start, const ow_path *path);

/* By the query's sight tiles. */
bool oracle_sees(const ow_find *find, ow_cell eye, ow_cell target);
