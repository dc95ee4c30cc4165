/* A task is work for a server's pool that comes from another thread, such as an HTTP request. It
 * waits its turn, and counts toward the limits, as a connection's request would. */
#pragma once

#include "net/job.h"
#include "net/on_loop.h"

#include <pthread.h>
#include <uv.h>

typedef struct ow_task {
    uint64_t timeout_ms; /* how long it may wait for a worker */
    size_t size;         /* of its request. A small one is tried on the loop first */
    /* Does the work, as a handler would. The call has no frame. */
    ow_handled (*run)(struct ow_task *task, const ow_handler *handler, void *scratch,
                      const ow_call *call);
    /* Called once for each post, on any thread. `refusal` is NULL if the task ran. */
    void (*done)(struct ow_task *task, const ow_error *refusal);

    ow_list link; /* these two are the server's */
    ow_job_queue queue;
} ow_task;

/* Carries tasks to the server's loop. It exists before the server starts and after it stops, and
 * then refuses them. */
typedef struct ow_task_queue {
    pthread_mutex_t lock;
    ow_list posted;     /* not yet taken by the loop */
    uv_async_t *wakeup; /* NULL while there is no server */
    bool closed;
    ow_list running; /* taken and not yet done. Only the loop's thread uses this list */
} ow_task_queue;

void ow_task_queue_init(ow_task_queue *task_queue);

/* From any thread. */
void ow_task_post(ow_task_queue *task_queue, ow_task *task);

/* From the thread that posted it: the task's answer is no longer wanted. It will still be done. */
static inline void ow_task_abandon(ow_task *task)
{
    task->queue.abandoned = true;
}

/* On the loop: does each posted task, or makes a job of it. Later posts signal `wakeup`, and NULL
 * closes the queue. */
void ow_tasks_take(ow_task_queue *task_queue, uv_async_t *wakeup, ow_jobs *jobs, ow_on_loop *loop);

/* On the loop: ends the task of a job that is back from the pool, and destroys the job. */
void ow_task_deliver(ow_jobs *jobs, ow_job *job);
