/* A map while a format's reader fills it in. */
#ifndef OW_FORMATS_DRAFT_H
#define OW_FORMATS_DRAFT_H

#include "base/error.h"
#include "formats/options.h"
#include "map/costs.h"

#include <octway/load.h>

enum {
    OW_FREE_TILE = 0,
    OW_WALL_TILE = 1,
    OW_FIRST_TERRAIN = 2,
};

typedef struct ow_draft {
    const char *file;
    const ow_load_options *caller;
    ow_options options;
    ow_arena arena; /* everything that a reader keeps until the load ends */
    ow_error *error;

    ow_map_data data;
    uint8_t *cells;
    /* The file's rows run from the top of a picture, so y=up reverses them. A table's do not. */
    bool is_picture;
    ow_tile tiles[OW_TILE_VALUES];
    bool tile_taken[OW_TILE_VALUES];
} ow_draft;

/* Checks the size, and makes `cells`, all free. */
ow_status ow_draft_size(ow_draft *draft, uint64_t width, uint64_t height);

/* Gives a tile value a meaning. */
void ow_draft_define(ow_draft *draft, uint8_t value, ow_terrain terrain);

/* Gives the lowest unused tile value a meaning. */
ow_status ow_draft_add_terrain(ow_draft *draft, ow_terrain terrain, uint8_t *value);

/* Tells the caller how the file was read. */
void ow_draft_note(const ow_draft *draft, const char *format, ...) OW_PRINTF(2, 3);

ow_status ow_draft_finish(ow_draft *draft, ow_map **map);

#endif
