/* Building an index: for each agent its lines, the graph, and labels or else landmarks. */
#include "search/index/index.h"

#include "base/aligned.h"
#include "base/error.h"
#include "search/methods/bucket_search.h"

#include <xxhash.h>

enum {
    /* The default budget for labels, in entries: about 40 MB for 1024 x 1024. */
    LEAST_BUDGET = 1 << 21,
    BUDGET_PER_CELL = 2,
    /* Places in the labels' paths are numbered in 31 bits. */
    GREATEST_BUDGET = 1 << 29,
    /* Landmarks for every cell take 32 bytes of each. Coarse ones take 8, but gain less. */
    MOST_COARSE_CELLS = 1 << 21,
    MOST_LANDMARK_CELLS = 1 << 22,
};

static bool build_walkable(ow_walkable *walkable, ow_space *space)
{
    for (ow_axis axis = OW_ROWS; axis < OW_AXES; axis++) {
        ow_bitmap *open = &walkable->open[axis];
        *open = space->map->walkable.open[axis];
        open->words = calloc(ow_bitmap_words(open), sizeof *open->words);
        if (!open->words)
            return false;
        for (int index = 0; index < open->lines; index++) {
            if (!ow_work_spend(space->work, (uint64_t)open->stride))
                return false;
            const ow_word *line = ow_space_line(space, axis, index);
            for (int i = 0; i < open->stride; i++)
                ow_bitmap_line(open, index)[i] = line[i].open;
        }
    }
    return ow_walkable_finish(walkable, ow_map_grid(space->map));
}

static ow_status build_labels(ow_agent_index *indexed, const ow_space *space,
                              const ow_distances *distances, uint64_t budget)
{
    const ow_map_data *data = &space->map->data;
    ow_cost longest_connector =
        ow_octile_length(distances->lengths, (int)data->width, (int)data->height) *
        (space->greatest_weight / indexed->graph.weight_unit);
    ow_status status = ow_labels_build(&indexed->labels, distances, longest_connector, budget);
    if (status != OW_OK) {
        ow_labels_free(&indexed->labels);
        return status;
    }
    indexed->facts.method = OW_INDEX_LABELS;
    indexed->lengths = indexed->labels.lengths;
    return !ow_graph_is_plain(&indexed->graph) ||
                   ow_diagonals_build(&indexed->diagonals, indexed->walkable, space->work)
               ? OW_OK
               : OW_NO_MEMORY;
}

static ow_status build_method(ow_agent_index *indexed, const ow_space *space, uint64_t budget)
{
    ow_distances distances;
    ow_status status =
        ow_distances_open(&distances, &indexed->graph, indexed->rules.lengths, space->work)
            ? build_labels(indexed, space, &distances, budget)
            : OW_NO_MEMORY;
    if (status == OW_TOO_LARGE) {
        indexed->facts.method = OW_INDEX_LANDMARKS;
        indexed->lengths = indexed->rules.lengths;
        status = ow_landmarks_build(&indexed->landmarks, &distances) ? OW_OK : OW_NO_MEMORY;
    }
    ow_distances_free(&distances);
    return status;
}

/* On ground of one cost, coarse landmarks guide JPS. They ignore corners, so as to hold for agents
 * that are not indexed too. Anywhere else it is the bucket search that takes over from the graph.
 */
static bool build_for_cells(ow_agent_index *indexed, ow_space *space, const ow_index *earlier)
{
    bool is_coarse =
        space->rules->grid == OW_GRID_SQUARE && !space->is_barred && ow_space_is_uniform(space);
    if (ow_map_cell_count(space->map) > (is_coarse ? MOST_COARSE_CELLS : MOST_LANDMARK_CELLS) ||
        !ow_bucket_search_suits(space) ||
        (is_coarse && indexed->rules.movement != OW_FOUR_WAY &&
         ow_index_landmarks_for(earlier, space->rules, &(ow_cell_landmarks){0})))
        return true;
    ow_rules loose = indexed->rules;
    if (is_coarse) {
        loose.movement = OW_EIGHT_WAY;
        loose.corners = OW_CORNERS_IGNORE;
    }
    space->rules = &loose;
    space->regions = &indexed->walkable->regions;
    bool built = ow_cell_landmarks_build(&indexed->cells, space, is_coarse);
    space->rules = &indexed->rules;
    indexed->facts.has_cell_landmarks = indexed->cells.lanes;
    return built;
}

