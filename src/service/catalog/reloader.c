/* Decides which map files to load, and publishes each to the catalogue as its load ends.
 *
 * A file may be caught half written, and the first half of a CSV file is a good map too. So a
 * change must look the same on two polls before the file is loaded, and still be so afterwards, and
 * no process may have the file open for writing. */
#include "service/catalog/reloader.h"

#include "platform/file.h"
#include "service/catalog/exports.h"
#include "service/catalog/refusals.h"
#include "service/catalog/report.h"

#include <stdlib.h>
#include <string.h>

struct ow_reloader {
    ow_catalog *catalog;
    ow_reloader_options options;
    ow_listing listing;
    ow_loader loader;
    bool started;

    size_t reading;         /* sources that may name images, and are not yet read */
    bool references_stale;  /* one has been read since the references were listed */
    size_t gone, broken;    /* sources */
    size_t begun, finished; /* loads, since the loader was last idle */
    size_t unpublished;     /* reloads that are in no edition yet */
    bool moved_a_map;       /* one of those was for a change to a world */
    ow_buffer withdrawn;    /* for the log, once an edition has made it true */
    bool owes_notice;       /* that all is done which SIGHUP asked for */
    ow_error trouble;       /* with the last listing */
    uint64_t reported;      /* the listing's stamp in the catalogue's report */
    bool saw_new_change;    /* in the last poll */
};

