/* Which cells of a Tiled map block. docs/maps.md states the rule. Each part of it is one pass over
 * the layers, with a judge that is asked about each tile and object. Nothing unblocks a cell. */
#include "base/ascii.h"
#include "formats/names.h"
#include "formats/tiled/marks.h"
#include "formats/tiled/shapes.h"

#include <string.h>

typedef enum verdict {
    PASSES,
    BLOCKS,    /* a tile its cell, and an object its shape */
    BY_SHAPES, /* only by the shapes of its tile */
} verdict;

/* What a judge is asked about. */
typedef struct thing {
    const ow_tiled_layer *layer;
    const ow_object *object; /* NULL for a tile */
    uint32_t gid;
    const ow_tiled_tile *tile; /* plain unless the pass examines tiles */
    ow_traits traits;
} thing;

typedef struct rule rule;

typedef struct pass {
    const char *what; /* for the log */
    bool examines_tiles;
    bool (*takes_layer)(rule *r, const ow_tiled_layer *layer); /* NULL: every one */
    verdict (*judge)(rule *r, const thing *t);                 /* NULL: all block */
} pass;

typedef struct tally {
    size_t tiles, objects;
} tally;

enum {
    REMEMBERED_GIDS = 1024,
    MOST_NAMES = 64, /* in property= or class= */
};

struct rule {
    ow_tiled *map;
    ow_draft *draft;
    ow_canvas canvas;
    int shapes; /* 1, 0, or -1 if shapes= is not given */
    const ow_option *selection;
    bool selects_blocked;
    ow_value_list selected;
    bool property_seen[MOST_NAMES], class_seen[MOST_NAMES];
    const ow_property *doubt, *one_way;
    ow_buffer property_names;

    /* The pass under way. */
    const pass *pass;
    const ow_tiled_layer *layer;
    bool only_wall_objects;
    tally found;
    struct remembered {
        uint32_t gid;
        verdict verdict;
        const ow_tiled_tile *tile;
    } remembered[REMEMBERED_GIDS];
};

static ow_status judge_tile(void *context, ow_cell cell, uint32_t gid)
{
    rule *r = context;
    struct remembered *known = &r->remembered[(gid & OW_GID_TILE) % REMEMBERED_GIDS];
    if (known->gid != (gid & OW_GID_TILE)) {
        thing t = {r->layer, NULL, gid & OW_GID_TILE};
        OW_TRY(ow_tiled_tile_in(r->map,
                                r->pass->examines_tiles ? ow_tiled_tileset_of(r->map, gid) : NULL,
                                gid, true, &t.tile));
        t.traits = ow_traits_of(NULL, t.tile);
        *known =
            (struct remembered){t.gid, r->pass->judge ? r->pass->judge(r, &t) : BLOCKS, t.tile};
    }
    r->found.tiles += known->verdict != PASSES;
    if (known->verdict == BY_SHAPES)
        return ow_draw_tile_shapes(&r->canvas, r->layer, cell, gid, known->tile);
    uint8_t *wall =
        known->verdict == BLOCKS ? ow_tiled_cell(r->map, r->layer, cell, r->draft->cells) : NULL;
    if (wall)
        *wall = OW_WALL_TILE;
    return OW_OK;
}

static ow_status judge_object(rule *r, const ow_object *object)
{
    thing t = {r->layer, object, object->gid & OW_GID_TILE};
    OW_TRY(ow_tiled_tile_in(r->map, r->pass->examines_tiles ? object->tileset : NULL, object->gid,
                            true, &t.tile));
    t.traits = ow_traits_of(object, t.tile);
    if (r->pass->judge && r->pass->judge(r, &t) == PASSES)
        return OW_OK;
    r->found.objects++;
    OW_TRY(ow_tiled_tile_in(r->map, object->tileset, object->gid, true, &t.tile));
    return ow_draw_object(&r->canvas, r->layer, object, t.tile, r->shapes != 0);
}

