/* octway find: one query, from a map file or through a server. */
#include "cli/engine.h"
#include "cli/query_flags.h"
#include "formats/picture.h"

typedef struct find_command {
    engine engine;
    query_flags query;
    ow_find find;
    bool draw, found;
} find_command;

static void write_moves(ow_buffer *out, const ow_path *path, ow_y_axis y_axis)
{
    size_t size = 0;
    ow_moves_format(path->moves, path->move_count, y_axis, NULL, 0, &size);
    char *text = (char *)ow_buffer_room(out, size);
    if (text && ow_moves_format(path->moves, path->move_count, y_axis, text, size, &size) == OW_OK)
        out->count += size - 1;
}

static void write_route(ow_buffer *out, const find_command *f, const ow_route *route)
{
    const ow_path *path = &route->path;
    if (!route->has_path) {
        ow_buffer_print(out, "no path: %s\n", ow_outcome_name(route->outcome));
        return;
    }
    write_moves(out, path, f->engine.y_axis);
    ow_buffer_print(out, "\ncost %.6f, %u steps, from %d,%d to %d,%d, by %s\n", route->cost,
                    path->steps, path->start.x, path->start.y, path->goal.x, path->goal.y,
                    ow_algorithm_name(route->algorithm));
    if (f->draw)
        ow_write_picture(out, f->engine.map, path, f->engine.y_axis);
}

static ow_status ask(find_command *f, char **words, ow_error *error)
{
    ow_cell start, end;
    OW_TRY(parse_cell(words[1], &start, error));
    OW_TRY(parse_cell(words[2], &end, error));
    ow_goal goal = {end.x, end.y};
    ow_find find = f->find;
    find.agent = agent_of(&f->query);
    find.starts = &start;
    find.goals = &goal;
    find.start_count = find.goal_count = 1;

    ow_route route;
    OW_TRY(engine_open(&f->engine, words[0], error));
    OW_TRY(engine_find(&f->engine, &find, &route, error));
    f->found = route.outcome == OW_FOUND;
    ow_buffer out = {0};
    write_route(&out, f, &route);
    return print_buffer(&out, error);
}

int run_find(int argc, char **argv)
{
    command c = {.usage = "find MAP X,Y X,Y",
                 .about = "Prints the moves and the cost of a shortest path from one cell to "
                          "another.\nE is +x, and N is up in the picture.",
                 .least_words = 3,
                 .most_words = 3};
    find_command f = {0};
    add_flag(&c, (flag){"draw", NULL, "draw the path", read_switch, &f.draw});
    engine_add_flags(&f.engine, &c);
    add_agent_flags(&f.query, &c);
    add_flag(&c, (flag){"max-nodes", "N", "give up after this much search", read_count,
                        &f.find.max_nodes, 0, UINT32_MAX});
    add_flag(&c, ALGORITHM_FLAG("all give the same cost", &f.find.algorithm));

    ow_error error;
    ow_status status = parse_command(&c, argc, argv, &error);
    if (status == OW_OK)
        status = ask(&f, c.words, &error);
    engine_close(&f.engine);
    query_flags_free(&f.query);
    return exit_code(status, &error, f.found);
}
