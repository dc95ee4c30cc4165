#include "cli/edits.h"

#include "base/ascii.h"
#include "base/error.h"
#include "base/number.h"
#include "path/grid.h"

#include <stdlib.h>
#include <string.h>

bool read_patch(const flag *self, const char *text)
{
    field place, value;
    ow_goal area;
    int64_t tile = 0;
    return take_field(&text, &place) && parse_rectangle(place.text, &area) &&
           take_field(&text, &value) && ow_parse_integer(value.text, 0, UINT8_MAX, &tile) &&
           (!text || ow_same_name(text, "keep-blocked")) &&
           OW_PUSH(&((edits *)self->into)->patches,
                   (ow_patch){area.x, area.y, area.width, area.height, (uint32_t)tile, text});
}

static bool parse_directions(const char *text, ow_y_axis y_axis, uint32_t *directions)
{
    *directions = ow_same_name(text, "all") ? OW_ALL_DIRECTIONS : 0;
    if (*directions || ow_same_name(text, "none"))
        return true;
    ow_move moves[8];
    size_t count = 0;
    if (strpbrk(text, "0123456789") ||
        ow_moves_parse(text, y_axis, moves, OW_COUNT(moves), &count, NULL) != OW_OK)
        return false;
    for (size_t i = 0; i < count; i++)
        *directions |= 1U << ow_move_direction(moves[i]);
    return count;
}

static bool parse_barrier(const char *text, ow_y_axis y_axis, ow_barrier *barrier)
{
    field place;
    ow_cell cell;
    if (!take_field(&text, &place) || parse_cell(place.text, &cell, NULL) != OW_OK || !text)
        return false;
    *barrier = (ow_barrier){cell.x, cell.y};
    return parse_directions(text, y_axis, &barrier->directions);
}

bool read_barrier(const flag *self, const char *text)
{
    return parse_barrier(text, OW_Y_DOWN, &(ow_barrier){0}) &&
           OW_PUSH(&((edits *)self->into)->barriers, text);
}

bool read_occupied(const flag *self, const char *text)
{
    return read_cell_list(&(flag){.into = &((edits *)self->into)->occupied}, text);
}

bool has_edits(const edits *e)
{
    return e->patches.count || e->occupied.count || e->barriers.count;
}

ow_status apply_edits(const edits *e, ow_y_axis y_axis, ow_arena *arena, ow_world *world,
                      ow_error *error)
{
    ow_barrier *barriers = ow_arena_array(arena, e->barriers.count, sizeof *barriers);
    if (!barriers)
        return OW_FAIL_MEMORY(error);
    for (size_t i = 0; i < e->barriers.count; i++)
        parse_barrier(e->barriers.items[i], y_axis, &barriers[i]);
    world->patches = e->patches.items;
    world->patch_count = e->patches.count;
    world->occupied = e->occupied.items;
    world->occupied_count = e->occupied.count;
    world->barriers = barriers;
    world->barrier_count = e->barriers.count;
    world->see_through_barriers = e->see_through_barriers;
    world->indexed = e->indexed;
    return OW_OK;
}

void free_edits(edits *e)
{
    free(e->patches.items);
    free(e->occupied.items);
    free((void *)e->barriers.items);
}
