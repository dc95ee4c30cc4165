/* The worker pool. One lock guards all its lists, and a job is in at most one of them:
 *
 *                        +--- gave way
 *                        v      |
 *     submit --> its queue --> a worker --> done --> collect
 *                  ^    |         |          ^
 *                  |    +---------|----------+  expired, shed or abandoned
 *                  +- suspended <-+             until its waiter is woken
 */
#include "net/pool.h"

#include "base/error.h"
#include "net/scheduler.h"
#include "net/task.h"
#include "platform/clock.h"

#include <assert.h>
#include <stdlib.h>

enum {
    /* Waking the loop costs as much as a short search, so a busy worker lets replies gather. */
    GATHER_NS = 200 * 1000,
    /* Looking for expired jobs visits all that wait, so it is not done more often than this. */
    EXPIRY_NS = 5 * 1000 * 1000,
    /* With more jobs than this for each worker, the pool is overloaded, and is not merely held up
     * by one slow search. */
    OVERLOAD_JOBS = 32,
    /* What a job in the spare slot may do before it has to give way: a few milliseconds of work. */
    TRIAL_NODES = 32 * 1024,
    /* One connection's replies may take this part of replies_bytes. */
    REPLY_SHARES = 4,
};

typedef struct worker {
    ow_worker for_handler;
    ow_pool *pool;
    uv_thread_t thread;
    void *scratch;
    ow_running running;
    uint64_t nodes; /* that its job has reported */
    bool must_give_way;
} worker;

struct ow_pool {
    const ow_handler *handler;
    const ow_jobs *jobs;
    uv_async_t *wake;

    pthread_mutex_t lock; /* guards what follows, and every queue */
    pthread_cond_t work_arrived;
    ow_scheduler scheduler;
    ow_list done; /* jobs for the loop to collect */
    uint64_t oldest_done_ns, next_expiry_ns;
    size_t suspended_count;
    bool stopping;

    unsigned worker_count;
    worker workers[]; /* one for each slot, the spare too */
};

static void unlock_and_wake_workers(ow_pool *pool, size_t jobs)
{
    pthread_mutex_unlock(&pool->lock);
    for (size_t i = 0; i < OW_MIN(jobs, pool->worker_count); i++)
        pthread_cond_signal(&pool->work_arrived);
}

static bool keep(ow_worker *for_handler, uint64_t nodes)
{
    worker *self = OW_ITEM(for_handler, worker, for_handler);
    ow_pool *pool = self->pool;
    ow_running *running = &self->running;
    self->nodes += nodes;
    bool becomes_long = !running->is_long && self->nodes >= OW_LONG_NODES;
    bool trial_is_over = running->in_spare_slot && self->nodes >= TRIAL_NODES;
    if (!becomes_long && !trial_is_over)
        return !self->must_give_way;

    pthread_mutex_lock(&pool->lock);
    if (becomes_long)
        ow_scheduler_mark_long(&pool->scheduler, running);
    bool promoted = trial_is_over && ow_scheduler_promote(&pool->scheduler, running);
    /* The spare slot is no place for long work that will not report again until it is done. */
    if (running->in_spare_slot)
        self->must_give_way |=
            nodes >= OW_LONG_NODES || ow_scheduler_wants_spare(&pool->scheduler, running);
    unlock_and_wake_workers(pool, becomes_long || promoted);
    return !self->must_give_way;
}

/* A connection that has its share gives the worker up, since only its own client can make room. */
static bool reserve_reply(ow_worker *for_handler, size_t bytes)
{
    worker *self = OW_ITEM(for_handler, worker, for_handler);
    const ow_jobs *jobs = self->pool->jobs;
    ow_job *job = self->running.job;
    size_t before = job->reply_held;
    pthread_mutex_lock(&self->pool->lock);
    size_t others = job->queue->reply_bytes - before;
    self->must_give_way |= others >= ow_jobs_backlog(jobs) &&
                           others + bytes > jobs->limits->replies_bytes / REPLY_SHARES;
    bool reserved =
        !self->must_give_way && ow_memory_take_reply(jobs->memory, &job->reply_held, bytes);
    job->queue->reply_bytes += job->reply_held - before;
    pthread_mutex_unlock(&self->pool->lock);
    return reserved;
}

