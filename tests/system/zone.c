/* Ten minutes of a game, in simulated time: a server that follows docs/movement.md, and clients
 * behind a lag that jitters. Nothing here sleeps or opens a socket. */
#include "base/array.h"
#include "base/random.h"
#include "path/cell.h"
#include "support/check.h"
#include "support/finding.h"

enum {
    WIDTH = 49,
    HEIGHT = 33,
    ROOM = 8, /* walls lie on multiples of this, with a door in the middle of each */
    WALL = 1,
    MUD,
    ROAD,
    UNITS = 50,
    CLIENTS = 3,
    MOST_DOORS = 64,

    BEGINNING = 1000000,
    DURATION_MS = 10 * 60 * 1000,
    TICK_MS = 4,
    FRAME_MS = 16,
    DELAY_MS = 100,
    LEAST_LAG_MS = 50,
    MOST_LAG_MS = 300,
    EASED_MS = 2500, /* after a message, by when it must have been eased in */
};

typedef enum message_kind {
    ROUTE, /* these two are from octway to the server */
    VERDICT,
    WALK, /* and these from the server to a client */
    PONG,
} message_kind;

typedef struct message {
    message_kind kind;
    uint64_t due;
    int unit, client;
    ow_ticket ticket;
    ow_walk walk; /* a route's path too */
    uint32_t words[256];
    ow_pace paces[64];
    size_t pace_count;
    ow_verdict verdict;
    ow_clock_sample sample;
} message;

typedef struct unit {
    ow_timeline *timeline;
    ow_agent agent;
    ow_goal goal;
    OW_ARRAY(ow_walk) sent; /* only their times and speeds are read */
} unit;

typedef struct view {
    ow_timeline *timeline;
    int64_t x, y; /* as last drawn */
    int in_flight;
    uint64_t heard_at;
} view;

typedef struct client {
    bool connected;
    uint64_t returns_at;
    int64_t skew, drift; /* its clock is off by this, and gains this many parts in a million */
    ow_clock clock;
    uint64_t drawn_time;
    view views[UNITS];
} client;

typedef struct zone {
    ow_random random;
    uint64_t now;
    uint8_t cells[HEIGHT][WIDTH];
    uint64_t shut_from[HEIGHT][WIDTH]; /* 0: it is open */
    ow_map *map;
    ow_patch doors[MOST_DOORS];
    size_t door_count;
    unit units[UNITS];
    client clients[CLIENTS];
    OW_ARRAY(message *) messages;
    size_t uptakes[OW_ASK_AGAIN + 1], turned_back, saves, reconnects, eased_frames, exact_frames;
} zone;

static uint32_t below(zone *z, uint32_t bound)
{
    return ow_random_below(&z->random, bound);
}

static bool every(zone *z, uint32_t mean_ms)
{
    return below(z, mean_ms) < TICK_MS;
}

static uint64_t lag(zone *z)
{
    return LEAST_LAG_MS + below(z, MOST_LAG_MS - LEAST_LAG_MS + 1);
}

static message *send_after(zone *z, uint64_t delay, message_kind kind, int number)
{
    message *m = calloc(1, sizeof *m);
    require(m && OW_PUSH(&z->messages, m));
    *m = (message){kind, z->now + delay, number};
    return m;
}

static void carry(message *m, const ow_walk *walk)
{
    m->walk = *walk;
    assert_ok(ow_path_copy(&m->walk.path, m->words, OW_COUNT(m->words), &(size_t){0}, &error));
}

/* The world */

static void save_map(zone *z)
{
    const ow_tile tiles[] = {{.value = MUD, .cost = 2}, {.value = ROAD, .cost = 0.8}};
    ow_map_release(z->map);
    assert_ok(ow_map_create(
        &(ow_map_data){WIDTH, HEIGHT, &z->cells[0][0], .tiles = tiles, .tile_count = 2}, &z->map,
        &error));
}

static void build_world(zone *z)
{
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            bool wall = x % ROOM == 0 || y % ROOM == 0;
            bool inner = x && y && x < WIDTH - 1 && y < HEIGHT - 1;
            bool door = wall && inner && (x % ROOM == ROOM / 2 || y % ROOM == ROOM / 2);
            z->cells[y][x] = (x / 3 + y / 3) % 4 == 0 ? MUD : 0;
            if (y % ROOM == ROOM / 2)
                z->cells[y][x] = ROAD;
            if (wall && !door)
                z->cells[y][x] = WALL;
            z->shut_from[y][x] = wall && !door;
            if (door)
                z->doors[z->door_count++] = (ow_patch){x, y, 1, 1, 0};
        }
    }
    save_map(z);
}

