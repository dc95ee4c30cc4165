#include "search/methods/shadowcast.h"

/* A cell's outline, on a sector's axes. Corners are offsets from its centre, in parts of a cell. */
typedef struct shape {
    int32_t parts;
    ow_slope low_side[2], high_side[2]; /* shared with the columns before and after: near, far */
    int far_sides;                      /* shared with the next ring, from this column up */
    ow_slope far_corners[3];
    ow_slope least, most; /* the sector as a beam */
} shape;

enum {
    SLIVER = 1 << 20, /* one part in this is too narrow a slope to hold a cell of any map */
};

/* A line along a diagonal of squares grazes cells of two sectors, so it belongs to neither. The
 * edge of a sector of hexagons runs through the middle of its cells, and belongs to both. */
static const shape square = {
    2, {{-1, -1}, {-1, 1}}, {{1, -1}, {1, 1}}, 1, {{-1, 1}, {1, 1}}, {-1, 1}, {1, 1}};
static const shape hexagon = {3,
                              {{-2, -1}, {-1, 1}},
                              {{1, -1}, {2, 1}},
                              2,
                              {{-1, 1}, {1, 2}, {2, 1}},
                              {-1, SLIVER},
                              {SLIVER + 1, SLIVER}};

typedef struct sector {
    ow_window *window;
    ow_beams *waiting;
    bool heeds_walls;
    ow_cell outward, sideways; /* one more depth, and one more column. Axial steps, on hexagons */
    int32_t last_depth, first_column, last_column;
} sector;

/* One beam crossing one ring. Shadows come in the order of their low edges. */
typedef struct crossing {
    ow_beam rest; /* what lies past the shadows so far */
    ow_beam kept; /* the last part that got through, if its depth is not 0 */
} crossing;

OW_INLINE bool is_below(ow_slope a, ow_slope b)
{
    return (int64_t)a.columns * b.depth < (int64_t)b.columns * a.depth;
}

OW_INLINE ow_slope lower(ow_slope a, ow_slope b)
{
    return is_below(a, b) ? a : b;
}

OW_INLINE ow_slope higher(ow_slope a, ow_slope b)
{
    return is_below(a, b) ? b : a;
}

/* The last column whose centre is not above a slope. */
OW_INLINE int32_t column_under(ow_slope slope, int32_t depth)
{
    int64_t product = (int64_t)slope.columns * depth;
    return (int32_t)(product / slope.depth - (product % slope.depth < 0));
}

OW_INLINE int32_t column_over(ow_slope slope, int32_t depth)
{
    return -column_under((ow_slope){-slope.columns, slope.depth}, depth);
}

OW_INLINE ow_slope slope_to(const shape *form, int32_t depth, int32_t column, ow_slope corner)
{
    return (ow_slope){form->parts * column + corner.columns, form->parts * depth + corner.depth};
}

OW_INLINE ow_pos pos_at(const sector *s, const shape *form, int32_t depth, int32_t column)
{
    ow_pos eye = s->window->eye;
    ow_cell way = {depth * s->outward.x + column * s->sideways.x,
                   depth * s->outward.y + column * s->sideways.y};
    if (form == &square)
        return (ow_pos){eye.x + way.x, eye.y + way.y};
    /* Each row that an axial step crosses takes it half a cell along. */
    ow_grid grid = s->window->space->rules->grid;
    bool columns = ow_grid_shifts_columns(grid);
    int32_t line = (columns ? eye.x : eye.y) - 1;
    int32_t halves = way.y + ow_grid_shifts(grid, line) - ow_grid_shifts(grid, line + way.y);
    int32_t along = way.x + halves / 2;
    return columns ? (ow_pos){eye.x + way.y, eye.y + along}
                   : (ow_pos){eye.x + along, eye.y + way.y};
}

OW_INLINE void let_through(const sector *s, crossing *c, ow_slope up_to)
{
    if (!is_below(c->rest.low, up_to))
        return;
    if (c->kept.depth && !OW_PUSH(s->waiting, c->kept))
        ow_work_fail(s->window->space->work, OW_NO_MEMORY);
    c->kept = (ow_beam){c->rest.low, up_to, c->rest.depth + 1};
}

