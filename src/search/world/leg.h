/* A leg of an any-angle path: whether the agent can walk it, and what that costs. */
#pragma once

#include "search/world/space.h"

/* Whether the agent fits on every cell that the line touches (ray.h), the first aside, and no
 * barrier stops it. Both ends are on the map. */
bool ow_leg_is_clear(ow_space *space, ow_pos from, ow_pos to);

double ow_leg_length(ow_cell offset);

/* A clear leg enters one cell for each step along its longer axis: the one nearest to the line, or
 * the dearer of two that are as near. This is their mean weight, so a straight or diagonal leg
 * costs what its steps would. */
double ow_leg_weight(ow_space *space, ow_pos from, ow_pos to);
