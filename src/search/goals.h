/* The goal test: what counts as arriving, and how far off that is at least. */
#ifndef OW_SEARCH_GOALS_H
#define OW_SEARCH_GOALS_H

#include "search/view.h"

/* Spots from `low` to `high`, both included. */
typedef struct ow_box {
    ow_spot low, high;
} ow_box;

typedef struct ow_goals {
    ow_box bounds; /* every arrival lies in it */
} ow_goals;

OW_INLINE bool ow_box_holds(ow_box box, ow_spot spot)
{
    return spot.x >= box.low.x && spot.x <= box.high.x && spot.y >= box.low.y &&
           spot.y <= box.high.y;
}

/* How many columns and rows lie between a spot and a box. */
OW_INLINE ow_cell ow_box_gap(ow_box box, ow_spot spot)
{
    return (ow_cell){OW_MAX(OW_MAX(box.low.x - spot.x, spot.x - box.high.x), 0),
                     OW_MAX(OW_MAX(box.low.y - spot.y, spot.y - box.high.y), 0)};
}

/* For a spot where the agent fits. */
OW_INLINE bool ow_goals_met(const ow_goals *goals, ow_spot spot)
{
    return ow_box_holds(goals->bounds, spot);
}

/* No way from the spot to an arrival is shorter than this. */
OW_INLINE ow_cost ow_goals_estimate(const ow_goals *goals, ow_lengths lengths, ow_spot spot)
{
    ow_cell gap = ow_box_gap(goals->bounds, spot);
    return ow_open_length(lengths, gap.x, gap.y);
}

#endif
