/* View: all that can be seen from a cell. */
#include "service/operations/operations.h"

ow_status ow_answer_view(ow_exchange *exchange, const Octway__V1__View *request)
{
    ow_view view = {.radius = request->radius,
                    .metric = (ow_metric)request->metric,
                    .tile_count = request->n_tiles};
    OW_TRY(ow_read_known(exchange, &request->base));
    OW_WITHIN(exchange, "radius", request->radius, range);
    OW_TRY(ow_read_cell(exchange, request->eye, &view.eye));
    OW_TRY(ow_read_tiles(exchange, request->tiles, request->n_tiles, &view.tiles));
    OW_TRY(ow_read_world(exchange, request->world, NULL, &view.world));

    ow_seen seen;
    OW_TRY(ow_finish_search(exchange, ow_search_view(exchange->scratch, &view, &exchange->budget,
                                                     &seen, exchange->error)));
    Octway__V1__ViewReply reply = OCTWAY__V1__VIEW_REPLY__INIT;
    reply.x = seen.x;
    reply.y = seen.y;
    reply.width = seen.width;
    reply.height = seen.height;
    reply.seen = (ProtobufCBinaryData){((size_t)seen.width * seen.height + 7) / 8,
                                       ow_for_packing(seen.bits)};
    return ow_reply(exchange, &reply);
}
