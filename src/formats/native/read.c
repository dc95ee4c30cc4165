/* A member that is unknown or of the wrong type is refused, since it may have been meant to block.
 */
#include "base/ascii.h"
#include "base/number.h"
#include "formats/native/native.h"
#include "formats/readers.h"

#include <string.h>

/* Only the first fault is kept, so an object is read straight through and checked once. */
typedef struct reader {
    ow_map_builder *builder;
    ow_status status;
} reader;

bool ow_is_native(const ow_value *root)
{
    return !strcmp(ow_value_text(root, "format", ""), OW_NATIVE_FORMAT);
}

static void refuse(reader *r, const ow_value *member, const char *why)
{
    if (r->status == OW_OK)
        r->status = OW_FAIL(r->builder->error, OW_VALUE, "line %u: \"%s\" %s", member->line,
                            ow_quote(member->key ? member->key : "an item").text, why);
}

static void check_members(reader *r, const ow_value *object, const char *known)
{
    if (object->kind != OW_OBJECT)
        refuse(r, object, "is not an object");
    OW_EACH_ITEM (member, object->kind == OW_OBJECT ? object : NULL) {
        if (ow_find_choice(known, member->key) < 0 ||
            strpbrk(member->key, "ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
            refuse(r, member, "is not known to this release");
    }
}

/* An absent member is all zero. */
static ow_value get(reader *r, const ow_value *object, const char *key, ow_value_kind kind)
{
    const ow_value *member = ow_value_member(object, key);
    bool is_packed = member && member->packing != OW_AS_VALUES && member->count;
    if (member && (member->kind != kind || is_packed))
        refuse(r, member, "is of the wrong type");
    return member && r->status == OW_OK ? *member : (ow_value){0};
}

static int64_t get_whole(reader *r, const ow_value *object, const char *key, int64_t least,
                         int64_t most)
{
    ow_value member = get(r, object, key, OW_NUMBER);
    int64_t whole = 0;
    if (ow_whole_number(member.number, &whole) && whole >= least && whole <= most)
        return whole;
    refuse(r, &member, "is out of range");
    return 0;
}

static void read_terrain(reader *r, const ow_value *list)
{
    ow_map_data *data = &r->builder->data;
    ow_tile *tiles = ow_arena_array(&r->builder->arena, ow_value_items(list), sizeof *tiles);
    data->tiles = tiles;
    OW_EACH_ITEM (item, tiles ? list : NULL) {
        check_members(r, item, "value|blocked|cost|name");
        tiles[data->tile_count++] =
            (ow_tile){(uint32_t)get_whole(r, item, "value", 0, UINT8_MAX),
                      get(r, item, "blocked", OW_BOOLEAN).truth,
                      get(r, item, "cost", OW_NUMBER).number, get(r, item, "name", OW_STRING).text};
    }
}

static const char *get_text(reader *r, const ow_value *object, const char *key)
{
    const char *text = get(r, object, key, OW_STRING).text;
    return text ? text : "";
}

static ow_cell get_cell(reader *r, const ow_value *object, const char *x, const char *y)
{
    return (ow_cell){(int32_t)get_whole(r, object, x, INT32_MIN, INT32_MAX),
                     (int32_t)get_whole(r, object, y, INT32_MIN, INT32_MAX)};
}

/* The members that areas and warps share. */
static ow_area get_rectangle(reader *r, const ow_value *object)
{
    ow_cell corner = get_cell(r, object, "x", "y");
    return (ow_area){get_text(r, object, "name"),
                     get_text(r, object, "kind"),
                     corner.x,
                     corner.y,
                     (uint32_t)get_whole(r, object, "width", 0, UINT32_MAX),
                     (uint32_t)get_whole(r, object, "height", 0, UINT32_MAX)};
}

static void read_properties(reader *r, const ow_value *list, ow_area *area)
{
    ow_property *properties =
        ow_arena_array(&r->builder->arena, ow_value_items(list), sizeof *properties);
    area->properties = properties;
    OW_EACH_ITEM (item, properties ? list : NULL) {
        check_members(r, item, "name|value");
        properties[area->property_count++] =
            (ow_property){get_text(r, item, "name"), get_text(r, item, "value")};
    }
}

static void read_areas(reader *r, const ow_value *list)
{
    OW_EACH_ITEM (item, list) {
        check_members(r, item, "name|kind|x|y|width|height|properties");
        ow_area area = get_rectangle(r, item);
        ow_value properties = get(r, item, "properties", OW_LIST);
        read_properties(r, &properties, &area);
        if (r->status == OW_OK && !OW_PUSH(&r->builder->areas, area))
            r->status = OW_FAIL_MEMORY(r->builder->error);
    }
}

static void read_warps(reader *r, const ow_value *list)
{
    OW_EACH_ITEM (item, list) {
        check_members(r, item, "name|kind|x|y|width|height|to_map|to_area|to_x|to_y|cost");
        ow_area from = get_rectangle(r, item);
        ow_warp warp = {from.name,
                        from.kind,
                        from.x,
                        from.y,
                        from.width,
                        from.height,
                        get_text(r, item, "to_map"),
                        get_text(r, item, "to_area"),
                        get_cell(r, item, "to_x", "to_y"),
                        get(r, item, "cost", OW_NUMBER).number};
        if (r->status == OW_OK && !OW_PUSH(&r->builder->warps, warp))
            r->status = OW_FAIL_MEMORY(r->builder->error);
    }
}

#define GEOMETRY_MEMBERS "grid|tile_width|tile_height|origin_x|origin_y|y_up|isometric"

static ow_geometry get_geometry(reader *r, const ow_value *object)
{
    ow_geometry geometry = {get(r, object, "tile_width", OW_NUMBER).number,
                            get(r, object, "tile_height", OW_NUMBER).number,
                            get(r, object, "origin_x", OW_NUMBER).number,
                            get(r, object, "origin_y", OW_NUMBER).number,
                            get(r, object, "y_up", OW_BOOLEAN).truth ? OW_Y_UP : OW_Y_DOWN,
                            get(r, object, "isometric", OW_BOOLEAN).truth};
    ow_value grid = get(r, object, "grid", OW_STRING);
    if (grid.text && !ow_grid_parse(grid.text, &geometry.grid))
        refuse(r, &grid, "names no grid that this release knows");
    return geometry;
}

static void read_placement(reader *r, const ow_value *object)
{
    check_members(r, object, "first_x|first_y|world|edge_barriers|" GEOMETRY_MEMBERS);
    r->builder->data.placement =
        (ow_placement){get_cell(r, object, "first_x", "first_y"), get_text(r, object, "world"),
                       get_geometry(r, object)};
    ow_value barriers = get(r, object, "edge_barriers", OW_LIST);
    OW_EACH_ITEM (item, &barriers) {
        check_members(r, item, "x|y|directions");
        ow_cell cell = get_cell(r, item, "x", "y");
        ow_barrier barrier = {cell.x, cell.y,
                              (uint32_t)get_whole(r, item, "directions", 0, UINT8_MAX)};
        if (r->status == OW_OK && !OW_PUSH(&r->builder->edge_barriers, barrier))
            r->status = OW_FAIL_MEMORY(r->builder->error);
    }
}

/* The table has the builder's size. */
static ow_status read_rows(ow_map_builder *builder, const ow_value *table, uint8_t *bytes)
{
    for (size_t y = 0; y < table->count; y++) {
        const ow_value *row = &table->items[y];
        if (row->packing != OW_AS_BYTES)
            return OW_FAIL(builder->error, OW_VALUE,
                           "line %u: row %zu is not all whole numbers from 0 to 255", row->line, y);
        memcpy(bytes + y * row->count, row->bytes, row->count);
    }
    return OW_OK;
}

static ow_status read_barriers(ow_map_builder *builder, const ow_value *table)
{
    bool fits = table->count == builder->data.height;
    OW_EACH_ITEM (row, table)
        fits &= row->kind == OW_LIST && row->count == builder->data.width;
    if (!fits)
        return OW_FAIL(builder->error, OW_SHAPE,
                       "line %u: \"barriers\" is not %u rows of %u, as \"tiles\" is", table->line,
                       builder->data.height, builder->data.width);
    builder->barriers = ow_arena_take(&builder->arena, ow_map_builder_cell_count(builder));
    return builder->barriers ? read_rows(builder, table, builder->barriers)
                             : OW_FAIL_MEMORY(builder->error);
}

ow_status ow_read_native(ow_map_builder *builder, const ow_value *root)
{
    double version = ow_value_number(root, "version", 0);
    if (!(version >= 1 && version <= OW_NATIVE_VERSION) || version != (int)version)
        return OW_FAIL(builder->error, OW_UNSUPPORTED,
                       "it has version %g of octway's format, and this release reads 1 to %d",
                       version, OW_NATIVE_VERSION);
    reader r = {builder};
    check_members(&r, root,
                  "format|version|diagonal_cost|terrain|areas|warps|placement|barriers|"
                  "tiles|" GEOMETRY_MEMBERS);
    builder->data.diagonal_cost = get(&r, root, "diagonal_cost", OW_NUMBER).number;
    builder->data.geometry = get_geometry(&r, root);
    ow_value terrain = get(&r, root, "terrain", OW_LIST), areas = get(&r, root, "areas", OW_LIST),
             warps = get(&r, root, "warps", OW_LIST), barriers = get(&r, root, "barriers", OW_LIST),
             tiles = get(&r, root, "tiles", OW_LIST);
    read_terrain(&r, &terrain);
    read_areas(&r, &areas);
    read_warps(&r, &warps);
    const ow_value *placement = ow_value_member(root, "placement");
    if (placement)
        read_placement(&r, placement);
    OW_TRY(r.status);
    OW_TRY(ow_table_check_rows(builder, &tiles));
    OW_TRY(read_rows(builder, &tiles, builder->cells));
    return barriers.count ? read_barriers(builder, &barriers) : OW_OK;
}
