/* For each map, one Dijkstra search back over the portals. A map whose crossings are not known for
 * the agent is taken to cost nothing to cross. */
#include "search/atlas/bounds.h"

#include "search/index/index.h"

#include <math.h>

enum {
    MOST_AGENTS = 8,
    /* The budget for one agent: the size of its table, and the crossings that its searches try. */
    MOST_COSTS = 1 << 22,
    MOST_TRIED = 1 << 26,
};

/* A crossing, as seen from its exit. */
typedef struct approach {
    double cost;
    uint32_t portal;
    uint32_t next; /* to the same exit */
} approach;

typedef struct bounder {
    const ow_atlas *atlas;
    ow_work *work;
    OW_ARRAY(approach) approaches; /* number 0 ends a list */
    uint32_t *first_approach;      /* by portal */
    bool *is_surveyed;             /* by map: it has crossings */
    uint32_t *crossed_toward;      /* by map, for the rest: 1 + the last search that crossed it */
    ow_heap open;
} bounder;

static const ow_crossings *crossings_for(const ow_atlas_entry *entry, ow_agent_key agent)
{
    for (size_t i = 0; i < entry->agent_count; i++) {
        if (ow_same_agent_key(entry->index->agents[i].key, agent) && entry->crossings[i].first)
            return &entry->crossings[i];
    }
    return NULL;
}

static bool list_approaches(bounder *b, const ow_atlas_entry *entry, const ow_crossings *crossings)
{
    if (!OW_RESERVE(&b->approaches, crossings->all.count))
        return false;
    for (uint32_t arrival = 0; arrival < entry->arrival_count; arrival++) {
        for (uint32_t i = crossings->first[arrival]; i < crossings->first[arrival + 1]; i++) {
            const ow_crossing *crossing = &crossings->all.items[i];
            uint32_t *first = &b->first_approach[entry->first_exit + crossing->exit];
            b->approaches.items[b->approaches.count] =
                (approach){crossing->cost, ow_atlas_arrival(b->atlas, entry, arrival), *first};
            *first = (uint32_t)b->approaches.count++;
        }
    }
    return true;
}

/* The cost from where a portal is taken. */
static double with_link(const bounder *b, const double *costs, uint32_t portal)
{
    return costs[portal] + b->atlas->portals.items[portal].link->cost;
}

static void relax(bounder *b, double *costs, uint32_t portal, double cost)
{
    if (cost >= costs[portal])
        return;
    costs[portal] = cost;
    if (OW_RESERVE(&b->open, 1))
        ow_heap_push(&b->open,
                     (ow_heap_entry){ow_key_of_cost(with_link(b, costs, portal)), portal});
    else
        ow_work_fail(b->work, OW_NO_MEMORY);
}

static void relax_arrivals(bounder *b, double *costs, uint32_t map, double cost)
{
    const ow_atlas_entry *entry = &b->atlas->entries[map];
    for (uint32_t i = 0; i < entry->arrival_count; i++)
        relax(b, costs, ow_atlas_arrival(b->atlas, entry, i), cost);
}

static void search_toward(bounder *b, uint32_t target, double *costs)
{
    for (size_t i = 0; i < b->atlas->portals.count; i++)
        costs[i] = INFINITY;
    relax_arrivals(b, costs, target, 0);
    while (b->open.count && ow_work_spend(b->work, 1)) {
        ow_heap_entry entry = ow_heap_pop(&b->open);
        uint32_t portal = (uint32_t)entry.tie_break, map = b->atlas->portals.items[portal].map;
        double cost = with_link(b, costs, portal);
        if (entry.key != ow_key_of_cost(cost))
            continue;
        if (!b->is_surveyed[map] && b->crossed_toward[map] != target + 1)
            relax_arrivals(b, costs, map, cost);
        b->crossed_toward[map] = target + 1;
        for (uint32_t i = b->first_approach[portal]; i; i = b->approaches.items[i].next)
            relax(b, costs, b->approaches.items[i].portal, cost + b->approaches.items[i].cost);
    }
}

static bool is_within_budget(const ow_atlas *atlas, ow_agent_key agent)
{
    assert(atlas->count);
    uint64_t tried = 0;
    for (uint32_t map = 0; map < atlas->count; map++) {
        const ow_crossings *crossings = crossings_for(&atlas->entries[map], agent);
        tried += crossings ? crossings->all.count : 0;
    }
    return tried <= MOST_TRIED / atlas->count;
}

static bool fill(bounder *b, ow_bounds *bounds)
{
    const ow_atlas *atlas = b->atlas;
    bounds->costs = calloc(atlas->count * atlas->portals.count, sizeof *bounds->costs);
    if (!bounds->costs || !b->first_approach || !b->is_surveyed || !b->crossed_toward ||
        !OW_PUSH(&b->approaches, (approach){0}))
        return false;
    for (uint32_t map = 0; map < atlas->count; map++) {
        const ow_crossings *crossings = crossings_for(&atlas->entries[map], bounds->agent);
        b->is_surveyed[map] = crossings;
        if (crossings && !list_approaches(b, &atlas->entries[map], crossings))
            return false;
    }
    for (uint32_t map = 0; map < atlas->count && ow_work_may_continue(b->work); map++)
        search_toward(b, map, bounds->costs + map * atlas->portals.count);
    return true;
}

static bool add_agent(ow_atlas *atlas, ow_agent_key agent, ow_work *work)
{
    if (!OW_PUSH(&atlas->bounds, (ow_bounds){agent}))
        return false;
    if (!is_within_budget(atlas, agent))
        return true;
    bounder b = {atlas, work, .first_approach = calloc(atlas->portals.count, sizeof(uint32_t)),
                 calloc(atlas->count, sizeof(bool)), calloc(atlas->count, sizeof(uint32_t))};
    bool filled = fill(&b, &atlas->bounds.items[atlas->bounds.count - 1]);
    free(b.approaches.items);
    free(b.first_approach);
    free(b.is_surveyed);
    free(b.crossed_toward);
    free(b.open.items);
    return filled;
}

static const ow_bounds *bounds_of(const ow_atlas *atlas, ow_agent_key agent)
{
    for (size_t i = 0; i < atlas->bounds.count; i++) {
        if (ow_same_agent_key(atlas->bounds.items[i].agent, agent))
            return &atlas->bounds.items[i];
    }
    return NULL;
}

bool ow_bounds_build(ow_atlas *atlas, ow_work *work)
{
    if (!atlas->portals.count || atlas->portals.count > MOST_COSTS / atlas->count)
        return true;
    for (const ow_atlas_entry *entry = atlas->entries; entry < atlas->entries + atlas->count;
         entry++) {
        for (size_t i = 0; i < entry->agent_count && atlas->bounds.count < MOST_AGENTS; i++) {
            ow_agent_key agent = entry->index->agents[i].key;
            if (!bounds_of(atlas, agent) && !add_agent(atlas, agent, work))
                return ow_work_fail(work, OW_NO_MEMORY);
        }
    }
    return work->status == OW_OK;
}

const double *ow_bounds_toward(const ow_atlas *atlas, ow_agent_key agent, uint32_t map)
{
    const ow_bounds *bounds = bounds_of(atlas, agent);
    return bounds && bounds->costs ? bounds->costs + map * atlas->portals.count : NULL;
}
