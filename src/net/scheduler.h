/* Which job runs next. It has no threads and no lock: the pool calls it under its own.
 *
 * Each connection has a queue of jobs, and the queues are served in turn. There is a slot for each
 * worker, and one queue never has them all. There is also one spare slot, for when only long jobs
 * are in the way. A job gives that up to an untried job after a short trial, and to a tried one
 * once it has proved long. So however many long jobs there are, a short one waits only for trials.
 */
#pragma once

#include "net/job.h"

typedef struct ow_scheduler {
    const ow_jobs *jobs;
    unsigned slots, slots_per_queue;
    ow_list line;                   /* the queues with jobs waiting, in the order of their turns */
    unsigned running, running_long; /* here and in a queue, the spare slot is not counted */
    bool spare_taken;
} ow_scheduler;

/* A job while it runs. */
typedef struct ow_running {
    ow_job *job; /* NULL: there is none */
    bool in_spare_slot, is_long;
} ow_running;

void ow_scheduler_init(ow_scheduler *scheduler, const ow_jobs *jobs, unsigned slots);

void ow_scheduler_add(ow_scheduler *scheduler, ow_job *job, ow_job_history history);

/* Puts a queue back in line after a pause. */
void ow_scheduler_resume(ow_scheduler *scheduler, ow_job_queue *queue);

/* Whether a job of this queue could start now. */
bool ow_scheduler_has_slot(const ow_scheduler *scheduler, const ow_job_queue *queue);

/* Starts the next job, if one may start, and sends its queue to the back of the line. */
ow_running ow_scheduler_start(ow_scheduler *scheduler);
void ow_scheduler_mark_long(ow_scheduler *scheduler, ow_running *running);
void ow_scheduler_end(ow_scheduler *scheduler, const ow_running *running);

/* Moves a job from the spare slot to a usual one, if there is one for it. */
bool ow_scheduler_promote(ow_scheduler *scheduler, ow_running *running);

/* Whether the job in the spare slot should give it up to one that has no other to hope for. */
bool ow_scheduler_wants_spare(const ow_scheduler *scheduler, const ow_running *holder);

/* Moves to `removed` the waiting jobs whose time is up, and if `overloaded` those that are to be
 * shed. Returns when that is next due. */
uint64_t ow_scheduler_expire(ow_scheduler *scheduler, uint64_t now_ns, bool overloaded,
                             ow_list *removed);
void ow_scheduler_remove_all(ow_job_queue *queue, ow_list *removed);
