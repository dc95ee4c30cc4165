/* A description as a cJSON tree, for callers that keep fields of their own in it. */
#pragma once

#include "base/arena.h"
#include "text/json.h"

#include <octway/description.h>

enum {
    OW_SQUARES_VERSION = 1,
    /* A reader of version 1 would pass over grid.tiling, and give wrong positions. */
    OW_HEXAGONS_VERSION = 2,
    OW_DESCRIPTION_VERSION = OW_HEXAGONS_VERSION, /* the newest */
    /* Past this the points are left out, so that what we write is small enough to read back. */
    OW_MOST_LISTED_STEPS = 100000,
};

/* The names of the two choices, in the order of their enums. */
#define OW_Y_AXIS_NAMES "down|up"
#define OW_ANCHOR_NAMES "center|corner"

/* Parses text in UTF-8 or UTF-16. A token becomes the description of its path, with a grid that
 * is only the default: then *has_grid is false. */
ow_status ow_description_parse(const void *text, size_t size, cJSON **json, bool *has_grid,
                               ow_error *error);

/* Completes a path that has its start, from legs if the text begins with a number, and otherwise
 * from moves. The path lives in the arena. */
ow_status ow_steps_parse(const char *text, ow_y_axis y_axis, ow_arena *arena, ow_path *path,
                         ow_error *error);

/* Whether it gives points, moves or legs. */
bool ow_description_has_steps(const cJSON *json);

/* As ow_description_read. Without `steps`, the path is not read, and has only its two ends. */
ow_status ow_description_from_json(const cJSON *json, bool steps, ow_description **description,
                                   ow_error *error);

/* Sets the members that the description has, and leaves any others. */
ow_status ow_description_to_json(const ow_description *description, bool steps, cJSON *json,
                                 ow_error *error);
