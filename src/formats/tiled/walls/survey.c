/* Showing a designer what could be walls, and choosing the options to suggest. */
#include "base/ascii.h"
#include "formats/tiled/walls/walls.h"
#include "formats/wall_names.h"

#include <inttypes.h>

enum {
    /* Each source is drawn alone, so the survey stops measuring at this much work. */
    WORK_PER_CELL = 64,
    LEAST_WORK = 1 << 27,
    MOST_SUGGESTED = 4,
    MOST_PROMISE = 5,
};

static ow_wall_counts count_walls(const ow_walls *walls, const uint8_t *cells)
{
    ow_wall_counts counts = {.are_known = true};
    for (size_t i = 0; i < ow_map_builder_cell_count(walls->builder); i++) {
        counts.cells += cells[i];
        counts.more += cells[i] && !walls->builder->cells[i];
    }
    return counts;
}

bool ow_walls_measure(ow_walls *walls, ow_source *source)
{
    ow_map_builder *builder = walls->builder;
    if (source->counts.are_known ||
        walls->work > LEAST_WORK + WORK_PER_CELL * (uint64_t)ow_map_builder_cell_count(builder))
        return source->counts.are_known;
    ow_error *error = builder->error;
    size_t hint_bytes = builder->hints.count;
    int lines = walls->canvas.lines;
    builder->error = NULL;
    walls->canvas.lines = lines == OW_LINES_UNDECIDED ? OW_LINES_BLOCK : lines;
    if (ow_walls_draw_one(walls, source, walls->scratch) == OW_OK)
        source->counts = count_walls(walls, walls->scratch);
    builder->error = error;
    builder->hints.count = hint_bytes;
    walls->canvas.lines = lines;
    return source->counts.are_known;
}

/* Not every object's name, nor every line that a signpost says. */
static bool could_be_walls(const ow_source *source)
{
    if (source->use != OW_UNUSED || source->is_settled || source->layer)
        return true;
    if (source->kind == OW_CLASS_SOURCE)
        return source->is_class || source->members->next || ow_has_obstacle_word(source->key.name);
    const char *value = source->key.value;
    if (ow_claim_of(&source->key) == OW_SAYS_FREE)
        return false;
    return ow_same_name(value, "true") || (source->has_tiles && ow_truth_of(value) != 0);
}

/* The option's present items and the source's. With `source` NULL, those of all that are in doubt.
 */
static void write_option(const ow_walls *walls, ow_option_key key, const ow_source *source,
                         ow_buffer *out)
{
    const ow_option *option = &walls->builder->options.of[key];
    const char *comma = "";
    ow_buffer_print(out, "%s=", option->name);
    for (size_t i = 0; option->text && i < option->count; i++) {
        if (ow_same_name(option->items[i], OW_NO_SOURCE) ||
            (source && ow_source_is(source, option->items[i])))
            continue;
        ow_buffer_print(out, "%s", comma);
        ow_write_option_item(out, option->items[i]);
        comma = ",";
    }
    for (const ow_source *one = source ? source : walls->sources; one; one = one->next) {
        if (one != source && one->use != OW_IN_DOUBT)
            continue;
        ow_buffer_print(out, "%s", comma);
        ow_source_write_item(one, out);
        comma = ",";
        if (source)
            break;
    }
}

static void list_source(ow_walls *walls, ow_source *source)
{
    ow_buffer what = {0}, option = {0};
    ow_walls_measure(walls, source);
    ow_source_describe(source, &what);
    write_option(walls, source->use == OW_USED ? OW_SET_IGNORE : OW_SET_ALSO, source, &option);
    if (source->counts.cells || !source->counts.are_known || source->use != OW_UNUSED)
        ow_list_wall_source(walls->builder, source->use, ow_buffer_text(&what), source->counts,
                            ow_buffer_text(&option));
    ow_buffer_free(&what);
    ow_buffer_free(&option);
}

