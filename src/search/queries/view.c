/* View: casts shadows over a window round the eye, adds the walls that border what is seen, and
 * packs the least rectangle that holds it all. */
#include "base/error.h"
#include "search/search.h"
#include "search/world/distance.h"

/* The least box that holds all that is seen so far. */
static ow_box bounds_of_seen(const ow_window *window)
{
    ow_box bounds = OW_NO_BOX;
    for (int y = window->box.low.y; y <= window->box.high.y; y++) {
        const uint64_t *row = ow_window_row(window, window->seen.items, y);
        for (int i = 0, left = window->corner.x; i < window->stride; i++, left += 64) {
            if (row[i])
                bounds = ow_box_union(bounds, (ow_box){{left + ow_lowest_bit(row[i]), y},
                                                       {left + ow_highest_bit(row[i]), y}});
        }
    }
    return bounds;
}

/* In one word of a row: the cells that are clear and seen, and those with such a cell beside. */
typedef struct lit_cells {
    uint64_t here, to_the_east, to_the_west;
} lit_cells;

OW_INLINE lit_cells lit_in(const ow_window *window, int y, int word)
{
    const uint64_t *seen = ow_window_row(window, window->seen.items, y) + word;
    const uint64_t *clear = ow_window_row(window, window->clear.items, y) + word;
    uint64_t before = word ? seen[-1] & clear[-1] : 0, here = seen[0] & clear[0];
    uint64_t after = word + 1 < window->stride ? seen[1] & clear[1] : 0;
    return (lit_cells){here, here >> 1 | after << 63, here << 1 | before >> 63};
}

/* The first so many bits of a word. Any count will do. */
OW_INLINE uint64_t first_bits(int count)
{
    return count >= 64 ? UINT64_MAX : ow_bit(OW_MAX(count, 0)) - 1;
}

/* The squares of one word that are in the radius, and touch a lit one that is nearer to the eye.
 * From x, y the neighbour i, j is nearer if 2 (x i + y j) + i^2 + j^2 < 0, which is a range of x.
 */
static uint64_t squares_behind_lit(const ow_window *window, int y, int word)
{
    int eye = window->eye.x - window->corner.x - 64 * word, down = y - window->eye.y;
    uint64_t behind = 0;
    for (int j = -1; j <= 1; j++) {
        lit_cells lit = lit_in(window, y + j, word);
        int margin = j * j + down * j;
        behind |= (down * j < 0 ? lit.here : 0) | (lit.to_the_east & first_bits(eye - margin)) |
                  (lit.to_the_west & ~first_bits(eye + margin + 1));
    }
    int reach = ow_window_half_width(window, abs(down));
    return behind & first_bits(eye + reach + 1) & ~first_bits(eye - reach);
}

static bool is_hexagon_behind_lit(const ow_window *window, ow_pos pos)
{
    ow_grid grid = window->space->rules->grid;
    ow_rectangle eye = ow_rectangle_of((ow_box){window->eye, window->eye});
    ow_hex_gap gap = ow_hex_gap_to(grid, ow_cell_of(pos), eye);
    if (gap.steps > (uint64_t)window->radius)
        return false;
    OW_EACH_BIT (side, ow_grid_sides(grid, ow_cell_of(pos))) {
        ow_pos next = ow_pos_advance(pos, (unsigned)side, 1);
        if (ow_window_has(window, window->seen.items, next) &&
            ow_window_has(window, window->clear.items, next) &&
            ow_squared_distance(grid, ow_cell_of(next), eye) < gap.squared)
            return true;
    }
    return false;
}

static uint64_t hexagons_behind_lit(const ow_window *window, int y, int word, uint64_t among)
{
    uint64_t touching = 0, behind = 0;
    for (int j = -1; j <= 1; j++) {
        lit_cells lit = lit_in(window, y + j, word);
        touching |= lit.here | lit.to_the_east | lit.to_the_west;
    }
    OW_EACH_BIT (bit, touching & among) {
        ow_work_add_overhead(window->space->work, 1);
        if (is_hexagon_behind_lit(window, (ow_pos){window->corner.x + 64 * word + (int)bit, y}))
            behind |= ow_bit((int)bit);
    }
    return behind;
}