static ow_world world_of(const zone *z)
{
    return (ow_world){z->map, z->doors, z->door_count};
}

/* The server */

static void ask_for_path(zone *z, int number)
{
    unit *u = &z->units[number];
    ow_cell start;
    ow_route route;
    /* Now and then octway is slow. */
    message *m = send_after(z, below(z, 10) ? below(z, 20) : below(z, 600), ROUTE, number);
    m->ticket = ow_timeline_order(u->timeline, z->now, &start);
    ow_find find = {world_of(z), u->agent, &start, 1, &u->goal, 1, .nearest = true, .paces = true};
    assert_ok(ow_search_find(shared_search(), &find, NULL, &route, &error));
    carry(m, &(ow_walk){route.has_path ? route.path : (ow_path){start, start}});
    require(route.pace_count <= OW_COUNT(m->paces));
    for (; m->pace_count < route.pace_count; m->pace_count++)
        m->paces[m->pace_count] = route.paces[m->pace_count];
}

static void ask_for_verdict(zone *z, int number)
{
    unit *u = &z->units[number];
    ow_path rest;
    message *m = send_after(z, below(z, 20), VERDICT, number);
    assert_ok(ow_timeline_rest(u->timeline, z->now + DELAY_MS, &rest, &m->ticket, &error));
    ow_check check = {world_of(z), u->agent, &rest, 1};
    check.agent.leave_blocked_start = true;
    assert_ok(ow_search_check(shared_search(), &check, NULL, &m->verdict, &error));
}

static void take_answer(zone *z, const message *m)
{
    ow_timeline *timeline = z->units[m->unit].timeline;
    ow_uptake uptake = OW_STALE;
    if (m->kind == ROUTE)
        assert_ok(ow_timeline_follow(timeline, z->now, m->ticket, &m->walk.path, m->paces,
                                     m->pace_count, &uptake, &error));
    else
        assert_ok(ow_timeline_cut(timeline, m->ticket, m->verdict.steps,
                                  m->verdict.fault == OW_FAULT_CORNER, &uptake, &error));
    z->uptakes[uptake]++;
    bool barred = m->kind == VERDICT && uptake == OW_TAKEN && m->verdict.fault != OW_FAULT_NONE;
    z->turned_back += barred && !m->verdict.steps;
    if (m->kind == VERDICT && uptake == OW_ASK_AGAIN)
        ask_for_verdict(z, m->unit);
    else if (uptake == OW_ASK_AGAIN || barred)
        ask_for_path(z, m->unit);
}

/* The game shuts no cell on a unit that is in it, or will be by then. */
static bool try_to_shut(zone *z, ow_cell cell)
{
    for (int i = 0; i < UNITS; i++) {
        for (uint64_t time = z->now; time <= z->now + DELAY_MS; time++) {
            if (ow_same_cell(ow_timeline_at(z->units[i].timeline, time).cell, cell))
                return false;
        }
    }
    z->shut_from[cell.y][cell.x] = z->now + DELAY_MS;
    return true;
}

static void check_every_walk(zone *z)
{
    for (int i = 0; i < UNITS; i++)
        ask_for_verdict(z, i);
}

static void move_a_door(zone *z)
{
    ow_patch *door = &z->doors[below(z, (uint32_t)z->door_count)];
    if (door->tile == WALL) {
        door->tile = 0;
        z->shut_from[door->y][door->x] = 0;
    } else if (below(z, 2) && try_to_shut(z, (ow_cell){door->x, door->y})) {
        door->tile = WALL;
        check_every_walk(z);
    }
}

/* A designer adds a pillar to a room, or takes it away. */
static void edit_the_map(zone *z)
{
    ow_cell cell = {(int32_t)(below(z, WIDTH / ROOM) * ROOM + 3),
                    (int32_t)(below(z, HEIGHT / ROOM) * ROOM + 3)};
    bool adds = z->cells[cell.y][cell.x] != WALL;
    if (adds && !try_to_shut(z, cell))
        return;
    z->cells[cell.y][cell.x] = adds ? WALL : 0;
    z->shut_from[cell.y][cell.x] *= adds;
    save_map(z);
    z->saves++;
    check_every_walk(z);
}