#define LOG(reloader, level, ...) \
    ow_log_print((reloader)->options.load.log, OW_LOG_##level, __VA_ARGS__)

static void clear_failure(ow_reloader *reloader, ow_source *s)
{
    reloader->broken -= s->failed.error.status != OW_OK;
    ow_load_result_free(&s->failed);
}

static uint64_t end_of_grace(const ow_reloader *reloader)
{
    return ow_now_ns() + reloader->options.grace_ms * OW_NS_PER_MS;
}

/* Swaps the loaded maps for those that the source served, and for their namesakes from files that
 * have gone. So a map that moves to another file is never missing. */
static ow_status replace_entries(ow_reloader *reloader, ow_source *s)
{
    ow_load_result *next = &s->load.result;
    ow_source **sources = reloader->listing.sources.items;
    size_t searched = reloader->gone ? reloader->listing.sources.count : 0;
    OW_ARRAY(ow_entry *) old = {0};
    bool room = true;
    for (size_t i = 0; i < s->served.entries.count; i++)
        room &= OW_PUSH(&old, s->served.entries.items[i]);
    for (size_t i = 0; i < searched; i++) {
        for (size_t j = 0; sources[i]->gone && j < sources[i]->served.entries.count; j++) {
            ow_entry *entry = sources[i]->served.entries.items[j];
            if (ow_entries_find(next->entries.items, next->entries.count, entry->name))
                room &= OW_PUSH(&old, entry);
        }
    }
    ow_entries_sort(old.items, old.count);
    ow_status status =
        room ? ow_catalog_replace(reloader->catalog, old.items, old.count, next->entries.items,
                                  next->entries.count, end_of_grace(reloader), &next->error)
             : OW_FAIL_MEMORY(&next->error);
    free((void *)old.items);
    for (size_t i = 0; status == OW_OK && i < searched; i++) {
        if (sources[i]->gone)
            ow_load_result_cede(&sources[i]->served, next);
    }
    return status;
}

/* Puts what was loaded in the catalogue, or keeps it as the source's failure. */
static ow_status adopt(ow_reloader *reloader, ow_source *s)
{
    assert(!s->gone && !s->loading);
    ow_load_result *next = &s->load.result;
    ow_status status =
        next->error.status == OW_OK ? replace_entries(reloader, s) : next->error.status;
    ow_load_result *slot = status == OW_OK ? &s->served : &s->failed;
    clear_failure(reloader, s);
    ow_load_result_free(slot);
    *slot = *next;
    *next = (ow_load_result){0};
    reloader->broken += status != OW_OK;
    while (s->failed.entries.count)
        ow_entry_release(s->failed.entries.items[--s->failed.entries.count]);
    return status;
}

static void warn_of_link(void *reloader, const char *map, const char *line)
{
    LOG((ow_reloader *)reloader, WARNING, "%s: %s", ow_quote(map).text, line);
}

static void publish_report(ow_reloader *reloader)
{
    uint64_t stamp = ow_listing_stamp(&reloader->listing, &reloader->trouble);
    if (stamp == reloader->reported)
        return;
    ow_buffer report = {0};
    ow_write_file_report(&report, &reloader->listing, &reloader->trouble);
    if (report.failed) {
        ow_buffer_free(&report);
        return;
    }
    ow_catalog_set_report(reloader->catalog, report);
    reloader->reported = stamp;
}

static ow_status publish_edition(ow_reloader *reloader, const ow_budget *budget, ow_error *error)
{
    ow_atlas_options options = {.warn = warn_of_link, .context = reloader, .budget = budget};
    OW_TRY(ow_catalog_publish(reloader->catalog, &options, error));
    publish_report(reloader);
    return OW_OK;
}

static void reload(ow_reloader *reloader, ow_source *s)
{
    bool may_move = ow_load_result_world_changed(&s->served);
    if (adopt(reloader, s) == OW_OK) {
        reloader->moved_a_map |= may_move;
        reloader->unpublished++;
        return;
    }
    ow_counter_add(&reloader->options.metrics->failed_reloads, 1);
    LOG(reloader, ERROR, "%s: %s",
        s->served.entries.count ? "still serving the old map" : "not serving",
        s->failed.error.message);
}

/* Stops serving the files that are leaving, but for those whose names another may take over. */
static void withdraw_leaving(ow_reloader *reloader)
{
    for (size_t i = 0; i < reloader->listing.sources.count; i++) {
        ow_source *s = reloader->listing.sources.items[i];
        size_t count = s->served.entries.count;
        if (!s->leaving || (count && ow_source_has_successor(&reloader->listing, s)) ||
            ow_catalog_replace(reloader->catalog, s->served.entries.items, count, NULL, 0,
                               end_of_grace(reloader), NULL) != OW_OK)
            continue;
        if (count)
            ow_buffer_print(&reloader->withdrawn, "%sno longer serving %s",
                            reloader->withdrawn.count ? "\n" : "", ow_quote(s->file.file).text);
        clear_failure(reloader, s);
        ow_load_result_free(&s->served);
    }
    ow_listing_prune(&reloader->listing);
}

/* True if `file`, which the source needs, is open for writing. The source is then still due. */
static bool waits_for_writer(ow_reloader *reloader, ow_source *s, const char *file)
{
    if (!ow_file_has_writer(file))
        return false;
    if (!s->has_writer)
        LOG(reloader, WARNING, "%s is open for writing, and will be loaded once it is closed",
            ow_quote(file).text);
    s->has_writer = s->due = true;
    return true;
}

static void begin_load(ow_reloader *reloader, ow_source *s)
{
    s->due = false;
    if (ow_source_is_part(&reloader->listing, s) || waits_for_writer(reloader, s, s->file.file))
        return;
    s->load = (ow_load){.file = &s->file,
                        .size = reloader->started ? ow_file_size(s->file.file) : 0,
                        .stage = OW_STAGE_READ};
    ow_load_result_follow(&s->load.result, &s->served);
    s->loading = true;
    s->hurried = s->is_outdated = false;
    s->pending = 0;
    if (ow_loader_is_idle(&reloader->loader))
        reloader->begun = reloader->finished = 0;
    reloader->begun++;
    reloader->reading += !ow_source_may_be_part(s);
    ow_loader_submit(&reloader->loader, &s->load);
}

/* An image or an LDtk level that is not yet a map waits until the other files have been read, and
 * it is known whether one of them names it. */
static void begin_due(ow_reloader *reloader, bool parts)
{
    if (parts && reloader->references_stale && !reloader->reading)
        reloader->references_stale = !ow_listing_update_references(&reloader->listing);
    bool all_known = !reloader->reading && !reloader->references_stale;
    for (size_t i = 0; i < reloader->listing.sources.count; i++) {
        ow_source *s = reloader->listing.sources.items[i];
        if (s->due && !s->loading && ow_source_may_be_part(s) == parts &&
            (!parts || all_known || s->served.entries.count))
            begin_load(reloader, s);
    }
}

/* Whether what was read is whole, and is still what the files hold. Writers are looked for first,
 * so that one which closes in between is caught by its stamp. */
static bool is_current(ow_reloader *reloader, ow_source *s)
{
    const ow_load_result *result = &s->load.result;
    for (size_t i = 0; s->load.stage == OW_STAGE_READ && i < result->watched.count; i++) {
        if (waits_for_writer(reloader, s, result->watched.items[i].file))
            return false;
    }
    s->has_writer = false;
    /* The start must end, however often a file is saved. The first poll will see the change. */
    if (!reloader->started && s->load.stage == OW_STAGE_INDEX)
        return true;
    return !ow_load_result_changes(result);
}

static void end_stage(ow_reloader *reloader, ow_source *s)
{
    ow_load *load = &s->load;
    s->loading = false;
    if (load->stage == OW_STAGE_READ && !ow_source_may_be_part(s))
        reloader->reading--;
    reloader->references_stale |= load->stage == OW_STAGE_READ && load->result.references.count;
    if (load->cancelled || !is_current(reloader, s)) {
        ow_load_result_free(&load->result);
        reloader->begun--;
        bool again = !s->due && !s->gone && (s->hurried || !reloader->started);
        if (again)
            begin_load(reloader, s);
        return;
    }
    if (load->stage == OW_STAGE_READ)
        ow_load_result_reuse(&load->result, &s->served);
    if (ow_load_result_needs_index(&load->result)) {
        s->loading = true;
        load->stage = OW_STAGE_INDEX;
        ow_loader_submit(&reloader->loader, load);
        return;
    }
    reloader->finished++;
    if (load->result.error.status == OW_OK && load->result.report.count)
        LOG(reloader, INFO, "[%zu/%zu] %s", reloader->finished, reloader->begun,
            ow_buffer_text(&load->result.report));
    if (load->result.error.status == OW_OK && load->result.warnings.count)
        LOG(reloader, WARNING, "%s", ow_buffer_text(&load->result.warnings));
    if (reloader->started)
        reload(reloader, s);
}

/* True if a stage of some load had ended. */
static bool collect_loads(ow_reloader *reloader)
{
    bool any = false;
    for (ow_load *load; (load = ow_loader_next(&reloader->loader)); any = true) {
        size_t was_reading = reloader->reading;
        end_stage(reloader, OW_ITEM(load, ow_source, load));
        if (was_reading && !reloader->reading)
            begin_due(reloader, true);
    }
    return any;
}

/* Whether a change is the same as at the last poll. */
static bool has_settled(ow_reloader *reloader, ow_source *s, uint64_t change, bool at_once)
{
    bool settled = change && (at_once || change == s->pending);
    reloader->saw_new_change |= change && !settled;
    s->pending = change;
    return settled;
}

/* Notes which sources have gone. True if a map is newly leaving, since its name is then free for a
 * file that failed. */
static bool note_departures(ow_reloader *reloader, bool at_once)
{
    bool any = false;
    reloader->gone = 0;
    for (size_t i = 0; i < reloader->listing.sources.count; i++) {
        ow_source *s = reloader->listing.sources.items[i];
        bool served = s->served.entries.count, was_leaving = s->leaving;
        s->gone = s->presence == OW_ABSENT ||
                  (s->presence == OW_PRESENT && served && ow_source_is_part(&reloader->listing, s));
        s->leaving = s->gone && has_settled(reloader, s, OW_MISSING_STAMP, at_once);
        any |= served && s->leaving && !was_leaving;
        reloader->gone += s->gone;
        if (s->gone && s->loading)
            ow_loader_cancel(&reloader->loader, &s->load);
    }
    return any;
}

/* `retry` also makes due what failed before. */
static void note_change(ow_reloader *reloader, ow_source *s, bool at_once, bool retry)
{
    s->due = false;
    if (s->gone || s->presence != OW_PRESENT)
        return;
    if (s->loading) {
        s->hurried |= at_once;
        if (s->load.stage == OW_STAGE_INDEX && ow_load_result_changes(&s->load.result))
            ow_loader_cancel(&reloader->loader, &s->load);
        return;
    }
    const ow_load_result *latest = ow_source_latest(s);
    uint64_t change =
        latest->watched.count ? ow_load_result_changes(latest) : ow_file_stamp(s->file.file);
    s->due = has_settled(reloader, s, change, at_once) ||
             (s->is_outdated && latest->watched.count) || (retry && s->failed.watched.count);
}

static void note_changes(ow_reloader *reloader, bool at_once)
{
    ow_listing_find_exports(&reloader->listing, &reloader->options.load);
    reloader->references_stale = !ow_listing_update_references(&reloader->listing);
    bool names_freed = note_departures(reloader, at_once);
    for (size_t i = 0; i < reloader->listing.sources.count; i++)
        note_change(reloader, reloader->listing.sources.items[i], at_once, at_once || names_freed);
    if (names_freed)
        reloader->references_stale = !ow_listing_update_references(&reloader->listing);
}

void ow_reloader_resume(ow_reloader *reloader)
{
    begin_due(reloader, false);
    begin_due(reloader, true);
}

bool ow_reloader_poll(ow_reloader *reloader, bool at_once)
{
    const ow_reloader_options *options = &reloader->options;
    ow_error error;
    if (ow_listing_update(&reloader->listing, options->paths, options->path_count, false, &error) !=
            OW_OK &&
        (at_once || strcmp(error.message, reloader->trouble.message) != 0))
        LOG(reloader, ERROR, "still serving the old maps: %s", error.message);
    reloader->trouble = error;
    reloader->owes_notice |= at_once;
    reloader->saw_new_change = false;
    note_changes(reloader, at_once);
    ow_reloader_resume(reloader);
    return reloader->saw_new_change;
}

/* Maps at their old and new places in a world would be joined wrongly, so none is published until
 * all that read the world's file have read it again. */
static bool awaits_a_world(const ow_reloader *reloader)
{
    for (size_t i = 0; reloader->moved_a_map && i < reloader->listing.sources.count; i++) {
        const ow_source *s = reloader->listing.sources.items[i];
        if (!s->gone && !s->has_writer && (s->loading || s->due || s->pending) &&
            ow_load_result_world_changed(ow_source_latest(s)))
            return true;
    }
    return false;
}

bool ow_reloader_publish(ow_reloader *reloader, const ow_budget *budget)
{
    bool any = collect_loads(reloader), idle = ow_loader_is_idle(&reloader->loader);
    if (reloader->gone)
        withdraw_leaving(reloader);
    if (awaits_a_world(reloader))
        return false;
    ow_error error;
    if (publish_edition(reloader, budget, &error) != OW_OK) {
        if (error.status != OW_INTERRUPTED)
            LOG(reloader, ERROR, "still serving the old maps: %s", error.message);
        return false;
    }
    ow_counter_add(&reloader->options.metrics->reloads, reloader->unpublished);
    reloader->unpublished = 0;
    reloader->moved_a_map = false;
    if (reloader->withdrawn.count)
        LOG(reloader, INFO, "%s", ow_buffer_text(&reloader->withdrawn));
    ow_buffer_free(&reloader->withdrawn);
    bool expired =
        ow_catalog_expire(reloader->catalog, ow_now_ns(), reloader->options.retired_bytes);
    ow_counter_set(&reloader->options.metrics->broken_files,
                   reloader->broken + (reloader->trouble.status != OW_OK));
    if (idle && reloader->owes_notice) {
        LOG(reloader, INFO, "looked for changed maps");
        reloader->owes_notice = false;
    }
    return expired || (any && idle);
}

void ow_reloader_wait(ow_reloader *reloader, uint64_t until_ns)
{
    ow_loader_wait(&reloader->loader, until_ns);
}

void ow_reloader_wake(ow_reloader *reloader)
{
    ow_loader_wake(&reloader->loader);
}

bool ow_reloader_is_loading(const ow_reloader *reloader)
{
    return reloader && reloader->loader.running_count;
}

/* In order of file and not as the loads end, so that every start gives the same errors. */
static void adopt_first(ow_reloader *reloader, bool parts, ow_status *first_fault)
{
    for (size_t i = 0; i < reloader->listing.sources.count; i++) {
        ow_source *s = reloader->listing.sources.items[i];
        if (ow_source_may_be_part(s) != parts || adopt(reloader, s) == OW_OK)
            continue;
        LOG(reloader, ERROR, "%s", s->failed.error.message);
        *first_fault = *first_fault == OW_OK ? s->failed.error.status : *first_fault;
    }
}

static void suggest_settings(ow_reloader *reloader)
{
    ow_buffer readings = {0};
    ow_write_suggested_settings(&readings, &reloader->listing);
    if (readings.count)
        LOG(reloader, ERROR,
            "these entries answer for the refused maps, in the folder's " OW_SETTINGS_FILE
            "; then check the walls with \"octway map show\"%s",
            ow_buffer_text(&readings));
    ow_buffer_free(&readings);
}

ow_status ow_reloader_create(ow_catalog *catalog, const ow_reloader_options *options,
                             ow_reloader **made, ow_error *error)
{
    ow_reloader *reloader = *made = calloc(1, sizeof *reloader);
    if (!reloader)
        return OW_FAIL_MEMORY(error);
    reloader->catalog = catalog;
    reloader->options = *options;
    ow_loader_init(&reloader->loader, &reloader->options.load, options->threads);
    OW_TRY(ow_listing_update(&reloader->listing, options->paths, options->path_count, true, error));
    note_changes(reloader, true);
    ow_reloader_resume(reloader);
    while (!ow_loader_is_idle(&reloader->loader)) {
        if (!collect_loads(reloader))
            ow_loader_wait(&reloader->loader, UINT64_MAX);
    }
    ow_status first_fault = OW_OK;
    adopt_first(reloader, false, &first_fault);
    adopt_first(reloader, true, &first_fault);
    suggest_settings(reloader);
    if (first_fault != OW_OK && !options->keep_going)
        return OW_FAIL(error, first_fault, "refused %zu map file%s; --keep-going serves the rest",
                       reloader->broken, reloader->broken > 1 ? "s" : "");
    OW_TRY(publish_edition(reloader, NULL, error));
    if (options->metrics)
        ow_counter_set(&options->metrics->broken_files, reloader->broken);
    reloader->started = reloader->loader.has_spare_place = true;

    ow_edition *edition = ow_catalog_edition(catalog);
    if (!edition->entries.count)
        LOG(reloader, WARNING, "no map was found");
    ow_edition_release(edition);
    return OW_OK;
}

void ow_reloader_destroy(ow_reloader *reloader)
{
    if (!reloader)
        return;
    ow_loader_close(&reloader->loader);
    ow_listing_free(&reloader->listing);
    ow_buffer_free(&reloader->withdrawn);
    free(reloader);
}
