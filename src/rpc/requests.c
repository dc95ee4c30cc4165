/* The engine's queries, and the C client's requests, into Request messages. */
#include "rpc/messages.h"

#include "base/error.h"

#include <string.h>

/* A Request whose operation is the caller's `message`. NULL if the arena has failed. */
#define REQUEST(CASE, member)                                                                    \
    wrap(arena, (Octway__V1__Request){PROTOBUF_C_MESSAGE_INIT(&octway__v1__request__descriptor), \
                                      .operation_case = OCTWAY__V1__REQUEST__OPERATION_##CASE,   \
                                      .member = message})

static Octway__V1__Request *wrap(ow_arena *arena, Octway__V1__Request request)
{
    request.tag = ow_for_packing("");
    return arena->failed ? NULL : ow_arena_copy(arena, &request, sizeof request);
}

static Octway__V1__Cell **pack_cells(ow_arena *arena, const ow_cell *cells, size_t count,
                                     size_t *made)
{
    Octway__V1__Cell **messages = ow_arena_array(arena, count, sizeof *messages);
    for (*made = 0; messages && *made < count; ++*made)
        messages[*made] = ow_pack_cell(arena, cells[*made]);
    return messages;
}

static bool is_hash(const char *text)
{
    return strspn(text, "0123456789abcdef") == OW_HASH_DIGITS && !text[OW_HASH_DIGITS];
}

void ow_world_name_map(Octway__V1__World *world, const char *map)
{
    bool hashed = is_hash(map);
    world->map = ow_for_packing(hashed ? "" : map);
    world->map_hash = ow_for_packing(hashed ? map : "");
}

static Octway__V1__World *pack_world(ow_arena *arena, const char *map, const ow_world *world)
{
    OW_NEW_MESSAGE(World, world);
    ow_world_name_map(message, map);
    message->occupied = ow_for_packing(world->occupied);
    message->n_occupied = 2 * world->occupied_count;
    message->patches = ow_new_messages(arena, &octway__v1__patch__descriptor, world->patch_count,
                                       &message->n_patches);
    for (size_t i = 0; i < message->n_patches; i++) {
        const ow_patch *patch = &world->patches[i];
        message->patches[i]->x = patch->x;
        message->patches[i]->y = patch->y;
        message->patches[i]->width = patch->width;
        message->patches[i]->height = patch->height;
        message->patches[i]->tile = patch->tile;
        message->patches[i]->keep_blocked = patch->keep_blocked;
    }
    message->barriers = ow_new_messages(arena, &octway__v1__barrier__descriptor,
                                        world->barrier_count, &message->n_barriers);
    for (size_t i = 0; i < message->n_barriers; i++) {
        message->barriers[i]->x = world->barriers[i].x;
        message->barriers[i]->y = world->barriers[i].y;
        message->barriers[i]->directions = world->barriers[i].directions;
    }
    message->see_through_barriers = world->see_through_barriers;
    message->indexed = world->indexed;
    return message;
}

/* NULL for the default agent, which a request leaves out. */
static Octway__V1__Agent *pack_agent(ow_arena *arena, const ow_agent *agent)
{
    OW_NEW_MESSAGE(Agent, agent);
    message->movement = (Octway__V1__Movement)agent->movement;
    message->corners = (Octway__V1__Corners)agent->corners;
    message->diagonal_cost = agent->diagonal_cost;
    message->size = agent->size;
    message->tiles = ow_pack_tiles(arena, agent->tiles, agent->tile_count, &message->n_tiles);
    message->leave_blocked_start = agent->leave_blocked_start;
    message->ignore_barriers = agent->ignore_barriers;
    return !arena->failed && protobuf_c_message_get_packed_size(&message->base) ? message : NULL;
}

static Octway__V1__Goal *pack_goal(ow_arena *arena, const ow_goal *goal)
{
    OW_NEW_MESSAGE(Goal, goal);
    message->x = goal->x;
    message->y = goal->y;
    message->width = goal->width;
    message->height = goal->height;
    message->range = goal->range;
    message->min_range = goal->min_range;
    message->metric = (Octway__V1__Metric)goal->metric;
    message->line_of_sight = goal->line_of_sight;
    return message;
}

