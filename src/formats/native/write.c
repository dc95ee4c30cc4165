#include "formats/native/native.h"
#include "text/json.h"

static void write_number(ow_buffer *out, const char *before, double number)
{
    ow_buffer_print(out, "%s", before);
    ow_json_write_number(out, number);
}

static void write_text(ow_buffer *out, const char *before, const char *text)
{
    ow_buffer_print(out, "%s", before);
    ow_json_write_text(out, text);
}

static void write_terrain(ow_buffer *out, const ow_tile *tile)
{
    write_number(out, "{\"value\": ", tile->value);
    if (tile->blocked)
        ow_buffer_print(out, ", \"blocked\": true");
    else
        write_number(out, ", \"cost\": ", tile->cost);
    if (tile->name && *tile->name)
        write_text(out, ", \"name\": ", tile->name);
    ow_buffer_print(out, "}");
}

/* Opens an area or a warp. */
static void write_rectangle(ow_buffer *out, const ow_area *area)
{
    write_text(out, "{\"name\": ", area->name);
    write_text(out, ", \"kind\": ", area->kind);
    ow_buffer_print(out, ", \"x\": %d, \"y\": %d, \"width\": %u, \"height\": %u", area->x, area->y,
                    area->width, area->height);
}

static void write_area(ow_buffer *out, const ow_area *area)
{
    write_rectangle(out, area);
    for (size_t i = 0; i < area->property_count; i++) {
        ow_buffer_print(out, "%s", i ? ", " : ", \"properties\": [");
        write_text(out, "{\"name\": ", area->properties[i].name);
        write_text(out, ", \"value\": ", area->properties[i].value);
        ow_buffer_print(out, "}");
    }
    ow_buffer_print(out, "%s}", area->property_count ? "]" : "");
}

static void write_warp(ow_buffer *out, const ow_warp *warp)
{
    write_rectangle(
        out, &(ow_area){warp->name, warp->kind, warp->x, warp->y, warp->width, warp->height});
    write_text(out, ", \"to_map\": ", warp->to_map);
    if (warp->to_area)
        write_text(out, ", \"to_area\": ", warp->to_area);
    else
        ow_buffer_print(out, ", \"to_x\": %d, \"to_y\": %d", warp->to.x, warp->to.y);
    write_number(out, ", \"cost\": ", warp->cost);
    ow_buffer_print(out, "}");
}

/* `gap` goes before each member. */
static void write_geometry(ow_buffer *out, const ow_geometry *geometry, const char *gap)
{
    const struct {
        const char *name;
        double value;
    } numbers[] = {{"tile_width", geometry->tile_width},
                   {"tile_height", geometry->tile_height},
                   {"origin_x", geometry->origin_x},
                   {"origin_y", geometry->origin_y}};
    ow_buffer_print(out, "%s\"grid\": \"%s\"", gap, ow_grid_name(geometry->grid));
    for (size_t i = 0; i < OW_COUNT(numbers); i++) {
        ow_buffer_print(out, "%s\"%s\": ", gap, numbers[i].name);
        ow_json_write_number(out, numbers[i].value);
    }
    ow_buffer_print(out, "%s\"y_up\": %s%s\"isometric\": %s", gap,
                    geometry->y_axis == OW_Y_UP ? "true" : "false", gap,
                    geometry->isometric ? "true" : "false");
}

static void write_placement(ow_buffer *out, const ow_placement *placement)
{
    if (!placement->world && !placement->first.x && !placement->first.y)
        return;
    ow_buffer_print(out, "\"placement\": {\"first_x\": %d, \"first_y\": %d", placement->first.x,
                    placement->first.y);
    if (placement->world) {
        write_text(out, ", \"world\": ", placement->world);
        write_geometry(out, &placement->geometry, ", ");
    }
    for (size_t i = 0; i < placement->edge_barrier_count; i++) {
        const ow_barrier *barrier = &placement->edge_barriers[i];
        ow_buffer_print(out, ",%s\n  {\"x\": %d, \"y\": %d, \"directions\": %u}",
                        i ? "" : " \"edge_barriers\": [", barrier->x, barrier->y,
                        barrier->directions);
    }
    ow_buffer_print(out, "%s},\n", placement->edge_barrier_count ? "\n]" : "");
}

void ow_write_native_head(ow_buffer *out, const ow_map *map)
{
    const ow_map_data *data = ow_map_contents(map);
    write_number(out, "{\n\"format\": \"" OW_NATIVE_FORMAT "\",\n\"version\": ", OW_NATIVE_VERSION);
    write_number(out, ",\n\"diagonal_cost\": ", data->diagonal_cost);
    write_geometry(out, &data->geometry, ",\n");
    ow_buffer_print(out, ",\n\"terrain\": [");
    for (size_t i = 0; i < data->tile_count; i++) {
        ow_buffer_print(out, "%s\n  ", i ? "," : "");
        write_terrain(out, &data->tiles[i]);
    }
    ow_buffer_print(out, "\n],\n\"areas\": [");
    for (size_t i = 0; i < data->area_count; i++) {
        ow_buffer_print(out, "%s\n  ", i ? "," : "");
        write_area(out, &data->areas[i]);
    }
    ow_buffer_print(out, "\n],\n\"warps\": [");
    for (size_t i = 0; i < data->warp_count; i++) {
        ow_buffer_print(out, "%s\n  ", i ? "," : "");
        write_warp(out, &data->warps[i]);
    }
    ow_buffer_print(out, "\n],\n");
    write_placement(out, &data->placement);
}
