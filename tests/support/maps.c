#include "support/maps.h"

#include <stdlib.h>
#include <string.h>

enum {
    ROOM_SIDE = 8,
};

static void *or_abort(void *pointer)
{
    if (!pointer)
        abort();
    return pointer;
}

static ow_map *map_of(ow_map_data data, uint8_t *cells)
{
    ow_map *map = NULL;
    data.cells = cells;
    ow_map_create(&data, &map, NULL);
    free(cells);
    return or_abort(map);
}

ow_map *map_drawn(const char *rows)
{
    uint8_t *cells = or_abort(malloc(strlen(rows)));
    uint32_t width = (uint32_t)strcspn(rows, " "), count = 0;
    for (; *rows; rows++) {
        if (*rows != ' ')
            cells[count++] = *rows == '.' ? 0 : *rows == '#' ? 1 : (uint8_t)(*rows - '0');
    }
    return map_of((ow_map_data){.width = width, .height = width ? count / width : 0}, cells);
}

ow_map *map_with_a_pillar(ow_map_data data)
{
    data.width = data.height = 5;
    uint8_t *cells = or_abort(calloc(data.width, data.height));
    cells[data.width + 1] = 1;
    return map_of(data, cells);
}

static int below(ow_random *random, int bound)
{
    return (int)ow_random_below(random, (uint32_t)bound);
}

void scatter_rectangles(uint8_t *cells, int width, int height, uint8_t tile, int longest,
                        int sparseness, ow_random *random)
{
    for (int count = width * height / (longest * longest * sparseness) + 1; count--;) {
        int left = below(random, width), top = below(random, height);
        int right = left + below(random, longest), bottom = top + below(random, longest);
        for (int y = top; y <= bottom && y < height; y++) {
            for (int x = left; x <= right && x < width; x++)
                cells[y * width + x] = cells[y * width + x] == 1 ? 1 : tile;
        }
    }
}

/* A lattice of walls. Each chamber opens to the left or upward, and with `loops` often both. */
static void build_chambers(uint8_t *cells, int width, int height, int pitch, bool loops,
                           ow_random *random)
{
    for (int i = 0; i < width * height; i++)
        cells[i] = i % width % pitch == pitch - 1 || i / width % pitch == pitch - 1;
    for (int y = 0; y < height; y += pitch) {
        for (int x = 0; x < width; x += pitch) {
            bool left = !y || (x && below(random, 2)), both = loops && below(random, 4);
            int offset = below(random, pitch - 1);
            if (x && (left || both))
                cells[OW_MIN(y + offset, height - 1) * width + x - 1] = 0;
            if (y && (!left || both))
                cells[(y - 1) * width + OW_MIN(x + offset, width - 1)] = 0;
        }
    }
}

uint8_t *generate_cells(map_pattern pattern, int width, int height, ow_random *random)
{
    uint8_t *cells = or_abort(calloc((size_t)width, (size_t)height));
    int percent = 5 + below(random, 35);
    for (int i = 0; pattern == NOISE && i < width * height; i++)
        cells[i] = below(random, 100) < percent;
    if (pattern == MAZE)
        build_chambers(cells, width, height, 2 + percent % 3, false, random);
    if (pattern == ROOMS || pattern == HALLS)
        build_chambers(cells, width, height, pattern == ROOMS ? ROOM_SIDE : 2 * ROOM_SIDE, true,
                       random);
    if (pattern == BLOCKS)
        scatter_rectangles(cells, width, height, 1, 9, 1, random);
    cells[0] = 0;
    return cells;
}

void lay_terrain(uint8_t *cells, int width, int height, int kinds, ow_random *random)
{
    for (int kind = 0; kind < kinds; kind++)
        scatter_rectangles(cells, width, height, (uint8_t)(2 + kind), 6, 1, random);
    cells[0] = 0;
}

ow_map *map_generated(map_pattern pattern, int width, int height, bool terrain, ow_random *random)
{
    static const ow_tile tiles[] = {{.value = 2, .cost = 3}, {.value = 3, .cost = 0.5}};
    uint8_t *cells = generate_cells(pattern, width, height, random);
    if (terrain)
        lay_terrain(cells, width, height, 3, random);
    return map_of((ow_map_data){.width = (uint32_t)width,
                                .height = (uint32_t)height,
                                .tiles = tiles,
                                .tile_count = terrain ? OW_COUNT(tiles) : 0},
                  cells);
}

ow_cell random_cell(const ow_map *map, ow_random *random)
{
    const ow_map_data *data = ow_map_contents(map);
    int x = below(random, (int)data->width);
    return (ow_cell){x, below(random, (int)data->height)};
}

ow_cell random_free_cell(const ow_map *map, ow_random *random)
{
    for (;;) {
        ow_cell cell = random_cell(map, random);
        if (ow_map_is_free(map, cell))
            return cell;
    }
}

ow_buffer map_as_json(const ow_map *map)
{
    const ow_map_data *data = ow_map_contents(map);
    ow_buffer json = {0};
    for (uint32_t i = 0; i < data->width * data->height; i++) {
        const char *before = !i ? "[[" : i % data->width ? "," : "],\n[";
        ow_buffer_append(&json, before, strlen(before));
        ow_buffer_append(&json, &"0123456789"[data->cells[i] % 10], 1);
    }
    ow_buffer_print(&json, "]]\n");
    return json;
}
