/* One query's patches and occupied cells, laid over the map's tiles. Writing and erasing both cost
 * in proportion to the cells that are covered. */
#pragma once

#include "base/array.h"
#include "map/patches.h"

enum {
    OW_MARK_PATCHED = 0x100, /* and the low byte is the tile */

    OW_MARKS_PER_NODE = 16, /* writing this many takes about as long as one node of a search */
};

typedef struct ow_overlay {
    OW_ARRAY(uint16_t) marks; /* by cell */
    OW_ARRAY(ow_box) written; /* where there may be marks */
    uint64_t erase_cost;      /* of `written`, in cells */
    size_t pitch;
    /* A bit for each cell, since scattered units would each miss the cache among the marks. */
    OW_ARRAY(uint64_t) occupied;
    OW_ARRAY(uint32_t) occupied_words; /* those that may have bits */
} ow_overlay;

#define OW_OVERLAY_ARRAYS(X, overlay) \
    X((overlay).marks) X((overlay).written) X((overlay).occupied) X((overlay).occupied_words)

void ow_overlay_erase(ow_overlay *overlay);

/* Replaces the marks in a box that is not empty. False if memory ran out. */
bool ow_overlay_write(ow_overlay *overlay, const ow_map *map, ow_box box, uint16_t mark);

/* Makes room for so many occupied cells. False if memory ran out. */
bool ow_overlay_expect_units(ow_overlay *overlay, const ow_map *map, size_t count);

/* The rest take a cell on the map. */
OW_INLINE void ow_overlay_occupy(ow_overlay *overlay, const ow_map *map, ow_pos pos)
{
    size_t offset = ow_map_offset(map, ow_cell_of(pos));
    overlay->occupied.items[offset >> 6] |= UINT64_C(1) << (offset & 63);
    overlay->occupied_words.items[overlay->occupied_words.count++] = (uint32_t)(offset >> 6);
}

OW_INLINE bool ow_overlay_is_occupied(const ow_overlay *overlay, const ow_map *map, ow_pos pos)
{
    size_t offset = ow_map_offset(map, ow_cell_of(pos));
    return overlay->occupied.items[offset >> 6] >> (offset & 63) & 1;
}
OW_INLINE unsigned ow_overlay_mark(const ow_overlay *overlay, const ow_map *map, ow_pos pos)
{
    return overlay->written.count ? overlay->marks.items[ow_map_offset(map, ow_cell_of(pos))] : 0;
}

OW_INLINE uint8_t ow_overlay_tile(const ow_overlay *overlay, const ow_map *map, ow_pos pos)
{
    unsigned mark = ow_overlay_mark(overlay, map, pos);
    return mark & OW_MARK_PATCHED ? (uint8_t)mark
                                  : map->data.cells[ow_map_offset(map, ow_cell_of(pos))];
}
