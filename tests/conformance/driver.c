/* The C client's driver for the shared tests, which README.md describes. It uses only what is
 * installed. */
#include <octway/client.h>

#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MOST_WORDS = 12,
    MOST_ITEMS = 128,
    MOST_CELLS = 1000 * 1000,
};

typedef struct command {
    char line[256];
    const char *words[MOST_WORDS]; /* the id, the timeout, the verb and its arguments */
} command;

static bool is(const command *c, const char *verb)
{
    return !strcmp(c->words[2], verb);
}

static const char *word(const command *c, int argument)
{
    return c->words[3 + argument] ? c->words[3 + argument] : "";
}

static int32_t number(const command *c, int argument)
{
    return (int32_t)strtol(word(c, argument), NULL, 10);
}

static size_t split(char *text, const char *separators, const char **words)
{
    size_t count = 0;
    for (; *text && count < MOST_WORDS; text += strspn(text, separators)) {
        words[count++] = text;
        text += strcspn(text, separators);
        if (*text)
            *text++ = '\0';
    }
    return count;
}

static const char *code_of(ow_status status)
{
    static const char *const codes[] = {
        [OW_OK] = "ok",
        [OW_INVALID] = "BAD_REQUEST",
        [OW_UNSUPPORTED] = "UNSUPPORTED",
        [OW_TOO_LARGE] = "TOO_BIG",
        [OW_IO] = "INTERNAL",
        [OW_UNKNOWN_MAP] = "UNKNOWN_MAP",
        [OW_UNKNOWN_VERSION] = "UNKNOWN_VERSION",
        [OW_DENIED] = "DENIED",
        [OW_OVERLOADED] = "OVERLOADED",
        [OW_DEADLINE] = "DEADLINE",
        [OW_DRAINING] = "DRAINING",
    };
    return codes[status] ? codes[status] : "OTHER";
}

static void print_results(const command *c, const ow_client_reply *r)
{
    for (size_t i = 0; i < r->count; i++) {
        if (r->routes)
            printf(" %u", r->routes[i].path.steps);
        if (r->courses)
            printf(" %d",
                   r->courses[i].timeline.items[r->courses[i].timeline.count - 1].path.goal.y);
        if (r->matches)
            printf(" %s", r->matches[i].name);
    }
    for (size_t i = 0; i < r->itinerary.stage_count; i++)
        printf(" %u", r->itinerary.stages[i].route.path.steps);
    if (is(c, "check") || is(c, "sight") || is(c, "info") || is(c, "snapshot") || is(c, "watch"))
        printf(" %zu", r->count);
    if (is(c, "reach") || is(c, "pick"))
        printf(" %zu", is(c, "reach") ? r->range.count : r->picks.count);
    if (is(c, "view") || is(c, "get_map"))
        printf(" %u", is(c, "view") ? r->seen.width : r->maps->data.width);
    if (is(c, "put") || is(c, "edit"))
        printf(" %s", r->maps->hash);
}

static void finish(command *c, ow_status status, const char *message, const ow_client_reply *reply)
{
    printf("%s %s %.*s", c->words[0], code_of(status), (int)strcspn(message, "\n"), message);
    if (reply && status == OW_OK)
        print_results(c, reply);
    printf("\n");
    free(c);
}

static ow_walk_event event_of(const command *c)
{
    ow_cell cell = {number(c, 3), 0};
    return (ow_walk_event){word(c, 1), {{.start = cell, .goal = cell}, (uint32_t)number(c, 2)}};
}

