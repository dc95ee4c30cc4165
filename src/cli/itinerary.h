/* The answer to a Travel, for people to read. */
#pragma once

#include "cli/engine/engine.h"

/* Each stage and link, and the total. `pictures` is NULL, or has a map for each stage. */
void write_itinerary(ow_buffer *out, const engine *e, const ow_itinerary *itinerary,
                     ow_map *const *pictures);
