/* A job is a request on its way to a worker and back. The server's limits bound how many jobs there
 * may be, and how much memory they may hold. Only the loop's thread calls these functions, but for
 * the two about replies. */
#pragma once

#include "base/list.h"
#include "rpc/handler.h"
#include "rpc/memory.h"

enum {
    /* Each connection may hold this much, however short of memory the server is. */
    OW_CONNECTION_BYTES = 16 * 1024,
};

/* A queue has a list of waiting jobs for each of these, and the first holds the oldest. */
typedef enum ow_job_history {
    OW_KNOWN_LONG, /* a worker put it back when it had proved long */
    OW_TRIED,      /* or before that */
    OW_UNTRIED,
    OW_JOB_HISTORIES,
} ow_job_history;

/* The jobs of one connection, or of one task. The pool's lock guards all but the atomics. */
typedef struct ow_job_queue {
    ow_list in_line; /* its place among the queues that are waiting for a worker */
    ow_list waiting[OW_JOB_HISTORIES];
    unsigned running, running_long;
    atomic_size_t reply_bytes; /* of its replies, from when one is begun until it is sent */
    atomic_bool paused;        /* those were too many, so it has left the line */
    atomic_bool abandoned;     /* its replies are no longer wanted */
} ow_job_queue;

typedef struct ow_job {
    ow_list link;
    ow_job_queue *queue;
    struct ow_task *task; /* if set, this is run in place of a frame */
    uint64_t received_ns, deadline_ns;
    uint64_t shed_ns;   /* from then on, an overloaded pool returns the job unanswered */
    bool shed;          /* it did so */
    ow_handled handled; /* OW_DEFERRED until a worker has run it */
    ow_waiter waiter;
    struct ow_pool *pool;
    bool suspended; /* its handler returned OW_WAITING, and its worker has moved on */
    bool woken;     /* what it waited for has happened */
    ow_buffer reply;
    size_t reply_held; /* of the quota for replies */
    size_t size;       /* of the whole frame */
    size_t have, room; /* how much of it has come, and how much would fit */
    uint8_t frame[];
} ow_job;

/* A server's account of all its jobs. */
typedef struct ow_jobs {
    const ow_limits *limits;
    ow_memory *memory;
    ow_list new_jobs; /* submitted in this turn of the loop, and not yet given to the pool */
    size_t count;     /* submitted and not yet delivered */
    bool draining;    /* the server is stopping, so no job is created */
} ow_jobs;

void ow_job_queue_init(ow_job_queue *queue);

/* The unsent replies at which a connection's requests must wait. */
static inline uint64_t ow_jobs_backlog(const ow_jobs *jobs)
{
    uint64_t usual = jobs->limits->unsent_bytes;
    return ow_quota_is_low(&jobs->memory->replies) ? OW_MIN(usual, OW_CONNECTION_BYTES) : usual;
}

/* Changes what one of a queue's replies holds, whatever the limit. */
static inline void ow_jobs_hold_reply(const ow_jobs *jobs, ow_job_queue *queue, size_t *held,
                                      size_t bytes)
{
    if (bytes != *held)
        queue->reply_bytes += bytes - *held;
    ow_quota_set(&jobs->memory->replies, held, bytes);
}

/* The quota that a frame of this size counts toward. */
ow_quota *ow_jobs_frame_quota(const ow_jobs *jobs, size_t size);

/* Makes a job for a frame of `size` bytes, unless a limit forbids it. */
ow_status ow_job_create(ow_jobs *jobs, ow_job_queue *queue, size_t size, ow_job **job,
                        ow_error *error);

/* Adds to the frame, which counts toward the limits only as it comes. The job may move. */
ow_status ow_job_append(ow_jobs *jobs, ow_job **job, const uint8_t *bytes, size_t size,
                        ow_error *error);

void ow_job_submit(ow_jobs *jobs, ow_job *job, uint64_t now_ns, uint64_t timeout_ms);
void ow_job_destroy(ow_jobs *jobs, ow_job *job);

/* For a job that is back from the pool: OW_OK if it has a reply, or else why it has none. */
ow_status ow_job_explain(const ow_job *job, ow_error *error);
