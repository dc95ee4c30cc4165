/* What the library knows of walks, beyond the public header. */
#pragma once

#include "path/cell.h"

#include <octway/walk.h>

enum {
    OW_USUAL_DIAGONAL = 1414214, /* the square root of 2, in millionths */
};

OW_INLINE uint32_t ow_walk_diagonal(const ow_walk *walk)
{
    return walk->diagonal ? walk->diagonal : OW_USUAL_DIAGONAL;
}
