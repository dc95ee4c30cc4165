/* Routes as walks: one for each stretch between waits. Their moves go in the search's builder. */
#include "path/walk.h"
#include "search/plan/planning.h"

static void add_walk(ow_planning *p, ow_walk walk, ow_pos end)
{
    walk.path.goal = ow_cell_of(end);
    walk.path.move_count = ow_builder_path(&p->search->builder, walk.path.start).move_count;
    if (!OW_PUSH(&p->scratch->walks, walk))
        ow_planning_run_out_of_memory(p);
    ow_builder_begin(&p->search->builder);
}

static void write_walks(ow_planning *p, uint32_t member)
{
    const ow_mover *mover = &p->movers[member];
    const ow_timed_step *steps = p->scratch->steps.items + mover->route.first;
    ow_pos pos = mover->origin;
    ow_walk walk = {{ow_cell_of(pos)},
                    mover->sequence + 1,
                    p->plan->time,
                    mover->offset,
                    p->plan->members[member].speed,
                    p->diagonal == OW_USUAL_DIAGONAL ? 0 : p->diagonal};
    double ready = mover->route.count ? OW_MIN(steps[0].begin, 0) : 0;
    for (size_t i = 0; i < mover->route.count; i++) {
        if (steps[i].begin > ready + OW_INSTANT) {
            assert(steps[i].begin == floor(steps[i].begin));
            add_walk(p, walk, pos);
            walk = (ow_walk){
                {ow_cell_of(pos)}, walk.sequence + 1, p->plan->time + (uint64_t)steps[i].begin, 0,
                walk.speed,        walk.diagonal};
        }
        ow_builder_add_move(&p->search->builder, ow_move_make(steps[i].direction, 1));
        walk.path.steps++;
        pos = ow_pos_advance(pos, steps[i].direction, 1);
        ready = steps[i].begin + ow_step_takes(mover, steps[i].direction);
    }
    add_walk(p, walk, pos);
    ow_builder_check_size(&p->search->builder);
    ow_work_spend(p->work, 1 + mover->route.count / 8);
}

static ow_ending ending_of(const ow_planning *p, uint32_t member)
{
    const ow_mover *mover = &p->movers[member];
    if (mover->standing == OW_KEEPING)
        return OW_KEPT;
    if (ow_same_cell(ow_cell_of(mover->end), p->plan->members[member].goal))
        return OW_ARRIVED;
    return ow_is_at_goal(mover) && mover->has_true_point ? OW_NEAR : OW_SHORT;
}

void ow_write_courses(ow_planning *p, ow_course *courses)
{
    ow_path_builder *builder = &p->search->builder;
    builder->moves.count = p->scratch->walks.count = 0;
    ow_builder_begin(builder);
    for (uint32_t i = 0; i < p->count && ow_work_may_continue(p->work); i++) {
        size_t before = p->scratch->walks.count;
        if (p->movers[i].standing == OW_PLANNED)
            write_walks(p, i);
        courses[i] = (ow_course){ending_of(p, i), {NULL, p->scratch->walks.count - before}};
    }
    if (p->work->status != OW_OK)
        return;
    /* They may have moved in memory as they grew. */
    ow_walk *walks = p->scratch->walks.items;
    for (size_t i = 0, offset = 0; i < p->scratch->walks.count;
         offset += walks[i++].path.move_count)
        ow_builder_point_at(builder, &walks[i].path, offset);
    for (size_t i = 0, first = 0; i < p->count; first += courses[i++].timeline.count)
        courses[i].timeline.items = courses[i].timeline.count ? walks + first : NULL;
}

const char *ow_ending_name(ow_ending ending)
{
    static const char *const names[] = {"unknown", "arrived", "near", "short", "kept"};
    return names[(size_t)ending < OW_COUNT(names) ? ending : 0];
}
