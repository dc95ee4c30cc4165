#include "search/methods/taut.h"

#include "search/world/leg.h"

/* Both are in steps over the cheapest ground. Less than the first is rounding, and less than the
 * second is not worth trying the neighbouring bends again for. */
static const double NEGLIGIBLE = 1e-9, WORTHWHILE = 0.02;

/* One bend, with those on either side. */
typedef struct corner {
    ow_space *space;
    ow_pos before;
    ow_bend at, after;
} corner;

static int steps_between(ow_pos a, ow_pos b)
{
    return OW_MAX(abs(a.x - b.x), abs(a.y - b.y));
}

static double length_of(ow_pos from, ow_pos to)
{
    return ow_leg_length((ow_cell){to.x - from.x, to.y - from.y});
}

/* For a clear leg. */
static double cost_of(ow_space *space, ow_pos from, ow_pos to)
{
    if (ow_space_is_uniform(space))
        return length_of(from, to);
    return length_of(from, to) * ow_leg_weight(space, from, to) / space->least_weight;
}

/* Whether the legs through some cells are clear, and cost less than `most` in all. If so, `bends`
 * has those after the first. The cheap tests come first. */
static bool beats(ow_space *space, const ow_pos *cells, int legs, double most, ow_bend *bends)
{
    double length = 0, cost = 0;
    for (int i = 0; i < legs; i++) {
        if (ow_same_pos(cells[i], cells[i + 1]))
            return false;
        length += length_of(cells[i], cells[i + 1]);
    }
    ow_work_add_overhead(space->work, 1);
    if (length >= most)
        return false;
    for (int i = 0; i < legs; i++) {
        if (!ow_space_fits(space, cells[i + 1]) || !ow_leg_is_clear(space, cells[i], cells[i + 1]))
            return false;
        bends[i] = (ow_bend){cells[i + 1], cost_of(space, cells[i], cells[i + 1]), true};
        cost += bends[i].cost;
        length -= length_of(cells[i], cells[i + 1]);
        if (cost + length >= most)
            return false;
    }
    return true;
}

static double cost_through(const corner *c)
{
    return c->at.cost + c->after.cost;
}

/* The cell so many steps along a leg. */
static ow_pos along(ow_pos from, ow_pos to, int steps)
{
    int64_t whole = steps_between(from, to);
    int64_t dx = (2 * (int64_t)abs(to.x - from.x) * steps + whole) / (2 * whole);
    int64_t dy = (2 * (int64_t)abs(to.y - from.y) * steps + whole) / (2 * whole);
    return (ow_pos){from.x + (int32_t)dx * ow_sign(to.x - from.x),
                    from.y + (int32_t)dy * ow_sign(to.y - from.y)};
}

static void try_moving(corner *c, ow_pos to)
{
    ow_bend moved[2];
    if (!beats(c->space, (ow_pos[]){c->before, to, c->after.pos}, 2, cost_through(c) - NEGLIGIBLE,
               moved))
        return;
    c->at = moved[0];
    c->after.cost = moved[1].cost;
}

/* Slides the bend along each of its legs, by strides that halve. Where weights differ, it may also
 * gain by a step to either side. */
static void move(corner *c)
{
    const ow_pos ends[] = {c->after.pos, c->before};
    for (size_t i = 0; i < OW_COUNT(ends); i++) {
        for (int stride = steps_between(c->at.pos, ends[i]) / 2; stride; stride /= 2) {
            if (stride < steps_between(c->at.pos, ends[i]))
                try_moving(c, along(c->at.pos, ends[i], stride));
        }
    }
    for (unsigned direction = 0; direction < 8 && !ow_space_is_uniform(c->space); direction++)
        try_moving(c, ow_pos_advance(c->at.pos, direction, 1));
}

/* If two bends beat the one, gives them and the bend after. */
static bool cut_off(const corner *c, ow_bend bends[3])
{
    int back = steps_between(c->at.pos, c->before), on = steps_between(c->at.pos, c->after.pos);
    for (int parts = 2; parts <= OW_MIN(back, on); parts *= 2) {
        const ow_pos cells[] = {c->before, along(c->at.pos, c->before, back / parts),
                                along(c->at.pos, c->after.pos, on / parts), c->after.pos};
        if (beats(c->space, cells, 3, cost_through(c) - WORTHWHILE, bends))
            return true;
    }
    return false;
}

/* Takes the next bend, and puts what replaces it back to be tried in its turn. False if it stays
 * much as it was, and is done. The lists have room to grow. */
static bool improve(ow_bends *bends, ow_space *space)
{
    ow_bend *to_do = bends->to_do.items;
    size_t count = --bends->to_do.count;
    corner c = {space, bends->done.items[bends->done.count - 1].pos, to_do[count],
                to_do[count - 1]};
    double old_cost = cost_through(&c);
    ow_bend better[3];
    if (!c.at.may_improve) {
        bends->done.items[bends->done.count++] = c.at;
        return false;
    }
    if (beats(space, (ow_pos[]){c.before, c.after.pos}, 1, old_cost + NEGLIGIBLE, better)) {
        to_do[count - 1] = better[0];
        return true;
    }
    move(&c);
    if (cut_off(&c, better)) {
        for (size_t i = 0; i < 3; i++)
            to_do[count + 1 - i] = better[i];
        bends->to_do.count += 2;
        return true;
    }
    c.at.may_improve = cost_through(&c) < old_cost - WORTHWHILE;
    c.after.may_improve |= c.at.may_improve;
    to_do[count - 1] = c.after;
    if (c.at.may_improve)
        to_do[bends->to_do.count++] = c.at;
    else
        bends->done.items[bends->done.count++] = c.at;
    return c.at.may_improve;
}

static bool list_bends(ow_bends *bends, const ow_query *query)
{
    ow_path path = ow_builder_path(query->builder, ow_cell_of(query->start));
    bends->done.count = bends->to_do.count = 0;
    if (!OW_RESERVE(&bends->to_do, path.move_count) ||
        !OW_PUSH(&bends->done, (ow_bend){query->start}))
        return ow_work_fail(query->space->work, OW_NO_MEMORY);
    bends->to_do.count = path.move_count;
    ow_pos from = query->start;
    for (size_t i = 0; i < path.move_count; i++) {
        ow_pos to = ow_pos_advance(from, ow_move_direction(path.moves[i]),
                                   (int32_t)ow_move_count(path.moves[i]));
        bends->to_do.items[path.move_count - 1 - i] =
            (ow_bend){to, cost_of(query->space, from, to), true};
        from = to;
    }
    return path.move_count;
}

void ow_pull_taut(ow_bends *bends, const ow_query *query)
{
    ow_work *work = query->space->work;
    if (!list_bends(bends, query))
        return;
    while (bends->to_do.count > 1 && !ow_work_has_failed(work)) {
        if (!OW_RESERVE(&bends->to_do, 2) || !OW_RESERVE(&bends->done, 1)) {
            ow_work_fail(work, OW_NO_MEMORY);
        } else if (improve(bends, query->space) && bends->done.count > 1) {
            /* The bend before has a new neighbour. */
            ow_bend before = bends->done.items[--bends->done.count];
            before.may_improve = true;
            bends->to_do.items[bends->to_do.count++] = before;
        }
    }
    ow_builder_discard(query->builder);
    for (size_t i = 1; work->status == OW_OK && i <= bends->done.count; i++) {
        ow_pos from = bends->done.items[i - 1].pos;
        ow_pos to = i < bends->done.count ? bends->done.items[i].pos : query->end;
        ow_builder_add_leg(query->builder, (ow_cell){to.x - from.x, to.y - from.y});
    }
}
