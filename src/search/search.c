/* Making and opening a search, and the names of what it answers. */
#include "search/search.h"

#include "base/error.h"

ow_search *ow_search_create(void)
{
    ow_search *search = calloc(1, sizeof *search);
    if (search)
        search->builder.work = &search->work;
    return search;
}

/* Everything that a search allocates. */
// clang-format off
#define SCRATCH_ARRAYS(X, s)                                                              \
    OW_PLAN_ARRAYS(X, (s)->plan)                                                          \
    OW_SPACE_ARRAYS(X, (s)->space) OW_BUILDER_ARRAYS(X, (s)->builder)                     \
    X((s)->goal_storage.boxes) X((s)->goal_storage.box_goals) X((s)->goal_regions.stamps) \
    X((s)->cells.astar.nodes) X((s)->cells.astar.open) OW_TURNS_ARRAYS(X, (s)->cells.turns)                \
    X((s)->jps.ties) X((s)->jps.tied_ends) X((s)->bends.done) X((s)->bends.to_do) \
    X((s)->jps.nodes) X((s)->jps.successors) OW_BUCKETS_ARRAYS(X, (s)->jps.open)          \
    X((s)->index_scratch.entries) X((s)->index_scratch.exits)                             \
    X((s)->index_scratch.of_one_goal) X((s)->index_scratch.ends)                          \
    X((s)->index_scratch.labels.hubs) X((s)->index_scratch.labels.chunks)                 \
    X((s)->index_scratch.landmarks.nodes) X((s)->index_scratch.landmarks.exit_of)         \
    X((s)->index_scratch.landmarks.heap)                                                  \
    X((s)->goal_flood.flood.marks) X((s)->goal_flood.flood.spans)                         \
    OW_WINDOW_ARRAYS(X, (s)->window) X((s)->beams) X((s)->seen_bits)                      \
    X((s)->shortlist) X((s)->drawn) X((s)->picked_routes)                                 \
    X((s)->starts) X((s)->paces) X((s)->reached_cells) X((s)->reached_costs)         \
    OW_BUCKET_SEARCH_ARRAYS(X, (s)->buckets) X((s)->reached_directions) OW_TRAVEL_ARRAYS(X, (s)->travel)
// clang-format on

void ow_search_destroy(ow_search *search)
{
    if (!search)
        return;
    SCRATCH_ARRAYS(OW_FREE_ARRAY, search)
    free(search);
}

size_t ow_search_bytes(const ow_search *search)
{
    size_t bytes = sizeof *search;
#define ADD_BYTES(array) bytes += (array).capacity * sizeof *(array).items;
    SCRATCH_ARRAYS(ADD_BYTES, search)
    return bytes;
}

void ow_search_prefer(ow_search *search, ow_algorithm algorithm)
{
    search->preferred = algorithm;
}

void ow_search_begin(ow_search *search, const ow_budget *budget)
{
    ow_work_start(&search->work, budget);
    search->builder.moves.count = search->builder.legs.count = search->paces.count = 0;
}

ow_status ow_search_enter(ow_search *search, const ow_world *world, const ow_agent *agent,
                          ow_error *error)
{
    OW_TRY(ow_edits_check(world->map, OW_EDITS_OF(world), error));
    if (agent->tile_count &&
        !ow_work_spend_overhead(&search->work, ow_naming_nodes(world->map, agent)))
        OW_TRY(ow_work_report(&search->work, error));
    OW_TRY(ow_rules_set(&search->rules, world->map, agent, error));
    if (world->index && world->index->map != world->map)
        return OW_FAIL(error, OW_INVALID, "world.index: it was made from another map");
    search->agent_index = ow_index_for_agent(world->index, &search->rules);

    return ow_space_open(&search->space, world, &search->rules,
                         search->agent_index ? search->agent_index->walkable : NULL, &search->work,
                         error);
}

ow_status ow_search_open(ow_search *search, const ow_world *world, const ow_agent *agent,
                         const ow_budget *budget, ow_error *error)
{
    ow_search_begin(search, budget);
    return ow_search_enter(search, world, agent, error);
}

uint64_t ow_search_nodes(const ow_search *search)
{
    return search->work.done;
}

ow_status ow_world_to_map(const ow_world *world, ow_map **map, ow_error *error)
{
    ow_map_data data = world->map ? world->map->data : (ow_map_data){0};
    return ow_map_create_edited(world->map, OW_EDITS_OF(world), data, (ow_interruption){0}, map,
                                error);
}

const char *ow_outcome_name(ow_outcome outcome)
{
    static const char *const names[] = {"unknown",       "found",         "unreachable",
                                        "out-of-bounds", "start-blocked", "goal-blocked",
                                        "cost-limit",    "node-limit"};
    return names[(size_t)outcome < OW_COUNT(names) ? outcome : 0];
}

const char *ow_algorithm_name(ow_algorithm algorithm)
{
    static const char *const names[] = {"auto", "astar", "dijkstra", "jps", "index"};
    return (size_t)algorithm < OW_COUNT(names) ? names[algorithm] : "unknown";
}

const char *ow_fault_name(ow_fault fault)
{
    static const char *const names[] = {"unknown", "none",   "malformed", "out-of-bounds",
                                        "blocked", "corner", "direction"};
    return names[(size_t)fault < OW_COUNT(names) ? fault : 0];
}
