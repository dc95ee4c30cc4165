#include "search/world/space.h"

#include "base/error.h"
#include "search/parts/stamp.h"

enum {
    NODES_PER_EDIT = 1, /* what blocking or opening one cell of the lines counts as */
};

static void note_weight(ow_space *space, uint32_t weight)
{
    if (weight == OW_BLOCKED)
        return;
    space->least_weight = space->least_weight ? OW_MIN(space->least_weight, weight) : weight;
    space->greatest_weight = OW_MAX(space->greatest_weight, weight);
}

/* Finds the range of weights, and the tiles that are open to the agent but not on the map, or the
 * other way round. An agent that crosses what the map blocks cannot go by the map's regions. */
static void compare_tiles(ow_space *space)
{
    const ow_map *map = space->map;
    space->least_weight = space->greatest_weight = 0;
    space->lines.flipped_count = 0;
    space->regions = &map->walkable.regions;
    for (int i = 0; i < map->used_count; i++) {
        uint8_t tile = map->used[i];
        uint32_t weight = space->rules->weights[tile];
        note_weight(space, weight);
        if ((weight == OW_BLOCKED) == (map->weights[tile] == OW_BLOCKED))
            continue;
        space->lines.flipped[space->lines.flipped_count++] = tile;
        if (weight != OW_BLOCKED)
            space->regions = NULL;
    }
}

static bool forget_footprint_weights(ow_space *space)
{
    if (space->rules->size == 1 || ow_space_is_uniform(space))
        return true;
    if (ow_stamp_advance(&space->weight_stamp, 1, UINT32_MAX >> OW_WEIGHT_BITS))
        space->footprint_weights.capacity = 0;
    return OW_ENSURE_SCRATCH(&space->footprint_weights, ow_map_cell_count(space->map)) ||
           ow_work_fail(space->work, OW_NO_MEMORY);
}

uint32_t ow_space_footprint_weight(ow_space *space, ow_pos pos)
{
    uint32_t *known = &space->footprint_weights.items[ow_map_offset(space->map, ow_cell_of(pos))];
    if (*known >> OW_WEIGHT_BITS != space->weight_stamp) {
        uint32_t dearest = 0;
        ow_box footprint = ow_space_footprint(space, pos);
        OW_EACH_POS (covered, footprint)
            dearest = OW_MAX(dearest, space->rules->weights[ow_space_tile(space, covered)]);
        ow_work_add_overhead(space->work, ow_box_area(footprint) / OW_MARKS_PER_NODE);
        assert(dearest >> OW_WEIGHT_BITS == 0);
        *known = (uint32_t)space->weight_stamp << OW_WEIGHT_BITS | dearest;
    }
    return *known & ((1U << OW_WEIGHT_BITS) - 1);
}

/* Whether an open tile of this weight would open, or lower the weight of, a cell in the box. */
static bool makes_cheaper(const ow_space *space, ow_box box, uint32_t weight)
{
    OW_EACH_POS (pos, box) {
        uint8_t tile = space->map->data.cells[ow_map_offset(space->map, ow_cell_of(pos))];
        if (space->rules->weights[tile] == OW_BLOCKED || space->rules->weights[tile] > weight)
            return true;
    }
    return false;
}

static bool write_patch(ow_space *space, const ow_patch *patch)
{
    for (ow_box part = OW_NO_BOX; ow_patch_next_part(patch, space->map, &part);) {
        if (!ow_work_spend_overhead(space->work, ow_box_write_cost(part) / OW_MARKS_PER_NODE))
            return false;
        if (!ow_overlay_write(&space->overlay, space->map, part,
                              (uint16_t)(OW_MARK_PATCHED | patch->tile)))
            return ow_work_fail(space->work, OW_NO_MEMORY);
    }
    return true;
}

bool ow_space_write_patches(ow_space *space)
{
    for (; space->unwritten_count; space->unwritten_count--) {
        if (!write_patch(space, space->unwritten++))
            return false;
    }
    return true;
}

static bool apply_part(ow_space *space, ow_box box, uint32_t weight)
{
    uint64_t columns = (uint64_t)(box.high.x - box.low.x) + 1;
    if (!ow_work_spend_overhead(space->work, columns + ow_box_write_cost(box) / OW_MARKS_PER_NODE))
        return false;
    note_weight(space, weight);
    if (weight != OW_BLOCKED && !space->has_cheaper_cells && makes_cheaper(space, box, weight)) {
        space->has_cheaper_cells = true;
        space->regions = NULL;
    }
    return ow_lines_edit(&space->lines, box, weight != OW_BLOCKED);
}

static bool apply_patch(ow_space *space, const ow_patch *patch)
{
    /* Looking for the parts reads every cell. */
    uint64_t read = patch->keep_blocked ? ow_box_area(ow_patch_box(patch, space->map)) : 0;
    bool going = ow_work_spend_overhead(space->work, 1 + read / OW_MARKS_PER_NODE);
    for (ow_box part = OW_NO_BOX; going && ow_patch_next_part(patch, space->map, &part);)
        going = apply_part(space, part, space->rules->weights[patch->tile]);
    return going;
}

