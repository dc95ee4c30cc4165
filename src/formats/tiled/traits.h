/* What a tile's or an object's class and properties say about it. */
#pragma once

#include "formats/tiled/model/model.h"

enum {
    OW_TRAIT_LEVELS = 3,
};

/* The name, class and properties of a tile or an object. */
typedef struct ow_traits {
    const char *name, *class_name;
    ow_properties levels[OW_TRAIT_LEVELS]; /* its own beat its tile's, which beat its class's */
} ow_traits;

/* `object` is NULL for a tile on a tile layer. */
ow_traits ow_traits_of(const ow_object *object, const ow_tiled_tile *tile);

/* Goes over the properties that are not overridden. Begin with *at 0. NULL after the last. */
const ow_property *ow_traits_next(const ow_traits *traits, size_t *at);

typedef OW_ARRAY(ow_property) ow_property_list;

/* The same as one list, which is kept in `room` until the next call. False if memory ran out. */
bool ow_traits_list(const ow_traits *traits, ow_property_list *room, ow_properties *properties);

/* Whether `wanted` is the property's name or, for a member of a class, the last part of that. */
bool ow_property_is(const ow_property *property, const char *wanted);
const char *ow_traits_value(const ow_traits *traits, const char *property);

/* Whether `name` is the class or, for an object, its name. */
bool ow_traits_are_called(const ow_traits *traits, const char *name);

/* A property's value as 1 for true, 0 for false, or -1 for neither. */
int ow_truth_of(const char *value);

/* What a property says about blocking. */
typedef enum ow_claim {
    OW_SAYS_NOTHING,
    OW_SAYS_BLOCKED,    /* solid is true, or walkable false */
    OW_SAYS_FREE,       /* the reverse */
    OW_SAYS_SENSOR,     /* it detects what passes */
    OW_MAY_SAY_PASSAGE, /* isDoor is true, warp is "cave", or kind is "exit" */
    OW_SAYS_ONE_WAY,
    OW_MAY_SAY_BLOCKED, /* collides is "top", blocksPlayer is true, or kind is "wall" */
} ow_claim;

ow_claim ow_claim_of(const ow_property *property);

/* The side that one of grid-engine's ge_collide_ properties closes, as a direction, or -1. */
int ow_closed_side_of(const ow_property *property);
