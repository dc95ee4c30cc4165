#include "formats/tiled/world.h"

#include "formats/areas.h"
#include "formats/references.h"
#include "formats/tiled/pattern.h"
#include "platform/file.h"

#include <limits.h>
#include <math.h>

enum {
    MOST_WORLDS = 256,
    MOST_PATTERNS = 64,
};

/* Seeking the map in one world. */
typedef struct search {
    const ow_tiled *map;
    const ow_nearby_file *world;
    ow_map_builder reader; /* of its own, so that a broken world does not refuse the map */
    bool is_found;
    ow_point at;
} search;

/* The extension is not compared, since a world lists a map's source and a game may ship its export.
 */
static bool names_the_map(search *s, const char *listed)
{
    const char *own = ow_file_base_name(s->map->builder->file);
    size_t length = (size_t)(ow_file_extension(own) - own);
    const char *path = ow_map_builder_locate(&s->reader, s->world->path, listed),
               *name = ow_file_base_name(path);
    char folder[PATH_MAX];
    return ow_file_extension(name) == name + length && !strncmp(name, own, length) &&
           realpath(ow_map_builder_locate(&s->reader, path, "."), folder) &&
           !strcmp(folder, s->map->folder);
}

static ow_status found_at(search *s, const ow_value *entry, ow_point at)
{
    if (!(fabs(at.x) <= INT32_MAX && fabs(at.y) <= INT32_MAX))
        return OW_FAIL(s->reader.error, OW_VALUE,
                       "line %u: the map's place is not a number, or is out of range", entry->line);
    s->is_found = true;
    s->at = at;
    return OW_OK;
}

static ow_status search_patterns(search *s, const ow_value *patterns)
{
    if (ow_value_items(patterns) > MOST_PATTERNS)
        return OW_FAIL(s->reader.error, OW_TOO_LARGE, "it is past the limit of %d patterns",
                       MOST_PATTERNS);
    OW_EACH_ITEM (pattern, patterns) {
        bool matches = false;
        double numbers[2];
        OW_TRY(ow_match_pattern(ow_value_text(pattern, "regexp", ""),
                                ow_file_base_name(s->map->builder->file), &matches, numbers,
                                s->reader.error));
        if (!matches)
            continue;
        double x = numbers[0] * ow_value_number(pattern, "multiplierX", 1) +
                   ow_value_number(pattern, "offsetX", 0);
        double y = numbers[1] * ow_value_number(pattern, "multiplierY", 1) +
                   ow_value_number(pattern, "offsetY", 0);
        return found_at(s, pattern, (ow_point){x, y});
    }
    return OW_OK;
}

static ow_status search_document(search *s, const ow_value *root)
{
    const ow_value *maps = ow_value_member(root, "maps"),
                   *patterns = ow_value_member(root, "patterns");
    if (!(maps && maps->kind == OW_LIST) && !(patterns && patterns->kind == OW_LIST))
        return OW_FAIL(s->reader.error, OW_VALUE, "it has no list of maps or patterns");
    OW_EACH_ITEM (entry, maps) {
        if (names_the_map(s, ow_value_text(entry, "fileName", "")))
            return found_at(
                s, entry,
                (ow_point){ow_value_number(entry, "x", 0), ow_value_number(entry, "y", 0)});
    }
    /* Tiled tries patterns only on the files beside the world. */
    return s->world->depth ? OW_OK : search_patterns(s, patterns);
}

/* By way of the map's own path, so that a server sees a link on that path change. */
static ow_status search_world(search *s, const char *relative)
{
    const char *file = ow_map_builder_locate(&s->reader, s->map->builder->file, relative);
    ow_value root;
    OW_TRY(ow_map_builder_read_document(&s->reader, file, &root));
    OW_TRY(ow_map_builder_error_in(&s->reader, file, search_document(s, &root)));
    return s->reader.arena.failed ? OW_NO_MEMORY : OW_OK;
}

static const char *path_from_map(ow_map_builder *builder, const ow_nearby_file *world)
{
    ow_buffer path = {0};
    for (size_t i = 0; i < world->depth; i++)
        ow_buffer_print(&path, "../");
    ow_buffer_print(&path, "%s", ow_file_base_name(world->path));
    const char *kept = ow_arena_text(&builder->arena, ow_buffer_text(&path));
    kept = path.failed ? NULL : kept;
    ow_buffer_free(&path);
    return kept;
}

static void place(ow_tiled *map, const char *world, ow_point at)
{
    ow_map_builder *builder = map->builder;
    ow_placement *placement = &builder->data.placement;
    placement->world = ow_map_builder_utf8(builder, world);
    placement->geometry = builder->data.geometry;
    /* An isometric map is placed by its left corner, and its origin is its top one. */
    placement->geometry.origin_x += at.x + (map->isometric ? map->height * map->tile.x / 2 : 0);
    placement->geometry.origin_y += at.y;
    ow_map_builder_note(builder, "it lies at %.0f,%.0f in the world %s", at.x, at.y,
                        ow_quote(world).text);
}

static ow_status try_world(ow_tiled *map, const ow_nearby_file *world)
{
    ow_map_builder *builder = map->builder;
    const char *relative = path_from_map(builder, world);
    ow_error why;
    search s = {map, world, {builder->file, builder->caller, .error = &why}};
    ow_status status = relative ? search_world(&s, relative) : OW_NO_MEMORY;
    ow_map_builder_free(&s.reader);
    if (status == OW_NO_MEMORY)
        return OW_FAIL_MEMORY(builder->error);
    const char *last = builder->caller->last_world;
    if (status != OW_OK && last && !strcmp(last, ow_map_builder_utf8(builder, relative)))
        return OW_FAIL(builder->error, OW_VALUE, "its world cannot be read: %s", why.message);
    if (status != OW_OK)
        ow_map_builder_note(builder, OW_WARNING "passed over the world %.*s",
                            (int)strcspn(why.message, "\n"), why.message);
    else if (s.is_found)
        place(map, relative, s.at);
    return OW_OK;
}

ow_status ow_tiled_place_in_world(ow_tiled *map)
{
    size_t tried = 0;
    for (size_t i = 0; i < map->nearby.count && !map->builder->data.placement.world; i++) {
        if (map->nearby.items[i].is_project)
            continue;
        if (tried++ == MOST_WORLDS) {
            ow_map_builder_note(
                map->builder, OW_WARNING "passed over all but the nearest %d worlds", MOST_WORLDS);
            break;
        }
        OW_TRY(try_world(map, &map->nearby.items[i]));
    }
    return OW_OK;
}
