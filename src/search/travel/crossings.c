#include "search/travel/crossings.h"

#include "search/queries/find.h"

enum {
    /* The budget for one map and agent: pairs of portals where it fits, and the work of them all.
     */
    MOST_PAIRS = 1 << 16,
    MOST_NODES = 1 << 23,
};

static ow_cell landing_of(const ow_atlas *atlas, const ow_atlas_entry *entry, uint32_t arrival)
{
    return atlas->portals.items[ow_atlas_arrival(atlas, entry, arrival)].to;
}

static ow_goal exit_of(const ow_atlas *atlas, const ow_atlas_entry *entry, uint32_t exit)
{
    return ow_portal_goal(&atlas->portals.items[entry->first_exit + exit]);
}

static bool has_same_ends(const ow_atlas *a, const ow_atlas_entry *one, const ow_atlas *b,
                          const ow_atlas_entry *other)
{
    bool same = one->map == other->map && one->index == other->index &&
                one->exit_count == other->exit_count && one->arrival_count == other->arrival_count;
    for (uint32_t i = 0; same && i < one->arrival_count; i++)
        same = ow_same_cell(landing_of(a, one, i), landing_of(b, other, i));
    for (uint32_t i = 0; same && i < one->exit_count; i++) {
        ow_goal p = exit_of(a, one, i), q = exit_of(b, other, i);
        same = p.x == q.x && p.y == q.y && p.width == q.width && p.height == q.height;
    }
    return same;
}

static bool copy(ow_crossings *made, const ow_crossings *old, uint32_t arrivals)
{
    if (!old->first)
        return true;
    made->first = calloc((size_t)arrivals + 1, sizeof *made->first);
    if (!made->first || !OW_RESERVE(&made->all, old->all.count))
        return false;
    memcpy(made->first, old->first, ((size_t)arrivals + 1) * sizeof *made->first);
    for (; made->all.count < old->all.count; made->all.count++)
        made->all.items[made->all.count] = old->all.items[made->all.count];
    return true;
}

typedef struct surveyor {
    const ow_atlas *atlas;
    const ow_atlas_entry *entry;
    ow_search *search;
    ow_find find;
    OW_ARRAY(uint32_t) exits; /* those that the agent may fit on. Most of an edge is often wall */
} surveyor;

static bool fits_on_landing(surveyor *s, uint32_t arrival)
{
    return ow_space_fits(&s->search->space, ow_pos_of(landing_of(s->atlas, s->entry, arrival)));
}

/* Lists the exits, and counts the pairs. */
static uint64_t list_exits(surveyor *s)
{
    for (uint32_t i = 0; i < s->entry->exit_count; i++) {
        ow_goal goal = exit_of(s->atlas, s->entry, i);
        bool may_fit = goal.width > 1 || goal.height > 1 ||
                       ow_space_fits(&s->search->space, ow_pos_of((ow_cell){goal.x, goal.y}));
        if (may_fit && !OW_PUSH(&s->exits, i))
            ow_work_fail(&s->search->work, OW_NO_MEMORY);
    }
    uint64_t pairs = 0;
    for (uint32_t i = 0; i < s->entry->arrival_count; i++)
        pairs += fits_on_landing(s, i) ? s->exits.count : 0;
    return pairs;
}

static bool add_crossing(surveyor *s, ow_crossings *made, uint32_t arrival, uint32_t exit)
{
    ow_cell start = landing_of(s->atlas, s->entry, arrival);
    ow_goal goal = exit_of(s->atlas, s->entry, exit);
    ow_find find = {s->find.world, s->find.agent, &start, 1, &goal, 1};
    ow_route route;
    bool answered = ow_find_routes(s->search, &find, &route, NULL) == OW_OK;
    ow_builder_discard(&s->search->builder);
    return answered &&
           (route.outcome != OW_FOUND ||
            OW_PUSH(&made->all,
                    (ow_crossing){route.cost, exit, ow_pos_pack(ow_pos_of(route.path.goal))}));
}

/* Past the budget it leaves `made` empty. False if the work has failed, or memory ran out. */
static bool survey(surveyor *s, ow_crossings *made)
{
    ow_work *work = &s->search->work;
    uint64_t budget_end = work->done + MOST_NODES;
    if (ow_search_enter(s->search, &s->find.world, &s->find.agent, NULL) != OW_OK)
        return false;
    if (list_exits(s) > MOST_PAIRS)
        return true;
    made->first = calloc((size_t)s->entry->arrival_count + 1, sizeof *made->first);
    for (uint32_t arrival = 0; made->first && arrival < s->entry->arrival_count; arrival++) {
        size_t count = fits_on_landing(s, arrival) ? s->exits.count : 0;
        for (size_t i = 0; i < count && work->done <= budget_end; i++) {
            if (!add_crossing(s, made, arrival, s->exits.items[i]))
                return false;
        }
        made->first[arrival + 1] = (uint32_t)made->all.count;
    }
    if (!made->first)
        return false;
    OW_TRIM(&made->all);
    if (work->done > budget_end)
        ow_crossings_free(made);
    return true;
}

/* An agent that moves as the indexed one does. It points to `tiles`. */
static ow_agent agent_of(const ow_rules *rules, const ow_map *map, ow_tile tiles[OW_TILE_VALUES])
{
    ow_agent agent = {rules->movement,      rules->corners,
                      rules->diagonal_cost, (uint32_t)rules->size,
                      .tiles = tiles,       .ignore_barriers = rules->ignore_barriers};
    for (int i = 0; i < map->used_count; i++) {
        uint32_t weight = rules->weights[map->used[i]];
        if (weight != map->weights[map->used[i]])
            tiles[agent.tile_count++] =
                (ow_tile){map->used[i], weight == OW_BLOCKED, (double)weight / OW_PLAIN_WEIGHT};
    }
    return agent;
}

bool ow_crossings_build(const ow_atlas *atlas, ow_atlas_entry *entry, const ow_atlas *previous,
                        ow_search *search)
{
    uint32_t before = previous ? ow_atlas_find(previous, entry->name) : OW_NO_NUMBER;
    bool is_known =
        before != OW_NO_NUMBER && has_same_ends(atlas, entry, previous, &previous->entries[before]);
    bool built = true;
    for (size_t i = 0; built && i < entry->agent_count; i++) {
        ow_tile tiles[OW_TILE_VALUES];
        surveyor s = {atlas,
                      entry,
                      search,
                      {{entry->map, .index = entry->index},
                       agent_of(&entry->index->agents[i].rules, entry->map, tiles)}};
        built = is_known ? copy(&entry->crossings[i], &previous->entries[before].crossings[i],
                                entry->arrival_count)
                         : survey(&s, &entry->crossings[i]);
        free(s.exits.items);
    }
    return (built || ow_work_fail(&search->work, OW_NO_MEMORY)) && search->work.status == OW_OK;
}
