#include "search/world/window.h"

/* Takes the box from the map's own bits, a word at a time. */
static bool copy_open_bits(ow_window *window)
{
    const ow_bitmap *open = &window->space->map->walkable.open[OW_ROWS];
    int left = window->corner.x, last = window->box.high.x - left;
    for (int y = window->box.low.y; y <= window->box.high.y; y++) {
        uint64_t *row = ow_window_row(window, window->clear.items, y);
        for (int i = 0; i <= last >> 6; i++)
            row[i] = ow_bits_from(ow_bitmap_line(open, y), open->stride, left + 64 * i) &
                     ow_bits_within(i, 1, last);
        if (!ow_work_spend(window->space->work, (uint64_t)window->stride / 4))
            return false;
    }
    return true;
}

/* Takes the part of an area that is in the box from its tiles, a cell at a time. */
static bool read_tiles(ow_window *window, ow_box area, const uint32_t *weights)
{
    ow_box box = window->box;
    int first = OW_MAX(area.low.x, box.low.x), last = OW_MIN(area.high.x, box.high.x);
    int bottom = OW_MIN(area.high.y, box.high.y);
    for (int y = OW_MAX(area.low.y, box.low.y); first <= last && y <= bottom; y++) {
        uint64_t *row = ow_window_row(window, window->clear.items, y);
        for (int x = first; x <= last; x++) {
            int at = x - window->corner.x;
            uint64_t clear = weights[ow_space_tile(window->space, (ow_pos){x, y})] != OW_BLOCKED;
            row[at >> 6] = (row[at >> 6] & ~ow_bit(at)) | clear << (at & 63);
        }
        if (!ow_work_spend(window->space->work, 1 + (uint64_t)(last - first) / OW_MARKS_PER_NODE))
            return false;
    }
    return true;
}

static bool blocks_what_the_map_does(const ow_map *map, const uint32_t *weights)
{
    for (int i = 0; i < map->used_count; i++) {
        if ((weights[map->used[i]] == OW_BLOCKED) != (map->weights[map->used[i]] == OW_BLOCKED))
            return false;
    }
    return true;
}

bool ow_window_open(ow_window *window, ow_space *space, const ow_view *view,
                    const uint32_t *weights)
{
    window->space = space;
    window->eye = ow_pos_of(view->eye);
    window->radius = (int32_t)view->radius;
    window->metric = view->metric;
    ow_box box = window->box =
        ow_box_grow((ow_box){window->eye, window->eye}, window->radius, window->radius, space->map);
    window->corner = (ow_pos){box.low.x - 1, box.low.y - 1};
    window->stride = (box.high.x + 1 - window->corner.x) / 64 + 1;
    size_t words = (size_t)window->stride * (size_t)(box.high.y - box.low.y + 3);
    if (!ow_work_spend(space->work, 1 + words / 4))
        return false;
    if (!OW_ENSURE_SCRATCH(&window->clear, words) || !OW_ENSURE_SCRATCH(&window->seen, words))
        return ow_work_fail(space->work, OW_NO_MEMORY);
    memset(window->clear.items, 0, words * sizeof(uint64_t));
    memset(window->seen.items, 0, words * sizeof(uint64_t));

    if (!blocks_what_the_map_does(space->map, weights))
        return read_tiles(window, box, weights);
    bool going = copy_open_bits(window);
    for (size_t i = 0; going && i < view->world.patch_count; i++)
        going = read_tiles(window, ow_patch_box(&view->world.patches[i], space->map), weights);
    return going;
}
