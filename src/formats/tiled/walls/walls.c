/* Setting a Tiled map's walls, or refusing a map whose walls are in doubt. */
#include "formats/tiled/walls/walls.h"
#include "base/ascii.h"
#include "formats/wall_names.h"
#include "platform/file.h"

#include <string.h>

static ow_status check_names(const ow_walls *walls)
{
    static const ow_option_key keys[] = {OW_SET_PROPERTY, OW_SET_CLASS, OW_SET_ALSO, OW_SET_IGNORE,
                                         OW_SET_FENCES};
    for (size_t i = 0; i < OW_COUNT(keys); i++)
        OW_TRY(ow_option_check_count(&walls->builder->options.of[keys[i]], walls->builder->error));
    return OW_OK;
}

static ow_status require_layers(const ow_walls *walls, const ow_option *option)
{
    for (size_t i = 0; i < option->count; i++) {
        const ow_tiled_layer *layer = walls->map->layers;
        while (layer && !ow_tiled_layer_is_among(layer, &option->items[i], 1))
            layer = layer->next;
        if (!layer)
            return OW_FAIL(walls->builder->error, OW_OPTION, "%s=: there is no layer \"%s\"",
                           option->name, ow_quote(option->items[i]).text);
    }
    return OW_OK;
}

static ow_status make_grids(ow_walls *walls)
{
    ow_map_builder *builder = walls->builder;
    const ow_option *floors = &builder->options.of[OW_SET_FLOOR];
    size_t count = ow_map_builder_cell_count(builder);
    walls->bare = ow_arena_take(&builder->arena, count);
    walls->scratch = ow_arena_take(&builder->arena, count);
    if (!walls->bare || !walls->scratch)
        return OW_FAIL_MEMORY(builder->error);
    memset(walls->bare, OW_WALL_TILE, count);
    for (const ow_tiled_layer *layer = walls->map->layers; layer; layer = layer->next) {
        if (floors->text && !ow_tiled_layer_is_among(layer, floors->items, floors->count))
            continue;
        for (ow_tile_cursor at = {walls->map, layer}; ow_tiled_next_tile(&at);) {
            uint8_t *cell = ow_tiled_cell(&at, walls->bare);
            if (cell)
                *cell = OW_FREE_TILE;
        }
    }
    return OW_OK;
}

/* An object layer is floor only where floor= names it, and not as part of a group. */
static ow_status add_floor_shapes(ow_walls *walls)
{
    const ow_option *floors = &walls->builder->options.of[OW_SET_FLOOR];
    OW_EACH_SOURCE (source, walls) {
        bool is_named = false;
        for (size_t i = 0;
             source->kind == OW_LAYER_SOURCE && source->layer->objects && i < floors->count; i++)
            is_named |= ow_same_name(ow_file_base_name(floors->items[i]), source->key.name);
        if (!is_named)
            continue;
        OW_TRY(ow_walls_draw_floor(walls, source, walls->scratch));
        for (size_t i = 0; i < ow_map_builder_cell_count(walls->builder); i++)
            walls->bare[i] = walls->bare[i] && !walls->scratch[i];
    }
    return OW_OK;
}

static bool scratch_differs(const ow_walls *walls)
{
    return memcmp(walls->scratch, walls->builder->cells,
                  ow_map_builder_cell_count(walls->builder)) != 0;
}

static bool has_polyline(const ow_source *source)
{
    for (const ow_source_member *m = source->members; m; m = m->next) {
        const ow_occurrence *placement = m->placement;
        bool has = placement->object && placement->object->shape == OW_POLYLINE;
        for (size_t i = 0; i < placement->tile->shape_count; i++)
            has |= placement->tile->shapes[i].shape == OW_POLYLINE;
        if (has)
            return true;
    }
    return false;
}

static void hint_at_fences(ow_walls *walls)
{
    ow_buffer items = {0};
    OW_EACH_SOURCE (source, walls) {
        if (source->use != OW_USED || !(source->is_fence || has_polyline(source)))
            continue;
        ow_buffer_print(&items, "%s", items.count ? "," : "");
        ow_source_write_item(source, &items);
    }
    ow_hint(walls->builder, "fences=%s", ow_buffer_text(&items));
    ow_buffer_free(&items);
}