static ow_status run_pass(rule *r, const pass *p, tally *total)
{
    r->pass = p;
    for (r->layer = r->map->layers; r->layer; r->layer = r->layer->next) {
        const ow_tiled_layer *layer = r->layer;
        if (!layer->count || (p->takes_layer && !p->takes_layer(r, layer)))
            continue;
        r->found = (tally){0};
        memset(r->remembered, 0, sizeof r->remembered);
        OW_TRY(ow_tiled_each_tile(r->map, layer, judge_tile, r));
        for (size_t i = 0; layer->objects && i < layer->count; i++)
            OW_TRY(judge_object(r, &layer->objects[i]));
        if (r->found.tiles + r->found.objects)
            ow_draft_note(r->draft, "%zu %s of layer \"%s\" block: %s",
                          r->found.tiles + r->found.objects, layer->objects ? "objects" : "tiles",
                          ow_quote(layer->name).text, p->what);
        *total = (tally){total->tiles + r->found.tiles, total->objects + r->found.objects};
    }
    return OW_OK;
}

static bool is_empty(tally t)
{
    return !t.tiles && !t.objects;
}

/* Says what there is to choose from. */
static ow_status refuse(rule *r, ow_status cause, const char *why, const char *name,
                        const char *advice)
{
    ow_buffer layers = {0};
    for (const ow_tiled_layer *layer = r->map->layers; layer && layers.count < 400;
         layer = layer->next) {
        ow_list_name(&layers, layer->name);
        if (layer->kind != OW_GROUP)
            ow_buffer_print(&layers, " (%zu %s)", layer->count,
                            layer->kind == OW_TILE_LAYER ? "tiles" : "objects");
    }
    ow_error_set(r->draft->error, cause, "%s%s%s%s\n  layers: %s%s%s\n  try %s", why,
                 *name ? " \"" : "", ow_quote(name).text, *name ? "\"" : "",
                 ow_buffer_text(&layers), r->property_names.count ? "; properties: " : "",
                 ow_buffer_text(&r->property_names), advice);
    ow_buffer_free(&layers);
    return cause;
}

static void notice_properties(rule *r, const ow_traits *traits)
{
    r->one_way = r->one_way ? r->one_way : ow_one_way_property(traits);
    for (size_t i = 0; i < traits->own.count && r->property_names.count < 200; i++) {
        if (!strstr(ow_buffer_text(&r->property_names), ow_quote(traits->own.items[i].name).text))
            ow_list_name(&r->property_names, traits->own.items[i].name);
    }
}

/* The default rule. */

static bool is_collision_layer(rule *r, const ow_tiled_layer *layer)
{
    (void)r;
    const ow_property *doubt = NULL;
    while (layer && !ow_is_collision_name(layer->name) &&
           !ow_is_collision_name(layer->class_name) &&
           !ow_has_blocking_property(&(ow_traits){.own = layer->properties}, &doubt))
        layer = layer->group;
    return layer;
}

static verdict judge_marks(rule *r, const thing *t)
{
    notice_properties(r, &t->traits);
    return ow_has_blocking_property(&t->traits, &r->doubt) ||
                   ow_is_collision_word(t->traits.class_name) ||
                   ow_is_collision_word(t->traits.name)
               ? BLOCKS
               : PASSES;
}

static bool is_tile_layer(rule *r, const ow_tiled_layer *layer)
{
    (void)r;
    return layer->kind == OW_TILE_LAYER;
}

static bool is_object_layer(rule *r, const ow_tiled_layer *layer)
{
    return !is_tile_layer(r, layer);
}

static verdict judge_shapes(rule *r, const thing *t)
{
    (void)r;
    return t->tile->shape_count ? BY_SHAPES : PASSES;
}

static bool is_wall_layer(const ow_tiled_layer *layer)
{
    while (layer && !ow_is_wall_name(layer->name))
        layer = layer->group;
    return layer;
}

static bool is_called_wall(const ow_traits *traits)
{
    return ow_is_wall_name(traits->class_name) || ow_is_wall_name(traits->name);
}