static void play(zone *z, int number)
{
    unit *u = &z->units[number];
    bool is_walking = !ow_timeline_at(u->timeline, z->now).arrived;
    if (every(z, is_walking ? 4000 : 6000)) {
        u->goal = (ow_goal){(int32_t)below(z, WIDTH), (int32_t)below(z, HEIGHT)};
        ask_for_path(z, number);
    }
    if (every(z, 20000))
        assert_ok(ow_timeline_stun(u->timeline, z->now, below(z, 1000), &error));
    if (every(z, 30000))
        assert_ok(ow_timeline_set_speed(u->timeline, z->now, 4000 + below(z, 2000), &error));
    if (every(z, 60000))
        assert_ok(ow_timeline_stop(u->timeline, z->now, &error));
}

static void send_news(zone *z, int number)
{
    unit *u = &z->units[number];
    for (const ow_walk *walk; (walk = ow_timeline_next_news(u->timeline));) {
        require(OW_PUSH(&u->sent, *walk));
        for (int i = 0; i < CLIENTS; i++) {
            if (!z->clients[i].connected)
                continue;
            message *m = send_after(z, lag(z), WALK, number);
            m->client = i;
            carry(m, walk);
            z->clients[i].views[number].in_flight++;
        }
    }
}

static void assert_in_no_shut_cell(const zone *z, int number)
{
    ow_cell cell = ow_timeline_at(z->units[number].timeline, z->now).cell;
    uint64_t shut_from = z->shut_from[cell.y][cell.x];
    if (shut_from && shut_from <= z->now)
        FAIL("unit %d is in %d,%d, which is shut", number, cell.x, cell.y);
}

/* The clients */

static uint64_t local_time(const client *c, uint64_t time)
{
    return (uint64_t)((int64_t)time + c->skew + (int64_t)time * c->drift / 1000000);
}

static uint64_t game_time(const zone *z, const client *c)
{
    return ow_clock_time(&c->clock, local_time(c, z->now));
}

static void ping(zone *z, int number)
{
    uint64_t there = lag(z), back = lag(z);
    message *m = send_after(z, there + back, PONG, 0);
    m->client = number;
    m->sample = (ow_clock_sample){.sent = local_time(&z->clients[number], z->now),
                                  .game_time = z->now + there};
}

static void hear(zone *z, message *m)
{
    client *c = &z->clients[m->client];
    if (m->kind == PONG) {
        m->sample.received = local_time(c, z->now);
        assert_ok(ow_clock_add(&c->clock, m->sample, &error));
        return;
    }
    view *v = &c->views[m->unit];
    v->in_flight--;
    v->heard_at = z->now;
    if (c->connected)
        assert_ok(ow_timeline_add(v->timeline, game_time(z, c), &m->walk, &error));
}

static void assert_exact(const zone *z, const view *v, int number, uint64_t time)
{
    ow_place place = ow_timeline_at(z->units[number].timeline, time);
    assert_int_equal(v->x, place.x);
    assert_int_equal(v->y, place.y);
}

/* The client's clock may be behind the server's, so the bytes are from a little while ago. */
static void reconnect(zone *z, client *c)
{
    c->connected = true;
    c->drawn_time = game_time(z, c);
    z->reconnects++;
    for (int i = 0; i < UNITS; i++) {
        uint8_t bytes[4096];
        size_t size = 0;
        view *v = &c->views[i];
        assert_ok(ow_timeline_encode(z->units[i].timeline, z->now - MOST_LAG_MS, bytes,
                                     sizeof bytes, &size));
        assert_ok(ow_timeline_decode(v->timeline, bytes, size, &error));
        ow_timeline_drawn(v->timeline, c->drawn_time, &v->x, &v->y);
        assert_exact(z, v, i, c->drawn_time);
    }
}

/* The highest speed among the walks that a client may still be easing out of. */
static uint32_t recent_speed(const unit *u, uint64_t time)
{
    uint32_t speed = 0;
    for (size_t i = u->sent.count; i--;) {
        const ow_walk *walk = &u->sent.items[i];
        speed = walk->start_time <= time ? OW_MAX(speed, walk->speed) : speed;
        if (walk->speed && walk->start_time + EASED_MS < time)
            break;
    }
    return speed;
}

