/* Loading a 2000 x 2000 table, ready to search, beside cJSON merely parsing it. */
#include "measure.h"
#include "support/maps.h"

#include <cJSON.h>
#include <math.h>

enum {
    SIDE = 2000,
    ROUNDS = 5,
};

static void compare(const char *name, map_pattern pattern)
{
    ow_map *made = map_generated(pattern, SIDE, SIDE, false, &(ow_random){1});
    ow_buffer json = map_as_json(made);
    double ours = INFINITY, theirs = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        ow_map *map = NULL;
        double began = cpu_us();
        MUST(ow_map_read("table.json", json.items, json.count, NULL, &map, &error));
        ours = fmin(ours, cpu_us() - began);
        ow_map_release(map);

        began = cpu_us();
        cJSON *parsed = cJSON_ParseWithLength((const char *)json.items, json.count);
        theirs = fmin(theirs, cpu_us() - began);
        if (!parsed)
            give_up("cJSON could not parse the table");
        cJSON_Delete(parsed);
    }
    printf("%-6s octway %.1f ms, cJSON %.1f ms, ratio %.2f\n", name, ours / 1000, theirs / 1000,
           ours / theirs);
    ow_buffer_free(&json);
    ow_map_release(made);
}

int main(void)
{
    compare("rooms", ROOMS);
    compare("noise", NOISE);
    return 0;
}
