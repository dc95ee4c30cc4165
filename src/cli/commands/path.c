/* octway path: check a description, or convert it to another form. */
#include "cli/case.h"
#include "cli/forms.h"
#include "cli/query.h"
#include "path/cell.h"
#include "path/turns.h"
#include "rpc/messages.h"

#include <string.h>

enum {
    /* A zigzag has at least this many runs, and of any two neighbours one is this short. */
    ZIGZAG_RUNS = 4,
    ZIGZAG_STEPS = 2,
    NO_AXIS = OW_Y_UP + 1,
};

typedef struct path_command {
    query query;
    const char *map;
    conversion conversion;
    unsigned y_axis; /* an ow_y_axis, or NO_AXIS */
    bool has_grid;   /* a token and an exported event have none */
    cJSON *json;
    ow_description *description;
} path_command;

static bool keeps_to_its_row(const ow_path *path)
{
    for (size_t i = 0; i < ow_path_stretches(path); i++) {
        if (ow_path_stretch(path, i).y)
            return false;
    }
    return true;
}

static bool depends_on_grid(form which, const ow_path *path)
{
    if (which == POINTS || which == CORNERS || which == TOKEN)
        return false;
    if (which == MOVES && path->leg_count)
        return false;
    return (which != MOVES && which != DESCRIPTION) || !keeps_to_its_row(path);
}

/* Gives a path that came with no grid that of --map, or else the axis of --y-axis. */
static ow_status choose_grid(path_command *p, ow_error *error)
{
    ow_description *d = p->description;
    if (p->map) {
        const ow_map_data *map = ow_map_contents(p->query.drawn);
        d->geometry = map->geometry;
        d->cols = map->width;
        d->rows = map->height;
    } else if (p->y_axis != NO_AXIS) {
        d->geometry.y_axis = (ow_y_axis)p->y_axis;
    } else if (depends_on_grid(p->conversion.form, &d->path)) {
        return OW_FAIL(error, OW_AMBIGUOUS,
                       "this form depends on the y axis, which a token or an event does not hold\n"
                       "  try --map MAP, or --y-axis " OW_Y_AXIS_NAMES);
    }
    return OW_OK;
}

static ow_status convert(path_command *p, ow_error *error)
{
    query *q = &p->query;
    if (p->y_axis != NO_AXIS && (p->has_grid || p->map))
        return OW_FAIL(error, OW_INVALID, "--y-axis: the %s has its own",
                       p->has_grid ? "description" : "map");
    q->draw = p->map && (p->conversion.form == PICTURE || !p->has_grid);
    if (q->draw)
        OW_TRY(open_query(q, p->map, error));
    if (!p->has_grid)
        OW_TRY(choose_grid(p, error));
    p->conversion.map = q->drawn;
    return write_form(&q->out, p->description, p->json, &p->conversion, error);
}

/* Follows the straight parts that alternate between two directions in short steps, and counts
 * them. */
static size_t follow_zigzag(ow_cursor *at, ow_grid grid)
{
    ow_move before = 0, last = ow_cursor_go_straight(at, grid);
    size_t runs = 1;
    for (ow_cursor next = *at;; *at = next, runs++) {
        ow_move run = ow_cursor_go_straight(&next, grid);
        if (!run || OW_MIN(ow_move_count(run), ow_move_count(last)) > ZIGZAG_STEPS ||
            (before && ow_move_direction(run) != ow_move_direction(before)))
            return runs;
        before = last;
        last = run;
    }
}

static void write_zigzags(ow_buffer *out, const ow_path *path, ow_grid grid)
{
    for (ow_cursor from = {path, path->start}; path->move_count && from.steps < path->steps;) {
        ow_cursor to = from;
        size_t runs = follow_zigzag(&to, grid);
        if (runs < ZIGZAG_RUNS) {
            ow_cursor_go_straight(&from, grid);
            continue;
        }
        ow_buffer_print(out, "zigzag: steps %u to %u, from %d,%d to %d,%d, turn %zu times\n",
                        from.steps + 1, to.steps, from.cell.x, from.cell.y, to.cell.x, to.cell.y,
                        runs - 1);
        from = to;
    }
}

/* Checks the path on --map. The agent and the edits come from the flags if any are given, and
 * otherwise from the description's request. */
