/* Each refused file has its own hints, but a project's maps tend to follow one convention. also=,
 * ignore= and lines= may name what a map lacks, so those become one entry for the project. Any
 * other option could change a map that loads, and so could a guess at an unmarked map's walls, so
 * those are given only to their own files. */
#include "service/catalog/refusals.h"

#include "base/ascii.h"
#include "formats/options.h"
#include "text/json.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    READINGS = 2,
    MOST_FILES = 2048, /* whose hints are compared */
};

typedef struct refused {
    const ow_source *items[MOST_FILES];
    size_t count, served;
    bool has_amendments; /* a map has also= or ignore=, which the project's entry would replace */
} refused;

static size_t files_with(const refused *files, const char *hint)
{
    size_t count = 0;
    for (size_t i = 0; i < files->count; i++) {
        const ow_load_result *result = &files->items[i]->failed;
        for (size_t j = 0; j < result->hints.count; j++)
            count += !strcmp(result->hints.items[j], hint);
    }
    return count;
}

/* The file's first hint, or with `reading` 1 the next. Mere guesses go by how widely they are
 * shared. */
static const char *hint_for(const refused *files, const ow_load_result *result, int reading)
{
    const char *chosen = NULL;
    for (int round = 0; round <= reading; round++) {
        const char *best = NULL;
        for (size_t i = 0, most = 0; i < result->hints.count; i++) {
            size_t count = result->error.status == OW_NO_MARKING
                               ? files_with(files, result->hints.items[i])
                               : 1;
            if (result->hints.items[i] != chosen && count > most) {
                best = result->hints.items[i];
                most = count;
            }
        }
        chosen = best ? best : chosen;
    }
    return chosen;
}

static bool has_item(const char *list, const char *item, size_t length)
{
    for (size_t own = 0; *list; list += own + (list[own] == ',')) {
        own = strcspn(list, ",");
        if (own == length && !strncasecmp(list, item, length))
            return true;
    }
    return false;
}

static bool add_items(cJSON *entry, const char *key, char *items)
{

    ow_buffer list = {0};
    char *rest = NULL;
    ow_buffer_print(&list, "%s", ow_json_text(entry, key));
    for (char *item = strtok_r(items, ",", &rest); item; item = strtok_r(NULL, ",", &rest)) {
        if (!has_item(ow_buffer_text(&list), item, strlen(item)))
            ow_buffer_print(&list, "%s%s", list.count ? "," : "", item);
    }
    bool added = ow_json_set(entry, key, cJSON_CreateString(ow_buffer_text(&list)));
    ow_buffer_free(&list);
    return added;
}

static cJSON *add_entry(cJSON *entries, const char *file)
{
    ow_buffer pattern = {0};
    if (file && !strchr(file, '/'))
        ow_buffer_print(&pattern, "./");
    for (const char *at = file ? file : "*"; *at; at++)
        ow_buffer_print(&pattern, "%s%c", file && strchr("*?[\\", *at) ? "\\" : "", *at);
    cJSON *entry = cJSON_CreateObject();
    bool made = cJSON_AddItemToArray(entries, entry) &&
                cJSON_AddStringToObject(entry, "files", ow_buffer_text(&pattern));
    ow_buffer_free(&pattern);
    return made ? entry : NULL;
}

static bool share_an_item(const char *list, const char *other)
{
    for (size_t length = 0; *list; list += length + (list[length] == ',')) {
        length = strcspn(list, ",");
        if (has_item(other, list, length))
            return true;
    }
    return false;
}

static bool fits_project(const cJSON *project, const cJSON *own)
{
    const char *lines = ow_json_text(project, "lines"), *own_lines = ow_json_text(own, "lines");
    for (const cJSON *option = own->child->next; option; option = option->next) {
        if (ow_find_choice("also|ignore|lines", option->string) < 0)
            return false;
    }
    return !share_an_item(ow_json_text(own, "also"), ow_json_text(project, "ignore")) &&
           !share_an_item(ow_json_text(own, "ignore"), ow_json_text(project, "also")) &&
           (!*lines || !*own_lines || !strcmp(lines, own_lines));
}

