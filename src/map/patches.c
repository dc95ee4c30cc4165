#include "map/patches.h"

#include "base/error.h"
#include "path/grid.h"

#include <inttypes.h>
#include <string.h>

static ow_status check_patches(const ow_map *map, const ow_patch *patches, size_t count,
                               ow_error *error)
{
    uint64_t patched = 0;
    for (size_t i = 0; i < count; i++) {
        if (patches[i].tile >= OW_TILE_VALUES)
            return OW_FAIL(error, OW_INVALID, "world.patches[%zu].tile: %u is not from 0 to 255", i,
                           patches[i].tile);
        patched += ow_box_write_cost(ow_patch_box(&patches[i], map));
    }
    if (patched > OW_MAX_PATCHED_CELLS)
        return OW_FAIL(
            error, OW_TOO_LARGE,
            "world.patches: they cover %" PRIu64
            " cells in all, with a row counted as at least 32, which is past the limit of %u",
            patched, (unsigned)OW_MAX_PATCHED_CELLS);
    return OW_OK;
}

ow_status ow_edits_check(const ow_map *map, ow_edits edits, ow_error *error)
{
    if (!map)
        return OW_FAIL(error, OW_INVALID, "world.map: there is none");
    for (size_t i = 0; i < edits.barrier_count; i++) {
        if (edits.barriers[i].directions > OW_ALL_DIRECTIONS)
            return OW_FAIL(error, OW_INVALID,
                           "world.barriers[%zu].directions: %u is not from 0 to 255", i,
                           edits.barriers[i].directions);
    }
    return check_patches(map, edits.patches, edits.patch_count, error);
}

bool ow_patch_next_part(const ow_patch *patch, const ow_map *map, ow_box *part)
{
    ow_box box = ow_patch_box(patch, map);
    bool is_first = ow_box_is_empty(*part);
    if (!patch->keep_blocked || ow_box_is_empty(box)) {
        *part = box;
        return is_first && !ow_box_is_empty(box);
    }
    ow_pos pos = is_first ? box.low : (ow_pos){part->high.x + 1, part->high.y};
    for (; pos.y <= box.high.y; pos = (ow_pos){box.low.x, pos.y + 1}) {
        const uint64_t *open = ow_bitmap_line(&map->walkable.open[OW_ROWS], pos.y);
        while (pos.x <= box.high.x && !ow_bits_test(open, pos.x))
            pos.x++;
        *part = (ow_box){pos, {pos.x - 1, pos.y}};
        while (part->high.x < box.high.x && ow_bits_test(open, part->high.x + 1))
            part->high.x++;
        if (!ow_box_is_empty(*part))
            return true;
    }
    return false;
}

static void write_patch(const ow_map *base, const ow_patch *patch, uint8_t *cells)
{
    for (ow_box part = OW_NO_BOX; ow_patch_next_part(patch, base, &part);) {
        for (ow_pos row = part.low; row.y <= part.high.y; row.y++)
            memset(cells + ow_map_offset(base, ow_cell_of(row)), (int)patch->tile,
                   (size_t)(part.high.x - part.low.x) + 1);
    }
}

/* `barriers` is all 0. */
static const uint8_t *write_barriers(const ow_map *base, ow_edits edits, uint8_t *barriers)
{
    if (base->data.barriers)
        memcpy(barriers, base->data.barriers, ow_map_cell_count(base));
    for (size_t i = 0; i < edits.barrier_count; i++) {
        ow_cell cell = {edits.barriers[i].x, edits.barriers[i].y};
        if (ow_map_contains(base, cell))
            barriers[ow_map_offset(base, cell)] = (uint8_t)edits.barriers[i].directions;
    }
    return barriers;
}

ow_status ow_map_create_edited(const ow_map *base, ow_edits edits, ow_map_data data,
                               ow_interruption stop, ow_map **map, ow_error *error)
{
    *map = NULL;
    OW_TRY(ow_edits_check(base, edits, error));
    size_t count = ow_map_cell_count(base);
    uint8_t *cells = calloc(edits.barrier_count ? 2 : 1, count);
    if (!cells)
        return OW_FAIL_MEMORY(error);
    data.cells = memcpy(cells, base->data.cells, count);
    for (size_t i = 0; i < edits.patch_count; i++)
        write_patch(base, &edits.patches[i], cells);
    data.barriers =
        edits.barrier_count ? write_barriers(base, edits, cells + count) : base->data.barriers;
    ow_status status = ow_map_create_unless(&data, stop, map, error);
    free(cells);
    return status;
}
