#include "service/catalog/loader.h"

enum {
    MOST_THREADS = 64,
    SPARE_PLACE_MS = 1000,
};

void ow_loader_init(ow_loader *loader, const ow_source_options *options, size_t threads)
{
    assert(threads > 0);
    *loader =
        (ow_loader){options, OW_MIN(threads, MOST_THREADS), .lock = PTHREAD_MUTEX_INITIALIZER};
    ow_condition_init(&loader->wakeup);
    ow_list_init(&loader->waiting);
    ow_list_init(&loader->slow);
    ow_list_init(&loader->running);
    ow_list_init(&loader->ended);
}

static ow_load *load_at(ow_list *link)
{
    return OW_ITEM(link, ow_load, place);
}

void ow_loader_close(ow_loader *loader)
{
    OW_LIST_EACH (link, &loader->running)
        load_at(link)->cancelled = true;
    OW_LIST_EACH (link, &loader->running)
        ow_thread_stop(&load_at(link)->thread);
    pthread_cond_destroy(&loader->wakeup);
    pthread_mutex_destroy(&loader->lock);
}

void ow_loader_submit(ow_loader *loader, ow_load *load)
{
    /* An index goes first, since its maps are in memory already. */
    ow_list *waiting = &loader->waiting;
    ow_list *after = load->stage == OW_STAGE_INDEX ? waiting : waiting->previous;
    while (after != waiting && load_at(after)->size > load->size)
        after = after->previous;
    load->loader = loader;
    ow_list_append(after->next, &load->place);
}

void ow_loader_cancel(ow_loader *loader, ow_load *load)
{
    load->cancelled = true;
    if (load->running)
        return;
    ow_list_remove(&load->place);
    ow_list_append(&loader->ended, &load->place);
}

static bool must_stop(void *context)
{
    const ow_load *load = context;
    return load->cancelled || (load->give_up_ns && ow_now_ns() > load->give_up_ns);
}

static void *run(void *context)
{
    ow_load *load = context;
    if (load->stage == OW_STAGE_READ)
        ow_source_read(load->file, load->loader->options, &load->result);
    else
        ow_source_index(load->file, &(ow_budget){.interrupted = must_stop, .context = load},
                        &load->result);
    load->done = true;
    ow_loader_wake(load->loader);
    return NULL;
}

static bool counts_as_slow(const ow_load *load)
{
    return load->stage == OW_STAGE_INDEX && !load->give_up_ns;
}

static void start(ow_loader *loader, ow_load *load)
{
    bool limited = load->stage == OW_STAGE_INDEX && loader->slow_count == loader->threads;
    load->give_up_ns = limited ? ow_now_ns() + SPARE_PLACE_MS * OW_NS_PER_MS : 0;
    load->running = true;
    load->done = false;
    loader->running_count++;
    loader->slow_count += counts_as_slow(load);
    ow_list_append(&loader->running, &load->place);
    load->thread = (ow_thread){0};
    /* If no thread can be had, the owner loads it. */
    if (ow_thread_start(&load->thread, run, load, "a load", NULL) != OW_OK)
        run(load);
}

static void start_waiting(ow_loader *loader)
{
    while (loader->running_count < loader->threads + loader->has_spare_place) {
        ow_list *link = loader->slow_count < loader->threads ? ow_list_shift(&loader->slow) : NULL;
        if (!link && !(link = ow_list_shift(&loader->waiting)))
            return;
        start(loader, load_at(link));
    }
}

static void join(ow_loader *loader, ow_load *load)
{
    ow_thread_stop(&load->thread);
    load->running = false;
    loader->running_count--;
    loader->slow_count -= counts_as_slow(load);
    bool gave_up =
        load->give_up_ns && !load->cancelled && ow_load_result_needs_index(&load->result);
    ow_list_remove(&load->place);
    ow_list_append(gave_up ? &loader->slow : &loader->ended, &load->place);
}

ow_load *ow_loader_next(ow_loader *loader)
{
    OW_LIST_EACH (link, &loader->running) {
        if (load_at(link)->done)
            join(loader, load_at(link));
    }
    ow_list *ended = ow_list_shift(&loader->ended);
    if (ended)
        return load_at(ended);
    start_waiting(loader);
    return NULL;
}

bool ow_loader_is_idle(const ow_loader *loader)
{
    return !loader->running_count && ow_list_is_alone(&loader->waiting) &&
           ow_list_is_alone(&loader->slow) && ow_list_is_alone(&loader->ended);
}

void ow_loader_wait(ow_loader *loader, uint64_t until_ns)
{
    pthread_mutex_lock(&loader->lock);
    while (!loader->woken && ow_now_ns() < until_ns)
        ow_condition_wait(&loader->wakeup, &loader->lock, until_ns);
    loader->woken = false;
    pthread_mutex_unlock(&loader->lock);
}

void ow_loader_wake(ow_loader *loader)
{
    pthread_mutex_lock(&loader->lock);
    loader->woken = true;
    pthread_cond_signal(&loader->wakeup);
    pthread_mutex_unlock(&loader->lock);
}
