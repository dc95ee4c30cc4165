/* Finding the map files under the paths that a server is given, and naming them. */
#ifndef OW_FORMATS_FOLDER_H
#define OW_FORMATS_FOLDER_H

#include "base/arena.h"
#include "base/array.h"

#include <octway/status.h>

#define OW_SETTINGS_FILE "octway.json"

typedef struct ow_map_file {
    const char *file;
    const char *name;   /* its path within the folder, without the extension */
    size_t root_length; /* of `file`, before that path begins */
    bool in_folder;     /* so it may turn out not to be a map, and be skipped */
} ow_map_file;

/* All zero is empty. */
typedef struct ow_map_files {
    OW_ARRAY(ow_map_file) found;
    ow_arena text;
} ow_map_files;

/* Whether it is of a kind that another map may name as a part of itself: an image or a level. */
bool ow_map_file_may_be_part(const char *file);

/* A file that is named by itself. It has no `name`. */
ow_map_file ow_map_file_alone(const char *file);

/* Adds a file, or in order of name every file under a folder that has a map's extension. Hidden
 * files and folders are passed over. */
ow_status ow_map_files_add(ow_map_files *files, const char *path, ow_error *error);

void ow_map_files_free(ow_map_files *files);

#endif
