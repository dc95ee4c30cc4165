/* The flags that change a map for one query: patches, barriers and occupied cells. */
#pragma once

#include "base/arena.h"
#include "cli/flags.h"

#define PATCH_VALUE "X,Y[,W,H]:TILE[:keep-blocked]"
#define PATCH_HELP "set cells to a tile value; may be repeated"
#define BARRIER_VALUE "X,Y:DIRECTIONS"
#define BARRIER_HELP "bar steps out of a cell: N,NE or all or none; may be repeated"
#define OCCUPIED_HELP "a unit stands here; may be repeated"

#define SEE_THROUGH_FLAG(into) \
    ((flag){"see-through-barriers", NULL, "walls between cells hide nothing", read_switch, into})

/* All zero is none. */
typedef struct edits {
    OW_ARRAY(ow_patch) patches;
    cell_list occupied;
    word_list barriers; /* as typed, since a compass name depends on the map's y axis */
    bool see_through_barriers, indexed;
} edits;

/* Flags' readers, into an `edits`. */
bool read_patch(const flag *self, const char *text);
bool read_barrier(const flag *self, const char *text);
bool read_occupied(const flag *self, const char *text);

bool has_edits(const edits *e);

/* Lays the edits over a world, which then borrows from them and the arena. */
ow_status apply_edits(const edits *e, ow_y_axis y_axis, ow_arena *arena, ow_world *world,
                      ow_error *error);

void free_edits(edits *e);
