/* Trees and houses that stand on free cells, which a game may make solid by itself. */
#include "formats/tiled/walls/walls.h"
#include "formats/wall_names.h"
#include "platform/file.h"

#include <math.h>

enum {
    FOOT_SAMPLES = 4, /* each way, over the lower half of a tile object */
};

static bool touches_a_wall(const ow_walls *walls, const ow_occurrence *placement)
{
    const ow_map_builder *builder = walls->builder;
    ow_extent box =
        ow_object_extent(walls->map, placement->layer, placement->object, placement->tile);
    double y = fmin(box.bottom - 0.25, builder->data.height - 1);
    for (int i = 0; i < FOOT_SAMPLES * FOOT_SAMPLES; i++) {
        int column = i % FOOT_SAMPLES, row = i / FOOT_SAMPLES;
        ow_point at = {box.left + (box.right - box.left) * (column + 0.5) / FOOT_SAMPLES,
                       y - (y - box.top) * row / FOOT_SAMPLES / 2};
        ow_cell cell;
        if (!ow_grid_cell_at(&builder->data, at, &cell) ||
            builder->cells[ow_grid_index(&builder->data, cell)])
            return true;
    }
    return false;
}

/* It goes by the class, or by the name of the tile's own image. */
static bool depicts_an_obstacle(const ow_occurrence *placement)
{
    const ow_tileset *tileset = placement->object->tileset;
    const char *image = tileset && placement->tile != &tileset->plain
                            ? ow_tiled_image(&placement->tile->node)
                            : NULL;
    return ow_has_obstacle_word(placement->tile->class_name) ||
           (image && ow_has_obstacle_word(ow_file_base_name(image)));
}

/* Whether this game is seen to make whole layers of tile objects solid. One tile, used over and
 * over, is only a marker. */
static bool uses_a_layer_of_art(const ow_walls *walls)
{
    OW_EACH_SOURCE (source, walls) {
        const ow_occurrence *first = source->placements;
        bool is_used = source->use == OW_USED && !source->is_settled && first && first->object;
        for (size_t i = 1; is_used && i < source->placement_count; i++) {
            if (first->gid && first[i].gid && first[i].gid != first->gid)
                return true;
        }
    }
    return false;
}

void ow_walls_doubt_standing_art(ow_walls *walls)
{
    bool is_any_art_suspect = uses_a_layer_of_art(walls);
    OW_EACH_SOURCE (source, walls) {
        size_t obstacles = 0, on_free_cells = 0;
        for (size_t i = 0; i < source->placement_count && source->layer->objects; i++) {
            const ow_occurrence *placement = &source->placements[i];
            if (!placement->gid || placement->tile->shape_count || placement->exemption ||
                !ow_may_be_wall(placement) ||
                !(is_any_art_suspect || depicts_an_obstacle(placement)))
                continue;
            obstacles++;
            on_free_cells += !touches_a_wall(walls, placement);
        }
        if (on_free_cells * 2 > obstacles && !walls->map->isometric)
            ow_walls_doubt(walls, source);
    }
}