static ow_status send_request(ow_client *client, command *c, ow_error *error)
{
    static const uint8_t floor_cells[MOST_CELLS];
    ow_cell starts[MOST_ITEMS], units[MOST_ITEMS], targets[MOST_ITEMS] = {{0}};
    ow_path paths[MOST_ITEMS] = {{.steps = 0}};
    ow_walk walks[MOST_ITEMS];
    ow_member members[MOST_ITEMS];
    for (int32_t i = 0; i < MOST_ITEMS; i++) {
        starts[i] = (ow_cell){number(c, 1), 0};
        units[i] = (ow_cell){-1, -1};
        walks[i] = (ow_walk){{.start = {i, 0}, .goal = {i, 0}}};
        members[i] = (ow_member){{&walks[i], 1}, {i, 1}, 1000};
    }
    size_t count = (size_t)number(c, 1);
    ow_agent agent = {.size = (uint32_t)number(c, is(c, "put") ? 2 : 3)};
    ow_find find = {{.occupied = units, (size_t)number(c, 5), .indexed = number(c, 4)},
                    agent,
                    starts,
                    (size_t)number(c, 2),
                    &(ow_goal){0},
                    1};
    ow_check check = {.paths = paths, count};
    ow_sight sight = {.targets = targets, count};
    ow_plan plan = {.members = members, count};
    ow_named_world version = {.name = "village/cellar", .hash = word(c, 0)};
    ow_travel travel = {.from_map = "village/street",
                        .start = {0, 6},
                        .to_map = "village/cellar",
                        .goal = {2, 2},
                        .worlds = &version,
                        .world_count = *word(c, 0) != '-'};
    ow_map_data data = {(uint32_t)number(c, 0), (uint32_t)number(c, 1), floor_cells};
    ow_world edit = {NULL, &(ow_patch){number(c, 1), 1, .tile = (uint32_t)number(c, 2)}, 1};
    ow_walk_event event = event_of(c);
    ow_client_request request = {
        word(c, 0),
        (uint32_t)strtoul(c->words[1], NULL, 10),
        .list_maps = is(c, "info"),
        .context = c,
        .find = is(c, "find") ? &find : NULL,
        .check = is(c, "check") ? &check : NULL,
        .reach = is(c, "reach") ? &(ow_reach){.max_cost = 1} : NULL,
        .sight = is(c, "sight") ? &sight : NULL,
        .get_map = is(c, "get_map") ? &(ow_world){0} : NULL,
        .put_map = is(c, "put") ? &data : NULL,
        .put_edited = is(c, "edit") ? &edit : NULL,
        .record = is(c, "record") ? &(ow_record){word(c, 0), &event, 1} : NULL,
        .snapshot = is(c, "snapshot") ? &(ow_snapshot){word(c, 0)} : NULL,
        .watch = is(c, "watch") ? &(ow_watch){word(c, 0), count} : NULL,
        .travel = is(c, "travel") ? &travel : NULL,
        .index = &agent,
        .index_count = agent.size > 0,
        .replaces = "ffffffffffffffffffffffffffffffff",
        .view = is(c, "view") ? &(ow_view){.radius = 1} : NULL,
        .pick = is(c, "pick") ? &(ow_pick){.count = (uint32_t)count} : NULL,
        .plan = is(c, "plan") ? &plan : NULL,
        .list_matches = is(c, "list_matches") ? "" : NULL,
    };
    return ow_client_send(client, &request, error);
}

static void flush(ow_outbox *outbox, command *c)
{
    while (ow_outbox_flush(outbox, (uint32_t)number(c, 0), NULL) != OW_OK)
        continue;
    ow_outbox_state state = ow_outbox_get_state(outbox);
    char counts[80];
    snprintf(counts, sizeof counts, "%" PRIu64 " %" PRIu64 " %" PRIu64, state.stored, state.waiting,
             state.dropped);
    finish(c, OW_OK, counts, NULL);
}

/* False at the end of the input. */
static bool take_command(ow_client *client, ow_outbox *outbox)
{
    command *c = calloc(1, sizeof *c);
    if (!c || !fgets(c->line, sizeof c->line, stdin) || split(c->line, " \n", c->words) < 3) {
        free(c);
        return false;
    }
    ow_error error = {OW_OK};
    ow_walk_event event = event_of(c);
    if (is(c, "flush")) {
        flush(outbox, c);
    } else if (is(c, "sync")) {
        finish(c, OW_OK, "", NULL);
    } else if (is(c, "keep")) {
        ow_status status = ow_outbox_add(outbox, &(ow_record){word(c, 0), &event, 1}, &error);
        finish(c, status, error.message, NULL);
    } else if (send_request(client, c, &error) != OW_OK) {
        finish(c, error.status, error.message, NULL);
    }
    return true;
}

/* Runs the client until there is a command to read. */
static void await_command(ow_client *client)
{
    for (struct pollfd watched[1 + MOST_WORDS] = {{STDIN_FILENO, POLLIN}}; !watched->revents;) {
        for (const ow_client_reply *reply; (reply = ow_client_receive(client, 0));)
            finish(reply->context, reply->status, reply->message, reply);
        size_t count = 0;
        int wait_ms = 0;
        const struct pollfd *sockets = ow_client_sockets(client, &count, &wait_ms);
        memcpy(watched + 1, sockets, count * sizeof *sockets);
        poll(watched, 1 + count, wait_ms);
    }
}

int main(int argc, char **argv)
{
    if (argc != 5)
        return 2;
    const char *addresses[MOST_WORDS];
    ow_client_options options = {addresses, split(argv[1], ",", addresses),
                                 strcmp(argv[2], "-") != 0 ? argv[2] : NULL,
                                 .remembered_bytes = strtoul(argv[3], NULL, 10)};
    ow_client *client = NULL;
    ow_outbox *outbox = NULL;
    bool is_ready = ow_client_create(&options, &client, NULL) == OW_OK &&
                    ow_outbox_create(&options, strtoul(argv[4], NULL, 10), &outbox, NULL) == OW_OK;
    /* Unbuffered, so that poll() sees every command that has not been read. */
    setvbuf(stdin, NULL, _IONBF, 0);
    setvbuf(stdout, NULL, _IOLBF, 0);
    if (is_ready) {
        printf("ready\n");
        do
            await_command(client);
        while (take_command(client, outbox));
    }
    ow_outbox_destroy(outbox);
    ow_client_destroy(client);
    return !is_ready;
}
