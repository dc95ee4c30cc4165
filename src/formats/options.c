/* Parsing options. Here a value is only split into its items: the reader that uses it checks it,
 * since blocked= takes numbers, characters or names according to the format. */
#include "formats/options.h"

#include "base/ascii.h"
#include "base/error.h"
#include "base/number.h"
#include "formats/cells.h"
#include "map/costs.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define ROW(key, text, kinds) {.name = text, .formats = kinds},
static const ow_options unset = {{OW_OPTIONS(ROW)}};
#undef ROW

/* For messages: ", blocked=, free=, ...". */
#define LISTED(key, text, kinds) ", " text "="
static const char option_names[] = OW_OPTIONS(LISTED);

/* Pairs of options that say one thing in two ways, so that only one may be set. */
static const ow_option_key opposites[][2] = {{OW_SET_BLOCKED, OW_SET_FREE},
                                             {OW_SET_PIXELS, OW_SET_TILE_SIZE}};

ow_status ow_option_refuse(const ow_option *option, const char *expected, ow_error *error)
{
    return OW_FAIL(error, OW_OPTION, "%s=%s: expected %s", option->name,
                   ow_quote(option->text).text, expected);
}

/* Copies an item, decoding escapes such as %20. */
static char *decode_item(ow_arena *arena, const char *text, size_t size)
{
    char *item = ow_arena_span(arena, text, size), *out = item;
    for (const char *in = item; in && *in; in++) {
        bool escaped = *in == '%' && ow_hex_digit(in[1]) > 0 && ow_hex_digit(in[2]) >= 0;
        *out++ = (char)(escaped ? ow_hex_digit(in[1]) << 4 | ow_hex_digit(in[2]) : *in);
        in += escaped ? 2 : 0;
    }
    if (item)
        *out = '\0';
    return item;
}

void ow_write_option_item(ow_buffer *out, const char *text)
{
    bool is_printable = !strcmp(ow_quote(text).text, text);
    for (; *text; text++) {
        bool is_plain = (uint8_t)*text >= 0x80 ? is_printable
                                               : ow_is_letter(*text) || ow_is_digit(*text) ||
                                                     strchr("_-+./:@#", *text);
        ow_buffer_print(out, is_plain ? "%c" : "%%%02X", (uint8_t)*text);
    }
}

static void split_items(ow_option *option, const char *text, ow_arena *arena)
{
    option->text = ow_arena_text(arena, text);
    option->count = 1;
    for (const char *at = text; *at; at++)
        option->count += *at == ',';
    option->items = ow_arena_array(arena, option->count, sizeof *option->items);
    for (size_t i = 0; option->items && i < option->count; i++) {
        size_t size = strcspn(text, ",");
        option->items[i] = decode_item(arena, text, size);
        text += size + (text[size] == ',');
    }
}

static ow_status parse_setting(const char *setting, ow_arena *arena, ow_options *options,
                               ow_error *error)
{
    size_t length = strcspn(setting, "=");
    const char *name = ow_arena_span(arena, setting, length);
    if (!name)
        return OW_FAIL_MEMORY(error);
    for (size_t key = 0; key < OW_OPTION_KEYS && setting[length]; key++) {
        ow_option *option = &options->of[key];
        if (!ow_same_name(name, option->name))
            continue;
        split_items(option, setting + length + 1, arena);
        if (arena->failed)
            return OW_FAIL_MEMORY(error);
        return *option->text ? OW_OK : ow_option_refuse(option, "a value", error);
    }
    return OW_FAIL(error, OW_OPTION, "\"%s\" is none of the options %s", ow_quote(setting).text,
                   option_names + strlen(", "));
}

static ow_status parse_terrains(ow_options *options, ow_arena *arena, ow_error *error)
{
    const ow_option *option = &options->of[OW_SET_COST];
    if (option->count > OW_TILE_VALUES - 2)
        return ow_option_refuse(option, "at most 254 entries", error);
    ow_terrain *terrains = ow_arena_array(arena, option->count, sizeof *terrains);
    for (size_t i = 0; terrains && i < option->count; i++) {
        const char *item = option->items[i], *colon = strrchr(item, ':');
        ow_tile tile = {.blocked = colon && ow_same_name(colon + 1, "blocked")};
        uint32_t weight = 0;
        if (!colon || colon == item ||
            !(tile.blocked || (ow_parse_number(colon + 1, &tile.cost) && tile.cost != 0 &&
                               ow_tile_weight(&tile, &weight, NULL) == OW_OK)))
            return ow_option_refuse(option, "NAME:COST, from 0.01 to 1000, or NAME:blocked", error);
        terrains[i] = (ow_terrain){ow_arena_span(arena, item, (size_t)(colon - item)), tile.blocked,
                                   tile.cost};
    }
    options->terrains = terrains;
    options->terrain_count = option->count;
    return arena->failed ? OW_FAIL_MEMORY(error) : OW_OK;
}

