/* A map names neither its project nor its world, so those are sought in its folder and above. */
#include "formats/references.h"
#include "formats/tiled/model/model.h"
#include "platform/file.h"
#include "platform/folder.h"

#include <limits.h>

static bool is_project(const char *name)
{
    return !strcmp(ow_file_extension(name), ".tiled-project");
}

static int is_project_or_world(const struct dirent *entry)
{
    const char *name = entry->d_name;
    return *name != '.' && (is_project(name) || !strcmp(ow_file_extension(name), ".world"));
}

/* A folder above the map may well be closed to us, so one that refuses is passed over. */
static ow_status list_folder(ow_tiled *map, const char *path, size_t depth)
{
    ow_map_builder *builder = map->builder;
    ow_folder folder;
    ow_error why;
    if (ow_folder_list(path, is_project_or_world, &folder, &why) == OW_NO_MEMORY)
        return OW_FAIL(builder->error, why.status, "cannot look for its project and world: %s",
                       why.message);
    for (size_t i = 0; i < folder.count; i++) {
        const char *name = folder.entries[i]->d_name;
        ow_nearby_file found = {ow_map_builder_locate(builder, path, name), depth,
                                is_project(name)};
        builder->arena.failed |= !OW_PUSH(&map->nearby, found);
    }
    ow_folder_free(&folder);
    return OW_OK;
}

ow_status ow_tiled_list_nearby(ow_tiled *map)
{
    ow_map_builder *builder = map->builder;
    char folder[PATH_MAX + 1];
    if (!builder->is_upload &&
        realpath(ow_map_builder_locate(builder, builder->file, "."), folder)) {
        map->folder = ow_arena_text(&builder->arena, folder);
        size_t depth = 0;
        for (char *end = folder + (folder[1] ? strlen(folder) : 0); end;
             end = strrchr(folder, '/')) {
            memcpy(end, "/", sizeof "/");
            OW_TRY(list_folder(map, folder, depth++));
            *end = '\0';
        }
    }
    return builder->arena.failed ? OW_FAIL_MEMORY(builder->error) : OW_OK;
}
