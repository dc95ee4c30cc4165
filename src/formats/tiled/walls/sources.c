/* Listing what is placed on a map, and the sources that each placement belongs to. */
#include "base/ascii.h"
#include "formats/tiled/walls/walls.h"
#include "formats/wall_names.h"
#include "formats/warps.h"

#include <search.h>
#include <string.h>
#include <strings.h>

enum {
    MOST_PLACEMENTS = 1 << 22,
    MOST_MEMBERS = 1 << 24,
};

static const char *const kind_names[] = {"layer", "shapes", "property", "class"};

typedef struct lister {
    ow_walls *walls;
    bool needs_tilesets;
    void *by_key; /* the properties and classes, as a tree of <search.h> */
    size_t placements, members;
    ow_property_list room;
} lister;

static ow_source *add_source(ow_walls *walls, ow_source source)
{
    ow_source *added = ow_arena_copy(&walls->builder->arena, &source, sizeof source);
    if (added) {
        *walls->last_source = added;
        walls->last_source = &added->next;
    }
    return added;
}

static int by_key(const void *a, const void *b)
{
    const ow_source *x = a, *y = b;
    int order = OW_COMPARE(x->kind, y->kind);
    order = order ? order : strcasecmp(x->key.name, y->key.name);
    return order ? order : strcasecmp(x->key.value, y->key.value);
}

/* NULL if memory ran out. */
static ow_source *source_with(lister *l, ow_source_kind kind, ow_property key)
{
    ow_source wanted = {kind, key};
    ow_source *const *found = tfind(&wanted, &l->by_key, by_key);
    if (found)
        return *found;
    ow_source *added = add_source(l->walls, wanted);
    return added && tsearch(added, &l->by_key, by_key) ? added : NULL;
}

static ow_status join(lister *l, ow_source *source, ow_occurrence *placement)
{
    ow_map_builder *builder = l->walls->builder;
    if (++l->members > MOST_MEMBERS)
        return OW_FAIL(builder->error, OW_TOO_LARGE,
                       "its tiles and objects are past the limit of %d properties in all",
                       MOST_MEMBERS);
    ow_source_member *member = source ? ow_arena_take(&builder->arena, sizeof *member) : NULL;
    if (!member)
        return OW_FAIL_MEMORY(builder->error);
    *member = (ow_source_member){placement, source->members};
    source->members = member;
    source->has_tiles |= placement->gid != 0;
    return OW_OK;
}

static void exempt(ow_occurrence *placement, ow_source *source, bool surely)
{
    if (placement->exemption && (placement->is_surely_exempt || !surely))
        return;
    placement->exemption = source;
    placement->is_surely_exempt = surely;
}

/* A class says what a thing is. A name only suggests it, and only where there is no class. */
static ow_status join_by_traits(lister *l, ow_occurrence *placement)
{
    ow_traits traits = ow_traits_of(placement->object, placement->tile);
    if (*traits.class_name) {
        ow_source *source = source_with(l, OW_CLASS_SOURCE, (ow_property){traits.class_name, ""});
        OW_TRY(join(l, source, placement));
        source->is_class = true;
        if (ow_may_name_passage(traits.class_name))
            exempt(placement, source, ow_is_passage_name(traits.class_name));
    }
    if (*traits.name && !ow_same_name(traits.name, traits.class_name)) {
        ow_source *source = source_with(l, OW_CLASS_SOURCE, (ow_property){traits.name, ""});
        OW_TRY(join(l, source, placement));
        if (!*traits.class_name && ow_is_for_something_else(traits.name) &&
            !ow_suggests_wall(traits.name))
            exempt(placement, source, false);
    }
    ow_properties properties;
    if (!ow_traits_list(&traits, &l->room, &properties))
        return OW_FAIL_MEMORY(l->walls->builder->error);
    placement->is_warp = placement->object && ow_is_warp(&l->walls->builder->options, properties);
    for (size_t i = 0; i < properties.count; i++) {
        const ow_property *property = &properties.items[i];
        ow_source *source = source_with(l, OW_PROPERTY_SOURCE, *property);
        OW_TRY(join(l, source, placement));
        ow_claim claim = ow_claim_of(property);
        if (claim == OW_SAYS_SENSOR || claim == OW_SAYS_FREE || claim == OW_MAY_SAY_PASSAGE)
            exempt(placement, source, claim == OW_SAYS_SENSOR);
    }
    return OW_OK;
}

