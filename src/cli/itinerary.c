#include "cli/itinerary.h"

#include "formats/write/path_text.h"
#include "formats/write/picture.h"

static void write_stage(ow_buffer *out, const ow_stage *stage, ow_y_axis y_axis)
{
    const ow_path *path = &stage->route.path;
    ow_buffer_print(out, "on \"%s\": %s", ow_quote(stage->map).text, path->steps ? "" : "no moves");
    ow_write_steps(out, path, y_axis);
    ow_buffer_print(out, "\n  ");
    write_route_summary(out, &stage->route);
    ow_buffer_print(out, "\n");
}

void write_itinerary(ow_buffer *out, const engine *e, const ow_itinerary *itinerary,
                     ow_map *const *pictures)
{
    if (itinerary->outcome != OW_FOUND) {
        ow_buffer_print(out, "no path: %s\n", ow_outcome_name(itinerary->outcome));
        return;
    }
    size_t count = itinerary->stage_count;
    for (size_t i = 0; i < count; i++) {
        const ow_stage *stage = &itinerary->stages[i];
        ow_y_axis y_axis = engine_listed_map(e, stage->map)->geometry.y_axis;
        write_stage(out, stage, y_axis);
        if (pictures)
            ow_write_picture(out, &(ow_picture){{pictures[i]}, &stage->route.path, y_axis});
        const ow_link *link = stage->link;
        if (link && i + 1 < count) {
            ow_buffer_print(out, "link ");
            write_label(out, link->name, link->kind);
            write_destination(out, link->to_map, NULL, stage[1].route.path.start, link->cost);
        }
    }
    ow_buffer_print(out, "total cost %.6f, %zu stage%s\n", itinerary->cost, count,
                    count == 1 ? "" : "s");
}
