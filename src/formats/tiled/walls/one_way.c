/* Ledges, which ledges= names, and the sides that grid-engine's properties close. Those are sides
 * of the cell: as in grid-engine, flipping a tile does not move them. */
#include "formats/barriers.h"
#include "formats/tiled/walls/walls.h"

static bool find_ledges(ow_walls *walls, const ow_ledge *ledge)
{
    bool is_there = false;
    OW_EACH_SOURCE (source, walls) {
        if (!ow_source_is(source, ledge->name))
            continue;
        is_there = true;
        for (const ow_source_member *m = source->members; m; m = m->next)
            m->placement->ledge = ledge;
    }
    if (!is_there)
        ow_map_builder_note(walls->builder, "passed over ledges=%s, which is not on this map",
                            ow_quote(ledge->name).text);
    return is_there;
}

/* ignore= leaves such a property out. grid-engine reads only tile layers. */
static bool find_closed_sides(ow_source *source)
{
    int side = source->kind == OW_PROPERTY_SOURCE ? ow_closed_side_of(&source->key) : -1;
    if (side < 0 || source->is_settled)
        return false;
    for (const ow_source_member *m = source->members; m; m = m->next) {
        if (m->placement->object || m->placement->ledge)
            continue;
        m->placement->closed_sides |= (uint8_t)(1U << side);
        source->closes_sides = true;
    }
    return source->closes_sides;
}

bool ow_walls_find_one_way(ow_walls *walls)
{
    const ow_options *options = &walls->builder->options;
    bool found = false;
    for (size_t i = 0; i < options->ledge_count; i++)
        found |= find_ledges(walls, &options->ledges[i]);
    OW_EACH_SOURCE (source, walls)
        found |= find_closed_sides(source);
    return found;
}

static bool is_ledge(const ow_occurrence *placement, unsigned direction)
{
    return placement->ledge && placement->ledge->direction == direction;
}

static bool is_closed(const ow_occurrence *placement, unsigned direction)
{
    return ow_directions_have(placement->closed_sides, direction);
}

static bool any_passes(const ow_walls *walls, ow_occurrence_test *test, unsigned direction)
{
    OW_EACH_SOURCE (source, walls) {
        for (size_t i = 0; i < source->placement_count; i++) {
            if (test(&source->placements[i], direction))
                return true;
        }
    }
    return false;
}

/* A wall has no use for barriers, and they would shut it in if a patch opened it. */
static ow_status bar_cells(ow_walls *walls, ow_occurrence_test *test, unsigned direction,
                           void (*bar)(ow_map_builder *, ow_cell, unsigned))
{
    ow_map_builder *builder = walls->builder;
    const ow_map_data *data = &builder->data;
    if (!any_passes(walls, test, direction))
        return OW_OK;
    OW_TRY(ow_walls_draw_those(walls, test, direction, walls->scratch));
    for (ow_cell cell = {0}; ow_grid_contains(data, cell); cell = ow_grid_next(data, cell)) {
        size_t i = ow_grid_index(data, cell);
        if (walls->scratch[i] && builder->cells[i] != OW_WALL_TILE)
            bar(builder, cell, direction);
    }
    return OW_OK;
}

ow_status ow_walls_bar_one_way(ow_walls *walls)
{
    for (unsigned direction = 0; walls->has_one_way && direction < 8; direction++) {
        OW_TRY(bar_cells(walls, is_ledge, direction, ow_bar_ledge));
        OW_TRY(bar_cells(walls, is_closed, direction, ow_bar_entry));
    }
    return OW_OK;
}
