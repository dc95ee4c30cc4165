#include "cli/stock.h"

#include "base/clock.h"
#include "formats/folder.h"
#include "service/settings.h"

#include <pthread.h>
#include <stdlib.h>

typedef struct loaded {
    ow_entry *entry; /* NULL if the file was skipped, or failed */
    ow_error error;
} loaded;

typedef struct stocking {
    ow_map_files files;
    const word_list *given;
    loaded *results;
    atomic_size_t next, finished;
    atomic_bool failed;
} stocking;

static void describe_index(ow_buffer *notes, const ow_index *index, uint64_t took_ns)
{
    static const char *const methods[] = {"no index, as there are too many", "landmarks on",
                                          "hub labels on"};
    for (size_t i = 0; index && i < ow_index_agent_count(index); i++) {
        ow_index_facts facts = ow_index_describe(index, i);
        ow_buffer_print(notes, "  agent %zu: %s %u nodes, %.1f MB\n", i, methods[facts.method],
                        facts.nodes, (double)facts.bytes / 1e6);
    }
    ow_buffer_print(notes, "  ready in %.2f s", (double)took_ns / 1e9);
}

static ow_status load_entry(const ow_map_file *source, ow_settings *settings, ow_buffer *notes,
                            ow_entry **entry, ow_error *error)
{
    uint64_t began_ns = ow_now_ns();
    ow_map *map = NULL;
    OW_TRY(load_map(source->file, settings, notes, &map, error));
    *entry = ow_entry_create(source->name, source->file, map);
    ow_status status = *entry ? ow_settings_build_index(settings, map, &(*entry)->index, error)
                              : OW_FAIL_MEMORY(error);
    if (status != OW_OK) {
        ow_error_prefix(error, "%s: %s: ", ow_quote(source->file).text,
                        ow_status_name(status == OW_NO_MEMORY ? status : OW_OPTION));
        return status;
    }
    describe_index(notes, (*entry)->index, ow_now_ns() - began_ns);
    return OW_OK;
}

static void load_one(stocking *s, const ow_map_file *source, loaded *result)
{
    ow_settings settings = {0};
    ow_buffer notes = {0};
    ow_status status =
        ow_settings_gather(&settings, source, s->given->items, s->given->count, &result->error);
    if (status == OW_OK)
        status = load_entry(source, &settings, &notes, &result->entry, &result->error);

    size_t finished = atomic_fetch_add(&s->finished, 1) + 1, count = s->files.found.count;
    if (status == OW_OK) {
        const ow_map *map = result->entry->map;
        log_line("[%zu/%zu] %s: %u x %u, %u blocked, from %s\n%s", finished, count,
                 ow_quote(source->name).text, ow_map_contents(map)->width,
                 ow_map_contents(map)->height, ow_map_blocked_cells(map),
                 ow_quote(source->file).text, ow_buffer_text(&notes));
    } else if (status == OW_NOT_A_MAP && source->in_folder) {
        log_line("[%zu/%zu] skipped %s", finished, count, result->error.message);
        status = OW_OK;
    } else {
        atomic_store(&s->failed, true);
    }
    result->error.status = status;
    ow_buffer_free(&notes);
    ow_settings_free(&settings);
}

static void *load_until_done(void *context)
{
    stocking *s = context;
    for (size_t i;
         !atomic_load(&s->failed) && (i = atomic_fetch_add(&s->next, 1)) < s->files.found.count;)
        load_one(s, &s->files.found.items[i], &s->results[i]);
    return NULL;
}

/* This thread works too, so it does no harm if no other can be started. */
static void load_side_by_side(stocking *s, size_t threads)
{
    pthread_t helpers[64];
    size_t started = 0;
    threads = OW_MIN(OW_MIN(threads, s->files.found.count), OW_COUNT(helpers));
    while (started + 1 < threads && !pthread_create(&helpers[started], NULL, load_until_done, s))
        started++;
    load_until_done(s);
    while (started)
        pthread_join(helpers[--started], NULL);
}

/* In the order of the files, so that the same error is reported every time. */
static ow_status shelve_all(stocking *s, ow_catalog *catalog, ow_error *error)
{
    ow_status status = OW_OK;
    size_t maps = 0;
    for (loaded *result = s->results; result < s->results + s->files.found.count; result++) {
        if (status == OW_OK && result->error.status != OW_OK)
            status = (*error = result->error).status;
        else if (status == OW_OK && result->entry)
            status = ow_catalog_add(catalog, result->entry, error);
        maps += result->entry != NULL;
        ow_entry_release(result->entry);
    }
    if (status == OW_OK && !maps)
        log_line("warning: no map was found");
    return status;
}

ow_status stock_catalog(ow_catalog *catalog, char **paths, size_t path_count,
                        const word_list *settings, size_t threads, ow_error *error)
{
    stocking s = {.given = settings};
    ow_status status = OW_OK;
    for (size_t i = 0; i < path_count && status == OW_OK; i++)
        status = ow_map_files_add(&s.files, paths[i], error);
    s.results = calloc(s.files.found.count + 1, sizeof *s.results);
    if (status == OW_OK && s.results) {
        load_side_by_side(&s, threads);
        status = shelve_all(&s, catalog, error);
    } else if (status == OW_OK) {
        status = OW_FAIL_MEMORY(error);
    }
    free(s.results);
    ow_map_files_free(&s.files);
    return status;
}
