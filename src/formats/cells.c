#include "formats/cells.h"

#include "base/ascii.h"

static const char *const names[] = {"square", "hex-odd-rows", "hex-even-rows", "hex-odd-columns",
                                    "hex-even-columns"};

const char *ow_grid_name(ow_grid grid)
{
    assert(ow_grid_is_known(grid));
    return names[grid];
}

bool ow_grid_parse(const char *name, ow_grid *grid)
{
    for (size_t i = 0; i < OW_COUNT(names); i++) {
        if (ow_same_name(name, names[i])) {
            *grid = (ow_grid)i;
            return true;
        }
    }
    return false;
}

static ow_grid other_parity(ow_grid grid)
{
    static const ow_grid others[] = {OW_GRID_SQUARE, OW_GRID_HEX_EVEN_ROWS, OW_GRID_HEX_ODD_ROWS,
                                     OW_GRID_HEX_EVEN_COLUMNS, OW_GRID_HEX_ODD_COLUMNS};
    return others[grid];
}

ow_grid ow_grid_cropped(ow_grid grid, ow_cell first)
{
    int32_t line = ow_grid_shifts_columns(grid) ? first.x : first.y;
    return line % 2 ? other_parity(grid) : grid;
}

/* Columns that were shifted toward +y now lie toward -y, so it is the others that are shifted. */
ow_grid ow_grid_reversed(ow_grid grid, uint32_t height)
{
    return ow_grid_shifts_columns(grid) || height % 2 == 0 ? other_parity(grid) : grid;
}

unsigned ow_direction_reversed(unsigned direction)
{
    return (8 - direction) % 8;
}

ow_directions ow_directions_reversed(ow_directions set)
{
    ow_directions reversed = 0;
    for (unsigned direction = 0; set >> direction; direction++)
        reversed |= (set >> direction & 1) << ow_direction_reversed(direction);
    return reversed;
}

ow_point ow_grid_middle(ow_grid grid, ow_cell cell)
{
    double shift = ow_grid_is_shifted(grid, cell) ? 0.5 : 0;
    return ow_grid_shifts_columns(grid) ? (ow_point){cell.x + 0.5, cell.y + 0.5 + shift}
                                        : (ow_point){cell.x + 0.5 + shift, cell.y + 0.5};
}

ow_point ow_grid_offset(ow_grid grid, ow_cell cell, unsigned direction)
{
    ow_point from = ow_grid_middle(grid, cell);
    ow_point to = ow_grid_middle(grid, ow_cell_advance(cell, direction, 1));
    return (ow_point){to.x - from.x, to.y - from.y};
}

ow_point ow_grid_size(const ow_map_data *map)
{
    ow_grid grid = map->geometry.grid;
    double shift = grid == OW_GRID_SQUARE ? 0 : 0.5;
    return ow_grid_shifts_columns(grid) ? (ow_point){map->width, map->height + shift}
                                        : (ow_point){map->width + shift, map->height};
}

bool ow_grid_cell_at(const ow_map_data *map, ow_point point, ow_cell *cell)
{
    ow_geometry tiles = {.grid = map->geometry.grid};
    return ow_world_to_cell(&tiles, (ow_position){point.x, point.y}, cell, NULL) == OW_OK &&
           ow_grid_contains(map, *cell);
}
