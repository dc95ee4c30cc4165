#include "map/regions.h"

#include <stdlib.h>
#include <string.h>

/* Union-find in which a parent is always the lower run, so one pass in order finishes it. */
static uint32_t find_root(uint32_t *parents, uint32_t run)
{
    while (parents[run] != run)
        run = parents[run] = parents[parents[run]];
    return run;
}

static void join(const ow_regions *regions, uint32_t *parents, ow_pos a, ow_pos b)
{
    uint32_t one = find_root(parents, ow_regions_run(regions, a));
    uint32_t other = find_root(parents, ow_regions_run(regions, b));
    parents[OW_MAX(one, other)] = OW_MIN(one, other);
}

static void join_by_sides(const ow_regions *regions, uint32_t *parents, int y)
{
    const uint64_t *row = ow_bitmap_line(&regions->rows, y), *above = row - regions->rows.stride;
    for (int i = 0; i < regions->rows.stride; i++) {
        if (i && row[i] & row[i - 1] >> 63)
            join(regions, parents, (ow_pos){i * 64, y}, (ow_pos){i * 64 - 1, y});
        OW_EACH_BIT (bit, ow_run_starts(row[i] & above[i])) {
            int x = i * 64 + (int)bit;
            join(regions, parents, (ow_pos){x, y}, (ow_pos){x, y - 1});
        }
    }
}

/* The cells of any word of a row that have a neighbour in a diagonal direction. */
static uint64_t with_neighbour(ow_grid grid, int y, unsigned direction)
{
    const uint64_t even_bits = UINT64_MAX / 3;
    uint64_t cells = 0;
    for (int x = 0; x < 2; x++) {
        if (grid == OW_GRID_SQUARE ||
            ow_directions_have(ow_grid_sides(grid, ow_cell_of((ow_pos){x, y})), direction))
            cells |= even_bits << x;
    }
    return cells;
}

static void join_by_corners(const ow_regions *regions, uint32_t *parents, int y, ow_grid grid)
{
    uint64_t to_west = with_neighbour(grid, y, ow_direction_toward(-1, -1));
    uint64_t to_east = with_neighbour(grid, y, ow_direction_toward(+1, -1));
    int stride = regions->rows.stride;
    const uint64_t *row = ow_bitmap_line(&regions->rows, y), *above = row - stride;
    for (int i = 0; i < stride; i++) {
        uint64_t covered = row[i] & ~above[i];
        OW_EACH_BIT (bit, covered & to_west & (above[i] << 1 | (i ? above[i - 1] >> 63 : 0))) {
            int x = i * 64 + (int)bit;
            join(regions, parents, (ow_pos){x, y}, (ow_pos){x - 1, y - 1});
        }
        OW_EACH_BIT (bit, covered & to_east &
                              (above[i] >> 1 | (i + 1 < stride ? above[i + 1] << 63 : 0))) {
            int x = i * 64 + (int)bit;
            join(regions, parents, (ow_pos){x, y}, (ow_pos){x + 1, y - 1});
        }
    }
}

/* Points each run at its root, which is then its label. Returns the number of roots. */
static uint32_t flatten(uint32_t *parents, uint32_t count)
{
    uint32_t roots = 0;
    for (uint32_t run = 0; run < count; run++) {
        roots += parents[run] == run;
        parents[run] = parents[parents[run]];
    }
    return roots;
}

bool ow_regions_label(ow_regions *regions, const ow_bitmap *rows, ow_grid grid)
{
    size_t words = ow_bitmap_words(rows);
    *regions = (ow_regions){.rows = *rows, .first_run = calloc(words, sizeof(uint32_t))};
    if (!regions->first_run)
        return false;
    uint32_t runs = 0;
    for (size_t i = 0; i < words; i++) {
        regions->first_run[i] = runs;
        runs += ow_count_bits(ow_run_starts(rows->words[i]));
    }
    regions->run_count = runs;

    uint32_t *by_sides = calloc((size_t)runs + 1, sizeof *by_sides);
    uint32_t *by_corners = calloc((size_t)runs + 1, sizeof *by_corners);
    regions->labels[OW_FOUR_CONNECTED] = by_sides;
    regions->labels[OW_EIGHT_CONNECTED] = by_corners;
    if (!by_sides || !by_corners)
        return false;

    for (uint32_t run = 0; run < runs; run++)
        by_sides[run] = run;
    for (int y = 1; y < rows->lines - 1; y++)
        join_by_sides(regions, by_sides, y);
    regions->count[OW_FOUR_CONNECTED] = flatten(by_sides, runs);

    memcpy(by_corners, by_sides, runs * sizeof *by_corners);
    for (int y = 1; y < rows->lines - 1; y++)
        join_by_corners(regions, by_corners, y, grid);
    regions->count[OW_EIGHT_CONNECTED] = flatten(by_corners, runs);
    return true;
}

void ow_regions_free(ow_regions *regions)
{
    free(regions->first_run);
    for (int connectivity = 0; connectivity < OW_CONNECTIVITIES; connectivity++)
        free(regions->labels[connectivity]);
    *regions = (ow_regions){0};
}
