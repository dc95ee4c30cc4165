/* Map files. FUZZ_FILE gives the name, and so the format. An input has up to three parts, with a
 * line of %% between them: the file, whatever other file it names, and options. In
 * fuzz/project, that other file is the Tiled project, and in fuzz/world the world. A name with
 * "art." is also drawn. */
#include "formats/write/map.h"
#include "base/error.h"
#include "base/utf8.h"
#include "formats/art/art.h"
#include "fuzz.h"
#include "path/cell.h"

#define BETWEEN "\n%%\n"

enum {
    MOST_OPTIONS = 4,
    MOST_CONVERTED_CELLS = 4096,
    MOST_DRAWN_PIXELS = 1 << 14,
};

typedef struct part {
    const uint8_t *bytes;
    size_t size;
} part;

static part map_file, named_file;

static const char *file_name(void)
{
    const char *name = getenv("FUZZ_FILE");
    return name ? name : "map.json";
}

/* The linker sends every read here, so that no input reaches the machine's own files. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier) */
ow_status __wrap_ow_file_read(const char *file, ow_buffer *bytes, ow_error *error)
{
    part found = strcmp(file, file_name()) ? named_file : map_file;
    if (!found.size)
        return OW_FAIL(error, OW_MISSING_FILE, "there is no such file");
    ow_buffer_append(bytes, found.bytes, found.size);
    return OW_OK;
}

static part cut(part *rest)
{
    const uint8_t *end = memmem(rest->bytes, rest->size, BETWEEN, strlen(BETWEEN));
    part first = {rest->bytes, end ? (size_t)(end - rest->bytes) : rest->size};
    size_t taken = first.size + (end ? strlen(BETWEEN) : 0);
    *rest = (part){rest->bytes + taken, rest->size - taken};
    return first;
}

/* Only the native format can, and a table then has the tile that blocks alike. */
static bool redefines_plain_tiles(const ow_map_data *data)
{
    bool redefines = false;
    for (size_t i = 0; i < data->tile_count; i++)
        redefines |= data->tiles[i].value < 2 && data->tiles[i].blocked != data->tiles[i].value;
    return redefines;
}

static bool same_text(const char *a, const char *b)
{
    return a && b ? !strcmp(a, b) : a == b;
}

static void check_area(const ow_area *a, const ow_area *b)
{
    PROMISE(same_text(a->name, b->name) && a->property_count == b->property_count);
    for (size_t i = 0; i < a->property_count; i++)
        PROMISE(same_text(a->properties[i].name, b->properties[i].name) &&
                same_text(a->properties[i].value, b->properties[i].value));
}

static void check_warp(const ow_warp *a, const ow_warp *b)
{
    PROMISE(same_text(a->name, b->name) && same_text(a->kind, b->kind) && a->cost == b->cost);
    PROMISE(a->x == b->x && a->y == b->y && a->width == b->width && a->height == b->height);
    PROMISE(same_text(a->to_map, b->to_map) && same_text(a->to_area, b->to_area));
    PROMISE(a->to_area || ow_same_cell(a->to, b->to));
}

/* What the hash, which has the grid and the barriers, leaves out. */
static void check_features(const ow_map_data *a, const ow_map_data *b)
{
    PROMISE(a->area_count == b->area_count && a->warp_count == b->warp_count);
    for (size_t i = 0; i < a->area_count; i++)
        check_area(&a->areas[i], &b->areas[i]);
    for (size_t i = 0; i < a->warp_count; i++)
        check_warp(&a->warps[i], &b->warps[i]);
    const ow_geometry *g = &a->placement.geometry, *h = &b->placement.geometry;
    PROMISE(ow_same_cell(a->placement.first, b->placement.first));
    PROMISE(same_text(a->placement.world, b->placement.world));
    PROMISE(!a->placement.world ||
            (g->origin_x == h->origin_x && g->origin_y == h->origin_y && g->grid == h->grid &&
             g->tile_width == h->tile_width && g->tile_height == h->tile_height));
}

static void check_conversion(const ow_map *map)
{
    const ow_map_data *data = ow_map_contents(map);
    size_t cells = (size_t)data->width * data->height;
    if (cells > MOST_CONVERTED_CELLS)
        return;
    ow_buffer text = {0};
    ow_map *again = NULL;
    ow_write_map(&text, map, OW_AS_JSON);
    PROMISE(ow_map_read("again.json", text.items, text.count, NULL, &again, NULL) == OW_OK);
    PROMISE(ow_map_contents(again)->width == data->width);
    PROMISE(ow_map_blocked_cells(again) == ow_map_blocked_cells(map));
    PROMISE(ow_map_contents(again)->geometry.grid == data->geometry.grid);
    PROMISE(redefines_plain_tiles(data) ||
            !memcmp(ow_map_contents(again)->cells, data->cells, cells));
    ow_map_release(again);
    text.count = 0;
    ow_write_map(&text, map, OW_AS_NATIVE);
    PROMISE(ow_map_read("again.json", text.items, text.count, NULL, &again, NULL) == OW_OK);
    PROMISE(!strcmp(ow_map_hash(again), ow_map_hash(map)));
    check_features(ow_map_contents(again), data);
    ow_map_release(again);
    ow_buffer_free(&text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    part rest = {data, size};
    map_file = cut(&rest);
    named_file = cut(&rest);
    char *words = strndup((const char *)rest.bytes, rest.size), *state = NULL;
    const char *settings[MOST_OPTIONS];
    ow_load_options options = {settings, .list_sources = size % 2, .was_found = size % 5 == 0};
    for (char *word = strtok_r(words, " \n", &state); word && options.setting_count < MOST_OPTIONS;
         word = strtok_r(NULL, " \n", &state))
        settings[options.setting_count++] = word;

    ow_map *map = NULL;
    ow_error error = {OW_OK};
    ow_art art = {0};
    bool draws = strstr(file_name(), "art.");
    if (ow_map_load_job(&(ow_load_job){file_name(), &options, draws ? &art : NULL}, &map, &error) ==
        OW_OK)
        check_conversion(map);
    else
        PROMISE(error.status != OW_OK && *error.message && ow_utf8_is_valid(error.message));
    ow_buffer png = {0};
    if (map && art.pixels && (size_t)art.width * art.height <= MOST_DRAWN_PIXELS)
        PROMISE(ow_art_write(&png, &art, map, NULL) == OW_OK);
    ow_buffer_free(&png);
    ow_art_free(&art);
    ow_map_release(map);
    free(words);
    return 0;
}
