/* A path as JSON, for people, logs, saves and regression tests. docs/descriptions.md has the
 * format. */
#ifndef OCTWAY_DESCRIPTION_H
#define OCTWAY_DESCRIPTION_H

#include <octway/geometry.h>
#include <octway/walk.h>

#ifdef __cplusplus
extern "C" {
#endif

#define OW_MAX_DESCRIPTION_BYTES (16 << 20)

/* All but the path may be left as zero, and text as NULL. */
typedef struct ow_description {
    ow_path path;
    uint32_t cols, rows; /* of the grid */
    ow_geometry geometry;
    ow_anchor anchor;
    bool has_cost;
    double cost;
    const char *algorithm, *generated_at;
    const char *map_name, *map_hash;
    const ow_walk *walk; /* the times and speed. Its path is `path` */
} ow_description;

/* Reads a description, or a token, and cross-checks whatever is present. OW_MALFORMED: its parts
 * disagree, and the message names the first step at fault. Any other failure: it is no
 * description. */
OW_API ow_status ow_description_read(const void *text, size_t size, ow_description **description,
                                     ow_error *error);

/* Only for one that was read. */
OW_API void ow_description_free(ow_description *description);

/* Pass the text to free(). */
OW_API ow_status ow_description_write(const ow_description *description, char **text,
                                      ow_error *error);

#ifdef __cplusplus
}
#endif

#endif
