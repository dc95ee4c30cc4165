/* The server's processor time for a Travel between random free cells of a folder's maps, beside
 * that for a Find on one of them. Only requests that find a path count, since those take longer.
 *
 *     travel OCTWAY FOLDER
 */
#include "base/array.h"
#include "spawn.h"
#include "support/maps.h"

#include <octway/client.h>

#include <math.h>

enum {
    TRIPS = 1000,
    ROUNDS = 7,
};

typedef struct served {
    char *name;
    ow_map *map;
} served;

typedef struct trip {
    ow_travel travel;
    ow_find find;
    ow_client_request request;
} trip;

typedef struct workbench {
    ow_client *client;
    clockid_t server_clock;
    OW_ARRAY(served) maps;
    ow_random random;
} workbench;

static const ow_client_reply *call(workbench *w, ow_client_request request)
{
    const ow_client_reply *reply = NULL;
    MUST(ow_client_call(w->client, &request, &reply, &error));
    return reply;
}

static void fetch_maps(workbench *w)
{
    const ow_client_reply *list = call(w, (ow_client_request){.list_maps = true});
    for (size_t i = 0; i < list->count; i++) {
        char *name = strdup(list->maps[i].name);
        if (!name || !OW_PUSH(&w->maps, (served){name}))
            give_up("out of memory");
    }
    size_t links = 0;
    for (served *s = w->maps.items; s < w->maps.items + w->maps.count; s++) {
        const ow_served_map *got =
            call(w, (ow_client_request){s->name, .get_map = &(ow_world){0}})->maps;
        MUST(ow_map_create(&got->data, &s->map, &error));
        links += got->link_count;
    }
    printf("%zu maps, %zu links\n", w->maps.count, links);
}

/* Returns its stages. */
static size_t choose_trip(workbench *w, trip *t, bool is_travel)
{
    for (;;) {
        const served *from = &w->maps.items[ow_random_below(&w->random, (uint32_t)w->maps.count)];
        const served *to =
            is_travel ? &w->maps.items[ow_random_below(&w->random, (uint32_t)w->maps.count)] : from;
        ow_cell goal = random_free_cell(to->map, &w->random);
        t->travel = (ow_travel){.from_map = from->name,
                                random_free_cell(from->map, &w->random),
                                to->name,
                                {goal.x, goal.y}};
        t->find = (ow_find){.starts = &t->travel.start, 1, &t->travel.goal, 1};
        t->request = is_travel ? (ow_client_request){.travel = &t->travel}
                               : (ow_client_request){from->name, .find = &t->find};
        const ow_client_reply *reply = call(w, t->request);
        if ((is_travel ? reply->itinerary.outcome : reply->routes->outcome) == OW_FOUND)
            return reply->itinerary.stage_count;
    }
}

static double server_us(workbench *w, const trip *trips, size_t depth)
{
    uint64_t began_ns = ow_read_clock(w->server_clock);
    for (size_t i = 0; i < TRIPS;) {
        for (size_t past = OW_MIN(i + depth, TRIPS); i < past; i++)
            MUST(ow_client_send(w->client, &trips[i].request, &error));
        while (ow_client_pending(w->client)) {
            const ow_client_reply *reply = ow_client_receive(w->client, 1000);
            if (reply && reply->status != OW_OK)
                give_up(reply->message);
        }
    }
    return (double)(ow_read_clock(w->server_clock) - began_ns) / 1000 / TRIPS;
}

int main(int argc, char **argv)
{
    static workbench w;
    static trip trips[2][TRIPS];
    if (argc != 3)
        give_up("usage: travel OCTWAY FOLDER");
    spawned server =
        spawn_server((const char *[]){argv[1], "serve", argv[2], "--listen", "127.0.0.1:0", NULL});
    if (clock_getcpuclockid(server.process, &w.server_clock))
        give_up("cannot watch the server");
    MUST(ow_client_create(&(ow_client_options){(const char *[]){server.address}, 1}, &w.client,
                          &error));
    fetch_maps(&w);
    size_t stages = 0;
    for (int i = 0; i < 2 * TRIPS; i++)
        stages += choose_trip(&w, &trips[i % 2][i / 2], i % 2);
    printf("%.1f stages a Travel\n%5s %10s %10s %6s\n", (double)stages / TRIPS, "depth",
           "Travel, us", "Find, us", "ratio");
    for (size_t depth = 1; depth <= 64; depth *= 64) {
        double best[2] = {INFINITY, INFINITY};
        for (int turn = 0; turn < 2 * ROUNDS; turn++)
            best[turn % 2] = fmin(best[turn % 2], server_us(&w, trips[turn % 2], depth));
        printf("%5zu %10.1f %10.2f %6.1f\n", depth, best[1], best[0], best[1] / best[0]);
    }
    ow_client_destroy(w.client);
    return !stop_spawned(&server);
}