static ow_status count_placements(lister *l, size_t more)
{
    l->placements += more;
    if (l->placements <= MOST_PLACEMENTS)
        return OW_OK;
    return OW_FAIL(l->walls->builder->error, OW_TOO_LARGE,
                   "its layers are past the limit of %d objects and different tiles",
                   MOST_PLACEMENTS);
}

static int by_gid(const void *a, const void *b)
{
    return OW_COMPARE(((const ow_occurrence *)a)->gid, ((const ow_occurrence *)b)->gid);
}

typedef OW_ARRAY(ow_occurrence) placement_list;

/* Sorts the list, and makes one placement of those that have the same gid. */
static void merge_equal(placement_list *list)
{
    if (!list->count)
        return;
    qsort(list->items, list->count, sizeof *list->items, by_gid);
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        if (kept && list->items[kept - 1].gid == list->items[i].gid)
            list->items[kept - 1].count += list->items[i].count;
        else
            list->items[kept++] = list->items[i];
    }
    list->count = kept;
}

/* The list is a sorted part, and then the gids that are not in that. They are merged whenever the
 * second grows as long as the first. */
static ow_status list_tiles(lister *l, const ow_tiled_layer *layer, placement_list *list)
{
    size_t sorted = 0;
    ow_occurrence *last = NULL;
    for (ow_tile_cursor at = {l->walls->map, layer}; ow_tiled_next_tile(&at);) {
        ow_occurrence tile = {layer, .gid = at.gid & OW_GID_TILE, .count = 1};
        if (sorted && (!last || last->gid != tile.gid))
            last = bsearch(&tile, list->items, sorted, sizeof tile, by_gid);
        if (last) {
            last->count++;
        } else if (!OW_PUSH(list, tile)) {
            return OW_FAIL_MEMORY(l->walls->builder->error);
        } else if (list->count > 2 * sorted) {
            merge_equal(list);
            OW_TRY(count_placements(l, list->count - sorted));
            sorted = list->count;
        }
    }
    merge_equal(list);
    return count_placements(l, list->count - sorted);
}

static ow_status list_objects(lister *l, const ow_tiled_layer *layer, placement_list *list)
{
    OW_TRY(count_placements(l, layer->count));
    if (!OW_RESERVE(list, layer->count))
        return OW_FAIL_MEMORY(l->walls->builder->error);
    for (const ow_object *object = layer->objects; list->count < layer->count; object++)
        list->items[list->count++] = (ow_occurrence){layer, object, object->gid & OW_GID_TILE};
    return OW_OK;
}

static ow_status list_layer(lister *l, const ow_tiled_layer *layer, placement_list *list)
{
    ow_walls *walls = l->walls;
    list->count = 0;
    OW_TRY(layer->objects ? list_objects(l, layer, list) : list_tiles(l, layer, list));
    ow_occurrence *placements =
        ow_arena_copy(&walls->builder->arena, list->items, list->count * sizeof *placements);
    ow_source of_layer = {OW_LAYER_SOURCE, {layer->name, ""}, layer, placements, list->count};
    ow_source *whole = placements ? add_source(walls, of_layer) : NULL, *shapes = NULL;
    if (!whole)
        return OW_FAIL_MEMORY(walls->builder->error);
    bool is_of_passages = ow_is_passage_name(layer->name);
    for (ow_occurrence *p = placements; p < placements + list->count; p++) {
        ow_tileset *tileset =
            p->object ? p->object->tileset : ow_tiled_tileset_of(walls->map, p->gid);
        OW_TRY(ow_tiled_tile_in(walls->map, tileset, p->gid, l->needs_tilesets, &p->tile));
        OW_TRY(join(l, whole, p));
        OW_TRY(join_by_traits(l, p));
        if (is_of_passages)
            exempt(p, whole, false);
        if (!p->tile->shape_count)
            continue;
        shapes =
            shapes ? shapes : add_source(walls, (ow_source){OW_SHAPES_SOURCE, whole->key, layer});
        OW_TRY(join(l, shapes, p));
    }
    return OW_OK;
}

