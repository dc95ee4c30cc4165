#include "map/walkable.h"

#include "base/aligned.h"

#include <stdlib.h>

static bool build_lines(ow_walkable *walkable, ow_axis axis)
{
    const ow_bitmap *open = &walkable->open[axis];
    walkable->words[axis] = ow_aligned_allocate(ow_bitmap_words(open) * sizeof(ow_word));
    walkable->lines[axis] = calloc((size_t)open->lines, sizeof *walkable->lines[axis]);
    if (!walkable->words[axis] || !walkable->lines[axis])
        return false;

    uint32_t corners = 0;
    for (int i = 0; i < open->lines; i++) {
        ow_word *line = walkable->words[axis] + (size_t)i * (size_t)open->stride;
        ow_line_source source = {ow_bitmap_line(open, OW_MAX(i - 1, 0)), ow_bitmap_line(open, i),
                                 ow_bitmap_line(open, OW_MIN(i + 1, open->lines - 1)),
                                 open->stride};
        corners = ow_line_build(line, &source, 0, open->stride - 1, corners);
        walkable->lines[axis][i] = line;
    }
    walkable->corner_count = corners;
    return true;
}

bool ow_walkable_finish(ow_walkable *walkable, ow_grid grid)
{
    return build_lines(walkable, OW_ROWS) && build_lines(walkable, OW_COLUMNS) &&
           ow_regions_label(&walkable->regions, &walkable->open[OW_ROWS], grid);
}

void ow_walkable_free(ow_walkable *walkable)
{
    for (int axis = 0; axis < OW_AXES; axis++) {
        free(walkable->open[axis].words);
        ow_aligned_free(walkable->words[axis]);
        free((void *)walkable->lines[axis]);
    }
    ow_regions_free(&walkable->regions);
    *walkable = (ow_walkable){0};
}

size_t ow_walkable_bytes(const ow_walkable *walkable)
{
    size_t bytes = ow_bitmap_words(&walkable->open[OW_ROWS]) * sizeof(uint32_t) +
                   (size_t)walkable->regions.run_count * OW_CONNECTIVITIES * sizeof(uint32_t);
    for (int axis = 0; axis < OW_AXES; axis++) {
        bytes += ow_bitmap_words(&walkable->open[axis]) * (sizeof(uint64_t) + sizeof(ow_word));
        bytes += (size_t)walkable->open[axis].lines * sizeof(ow_word *);
    }
    return bytes;
}