static void draw(zone *z, client *c)
{
    uint64_t time = game_time(z, c);
    require(time >= c->drawn_time);
    c->drawn_time = time;
    /* By the client's own clock, whose drift now and then adds a whole tick to a frame. */
    uint64_t frame = local_time(c, z->now) - local_time(c, z->now - FRAME_MS);
    for (int i = 0; i < UNITS; i++) {
        view *v = &c->views[i], before = *v;
        ow_timeline_drawn(v->timeline, time, &v->x, &v->y);
        double moved = hypot((double)(v->x - before.x), (double)(v->y - before.y));
        if (moved > 2.0 * (double)frame * recent_speed(&z->units[i], time))
            FAIL("unit %d moved %.0f in a frame, at a speed of %u", i, moved,
                 recent_speed(&z->units[i], time));
        ow_place place = ow_timeline_at(v->timeline, time);
        z->eased_frames += place.x != v->x || place.y != v->y;
        if (!v->in_flight && z->now >= v->heard_at + EASED_MS) {
            assert_exact(z, v, i, time);
            z->exact_frames++;
        }
    }
}

static void run_client(zone *z, int number)
{
    client *c = &z->clients[number];
    if (z->now % 1000 == 0)
        ping(z, number);
    if (z->now % FRAME_MS)
        return;
    if (c->connected)
        draw(z, c);
    else if (z->now >= c->returns_at)
        reconnect(z, c);
    if (every(z, 15000)) {
        c->connected = false;
        c->returns_at = z->now + MOST_LAG_MS + below(z, 3000);
    }
}

static void deliver(zone *z)
{
    size_t kept = 0;
    for (size_t i = 0; i < z->messages.count; i++) {
        message *m = z->messages.items[i];
        if (m->due > z->now) {
            z->messages.items[kept++] = m;
            continue;
        }
        if (m->kind <= VERDICT)
            take_answer(z, m);
        else
            hear(z, m);
        free(m);
    }
    z->messages.count = kept;
}

static void open_zone(zone *z)
{
    build_world(z);
    const ow_timeline_options options = {DELAY_MS, .tolerance = (uint64_t)2 * MOST_LAG_MS};
    for (int i = 0; i < UNITS; i++) {
        unit *u = &z->units[i];
        u->agent.movement = i % 5 ? (ow_movement)(i % 7 == 0) : OW_ANY_ANGLE;
        assert_ok(ow_timeline_create(&options, &u->timeline, &error));
        assert_ok(
            ow_timeline_place(u->timeline, z->now, (ow_cell){1 + i % 7, 1 + i % 2}, 5000, &error));
        for (int n = 0; n < CLIENTS; n++)
            assert_ok(ow_timeline_create(NULL, &z->clients[n].views[i].timeline, &error));
    }
    for (int n = 0; n < CLIENTS; n++) {
        z->clients[n].skew = (int64_t)below(z, 1000000) - 500000;
        z->clients[n].drift = (int64_t)below(z, 2000) - 1000;
        z->clients[n].returns_at = z->now + 2000;
    }
}

static void close_zone(zone *z)
{
    for (int i = 0; i < UNITS; i++) {
        ow_timeline_destroy(z->units[i].timeline);
        free(z->units[i].sent.items);
        for (int n = 0; n < CLIENTS; n++)
            ow_timeline_destroy(z->clients[n].views[i].timeline);
    }
    while (z->messages.count)
        free(z->messages.items[--z->messages.count]);
    free((void *)z->messages.items);
    ow_map_release(z->map);
}

TEST(clients_stay_in_step_and_no_unit_enters_a_shut_cell)
{
    static zone z = {{15}, BEGINNING};
    open_zone(&z);
    for (; z.now < BEGINNING + DURATION_MS; z.now += TICK_MS) {
        deliver(&z);
        if (every(&z, 300))
            move_a_door(&z);
        if (every(&z, 5000))
            edit_the_map(&z);
        for (int i = 0; i < UNITS; i++) {
            play(&z, i);
            send_news(&z, i);
            assert_in_no_shut_cell(&z, i);
        }
        for (int n = 0; n < CLIENTS; n++)
            run_client(&z, n);
    }
    /* Each hazard did come up. */
    assert_true(z.uptakes[OW_STALE] > 100 && z.uptakes[OW_ASK_AGAIN] > 100 && z.turned_back > 10);
    assert_true(z.saves > 50 && z.reconnects > 10);
    assert_true(z.eased_frames > 10000 && z.exact_frames > 1000000);
    close_zone(&z);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(clients_stay_in_step_and_no_unit_enters_a_shut_cell),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
