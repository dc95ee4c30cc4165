#include "support/finding.h"

#include "support/check.h"
#include "support/oracle.h"

ow_search *shared_search(void)
{
    static ow_search *search;
    search = search ? search : ow_search_create();
    return search;
}

static void aim(ow_find *find, const ow_cell *start, const ow_goal *goal)
{
    find->starts = start;
    find->goals = goal;
    find->start_count = find->goal_count = 1;
}

ow_status try_route(ow_find find, ow_cell start, ow_goal goal, ow_route *route, ow_error *error)
{
    aim(&find, &start, &goal);
    return ow_search_find(shared_search(), &find, NULL, route, error);
}

ow_route route_between(ow_find find, ow_cell start, ow_goal goal)
{
    ow_route route;
    assert_ok(try_route(find, start, goal, &route, &error));
    aim(&find, &start, &goal);
    assert_route_is_right(&find, start, &route);
    return route;
}

const char *moves_of(ow_route route)
{
    static char text[4096];
    size_t size = 0;
    assert_ok(ow_moves_format(route.path.moves, route.path.move_count, OW_Y_DOWN, text, sizeof text,
                              &size));
    return text;
}
