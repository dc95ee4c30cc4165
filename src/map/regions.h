/* Connected components of the open cells, so that an unreachable goal costs no search. No path
 * joins two regions. That is all they prove: nothing may take two cells of one region to be joined.
 *
 * Labels belong to runs of open bits within a word, not to cells, which keeps them small. */
#pragma once

#include "map/bitmap.h"
#include "path/grid.h"

#include <assert.h>

/* A diagonal step that needs a free cell beside it could be made as two straight steps. So only
 * an agent that ignores corners has regions of its own. On hexagons, the second kind joins the
 * six neighbours. */
typedef enum ow_connectivity {
    OW_FOUR_CONNECTED,
    OW_EIGHT_CONNECTED,
    OW_CONNECTIVITIES,
} ow_connectivity;

typedef struct ow_regions {
    ow_bitmap rows;                      /* borrowed */
    uint32_t *first_run;                 /* for each word */
    uint32_t *labels[OW_CONNECTIVITIES]; /* for each run */
    uint32_t run_count;
    uint32_t count[OW_CONNECTIVITIES];
} ow_regions;

/* False if memory ran out. Free the regions either way. */
bool ow_regions_label(ow_regions *regions, const ow_bitmap *rows, ow_grid grid);
void ow_regions_free(ow_regions *regions);

OW_INLINE uint64_t ow_run_starts(uint64_t open)
{
    return open & ~(open << 1);
}

/* Both of these need an open cell. */
OW_INLINE uint32_t ow_regions_run(const ow_regions *regions, ow_pos pos)
{
    size_t word = (size_t)pos.y * (size_t)regions->rows.stride + (size_t)(pos.x >> 6);
    assert(regions->rows.words[word] & ow_bit(pos.x));
    uint64_t starts = ow_run_starts(regions->rows.words[word]) & ~ow_bits_above(pos.x);
    return regions->first_run[word] + ow_count_bits(starts) - 1;
}

OW_INLINE uint32_t ow_region_at(const ow_regions *regions, ow_connectivity connectivity, ow_pos pos)
{
    return regions->labels[connectivity][ow_regions_run(regions, pos)];
}
