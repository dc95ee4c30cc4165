/* octway view: all that can be seen from a cell. */
#include "base/number.h"
#include "cli/query.h"
#include "formats/write/picture.h"

static void write_cells(query *q, const ow_seen *seen)
{
    for (uint32_t j = 0; j < seen->height; j++) {
        for (uint32_t i = 0; i < seen->width; i++) {
            ow_cell cell = {seen->x + (int32_t)i, seen->y + (int32_t)j};
            if (ow_seen_has(seen, cell))
                ow_buffer_print(&q->out, "%d,%d\n", cell.x, cell.y);
        }
    }
}

static ow_status ask(query *q, ow_view *view, char **words, ow_error *error)
{
    int64_t radius = 0;
    OW_TRY(parse_cell(words[1], &view->eye, error));
    if (!ow_parse_integer(words[2], 0, UINT32_MAX, &radius))
        return OW_FAIL(error, OW_INVALID, "\"%s\" is not a radius, which is a whole number",
                       ow_quote(words[2]).text);
    OW_TRY(open_query(q, words[0], error));
    view->radius = (uint32_t)radius;
    view->world = world_of(q);
    view->tiles = q->sight_tiles.items;
    view->tile_count = q->sight_tiles.count;

    ow_seen seen;
    OW_TRY(engine_view(&q->engine, view, &seen, error));
    q->yes = ow_seen_has(&seen, view->eye);
    if (!q->yes)
        ow_buffer_print(&q->out, "nothing is seen: %s\n", ow_outcome_name(OW_OUT_OF_BOUNDS));
    else if (q->draw)
        ow_write_picture(&q->out, &(ow_picture){{q->drawn, .occupied = &view->eye, 1},
                                                .y_axis = y_axis_of(q),
                                                .seen = &seen});
    else
        write_cells(q, &seen);
    return OW_OK;
}

int run_view(int argc, char **argv)
{
    command c = {.usage = "view MAP X,Y RADIUS",
                 .about = "Lists the cells that can be seen from one, with the walls round them.",
                 .least_words = 3,
                 .most_words = 3};
    query q = {0};
    ow_view view = {0};
    add_flag(&c, (flag){"draw", NULL, "draw them instead", read_switch, &q.draw});
    add_flag(&c, (flag){"metric", "chebyshev|manhattan|euclidean", "how the radius is measured",
                        read_choice, &view.metric});
    add_world_flags(&q, &c);
    add_sight_flag(&q, &c);

    ow_error error;
    ow_status status = parse_command(&c, argc, argv, &error);
    return finish_query(&q, status == OW_OK ? ask(&q, &view, c.words, &error) : status, &error);
}
