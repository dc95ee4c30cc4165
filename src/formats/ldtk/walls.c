/* Which layers and values of an LDtk level block, and which tile each value becomes. */
#include "base/ascii.h"
#include "formats/ldtk/ldtk.h"
#include "formats/wall_names.h"

#include <assert.h>
#include <math.h>
#include <string.h>

typedef struct level {
    ow_map_builder *builder;
    ow_ldtk_layer *layers, *layers_end;
    size_t chosen;             /* how many layers block */
    const ow_ldtk_layer *grid; /* the first of them */
    ow_selection selection;
    uint8_t terrain_tiles[OW_TILE_VALUES]; /* by entry of cost=. 0: not yet numbered */
} level;

/* Chooses the IntGrid layers whose names fit, or all of them if `fits` is NULL. */
static void choose_named(level *l, bool (*fits)(const char *name))
{
    for (ow_ldtk_layer *layer = l->layers; layer < l->layers_end; layer++)
        l->chosen += layer->blocks = layer->is_int_grid && (!fits || fits(layer->name));
}

/* Suggests the layers one at a time, IntGrids first. */
static ow_status refuse_layers(level *l, ow_status cause, const char *why)
{
    for (int is_int_grid = 1; is_int_grid >= 0; is_int_grid--) {
        for (const ow_ldtk_layer *layer = l->layers; layer < l->layers_end; layer++) {
            if (layer->is_int_grid != is_int_grid || layer->is_of_entities)
                continue;
            ow_buffer name = {0};
            ow_write_option_item(&name, layer->name);
            ow_hint(l->builder, "layer=%s", ow_buffer_text(&name));
            ow_buffer_free(&name);
        }
    }
    return OW_FAIL(l->builder->error, cause, "%s", why);
}

static ow_status choose_layers(level *l)
{
    const ow_option *option = &l->builder->options.of[OW_SET_LAYER];
    for (size_t i = 0; i < option->count; i++) {
        bool found = false;
        for (ow_ldtk_layer *layer = l->layers; layer < l->layers_end; layer++) {
            bool named = ow_same_name(layer->name, option->items[i]);
            if (named && layer->is_of_entities)
                return refuse_layers(l, OW_OPTION,
                                     "layer= names a layer of entities, which has no cells");
            l->chosen += named && !layer->blocks;
            layer->blocks |= named;
            found |= named;
        }
        if (!found)
            return refuse_layers(l, OW_OPTION, "layer= names a layer that is not there");
    }
    if (!l->chosen)
        choose_named(l, ow_is_collision_name);
    if (!l->chosen)
        choose_named(l, ow_is_wall_name);
    if (l->chosen)
        return OW_OK;
    choose_named(l, NULL);
    if (l->chosen == 1)
        return OW_OK;
    if (!l->chosen)
        return refuse_layers(l, OW_NO_MARKING,
                             "there is no IntGrid layer to say which cells block");
    return refuse_layers(l, OW_AMBIGUOUS,
                         "there are several IntGrid layers, and none is named for collisions");
}

/* Whether an option's item means this value: by number on a chosen layer, or by name on any. */
static bool names_value(const char *item, const ow_ldtk_layer *layer, int value)
{
    ow_value_range range;
    if (ow_parse_range(item, &range))
        return layer->blocks && value >= range.first && value <= range.last;
    return value && ow_same_name(item, layer->names[value]);
}

/* The entries of cost= and of ledges= that name a value, which may spell it differently. -1: none
 */
typedef struct naming {
    int cost, ledge;
} naming;

static naming naming_of(const level *l, const ow_ldtk_layer *layer, int value)
{
    const ow_options *options = &l->builder->options;
    naming found = {-1, -1};
    for (size_t i = 0; layer->is_int_grid && i < options->terrain_count; i++) {
        if (!names_value(options->terrains[i].name, layer, value))
            continue;
        if (i < options->of[OW_SET_COST].count)
            found.cost = (int)i;
        if (options->terrains[i].ledge)
            found.ledge = (int)i;
    }
    return found;
}

static bool is_terrain(naming n)
{
    return n.cost >= 0 || n.ledge >= 0;
}

static ow_terrain terrain_of(const level *l, naming n)
{
    const ow_terrain *terrains = l->builder->options.terrains;
    ow_terrain terrain = terrains[n.cost >= 0 ? n.cost : n.ledge];
    terrain.ledge = n.ledge >= 0 ? terrains[n.ledge].ledge : NULL;
    return terrain;
}

/* Refuses an item that names no value, since a misspelt name would silently leave its cells
 * free. */
