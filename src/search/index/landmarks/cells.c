/* Each landmark is as far as can be from those before it. They take turns to be measured to and
 * measured from. */
#include "search/index/landmarks/cells.h"

#include "base/aligned.h"
#include "search/methods/bucket_search.h"

enum {
    CELLS_PER_NODE = 8,
};

/* The cells that share some lanes. */
typedef struct place {
    uint32_t low;     /* a packed position */
    uint16_t nearest; /* the cost of the nearest landmark */
} place;

typedef struct placer {
    ow_cell_landmarks *landmarks;
    ow_space *space;
    ow_bucket_search buckets;
    ow_astar astar;
    OW_ARRAY(place) places; /* of the region, in the order of their lanes */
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
    return ow_work_spend(space->work, ow_map_cell_count(space->map) / CELLS_PER_NODE) && largest;
}

/* The least cost of the cells that share a position's lanes. */
OW_INLINE ow_cost least_cost(const placer *p, ow_pos low, int side)
{
    ow_cost least = OW_INFINITE_COST;
    for (int y = low.y; y < low.y + side; y++) {
        for (int x = low.x; x < low.x + side; x++) {
            const ow_astar_node *node = ow_astar_node_at(&p->astar, (ow_pos){x, y});
            least =
                OW_MIN(least, node->stamp == p->astar.stamp + 1 ? node->cost : OW_INFINITE_COST);
        }
    }
    return least;
}

/* Of the cells that share a position's lanes, one that the last search reached. */
static ow_pos reached_cell(const placer *p, ow_pos low)
{
    ow_pos pos = low;
    for (int i = 1; !ow_astar_has_settled(&p->astar, pos); i++)
        pos = (ow_pos){low.x + i % 2, low.y + i / 2};
    return pos;
}

/* Lists the lanes of the region, and chooses their unit. Few ways are longer than twice the
 * farthest from any one cell, and those saturate. */
static bool survey(placer *p)
{
    if (!ow_bucket_search_spread(&p->buckets, &p->astar, p->space, p->farthest, false))
        return false;
    const ow_map_data *data = &p->space->map->data;
    int side = 1 << p->landmarks->shift, strip = side * OW_STRIP_WIDTH;
    ow_cost greatest = 0;
    for (int left = 0; left <= (int)data->width; left += strip) {
        ow_pos low;
        for (low.y = 0; low.y <= (int)data->height; low.y += side) {
            for (low.x = left; low.x < left + strip && low.x <= (int)data->width; low.x += side) {
                ow_cost cost = least_cost(p, low, side);
                bool is_reached = cost != OW_INFINITE_COST;
                /* Past a one-way step, a cell that was not reached may still lead to a landmark. */
                bool is_listed =
                    is_reached || (p->space->is_barred && ow_space_fits(p->space, low));
                if (is_listed &&
                    !OW_PUSH(&p->places, (place){ow_pos_pack(low), is_reached ? UINT16_MAX : 0}))
                    return false;
                if (is_reached && cost > greatest) {
                    greatest = cost;
                    p->farthest = reached_cell(p, low);
                }
            }
        }
    }
    p->landmarks->unit = greatest / (UINT16_MAX / 2) + 1;
    return ow_work_spend(p->space->work, ow_map_cell_count(p->space->map) / CELLS_PER_NODE);
}

/* Where ways are as long in both directions, one search fills a pair of lanes. */
OW_INLINE void fill_lane(placer *p, int lane, int side)
{
    const ow_cell_landmarks landmarks = *p->landmarks;
    const place *farthest = p->places.items;
    for (place *at = p->places.items; at < p->places.items + p->places.count; at++) {
        ow_pos low = ow_pos_unpack(at->low);
        uint16_t units = (uint16_t)OW_MIN(least_cost(p, low, side) / landmarks.unit, UINT16_MAX);
        uint16_t *lanes = ow_lanes_at(&landmarks, low)->of;
        if (side == 1) {
            lanes[lane] = lane % 2 ? units : (uint16_t)~units;
        } else {
            lanes[lane] = ow_excess((uint16_t)~units, landmarks.spread);
            lanes[lane + 1] = units;
        }
        at->nearest = OW_MIN(at->nearest, units);
        farthest = at->nearest > farthest->nearest ? at : farthest;
    }
    p->farthest =
        side == 1 ? ow_pos_unpack(farthest->low) : reached_cell(p, ow_pos_unpack(farthest->low));
}

static bool place_landmarks(placer *p)
{
    int side = 1 << p->landmarks->shift;
    int lanes_per_search = p->landmarks->shift ? 2 : 1;
    for (int lane = 0; lane < OW_LANES; lane += lanes_per_search) {
        if (!ow_bucket_search_spread(&p->buckets, &p->astar, p->space, p->farthest, lane % 2))
            return false;
        if (side == 1)
            fill_lane(p, lane, 1);
        else
            fill_lane(p, lane, 2);
        if (!ow_work_spend(p->space->work, p->places.count / CELLS_PER_NODE))
            return false;
    }
    return true;
}

/* Cells outside the region have no way to or from any landmark. */
static bool allocate(ow_cell_landmarks *landmarks, const ow_map_data *data)
{
    size_t strips = ((data->width + 1) >> landmarks->shift) / OW_STRIP_WIDTH + 1;
    landmarks->strip_size = (((size_t)(data->height + 1) >> landmarks->shift) + 1) * OW_STRIP_WIDTH;
    landmarks->bytes = strips * landmarks->strip_size * sizeof(ow_lanes);
    landmarks->lanes = ow_aligned_allocate(landmarks->bytes);
    ow_lanes none;
    for (int lane = 0; lane < OW_LANES; lane++)
        none.of[lane] = lane % 2 ? UINT16_MAX : 0;
    for (size_t i = 0; landmarks->lanes && i < strips * landmarks->strip_size; i++)
        landmarks->lanes[i] = none;
    return landmarks->lanes;
}

bool ow_cell_landmarks_build(ow_cell_landmarks *landmarks, ow_space *space, bool is_coarse)
{
    assert(!is_coarse || (ow_space_is_uniform(space) && !space->is_barred &&
                          space->rules->corners == OW_CORNERS_IGNORE));
    placer p = {landmarks, space};
    *landmarks = (ow_cell_landmarks){.shift = is_coarse};
    if (!find_largest_region(&p))
        return space->work->status == OW_OK;
    bool placed = allocate(landmarks, &space->map->data) && survey(&p);
    if (placed && is_coarse)
        landmarks->spread = (uint16_t)OW_MIN(
            ow_step_cost_at(space->rules, 1, space->least_weight) / landmarks->unit + 1,
            UINT16_MAX);
    placed = placed && place_landmarks(&p);
    OW_BUCKET_SEARCH_ARRAYS(OW_FREE_ARRAY, p.buckets)
    free(p.astar.nodes.items);
    free(p.places.items);
    return placed;
}