/* The first of the entries is the project's. */
static bool add_hint(cJSON *entries, const ow_map_file *file, const char *hint, bool may_share)
{
    cJSON *own = add_entry(entries, file->file + file->root_length);
    char *words = own ? strdup(hint) : NULL, *rest = NULL;
    bool added = words;
    for (char *key = added ? strtok_r(words, " ", &rest) : NULL; key;
         key = strtok_r(NULL, " ", &rest)) {
        char *value = key + strcspn(key, "=");
        *value++ = '\0';
        added &= ow_json_set(own, key, cJSON_CreateString(value));
    }
    free(words);
    if (!added || !may_share || !fits_project(entries->child, own))
        return added;
    for (const cJSON *option = own->child->next; option; option = option->next)
        added &= add_items(entries->child, option->string, option->valuestring);
    cJSON_Delete(cJSON_DetachItemViaPointer(entries, own));
    return added;
}

void ow_write_hint_entries(ow_buffer *out, const ow_source *source)
{
    cJSON *entries = cJSON_CreateArray();
    for (size_t i = 0; i < source->failed.hints.count; i++)
        out->failed |= !add_hint(entries, &source->file, source->failed.hints.items[i], false);
    char *text = cJSON_PrintUnformatted(entries);
    out->failed |= !text;
    ow_buffer_print(out, "%s", text ? text : "");
    cJSON_free(text);
    cJSON_Delete(entries);
}

/* A file with an entry of its own was tried without the project's. */
static bool exempt_from_project(cJSON *entries)
{
    bool done = true;
    for (cJSON *own = entries->child->next; own; own = own->next) {
        for (const cJSON *shared = entries->child->child->next; shared; shared = shared->next) {
            if (strcmp(shared->string, "lines") != 0 && !ow_json_get(own, shared->string))
                done &= cJSON_AddStringToObject(own, shared->string, OW_NO_SOURCE) != NULL;
        }
    }
    return done;
}

/* The guess that serves most of the folder's maps, or NULL. */
static const char *convention_of(const refused *files, int reading)
{
    for (size_t i = 0; i < files->count; i++) {
        const ow_load_result *result = &files->items[i]->failed;
        const char *hint =
            result->error.status == OW_NO_MARKING ? hint_for(files, result, reading) : NULL;
        if (hint && files_with(files, hint) * 2 >= files->count + files->served)
            return hint;
    }
    return NULL;
}

static char *print_reading(const refused *files, int reading)
{
    cJSON *root = cJSON_CreateObject(), *entries = cJSON_AddArrayToObject(root, "maps");
    const char *convention = convention_of(files, reading);
    bool whole = add_entry(entries, NULL);
    for (size_t i = 0; whole && i < files->count; i++) {
        const ow_source *s = files->items[i];
        const char *hint = hint_for(files, &s->failed, reading);
        bool is_guess = s->failed.error.status == OW_NO_MARKING;
        /* Such a map may just have none of what the others mark. */
        if (is_guess && convention && !files->has_amendments && strstr(hint, convention) != hint)
            continue;
        whole =
            add_hint(entries, &s->file, hint, (!is_guess || convention) && !files->has_amendments);
    }
    whole = whole && exempt_from_project(entries);
    if (whole && cJSON_GetArraySize(entries->child) == 1)
        cJSON_DeleteItemFromArray(entries, 0);
    char *text = whole ? cJSON_PrintUnformatted(root) : NULL;
    cJSON_Delete(root);
    return text;
}

void ow_write_suggested_settings(ow_buffer *out, const ow_listing *listing)
{
    refused files = {.count = 0};
    for (size_t i = 0; i < listing->sources.count && files.count < MOST_FILES; i++) {
        const ow_settings *settings = &ow_source_latest(listing->sources.items[i])->settings;
        files.has_amendments |= ow_settings_value(settings, "also=", NULL) ||
                                ow_settings_value(settings, "ignore=", NULL);
        files.served += listing->sources.items[i]->served.entries.count > 0;
        if (listing->sources.items[i]->failed.hints.count)
            files.items[files.count++] = listing->sources.items[i];
    }
    char *texts[READINGS] = {NULL};
    for (int reading = 0; files.count && reading < READINGS; reading++) {
        texts[reading] = print_reading(&files, reading);
        if (texts[reading] && (!reading || !texts[0] || strcmp(texts[0], texts[reading]) != 0))
            ow_buffer_print(out, "\n  %s %s", reading ? " or" : "try", texts[reading]);
    }
    for (int reading = 0; reading < READINGS; reading++)
        cJSON_free(texts[reading]);
}
