/* The classes of a Tiled project, which is the nearest .tiled-project. */
#include "formats/references.h"
#include "formats/tiled/model/model.h"

#include <string.h>

typedef struct ow_tiled_project {
    ow_tiled_class_type *classes; /* in order of name */
    size_t class_count;
} project;

static const char *find_project(const ow_tiled *map)
{
    for (size_t i = 0; i < map->nearby.count; i++) {
        if (map->nearby.items[i].is_project)
            return map->nearby.items[i].path;
    }
    return NULL;
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const ow_tiled_class_type *)a)->name, ((const ow_tiled_class_type *)b)->name);
}

static ow_status open_project(ow_tiled *map)
{
    ow_map_builder *builder = map->builder;
    const char *file = find_project(map);
    ow_value root = {OW_OBJECT};
    if (file) {
        OW_TRY(ow_map_builder_read_document(builder, file, &root));
        ow_map_builder_note(builder, "classes have the defaults of %s", ow_quote(file).text);
    }
    const ow_value *types = ow_value_member(&root, "propertyTypes");
    project read = {ow_arena_array(&builder->arena, ow_value_items(types), sizeof *read.classes)};
    OW_EACH_ITEM (type, read.classes ? types : NULL) {
        if (!strcmp(ow_value_text(type, "type", ""), "class"))
            read.classes[read.class_count++] = (ow_tiled_class_type){
                ow_value_text(type, "name", ""), ow_value_member(type, "members")};
    }
    map->project = ow_arena_copy(&builder->arena, &read, sizeof read);
    if (!map->project || !read.classes)
        return OW_FAIL_MEMORY(builder->error);
    qsort(read.classes, read.class_count, sizeof *read.classes, by_name);
    return OW_OK;
}

ow_status ow_tiled_find_class(ow_tiled *map, const char *name, ow_tiled_class_type **type)
{
    *type = NULL;
    if (!*name)
        return OW_OK;
    if (!map->project)
        OW_TRY(open_project(map));
    *type = bsearch(&(ow_tiled_class_type){name}, map->project->classes, map->project->class_count,
                    sizeof **type, by_name);
    return OW_OK;
}
