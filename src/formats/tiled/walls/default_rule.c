/* What blocks when no option says: collision layers, marks, tile shapes, and then wall names.
 * Whatever else looks like walls is put in doubt. */
#include "base/ascii.h"
#include "formats/tiled/walls/walls.h"
#include "formats/wall_names.h"

/* What the strong evidence has found. */
typedef struct findings {
    bool layers, marked_tiles, marked_objects;
} findings;

/* Whether a property of the layer itself says this. */
static bool layer_claims(const ow_tiled_layer *layer, ow_claim claim)
{
    for (size_t i = 0; i < layer->properties.count; i++) {
        if (ow_claim_of(&layer->properties.items[i]) == claim)
            return true;
    }
    return false;
}

static bool is_collision_layer(const ow_tiled_layer *layer)
{
    while (layer && !ow_is_collision_name(layer->name) &&
           !ow_is_collision_name(layer->class_name) && !layer_claims(layer, OW_SAYS_BLOCKED))
        layer = layer->group;
    return layer;
}

/* Whether the name or class of the layer, or of a group above it, passes a test. */
static bool is_named(const ow_tiled_layer *layer, bool (*test)(const char *name))
{
    while (layer && !test(layer->name) && !test(layer->class_name))
        layer = layer->group;
    return layer;
}

static bool is_given_a_cost(const ow_walls *walls, const ow_source *source)
{
    const ow_options *options = &walls->builder->options;
    bool named = false;
    for (size_t i = 0; i < options->terrain_count; i++)
        named |= source->kind != OW_PROPERTY_SOURCE &&
                 ow_source_is_called(source, options->terrains[i].name);
    return named;
}

static void use(ow_source *source)
{
    if (!source->is_settled)
        source->use = OW_USED;
}

void ow_walls_doubt(const ow_walls *walls, ow_source *source)
{
    if (!source->is_settled && source->use == OW_UNUSED && !is_given_a_cost(walls, source))
        source->use = OW_IN_DOUBT;
}

/* Whether only a name speaks for these objects, and they have classes that say something else. */
static bool is_contradicted(const ow_source *source)
{
    if (source->kind != OW_CLASS_SOURCE || source->is_class)
        return false;
    for (const ow_source_member *m = source->members; m; m = m->next) {
        const char *class_name = ow_traits_of(m->placement->object, m->placement->tile).class_name;
        if (!*class_name || ow_may_name_walls(class_name))
            return false;
    }
    return true;
}

static bool is_mark(const ow_source *source)
{
    if (source->kind == OW_PROPERTY_SOURCE)
        return ow_claim_of(&source->key) == OW_SAYS_BLOCKED;
    return source->kind == OW_CLASS_SOURCE && ow_is_collision_word(source->key.name) &&
           !is_contradicted(source);
}

static findings use_layers_and_marks(ow_walls *walls)
{
    findings found = {0};
    OW_EACH_SOURCE (source, walls) {
        const ow_tiled_layer *layer = source->layer;
        bool is_layer = source->kind == OW_LAYER_SOURCE && is_collision_layer(layer);
        if (is_layer && (is_named(layer, ow_is_for_something_else) ||
                         layer_claims(layer, OW_SAYS_FREE) || layer_claims(layer, OW_SAYS_SENSOR)))
            ow_walls_doubt(walls, source);
        else if (is_layer || is_mark(source))
            use(source);
        else
            continue;
        /* One that ignore= leaves out counts too, so that it changes nothing else. */
        found.layers |= is_layer && source->use != OW_IN_DOUBT;
        for (const ow_source_member *m = is_layer ? NULL : source->members; m; m = m->next) {
            found.marked_tiles |= !m->placement->object;
            found.marked_objects |= m->placement->object && !m->placement->exemption;
        }
    }
    return found;
}

/* The shapes of tile objects may be mere hit boxes, so beside other walls they are in doubt. */
static void use_shapes(ow_walls *walls, findings found)
{
    bool is_declared = found.layers || found.marked_tiles || found.marked_objects;
    OW_EACH_SOURCE (source, walls) {
        if (source->kind != OW_SHAPES_SOURCE || walls->shapes == OW_SHAPES_IGNORED)
            continue;
        if (source->layer->objects && is_declared)
            ow_walls_doubt(walls, source);
        else
            use(source);
    }
}

const ow_tiled_layer *ow_walls_floor_shapes(const ow_walls *walls)
{
    const ow_tiled_layer *layer = walls->map->layers;
    while (layer && !(layer->objects && layer->count && ow_is_floor_name(layer->name)))
        layer = layer->next;
    return layer;
}

/* All of a wall layer blocks, unless some of its objects are themselves called walls. Then only
 * those do, and any that are called nothing are in doubt. */
static void use_wall_layer(ow_walls *walls, ow_source *source)
{
    bool has_wall = false, has_nameless = false;
    for (size_t i = 0; source->layer->objects && i < source->placement_count; i++) {
        const ow_occurrence *placement = &source->placements[i];
        ow_traits traits = ow_traits_of(placement->object, placement->tile);
        has_wall |= !placement->exemption &&
                    (ow_is_wall_name(traits.class_name) || ow_is_wall_name(traits.name));
        has_nameless |= !*traits.class_name && !*traits.name;
    }
    const char *name = source->layer->name; /* which may be in a group of walls */
    bool is_suspect =
        ow_is_for_something_else(name) || ow_is_scenery_name(name) || ow_walls_floor_shapes(walls);
    if (!is_suspect && !has_wall && !layer_claims(source->layer, OW_SAYS_FREE))
        use(source);
    else if (is_suspect || has_nameless)
        ow_walls_doubt(walls, source);
}

