/* Loading a map file, and explaining a refusal. A reader only suggests options. Each is tried here,
 * by loading the file again, so that all that follows "try" works as it is copied. */
#include "formats/load.h"

#include "formats/readers.h"
#include "platform/file.h"

#include <string.h>

enum {
    MOST_TRIALS = 16,
    MOST_HINTS = 5,
    MOST_QUESTIONS = 3, /* that one hint answers in turn */
    MOST_HINT_BYTES = 500,
};

/* A file, and what to do with its maps. */
typedef struct load {
    ow_load_job job;
    ow_map_taker *take;
    void *taker;
    bool wants_every_level;
} load;

/* What a reader had to say of a file that it refused. */
typedef struct advice {
    ow_buffer hints, sources;
} advice;

static ow_status get_bytes(const load *l, ow_buffer *bytes, ow_error *error)
{
    if (!l->job.bytes)
        return ow_file_read(l->job.file, bytes, error);
    OW_TRY(ow_file_check_size(l->job.size, error));
    ow_buffer_append(bytes, l->job.bytes, l->job.size);
    return bytes->failed ? OW_FAIL_MEMORY(error) : OW_OK;
}

static ow_status read_maps(const load *l, advice *given, ow_error *error)
{
    ow_map_builder builder = {
        l->job.file,       l->job.options,          .error = error,
        .take = l->take,   .taker = l->taker,       .wants_every_level = l->wants_every_level,
        .art = l->job.art, .budget = l->job.budget, .is_upload = l->job.is_upload};
    ow_buffer bytes = {0};
    ow_status status = ow_options_parse(l->job.options->settings, l->job.options->setting_count,
                                        &builder.arena, &builder.options, error);
    if (status == OW_OK)
        status = get_bytes(l, &bytes, error);
    bool was_read = status == OW_OK;
    if (was_read)
        status = ow_read_any_format(&builder, &bytes);
    ow_buffer_free(&bytes);
    /* The LDtk reader finishes its own levels, and leaves no cells. */
    if (status == OW_OK && builder.cells)
        status = ow_map_builder_finish(&builder);
    if (status != OW_OK && status != OW_NO_MEMORY && was_read && l->job.options->was_found &&
        !builder.is_plainly_map) {
        status = OW_NOT_A_MAP;
        builder.hints.count = builder.sources.count = 0;
    }
    ow_map_builder_note_sources(&builder);
    *given = (advice){builder.hints, builder.sources};
    ow_map_builder_free(&builder);
    return status;
}

static void free_advice(advice *given)
{
    ow_buffer_free(&given->hints);
    ow_buffer_free(&given->sources);
}

/* What the maps of one trial came to. */
typedef struct outcome {
    bool has_walls;
    uint64_t digest;
} outcome;

typedef struct trials {
    const load *load;
    ow_arena arena;
    size_t made, kept;
    const char *hints[MOST_HINTS];
    uint64_t digests[MOST_HINTS];
    const char *leaves_no_walls; /* a hint that loads, but is no use to show as one */
} trials;

static ow_status judge_map(void *context, const char *level, ow_map *map, ow_error *error)
{
    (void)level, (void)error;
    outcome *seen = context;
    seen->has_walls |= ow_map_blocked_cells(map) || ow_map_barred_cells(map);
    for (const char *digit = ow_map_hash(map); *digit; digit++)
        seen->digest = seen->digest * 31 + (uint8_t)*digit;
    ow_map_release(map);
    return OW_OK;
}

static bool replaces(const char *later, const char *setting)
{
    return !strncasecmp(later, setting, strcspn(later, "=") + 1) ||
           ow_settings_are_opposites(later, setting);
}

