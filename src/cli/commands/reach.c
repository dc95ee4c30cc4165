/* octway reach: every cell within a cost. */
#include "base/number.h"
#include "cli/query.h"

static ow_status ask(query *q, char **words, ow_error *error)
{
    ow_reach reach = {.agent = agent_of(q)};
    OW_TRY(parse_cell(words[1], &reach.start, error));
    if (!ow_parse_number(words[2], &reach.max_cost))
        return OW_FAIL(error, OW_INVALID, "\"%s\" is not a cost", ow_quote(words[2]).text);
    OW_TRY(open_query(q, words[0], error));
    reach.world = world_of(q);

    ow_range range;
    OW_TRY(engine_reach(&q->engine, &reach, &range, error));
    for (size_t i = 0; i < range.count; i++)
        ow_buffer_print(&q->out, "%d,%d %.6f\n", range.cells[i].x, range.cells[i].y,
                        range.costs[i]);
    q->yes = range.outcome == OW_FOUND;
    if (!q->yes)
        ow_buffer_print(&q->out, "no more: %s\n", ow_outcome_name(range.outcome));
    return OW_OK;
}

int run_reach(int argc, char **argv)
{
    command c = {.usage = "reach MAP X,Y COST",
                 .about =
                     "Lists the cells that can be reached for at most this cost, cheapest first.",
                 .least_words = 3,
                 .most_words = 3};
    query q = {0};
    add_world_flags(&q, &c);
    add_unit_flags(&q, &c);

    ow_error error;
    ow_status status = parse_command(&c, argc, argv, &error);
    return finish_query(&q, status == OW_OK ? ask(&q, c.words, &error) : status, &error);
}
