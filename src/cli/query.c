/* The flags, the engine and the output that the commands that ask about maps share. */
#include "cli/query.h"

#include "base/ascii.h"
#include "base/number.h"
#include "formats/write/picture.h"

#include <assert.h>
#include <string.h>

static bool read_tile(const flag *self, const char *text)
{
    assert(((tile_list *)self->into)->names); /* set with the flag */
    tile_list *list = self->into;
    const char *colon = strrchr(text, ':');
    if (!colon || colon == text || list->count == OW_COUNT(list->items))
        return false;
    ow_tile *tile = &list->items[list->count++];
    *tile = (ow_tile){.blocked = ow_same_name(colon + 1, "blocked"),
                      .name = ow_arena_span(list->names, text, (size_t)(colon - text))};
    if (!tile->name)
        return false;
    int64_t value = 0;
    if (ow_parse_integer(tile->name, 0, UINT32_MAX, &value)) {
        tile->value = (uint32_t)value;
        tile->name = NULL;
    }
    return tile->blocked || ow_same_name(colon + 1, "free") ||
           (ow_parse_number(colon + 1, &tile->cost) && tile->cost != 0);
}

/* Refuses 0, which the protocol would take for the default. */
static bool read_diagonal(const flag *self, const char *text)
{
    return read_number(self, text) && *(double *)self->into != 0;
}

void add_world_flags(query *q, command *c)
{
    engine_add_flags(&q->engine, c);
    add_flag(c, (flag){"patch", PATCH_VALUE, PATCH_HELP, read_patch, &q->edits});
    add_flag(c, (flag){"barrier", BARRIER_VALUE, BARRIER_HELP, read_barrier, &q->edits});
    add_flag(c, SEE_THROUGH_FLAG(&q->edits.see_through_barriers));
}

void add_unit_flags(query *q, command *c)
{
    add_flag(c, (flag){"occupied", "X,Y", OCCUPIED_HELP, read_occupied, &q->edits});
    add_flag(c, (flag){"indexed", NULL, "use the index that was put with a server's map",
                       read_switch, &q->edits.indexed});
    add_agent_flags(q, c);
}

void add_agent_flags(query *q, command *c)
{
    ow_agent *agent = &q->agent;
    q->tiles.names = &q->engine.arena;
    add_flag(c, (flag){"movement", "eight|four|any", "the directions that the unit has",
                       read_choice, &agent->movement});
    add_flag(c, (flag){"corners", "both-free|one-free|ignore",
                       "what a diagonal step needs of the two cells beside it", read_choice,
                       &agent->corners});
    add_flag(c, (flag){"diagonal", "COST", "of a diagonal step, from 1 to 2", read_diagonal,
                       &agent->diagonal_cost});
    add_flag(c, (flag){"size", "N", "the unit covers N x N cells", read_small_count, &agent->size});
    add_flag(c, (flag){"tile", "TILE:COST", "such as 2:1.5 or water:blocked; may be repeated",
                       read_tile, &q->tiles});
    add_flag(c, (flag){"leave-blocked-start", NULL, "the unit may step out of a wall", read_switch,
                       &agent->leave_blocked_start});
    add_flag(c, (flag){"ignore-barriers", NULL, "the unit passes walls between cells, and ledges",
                       read_switch, &agent->ignore_barriers});
}

void add_range_flags(ow_goal *ranges, command *c)
{
    add_flag(c, (flag){"range", "N", "stop within this many cells of a goal", read_small_count,
                       &ranges->range});
    add_flag(c, (flag){"min-range", "N", "but no closer than this", read_small_count,
                       &ranges->min_range});
    add_flag(c, (flag){"metric", "chebyshev|manhattan|euclidean", "how range is measured",
                       read_choice, &ranges->metric});
    add_flag(c, (flag){"line-of-sight", NULL, "and where the goal can be seen", read_switch,
                       &ranges->line_of_sight});
}

ow_goal with_ranges(ow_goal place, const ow_goal *ranges)
{
    return (ow_goal){place.x,       place.y,           place.width,    place.height,
                     ranges->range, ranges->min_range, ranges->metric, ranges->line_of_sight};
}

void add_sight_flag(query *q, command *c)
{
    q->sight_tiles.names = &q->engine.arena;
    add_flag(c, (flag){"sight-tile", "TILE:free|blocked",
                       "what can be seen across; may be repeated", read_tile, &q->sight_tiles});
}

void add_draw_flag(query *q, command *c)
{
    add_flag(c, (flag){"draw", NULL, "draw the path", read_switch, &q->draw});
}

ow_world world_of(const query *q)
{
    ow_world world = q->edited, plain = engine_world(&q->engine);
    world.map = plain.map;
    world.index = plain.index;
    return world;
}

ow_agent agent_of(const query *q)
{
    ow_agent agent = q->agent;
    agent.tiles = q->tiles.items;
    agent.tile_count = q->tiles.count;
    return agent;
}

ow_status open_query(query *q, const char *map, ow_error *error)
{
    OW_TRY(engine_open(&q->engine, map, error));
    OW_TRY(apply_edits(&q->edits, y_axis_of(q), &q->engine.arena, &q->edited, error));
    ow_world world = world_of(q);
    return q->draw ? engine_get_map(&q->engine, &world, &q->drawn, error) : OW_OK;
}

ow_y_axis y_axis_of(const query *q)
{
    return q->engine.served.data.geometry.y_axis;
}

void draw_path(query *q, const ow_path *path)
{
    if (q->draw)
        ow_write_picture(&q->out, &(ow_picture){{q->drawn}, path, y_axis_of(q)});
}

void write_verdict(query *q, const ow_verdict *verdict, const ow_path *path)
{
    q->yes = verdict->fault == OW_FAULT_NONE;
    if (!q->yes)
        ow_buffer_print(&q->out, "illegal: %s; the legal part has ", ow_fault_name(verdict->fault));
    ow_buffer_print(&q->out, "%scost %.6f, %u of %u steps, to %d,%d\n", q->yes ? "legal: " : "",
                    verdict->cost, verdict->steps, path->steps, verdict->last.x, verdict->last.y);
}

int finish_query(query *q, ow_status status, ow_error *error)
{
    if (status == OW_OK)
        status = print_buffer(&q->out, error);
    engine_close(&q->engine);
    ow_map_release(q->drawn);
    ow_buffer_free(&q->out);
    free_edits(&q->edits);
    return exit_code(status, error, q->yes);
}
