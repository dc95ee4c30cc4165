/* Barring steps on a map that is being built. A step off the map is never barred, so that a mark
 * which bars nothing changes no hash. A failure to allocate shows in the builder's arena. */
#pragma once

#include "formats/builder.h"

/* Bars one step, and the step back. */
void ow_bar_both_ways(ow_map_builder *builder, ow_cell cell, unsigned direction);

/* In these two, a direction is a square's. On a hexagon it means the side that faces most nearly
 * that way, or both of two that do so equally. */

/* Bars entering the cell from one side. */
void ow_bar_entry(ow_map_builder *builder, ow_cell cell, unsigned side);

/* Bars every step into or out of the cell but those that go in `direction`. */
void ow_bar_ledge(ow_map_builder *builder, ow_cell cell, unsigned direction);
