/* A robot crosses a room that it has no map of. It sees only the cells around it, tells the
 * replanner about each wall, and takes the first step of the route that comes back. */
#include <octway/octway.h>

#include <stdio.h>

enum {
    WIDTH = 24,
    HEIGHT = 8,
    WALL = 1,
};

static char room[HEIGHT][WIDTH + 1] = {
    "..........#.............", //
    "...####...#....######...", //
    "......#...#.........#...", //
    "......#...#.........#...", //
    "......#...#.........#...", //
    "...####...#....######...", //
    "...................#....", //
    "..........#.............", //
};

static ow_status look_around(ow_replanner *replanner, ow_cell at, ow_error *error)
{
    ow_status status = OW_OK;
    for (unsigned direction = 0; direction < 8 && status == OW_OK; direction++) {
        ow_cell step = ow_direction_step(direction), seen = {at.x + step.x, at.y + step.y};
        if (seen.x >= 0 && seen.x < WIDTH && seen.y >= 0 && seen.y < HEIGHT &&
            room[seen.y][seen.x] == '#')
            status = ow_replanner_patch(replanner, (ow_patch){seen.x, seen.y, .tile = WALL}, error);
    }
    return status;
}

static ow_status drive(ow_replanner *replanner, ow_cell at, ow_error *error)
{
    for (int steps = 0;; steps++) {
        room[at.y][at.x] = 'o';
        ow_route route;
        ow_status status = look_around(replanner, at, error);
        if (status == OW_OK)
            status = ow_replanner_route(replanner, at, NULL, &route, error);
        if (status != OW_OK)
            return status;
        if (!route.path.steps) {
            printf("%s after %d steps\n", ow_outcome_name(route.outcome), steps);
            return OW_OK;
        }
        ow_cell step = ow_direction_step(ow_move_direction(route.path.moves[0]));
        at = (ow_cell){at.x + step.x, at.y + step.y};
    }
}

int main(void)
{
    static const uint8_t nothing_known[WIDTH * HEIGHT];
    ow_map *map = NULL;
    ow_replanner *replanner = NULL;
    ow_error error;
    ow_status status = ow_map_create(&(ow_map_data){WIDTH, HEIGHT, nothing_known}, &map, &error);
    if (status == OW_OK)
        status = ow_replanner_create(map, &(ow_agent){0}, (ow_cell){23, 3}, &replanner, &error);
    if (status == OW_OK)
        status = drive(replanner, (ow_cell){0, 3}, &error);
    ow_replanner_destroy(replanner);
    ow_map_release(map);
    if (status != OW_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    for (int y = 0; y < HEIGHT; y++)
        puts(room[y]);
    return 0;
}
