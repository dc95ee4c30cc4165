/* Where one kind of agent can stand on a whole map, in every form that searches read. */
#pragma once

#include "map/line.h"
#include "map/regions.h"

typedef struct ow_walkable {
    ow_bitmap open[OW_AXES];
    ow_word *words[OW_AXES];
    const ow_word **lines[OW_AXES]; /* where each line begins in `words` */
    uint32_t corner_count;
    ow_regions regions;
} ow_walkable;

/* Builds the rest of it, once `open` is filled in. False if memory ran out. */
bool ow_walkable_finish(ow_walkable *walkable, ow_grid grid);

void ow_walkable_free(ow_walkable *walkable);
size_t ow_walkable_bytes(const ow_walkable *walkable);
