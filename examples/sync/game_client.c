/* A player who clicks twice, drops mid-walk, and comes back. It links only liboctway-path.
 *
 *     game_client PORT
 */
#include "common.h"

typedef struct player {
    FILE *server;
    ow_walk walk;
    uint32_t storage[MOST_MOVES];
    uint64_t clock_gap; /* the server's clock less ours */
} player;

static void give_up(const char *why)
{
    fprintf(stderr, "%s\n", why);
    exit(1);
}

static uint64_t server_time(const player *p)
{
    return clock_ms(CLOCK_MONOTONIC) + p->clock_gap;
}

static void receive_walk(player *p)
{
    char line[LINE_SIZE];
    const char *token = NULL;
    int64_t time = 0;
    if (!fgets(line, sizeof line, p->server) || !read_numbers(line, "walk", &time, NULL, &token))
        give_up("the game server sent no walk");
    p->clock_gap = (uint64_t)time - clock_ms(CLOCK_MONOTONIC);

    uint8_t bytes[MOST_BYTES];
    size_t size = 0, words = 0;
    MUST(ow_token_parse(token, bytes, sizeof bytes, &size, &error));
    MUST(ow_walk_decode(bytes, size, &p->walk, p->storage, MOST_MOVES, &words, &error));
    printf("  got walk %" PRIu32 ": %zu bytes, %" PRIu32 " steps to %d,%d\n", p->walk.sequence,
           size, p->walk.path.steps, p->walk.path.goal.x, p->walk.path.goal.y);
}

static void join(player *p, uint16_t port)
{
    struct sockaddr_in address = loopback(port);
    int connection = socket(AF_INET, SOCK_STREAM, 0);
    if (connect(connection, (struct sockaddr *)&address, sizeof address))
        give_up("cannot reach the game server");
    *p = (player){.server = fdopen(connection, "r")};
    printf("connected, knowing nothing\n");
    receive_walk(p);
}

static void click(player *p, int x, int y)
{
    printf("click on %d,%d\n", x, y);
    dprintf(fileno(p->server), "click %d %d\n", x, y);
    receive_walk(p);
}

static void compare_with_server(player *p)
{
    uint64_t time = server_time(p);
    ow_place place = ow_walk_at(&p->walk, time);
    char line[LINE_SIZE];
    int64_t x = 0, y = 0;
    dprintf(fileno(p->server), "where %" PRIu64 "\n", time);
    if (!fgets(line, sizeof line, p->server) || !read_numbers(line, "at", &x, &y, NULL))
        give_up("the game server did not say where");
    printf("  I stand at %.6f,%.6f, and the server says %.6f,%.6f\n",
           (double)place.x / OW_CELL_LENGTH, (double)place.y / OW_CELL_LENGTH,
           (double)x / OW_CELL_LENGTH, (double)y / OW_CELL_LENGTH);
    if (place.x != x || place.y != y)
        give_up("we disagree");
}

int main(int argc, char **argv)
{
    if (argc != 2)
        give_up("usage: game_client PORT");
    uint16_t port = (uint16_t)strtol(argv[1], NULL, 10);
    player p;
    join(&p, port);
    click(&p, 2, 0);
    usleep(300 * 1000);
    click(&p, 15, 4);
    compare_with_server(&p);

    printf("the connection drops, and the unit walks on\n");
    fclose(p.server);
    usleep(700 * 1000);
    join(&p, port);
    compare_with_server(&p);
    fclose(p.server);
    printf("in step\n");
    return 0;
}
