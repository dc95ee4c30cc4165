#include "net/scheduler.h"

void ow_scheduler_init(ow_scheduler *scheduler, const ow_jobs *jobs, unsigned slots)
{
    assert(slots > 0);
    *scheduler = (ow_scheduler){jobs, slots, OW_MAX(slots - 1, 1)};
    ow_list_init(&scheduler->line);
}

static bool has_waiting(const ow_job_queue *queue, ow_job_history history)
{
    return !ow_list_is_alone(&queue->waiting[history]);
}

/* The first history from this one on that has a job waiting, or OW_JOB_HISTORIES. */
static ow_job_history first_waiting(const ow_job_queue *queue, ow_job_history history)
{
    while (history < OW_JOB_HISTORIES && !has_waiting(queue, history))
        history++;
    return history;
}

/* Keeps a queue in line just while it has jobs waiting and is not paused. */
static void update_place(ow_scheduler *scheduler, ow_job_queue *queue)
{
    if (queue->paused || first_waiting(queue, OW_KNOWN_LONG) == OW_JOB_HISTORIES)
        ow_list_remove(&queue->in_line);
    else if (ow_list_is_alone(&queue->in_line))
        ow_list_append(&scheduler->line, &queue->in_line);
}

void ow_scheduler_add(ow_scheduler *scheduler, ow_job *job, ow_job_history history)
{
    ow_list_append(&job->queue->waiting[history], &job->link);
    update_place(scheduler, job->queue);
}

void ow_scheduler_resume(ow_scheduler *scheduler, ow_job_queue *queue)
{
    queue->paused = false;
    update_place(scheduler, queue);
}

/* The loop lowers `reply_bytes` and then looks at `paused`, with no lock. Doing the two the other
 * way round here means that one side always sees the other's change. */
static bool pause_if_unread(ow_scheduler *scheduler, ow_job_queue *queue)
{
    if (queue->reply_bytes < ow_jobs_backlog(scheduler->jobs))
        return false;
    queue->paused = true;
    queue->paused = queue->reply_bytes >= ow_jobs_backlog(scheduler->jobs);
    update_place(scheduler, queue);
    return queue->paused;
}

static bool has_usual_slot(const ow_scheduler *scheduler, const ow_job_queue *queue)
{
    return scheduler->running < scheduler->slots && queue->running < scheduler->slots_per_queue;
}

static bool is_full_of_short_jobs(const ow_scheduler *scheduler)
{
    return scheduler->running == scheduler->slots && scheduler->running_long < scheduler->slots;
}

/* Behind a short job it is better to wait, since a trial that fails is work lost. */
static bool wants_spare(const ow_scheduler *scheduler, const ow_job_queue *queue,
                        ow_job_history from)
{
    if (first_waiting(queue, from) == OW_JOB_HISTORIES || has_usual_slot(scheduler, queue))
        return false;
    return !is_full_of_short_jobs(scheduler) &&
           (queue->running < scheduler->slots_per_queue || queue->running_long == queue->running);
}

bool ow_scheduler_wants_spare(const ow_scheduler *scheduler, const ow_running *holder)
{
    OW_LIST_EACH (link, &scheduler->line) {
        if (wants_spare(scheduler, OW_ITEM(link, ow_job_queue, in_line),
                        holder->is_long ? OW_TRIED : OW_UNTRIED))
            return true;
    }
    return false;
}

bool ow_scheduler_has_slot(const ow_scheduler *scheduler, const ow_job_queue *queue)
{
    return !queue->paused && (has_usual_slot(scheduler, queue) ||
                              (!scheduler->spare_taken && wants_spare(scheduler, queue, OW_TRIED)));
}

/* Counts a job into its slot, or with -1 out of it. */
static void count(ow_scheduler *scheduler, const ow_running *running, int change)
{
    if (running->in_spare_slot) {
        scheduler->spare_taken = change > 0;
        return;
    }
    ow_job_queue *queue = running->job->queue;
    scheduler->running += (unsigned)change;
    queue->running += (unsigned)change;
    scheduler->running_long += (unsigned)(change * running->is_long);
    queue->running_long += (unsigned)(change * running->is_long);
    assert(scheduler->running <= scheduler->slots && queue->running_long <= queue->running);
}

ow_running ow_scheduler_start(ow_scheduler *scheduler)
{
    if (is_full_of_short_jobs(scheduler))
        return (ow_running){0};
    OW_LIST_EACH (link, &scheduler->line) {
        ow_job_queue *queue = OW_ITEM(link, ow_job_queue, in_line);
        if (!ow_scheduler_has_slot(scheduler, queue) || pause_if_unread(scheduler, queue))
            continue;
        bool spare = !has_usual_slot(scheduler, queue);
        ow_job_history next = first_waiting(queue, OW_KNOWN_LONG);
        if (spare)
            next = has_waiting(queue, OW_UNTRIED) ? OW_UNTRIED : OW_TRIED;
        ow_running running = {OW_ITEM(ow_list_shift(&queue->waiting[next]), ow_job, link), spare};
        count(scheduler, &running, +1);
        ow_list_remove(link);
        update_place(scheduler, queue);
        return running;
    }
    return (ow_running){0};
}

void ow_scheduler_mark_long(ow_scheduler *scheduler, ow_running *running)
{
    count(scheduler, running, -1);
    running->is_long = true;
    count(scheduler, running, +1);
}

bool ow_scheduler_promote(ow_scheduler *scheduler, ow_running *running)
{
    assert(running->in_spare_slot);
    if (!has_usual_slot(scheduler, running->job->queue))
        return false;
    count(scheduler, running, -1);
    running->in_spare_slot = false;
    count(scheduler, running, +1);
    return true;
}

void ow_scheduler_end(ow_scheduler *scheduler, const ow_running *running)
{
    count(scheduler, running, -1);
}

static uint64_t expire_list(ow_list *waiting, uint64_t now_ns, bool overloaded, ow_list *removed)
{
    uint64_t earliest_ns = UINT64_MAX;
    OW_LIST_EACH (link, waiting) {
        ow_job *job = OW_ITEM(link, ow_job, link);
        job->shed = overloaded && job->shed_ns <= now_ns && job->shed_ns < job->deadline_ns;
        if (!job->shed && job->deadline_ns > now_ns) {
            earliest_ns = OW_MIN(earliest_ns, job->shed_ns);
            continue;
        }
        ow_list_remove(link);
        ow_list_append(removed, link);
    }
    return earliest_ns;
}

uint64_t ow_scheduler_expire(ow_scheduler *scheduler, uint64_t now_ns, bool overloaded,
                             ow_list *removed)
{
    uint64_t earliest_ns = UINT64_MAX;
    OW_LIST_EACH (link, &scheduler->line) {
        ow_job_queue *queue = OW_ITEM(link, ow_job_queue, in_line);
        for (int history = 0; history < OW_JOB_HISTORIES; history++) {
            uint64_t due_ns = expire_list(&queue->waiting[history], now_ns, overloaded, removed);
            earliest_ns = OW_MIN(earliest_ns, due_ns);
        }
        update_place(scheduler, queue);
    }
    return earliest_ns;
}

void ow_scheduler_remove_all(ow_job_queue *queue, ow_list *removed)
{
    ow_list_remove(&queue->in_line);
    for (int history = 0; history < OW_JOB_HISTORIES; history++)
        ow_list_take_all(removed, &queue->waiting[history]);
}
