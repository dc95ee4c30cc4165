#include "search/atlas/portal.h"

ow_box ow_link_cells(const ow_link *link, const ow_map *map, const ow_map *to_map)
{
    ow_rectangle cells = ow_rectangle_at(link->x, link->y, link->width, link->height);
    if (!link->keep_offset)
        return ow_map_contains(to_map, link->to) ? ow_rectangle_clip(cells, map) : OW_NO_BOX;
    int64_t left = (int64_t)link->x - link->to.x, top = (int64_t)link->y - link->to.y;
    cells = (ow_rectangle){OW_MAX(cells.left, left), OW_MAX(cells.top, top),
                           OW_MIN(cells.right, left + to_map->data.width - 1),
                           OW_MIN(cells.bottom, top + to_map->data.height - 1)};
    bool is_empty = cells.left > cells.right || cells.top > cells.bottom;
    return is_empty ? OW_NO_BOX : ow_rectangle_clip(cells, map);
}

bool ow_portals_add(ow_portals *portals, const ow_link *link, ow_box cells, uint32_t map,
                    uint32_t to_map)
{
    if (!OW_RESERVE(portals, ow_link_portal_count(link, cells)))
        return false;
    if (!link->keep_offset && !ow_box_is_empty(cells))
        cells.high = cells.low;
    OW_EACH_POS (pos, cells) {
        ow_cell from = ow_cell_of(pos), to = link->to;
        if (link->keep_offset)
            to = (ow_cell){(int32_t)((int64_t)to.x + from.x - link->x),
                           (int32_t)((int64_t)to.y + from.y - link->y)};
        portals->items[portals->count++] = (ow_portal){link, map, to_map, from, to};
    }
    return true;
}
