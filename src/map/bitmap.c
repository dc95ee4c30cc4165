#include "map/bitmap.h"

#include <stdlib.h>

static bool allocate(ow_bitmap *bitmap, uint32_t lines, uint32_t length)
{
    bitmap->lines = (int)lines + 2;
    bitmap->stride = (int)(length + 2 + 63) / 64;
    bitmap->words = calloc(ow_bitmap_words(bitmap), sizeof *bitmap->words);
    return bitmap->words;
}

static void fill_row(uint64_t *row, const uint8_t *cells, int width, const uint8_t chosen[256])
{
    for (int first = 1; first <= width; first = (first | 63) + 1) {
        uint64_t word = 0;
        for (int x = OW_MIN(first | 63, width); x >= first; x--)
            word = word * 2 + chosen[cells[x - 1]];
        row[first >> 6] = word << (first & 63);
    }
}

/* Swaps the two off-diagonal quarters, then does the same within each quarter. */
static void transpose_block(uint64_t block[64])
{
    uint64_t low_halves = UINT32_MAX;
    for (int half = 32; half; half >>= 1, low_halves ^= low_halves << half) {
        for (int row = 0; row < 64; row = (row + half + 1) & ~half) {
            uint64_t differing = (block[row] >> half ^ block[row + half]) & low_halves;
            block[row] ^= differing << half;
            block[row + half] ^= differing;
        }
    }
}

static void transpose(const ow_bitmap *rows, ow_bitmap *columns)
{
    for (int top = 0; top < rows->lines; top += 64) {
        for (int left = 0; left < columns->lines; left += 64) {
            uint64_t block[64] = {0};
            for (int y = top; y < OW_MIN(top + 64, rows->lines); y++)
                block[y - top] = ow_bitmap_line(rows, y)[left >> 6];
            transpose_block(block);
            for (int x = left; x < OW_MIN(left + 64, columns->lines); x++)
                ow_bitmap_line(columns, x)[top >> 6] = block[x - left];
        }
    }
}

bool ow_bitmap_from_tiles(ow_bitmap axes[OW_AXES], const uint8_t *cells, uint32_t width,
                          uint32_t height, const uint8_t chosen[256])
{
    if (!allocate(&axes[OW_ROWS], height, width) || !allocate(&axes[OW_COLUMNS], width, height))
        return false;
    for (int y = 0; y < (int)height; y++)
        fill_row(ow_bitmap_line(&axes[OW_ROWS], y + 1), cells + (size_t)y * width, (int)width,
                 chosen);
    transpose(&axes[OW_ROWS], &axes[OW_COLUMNS]);
    return true;
}
