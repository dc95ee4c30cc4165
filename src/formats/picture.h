/* Maps and paths drawn as text. */
#ifndef OW_FORMATS_PICTURE_H
#define OW_FORMATS_PICTURE_H

#include "base/buffer.h"

#include <octway/map.h>

/* A picture with its axes. Terrain that has a cost of its own is '~'. A path, which must have
 * passed ow_path_check, is marked S, G, and between them each step's number modulo 10. With a
 * path, a large map is cropped to it; with no map, the path is drawn on open ground. */
void ow_write_picture(ow_buffer *out, const ow_map *map, const ow_path *path, ow_y_axis y_axis);

#endif
