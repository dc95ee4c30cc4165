#include "search/timetable/timetable.h"

#include <string.h>

enum {
    STAYS_PER_NODE = 16, /* moving this many takes about as long as one node of a search */
};

bool ow_timetable_open(ow_timetable *table, const ow_map *map, ow_work *work)
{
    table->work = work;
    table->pitch = (size_t)map->data.width + 2;
    table->sites.count = table->stays.count = 0;
    return (OW_ENSURE_SCRATCH(&table->numbers, 2 * table->pitch * (map->data.height + 2)) &&
            OW_PUSH(&table->sites, (ow_site){UINT32_MAX, {1, 1}}) &&
            OW_RESERVE(&table->stays, 1)) ||
           ow_work_fail(work, OW_NO_MEMORY);
}

void ow_timetable_clear(ow_timetable *table)
{
    for (ow_site *site = table->sites.items; site < table->sites.items + table->sites.count;
         site++) {
        site->first = site->count = site->room = 0;
        site->awaited_until = 0;
    }
    table->stays.count = 0;
    ow_work_add_overhead(table->work, table->sites.count / STAYS_PER_NODE);
}

uint32_t ow_timetable_add_site(ow_timetable *table, uint32_t key, ow_pos pos)
{
    if (!OW_PUSH(&table->sites, (ow_site){key, pos})) {
        ow_work_fail(table->work, OW_NO_MEMORY);
        return 0;
    }
    return table->numbers.items[key] = (uint32_t)table->sites.count - 1;
}

const ow_stay *ow_timetable_clash(const ow_timetable *table, uint32_t site, const ow_stay *stay)
{
    const ow_stay *stays = ow_stays_of(table, site);
    uint32_t place = ow_stays_until(table, site, stay->entered);
    if (place && !ow_stay_precedes(&stays[place - 1], stay))
        return &stays[place - 1];
    return place < table->sites.items[site].count && !ow_stay_precedes(stay, &stays[place])
               ? &stays[place]
               : NULL;
}

/* A full list moves to the end, with twice the room. */
static bool make_room(ow_timetable *table, ow_site *site)
{
    uint32_t room = OW_MAX(2 * site->room, 2);
    if (table->stays.count + room > UINT32_MAX || !OW_RESERVE(&table->stays, room))
        return ow_work_fail(table->work, OW_NO_MEMORY);
    memcpy(table->stays.items + table->stays.count, table->stays.items + site->first,
           site->count * sizeof(ow_stay));
    site->first = (uint32_t)table->stays.count;
    site->room = room;
    table->stays.count += room;
    return true;
}

void ow_timetable_add(ow_timetable *table, uint32_t site, const ow_stay *stay)
{
    ow_site *own = &table->sites.items[site];
    if (!site || (own->count == own->room && !make_room(table, own)))
        return;
    ow_stay *stays = ow_stays_of(table, site);
    uint32_t place = own->count++;
    for (; place && stays[place - 1].entered > stay->entered; place--)
        stays[place] = stays[place - 1];
    stays[place] = *stay;
    ow_work_add_overhead(table->work, (own->count - place) / STAYS_PER_NODE);
}

void ow_timetable_remove(ow_timetable *table, uint32_t site, const ow_stay *stay)
{
    ow_stay *stays = ow_stays_of(table, site);
    size_t place = (size_t)(stay - stays), later = --table->sites.items[site].count - place;
    memmove(&stays[place], &stays[place + 1], later * sizeof *stays);
    ow_work_add_overhead(table->work, later / STAYS_PER_NODE);
}

void ow_timetable_cancel(ow_timetable *table, uint32_t site, const ow_stay *like)
{
    const ow_stay *stays = ow_stays_of(table, site);
    for (uint32_t place = ow_stays_until(table, site, like->entered);
         place-- && stays[place].entered == like->entered;) {
        if (stays[place].owner == like->owner) {
            ow_timetable_remove(table, site, &stays[place]);
            return;
        }
    }
}