ow_status ow_option_check_count(const ow_option *option, ow_error *error)
{
    if (option->count <= OW_MOST_NAMES)
        return OW_OK;
    return OW_FAIL(error, OW_TOO_LARGE, "%s= takes at most %d names", option->name, OW_MOST_NAMES);
}

static ow_status parse_ledges(ow_options *options, ow_arena *arena, ow_error *error)
{
    const ow_option *option = &options->of[OW_SET_LEDGES];
    OW_TRY(ow_option_check_count(option, error));
    ow_ledge *ledges = ow_arena_array(arena, option->count, sizeof *ledges);
    for (size_t i = 0; ledges && i < option->count; i++) {
        const char *item = option->items[i], *colon = strrchr(item, ':');
        int side = colon && colon != item ? ow_find_choice("right|down|left|up", colon + 1) : -1;
        if (side < 0)
            return ow_option_refuse(option, "NAME:down, NAME:up, NAME:left or NAME:right", error);
        ledges[i] =
            (ow_ledge){ow_arena_span(arena, item, (size_t)(colon - item)), 2 * (unsigned)side};
    }
    options->ledges = ledges;
    options->ledge_count = option->count;
    return arena->failed ? OW_FAIL_MEMORY(error) : OW_OK;
}

/* "32x16", or "32" for both. */
static bool parse_size(const char *text, double *width, double *height)
{
    const char *end = ow_scan_number(text, width);
    *height = *width;
    return end && (!*end || (ow_to_lower(*end) == 'x' && ow_parse_number(end + 1, height))) &&
           *width > 0 && *height > 0;
}

/* Cuts `item` at its colons. */
static bool parse_warp_names(char *item, ow_warp_names *names)
{
    const char *parts[4] = {0};
    size_t count = 0;
    for (char *part = item; part;) {
        if (count == OW_COUNT(parts) || !*part || *part == ':')
            return false;
        parts[count++] = part;
        part = strchr(part, ':');
        if (part)
            *part++ = '\0';
    }
    *names = count <= 2 ? (ow_warp_names){parts[0], parts[1]}
                        : (ow_warp_names){parts[0], .x = parts[1], .y = parts[2]};
    return !parts[3] || parse_size(parts[3], &names->tile_width, &names->tile_height);
}

static ow_status parse_warps(ow_options *options, ow_arena *arena, ow_error *error)
{
    const ow_option *option = &options->of[OW_SET_WARPS];
    OW_TRY(ow_option_check_count(option, error));
    ow_warp_names *warps = ow_arena_array(arena, option->count, sizeof *warps);
    for (size_t i = 0; warps && i < option->count; i++) {
        char *item = ow_arena_text(arena, option->items[i]);
        if (item && !parse_warp_names(item, &warps[i]))
            return ow_option_refuse(
                option, "properties, as MAP:X:Y, MAP:X:Y:TILE_SIZE or MAP:PLACE, or an LDtk field",
                error);
    }
    options->warps = warps;
    options->warp_count = option->count;
    return arena->failed ? OW_FAIL_MEMORY(error) : OW_OK;
}

static ow_status parse_is_off(const ow_option *option, bool *is_off, ow_error *error)
{
    int choice = 0;
    OW_TRY(ow_option_choice(option, "yes|no", &choice, error));
    *is_off = choice == 1;
    return OW_OK;
}

/* Parses the values that mean the same in every format. */
static ow_status parse_values(ow_options *options, ow_arena *arena, ow_error *error)
{
    OW_TRY(parse_terrains(options, arena, error));
    OW_TRY(parse_ledges(options, arena, error));
    OW_TRY(parse_warps(options, arena, error));
    OW_TRY(parse_is_off(&options->of[OW_SET_BARRIERS], &options->drops_barriers, error));
    return parse_is_off(&options->of[OW_SET_LINKS], &options->drops_links, error);
}

