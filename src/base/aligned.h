/* Memory that starts on a cache line. Windows has no aligned_alloc, so it is cut from malloc's. */
#pragma once

#include <stddef.h>

/* Uninitialised, or NULL if memory ran out. Only ow_aligned_free can free it. */
void *ow_aligned_allocate(size_t size);

/* `memory` may be NULL. */
void ow_aligned_free(void *memory);
