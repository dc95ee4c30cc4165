/* Reading events, a page at a time.
 *
 * A cursor is a position, doubled. Its lowest bit says that its holder began with a snapshot, and
 * so may not know of a departure that a late walk comes before. */
#include "observe/recording.h"
#include "path/wire.h"

#include <stdio.h>
#include <string.h>

enum {
    PAGE_EVENTS = 1024,
    FROM_SNAPSHOT = 1,
    EVENTS_FIELD = 1,
};

static bool is_full(const ow_page *page)
{
    return page->count >= PAGE_EVENTS || page->events.count >= page->full_bytes;
}

static void add_message(ow_page *page, sqlite3_stmt *row)
{
    const void *message = row ? sqlite3_column_blob(row, 0) : NULL;
    size_t size = message ? (size_t)sqlite3_column_bytes(row, 0) : 0;
    uint8_t *at = message ? ow_buffer_room(&page->events, ow_nested_size(size)) : NULL;
    page->events.failed |= row && !at;
    if (!at)
        return;
    memcpy(ow_put_nested(at, EVENTS_FIELD, size), message, size);
    page->events.count += ow_nested_size(size);
    page->count++;
}

/* The last position before which nothing starts after `time`. */
static uint64_t position_at(ow_db *db, const ow_match *match, uint64_t time)
{
    uint64_t low = time >= match->last_start ? match->last : match->base, high = match->last;
    while (low < high) {
        uint64_t middle = high - (high - low) / 2;
        sqlite3_stmt *row =
            OW_SQL(db, "SELECT horizon FROM events WHERE match = ? AND position = ?", {match->id},
                   {middle});
        if (ow_column(row, 0) <= time)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

#define STEPS                                                                                    \
    "SELECT message, departure FROM events INDEXED BY by_time WHERE match = ? AND unit = ? AND " \
    "overridden = 0"

static void add_unit(ow_db *db, const ow_match *match, const char *unit,
                     const ow_snapshot_query *query, ow_page *page)
{
    sqlite3_stmt *row = OW_SQL(db, STEPS " AND start_time <= ? ORDER BY start_time DESC LIMIT 1",
                               {match->id}, {.text = unit}, {query->time});
    if (!ow_column(row, 1))
        add_message(page, row);
    if (query->until <= query->time)
        return;
    for (row = OW_SQL(db, STEPS " AND start_time > ? AND start_time <= ? ORDER BY start_time",
                      {match->id}, {.text = unit}, {query->time}, {query->until});
         row && page->events.count <= page->most_bytes; row = ow_db_next(db, row))
        add_message(page, row);
}

void ow_page_of_snapshot(ow_db *db, const ow_match *match, const ow_snapshot_query *query,
                         ow_page *page)
{
    char unit[OW_MAX_NAME_BYTES + 1];
    page->cursor =
        2 * position_at(db, match, query->time) + (match->departures ? FROM_SNAPSHOT : 0);
    for (const char *after = query->after_unit;; after = unit) {
        sqlite3_stmt *next = OW_SQL(db,
                                    "SELECT unit FROM events INDEXED BY by_sequence"
                                    " WHERE match = ? AND unit > ? ORDER BY unit LIMIT 1",
                                    {match->id}, {.text = after});
        page->more = next && is_full(page);
        if (!next || page->more)
            return;
        /* Only a damaged file has a longer name, and cut short it would be found for ever. */
        if (snprintf(unit, sizeof unit, "%s", ow_column_text(next, 0)) > OW_MAX_NAME_BYTES)
            return;
        add_unit(db, match, unit, query, page);
    }
}

void ow_page_after(ow_db *db, const ow_match *match, uint64_t cursor, ow_page *page)
{
    page->cursor = cursor;
    if (cursor / 2 >= match->last)
        return;
    sqlite3_stmt *row = OW_SQL(db,
                               "SELECT message, position, left_at FROM events"
                               " WHERE match = ? AND position > ? ORDER BY position",
                               {match->id}, {cursor / 2});
    for (; row && !is_full(page); row = ow_db_next(db, row)) {
        add_message(page, row);
        page->cursor = 2 * ow_column(row, 1) + (cursor & FROM_SNAPSHOT);
        if (cursor & FROM_SNAPSHOT && ow_column(row, 2))
            add_message(page,
                        OW_SQL(db, "SELECT message FROM events WHERE match = ? AND position = ?",
                               {match->id}, {ow_column(row, 2)}));
    }
    page->more = row;
}