static ow_status require_name(level *l, const ow_option *option, const char *item, bool any_layer)
{
    ow_value_range range;
    bool known = ow_parse_range(item, &range);
    for (const ow_ldtk_layer *layer = l->layers; layer < l->layers_end; layer++) {
        OW_EACH_ITEM (definition, layer->definitions)
            known |= (any_layer ? ow_ldtk_share_grid(layer, l->grid) : layer->blocks) &&
                     ow_same_name(item, ow_value_text(definition, "identifier", ""));
    }
    return known ? OW_OK
                 : ow_option_refuse(option,
                                    "numbers, or the names of IntGrid values on the level's grid",
                                    l->builder->error);
}

/* With no option, every value of a chosen layer blocks. This refuses a layer whose names do not
 * bear that out. */
static ow_status check_default_values(level *l, const ow_ldtk_layer *layer)
{
    ow_buffer found = {0}, likely = {0}, all = {0};
    int commonest = 0;
    size_t used = 0, walls = 0, unnamed = 0;
    for (int value = 1; value < OW_LDTK_VALUES; value++) {
        if (!layer->counts[value] || is_terrain(naming_of(l, layer, value)))
            continue;
        const char *name = layer->names[value];
        ow_buffer_print(&found, "%s%d%s%s (%u cells)", used++ ? ", " : "", value, *name ? " " : "",
                        ow_quote(name).text, layer->counts[value]);
        ow_buffer_print(&all, "%s%d", all.count ? "," : "", value);
        if (*name && !ow_may_name_passage(name))
            ow_buffer_print(&likely, "%s%d", likely.count ? "," : "", value);
        commonest =
            commonest && layer->counts[commonest] >= layer->counts[value] ? commonest : value;
        walls += ow_suggests_wall(name);
        unnamed += !*name;
    }
    bool plain =
        ow_suggests_wall(layer->name) || ow_find_choice("intgrid|intgrid_layer", layer->name) >= 0;
    bool certain = walls == used || (used == 1 && unnamed && plain);
    if (certain)
        ow_map_builder_note(l->builder, "on layer \"%s\", these block: %s",
                            ow_quote(layer->name).text, used ? ow_buffer_text(&found) : "none");
    else
        ow_error_set(l->builder->error, OW_AMBIGUOUS,
                     "only the game knows which values of layer \"%s\" block; list their numbers "
                     "or names\n  values: %s",
                     ow_quote(layer->name).text, ow_buffer_text(&found));
    if (!certain && likely.count)
        ow_hint(l->builder, "blocked=%s", ow_buffer_text(&likely));
    if (!certain)
        ow_hint(l->builder, "free=0\nblocked=%d\nfree=%s", commonest, ow_buffer_text(&all));
    ow_buffer_free(&found);
    ow_buffer_free(&likely);
    ow_buffer_free(&all);
    return certain ? OW_OK : OW_AMBIGUOUS;
}

static bool value_blocks(const level *l, const ow_ldtk_layer *layer, int value)
{
    if (!layer->blocks || !l->selection.option || !layer->is_int_grid)
        return layer->blocks && value;
    bool selected = false;
    for (size_t i = 0; i < l->selection.option->count; i++)
        selected |= names_value(l->selection.option->items[i], layer, value);
    return selected == l->selection.lists_blocked;
}

/* Whether an IntGrid value becomes the tile of the same number. Two layers' numbers would clash,
 * so that is only when one layer is chosen. */
static bool keeps_number(const level *l, const ow_ldtk_layer *layer, int value)
{
    return l->chosen == 1 && layer->blocks && layer->is_int_grid && value >= OW_FIRST_TERRAIN &&
           value < OW_TILE_VALUES;
}

static void define_kept_values(level *l)
{
    for (int value = OW_FIRST_TERRAIN; value < OW_TILE_VALUES; value++) {
        const char *name = l->grid->names[value];
        if (!keeps_number(l, l->grid, value) || !(l->grid->counts[value] || *name))
            continue;
        naming n = naming_of(l, l->grid, value);
        ow_terrain terrain = is_terrain(n)
                                 ? terrain_of(l, n)
                                 : (ow_terrain){.blocked = value_blocks(l, l->grid, value)};
        terrain.name = *name ? name : terrain.name;
        ow_map_builder_define(l->builder, (uint8_t)value, terrain);
    }
}

static ow_status tile_for(level *l, const ow_ldtk_layer *layer, int value, uint8_t *tile)
{
    naming n = naming_of(l, layer, value);
    if (keeps_number(l, layer, value)) {
        *tile = (uint8_t)value;
    } else if (!is_terrain(n)) {
        *tile = value_blocks(l, layer, value) ? OW_WALL_TILE : OW_FREE_TILE;
    } else if (n.cost >= 0 && n.ledge >= 0 && n.cost != n.ledge) {
        OW_TRY(ow_map_builder_add_terrain(l->builder, terrain_of(l, n), tile));
    } else {
        int entry = OW_MAX(n.cost, n.ledge);
        if (!l->terrain_tiles[entry])
            OW_TRY(
                ow_map_builder_add_terrain(l->builder, terrain_of(l, n), &l->terrain_tiles[entry]));
        *tile = l->terrain_tiles[entry];
    }
    return OW_OK;
}

