/* octway check: whether a path is legal, and if not, how much of it is. */
#include "cli/query.h"
#include "formats/description/description.h"

static ow_status ask(query *q, char **words, ow_error *error)
{
    ow_path path = {0};
    OW_TRY(parse_cell(words[1], &path.start, error));
    OW_TRY(open_query(q, words[0], error));
    OW_TRY(ow_steps_parse(words[2], y_axis_of(q), &q->engine.arena, &path, error));

    ow_check check = {world_of(q), agent_of(q), &path, 1};
    ow_verdict verdict;
    OW_TRY(engine_check(&q->engine, &check, &verdict, error));
    write_verdict(q, &verdict, &path);
    draw_path(q, &path);
    return OW_OK;
}

int run_check(int argc, char **argv)
{
    command c = {.usage = "check MAP X,Y MOVES",
                 .about = "Follows moves such as E2,NE1, or legs such as \"+3,+1;+2,-5\", from a "
                          "cell.\nIt judges them by the rules that find uses.",
                 .least_words = 3,
                 .most_words = 3};
    query q = {0};
    add_draw_flag(&q, &c);
    add_world_flags(&q, &c);
    add_unit_flags(&q, &c);

    ow_error error;
    ow_status status = parse_command(&c, argc, argv, &error);
    return finish_query(&q, status == OW_OK ? ask(&q, c.words, &error) : status, &error);
}
