/* A Response into the C client's reply. Nothing that the server sent is trusted: counts and paths
 * are checked. */
#include "base/error.h"
#include "rpc/messages.h"
#include "rpc/strict.h"

static ow_status expect_count(size_t given, size_t asked, ow_error *error)
{
    if (given == asked)
        return OW_OK;
    return OW_FAIL(error, OW_IO, "the server gave %zu answers, and not %zu", given, asked);
}

static ow_status unpack_route(const Octway__V1__Route *message, ow_route *route, ow_error *error)
{
    *route =
        (ow_route){.outcome = (ow_outcome)message->outcome,
                   .algorithm = (ow_algorithm)message->algorithm,
                   .has_path = message->path,
                   .truncated = message->truncated,
                   .goal_index = message->goal_index,
                   .cost = message->cost,
                   .path = message->path ? ow_unpack_path(message->path) : (ow_path){.steps = 0},
                   .paces = (const ow_pace *)message->paces,
                   .pace_count = message->n_paces / 2};
    return ow_path_check(&route->path, error);
}

static ow_status unpack_routes(const Octway__V1__FindReply *reply, ow_route *routes, size_t count,
                               ow_error *error)
{
    OW_TRY(expect_count(reply->n_routes, count, error));
    for (size_t i = 0; i < count; i++)
        OW_TRY(unpack_route(reply->routes[i], &routes[i], error));
    return OW_OK;
}

static ow_status unpack_itinerary(ow_arena *arena, const Octway__V1__TravelReply *reply,
                                  ow_itinerary *itinerary, ow_error *error)
{
    ow_stage *stages = ow_arena_array(arena, reply->n_stages, sizeof *stages);
    ow_link *links = ow_arena_array(arena, reply->n_stages, sizeof *links);
    if (!stages || !links)
        return OW_FAIL_MEMORY(error);
    for (size_t i = 0; i < reply->n_stages; i++) {
        const Octway__V1__Stage *stage = reply->stages[i];
        if (!stage->route || !stage->link != (i + 1 == reply->n_stages))
            return OW_FAIL(error, OW_IO, "the server's stage %zu has no route, or a link amiss", i);
        stages[i] = (ow_stage){stage->map, stage->map_hash, .link = stage->link ? &links[i] : NULL};
        if (stage->link)
            links[i] = ow_unpack_link(stage->link);
        OW_TRY(unpack_route(stage->route, &stages[i].route, error));
    }
    *itinerary = (ow_itinerary){(ow_outcome)reply->outcome, stages, reply->n_stages, reply->cost};
    return OW_OK;
}

static ow_status unpack_courses(ow_arena *arena, const Octway__V1__PlanReply *reply,
                                ow_course *courses, size_t count, ow_error *error)
{
    OW_TRY(expect_count(reply->n_courses, count, error));
    for (size_t i = 0; i < count; i++) {
        const Octway__V1__Timeline *timeline = reply->courses[i]->timeline;
        size_t walk_count = timeline ? timeline->n_walks : 0;
        ow_walk *walks = ow_arena_array(arena, walk_count, sizeof *walks);
        if (!walks)
            return OW_FAIL_MEMORY(error);
        for (size_t j = 0; j < walk_count; j++) {
            walks[j] = ow_unpack_walk(timeline->walks[j]);
            OW_TRY(ow_walk_check(&walks[j], error));
        }
        courses[i] = (ow_course){(ow_ending)reply->courses[i]->ending, {walks, walk_count}};
    }
    return OW_OK;
}

static ow_status unpack_verdicts(const Octway__V1__CheckReply *reply, ow_verdict *verdicts,
                                 size_t count, ow_error *error)
{
    OW_TRY(expect_count(reply->n_verdicts, count, error));
    for (size_t i = 0; i < count; i++) {
        const Octway__V1__Verdict *verdict = reply->verdicts[i];
        verdicts[i] = (ow_verdict){(ow_fault)verdict->fault,        verdict->steps,
                                   ow_unpack_cell(verdict->last),   verdict->cost,
                                   (const ow_pace *)verdict->paces, verdict->n_paces / 2};
    }
    return OW_OK;
}

static ow_status unpack_range(const Octway__V1__ReachReply *reply, ow_range *range, ow_error *error)
{
    *range = (ow_range){(ow_outcome)reply->outcome, (const ow_cell *)reply->cells, reply->costs,
                        reply->n_costs, reply->directions.len ? reply->directions.data : NULL};
    if (range->directions)
        OW_TRY(expect_count(reply->directions.len, reply->n_costs, error));
    return expect_count(reply->n_cells, 2 * reply->n_costs, error);
}

static ow_status unpack_visible(const Octway__V1__SightReply *reply, bool *visible, size_t count,
                                ow_error *error)
{
    OW_TRY(expect_count(reply->n_visible, count, error));
    for (size_t i = 0; i < count; i++)
        visible[i] = reply->visible[i];
    return OW_OK;
}

