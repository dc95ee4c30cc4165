/* octway find: one query, from a map file or through a server. */
#include "cli/case.h"
#include "cli/query.h"
#include "formats/write/path_text.h"
#include "service/describe.h"

#include <math.h>
#include <stdlib.h>

typedef struct find_command {
    query query;
    ow_find find;
    cell_list starts; /* the first start and the first goal are the command's arguments */
    OW_ARRAY(ow_goal) goals;
    ow_goal ranges; /* the range flags, which apply to every goal */
    bool json;
    ow_anchor anchor;
} find_command;

static bool read_goal(const flag *self, const char *text)
{
    find_command *f = self->into;
    ow_goal goal;
    return parse_rectangle(text, &goal) && OW_PUSH(&f->goals, goal);
}

static void write_route(find_command *f, const ow_route *route)
{
    query *q = &f->query;
    const ow_path *path = &route->path;
    if (route->outcome != OW_FOUND)
        ow_buffer_print(&q->out, "no path: %s%s\n", ow_outcome_name(route->outcome),
                        route->has_path ? "; this comes nearest" : "");
    if (!route->has_path)
        return;
    ow_write_steps(&q->out, path, y_axis_of(q));
    ow_buffer_print(&q->out, "\n");
    write_route_summary(&q->out, route);
    ow_buffer_print(&q->out, ", ");
    if (f->goals.count > 1 && route->outcome == OW_FOUND && !f->find.flee)
        ow_buffer_print(&q->out, "goal %u, ", route->goal_index);
    ow_buffer_print(&q->out, "%sby %s\n", route->truncated ? "cut short, " : "",
                    ow_algorithm_name(route->algorithm));
    for (size_t i = 0; i < route->pace_count; i++)
        ow_buffer_print(&q->out, "%s%u at %g%s", i ? ", " : "paces: ", route->paces[i].steps,
                        route->paces[i].cost / 100.0, i + 1 == route->pace_count ? "\n" : "");
    draw_path(q, path);
}

/* Several starts give a list of descriptions. */
static ow_status write_descriptions(find_command *f, const char *map, const ow_route *routes,
                                    ow_error *error)
{
    engine *e = &f->query.engine;
    ow_buffer *out = &f->query.out;
    const Octway__V1__Request *request = ow_request_find(&e->arena, "", &f->find);
    ow_status status = request ? OW_OK : OW_FAIL_MEMORY(error);
    for (size_t i = 0; status == OW_OK && i < f->starts.count; i++) {
        cJSON *json = cJSON_CreateObject();
        ow_found found = {&e->served, request->find, f->starts.items[i], &routes[i], f->anchor};
        status = ow_describe_found(&found, json, error);
        out->failed |= !e->server && !name_map_file(e, map, json);
        if (f->starts.count > 1)
            ow_buffer_print(out, i ? ",\n" : "[\n");
        if (status == OW_OK)
            ow_json_write_document(out, json);
        cJSON_Delete(json);
    }
    ow_buffer_print(out, "%s", f->starts.count > 1 ? "]\n" : "");
    return status;
}

/* Opens the map, and fills in `find` from the arguments and flags. */
static ow_status complete_find(find_command *f, char **words, ow_error *error)
{
    if (f->json && f->query.draw)
        return OW_FAIL(
            error, OW_INVALID,
            "--draw cannot go with --json\n  try \"path convert --to picture\" on the description");
    OW_TRY(parse_cell(words[1], &f->starts.items[0], error));
    if (!parse_rectangle(words[2], &f->goals.items[0]))
        return OW_FAIL(error, OW_INVALID, "\"%s\" is not a cell, such as 3,4, or X,Y,WIDTH,HEIGHT",
                       ow_quote(words[2]).text);
    for (ow_goal *goal = f->goals.items; goal < f->goals.items + f->goals.count; goal++)
        *goal = with_ranges(*goal, &f->ranges);
    OW_TRY(open_query(&f->query, words[0], error));
    if (f->json)
        OW_TRY(engine_learn_grid(&f->query.engine, error));

    /* Among equally short paths, the index chooses another than a search, and a server has one. */
    if (f->find.algorithm == OW_AUTO || f->find.algorithm == OW_INDEX ||
        f->find.algorithm == OW_JPS)
        OW_TRY(engine_build_index(&f->query.engine, error));

    ow_find *find = &f->find;
    find->world = world_of(&f->query);
    find->agent = agent_of(&f->query);
    find->starts = f->starts.items;
    find->start_count = f->starts.count;
    find->goals = f->goals.items;
    find->goal_count = f->goals.count;
    find->has_max_cost = isfinite(find->max_cost);
    find->sight_tiles = f->query.sight_tiles.items;
    find->sight_tile_count = f->query.sight_tiles.count;
    return OW_OK;
}

