/* octway map: describe, draw or convert a map. */
#include "formats/write/map.h"
#include "cli/query.h"
#include "formats/art/art.h"
#include "formats/cells.h"
#include "service/catalog/source.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static void write_tiles(ow_buffer *out, const ow_map *map)
{
    const ow_map_data *data = ow_map_contents(map);
    for (size_t i = 0; i < data->tile_count; i++) {
        const ow_tile *tile = &data->tiles[i];
        ow_buffer_print(out, "tile %-5u %u cells, ", tile->value,
                        ow_map_tile_cells(map, (uint8_t)tile->value));
        if (tile->blocked)
            ow_buffer_print(out, "blocked");
        else
            ow_buffer_print(out, "cost %g", tile->cost);
        if (tile->name)
            ow_buffer_print(out, ", \"%s\"", ow_quote(tile->name).text);
        ow_buffer_print(out, "\n");
    }
}

static void write_area(ow_buffer *out, const char *heading, const ow_area *area)
{
    ow_buffer_print(out, "%-10s %d,%d,%u,%u ", heading, area->x, area->y, area->width,
                    area->height);
    write_label(out, area->name, area->kind);
}

static void write_areas(ow_buffer *out, const ow_map_data *data)
{
    for (size_t i = 0; i < data->area_count; i++) {
        const ow_area *area = &data->areas[i];
        write_area(out, "area", area);
        ow_buffer_print(out, "\n");
        for (size_t p = 0; p < area->property_count; p++)
            ow_buffer_print(out, "  property \"%s\" is \"%s\"\n",
                            ow_quote(area->properties[p].name).text,
                            ow_quote(area->properties[p].value).text);
    }
}

static void write_warps(ow_buffer *out, const ow_map_data *data)
{
    for (size_t i = 0; i < data->warp_count; i++) {
        const ow_warp *w = &data->warps[i];
        write_area(out, "warp", &(ow_area){w->name, w->kind, w->x, w->y, w->width, w->height});
        write_destination(out, w->to_map, w->to_area, w->to, w->cost);
    }
}

static void write_links(ow_buffer *out, const ow_served_map *served)
{
    for (size_t i = 0; i < served->link_count; i++) {
        const ow_link *l = &served->links[i];
        write_area(out, "link", &(ow_area){l->name, l->kind, l->x, l->y, l->width, l->height});
        write_destination(out, l->to_map, NULL, l->to, l->cost);
    }
}

/* A file has warps. A server has made links of them, and counts those in the revision. */
static void write_info(ow_buffer *out, const ow_map *map, const ow_served_map *served,
                       const char *notes)
{
    ow_hash_text revision = {""};
    out->failed |= !served && !ow_revision_of_map(map, &revision);
    const ow_map_data *data = ow_map_contents(map);
    const ow_geometry *geometry = &data->geometry;
    ow_buffer_print(out, "size       %u x %u\n", data->width, data->height);
    if (geometry->grid != OW_GRID_SQUARE)
        ow_buffer_print(out, "grid       %s\n", ow_grid_name(geometry->grid));
    ow_buffer_print(out, "blocked    %u cells\n", ow_map_blocked_cells(map));
    if (ow_map_barred_cells(map))
        ow_buffer_print(out, "barriers   %u cells\n", ow_map_barred_cells(map));
    ow_buffer_print(out, "regions    %u\n", ow_map_region_count(map));
    ow_buffer_print(out, "hash       %s\n", ow_map_hash(map));
    ow_buffer_print(out, "revision   %s\n",
                    served ? ow_quote(served->revision).text : revision.text);
    ow_buffer_print(out, "diagonal   %g\n", data->diagonal_cost);
    ow_buffer_print(out, "world      tiles of %g x %g from %g,%g, y %s%s\n", geometry->tile_width,
                    geometry->tile_height, geometry->origin_x, geometry->origin_y,
                    geometry->y_axis == OW_Y_UP ? "up" : "down",
                    geometry->isometric ? ", isometric" : "");
    write_tiles(out, map);
    write_areas(out, data);
    write_warps(out, data);
    if (served)
        write_links(out, served);
    if (*notes)
        ow_buffer_print(out, "how it was read:\n%s", notes);
}

typedef struct choices {
    ow_format format;
    const char *png, *replaces;
    bool index;
} choices;

/* The file is read here, whatever --server says, and patched before it is sent. */
static ow_status put(query *q, const char *file, const choices *chosen, ow_error *error)
{
    engine remote = {q->engine.server, q->engine.token_file, q->engine.tag};
    if (!remote.server)
        return OW_FAIL(error, OW_INVALID, "map put needs --server");
    q->engine.server = NULL;
    OW_TRY(open_query(q, file, error));

    const char *hash = NULL;
    ow_agent agent = agent_of(q);
    ow_client_request request = {.put_map = ow_map_contents(q->drawn),
                                 .index = &agent,
                                 .index_count = chosen->index,
                                 .replaces = chosen->replaces};
    ow_status status = engine_open(&remote, "", error);
    if (status == OW_OK)
        status = engine_put_map(&remote, request, &hash, error);
    if (status == OW_OK)
        ow_buffer_print(&q->out, "%s\n", ow_quote(hash).text);
    engine_close(&remote);
    return status;
}