/* Adds a job to those that are done. True if the loop should be woken now to collect them. */
static bool finish_job(ow_pool *pool, ow_job *job, uint64_t now_ns)
{
    if (ow_list_is_alone(&pool->done))
        pool->oldest_done_ns = now_ns;
    ow_list_append(&pool->done, &job->link);
    return ow_list_is_alone(&job->queue->in_line) ||
           job->queue->reply_bytes >= ow_jobs_backlog(pool->jobs) ||
           now_ns >= pool->oldest_done_ns + GATHER_NS;
}

/* Adds a job to its queue. True if a worker could take it now. */
static bool queue_job(ow_pool *pool, ow_job *job, ow_job_history history)
{
    if (job->queue->abandoned) {
        ow_list_append(&pool->done, &job->link);
        return false;
    }
    ow_scheduler_add(&pool->scheduler, job, history);
    pool->next_expiry_ns = OW_MIN(pool->next_expiry_ns, job->shed_ns);
    return ow_scheduler_has_slot(&pool->scheduler, job->queue);
}

/* A job can be woken before its worker has suspended it, so whichever of the two happens second
 * queues it again. It no longer expires: a Record that has been committed must be answered. */
static void requeue_if_ready(ow_pool *pool, ow_job *job)
{
    if (!job->suspended || !job->woken)
        return;
    job->suspended = job->woken = false;
    assert(pool->suspended_count > 0);
    pool->suspended_count--;
    job->handled = OW_DEFERRED;
    job->deadline_ns = job->shed_ns = UINT64_MAX;
    if (queue_job(pool, job, OW_UNTRIED))
        pthread_cond_signal(&pool->work_arrived);
}

static void wake_job(ow_waiter *waiter)
{
    ow_job *job = OW_ITEM(waiter, ow_job, waiter);
    ow_pool *pool = job->pool;
    pthread_mutex_lock(&pool->lock);
    job->woken = true;
    requeue_if_ready(pool, job);
    pthread_mutex_unlock(&pool->lock);
}

static void run_job(worker *self)
{
    const ow_handler *handler = self->pool->handler;
    ow_job *job = self->running.job;
    ow_call call = {.frame = job->frame,
                    .size = job->size,
                    .received_ns = job->received_ns,
                    .abandoned = &job->queue->abandoned,
                    .waiter = &job->waiter,
                    .worker = &self->for_handler};
    self->nodes = 0;
    self->must_give_way = false;
    job->handled = job->task ? job->task->run(job->task, handler, self->scratch, &call)
                             : handler->answer(self->scratch, &call, &job->reply);
    ow_jobs_hold_reply(self->pool->jobs, job->queue, &job->reply_held, job->reply.count);
}

/* Sends a job on its way after it has run. True if the loop should be woken. */
static bool pass_on(ow_pool *pool, const ow_running *ran, uint64_t now_ns)
{
    ow_job *job = ran->job;
    if (job->handled == OW_DEFERRED) {
        queue_job(pool, job, ran->is_long ? OW_KNOWN_LONG : OW_TRIED);
        return false;
    }
    if (job->handled != OW_WAITING)
        return finish_job(pool, job, now_ns);
    assert(!job->suspended);
    job->suspended = true;
    pool->suspended_count++;
    requeue_if_ready(pool, job);
    return false;
}

/* A worker. It wakes the loop only after releasing the lock, which the loop will want at once. */
static void work(void *argument)
{
    worker *self = argument;
    ow_pool *pool = self->pool;
    bool wake_loop = false;
    pthread_mutex_lock(&pool->lock);
    while (!pool->stopping) {
        self->running = ow_scheduler_start(&pool->scheduler);
        ow_job *job = self->running.job;
        if (!job && !wake_loop) {
            pthread_cond_wait(&pool->work_arrived, &pool->lock);
            continue;
        }
        pthread_mutex_unlock(&pool->lock);
        if (wake_loop)
            uv_async_send(pool->wake);
        if (job)
            run_job(self);
        uint64_t now_ns = ow_now_ns();
        pthread_mutex_lock(&pool->lock);
        if (job)
            ow_scheduler_end(&pool->scheduler, &self->running);
        wake_loop = job && pass_on(pool, &self->running, now_ns);
    }
    pthread_mutex_unlock(&pool->lock);
}

