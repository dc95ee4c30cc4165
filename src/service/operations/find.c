/* Find. Its reply is written straight to the wire, because packing it through protobuf-c would
 * take longer than a short search. */
#include "path/wire.h"
#include "service/operations/operations.h"
#include "service/path_log/write.h"

#include <assert.h>
#include <string.h>

/* The fields of FindReply and Route. */
enum {
    REPLY_ROUTES = 1,
    ROUTE_OUTCOME = 1,
    ROUTE_PATH,
    ROUTE_COST,
    ROUTE_GOAL_INDEX,
    ROUTE_TRUNCATED,
    ROUTE_ALGORITHM,
    ROUTE_PACES,
};

typedef struct route_sizes {
    ow_path_sizes path;
    size_t paces, whole;
} route_sizes;

static route_sizes measure_route(const ow_route *route)
{
    route_sizes sizes = {.whole =
                             ow_number_size(ROUTE_OUTCOME, route->outcome) +
                             (route->cost != 0 ? ow_tag_size(ROUTE_COST) + sizeof route->cost : 0) +
                             ow_number_size(ROUTE_GOAL_INDEX, route->goal_index) +
                             ow_number_size(ROUTE_TRUNCATED, route->truncated) +
                             ow_number_size(ROUTE_ALGORITHM, route->algorithm)};
    if (route->has_path) {
        sizes.path = ow_path_measure(&route->path);
        sizes.whole += ow_nested_size(ROUTE_PATH, sizes.path.whole);
    }
    for (size_t i = 0; i < route->pace_count; i++)
        sizes.paces += ow_varint_size(route->paces[i].steps) + ow_varint_size(route->paces[i].cost);
    sizes.whole += sizes.paces ? ow_nested_size(ROUTE_PACES, sizes.paces) : 0;
    return sizes;
}

static uint8_t *put_double(uint8_t *at, unsigned field, double value)
{
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    at = ow_put_tag(at, field, OW_WIRE_FIXED64);
    for (size_t i = 0; i < sizeof bits; i++)
        at[i] = (uint8_t)(bits >> 8 * i);
    return at + sizeof bits;
}

static uint8_t *put_route(uint8_t *at, const ow_route *route, const route_sizes *sizes)
{
    at = ow_put_nested(at, REPLY_ROUTES, sizes->whole);
    at = ow_put_number(at, ROUTE_OUTCOME, route->outcome);
    if (route->has_path)
        at = ow_put_path(ow_put_nested(at, ROUTE_PATH, sizes->path.whole), &route->path,
                         &sizes->path);
    if (route->cost != 0)
        at = put_double(at, ROUTE_COST, route->cost);
    at = ow_put_number(at, ROUTE_GOAL_INDEX, route->goal_index);
    at = ow_put_number(at, ROUTE_TRUNCATED, route->truncated);
    at = ow_put_number(at, ROUTE_ALGORITHM, route->algorithm);
    if (sizes->paces)
        at = ow_put_nested(at, ROUTE_PACES, sizes->paces);
    for (size_t i = 0; i < route->pace_count; i++)
        at = ow_put_varint(ow_put_varint(at, route->paces[i].steps), route->paces[i].cost);
    return at;
}

static ow_status write_reply(ow_exchange *exchange, const ow_route *routes, size_t count)
{
    route_sizes *sizes = NULL;
    OW_TAKE(exchange, sizes, count);
    size_t reply_size = 0;
    for (size_t i = 0; i < count; i++) {
        sizes[i] = measure_route(&routes[i]);
        reply_size += ow_nested_size(REPLY_ROUTES, sizes[i].whole);
    }
    uint8_t *at = NULL;
    OW_TRY(ow_reply_room(exchange, reply_size, &at));
    for (size_t i = 0; i < count; i++)
        at = put_route(at, &routes[i], &sizes[i]);
    assert(at == exchange->out->items + exchange->out->count);
    return OW_OK;
}

static ow_status read_goals(ow_exchange *exchange, const Octway__V1__Find *request, ow_find *find)
{
    OW_WITHIN(exchange, "goals", request->n_goals, goals);
    ow_goal *goals = NULL;
    OW_TAKE(exchange, goals, request->n_goals);
    for (size_t i = 0; i < request->n_goals; i++)
        OW_TRY(ow_read_goal(exchange, "goals.range", request->goals[i], &goals[i]));
    find->goals = goals;
    find->goal_count = request->n_goals;
    return OW_OK;
}

static ow_status read_find(ow_exchange *exchange, const Octway__V1__Find *request, ow_find *find)
{
    OW_TRY(ow_read_known(exchange, &request->base));

    uint64_t most_nodes = exchange->limits->nodes;
    *find = (ow_find){
        .start_count = request->n_starts,
        .nearest = request->nearest,
        .flee = request->flee,
        .fewest_turns = request->fewest_turns,
        .has_max_cost = request->cost_limit_case == OCTWAY__V1__FIND__COST_LIMIT_MAX_COST,
        .max_cost = request->max_cost,
        .max_steps = request->max_steps,
        .paces = request->paces,
        .sight_tile_count = request->n_sight_tiles,
        .max_nodes = request->max_nodes ? OW_MIN(request->max_nodes, most_nodes) : most_nodes,
        .algorithm = (ow_algorithm)request->algorithm,
    };
    OW_TRY(ow_read_agent(exchange, request->agent, &find->agent));
    OW_TRY(ow_read_cells(exchange, "starts", request->starts, request->n_starts, &find->starts));
    OW_TRY(read_goals(exchange, request, find));
    OW_TRY(
        ow_read_tiles(exchange, request->sight_tiles, request->n_sight_tiles, &find->sight_tiles));
    return ow_read_world(exchange, request->world, &find->agent, &find->world);
}

ow_status ow_answer_find(ow_exchange *exchange, const Octway__V1__Find *request)
{
    ow_find find;
    OW_TRY(read_find(exchange, request, &find));
    ow_route *routes = NULL;
    OW_TAKE(exchange, routes, find.start_count);

    ow_search_prefer(exchange->scratch, exchange->service->algorithm);
    OW_TRY(ow_finish_search(exchange, ow_search_find(exchange->scratch, &find, &exchange->budget,
                                                     routes, exchange->error)));
    OW_TRY(write_reply(exchange, routes, find.start_count));
    for (size_t i = 0; i < find.start_count; i++) {
        /* In the metrics, the first route that was not found stands for them all. */
        if (!i || (exchange->outcome == OW_FOUND && routes[i].outcome != OW_FOUND)) {
            exchange->outcome = routes[i].outcome;
            exchange->algorithm = routes[i].algorithm;
        }
    }
    if (exchange->service->path_logging.on)
        ow_log_routes(exchange, request, &find, routes);
    return OW_OK;
}
