/* Plan: walks for a group, in which no units overlap. */
#include "service/operations/operations.h"

static ow_status read_timeline(ow_exchange *exchange, const Octway__V1__Timeline *message,
                               ow_walks *walks)
{
    if (!message)
        return OW_OK;
    OW_TRY(ow_read_known(exchange, &message->base));
    ow_walk *items = NULL;
    OW_TAKE(exchange, items, message->n_walks);
    for (size_t i = 0; i < message->n_walks; i++) {
        const Octway__V1__Walk *walk = message->walks[i];
        OW_TRY(ow_read_known(exchange, &walk->base));
        if (!walk->path)
            return OW_FAIL(exchange->error, OW_INVALID, "walks[%zu]: it has no path", i);
        OW_TRY(ow_read_path(exchange, walk->path, &items[i].path));
        items[i] = ow_unpack_walk(walk);
    }
    *walks = (ow_walks){items, message->n_walks};
    return OW_OK;
}

static ow_status read_member(ow_exchange *exchange, const Octway__V1__Member *message,
                             ow_member *member)
{
    *member = (ow_member){.speed = message->speed, .group = message->group};
    OW_TRY(ow_read_known(exchange, &message->base));
    OW_TRY(ow_read_cell(exchange, message->goal, &member->goal));
    return read_timeline(exchange, message->timeline, &member->timeline);
}

static ow_status read_units(ow_exchange *exchange, const Octway__V1__Plan *request, ow_plan *plan)
{
    OW_WITHIN(exchange, "members", request->n_members, members);
    OW_WITHIN(exchange, "others", request->n_others, others);
    ow_member *members = NULL;
    ow_walks *others = NULL;
    OW_TAKE(exchange, members, request->n_members);
    OW_TAKE(exchange, others, request->n_others);
    for (size_t i = 0; i < request->n_members; i++) {
        ow_status status = read_member(exchange, request->members[i], &members[i]);
        if (status != OW_OK) {
            ow_error_prefix(exchange->error, "members[%zu]: ", i);
            return status;
        }
    }
    for (size_t i = 0; i < request->n_others; i++) {
        ow_status status = read_timeline(exchange, request->others[i], &others[i]);
        if (status != OW_OK) {
            ow_error_prefix(exchange->error, "others[%zu]: ", i);
            return status;
        }
    }
    plan->members = members;
    plan->member_count = request->n_members;
    plan->others = others;
    plan->other_count = request->n_others;
    return OW_OK;
}

static ow_status write_reply(ow_exchange *exchange, const ow_course *courses, size_t count)
{
    /* A walk's messages, until they are packed. */
    const size_t bytes_per_walk = 320;
    size_t walks = 0;
    for (size_t i = 0; i < count; i++)
        walks += courses[i].timeline.count;
    if (!exchange->call->loop_budget)
        OW_TRY(ow_declare_work(exchange, walks, walks * bytes_per_walk));
    Octway__V1__PlanReply reply = OCTWAY__V1__PLAN_REPLY__INIT;
    reply.courses =
        ow_new_messages(exchange->arena, &octway__v1__course__descriptor, count, &reply.n_courses);
    for (size_t i = 0; i < reply.n_courses; i++) {
        reply.courses[i]->ending = (Octway__V1__Ending)courses[i].ending;
        if (courses[i].timeline.count)
            reply.courses[i]->timeline = ow_pack_timeline(exchange->arena, courses[i].timeline);
    }
    return ow_reply(exchange, &reply);
}

ow_status ow_answer_plan(ow_exchange *exchange, const Octway__V1__Plan *request)
{
    uint64_t most_nodes = exchange->limits->nodes;
    ow_plan plan = {.time = request->time,
                    .max_nodes =
                        request->max_nodes ? OW_MIN(request->max_nodes, most_nodes) : most_nodes};
    OW_TRY(ow_read_known(exchange, &request->base));
    OW_TRY(ow_read_agent(exchange, request->agent, &plan.agent));
    OW_TRY(read_units(exchange, request, &plan));
    OW_TRY(ow_read_world(exchange, request->world, &plan.agent, &plan.world));

    ow_course *courses = NULL;
    OW_TAKE(exchange, courses, plan.member_count);
    ow_search_prefer(exchange->scratch, exchange->service->algorithm);
    OW_TRY(ow_finish_search(exchange, ow_search_plan(exchange->scratch, &plan, &exchange->budget,
                                                     courses, exchange->error)));
    return write_reply(exchange, courses, plan.member_count);
}
