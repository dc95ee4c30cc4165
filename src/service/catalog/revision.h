/* Revisions: digests by which a game sees that a map, or any of a server's maps, has changed. */
#pragma once

#include "rpc/envelope.h"

#include <octway/messages.h>

/* The revision of everything that a map holds, and that with its links added. False if memory ran
 * out. */
bool ow_revision_of_map(const ow_map *map, ow_hash_text *revision);
bool ow_revision_with_links(const ow_served_map *map, ow_hash_text *revision);

/* The revision of a set of named maps, whatever order they came in. All zero is the empty set. */
typedef struct ow_set_revision {
    uint64_t high, low;
} ow_set_revision;

void ow_set_revision_add(ow_set_revision *set, const char *name, const ow_hash_text *revision);

ow_hash_text ow_set_revision_text(ow_set_revision set);
