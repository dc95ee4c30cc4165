#include "search/travel/traveller.h"

#include "base/error.h"
#include "base/utf8.h"
#include "map/features.h"
#include "search/parts/stamp.h"

enum {
    NAMES_PER_NODE = 8, /* comparing this many takes about as long as one node of a search */
    NAME_BYTES_PER_NODE = 1024,
};

ow_visit *ow_traveller_visit(ow_traveller *t, uint32_t map)
{
    ow_visit *visit = &t->scratch->visits.items[map];
    if (visit->stamp == t->scratch->stamp)
        return visit;
    *visit = (ow_visit){(uint32_t)t->scratch->stamp, .last_own_exit = OW_NO_NUMBER,
                        .last_unswept = OW_NO_NUMBER};
    if (map < t->atlas->count) {
        visit->entry = &t->atlas->entries[map];
        visit->name = visit->entry->name;
        visit->world = (ow_world){visit->entry->map, .index = visit->entry->index};
    }
    return visit;
}

ow_find ow_traveller_find(ow_traveller *t, uint32_t map, const ow_agent *agent,
                          const ow_cell *start, const ow_goal *goal)
{
    ow_find find = {ow_traveller_visit(t, map)->world, *agent, start, 1, goal, 1};
    t->scratch->tiles.count = 0;
    for (size_t i = 0; i < agent->tile_count; i++) {
        ow_work_add_overhead(&t->search->work,
                             1 + find.world.map->data.tile_count / NAMES_PER_NODE);
        if (ow_tile_is_known(find.world.map, agent->tiles[i]) &&
            !OW_PUSH(&t->scratch->tiles, agent->tiles[i]))
            ow_work_fail(&t->search->work, OW_NO_MEMORY);
    }
    find.agent.tiles = t->scratch->tiles.items;
    find.agent.tile_count = t->scratch->tiles.count;
    return find;
}

ow_status ow_traveller_enter(ow_traveller *t, uint32_t map, ow_error *error)
{
    ow_find find = ow_traveller_find(t, map, &t->agent, NULL, NULL);
    OW_TRY(ow_search_enter(t->search, &find.world, &find.agent, error));
    ow_work_spend(&t->search->work, 1);
    return ow_work_report(&t->search->work, error);
}

uint64_t ow_traveller_nodes_left(const ow_traveller *t)
{
    uint64_t most = t->travel->max_nodes, done = t->search->work.done;
    return most ? most - OW_MIN(done, most - 1) : 0;
}

static uint64_t work_to_compare(const char *const *names, size_t count)
{
    uint64_t bytes = 0;
    for (size_t i = 0; i < count; i++)
        bytes += names[i] ? strlen(names[i]) : 0;
    return count / NAMES_PER_NODE + bytes / NAME_BYTES_PER_NODE;
}

static bool is_closed(ow_traveller *t, const ow_link *link)
{
    ow_work_add_overhead(&t->search->work, t->closed_work);
    for (size_t i = 0; i < t->travel->closed_count; i++) {
        const char *closed = t->travel->closed[i];
        if (closed && *closed &&
            ((link->name && !strcmp(link->name, closed)) ||
             (link->kind && !strcmp(link->kind, closed))))
            return true;
    }
    return false;
}

static bool suits(const ow_traveller *t, const ow_visit *visit)
{
    assert(visit->world.map);
    return ow_agent_suits_grid(&t->travel->agent, visit->world.map);
}

void ow_traveller_relax(ow_traveller *t, uint32_t node, uint32_t parent, double cost, ow_pos end)
{
    cost += ow_traveller_link_cost(t, node);
    double estimate = cost + ow_traveller_bound(t, node);
    if (cost >= ow_traveller_cost(t, node) || estimate >= ow_traveller_cost(t, t->goal))
        return;
    ow_visit *there = node == t->goal ? NULL : ow_traveller_visit(t, ow_traveller_map_at(t, node));
    if (there && node < t->start &&
        (is_closed(t, ow_traveller_portal(t, node)->link) || !suits(t, there)))
        return;
    ow_travel_node *state = &t->scratch->nodes.items[node];
    bool was_unswept = state->stamp == t->scratch->stamp && state->is_unswept;
    *state = (ow_travel_node){
        cost, (uint32_t)t->scratch->stamp, parent, ow_pos_pack(end), state->earlier_unswept, true,
        true};
    if (!there)
        return;
    if (!was_unswept) {
        state->earlier_unswept = there->last_unswept;
        there->last_unswept = node;
        there->unswept_count++;
    }
    ow_traveller_push(t, estimate, OW_NO_NUMBER, node);
}

