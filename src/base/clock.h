/* Time that never goes back, in nanoseconds from some moment in the past. */
#ifndef OW_BASE_CLOCK_H
#define OW_BASE_CLOCK_H

#include <stdint.h>
#include <time.h>

#define OW_NS_PER_MS UINT64_C(1000000)

static inline uint64_t ow_read_clock(clockid_t clock)
{
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * 1000 * OW_NS_PER_MS + (uint64_t)now.tv_nsec;
}

static inline uint64_t ow_now_ns(void)
{
    return ow_read_clock(CLOCK_MONOTONIC);
}

#endif
