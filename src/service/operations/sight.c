/* Sight: which of some cells can be seen from another. */
#include "service/operations/operations.h"

ow_status ow_answer_sight(ow_exchange *exchange, const Octway__V1__Sight *request)
{
    ow_sight sight = {.target_count = request->n_targets, .tile_count = request->n_tiles};
    OW_TRY(ow_read_known(exchange, &request->base));
    OW_TRY(ow_read_cell(exchange, request->eye, &sight.eye));
    OW_TRY(
        ow_read_cells(exchange, "targets", request->targets, request->n_targets, &sight.targets));
    OW_TRY(ow_read_tiles(exchange, request->tiles, request->n_tiles, &sight.tiles));
    OW_TRY(ow_read_world(exchange, request->world, NULL, &sight.world));

    bool *visible = NULL;
    OW_TAKE(exchange, visible, sight.target_count);
    OW_TRY(ow_finish_search(exchange, ow_search_sight(exchange->scratch, &sight, &exchange->budget,
                                                      visible, exchange->error)));
    Octway__V1__SightReply reply = OCTWAY__V1__SIGHT_REPLY__INIT;
    OW_TAKE(exchange, reply.visible, sight.target_count);
    for (; reply.n_visible < sight.target_count; reply.n_visible++)
        reply.visible[reply.n_visible] = visible[reply.n_visible];
    return ow_reply(exchange, &reply);
}
