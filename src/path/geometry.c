/* Converting between cells and world positions, and a path into turns and distances. */
#include <octway/geometry.h>

#include "path/grid.h"
#include "path/run_writer.h"
#include "path/turns.h"

#include <math.h>

/* Added before rounding down, since 0.3 / 0.1 is just under 3 and would land in cell 2. */
static const double SLACK = 1e-9;

/* A tile's size, where 0 means 1. */
static ow_position tile_of(const ow_geometry *geometry)
{
    return (ow_position){geometry->tile_width != 0 ? geometry->tile_width : 1,
                         geometry->tile_height != 0 ? geometry->tile_height : 1};
}

/* How far a row of hexagons is shifted, in tiles. It changes evenly from one row to the next, so
 * that a step is a straight line. */
static double shift_of(ow_grid grid, double row)
{
    double from_even = fabs(remainder(row, 2));
    return (ow_grid_shifts(grid, 1) ? from_even : 1 - from_even) / 2;
}

/* From columns and rows to tiles. */
static ow_position unstagger(ow_grid grid, double x, double y)
{
    if (grid == OW_GRID_SQUARE)
        return (ow_position){x, y};
    return ow_grid_shifts_columns(grid) ? (ow_position){x, y + shift_of(grid, x)}
                                        : (ow_position){x + shift_of(grid, y), y};
}

static ow_position project(const ow_geometry *geometry, double x, double y)
{
    ow_position tile = tile_of(geometry);
    return geometry->isometric ? (ow_position){(x - y) * tile.x / 2, (x + y) * tile.y / 2}
                               : (ow_position){x * tile.x, y * tile.y};
}

ow_position ow_cell_to_world(const ow_geometry *geometry, ow_anchor anchor, double x, double y)
{
    double inset = anchor == OW_ANCHOR_CENTER ? 0.5 : 0;
    ow_position at = unstagger(geometry->grid, x, y);
    ow_position offset = project(geometry, at.x + inset, at.y + inset);
    return (ow_position){geometry->origin_x + offset.x, geometry->origin_y + offset.y};
}

/* The hexagon with the nearest centre, of those in the two rows that a point lies between. The
 * point is in tiles, along the rows and across them. */
static ow_position nearest_hexagon(ow_grid grid, double along, double across)
{
    const double squared_row_spacing = 0.75; /* of regular hexagons that are 1 wide */
    ow_position nearest = {NAN, NAN};
    double least = INFINITY;
    for (int i = 0; i < 2; i++) {
        double row = floor(across - 0.5) + i, shifted = along - shift_of(grid, row);
        double column = floor(shifted + SLACK);
        double dx = shifted - (column + 0.5), dy = across - (row + 0.5);
        double squared = dx * dx + dy * dy * squared_row_spacing;
        if (squared < least) {
            least = squared;
            nearest = (ow_position){column, row};
        }
    }
    return nearest;
}

/* From tiles to a whole column and row. */
static ow_position cell_holding(const ow_geometry *geometry, double across, double down)
{
    if (ow_grid_shifts_columns(geometry->grid)) {
        ow_position swapped = nearest_hexagon(geometry->grid, down, across);
        return (ow_position){swapped.y, swapped.x};
    }
    if (geometry->grid != OW_GRID_SQUARE)
        return nearest_hexagon(geometry->grid, across, down);
    if (geometry->isometric)
        return (ow_position){floor(down + across + SLACK), floor(down - across + SLACK)};
    return (ow_position){floor(across + SLACK), floor(down + SLACK)};
}

ow_status ow_world_to_cell(const ow_geometry *geometry, ow_position position, ow_cell *cell,
                           ow_error *error)
{
    ow_position tile = tile_of(geometry);
    ow_position at = cell_holding(geometry, (position.x - geometry->origin_x) / tile.x,
                                  (position.y - geometry->origin_y) / tile.y);
    if (!(at.x >= INT32_MIN && at.x <= INT32_MAX && at.y >= INT32_MIN && at.y <= INT32_MAX))
        return OW_FAIL(error, OW_INVALID, "the position is beyond the range of a cell");
    *cell = (ow_cell){(int32_t)at.x, (int32_t)at.y};
    return OW_OK;
}

/* Turns a path's straight parts into commands, as far as there is room for them. */
typedef struct driver {
    const ow_geometry *geometry;
    double heading;
    ow_command *commands;
    size_t capacity, count;
} driver;

static void drive(driver *d, ow_cell from, ow_cell to)
{
    ow_position a = unstagger(d->geometry->grid, from.x, from.y);
    ow_position b = unstagger(d->geometry->grid, to.x, to.y);
    ow_position way = project(d->geometry, b.x - a.x, b.y - a.y);
    const double pi = 3.14159265358979323846;
    double facing = atan2(d->geometry->y_axis == OW_Y_UP ? way.y : -way.y, way.x) * 180 / pi;
    double turn = remainder(facing - d->heading, 360);
    /* Adding 0.0 turns -0 into 0. */
    if (d->count < d->capacity)
        d->commands[d->count] = (ow_command){turn == -180 ? 180 : turn + 0.0, hypot(way.x, way.y)};
    d->count++;
    d->heading = facing;
}

static void drive_stretches(driver *d, const ow_path *path)
{
    ow_cell from = path->start;
    for (size_t i = 0; i < ow_path_stretches(path); i++) {
        ow_cell to = ow_cell_add(from, ow_path_stretch(path, i));
        drive(d, from, to);
        from = to;
    }
}

/* On hexagons a run of moves may zigzag, and a straight line may be many runs. */
static void drive_hexagons(driver *d, const ow_path *path)
{
    ow_cursor at = {path, path->start};
    for (ow_cell from = at.cell; ow_cursor_go_straight(&at, d->geometry->grid); from = at.cell)
        drive(d, from, at.cell);
}

static size_t drive_path(driver d, const ow_path *path)
{
    if (d.geometry->grid != OW_GRID_SQUARE)
        drive_hexagons(&d, path);
    else
        drive_stretches(&d, path);
    return d.count;
}

ow_status ow_path_to_commands(const ow_path *path, const ow_geometry *geometry, double heading,
                              ow_command *commands, size_t capacity, size_t *count, ow_error *error)
{
    if (!isfinite(heading))
        return OW_FAIL(error, OW_INVALID, "heading: it is not a finite number");
    OW_TRY(ow_path_check(path, error));
    OW_TRY(ow_report_size(drive_path((driver){geometry}, path), capacity, count, error));
    drive_path((driver){geometry, heading, commands, capacity}, path);
    return OW_OK;
}
