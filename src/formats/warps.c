#include "formats/warps.h"

#include "base/number.h"

#include <math.h>

enum {
    FURTHEST_CELL = 1 << 30, /* an infinite map has cells on both sides of 0 */
};

static const ow_warp_names conventions[] = {
    {"dest_map", .x = "dest_x", .y = "dest_y"},
    {"map", .place = "place"},
    {"map", .x = "x", .y = "y"},
};

/* An editor's template leaves a property empty, which is as good as absent. */
static const char *filled(ow_properties properties, const char *name)
{
    const char *value = name ? ow_property_value(properties, name) : NULL;
    return value && *value ? value : NULL;
}

static bool follows(ow_properties properties, const ow_warp_names *names)
{
    return filled(properties, names->map) &&
           (filled(properties, names->place) || filled(properties, names->x) ||
            filled(properties, names->y));
}

/* Those of warps= come first. NULL if the object is no warp. */
static const ow_warp_names *names_in(const ow_options *options, ow_properties properties)
{
    for (size_t i = 0; i < options->warp_count; i++) {
        if (follows(properties, &options->warps[i]))
            return &options->warps[i];
    }
    for (size_t i = 0; i < OW_COUNT(conventions); i++) {
        if (follows(properties, &conventions[i]))
            return &conventions[i];
    }
    return NULL;
}

bool ow_is_warp(const ow_options *options, ow_properties properties)
{
    return names_in(options, properties);
}

/* `tile` is the pixels to a cell, or 0 if the property counts cells. */
static bool read_coordinate(const ow_map_builder *builder, const ow_map_object *object,
                            const char *name, double tile, int32_t *coordinate)
{
    const char *text = filled(object->properties, name);
    if (!text) {
        ow_map_builder_pass_over_warp(builder, object, "it has no %s", ow_quote(name).text);
        return false;
    }
    double number = 0;
    bool is_number = ow_parse_number(text, &number);
    double cell = tile != 0 ? floor(number / tile) : number;
    if (!is_number || cell != floor(cell) || fabs(cell) > FURTHEST_CELL) {
        ow_map_builder_pass_over_warp(builder, object, "its %s is \"%s\", which gives no cell",
                                      ow_quote(name).text, ow_quote(text).text);
        return false;
    }
    *coordinate = (int32_t)cell;
    return true;
}

ow_status ow_read_warp(ow_map_builder *builder, const ow_map_object *object)
{
    const ow_warp_names *names = names_in(&builder->options, object->properties);
    if (!names || builder->options.drops_links)
        return OW_OK;
    ow_warp target = {.to_map = filled(object->properties, names->map),
                      .to_area = filled(object->properties, names->place)};
    bool is_usable = target.to_area ||
                     (read_coordinate(builder, object, names->x, names->tile_width, &target.to.x) &&
                      read_coordinate(builder, object, names->y, names->tile_height, &target.to.y));
    return is_usable ? ow_map_builder_add_warp(builder, object, target) : OW_OK;
}