Octway__V1__Request *ow_request_find(ow_arena *arena, const char *map, const ow_find *find)
{
    OW_NEW_MESSAGE(Find, find);
    message->world = pack_world(arena, map, &find->world);
    message->agent = pack_agent(arena, &find->agent);
    message->starts = pack_cells(arena, find->starts, find->start_count, &message->n_starts);
    message->goals = ow_arena_array(arena, find->goal_count, sizeof *message->goals);
    for (; message->goals && message->n_goals < find->goal_count; message->n_goals++)
        message->goals[message->n_goals] = pack_goal(arena, &find->goals[message->n_goals]);
    message->nearest = find->nearest;
    message->flee = find->flee;
    message->fewest_turns = find->fewest_turns;
    if (find->has_max_cost) {
        message->cost_limit_case = OCTWAY__V1__FIND__COST_LIMIT_MAX_COST;
        message->max_cost = find->max_cost;
    }
    message->max_nodes = (uint32_t)OW_MIN(find->max_nodes, UINT32_MAX);
    message->max_steps = find->max_steps;
    message->paces = find->paces;
    message->algorithm = (Octway__V1__Algorithm)find->algorithm;
    message->sight_tiles =
        ow_pack_tiles(arena, find->sight_tiles, find->sight_tile_count, &message->n_sight_tiles);
    return REQUEST(FIND, find);
}

Octway__V1__Request *ow_request_check(ow_arena *arena, const char *map, const ow_check *check)
{
    OW_NEW_MESSAGE(Check, check);
    message->world = pack_world(arena, map, &check->world);
    message->agent = pack_agent(arena, &check->agent);
    message->paths = ow_arena_array(arena, check->path_count, sizeof *message->paths);
    for (; message->paths && message->n_paths < check->path_count; message->n_paths++)
        message->paths[message->n_paths] = ow_pack_path(arena, &check->paths[message->n_paths]);
    message->paces = check->paces;
    return REQUEST(CHECK, check);
}

Octway__V1__Request *ow_request_reach(ow_arena *arena, const char *map, const ow_reach *reach)
{
    OW_NEW_MESSAGE(Reach, reach);
    message->world = pack_world(arena, map, &reach->world);
    message->agent = pack_agent(arena, &reach->agent);
    message->start = ow_pack_cell(arena, reach->start);
    message->max_cost = reach->max_cost;
    message->toward = reach->toward;
    message->directions = reach->directions;
    return REQUEST(REACH, reach);
}

Octway__V1__Request *ow_request_sight(ow_arena *arena, const char *map, const ow_sight *sight)
{
    OW_NEW_MESSAGE(Sight, sight);
    message->world = pack_world(arena, map, &sight->world);
    message->eye = ow_pack_cell(arena, sight->eye);
    message->targets = pack_cells(arena, sight->targets, sight->target_count, &message->n_targets);
    message->tiles = ow_pack_tiles(arena, sight->tiles, sight->tile_count, &message->n_tiles);
    return REQUEST(SIGHT, sight);
}

Octway__V1__Request *ow_request_view(ow_arena *arena, const char *map, const ow_view *view)
{
    OW_NEW_MESSAGE(View, view);
    message->world = pack_world(arena, map, &view->world);
    message->eye = ow_pack_cell(arena, view->eye);
    message->radius = view->radius;
    message->metric = (Octway__V1__Metric)view->metric;
    message->tiles = ow_pack_tiles(arena, view->tiles, view->tile_count, &message->n_tiles);
    return REQUEST(VIEW, view);
}

