/* Loading one map file for a server, and noting the state of every file that the loader opens. */
#include "service/catalog/source.h"

#include "base/ascii.h"
#include "base/error.h"
#include "base/utf8.h"
#include "platform/clock.h"
#include "platform/file.h"

#include <octway/load.h>

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <xxhash.h>

typedef struct reader {
    const ow_map_file *source;

    ow_load_result *result;
    ow_buffer notes;
    uint64_t began_ns;
} reader;

/* The inode shows an editor's rename and a ConfigMap's swap, even where the times do not. Bit 1 is
 * set so that a stamp is never 0 or OW_MISSING_STAMP. */
uint64_t ow_file_stamp(const char *file)
{
    struct stat s;
    if (stat(file, &s))
        return OW_MISSING_STAMP;
    const int64_t facts[] = {(int64_t)s.st_dev, (int64_t)s.st_ino, s.st_size,
                             s.st_mtim.tv_sec,  s.st_mtim.tv_nsec, s.st_ctim.tv_sec,
                             s.st_ctim.tv_nsec};
    return XXH3_64bits(facts, sizeof facts) | 2;
}

uint64_t ow_file_identity(const char *file)
{
    char *real = realpath(file, NULL);
    uint64_t identity = real ? XXH3_64bits(real, strlen(real)) : 0;
    free(real);
    return identity;
}

uint64_t ow_load_result_changes(const ow_load_result *result)
{
    uint64_t changes = 0;
    for (size_t i = 0; i < result->watched.count; i++) {
        uint64_t stamp = ow_file_stamp(result->watched.items[i].file);
        changes += stamp == result->watched.items[i].stamp ? 0 : stamp;
    }
    return changes;
}

bool ow_load_result_world_changed(const ow_load_result *result)
{
    for (size_t i = 0; i < result->watched.count; i++) {
        const ow_watched *watched = &result->watched.items[i];
        if (ow_same_name(ow_file_extension(watched->file), ".world") &&
            ow_file_stamp(watched->file) != watched->stamp)
            return true;
    }
    return false;
}

static void watch(void *context, const char *file)
{
    ow_load_result *result = context;
    ow_watched watched = {ow_arena_text(&result->text, file), ow_file_stamp(file)};
    result->text.failed |= !watched.file || !OW_PUSH(&result->watched, watched);
}

static void on_reference(void *context, const char *file, bool read)
{
    ow_load_result *result = ((reader *)context)->result;
    if (read)
        watch(result, file);
    const char *kept = ow_arena_text(&result->text, file);
    result->text.failed |= !kept || !OW_PUSH(&result->references, kept);
}

static void on_note(void *context, const char *line)
{
    reader *r = context;
    ow_buffer *warnings = &r->result->warnings;
    if (strncmp(line, OW_WARNING, strlen(OW_WARNING)) != 0)
        ow_buffer_print(&r->notes, "\n  %s", line);
    else
        ow_buffer_print(warnings, "%s%s: %s", warnings->count ? "\n" : "",
                        ow_quote(r->source->file).text, line + strlen(OW_WARNING));
}

static void on_hint(void *context, const char *settings)
{
    ow_load_result *result = ((reader *)context)->result;
    const char *kept = ow_arena_text(&result->text, settings);
    result->text.failed |= !kept || !OW_PUSH(&result->hints, kept);
}

void ow_load_result_reuse(ow_load_result *result, const ow_load_result *before)
{
    if (!ow_load_result_needs_index(result) || !before->entries.count ||
        strcmp(before->index_settings, result->index_settings) != 0)
        return;
    size_t kept = 0;
    for (size_t i = 0; i < result->entries.count; i++) {
        ow_new_map read = result->new_maps.items[i];
        ow_entry *old =
            ow_entries_find(before->entries.items, before->entries.count, read.entry->name);
        if (old && !strcmp(old->revision.text, read.entry->revision.text)) {
            result->entries.items[i] = ow_entry_retain(old);
            ow_entry_release(read.entry);
        } else {
            result->entries.items[i] = read.entry;
            result->new_maps.items[kept++] = read;
        }
    }
    result->new_maps.count = kept;
    ow_entries_sort(result->entries.items, result->entries.count);
}

