/* Creating jobs within the limits, and giving them their deadlines. */
#include "net/job.h"

#include "base/error.h"
#include "platform/clock.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* No job is shed before it has waited this long. */
    LEAST_WAIT_MS = 1000,
    /* The size that a frame claims is not allocated beyond this until its bytes come. */
    FIRST_ROOM = 4096,
};

void ow_job_queue_init(ow_job_queue *queue)
{
    *queue = (ow_job_queue){0};
    ow_list_init(&queue->in_line);
    for (int history = 0; history < OW_JOB_HISTORIES; history++)
        ow_list_init(&queue->waiting[history]);
}

ow_quota *ow_jobs_frame_quota(const ow_jobs *jobs, size_t size)
{
    return size > jobs->limits->small_frame_bytes ? &jobs->memory->large_frames
                                                  : &jobs->memory->queued;
}

ow_status ow_job_create(ow_jobs *jobs, ow_job_queue *queue, size_t size, ow_job **job,
                        ow_error *error)
{
    const ow_quota *quota = ow_jobs_frame_quota(jobs, size);
    if (jobs->draining)
        return ow_refuse_draining(error);
    if (jobs->count >= jobs->limits->queued_requests) {
        jobs->memory->queued.refusals++;
        return ow_refuse_overload("queued_requests", jobs->limits->queued_requests, error);
    }
    if (size > quota->limit)
        return ow_refuse_quota(quota, error);
    size_t room = OW_MIN(size, FIRST_ROOM);
    *job = malloc(sizeof **job + room);
    if (!*job)
        return OW_FAIL_MEMORY(error);
    **job = (ow_job){.queue = queue, .handled = OW_DEFERRED, .size = size, .room = room};
    return OW_OK;
}

ow_status ow_job_append(ow_jobs *jobs, ow_job **job, const uint8_t *bytes, size_t size,
                        ow_error *error)
{
    size_t had = (*job)->have;
    assert(size <= (*job)->size - had);
    if (had + size > (*job)->room) {
        size_t room = OW_MIN(OW_MAX(had + size, 2 * had), (*job)->size);
        ow_job *grown = realloc(*job, sizeof *grown + room);
        if (!grown)
            return OW_FAIL_MEMORY(error);
        grown->room = room;
        *job = grown;
    }
    ow_quota *quota = ow_jobs_frame_quota(jobs, (*job)->size);
    if (!ow_quota_take(quota, &(*job)->have, had + size, 0))
        return ow_refuse_quota(quota, error);
    memcpy((*job)->frame + had, bytes, size);
    return OW_OK;
}

void ow_job_destroy(ow_jobs *jobs, ow_job *job)
{
    ow_quota_set(ow_jobs_frame_quota(jobs, job->size), &job->have, 0);
    ow_jobs_hold_reply(jobs, job->queue, &job->reply_held, 0);
    ow_buffer_free(&job->reply);
    ow_buffer_free(&job->waiter.message);
    free(job);
}

void ow_job_submit(ow_jobs *jobs, ow_job *job, uint64_t now_ns, uint64_t timeout_ms)
{
    job->received_ns = now_ns;
    job->deadline_ns = now_ns + timeout_ms * OW_NS_PER_MS;
    /* In a queue that never empties, jobs would begin just before their deadlines and none would
     * end. So they are shed with a fifth of their time left, for the client to use elsewhere. */
    uint64_t wait_ms = OW_MIN(OW_MAX(timeout_ms * 4 / 5, LEAST_WAIT_MS), timeout_ms);
    job->shed_ns = now_ns + wait_ms * OW_NS_PER_MS;
    ow_list_append(&jobs->new_jobs, &job->link);
    jobs->count++;
}

ow_status ow_job_explain(const ow_job *job, ow_error *error)
{
    assert(job->handled != OW_WAITING);
    if (job->reply.failed)
        return OW_FAIL_MEMORY(error);
    if (job->handled != OW_DEFERRED)
        return OW_OK;
    if (atomic_load(&job->queue->abandoned))
        return ow_refuse_draining(error);
    if (job->shed)
        return OW_FAIL(error, OW_OVERLOADED,
                       "the server has more to do than it can answer in time; try another replica");
    return OW_FAIL(error, OW_DEADLINE, "timeout_ms ran out while waiting for a worker");
}
