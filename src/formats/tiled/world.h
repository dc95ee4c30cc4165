/* A Tiled map's place in a .world file. */
#pragma once

#include "formats/tiled/model/model.h"

/* Sets the placement from the nearest world that has the map, and the builder's geometry. A world
 * that cannot be used gets a warning. */
ow_status ow_tiled_place_in_world(ow_tiled *map);
