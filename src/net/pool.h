/* The worker threads, which run jobs in the order that scheduler.h gives. Only the loop's thread
 * calls these functions. */
#pragma once

#include "net/job.h"

#include <uv.h>

typedef struct ow_pool ow_pool;

/* `wake` is signalled when there are jobs to collect. */
ow_status ow_pool_create(const ow_handler *handler, const ow_jobs *jobs, unsigned workers,
                         uv_async_t *wake, ow_pool **pool, ow_error *error);

/* Every job must have been collected. */
void ow_pool_destroy(ow_pool *pool);

/* Moves each job of the list to its own queue. */
void ow_pool_submit(ow_pool *pool, ow_list *jobs);

/* Moves to `jobs` those that are done, and those that have waited too long. */
void ow_pool_collect(ow_pool *pool, uint64_t now_ns, ow_list *jobs);

/* A queue is paused while it has too many unsent replies. Call this whenever they become fewer. */
void ow_pool_resume(ow_pool *pool, ow_job_queue *queue);

/* Cancels a queue's jobs, and any that it is given later. They still have to be collected. */
void ow_pool_abandon(ow_pool *pool, ow_job_queue *queue);
