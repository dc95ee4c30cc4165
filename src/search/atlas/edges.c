/* Links where the maps of a world touch. Each side of a cell that faces off its map is tested for
 * another map just beyond it. That is done in the world's own units, so it holds for any grid and
 * tile size. Cells here are the editor's, until they go into a link. */
#include "map/features.h"
#include "path/grid.h"
#include "search/atlas/linker.h"

#include <math.h>

static ow_position centre_of(const ow_map *map, ow_cell cell)
{
    return ow_cell_to_world(&map->data.placement.geometry, OW_ANCHOR_CENTER, cell.x, cell.y);
}

static ow_position part_way(ow_position from, ow_position to, double share)
{
    return (ow_position){from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share};
}

static bool holds(const ow_map *map, ow_position position, ow_cell *cell)
{
    return ow_world_to_cell(&map->data.placement.geometry, position, cell, NULL) == OW_OK &&
           ow_map_contains(map, *cell);
}

ow_world_place ow_place_in_world(ow_linker *linker, const ow_atlas_entry *entry)
{
    const ow_map_data *data = &entry->map->data;
    const char *world = data->placement.world
                            ? ow_linker_resolve(linker, entry->name, data->placement.world)
                            : NULL;
    ow_world_place place = {world ? ow_arena_text(&linker->atlas->storage, world) : NULL,
                            {INFINITY, INFINITY},
                            {-INFINITY, -INFINITY}};
    for (int corner = 0; corner < 4; corner++) {
        ow_cell outside = {corner & 1 ? (int32_t)data->width : -1,
                           corner & 2 ? (int32_t)data->height : -1};
        ow_position at = centre_of(entry->map, outside);
        place.low = (ow_position){fmin(place.low.x, at.x), fmin(place.low.y, at.y)};
        place.high = (ow_position){fmax(place.high.x, at.x), fmax(place.high.y, at.y)};
    }
    return place;
}

static bool bars_exit(const ow_map *map, ow_cell cell, unsigned side)
{
    ow_cell from = ow_editor_cell(map, cell),
            to = ow_editor_cell(map, ow_cell_advance(cell, side, 1));
    unsigned barred = map->data.barriers ? map->data.barriers[ow_map_offset(map, from)] : 0;
    return ow_directions_have(barred, ow_direction_toward(to.x - from.x, to.y - from.y)) ||
           ow_placement_bars(&map->data.placement, cell, side);
}

/* Whether one step takes an agent from a position outside a map onto a cell of it. */
static bool allows_entry(const ow_map *map, ow_position outside, ow_cell to)
{
    const ow_placement *placement = &map->data.placement;
    ow_cell from;
    if (ow_world_to_cell(&placement->geometry, outside, &from, NULL) != OW_OK)
        return false;
    unsigned direction = ow_direction_toward(OW_COMPARE(to.x, from.x), OW_COMPARE(to.y, from.y));
    from = ow_cell_advance(to, ow_direction_opposite(direction), 1);
    return !ow_map_contains(map, from) && !ow_placement_bars(placement, from, direction);
}

static void link_side(ow_linker *linker, const ow_atlas_entry *other, ow_cell cell, unsigned side)
{
    const ow_map *map = linker->from->map;
    if (!ow_directions_have(ow_grid_sides(map->data.placement.geometry.grid, cell), side))
        return;
    ow_cell next = ow_cell_advance(cell, side, 1), to;
    ow_position here = centre_of(map, cell), there = centre_of(map, next);
    ow_position before = part_way(here, there, 0.49), beyond = part_way(here, there, 0.51);
    /* Maps may overlap by less than a cell, since LDtk rounds a level up to whole cells. */
    if (holds(other->map, before, &to))
        before = part_way(here, there, -0.49);
    if (holds(other->map, before, &to) || !holds(other->map, beyond, &to))
        return;
    if (bars_exit(map, cell, side) || !allows_entry(other->map, before, to))
        return;
    ow_cell from = ow_editor_cell(map, cell);
    ow_link link = {"",       "edge",      linker->from->name,
                    from.x,   from.y,      1,
                    1,        other->name, ow_editor_cell(other->map, to),
                    .cost = 1};
    if (ow_linker_allow(linker, &link, 1))
        ow_linker_add(linker, link);
}

/* Tries the cells that a step in one direction takes off the map. */
static void link_edge(ow_linker *linker, const ow_atlas_entry *other, unsigned side)
{
    const ow_map_data *data = &linker->from->map->data;
    ow_cell step = ow_direction_step(side), size = {(int32_t)data->width, (int32_t)data->height};
    ow_cell last = {step.x < 0 ? 0 : size.x - 1, step.y < 0 ? 0 : size.y - 1};
    for (int32_t x = 0; step.y && x < size.x && linker->portals_left; x++)
        link_side(linker, other, (ow_cell){x, last.y}, side);
    for (int32_t y = 0; step.x && y < size.y && linker->portals_left; y++) {
        if (!step.y || y != last.y)
            link_side(linker, other, (ow_cell){last.x, y}, side);
    }
    ow_work_spend(linker->work, (data->width + data->height) / 4);
}

static bool may_touch(const ow_world_place *a, const ow_world_place *b)
{
    return a->low.x <= b->high.x && b->low.x <= a->high.x && a->low.y <= b->high.y &&
           b->low.y <= a->high.y && b->world && !strcmp(a->world, b->world);
}

void ow_link_edges(ow_linker *linker, const ow_world_place *places)
{
    const ow_atlas *atlas = linker->atlas;
    const ow_world_place *own = &places[linker->from - atlas->entries];
    for (uint32_t i = 0; own->world && i < atlas->count; i++) {
        if (&places[i] == own || !may_touch(own, &places[i]))
            continue;
        for (unsigned side = 0; side < 8 && ow_work_may_continue(linker->work); side++)
            link_edge(linker, &atlas->entries[i], side);
    }
}
