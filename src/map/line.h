/* A bit line: a row or column of the map, laid out so that a jump along it takes no loop and no
 * branch.
 *
 * A scan stops at a wall, or at a corner: the first cell past a wall in the line on either side.
 * A shortest path that goes along a line has no other reason to leave it.
 *
 *     the line before   . # # . . . . . .
 *     this line         . . . . . . . . #
 *     the line after    . . . . . # . . .
 *     stops, forward          ^     ^   ^
 *     stops, backward   ^       ^       ^
 */
#pragma once

#include "base/bits.h"

#include <assert.h>

/* 64 cells of a line. */
typedef struct ow_word {
    uint64_t open; /* the agent fits here */
    uint64_t forward_stops, backward_stops;
    uint32_t first_corner; /* corners are numbered in order, on each axis */
    uint16_t next_stop;    /* the first forward stop after this word */
    uint16_t last_stop;    /* the last backward stop before it */
} ow_word;

static_assert(sizeof(ow_word) == 32, "two words share a cache line, and none straddles one");

/* What a line is made from: its open bits, and those of the lines on either side. */
typedef struct ow_line_source {
    const uint64_t *before, *open, *after;
    int words;
} ow_line_source;

/* Builds the words from `first` to `last`; any others must be right already. Numbers their corners
 * from `first_corner`, and returns the next free number. */
uint32_t ow_line_build(ow_word *line, const ow_line_source *source, int first, int last,
                       uint32_t first_corner);

/* Numbers the corners and links the stops of a line whose stops were set some other way. */
uint32_t ow_line_finish(ow_word *line, int words, uint32_t first_corner);

/* 1 or 0, for arithmetic that does not branch. */
OW_INLINE unsigned ow_line_is_open(const ow_word *line, int position)
{
    return line[position >> 6].open >> (position & 63) & 1;
}

/* A diagonal step that cuts no corner, from x in one row to x + dx in the next. 1 or 0. */
OW_INLINE unsigned ow_line_diagonal_is_open(const ow_word *row, const ow_word *next_row, int x,
                                            int dx)
{
    return ow_line_is_open(row, x + dx) & ow_line_is_open(next_row, x) &
           ow_line_is_open(next_row, x + dx);
}

/* The first stop beyond `from`, going forward (+1) or backward (-1). */
OW_INLINE int ow_line_scan(const ow_word *line, int from, int sign)
{
    /* The stop within this word if there is one, and else the one that it links to. */
    const ow_word *word = &line[from >> 6];
    if (sign > 0) {
        uint64_t stops = word->forward_stops & ow_bits_above(from);
        int within = (from & ~63) + ow_lowest_bit(stops | ow_bit(63)), beyond = word->next_stop;
        return beyond + ((within - beyond) & -(stops != 0));
    }
    uint64_t stops = word->backward_stops & ow_bits_below(from);
    int within = (from & ~63) + ow_highest_bit(stops | 1), beyond = word->last_stop;
    return beyond + ((within - beyond) & -(stops != 0));
}

OW_INLINE uint64_t ow_word_corners(const ow_word *word)
{
    return word->open & (word->forward_stops | word->backward_stops);
}

OW_INLINE bool ow_line_has_corner(const ow_word *line, int position)
{
    return ow_word_corners(&line[position >> 6]) >> (position & 63) & 1;
}

OW_INLINE uint32_t ow_line_corner_number(const ow_word *line, int position)
{
    const ow_word *word = &line[position >> 6];
    return word->first_corner + ow_count_bits(ow_word_corners(word) & ow_bits_below(position));
}

/* The open bits at position - 1, position and position + 1. */
OW_INLINE unsigned ow_line_three(const ow_word *line, int position)
{
    int first = position - 1;
    uint64_t bits = line[first >> 6].open >> (first & 63);
    if (OW_UNLIKELY((first & 63) > 61))
        bits |= line[(first >> 6) + 1].open << (64 - (first & 63));
    return (unsigned)bits & 7;
}
