/* D* Lite (Koenig and Likhachev, 2002). It searches back from the goal, and keeps two costs to it
 * for each cell: g, as of the cell's last expansion, and rhs, by the best of its steps now. A
 * change makes the two differ in some cells, and only those that bear on the agent's route are
 * expanded. */
#include "base/error.h"
#include "search/parts/heap.h"
#include "search/parts/path_builder.h"
#include "search/world/price.h"
#include "search/world/steps.h"

#include <octway/replan.h>

typedef struct node {
    ow_cost g, rhs;
} node;

struct ow_replanner {
    ow_map *map;
    ow_work work;
    ow_rules rules;
    ow_space space;
    ow_path_builder builder;
    uint32_t least_weight; /* that any patch could bring */
    ow_pos goal, position;

    node *nodes;          /* by cell */
    ow_heap open;         /* holds every cell whose costs differ, and stale entries too */
    ow_cost key_modifier; /* how far the agent has moved. Adding it spares keying the list again */
};

static node *node_at(const ow_replanner *r, ow_pos pos)
{
    return &r->nodes[(size_t)pos.y * (r->map->data.width + 2) + (size_t)pos.x];
}

static ow_cost length_from_agent(const ow_replanner *r, ow_pos pos)
{
    return ow_least_length(r->rules.grid, r->rules.lengths, r->position, (ow_box){pos, pos});
}

/* Of equal keys, the farthest from the agent goes first, as it is the nearest to the goal. */
static ow_heap_entry entry_for(const ow_replanner *r, ow_pos pos)
{
    const node *n = node_at(r, pos);
    ow_cost length = length_from_agent(r, pos);
    return (ow_heap_entry){OW_MIN(n->g, n->rhs) + length * r->least_weight + r->key_modifier,
                           ~(length >> 4) << 32 | ow_pos_pack(pos)};
}

static void enqueue(ow_replanner *r, ow_pos pos)
{
    if (node_at(r, pos)->g == node_at(r, pos)->rhs)
        return;
    if (OW_RESERVE(&r->open, 1))
        ow_heap_push(&r->open, entry_for(r, pos));
    else
        ow_work_fail(&r->work, OW_NO_MEMORY);
}

/* The cost of the way that begins with one legal step. */
static ow_cost cost_by(ow_replanner *r, ow_pos pos, unsigned direction)
{
    ow_cost onward = node_at(r, ow_pos_advance(pos, direction, 1))->g;
    return onward == OW_INFINITE_COST ? OW_INFINITE_COST
                                      : onward + ow_step_cost(&r->space, pos, direction);
}

static ow_cost least_cost_onward(ow_replanner *r, ow_pos pos)
{
    ow_cost best = OW_INFINITE_COST;
    OW_EACH_BIT (direction, ow_steps_out(&r->space, pos))
        best = OW_MIN(best, cost_by(r, pos, (unsigned)direction));
    return best;
}

static void set_rhs(ow_replanner *r, ow_pos pos, ow_cost cost)
{
    if (node_at(r, pos)->rhs == cost)
        return;
    node_at(r, pos)->rhs = cost;
    enqueue(r, pos);
}

static void update_rhs(ow_replanner *r, ow_pos pos)
{
    if (!ow_space_fits(&r->space, pos))
        set_rhs(r, pos, OW_INFINITE_COST);
    else
        set_rhs(r, pos, ow_same_pos(pos, r->goal) ? 0 : least_cost_onward(r, pos));
}

/* A cell that has become dearer is reset, and comes round again at its new cost. */
static void expand(ow_replanner *r, ow_pos pos)
{
    node *n = node_at(r, pos);
    bool cheaper = n->rhs < n->g;
    n->g = cheaper ? n->rhs : OW_INFINITE_COST;
    enqueue(r, pos);
    OW_EACH_BIT (direction, ow_steps_in(&r->space, pos)) {
        ow_pos before = ow_pos_advance(pos, (unsigned)direction, 1);
        if (!cheaper) {
            update_rhs(r, before);
            continue;
        }
        ow_cost cost = cost_by(r, before, ow_direction_opposite((unsigned)direction));
        set_rhs(r, before, OW_MIN(node_at(r, before)->rhs, cost));
    }
}