static ow_status check_on_map(path_command *p, ow_verdict *verdict, ow_error *error)
{
    query *q = &p->query;
    ow_arena *arena = &q->engine.arena;
    Octway__V1__Find *asked = NULL;
    OW_TRY(read_case_request(p->json, arena, &asked, error));
    Octway__V1__Request *request =
        ow_request_check(arena, q->engine.served.name,
                         &(ow_check){world_of(q), agent_of(q), &p->description->path, 1});
    if (!request)
        return OW_FAIL_MEMORY(error);
    Octway__V1__Check *check = request->check;
    check->agent = check->agent ? check->agent : asked->agent;
    if (!has_edits(&q->edits)) {
        asked->world->map = check->world->map;
        asked->world->map_hash = check->world->map_hash;
        check->world = asked->world;
    }
    const ow_client_reply *reply = NULL;
    OW_TRY(engine_ask(&q->engine, request, &reply, error));
    *verdict = reply->verdicts[0];
    if (p->description->map_hash && strcmp(p->description->map_hash, reply->map_hash) != 0)
        ow_buffer_print(&q->out, "note: it was found on another version of the map\n");
    return OW_OK;
}

/* A token turns where it does on the map's grid. */
static ow_status open_to_check(path_command *p, ow_error *error)
{
    engine *e = &p->query.engine;
    OW_TRY(open_query(&p->query, p->map, error));
    if (p->has_grid)
        return OW_OK;
    OW_TRY(engine_learn_grid(e, error));
    p->description->geometry.grid = e->served.data.geometry.grid;
    return OW_OK;
}

static ow_status check(path_command *p, ow_error *error)
{
    if (p->map)
        OW_TRY(open_to_check(p, error));
    const ow_path *path = &p->description->path;
    const ow_walk *walk = p->description->walk;
    ow_grid grid = p->description->geometry.grid;
    ow_buffer *out = &p->query.out;
    ow_buffer_print(out, "consistent: %u points, %zu corners, from %d,%d to %d,%d\n",
                    path->steps + 1, ow_count_corners(path, grid), path->start.x, path->start.y,
                    path->goal.x, path->goal.y);
    write_zigzags(out, path, grid);
    if (walk && grid != OW_GRID_SQUARE && walk->diagonal != OW_CELL_LENGTH)
        ow_buffer_print(out, "note: walk.diagonal is not %d, so its speed on hexagons is uneven\n",
                        OW_CELL_LENGTH);
    if (!p->map)
        return OW_OK;
    ow_verdict verdict;
    OW_TRY(check_on_map(p, &verdict, error));
    write_verdict(&p->query, &verdict, path);
    return OW_OK;
}

static ow_status act(path_command *p, const char *action, const char *file, ow_error *error)
{
    bool checking = !strcmp(action, "check");
    if (!checking && strcmp(action, "convert") != 0)
        return OW_FAIL(error, OW_INVALID, "\"%s\" is not check or convert", ow_quote(action).text);
    ow_status status = read_case(file, &p->json, &p->has_grid, error);
    if (status == OW_OK)
        status = ow_description_from_json(p->json, true, &p->description, error);
    if (status == OW_OK)
        return checking ? check(p, error) : convert(p, error);
    ow_error_prefix(error, "%s: ", ow_quote(file).text);
    if (!checking || status != OW_MALFORMED)
        return status;
    log_line("%s", error->message);
    p->query.yes = false;
    return OW_OK;
}

int run_path(int argc, char **argv)
{
    command c = {.usage = "path check|convert FILE",
                 .about = "FILE holds a description, a token or a line of \"replay --export\".\n"
                          "A FILE of - is standard input.\n"
                          "check holds its parts against each other, and points out zigzags.\n"
                          "convert writes it in another form.",
                 .least_words = 2,
                 .most_words = 2};
    path_command p = {.query.yes = true, .y_axis = NO_AXIS};
    add_flag(&c, (flag){"to", FORM_NAMES, "the form that convert writes", read_choice,
                        &p.conversion.form});
    add_flag(&c, (flag){"heading", "DEGREES", "where commands begin: 0 is east, and 90 north",
                        read_number, &p.conversion.heading});
    add_flag(&c, (flag){"map", "MAP", "to check or draw the path on; it gives a token its grid",
                        read_text, (void *)&p.map});
    add_flag(&c, (flag){"y-axis", OW_Y_AXIS_NAMES, "for a token with no --map: where y points",
                        read_choice, &p.y_axis});
    add_world_flags(&p.query, &c);
    add_unit_flags(&p.query, &c);

    ow_error error;
    ow_status status = parse_command(&c, argc, argv, &error);
    if (status == OW_OK)
        status = act(&p, c.words[0], c.words[1], &error);
    ow_description_free(p.description);
    cJSON_Delete(p.json);
    return finish_query(&p.query, status, &error);
}
