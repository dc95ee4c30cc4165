/* The reservation table: for each cell, the stays that units make on it, in order of time.
 *
 * Two units are apart while |dx| + |dy| is at least 1. Steps that share no cell can break that only
 * as crossing diagonals, so a diagonal step also reserves the square of four cells that it crosses.
 * For steps that share one, see ow_stay_precedes. Times are in ticks, from the Plan's own. */
#pragma once

#include "base/array.h"
#include "map/box.h"
#include "search/parts/work.h"

#include <math.h>

/* Far more than the rounding of a time, and less than any unit needs for a thousandth of a cell. */
#define OW_INSTANT 1e-7

enum {
    OW_ANY_SIDE = OW_NO_DIRECTION + 1, /* a side that nobody may follow closely by */
};

#define OW_FIXED UINT32_MAX /* the owner of a stay that nothing can change */

/* One unit's stay on a cell. It steps in between the first two times, and out between the last. */
typedef struct ow_stay {
    double entering, entered, leaving, left;
    uint32_t owner;
    uint8_t from, to; /* the sides, as directions from the cell. OW_NO_DIRECTION: not known yet */
} ow_stay;

/* How far a cell is from a goal, and the way on. */
typedef struct ow_signpost {
    float rest;
    uint32_t stamp : 28;
    uint32_t way : 4;
} ow_signpost;

/* A cell or a square that the Plan has touched. */
typedef struct ow_site {
    uint32_t key;
    ow_pos pos;
    uint32_t first, count, room; /* of its stays */

    /* The rest is the planner's, and for cells alone. */
    ow_signpost own, shared;
    uint32_t search, last_node; /* the last search that came here, and its last node here */
    uint32_t mark;              /* for one pass over the cells */
    float awaited_until;        /* an unplanned member may need it */
    uint8_t steps;
    bool has_steps, is_taken;
} ow_site;

typedef struct ow_timetable {
    OW_ARRAY(uint32_t) numbers; /* by key. One holds only if its site has that key */
    OW_ARRAY(ow_site) sites;    /* number 0 stands for any that there was no memory for */
    OW_ARRAY(ow_stay) stays;
    size_t pitch;
    ow_work *work;
} ow_timetable;

#define OW_TIMETABLE_ARRAYS(X, table) X((table).numbers) X((table).sites) X((table).stays)

/* Empties it. False if memory ran out. Here and below, that fails the work. */
bool ow_timetable_open(ow_timetable *table, const ow_map *map, ow_work *work);

/* Drops every stay, and keeps the sites. */
void ow_timetable_clear(ow_timetable *table);

uint32_t ow_timetable_add_site(ow_timetable *table, uint32_t key, ow_pos pos);

OW_INLINE uint32_t ow_timetable_site(ow_timetable *table, ow_pos pos, bool is_square)
{
    uint32_t key = 2 * (uint32_t)((size_t)pos.y * table->pitch + (size_t)pos.x) + is_square;
    uint32_t number = table->numbers.items[key];
    return number < table->sites.count && table->sites.items[number].key == key
               ? number
               : ow_timetable_add_site(table, key, pos);
}

/* These two give a site's number. They may move the sites in memory. */
OW_INLINE uint32_t ow_cell_site(ow_timetable *table, ow_pos pos)
{
    return ow_timetable_site(table, pos, false);
}

OW_INLINE uint32_t ow_square_site(ow_timetable *table, ow_pos from, unsigned diagonal)
{
    ow_pos to = ow_pos_advance(from, diagonal, 1);
    return ow_timetable_site(table, (ow_pos){OW_MIN(from.x, to.x), OW_MIN(from.y, to.y)}, true);
}

/* A stay that shares its site with nobody. */
OW_INLINE ow_stay ow_exclusive_stay(double begin, double end, uint32_t owner)
{
    return (ow_stay){begin, begin, end, end, owner, OW_ANY_SIDE, OW_ANY_SIDE};
}

/* Whether two sides are within 45 degrees, so that units which use them at once would meet. */
OW_INLINE bool ow_sides_meet(unsigned a, unsigned b)
{
    static const uint16_t meeting[] = {0x283, 0x207, 0x20e, 0x21c, 0x238,
                                       0x270, 0x2e0, 0x2c1, 0x200, 0x3ff};
    return meeting[a] >> b & 1;
}

/* A unit may step into a cell while another steps out, if it begins and ends no sooner. Then their
 * distances from the centre add up to at least 1. */
OW_INLINE bool ow_stay_precedes(const ow_stay *first, const ow_stay *next)
{
    if (ow_sides_meet(first->to, next->from))
        return next->entering >= first->left - OW_INSTANT && first->left < INFINITY;
    return next->entering >= first->leaving - OW_INSTANT &&
           next->entered >= first->left - OW_INSTANT;
}

/* When a step that takes so long may begin, to enter by a side after a stay. */
OW_INLINE double ow_earliest_entry(const ow_stay *before, unsigned from, double takes)
{
    return ow_sides_meet(before->to, from) ? before->left
                                           : OW_MAX(before->leaving, before->left - takes);
}

/* When a step out must begin, to make way for a stay. */
OW_INLINE double ow_latest_exit(const ow_stay *after, unsigned to, double takes)
{
    return ow_sides_meet(to, after->from) ? after->entering - takes
                                          : OW_MIN(after->entering, after->entered - takes);
}

OW_INLINE ow_stay *ow_stays_of(const ow_timetable *table, uint32_t site)
{
    return table->stays.items + table->sites.items[site].first;
}

/* Fetches ahead those that ow_stays_until reads first. */
OW_INLINE void ow_fetch_stays(const ow_timetable *table, uint32_t site)
{
    const ow_stay *stays = ow_stays_of(table, site);
    size_t last = OW_MAX(table->sites.items[site].count, 1) - 1;
    for (size_t quarter = 0; quarter <= 4; quarter++)
        OW_PREFETCH(&stays[last * quarter / 4].entered);
}

/* How many of a site's stays have entered by a time. Most are asked about near their end. */
OW_INLINE uint32_t ow_stays_until(const ow_timetable *table, uint32_t site, double time)
{
    const ow_stay *stays = ow_stays_of(table, site);
    uint32_t count = table->sites.items[site].count;
    if (!count || stays[count - 1].entered <= time)
        return count;
    const ow_stay *low = stays;
    for (; count > 1; count -= count / 2)
        low += count / 2 & -(uint32_t)(low[count / 2 - 1].entered <= time);
    return (uint32_t)(low - stays);
}

/* One that a stay would meet, or NULL. */
const ow_stay *ow_timetable_clash(const ow_timetable *table, uint32_t site, const ow_stay *stay);

/* The stay must clash with none. */
void ow_timetable_add(ow_timetable *table, uint32_t site, const ow_stay *stay);

void ow_timetable_remove(ow_timetable *table, uint32_t site, const ow_stay *stay);

/* Removes the stay with that one's owner and time of entry, if there is one. */
void ow_timetable_cancel(ow_timetable *table, uint32_t site, const ow_stay *like);
