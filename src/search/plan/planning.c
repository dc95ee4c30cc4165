#include "search/plan/planning.h"

#include "search/queries/find.h"

static int ranking_order(const void *a, const void *b)
{
    const ow_ranking *one = a, *other = b;
    for (size_t i = 0; i < OW_COUNT(one->keys); i++) {
        if (one->keys[i] != other->keys[i])
            return OW_COMPARE(one->keys[i], other->keys[i]);
    }
    return OW_COMPARE(one->item, other->item);
}

void ow_sort_rankings(ow_ranking *items, size_t count, ow_work *work)
{
    if (count > 1)
        qsort(items, count, sizeof *items, ranking_order);
    ow_work_add_overhead(work, count);
}

bool ow_planning_find(ow_planning *p, ow_find find, uint64_t most_nodes, ow_route *routes)
{
    uint64_t left = p->work_end - OW_MIN(p->work->done, p->work_end - 1);
    find.world = p->world;
    find.agent = p->plan->agent;
    find.max_nodes = OW_MIN(left, most_nodes);
    p->search->builder.moves.count = 0;
    return ow_find_in_space(p->search, &find, routes, NULL) == OW_OK ||
           ow_planning_run_out_of_memory(p);
}