Octway__V1__Request *ow_request_pick(ow_arena *arena, const char *map, const ow_pick *pick)
{
    OW_NEW_MESSAGE(Pick, pick);
    message->world = pack_world(arena, map, &pick->world);
    message->agent = pack_agent(arena, &pick->agent);
    message->within = pick->within ? pack_goal(arena, pick->within) : NULL;
    message->start = pick->start ? ow_pack_cell(arena, *pick->start) : NULL;
    if (pick->has_max_cost) {
        message->cost_limit_case = OCTWAY__V1__PICK__COST_LIMIT_MAX_COST;
        message->max_cost = pick->max_cost;
    }
    message->count = pick->count;
    if (pick->closest_to) {
        message->order_case = OCTWAY__V1__PICK__ORDER_CLOSEST_TO;
        message->closest_to = ow_pack_cell(arena, *pick->closest_to);
    } else {
        message->order_case = OCTWAY__V1__PICK__ORDER_SEED;
        message->seed = pick->seed;
    }
    message->paths = pick->paths;
    return REQUEST(PICK, pick);
}

static Octway__V1__World *pack_named_world(ow_arena *arena, const ow_named_world *named)
{
    Octway__V1__World *message = pack_world(arena, "", &named->world);
    if (message) {
        message->map = ow_text_for_packing(named->name);
        message->map_hash = ow_text_for_packing(named->hash);
    }
    return message;
}

Octway__V1__Request *ow_request_travel(ow_arena *arena, const ow_travel *travel)
{
    OW_NEW_MESSAGE(Travel, travel);
    message->agent = pack_agent(arena, &travel->agent);
    message->from_map = ow_text_for_packing(travel->from_map);
    message->start = ow_pack_cell(arena, travel->start);
    message->to_map = ow_text_for_packing(travel->to_map);
    message->goal = pack_goal(arena, &travel->goal);
    message->worlds = ow_arena_array(arena, travel->world_count, sizeof *message->worlds);
    for (; message->worlds && message->n_worlds < travel->world_count; message->n_worlds++)
        message->worlds[message->n_worlds] =
            pack_named_world(arena, &travel->worlds[message->n_worlds]);
    message->links = ow_pack_links(arena, travel->links, travel->link_count, &message->n_links);
    message->closed = ow_for_packing((const void *)travel->closed);
    message->n_closed = travel->closed_count;
    return REQUEST(TRAVEL, travel);
}

Octway__V1__Request *ow_request_plan(ow_arena *arena, const char *map, const ow_plan *plan)
{
    OW_NEW_MESSAGE(Plan, plan);
    message->world = pack_world(arena, map, &plan->world);
    message->agent = pack_agent(arena, &plan->agent);
    message->time = plan->time;
    message->max_nodes = (uint32_t)OW_MIN(plan->max_nodes, UINT32_MAX);
    message->members = ow_new_messages(arena, &octway__v1__member__descriptor, plan->member_count,
                                       &message->n_members);
    for (size_t i = 0; i < message->n_members; i++) {
        const ow_member *member = &plan->members[i];
        message->members[i]->timeline = ow_pack_timeline(arena, member->timeline);
        message->members[i]->goal = ow_pack_cell(arena, member->goal);
        message->members[i]->speed = member->speed;
        message->members[i]->group = member->group;
    }
    message->others = ow_arena_array(arena, plan->other_count, sizeof *message->others);
    for (; message->others && message->n_others < plan->other_count; message->n_others++)
        message->others[message->n_others] =
            ow_pack_timeline(arena, plan->others[message->n_others]);
    return REQUEST(PLAN, plan);
}

Octway__V1__Request *ow_request_get_map(ow_arena *arena, const char *map, const ow_world *world)
{
    OW_NEW_MESSAGE(GetMap, get_map);
    message->world = pack_world(arena, map, world);
    return REQUEST(GET_MAP, get_map);
}

Octway__V1__Request *ow_request_put_edited(ow_arena *arena, const char *map, const ow_world *world)
{
    OW_NEW_MESSAGE(PutMap, put_map);
    message->source_case = OCTWAY__V1__PUT_MAP__SOURCE_EDITED;
    message->edited = pack_world(arena, map, world);
    return REQUEST(PUT_MAP, put_map);
}