bool ow_space_bar(ow_space *space, const ow_barrier *barrier)
{
    ow_cell cell = {barrier->x, barrier->y};
    if (!ow_work_spend_overhead(space->work, (uint64_t)space->rules->size))
        return false;
    ow_directions before = ow_map_contains(space->map, cell)
                               ? ow_barriers_at(&space->barriers, ow_pos_of(cell))
                               : barrier->directions;
    if (before == barrier->directions)
        return true;
    space->is_barred = !space->rules->ignore_barriers;
    if (space->is_barred && before & ~barrier->directions) {
        space->has_lifted_barriers = true;
        /* Only the regions of a large agent are divided by walls. */
        space->regions = space->rules->size == 1 ? space->regions : NULL;
    }
    if (!ow_barriers_replace(&space->barriers, ow_pos_of(cell), barrier->directions))
        return ow_work_fail(space->work, OW_NO_MEMORY);
    return ow_lines_edit_walls(&space->lines, ow_pos_of(cell));
}

bool ow_space_patch(ow_space *space, const ow_patch *patch)
{
    return apply_patch(space, patch) && write_patch(space, patch) &&
           forget_footprint_weights(space);
}

static bool occupy(ow_space *space, const ow_cell *cells, size_t count)
{
    if (!ow_overlay_expect_units(&space->overlay, space->map, count))
        return ow_work_fail(space->work, OW_NO_MEMORY);
    for (size_t i = 0; i < count; i++) {
        if (!ow_work_spend_overhead(space->work, NODES_PER_EDIT + (uint64_t)space->rules->size / 8))
            return false;
        if (!ow_map_contains(space->map, cells[i]))
            continue;
        space->has_occupied = true;
        ow_overlay_occupy(&space->overlay, space->map, ow_pos_of(cells[i]));
        if (!ow_lines_edit_cell(&space->lines, ow_pos_of(cells[i]), false))
            return false;
    }
    return true;
}

static bool apply_world(ow_space *space, const ow_world *world)
{
    for (size_t i = 0; i < world->patch_count; i++) {
        if (!apply_patch(space, &world->patches[i]))
            return false;
    }
    for (size_t i = 0; i < world->barrier_count; i++) {
        if (!ow_space_bar(space, &world->barriers[i]))
            return false;
    }
    if ((world->occupied_count || !ow_space_is_uniform(space)) && !ow_space_write_patches(space))
        return false;
    return !world->occupied_count || occupy(space, world->occupied, world->occupied_count);
}

ow_status ow_space_open(ow_space *space, const ow_world *world, const ow_rules *rules,
                        const ow_walkable *walkable, ow_work *work, ow_error *error)
{
    ow_overlay_erase(&space->overlay);
    space->lines.map = space->map = world->map;
    space->lines.work = space->work = work;
    space->lines.size = rules->size;
    space->lines.corners = rules->corners;
    ow_barriers_open(&space->barriers, world->map);
    space->lines.barriers = rules->ignore_barriers ? NULL : &space->barriers;
    space->is_barred = world->map->barred_cells && !rules->ignore_barriers;
    space->see_through_barriers = world->see_through_barriers;
    space->rules = rules;
    space->unwritten = world->patches;
    space->unwritten_count = world->patch_count;
    space->has_cheaper_cells = space->has_lifted_barriers = space->has_occupied = false;
    space->under_agent = OW_NO_BOX;
    compare_tiles(space);

    if (walkable)
        space->regions = &walkable->regions;
    else if (rules->size == 1 && !space->lines.flipped_count)
        walkable = &space->map->walkable;
    bool opened = ow_lines_open(&space->lines, walkable) && apply_world(space, world) &&
                  forget_footprint_weights(space);
    return opened ? OW_OK : ow_work_report(work, error);
}

/* Opens the occupied cells in a box, or blocks them again. */
static bool set_occupied_cells(ow_space *space, ow_box box, bool ignored)
{
    OW_EACH_POS (pos, box) {
        if (!ow_overlay_is_occupied(&space->overlay, space->map, pos))
            continue;
        bool open = ignored && space->rules->weights[ow_space_tile(space, pos)] != OW_BLOCKED;
        ow_work_add_overhead(space->work, NODES_PER_EDIT);
        if (!ow_lines_edit_cell(&space->lines, pos, open))
            return false;
    }
    return ow_work_spend_overhead(space->work, ow_box_area(box) / OW_MARKS_PER_NODE);
}

void ow_space_remove_agent(ow_space *space)
{
    ow_box before = space->under_agent;
    space->under_agent = OW_NO_BOX;
    set_occupied_cells(space, before, false);
}

static void move_agent(ow_space *space, ow_pos start)
{
    ow_space_remove_agent(space);
    if (space->work->status != OW_OK)
        return;
    space->under_agent = ow_space_footprint(space, start);
    set_occupied_cells(space, space->under_agent, true);
}

bool ow_space_may_set_out(ow_space *space, ow_pos start)
{
    assert(ow_space_is_same_for_all_starts(space));
    if (space->rules->leave_blocked_start)
        return true;
    return space->has_occupied ? space->rules->weights[ow_space_tile(space, start)] != OW_BLOCKED
                               : ow_space_fits(space, start);
}

bool ow_space_place_agent(ow_space *space, ow_cell start, ow_outcome *why_not)
{
    if (!ow_map_contains(space->map, start)) {
        *why_not = OW_OUT_OF_BOUNDS;
        return false;
    }
    if (space->has_occupied)
        move_agent(space, ow_pos_of(start));
    if (ow_space_fits(space, ow_pos_of(start)) || space->rules->leave_blocked_start)
        return true;
    *why_not = OW_START_BLOCKED;
    return false;
}
