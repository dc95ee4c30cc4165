/* The memory that threads answer with, within the limit scratch_bytes. A thread keeps its scratch
 * from one request to the next, which makes short ones quick. But one that has grown large is freed
 * after a few seconds, and sooner if it is idle and another thread needs the room. */
#pragma once

#include "base/arena.h"
#include "base/list.h"
#include "platform/thread.h"
#include "rpc/memory.h"
#include "service/role.h"

/* All the threads' scratch, and a thread that frees what is old. */
typedef struct ow_scratches {
    ow_quota *quota;
    ow_thread thread; /* its lock guards `all` */
    ow_list all;
} ow_scratches;

/* Stop them either way. All zero may be stopped too. */
ow_status ow_scratches_start(ow_scratches *scratches, ow_quota *quota, ow_error *error);
void ow_scratches_stop(ow_scratches *scratches);

/* One thread's. */
typedef struct ow_scratch {
    const ow_role *role;
    ow_scratches *owner; /* NULL: it has no bound */
    ow_list link;
    ow_arena arena;

    pthread_mutex_t in_use; /* guards what follows, and is held for the whole of a request */
    void *of_role;          /* may be NULL between requests */
    bool is_fresh;          /* no earlier request has used `of_role` */
    size_t held;            /* of the quota */
    uint64_t held_since_ns;
} ow_scratch;

void ow_scratch_init(ow_scratch *scratch, const ow_role *role, ow_scratches *owner);
void ow_scratch_free(ow_scratch *scratch);

/* These go round each request. Freeing takes time, so on the loop it is left to other threads. */
void ow_scratch_begin(ow_scratch *scratch);
void ow_scratch_end(ow_scratch *scratch, bool on_loop, uint64_t now_ns);

/* The role's scratch, which is made if need be. NULL if memory ran out. */
void *ow_scratch_of_role(ow_scratch *scratch);

size_t ow_scratch_bytes(const ow_scratch *scratch);

/* On a worker: makes sure of so many bytes in all, by freeing idle threads' scratch if need be. */
bool ow_scratch_reserve(ow_scratch *scratch, size_t bytes);

/* Frees the role's scratch, and gives back all that is reserved. */
void ow_scratch_drop(ow_scratch *scratch);