static void convert(query *q, ow_format format)
{
    ow_write_map(&q->out, q->drawn, format);
    ow_buffer losses = {0};
    ow_write_losses(&losses, q->drawn, format);
    if (losses.count)
        log_line("octway: --to octway would keep what this drops: %s", ow_buffer_text(&losses));
    ow_buffer_free(&losses);
}

static ow_status save(const char *file, const ow_buffer *bytes, ow_error *error)
{
    FILE *stream = fopen(file, "wb");
    bool written = stream && fwrite(bytes->items, bytes->count, 1, stream);
    if (stream && !fclose(stream) && written)
        return OW_OK;
    return OW_FAIL(error, OW_IO, "cannot write %s: %s", ow_quote(file).text, strerror(errno));
}

static bool is_input(const char *file, const char *map, const ow_art *art)
{
    uint64_t identity = ow_file_identity(file);
    bool found = identity == ow_file_identity(map);
    for (const ow_art_source *image = art->sources; image; image = image->next)
        found |= identity == ow_file_identity(image->file);
    return identity && found;
}

static ow_status save_picture(query *q, const char *map, const char *file, ow_error *error)
{
    ow_art art = {0};
    ow_buffer png = {0};
    q->engine.art = &art;
    ow_status status = open_query(q, map, error);
    if (status == OW_OK && is_input(file, map, &art))
        status = OW_FAIL(error, OW_INVALID, "--png would overwrite the map, or one of its images");
    if (status == OW_OK)
        status = ow_art_write(&png, &art, q->drawn, error);
    if (status == OW_OK)
        status = save(file, &png, error);
    q->engine.art = NULL;
    ow_buffer_free(&png);
    ow_art_free(&art);
    return status;
}

static ow_status act(query *q, const char *action, const char *map, const choices *chosen,
                     ow_error *error)
{
    const char *png = chosen->png;
    if ((chosen->index || chosen->replaces) && strcmp(action, "put") != 0)
        return OW_FAIL(error, OW_INVALID, "--index and --replaces are for map put");
    if (png && strcmp(action, "show") != 0)
        return OW_FAIL(error, OW_INVALID, "--png is for map show");
    if (png)
        return save_picture(q, map, png, error);
    if (!strcmp(action, "put"))
        return put(q, map, chosen, error);
    bool info = !strcmp(action, "info"), picture = !strcmp(action, "show");
    if (!info && !picture && strcmp(action, "convert") != 0)
        return OW_FAIL(error, OW_INVALID, "\"%s\" is not info, show, convert or put",
                       ow_quote(action).text);
    q->engine.lists_sources = info;
    ow_status status = open_query(q, map, error);
    if (status != OW_OK && info)
        print_buffer(&q->engine.notes, NULL);
    OW_TRY(status);
    if (info)
        write_info(&q->out, q->drawn, q->engine.server ? q->engine.reply->maps : NULL,
                   ow_buffer_text(&q->engine.notes));
    else if (picture)
        draw_path(q, NULL);
    else
        convert(q, chosen->format);
    return OW_OK;
}

int run_map(int argc, char **argv)
{
    command c = {
        .usage = "map info|show|convert|put MAP",
        .about =
            "info gives the size, tiles, regions, hash, revision, areas, warps and all that could\n"
            "be walls.\n"
            "show draws the map. convert writes it to standard output.\n"
            "put sends a file to a server's cache, and prints the hash to ask for.",
        .least_words = 2,
        .most_words = 2};
    query q = {.draw = true, .yes = true};
    choices chosen = {OW_AS_ASCII};
    add_flag(&c, (flag){"to", OW_FORMAT_NAMES, "the format that convert writes", read_choice,
                        &chosen.format});

    add_flag(&c, (flag){"png", "FILE", "show draws the map's art and walls in this file", read_text,
                        (void *)&chosen.png});
    add_flag(&c, (flag){"index", NULL, "put indexes it, for the unit described below", read_switch,
                        &chosen.index});
    add_flag(&c, (flag){"replaces", "HASH", "a map that was put, for the server to drop first",
                        read_text, (void *)&chosen.replaces});
    add_world_flags(&q, &c);
    add_agent_flags(&q, &c);

    ow_error error;
    ow_status status = parse_command(&c, argc, argv, &error);
    if (status == OW_OK)
        status = act(&q, c.words[0], c.words[1], &chosen, &error);
    return finish_query(&q, status, &error);
}
