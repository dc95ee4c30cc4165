/* The index: for each listed agent a corner graph (graph.h), with hub labels or landmarks over it.
 * This header is all of it that the rest of the engine sees. */
#pragma once

#include "search/index/labels/diagonals.h"
#include "search/index/labels/labels.h"
#include "search/index/landmarks/cells.h"
#include "search/index/landmarks/landmarks.h"
#include "search/methods/query.h"

#include <octway/index.h>

typedef struct ow_agent_index {
    ow_index_facts facts;
    const ow_walkable *walkable; /* the map's, or `own_walkable` */
    ow_lengths lengths;          /* in which its labels or landmarks count */
    ow_graph graph;
    ow_labels labels;
    ow_diagonals diagonals; /* only with labels, on a plain graph */
    ow_landmarks landmarks;
    ow_cell_landmarks cells; /* hexagons have these alone, and no graph */
    ow_walkable own_walkable;
    ow_rules rules;
    ow_agent_key key;
} ow_agent_index;

struct ow_index {
    ow_map *map;
    size_t agent_count;
    ow_agent_index agents[];
};

typedef struct ow_index_scratch {
    ow_connectors entries, exits; /* the start's, and those of all the goal cells */
    ow_connectors of_one_goal;
    ow_label_scratch labels;
    ow_landmark_scratch landmarks;
    OW_ARRAY(ow_pos) ends; /* the goal cells that a path could end on */
    bool exits_known;      /* `ends` and `exits` hold for the next start too */

    /* The heuristic's context. */
    const ow_agent_index *index;
    ow_scan_area from_goal;
    double scale; /* from the labels' lengths to those of a search, rounded down */
} ow_index_scratch;

/* No way is shorter in one set of lengths than this times its length in another. */
static inline double ow_lengths_scale(ow_lengths from, ow_lengths to)
{
    return OW_MIN((double)to.straight / from.straight, (double)to.diagonal / from.diagonal) *
           (1 - 1e-12);
}

/* The index of an agent, or NULL. `index` may be NULL. */
const ow_agent_index *ow_index_for_agent(const ow_index *index, const ow_rules *rules);

/* Finds cell landmarks that hold for an agent, which need not be indexed, and gives them in its
 * lengths. `index` may be NULL. */
bool ow_index_landmarks_for(const ow_index *index, const ow_rules *rules,
                            ow_cell_landmarks *landmarks);

/* Whether these goals are few and small enough for an index at all. */
bool ow_index_can_take(const ow_goals *goals);

/* The agent must fit on the start, which is no goal cell, and no edit may have made a short
 * cut. If an edit spoils the indexed path, the query is passed on, with a heuristic where
 * possible. */
ow_method_result ow_index_solve(const ow_agent_index *index, ow_index_scratch *scratch,
                                ow_query *query);

/* For solve.c, from goal_cells.c: fills in `ends`. False if the work has stopped. */
bool ow_index_list_ends(const ow_agent_index *index, ow_index_scratch *scratch,
                        const ow_goals *goals);

/* For solve.c, from heuristic.c: the exact lengths on the unedited map, to the exits that were just
 * used. With them, JPS strays only as far as the edits force it to. `cost` is that of the start. */
ow_heuristic ow_index_heuristic(const ow_agent_index *index, ow_index_scratch *scratch,
                                ow_cost cost);
