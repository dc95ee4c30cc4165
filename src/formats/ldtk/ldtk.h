/* LDtk. Each file calls only those below it:
 *
 *     read.c     chooses the levels of a project, and makes a map of each
 *     entities.c makes areas and warps of a level's entities
 *     project.c  lists the levels, and finds their layers and entities
 *     art.c      draws a level
 *     walls.c    chooses the layers and values of a level that block
 *     survey.c   lists the others, and finds those that may block too
 *     layer.c    reads one layer */
#pragma once

#include "formats/builder.h"

enum {
    OW_LDTK_VALUES = 1024, /* IntGrid values are below this */
};

typedef struct ow_ldtk_layer {
    const char *name;
    bool is_int_grid, is_of_entities;
    double width, height, grid_size, offset_x, offset_y;
    const ow_value *instance;
    const ow_value *definitions; /* the project's list of its values. May be NULL */
    bool blocks;                 /* it is chosen as a layer of walls */

    size_t position; /* among the level's layers */
    bool is_in_doubt;

    /* Set by ow_ldtk_read_cells. On a layer of tiles, a cell is 1 if it has a tile. */
    uint16_t *cells;
    uint32_t *counts;   /* by value */
    const char **names; /* by value; "" if it has none */
} ow_ldtk_layer;

/* layer.c */

/* Fills in those above `blocks`. `definitions` are the project's layers, or NULL. */
ow_ldtk_layer ow_ldtk_describe_layer(const ow_value *instance, const ow_value *definitions);

bool ow_ldtk_share_grid(const ow_ldtk_layer *a, const ow_ldtk_layer *b);

/* Reads the cells, unless that has been done. */
ow_status ow_ldtk_read_cells(ow_map_builder *builder, ow_ldtk_layer *layer);

/* One number of a member such as "px": [x, y]. */
double ow_ldtk_number_in(const ow_value *object, const char *key, size_t index, double otherwise);

/* In the level's pixels. */
ow_extent ow_ldtk_entity_box(const ow_value *entity, const ow_ldtk_layer *layer);

/* project.c */

typedef struct ow_ldtk_entity {
    const char *iid;
    const ow_value *node, *layer;
} ow_ldtk_entity;

typedef struct ow_ldtk_level {
    const char *iid, *name;
    const ow_value *node;
    const ow_value *world;    /* or the project, if that has no worlds */
    const ow_value *contents; /* the node, or its own file. NULL until it is opened */
    ow_ldtk_entity *entities; /* in order of iid. NULL until one is sought */
    size_t entity_count;
} ow_ldtk_level;

/* All zero stands for the project of a level that is read alone. */
typedef struct ow_ldtk_project {
    const ow_value *defs;
    ow_ldtk_level *levels, **by_iid;
    size_t level_count;
} ow_ldtk_project;

ow_status ow_ldtk_list_levels(ow_map_builder *builder, const ow_value *root,
                              ow_ldtk_project *project);

/* NULL if there is none. */
ow_ldtk_level *ow_ldtk_find_level(const ow_ldtk_project *project, const char *iid);

/* Gives a level's layer instances. A file of its own is read only the first time. */
ow_status ow_ldtk_open_level(ow_map_builder *builder, ow_ldtk_level *level,
                             const ow_value **instances);

/* *entity is NULL if the level has none such. */
ow_status ow_ldtk_find_entity(ow_map_builder *builder, ow_ldtk_level *level, const char *iid,
                              const ow_ldtk_entity **entity);

/* entities.c: adds the entities of a layer of `level`, in the cells of its layer `grid`. */
ow_status ow_ldtk_add_entities(ow_map_builder *builder, const ow_ldtk_project *project,
                               const ow_ldtk_level *level, const ow_ldtk_layer *layer,
                               const ow_ldtk_layer *grid);

/* survey.c. The first refuses a level on which a layer that was not chosen looks like walls too. */
ow_status ow_ldtk_check_other_layers(ow_map_builder *builder, ow_ldtk_layer *layers, size_t count,
                                     const ow_ldtk_layer *grid);
void ow_ldtk_survey(ow_map_builder *builder, ow_ldtk_layer *layers, size_t count, bool has_walls);

/* art.c. `tilesets` are the project's, or NULL. */
ow_status ow_ldtk_draw_art(ow_map_builder *builder, const ow_value *tilesets, const ow_value *level,
                           const ow_ldtk_layer *layers, size_t count, const ow_ldtk_layer *grid);

/* walls.c: sets the builder's size, walls and terrain. *grid gets the layer whose grid they are
 * on. */
ow_status ow_ldtk_set_walls(ow_map_builder *builder, ow_ldtk_layer *layers, size_t count,
                            const ow_ldtk_layer **grid);