void ow_walls_survey(ow_walls *walls)
{
    static const ow_wall_use order[] = {OW_IN_DOUBT, OW_USED, OW_UNUSED};
    for (size_t i = 0; i < OW_COUNT(order); i++) {
        OW_EACH_SOURCE (source, walls) {
            if (source->use == order[i] && could_be_walls(source))
                list_source(walls, source);
        }
    }
    bool has_floor = walls->builder->options.of[OW_SET_FLOOR].text;
    ow_wall_counts bare = count_walls(walls, walls->bare);
    if (bare.cells)
        ow_list_wall_source(walls->builder, has_floor ? OW_USED : OW_UNUSED,
                            has_floor ? "cells with no floor" : "cells with no tile", bare,
                            has_floor ? "no floor=" : "'floor=*'");
}

static void hint_at(ow_walls *walls, ow_option_key key, const ow_source *source)
{
    ow_buffer option = {0};
    write_option(walls, key, source, &option);
    ow_hint(walls->builder, "%s", ow_buffer_text(&option));
    ow_buffer_free(&option);
}

/* None of them, all, and then each alone. Trying the last raises the others again, and so adds the
 * option that ignores them. */
void ow_walls_hint_at_doubts(ow_walls *walls)
{
    size_t count = 0;
    OW_EACH_SOURCE (source, walls)
        count += source->use == OW_IN_DOUBT;
    hint_at(walls, OW_SET_IGNORE, NULL);
    hint_at(walls, OW_SET_ALSO, NULL);
    OW_EACH_SOURCE (source, walls) {
        if (source->use == OW_IN_DOUBT && count > 1 && count < MOST_SUGGESTED)
            hint_at(walls, OW_SET_ALSO, source);
    }
}

/* How likely it is to be the walls. 0: not at all. */
static int promise_of(const ow_walls *walls, const ow_source *source)
{
    uint64_t cells = source->counts.cells;
    if (source->is_settled || !cells || cells * 10 > ow_map_builder_cell_count(walls->builder) * 9)
        return 0;
    if (source->use == OW_IN_DOUBT)
        return MOST_PROMISE;
    if (source->kind == OW_PROPERTY_SOURCE && source->has_tiles &&
        ow_same_name(source->key.value, "true"))
        return 4;
    if (ow_has_obstacle_word(source->key.name) || ow_has_obstacle_word(source->key.value))
        return 3;
    return source->kind == OW_LAYER_SOURCE && !ow_may_name_passage(source->key.name) ? 2 : 1;
}

void ow_walls_hint_at_sources(ow_walls *walls)
{
    const ow_tiled_layer *floor_shapes = ow_walls_floor_shapes(walls);
    if (floor_shapes) {
        ow_buffer name = {0};
        ow_write_layer_item(floor_shapes, &name);
        ow_hint(walls->builder, "floor=%s", ow_buffer_text(&name));
        ow_buffer_free(&name);
    }
    size_t suggested = 0;
    for (int promise = MOST_PROMISE; promise > 0; promise--) {
        OW_EACH_SOURCE (source, walls) {
            if (promise_of(walls, source) == promise && suggested++ < MOST_SUGGESTED)
                hint_at(walls, OW_SET_ALSO, source);
        }
    }
    if (count_walls(walls, walls->bare).cells)
        ow_hint(walls->builder, "floor=*");
    const ow_source *layer = walls->sources;
    while (layer && (layer->placement_count < 2 || layer->layer->objects))
        layer = layer->next;
    if (layer && !suggested)
        ow_walls_hint_at_gids(walls, layer);
}

void ow_walls_hint_at_gids(ow_walls *walls, const ow_source *layer)
{
    const ow_occurrence *commonest = layer->placements;
    for (size_t i = 1; i < layer->placement_count; i++)
        commonest =
            layer->placements[i].count > commonest->count ? &layer->placements[i] : commonest;
    ow_buffer name = {0};
    ow_write_layer_item(layer->layer, &name);
    ow_hint(walls->builder, "layer=%s free=%" PRIu32, ow_buffer_text(&name), commonest->gid);
    ow_hint(walls->builder, "layer=%s blocked=%" PRIu32, ow_buffer_text(&name), commonest->gid);
    ow_buffer_free(&name);
    if (layer->use == OW_USED)
        hint_at(walls, OW_SET_IGNORE, layer);
}
