/* A grid's place in the game's world: cells to positions and back, and a path as a robot drives
 * it. Like path.h this needs libc alone, never allocates, and measures buffers the same way. */
#ifndef OCTWAY_GEOMETRY_H
#define OCTWAY_GEOMETRY_H

#include <octway/path.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The shape of the cells. Hexagons keep the editor's columns and rows. A hexagon's neighbours are
 * six of the eight directions, and which six depends on whether its row or column is shifted. */
typedef enum ow_grid {
    OW_GRID_SQUARE,
    OW_GRID_HEX_ODD_ROWS, /* these rows lie half a cell further toward +x */
    OW_GRID_HEX_EVEN_ROWS,
    OW_GRID_HEX_ODD_COLUMNS, /* these columns lie half a cell further toward +y */
    OW_GRID_HEX_EVEN_COLUMNS,
} ow_grid;

/* The cells' shape, and where they lie in the game's world. Searches heed the shape alone. */
typedef struct ow_geometry {
    double tile_width, tile_height; /* on hexagons, the spacing of the columns and rows. 0: 1 */
    double origin_x, origin_y;
    ow_y_axis y_axis; /* whether the world's y, which grows with the cells', points up or down */
    bool isometric;   /* only for squares */
    ow_grid grid;
} ow_geometry;

/* The point of a cell that stands for it. */
typedef enum ow_anchor {
    OW_ANCHOR_CENTER,
    OW_ANCHOR_CORNER, /* half a tile back from the centre, on both axes */
} ow_anchor;

typedef struct ow_position {
    double x, y;
} ow_position;

/* x and y are in cells, and may have fractions: a walk's position over OW_CELL_LENGTH. */
OW_API ow_position ow_cell_to_world(const ow_geometry *geometry, ow_anchor anchor, double x,
                                    double y);

/* The cell that holds a position. OW_INVALID if no cell does. */
OW_API ow_status ow_world_to_cell(const ow_geometry *geometry, ow_position position, ow_cell *cell,
                                  ow_error *error);

/* Turn on the spot, then drive straight. */
typedef struct ow_command {
    double turn;    /* degrees to the left, over -180 and up to 180 */
    double forward; /* in the world's units */
} ow_command;

/* One command for each straight part: a run or a leg, or on hexagons the steps through like sides.
 * `heading` is in degrees: 0 faces +x, and 90 up the picture. */
OW_API ow_status ow_path_to_commands(const ow_path *path, const ow_geometry *geometry,
                                     double heading, ow_command *commands, size_t capacity,
                                     size_t *count, ow_error *error);

#ifdef __cplusplus
}
#endif

#endif
