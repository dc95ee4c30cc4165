/* octway pick: cells where a unit fits, at random or closest to a point. */
#include "base/number.h"
#include "cli/query.h"
#include "formats/write/path_text.h"
#include "formats/write/picture.h"

#include <math.h>

typedef struct pick_command {
    query query;
    ow_pick pick; /* it points to those of the rest that were given */
    ow_goal within, ranges;
    ow_cell start, closest_to;
} pick_command;

static bool read_within(const flag *self, const char *text)
{
    pick_command *p = self->into;
    p->pick.within = &p->within;
    return parse_rectangle(text, &p->within);
}

static bool read_start(const flag *self, const char *text)
{
    pick_command *p = self->into;
    p->pick.start = &p->start;
    return parse_cell(text, &p->start, NULL) == OW_OK;
}

static bool read_closest_to(const flag *self, const char *text)
{
    pick_command *p = self->into;
    p->pick.closest_to = &p->closest_to;
    return parse_cell(text, &p->closest_to, NULL) == OW_OK;
}

static ow_status draw_picks(pick_command *p, const ow_picks *picks, ow_error *error)
{
    query *q = &p->query;
    ow_goal *goals = ow_arena_array(&q->engine.arena, picks->count, sizeof *goals);
    if (!goals)
        return OW_FAIL_MEMORY(error);
    for (size_t i = 0; i < picks->count; i++)
        goals[i] = (ow_goal){picks->cells[i].x, picks->cells[i].y};
    ow_path standing = {p->start, p->start};
    ow_world world = {q->drawn, .occupied = q->edited.occupied, q->edited.occupied_count};
    ow_write_picture(&q->out, &(ow_picture){world, p->pick.start ? &standing : NULL, y_axis_of(q),
                                            .goals = goals, picks->count});
    return OW_OK;
}

static void write_picks(query *q, const ow_picks *picks)
{
    for (size_t i = 0; i < picks->count; i++) {
        ow_buffer_print(&q->out, "%d,%d", picks->cells[i].x, picks->cells[i].y);
        if (picks->routes) {
            const ow_route *route = &picks->routes[i];
            ow_buffer_print(&q->out, " %.6f%s", route->cost, route->path.steps ? " " : "");
            if (route->path.steps)
                ow_write_steps(&q->out, &route->path, y_axis_of(q));
        }
        ow_buffer_print(&q->out, "\n");
    }
}

static ow_status ask(pick_command *p, const char *map, ow_error *error)
{
    query *q = &p->query;
    const ow_goal *ranges = &p->ranges;
    if (!p->pick.within &&
        (ranges->range || ranges->min_range || ranges->metric || ranges->line_of_sight))
        return OW_FAIL(error, OW_INVALID, "a range needs --within, which it is measured from");
    if (p->pick.closest_to && p->pick.seed)
        return OW_FAIL(error, OW_INVALID, "--seed cannot go with --closest-to");
    OW_TRY(open_query(q, map, error));
    p->within = with_ranges(p->within, ranges);
    p->pick.world = world_of(q);
    p->pick.agent = agent_of(q);
    p->pick.has_max_cost = p->pick.max_cost != INFINITY;

    ow_picks picks;
    OW_TRY(engine_pick(&q->engine, &p->pick, &picks, error));
    q->yes = picks.count > 0;
    if (!q->yes) {
        ow_buffer_print(&q->out, "no cell: %s\n",
                        picks.outcome == OW_FOUND ? "none will do"
                                                  : ow_outcome_name(picks.outcome));
        return OW_OK;
    }
    write_picks(q, &picks);
    return q->draw ? draw_picks(p, &picks, error) : OW_OK;
}

int run_pick(int argc, char **argv)
{
    command c = {.usage = "pick MAP",
                 .about =
                     "Picks distinct cells where a unit fits: at random, or closest to a cell.",
                 .least_words = 1,
                 .most_words = 1};
    pick_command p = {.pick.max_cost = INFINITY};
    ow_pick *pick = &p.pick;
    add_flag(&c, (flag){"count", "N", "how many cells", read_small_count, &pick->count});
    add_flag(&c, (flag){"seed", "N", "the same seed gives the same cells", read_count, &pick->seed,
                        0, OW_MAX_EXACT_INTEGER});
    add_flag(&c, (flag){"closest-to", "X,Y", "the closest in a straight line, and not at random",
                        read_closest_to, &p});
    add_flag(&c, (flag){"within", "X,Y[,W,H]", "only cells that count as arriving at this goal",
                        read_within, &p});
    add_range_flags(&p.ranges, &c);
    add_flag(&c,
             (flag){"start", "X,Y", "only cells that can be reached from here", read_start, &p});
    add_flag(&c, (flag){"max-cost", "COST", "for at most this", read_number, &pick->max_cost});
    add_flag(&c, (flag){"paths", NULL, "also give the cost and the moves to each", read_switch,
                        &pick->paths});
    add_flag(&c, (flag){"draw", NULL, "draw the cells", read_switch, &p.query.draw});
    add_world_flags(&p.query, &c);
    add_unit_flags(&p.query, &c);

    ow_error error;
    ow_status status = parse_command(&c, argc, argv, &error);
    return finish_query(&p.query, status == OW_OK ? ask(&p, c.words[0], &error) : status, &error);
}