ow_status ow_options_add_ledge_terrain(ow_options *options, ow_arena *arena, ow_error *error)
{
    size_t count = options->terrain_count;
    if (count + options->ledge_count > OW_TILE_VALUES - 2)
        return ow_option_refuse(&options->of[OW_SET_LEDGES],
                                "at most 254 entries with cost=", error);
    ow_terrain *terrains = ow_arena_array(arena, count + options->ledge_count, sizeof *terrains);
    if (!terrains)
        return OW_FAIL_MEMORY(error);
    memcpy(terrains, options->terrains, count * sizeof *terrains);
    for (size_t i = 0; i < options->ledge_count; i++) {
        const ow_ledge *ledge = &options->ledges[i];
        size_t past = count;
        while (past && strcmp(terrains[past - 1].name, ledge->name) != 0)
            past--;
        ow_terrain *terrain = &terrains[past ? past - 1 : count++];
        terrain->name = ledge->name;
        terrain->ledge = ledge;
    }
    options->terrains = terrains;
    options->terrain_count = count;
    return OW_OK;
}

const ow_option *ow_options_naming(const ow_options *options, size_t terrain)
{
    return &options->of[terrain < options->of[OW_SET_COST].count ? OW_SET_COST : OW_SET_LEDGES];
}

ow_status ow_options_parse(const char *const *settings, size_t count, ow_arena *arena,
                           ow_options *options, ow_error *error)
{
    *options = unset;
    for (size_t i = 0; i < count; i++)
        OW_TRY(parse_setting(settings[i], arena, options, error));
    for (size_t i = 0; i < OW_COUNT(opposites); i++) {
        const ow_option *one = &options->of[opposites[i][0]],
                        *other = &options->of[opposites[i][1]];
        if (one->text && other->text)
            return OW_FAIL(error, OW_OPTION, "give %s= or %s=, not both", one->name, other->name);
    }
    return parse_values(options, arena, error);
}

/* Whether a "key=value" is for this option. */
static bool sets(const char *setting, ow_option_key key)
{
    size_t length = strlen(unset.of[key].name);
    return !strncasecmp(setting, unset.of[key].name, length) && setting[length] == '=';
}

bool ow_settings_are_opposites(const char *a, const char *b)
{
    for (size_t i = 0; i < OW_COUNT(opposites); i++) {
        ow_option_key one = opposites[i][0], other = opposites[i][1];
        if ((sets(a, one) && sets(b, other)) || (sets(a, other) && sets(b, one)))
            return true;
    }
    return false;
}

/* Whether the option, or its opposite, is set. */
static bool is_settled(const ow_options *options, size_t key)
{
    for (size_t i = 0; i < OW_COUNT(opposites); i++) {
        if (opposites[i][0] == key || opposites[i][1] == key)
            return options->of[opposites[i][0]].text || options->of[opposites[i][1]].text;
    }
    return options->of[key].text;
}

