/* Receiving an HTTP request: its headers, its body, and its end. */
#include "base/number.h"
#include "net/http/pending.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    /* Closing on unread input can lose the refusal, so a refused body up to this is read first. */
    MOST_DISCARDED_BYTES = 64 * 1024 * 1024,
};

static void refuse_body(ow_pending *pending)
{
    ow_error_set(&pending->why, OW_TOO_LARGE,
                 "the body is past the limit small_frame_bytes (%" PRIu64 ")",
                 pending->http->limits->small_frame_bytes);
    pending->status = MHD_HTTP_CONTENT_TOO_LARGE;
}

static void take_body(ow_pending *pending, const char *bytes, size_t size)
{
    const ow_limits *limits = pending->http->limits;
    ow_buffer *body = &pending->request.body;
    ow_quota *quota = &pending->http->memory->queued;
    if (pending->status != OW_HTTP_UNDECIDED || pending->request.endpoint->kind != OW_WORK)
        return;
    if (size > limits->small_frame_bytes - body->count)
        refuse_body(pending);
    else if (!ow_quota_take(quota, &pending->body_held, body->count + size, 0))
        pending->status = ow_http_status_of(ow_refuse_quota(quota, &pending->why));
    if (pending->status != OW_HTTP_UNDECIDED)
        ow_pending_drop_body(pending);
    else
        ow_buffer_append(body, bytes, size);
}

static enum MHD_Result take_headers(ow_pending *pending, const char *method, const char *path)
{
    pending->status = ow_http_admit(pending->http, pending->connection, method, path,
                                    &pending->request, &pending->arena, &pending->why);
    const char *declared =
        MHD_lookup_connection_value(pending->connection, MHD_HEADER_KIND, "Content-Length");
    double length = 0;
    if (declared)
        ow_parse_number(declared, &length);
    if (pending->status == OW_HTTP_UNDECIDED &&
        length > (double)pending->http->limits->small_frame_bytes)
        refuse_body(pending);
    if (pending->status == OW_HTTP_UNDECIDED)
        return MHD_YES;
    /* It is refused: at once if the client awaits leave to send its body, or if that is huge. */
    bool waiting_to_send =
        MHD_lookup_connection_value(pending->connection, MHD_HEADER_KIND, "Expect");
    return waiting_to_send || length > MOST_DISCARDED_BYTES ? ow_pending_respond(pending) : MHD_YES;
}

/* libmicrohttpd calls this with the headers, with each piece of the body, at the end of the body,
 * and again when the request is resumed. */
enum MHD_Result ow_http_request_advance(void *context, struct MHD_Connection *connection,
                                        const char *path, const char *method, const char *version,
                                        const char *upload, size_t *upload_size, void **state)
{
    (void)version;
    ow_http *http = context;
    ow_pending *pending = *state;
    if (!pending) {
        *state = pending = malloc(sizeof *pending);
        if (!pending)
            return MHD_NO;
        *pending = (ow_pending){{.context = http->options.context}, http, connection};
        ow_list_append(&http->requests, &pending->among_all);
        return take_headers(pending, method, path);
    }
    if (*upload_size) {
        take_body(pending, upload, *upload_size);
        *upload_size = 0;
        return MHD_YES;
    }
    if (pending->status == OW_HTTP_UNDECIDED && pending->request.endpoint->kind >= OW_WORK) {
        ow_pending_post(pending);
        return MHD_YES;
    }
    if (pending->status == OW_HTTP_UNDECIDED)
        ow_pending_serve(pending);
    return ow_pending_respond(pending);
}

void ow_http_request_end(void *context, struct MHD_Connection *connection, void **state,
                         enum MHD_RequestTerminationCode how)
{
    ow_http *http = context;
    ow_pending *pending = *state;
    ow_http_await_request(http, connection,
                          how == MHD_REQUEST_TERMINATED_COMPLETED_OK ? OW_MAYBE_A_REQUEST
                                                                     : OW_NOTHING);
    if (!pending)
        return;
    ow_list_remove(&pending->among_all);
    ow_pending_drop_body(pending);
    ow_buffer_free(&pending->request.out);
    ow_pending_count_reply(pending);
    ow_arena_free(&pending->arena);
    free(pending->request.parameters.items);
    free(pending);
    *state = NULL;
}
