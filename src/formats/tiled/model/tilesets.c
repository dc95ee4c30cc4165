/* The list of a map's tilesets, and the images that they name. tiles.c opens them. */
#include "formats/readers.h"
#include "formats/references.h"
#include "formats/tiled/model/model.h"
#include "platform/file.h"

void ow_tiled_refer_to_images(ow_map_builder *builder, const char *file, const ow_value *node)
{
    ow_map_builder_refer(builder, file, ow_tiled_image(node));
    const ow_value *tiles = ow_value_member(node, "tiles");
    OW_EACH_ITEM (tile, tiles ? tiles : node)
        ow_map_builder_refer(builder, file, ow_tiled_image(tile));
}

/* A Lua export names its tileset's source, and also its last export, which may be out of date. A
 * game may ship with only that. */
static const char *source_of_export(ow_map_builder *builder, const ow_value *node, const char *file)
{
    const char *source = ow_value_text(node, "filename", NULL);
    bool is_there =
        source && !builder->is_upload && ow_file_size(ow_map_builder_locate(builder, file, source));
    return is_there ? source : ow_value_text(node, "exportfilename", source);
}

ow_status ow_tiled_describe_tileset(ow_tiled *map, const ow_value *node, const char *file,
                                    ow_tileset *tileset)
{
    double first = ow_value_number(node, "firstgid", 1);
    if (!(first >= 1 && first <= OW_GID_TILE))
        return OW_FAIL(map->builder->error, OW_VALUE,
                       "line %u: a tileset's firstgid is out of range", node->line);
    const char *source = ow_value_text(node, "source", NULL);
    if (!source && !ow_value_member(node, "tiles"))
        source = source_of_export(map->builder, node, file);
    *tileset = (ow_tileset){(uint32_t)first,
                            source ? ow_map_builder_locate(map->builder, file, source) : file,
                            source ? NULL : node};
    ow_tiled_refer_to_images(map->builder, file, node);
    return OW_OK;
}

static int by_first_gid(const void *a, const void *b)
{
    return OW_COMPARE(((const ow_tileset *)a)->first_gid, ((const ow_tileset *)b)->first_gid);
}

ow_status ow_tiled_list_tilesets(ow_tiled *map, const ow_value *root)
{
    ow_value nodes = ow_tiled_list(map, root, "tilesets", "tileset");
    map->tilesets = ow_arena_array(&map->builder->arena, nodes.count, sizeof *map->tilesets);
    if (!map->tilesets)
        return OW_FAIL_MEMORY(map->builder->error);
    OW_EACH_ITEM (node, &nodes)
        OW_TRY(ow_tiled_describe_tileset(map, node, map->builder->file,
                                         &map->tilesets[map->tileset_count++]));
    qsort(map->tilesets, map->tileset_count, sizeof *map->tilesets, by_first_gid);
    return OW_OK;
}

ow_tileset *ow_tiled_tileset_of(const ow_tiled *map, uint32_t gid)
{
    size_t low = 0, high = map->tileset_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (map->tilesets[middle].first_gid <= (gid & OW_GID_TILE))
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &map->tilesets[low - 1] : NULL;
}
