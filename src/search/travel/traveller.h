/* One Travel while it is being answered: its maps, its portals, and the best way to each so far.
 * The portals are numbered: the atlas's, the query's own, and then the start and the goal. */
#pragma once

#include "search/atlas/bounds.h"
#include "search/search.h"

#include <math.h>

typedef struct ow_traveller {
    ow_search *search;
    ow_travel_scratch *scratch;
    const ow_travel *travel;
    const ow_atlas *atlas;
    ow_agent agent; /* as it is searched for, which is on the grid */
    uint32_t map_count, from_map, to_map;
    uint32_t start, goal;
    const double *bounds; /* by portal. NULL: there are none that hold */
    uint64_t closed_work; /* of testing whether one link is closed */
    bool gave_up;
} ow_traveller;

/* Checks the query, and numbers its maps and portals. */
ow_status ow_traveller_begin(ow_traveller *t, ow_search *search, const ow_travel *travel,
                             ow_error *error);

ow_visit *ow_traveller_visit(ow_traveller *t, uint32_t map);

/* A Find from one cell of a map to one goal. It holds until the next call. If memory runs out, the
 * work fails. */
ow_find ow_traveller_find(ow_traveller *t, uint32_t map, const ow_agent *agent,
                          const ow_cell *start, const ow_goal *goal);

/* Opens the search's space on a map. */
ow_status ow_traveller_enter(ow_traveller *t, uint32_t map, ow_error *error);

/* The nodes that the next search of cells may spend. 0: any number. */
uint64_t ow_traveller_nodes_left(const ow_traveller *t);

/* Records a way to a node, if that is its best. `cost` is that of `end`, before the link. */
void ow_traveller_relax(ow_traveller *t, uint32_t node, uint32_t parent, double cost, ow_pos end);

OW_INLINE const ow_portal *ow_traveller_portal(const ow_traveller *t, uint32_t node)
{
    const ow_portals *shared = &t->atlas->portals;
    assert(node < t->start);
    return node < shared->count ? &shared->items[node]
                                : &t->scratch->portals.items[node - shared->count];
}

/* The map that the agent is on at a node, and its cell there. Not for the goal. */
OW_INLINE uint32_t ow_traveller_map_at(const ow_traveller *t, uint32_t node)
{
    return node == t->start ? t->from_map : ow_traveller_portal(t, node)->to_map;
}

OW_INLINE ow_cell ow_traveller_cell_at(const ow_traveller *t, uint32_t node)
{
    return node == t->start ? t->travel->start : ow_traveller_portal(t, node)->to;
}

/* Where the agent must be to get to a node. Not for the start. */
OW_INLINE ow_goal ow_traveller_goal_for(const ow_traveller *t, uint32_t node)
{
    return node == t->goal ? t->travel->goal : ow_portal_goal(ow_traveller_portal(t, node));
}

OW_INLINE double ow_traveller_link_cost(const ow_traveller *t, uint32_t node)
{
    return node < t->start ? ow_traveller_portal(t, node)->link->cost : 0;
}

OW_INLINE double ow_traveller_cost(const ow_traveller *t, uint32_t node)
{
    const ow_travel_node *state = &t->scratch->nodes.items[node];
    return state->stamp == t->scratch->stamp ? state->cost : INFINITY;
}

/* The heuristic. */
OW_INLINE double ow_traveller_bound(const ow_traveller *t, uint32_t node)
{
    return t->bounds && node < t->start ? t->bounds[node] : 0;
}

/* Whether the agent can be at a node, on the map that has been entered. */
OW_INLINE bool ow_traveller_can_stand(const ow_traveller *t, uint32_t node)
{
    ow_space *space = &t->search->space;
    ow_cell cell = ow_traveller_cell_at(t, node);
    return node == t->start ||
           (ow_map_contains(space->map, cell) && ow_space_fits(space, ow_pos_of(cell)));
}

/* The first of a map's own exits is `last_own_exit`. This gives the next, or OW_NO_NUMBER. */
OW_INLINE uint32_t ow_traveller_earlier_exit(const ow_traveller *t, uint32_t portal)
{
    return t->scratch->earlier_exits.items[portal - t->atlas->portals.count];
}

/* Adds to the open list: a node, or with a parent a crossing that has yet to be found. */
OW_INLINE void ow_traveller_push(ow_traveller *t, double estimate, uint32_t parent, uint32_t node)
{
    if (OW_RESERVE(&t->scratch->open, 1))
        ow_heap_push(&t->scratch->open,
                     (ow_heap_entry){ow_key_of_cost(estimate), (uint64_t)parent << 32 | node});
    else
        ow_work_fail(&t->search->work, OW_NO_MEMORY);
}
