/* Turning rows of numbers into tiles, for tables and CSV. Values from 2 to 255 keep their
 * numbers as terrain, and others become free or wall. With no option, all but 0 block, unless
 * the values look like tile ids. */
#include "formats/grid/numbers.h"

#include "base/number.h"

#include <assert.h>
#include <inttypes.h>

enum {
    MOST_SHOWN = OW_MOST_PLAIN_VALUES + 1,
};

/* How often each value occurs. Of those that do not fit a byte, only the first MOST_SHOWN are
 * counted. */
typedef struct histogram {
    uint32_t small[OW_TILE_VALUES];
    struct {
        int64_t value;
        uint32_t cells;
    } large[MOST_SHOWN];
    size_t large_count;
} histogram;

typedef struct number_rule {
    ow_selection selection; /* if it has no option, the default rule holds */
    struct costed {
        int64_t value;
        uint8_t tile;
    } costed[OW_TILE_VALUES]; /* the entries of cost= */
    size_t costed_count;
} number_rule;

static bool is_byte(int64_t value)
{
    return value >= 0 && value <= UINT8_MAX;
}

static void count_large(histogram *counts, int64_t value)
{
    size_t i = 0;
    while (i < counts->large_count && counts->large[i].value != value)
        i++;
    if (i == MOST_SHOWN)
        return;
    counts->large_count += i == counts->large_count;
    counts->large[i].value = value;
    counts->large[i].cells++;
}

static void count_row(histogram *counts, const ow_value *row)
{
    if (row->packing == OW_AS_BYTES) {
        /* Zeros are counted in a local, since adding to one counter in memory over and over is
         * slow. */
        uint32_t zeros = row->count;
        for (size_t x = 0; x < row->count; x++) {
            if (row->bytes[x]) {
                counts->small[row->bytes[x]]++;
                zeros--;
            }
        }
        counts->small[0] += zeros;
        return;
    }
    for (size_t x = 0; x < row->count; x++) {
        if (is_byte(row->integers[x]))
            counts->small[row->integers[x]]++;
        else
            count_large(counts, row->integers[x]);
    }
}

static const struct costed *find_costed(const number_rule *rule, int64_t value)
{
    for (size_t i = rule->costed_count; i--;) {
        if (rule->costed[i].value == value)
            return &rule->costed[i];
    }
    return NULL;
}

static bool blocks(const number_rule *rule, int64_t value)
{
    if (value == OW_ALWAYS_WALL)
        return true;
    return rule->selection.option ? ow_selection_blocks(&rule->selection, value) : value != 0;
}

static bool keeps_its_value(int64_t value)
{
    return is_byte(value) && value >= OW_FIRST_TERRAIN;
}

static uint8_t tile_for(const number_rule *rule, int64_t value)
{
    const struct costed *costed = find_costed(rule, value);
    if (costed)
        return costed->tile;
    if (keeps_its_value(value))
        return (uint8_t)value;
    return blocks(rule, value) ? OW_WALL_TILE : OW_FREE_TILE;
}

/* Values that keep their number are defined first, so that no other terrain is given one of
 * those. */
static ow_status define_terrains(ow_map_builder *builder, number_rule *rule,
                                 const histogram *counts)
{
    for (int value = OW_FIRST_TERRAIN; value < OW_TILE_VALUES; value++) {
        if (counts->small[value])
            ow_map_builder_define(builder, (uint8_t)value,
                                  (ow_terrain){.blocked = blocks(rule, value)});
    }
    const ow_options *options = &builder->options;
    for (size_t i = 0; i < options->terrain_count; i++) {
        if (!ow_parse_integer(options->terrains[i].name, INT64_MIN, INT64_MAX,
                              &rule->costed[i].value))
            return ow_option_refuse(ow_options_naming(options, i),
                                    "the table's numbers, as in cost=2:1.5 or ledges=3:down",
                                    builder->error);
        rule->costed[i].tile = (uint8_t)rule->costed[i].value;
        if (keeps_its_value(rule->costed[i].value))
            ow_map_builder_define(builder, rule->costed[i].tile, options->terrains[i]);
    }
    rule->costed_count = options->terrain_count;
    for (size_t i = 0; i < rule->costed_count; i++) {
        if (!keeps_its_value(rule->costed[i].value))
            OW_TRY(
                ow_map_builder_add_terrain(builder, options->terrains[i], &rule->costed[i].tile));
    }
    return OW_OK;
}

