/* Scanline filling of polygons onto sample points. A cell's points are the bits of one 64-bit
 * mask, at 8 * row + column, so overlapping shapes are not counted twice.
 *
 * The points are evenly spaced over hexagons too, and each belongs to the cell that holds it. One
 * in a hexagon's tip lies in the next row's rectangle, and keeps its bit there. The hexagon's own
 * rectangle has lost just that point to a neighbour's tip, so a cell still has 64. */
#include "formats/tiled/canvas.h"

#include "base/bits.h"
#include "base/number.h"

#include <assert.h>
#include <math.h>

enum {
    SAMPLES = 8,
    /* The limit on work, since a small file could stack shapes over the whole map without end. */
    WORK_PER_CELL = 512,
    LEAST_WORK = 1 << 27,
};

static_assert(SAMPLES * SAMPLES == 64, "a cell's points fill one mask");

static uint64_t point_at(double column, double row)
{
    return UINT64_C(1) << ((int)row * SAMPLES + (int)column);
}

/* The points on either side of the line from a cell's centre, half way to a neighbour's. */
static uint64_t points_toward(ow_point offset)
{
    uint64_t points = 0;
    for (int i = 0; i < SAMPLES / 2; i++) {
        ow_point on = {SAMPLES / 2.0 + (i + 0.5) * offset.x, SAMPLES / 2.0 + (i + 0.5) * offset.y};
        points |= point_at(on.x - 0.4, on.y - 0.4) | point_at(on.x + 0.4, on.y + 0.4);
    }
    return points;
}

static void find_points_between_centres(ow_canvas *canvas)
{
    ow_grid grid = ow_tiled_grid(canvas->map);
    for (ow_cell cell = {0}; cell.x < 2; cell = (ow_cell){cell.x + 1, cell.y + 1}) {
        for (unsigned side = 0; side < 8; side++) {
            if (ow_directions_have(ow_grid_sides(grid, cell), side))
                canvas->toward[ow_grid_is_shifted(grid, cell)][side] =
                    points_toward(ow_grid_offset(grid, cell, side));
        }
    }
}

ow_status ow_canvas_open(ow_canvas *canvas, ow_tiled *map)
{
    const ow_option *options = map->builder->options.of;
    int64_t percent = 50;
    *canvas = (ow_canvas){map, OW_LINES_UNDECIDED};
    find_points_between_centres(canvas);
    if (options[OW_SET_COVER].text &&
        !ow_parse_integer(options[OW_SET_COVER].text, 1, 100, &percent))
        return ow_option_refuse(&options[OW_SET_COVER], "a percentage from 1 to 100",
                                map->builder->error);
    canvas->threshold = (int)(SAMPLES * SAMPLES * percent + 99) / 100;
    return ow_option_choice(&options[OW_SET_LINES], "ignore|block", &canvas->lines,
                            map->builder->error);
}

void ow_canvas_free(ow_canvas *canvas)
{
    free(canvas->masks);
    free(canvas->drawn);
    free(canvas->outline.items);
    free(canvas->crossings.items);
}

ow_status ow_canvas_add_work(ow_canvas *canvas, double work)
{
    ow_map_builder *builder = canvas->map->builder;
    size_t cells = ow_map_builder_cell_count(builder);
    uint64_t most = LEAST_WORK + WORK_PER_CELL * (uint64_t)cells;
    canvas->work += (uint64_t)fmin(work, (double)most + 1);
    if (canvas->work > most)
        return OW_FAIL(builder->error, OW_TOO_LARGE,
                       "its shapes cover the map too many times over");
    OW_TRY(ow_map_builder_go_on(builder));
    if (!canvas->masks)
        canvas->masks = calloc(cells, sizeof *canvas->masks);
    if (!canvas->drawn)
        canvas->drawn = calloc(cells, sizeof *canvas->drawn);
    return canvas->masks && canvas->drawn ? OW_OK : OW_FAIL_MEMORY(builder->error);
}

