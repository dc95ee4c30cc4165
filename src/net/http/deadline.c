/* Gives each HTTP connection frame_ms to send a whole request. libmicrohttpd's own timeout starts
 * again with each byte, so a client that trickles would keep its connection for ever. */
#include "net/http/daemon.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct peer {
    ow_list link;
    int socket;
    uint64_t deadline_ns;
    bool idle; /* it has been answered, and has begun no other request */
    bool target_has_nul;
} peer;

static peer *peer_of(struct MHD_Connection *connection)
{
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
}

static void close_peer(peer *p)
{
    shutdown(p->socket, SHUT_RDWR);
    ow_list_remove(&p->link);
}

/* Connections that send nothing must not use up the spare ones, so the one that has kept us waiting
 * longest makes room. */
static void keep_room_for_probes(ow_http *http)
{
    if (http->peer_count > http->limits->http_connections + OW_HTTP_SPARE_CONNECTIONS / 2 &&
        !ow_list_is_alone(&http->receiving))
        close_peer(OW_ITEM(http->receiving.next, peer, link));
}

void ow_http_await_request(ow_http *http, struct MHD_Connection *connection, ow_expecting expecting)
{
    peer *p = peer_of(connection);
    if (!p)
        return;
    ow_list_remove(&p->link);
    p->deadline_ns = ow_now_ns() + http->limits->frame_ms * OW_NS_PER_MS;
    p->idle = expecting == OW_MAYBE_A_REQUEST;
    if (expecting != OW_NOTHING)
        ow_list_append(&http->receiving, &p->link);
}

void ow_http_on_connection(void *context, struct MHD_Connection *connection, void **state,
                           enum MHD_ConnectionNotificationCode event)
{
    ow_http *http = context;
    peer *p = *state;
    if (event == MHD_CONNECTION_NOTIFY_CLOSED) {
        assert(http->peer_count > 0);
        ow_counter_set(&http->metrics->http_connections, --http->peer_count);
        if (p)
            ow_list_remove(&p->link);
        free(p);
        return;
    }
    ow_counter_set(&http->metrics->http_connections, ++http->peer_count);
    keep_room_for_probes(http);
    int socket = ow_http_socket_of(connection);
    *state = p = calloc(1, sizeof *p);
    if (!p) {
        shutdown(socket, SHUT_RDWR);
        return;
    }
    p->socket = socket;
    ow_list_init(&p->link);
    ow_http_await_request(http, connection, OW_A_REQUEST);
}

/* The time that a connection was idle is not held against its next request. */
void *ow_http_on_request_line(void *http, const char *target, struct MHD_Connection *connection)
{
    peer *p = peer_of(connection);
    if (p)
        p->target_has_nul = strstr(target, "%00");
    ow_http_await_request(http, connection, OW_A_REQUEST);
    return NULL;
}

bool ow_http_target_has_nul(struct MHD_Connection *connection)
{
    const peer *p = peer_of(connection);
    return p && p->target_has_nul;
}

/* libmicrohttpd cannot reply to half a request, so this goes straight to the socket. */
static void refuse_late(ow_http *http, peer *p)
{
    ow_error why;
    ow_buffer body = {0}, reply = {0};
    ow_error_set(&why, OW_DEADLINE, "a request took longer than the limit frame_ms (%" PRIu64 ")",
                 http->limits->frame_ms);
    http->options.write_error(&body, &why);
    ow_buffer_print(&reply,
                    "HTTP/1.1 408 Request Timeout\r\nConnection: close\r\n"
                    "Content-Type: application/json\r\nContent-Length: %zu\r\n\r\n",
                    body.count);
    ow_buffer_append(&reply, body.items, body.count);
    if (!reply.failed && !body.failed)
        send(p->socket, reply.items, reply.count, MSG_NOSIGNAL | MSG_DONTWAIT);
    ow_counter_add(&http->metrics->http_responses[MHD_HTTP_REQUEST_TIMEOUT], 1);
    ow_buffer_free(&body);
    ow_buffer_free(&reply);
}

uint64_t ow_http_close_late(ow_http *http)
{
    uint64_t now_ns = ow_now_ns();
    OW_LIST_EACH (link, &http->receiving) {
        peer *p = OW_ITEM(link, peer, link);
        if (p->deadline_ns > now_ns)
            return (p->deadline_ns - now_ns) / OW_NS_PER_MS + 1;
        if (!p->idle)
            refuse_late(http, p);
        close_peer(p);
    }
    return UINT64_MAX;
}