OW_INLINE void cast_shadow(const sector *s, crossing *c, ow_slope low, ow_slope high)
{
    let_through(s, c, lower(low, c->rest.high));
    c->rest.low = higher(c->rest.low, high);
}

/* The shadow of the cells from one column to another. */
OW_INLINE void shade_cells(const sector *s, const shape *form, crossing *c, int32_t first,
                           int32_t last)
{
    int32_t depth = c->rest.depth;
    cast_shadow(s, c,
                lower(slope_to(form, depth, first, form->low_side[0]),
                      slope_to(form, depth, first, form->low_side[1])),
                higher(slope_to(form, depth, last, form->high_side[0]),
                       slope_to(form, depth, last, form->high_side[1])));
}

static bool is_wall_between(const ow_window *window, ow_pos a, ow_pos b)
{
    return ow_barriers_have_wall(&window->space->barriers, a,
                                 ow_direction_toward(b.x - a.x, b.y - a.y));
}

/* A cell's other sides have been dealt with, as those of the ring or the column before. */
static void shade_walls(const sector *s, const shape *form, crossing *c, int32_t column)
{
    int32_t depth = c->rest.depth;
    ow_pos pos = pos_at(s, form, depth, column);
    for (int side = 0; side < form->far_sides; side++) {
        if (is_wall_between(s->window, pos, pos_at(s, form, depth + 1, column + side)))
            cast_shadow(s, c, slope_to(form, depth, column, form->far_corners[side]),
                        slope_to(form, depth, column, form->far_corners[side + 1]));
    }
    if (depth && is_wall_between(s->window, pos, pos_at(s, form, depth, column + 1))) {
        ow_slope near = slope_to(form, depth, column, form->high_side[0]);
        ow_slope far = slope_to(form, depth, column, form->high_side[1]);
        cast_shadow(s, c, lower(near, far), higher(near, far));
    }
}

/* Between two hexagons at the map's edge a line may leave the map, but only by one cell. */
OW_INLINE bool blocks_sight(const ow_window *window, const shape *form, ow_pos pos)
{
    if (form == &square || ow_box_holds(window->box, pos))
        return !ow_window_has(window, window->clear.items, pos);
    ow_cell gap = ow_box_gap(window->box, pos);
    return OW_MAX(gap.x, gap.y) > 1;
}

OW_INLINE void show_cells(const sector *s, const shape *form, int32_t depth, int32_t first,
                          int32_t last)
{
    if (form == &square && first <= last)
        ow_window_see_line(s->window, pos_at(s, form, depth, first), pos_at(s, form, depth, last));
    for (int32_t column = first; form == &hexagon && column <= last; column++) {
        ow_pos pos = pos_at(s, form, depth, column);
        if (ow_box_holds(s->window->box, pos))
            ow_window_see(s->window, pos);
    }
}

/* Takes a beam across its ring. Returns one of the parts that go on, and leaves the rest waiting.
 */
OW_INLINE ow_beam cross_ring(const sector *s, const shape *form, ow_beam beam)
{
    ow_window *window = s->window;
    int32_t depth = beam.depth;
    int32_t under = column_under(beam.low, depth), over = column_over(beam.high, depth);
    int32_t reach = form == &square ? ow_window_half_width(window, depth) : depth;
    int32_t least = form == &square ? OW_MAX(s->first_column, -reach) : 0;
    int32_t most = form == &square ? OW_MIN(s->last_column, reach) : depth;
    /* The cell just outside each edge is not seen, but may still reach into the beam. */
    int32_t first = OW_MAX(under, least - (form == &square));
    int32_t last = OW_MIN(over, most + (form == &square));
    crossing c = {beam};
    if (first > last ||
        !ow_work_spend(window->space->work,
                       1 + (uint64_t)(last - first) / (form == &square ? OW_MARKS_PER_NODE : 4)))
        return c.kept;

    show_cells(s, form, depth, OW_MAX(under + 1, least), OW_MIN(over - 1, most));
    if (depth == s->last_depth)
        return c.kept;
    if (form == &square && !s->heeds_walls &&
        ow_window_line_is_clear(window, pos_at(s, form, depth, first),
                                pos_at(s, form, depth, last)))
        return (ow_beam){beam.low, beam.high, depth + 1};
    for (int32_t column = first; column <= last; column++) {
        ow_pos pos = pos_at(s, form, depth, column);
        if (blocks_sight(window, form, pos)) {
            int32_t from = column;
            while (column < last && blocks_sight(window, form, pos_at(s, form, depth, column + 1)))
                column++;
            shade_cells(s, form, &c, from, column);
        } else if (OW_UNLIKELY(s->heeds_walls) && ow_barriers_at(&window->space->barriers, pos)) {
            shade_walls(s, form, &c, column);
        }
    }
    let_through(s, &c, c.rest.high);
    return c.kept;
}