/* Draws a layer over those below it. It may cover terrain, even blocked terrain, but never a
 * wall. Only what blocks, or another ledge, covers a ledge. */
static ow_status paint_layer(level *l, const ow_ldtk_layer *layer)
{
    ow_map_builder *builder = l->builder;
    uint8_t tiles[OW_LDTK_VALUES] = {0};
    bool walls[OW_TILE_VALUES] = {[OW_WALL_TILE] = true};
    for (int value = 0; value < OW_LDTK_VALUES; value++)
        OW_TRY(layer->counts[value] ? tile_for(l, layer, value, &tiles[value]) : OW_OK);
    for (int tile = OW_FIRST_TERRAIN; tile < OW_TILE_VALUES; tile++) /* blocked, and not by cost= */
        walls[tile] = builder->tiles[tile].blocked && keeps_number(l, l->grid, tile) &&
                      l->grid->counts[tile] && !is_terrain(naming_of(l, l->grid, tile));
    for (size_t i = 0; i < ow_map_builder_cell_count(builder); i++) {
        uint8_t below = builder->cells[i], above = tiles[layer->cells[i]];
        bool covers_ledges =
            above == OW_WALL_TILE || builder->tiles[above].blocked || builder->ledges[above];
        if (above && !walls[below] && (covers_ledges || !builder->ledges[below]))
            builder->cells[i] = above;
    }
    return OW_OK;
}

static ow_status read_layers(level *l)
{
    ow_map_builder *builder = l->builder;
    for (ow_ldtk_layer *layer = l->layers; layer < l->layers_end; layer++) {
        if (layer->blocks && !ow_ldtk_share_grid(layer, l->grid))
            return refuse_layers(l, OW_AMBIGUOUS, "the layers that block are on different grids");
        if (layer->blocks || (layer->is_int_grid && builder->options.terrain_count &&
                              ow_ldtk_share_grid(layer, l->grid)))
            OW_TRY(ow_ldtk_read_cells(builder, layer));
        if (layer->blocks && layer->is_int_grid && !l->selection.option)
            OW_TRY(check_default_values(l, layer));
        else if (layer->blocks)
            ow_map_builder_note(builder, "layer \"%s\" blocks, as the options say",
                                ow_quote(layer->name).text);
        else if (layer->is_int_grid)
            ow_map_builder_note(builder, "nothing on layer \"%s\" is a wall",
                                ow_quote(layer->name).text);
    }
    return OW_OK;
}

static ow_status set_walls(ow_map_builder *builder, ow_ldtk_layer *layers, size_t count,
                           const ow_ldtk_layer **grid)
{
    level l = {builder, layers, layers + count, .grid = layers,
               .selection = ow_options_selection(&builder->options)};
    OW_TRY(choose_layers(&l));
    assert(l.chosen > 0);
    while (!l.grid->blocks)
        l.grid++;
    *grid = l.grid;
    if (!(l.grid->grid_size > 0 && l.grid->width >= 0 && l.grid->height >= 0))
        return OW_FAIL(builder->error, OW_SHAPE, "layer \"%s\" has no size",
                       ow_quote(l.grid->name).text);
    OW_TRY(ow_map_builder_size(builder, (uint64_t)fmin(l.grid->width, 1e15),
                               (uint64_t)fmin(l.grid->height, 1e15)));
    const ow_option *option = l.selection.option;
    for (size_t i = 0; option && i < option->count; i++)
        OW_TRY(require_name(&l, option, option->items[i], false));
    for (size_t i = 0; i < builder->options.terrain_count; i++)
        OW_TRY(require_name(&l, ow_options_naming(&builder->options, i),
                            builder->options.terrains[i].name, true));

    OW_TRY(read_layers(&l));
    define_kept_values(&l);
    /* LDtk lists its layers from the top. */
    for (size_t i = count; i--;)
        OW_TRY(layers[i].cells ? paint_layer(&l, &layers[i]) : OW_OK);
    return OW_OK;
}

ow_status ow_ldtk_set_walls(ow_map_builder *builder, ow_ldtk_layer *layers, size_t count,
                            const ow_ldtk_layer **grid)
{
    ow_status status = set_walls(builder, layers, count, grid);
    if (status == OW_OK && !builder->options.of[OW_SET_LAYER].text)
        status = ow_ldtk_check_other_layers(builder, layers, count, *grid);
    if (status == OW_NO_MARKING || status == OW_AMBIGUOUS || status == OW_OPTION ||
        (status == OW_OK && builder->caller->list_sources))
        ow_ldtk_survey(builder, layers, count, status == OW_OK);
    return status;
}