void ow_pool_submit(ow_pool *pool, ow_list *jobs)
{
    size_t ready = 0;
    pthread_mutex_lock(&pool->lock);
    for (ow_list *link; (link = ow_list_shift(jobs));) {
        ow_job *job = OW_ITEM(link, ow_job, link);
        job->pool = pool;
        job->waiter.wake = wake_job;
        ready += queue_job(pool, job, OW_UNTRIED);
    }
    unlock_and_wake_workers(pool, OW_MIN(ready, pool->scheduler.slots));
}

void ow_pool_collect(ow_pool *pool, uint64_t now_ns, ow_list *jobs)
{
    pthread_mutex_lock(&pool->lock);
    if (now_ns >= pool->next_expiry_ns) {
        size_t most = pool->suspended_count + (size_t)OVERLOAD_JOBS * pool->scheduler.slots;
        uint64_t due_ns =
            ow_scheduler_expire(&pool->scheduler, now_ns, pool->jobs->count > most, &pool->done);
        pool->next_expiry_ns = OW_MAX(due_ns, now_ns + EXPIRY_NS);
    }
    ow_list_take_all(jobs, &pool->done);
    pthread_mutex_unlock(&pool->lock);
}

void ow_pool_resume(ow_pool *pool, ow_job_queue *queue)
{
    if (!queue->paused || queue->reply_bytes >= ow_jobs_backlog(pool->jobs))
        return;
    pthread_mutex_lock(&pool->lock);
    ow_scheduler_resume(&pool->scheduler, queue);
    pool->next_expiry_ns = 0;
    unlock_and_wake_workers(pool, pool->scheduler.slots_per_queue);
}

void ow_pool_abandon(ow_pool *pool, ow_job_queue *queue)
{
    pthread_mutex_lock(&pool->lock);
    queue->abandoned = true;
    ow_scheduler_remove_all(queue, &pool->done);
    pthread_mutex_unlock(&pool->lock);
}

static ow_status start_worker(ow_pool *pool, ow_error *error)
{
    worker *added = &pool->workers[pool->worker_count];
    *added = (worker){.for_handler = {keep, reserve_reply},
                      .pool = pool,
                      .scratch = pool->handler->create_scratch(pool->handler->context)};
    if (!added->scratch)
        return OW_FAIL_MEMORY(error);
    int failure = uv_thread_create(&added->thread, work, added);
    if (failure) {
        pool->handler->destroy_scratch(added->scratch);
        return OW_FAIL(error, OW_IO, "cannot start a worker: %s", uv_strerror(failure));
    }
    pool->worker_count++;
    return OW_OK;
}

ow_status ow_pool_create(const ow_handler *handler, const ow_jobs *jobs, unsigned workers,
                         uv_async_t *wake, ow_pool **pool, ow_error *error)
{
    unsigned threads = workers + 1;
    ow_pool *made = malloc(sizeof *made + threads * sizeof(worker));
    if (!made)
        return OW_FAIL_MEMORY(error);
    *made = (ow_pool){handler, jobs, wake, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};
    ow_scheduler_init(&made->scheduler, jobs, workers);
    ow_list_init(&made->done);

    ow_status status = OW_OK;
    while (status == OW_OK && made->worker_count < threads)
        status = start_worker(made, error);
    if (status == OW_OK)
        *pool = made;
    else
        ow_pool_destroy(made);
    return status;
}

void ow_pool_destroy(ow_pool *pool)
{
    if (!pool)
        return;
    pthread_mutex_lock(&pool->lock);
    assert(ow_list_is_alone(&pool->scheduler.line) && ow_list_is_alone(&pool->done) &&
           !pool->suspended_count);
    pool->stopping = true;
    unlock_and_wake_workers(pool, pool->worker_count);
    for (unsigned i = 0; i < pool->worker_count; i++) {
        uv_thread_join(&pool->workers[i].thread);
        pool->handler->destroy_scratch(pool->workers[i].scratch);
    }
    free(pool);
}
