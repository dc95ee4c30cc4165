#include "map/features.h"

#include "base/error.h"
#include "base/utf8.h"
#include "path/grid.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

ow_status ow_check_geometry(ow_geometry *geometry, ow_error *error)
{
    geometry->tile_width = geometry->tile_width == 0 ? 1 : geometry->tile_width;
    geometry->tile_height = geometry->tile_height == 0 ? 1 : geometry->tile_height;
    if (!(geometry->tile_width > 0 && isfinite(geometry->tile_width) && geometry->tile_height > 0 &&
          isfinite(geometry->tile_height) && isfinite(geometry->origin_x) &&
          isfinite(geometry->origin_y)))
        return OW_FAIL(error, OW_INVALID,
                       "geometry: the tile size must be positive, and it and the origin finite");
    if (!ow_grid_is_known(geometry->grid))
        return OW_FAIL(error, OW_UNSUPPORTED, "grid: %d is not known", geometry->grid);
    if (geometry->isometric && geometry->grid != OW_GRID_SQUARE)
        return OW_FAIL(error, OW_INVALID, "geometry: hexagons cannot be isometric");
    return OW_OK;
}

ow_status ow_check_link_cost(double cost, ow_error *error)
{
    if (cost >= 0 && cost <= OW_MAX_LINK_COST)
        return OW_OK;
    return OW_FAIL(error, OW_INVALID, "cost: %g is not from 0 to %g", cost, OW_MAX_LINK_COST);
}

/* Replaces text with the map's own copy, and NULL with "". False if it is not UTF-8. */
static bool adopt_text(ow_map *map, const char **text)
{
    const char *given = *text ? *text : "";
    *text = ow_arena_text(&map->storage, given);
    return ow_utf8_is_valid(given);
}

/* The same, but "" becomes NULL. */
static bool adopt_optional_text(ow_map *map, const char **text)
{
    *text = *text && **text ? *text : NULL;
    return !*text || adopt_text(map, text);
}

static bool adopt_properties(ow_map *map, ow_area *area)
{
    if (!area->property_count)
        return true;
    ow_property *properties =
        ow_arena_array(&map->storage, area->property_count, sizeof *properties);
    for (size_t i = 0; properties && i < area->property_count; i++) {
        properties[i] = area->properties[i];
        if (!adopt_text(map, &properties[i].name) || !adopt_text(map, &properties[i].value))
            return false;
    }
    area->properties = properties;
    return true;
}

static ow_status adopt_areas(ow_map *map, const ow_map_data *data, ow_error *error)
{
    ow_area *areas = ow_arena_array(&map->storage, data->area_count, sizeof *areas);
    for (size_t i = 0; areas && i < data->area_count; i++) {
        areas[i] = data->areas[i];
        if (!adopt_text(map, &areas[i].name) || !adopt_text(map, &areas[i].kind) ||
            !adopt_properties(map, &areas[i]))
            return OW_FAIL(error, OW_INVALID,
                           "areas[%zu]: the name, kind and properties must be UTF-8", i);
    }
    map->data.areas = areas;
    map->data.area_count = data->area_count;
    return OW_OK;
}

static ow_status adopt_warp(ow_map *map, ow_warp *warp, ow_error *error)
{
    if (!adopt_text(map, &warp->name) || !adopt_text(map, &warp->kind) ||
        !adopt_text(map, &warp->to_map) || !adopt_optional_text(map, &warp->to_area))
        return OW_FAIL(error, OW_INVALID, "its names must be UTF-8");
    warp->width = OW_MAX(warp->width, 1);
    warp->height = OW_MAX(warp->height, 1);
    ow_cell corner = {warp->x, warp->y};
    if (!ow_map_contains(map, corner) || warp->width > map->data.width - (uint32_t)corner.x ||
        warp->height > map->data.height - (uint32_t)corner.y)
        return OW_FAIL(error, OW_INVALID, "it must lie on the map");
    return ow_check_link_cost(warp->cost, error);
}

static ow_status adopt_warps(ow_map *map, const ow_map_data *data, ow_error *error)
{
    ow_warp *warps = ow_arena_array(&map->storage, data->warp_count, sizeof *warps);
    for (size_t i = 0; warps && i < data->warp_count; i++) {
        warps[i] = data->warps[i];
        if (adopt_warp(map, &warps[i], error) != OW_OK) {
            ow_error_prefix(error, "warps[%zu]: ", i);
            return OW_INVALID;
        }
    }
    map->data.warps = warps;
    map->data.warp_count = data->warp_count;
    return OW_OK;
}

static int barrier_order(const void *a, const void *b)
{
    const ow_barrier *one = a, *other = b;
    return one->y != other->y ? OW_COMPARE(one->y, other->y) : OW_COMPARE(one->x, other->x);
}

/* They are kept in reading order, with one for each cell. */
static void adopt_edge_barriers(ow_map *map, ow_placement *placement)
{
    size_t given = placement->edge_barrier_count, count = 0;
    ow_barrier *kept = given ? ow_arena_array(&map->storage, given, sizeof *kept) : NULL;
    if (kept) {
        memcpy(kept, placement->edge_barriers, given * sizeof *kept);
        qsort(kept, given, sizeof *kept, barrier_order);
    }
    for (size_t i = 0; kept && i < given; i++) {
        if (count && !barrier_order(&kept[count - 1], &kept[i]))
            kept[count - 1].directions |= kept[i].directions;
        else
            kept[count++] = kept[i];
    }
    placement->edge_barriers = kept;
    placement->edge_barrier_count = count;
}

bool ow_placement_bars(const ow_placement *placement, ow_cell from, unsigned direction)
{
    const ow_barrier *found =
        placement->edge_barrier_count
            ? bsearch(&(ow_barrier){from.x, from.y}, placement->edge_barriers,
                      placement->edge_barrier_count, sizeof *found, barrier_order)
            : NULL;
    return found && ow_directions_have(found->directions, direction);
}

static ow_status adopt_placement(ow_map *map, ow_placement placement, ow_error *error)
{
    adopt_edge_barriers(map, &placement);
    ow_status status = adopt_optional_text(map, &placement.world)
                           ? ow_check_geometry(&placement.geometry, error)
                           : OW_FAIL(error, OW_INVALID, "world: it must be UTF-8");
    if (status != OW_OK)
        ow_error_prefix(error, "placement.");
    map->data.placement = placement;
    return status;
}

ow_status ow_map_adopt_features(ow_map *map, const ow_map_data *data, ow_error *error)
{
    OW_TRY(adopt_areas(map, data, error));
    OW_TRY(adopt_warps(map, data, error));
    return adopt_placement(map, data->placement, error);
}
