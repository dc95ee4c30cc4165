/* The levels of a project, and finding a level or an entity by its iid. */
#include "formats/ldtk/ldtk.h"
#include "formats/references.h"

static void add_levels(ow_map_builder *builder, const ow_value *world, ow_ldtk_project *project)
{
    OW_EACH_ITEM (node, ow_value_member(world, "levels")) {
        ow_map_builder_refer(builder, builder->file, ow_value_text(node, "bgRelPath", NULL));
        ow_map_builder_refer(builder, builder->file, ow_value_text(node, "externalRelPath", NULL));
        ow_ldtk_level *level = &project->levels[project->level_count];
        *level = (ow_ldtk_level){ow_value_text(node, "iid", ""),
                                 ow_value_text(node, "identifier", ""), node, world};
        project->by_iid[project->level_count++] = level;
    }
}

static int by_level_iid(const void *a, const void *b)
{
    return strcmp((*(ow_ldtk_level *const *)a)->iid, (*(ow_ldtk_level *const *)b)->iid);
}

ow_status ow_ldtk_list_levels(ow_map_builder *builder, const ow_value *root,
                              ow_ldtk_project *project)
{
    const ow_value *worlds = ow_value_member(root, "worlds");
    size_t count = ow_value_items(ow_value_member(root, "levels"));
    OW_EACH_ITEM (world, worlds)
        count += ow_value_items(ow_value_member(world, "levels"));
    project->levels = ow_arena_array(&builder->arena, count, sizeof *project->levels);
    project->by_iid =
        (ow_ldtk_level **)ow_arena_array(&builder->arena, count, sizeof(ow_ldtk_level *));
    if (!project->levels || !project->by_iid)
        return OW_FAIL_MEMORY(builder->error);
    add_levels(builder, root, project);
    OW_EACH_ITEM (world, worlds)
        add_levels(builder, world, project);
    qsort((void *)project->by_iid, count, sizeof(ow_ldtk_level *), by_level_iid);
    return OW_OK;
}

ow_ldtk_level *ow_ldtk_find_level(const ow_ldtk_project *project, const char *iid)
{
    const ow_ldtk_level *wanted = &(ow_ldtk_level){iid};
    ow_ldtk_level *const *found = (ow_ldtk_level *const *)bsearch(
        (const void *)&wanted, (const void *)project->by_iid, project->level_count,
        sizeof(ow_ldtk_level *), by_level_iid);
    return found ? *found : NULL;
}

static ow_status read_own_file(ow_map_builder *builder, ow_ldtk_level *level)
{
    const char *name = ow_value_text(level->node, "externalRelPath", NULL);
    if (!name)
        return OW_FAIL(builder->error, OW_SYNTAX,
                       "line %u: the level has no layers, and names no file", level->node->line);
    ow_value root;
    OW_TRY(ow_map_builder_read_document(
        builder, ow_map_builder_locate(builder, builder->file, name), &root));
    level->contents = ow_arena_copy(&builder->arena, &root, sizeof root);
    return level->contents ? OW_OK : OW_FAIL_MEMORY(builder->error);
}

ow_status ow_ldtk_open_level(ow_map_builder *builder, ow_ldtk_level *level,
                             const ow_value **instances)
{
    const ow_value *within = ow_value_member(level->node, "layerInstances");
    if (within && within->kind == OW_LIST)
        level->contents = level->node;
    OW_TRY(level->contents ? OW_OK : read_own_file(builder, level));
    *instances = ow_value_member(level->contents, "layerInstances");
    return OW_OK;
}

static int by_entity_iid(const void *a, const void *b)
{
    return strcmp(((const ow_ldtk_entity *)a)->iid, ((const ow_ldtk_entity *)b)->iid);
}

/* A level that cannot be read has no entities, so that it is tried only once. */
static ow_status list_entities(ow_map_builder *builder, ow_ldtk_level *level)
{
    const ow_value *layers = NULL;
    ow_error *error = builder->error;
    builder->error = NULL;
    ow_status status = ow_ldtk_open_level(builder, level, &layers);
    builder->error = error;
    if (status == OW_NO_MEMORY)
        return OW_FAIL_MEMORY(error);
    size_t count = 0;
    OW_EACH_ITEM (layer, layers)
        count += ow_value_items(ow_value_member(layer, "entityInstances"));
    level->entities = ow_arena_array(&builder->arena, count, sizeof *level->entities);
    if (!level->entities)
        return OW_FAIL_MEMORY(builder->error);
    OW_EACH_ITEM (layer, layers) {
        OW_EACH_ITEM (node, ow_value_member(layer, "entityInstances"))
            level->entities[level->entity_count++] =
                (ow_ldtk_entity){ow_value_text(node, "iid", ""), node, layer};
    }
    qsort(level->entities, count, sizeof *level->entities, by_entity_iid);
    return OW_OK;
}

ow_status ow_ldtk_find_entity(ow_map_builder *builder, ow_ldtk_level *level, const char *iid,
                              const ow_ldtk_entity **entity)
{
    OW_TRY(level->entities ? OW_OK : list_entities(builder, level));
    *entity = bsearch(&(ow_ldtk_entity){iid}, level->entities, level->entity_count, sizeof **entity,
                      by_entity_iid);
    return OW_OK;
}
