/* All of this is exact, since it works on the whole-number centres of path/grid.h. */
#include "search/world/sight.h"

#include "search/world/ray.h"

typedef struct sight_line {
    ow_space *space;
    const uint32_t *weights;
    ow_grid grid;
    ow_pos from, to;
    bool heeds_walls;
    ow_cell origin, way; /* the first centre, and the offset to the last */
    ow_cell stretch;     /* the square of each axis's true unit, in proportion */
} sight_line;

static ow_cell offset_of(const sight_line *l, ow_pos pos)
{
    ow_cell centre = ow_grid_centre(l->grid, ow_cell_of(pos));
    return (ow_cell){centre.x - l->origin.x, centre.y - l->origin.y};
}

/* In proportion to how far a point lies to one side of the line. */
static int64_t aside(const sight_line *l, ow_cell offset)
{
    return (int64_t)l->way.x * offset.y - (int64_t)l->way.y * offset.x;
}

static int64_t ahead(const sight_line *l, ow_cell offset)
{
    return (int64_t)l->way.x * offset.x * l->stretch.x +
           (int64_t)l->way.y * offset.y * l->stretch.y;
}

/* Every point is in the cell with the nearest centre, so a line meets cells in the order of their
 * centres. This tells the cells that it touches between its ends from those beyond them. */
static bool is_between_ends(const sight_line *l, ow_cell offset)
{
    return ahead(l, offset) >= 0 && ahead(l, offset) <= ahead(l, l->way);
}

/* For a cell that the line touches. */
static bool touches_side(const sight_line *l, ow_pos pos, unsigned side)
{
    ow_cell near = offset_of(l, pos), far = offset_of(l, ow_pos_advance(pos, side, 1));
    ow_cell across = {far.x - near.x, far.y - near.y};
    ow_cell corner_to_corner = {across.y / l->stretch.x, -across.x / l->stretch.y};
    return is_between_ends(l, far) &&
           llabs(aside(l, near) + aside(l, far)) <= llabs(aside(l, corner_to_corner));
}

static bool touches_wall(const sight_line *l, ow_pos pos)
{
    const ow_barriers *barriers = &l->space->barriers;
    OW_EACH_BIT (side, ow_barriers_at(barriers, pos) & ow_grid_sides(l->grid, ow_cell_of(pos))) {
        if (ow_barriers_have_wall(barriers, pos, (unsigned)side) &&
            touches_side(l, pos, (unsigned)side))
            return true;
    }
    return false;
}

/* For a cell that the line touches. Between two hexagons at the edge, it may leave the map. */
OW_INLINE bool is_stopped_at(const sight_line *l, ow_pos pos)
{
    bool is_end = ow_same_pos(pos, l->from) || ow_same_pos(pos, l->to);
    if (!ow_map_contains(l->space->map, ow_cell_of(pos)))
        return !is_end && l->grid == OW_GRID_SQUARE;
    return (l->weights[ow_space_tile(l->space, pos)] == OW_BLOCKED && !is_end) ||
           (l->heeds_walls && touches_wall(l, pos));
}

static bool is_clear_over_squares(const sight_line *l)
{
    ow_ray r = ow_ray_between(l->from, l->to);
    ow_work_add_overhead(l->space->work, 1 + (uint64_t)r.length / 8);
    for (int across = 0; across <= r.drift; across++) {
        int first = 0, last = 0;
        ow_ray_span(&r, across, &first, &last);
        for (int along = first; along <= last; along++) {
            if (is_stopped_at(l, ow_ray_pos(&r, along, across)))
                return false;
        }
    }
    return true;
}

static ow_pos swapped_if(bool swap, ow_pos pos)
{
    return swap ? (ow_pos){pos.y, pos.x} : pos;
}

/* In each row it tests the hexagons round where the line crosses. Shifted columns count as rows. */
static bool is_clear_over_hexagons(const sight_line *l)
{
    bool columns = ow_grid_shifts_columns(l->grid);
    ow_pos from = swapped_if(columns, l->from), to = swapped_if(columns, l->to);
    int64_t along = abs(columns ? l->way.y : l->way.x), across = abs(columns ? l->way.x : l->way.y);
    int64_t to_farthest_corner = along + OW_MAX(along, across);
    int rows = abs(to.y - from.y), length = abs(to.x - from.x);
    int spread = rows ? length / rows + 2 : length;
    ow_work_add_overhead(l->space->work, 1 + (uint64_t)(length + 2 * rows) / 4);
    for (int row = 0; row <= rows; row++) {
        int middle = from.x + (to.x - from.x) * row / OW_MAX(rows, 1);
        for (int x = middle - spread; x <= middle + spread; x++) {
            ow_pos pos = swapped_if(columns, (ow_pos){x, from.y + row * ow_sign(to.y - from.y)});
            ow_cell offset = offset_of(l, pos);
            if (llabs(aside(l, offset)) <= to_farthest_corner && is_between_ends(l, offset) &&
                is_stopped_at(l, pos))
                return false;
        }
    }
    return true;
}

bool ow_line_of_sight_is_clear(ow_space *space, const uint32_t *weights, ow_pos from, ow_pos to)
{
    sight_line l = {space, weights, space->rules->grid, from, to, .stretch = {1, 1}};
    l.heeds_walls = ow_barriers_exist(&space->barriers) && !space->see_through_barriers &&
                    !ow_same_pos(from, to);
    l.origin = ow_grid_centre(l.grid, ow_cell_of(from));
    l.way = offset_of(&l, to);
    if (l.grid == OW_GRID_SQUARE)
        return is_clear_over_squares(&l);
    l.stretch = ow_grid_shifts_columns(l.grid) ? (ow_cell){1, 3} : (ow_cell){3, 1};
    return is_clear_over_hexagons(&l);
}
