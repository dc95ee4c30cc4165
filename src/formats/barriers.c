#include "formats/barriers.h"

static void bar(ow_map_builder *builder, ow_cell from, unsigned direction)
{
    const ow_map_data *data = &builder->data;
    int ends_on_map =
        ow_grid_contains(data, from) + ow_grid_contains(data, ow_cell_advance(from, direction, 1));
    if (ends_on_map == 1 &&
        !OW_PUSH(&builder->edge_barriers, (ow_barrier){from.x, from.y, 1U << direction}))
        builder->arena.failed = true;
    if (ends_on_map < 2)
        return;
    if (!builder->barriers && !builder->arena.failed)
        builder->barriers = ow_arena_array(&builder->arena, ow_map_builder_cell_count(builder), 1);
    if (builder->barriers)
        builder->barriers[ow_grid_index(data, from)] |= (uint8_t)(1U << direction);
}

static void bar_step_back(ow_map_builder *builder, ow_cell cell, unsigned direction)
{
    bar(builder, ow_cell_advance(cell, direction, 1), ow_direction_opposite(direction));
}

void ow_bar_both_ways(ow_map_builder *builder, ow_cell cell, unsigned direction)
{
    bar(builder, cell, direction);
    bar_step_back(builder, cell, direction);
}

static ow_directions steps_toward(ow_grid grid, ow_cell cell, unsigned direction)
{
    if (grid == OW_GRID_SQUARE)
        return 1U << direction;
    ow_cell way = ow_direction_step(direction);
    ow_directions nearest = 0;
    double furthest = 0;
    for (unsigned step = 0; step < 8; step++) {
        ow_point offset = ow_grid_offset(grid, cell, step);
        double progress = offset.x * way.x + offset.y * way.y;
        if (!ow_directions_have(ow_grid_sides(grid, cell), step) || progress < furthest)
            continue;
        nearest = (progress == furthest ? nearest : 0) | 1U << step;
        furthest = progress;
    }
    return nearest;
}

void ow_bar_entry(ow_map_builder *builder, ow_cell cell, unsigned side)
{
    ow_directions sides = steps_toward(builder->data.geometry.grid, cell, side);
    for (unsigned step = 0; step < 8; step++) {
        if (ow_directions_have(sides, step))
            bar_step_back(builder, cell, step);
    }
}

void ow_bar_ledge(ow_map_builder *builder, ow_cell cell, unsigned direction)
{
    ow_grid grid = builder->data.geometry.grid;
    ow_directions all = ow_grid_steps(grid, cell), ahead = steps_toward(grid, cell, direction),
                  behind = steps_toward(grid, cell, ow_direction_opposite(direction));
    for (unsigned step = 0; step < 8; step++) {
        if (ow_directions_have(all & ~ahead, step))
            bar(builder, cell, step);
        if (ow_directions_have(all & ~behind, step))
            bar_step_back(builder, cell, step);
    }
}