/* Takes every layer, and notes whether this one has objects that are themselves called walls. */
static bool survey_wall_objects(rule *r, const ow_tiled_layer *layer)
{
    r->only_wall_objects = false;
    for (size_t i = 0; layer->objects && i < layer->count; i++) {
        const ow_object *object = &layer->objects[i];
        const ow_tiled_tile *tile = NULL;
        ow_tiled_tile_in(r->map, object->tileset, object->gid, false, &tile);
        ow_traits traits = ow_traits_of(object, tile);
        r->only_wall_objects |= is_called_wall(&traits);
    }
    return true;
}

static verdict judge_wall_names(rule *r, const thing *t)
{
    return is_called_wall(&t->traits) || (is_wall_layer(t->layer) && !r->only_wall_objects)
               ? BLOCKS
               : PASSES;
}

static const pass collision_layers = {"it is a collision layer", false, is_collision_layer};
static const pass marks = {"they are marked", true, NULL, judge_marks};
static const pass tile_shapes = {"they have collision shapes", true, is_tile_layer, judge_shapes};
static const pass object_shapes = {"their tiles have collision shapes", true, is_object_layer,
                                   judge_shapes};
static const pass wall_names = {"they or their layer are called walls", true, survey_wall_objects,
                                judge_wall_names};

static bool is_full(const rule *r, const ow_tiled_layer *layer)
{
    return layer->kind == OW_TILE_LAYER &&
           layer->count >= (size_t)r->draft->data.width * r->draft->data.height;
}

static bool is_given_a_cost(const rule *r, const ow_tiled_layer *layer)
{
    bool named = false;
    for (size_t i = 0; i < r->draft->options.terrain_count; i++)
        named |= ow_tiled_layer_is(layer, r->draft->options.terrains[i].name);
    return named;
}

static bool sounds_solid(const ow_tiled_layer *layer)
{
    while (layer && !ow_has_wall_word(layer->name) && !ow_has_obstacle_word(layer->name))
        layer = layer->group;
    return layer;
}

static ow_status apply_wall_names(rule *r, tally *total)
{
    tally walls = {0};
    OW_TRY(run_pass(r, &wall_names, &walls));
    bool by_layer = false;
    for (const ow_tiled_layer *layer = r->map->layers; layer; layer = layer->next) {
        by_layer |= layer->count && is_wall_layer(layer);
        if (is_wall_layer(layer) && is_full(r, layer))
            return refuse(r, OW_AMBIGUOUS, "there is no empty cell on the wall layer", layer->name,
                          "layer= and blocked= with the gids of its walls");
    }
    for (const ow_tiled_layer *layer = r->map->layers; by_layer && layer; layer = layer->next) {
        if (layer->count && !is_wall_layer(layer) && !is_given_a_cost(r, layer) &&
            sounds_solid(layer))
            return refuse(r, OW_AMBIGUOUS,
                          "beside the wall layers, this one may block too:", layer->name,
                          "layer= with every layer that blocks");
    }
    total->tiles += walls.tiles + walls.objects;
    return OW_OK;
}

static ow_status apply_default_rule(rule *r)
{
    bool declared = r->draft->options.of[OW_SET_FLOOR].text;
    for (size_t i = 0; i < r->draft->options.terrain_count; i++)
        declared |= r->draft->options.terrains[i].blocked;
    for (const ow_tiled_layer *layer = r->map->layers; layer; layer = layer->next) {
        declared |= is_collision_layer(r, layer);
        if (is_collision_layer(r, layer) && is_full(r, layer))
            return refuse(r, OW_AMBIGUOUS, "there is no empty cell on the collision layer",
                          layer->name, "layer= and blocked= with the gids that block");
    }
    tally layered = {0}, marked = {0}, others = {0};
    OW_TRY(run_pass(r, &collision_layers, &layered));
    OW_TRY(run_pass(r, &marks, &marked));
    if (r->doubt)
        return refuse(r, OW_AMBIGUOUS, "a value is neither true nor false for the property",
                      r->doubt->name, "property=NAME:VALUE");
    if (r->shapes)
        OW_TRY(run_pass(r, &tile_shapes, &others));
    if (r->shapes && is_empty(layered) && is_empty(marked))
        OW_TRY(run_pass(r, &object_shapes, &others));
    if (is_empty(layered) && !marked.tiles)
        OW_TRY(apply_wall_names(r, &others));
    for (const ow_tiled_layer *layer = r->map->layers;
         layer && (!is_empty(layered) || marked.tiles); layer = layer->next) {
        if (layer->count && is_wall_layer(layer) && !is_collision_layer(r, layer))
            ow_draft_note(r->draft,
                          "passed over the name of layer \"%s\"; layer= makes all of it block",
                          ow_quote(layer->name).text);
    }
    if (declared || !is_empty(layered) || !is_empty(marked) || !is_empty(others))
        return OW_OK;
    return refuse(r, OW_NO_MARKING, "nothing says which cells block", "",
                  r->property_names.count ? "layer= or property= with one of these"
                                          : "layer= with one of these, or floor=*");
}

