/* Placing landmarks: in each component, every one as far as can be from those before it. */
#include "search/index/landmarks/landmarks.h"

#include "base/aligned.h"

#include <string.h>

enum {
    /* A smaller component is searched as quickly without them. */
    FEWEST_NODES = 24,
};

typedef struct component {
    const uint32_t *nodes;
    uint32_t count;
} component;

static void record(ow_landmarks *landmarks, const ow_distances *d, component c, int landmark,
                   int way)
{
    size_t ways = (size_t)ow_graph_ways(d->graph);
    for (uint32_t i = 0; i < c.count; i++) {
        ow_cost cost = d->costs[c.nodes[i]];
        landmarks->costs[c.nodes[i] * ways + (size_t)way].of[landmark] =
            cost == OW_INFINITE_COST ? UINT16_MAX
                                     : (uint16_t)OW_MIN(cost >> landmarks->shift, UINT16_MAX);
    }
}

static uint32_t farthest_from_all(const ow_landmarks *landmarks, const ow_distances *d, int placed)
{
    size_t ways = (size_t)ow_graph_ways(d->graph);
    uint32_t farthest = d->settled[0];
    uint16_t greatest = 0;
    for (uint32_t i = 0; i < d->settled_count; i++) {
        const ow_landmark_costs *of_node = &landmarks->costs[d->settled[i] * ways];
        uint16_t least = UINT16_MAX;
        for (int landmark = 0; landmark < placed; landmark++)
            least = OW_MIN(least, of_node->of[landmark]);
        if (least >= greatest) {
            greatest = least;
            farthest = d->settled[i];
        }
    }
    return farthest;
}

/* `nodes` has room for them all. */
static bool place_in_component(ow_landmarks *landmarks, ow_distances *d, uint32_t root,
                               uint32_t *nodes)
{
    if (!ow_distances_measure_component(d, root, OW_TO_ROOT))
        return false;
    component c = {memcpy(nodes, d->settled, d->settled_count * sizeof *nodes), d->settled_count};
    for (int landmark = 0; landmark < OW_LANDMARKS && c.count >= FEWEST_NODES; landmark++) {
        uint32_t chosen = farthest_from_all(landmarks, d, landmark);
        for (int way = 0; way < ow_graph_ways(d->graph); way++) {
            if (!ow_distances_measure(d, chosen, (ow_way)way))
                return false;
            record(landmarks, d, c, landmark, way);
        }
        /* Past a one-way step, the last landmark may reach few nodes to choose the next among. */
        if (d->settled_count < c.count / 2 && !ow_distances_measure_component(d, root, OW_TO_ROOT))
            return false;
    }
    return true;
}

bool ow_landmarks_build(ow_landmarks *landmarks, ow_distances *distances)
{
    /* An even number of nodes fills whole cache lines. */
    size_t count = ((size_t)distances->graph->node_count | 1) + 1;
    size_t bytes = count * (size_t)ow_graph_ways(distances->graph) * sizeof(ow_landmark_costs);
    *landmarks = (ow_landmarks){ow_aligned_allocate(bytes), 0, distances->lengths, bytes};
    if (!landmarks->costs)
        return false;
    memset(landmarks->costs, 0, bytes);
    while (distances->diameter >> landmarks->shift >= UINT16_MAX)
        landmarks->shift++;
    uint32_t *nodes = calloc(count, sizeof *nodes);
    bool placed = nodes;
    for (size_t i = 0; placed && i < distances->roots.count; i++)
        placed = place_in_component(landmarks, distances, distances->roots.items[i], nodes);
    free(nodes);
    return placed;
}
