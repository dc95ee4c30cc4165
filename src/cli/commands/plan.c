/* octway plan: walks for a group of units, in which none overlap. */
#include "base/number.h"
#include "cli/query.h"
#include "formats/write/path_text.h"

#include <inttypes.h>
#include <string.h>

enum {
    USUAL_SPEED = 5000,
};

/* "X,Y:X,Y[:SPEED[:GROUP]]". The member stands on the first cell, by the walk given. */
static ow_status parse_member(char *word, ow_walk *walk, ow_member *member, ow_error *error)
{
    ow_quoted typed = ow_quote(word);
    const char *start = strsep(&word, ":"), *goal = strsep(&word, ":"), *speed = strsep(&word, ":");
    int64_t numbers[] = {member->speed, 0};
    if (!goal || (speed && !ow_parse_integer(speed, 0, UINT32_MAX, &numbers[0])) ||
        (word && !ow_parse_integer(word, 0, UINT32_MAX, &numbers[1])))
        return OW_FAIL(error, OW_INVALID, "%s: expected X,Y:X,Y[:SPEED[:GROUP]]", typed.text);
    *member = (ow_member){{walk, 1}, .speed = (uint32_t)numbers[0], (uint32_t)numbers[1]};
    OW_TRY(parse_cell(start, &walk->path.start, error));
    walk->path.goal = walk->path.start;
    return parse_cell(goal, &member->goal, error);
}

static void write_course(query *q, ow_cell start, const ow_course *course)
{
    const ow_walk *walks = course->timeline.items, *last = NULL;
    ow_buffer_print(&q->out, "%d,%d %s", start.x, start.y, ow_ending_name(course->ending));
    for (size_t i = 0; i < course->timeline.count; i++) {
        if (!walks[i].path.steps)
            continue;
        ow_buffer_print(&q->out, "%s at %" PRIu64 " ", last ? ";" : ":", walks[i].start_time);
        ow_write_steps(&q->out, &walks[i].path, y_axis_of(q));
        last = &walks[i];
    }
    if (last)
        ow_buffer_print(&q->out, "; on %d,%d at %" PRIu64, last->path.goal.x, last->path.goal.y,
                        ow_walk_arrival(last));
    ow_buffer_print(&q->out, "\n");
    q->yes &= course->ending == OW_ARRIVED || course->ending == OW_NEAR;
}

static ow_status ask(query *q, const command *c, ow_plan *plan, uint32_t speed, ow_error *error)
{
    size_t count = c->word_count - 1;
    ow_walk *walks = ow_arena_array(&q->engine.arena, count, sizeof *walks);
    ow_member *members = ow_arena_array(&q->engine.arena, count, sizeof *members);
    ow_course *courses = ow_arena_array(&q->engine.arena, count, sizeof *courses);
    if (!walks || !members || !courses)
        return OW_FAIL_MEMORY(error);
    for (size_t i = 0; i < count; i++) {
        members[i].speed = speed;
        OW_TRY(parse_member(c->words[1 + i], &walks[i], &members[i], error));
    }
    OW_TRY(open_query(q, c->words[0], error));
    OW_TRY(engine_build_index(&q->engine, error));
    *plan = (ow_plan){world_of(q), agent_of(q), 0, members, count, .max_nodes = plan->max_nodes};
    OW_TRY(engine_plan(&q->engine, plan, courses, error));
    for (size_t i = 0; i < count; i++)
        write_course(q, walks[i].path.start, &courses[i]);
    return OW_OK;
}

int run_plan(int argc, char **argv)
{
    command c = {
        .usage = "plan MAP X,Y:X,Y[:SPEED[:GROUP]]...",
        .about =
            "Moves each unit from its first cell to its second, so that none overlap. Prints the\n"
            "tick at which each sets out, and again after every wait.",
        .least_words = 2,
        .most_words = SIZE_MAX};
    query q = {.yes = true};
    ow_plan plan = {0};
    uint32_t speed = USUAL_SPEED;
    add_flag(&c, (flag){"speed", "N", "in millionths of a cell a tick; 5000 unless given",
                        read_small_count, &speed});
    add_flag(&c, (flag){"max-nodes", "N", "stop short after this much search", read_count,
                        &plan.max_nodes, 0, UINT32_MAX});
    add_world_flags(&q, &c);
    add_unit_flags(&q, &c);

    ow_error error;
    ow_status status = parse_command(&c, argc, argv, &error);
    if (status == OW_OK)
        status = ask(&q, &c, &plan, speed, &error);
    return finish_query(&q, status, &error);
}