/* The options that replace it. */

static bool is_named_by(const ow_option *option, const ow_tiled_layer *layer)
{
    bool named = false;
    for (size_t i = 0; i < option->count; i++)
        named |= !strcmp(option->items[i], "*") || ow_tiled_layer_is(layer, option->items[i]);
    return named;
}

static bool is_chosen_layer(rule *r, const ow_tiled_layer *layer)
{
    const ow_option *option = &r->draft->options.of[OW_SET_LAYER];
    return option->text ? is_named_by(option, layer) : r->selection && layer->kind == OW_TILE_LAYER;
}

static verdict judge_gid(rule *r, const thing *t)
{
    return (t->object && !t->gid) || !r->selection ||
                   ow_value_list_has(&r->selected, t->gid) == r->selects_blocked
               ? BLOCKS
               : PASSES;
}

/* `wanted` is NAME, or NAME:VALUE. */
static bool has_property(const ow_traits *traits, const char *wanted, bool *seen)
{
    char name[256] = {0};
    size_t length = strcspn(wanted, ":");
    const char *value = ow_traits_value(traits, wanted);
    if (!value && wanted[length] && length < sizeof name) {
        value = ow_traits_value(traits, memcpy(name, wanted, length));
        *seen |= value != NULL;
        return value && ow_same_name(value, wanted + length + 1);
    }
    *seen |= value != NULL;
    return value && ow_truth_of(value) == 1;
}

static verdict judge_options(rule *r, const thing *t)
{
    const ow_option *properties = &r->draft->options.of[OW_SET_PROPERTY],
                    *classes = &r->draft->options.of[OW_SET_CLASS];
    bool blocks = false;
    notice_properties(r, &t->traits);
    for (size_t i = 0; i < properties->count; i++)
        blocks |= has_property(&t->traits, properties->items[i], &r->property_seen[i]);
    for (size_t i = 0; i < classes->count; i++) {
        bool called = ow_traits_are_called(&t->traits, classes->items[i]);
        r->class_seen[i] |= called;
        blocks |= called;
    }
    return blocks ? BLOCKS : PASSES;
}

static const pass chosen_layers = {"the options choose them", false, is_chosen_layer, judge_gid};
static const pass chosen_marks = {"they have the property or class", true, NULL, judge_options};

static ow_status require_seen(rule *r, const ow_option *option, const bool *seen)
{
    for (size_t i = 0; i < option->count; i++) {
        if (!seen[i])
            return refuse(r, OW_OPTION, "no tile or object on the map has", option->items[i],
                          "another property= or class=");
    }
    return OW_OK;
}

static ow_status apply_options(rule *r)
{
    const ow_option *options = r->draft->options.of;
    tally found = {0};
    if (OW_MAX(options[OW_SET_PROPERTY].count, options[OW_SET_CLASS].count) > MOST_NAMES)
        return OW_FAIL(r->draft->error, OW_TOO_LARGE, "property= and class= take at most %d names",
                       MOST_NAMES);
    if (r->selection)
        OW_TRY(ow_option_values(r->selection, &r->draft->arena, &r->selected, r->draft->error));
    OW_TRY(run_pass(r, &chosen_layers, &found));
    if (options[OW_SET_PROPERTY].text || options[OW_SET_CLASS].text)
        OW_TRY(run_pass(r, &chosen_marks, &found));
    OW_TRY(require_seen(r, &options[OW_SET_PROPERTY], r->property_seen));
    OW_TRY(require_seen(r, &options[OW_SET_CLASS], r->class_seen));
    if (r->shapes != 1)
        return OW_OK;
    OW_TRY(run_pass(r, &tile_shapes, &found));
    return run_pass(r, &object_shapes, &found);
}

