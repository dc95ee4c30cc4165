/* An authoritative game server with one player. It owns the clock and the walk, and asks octway
 * for paths without ever waiting for one.
 *
 *     game_server OCTWAY_ADDRESS MAP X Y
 */
#include "common.h"

#include <octway/client.h>

#include <poll.h>
#include <signal.h>

enum {
    TICK_MS = 10,
    SPEED = 5000, /* five cells a second */
};

typedef struct unit {
    ow_walk walk;
    uint32_t storage[MOST_MOVES];
    bool asking;
    uint64_t asked_at;
    bool wants; /* to go to `goal`, which has not been asked for yet */
    ow_goal goal;
} unit;

typedef struct game {
    ow_client *octway;
    const char *map;
    unit player;
    int listener, connection;
    char line[LINE_SIZE];
    size_t line_length;
} game;

static uint64_t now(void)
{
    return clock_ms(CLOCK_REALTIME);
}

static void send_walk(const game *g)
{
    uint8_t bytes[MOST_BYTES];
    char token[LINE_SIZE];
    size_t size = 0;
    MUST(ow_walk_encode(&g->player.walk, bytes, sizeof bytes, &size));
    MUST(ow_token_format(bytes, size, token, sizeof token, &size));
    dprintf(g->connection, "walk %" PRIu64 " %s\n", now(), token);
}

/* The new path starts from the cell that the unit is about to reach, not the one it has left. */
static void ask_for_path(game *g, unit *u)
{
    u->asked_at = now();
    ow_cell start = ow_walk_at(&u->walk, u->asked_at).join;
    ow_find find = {.starts = &start,
                    .start_count = 1,
                    .goals = &u->goal,
                    .goal_count = 1,
                    .nearest = true,
                    .max_steps = MOST_MOVES - 1};
    MUST(ow_client_send(g->octway, &(ow_client_request){g->map, .context = u, .find = &find},
                        &error));
    u->asking = true;
    u->wants = false;
}

static void take_path(game *g, const ow_client_reply *reply)
{
    unit *u = reply->context;
    size_t words = 0;
    u->asking = false;
    if (reply->status != OW_OK)
        fprintf(stderr, "no path: %s\n", reply->message);
    if (reply->status != OW_OK || !reply->routes->has_path)
        return;
    MUST(ow_walk_splice(&u->walk, u->asked_at, &reply->routes->path, u->storage, MOST_MOVES, &words,
                        &error));
    send_walk(g);
}

static void obey(game *g, const char *line)
{
    int64_t first = 0, second = 0;
    if (read_numbers(line, "click", &first, &second, NULL)) {
        g->player.goal = (ow_goal){(int32_t)first, (int32_t)second};
        g->player.wants = true;
    } else if (read_numbers(line, "where", &first, NULL, NULL)) {
        ow_place place = ow_walk_at(&g->player.walk, (uint64_t)first);
        dprintf(g->connection, "at %" PRId64 " %" PRId64 "\n", place.x, place.y);
    }
}

static void hang_up(game *g)
{
    close(g->connection);
    g->connection = -1;
    g->line_length = 0;
}

static void listen_to_player(game *g)
{
    char letter = 0;
    if (read(g->connection, &letter, 1) != 1 || g->line_length == LINE_SIZE - 1) {
        hang_up(g);
    } else if (letter == '\n') {
        g->line[g->line_length] = '\0';
        g->line_length = 0;
        obey(g, g->line);
    } else {
        g->line[g->line_length++] = letter;
    }
}

static void tick(game *g)
{
    struct pollfd sockets[] = {{g->listener, POLLIN, 0}, {g->connection, POLLIN, 0}};
    poll(sockets, 2, TICK_MS);
    if (sockets[1].revents)
        listen_to_player(g);
    if (sockets[0].revents) {
        /* Whatever the player missed, one Walk puts it right. */
        hang_up(g);
        g->connection = accept(g->listener, NULL, NULL);
        send_walk(g);
    }
    if (g->player.wants && !g->player.asking)
        ask_for_path(g, &g->player);
    for (const ow_client_reply *reply; (reply = ow_client_receive(g->octway, 0));)
        take_path(g, reply);
}

int main(int argc, char **argv)
{
    if (argc != 5) {
        fprintf(stderr, "usage: game_server OCTWAY_ADDRESS MAP X Y\n");
        return 2;
    }
    ow_cell home = {(int32_t)strtol(argv[3], NULL, 10), (int32_t)strtol(argv[4], NULL, 10)};
    game g = {.map = argv[2],
              .player.walk = {.path = {home, home}, .start_time = now(), .speed = SPEED},
              .listener = socket(AF_INET, SOCK_STREAM, 0),
              .connection = -1};
    MUST(ow_client_create(&(ow_client_options){(const char *[]){argv[1]}, 1}, &g.octway, &error));

    struct sockaddr_in address = loopback(0);
    socklen_t size = sizeof address;
    if (bind(g.listener, (struct sockaddr *)&address, size) || listen(g.listener, 1) ||
        getsockname(g.listener, (struct sockaddr *)&address, &size)) {
        perror("cannot listen");
        return 1;
    }
    fprintf(stderr, "listening on 127.0.0.1:%d\n", ntohs(address.sin_port));
    signal(SIGPIPE, SIG_IGN);
    for (;;)
        tick(&g);
}
