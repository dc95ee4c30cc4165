/* Tasks, from the thread that posts them to the loop, and back when they are done. */
#include "net/task.h"

#include "base/error.h"
#include "platform/clock.h"

#include <assert.h>

void ow_task_queue_init(ow_task_queue *task_queue)
{
    *task_queue = (ow_task_queue){.lock = PTHREAD_MUTEX_INITIALIZER};
    ow_list_init(&task_queue->posted);
    ow_list_init(&task_queue->running);
}

void ow_task_post(ow_task_queue *task_queue, ow_task *task)
{
    ow_error why = {OW_OK};
    ow_job_queue_init(&task->queue);
    pthread_mutex_lock(&task_queue->lock);
    if (task_queue->wakeup) {
        ow_list_append(&task_queue->posted, &task->link);
        uv_async_send(task_queue->wakeup);
    } else if (task_queue->closed) {
        ow_refuse_draining(&why);
    } else {
        ow_error_set(&why, OW_OVERLOADED, "the server is still loading its maps");
    }
    pthread_mutex_unlock(&task_queue->lock);
    if (why.status != OW_OK)
        task->done(task, &why);
}

/* The tasks of one turn share a connection's budget. False if a worker must do it. */
static bool run_on_loop(ow_task *task, const ow_jobs *jobs, ow_on_loop *loop, ow_loop_work *spent)
{
    uint64_t budget = ow_on_loop_budget(loop, spent, task->size);
    if (!budget || jobs->draining || ow_quota_is_low(&jobs->memory->replies))
        return false;
    ow_call call = {.received_ns = ow_now_ns(), .loop_budget = &budget};
    ow_handled handled = task->run(task, loop->handler, loop->scratch, &call);
    ow_on_loop_charge(loop, spent, budget, handled);
    return handled != OW_DEFERRED;
}

static void submit_task(ow_task_queue *task_queue, ow_jobs *jobs, ow_task *task)
{
    ow_job *job = NULL;
    ow_error why;
    if (ow_job_create(jobs, &task->queue, 0, &job, &why) != OW_OK) {
        task->done(task, &why);
        return;
    }
    job->task = task;
    ow_list_append(&task_queue->running, &task->link);
    ow_job_submit(jobs, job, ow_now_ns(), task->timeout_ms);
}

void ow_tasks_take(ow_task_queue *task_queue, uv_async_t *wakeup, ow_jobs *jobs, ow_on_loop *loop)
{
    OW_LIST(posted);
    pthread_mutex_lock(&task_queue->lock);
    ow_list_take_all(&posted, &task_queue->posted);
    task_queue->wakeup = wakeup;
    task_queue->closed = !wakeup;
    pthread_mutex_unlock(&task_queue->lock);
    ow_loop_work spent = {0};
    for (ow_list *link; (link = ow_list_shift(&posted));) {
        ow_task *task = OW_ITEM(link, ow_task, link);
        if (run_on_loop(task, jobs, loop, &spent))
            task->done(task, NULL);
        else
            submit_task(task_queue, jobs, task);
    }
}

void ow_task_deliver(ow_jobs *jobs, ow_job *job)
{
    ow_task *task = job->task;
    ow_error why;
    bool ran = ow_job_explain(job, &why) == OW_OK;
    ow_list_remove(&task->link);
    assert(jobs->count > 0);
    jobs->count--;
    ow_job_destroy(jobs, job);
    task->done(task, ran ? NULL : &why);
}
