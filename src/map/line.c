#include "map/line.h"

/* The open cells of a neighbouring line that come just after a wall, or just before one. */
OW_INLINE uint64_t after_walls(const uint64_t *open, int index)
{
    return open[index] & ~(open[index] << 1 | (index ? open[index - 1] >> 63 : 0));
}

OW_INLINE uint64_t before_walls(const uint64_t *open, int index, int words)
{
    return open[index] & ~(open[index] >> 1 | (index + 1 < words ? open[index + 1] << 63 : 0));
}

OW_INLINE uint32_t build(ow_word *line, const uint64_t *before, const uint64_t *open,
                         const uint64_t *after, int words, uint32_t corner)
{
    /* A corner with a wall right behind it could only be reached by cutting that wall. It is
     * left out, so that the corners of the rows are exactly those of the columns. */
    int stop = 0;
    for (int i = words - 1; i >= 0; i--) {
        uint64_t corners = (after_walls(before, i) | after_walls(after, i)) & ~after_walls(open, i);
        uint64_t stops = ~open[i] | corners;
        line[i].open = open[i];
        line[i].forward_stops = stops;
        line[i].next_stop = (uint16_t)stop;
        stop = stops ? i * 64 + ow_lowest_bit(stops) : stop;
    }
    for (int i = 0; i < words; i++) {
        uint64_t corners = (before_walls(before, i, words) | before_walls(after, i, words)) &
                           ~before_walls(open, i, words);
        uint64_t stops = ~open[i] | corners;
        line[i].backward_stops = stops;
        line[i].last_stop = (uint16_t)stop;
        stop = stops ? i * 64 + ow_highest_bit(stops) : stop;
        line[i].first_corner = corner;
        corner += ow_count_bits(ow_word_corners(&line[i]));
    }
    return corner;
}

OW_EXTENDED static uint32_t build_extended(ow_word *line, const uint64_t *before,
                                           const uint64_t *open, const uint64_t *after, int words,
                                           uint32_t corner)
{
    return build(line, before, open, after, words, corner);
}

uint32_t ow_line_build(ow_word *line, const uint64_t *before, const uint64_t *open,
                       const uint64_t *after, int words, uint32_t first_corner)
{
    return ow_cpu_is_extended() ? build_extended(line, before, open, after, words, first_corner)
                                : build(line, before, open, after, words, first_corner);
}