static ow_status unpack_seen(const Octway__V1__ViewReply *reply, ow_seen *seen, ow_error *error)
{
    if (reply->x < 0 || reply->y < 0 || (int64_t)reply->x + reply->width > OW_MAX_SIDE ||
        (int64_t)reply->y + reply->height > OW_MAX_SIDE ||
        reply->seen.len < ((uint64_t)reply->width * reply->height + 7) / 8)
        return OW_FAIL(error, OW_IO,
                       "the server's view is on no map, or lacks a bit for each cell");
    *seen = (ow_seen){reply->x, reply->y, reply->width, reply->height, reply->seen.data};
    return OW_OK;
}

static ow_status unpack_picks(ow_arena *arena, const Octway__V1__PickReply *reply, ow_picks *picks,
                              ow_error *error)
{
    ow_cell *cells = ow_arena_array(arena, reply->n_cells, sizeof *cells);
    ow_route *routes = ow_arena_array(arena, reply->n_routes, sizeof *routes);
    if (!cells || !routes)
        return OW_FAIL_MEMORY(error);
    for (size_t i = 0; i < reply->n_cells; i++)
        cells[i] = ow_unpack_cell(reply->cells[i]);
    for (size_t i = 0; i < reply->n_routes; i++)
        OW_TRY(unpack_route(reply->routes[i], &routes[i], error));
    *picks = (ow_picks){(ow_outcome)reply->outcome, cells, reply->n_cells,
                        reply->n_routes ? routes : NULL};
    return reply->n_routes ? expect_count(reply->n_routes, reply->n_cells, error) : OW_OK;
}

static ow_status unpack_map_info(ow_arena *arena, const Octway__V1__MapInfo *info,
                                 ow_served_map *map, ow_error *error)
{
    if (!info)
        return OW_FAIL(error, OW_IO, "the server's reply holds no map");
    *map = (ow_served_map){
        info->name,
        info->hash,
        {.width = info->width,
         .height = info->height,
         .tiles = ow_unpack_tiles(arena, info->tiles, info->n_tiles),
         .tile_count = info->n_tiles,
         .geometry = {info->tile_width, info->tile_height, info->origin_x, info->origin_y,
                      info->y_up ? OW_Y_UP : OW_Y_DOWN, info->isometric, (ow_grid)info->grid}},
        info->revision};
    return map->data.tiles ? OW_OK : OW_FAIL_MEMORY(error);
}

static ow_area unpack_area(ow_arena *arena, const Octway__V1__Area *area)
{
    ow_property *properties = ow_arena_array(arena, area->n_properties, sizeof *properties);
    for (size_t i = 0; properties && i < area->n_properties; i++)
        properties[i] = (ow_property){area->properties[i]->name, area->properties[i]->value};
    return (ow_area){area->name,  area->kind,   area->x,    area->y,
                     area->width, area->height, properties, area->n_properties};
}

static ow_status unpack_map(ow_arena *arena, const Octway__V1__GetMapReply *reply,
                            ow_served_map *map, ow_error *error)
{
    OW_TRY(unpack_map_info(arena, reply->data ? reply->info : NULL, map, error));
    ow_map_data *data = &map->data;
    ow_geometry geometry = data->geometry;
    OW_TRY(ow_unpack_map_data(arena, reply->data, data, error));
    data->geometry = geometry;
    ow_area *areas = ow_arena_array(arena, reply->n_areas, sizeof *areas);
    ow_link *links = ow_arena_array(arena, reply->n_links, sizeof *links);
    if (!areas || !links)
        return OW_FAIL_MEMORY(error);
    for (data->areas = areas; data->area_count < reply->n_areas; data->area_count++)
        *areas++ = unpack_area(arena, reply->areas[data->area_count]);
    for (map->links = links; map->link_count < reply->n_links; map->link_count++)
        *links++ = ow_unpack_link(reply->links[map->link_count]);
    return arena->failed ? OW_FAIL_MEMORY(error) : OW_OK;
}

static ow_status unpack_info(ow_arena *arena, const Octway__V1__InfoReply *info,
                             ow_client_reply *reply, ow_error *error)
{
    ow_served_map *maps = ow_arena_array(arena, info->n_maps, sizeof *maps);
    ow_served_limit *limits = ow_arena_array(arena, info->n_limits, sizeof *limits);
    if (!maps || !limits)
        return OW_FAIL_MEMORY(error);
    for (size_t i = 0; i < info->n_maps; i++)
        OW_TRY(unpack_map_info(arena, info->maps[i], &maps[i], error));
    for (size_t i = 0; i < info->n_limits; i++)
        limits[i] = (ow_served_limit){info->limits[i]->name, info->limits[i]->value};
    reply->maps = maps;
    reply->count = info->n_maps;
    reply->version = info->version;
    reply->revision = info->revision;
    reply->limits = limits;
    reply->limit_count = info->n_limits;
    return OW_OK;
}