/* Either way. */

static ow_status require_layers(rule *r, const ow_option *option)
{
    for (size_t i = 0; i < option->count; i++) {
        const ow_tiled_layer *layer = r->map->layers;
        while (layer && !is_named_by(&(ow_option){.items = &option->items[i], .count = 1}, layer))
            layer = layer->next;
        if (!layer)
            return refuse(r, OW_OPTION, "there is no layer", option->items[i],
                          "one of these; %20 stands for a space");
    }
    return OW_OK;
}

typedef struct flooring {
    const ow_tiled *map;
    const ow_tiled_layer *layer;
    uint8_t *tiled;
} flooring;

static ow_status lay_floor(void *context, ow_cell cell, uint32_t gid)
{
    (void)gid;
    flooring *f = context;
    uint8_t *tiled = ow_tiled_cell(f->map, f->layer, cell, f->tiled);
    if (tiled)
        *tiled = true;
    return OW_OK;
}

static ow_status apply_floor(rule *r)
{
    const ow_option *option = &r->draft->options.of[OW_SET_FLOOR];
    size_t count = (size_t)r->draft->data.width * r->draft->data.height, bare = 0;
    flooring f = {r->map, r->map->layers, ow_arena_array(&r->draft->arena, count, 1)};
    if (!f.tiled)
        return OW_FAIL_MEMORY(r->draft->error);
    for (; f.layer; f.layer = f.layer->next) {
        if (!option->text || is_named_by(option, f.layer))
            ow_tiled_each_tile(r->map, f.layer, lay_floor, &f);
    }
    for (size_t i = 0; i < count; i++) {
        bare += !f.tiled[i];
        r->draft->cells[i] |= option->text && !f.tiled[i];
    }
    if (bare)
        ow_draft_note(r->draft,
                      option->text
                          ? "%zu cells with no floor block"
                          : "passed over %zu cells with no tile at all; floor=* makes them block",
                      bare);
    return OW_OK;
}

static ow_status apply(rule *r)
{
    const ow_option *options = r->draft->options.of;
    OW_TRY(ow_canvas_open(&r->canvas, r->map));
    OW_TRY(ow_option_choice(&options[OW_SET_SHAPES], "no|yes", &r->shapes, r->draft->error));
    OW_TRY(require_layers(r, &options[OW_SET_LAYER]));
    OW_TRY(require_layers(r, &options[OW_SET_FLOOR]));
    r->selection = ow_options_selection(&r->draft->options, &r->selects_blocked);
    bool chosen = r->selection || r->shapes == 1 || options[OW_SET_LAYER].text ||
                  options[OW_SET_PROPERTY].text || options[OW_SET_CLASS].text;
    OW_TRY(chosen ? apply_options(r) : apply_default_rule(r));
    OW_TRY(apply_floor(r));
    if (r->one_way)
        ow_draft_note(r->draft,
                      "passed over one-way properties such as \"%s\", which a grid cannot hold",
                      ow_quote(r->one_way->name).text);
    if (r->canvas.too_thin)
        ow_draft_note(
            r->draft,
            "passed over %zu shapes that are off the map, or too thin to cover a sample point",
            r->canvas.too_thin);
    return ow_canvas_commit(&r->canvas, OW_WALL_TILE);
}

ow_status ow_tiled_apply_rule(ow_tiled *map)
{
    rule r = {map, map->draft, .shapes = -1};
    ow_status status = apply(&r);
    ow_canvas_free(&r.canvas);
    ow_buffer_free(&r.property_names);
    return status;
}