static uint32_t find_map(ow_traveller *t, const char *name)
{
    name = name ? name : "";
    uint32_t map = ow_atlas_find(t->atlas, name);
    ow_work_add_overhead(&t->search->work, 1 + (t->map_count - t->atlas->count) / NAMES_PER_NODE);
    for (uint32_t own = t->atlas->count; map == OW_NO_NUMBER && own < t->map_count; own++)
        map = strcmp(t->scratch->visits.items[own].name, name) ? map : own;
    return map;
}

static ow_status refuse_name(const char *field, const char *name, ow_error *error)
{
    if (!name || !*name)
        return OW_FAIL(error, OW_INVALID, "%s: name a map", field);
    return OW_FAIL(error, OW_UNKNOWN_MAP, "%s: no map is called \"%s\"", field,
                   ow_quote(name).text);
}

static ow_status add_world(ow_traveller *t, const ow_named_world *named, ow_error *error)
{
    uint32_t map = find_map(t, named->name);
    if (map == OW_NO_NUMBER && !(named->world.map && named->name && *named->name))
        return refuse_name("map", named->name, error);
    map = map == OW_NO_NUMBER ? t->map_count++ : map;
    if (t->scratch->visits.items[map].stamp == t->scratch->stamp)
        return OW_FAIL(error, OW_INVALID, "map: \"%s\" has an earlier world too",
                       ow_quote(named->name).text);
    ow_visit *visit = ow_traveller_visit(t, map);
    ow_world own = visit->world;
    visit->name = named->name;
    visit->world = named->world;
    if (!named->world.map || named->world.map == own.map) {
        visit->world.map = own.map;
        visit->world.index = own.index;
    }
    OW_TRY(ow_edits_check(visit->world.map, OW_EDITS_OF(&visit->world), error));
    if (!suits(t, visit))
        return OW_OK;
    OW_TRY(ow_traveller_enter(t, map, error));
    if (visit->world.map != own.map || ow_space_has_short_cuts(&t->search->space))
        t->bounds = NULL;
    return OW_OK;
}

static ow_status add_link(ow_traveller *t, const ow_link *link, ow_error *error)
{
    ow_travel_scratch *scratch = t->scratch;
    OW_TRY(ow_check_link_cost(link->cost, error));
    /* These two come back in the itinerary. */
    if (link->name && !ow_utf8_is_valid(link->name))
        return OW_FAIL(error, OW_INVALID, "name: it must be UTF-8");
    if (link->kind && !ow_utf8_is_valid(link->kind))
        return OW_FAIL(error, OW_INVALID, "kind: it must be UTF-8");
    uint32_t map = find_map(t, link->map), to_map = find_map(t, link->to_map);
    if (map == OW_NO_NUMBER || to_map == OW_NO_NUMBER)
        return OW_OK;
    ow_visit *here = ow_traveller_visit(t, map), *there = ow_traveller_visit(t, to_map);
    ow_box cells = ow_link_cells(link, here->world.map, there->world.map);
    uint64_t count = ow_link_portal_count(link, cells);
    if (count > OW_MAX_LINKS - scratch->portals.count)
        return OW_FAIL(error, OW_TOO_LARGE,
                       "keep_offset: the links, with this counted once for each cell, are past the "
                       "limit of %d",
                       OW_MAX_LINKS);
    if (!ow_work_spend(&t->search->work, count / NAMES_PER_NODE))
        return ow_work_report(&t->search->work, error);
    if (!ow_portals_add(&scratch->portals, link, cells, map, to_map) ||
        !OW_RESERVE(&scratch->earlier_exits, count))
        return OW_FAIL_MEMORY(error);
    while (scratch->earlier_exits.count < scratch->portals.count) {
        scratch->earlier_exits.items[scratch->earlier_exits.count] = here->last_own_exit;
        here->last_own_exit = (uint32_t)(t->atlas->portals.count + scratch->earlier_exits.count++);
    }
    here->own_exit_count += (uint32_t)count;
    there->own_arrival_count += (uint32_t)count;
    t->bounds = NULL;
    return OW_OK;
}

