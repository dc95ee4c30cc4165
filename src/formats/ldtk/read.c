/* LDtk projects: choosing the levels, and making a map of each. */
#include "base/ascii.h"
#include "formats/ldtk/ldtk.h"
#include "formats/readers.h"
#include "formats/references.h"

#include <stdio.h>
#include <string.h>

enum {
    /* The limit on layers, and on a layer's values, since each level searches them. */
    MOST_DEFINITIONS = 1024,
    MOST_LEVELS = 16384,
    MOST_SUGGESTED = 3,
};

bool ow_is_ldtk(const ow_value *root)
{
    return ow_value_member(root, "layerInstances") ||
           (ow_value_member(root, "defs") &&
            (ow_value_member(root, "levels") || ow_value_member(root, "worlds")));
}

/* Levels are joined to those of their own world and depth, unless the layout is linear. */
static void place_in_world(ow_map_builder *builder, const ow_ldtk_level *level)
{
    if (ow_find_choice("free|gridvania", ow_value_text(level->world, "worldLayout", "")) < 0)
        return;
    const char *iid =
        ow_value_text(level->world, "iid", ow_value_text(level->world, "dummyWorldIid", ""));
    char name[sizeof(ow_quoted) + 64];
    snprintf(name, sizeof name, "world-%s-depth-%.0f", ow_quote(iid).text,
             ow_value_number(level->node, "worldDepth", 0));
    builder->data.placement = (ow_placement){.world = ow_arena_text(&builder->arena, name),
                                             .geometry = builder->data.geometry};
}

static ow_status read_level(ow_map_builder *builder, const ow_ldtk_project *project,
                            ow_ldtk_level *level)
{
    const ow_value *defs = project->defs, *instances = NULL;
    OW_TRY(ow_ldtk_open_level(builder, level, &instances));
    size_t count = 0;
    ow_ldtk_layer *layers =
        ow_arena_array(&builder->arena, ow_value_items(instances), sizeof *layers);
    if (!layers)
        return OW_FAIL_MEMORY(builder->error);
    OW_EACH_ITEM (instance, instances) {
        layers[count] = ow_ldtk_describe_layer(instance, ow_value_member(defs, "layers"));
        layers[count].position = count;
        count++;
    }

    const ow_ldtk_layer *grid = NULL;
    OW_TRY(ow_ldtk_set_walls(builder, layers, count, &grid));
    builder->is_picture = true;
    /* In the linear layouts a level has no place of its own, and both are -1. */
    double x = ow_value_number(level->node, "worldX", 0),
           y = ow_value_number(level->node, "worldY", 0);
    if (x == -1 && y == -1)
        x = y = 0;
    builder->data.geometry =
        (ow_geometry){grid->grid_size, grid->grid_size, x + grid->offset_x, y + grid->offset_y};
    place_in_world(builder, level);
    for (size_t i = 0; i < count; i++)
        OW_TRY(ow_ldtk_add_entities(builder, project, level, &layers[i], grid));
    if (!builder->art)
        return OW_OK;
    return ow_ldtk_draw_art(builder, ow_value_member(defs, "tilesets"), level->node, layers, count,
                            grid);
}

typedef OW_ARRAY(ow_ldtk_level *) level_list;

/* Lists the levels that level= allows, and the names of all for messages. */
static ow_status choose_levels(ow_map_builder *builder, const ow_ldtk_project *project,
                               level_list *levels, ow_buffer *names)
{
    const ow_option *wanted = &builder->options.of[OW_SET_LEVEL];
    for (size_t i = 0; i < project->level_count; i++) {
        ow_ldtk_level *level = &project->levels[i];
        ow_buffer_print(names, "%s%s", names->count ? ", " : "", ow_quote(level->name).text);
        bool chosen = !wanted->text || !strcmp(wanted->items[0], level->name) ||
                      !strcmp(wanted->items[0], level->iid);
        if (chosen && !OW_PUSH(levels, level))
            return OW_FAIL_MEMORY(builder->error);
    }
    if (!levels->count && wanted->text)
        return OW_FAIL(builder->error, OW_OPTION, "level=%s: there is no such level\n  levels: %s",
                       ow_quote(wanted->text).text, ow_buffer_text(names));
    if (!levels->count)
        return OW_FAIL(builder->error, OW_NOT_A_MAP, "the project has no levels");
    if (levels->count > MOST_LEVELS)
        return OW_FAIL(builder->error, OW_TOO_LARGE, "the project is past the limit of %d levels",
                       MOST_LEVELS);
    if (levels->count == 1 || (builder->wants_every_level && !wanted->text))
        return OW_OK;
    for (size_t i = 0; i < OW_MIN(levels->count, MOST_SUGGESTED); i++) {
        ow_buffer item = {0};
        ow_write_option_item(&item, wanted->text ? levels->items[i]->iid : levels->items[i]->name);
        ow_hint(builder, "level=%s", ow_buffer_text(&item));
        ow_buffer_free(&item);
    }
    if (wanted->text)
        return OW_FAIL(builder->error, OW_AMBIGUOUS,
                       "level=%s: %zu levels have that name, so give an iid",
                       ow_quote(wanted->text).text, levels->count);
    return OW_FAIL(builder->error, OW_AMBIGUOUS, "the project has %zu levels: %.400s",
                   levels->count, ow_buffer_text(names));
}

static ow_status check_definitions(ow_map_builder *builder, const ow_value *definitions)
{
    size_t most = ow_value_items(definitions);
    OW_EACH_ITEM (layer, definitions)
        most = OW_MAX(most, ow_value_items(ow_value_member(layer, "intGridValues")));
    if (most > MOST_DEFINITIONS)
        return OW_FAIL(builder->error, OW_TOO_LARGE,
                       "the project is past the limit of %d layers, or of as many values in one",
                       MOST_DEFINITIONS);
    return OW_OK;
}

ow_status ow_read_ldtk(ow_map_builder *builder, const ow_value *root)
{
    OW_TRY(ow_options_add_ledge_terrain(&builder->options, &builder->arena, builder->error));
    if (ow_value_member(root, "layerInstances"))
        return read_level(builder, &(ow_ldtk_project){0}, &(ow_ldtk_level){"", "", root});
    const ow_value *defs = ow_value_member(root, "defs"), *layers = ow_value_member(defs, "layers");
    OW_EACH_ITEM (tileset, ow_value_member(defs, "tilesets"))
        ow_map_builder_refer(builder, builder->file, ow_value_text(tileset, "relPath", NULL));
    OW_TRY(check_definitions(builder, layers));
    ow_ldtk_project project = {defs};
    OW_TRY(ow_ldtk_list_levels(builder, root, &project));

    level_list levels = {0};
    ow_buffer names = {0};
    ow_status status = choose_levels(builder, &project, &levels, &names);
    for (size_t i = 0; i < levels.count && status == OW_OK; i++) {
        builder->level = levels.items[i]->name;
        status = read_level(builder, &project, levels.items[i]);
        if (status == OW_OK)
            status = ow_map_builder_finish(builder);
        if (status != OW_OK)
            ow_error_prefix(builder->error, "level %s: ", ow_quote(builder->level).text);
    }
    free((void *)levels.items);
    ow_buffer_free(&names);
    return status;
}