/* Any failure that the work has not recorded is for want of memory. */
static ow_status build_from_space(ow_agent_index *indexed, ow_space *space, const ow_index *earlier,
                                  uint64_t budget)
{
    indexed->walkable =
        ow_space_uses_shared_lines(space) ? &space->map->walkable : &indexed->own_walkable;
    if (indexed->walkable == &indexed->own_walkable &&
        !build_walkable(&indexed->own_walkable, space))
        return OW_NO_MEMORY;
    if (!build_for_cells(indexed, space, earlier))
        return OW_NO_MEMORY;
    if (space->rules->grid != OW_GRID_SQUARE) {
        indexed->facts.method = indexed->cells.lanes ? OW_INDEX_LANDMARKS : OW_INDEX_NONE;
        indexed->facts.nodes = (uint32_t)ow_map_cell_count(space->map);
        return OW_OK;
    }
    ow_status status = ow_graph_build(&indexed->graph, space, indexed->walkable);
    indexed->facts.nodes = indexed->graph.node_count;
    if (status == OW_TOO_LARGE) {
        /* The agent is left to the searches, which still gain by its lines. */
        ow_graph_free(&indexed->graph);
        return OW_OK;
    }
    return status == OW_OK ? build_method(indexed, space, budget) : status;
}

static ow_status build_agent_index(ow_index *index, const ow_agent *agent, uint64_t budget,
                                   ow_work *work, ow_error *error)
{
    const ow_map *map = index->map;
    ow_agent_index *indexed = &index->agents[index->agent_count++];
    OW_TRY(ow_rules_set(&indexed->rules, map, agent, error));
    indexed->key = ow_agent_key_of(agent);
    /* So that agents which match get the same index. */
    indexed->rules.leave_blocked_start = false;
    if (indexed->rules.movement == OW_ANY_ANGLE)
        indexed->rules.movement = OW_EIGHT_WAY;

    ow_space space = {0};
    bool built =
        ow_space_open(&space, &(ow_world){map}, &indexed->rules, NULL, work, error) == OW_OK &&
        build_from_space(indexed, &space, index, budget) == OW_OK;
    ow_space_free(&space);
    if (!built)
        ow_work_fail(work, OW_NO_MEMORY);
    OW_TRY(ow_work_report(work, error));
    indexed->facts.label_entries = indexed->labels.entry_count;
    indexed->facts.bytes = sizeof *indexed + indexed->graph.bytes + indexed->labels.bytes +
                           indexed->diagonals.bytes + indexed->landmarks.bytes +
                           indexed->cells.bytes + ow_walkable_bytes(&indexed->own_walkable);
    return OW_OK;
}

/* Stands between the build and the caller's budget, to say what memory it needs. */
typedef struct gauge {
    const ow_index_options *options;
    const ow_index *index;
} gauge;

/* An upper bound, for the agent being built. Nodes and edges count as they become known. */
static size_t bytes_to_build(const ow_agent_index *indexed, const ow_map *map, uint64_t budget)
{
    enum {
        PER_CELL = 8,
        PER_LANDMARK_CELL = 64,
        PER_NODE = 512,
        PER_LABEL_ENTRY = 96,
    };
    uint64_t cells = ow_map_cell_count(map), nodes = indexed->graph.node_count;
    nodes = nodes <= OW_MOST_NODES ? nodes : 0;
    return cells * (PER_CELL + (indexed->cells.bytes ? PER_LANDMARK_CELL : 0)) + nodes * PER_NODE +
           2 * indexed->graph.edges.capacity * sizeof *indexed->graph.edges.items +
           OW_MIN(budget, 8 * nodes * nodes) * PER_LABEL_ENTRY;
}

static bool report_and_ask(void *context)
{
    const gauge *g = context;
    const ow_budget *budget = g->options->budget;
    const ow_agent_index *last = &g->index->agents[g->index->agent_count - 1];
    g->options->needs(budget->context,
                      ow_index_bytes(g->index) +
                          bytes_to_build(last, g->index->map, g->options->label_budget));
    return budget->interrupted && budget->interrupted(budget->context);
}

ow_status ow_index_create(ow_map *map, const ow_index_options *options, ow_index **index,
                          ow_error *error)
{
    static const ow_agent default_agent = {0};
    ow_index_options chosen = options ? *options : (ow_index_options){0};
    if (!chosen.agent_count) {
        chosen.agents = &default_agent;
        chosen.agent_count = 1;
    }
    if (!chosen.label_budget)
        chosen.label_budget = OW_MAX(LEAST_BUDGET, BUDGET_PER_CELL * ow_map_cell_count(map));
    chosen.label_budget = OW_MIN(chosen.label_budget, GREATEST_BUDGET);
    *index = NULL;
    if (chosen.agent_count > OW_MAX_INDEXED_AGENTS)
        return OW_FAIL(error, OW_TOO_LARGE, "past the limit of %d agents", OW_MAX_INDEXED_AGENTS);

    ow_index *made = calloc(1, sizeof *made + chosen.agent_count * sizeof(ow_agent_index));
    if (!made)
        return OW_FAIL_MEMORY(error);
    made->map = ow_map_retain(map);
    ow_work work;
    gauge g = {&chosen, made};
    ow_budget gauged = {chosen.budget ? chosen.budget->nodes : 0, 0, report_and_ask, &g};
    ow_work_start(&work, chosen.budget && chosen.needs ? &gauged : chosen.budget);
    while (made->agent_count < chosen.agent_count) {
        size_t i = made->agent_count;
        ow_status status =
            build_agent_index(made, &chosen.agents[i], chosen.label_budget, &work, error);
        if (status != OW_OK) {
            ow_error_prefix(error, "index[%zu]: ", i);
            ow_index_destroy(made);
            return status;
        }
    }
    *index = made;
    return OW_OK;
}

