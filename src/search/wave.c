#include "search/wave.h"

bool ow_wave_begin(ow_wave *wave, ow_view *view, const ow_goals *toward)
{
    if (wave->stamp >= UINT32_MAX - 4) {
        wave->nodes.capacity = 0;
        wave->stamp = 0;
    }
    wave->stamp += 2;
    wave->pitch = (size_t)view->map->data.width + 2;
    wave->view = view;
    wave->toward = toward;
    wave->heap.count = 0;
    return OW_PROVIDE(&wave->nodes, wave->pitch * (view->map->data.height + 2)) ||
           ow_meter_fail(view->meter, OW_NO_MEMORY);
}

void ow_wave_free(ow_wave *wave)
{
    free(wave->nodes.items);
    free(wave->heap.items);
}

/* Of two equally good spots the nearer to the goal goes first, so on open ground A* walks straight
 * there. The spot itself makes the order total. */
OW_INLINE void reach(ow_wave *wave, ow_spot spot, ow_cost cost)
{
    ow_wave_node *node = ow_wave_at(wave, spot);
    if (node->stamp >= wave->stamp && node->cost <= cost)
        return;
    *node = (ow_wave_node){.cost = cost, .stamp = wave->stamp};
    ow_heap_entry entry = {cost, (uint64_t)spot.y << 16 | (uint64_t)spot.x};
    if (wave->toward) {
        const ow_view *view = wave->view;
        ow_cell gap = ow_box_gap(wave->toward->bounds, spot);
        entry.first +=
            ow_goals_estimate(wave->toward, view->rules->lengths, spot) * view->least_weight;
        entry.second |= (uint64_t)(gap.x + gap.y) << 32;
    }
    ow_heap_push(&wave->heap, entry);
}

static bool reserve(ow_wave *wave, size_t entries)
{
    return OW_RESERVE(&wave->heap, entries) || ow_meter_fail(wave->view->meter, OW_NO_MEMORY);
}

bool ow_wave_seed(ow_wave *wave, ow_spot spot)
{
    if (!reserve(wave, 1))
        return false;
    reach(wave, spot, 0);
    return true;
}

bool ow_wave_next(ow_wave *wave, ow_spot *settled)
{
    ow_view *view = wave->view;
    ow_spot spot;
    do {
        if (!wave->heap.count)
            return false;
        uint64_t packed = ow_heap_pop(&wave->heap).second;
        spot = (ow_spot){(uint16_t)packed, (uint16_t)(packed >> 16)};
    } while (ow_wave_has_settled(wave, spot));
    if (!ow_meter_spend(view->meter, 1) || !reserve(wave, 8))
        return false;

    ow_wave_node *node = ow_wave_at(wave, spot);
    ow_directions open = ow_view_around(view, spot);
    node->stamp++;
    node->allowed = (uint8_t)ow_rules_allow(view->rules, open);
    OW_EACH_BIT (bit, node->allowed & open) {
        unsigned direction = (unsigned)bit;
        ow_spot next = ow_spot_advance(spot, direction, 1);
        reach(wave, next,
              node->cost + ow_rules_step_cost(view->rules, direction, ow_view_weight(view, next)));
    }
    *settled = spot;
    return true;
}

/* Whether a cheapest path to `spot` can make its last step in this direction. */
static bool can_arrive(ow_wave *wave, ow_spot spot, unsigned direction)
{
    ow_spot from = ow_spot_advance(spot, direction, -1);
    const ow_wave_node *before = ow_wave_at(wave, from);
    ow_cost step =
        ow_rules_step_cost(wave->view->rules, direction, ow_view_weight(wave->view, spot));
    return ow_wave_has_settled(wave, from) && before->allowed >> direction & 1 &&
           before->cost + step == ow_wave_at(wave, spot)->cost;
}

void ow_wave_trace(ow_wave *wave, ow_spot end, ow_trail *trail)
{
    /* Straight steps are tried first: where a diagonal costs no more, it could be a detour. */
    static const uint8_t preferred[8] = {0, 4, 2, 6, 1, 3, 5, 7};
    while (ow_wave_at(wave, end)->cost) {
        size_t choice = 0;
        while (choice < 7 && !can_arrive(wave, end, preferred[choice]))
            choice++;
        uint32_t steps = 0;
        do {
            end = ow_spot_advance(end, preferred[choice], -1);
            steps++;
        } while (ow_wave_at(wave, end)->cost && can_arrive(wave, end, preferred[choice]));
        ow_trail_add(trail, preferred[choice], steps);
    }
    ow_trail_reverse(trail);
}