ow_status ow_options_adopt(ow_options *options, const char *settings, ow_arena *arena,
                           ow_error *error)
{
    char *copy = ow_arena_text(arena, settings), *rest = NULL;
    const char **words = ow_arena_array(arena, strlen(settings) / 2 + 1, sizeof *words);
    if (!copy || !words)
        return OW_FAIL_MEMORY(error);
    size_t count = 0;
    for (char *word = strtok_r(copy, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
        words[count++] = word;
    ow_options own;
    OW_TRY(ow_options_parse(words, count, arena, &own, error));
    for (size_t key = 0; key < OW_OPTION_KEYS; key++) {
        if (!is_settled(options, key))
            options->of[key] = own.of[key];
    }
    return parse_values(options, arena, error);
}

ow_status ow_option_choice(const ow_option *option, const char *choices, int *choice,
                           ow_error *error)
{
    if (!option->text)
        return OW_OK;
    *choice = ow_find_choice(choices, option->text);
    return *choice < 0 ? ow_option_refuse(option, choices, error) : OW_OK;
}

ow_selection ow_options_selection(const ow_options *options)
{
    bool blocks = options->of[OW_SET_BLOCKED].text;
    const ow_option *option = &options->of[blocks ? OW_SET_BLOCKED : OW_SET_FREE];
    return (ow_selection){option->text ? option : NULL, blocks};
}

static ow_status apply_pixels(const ow_option *option, ow_map_data *data, ow_error *error)
{
    assert(data->width && data->height);
    double width = 0, height = 0;
    if (data->geometry.grid != OW_GRID_SQUARE)
        return OW_FAIL(error, OW_OPTION,
                       "pixels= is for squares; give the spacing of the hexagons' "
                       "columns and rows as tile_size=");
    if (!parse_size(option->text, &width, &height))
        return ow_option_refuse(option, "the scene's size, such as 1920x1080", error);
    if (fmod(width, data->width) != 0 || fmod(height, data->height) != 0)
        return OW_FAIL(error, OW_SHAPE,
                       "%g x %g pixels do not divide evenly into %u x %u cells; "
                       "give tile_size= if a cell is not a whole number of pixels",
                       width, height, data->width, data->height);
    data->geometry.tile_width = width / data->width;
    data->geometry.tile_height = height / data->height;
    return OW_OK;
}

ow_status ow_options_apply(const ow_options *options, ow_map_data *data, ow_error *error)
{
    ow_geometry *geometry = &data->geometry;
    const ow_option *option = &options->of[OW_SET_DIAGONAL];
    if (option->text &&
        !(ow_parse_number(option->text, &data->diagonal_cost) && data->diagonal_cost != 0 &&
          ow_check_diagonal_cost(data->diagonal_cost, NULL) == OW_OK))
        return ow_option_refuse(option, "a number from 1 to 2", error);

    option = &options->of[OW_SET_Y];
    int y_axis = (int)geometry->y_axis;
    OW_TRY(ow_option_choice(option, "down|up", &y_axis, error));
    geometry->y_axis = (ow_y_axis)y_axis;

    option = &options->of[OW_SET_TILE_SIZE];
    if (option->text && !parse_size(option->text, &geometry->tile_width, &geometry->tile_height))
        return ow_option_refuse(option, "a size such as 32 or 32x16", error);

    option = &options->of[OW_SET_ORIGIN];
    if (option->text &&
        !(option->count == 2 && ow_parse_number(option->items[0], &geometry->origin_x) &&
          ow_parse_number(option->items[1], &geometry->origin_y)))
        return ow_option_refuse(option, "X,Y", error);

    option = &options->of[OW_SET_GRID];
    if (option->text && !ow_grid_parse(option->text, &geometry->grid))
        return ow_option_refuse(
            option, "square, hex-odd-rows, hex-even-rows, hex-odd-columns or hex-even-columns",
            error);

    option = &options->of[OW_SET_PIXELS];
    return option->text ? apply_pixels(option, data, error) : OW_OK;
}

bool ow_parse_range(const char *text, ow_value_range *range)
{
    const char *end = ow_scan_integer(text, &range->first);
    range->last = range->first;
    return end && (!*end || (!strncmp(end, "..", 2) &&
                             ow_parse_integer(end + 2, range->first, INT64_MAX, &range->last)));
}

static int by_first(const void *a, const void *b)
{
    return OW_COMPARE(((const ow_value_range *)a)->first, ((const ow_value_range *)b)->first);
}

/* Returns how many ranges are left. */
static size_t sort_and_join(ow_value_range *ranges, size_t count)
{
    qsort(ranges, count, sizeof *ranges, by_first);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (kept && ranges[i].first <= ranges[kept - 1].last)
            ranges[kept - 1].last = OW_MAX(ranges[kept - 1].last, ranges[i].last);
        else
            ranges[kept++] = ranges[i];
    }
    return kept;
}

ow_status ow_selection_parse_numbers(ow_selection *selection, ow_arena *arena, ow_error *error)
{
    const ow_option *option = selection->option;
    if (!option)
        return OW_OK;
    selection->ranges = ow_arena_array(arena, option->count, sizeof *selection->ranges);
    if (!selection->ranges)
        return OW_FAIL_MEMORY(error);
    for (size_t i = 0; i < option->count; i++) {
        if (!ow_parse_range(option->items[i], &selection->ranges[i]))
            return ow_option_refuse(option, "whole numbers and ranges, such as 1,5..9,-1", error);
    }
    selection->range_count = sort_and_join(selection->ranges, option->count);
    return OW_OK;
}

static int against_range(const void *key, const void *item)
{
    int64_t value = *(const int64_t *)key;
    const ow_value_range *range = item;
    return (value > range->last) - (value < range->first);
}

bool ow_selection_blocks(const ow_selection *selection, int64_t value)
{
    assert(selection->ranges);
    bool listed = bsearch(&value, selection->ranges, selection->range_count,
                          sizeof *selection->ranges, against_range);
    return listed == selection->lists_blocked;
}
