#include "cli/query_flags.h"

#include "base/ascii.h"
#include "base/number.h"

#include <stdlib.h>
#include <string.h>

static bool read_tile(const flag *self, const char *text)
{
    tile_list *list = self->into;
    const char *colon = strrchr(text, ':');
    if (!colon || colon == text)
        return false;
    ow_tile tile = {.blocked = ow_same_name(colon + 1, "blocked"),
                    .name = ow_arena_span(&list->names, text, (size_t)(colon - text))};
    if (!tile.name || (!tile.blocked && !ow_parse_number(colon + 1, &tile.cost)))
        return false;
    int64_t value = 0;
    if (ow_parse_integer(tile.name, 0, UINT32_MAX, &value)) {
        tile.value = (uint32_t)value;
        tile.name = NULL;
    }
    return OW_PUSH(&list->tiles, tile);
}

void add_agent_flags(query_flags *q, command *c)
{
    ow_agent *agent = &q->agent;
    add_flag(c, (flag){"movement", "eight|four", "the directions that the unit has", read_choice,
                       &agent->movement});
    add_flag(c, (flag){"corners", "both-free|one-free|ignore",
                       "what a diagonal step needs of the two cells beside it", read_choice,
                       &agent->corners});
    add_flag(c, (flag){"diagonal", "COST", "of a diagonal step, from 1 to 2", read_number,
                       &agent->diagonal_cost});
    add_flag(c, (flag){"tile", "TILE:COST", "such as 2:1.5 or water:blocked; may be repeated",
                       read_tile, &q->agent_tiles});
}

ow_agent agent_of(const query_flags *q)
{
    ow_agent agent = q->agent;
    agent.tiles = q->agent_tiles.tiles.items;
    agent.tile_count = q->agent_tiles.tiles.count;
    return agent;
}

void query_flags_free(query_flags *q)
{
    free(q->agent_tiles.tiles.items);
    ow_arena_free(&q->agent_tiles.names);
}