static void cover(ow_canvas *canvas, uint32_t x, uint32_t y, uint64_t points)
{
    assert(points && x < canvas->map->builder->data.width && y < canvas->map->builder->data.height);
    uint32_t cell = y * canvas->map->builder->data.width + x;
    if (!canvas->masks[cell])
        canvas->drawn[canvas->drawn_count++] = cell;
    canvas->masks[cell] |= points;
}

/* The first sample at or after a coordinate, within the grid. Hexagons reach past its rectangle. */
static int first_sample(const ow_tiled *map, double pixels, double cell, uint32_t cells)
{
    double margin = ow_tiled_grid(map) == OW_GRID_SQUARE ? 0 : SAMPLES / 2;
    return (int)fmin(fmax(ceil(pixels * SAMPLES / cell - 0.5), -margin),
                     (double)cells * SAMPLES + margin);
}

static int by_value(const void *a, const void *b)
{
    return OW_COMPARE(*(const double *)a, *(const double *)b);
}

/* Lists in order the x of each edge that crosses the line at `y`, and returns how many. */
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
    assert(count % 2 == 0);
    if (count > 2 || (count && crossings[0] > crossings[1]))
        qsort(crossings, count, sizeof *crossings, by_value);
    return count;
}

/* Covers the points of one row from `first` up to, but not including, `end`. */
static void cover_run(ow_canvas *canvas, int row, int first, int end)
{
    while (first < end) {
        int column = first % SAMPLES, points = OW_MIN(end - first, SAMPLES - column);
        cover(canvas, (uint32_t)first / SAMPLES, (uint32_t)row / SAMPLES,
              ow_bits_below(points) << (row % SAMPLES * SAMPLES + column));
        first += points;
    }
}

static void cover_hexagons(ow_canvas *canvas, int row, int first, int end)
{
    const ow_map_data *data = &canvas->map->builder->data;
    ow_grid grid = data->geometry.grid;
    for (int column = first; column < end; column++) {
        ow_point point = {(column + 0.5) / SAMPLES, (row + 0.5) / SAMPLES};
        ow_cell cell, rectangle = {(int32_t)floor(point.x), (int32_t)floor(point.y)};
        if (!ow_grid_cell_at(data, point, &cell))
            continue;
        ow_point middle = ow_grid_middle(grid, rectangle);
        double across = point.x - middle.x + 0.5, down = point.y - middle.y + 0.5;
        cover(canvas, (uint32_t)cell.x, (uint32_t)cell.y,
              point_at((across - floor(across)) * SAMPLES, (down - floor(down)) * SAMPLES));
    }
}

/* Fills by the even-odd rule. A point on a top or left edge is inside. */
ow_status ow_canvas_fill(ow_canvas *canvas)
{
    assert(canvas->outline.count > 0);
    const ow_tiled *map = canvas->map;
    uint32_t width = map->builder->data.width, height = map->builder->data.height;
    ow_point low = canvas->outline.items[0], high = low;
    for (const ow_point *p = canvas->outline.items;
         p < canvas->outline.items + canvas->outline.count; p++) {
        low = (ow_point){fmin(low.x, p->x), fmin(low.y, p->y)};
        high = (ow_point){fmax(high.x, p->x), fmax(high.y, p->y)};
    }
    int top = first_sample(map, low.y, map->cell.y, height),
        past = first_sample(map, high.y, map->cell.y, height);
    bool is_square = ow_tiled_grid(map) == OW_GRID_SQUARE;
    double span = fmin((high.x - low.x) / map->cell.x, width) * (is_square ? 1 : SAMPLES);
    OW_TRY(ow_canvas_add_work(canvas, (past - top + 1) * ((double)canvas->outline.count + span)));
    if (!OW_RESERVE(&canvas->crossings, canvas->outline.count))
        return OW_FAIL_MEMORY(map->builder->error);

    bool covered = false;
    for (int row = top; row < past; row++) {
        size_t count = find_crossings(canvas, (row + 0.5) / SAMPLES * map->cell.y);
        for (size_t i = 0; i + 1 < count; i += 2) {
            int first = first_sample(map, canvas->crossings.items[i], map->cell.x, width);
            int end = first_sample(map, canvas->crossings.items[i + 1], map->cell.x, width);
            (is_square ? cover_run : cover_hexagons)(canvas, row, first, end);
            covered |= first < end;
        }
    }
    canvas->too_thin += !covered && canvas->pen != OW_PEN_THICK;
    return OW_OK;
}

