/* What the program needs of a load, beyond <octway/load.h>. */
#pragma once

#include <octway/load.h>
#include <octway/search.h>

typedef struct ow_load_job {
    const char *file;
    const ow_load_options *options;
    struct ow_art *art;      /* if set, the map's art is drawn in it. Free that either way */
    const ow_budget *budget; /* if set, its `interrupted` is asked as the work goes on */
    const void *bytes;       /* NULL: read the file */
    size_t size;
    /* The bytes came from a client. No file is then opened, and the limits on size are lower. */
    bool is_upload;
} ow_load_job;

ow_status ow_map_load_job(const ow_load_job *job, ow_map **map, ow_error *error);
