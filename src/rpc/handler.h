/* The interface between the network layer, which knows no operation, and the service, which knows
 * no socket. */
#pragma once

#include "base/buffer.h"

#include <octway/status.h>

#include <assert.h>
#include <stdatomic.h>

/* Lets a request wait without holding a worker. The handler gives the waiter to whatever the
 * request waits for, and returns OW_WAITING. That calls `wake` exactly once, from any thread, and
 * the handler then gets the same request again. */
typedef struct ow_waiter {
    void (*wake)(struct ow_waiter *waiter);
    bool settled; /* the wait itself decided the answer, which is this status and message */
    ow_status status;
    ow_buffer message;
} ow_waiter;

static inline void ow_waiter_settle(ow_waiter *waiter, const ow_error *result)
{
    assert(!waiter->settled);
    waiter->settled = true;
    waiter->status = result->status;
    if (result->status != OW_OK)
        ow_buffer_print(&waiter->message, "%s", result->message);
    waiter->wake(waiter);
}

/* What a handler asks of the worker that runs it. */
typedef struct ow_worker {
    /* Reports work, in nodes, that has been done or is about to be. False: the worker is needed for
     * shorter requests, so return OW_DEFERRED, and this one will be started again. */
    bool (*keep)(struct ow_worker *worker, uint64_t nodes);
    /* Makes room for a reply before it is written. If that fails, call `keep` and try again. */
    bool (*reserve_reply)(struct ow_worker *worker, size_t bytes);
} ow_worker;

enum {
    /* A request that has done this much work, some tens of milliseconds of it, is a long one. */
    OW_LONG_NODES = 512 * 1024,
    /* Copying or unpacking this many bytes takes about as long as one node. */
    OW_BYTES_PER_NODE = 32,
    /* A reply up to this size needs no room made for it. */
    OW_SMALL_REPLY_BYTES = 1024,
};

/* One request, as a handler is given it. */
typedef struct ow_call {
    const uint8_t *frame; /* without its length */
    size_t size;
    uint64_t received_ns;
    /* On the event loop: the nodes that may be searched, which the handler lowers by those that it
     * did search. NULL on a worker, where there is no such bound. */
    uint64_t *loop_budget;
    const atomic_bool *abandoned; /* on a worker: turns true when the answer is no longer awaited */
    ow_waiter *waiter;            /* on a worker */
    ow_worker *worker;            /* NULL on the loop, and where there is no pool */
    unsigned reply_copies;        /* the caller will need this many times the reply's size again */
    /* In place of `frame`, from a caller that has it unpacked. `size` is then what it packs to. */
    const struct Octway__V1__Request *request;
} ow_call;

typedef enum ow_handled {
    OW_ANSWERED,
    OW_DEFERRED,     /* nothing was written, and a worker must start on it afresh */
    OW_WAITING,      /* only on a worker: nothing was written, and the waiter will be woken */
    OW_BROKEN_FRAME, /* an error was written, and the connection must close */
} ow_handled;

typedef struct ow_handler {
    void *context;

    /* The scratch of one thread. NULL if memory ran out. */
    void *(*create_scratch)(void *context);
    void (*destroy_scratch)(void *scratch);

    /* Appends one frame to `out`. The bytes must not depend on which thread is asking. */
    ow_handled (*answer)(void *scratch, const ow_call *call, ow_buffer *out);

    /* How long a request may take. This and `refuse` run on the loop, and so must be quick whatever
     * the frame holds. */
    uint64_t (*timeout_ms)(void *context, const uint8_t *frame, size_t size);

    /* Appends an error in reply to a frame, of which only the start need be given. With no frame,
     * the error is about the connection. */
    void (*refuse)(void *context, const uint8_t *frame, size_t size, const ow_error *why,
                   ow_buffer *out);
} ow_handler;
