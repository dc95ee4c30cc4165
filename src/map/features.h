/* What a map holds for the game and for its atlas, and no search reads: areas, warps, and its place
 * in the editor's world. */
#pragma once

#include "map/map.h"

/* Checks those of `data`, and copies them into the map. If memory runs out, its storage says so. */
ow_status ow_map_adopt_features(ow_map *map, const ow_map_data *data, ow_error *error);

/* These check what comes from outside. Their errors begin with the name of the field. The first
 * also fills in the defaults. */
ow_status ow_check_geometry(ow_geometry *geometry, ow_error *error);
ow_status ow_check_link_cost(double cost, ow_error *error);

/* Whether a step across a map's edge is barred. The placement is a map's own. */
bool ow_placement_bars(const ow_placement *placement, ow_cell from, unsigned direction);
