/* A 4-ary min-heap, as an open list. It has no decrease-key: an entry that is made cheaper is
 * pushed again, and the search passes over the stale one. */
#pragma once

#include "base/array.h"

#include <assert.h>
#include <stdint.h>
#include <string.h>

typedef struct ow_heap_entry {
    uint64_t key;
    uint64_t tie_break; /* its low bits say what the entry stands for */
} ow_heap_entry;

typedef OW_ARRAY(ow_heap_entry) ow_heap;

/* Compares both halves without a branch. Keys must be below UINT64_MAX. */
OW_INLINE bool ow_heap_before(ow_heap_entry a, ow_heap_entry b)
{
    return a.key < b.key + (a.tie_break < b.tie_break);
}

/* Reserve the room first. */
OW_INLINE void ow_heap_push(ow_heap *heap, ow_heap_entry entry)
{
    assert(heap->count < heap->capacity && entry.key < UINT64_MAX);
    ow_heap_entry *items = heap->items;
    size_t at = heap->count++;
    for (; at && ow_heap_before(entry, items[(at - 1) / 4]); at = (at - 1) / 4)
        items[at] = items[(at - 1) / 4];
    items[at] = entry;
}

OW_INLINE ow_heap_entry ow_heap_pop(ow_heap *heap)
{
    assert(heap->count);
    ow_heap_entry *items = heap->items, least = items[0];
    size_t count = --heap->count, at = 0;
    ow_heap_entry moved = items[count];
    for (size_t child = 1; child < count; child = at * 4 + 1) {
        /* Past the end stands `moved` itself, so the four can be compared without a branch. */
        size_t b = OW_MIN(child + 1, count), c = OW_MIN(child + 2, count);
        size_t d = OW_MIN(child + 3, count);
        size_t left = child + ow_heap_before(items[b], items[child]);
        size_t right = c + ow_heap_before(items[d], items[c]);
        size_t best = left + ((right - left) & -(size_t)ow_heap_before(items[right], items[left]));
        if (!ow_heap_before(items[best], moved))
            break;
        items[at] = items[best];
        at = best;
    }
    items[at] = moved;
    return least;
}

/* For a key. The bits of doubles that are not negative are in the same order as their values. */
OW_INLINE uint64_t ow_key_of_cost(double cost)
{
    uint64_t key = 0;
    memcpy(&key, &cost, sizeof key);
    return key;
}

OW_INLINE double ow_cost_of_key(uint64_t key)
{
    double cost = 0;
    memcpy(&cost, &key, sizeof cost);
    return cost;
}
