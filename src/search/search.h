/* One thread's scratch: everything that its queries and their methods keep between calls. */
#pragma once

#include "search/atlas/travel_scratch.h"
#include "search/index/index.h"
#include "search/methods/bucket_search.h"
#include "search/methods/cell_search.h"
#include "search/methods/goal_flood.h"
#include "search/methods/jps.h"
#include "search/methods/shadowcast.h"
#include "search/methods/taut.h"
#include "search/timetable/plan_scratch.h"
#include "search/world/paces.h"

/* What Find keeps for each start. */
typedef struct ow_start_record {
    bool answered;
    bool cut_off;       /* it is known to reach no goal, and awaits its partial path */
    size_t path_offset; /* where its moves or legs begin in the builder */
    size_t pace_offset;
} ow_start_record;

/* The regions that are known to hold a goal cell. */
typedef struct ow_goal_regions {
    OW_ARRAY(uint32_t) stamps; /* by label */
    uint64_t stamp;
} ow_goal_regions;

struct ow_search {
    ow_algorithm preferred;

    /* Set for each call. */
    ow_work work;
    ow_rules rules;
    ow_space space;
    const ow_agent_index *agent_index; /* NULL if the agent is not indexed */
    ow_goal_storage goal_storage;
    ow_goal_regions goal_regions;

    /* The methods' own. */
    ow_cell_search cells;
    ow_bucket_search buckets;
    ow_cell_landmarks landmarks; /* an index's, in the query's lengths */
    ow_jps jps;
    ow_bends bends;
    ow_index_scratch index_scratch;
    ow_goal_flood goal_flood;
    ow_window window;
    ow_beams beams;
    ow_heap shortlist, drawn; /* Pick's. Reach sorts in the first */

    /* Results, which the caller borrows. */
    ow_path_builder builder;
    ow_paces paces;
    OW_ARRAY(ow_start_record) starts;
    OW_ARRAY(ow_cell) reached_cells;
    OW_ARRAY(double) reached_costs;
    OW_ARRAY(uint8_t) reached_directions;
    OW_ARRAY(uint8_t) seen_bits;
    OW_ARRAY(ow_route) picked_routes;

    ow_travel_scratch travel;
    ow_plan_scratch plan;
};

/* Starts a call: starts counting work, and forgets the last call's paths. */
void ow_search_begin(ow_search *search, const ow_budget *budget);

/* Checks a world and an agent, and opens the space. A call may enter one world after another. */
ow_status ow_search_enter(ow_search *search, const ow_world *world, const ow_agent *agent,
                          ow_error *error);

/* Both, for a call about one world. */
ow_status ow_search_open(ow_search *search, const ow_world *world, const ow_agent *agent,
                         const ow_budget *budget, ow_error *error);