void ow_index_destroy(ow_index *index)
{
    if (!index)
        return;
    for (ow_agent_index *indexed = index->agents; indexed < index->agents + index->agent_count;
         indexed++) {
        ow_graph_free(&indexed->graph);
        ow_labels_free(&indexed->labels);
        ow_walkable_free(&indexed->own_walkable);
        free(indexed->diagonals.words);
        ow_aligned_free(indexed->landmarks.costs);
        ow_aligned_free(indexed->cells.lanes);
    }
    ow_map_release(index->map);
    free(index);
}

size_t ow_index_agent_count(const ow_index *index)
{
    return index->agent_count;
}

ow_index_facts ow_index_describe(const ow_index *index, size_t agent)
{
    return agent < index->agent_count ? index->agents[agent].facts : (ow_index_facts){0};
}

static bool weigh_alike(const ow_rules *a, const ow_rules *b, const ow_map *map)
{
    for (int i = 0; a->weights != b->weights && i < map->used_count; i++) {
        if (a->weights[map->used[i]] != b->weights[map->used[i]])
            return false;
    }
    return true;
}

static bool move_alike(const ow_rules *a, const ow_rules *b, const ow_map *map)
{
    return (a->movement == OW_FOUR_WAY) == (b->movement == OW_FOUR_WAY) &&
           a->corners == b->corners && a->size == b->size && a->diagonal_cost == b->diagonal_cost &&
           (a->ignore_barriers == b->ignore_barriers || !map->barred_cells) &&
           weigh_alike(a, b, map);
}

/* Whether an agent's every step is one that an indexed agent's landmarks count, at no less cost. */
static bool is_bounded_by(const ow_agent_index *indexed, const ow_rules *rules, const ow_map *map)
{
    const ow_rules *own = &indexed->rules;
    ow_corners corners = indexed->cells.shift ? OW_CORNERS_IGNORE : own->corners;
    return (!map->barred_cells || own->ignore_barriers) &&
           (own->movement != OW_FOUR_WAY || rules->movement == OW_FOUR_WAY) &&
           rules->corners <= corners && rules->size >= own->size &&
           rules->diagonal_cost >= own->diagonal_cost && weigh_alike(own, rules, map);
}

bool ow_index_landmarks_for(const ow_index *index, const ow_rules *rules,
                            ow_cell_landmarks *landmarks)
{
    const ow_agent_index *best = ow_index_for_agent(index, rules);
    for (size_t i = 0; index && i < index->agent_count && !(best && best->cells.lanes); i++)
        best = is_bounded_by(&index->agents[i], rules, index->map) ? &index->agents[i] : NULL;
    if (!best || !best->cells.lanes)
        return false;
    *landmarks = best->cells;
    landmarks->unit =
        (ow_cost)((double)landmarks->unit * ow_lengths_scale(best->rules.lengths, rules->lengths));
    return true;
}

/* It covers what move_alike compares. */
ow_status ow_index_key(const ow_map *map, const ow_agent *agent, uint64_t *key, ow_error *error)
{
    ow_rules rules;
    OW_TRY(ow_rules_set_leniently(&rules, map, agent, error));
    const double traits[] = {rules.movement == OW_FOUR_WAY, rules.corners, rules.size,
                             rules.diagonal_cost, rules.ignore_barriers && map->barred_cells};
    uint32_t weights[OW_TILE_VALUES];
    for (int i = 0; i < map->used_count; i++)
        weights[i] = rules.weights[map->used[i]];
    *key = XXH3_64bits_withSeed(weights, (size_t)map->used_count * sizeof *weights,
                                XXH3_64bits(traits, sizeof traits));
    return OW_OK;
}

const ow_agent_index *ow_index_for_agent(const ow_index *index, const ow_rules *rules)
{
    for (size_t i = 0; index && i < index->agent_count; i++) {
        if (move_alike(&index->agents[i].rules, rules, index->map))
            return &index->agents[i];
    }
    return NULL;
}

size_t ow_index_bytes(const ow_index *index)
{
    size_t bytes = 0;
    for (size_t i = 0; i < ow_index_agent_count(index); i++)
        bytes += ow_index_describe(index, i).bytes;
    return bytes;
}