/* Returns whether there is a wall layer. */
static bool use_wall_names(ow_walls *walls)
{
    bool has_wall_layer = false;
    OW_EACH_SOURCE (source, walls) {
        if (source->kind == OW_CLASS_SOURCE && ow_is_wall_name(source->key.name) &&
            !is_contradicted(source))
            use(source);
        if (source->kind == OW_LAYER_SOURCE && is_named(source->layer, ow_is_wall_name)) {
            use_wall_layer(walls, source);
            has_wall_layer = true;
        }
    }
    return has_wall_layer;
}

/* A property whose value is a layer's name tells a script about that layer. */
static bool names_a_layer(const ow_walls *walls, const char *value)
{
    const ow_tiled_layer *layer = walls->map->layers;
    while (layer && !ow_same_name(layer->name, value))
        layer = layer->next;
    return layer;
}

static bool objects_look_like_walls(const ow_source *source)
{
    const char *name = source->key.name;
    if (source->is_class)
        return ow_may_name_walls(name);
    return ow_is_wall_name(name) || ow_is_collision_word(name) ||
           (ow_suggests_wall(name) && !is_contradicted(source) && !ow_is_for_something_else(name));
}

static bool looks_like_walls(const ow_walls *walls, const ow_source *source, bool are_walls_weak)
{
    if (source->kind == OW_PROPERTY_SOURCE)
        return ow_claim_of(&source->key) == OW_MAY_SAY_BLOCKED &&
               (source->has_tiles || !names_a_layer(walls, source->key.value));
    if (source->kind == OW_CLASS_SOURCE)
        return objects_look_like_walls(source);
    const ow_tiled_layer *layer = source->layer;
    if (source->kind != OW_LAYER_SOURCE || layer_claims(layer, OW_SAYS_FREE) ||
        (are_walls_weak && is_named(layer, ow_is_wall_name)))
        return false;
    /* Games paint a layer called Walkable where one may walk, or where one may not. */
    return ow_find_choice("walkable|passable|passability", layer->name) >= 0 ||
           is_named(layer, ow_may_name_walls) || layer_claims(layer, OW_MAY_SAY_BLOCKED) ||
           (are_walls_weak && is_named(layer, ow_has_obstacle_word) &&
            !ow_is_scenery_name(layer->name));
}

/* A door that is marked solid, or a tile on a collision layer that is marked walkable, has evidence
 * both ways. A door on a wall layer has not. */
static void doubt_exemptions(ow_walls *walls)
{
    OW_EACH_SOURCE (source, walls) {
        bool is_weak = source->kind == OW_LAYER_SOURCE || source->kind == OW_CLASS_SOURCE;
        for (const ow_source_member *m = source->use == OW_USED ? source->members : NULL; m;
             m = m->next) {
            ow_occurrence *placement = m->placement;
            if (!placement->exemption || placement->exemption == source ||
                (placement->is_surely_exempt && is_weak) ||
                (placement->is_surely_exempt && placement->exemption->kind == OW_PROPERTY_SOURCE))
                continue;
            placement->is_disputed = placement->exemption->has_disputes = true;
            ow_walls_doubt(walls, placement->exemption);
        }
    }
}

static bool has_collision_layer(const ow_walls *walls)
{
    const ow_tiled_layer *layer = walls->map->layers;
    while (layer && !is_collision_layer(layer))
        layer = layer->next;
    return layer;
}

static bool uses_any(const ow_walls *walls)
{
    const ow_source *source = walls->sources;
    while (source && source->use != OW_USED)
        source = source->next;
    return source;
}

void ow_walls_by_default(ow_walls *walls)
{
    findings found = use_layers_and_marks(walls);
    use_shapes(walls, found);
    bool are_walls_weak = !found.layers && !found.marked_tiles && use_wall_names(walls);
    /* An empty collision layer may mean an open field, or a game that keeps its walls elsewhere. */
    bool seems_open = !uses_any(walls) && has_collision_layer(walls);
    OW_EACH_SOURCE (source, walls) {
        bool is_own_flag = source->kind == OW_PROPERTY_SOURCE && source->has_tiles &&
                           ow_truth_of(source->key.value) == 1 &&
                           ow_claim_of(&source->key) == OW_SAYS_NOTHING;
        if (looks_like_walls(walls, source, are_walls_weak || seems_open) ||
            (seems_open && is_own_flag))
            ow_walls_doubt(walls, source);
    }
    doubt_exemptions(walls);
}

const ow_source *ow_walls_full_layer(const ow_walls *walls)
{
    OW_EACH_SOURCE (source, walls) {
        if (source->kind == OW_LAYER_SOURCE && source->use == OW_USED && !source->layer->objects &&
            source->layer->count >= ow_map_builder_cell_count(walls->builder))
            return source;
    }
    return NULL;
}

bool ow_walls_may_be_open(const ow_walls *walls)
{
    const ow_options *options = &walls->builder->options;
    bool meant = options->of[OW_SET_FLOOR].text || uses_any(walls) || has_collision_layer(walls) ||
                 walls->has_one_way;
    for (size_t i = 0; i < options->terrain_count; i++)
        meant |= options->terrains[i].blocked;
    OW_EACH_SOURCE (source, walls)
        meant |= source->is_settled;
    /* A layer that is empty is no source, but also= may name it all the same. */
    const ow_option *also = &options->of[OW_SET_ALSO];
    for (const ow_tiled_layer *layer = walls->map->layers; layer; layer = layer->next) {
        for (size_t i = 0; also->text && i < also->count; i++)
            meant |= ow_source_is(&(ow_source){OW_LAYER_SOURCE, .layer = layer}, also->items[i]);
    }
    return meant;
}
