/* Each landmark is as far as can be from those before it. They take turns to be measured to and
 * measured from. */
#include "search/index/landmarks/cells.h"

#include "search/methods/bucket_search.h"

typedef struct placer {
    ow_cell_landmarks *landmarks;
    ow_space *space;
    ow_bucket_search buckets;
    ow_astar astar;
    size_t count;      /* of padded positions */
    uint16_t *nearest; /* for each, the cost of its nearest landmark. 0 outside the region */
    ow_pos farthest;
} placer;

/* Sets `farthest` to any of its cells. False if there is none, or memory ran out. */
static bool find_largest_region(placer *p)
{
    ow_space *space = p->space;
    uint32_t *sizes = calloc((size_t)space->regions->run_count + 1, sizeof *sizes), largest = 0;
    if (!sizes)
        return ow_work_fail(space->work, OW_NO_MEMORY);
    ow_box map = ow_whole_map(space->map);
    OW_EACH_POS (pos, map) {
        if (ow_space_fits(space, pos) && ++sizes[ow_region_of(space, pos)] > largest) {
            largest++;
            p->farthest = pos;
        }
    }
    free(sizes);
    return ow_work_spend(space->work, p->count / 8) && largest;
}

static ow_cost cost_at(const placer *p, size_t place)
{
    const ow_astar_node *node = &p->astar.nodes.items[place];
    return node->stamp == p->astar.stamp + 1 ? node->cost : OW_INFINITE_COST;
}

static ow_pos pos_at(const placer *p, size_t place)
{
    return (ow_pos){(int32_t)(place % p->astar.pitch), (int32_t)(place / p->astar.pitch)};
}

/* Few ways are longer than twice the farthest from any one cell, and those saturate. */
static bool choose_unit(placer *p)
{
    if (!ow_bucket_search_spread(&p->buckets, &p->astar, p->space, p->farthest, false))
        return false;
    ow_cost greatest = 0;
    for (size_t place = 0; place < p->count; place++) {
        ow_cost cost = cost_at(p, place);
        p->nearest[place] = cost == OW_INFINITE_COST ? 0 : UINT16_MAX;
        if (cost != OW_INFINITE_COST && cost > greatest) {
            greatest = cost;
            p->farthest = pos_at(p, place);
        }
    }
    p->landmarks->unit = greatest / (UINT16_MAX / 2) + 1;
    return true;
}

static bool place_landmark(placer *p, int lane)
{
    bool toward = lane % 2;
    if (!ow_bucket_search_spread(&p->buckets, &p->astar, p->space, p->farthest, toward))
        return false;
    size_t farthest = 0;
    for (size_t place = 0; place < p->count; place++) {
        ow_cost cost = cost_at(p, place);
        uint16_t units = cost == OW_INFINITE_COST
                             ? UINT16_MAX
                             : (uint16_t)OW_MIN(cost / p->landmarks->unit, UINT16_MAX);
        p->landmarks->lanes[place].of[lane] = toward ? units : (uint16_t)~units;
        p->nearest[place] = OW_MIN(p->nearest[place], units);
        farthest = p->nearest[place] > p->nearest[farthest] ? place : farthest;
    }
    p->farthest = farthest ? pos_at(p, farthest) : p->farthest;
    return ow_work_spend(p->space->work, p->count / 8);
}

bool ow_cell_landmarks_build(ow_cell_landmarks *landmarks, ow_space *space)
{
    const ow_map_data *data = &space->map->data;
    placer p = {landmarks, space, .count = ((size_t)data->width + 2) * (data->height + 2)};
    *landmarks = (ow_cell_landmarks){0};
    if (!find_largest_region(&p))
        return space->work->status == OW_OK;
    landmarks->bytes = p.count * sizeof(ow_lanes);
    landmarks->lanes = aligned_alloc(sizeof(ow_lanes), landmarks->bytes);
    p.nearest = calloc(p.count, sizeof *p.nearest);
    bool placed = landmarks->lanes && p.nearest && choose_unit(&p);
    for (int lane = 0; placed && lane < OW_LANES; lane++)
        placed = place_landmark(&p, lane);
    OW_BUCKET_SEARCH_ARRAYS(OW_FREE_ARRAY, p.buckets)
    free(p.astar.nodes.items);
    free(p.nearest);
    return placed;
}
