/* One TCP connection's state, and what is queued for it to send. It all belongs to the loop's
 * thread.
 *
 * Four files work on a connection, and each calls only those after it: stalls.c takes memory back
 * from slow peers, socket.c drives the socket and its timer, input.c turns the bytes into requests,
 * and connection.c queues replies. */
#pragma once

#include "monitor/metrics.h"
#include "net/access.h"
#include "net/on_loop.h"
#include "net/pace.h"
#include "net/pool.h"

/* A server's connections, and what they share. */
typedef struct ow_connection_set {
    const ow_limits *limits;
    const ow_handler *handler;
    const ow_access *access;
    ow_server_metrics *metrics;
    ow_jobs *jobs;
    ow_pool *pool;
    ow_on_loop *on_loop;

    ow_list all;
    ow_list changed; /* those to update before the next poll */
    size_t count, refused_count;
    uint8_t read_buffer[64 * 1024];
} ow_connection_set;

typedef enum ow_phase {
    OW_SERVING,
    OW_FINISHING, /* no more requests are taken, and those in flight are being answered */
    OW_LINGERING, /* our side is shut, and input is thrown away until the peer closes */
    OW_CLOSED,    /* freed once its handles and jobs are gone */
} ow_phase;

/* What a serving connection's timer is running for. */
typedef enum ow_timing {
    OW_TIMING_NOTHING,
    OW_TIMING_AUTH,  /* a client must show a token in time, whatever else it sends */
    OW_TIMING_FRAME, /* from a frame's first byte, since a trickle would keep an idle timer going */
    OW_TIMING_QUIET, /* while draining: a connection that stays quiet is closed */
} ow_timing;

typedef struct ow_connection {
    ow_connection_set *set;
    ow_list link, change; /* in the set's `all` and `changed` */
    ow_phase phase;
    bool refused;       /* it came past the limit, and is only here to be told so */
    bool authenticated; /* it has shown a token, or needs none */

    uv_tcp_t socket;
    uv_timer_t timer; /* for `timing`, or for lingering */
    ow_timing timing;
    bool progressed; /* a frame has been completed since the timer was set */
    uint64_t lingered_ms;
    uv_write_t write;
    uv_shutdown_t shutdown;
    int open_handles;
    bool reading;
    bool peer_finished; /* the peer has shut its side */

    ow_buffer input;   /* the start of a frame, or whole ones while reading is paused */
    size_t input_held; /* of the quota for small frames */
    ow_job *arriving;  /* a frame too large for the loop, which is received straight into its job */
    size_t to_skip;    /* the rest of a frame that was refused */
    bool stalled;      /* `input` may hold whole frames */

    ow_buffer output;      /* replies that have not been written */
    ow_list large_replies; /* and those that are too large to copy there */
    size_t large_bytes;
    ow_buffer sending;  /* replies that libuv is writing */
    size_t output_held; /* of the quota for replies */

    ow_peer_pace sends, reads; /* how the peer does */
    ow_job_queue queue;
    size_t job_count, job_bytes;
    ow_loop_work on_loop;
} ow_connection;

static inline size_t ow_connection_unsent(const ow_connection *connection)
{
    return connection->output.count + connection->large_bytes + connection->sending.count;
}

/* Counts the unsent replies toward the server's limit. Call it after they change. */
void ow_connection_count_unsent(ow_connection *connection);

/* Moves the next large reply into `output`, which must be empty. False if there is none. */
bool ow_connection_next_large_reply(ow_connection *connection);

/* Frees all the unsent replies. libuv must be done with them. */
void ow_connection_drop_unsent(ow_connection *connection);

/* Has the connection's socket updated before the loop next polls. */
void ow_connection_changed(ow_connection *connection);

/* Whether it has so much in flight, or unsent, that no more of its requests may be taken. */
bool ow_connection_is_full(const ow_connection *connection);

/* Queues an error in reply to a frame, of which only the start need be given. */
void ow_connection_refuse(ow_connection *connection, const uint8_t *frame, size_t size,
                          const ow_error *why);

/* Queues an error about the connection itself, if it is still serving. */
void ow_connection_notify(ow_connection *connection, const ow_error *notice);

/* Takes no more requests. The connection closes once those in flight are answered. */
void ow_connection_finish(ow_connection *connection);

/* Queues the reply of a job that is back from the pool, and destroys the job. */
void ow_connection_deliver(ow_job *job);
