/* octway map: describe, draw or convert a map. */
#include "cli/cli.h"
#include "formats/picture.h"

#include <stdlib.h>
#include <string.h>

typedef enum map_format {
    AS_ASCII,
} map_format;

static void write_tiles(ow_buffer *out, const ow_map *map)
{
    const ow_map_data *data = ow_map_contents(map);
    for (size_t i = 0; i < data->tile_count; i++) {
        const ow_tile *tile = &data->tiles[i];
        ow_buffer_print(out, "tile %-5u %u cells, ", tile->value,
                        ow_map_tile_cells(map, (uint8_t)tile->value));
        if (tile->blocked)
            ow_buffer_print(out, "blocked");
        else
            ow_buffer_print(out, "cost %g", tile->cost);
        if (tile->name)
            ow_buffer_print(out, ", \"%s\"", ow_quote(tile->name).text);
        ow_buffer_print(out, "\n");
    }
}

static void write_info(ow_buffer *out, const ow_map *map, const char *notes)
{
    const ow_map_data *data = ow_map_contents(map);
    const ow_geometry *geometry = &data->geometry;
    ow_buffer_print(out, "size       %u x %u\n", data->width, data->height);
    ow_buffer_print(out, "blocked    %u cells\n", ow_map_blocked_cells(map));
    ow_buffer_print(out, "regions    %u\n", ow_map_region_count(map));
    ow_buffer_print(out, "hash       %s\n", ow_map_hash(map));
    ow_buffer_print(out, "diagonal   %g\n", data->diagonal_cost);
    ow_buffer_print(out, "world      tiles of %g x %g from %g,%g, y %s%s\n", geometry->tile_width,
                    geometry->tile_height, geometry->origin_x, geometry->origin_y,
                    geometry->y_axis == OW_Y_UP ? "up" : "down",
                    geometry->isometric ? ", isometric" : "");
    write_tiles(out, map);
    ow_buffer_print(out, "how it was read:\n%s", notes);
}

static ow_status show(const char *action, const char *file, const word_list *settings,
                      ow_error *error)
{
    bool info = !strcmp(action, "info"), picture = !strcmp(action, "show");
    if (!info && !picture && strcmp(action, "convert") != 0)
        return OW_FAIL(error, OW_INVALID, "\"%s\" is not info, show or convert",
                       ow_quote(action).text);

    ow_map *map = NULL;
    ow_buffer notes = {0}, out = {0};
    ow_status status = load_map(file, settings, &notes, &map, error);
    if (status == OW_OK) {
        if (info)
            write_info(&out, map, ow_buffer_text(&notes));
        else if (picture)
            ow_write_picture(&out, map, NULL, ow_map_contents(map)->geometry.y_axis);
        else
            ow_write_ascii(&out, map);
        status = print_buffer(&out, error);
    }
    ow_buffer_free(&notes);
    ow_map_release(map);
    return status;
}

int run_map(int argc, char **argv)
{
    command c = {.usage = "map info|show|convert FILE",
                 .about = "info gives the size, tiles, regions, hash and what blocked the cells.\n"
                          "show draws the map. convert writes it to standard output.",
                 .least_words = 2,
                 .most_words = 2};
    word_list settings = {0};
    map_format format = AS_ASCII;
    add_flag(&c, (flag){"to", "ascii", "the format that convert writes", read_choice, &format});
    add_flag(&c, SET_FLAG(&settings));

    ow_error error;
    ow_status status = parse_command(&c, argc, argv, &error);
    if (status == OW_OK)
        status = show(c.words[0], c.words[1], &settings, &error);
    free((void *)settings.items);
    return exit_code(status, &error, true);
}
