/* What the fuzz targets share. A finding is a crash, so a promise that fails aborts. */
#ifndef FUZZ_FUZZ_H
#define FUZZ_FUZZ_H

#include "base/buffer.h"

#include <octway/octway.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define PROMISE(condition)                                                  \
    do {                                                                    \
        if (!(condition)) {                                                 \
            fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition); \
            abort();                                                        \
        }                                                                   \
    } while (0)

static inline bool same_path(const ow_path *a, const ow_path *b)
{
    return !memcmp(&a->start, &b->start, sizeof a->start) && a->move_count == b->move_count &&
           a->leg_count == b->leg_count &&
           (!a->move_count || !memcmp(a->moves, b->moves, a->move_count * sizeof *a->moves)) &&
           (!a->leg_count || !memcmp(a->legs, b->legs, a->leg_count * sizeof *a->legs));
}

#endif
