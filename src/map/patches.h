/* Edits to a map: patches, which set rectangles of cells to another tile, and barriers. */
#pragma once

#include "map/box.h"

typedef struct ow_edits {
    const ow_patch *patches;
    size_t patch_count;
    const ow_barrier *barriers;
    size_t barrier_count;
} ow_edits;

/* Those of a pointer to an ow_world. */
#define OW_EDITS_OF(world) \
    ((ow_edits){(world)->patches, (world)->patch_count, (world)->barriers, (world)->barrier_count})

/* The error names the field of the world that is at fault. */
ow_status ow_edits_check(const ow_map *map, ow_edits edits, ow_error *error);

/* Makes a map from `base`'s cells and barriers as edited, and from the rest of `data`. */
ow_status ow_map_create_edited(const ow_map *base, ow_edits edits, ow_map_data data,
                               ow_interruption stop, ow_map **map, ow_error *error);

OW_INLINE ow_box ow_patch_box(const ow_patch *patch, const ow_map *map)
{
    return ow_rectangle_clip(ow_rectangle_at(patch->x, patch->y, patch->width, patch->height), map);
}

/* Moves `part`, which begins as OW_NO_BOX, to the next box that a patch sets. False if there is
 * none. Only a patch that keeps blocked cells has more than one: the runs between them. */
bool ow_patch_next_part(const ow_patch *patch, const ow_map *map, ow_box *part);

/* What writing to a box costs, in cells. A narrow row still costs a whole cache line. */
OW_INLINE uint64_t ow_box_write_cost(ow_box box)
{
    const uint64_t cells_per_cache_line = 32;
    if (ow_box_is_empty(box))
        return 0;
    return OW_MAX(ow_box_area(box), (uint64_t)(box.high.y - box.low.y + 1) * cells_per_cache_line);
}
