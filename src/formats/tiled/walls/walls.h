/* Which cells of a Tiled map block. docs/maps.md states the rule.
 *
 * A source is anything that could be walls: a layer, a property, a class, or a layer's collision
 * shapes. A rule only says which sources are used, and which are in doubt. Each file calls only
 * those above it:
 *
 *     sources.c         lists the sources, and what each has on the map
 *     draw.c            sets the cells that some sources block
 *     default_rule.c    chooses sources by what the file says
 *     standing_art.c    doubts trees and houses that the default rule leaves on free cells
 *     chosen_rule.c     chooses them by the options
 *     one_way.c         bars steps at ledges, and at the closed sides of tiles
 *     survey.c          measures and lists every source, and suggests options
 *     walls.c           applies a rule, and refuses a map whose walls are in doubt */
#pragma once

#include "formats/tiled/shapes.h"
#include "formats/tiled/traits.h"

/* One object, or all the cells of a layer that hold one tile. */
typedef struct ow_occurrence {
    const ow_tiled_layer *layer;
    const ow_object *object; /* NULL for a tile */
    uint32_t gid;            /* without flip bits. 0 for an object that is not a tile */
    uint32_t count;          /* of cells */
    const ow_tiled_tile *tile;
    /* A class such as door, or a property such as sensor, which says that it is no wall. */
    struct ow_source *exemption;
    bool is_surely_exempt;
    bool is_disputed; /* a source in use would take it, but for that */
    bool is_warp;     /* no option makes a wall of a warp, or of a ledge */
    const ow_ledge *ledge;
    uint8_t closed_sides;                   /* the directions that it cannot be entered from */
    bool fills, has_shapes_drawn, is_fence; /* for draw.c */
} ow_occurrence;

typedef struct ow_source_member {
    ow_occurrence *placement;
    struct ow_source_member *next;
} ow_source_member;

typedef enum ow_source_kind {
    OW_LAYER_SOURCE,
    OW_SHAPES_SOURCE,
    OW_PROPERTY_SOURCE,
    OW_CLASS_SOURCE, /* or the name of some objects */
} ow_source_kind;

typedef struct ow_source {
    ow_source_kind kind;
    ow_property key;             /* a property and its value, or else just a name */
    const ow_tiled_layer *layer; /* of the first two kinds */
    ow_occurrence *placements;   /* of a layer: all of them, and a tile layer's in order of gid */
    size_t placement_count;
    ow_source_member *members;
    bool has_tiles, is_class;
    bool has_disputes; /* then it takes only the members that are disputed */
    struct ow_source *next;

    ow_wall_use use;
    bool is_chosen;    /* by an option such as layer=, which takes even what is exempt */
    bool is_settled;   /* by also=, fences= or ignore= */
    bool is_fence;     /* its thin shapes and polylines are walls between cells */
    bool closes_sides; /* it is a ge_collide_ property of tiles */
    ow_wall_counts counts;
} ow_source;

typedef enum ow_shape_rule {
    OW_SHAPES_UNDECIDED = -1,
    OW_SHAPES_IGNORED,
    OW_SHAPES_BLOCK,
} ow_shape_rule;

typedef struct ow_walls {
    ow_tiled *map;
    ow_map_builder *builder;
    ow_canvas canvas;
    int shapes;        /* an ow_shape_rule */
    ow_selection gids; /* which tiles of a chosen layer block */
    ow_source *sources, **last_source;
    uint8_t *bare;    /* by cell: it lacks the floor that floor= asks for, or else any tile */
    uint8_t *scratch; /* a second grid */
    bool has_one_way; /* ledges or closed sides, which are marking enough */
    uint64_t work;    /* the cells, tiles and sample points visited in drawing */
} ow_walls;

#define OW_EACH_SOURCE(source, walls) \
    for (ow_source *source = (walls)->sources; source; source = source->next)

/* sources.c. Without `needs_tilesets`, one that is missing has plain tiles. */
ow_status ow_walls_list_sources(ow_walls *walls, bool needs_tilesets);

static inline bool ow_may_be_wall(const ow_occurrence *placement)
{
    return !placement->is_warp && !placement->ledge;
}

/* Whether the source makes a wall of one of its members. */
bool ow_source_takes(const ow_walls *walls, const ow_source *source, const ow_occurrence *member);

/* Whether an item of layer=, property= or class= means a source of that kind. */
bool ow_source_is_called(const ow_source *source, const char *name);
void ow_write_layer_item(const ow_tiled_layer *layer, ow_buffer *out);

/* The same for also= and ignore=, whose items say their kind. */
bool ow_source_is(const ow_source *source, const char *item);
void ow_source_write_item(const ow_source *source, ow_buffer *out);
void ow_source_describe(const ow_source *source, ow_buffer *out);

/* draw.c. The first draws those in use, over any bare floor. Both overwrite `cells`. */
ow_status ow_walls_draw(ow_walls *walls, uint8_t *cells);
ow_status ow_walls_draw_one(ow_walls *walls, const ow_source *source, uint8_t *cells);

/* The same for all of a layer's objects, doors and warps too. */
ow_status ow_walls_draw_floor(ow_walls *walls, const ow_source *layer, uint8_t *cells);

/* The same for the placements that pass a test, which are not walls. */
typedef bool ow_occurrence_test(const ow_occurrence *placement, unsigned direction);
ow_status ow_walls_draw_those(ow_walls *walls, ow_occurrence_test *test, unsigned direction,
                              uint8_t *cells);

/* Once the builder has its walls: bars the steps that cross the fences in use. */
ow_status ow_walls_draw_fences(ow_walls *walls);

/* one_way.c. The first marks the placements that are ledges or have closed sides, and returns
 * whether there are any. The second bars their steps, once the builder has its walls. */
bool ow_walls_find_one_way(ow_walls *walls);
ow_status ow_walls_bar_one_way(ow_walls *walls);

/* default_rule.c. It leaves alone the sources that are settled. */
void ow_walls_by_default(ow_walls *walls);

/* Puts an unused source in doubt, unless an option has settled it or given it a cost. */
void ow_walls_doubt(const ow_walls *walls, ow_source *source);

/* A collision layer or wall layer in use that has a tile in every cell, or NULL. */
const ow_source *ow_walls_full_layer(const ow_walls *walls);

/* An object layer that seems to outline where one may walk, or NULL. */
const ow_tiled_layer *ow_walls_floor_shapes(const ow_walls *walls);

/* Whether the map may have no walls at all, and need not be refused. */
bool ow_walls_may_be_open(const ow_walls *walls);

/* standing_art.c. Once the walls are drawn: doubts each layer of trees or houses most of which
 * stand on free cells. */
void ow_walls_doubt_standing_art(ow_walls *walls);

/* chosen_rule.c. The first applies also=, fences= and ignore=, and the second those that replace
 * the default rule. */
void ow_walls_settle(ow_walls *walls);
ow_status ow_walls_by_options(ow_walls *walls);

/* survey.c. Sets a source's counts, against the builder's cells. False if it cannot be drawn. */
bool ow_walls_measure(ow_walls *walls, ow_source *source);
void ow_walls_survey(ow_walls *walls);

/* Hints for a map that has doubts, for one with nothing marked, and for a layer that is full. The
 * second follows a survey. */
void ow_walls_hint_at_doubts(ow_walls *walls);
void ow_walls_hint_at_sources(ow_walls *walls);
void ow_walls_hint_at_gids(ow_walls *walls, const ow_source *layer);

/* walls.c: sets the builder's walls and barriers. */
ow_status ow_tiled_set_walls(ow_tiled *map);
