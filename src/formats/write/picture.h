/* Maps and paths drawn as text. */
#pragma once

#include "base/buffer.h"

#include <octway/search.h>

/* The part of a map that one picture shows, copied so that it can be drawn once the map is gone. */
typedef struct ow_backdrop ow_backdrop;

typedef struct ow_picture {
    ow_world world;      /* with no map, the path is drawn on open ground */
    const ow_path *path; /* optional; it must have passed ow_path_check */
    ow_y_axis y_axis;
    /* If set, the picture is cropped to the path, and then to at most this size round its start. */
    uint32_t most_width, most_height;
    /* If there are any, G marks these, and not the path's end. There need be no path. */
    const ow_goal *goals;
    size_t goal_count;
    /* Of a path that failed a Check. It is drawn so far, with '!' on the cell that it cannot enter.
     */
    const uint32_t *legal_steps;
    const ow_backdrop *backdrop; /* in place of the world's map. It also sets the crop */
    ow_grid grid;                /* of open ground. A map has its own */
    const ow_seen *seen; /* if set, the picture is of its rectangle, with '?' for what is hidden */
} ow_picture;

/* A picture with its axes. Terrain that has a cost of its own is '~'. A path is marked S, G, and
 * between them each step's number modulo 10. Occupied cells are '@'. A large map is cropped to what
 * is on it. text_canvas.h shows how hexagons and barriers look. */
void ow_write_picture(ow_buffer *out, const ow_picture *picture);

/* For a picture that has a map, a path and a most width and height. `room` has that size, and is
 * aligned for a pointer. */
size_t ow_backdrop_size(const ow_picture *picture);
const ow_backdrop *ow_backdrop_copy(const ow_picture *picture, void *room);
