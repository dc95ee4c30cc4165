#include "search/world/overlay.h"

#include <stdlib.h>
#include <string.h>

static uint16_t *row_of(const ow_overlay *overlay, int y)
{
    return overlay->marks.items + (size_t)(y - 1) * overlay->pitch;
}

void ow_overlay_erase(ow_overlay *overlay)
{
    /* A small query must not wait while a large one's marks are erased, so those are dropped, and
     * the next write gets fresh zeroed memory. */
    const uint64_t most_erased = 1 << 20;
    if (overlay->erase_cost > most_erased) {
        free(overlay->marks.items);
        overlay->marks.items = NULL;
        overlay->marks.capacity = overlay->written.count = 0;
    }
    overlay->erase_cost = 0;
    while (overlay->occupied_words.count)
        overlay->occupied.items[overlay->occupied_words.items[--overlay->occupied_words.count]] = 0;
    while (overlay->written.count) {
        ow_box box = overlay->written.items[--overlay->written.count];
        for (int y = box.low.y; y <= box.high.y; y++)
            memset(row_of(overlay, y) + box.low.x - 1, 0,
                   (size_t)(box.high.x - box.low.x + 1) * sizeof(uint16_t));
    }
}

bool ow_overlay_expect_units(ow_overlay *overlay, const ow_map *map, size_t count)
{
    return OW_ENSURE_SCRATCH(&overlay->occupied, ow_map_cell_count(map) / 64 + 1) &&
           OW_RESERVE(&overlay->occupied_words, count);
}

bool ow_overlay_write(ow_overlay *overlay, const ow_map *map, ow_box box, uint16_t mark)
{
    /* A replanner writes without end, and its record must not grow with it. */
    if (overlay->written.count > ow_map_cell_count(map)) {
        overlay->written.items[0] = ow_whole_map(map);
        overlay->written.count = 1;
    }
    if (!OW_ENSURE_SCRATCH(&overlay->marks, ow_map_cell_count(map)) ||
        !OW_PUSH(&overlay->written, box))
        return false;
    overlay->pitch = map->data.width;
    overlay->erase_cost += ow_box_write_cost(box);

    for (int y = box.low.y; y <= box.high.y; y++) {
        uint16_t *row = row_of(overlay, y);
        for (int x = box.low.x - 1; x < box.high.x; x++)
            row[x] = mark;
    }
    return true;
}
