/* The byte before the aligned memory says how far back malloc's block begins. */
#include "base/aligned.h"

#include <stdint.h>
#include <stdlib.h>

enum {
    CACHE_LINE = 64,
};

void *ow_aligned_allocate(size_t size)
{
    uint8_t *block = size <= SIZE_MAX - CACHE_LINE ? malloc(size + CACHE_LINE) : NULL;
    if (!block)
        return NULL;
    uint8_t skipped = (uint8_t)(CACHE_LINE - (uintptr_t)block % CACHE_LINE);
    block[skipped - 1] = skipped;
    return block + skipped;
}

void ow_aligned_free(void *memory)
{
    uint8_t *bytes = memory;
    if (bytes)
        free(bytes - bytes[-1]);
}