/* Only blocked cells are added, so the lit ones stay the same throughout. */
static void show_walls(ow_window *window)
{
    ow_box box = window->box, lit = bounds_of_seen(window);
    bool squares = window->space->rules->grid == OW_GRID_SQUARE;
    int last = box.high.x - window->corner.x, bottom = OW_MIN(lit.high.y + 1, box.high.y);
    for (int y = OW_MAX(lit.low.y - 1, box.low.y); y <= bottom; y++) {
        uint64_t *seen = ow_window_row(window, window->seen.items, y);
        const uint64_t *clear = ow_window_row(window, window->clear.items, y);
        for (int i = 0; i <= last >> 6; i++) {
            uint64_t hidden = ~(seen[i] | clear[i]) & ow_bits_within(i, 1, last);
            if (hidden)
                seen[i] |= squares ? hidden & squares_behind_lit(window, y, i)
                                   : hexagons_behind_lit(window, y, i, hidden);
        }
        if (!ow_work_spend(window->space->work, (uint64_t)window->stride))
            return;
    }
}

/* Appends the box's rows with no gap between them. `bits` has 8 bytes to spare. */
static void pack_rows(const ow_window *window, ow_box box, uint8_t *bits)
{
    const int most_at_once = 56;
    uint64_t pending = 0;
    int pending_count = 0;
    for (int y = box.low.y; y <= box.high.y; y++) {
        const uint64_t *row = ow_window_row(window, window->seen.items, y);
        for (int x = box.low.x; x <= box.high.x; x += most_at_once) {
            int count = OW_MIN(box.high.x + 1 - x, most_at_once);
            uint64_t more = ow_bits_from(row, window->stride, x - window->corner.x);
            pending |= (more & first_bits(count)) << pending_count;
            pending_count += count;
#pragma GCC unroll 8
            for (int i = 0; i < 8; i++)
                bits[i] = (uint8_t)(pending >> 8 * i);
            bits += pending_count / 8;
            pending >>= pending_count & ~7;
            pending_count %= 8;
        }
        if (!ow_work_spend(window->space->work, (uint64_t)window->stride / 4))
            return;
    }
}

static void look(ow_search *search, const ow_view *view, const uint32_t *weights, ow_seen *seen)
{
    ow_window *window = &search->window;
    if (!ow_space_write_patches(&search->space) ||
        !ow_window_open(window, &search->space, view, weights))
        return;
    ow_shadowcast(window, &search->beams);
    show_walls(window);
    ow_box box = bounds_of_seen(window);
    size_t bytes = (size_t)(ow_box_area(box) + 7) / 8, most_bytes = search->work.budget.items;
    if (most_bytes && bytes > most_bytes)
        ow_work_fail(&search->work, OW_SHORT_BUFFER);
    else if (!OW_ENSURE_SCRATCH(&search->seen_bits, bytes + sizeof(uint64_t)))
        ow_work_fail(&search->work, OW_NO_MEMORY);
    if (search->work.status != OW_OK)
        return;
    pack_rows(window, box, search->seen_bits.items);
    ow_cell corner = ow_cell_of(box.low);
    *seen = (ow_seen){corner.x, corner.y, (uint32_t)(box.high.x - box.low.x + 1),
                      (uint32_t)(box.high.y - box.low.y + 1), search->seen_bits.items};
}

ow_status ow_search_view(ow_search *search, const ow_view *view, const ow_budget *budget,
                         ow_seen *seen, ow_error *error)
{
    const ow_map *map = view->world.map;
    const uint32_t *weights = NULL;
    ow_world world = view->world;
    world.occupied_count = 0; /* units hide nothing, so placing them would be work lost */
    OW_TRY(ow_search_open(search, &world, &(ow_agent){0}, budget, error));
    if ((unsigned)view->metric > OW_EUCLIDEAN)
        return OW_FAIL(error, OW_UNSUPPORTED, "metric: %d is not known", view->metric);
    if (view->radius > 2 * OW_MAX_SIDE)
        return OW_FAIL(error, OW_TOO_LARGE, "radius: %u is past the limit of %d", view->radius,
                       2 * OW_MAX_SIDE);
    OW_TRY(ow_weights_override(map, view->tiles, view->tile_count, "tiles",
                               search->goal_storage.sight_weights, &weights, error));
    *seen = (ow_seen){0};
    if (ow_map_contains(map, view->eye))
        look(search, view, weights, seen);
    return ow_work_report(&search->work, error);
}
