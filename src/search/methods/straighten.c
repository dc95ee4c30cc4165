/* The path is copied a run at a time to the end of the builder, and mended at its tail as it goes.
 */
#include "search/methods/straighten.h"

#include "search/world/price.h"

/* The end of the path so far: a diagonal run out to one side of a heading, a run along the heading,
 * and a diagonal run back. The last two may have no steps. */
typedef struct swerve {
    ow_pos from;
    size_t first_run; /* in the builder */
    ow_move runs[3];
} swerve;

static ow_pos after(ow_pos pos, ow_move run)
{
    return ow_pos_advance(pos, ow_move_direction(run), (int32_t)ow_move_count(run));
}

static ow_pos before(ow_pos pos, ow_move run)
{
    return ow_pos_advance(pos, ow_move_direction(run), -(int32_t)ow_move_count(run));
}

static ow_pos end_of(const swerve *s)
{
    return after(after(after(s->from, s->runs[0]), s->runs[1]), s->runs[2]);
}

/* Whether the path, which has come to `at`, ends by going out to one side and then along. */
static bool find_swerve(const ow_path_builder *builder, ow_pos at, unsigned heading, swerve *s)
{
    size_t run = builder->moves.count;
    ow_move along = ow_move_make(heading, 0);
    if (ow_builder_is_heading(builder, heading))
        along = builder->moves.items[--run];
    if (run == builder->first_move)
        return false;
    ow_move out = builder->moves.items[--run];
    *s = (swerve){before(before(at, along), out), run, {out, along}};
    unsigned turn = (ow_move_direction(out) - heading) % 8;
    return turn == 1 || turn == 7;
}

/* The same swerve, so many cells less far to the side. */
static swerve narrowed(swerve s, uint32_t cells)
{
    uint32_t back = ow_move_count(s.runs[2]) ? cells : 0;
    s.runs[0] -= ow_move_make(0, cells);
    s.runs[1] += ow_move_make(0, cells + back);
    s.runs[2] -= ow_move_make(0, back);
    return s;
}

static uint64_t weight_of(ow_space *space, ow_pos from, const ow_move *runs, size_t count)
{
    ow_price price =
        ow_price_path(space, &(ow_path){ow_cell_of(from), .moves = runs, .move_count = count});
    return price.straight + price.diagonal;
}

static bool is_legal(ow_space *space, ow_pos from, ow_move run)
{
    return !ow_move_count(run) || (ow_work_spend_overhead(space->work, 1) &&
                                   ow_map_contains(space->map, ow_cell_of(after(from, run))) &&
                                   ow_lines_run_is_clear(&space->lines, from, run) &&
                                   (!space->is_barred || ow_run_is_unbarred(space, from, run)));
}

/* Only the straight run of a narrowed swerve has steps that the wide one lacks. */
static bool is_as_good(ow_space *space, const swerve *narrow, const swerve *wide)
{
    return is_legal(space, after(narrow->from, narrow->runs[0]), narrow->runs[1]) &&
           weight_of(space, narrow->from, narrow->runs, OW_COUNT(narrow->runs)) ==
               weight_of(space, wide->from, wide->runs, OW_COUNT(wide->runs));
}

/* Narrows a swerve, by all of its width if it can, or else by a half, a quarter and so on. If it
 * has no run back, it must still end on one of `ends`. False if it stays as it is. */
static bool narrow_swerve(const ow_query *query, swerve *s, const ow_goals *ends)
{
    uint32_t cells = ow_move_count(s->runs[0]);
    if (!ends)
        cells = OW_MIN(cells, ow_move_count(s->runs[2]));
    for (; cells; cells = query->fewest_turns ? 0 : cells / 2) {
        swerve narrow = narrowed(*s, cells);
        if ((ends && !ow_goals_met(ends, end_of(&narrow))) || !is_as_good(query->space, &narrow, s))
            continue;
        *s = narrow;
        query->builder->moves.count = s->first_run;
        ow_builder_add_move(query->builder, s->runs[0]);
        ow_builder_add_move(query->builder, s->runs[1]);
        return query->space->work->status == OW_OK;
    }
    return false;
}

/* Adds a run to the path, which has come to `at`. A diagonal one may close a bump. */
static void add_run(const ow_query *query, ow_pos at, ow_move run)
{
    unsigned direction = ow_move_direction(run);
    for (unsigned turn = 1; ow_direction_is_diagonal(direction) && turn < 8; turn += 6) {
        swerve s;
        while (ow_move_count(run) && find_swerve(query->builder, at, (direction + turn) % 8, &s) &&
               ow_move_direction(s.runs[0]) != direction) {
            s.runs[2] = run;
            if (!narrow_swerve(query, &s, NULL))
                break;
            run = s.runs[2];
            at = before(end_of(&s), run);
        }
    }
    ow_builder_add_move(query->builder, run);
}