/* Keeps stale entries and the key modifier from growing without end. */
static void rebuild_if_stale(ow_replanner *r)
{
    if (r->open.count < 2 * ow_map_cell_count(r->map) + 64 &&
        r->key_modifier < OW_INFINITE_COST / 4)
        return;
    r->open.count = 0;
    r->key_modifier = 0;
    ow_box map = ow_whole_map(r->map);
    OW_EACH_POS (pos, map)
        enqueue(r, pos);
}

/* The agent may stand in a wall, where no cost is kept, so its own comes from its neighbours. */
static ow_cost cost_of_agent(ow_replanner *r)
{
    return ow_space_fits(&r->space, r->position) ? node_at(r, r->position)->rhs
                                                 : least_cost_onward(r, r->position);
}

static bool repair(ow_replanner *r)
{
    while (r->open.count && r->open.items[0].key <= cost_of_agent(r) + r->key_modifier) {
        if (!ow_work_spend(&r->work, 1))
            return false;
        ow_heap_entry entry = ow_heap_pop(&r->open);
        ow_pos pos = ow_pos_unpack(entry.tie_break);
        if (entry.key < entry_for(r, pos).key)
            enqueue(r, pos);
        else if (node_at(r, pos)->g != node_at(r, pos)->rhs)
            expand(r, pos);
    }
    return r->work.status == OW_OK;
}

/* Goes straight on wherever that is as cheap. */
static void trace(ow_replanner *r)
{
    unsigned direction = 0;
    for (ow_pos pos = r->position; !ow_same_pos(pos, r->goal);) {
        ow_directions steps = ow_steps_out(&r->space, pos);
        ow_cost cost = ow_same_pos(pos, r->position) ? cost_of_agent(r) : node_at(r, pos)->g;
        for (size_t choice = 0; choice < 8; choice++) {
            if (ow_directions_have(steps, direction) && cost_by(r, pos, direction) == cost)
                break;
            direction = ow_straight_first(choice);
        }
        assert(ow_directions_have(steps, direction) && cost_by(r, pos, direction) == cost);
        ow_builder_add_move(&r->builder, ow_move_make(direction, 1));
        pos = ow_pos_advance(pos, direction, 1);
        direction = ow_step_straight_on(&r->space, pos, direction);
    }
}

static ow_outcome plan_from(ow_replanner *r, ow_cell position)
{
    ow_outcome why_not;
    if (!ow_space_place_agent(&r->space, position, &why_not))
        return why_not;
    if (!ow_space_fits(&r->space, r->goal))
        return OW_GOAL_BLOCKED;
    r->key_modifier += length_from_agent(r, ow_pos_of(position)) * r->least_weight;
    r->position = ow_pos_of(position);
    rebuild_if_stale(r);
    return repair(r) && cost_of_agent(r) != OW_INFINITE_COST ? OW_FOUND : OW_UNREACHABLE;
}

/* The next call could not carry this on, so only the budget's limit on items holds here. */
static ow_status write_route(ow_replanner *r, ow_route *route, ow_error *error)
{
    ow_work_start(&r->work, &(ow_budget){.items = r->work.budget.items});
    trace(r);
    ow_builder_check_size(&r->builder);
    OW_TRY(ow_work_report(&r->work, error));
    route->has_path = true;
    route->path = ow_builder_path(&r->builder, ow_cell_of(r->position));
    route->cost = ow_price_total(ow_price_path(&r->space, &route->path), &r->rules);
    return ow_work_report(&r->work, error);
}

static ow_status start_call(ow_replanner *r, const ow_budget *budget, ow_error *error)
{
    if (r->work.status == OW_NO_MEMORY)
        return OW_FAIL_MEMORY(error);
    ow_work_start(&r->work, budget);
    return OW_OK;
}

