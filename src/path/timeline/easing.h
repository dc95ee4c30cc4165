/* The exact position jumps when a walk comes late, or begins before the one ahead of it has come.
 * The drawn position stays where it was, and the gap between the two then closes evenly. */
#pragma once

#include "path/timeline/timeline.h"

/* A unit on some walk at some time. */
typedef struct ow_motion {
    int64_t x, y;
    uint32_t speed;
} ow_motion;

/* These go before and after adding a walk to a timeline that has one already. */
ow_motion ow_easing_before_add(ow_timeline *timeline, uint64_t now);
void ow_easing_after_add(ow_timeline *timeline, uint64_t now, ow_motion before);
