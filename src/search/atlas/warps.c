/* Warps into links. A warp gives the other map and the place on it as the editor does. */
#include "base/error.h"
#include "search/atlas/linker.h"

/* `name` is cut short. */
static uint32_t find_with_any_extension(const ow_atlas *atlas, char *name)
{
    uint32_t number = name ? ow_atlas_find(atlas, name) : OW_NO_NUMBER;
    char *dot = name ? strrchr(name, '.') : NULL;
    if (number != OW_NO_NUMBER || !dot || strchr(dot, '/'))
        return number;
    *dot = '\0';
    return ow_atlas_find(atlas, name);
}

/* From the warp's own folder, or failing that from the top. */
static const ow_atlas_entry *find_map(ow_linker *linker, const char *path)
{
    const char *const bases[] = {linker->from->name, ""};
    for (size_t i = 0; i < OW_COUNT(bases); i++) {
        uint32_t number =
            find_with_any_extension(linker->atlas, ow_linker_resolve(linker, bases[i], path));
        if (number != OW_NO_NUMBER)
            return &linker->atlas->entries[number];
    }
    return NULL;
}

static ow_box find_area(ow_linker *linker, const ow_map *map, const char *name)
{
    ow_work_add_overhead(linker->work, map->data.area_count / 8);
    for (size_t i = 0; i < map->data.area_count; i++) {
        const ow_area *area = &map->data.areas[i];
        if (!strcmp(area->name, name))
            return ow_rectangle_clip(ow_rectangle_at(area->x, area->y, area->width, area->height),
                                     map);
    }
    return OW_NO_BOX;
}

static ow_box find_cell(const ow_map *map, ow_cell in_editor)
{
    ow_cell first = map->data.placement.first;
    int64_t x = (int64_t)in_editor.x - first.x, y = (int64_t)in_editor.y - first.y;
    ow_box box = ow_rectangle_clip((ow_rectangle){x, y, x, y}, map);
    if (!ow_box_is_empty(box))
        box.low = box.high = ow_pos_of(ow_editor_cell(map, ow_cell_of(box.low)));
    return box;
}

static bool is_all_blocked(ow_linker *linker, const ow_map *map, ow_box box)
{
    OW_EACH_POS (pos, box) {
        if (ow_map_is_free(map, ow_cell_of(pos)) || !ow_work_spend(linker->work, pos.x % 16 == 0))
            return false;
    }
    return true;
}

/* The cell of a box that lies so far from its top left corner in the editor, or as near as can be.
 */
static ow_cell cell_within(const ow_map *map, ow_box box, ow_cell offset)
{
    int down = OW_MIN(offset.y, box.high.y - box.low.y);
    bool reversed = map->data.geometry.y_axis == OW_Y_UP;
    return ow_cell_of((ow_pos){OW_MIN(box.low.x + offset.x, box.high.x),
                               reversed ? box.high.y - down : box.low.y + down});
}

static void link_cell_by_cell(ow_linker *linker, ow_link link, ow_box here, const ow_map *to_map,
                              ow_box there)
{
    link.width = link.height = 1;
    OW_EACH_POS (pos, here) {
        ow_cell offset = {pos.x - here.low.x, pos.y - here.low.y};
        ow_cell from = cell_within(linker->from->map, here, offset);
        link.x = from.x;
        link.y = from.y;
        link.to = cell_within(to_map, there, offset);
        ow_linker_add(linker, link);
    }
}

static void link_warp(ow_linker *linker, const ow_warp *warp)
{
    const ow_map *map = linker->from->map;
    ow_link link = {warp->name, warp->kind,  linker->from->name, warp->x,
                    warp->y,    warp->width, warp->height,       .cost = warp->cost};
    const ow_atlas_entry *to = find_map(linker, warp->to_map);
    if (!to) {
        ow_linker_warn(linker, &link, "leads to \"%s\", and there is no such map",
                       ow_quote(warp->to_map).text);
        return;
    }
    ow_box here =
        ow_rectangle_clip(ow_rectangle_at(warp->x, warp->y, warp->width, warp->height), map);
    ow_box there =
        warp->to_area ? find_area(linker, to->map, warp->to_area) : find_cell(to->map, warp->to);
    if (ow_box_is_empty(there)) {
        if (warp->to_area)
            ow_linker_warn(linker, &link, "leads to \"%s\", and %s has no such area",
                           ow_quote(warp->to_area).text, ow_quote(to->name).text);
        else
            ow_linker_warn(linker, &link, "leads to %d,%d, which is off the map %s", warp->to.x,
                           warp->to.y, ow_quote(to->name).text);
        return;
    }
    link.to_map = to->name;
    link.to = ow_cell_of(there.low);
    /* These links are kept, since another agent or a patch may open them. */
    if (is_all_blocked(linker, to->map, there))
        ow_linker_warn(linker, &link, "leads into a wall, at %d,%d of %s", link.to.x, link.to.y,
                       ow_quote(to->name).text);
    else if (is_all_blocked(linker, map, here))
        ow_linker_warn(linker, &link, "lies in a wall, where it cannot be taken");
    if (!ow_linker_allow(linker, &link, ow_box_is_one_cell(there) ? 1 : ow_box_area(here)))
        return;
    if (ow_box_is_one_cell(there))
        ow_linker_add(linker, link);
    else
        link_cell_by_cell(linker, link, here, to->map, there);
}

void ow_link_warps(ow_linker *linker)
{
    const ow_map_data *data = &linker->from->map->data;
    for (size_t i = 0; i < data->warp_count && ow_work_spend(linker->work, 1); i++)
        link_warp(linker, &data->warps[i]);
}
