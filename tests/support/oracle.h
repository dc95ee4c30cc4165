/* What a query means, worked out the slow and obvious way. It shares no code with the engine. */
#ifndef TESTS_SUPPORT_ORACLE_H
#define TESTS_SUPPORT_ORACLE_H

#include <octway/octway.h>

/* Fails the test unless the route is a right answer to `find` from `start`. */
void assert_route_is_right(const ow_find *find, ow_cell start, const ow_route *route);

#endif