/* The values that cost= does not explain. */
typedef struct unexplained {
    size_t kinds;
    bool negative, above_one;
    int64_t commonest;
    uint32_t most_cells;
    ow_buffer listing;
} unexplained;

static void add_unexplained(unexplained *found, const number_rule *rule, int64_t value,
                            uint32_t cells)
{
    if (!cells || value == OW_ALWAYS_WALL || find_costed(rule, value))
        return;
    found->commonest = cells > found->most_cells ? value : found->commonest;
    found->most_cells = OW_MAX(found->most_cells, cells);
    found->negative |= value < 0;
    found->above_one |= value > 1;
    if (++found->kinds < MOST_SHOWN)
        ow_buffer_print(&found->listing, "%s%" PRId64 " (%u cells)", found->kinds > 1 ? ", " : "",
                        value, cells);
    else if (found->kinds == MOST_SHOWN)
        ow_buffer_print(&found->listing, " and more");
}

/* Refuses a grid whose values look like tile ids, since "all but 0 block" would misread it. */
static ow_status check_default_rule(ow_map_builder *builder, const number_rule *rule,
                                    const histogram *counts)
{
    unexplained found = {0};
    for (size_t i = 0; i < counts->large_count; i++)
        add_unexplained(&found, rule, counts->large[i].value, counts->large[i].cells);
    for (int value = 0; value < OW_TILE_VALUES; value++)
        add_unexplained(&found, rule, value, counts->small[value]);

    const char *doubt = NULL;
    if (found.negative)
        doubt = "a value is negative";
    else if (found.kinds > OW_MOST_PLAIN_VALUES || counts->large_count == MOST_SHOWN)
        doubt = "there are over 16 values";
    else if (found.above_one && !counts->small[0])
        doubt = "there is no 0";
    if (doubt && found.negative)
        ow_hint(builder, "free=-1");
    if (doubt)
        ow_hint(builder, "free=%" PRId64 "\nblocked=%" PRId64, found.commonest, found.commonest);
    if (doubt)
        ow_error_set(builder->error, OW_AMBIGUOUS,
                     "%s, so these look like tile ids; list those that block, or those that are "
                     "free\n  values: %s",
                     doubt, ow_buffer_text(&found.listing));
    else
        ow_map_builder_note(builder, "0 is free and other values block%s%s",
                            found.above_one ? ": " : "",
                            found.above_one ? ow_buffer_text(&found.listing) : "");
    ow_buffer_free(&found.listing);
    return doubt ? OW_AMBIGUOUS : OW_OK;
}

static void fill_cells(ow_map_builder *builder, const number_rule *rule, const ow_value *rows)
{
    uint8_t tiles[OW_TILE_VALUES];
    for (int value = 0; value < OW_TILE_VALUES; value++)
        tiles[value] = tile_for(rule, value);
    size_t width = builder->data.width;
    for (size_t y = 0; y < builder->data.height; y++) {
        uint8_t *out = builder->cells + y * width;
        const ow_value row = rows[y];
        assert(row.packing != OW_AS_VALUES && row.count == width);
        for (size_t x = 0; row.packing == OW_AS_BYTES && x < width; x++)
            out[x] = tiles[row.bytes[x]];
        for (size_t x = 0; row.packing == OW_AS_INTEGERS && x < width; x++) {
            int64_t value = row.integers[x];
            out[x] = is_byte(value) ? tiles[value] : tile_for(rule, value);
        }
    }
}

ow_status ow_numbers_to_tiles(ow_map_builder *builder, const ow_value *rows)
{
    histogram counts = {0};
    for (size_t y = 0; y < builder->data.height; y++)
        count_row(&counts, &rows[y]);

    number_rule rule = {ow_options_selection(&builder->options)};
    const ow_option *option = rule.selection.option;
    OW_TRY(ow_selection_parse_numbers(&rule.selection, &builder->arena, builder->error));
    OW_TRY(ow_options_add_ledge_terrain(&builder->options, &builder->arena, builder->error));
    OW_TRY(define_terrains(builder, &rule, &counts));
    if (option)
        ow_map_builder_note(builder, "%s=%s says which values block", option->name,
                            ow_quote(option->text).text);
    else
        OW_TRY(check_default_rule(builder, &rule, &counts));
    fill_cells(builder, &rule, rows);
    return OW_OK;
}
