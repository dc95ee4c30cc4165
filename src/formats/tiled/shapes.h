/* Drawing objects and tiles' collision shapes on a canvas, where Tiled shows them. */
#pragma once

#include "formats/tiled/canvas.h"

/* A tile object is drawn as its tile's shapes if it has any and `use_shapes`, or else as its
 * box. */
ow_status ow_draw_object(ow_canvas *canvas, const ow_tiled_layer *layer, const ow_object *object,
                         const ow_tiled_tile *tile, bool use_shapes);
ow_status ow_draw_tile_shapes(ow_canvas *canvas, const ow_tile_cursor *at,
                              const ow_tiled_tile *tile);

/* To pixels as Tiled shows them, from the grid's corner: from cells, and from a tile's own pixels.
 */
ow_transform ow_tiled_projection(const ow_tiled *map);
ow_transform ow_tile_on_screen(const ow_tile_cursor *at, const ow_tiled_tile *tile);
ow_transform ow_tile_object_on_screen(const ow_tiled *map, const ow_tiled_layer *layer,
                                      const ow_object *object, const ow_tiled_tile *tile);

/* The grid's corner, in pixels from that of Tiled's cell 0,0. */
ow_point ow_tiled_origin(const ow_tiled *map);

/* The object's bounding box, in tiles. */
ow_extent ow_object_extent(const ow_tiled *map, const ow_tiled_layer *layer,
                           const ow_object *object, const ow_tiled_tile *tile);

/* The same as columns and rows. On hexagons, those are of the cells whose centres lie in the box,
 * or else of the cell that holds its middle. */
ow_extent ow_object_cells(const ow_tiled *map, const ow_tiled_layer *layer, const ow_object *object,
                          const ow_tiled_tile *tile);