static void report_map(ow_buffer *report, const ow_new_map *made)
{
    static const char *const methods[] = {"no index, as there are too many:", "landmarks on",
                                          "hub labels on"};
    const ow_entry *entry = made->entry;
    const ow_map_data *data = ow_map_contents(entry->map);
    ow_buffer_print(report, "%s%s: %u x %u, %u blocked, from %s%s", report->count ? "\n" : "",
                    ow_quote(entry->name).text, data->width, data->height,
                    ow_map_blocked_cells(entry->map), ow_quote(entry->file).text, made->notes);
    for (size_t i = 0; entry->index && i < ow_index_agent_count(entry->index); i++) {
        ow_index_facts facts = ow_index_describe(entry->index, i);
        ow_buffer_print(report, "\n  agent %zu: %s %u nodes, %s, %.1f MB", i, methods[facts.method],
                        facts.nodes,
                        facts.has_cell_landmarks ? "landmarks for each cell"
                                                 : "no cell landmarks of its own",
                        (double)facts.bytes / 1e6);
    }
    ow_buffer_print(report, "\n  ready in %.2f s, as %s", (double)made->spent_ns / 1e9,
                    ow_map_hash(entry->map));
}

bool ow_load_result_needs_index(const ow_load_result *result)
{
    return result->error.status == OW_OK && result->indexed < result->new_maps.count;
}

void ow_source_index(const ow_map_file *source, const ow_budget *budget, ow_load_result *result)
{
    for (; ow_load_result_needs_index(result); result->indexed++) {
        ow_new_map *made = &result->new_maps.items[result->indexed];
        uint64_t began_ns = ow_now_ns();
        ow_error why;
        ow_status status = ow_settings_build_index(&result->settings, made->entry->map, budget,
                                                   &made->entry->index, &why);
        if (status == OW_INTERRUPTED)
            return;
        if (status != OW_OK) {
            status = status == OW_NO_MEMORY ? status : OW_OPTION;
            if (made->entry->level)
                ow_error_prefix(&why, "level %s: ", made->entry->level);
            ow_error_set(&result->error, status, "%s: %s: %s", ow_quote(source->file).text,
                         ow_status_name(status), why.message);
            return;
        }
        made->spent_ns += ow_now_ns() - began_ns;
        report_map(&result->report, made);
    }
}

static ow_status take_map(void *context, const char *level, ow_map *map, ow_error *error)
{
    reader *r = context;
    ow_load_result *result = r->result;
    if (!ow_utf8_is_valid(r->source->name)) {
        ow_map_release(map);
        return OW_FAIL(error, OW_INVALID, "a map's name must be UTF-8\n  try renaming the file");
    }
    ow_buffer name = {0};
    ow_buffer_print(&name, "%s%s%s", r->source->name, level ? "/" : "",
                    level ? ow_quote(level).text : "");
    ow_new_map read = {ow_entry_create(ow_buffer_text(&name), r->source->file, map),
                       ow_arena_text(&result->text, ow_buffer_text(&r->notes)),
                       ow_now_ns() - r->began_ns};
    bool added = read.entry && read.notes && !name.failed && OW_PUSH(&result->new_maps, read) &&
                 OW_PUSH(&result->entries, read.entry);
    ow_buffer_free(&name);
    if (!added) {
        ow_entry_release(read.entry);
        return OW_FAIL_MEMORY(error);
    }
    read.entry->root_length = r->source->root_length;
    read.entry->level = level ? read.entry->name + strlen(r->source->name) + 1 : NULL;
    r->notes.count = 0;
    r->began_ns = ow_now_ns();
    return OW_OK;
}

