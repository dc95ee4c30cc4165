#include "formats/draft.h"

#include "base/buffer.h"
#include "map/map.h"

ow_status ow_draft_size(ow_draft *draft, uint64_t width, uint64_t height)
{
    OW_TRY(ow_map_check_size(width, height, draft->error));
    draft->data.width = (uint32_t)width;
    draft->data.height = (uint32_t)height;
    draft->cells = ow_arena_array(&draft->arena, (size_t)(width * height), 1);
    return draft->cells ? OW_OK : OW_FAIL_MEMORY(draft->error);
}

void ow_draft_define(ow_draft *draft, uint8_t value, ow_terrain terrain)
{
    draft->tiles[value] = (ow_tile){value, terrain.blocked, terrain.cost, terrain.name};
    draft->tile_taken[value] = true;
}

ow_status ow_draft_add_terrain(ow_draft *draft, ow_terrain terrain, uint8_t *value)
{
    for (int unused = OW_FIRST_TERRAIN; unused < OW_TILE_VALUES; unused++) {
        if (draft->tile_taken[unused])
            continue;
        *value = (uint8_t)unused;
        ow_draft_define(draft, *value, terrain);
        return OW_OK;
    }
    return OW_FAIL(draft->error, OW_TOO_LARGE, "past the limit of %d kinds of terrain",
                   OW_TILE_VALUES - OW_FIRST_TERRAIN);
}

void ow_draft_note(const ow_draft *draft, const char *format, ...)
{
    if (!draft->caller->note)
        return;
    ow_buffer line = {0};
    va_list arguments;
    va_start(arguments, format);
    ow_buffer_print_list(&line, format, arguments);
    va_end(arguments);
    draft->caller->note(draft->caller->context, ow_buffer_text(&line));
    ow_buffer_free(&line);
}

static void reverse_rows(ow_draft *draft)
{
    size_t width = draft->data.width;
    uint8_t *top = draft->cells, *bottom = top + (draft->data.height - 1) * width;
    for (; top < bottom; top += width, bottom -= width) {
        for (size_t x = 0; x < width; x++) {
            uint8_t tile = top[x];
            top[x] = bottom[x];
            bottom[x] = tile;
        }
    }
}

ow_status ow_draft_finish(ow_draft *draft, ow_map **map)
{
    OW_TRY(ow_options_apply(&draft->options, &draft->data, draft->error));
    if (draft->is_picture && draft->data.geometry.y_axis == OW_Y_UP)
        reverse_rows(draft);

    ow_tile tiles[OW_TILE_VALUES];
    ow_map_data data = draft->data;
    data.cells = draft->cells;
    data.tiles = tiles;
    for (int value = OW_FIRST_TERRAIN; value < OW_TILE_VALUES; value++) {
        if (draft->tile_taken[value])
            tiles[data.tile_count++] = draft->tiles[value];
    }
    OW_TRY(ow_map_create(&data, map, draft->error));
    if (ow_map_region_count(*map))
        return OW_OK;
    ow_map_release(*map);
    *map = NULL;
    return OW_FAIL(draft->error, OW_ALL_BLOCKED,
                   "all %u x %u cells block\n  try blocked= or free= to say which values do",
                   data.width, data.height);
}