/* The settings of `base` that the hint does not replace, and then the hint's. */
static ow_load_options with_hint(ow_arena *arena, const ow_load_options *base, const char *hint)
{
    char *words = ow_arena_text(arena, hint), *rest = NULL;
    const char **all = ow_arena_array(arena, base->setting_count + strlen(hint), sizeof *all);
    if (!words || !all)
        return *base;
    size_t count = 0;
    for (; count < base->setting_count; count++)
        all[count] = base->settings[count];
    for (char *word = strtok_r(words, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
        size_t kept = 0;
        for (size_t i = 0; i < count; i++) {
            if (!replaces(word, all[i]))
                all[kept++] = all[i];
        }
        all[kept] = word;
        count = kept + 1;
    }
    return (ow_load_options){all, count};
}

/* The settings of both, with spaces between them. */
static const char *join_hints(ow_arena *arena, const char *first, const char *second)
{
    ow_load_options earlier = with_hint(arena, &(ow_load_options){0}, first);
    ow_load_options both = with_hint(arena, &earlier, second);
    ow_buffer text = {0};
    for (size_t i = 0; i < both.setting_count; i++)
        ow_buffer_print(&text, "%s%s", i ? " " : "", both.settings[i]);
    const char *joined = ow_arena_text(arena, ow_buffer_text(&text));
    ow_buffer_free(&text);
    return joined;
}

static void keep_hint(trials *t, const char *hint, outcome seen)
{
    if (!seen.has_walls) {
        t->leaves_no_walls = t->leaves_no_walls ? t->leaves_no_walls : hint;
        return;
    }
    for (size_t i = 0; i < t->kept; i++) {
        if (t->digests[i] == seen.digest)
            return;
    }
    t->digests[t->kept] = seen.digest;
    t->hints[t->kept++] = hint;
}

/* Tries each line of `hints` after `before`. If one raises another question, it is completed by the
 * first answer to that which works. */
/* NOLINTNEXTLINE(misc-no-recursion): bounded by MOST_QUESTIONS */
static void try_hints(trials *t, const char *before, const char *hints, int questions)
{
    size_t enough = questions > 1 ? t->kept + 1 : MOST_HINTS;
    for (; *hints && t->kept < enough && t->made < MOST_TRIALS; hints = strchr(hints, '\n') + 1) {
        const char *line = ow_arena_span(&t->arena, hints, strcspn(hints, "\n"));
        const char *hint = line ? join_hints(&t->arena, before, line) : NULL;
        if (!hint || strlen(hint) > MOST_HINT_BYTES)
            continue;
        outcome seen = {0};
        ow_load_options options = with_hint(&t->arena, t->load->job.options, hint);
        if (t->arena.failed)
            return;
        load again = *t->load;
        again.job.options = &options;
        again.take = judge_map;
        again.taker = &seen;
        again.job.art = NULL;
        advice more;
        t->made++;
        ow_status status = read_maps(&again, &more, NULL);
        if (status == OW_INTERRUPTED)
            t->made = MOST_TRIALS;
        else if (status == OW_OK)
            keep_hint(t, hint, seen);
        else if (questions < MOST_QUESTIONS)
            try_hints(t, hint, ow_buffer_text(&more.hints), questions + 1);
        free_advice(&more);
    }
}

/* A shell would expand a bare *. */
static void write_hint(ow_buffer *out, const char *hint)
{
    for (size_t length = 0; *hint; hint += length + (hint[length] == ' ')) {
        length = strcspn(hint, " ");
        const char *quote = memchr(hint, '*', length) ? "'" : "";
        ow_buffer_print(out, "%s%.*s%s%s", quote, (int)length, hint, quote,
                        hint[length] ? " " : "");
    }
}

/* Appends as many of the sources as leave room for the hints. */
static void add_advice(const trials *t, const char *sources, ow_error *error)
{
    static const char more[] = "\n    and more, which \"octway map info\" lists";
    ow_buffer message = {0}, hints = {0};
    if (t->leaves_no_walls)
        ow_buffer_print(&hints, "\n  if nothing blocks, that is %s", t->leaves_no_walls);
    for (size_t i = 0; i < t->kept; i++) {
        size_t before = hints.count;
        ow_buffer_print(&hints, "\n  %s ", i ? " or" : "try");
        write_hint(&hints, t->hints[i]);
        if (strlen(error->message) + hints.count + sizeof more > sizeof error->message)
            hints.count = before;
    }
    ow_buffer_print(&message, "%s", error->message);
    for (size_t length = 0; *sources; sources += length + 1) {
        length = strcspn(sources, "\n");
        if (message.count + length + hints.count + 2 * sizeof more > sizeof error->message)
            break;
        ow_buffer_print(&message, "\n    %.*s", (int)length, sources);
    }
    ow_buffer_print(&message, "%s%s", *sources ? more : "", ow_buffer_text(&hints));
    if (!message.failed)
        ow_error_set(error, error->status, "%s", ow_buffer_text(&message));
    ow_buffer_free(&message);
    ow_buffer_free(&hints);
}

static ow_status run(load l, ow_error *error)
{
    static const ow_load_options defaults = {0};
    l.job.options = l.job.options ? l.job.options : &defaults;
    advice given;
    ow_status status = read_maps(&l, &given, error);
    if (status != OW_OK && error) {
        ow_error_prefix(error, "%s: %s: ", ow_quote(l.job.file).text, ow_status_name(status));
        error->status = status;
        trials t = {&l};
        try_hints(&t, "", ow_buffer_text(&given.hints), 1);
        add_advice(&t, ow_buffer_text(&given.sources), error);
        for (size_t i = 0; l.job.options->hint && i < t.kept; i++)
            l.job.options->hint(l.job.options->context, t.hints[i]);
        ow_arena_free(&t.arena);
    }
    free_advice(&given);
    return status;
}

static ow_status keep_map(void *kept, const char *level, ow_map *map, ow_error *error)
{
    (void)level, (void)error;
    *(ow_map **)kept = map;
    return OW_OK;
}

ow_status ow_map_load_job(const ow_load_job *job, ow_map **map, ow_error *error)
{
    *map = NULL;
    return run((load){*job, keep_map, (void *)map}, error);
}

ow_status ow_map_load(const char *file, const ow_load_options *options, ow_map **map,
                      ow_error *error)
{
    return ow_map_load_job(&(ow_load_job){file, options}, map, error);
}

ow_status ow_map_read(const char *file, const void *bytes, size_t size,
                      const ow_load_options *options, ow_map **map, ow_error *error)
{
    ow_load_job job = {file, options, .bytes = size ? bytes : "", size};
    return ow_map_load_job(&job, map, error);
}

ow_status ow_map_load_all(const char *file, const ow_load_options *options, ow_map_taker *take,
                          void *context, ow_error *error)
{
    return run((load){{file, options}, take, context, .wants_every_level = true}, error);
}