static ow_status read_maps(reader *r, const ow_source_options *options, ow_error *error)
{
    ow_load_result *result = r->result;
    watch(result, r->source->file);
    result->settings.opening = watch;
    result->settings.context = result;
    OW_TRY(ow_settings_gather(&result->settings, r->source, options->settings,
                              options->setting_count, error));
    const char *skip = ow_settings_value(&result->settings, "skip=", "no");
    if (ow_same_name(skip, "yes"))
        return OW_OK;
    if (!ow_same_name(skip, "no"))
        return OW_FAIL(error, OW_OPTION, "%s: option: skip=%s: expected yes or no",
                       ow_quote(r->source->file).text, ow_quote(skip).text);
    ow_buffer_print(&r->notes, "%s %s", ow_settings_value(&result->settings, "index=", ""),
                    ow_settings_value(&result->settings, "label_budget=", ""));
    result->index_settings = ow_arena_text(&result->text, ow_buffer_text(&r->notes));
    r->notes.count = 0;
    if (!result->index_settings)
        return OW_FAIL_MEMORY(error);

    ow_load_options load = {result->settings.list.items,
                            result->settings.list.count,
                            on_note,
                            on_reference,
                            r,
                            .hint = on_hint,
                            .was_found = r->source->in_folder && !result->was_map,
                            .last_world = result->last_world};
    ow_status status = ow_map_load_all(r->source->file, &load, take_map, r, error);
    if (status != OW_NOT_A_MAP || !load.was_found)
        return status == OW_OK && result->text.failed ? OW_FAIL_MEMORY(error) : status;
    ow_buffer_print(&result->report, "skipped %.*s", (int)strcspn(error->message, "\n"),
                    error->message);
    return OW_OK;
}

ow_status ow_entry_draw_art(const ow_entry *entry, const ow_source_options *options,
                            const ow_budget *budget, ow_art *art, ow_map **map, ow_error *error)
{
    ow_settings settings = {0};
    ow_buffer level = {0};
    ow_status status =
        ow_settings_gather(&settings, &(ow_map_file){entry->file, entry->name, entry->root_length},
                           options->settings, options->setting_count, error);
    if (entry->level) {
        ow_buffer_print(&level, "level=");
        ow_write_option_item(&level, entry->level);
        if (!OW_PUSH(&settings.list, ow_buffer_text(&level)) || level.failed)
            status = OW_FAIL_MEMORY(error);
    }
    ow_load_options load = {settings.list.items, settings.list.count};
    if (status == OW_OK)
        status = ow_map_load_job(&(ow_load_job){entry->file, &load, art, budget}, map, error);
    ow_buffer_free(&level);
    ow_settings_free(&settings);
    return status;
}

void ow_load_result_follow(ow_load_result *result, const ow_load_result *before)
{
    result->was_map = before->entries.count;
    const char *world =
        result->was_map ? ow_map_contents(before->entries.items[0]->map)->placement.world : NULL;
    result->last_world = world ? ow_arena_text(&result->text, world) : NULL;
}

void ow_source_read(const ow_map_file *source, const ow_source_options *options,
                    ow_load_result *result)
{
    reader r = {source, result, .began_ns = ow_now_ns()};
    result->error.status = read_maps(&r, options, &result->error);
    ow_entries_sort(result->entries.items, result->entries.count);
    ow_buffer_free(&r.notes);
}

void ow_load_result_cede(ow_load_result *result, const ow_load_result *successor)
{
    size_t kept = 0;
    for (size_t i = 0; i < result->entries.count; i++) {
        ow_entry *entry = result->entries.items[i];
        if (ow_entries_find(successor->entries.items, successor->entries.count, entry->name))
            ow_entry_release(entry);
        else
            result->entries.items[kept++] = entry;
    }
    if (kept < result->entries.count)
        result->watched.items[0].stamp = 0;
    result->entries.count = kept;
}

void ow_load_result_free(ow_load_result *result)
{
    for (size_t i = 0; i < result->entries.count; i++)
        ow_entry_release(result->entries.items[i]);
    free((void *)result->entries.items);
    free(result->watched.items);
    free((void *)result->references.items);
    free((void *)result->hints.items);
    free(result->new_maps.items);
    ow_settings_free(&result->settings);
    ow_buffer_free(&result->report);
    ow_buffer_free(&result->warnings);
    ow_arena_free(&result->text);
    *result = (ow_load_result){0};
}