/* Polylines need lines= only if they would change a cell. */
static ow_status draw_those_in_use(ow_walls *walls)
{
    ow_canvas *canvas = &walls->canvas;
    if (canvas->lines != OW_LINES_UNDECIDED)
        return ow_walls_draw(walls, walls->builder->cells);
    canvas->lines = OW_LINES_IGNORED;
    ow_status status = ow_walls_draw(walls, walls->builder->cells);
    canvas->lines = OW_LINES_BLOCK;
    if (status == OW_OK && canvas->has_met_line)
        status = ow_walls_draw(walls, walls->scratch);
    canvas->lines = OW_LINES_UNDECIDED;
    if (status == OW_OK && canvas->has_met_line && scratch_differs(walls))
        status = ow_walls_draw(walls, walls->scratch);
    if (status == OW_AMBIGUOUS)
        hint_at_fences(walls);
    return status;
}

/* Art that is called a wall often reaches past the cells that block, as the top of a wall does. If
 * most of it blocks already, the designer has chosen which cells do. */
static bool is_mostly_blocked_art(const ow_source *source)
{
    return source->kind == OW_LAYER_SOURCE && !source->layer->objects &&
           ow_suggests_wall(source->key.name) && !ow_is_collision_name(source->key.name) &&
           source->counts.more * 2 < source->counts.cells;
}

/* Drops the doubts that change no cell, and returns the first that is left, or NULL. */
static const ow_source *first_doubt(ow_walls *walls)
{
    const ow_source *first = NULL;
    OW_EACH_SOURCE (source, walls) {
        if (source->use != OW_IN_DOUBT)
            continue;
        if (ow_walls_measure(walls, source) &&
            (!source->counts.more || is_mostly_blocked_art(source)))
            source->use = OW_UNUSED;
        else if (!first)
            first = source;
    }
    return first;
}

static ow_status refuse_doubt(ow_walls *walls, const ow_source *source)
{
    ow_buffer what = {0};
    ow_source_describe(source, &what);
    ow_error_set(walls->builder->error, OW_AMBIGUOUS, "only the game knows whether this blocks: %s",
                 ow_buffer_text(&what));
    ow_buffer_free(&what);
    ow_walls_hint_at_doubts(walls);
    return OW_AMBIGUOUS;
}

static ow_status judge_default_rule(ow_walls *walls)
{
    ow_error *error = walls->builder->error;
    const ow_source *full = ow_walls_full_layer(walls);
    if (full) {
        ow_walls_hint_at_gids(walls, full);
        return OW_FAIL(error, OW_AMBIGUOUS, "there is no empty cell on the layer of walls \"%s\"",
                       ow_quote(full->key.name).text);
    }
    ow_walls_doubt_standing_art(walls);
    const ow_source *doubt = first_doubt(walls);
    if (!ow_walls_may_be_open(walls) && !(doubt && doubt->kind == OW_PROPERTY_SOURCE))
        return OW_FAIL(error, OW_NO_MARKING, "nothing says which cells block");
    return doubt ? refuse_doubt(walls, doubt) : OW_OK;
}

static void note_source(const ow_walls *walls, const char *what, const ow_source *source)
{
    ow_buffer name = {0};
    ow_source_describe(source, &name);
    ow_map_builder_note(walls->builder, "%s come from %s", what, ow_buffer_text(&name));
    ow_buffer_free(&name);
}

static bool is_unread_one_way(const ow_source *source)
{
    return source->kind == OW_PROPERTY_SOURCE && ow_claim_of(&source->key) == OW_SAYS_ONE_WAY &&
           !source->closes_sides && source->use != OW_USED && !source->members->placement->ledge;
}

