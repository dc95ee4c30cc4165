/* Listing the map files in a folder, by their extensions. No file is opened here. */
#include "formats/folder.h"

#include "base/ascii.h"
#include "base/error.h"
#include "platform/errno_text.h"
#include "platform/file.h"
#include "platform/folder.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <xxhash.h>

enum {
    MAX_DEPTH = 32,
};

bool ow_map_file_may_be_part(const char *file)
{
    return ow_find_choice(".png|.pbm|.pgm|.ppm|.pnm|.ldtkl", ow_file_extension(file)) >= 0;
}

/* Tilesets are not maps, but are listed because they say which images are not maps either. */
static bool has_map_extension(const char *file)
{
    return ow_map_file_may_be_part(file) ||
           ow_find_choice(".json|.js|.mjs|.cjs|.ts|.lua|.py|"
                          ".map|.txt|.csv|.tsv|.tmx|.tmj|.xml|.tsx|.tsj|.ldtk|.yaml|.yml",
                          ow_file_extension(file)) >= 0;
}

static bool is_folder(const char *path)
{
    struct stat facts;
    return !stat(path, &facts) && S_ISDIR(facts.st_mode);
}

static void add_file(ow_map_files *files, const char *file, const char *name, bool in_folder)
{
    ow_map_file added = {
        .file = ow_arena_text(&files->text, file),
        .name = ow_arena_span(&files->text, name, (size_t)(ow_file_extension(name) - name)),
        .root_length = (size_t)(name - file),
        .in_folder = in_folder};
    if (!files->text.failed && !OW_PUSH(&files->found, added))
        files->text.failed = true;
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.' && strcmp(entry->d_name, "lost+found") != 0 &&
           strcmp(entry->d_name, "node_modules") != 0;
}

static const char *join(ow_arena *arena, const char *folder, const char *name)
{
    size_t size = strlen(folder) + strlen(name) + 2;
    char *path = ow_arena_take(arena, size);
    if (path)
        snprintf(path, size, "%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", name);
    return path;
}

/* A folder that is being listed. */
typedef struct level {
    const struct level *outer;
    const char *real_path;
    int depth;
} level;

/* Whether listing this folder would lead back into one that is being listed. */
static bool loops(const level *here)
{
    for (const level *outer = here->outer; outer; outer = outer->outer) {
        if (ow_file_is_within(outer->real_path, here->real_path))
            return true;
    }
    return false;
}

static void note_unlisted(ow_map_files *files, const char *folder, const ow_error *why)
{
    const char *kept = ow_arena_text(&files->text, folder);
    files->text.failed |= !kept || !OW_PUSH(&files->unlisted, kept);
    if (files->failure.status == OW_OK)
        ow_error_set(&files->failure, why->status, "%s: %s", ow_quote(folder).text, why->message);
}

/* A folder that loops has no entries. */
static ow_status read_entries(const char *folder, const level *here, ow_folder *listed,
                              ow_error *error)
{
    if (!here->real_path)
        return OW_FAIL(error, OW_IO, "%s", ow_describe_errno(errno).text);
    if (loops(here))
        return OW_OK;
    if (here->depth > MAX_DEPTH)
        return OW_FAIL(error, OW_TOO_LARGE, "folders are nested past the limit of %d", MAX_DEPTH);
    return ow_folder_list(folder, is_visible, listed, error);
}

/* NOLINTNEXTLINE(misc-no-recursion): MAX_DEPTH bounds it */
static void add_folder(ow_map_files *files, const char *folder, size_t root_length,
                       const level *outer)
{
    char *real_path = realpath(folder, NULL);
    level here = {outer, real_path, outer ? outer->depth + 1 : 0};
    ow_folder listed = {0};
    ow_error why;
    if (read_entries(folder, &here, &listed, &why) != OW_OK)
        note_unlisted(files, folder, &why);
    for (size_t i = 0; i < listed.count; i++) {
        const char *name = listed.entries[i]->d_name, *path = join(&files->text, folder, name);
        if (path && is_folder(path))
            add_folder(files, path, root_length, &here);
        else if (path && has_map_extension(path) && strcmp(name, OW_SETTINGS_FILE) != 0)
            add_file(files, path, path + root_length, true);
        else if (path && ow_find_choice(".world|.tiled-project", ow_file_extension(path)) >= 0)
            files->shared_files += XXH3_64bits(path, strlen(path));
    }
    ow_folder_free(&listed);
    free(real_path);
}

ow_map_file ow_map_file_alone(const char *file)
{
    return (ow_map_file){.file = file, .root_length = (size_t)(ow_file_base_name(file) - file)};
}

ow_status ow_map_files_add(ow_map_files *files, const char *path, ow_error *error)
{
    size_t length = strlen(path);
    if (is_folder(path))
        add_folder(files, path, length + (path[length - 1] != '/'), NULL);
    else
        add_file(files, path, ow_file_base_name(path), false);
    if (files->text.failed)
        ow_error_set(&files->failure, OW_NO_MEMORY, "out of memory");
    if (files->failure.status == OW_OK)
        return OW_OK;
    return OW_FAIL(error, files->failure.status, "%s", files->failure.message);
}

void ow_map_files_free(ow_map_files *files)
{
    free(files->found.items);
    free((void *)files->unlisted.items);
    ow_arena_free(&files->text);
    *files = (ow_map_files){0};
}
