/* A map names neither its project nor its world, so those are sought in its folder and above. */
#include "formats/references.h"
#include "formats/tiled/model/model.h"
#include "platform/file.h"

#include <dirent.h>
#include <limits.h>

static void list_folder(ow_tiled *map, const char *folder, size_t depth)
{
    ow_arena *arena = &map->builder->arena;
    DIR *entries = opendir(folder);
    if (!entries)
        return;
    for (const struct dirent *entry; (entry = readdir(entries));) {
        const char *name = entry->d_name, *extension = ow_file_extension(name);
        bool is_project = !strcmp(extension, ".tiled-project");
        if (*name == '.' || !(is_project || !strcmp(extension, ".world")))
            continue;
        ow_nearby_file found = {ow_map_builder_locate(map->builder, folder, name), depth,
                                is_project};
        arena->failed |= !OW_PUSH(&map->nearby, found);
    }
    closedir(entries);
}

static int nearest_first(const void *a, const void *b)
{
    const ow_nearby_file *x = a, *y = b;
    return x->depth != y->depth ? OW_COMPARE(x->depth, y->depth) : strcmp(x->path, y->path);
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
            list_folder(map, folder, depth++);
            *end = '\0';
        }
    }
    if (map->nearby.count)
        qsort(map->nearby.items, map->nearby.count, sizeof *map->nearby.items, nearest_first);
    return builder->arena.failed ? OW_FAIL_MEMORY(builder->error) : OW_OK;
}