ow_status ow_walls_list_sources(ow_walls *walls, bool needs_tilesets)
{
    lister l = {walls, needs_tilesets};
    placement_list list = {0};
    ow_status status = OW_OK;
    walls->last_source = &walls->sources;
    for (const ow_tiled_layer *layer = walls->map->layers; layer && !status; layer = layer->next)
        status = layer->count ? list_layer(&l, layer, &list) : OW_OK;
    while (l.by_key)
        tdelete(*(void **)l.by_key, &l.by_key, by_key);
    free(list.items);
    free(l.room.items);
    return status;
}

bool ow_source_takes(const ow_walls *walls, const ow_source *source, const ow_occurrence *member)
{
    if (!ow_may_be_wall(member))
        return false;
    if (!source->is_chosen && member->exemption == source)
        return member->is_disputed || !source->has_disputes;
    if (!source->is_chosen)
        return !member->exemption;
    return source->kind != OW_LAYER_SOURCE || !walls->gids.option || !member->gid ||
           ow_selection_blocks(&walls->gids, member->gid);
}

/* `wanted` is NAME, which must be true, or NAME:VALUE. */
static bool is_property(const ow_property *property, const char *wanted)
{
    if (ow_property_is(property, wanted))
        return ow_truth_of(property->value) == 1;
    char name[256] = {0};
    size_t length = strcspn(wanted, ":");
    return wanted[length] && length < sizeof name &&
           ow_property_is(property, memcpy(name, wanted, length)) &&
           ow_same_name(property->value, wanted + length + 1);
}

bool ow_source_is_called(const ow_source *source, const char *name)
{
    if (source->layer)
        return ow_tiled_layer_is_among(source->layer, &name, 1);
    return source->kind == OW_CLASS_SOURCE ? ow_same_name(source->key.name, name)
                                           : is_property(&source->key, name);
}

bool ow_source_is(const ow_source *source, const char *item)
{
    for (size_t kind = 0; kind < OW_COUNT(kind_names); kind++) {
        size_t length = strlen(kind_names[kind]);
        if (!strncasecmp(item, kind_names[kind], length) && item[length] == ':')
            return source->kind == kind && ow_source_is_called(source, item + length + 1);
    }
    return source->kind == OW_LAYER_SOURCE && ow_source_is_called(source, item);
}

static bool shows_value(const ow_source *source)
{
    return source->kind == OW_PROPERTY_SOURCE && ow_truth_of(source->key.value) != 1;
}

/* NOLINTNEXTLINE(misc-no-recursion): the document's nesting is bounded */
void ow_write_layer_item(const ow_tiled_layer *layer, ow_buffer *out)
{
    if (layer->group) {
        ow_write_layer_item(layer->group, out);
        ow_buffer_print(out, "/");
    }
    ow_write_option_item(out, layer->name);
}

void ow_source_write_item(const ow_source *source, ow_buffer *out)
{
    ow_buffer_print(out, "%s:", kind_names[source->kind]);
    if (source->layer)
        ow_write_layer_item(source->layer, out);
    else
        ow_write_option_item(out, source->key.name);
    if (shows_value(source)) {
        ow_buffer_print(out, ":");
        ow_write_option_item(out, source->key.value);
    }
}

void ow_source_describe(const ow_source *source, ow_buffer *out)
{
    const char *kind = kind_names[source->kind];
    if (source->kind == OW_SHAPES_SOURCE)
        kind = "tile shapes on";
    else if (source->kind == OW_CLASS_SOURCE && !source->is_class)
        kind = "objects named";
    ow_buffer_print(out, "%s \"%s\"", kind, ow_quote(source->key.name).text);
    if (shows_value(source))
        ow_buffer_print(out, " at \"%s\"", ow_quote(source->key.value).text);
}