OW_INLINE void cast_sector(const sector *s, const shape *form)
{
    if (!s->last_depth)
        return;
    /* The eye's own cell hides nothing, but its walls do. */
    crossing start = {{form->least, form->most, 0}};
    if (s->heeds_walls)
        shade_walls(s, form, &start, 0);
    let_through(s, &start, start.rest.high);
    for (ow_beam beam = start.kept;; beam = s->waiting->items[--s->waiting->count]) {
        while (beam.depth)
            beam = cross_ring(s, form, beam);
        if (!s->waiting->count || s->window->space->work->status != OW_OK)
            return;
    }
}

/* How many cells of the window lie beyond the eye in a straight direction. */
static int32_t room_toward(const ow_window *window, ow_cell step)
{
    ow_box box = window->box;
    if (step.x)
        return step.x > 0 ? box.high.x - window->eye.x : window->eye.x - box.low.x;
    return step.y > 0 ? box.high.y - window->eye.y : window->eye.y - box.low.y;
}

/* Each step passes a corner, and so touches four cells and the four sides between them. */
static void follow_diagonal(const sector *s, ow_cell step)
{
    ow_window *window = s->window;
    ow_pos from = window->eye;
    for (int32_t depth = 1;; depth++) {
        ow_pos to = {from.x + step.x, from.y + step.y};
        if (!ow_box_holds(window->box, to) || ow_window_half_width(window, depth) < depth)
            return;
        ow_pos beside[] = {{to.x, from.y}, {from.x, to.y}};
        for (size_t i = 0; i < OW_COUNT(beside); i++) {
            if (blocks_sight(window, &square, beside[i]) ||
                (s->heeds_walls && (is_wall_between(window, from, beside[i]) ||
                                    is_wall_between(window, to, beside[i]))))
                return;
        }
        ow_window_see(window, to);
        if (blocks_sight(window, &square, to))
            return;
        from = to;
    }
}

static void cast_over_squares(sector *s)
{
    for (unsigned direction = 0; direction < 8; direction += 2) {
        s->outward = ow_direction_step(direction);
        s->sideways = ow_direction_step((direction + 2) % 8);
        s->last_depth = room_toward(s->window, s->outward);
        s->first_column = -room_toward(s->window, (ow_cell){-s->sideways.x, -s->sideways.y});
        s->last_column = room_toward(s->window, s->sideways);
        cast_sector(s, &square);
        follow_diagonal(s, ow_direction_step(direction + 1));
    }
}

static void cast_over_hexagons(sector *s)
{
    static const ow_cell axial_steps[6] = {{1, 0}, {0, 1}, {-1, 1}, {-1, 0}, {0, -1}, {1, -1}};
    s->last_depth = s->window->radius;
    for (size_t i = 0; i < OW_COUNT(axial_steps); i++) {
        s->outward = axial_steps[i];
        s->sideways = axial_steps[(i + 2) % 6];
        cast_sector(s, &hexagon);
    }
}

void ow_shadowcast(ow_window *window, ow_beams *waiting)
{
    const ow_space *space = window->space;
    sector s = {window, waiting,
                ow_barriers_exist(&space->barriers) && !space->see_through_barriers};
    waiting->count = 0;
    ow_window_see(window, window->eye);
    if (space->rules->grid == OW_GRID_SQUARE)
        cast_over_squares(&s);
    else
        cast_over_hexagons(&s);
}
