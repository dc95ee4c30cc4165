/* Covering sample points. Bit 8 * row + column of a cell's mask is one point. */
#include "base/bits.h"
#include "base/number.h"
#include "formats/tiled/shapes.h"

#include <math.h>

enum {
    SAMPLES = 8,
    /* Shapes may overlap, but not without end. */
    WORK_PER_CELL = 512,
    LEAST_WORK = 1 << 27,
};

/* The points between a cell's centre and that of each neighbour. */
#define TOWARD_EAST UINT64_C(0x000000f0f0000000)
#define TOWARD_WEST UINT64_C(0x0000000f0f000000)
#define TOWARD_SOUTH UINT64_C(0x1818181800000000)
#define TOWARD_NORTH UINT64_C(0x0000000018181818)

ow_status ow_canvas_open(ow_canvas *canvas, ow_tiled *map)
{
    const ow_option *options = map->draft->options.of;
    int64_t percent = 50;
    *canvas = (ow_canvas){map, OW_LINES_UNDECIDED};
    if (options[OW_SET_COVER].text &&
        !ow_parse_integer(options[OW_SET_COVER].text, 1, 100, &percent))
        return ow_option_refuse(&options[OW_SET_COVER], "a percentage from 1 to 100",
                                map->draft->error);
    canvas->threshold = (int)(SAMPLES * SAMPLES * percent + 99) / 100;
    return ow_option_choice(&options[OW_SET_LINES], "ignore|block", &canvas->lines,
                            map->draft->error);
}

void ow_canvas_free(ow_canvas *canvas)
{
    free(canvas->masks);
    free(canvas->outline.items);
    free(canvas->crossings.items);
}

static size_t cell_count(const ow_canvas *canvas)
{
    return (size_t)canvas->map->draft->data.width * canvas->map->draft->data.height;
}

ow_status ow_canvas_charge(ow_canvas *canvas, double work)
{
    uint64_t most = LEAST_WORK + WORK_PER_CELL * (uint64_t)cell_count(canvas);
    canvas->work += (uint64_t)fmin(work, (double)most + 1);
    if (canvas->work > most)
        return OW_FAIL(canvas->map->draft->error, OW_TOO_LARGE,
                       "its shapes cover the map too many times over");
    if (!canvas->masks)
        canvas->masks = calloc(cell_count(canvas) + 1, sizeof *canvas->masks);
    return canvas->masks ? OW_OK : OW_FAIL_MEMORY(canvas->map->draft->error);
}

/* The first sample at or after a coordinate, within the grid. */
static int first_sample(double pixels, double cell, uint32_t cells)
{
    return (int)fmin(fmax(ceil(pixels * SAMPLES / cell - 0.5), 0), (double)cells * SAMPLES);
}

static int by_value(const void *a, const void *b)
{
    return OW_COMPARE(*(const double *)a, *(const double *)b);
}

static size_t find_crossings(ow_canvas *canvas, double y)
{
    const ow_point *corners = canvas->outline.items;
    double *crossings = canvas->crossings.items;
    size_t count = 0;
    for (size_t i = 0, before = canvas->outline.count - 1; i < canvas->outline.count;
         before = i++) {
        ow_point a = corners[before], b = corners[i];
        if ((a.y <= y) != (b.y <= y))
            crossings[count++] = a.x + (y - a.y) * (b.x - a.x) / (b.y - a.y);
    }
    if (count > 2 || (count && crossings[0] > crossings[1]))
        qsort(crossings, count, sizeof *crossings, by_value);
    return count;
}

