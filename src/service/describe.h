/* A Find and its route as a description, with the request and the outcome beside the path, so that
 * it is also a regression case. */
#pragma once

#include "formats/description/description.h"
#include "formats/write/picture.h"
#include "rpc/convert.h"

#include <octway/messages.h>

typedef struct ow_found {
    const ow_served_map *map;
    const Octway__V1__Find *request; /* it has at least one goal */
    ow_cell start;
    const ow_route *route;
    ow_anchor anchor;
    bool cost_only;
} ow_found;

/* Replaces what `json` says of the path, and leaves its other members. */
ow_status ow_describe_found(const ow_found *found, cJSON *json, ow_error *error);

/* Fills in `copy` with all of a world but the name and hash of its map, and returns it. NULL if
 * nothing is left. */
Octway__V1__World *ow_world_without_map(const Octway__V1__World *world, Octway__V1__World *copy);

/* Adds a world's patches, barriers and occupied cells to a picture. False if memory ran out. */
bool ow_picture_add_world(ow_picture *picture, const Octway__V1__World *world, ow_arena *arena);

/* The same for a request's world, which it must have, and adds a Find's goals. */
bool ow_picture_add_request(ow_picture *picture, const Octway__V1__Request *request,
                            ow_arena *arena);