static void note_how(ow_walls *walls, size_t too_thin)
{
    ow_map_builder *builder = walls->builder;
    const ow_source *one_way = NULL;
    OW_EACH_SOURCE (source, walls) {
        one_way = is_unread_one_way(source) ? source : one_way;
        if (source->use == OW_USED && !builder->caller->list_sources)
            note_source(walls, "walls", source);
        if (builder->barriers && (source->is_fence || source->closes_sides))
            note_source(walls, source->is_fence ? "fences" : "one-way sides", source);
    }
    if (one_way)
        ow_map_builder_note(builder,
                            "passed over one-way properties such as \"%s\"; ledges= can name them",
                            ow_quote(one_way->key.name).text);
    if (too_thin)
        ow_map_builder_note(
            builder,
            "passed over %zu shapes that are off the map, or too thin to cover a sample point",
            too_thin);
}

static ow_status set_barriers(ow_walls *walls)
{
    OW_TRY(walls->builder->options.of[OW_SET_FENCES].text ? ow_walls_draw_fences(walls) : OW_OK);
    return ow_walls_bar_one_way(walls);
}

static ow_status apply_rule(ow_walls *walls, bool options_choose)
{
    const ow_option *options = walls->builder->options.of;
    OW_TRY(require_layers(walls, &options[OW_SET_LAYER]));
    OW_TRY(require_layers(walls, &options[OW_SET_FLOOR]));
    OW_TRY(add_floor_shapes(walls));
    ow_walls_settle(walls);
    walls->has_one_way = ow_walls_find_one_way(walls);
    if (options_choose)
        OW_TRY(ow_walls_by_options(walls));
    else
        ow_walls_by_default(walls);
    OW_TRY(draw_those_in_use(walls));
    size_t too_thin = walls->canvas.too_thin;
    OW_TRY(options_choose ? OW_OK : judge_default_rule(walls));
    OW_TRY(walls->builder->options.drops_barriers ? OW_OK : set_barriers(walls));
    note_how(walls, too_thin);
    return OW_OK;
}

/* Without the tilesets, only whole tile layers can be chosen. */
static void hint_at_collision_layers(ow_walls *walls)
{
    ow_buffer names = {0};
    for (const ow_tiled_layer *layer = walls->map->layers; layer; layer = layer->next) {
        if (!layer->count || !(ow_is_collision_name(layer->name) || ow_is_wall_name(layer->name)))
            continue;
        ow_buffer_print(&names, "%s", names.count ? "," : "");
        ow_write_layer_item(layer, &names);
    }
    if (names.count)
        ow_hint(walls->builder, "layer=%s", ow_buffer_text(&names));
    ow_buffer_free(&names);
}

static ow_status set_walls(ow_walls *walls)
{
    ow_map_builder *builder = walls->builder;
    const ow_option *options = builder->options.of;
    OW_TRY(ow_canvas_open(&walls->canvas, walls->map));
    OW_TRY(ow_option_choice(&options[OW_SET_SHAPES], "no|yes", &walls->shapes, builder->error));
    OW_TRY(check_names(walls));
    OW_TRY(make_grids(walls));
    bool chooses_marks = walls->shapes == OW_SHAPES_BLOCK || options[OW_SET_PROPERTY].text ||
                         options[OW_SET_CLASS].text;
    bool chooses_layers =
        options[OW_SET_LAYER].text || options[OW_SET_BLOCKED].text || options[OW_SET_FREE].text;
    bool adds_sources =
        options[OW_SET_ALSO].text || options[OW_SET_FENCES].text || options[OW_SET_LEDGES].text;
    ow_status status =
        ow_walls_list_sources(walls, chooses_marks || !chooses_layers || adds_sources);
    if (status == OW_MISSING_FILE)
        hint_at_collision_layers(walls);
    OW_TRY(status);

    status = apply_rule(walls, chooses_marks || chooses_layers);
    bool is_a_question = status == OW_NO_MARKING || status == OW_AMBIGUOUS || status == OW_OPTION;
    if (is_a_question || (status == OW_OK && builder->caller->list_sources))
        ow_walls_survey(walls);
    if (status == OW_NO_MARKING)
        ow_walls_hint_at_sources(walls);
    return status;
}

ow_status ow_tiled_set_walls(ow_tiled *map)
{
    ow_walls walls = {map, map->builder, .shapes = OW_SHAPES_UNDECIDED};
    ow_status status = set_walls(&walls);
    ow_canvas_free(&walls.canvas);
    return status;
}
