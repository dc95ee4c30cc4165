/* Storing an event, in whatever order it comes.
 *
 * Of a unit's events, those that are ever in force rise in sequence and start time together, like a
 * staircase. Nearly every event is a new top step. One that lies under the stairs is marked as
 * overridden, and one that lies above some steps marks those.
 *
 *     sequence |        4---
 *              |    2---   3      3 starts after 4, so it is never in force
 *              | 1--
 *              +------------ time
 */
#include "observe/recording.h"

#include <string.h>

#define STEPS "events INDEXED BY by_time WHERE match = ?1 AND unit = ?2 AND overridden = 0"

static bool is_stored_as(sqlite3_stmt *row, const ow_event *event)
{
    const void *message = sqlite3_column_blob(row, 0);
    return message && (size_t)sqlite3_column_bytes(row, 0) == event->size &&
           !memcmp(message, event->message, event->size);
}

static void override_lower_steps(ow_db *db, const ow_match *match, const ow_event *event)
{
    for (sqlite3_stmt *next;
         (next = OW_SQL(db,
                        "SELECT sequence, position FROM " STEPS " AND start_time >= ?3"
                        " ORDER BY start_time LIMIT 1",
                        {match->id}, {.text = event->unit}, {event->start_time})) &&
         ow_column(next, 0) < event->sequence;)
        OW_SQL(db, "UPDATE events SET overridden = 1 WHERE match = ? AND position = ?", {match->id},
               {ow_column(next, 1)});
}

static bool is_under_the_stairs(ow_db *db, const ow_match *match, const ow_event *event)
{
    sqlite3_stmt *step = OW_SQL(
        db, "SELECT sequence FROM " STEPS " AND start_time <= ?3 ORDER BY start_time DESC LIMIT 1",
        {match->id}, {.text = event->unit}, {event->start_time});
    return ow_column(step, 0) > event->sequence;
}

static uint64_t next_departure(ow_db *db, const ow_match *match, const ow_event *event)
{
    return ow_column(OW_SQL(db,
                            "SELECT position FROM events INDEXED BY departures WHERE match = ? AND"
                            " unit = ? AND departure = 1 AND sequence > ? AND overridden = 0"
                            " ORDER BY sequence LIMIT 1",
                            {match->id}, {.text = event->unit}, {event->sequence}),
                     0);
}

static void insert(ow_db *db, ow_match *match, const ow_event *event, bool overridden,
                   uint64_t left_at)
{
    bool first = match->last == match->base;
    match->first_start = first ? event->start_time : OW_MIN(match->first_start, event->start_time);
    match->last_start = OW_MAX(match->last_start, event->start_time);
    match->departures += event->departure;
    match->last++;
    OW_SQL(db, "INSERT OR FAIL INTO events VALUES (?, ?, ?, ?, ?, ?, ?, ?, nullif(?, 0), ?)",
           {match->id}, {match->last}, {.text = event->unit}, {event->sequence},
           {event->start_time}, {event->departure}, {overridden}, {match->last_start}, {left_at},
           {event->size, .bytes = event->message});
}

bool ow_event_store(ow_db *db, ow_match *match, const ow_event *event)
{
    sqlite3_stmt *top =
        OW_SQL(db, "SELECT sequence, start_time FROM " STEPS " ORDER BY start_time DESC LIMIT 1",
               {match->id}, {.text = event->unit});
    bool late = top && event->sequence <= ow_column(top, 0);
    bool new_top = !late && (!top || event->start_time > ow_column(top, 1));
    sqlite3_reset(top);

    sqlite3_stmt *stored =
        late
            ? OW_SQL(db, "SELECT message FROM events WHERE match = ? AND unit = ? AND sequence = ?",
                     {match->id}, {.text = event->unit}, {event->sequence})
            : NULL;
    if (stored)
        return is_stored_as(stored, event);
    bool overridden = late && is_under_the_stairs(db, match, event);
    if (!new_top && !overridden)
        override_lower_steps(db, match, event);
    insert(db, match, event, overridden, late ? next_departure(db, match, event) : 0);
    return true;
}
