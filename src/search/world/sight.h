/* Lines of sight, between cell centres. */
#pragma once

#include "search/world/space.h"

/* Whether the line touches no wall, and no tile that these weights block, its two ends aside. An
 * end may be on the border. */
bool ow_line_of_sight_is_clear(ow_space *space, const uint32_t *weights, ow_pos from, ow_pos to);
