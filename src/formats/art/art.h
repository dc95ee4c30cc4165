/* A picture of a map for its designer: its own art, with what octway made of it laid over that.
 *
 * The art is drawn by the map's reader, while that has the file's layers in hand. "The screen" is
 * pixels as the editor shows them at full size, from the corner of the grid. */
#pragma once

#include "formats/image/image.h"
#include "formats/load.h"
#include "formats/transform.h"

typedef struct ow_art_source {
    const char *file;
    uint32_t width, height;
    ow_pixel *pixels; /* NULL if it could not be read */
    struct ow_art_source *next;
} ow_art_source;

/* All zero is empty. */
typedef struct ow_art {
    uint32_t width, height;
    ow_pixel *pixels;
    ow_transform from_screen, from_cells; /* the cells' rows are counted from the top */
    bool is_blank;
    uint64_t work, source_pixels; /* each is held to a limit */
    ow_art_source *sources;
    ow_arena arena;
} ow_art;

/* A rectangle of an image. With no image, nothing is drawn. */
typedef struct ow_sprite {
    const ow_art_source *image;
    ow_point corner, size;
} ow_sprite;

/* art.c. Makes a blank picture of the whole grid. `projection` is from tiles to the screen, and
 * `tip` is how far, in tiles, hexagons reach past their spacing. */
ow_status ow_art_open(ow_art *art, const ow_map_data *grid, ow_transform projection, ow_point tip,
                      ow_error *error);
void ow_art_free(ow_art *art);

/* The image that the file `from` names, with the colour `key`, such as "ff00ff", made clear. Either
 * may be NULL. One that cannot be read gives NULL, and a warning. */
ow_status ow_art_image(ow_map_builder *builder, const char *from, const char *name, const char *key,
                       const ow_art_source **image);

/* `placement` is from the sprite's own pixels to the screen. */
ow_status ow_art_draw(ow_map_builder *builder, ow_sprite sprite, ow_transform placement,
                      double opacity);

void ow_pixel_blend(ow_pixel *under, ow_pixel over, double opacity);

/* From a map's own tiles, whichever way its y axis points, to the picture. */
ow_transform ow_art_projection(const ow_art *art, const ow_map *map);

/* overlay.c. Lays the walls, terrain, areas and barriers over the art, which may be empty, and
 * appends a PNG.
 */
ow_status ow_art_write(ow_buffer *out, ow_art *art, const ow_map *map, ow_error *error);