/* Even-odd, with top and left edges inside. */
ow_status ow_canvas_fill(ow_canvas *canvas)
{
    const ow_tiled *map = canvas->map;
    uint32_t width = map->draft->data.width, height = map->draft->data.height;
    ow_point low = canvas->outline.items[0], high = low;
    for (const ow_point *p = canvas->outline.items;
         p < canvas->outline.items + canvas->outline.count; p++) {
        low = (ow_point){fmin(low.x, p->x), fmin(low.y, p->y)};
        high = (ow_point){fmax(high.x, p->x), fmax(high.y, p->y)};
    }
    int top = first_sample(low.y, map->cell.y, height),
        past = first_sample(high.y, map->cell.y, height);
    double span = fmin((high.x - low.x) / map->cell.x, width);
    OW_TRY(ow_canvas_charge(canvas, (past - top + 1) * ((double)canvas->outline.count + span)));
    if (!OW_RESERVE(&canvas->crossings, canvas->outline.count))
        return OW_FAIL_MEMORY(map->draft->error);

    bool covered = false;
    for (int row = top; row < past; row++) {
        uint64_t *masks = canvas->masks + (size_t)(row / SAMPLES) * width;
        size_t count = find_crossings(canvas, (row + 0.5) / SAMPLES * map->cell.y);
        for (size_t i = 0; i + 1 < count; i += 2) {
            int first = first_sample(canvas->crossings.items[i], map->cell.x, width);
            int end = first_sample(canvas->crossings.items[i + 1], map->cell.x, width);
            for (; first < end; first = (first | (SAMPLES - 1)) + 1) {
                int points = OW_MIN(end, (first | (SAMPLES - 1)) + 1) - first;
                masks[first / SAMPLES] |= ow_bits_below(points)
                                          << (row % SAMPLES * SAMPLES + first % SAMPLES);
                covered = true;
            }
        }
    }
    canvas->too_thin += !covered;
    return OW_OK;
}

/* Covers the cell at the middle of each of many short pieces. */
ow_status ow_canvas_stroke(ow_canvas *canvas)
{
    const ow_tiled *map = canvas->map;
    const ow_map_data *data = &map->draft->data;
    for (size_t i = 1; i < canvas->outline.count; i++) {
        ow_point a = canvas->outline.items[i - 1], b = canvas->outline.items[i];
        a = (ow_point){a.x / map->cell.x, a.y / map->cell.y};
        ow_point d = {b.x / map->cell.x - a.x, b.y / map->cell.y - a.y};
        double pieces = fmax(1, ceil(SAMPLES * fmax(fabs(d.x), fabs(d.y))));
        OW_TRY(ow_canvas_charge(canvas, pieces));
        for (uint64_t piece = 0; (double)piece < pieces; piece++) {
            double x = a.x + d.x * ((double)piece + 0.5) / pieces,
                   y = a.y + d.y * ((double)piece + 0.5) / pieces;
            if (x >= 0 && y >= 0 && x < data->width && y < data->height)
                canvas->masks[(size_t)y * data->width + (size_t)x] = UINT64_MAX;
        }
    }
    return OW_OK;
}

/* Every pair is judged against the grid as it was, so the verdicts wait in the masks. */
static void block_thin_walls(ow_canvas *canvas, uint8_t tile)
{
    const ow_tiled *map = canvas->map;
    size_t width = map->draft->data.width, height = map->draft->data.height;
    uint8_t *cells = map->draft->cells;
    for (size_t y = 0, i = 0; y < height; y++) {
        for (size_t x = 0; x < width; x++, i++) {
            uint64_t mask = canvas->masks[i];
            if (mask)
                canvas->masks[i] =
                    !ow_tiled_blocks(map, cells[i]) &&
                    ((mask & TOWARD_EAST && x + 1 < width && !ow_tiled_blocks(map, cells[i + 1])) ||
                     (mask & TOWARD_WEST && x && !ow_tiled_blocks(map, cells[i - 1])) ||
                     (mask & TOWARD_SOUTH && y + 1 < height &&
                      !ow_tiled_blocks(map, cells[i + width])) ||
                     (mask & TOWARD_NORTH && y && !ow_tiled_blocks(map, cells[i - width])));
        }
    }
    for (size_t i = 0; i < width * height; i++) {
        if (canvas->masks[i])
            cells[i] = tile;
    }
}

ow_status ow_canvas_commit(ow_canvas *canvas, uint8_t tile)
{
    if (!canvas->masks)
        return OW_OK;
    OW_TRY(ow_canvas_charge(canvas, (double)cell_count(canvas)));
    uint8_t *cells = canvas->map->draft->cells;
    for (size_t i = 0; i < cell_count(canvas); i++) {
        if (canvas->masks[i] && (int)ow_count_bits(canvas->masks[i]) >= canvas->threshold &&
            !ow_tiled_blocks(canvas->map, cells[i]))
            cells[i] = tile;
    }
    if (ow_tiled_blocks(canvas->map, tile))
        block_thin_walls(canvas, tile);
    free(canvas->masks);
    canvas->masks = NULL;
    return OW_OK;
}