ow_status ow_replanner_route(ow_replanner *replanner, ow_cell position, const ow_budget *budget,
                             ow_route *route, ow_error *error)
{
    OW_TRY(start_call(replanner, budget, error));
    replanner->builder.moves.count = 0;
    *route = (ow_route){.outcome = plan_from(replanner, position)};
    OW_TRY(ow_work_report(&replanner->work, error));
    return route->outcome == OW_FOUND ? write_route(replanner, route, error) : OW_OK;
}

/* Updates the places where the agent would cover a changed cell, and their neighbours. */
static void update_round(ow_replanner *r, ow_box changed)
{
    ow_box touched = ow_box_grow(changed, r->rules.size, 1, r->map);
    OW_EACH_POS (pos, touched)
        update_rhs(r, pos);
    rebuild_if_stale(r);
}

ow_status ow_replanner_patch(ow_replanner *replanner, ow_patch patch, ow_error *error)
{
    OW_TRY(ow_edits_check(replanner->map, (ow_edits){&patch, 1}, error));
    OW_TRY(start_call(replanner, NULL, error));
    ow_box box = ow_patch_box(&patch, replanner->map);
    if (!ow_box_is_empty(box) && ow_space_patch(&replanner->space, &patch))
        update_round(replanner, box);
    return ow_work_report(&replanner->work, error);
}

ow_status ow_replanner_bar(ow_replanner *replanner, ow_barrier barrier, ow_error *error)
{
    OW_TRY(ow_edits_check(replanner->map, (ow_edits){.barriers = &barrier, 1}, error));
    OW_TRY(start_call(replanner, NULL, error));
    ow_box box = ow_rectangle_clip(ow_rectangle_at(barrier.x, barrier.y, 1, 1), replanner->map);
    if (!ow_box_is_empty(box) && ow_space_bar(&replanner->space, &barrier))
        update_round(replanner, box);
    return ow_work_report(&replanner->work, error);
}

static ow_status set_up(ow_replanner *r, const ow_agent *agent, ow_cell goal, ow_error *error)
{
    if (agent->movement == OW_ANY_ANGLE)
        return OW_FAIL(error, OW_UNSUPPORTED, "agent.movement: a replanner moves on the grid");
    if (!ow_map_contains(r->map, goal))
        return OW_FAIL(error, OW_INVALID, "goal: it is off the map");
    ow_work_start(&r->work, NULL);
    OW_TRY(ow_rules_set(&r->rules, r->map, agent, error));
    OW_TRY(ow_space_open(&r->space, &(ow_world){r->map}, &r->rules, NULL, &r->work, error));
    for (int tile = 0; tile < OW_TILE_VALUES; tile++) {
        uint32_t weight = r->rules.weights[tile];
        if (weight != OW_BLOCKED && (!r->least_weight || weight < r->least_weight))
            r->least_weight = weight;
    }

    size_t count = ((size_t)r->map->data.width + 2) * (r->map->data.height + 2);
    r->nodes = malloc(count * sizeof *r->nodes);
    if (!r->nodes)
        return OW_FAIL_MEMORY(error);
    for (size_t i = 0; i < count; i++)
        r->nodes[i] = (node){OW_INFINITE_COST, OW_INFINITE_COST};
    r->builder.work = &r->work;
    r->position = r->goal = ow_pos_of(goal);
    update_rhs(r, r->goal);
    return ow_work_report(&r->work, error);
}

ow_status ow_replanner_create(ow_map *map, const ow_agent *agent, ow_cell goal,
                              ow_replanner **replanner, ow_error *error)
{
    *replanner = calloc(1, sizeof **replanner);
    if (!*replanner)
        return OW_FAIL_MEMORY(error);
    (*replanner)->map = ow_map_retain(map);
    ow_status status = set_up(*replanner, agent, goal, error);
    if (status != OW_OK) {
        ow_replanner_destroy(*replanner);
        *replanner = NULL;
    }
    return status;
}

void ow_replanner_destroy(ow_replanner *replanner)
{
    if (!replanner)
        return;
    ow_space_free(&replanner->space);
    OW_BUILDER_ARRAYS(OW_FREE_ARRAY, replanner->builder)
    ow_map_release(replanner->map);
    free(replanner->open.items);
    free(replanner->nodes);
    free(replanner);
}
