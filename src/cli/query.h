/* The flags that describe a world and an agent, for every command that asks about them. */
#pragma once

#include "cli/edits.h"
#include "cli/engine/engine.h"

typedef struct tile_list {
    ow_tile items[256];
    size_t count;
    ow_arena *names; /* where the tiles' names are kept */
} tile_list;

typedef struct query {
    engine engine;
    edits edits;
    ow_world edited; /* those, once the map is open. It has no map */
    ow_agent agent;
    tile_list tiles, sight_tiles;
    bool draw;
    ow_map *drawn; /* with `draw`: the map with its patches and barriers */
    bool yes;      /* the answer, which gives the exit code */
    ow_buffer out;
} query;

/* A query on one map needs the first, which adds the engine's flags too. */
void add_world_flags(query *q, command *c);
void add_unit_flags(query *q, command *c); /* the agent, and the cells that others occupy */
void add_agent_flags(query *q, command *c);
void add_sight_flag(query *q, command *c);
void add_draw_flag(query *q, command *c);

/* The flags that say what counts as arriving, and a goal's rectangle with those settings. */
void add_range_flags(ow_goal *ranges, command *c);
ow_goal with_ranges(ow_goal place, const ow_goal *ranges);

/* The world and the agent that the parsed flags describe. The world needs the query to be open. */
ow_world world_of(const query *q);
ow_agent agent_of(const query *q);

/* Opens the engine. With --draw, it also gets the patched map into `drawn`. */
ow_status open_query(query *q, const char *map, ow_error *error);

/* Which way is up on the engine's map. */
ow_y_axis y_axis_of(const query *q);

/* These two write to `out`. The first does nothing without --draw, and the second sets `yes`. */
void draw_path(query *q, const ow_path *path);
void write_verdict(query *q, const ow_verdict *verdict, const ow_path *path);

/* Prints `out`, frees the query, and returns the exit code. */
int finish_query(query *q, ow_status status, ow_error *error);
