/* RPG Maker MV and MZ: MapNNN.json, with the passage flags of the Tilesets.json beside it. */
#include "formats/areas.h"
#include "formats/barriers.h"
#include "formats/readers.h"
#include "formats/references.h"

#include <math.h>

enum {
    TILE_LAYERS = 4, /* from the bottom up. Shadows and regions follow them */
    ALL_LAYERS = 6,
    TILE_PIXELS = 48,
    CLOSED_SIDES = 0xf,
    STAR = 0x10, /* it is drawn above characters, and has no effect on passage */
};

bool ow_is_rpg_maker(const ow_value *root)
{
    return ow_value_member(root, "tilesetId") && ow_value_member(root, "data");
}

static bool is_whole_numbers(const ow_value *list)
{
    return list && list->kind == OW_LIST && list->packing != OW_AS_VALUES;
}

static ow_status read_flags(ow_map_builder *builder, const ow_value *root, const ow_value **flags)
{
    const char *file = ow_map_builder_locate(builder, builder->file, "Tilesets.json");
    ow_value tilesets;
    OW_TRY(ow_map_builder_read_document(builder, file, &tilesets));
    double id = ow_value_number(root, "tilesetId", NAN);
    *flags = id >= 0 && id < (double)ow_value_items(&tilesets)
                 ? ow_value_member(&tilesets.items[(size_t)id], "flags")
                 : NULL;
    if (!is_whole_numbers(*flags))
        return OW_FAIL(builder->error, OW_VALUE, "%s has no flags for the tileset %g",
                       ow_quote(file).text, id);
    return OW_OK;
}

/* The top tile without a star decides alone, and a cell that has none is closed. */
static ow_status closed_sides(ow_map_builder *builder, const ow_value *data, const ow_value *flags,
                              size_t cell, unsigned *sides)
{
    *sides = CLOSED_SIDES;
    for (size_t layer = TILE_LAYERS; layer--;) {
        double id = ow_value_at(data, layer * ow_map_builder_cell_count(builder) + cell).number;
        if (id < 0 || id >= flags->count)
            return OW_FAIL(builder->error, OW_VALUE, "the tileset has no flags for the tile %g",
                           id);
        int64_t bits = (int64_t)ow_value_at(flags, (size_t)id).number;
        if (!(bits & STAR)) {
            *sides = (unsigned)(bits & CLOSED_SIDES);
            break;
        }
    }
    return OW_OK;
}

/* A step needs both the side that it leaves by and the one that it enters by. */
static void close_sides(ow_map_builder *builder, ow_cell cell, unsigned sides)
{
    static const unsigned directions[] = {2, 4, 0, 6}; /* of the bits: down, left, right, up */
    for (size_t bit = 0; bit < OW_COUNT(directions); bit++) {
        if (sides >> bit & 1)
            ow_bar_both_ways(builder, cell, directions[bit]);
    }
}

static ow_status add_events(ow_map_builder *builder, const ow_value *events)
{
    OW_EACH_ITEM (event, events) {
        double x = ow_value_number(event, "x", NAN), y = ow_value_number(event, "y", NAN);
        ow_map_object object = {ow_value_text(event, "name", ""), "event", {x, y, x + 1, y + 1}};
        OW_TRY(ow_map_builder_add_area(builder, &object));
    }
    return OW_OK;
}

ow_status ow_read_rpg_maker(ow_map_builder *builder, const ow_value *root)
{
    double width = ow_value_number(root, "width", NAN),
           height = ow_value_number(root, "height", NAN);
    const ow_value *data = ow_value_member(root, "data"), *flags = NULL;
    if (!(width >= 1 && height >= 1) || !is_whole_numbers(data) ||
        data->count != floor(width) * floor(height) * ALL_LAYERS)
        return OW_FAIL(builder->error, OW_SHAPE,
                       "its data is not %d layers of %g x %g whole numbers", ALL_LAYERS, width,
                       height);
    OW_TRY(ow_map_builder_size(builder, (uint64_t)width, (uint64_t)height));
    OW_TRY(read_flags(builder, root, &flags));
    const ow_map_data *grid = &builder->data;
    for (ow_cell cell = {0}; ow_grid_contains(grid, cell); cell = ow_grid_next(grid, cell)) {
        unsigned sides = 0;
        OW_TRY(closed_sides(builder, data, flags, ow_grid_index(grid, cell), &sides));
        if (sides == CLOSED_SIDES)
            builder->cells[ow_grid_index(grid, cell)] = OW_WALL_TILE;
        else
            close_sides(builder, cell, sides);
    }
    ow_map_builder_note(builder, "tiles that are closed on all four sides block");
    if (builder->barriers && !builder->options.drops_barriers)
        ow_map_builder_note(builder, "the closed sides of other tiles are walls between cells");
    builder->is_picture = true;
    builder->data.geometry = (ow_geometry){TILE_PIXELS, TILE_PIXELS};
    return add_events(builder, ow_value_member(root, "events"));
}
