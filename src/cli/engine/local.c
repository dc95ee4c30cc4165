/* Calling the service's handler directly, with no socket and no worker. */
#include "cli/engine/local.h"

#include "base/error.h"
#include "platform/clock.h"
#include "service/service.h"

#include <stdlib.h>

struct local_service {
    ow_limits limits;
    ow_service service;
    ow_handler handler;
    void *scratch;
    ow_arena reply_arena;
    ow_client_reply reply;
};

ow_status local_service_create(ow_catalog *catalog, local_service **local, ow_error *error)
{
    local_service *made = *local = calloc(1, sizeof *made);
    if (!made)
        return OW_FAIL_MEMORY(error);
    made->limits = ow_default_limits();
    made->limits.timeout_ms = OW_DAY_MS;
    made->service.limits = &made->limits;
    made->service.role = &ow_path_role;
    made->service.catalog = catalog;
    made->handler = ow_service_handler(&made->service);
    made->scratch = made->handler.create_scratch(&made->service);
    return made->scratch ? OW_OK : OW_FAIL_MEMORY(error);
}

void local_service_destroy(local_service *local)
{
    if (!local)
        return;
    if (local->scratch)
        local->handler.destroy_scratch(local->scratch);
    ow_arena_free(&local->reply_arena);
    free(local);
}

ow_status local_service_ask(local_service *local, Octway__V1__Request *request,
                            const ow_client_reply **reply, ow_error *error)
{
    const atomic_bool abandoned = false;
    ow_call call = {.received_ns = ow_now_ns(), .abandoned = &abandoned};
    ow_buffer frame = {0};
    request->id = 1;
    *reply = &local->reply;
    ow_status status =
        ow_ask_handler(&local->handler, local->scratch, call, request, &frame, error);
    if (status == OW_OK)
        status = ow_unpack_reply(frame.items, frame.count, ow_expected_of(request),
                                 &local->reply_arena, &local->reply, error);
    ow_buffer_free(&frame);
    return status;
}
