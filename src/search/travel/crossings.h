/* Working out the costs between a map's portals, for each of its indexed agents. */
#pragma once

#include "search/atlas/atlas.h"
#include "search/search.h"

/* Fills in an entry's crossings, from `previous` if that has them. It may be NULL. False if the
 * search's work has failed. */
bool ow_crossings_build(const ow_atlas *atlas, ow_atlas_entry *entry, const ow_atlas *previous,
                        ow_search *search);

static inline void ow_crossings_free(ow_crossings *crossings)
{
    free(crossings->first);
    free(crossings->all.items);
    *crossings = (ow_crossings){0};
}
