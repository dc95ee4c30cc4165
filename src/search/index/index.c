/* Building an index: for each agent the ground, the graph, and the best method that fits. */
#include "search/index/index.h"

#include "base/error.h"

enum {
    /* The default budget for labels, in entries: about 40 MB for 1024 x 1024. */
    LEAST_BUDGET = 1 << 21,
    BUDGET_PER_CELL = 2,
    /* Walks are numbered in 31 bits. */
    GREATEST_BUDGET = 1 << 29,
};

static bool build_ground(ow_ground *ground, ow_view *view)
{
    for (ow_axis axis = OW_ROWS; axis < OW_AXES; axis++) {
        ow_bitmap *open = &ground->open[axis];
        *open = view->map->ground.open[axis];
        open->words = calloc(ow_bitmap_words(open), sizeof *open->words);
        if (!open->words)
            return false;
        for (int index = 0; index < open->lines; index++) {
            const ow_word *line = ow_view_line(view, axis, index);
            for (int i = 0; i < open->stride; i++)
                ow_bitmap_line(open, index)[i] = line[i].open;
        }
    }
    return ow_ground_finish(ground);
}

static ow_status build_labels(ow_layer *layer, const ow_view *view, const ow_distances *distances,
                              uint64_t budget)
{
    const ow_map_data *data = &view->map->data;
    ow_cost longest_gate = ow_open_length(distances->lengths, (int)data->width, (int)data->height) *
                           (view->greatest_weight / layer->graph.weight_unit);
    ow_status status = ow_labels_build(&layer->labels, distances, longest_gate, budget);
    if (status != OW_OK) {
        ow_labels_free(&layer->labels);
        return status;
    }
    layer->facts.method = OW_INDEX_LABELS;
    layer->lengths = layer->labels.lengths;
    return layer->graph.weights || ow_diagonals_build(&layer->diagonals, layer->ground)
               ? OW_OK
               : OW_NO_MEMORY;
}

static ow_status build_method(ow_layer *layer, const ow_view *view, uint64_t budget)
{
    ow_distances distances;
    ow_status status = ow_distances_open(&distances, &layer->graph, layer->rules.lengths)
                           ? build_labels(layer, view, &distances, budget)
                           : OW_NO_MEMORY;
    if (status == OW_TOO_LARGE) {
        layer->facts.method = OW_INDEX_LANDMARKS;
        layer->lengths = layer->rules.lengths;
        status = ow_landmarks_build(&layer->landmarks, &distances) ? OW_OK : OW_NO_MEMORY;
    }
    ow_distances_free(&distances);
    return status;
}

static ow_status build_from_view(ow_layer *layer, ow_view *view, uint64_t budget)
{
    layer->ground = ow_view_is_shared(view) ? &view->map->ground : &layer->own_ground;
    if (layer->ground == &layer->own_ground && !build_ground(&layer->own_ground, view))
        return OW_NO_MEMORY;
    ow_status status = ow_graph_build(&layer->graph, view, layer->ground);
    layer->facts.nodes = layer->graph.node_count;
    if (status != OW_TOO_LARGE)
        return status == OW_OK ? build_method(layer, view, budget) : status;
    ow_graph_free(&layer->graph);
    return OW_OK;
}

static ow_status build_layer(ow_layer *layer, const ow_map *map, const ow_agent *agent,
                             uint64_t budget, ow_error *error)
{
    OW_TRY(ow_rules_set(&layer->rules, map, agent, error));
    if (layer->rules.movement == OW_ANY_ANGLE || layer->rules.corners != OW_CORNERS_BOTH_FREE)
        return OW_FAIL(error, OW_UNSUPPORTED,
                       "only an agent that moves on the grid and cuts no corners can be indexed");
    ow_meter meter;
    ow_view view = {0};
    ow_meter_start(&meter, NULL);
    bool built =
        ow_view_open(&view, &(ow_world){map}, &layer->rules, NULL, &meter, error) == OW_OK &&
        build_from_view(layer, &view, budget) == OW_OK;
    ow_view_free(&view);
    if (!built)
        return OW_FAIL_MEMORY(error);
    layer->facts.label_entries = layer->labels.entry_count;
    layer->facts.bytes = sizeof *layer + layer->graph.bytes + layer->labels.bytes +
                         layer->diagonals.bytes + layer->landmarks.bytes +
                         ow_ground_bytes(&layer->own_ground);
    return OW_OK;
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
    *index = NULL;
    if (chosen.agent_count > OW_MAX_INDEXED_AGENTS)
        return OW_FAIL(error, OW_TOO_LARGE, "past the limit of %d agents", OW_MAX_INDEXED_AGENTS);

    ow_index *made = calloc(1, sizeof *made + chosen.agent_count * sizeof(ow_layer));
    if (!made)
        return OW_FAIL_MEMORY(error);
    made->map = ow_map_retain(map);
    while (made->layer_count < chosen.agent_count) {
        size_t i = made->layer_count++;
        ow_status status = build_layer(&made->layers[i], map, &chosen.agents[i],
                                       OW_MIN(chosen.label_budget, GREATEST_BUDGET), error);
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
    for (ow_layer *layer = index->layers; layer < index->layers + index->layer_count; layer++) {
        ow_graph_free(&layer->graph);
        ow_labels_free(&layer->labels);
        ow_ground_free(&layer->own_ground);
        free(layer->diagonals.words);
        free(layer->landmarks.bearings);
    }
    ow_map_release(index->map);
    free(index);
}

size_t ow_index_agent_count(const ow_index *index)
{
    return index->layer_count;
}

ow_index_facts ow_index_describe(const ow_index *index, size_t agent)
{
    return agent < index->layer_count ? index->layers[agent].facts : (ow_index_facts){0};
}

static bool move_alike(const ow_rules *a, const ow_rules *b, const ow_map *map)
{
    bool alike = a->movement == b->movement && a->corners == b->corners && a->size == b->size &&
                 a->diagonal_cost == b->diagonal_cost;
    for (int i = 0; alike && a->weights != b->weights && i < map->used_count; i++)
        alike = a->weights[map->used[i]] == b->weights[map->used[i]];
    return alike;
}

const ow_layer *ow_index_layer(const ow_index *index, const ow_rules *rules)
{
    for (size_t i = 0; index && i < index->layer_count; i++) {
        if (move_alike(&index->layers[i].rules, rules, index->map))
            return &index->layers[i];
    }
    return NULL;
}

void ow_index_scratch_free(ow_index_scratch *scratch)
{
    free(scratch->entries.items);
    free(scratch->exits.items);
    free(scratch->links.items);
    free(scratch->ends.items);
    free(scratch->labels.hubs.items);
    free(scratch->labels.chunks.items);
    free(scratch->landmarks.nodes.items);
    free(scratch->landmarks.exit_of.items);
    free(scratch->landmarks.heap.items);
}

size_t ow_index_bytes(const ow_index *index)
{
    size_t bytes = 0;
    for (size_t i = 0; i < ow_index_agent_count(index); i++)
        bytes += ow_index_describe(index, i).bytes;
    return bytes;
}