/* Points a list of the reply, and `items`, at room for its count. Or returns from the caller. */
#define TAKE(list)                                                                      \
    do {                                                                                \
        reply->list = items = ow_arena_array(arena, reply->count, sizeof *reply->list); \
        if (!items)                                                                     \
            return OW_FAIL_MEMORY(error);                                               \
    } while (0)

static ow_status unpack_page(ow_arena *arena, const Octway__V1__EventPage *page,
                             ow_client_reply *reply, ow_error *error)
{
    ow_walk_event *items = NULL;
    reply->count = page->n_events;
    reply->cursor = page->cursor;
    reply->now = page->now;
    reply->ticks_per_second = page->ticks_per_second;
    reply->more = page->more;
    TAKE(events);
    for (size_t i = 0; i < page->n_events; i++)
        OW_TRY(ow_unpack_event(page->events[i], &items[i], error));
    return OW_OK;
}

static ow_status unpack_matches(ow_arena *arena, const Octway__V1__MatchList *list,
                                ow_client_reply *reply, ow_error *error)
{
    ow_recorded_match *items = NULL;
    reply->count = list->n_matches;
    reply->more = list->more;
    TAKE(matches);
    for (size_t i = 0; i < list->n_matches; i++) {
        const Octway__V1__MatchInfo *m = list->matches[i];
        items[i] = (ow_recorded_match){m->name,      m->events,           m->first_time,
                                       m->last_time, m->ticks_per_second, m->recorded_at};
    }
    return OW_OK;
}

ow_status ow_unpack_result(ow_arena *arena, const Octway__V1__Response *response,
                           ow_client_reply *reply, ow_error *error)
{
    void *items = NULL;
    switch (response->result_case) {
    case OCTWAY__V1__RESPONSE__RESULT_FIND:
        TAKE(routes);
        return unpack_routes(response->find, items, reply->count, error);
    case OCTWAY__V1__RESPONSE__RESULT_CHECK:
        TAKE(verdicts);
        return unpack_verdicts(response->check, items, reply->count, error);
    case OCTWAY__V1__RESPONSE__RESULT_SIGHT:
        TAKE(visible);
        return unpack_visible(response->sight, items, reply->count, error);
    case OCTWAY__V1__RESPONSE__RESULT_REACH:
        return unpack_range(response->reach, &reply->range, error);
    case OCTWAY__V1__RESPONSE__RESULT_TRAVEL:
        return unpack_itinerary(arena, response->travel, &reply->itinerary, error);
    case OCTWAY__V1__RESPONSE__RESULT_PLAN:
        TAKE(courses);
        return unpack_courses(arena, response->plan, items, reply->count, error);
    case OCTWAY__V1__RESPONSE__RESULT_GET_MAP:
        reply->count = 1;
        TAKE(maps);
        return unpack_map(arena, response->get_map, items, error);
    case OCTWAY__V1__RESPONSE__RESULT_PUT_MAP:
        reply->count = 1;
        TAKE(maps);
        return unpack_map_info(arena, response->put_map, items, error);
    case OCTWAY__V1__RESPONSE__RESULT_INFO:
        return unpack_info(arena, response->info, reply, error);
    case OCTWAY__V1__RESPONSE__RESULT_SNAPSHOT:
    case OCTWAY__V1__RESPONSE__RESULT_WATCH:
        return unpack_page(arena, response->watch, reply, error);
    case OCTWAY__V1__RESPONSE__RESULT_LIST_MATCHES:
        return unpack_matches(arena, response->list_matches, reply, error);
    case OCTWAY__V1__RESPONSE__RESULT_VIEW:
        return unpack_seen(response->view, &reply->seen, error);
    case OCTWAY__V1__RESPONSE__RESULT_PICK:
        return unpack_picks(arena, response->pick, &reply->picks, error);
    default:
        return OW_OK;
    }
}

ow_status ow_unpack_reply(const uint8_t *frame, size_t size, ow_expected expected, ow_arena *arena,
                          ow_client_reply *reply, ow_error *error)
{
    const Octway__V1__Response *response = ow_unpack_response(frame, size, arena);
    if (!response && arena->failed && !arena->capped)
        return OW_FAIL_MEMORY(error);
    ow_error fault;
    if (response && ow_check_strictly(response->base.descriptor, frame, size, &fault) != OW_OK)
        return OW_FAIL(error, OW_IO, "the server's reply: %s", fault.message);
    if (response && response->result_case == OCTWAY__V1__RESPONSE__RESULT_ERROR)
        return ow_unpack_error(response->error, error);
    if (!response || response->result_case != expected.operation)
        return OW_FAIL(error, OW_IO, "the server's reply does not fit the request");
    *reply =
        (ow_client_reply){.message = "", .map_hash = response->map_hash, .count = expected.count};
    return ow_unpack_result(arena, response, reply, error);
}
