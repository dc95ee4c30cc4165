/* A closed-loop load of Finds through the C client, on a server on this machine. It is the
 * counterpart of clients/go/internal/finds.
 *
 *     finds PORT DEPTH SECONDS MAP SCENARIOS
 *
 * Prints requests a second, and its own processor time a request in microseconds. */
#include "../measure.h"
#include "base/number.h"
#include "formats/grid/scenarios.h"

#include <octway/client.h>

static void send_find(ow_client *client, const char *map, const ow_scenario *scenario)
{
    ow_goal goal = {.x = scenario->goal.x, .y = scenario->goal.y};
    ow_find find = {.starts = &scenario->start, .start_count = 1, .goals = &goal, .goal_count = 1};
    MUST(ow_client_send(client, &(ow_client_request){map, .find = &find}, &error));
}

/* Waits for one reply, and takes any others that have come, as a game's loop does. */
static size_t receive_replies(ow_client *client)
{
    size_t count = 0;
    for (const ow_client_reply *reply; (reply = ow_client_receive(client, count ? 0 : 1000));) {
        if (reply->status != OW_OK)
            give_up(reply->message);
        count++;
    }
    return count;
}

int main(int argc, char **argv)
{
    int64_t depth = 0, seconds = 0;
    if (argc != 6 || !ow_parse_integer(argv[2], 1, 1024, &depth) ||
        !ow_parse_integer(argv[3], 1, 600, &seconds))
        give_up("usage: finds PORT DEPTH SECONDS MAP SCENARIOS");
    ow_scenarios scenarios = {0};
    MUST(ow_scenarios_load(argv[5], 0, &scenarios, &error));
    char address[32];
    snprintf(address, sizeof address, "127.0.0.1:%s", argv[1]);
    ow_client_options options = {.addresses = (const char *[]){address}, .address_count = 1};
    ow_client *client = NULL;
    MUST(ow_client_create(&options, &client, &error));

    size_t asked = 0, answered = 0;
    uint64_t began_ns = ow_now_ns();
    double began_us = cpu_us();
    while (seconds_since(began_ns) < (double)seconds) {
        while (asked - answered < (size_t)depth)
            send_find(client, argv[4], &scenarios.items[asked++ % scenarios.count]);
        answered += receive_replies(client);
    }
    printf("%.0f %.3f\n", (double)answered / seconds_since(began_ns),
           (cpu_us() - began_us) / (double)answered);
    ow_client_destroy(client);
    free(scenarios.items);
    return 0;
}
