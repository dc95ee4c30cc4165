#include "platform/folder.h"

#include "base/error.h"
#include "platform/errno_text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static int by_name(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

/* Not opendir. ThreadSanitizer sees closedir, but neither opendir's open nor libuv's close, so it
 * reports a race whenever a folder gets the descriptor number of a socket that has closed. */
ow_status ow_folder_list(const char *path, int (*is_wanted)(const struct dirent *),
                         ow_folder *folder, ow_error *error)
{
    *folder = (ow_folder){0};
    int count = scandir(path, &folder->entries, is_wanted, by_name);
    if (count < 0) {
        bool ran_out = errno == ENOMEM || errno == EMFILE || errno == ENFILE;
        return OW_FAIL(error, ran_out ? OW_NO_MEMORY : OW_IO, "%s", ow_describe_errno(errno).text);
    }
    folder->count = (size_t)count;
    return OW_OK;
}

void ow_folder_free(ow_folder *folder)
{
    for (size_t i = 0; i < folder->count; i++)
        free(folder->entries[i]);
    free((void *)folder->entries);
    *folder = (ow_folder){0};
}
