#include "search/world/barriers.h"

static uint64_t *marks_at(const ow_barriers *barriers, ow_axis axis, int line, int position)
{
    size_t first = (size_t)line * (size_t)barriers->strides[axis];
    return &barriers->marks[axis].items[first + (size_t)(position >> 6)];
}

void ow_barriers_open(ow_barriers *barriers, const ow_map *map)
{
    while (barriers->replaced.count) {
        ow_pos pos = barriers->replaced.items[--barriers->replaced.count];
        *marks_at(barriers, OW_ROWS, pos.y, pos.x) = 0;
        *marks_at(barriers, OW_COLUMNS, pos.x, pos.y) = 0;
    }
    barriers->map = map;
}

static bool make_room(ow_barriers *barriers)
{
    for (ow_axis axis = OW_ROWS; axis < OW_AXES; axis++) {
        const ow_bitmap *layout = &barriers->map->walkable.open[axis];
        barriers->strides[axis] = layout->stride;
        if (!OW_ENSURE_SCRATCH(&barriers->marks[axis], ow_bitmap_words(layout)))
            return false;
    }
    return OW_ENSURE_SCRATCH(&barriers->directions, ow_map_cell_count(barriers->map));
}

bool ow_barriers_replace(ow_barriers *barriers, ow_pos pos, ow_directions directions)
{
    if (!barriers->replaced.count && !make_room(barriers))
        return false;
    uint64_t *in_row = marks_at(barriers, OW_ROWS, pos.y, pos.x);
    if (!(*in_row & ow_bit(pos.x)) && !OW_PUSH(&barriers->replaced, pos))
        return false;
    *in_row |= ow_bit(pos.x);
    *marks_at(barriers, OW_COLUMNS, pos.x, pos.y) |= ow_bit(pos.y);
    barriers->directions.items[ow_map_offset(barriers->map, ow_cell_of(pos))] = (uint8_t)directions;
    return true;
}

ow_directions ow_barriers_over(const ow_barriers *barriers, ow_box box)
{
    ow_directions barred = 0;
    for (int y = box.low.y; y <= box.high.y; y++) {
        for (int i = box.low.x >> 6; i <= box.high.x >> 6; i++) {
            uint64_t within = ow_bits_within(i, box.low.x, box.high.x);
            OW_EACH_BIT (bit, ow_barriers_in_word(barriers, OW_ROWS, y, i) & within)
                barred |= ow_barriers_at(barriers, (ow_pos){i * 64 + (int)bit, y});
        }
    }
    return barred;
}
