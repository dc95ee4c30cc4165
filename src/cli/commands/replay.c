/* octway replay: reading a recording, and its upkeep. It works while the recorder runs, so no
 * transaction here stays open for long. */
#include "cli/positions.h"
#include "platform/clock.h"
#include "recorder/storage/file.h"
#include "recorder/storage/recording.h"
#include "rpc/json.h"
#include "rpc/limits.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define NO_TIME UINT64_MAX

enum {
    PAGE_BYTES = 256 * 1024,
};

typedef struct replay {
    const char *name, *backup, *restore;
    uint64_t time;
    bool json, with_map, draw, exporting, deleting;
    double older_than;
    word_list maps, settings;

    ow_recording recording;
    ow_arena kept, page_arena;
    position_list positions;
    ow_buffer out;
} replay;

static void write_match(replay *r, const Octway__V1__MatchInfo *info, bool first)
{
    if (r->json) {
        ow_buffer_print(&r->out, first ? "" : ",\n ");
        ow_message_to_json(&r->out, &info->base);
        return;
    }
    ow_buffer_print(
        &r->out,
        "%s: %" PRIu64 " events from %" PRIu64 " to %" PRIu64 ", %.1f s, recorded %.19sZ\n",
        ow_quote(info->name).text, info->events, info->first_time, info->last_time,
        (double)(info->last_time - info->first_time) / OW_MAX(info->ticks_per_second, 1),
        ow_format_time(info->recorded_at * 1000 * OW_NS_PER_MS).text);
}

static ow_status list_page(replay *r, const char *after, Octway__V1__MatchList **list,
                           ow_error *error)
{
    *list = ow_list_matches(&r->recording.db, after, &r->kept);
    OW_TRY(ow_db_outcome(&r->recording.db, error));
    return *list ? OW_OK : OW_FAIL_MEMORY(error);
}

static ow_status list(replay *r, ow_error *error)
{
    Octway__V1__MatchList *page = NULL;
    ow_buffer_print(&r->out, r->json ? "[" : "");
    for (const char *after = ""; !page || page->more;) {
        OW_TRY(list_page(r, after, &page, error));
        for (size_t i = 0; i < page->n_matches; after = page->matches[i++]->name)
            write_match(r, page->matches[i], !*after);
    }
    ow_buffer_print(&r->out, r->json ? "]\n" : "");
    return OW_OK;
}

static ow_status choose_match(replay *r, ow_error *error)
{
    Octway__V1__MatchList *page = NULL;
    if (r->name)
        return OW_OK;
    OW_TRY(list_page(r, "", &page, error));
    if (page->n_matches != 1)
        return OW_FAIL(error, OW_INVALID, "the recording has %s\n  try --match NAME",
                       page->n_matches ? "several matches" : "no match");
    r->name = page->matches[0]->name;
    return OW_OK;
}

static ow_status refuse_match(const replay *r, ow_error *error)
{
    return OW_FAIL(error, OW_INVALID, "no match is called \"%s\"", ow_quote(r->name).text);
}

/* With `after_unit` it is a snapshot's page, and otherwise the one after the cursor. */
static ow_status read_page(replay *r, const char *after_unit, ow_page *page,
                           const Octway__V1__EventPage **events, ow_error *error)
{
    ow_db *db = &r->recording.db;
    uint64_t cursor = page->cursor;
    *page = (ow_page){.full_bytes = PAGE_BYTES, .most_bytes = SIZE_MAX};
    ow_db_begin(db, false);
    ow_match match = ow_match_find(db, r->name);
    r->time = r->time == NO_TIME ? ow_match_last_time(&match) : r->time;
    if (after_unit)
        ow_page_of_snapshot(db, &match, &(ow_snapshot_query){r->time, 0, after_unit}, page);
    else
        ow_page_after(db, &match, cursor, page);
    ow_status status = ow_db_end(db, error);
    *events = (const Octway__V1__EventPage *)ow_unpack(
        &octway__v1__event_page__descriptor, page->events.items, page->events.count, &r->page_arena,
        ow_default_limits().unpack_bytes);
    bool failed = page->events.failed || r->page_arena.failed;
    ow_buffer_free(&page->events);
    OW_TRY(status);
    if (failed)
        return OW_FAIL_MEMORY(error);
    if (!*events)
        return OW_FAIL(error, OW_IO, "the recording is damaged: an event cannot be read");
    return match.id ? OW_OK : refuse_match(r, error);
}

static ow_status export_events(replay *r, ow_error *error)
{
    for (ow_page page = {.more = true}; page.more;) {
        const Octway__V1__EventPage *events = NULL;
        OW_TRY(read_page(r, NULL, &page, &events, error));
        for (size_t i = 0; i < events->n_events; i++) {
            ow_message_to_json(&r->out, &events->events[i]->base);
            ow_buffer_print(&r->out, "\n");
        }
        OW_TRY(print_buffer(&r->out, error));
    }
    return OW_OK;
}