Octway__V1__Request *ow_request_put_data(ow_arena *arena, const ow_map_data *data)
{
    OW_NEW_MESSAGE(PutMap, put_map);
    message->source_case = OCTWAY__V1__PUT_MAP__SOURCE_DATA;
    message->data = ow_pack_map_data(arena, data);
    return REQUEST(PUT_MAP, put_map);
}

Octway__V1__Request *ow_request_info(ow_arena *arena, bool list_maps)
{
    OW_NEW_MESSAGE(Info, info);
    message->list_maps = list_maps;
    return REQUEST(INFO, info);
}

static Octway__V1__Walk *pack_walk(ow_arena *arena, const ow_walk_event *event)
{
    if (!event->left)
        return ow_pack_walk(arena, &event->walk);
    OW_NEW_MESSAGE(Walk, walk);
    message->sequence = event->walk.sequence;
    message->start_time = event->walk.start_time;
    return message;
}

static Octway__V1__Request *request_record(ow_arena *arena, const ow_record *record)
{
    OW_NEW_MESSAGE(RecordRequest, record_request);
    message->match = ow_text_for_packing(record->match);
    message->now = record->now;
    message->ticks_per_second = record->ticks_per_second;
    message->events = ow_new_messages(arena, &octway__v1__walk_event__descriptor,
                                      record->event_count, &message->n_events);
    for (size_t i = 0; i < message->n_events; i++) {
        const ow_walk_event *event = &record->events[i];
        *message->events[i] = (Octway__V1__WalkEvent){
            message->events[i]->base, ow_text_for_packing(event->unit), pack_walk(arena, event),
            ow_text_for_packing(event->map), ow_text_for_packing(event->map_hash)};
    }
    return REQUEST(RECORD, record);
}

static Octway__V1__Request *request_snapshot(ow_arena *arena, const ow_snapshot *snapshot)
{
    OW_NEW_MESSAGE(Snapshot, snapshot);
    message->match = ow_text_for_packing(snapshot->match);
    message->at_case =
        snapshot->has_time ? OCTWAY__V1__SNAPSHOT__AT_TIME : OCTWAY__V1__SNAPSHOT__AT__NOT_SET;
    message->time = snapshot->time;
    message->until = snapshot->until;
    message->after_unit = ow_text_for_packing(snapshot->after_unit);
    return REQUEST(SNAPSHOT, snapshot);
}

static Octway__V1__Request *request_watch(ow_arena *arena, const ow_watch *watch)
{
    OW_NEW_MESSAGE(Watch, watch);
    message->match = ow_text_for_packing(watch->match);
    message->after = watch->after;
    return REQUEST(WATCH, watch);
}

static Octway__V1__Request *request_matches(ow_arena *arena, const char *after)
{
    OW_NEW_MESSAGE(ListMatches, list_matches);
    message->after_match = ow_for_packing(after);
    return REQUEST(LIST_MATCHES, list_matches);
}

static Octway__V1__Request *request_put(ow_arena *arena, const ow_client_request *r)
{
    Octway__V1__Request *request = r->put_map ? ow_request_put_data(arena, r->put_map)
                                              : ow_request_put_edited(arena, r->map, r->put_edited);
    if (!request)
        return NULL;
    Octway__V1__PutMap *put = request->put_map;
    put->replaces = ow_text_for_packing(r->replaces);
    put->index =
        ow_new_messages(arena, &octway__v1__agent__descriptor, r->index_count, &put->n_index);
    for (size_t i = 0; i < put->n_index; i++) {
        Octway__V1__Agent *agent = pack_agent(arena, &r->index[i]);
        put->index[i] = agent ? agent : put->index[i];
    }
    return arena->failed ? NULL : request;
}

