/* A request and its result as a path description or a picture, for the command line, HTTP and the
 * log. */
#include "service/describe.h"

#include "base/error.h"
#include "platform/clock.h"
#include "rpc/json.h"
#include "rpc/messages.h"

#include <string.h>

Octway__V1__World *ow_world_without_map(const Octway__V1__World *world, Octway__V1__World *copy)
{
    *copy = *world;
    copy->map = copy->map_hash = ow_for_packing("");
    return protobuf_c_message_get_packed_size(&copy->base) ? copy : NULL;
}

static bool is_just(const Octway__V1__Goal *goal, ow_cell cell)
{
    return goal->x == cell.x && goal->y == cell.y && goal->width <= 1 && goal->height <= 1 &&
           !goal->range && !goal->min_range && !goal->line_of_sight;
}

/* Adds the request to the description, without the map, the start and a plain goal, which it has
 * already. False if memory ran out. */
static bool write_request(const Octway__V1__Find *whole, ow_cell goal, cJSON *json)
{
    Octway__V1__Find request = *whole;
    Octway__V1__World world;
    request.world = ow_world_without_map(whole->world, &world);
    request.n_starts = 0;
    request.n_goals = request.n_goals == 1 && is_just(request.goals[0], goal) ? 0 : request.n_goals;

    ow_buffer text = {0};
    ow_message_to_json(&text, &request.base);
    bool written = !strcmp(ow_buffer_text(&text), "{}");
    if (written)
        cJSON_DeleteItemFromObjectCaseSensitive(json, "request");
    else if (!text.failed)
        written = ow_json_set(json, "request", cJSON_CreateRaw(ow_buffer_text(&text)));
    ow_buffer_free(&text);
    return written;
}

static void remove_path(cJSON *json)
{
    static const char *const names[] = {"point_count", "points", "moves", "legs", "cost"};
    for (size_t i = 0; i < OW_COUNT(names); i++)
        cJSON_DeleteItemFromObjectCaseSensitive(ow_json_get(json, "path"), names[i]);
}

ow_status ow_describe_found(const ow_found *found, cJSON *json, ow_error *error)
{
    const ow_route *route = found->route;
    const ow_served_map *map = found->map;
    const Octway__V1__Goal *goal = found->request->goals[0];
    ow_time_text now = ow_format_time(ow_read_clock(CLOCK_REALTIME));
    ow_description description = {
        .path = route->has_path ? route->path : (ow_path){found->start, {goal->x, goal->y}},
        .cols = map->data.width,
        .rows = map->data.height,
        .geometry = map->data.geometry,
        .anchor = found->anchor,
        .has_cost = route->has_path,
        .cost = route->cost,
        .algorithm = ow_algorithm_name(route->algorithm),
        .generated_at = now.text,
        .map_name = map->name && *map->name ? map->name : NULL,
        .map_hash = map->hash};
    remove_path(json);
    OW_TRY(ow_description_to_json(&description, route->has_path && !found->cost_only, json, error));
    bool written =
        ow_json_set(json, "outcome", cJSON_CreateString(ow_outcome_name(route->outcome))) &&
        write_request(found->request, description.path.goal, json);
    return written ? OW_OK : OW_FAIL_MEMORY(error);
}

bool ow_picture_add_world(ow_picture *picture, const Octway__V1__World *world, ow_arena *arena)
{
    picture->world.patches = ow_unpack_patches(arena, world);
    picture->world.patch_count = world->n_patches;
    picture->world.barriers = ow_unpack_barriers(arena, world);
    picture->world.barrier_count = world->n_barriers;
    picture->world.occupied = (const ow_cell *)world->occupied;
    picture->world.occupied_count = world->n_occupied / 2;
    return !arena->failed;
}

bool ow_picture_add_request(ow_picture *picture, const Octway__V1__Request *request,
                            ow_arena *arena)
{
    ow_picture_add_world(picture, ow_world_of(request), arena);
    if (request->operation_case != OCTWAY__V1__REQUEST__OPERATION_FIND)
        return !arena->failed;

    const Octway__V1__Find *find = request->find;
    ow_goal *goals = ow_arena_array(arena, find->n_goals, sizeof *goals);
    for (size_t i = 0; goals && i < find->n_goals; i++) {
        const Octway__V1__Goal *goal = find->goals[i];
        goals[i] = (ow_goal){goal->x, goal->y, goal->width, goal->height};
    }
    picture->goals = goals;
    picture->goal_count = find->n_goals;
    return !arena->failed;
}
