/* One map file that is being served: its maps, and the state of every file that they came from. */
#pragma once

#include "base/buffer.h"
#include "formats/art/art.h"
#include "formats/folder.h"
#include "monitor/log.h"
#include "service/catalog/catalog.h"
#include "service/catalog/settings.h"

typedef struct ow_source_options {
    const char *const *settings;
    size_t setting_count;
    ow_log *log;
} ow_source_options;

enum {
    OW_MISSING_STAMP = 1,
};

typedef struct ow_watched {
    const char *file;
    uint64_t stamp; /* as it was just before it was read */
} ow_watched;

/* A map that has been read, and is yet to be indexed. */
typedef struct ow_new_map {
    ow_entry *entry;
    const char *notes; /* the reader's, for the log */
    uint64_t spent_ns;
} ow_new_map;

/* The result of loading a source once. All zero is empty. */
typedef struct ow_load_result {
    ow_error error;               /* OW_OK if it loaded, or was skipped */
    OW_ARRAY(ow_entry *) entries; /* sorted */
    OW_ARRAY(ow_watched) watched;
    OW_ARRAY(const char *) hints;      /* the ways round `error` */
    OW_ARRAY(const char *) references; /* the files that it names */
    const char *index_settings;        /* as text, to compare with the next load's */
    ow_buffer report, warnings;        /* for the log */
    ow_arena text;

    bool was_map;
    const char *last_world; /* as in ow_load_options */
    ow_settings settings;
    OW_ARRAY(ow_new_map) new_maps;
    size_t indexed; /* how many of those have been */
} ow_load_result;

/* Prepares an empty result for the reading of a file that last gave `before`. */
void ow_load_result_follow(ow_load_result *result, const ow_load_result *before);

/* Reads the file's maps. A file in a folder that holds none is skipped, unless it was a map. */
void ow_source_read(const ow_map_file *source, const ow_source_options *options,
                    ow_load_result *result);

/* Reads a served map's file again, as it is now, and draws its art. Free that either way. */
ow_status ow_entry_draw_art(const ow_entry *entry, const ow_source_options *options,
                            const ow_budget *budget, ow_art *art, ow_map **map, ow_error *error);

/* A map that is the same as in `before` keeps its entry, and so is not indexed again. */
void ow_load_result_reuse(ow_load_result *result, const ow_load_result *before);

/* Indexes the new maps. Being interrupted is no failure: it can be called again for the rest. */
void ow_source_index(const ow_map_file *source, const ow_budget *budget, ow_load_result *result);
bool ow_load_result_needs_index(const ow_load_result *result);

/* Drops the entries whose names `successor` has. The result then counts as changed, so that its
 * file is loaded again if it comes back. */
void ow_load_result_cede(ow_load_result *result, const ow_load_result *successor);

void ow_load_result_free(ow_load_result *result);

/* 0 if no watched file has changed. Otherwise a number that changes whenever they do. */
uint64_t ow_load_result_changes(const ow_load_result *result);

/* Whether a Tiled world is among those that have. */
bool ow_load_result_world_changed(const ow_load_result *result);

/* A number for the present state of a file, after following links. */
uint64_t ow_file_stamp(const char *file);

/* A hash of a file's real path, which is the same by whatever name it is reached. 0 if there is no
 * such file. */
uint64_t ow_file_identity(const char *file);