/* Slides the end sideways, which works even where obstacles shape the rest of the path. */
static void slide_end(ow_query *query, const ow_goals *ends)
{
    for (unsigned heading = 0; heading < 8; heading += 2) {
        swerve s;
        while (find_swerve(query->builder, query->end, heading, &s) &&
               narrow_swerve(query, &s, ends))
            query->end = end_of(&s);
    }
}

/* The longest end of the path that is as direct as if nothing were in the way. */
typedef struct approach {
    ow_pos from;
    size_t first_run;
    int steps, diagonals;
} approach;

static approach find_approach(const ow_query *query)
{
    const ow_path_builder *builder = query->builder;
    approach a = {query->end, builder->moves.count};
    while (a.first_run > builder->first_move) {
        ow_move run = builder->moves.items[a.first_run - 1];
        ow_pos from = before(a.from, run);
        int steps = a.steps + (int)ow_move_count(run);
        if (OW_MAX(abs(query->end.x - from.x), abs(query->end.y - from.y)) != steps)
            break;
        bool diagonal = ow_direction_is_diagonal(ow_move_direction(run));
        a = (approach){from, a.first_run - 1, steps,
                       a.diagonals + (diagonal ? (int)ow_move_count(run) : 0)};
    }
    return a;
}

/* Puts a direct way to a cell in place of the approach, if one is legal and has the same weight. */
static bool redirect(ow_query *query, const approach *a, ow_pos end)
{
    ow_space *space = query->space;
    ow_path_builder *builder = query->builder;
    size_t run_count = builder->moves.count - a->first_run;
    ow_runs direct = ow_runs_between(a->from, end);
    if (query->fewest_turns && run_count == 1 && ow_move_count(direct.diagonal))
        return false;
    const ow_move orders[2][2] = {{direct.diagonal, direct.straight},
                                  {direct.straight, direct.diagonal}};
    for (size_t i = 0; i < OW_COUNT(orders); i++) {
        const ow_move *runs = orders[i];
        if (!is_legal(space, a->from, runs[0]) ||
            !is_legal(space, after(a->from, runs[0]), runs[1]) ||
            weight_of(space, a->from, runs, 2) !=
                weight_of(space, a->from, builder->moves.items + a->first_run, run_count))
            continue;
        builder->moves.count = a->first_run;
        ow_builder_add_move(builder, runs[0]);
        ow_builder_add_move(builder, runs[1]);
        query->end = end;
        return true;
    }
    return false;
}

/* Goal cells that are as many steps away may lie in another direction altogether, as when there are
 * several goals. They are on a square round the start of the approach, and the nearer to the middle
 * of a side, the fewer diagonal steps they take. */
static void choose_end(ow_query *query, const ow_goals *ends)
{
    const approach a = find_approach(query);
    unsigned sides = 0; /* the headings of those that cross the goals' bounds */
    int least_aside = a.diagonals;
    for (unsigned heading = 0; heading < 8; heading += 2) {
        ow_cell gap = ow_box_gap(ends->bounds, ow_pos_advance(a.from, heading, a.steps));
        if (!(ow_direction_step(heading).x ? gap.x : gap.y)) {
            sides |= 1U << heading;
            least_aside = OW_MIN(least_aside, gap.x + gap.y);
        }
    }
    for (int aside = least_aside;
         aside < a.diagonals && ow_work_spend_overhead(query->space->work, 1); aside++) {
        OW_EACH_BIT (heading, sides) {
            ow_pos middle = ow_pos_advance(a.from, (unsigned)heading, a.steps);
            for (unsigned turn = 2; turn < 8; turn += 4) {
                ow_pos end = ow_pos_advance(middle, (heading + turn) % 8, aside);
                if (ow_goals_met(ends, end) && redirect(query, &a, end))
                    return;
            }
        }
    }
}

void ow_straighten(ow_query *query, const ow_goals *ends)
{
    ow_path_builder *builder = query->builder;
    const ow_work *work = query->space->work;
    size_t first = builder->first_move, past = builder->moves.count;
    if (first == past)
        return;
    ow_builder_begin(builder);
    ow_pos at = query->start;
    for (size_t i = first; i < past && work->status == OW_OK; i++) {
        ow_move run = builder->moves.items[i];
        add_run(query, at, run);
        at = after(at, run);
    }
    if (ends && work->status == OW_OK)
        slide_end(query, ends);
    if (ends && work->status == OW_OK)
        choose_end(query, ends);
    size_t count = builder->moves.count - past;
    memmove(builder->moves.items + first, builder->moves.items + past, count * sizeof(ow_move));
    builder->first_move = first;
    builder->moves.count = first + count;
}
