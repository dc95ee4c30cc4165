/* The options that choose sources. also=, fences= and ignore= amend a rule, and may name what a map
 * lacks, so that one setting serves a project. layer=, property=, class=, blocked=, free= and
 * shapes=yes replace the default rule, and add up. */
#include "base/ascii.h"
#include "formats/tiled/walls/walls.h"

#include <string.h>

static void settle(ow_walls *walls, ow_option_key key, ow_wall_use use)
{
    const ow_option *option = &walls->builder->options.of[key];
    if (!option->text || ow_same_name(option->text, OW_NO_SOURCE))
        return;
    for (size_t i = 0; i < option->count; i++) {
        bool is_there = false;
        OW_EACH_SOURCE (source, walls) {
            if (!ow_source_is(source, option->items[i]))
                continue;
            is_there = source->is_settled = true;
            source->is_fence = key == OW_SET_FENCES;
            source->use = use;
        }
        if (!is_there)
            ow_map_builder_note(walls->builder, "passed over %s=%s, which is not on this map",
                                option->name, ow_quote(option->items[i]).text);
    }
}

void ow_walls_settle(ow_walls *walls)
{
    settle(walls, OW_SET_ALSO, OW_USED);
    settle(walls, OW_SET_FENCES, OW_USED);
    settle(walls, OW_SET_IGNORE, OW_UNUSED);
}

static void choose(ow_source *source)
{
    source->use = source->is_settled ? source->use : OW_USED;
    /* The doors of a fence stay open. */
    source->is_chosen = source->use == OW_USED && !source->is_fence;
}

/* Whether the item names this property, at whatever value. */
static bool mentions(const char *item, const ow_source *source)
{
    char name[256] = {0};
    return source->kind == OW_PROPERTY_SOURCE &&
           (ow_property_is(&source->key, item) ||
            ow_property_is(&source->key,
                           memcpy(name, item, OW_MIN(strcspn(item, ":"), sizeof name - 1))));
}

/* Refuses a name that nothing has, since a misspelt one would silently block nothing. */
static ow_status choose_marks(ow_walls *walls, const ow_option *option, ow_source_kind kind)
{
    for (size_t i = 0; option->text && i < option->count; i++) {
        bool is_there = false;
        OW_EACH_SOURCE (source, walls) {
            if (source->kind != kind)
                continue;
            bool is_called = ow_source_is_called(source, option->items[i]);
            is_there |= is_called || mentions(option->items[i], source);
            if (is_called)
                choose(source);
        }
        if (!is_there)
            return OW_FAIL(walls->builder->error, OW_OPTION,
                           "%s=: no tile or object on the map has \"%s\"", option->name,
                           ow_quote(option->items[i]).text);
    }
    return OW_OK;
}

static bool is_chosen_layer(const ow_walls *walls, const ow_source *source)
{
    const ow_option *layers = &walls->builder->options.of[OW_SET_LAYER];
    if (source->kind != OW_LAYER_SOURCE)
        return source->kind == OW_SHAPES_SOURCE && walls->shapes == OW_SHAPES_BLOCK;
    if (layers->text)
        return ow_tiled_layer_is_among(source->layer, layers->items, layers->count);
    return walls->gids.option && source->layer->kind == OW_TILE_LAYER && !source->is_settled;
}

ow_status ow_walls_by_options(ow_walls *walls)
{
    ow_map_builder *builder = walls->builder;
    walls->gids = ow_options_selection(&builder->options);
    OW_TRY(ow_selection_parse_numbers(&walls->gids, &builder->arena, builder->error));
    OW_EACH_SOURCE (source, walls) {
        if (is_chosen_layer(walls, source))
            choose(source);
    }
    OW_TRY(choose_marks(walls, &builder->options.of[OW_SET_PROPERTY], OW_PROPERTY_SOURCE));
    return choose_marks(walls, &builder->options.of[OW_SET_CLASS], OW_CLASS_SOURCE);
}
