/* The flags that describe an agent and its world, for every command that asks about one. */
#ifndef OW_CLI_QUERY_FLAGS_H
#define OW_CLI_QUERY_FLAGS_H

#include "base/arena.h"
#include "cli/flags.h"

typedef struct tile_list {
    OW_ARRAY(ow_tile) tiles;
    ow_arena names;
} tile_list;

typedef struct query_flags {
    ow_agent agent;
    tile_list agent_tiles;
} query_flags;

void add_agent_flags(query_flags *q, command *c);

/* Once the command line has been read. */
ow_agent agent_of(const query_flags *q);

void query_flags_free(query_flags *q);

#endif
