/* Going over a layer's tiles, and matching layers by name. */
#include "formats/tiled/model/model.h"

#include <math.h>
#include <string.h>
#include <strings.h>

bool ow_tiled_next_tile(ow_tile_cursor *at)
{
    for (; at->chunk < at->layer->chunk_count; at->chunk++, at->next = 0) {
        const ow_tiled_chunk *chunk = &at->layer->chunks[at->chunk];
        for (uint32_t i = at->next; i < chunk->width * chunk->height; i++) {
            if (!(chunk->gids[i] & OW_GID_TILE))
                continue;
            at->cell = (ow_cell){chunk->x + (int32_t)(i % chunk->width) - at->map->corner.x,
                                 chunk->y + (int32_t)(i / chunk->width) - at->map->corner.y};
            at->gid = chunk->gids[i];
            at->next = i + 1;
            return true;
        }
    }
    return false;
}

uint8_t *ow_tiled_cell(const ow_tile_cursor *at, uint8_t *cells)
{
    const ow_map_data *data = &at->map->builder->data;
    ow_point offset = at->layer->offset;
    double x = at->cell.x, y = at->cell.y;
    bool is_moved = offset.x != 0 || offset.y != 0;
    if (is_moved && data->geometry.grid != OW_GRID_SQUARE) {
        ow_point centre = ow_grid_middle(data->geometry.grid, at->cell);
        centre.x += offset.x / at->map->cell.x;
        centre.y += offset.y / at->map->cell.y;
        ow_cell under;
        return ow_grid_cell_at(data, centre, &under) ? &cells[ow_grid_index(data, under)] : NULL;
    }
    if (is_moved) {
        x += floor(offset.x / at->map->cell.x + 0.5);
        y += floor(offset.y / at->map->cell.y + 0.5);
    }
    bool on_grid = x >= 0 && y >= 0 && x < data->width && y < data->height;
    return on_grid ? &cells[(size_t)y * data->width + (size_t)x] : NULL;
}

/* Whether `path` is the end of the layer's full path, such as group/layer, in whole names. */
static bool path_ends_with(const ow_tiled_layer *layer, const char *path)
{
    for (size_t left = strlen(path); layer; layer = layer->group, left--) {
        size_t length = strlen(layer->name);
        if (length > left || strncasecmp(path + (left -= length), layer->name, length) != 0)
            return false;
        if (!left || path[left - 1] != '/')
            return !left;
    }
    return false;
}

bool ow_tiled_layer_is(const ow_tiled_layer *layer, const char *name)
{
    while (layer && !path_ends_with(layer, name))
        layer = layer->group;
    return layer;
}

bool ow_tiled_layer_is_among(const ow_tiled_layer *layer, const char *const *names, size_t count)
{
    bool named = false;
    for (size_t i = 0; i < count; i++)
        named |= !strcmp(names[i], "*") || ow_tiled_layer_is(layer, names[i]);
    return named;
}
