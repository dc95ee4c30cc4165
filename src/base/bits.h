/* Counting and finding bits, in one word and in arrays of them. Bit 0 is the lowest. */
#pragma once

#include "base/compiler.h"

#include <assert.h>
#include <stddef.h>
#include <stdint.h>

#if defined(_MSC_VER) && !defined(__clang__)
#define OW_MICROSOFT_BITS
#include <intrin.h>
#endif

/* The positions of the lowest and highest bits that are set. */
OW_INLINE int ow_lowest_bit(uint64_t word)
{
    assert(word != 0);
#ifdef OW_MICROSOFT_BITS
    unsigned long position;
    _BitScanForward64(&position, word);
    return (int)position;
#else
    return __builtin_ctzll(word);
#endif
}

OW_INLINE int ow_highest_bit(uint64_t word)
{
    assert(word != 0);
#ifdef OW_MICROSOFT_BITS
    unsigned long position;
    _BitScanReverse64(&position, word);
    return (int)position;
#else
    return 63 - __builtin_clzll(word);
#endif
}

OW_INLINE uint32_t ow_count_bits(uint64_t word)
{
#ifdef OW_MICROSOFT_BITS
    /* __popcnt64 faults on a processor without the instruction, so add up pairs, fours and bytes.
     */
    word -= word >> 1 & UINT64_C(0x5555555555555555);
    word = (word & UINT64_C(0x3333333333333333)) + (word >> 2 & UINT64_C(0x3333333333333333));
    word = (word + (word >> 4)) & UINT64_C(0x0f0f0f0f0f0f0f0f);
    return (uint32_t)(word * UINT64_C(0x0101010101010101) >> 56);
#else
    return (uint32_t)__builtin_popcountll(word);
#endif
}

/* Masks within the word that holds a position: its own bit, those below it, and those above. */
OW_INLINE uint64_t ow_bit(int position)
{
    return UINT64_C(1) << (position & 63);
}

OW_INLINE uint64_t ow_bits_below(int position)
{
    return ow_bit(position) - 1;
}

OW_INLINE uint64_t ow_bits_above(int position)
{
    return ~UINT64_C(1) << (position & 63);
}

/* The bits of word number `index` that lie from position `first` to `last`. */
OW_INLINE uint64_t ow_bits_within(int index, int first, int last)
{
    uint64_t bits = ~UINT64_C(0);
    if (index == first >> 6)
        bits &= ~ow_bits_below(first);
    if (index == last >> 6)
        bits &= ~ow_bits_above(last);
    return bits;
}

OW_INLINE bool ow_bits_test(const uint64_t *words, int position)
{
    return words[position >> 6] >> (position & 63) & 1;
}

/* Runs the next statement with `name` set to each bit of `word`, lowest first. */
#define OW_EACH_BIT(name, word)                                                \
    for (uint64_t name##_left = (word), name = 0;                              \
         name##_left && ((name) = (uint64_t)ow_lowest_bit(name##_left), true); \
         name##_left &= name##_left - 1)