static Octway__V1__Request *pack_operation(ow_arena *arena, const ow_client_request *r)
{
    if (r->find)
        return ow_request_find(arena, r->map, r->find);
    if (r->check)
        return ow_request_check(arena, r->map, r->check);
    if (r->reach)
        return ow_request_reach(arena, r->map, r->reach);
    if (r->sight)
        return ow_request_sight(arena, r->map, r->sight);
    if (r->travel)
        return ow_request_travel(arena, r->travel);
    if (r->plan)
        return ow_request_plan(arena, r->map, r->plan);
    if (r->get_map)
        return ow_request_get_map(arena, r->map, r->get_map);
    if (r->put_map || r->put_edited)
        return request_put(arena, r);
    if (r->record)
        return request_record(arena, r->record);
    if (r->snapshot)
        return request_snapshot(arena, r->snapshot);
    if (r->watch)
        return request_watch(arena, r->watch);
    if (r->list_matches)
        return request_matches(arena, r->list_matches);
    if (r->view)
        return ow_request_view(arena, r->map, r->view);
    if (r->pick)
        return ow_request_pick(arena, r->map, r->pick);
    return ow_request_info(arena, r->list_maps);
}

ow_status ow_request_message(ow_arena *arena, const ow_client_request *r,
                             Octway__V1__Request **message, ow_error *error)
{
    int on_a_map = !!r->find + !!r->check + !!r->reach + !!r->sight + !!r->get_map +
                   !!r->put_edited + !!r->view + !!r->pick + !!r->plan;
    int on_a_match = !!r->record + !!r->snapshot + !!r->watch + !!r->list_matches;
    if (on_a_map + on_a_match + !!r->travel + !!r->put_map + (r->info || r->list_maps) != 1)
        return OW_FAIL(error, OW_INVALID, "a request has exactly one operation");
    if (on_a_map && !r->map)
        return OW_FAIL(error, OW_INVALID, "map: give the name or the hash of one");
    if (r->put_map &&
        (!r->put_map->cells || (uint64_t)r->put_map->width * r->put_map->height > OW_MAX_CELLS))
        return OW_FAIL(error, OW_INVALID, "put_map: it has no cells, or more than a map may");
    *message = pack_operation(arena, r);
    if (!*message)
        return OW_FAIL_MEMORY(error);
    (*message)->tag = ow_text_for_packing(r->tag);
    return OW_OK;
}

void ow_pack_auth(uint32_t id, const char *token, ow_buffer *out)
{
    Octway__V1__Auth auth = OCTWAY__V1__AUTH__INIT;
    Octway__V1__Request request = OCTWAY__V1__REQUEST__INIT;
    auth.token = ow_for_packing(token);
    request.id = id;
    request.operation_case = OCTWAY__V1__REQUEST__OPERATION_AUTH;
    request.auth = &auth;
    ow_pack(&request.base, out);
}

const Octway__V1__World *ow_world_of(const Octway__V1__Request *request)
{
    /* The members of a oneof share their place, so `find` points at any operation's message. */
    const ProtobufCMessage *operation = (const ProtobufCMessage *)request->find;
    for (unsigned i = 0; operation && i < operation->descriptor->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &operation->descriptor->fields[i];
        if (field->descriptor == &octway__v1__world__descriptor &&
            field->label != PROTOBUF_C_LABEL_REPEATED && ow_field_is_set(field, operation))
            return *(const Octway__V1__World *const *)((const char *)operation + field->offset);
    }
    return NULL;
}

ow_expected ow_expected_of(const Octway__V1__Request *request)
{
    ow_expected expected = {request->operation_case, 0};
    if (request->operation_case == OCTWAY__V1__REQUEST__OPERATION_FIND)
        expected.count = request->find->n_starts;
    else if (request->operation_case == OCTWAY__V1__REQUEST__OPERATION_CHECK)
        expected.count = request->check->n_paths;
    else if (request->operation_case == OCTWAY__V1__REQUEST__OPERATION_PLAN)
        expected.count = request->plan->n_members;
    else if (request->operation_case == OCTWAY__V1__REQUEST__OPERATION_SIGHT)
        expected.count = request->sight->n_targets;
    return expected;
}
