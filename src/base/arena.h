/* Many small allocations that end together. An all-zero arena is empty and has no cap. */
#ifndef OW_BASE_ARENA_H
#define OW_BASE_ARENA_H

#include <stdbool.h>
#include <stddef.h>

typedef struct ow_arena {
    struct ow_arena_block *blocks; /* newest first */
    char *next;
    size_t room;
    size_t used; /* in all, since the last reset */
    size_t cap;  /* on `used`. 0: none */
    bool capped; /* an allocation was refused because of the cap */
    bool failed; /* an allocation was refused, for any reason */
} ow_arena;

/* Uninitialised and aligned for any of our types. NULL on failure, and never for size 0. */
void *ow_arena_take(ow_arena *arena, size_t size);

/* Zeroed. */
void *ow_arena_array(ow_arena *arena, size_t count, size_t item_size);

void *ow_arena_copy(ow_arena *arena, const void *bytes, size_t size);
char *ow_arena_span(ow_arena *arena, const char *text, size_t size);
char *ow_arena_text(ow_arena *arena, const char *text);

/* Ends every allocation, and keeps one small block for the next ones. */
void ow_arena_reset(ow_arena *arena);
void ow_arena_free(ow_arena *arena);

#endif
