/* Where the units of a match are at one time, as text, JSON or pictures. */
#pragma once

#include "cli/cli.h"

typedef struct unit_position {
    const char *unit, *map, *map_hash;
    ow_place place;
} unit_position;

typedef OW_ARRAY(unit_position) position_list;

void write_positions(ow_buffer *out, const position_list *list, bool json, bool with_map);

/* Draws a picture for each map that has units, with its walls if it is found in `maps`. Sorts
 * the list, and adds to the settings. */
ow_status draw_positions(ow_buffer *out, position_list *list, uint64_t time, const word_list *maps,
                         word_list *settings, ow_error *error);
