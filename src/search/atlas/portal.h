/* Portals: the nodes of a Travel's search. A link is one portal, or one for each of its cells if it
 * keeps the agent's offset. So a portal has a rectangle to leave from, and one cell to land on. */
#pragma once

#include "base/array.h"
#include "map/box.h"

#include <octway/travel.h>

#define OW_NO_NUMBER UINT32_MAX /* of a map or a portal */

typedef struct ow_portal {
    const ow_link *link;
    uint32_t map, to_map; /* their numbers */
    ow_cell from, to;     /* `from` is its lowest corner */
    uint32_t arrival;     /* its place among the atlas's portals into `to_map` */
} ow_portal;

typedef OW_ARRAY(ow_portal) ow_portals;

OW_INLINE ow_goal ow_portal_goal(const ow_portal *portal)
{
    const ow_link *link = portal->link;
    return link->keep_offset ? (ow_goal){portal->from.x, portal->from.y}
                             : (ow_goal){link->x, link->y, link->width, link->height};
}

/* The cells from which a link is taken and lands on the other map. It may be empty. */
ow_box ow_link_cells(const ow_link *link, const ow_map *map, const ow_map *to_map);

OW_INLINE uint64_t ow_link_portal_count(const ow_link *link, ow_box cells)
{
    return link->keep_offset ? ow_box_area(cells) : !ow_box_is_empty(cells);
}

/* Appends the portals of those cells. False if memory ran out. */
bool ow_portals_add(ow_portals *portals, const ow_link *link, ow_box cells, uint32_t map,
                    uint32_t to_map);
