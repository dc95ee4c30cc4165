#include "service/scratch.h"

#include "platform/allocator.h"

enum {
    /* So much is each thread's to keep, and counts toward no limit. */
    KEPT_BYTES = 4 * 1024 * 1024,
    /* Faulting a scratch in again costs little if it is this seldom. */
    LIFE_MS = 5000,
    SWEEP_MS = 1000,
};

static bool is_old(const ow_scratch *scratch, uint64_t now_ns)
{
    return scratch->held && now_ns >= scratch->held_since_ns + LIFE_MS * OW_NS_PER_MS;
}

/* Frees the idle scratch that would be old at this time. The owner's lock must be held. */
static void free_idle(ow_scratches *scratches, const ow_scratch *own, uint64_t at_ns)
{
    OW_LIST_EACH (link, &scratches->all) {
        ow_scratch *scratch = OW_ITEM(link, ow_scratch, link);
        if (scratch == own || pthread_mutex_trylock(&scratch->in_use))
            continue;
        /* It is freed outside its lock, so that its thread need not wait. */
        ow_scratch taken = {scratch->role, scratches};
        if (is_old(scratch, at_ns)) {
            taken.of_role = scratch->of_role;
            taken.held = scratch->held;
            scratch->of_role = NULL;
            scratch->held = 0;
        }
        pthread_mutex_unlock(&scratch->in_use);
        ow_scratch_drop(&taken);
    }
}

static void *sweep_until_stopped(void *context)
{
    ow_scratches *scratches = context;
    pthread_mutex_lock(&scratches->thread.lock);
    for (unsigned sweeps = 1; !scratches->thread.stopping; sweeps++) {
        ow_thread_sleep(&scratches->thread, ow_now_ns() + SWEEP_MS * OW_NS_PER_MS);
        free_idle(scratches, NULL, ow_now_ns());
        if (sweeps % (LIFE_MS / SWEEP_MS) == 0)
            ow_return_free_memory();
    }
    pthread_mutex_unlock(&scratches->thread.lock);
    return NULL;
}

ow_status ow_scratches_start(ow_scratches *scratches, ow_quota *quota, ow_error *error)
{
    *scratches = (ow_scratches){quota};
    ow_list_init(&scratches->all);
    return ow_thread_start(&scratches->thread, sweep_until_stopped, scratches,
                           "the thread that frees scratch", error);
}

void ow_scratches_stop(ow_scratches *scratches)
{
    ow_thread_stop(&scratches->thread);
}

void ow_scratch_init(ow_scratch *scratch, const ow_role *role, ow_scratches *owner)
{
    *scratch = (ow_scratch){role, owner, .in_use = PTHREAD_MUTEX_INITIALIZER};
    if (!owner)
        return;
    pthread_mutex_lock(&owner->thread.lock);
    ow_list_append(&owner->all, &scratch->link);
    pthread_mutex_unlock(&owner->thread.lock);
}

void ow_scratch_free(ow_scratch *scratch)
{
    if (scratch->owner) {
        pthread_mutex_lock(&scratch->owner->thread.lock);
        ow_list_remove(&scratch->link);
        pthread_mutex_unlock(&scratch->owner->thread.lock);
    }
    ow_scratch_drop(scratch);
    ow_arena_free(&scratch->arena);
}

void ow_scratch_drop(ow_scratch *scratch)
{
    if (scratch->of_role)
        scratch->role->destroy_scratch(scratch->of_role);
    scratch->of_role = NULL;
    if (scratch->owner)
        ow_quota_set(scratch->owner->quota, &scratch->held, 0);
}

void *ow_scratch_of_role(ow_scratch *scratch)
{
    scratch->is_fresh = !scratch->of_role;
    if (scratch->is_fresh)
        scratch->of_role = scratch->role->create_scratch();
    return scratch->of_role;
}

size_t ow_scratch_bytes(const ow_scratch *scratch)
{
    bool grows = scratch->of_role && scratch->role->scratch_bytes;
    return grows ? scratch->role->scratch_bytes(scratch->of_role) : 0;
}

static bool take(ow_scratch *scratch, size_t bytes)
{
    if (!scratch->owner || bytes <= KEPT_BYTES)
        return true;
    if (!scratch->held)
        scratch->held_since_ns = ow_now_ns();
    return ow_quota_take(scratch->owner->quota, &scratch->held, bytes, 0);
}

bool ow_scratch_reserve(ow_scratch *scratch, size_t bytes)
{
    if (take(scratch, bytes))
        return true;
    pthread_mutex_lock(&scratch->owner->thread.lock);
    free_idle(scratch->owner, scratch, UINT64_MAX);
    pthread_mutex_unlock(&scratch->owner->thread.lock);
    return take(scratch, bytes);
}

void ow_scratch_begin(ow_scratch *scratch)
{
    pthread_mutex_lock(&scratch->in_use);
}

/* A short request never asks whether it may go on, so what it has added is only counted here. */
void ow_scratch_end(ow_scratch *scratch, bool on_loop, uint64_t now_ns)
{
    size_t bytes = ow_scratch_bytes(scratch);
    if (!take(scratch, bytes) || (!on_loop && is_old(scratch, now_ns)))
        ow_scratch_drop(scratch);
    else if (scratch->held)
        ow_quota_set(scratch->owner->quota, &scratch->held, bytes > KEPT_BYTES ? bytes : 0);
    pthread_mutex_unlock(&scratch->in_use);
    ow_arena_reset(&scratch->arena);
}
