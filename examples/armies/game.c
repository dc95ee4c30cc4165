/* Two armies on the map gate.txt. Each in turn is ordered to a new point, often while it is still
 * on its way to the last, and all their walks are recorded.
 *
 *     armies_game OCTWAY_ADDRESS RECORDER_ADDRESS
 */
#include "../sync/common.h"

#include <octway/client.h>

#include <poll.h>

enum {
    ARMY = 40,
    UNITS = 2 * ARMY,
    RANKS = 8,
    MOST_WALKS = 256,
    /* An order takes effect this much later, so that clients have its walks before they begin. */
    DELAY_MS = 100,
    ORDER_MS = 4000,
    TICK_MS = 100,
    WIDTH = 44,
};

typedef struct unit {
    char name[16];
    ow_timeline *timeline;
    uint32_t speed;
    ow_walk walks[MOST_WALKS];
} unit;

typedef struct game {
    ow_client *octway;
    ow_outbox *outbox;
    uint64_t now;
    unit units[UNITS];
} game;

static void spawn(game *g, int number)
{
    unit *u = &g->units[number];
    int army = number / ARMY, place = number % ARMY, file = 4 + place / RANKS * 2;
    snprintf(u->name, sizeof u->name, "%s%02d", army ? "blue" : "red", place);
    u->speed = army ? 4000 : 5000;
    MUST(ow_timeline_create(NULL, &u->timeline, &error));
    ow_cell cell = {army ? WIDTH - 1 - file : file, 4 + place % RANKS * 2};
    MUST(ow_timeline_place(u->timeline, g->now, cell, u->speed, &error));
}

static ow_walks walks_of(unit *u, uint64_t time)
{
    size_t count = ow_timeline_walks(u->timeline, time, u->walks, MOST_WALKS);
    if (count > MOST_WALKS) {
        fprintf(stderr, "%s has %zu walks\n", u->name, count);
        exit(1);
    }
    return (ow_walks){u->walks, count};
}

/* One army is the members, and the other is the rest of the match. Plans are made in turn, so each
 * sees the walks that the last one gave. */
static void order(game *g, int army, ow_cell goal)
{
    unit *own = g->units + army * ARMY, *foes = g->units + !army * ARMY;
    ow_member members[ARMY];
    ow_walks others[ARMY];
    ow_plan plan = {.time = g->now + DELAY_MS, members, ARMY, others, ARMY};
    for (int i = 0; i < ARMY; i++) {
        members[i] = (ow_member){walks_of(&own[i], plan.time), goal, own[i].speed};
        others[i] = walks_of(&foes[i], plan.time);
    }
    const ow_client_reply *reply = NULL;
    MUST(ow_client_call(g->octway, &(ow_client_request){"gate", .plan = &plan}, &reply, &error));
    for (int i = 0; i < ARMY; i++) {
        ow_walks course = reply->courses[i].timeline;
        for (size_t j = 0; j < course.count; j++)
            MUST(ow_timeline_add(own[i].timeline, g->now, &course.items[j], &error));
    }
}

static void record_news(game *g)
{
    for (unit *u = g->units; u < g->units + UNITS; u++) {
        for (const ow_walk *walk; (walk = ow_timeline_next_news(u->timeline));) {
            ow_walk_event event = {u->name, *walk, .map = "gate"};
            MUST(ow_outbox_add(g->outbox, &(ow_record){"armies", &event, 1, g->now}, &error));
        }
    }
    MUST(ow_outbox_add(g->outbox, &(ow_record){"armies", .now = g->now}, &error));
    MUST(ow_outbox_flush(g->outbox, 0, &error));
}

/* Three orders in a row send an army to one side, and the next three to the other. */
static ow_cell next_goal(int orders)
{
    bool is_east = orders % 2 == orders / 6 % 2;
    int32_t depth = 6 + (int32_t)(lrand48() % 7);
    return (ow_cell){is_east ? WIDTH - 1 - depth : depth, 5 + (int32_t)(lrand48() % 14)};
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fprintf(stderr, "usage: armies_game OCTWAY_ADDRESS RECORDER_ADDRESS\n");
        return 2;
    }
    static game g;
    MUST(ow_client_create(&(ow_client_options){(const char *[]){argv[1]}, 1}, &g.octway, &error));
    MUST(
        ow_outbox_create(&(ow_client_options){(const char *[]){argv[2]}, 1}, 0, &g.outbox, &error));
    g.now = clock_ms(CLOCK_REALTIME);
    for (int i = 0; i < UNITS; i++)
        spawn(&g, i);
    uint64_t epoch = g.now - clock_ms(CLOCK_MONOTONIC), next_order = g.now;
    for (int orders = 0;; poll(NULL, 0, TICK_MS)) {
        g.now = epoch + clock_ms(CLOCK_MONOTONIC);
        if (g.now >= next_order) {
            order(&g, orders % 2, next_goal(orders));
            next_order = g.now + (orders++ ? ORDER_MS : 0);
        }
        record_news(&g);
    }
}
