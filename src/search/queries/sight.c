/* Sight: which targets an eye can see. */
#include "search/world/sight.h"
#include "base/error.h"
#include "search/search.h"

ow_status ow_search_sight(ow_search *search, const ow_sight *sight, const ow_budget *budget,
                          bool *visible, ow_error *error)
{
    const ow_map *map = sight->world.map;
    const uint32_t *weights = NULL;
    OW_TRY(ow_search_open(search, &sight->world, &(ow_agent){0}, budget, error));
    OW_TRY(ow_weights_override(map, sight->tiles, sight->tile_count, "tiles",
                               search->goal_storage.sight_weights, &weights, error));
    ow_space_write_patches(&search->space);
    for (size_t i = 0; i < sight->target_count && ow_work_spend(&search->work, 1); i++) {
        ow_cell target = sight->targets[i];
        visible[i] = ow_map_contains(map, sight->eye) && ow_map_contains(map, target) &&
                     ow_line_of_sight_is_clear(&search->space, weights, ow_pos_of(sight->eye),
                                               ow_pos_of(target));
    }
    return ow_work_report(&search->work, error);
}
