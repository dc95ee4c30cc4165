/* The map files under a server's paths, and how they bear on each other: which are only parts of
 * other maps, and which may take the place of one that has gone. */
#pragma once

#include "service/catalog/loader.h"

typedef enum ow_presence {
    OW_PRESENT,
    OW_ABSENT,
    OW_UNLISTED, /* its folder cannot be read, so it is left as it is */
} ow_presence;

/* One map file, and the results of loading it. */
typedef struct ow_source {
    ow_map_file file;
    ow_presence presence;  /* at the last listing */
    ow_load_result served; /* the last load that succeeded */
    ow_load_result failed; /* the latest load, if that failed */
    ow_load load;
    bool loading; /* the loader has `load` */

    uint64_t pending; /* the change that the last poll saw */
    bool due;         /* it is to be loaded as soon as may be */
    bool is_outdated; /* a project or world has come or gone since its load began */
    bool hurried;     /* SIGHUP came during its load, so if that proves stale it is due again */
    bool has_writer;  /* the log has said that it waits for one */
    bool gone;        /* it is absent, or has become a part of another map */
    bool leaving;     /* and that has settled, so its maps go once it has no successor */
    bool is_export;   /* of another source */
    bool has_found;   /* what exports.c looked for in a file, when that had the stamp `looked_at` */
    uint64_t looked_at;
    char text[];
} ow_source;

/* All zero is empty. */
typedef struct ow_listing {
    OW_ARRAY(ow_source *) sources; /* in order of file */
    OW_ARRAY(uint64_t) referred;   /* the identities of the files that they name, in order */
    uint64_t shared_files;         /* as in ow_map_files */
} ow_listing;

/* Adds the new files, and sets the presence of each. It lists all that it can, and returns the
 * first failure. After the `first` time, a new path that is missing is a folder that has gone. */
ow_status ow_listing_update(ow_listing *listing, char *const *paths, size_t path_count, bool first,
                            ow_error *error);

/* Lists the files that maps refer to. It starts afresh each time, because a file may arrive after
 * the map that names it. False if memory ran out. */
bool ow_listing_update_references(ow_listing *listing);

/* NULL if it has not been listed. */
ow_source *ow_listing_find(const ow_listing *listing, const char *file);

/* Frees the absent sources that hold nothing. */
void ow_listing_prune(ow_listing *listing);
void ow_listing_free(ow_listing *listing);

/* The last load that ended. It watches no file if there has been none. */
const ow_load_result *ow_source_latest(const ow_source *source);

/* Whether it is an image or an LDtk level in a folder; and whether it is no map itself, being
 * such a part of another, or its export. */
bool ow_source_may_be_part(const ow_source *source);
bool ow_source_is_part(const ow_listing *listing, const ow_source *source);

/* Whether another file may yet serve a map by one of this one's names. */
bool ow_source_has_successor(const ow_listing *listing, const ow_source *source);
