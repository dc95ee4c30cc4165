/* Finding the map files under the paths that a server is given, and naming them. */
#pragma once

#include "base/arena.h"
#include "base/array.h"

#include <octway/status.h>

#define OW_SETTINGS_FILE "octway.json"

typedef struct ow_map_file {
    const char *file;
    const char *name;   /* its path within the folder, without the extension */
    size_t root_length; /* how much of `file` comes before that path */
    bool in_folder;     /* found by listing, so it is skipped if it is not a map */
} ow_map_file;

/* All zero is empty. */
typedef struct ow_map_files {
    OW_ARRAY(ow_map_file) found;
    OW_ARRAY(const char *) unlisted; /* the folders that could not be read */
    uint64_t shared_files;           /* a digest of the paths of the Tiled projects and worlds */
    ow_error failure;                /* the first */
    ow_arena text;                   /* has `failed` if memory ran out */
} ow_map_files;

/* Whether the file is an image or an LDtk level, which may belong to another map. */
bool ow_map_file_may_be_part(const char *file);

/* Describes a file that was given directly, and not found in a folder. It has no `name`. */
ow_map_file ow_map_file_alone(const char *file);

/* Adds a file, or in order of name every file under a folder that has a map's extension. Hidden
 * files and folders are passed over, and so is a link back to a folder that holds it. It adds all
 * that it can, and returns the first failure so far. */
ow_status ow_map_files_add(ow_map_files *files, const char *path, ow_error *error);

void ow_map_files_free(ow_map_files *files);