static ow_status ask(find_command *f, char **words, ow_error *error)
{
    OW_TRY(complete_find(f, words, error));
    ow_route *routes = ow_arena_array(&f->query.engine.arena, f->starts.count, sizeof *routes);
    if (!routes)
        return OW_FAIL_MEMORY(error);
    OW_TRY(engine_find(&f->query.engine, &f->find, routes, error));
    for (size_t i = 0; i < f->starts.count; i++) {
        f->query.yes &= routes[i].outcome == OW_FOUND;
        if (!f->json)
            write_route(f, &routes[i]);
    }
    return f->json ? write_descriptions(f, words[0], routes, error) : OW_OK;
}

static void add_goal_flags(find_command *f, command *c)
{
    add_flag(c,
             (flag){"start", "X,Y", "one more start; may be repeated", read_cell_list, &f->starts});
    add_flag(c, (flag){"goal", "X,Y[,W,H]", "one more goal; the cheapest wins", read_goal, f});
    add_range_flags(&f->ranges, c);
    add_sight_flag(&f->query, c);
}

static void add_search_flags(ow_find *find, command *c)
{
    add_flag(c, (flag){"nearest", NULL, "failing that, get as close as possible", read_switch,
                       &find->nearest});
    add_flag(c, (flag){"flee", NULL, "get out of range of every goal", read_switch, &find->flee});
    add_flag(c, (flag){"fewest-turns", NULL, "among the cheapest paths", read_switch,
                       &find->fewest_turns});
    add_flag(c,
             (flag){"max-cost", "COST", "give up on dearer paths", read_number, &find->max_cost});
    add_flag(c, (flag){"max-nodes", "N", "give up after this much search", read_count,
                       &find->max_nodes, 0, UINT32_MAX});
    add_flag(c, (flag){"max-steps", "N", "give only the first steps", read_small_count,
                       &find->max_steps});
    add_flag(c, (flag){"paces", NULL, "also give what the steps cost, along the path", read_switch,
                       &find->paces});
    add_flag(c, ALGORITHM_FLAG("all give the same cost", &find->algorithm));
}

int run_find(int argc, char **argv)
{
    command c = {.usage = "find MAP X,Y X,Y[,W,H]",
                 .about =
                     "Prints the moves and the cost of a shortest path from a cell to a cell or "
                     "rectangle.\nE is +x, and N is up in the picture. Any-angle legs are "
                     "DX,DY;DX,DY.",
                 .least_words = 3,
                 .most_words = 3};
    find_command f = {.query.yes = true, .find.max_cost = INFINITY};
    c.failed = !OW_PUSH(&f.starts, (ow_cell){0}) || !OW_PUSH(&f.goals, (ow_goal){0});
    add_draw_flag(&f.query, &c);
    add_flag(&c, (flag){"json", NULL, "print the path's description", read_switch, &f.json});
    add_flag(&c, (flag){"anchor", OW_ANCHOR_NAMES, "the point of a cell that the description names",
                        read_choice, &f.anchor});
    add_world_flags(&f.query, &c);
    add_unit_flags(&f.query, &c);
    add_goal_flags(&f, &c);
    add_search_flags(&f.find, &c);

    ow_error error;
    ow_status status = parse_command(&c, argc, argv, &error);
    if (status == OW_OK && f.starts.items && f.goals.items)
        status = ask(&f, c.words, &error);
    free(f.starts.items);
    free(f.goals.items);
    return finish_query(&f.query, status, &error);
}