static ow_status place_units(replay *r, ow_error *error)
{
    const char *after = "";
    for (ow_page page = {.more = true}; page.more;) {
        const Octway__V1__EventPage *events = NULL;
        OW_TRY(read_page(r, after, &page, &events, error));
        for (size_t i = 0; i < events->n_events; i++) {
            ow_walk_event event;
            OW_TRY(ow_unpack_event(events->events[i], &event, error));
            after = ow_arena_text(&r->kept, event.unit);
            unit_position seen = {after, ow_arena_text(&r->kept, event.map),
                                  ow_arena_text(&r->kept, event.map_hash),
                                  ow_walk_at(&event.walk, r->time)};
            if (r->kept.failed || !OW_PUSH(&r->positions, seen))
                return OW_FAIL_MEMORY(error);
        }
    }
    return OW_OK;
}

static ow_status delete_matches(replay *r, ow_error *error)
{
    ow_deletion done;
    OW_TRY(ow_recording_delete(&r->recording, r->name, r->older_than, &done, error));
    if (r->name && !done.matches)
        return refuse_match(r, error);
    ow_buffer_print(&r->out, "deleted %" PRIu64 " match%s\n", done.matches,
                    done.matches == 1 ? "" : "es");
    if (done.matches && done.in_wal)
        log_line("a reader keeps what was deleted in the WAL; a recorder empties that once it can");
    return OW_OK;
}

static ow_status restore(replay *r, const char *file, ow_error *error)
{
    ow_file_name replaced;
    OW_TRY(ow_recording_open(&r->recording, r->restore, OW_TO_READ, error));
    OW_TRY(ow_recording_restore(&r->recording, file, &replaced, error));
    if (*replaced.text)
        ow_buffer_print(&r->out, "what it replaced is kept as %s\n", ow_quote(replaced.text).text);
    return OW_OK;
}

static ow_status act(replay *r, const char *file, ow_error *error)
{
    bool by_age = r->older_than > 0, timed = r->time != NO_TIME;
    if (r->exporting + r->deleting + by_age + !!r->backup + !!r->restore + (timed || r->draw) > 1 ||
        (r->name && (by_age || r->backup || r->restore)))
        return OW_FAIL(error, OW_INVALID, "those flags ask for more than one thing");
    if (r->deleting && !r->name)
        return OW_FAIL(error, OW_INVALID, "--delete needs --match");
    if (r->restore)
        return restore(r, file, error);
    bool deletes = r->deleting || by_age;
    OW_TRY(ow_recording_open(&r->recording, file, deletes ? OW_TO_DELETE : OW_TO_READ, error));
    if (r->backup)
        return ow_recording_back_up(&r->recording, r->backup, error);
    if (deletes)
        return delete_matches(r, error);
    if (!r->name && !r->exporting && !r->draw && !timed && !r->with_map)
        return list(r, error);
    OW_TRY(choose_match(r, error));
    if (r->exporting)
        return export_events(r, error);
    OW_TRY(place_units(r, error));
    if (r->draw)
        return draw_positions(&r->out, &r->positions, r->time, &r->maps, &r->settings, error);
    write_positions(&r->out, &r->positions, r->json, r->with_map);
    return OW_OK;
}

static bool read_time(const flag *self, const char *text)
{
    return read_count(&(flag){.into = self->into, .most = OW_MAX_WALK_NUMBER}, text);
}

int run_replay(int argc, char **argv)
{
    command c = {.usage = "replay FILE",
                 .about =
                     "Lists a recording's matches, or says where each unit of one is, in cells.",
                 .least_words = 1,
                 .most_words = 1};
    replay r = {.time = NO_TIME, .recording = OW_CLOSED_RECORDING};
    add_flag(&c,
             (flag){"match", "NAME", "needed if there are several", read_text, (void *)&r.name});
    add_flag(&c,
             (flag){"at", "TIME", "on the game's clock; otherwise at the end", read_time, &r.time});
    add_flag(&c, (flag){"json", NULL, "print JSON", read_switch, &r.json});
    add_flag(&c, (flag){"with-map", NULL, "also say which map each unit is on", read_switch,
                        &r.with_map});
    add_flag(&c, (flag){"draw", NULL, "draw the units, each as @", read_switch, &r.draw});
    add_flag(&c, MAPS_FLAG("to draw them on; may be repeated", &r.maps));
    add_flag(&c, SET_FLAG(&r.settings));
    add_flag(&c, (flag){"export", NULL, "print each event as a line of JSON", read_switch,
                        &r.exporting});
    add_flag(&c, (flag){"delete", NULL, "delete the match", read_switch, &r.deleting});
    add_flag(&c, (flag){"delete-older-than", "DAYS", "delete those with nothing added for so long",
                        read_days, &r.older_than});
    add_flag(&c, (flag){"backup", "COPY", "write a copy of the whole file", read_text,
                        (void *)&r.backup});
    add_flag(&c, (flag){"restore", "COPY", "put a copy in the file's place, and keep the file",
                        read_text, (void *)&r.restore});

    ow_error error;
    ow_status status = parse_command(&c, argc, argv, &error);
    if (status == OW_OK)
        status = act(&r, c.words[0], &error);
    if (status == OW_OK)
        status = print_buffer(&r.out, &error);
    ow_recording_close(&r.recording);
    ow_arena_free(&r.kept);
    ow_arena_free(&r.page_arena);
    ow_buffer_free(&r.out);
    free(r.positions.items);
    free((void *)r.maps.items);
    free((void *)r.settings.items);
    return exit_code(status, &error, true);
}
