/* An HTTP request from its headers to the end of its reply. request.c receives it, work.c has it
 * served, and response.c sends the reply. While it is posted as a task, it belongs to the thread
 * that runs that. */
#pragma once

#include "net/http/daemon.h"
#include "net/pace.h"

typedef struct ow_pending {
    ow_http_request request; /* what its endpoint sees */
    ow_http *http;
    struct MHD_Connection *connection;
    ow_arena arena;
    ow_task task;
    ow_list link;                 /* in the server's `returned` */
    size_t body_held, reply_held; /* of their quotas */
    size_t streamed;              /* the bytes of `out` that a stream has sent */
    unsigned status;              /* OW_HTTP_UNDECIDED until the reply is known */
    ow_error why;

    /* These are always the HTTP thread's. */
    ow_list among_all;
    bool posted, has_hung_up;
    ow_peer_pace sends, reads;
} ow_pending;

static inline void ow_pending_count_reply(ow_pending *pending)
{
    ow_quota_set(&pending->http->memory->replies, &pending->reply_held, pending->request.out.count);
}

static inline void ow_pending_drop_body(ow_pending *pending)
{
    ow_buffer_free(&pending->request.body);
    ow_quota_set(&pending->http->memory->queued, &pending->body_held, 0);
}

/* work.c. Runs the endpoint on this thread, or has the server's loop or a worker run it. */
ow_handled ow_pending_serve(ow_pending *pending);
void ow_pending_post(ow_pending *pending);

/* response.c. Queues the reply, once its status is known. */
enum MHD_Result ow_pending_respond(ow_pending *pending);