/* The units under the agent at its start are ignored, even if it leaves the map and comes back. */
static bool clear_start(ow_traveller *t)
{
    ow_world *world = &ow_traveller_visit(t, t->from_map)->world;
    ow_cell start = t->travel->start;
    ow_box under = ow_rectangle_clip(
        ow_rectangle_at(start.x, start.y, t->agent.size, t->agent.size), world->map);
    t->scratch->occupied.count = 0;
    for (size_t i = 0; i < world->occupied_count; i++) {
        ow_cell cell = world->occupied[i];
        if (ow_map_contains(world->map, cell) && !ow_box_holds(under, ow_pos_of(cell)) &&
            !OW_PUSH(&t->scratch->occupied, cell))
            return false;
    }
    world->occupied = t->scratch->occupied.items;
    world->occupied_count = t->scratch->occupied.count;
    return true;
}

static ow_status add_changes(ow_traveller *t, ow_error *error)
{
    const ow_travel *travel = t->travel;
    for (size_t i = 0; i < travel->world_count; i++) {
        ow_status status = add_world(t, &travel->worlds[i], error);
        if (status != OW_OK) {
            ow_error_prefix(error, "worlds[%zu]: ", i);
            return status;
        }
    }
    for (size_t i = 0; i < travel->link_count; i++) {
        ow_status status = add_link(t, &travel->links[i], error);
        if (status != OW_OK) {
            ow_error_prefix(error, "links[%zu].", i);
            return status;
        }
    }
    return OW_OK;
}

static ow_status check_counts_and_tiles(const ow_travel *travel, ow_error *error)
{
    if (travel->link_count > OW_MAX_LINKS || travel->world_count > OW_MAX_LINKS)
        return OW_FAIL(error, OW_TOO_LARGE, "%s: they are past the limit of %d",
                       travel->link_count > OW_MAX_LINKS ? "links" : "worlds", OW_MAX_LINKS);
    /* Here, since a map may be the first to know a tile's name. */
    for (size_t i = 0; i < travel->agent.tile_count; i++) {
        if (ow_tile_weight(&travel->agent.tiles[i], &(uint32_t){0}, error) != OW_OK) {
            ow_error_prefix(error, "agent.tiles[%zu].", i);
            return OW_INVALID;
        }
    }
    return OW_OK;
}

/* An any-angle path costs no more than the cheapest of these. */
static ow_agent on_the_grid(ow_agent agent)
{
    if (agent.movement == OW_ANY_ANGLE) {
        agent.movement = OW_EIGHT_WAY;
        agent.corners = OW_CORNERS_BOTH_FREE;
        agent.diagonal_cost = OW_ROOT_TWO;
    }
    return agent;
}

ow_status ow_traveller_begin(ow_traveller *t, ow_search *search, const ow_travel *travel,
                             ow_error *error)
{
    static const ow_atlas empty;
    ow_travel_scratch *scratch = &search->travel;
    const ow_atlas *atlas = travel->atlas ? travel->atlas : &empty;
    *t = (ow_traveller){search, scratch, travel, atlas, on_the_grid(travel->agent), atlas->count};
    OW_TRY(check_counts_and_tiles(travel, error));
    t->closed_work = work_to_compare(travel->closed, travel->closed_count);
    if (ow_stamp_advance(&scratch->stamp, 1, UINT32_MAX))
        scratch->visits.capacity = scratch->nodes.capacity = 0;
    scratch->open.count = scratch->portals.count = scratch->earlier_exits.count = 0;
    if (!OW_ENSURE_SCRATCH(&scratch->visits, atlas->count + travel->world_count + 1))
        return OW_FAIL_MEMORY(error);
    uint32_t target = ow_atlas_find(atlas, travel->to_map ? travel->to_map : "");
    if (target != OW_NO_NUMBER)
        t->bounds = ow_bounds_toward(atlas, ow_agent_key_of(&t->agent), target);
    OW_TRY(add_changes(t, error));

    t->from_map = find_map(t, travel->from_map);
    t->to_map = find_map(t, travel->to_map);
    if (t->from_map == OW_NO_NUMBER)
        return refuse_name("from_map", travel->from_map, error);
    if (t->to_map == OW_NO_NUMBER)
        return refuse_name("to_map", travel->to_map, error);
    t->start = (uint32_t)(atlas->portals.count + scratch->portals.count);
    t->goal = t->start + 1;
    return clear_start(t) && OW_ENSURE_SCRATCH(&scratch->nodes, (size_t)t->goal + 1)
               ? OW_OK
               : OW_FAIL_MEMORY(error);
}
