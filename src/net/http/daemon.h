/* The HTTP server's state, for the files of this folder. It belongs to the HTTP thread, except
 * where a comment says otherwise. */
#pragma once

#include "net/http/http.h"
#include "platform/thread.h"

#include <microhttpd.h>

struct ow_http {
    ow_http_options options;
    const ow_limits *limits;
    ow_server_metrics *metrics;
    ow_memory *memory;
    ow_address_text address;
    bool local_only; /* it is on loopback, and has no token */

    struct MHD_Daemon *daemon;
    ow_thread thread; /* its lock guards `returned` */
    int wakeup;       /* an eventfd, which any thread writes to end a poll */

    ow_list returned; /* requests that are back from the pool */

    ow_list receiving; /* peers whose request is not yet whole, oldest first */
    ow_list requests;  /* all that have their headers, and have not ended */
    size_t peer_count;
    size_t posted_count; /* requests that were posted as tasks, and have not been resumed */

    uint64_t next_sweep_ns;
    unsigned reply_refusals; /* those that a sweep has acted on */
};

enum {
    /* Past http_connections, these few can still reach the probes, or be told why not. */
    OW_HTTP_SPARE_CONNECTIONS = 32,
};

static inline int ow_http_socket_of(struct MHD_Connection *connection)
{
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
}

/* What a connection is waiting to receive. */
typedef enum ow_expecting {
    OW_NOTHING,
    OW_A_REQUEST,       /* within frame_ms, or it is refused */
    OW_MAYBE_A_REQUEST, /* within frame_ms, or the connection is closed with no reply */
} ow_expecting;

/* deadline.c. The first function restarts a connection's deadline, and the next two are
 * libmicrohttpd's callbacks. */
void ow_http_await_request(ow_http *http, struct MHD_Connection *connection,
                           ow_expecting expecting);
void ow_http_on_connection(void *context, struct MHD_Connection *connection, void **state,
                           enum MHD_ConnectionNotificationCode event);
void *ow_http_on_request_line(void *http, const char *target, struct MHD_Connection *connection);
/* Whether the request's target has %00 in it, where libmicrohttpd would cut a name short. */
bool ow_http_target_has_nul(struct MHD_Connection *connection);
/* Closes the connections whose deadline has passed, and returns the milliseconds to the next. */
uint64_t ow_http_close_late(ow_http *http);

enum {
    /* In place of an HTTP status: the request has been neither refused nor answered. */
    OW_HTTP_UNDECIDED = 0,
};

/* guard.c. Finds the endpoint of a request and checks that it may be served. Returns
 * OW_HTTP_UNDECIDED, or the status to refuse it with. */
unsigned ow_http_admit(const ow_http *http, struct MHD_Connection *connection, const char *method,
                       const char *path, ow_http_request *request, ow_arena *arena, ow_error *why);
unsigned ow_http_status_of(ow_status status);

/* stalls.c. Returns the milliseconds until it is next due. */
uint64_t ow_http_sweep(ow_http *http);

/* request.c: libmicrohttpd's callbacks. */
enum MHD_Result ow_http_request_advance(void *context, struct MHD_Connection *connection,
                                        const char *path, const char *method, const char *version,
                                        const char *upload, size_t *upload_size, void **state);
void ow_http_request_end(void *context, struct MHD_Connection *connection, void **state,
                         enum MHD_RequestTerminationCode how);

/* work.c. Has libmicrohttpd go on with the requests that are back from the pool. */
void ow_http_resume_returned(ow_http *http);