/* Cuts each segment into pieces of an eighth of a cell, and covers the whole cell under each. */
ow_status ow_canvas_stroke(ow_canvas *canvas)
{
    const ow_tiled *map = canvas->map;
    const ow_map_data *data = &map->builder->data;
    for (size_t i = 1; i < canvas->outline.count; i++) {
        ow_point a = canvas->outline.items[i - 1], b = canvas->outline.items[i];
        a = (ow_point){a.x / map->cell.x, a.y / map->cell.y};
        ow_point d = {b.x / map->cell.x - a.x, b.y / map->cell.y - a.y};
        double pieces = fmax(1, ceil(SAMPLES * fmax(fabs(d.x), fabs(d.y))));
        OW_TRY(ow_canvas_add_work(canvas, pieces));
        for (uint64_t piece = 0; (double)piece < pieces; piece++) {
            double x = a.x + d.x * ((double)piece + 0.5) / pieces,
                   y = a.y + d.y * ((double)piece + 0.5) / pieces;
            ow_cell cell;
            if (ow_grid_cell_at(data, (ow_point){x, y}, &cell))
                cover(canvas, (uint32_t)cell.x, (uint32_t)cell.y, UINT64_MAX);
        }
    }
    return OW_OK;
}

/* Whether a shape passes between the centre of a free cell and that of a free neighbour. */
static bool holds_thin_wall(const ow_canvas *canvas, uint32_t cell)
{
    const ow_map_builder *builder = canvas->map->builder;
    const ow_map_data *data = &builder->data;
    if (ow_map_builder_blocks(builder, builder->cells[cell]))
        return false;
    ow_cell here = {(int32_t)(cell % data->width), (int32_t)(cell / data->width)};
    const uint64_t *toward = canvas->toward[ow_grid_is_shifted(data->geometry.grid, here)];
    for (unsigned side = 0; side < 8; side++) {
        ow_cell next = ow_cell_advance(here, side, 1);
        if (canvas->masks[cell] & toward[side] && ow_grid_contains(data, next) &&
            !ow_map_builder_blocks(builder, builder->cells[ow_grid_index(data, next)]))
            return true;
    }
    return false;
}

void ow_canvas_commit(ow_canvas *canvas, uint8_t tile)
{
    const ow_map_builder *builder = canvas->map->builder;
    uint8_t *cells = builder->cells;
    uint32_t *drawn = canvas->drawn;
    for (size_t i = 0; i < canvas->drawn_count; i++) {
        if ((int)ow_count_bits(canvas->masks[drawn[i]]) >= canvas->threshold &&
            !ow_map_builder_blocks(builder, cells[drawn[i]]))
            cells[drawn[i]] = tile;
    }
    /* A cell with a thin wall is only listed here, and set afterwards. Setting it at once would
     * change the answer for its neighbours. */
    size_t thin = 0;
    for (size_t i = 0; i < canvas->drawn_count; i++) {
        uint32_t cell = drawn[i];
        if (canvas->pen != OW_PEN_THICK && ow_map_builder_blocks(builder, tile) &&
            holds_thin_wall(canvas, cell))
            drawn[thin++] = cell;
        canvas->masks[cell] = 0;
    }
    for (size_t i = 0; i < thin; i++)
        cells[drawn[i]] = tile;
    canvas->drawn_count = 0;
}
