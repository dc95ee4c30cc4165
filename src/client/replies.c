#include "base/error.h"
#include "client/messages.h"

static ow_status expect_count(size_t given, size_t asked, ow_error *error)
{
    if (given == asked)
        return OW_OK;
    return OW_FAIL(error, OW_IO, "the server gave %zu answers, and not %zu", given, asked);
}

ow_status ow_unpack_routes(const Octway__V1__FindReply *reply, ow_route *routes, size_t count,
                           ow_error *error)
{
    OW_TRY(expect_count(reply->n_routes, count, error));
    for (size_t i = 0; i < count; i++) {
        const Octway__V1__Route *route = reply->routes[i];
        routes[i] =
            (ow_route){.outcome = (ow_outcome)route->outcome,
                       .algorithm = (ow_algorithm)route->algorithm,
                       .has_path = route->path,
                       .truncated = route->truncated,
                       .goal_index = route->goal_index,
                       .cost = route->cost,
                       .path = route->path ? ow_unpack_path(route->path) : (ow_path){.steps = 0}};
        OW_TRY(ow_path_check(&routes[i].path, error));
    }
    return OW_OK;
}

ow_status ow_unpack_verdicts(const Octway__V1__CheckReply *reply, ow_verdict *verdicts,
                             size_t count, ow_error *error)
{
    OW_TRY(expect_count(reply->n_verdicts, count, error));
    for (size_t i = 0; i < count; i++) {
        const Octway__V1__Verdict *verdict = reply->verdicts[i];
        verdicts[i] = (ow_verdict){(ow_fault)verdict->fault, verdict->steps,
                                   ow_unpack_cell(verdict->last), verdict->cost};
    }
    return OW_OK;
}

ow_status ow_unpack_range(const Octway__V1__ReachReply *reply, ow_range *range, ow_error *error)
{
    OW_TRY(expect_count(reply->n_cells, 2 * reply->n_costs, error));
    *range = (ow_range){(ow_outcome)reply->outcome, (const ow_cell *)reply->cells, reply->costs,
                        reply->n_costs};
    return OW_OK;
}

ow_status ow_unpack_visible(const Octway__V1__SightReply *reply, bool *visible, size_t count,
                            ow_error *error)
{
    OW_TRY(expect_count(reply->n_visible, count, error));
    for (size_t i = 0; i < count; i++)
        visible[i] = reply->visible[i];
    return OW_OK;
}

ow_status ow_unpack_map(ow_arena *arena, const Octway__V1__GetMapReply *reply, ow_map **map,
                        ow_error *error)
{
    const Octway__V1__MapInfo *info = reply->info;
    if (!info || !reply->data)
        return OW_FAIL(error, OW_IO, "the server's reply holds no map");
    ow_map_data data;
    OW_TRY(ow_unpack_map_data(arena, reply->data, &data, error));
    data.geometry = (ow_geometry){info->tile_width,
                                  info->tile_height,
                                  info->origin_x,
                                  info->origin_y,
                                  info->y_up ? OW_Y_UP : OW_Y_DOWN,
                                  info->isometric};
    ow_area *areas = ow_arena_array(arena, reply->n_areas, sizeof *areas);
    if (!areas)
        return OW_FAIL_MEMORY(error);
    for (data.areas = areas; data.area_count < reply->n_areas; data.area_count++) {
        const Octway__V1__Area *area = reply->areas[data.area_count];
        *areas++ = (ow_area){area->name, area->kind, area->x, area->y, area->width, area->height};
    }
    return ow_map_create(&data, map, error);
}
