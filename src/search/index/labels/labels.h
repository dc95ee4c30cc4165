/* Hub labels. Each node lists a few hubs and its cost to each, chosen so that any two nodes share a
 * hub that lies on a shortest way between them. A query is then no search: it writes the costs of
 * the start's hubs into a table, and reads that table with the goal's.
 *
 * The way from a node to a hub is stored as moves, ready to copy. A hub's tree is cut into chains
 * along its heaviest branches, and each chain ends by naming where it joins the next:
 *
 *     paths:  E3 NE1 N4 E2 END    S2 SE5 JUMP    W1 JUMP
 *                    ^                    |          |
 *                    +--------------------+----------+
 */
#pragma once

#include "search/index/distances.h"
#include "search/index/graph_query.h"

#define OW_PATH_JUMP (UINT32_C(1) << 31) /* the other bits say where the path goes on */
#define OW_PATH_END UINT32_MAX

enum {
    /* Labels are read in chunks of this many entries, so that their loops need no branch. */
    OW_CHUNK = 8,
};

typedef struct ow_label_entry {
    uint32_t hub, cost;
} ow_label_entry;

/* Part of one node's label. */
typedef struct ow_span {
    uint32_t first, chunks;
} ow_span;

typedef struct ow_label_set {
    ow_label_entry *entries;
    uint32_t *path_of; /* for each entry, where its way to the hub begins in `paths` */
    ow_span *spans;    /* by a connector's key */
} ow_label_set;

typedef struct ow_labels {
    ow_label_set sets[OW_WAYS]; /* where costs are symmetric, only the first */
    OW_ARRAY(uint32_t) paths;
    uint32_t most_chunks;  /* in any label */
    uint32_t longest_path; /* in moves */
    ow_lengths lengths;    /* as fine as 32 bits allow on this map */
    uint64_t entry_count;
    size_t bytes;
} ow_labels;

/* A chunk of a label that a query will read. */
typedef struct ow_chunk {
    uint32_t first;
    uint32_t cost; /* of its connector */
    uint32_t connector;
} ow_chunk;

typedef struct ow_label_scratch {
    OW_ARRAY(uint64_t) hubs; /* `count` of them may be in use */
    OW_ARRAY(ow_chunk) chunks;
    uint64_t stamp;
} ow_label_scratch;

/* OW_TOO_LARGE if the labels would pass the budget, or costs would not fit 32 bits.
 * `longest_connector` bounds the cost of any connector. Free them either way. */
ow_status ow_labels_build(ow_labels *labels, const ow_distances *distances,
                          ow_cost longest_connector, uint64_t budget);
void ow_labels_free(ow_labels *labels);

/* Makes a goal's exits the thing that ow_labels_cost_from measures to, until the scratch is next
 * used. Costs must be symmetric. False if memory ran out, or there are too many exits. */
bool ow_labels_set_target(const ow_labels *labels, const ow_graph *graph, ow_label_scratch *scratch,
                          const ow_connectors *exits);
ow_cost ow_labels_cost_from(const ow_labels *labels, const ow_label_scratch *scratch,
                            uint32_t node);

/* True if it beat the query's cost, and wrote the path. */
bool ow_labels_query(const ow_labels *labels, const ow_graph *graph, ow_label_scratch *scratch,
                     ow_graph_query *query);
