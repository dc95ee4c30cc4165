/* octway reach: every cell within a cost. */
#include "base/number.h"
#include "cli/query.h"
#include "formats/write/path_text.h"

static void write_cell(query *q, const ow_range *range, size_t index)
{
    ow_cell cell = range->cells[index];
    ow_buffer_print(&q->out, "%d,%d %.6f", cell.x, cell.y, range->costs[index]);
    if (range->directions && range->directions[index] < OW_NO_DIRECTION) {
        ow_move step = ow_move_make(range->directions[index], 1);
        ow_buffer_print(&q->out, " ");
        ow_write_steps(&q->out, &(ow_path){.moves = &step, .move_count = 1}, y_axis_of(q));
    }
    ow_buffer_print(&q->out, "\n");
}

static ow_status ask(query *q, ow_reach reach, char **words, ow_error *error)
{
    reach.agent = agent_of(q);
    OW_TRY(parse_cell(words[1], &reach.start, error));
    if (!ow_parse_number(words[2], &reach.max_cost))
        return OW_FAIL(error, OW_INVALID, "\"%s\" is not a cost", ow_quote(words[2]).text);
    OW_TRY(open_query(q, words[0], error));
    reach.world = world_of(q);

    ow_range range;
    OW_TRY(engine_reach(&q->engine, &reach, &range, error));
    for (size_t i = 0; i < range.count; i++)
        write_cell(q, &range, i);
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
    ow_reach reach = {0};
    add_flag(&c, (flag){"toward", NULL, "list the cells from which X,Y can be reached instead",
                        read_switch, &reach.toward});
    add_flag(&c,
             (flag){"directions", NULL, "give each cell's last step, or with --toward its first",
                    read_switch, &reach.directions});
    add_world_flags(&q, &c);
    add_unit_flags(&q, &c);

    ow_error error;
    ow_status status = parse_command(&c, argc, argv, &error);
    return finish_query(&q, status == OW_OK ? ask(&q, reach, c.words, &error) : status, &error);
}
