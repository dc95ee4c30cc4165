/* The entries of one folder. */
#pragma once

#include <octway/status.h>

#include <dirent.h>
#include <stddef.h>

typedef struct ow_folder {
    struct dirent **entries; /* in the order of their names' bytes, whatever the locale */
    size_t count;
} ow_folder;

/* Lists the entries that `is_wanted` accepts, or all if it is NULL. On failure the list is empty,
 * and the error does not repeat the path. OW_NO_MEMORY if memory or descriptors ran out, which
 * says nothing about the folder. */
ow_status ow_folder_list(const char *path, int (*is_wanted)(const struct dirent *),
                         ow_folder *folder, ow_error *error);

void ow_folder_free(ow_folder *folder);
