/* Turning rows of characters into tiles, for the ASCII and Moving AI formats. A character is
 * terrain if cost= or the legend says so. Otherwise blocked= or free= decides, or else the
 * legend. */
#include "formats/grid/characters.h"

#include "base/utf8.h"
#include "text/encoding.h"

#include <assert.h>
#include <string.h>

enum {
    UNKNOWN = -1,
    ASCII_CHARACTERS = 128,
};

typedef struct character_rule {
    const ow_legend *legend;
    ow_selection selection;            /* if it has no option, the legend decides */
    int ascii_tiles[ASCII_CHARACTERS]; /* tile_for of each, worked out once */
} character_rule;

/* Characters are passed as short strings, since one may take several bytes. */
static int wall_or_free(const character_rule *rule, const char *character)
{
    const ow_option *option = rule->selection.option;
    if (!option) {
        if (strstr(rule->legend->blocked, character))
            return OW_WALL_TILE;
        return strstr(rule->legend->free, character) ? OW_FREE_TILE : UNKNOWN;
    }
    bool selected = false;
    for (size_t i = 0; i < option->count; i++)
        selected = selected || strstr(option->items[i], character);
    return selected == rule->selection.lists_blocked ? OW_WALL_TILE : OW_FREE_TILE;
}

static int terrain_named(const ow_map_builder *builder, const char *character)
{
    for (int value = OW_FIRST_TERRAIN; value < OW_TILE_VALUES && builder->tiles[value].value;
         value++) {
        if (!strcmp(builder->tiles[value].name, character))
            return value;
    }
    return UNKNOWN;
}

static int tile_for(const ow_map_builder *builder, const character_rule *rule,
                    const char *character)
{
    int terrain = terrain_named(builder, character);
    return terrain == UNKNOWN ? wall_or_free(rule, character) : terrain;
}

static ow_status define_terrain(ow_map_builder *builder, ow_terrain terrain)
{
    uint8_t added = 0;
    int value = terrain_named(builder, terrain.name);
    if (value == UNKNOWN)
        return ow_map_builder_add_terrain(builder, terrain, &added);
    ow_map_builder_define(builder, (uint8_t)value, terrain);
    return OW_OK;
}

static ow_status define_terrains(ow_map_builder *builder, const character_rule *rule,
                                 const char *text)
{
    /* The format's own terrain is defined only if the map uses some, so that a map without it
     * has the same hash as a table of its walls. */
    const char *own = strpbrk(text, rule->legend->terrain) ? rule->legend->terrain : "";
    for (; *own; own++) {
        const char *name = ow_arena_span(&builder->arena, own, 1);
        if (!name)
            return OW_FAIL_MEMORY(builder->error);
        OW_TRY(define_terrain(
            builder,
            (ow_terrain){.name = name, .blocked = wall_or_free(rule, name) == OW_WALL_TILE}));
    }
    for (size_t i = 0; i < builder->options.terrain_count; i++) {
        ow_terrain terrain = builder->options.terrains[i];
        uint32_t code = 0;
        if (ow_utf8_decode(terrain.name, strlen(terrain.name), &code) != strlen(terrain.name))
            return ow_option_refuse(ow_options_naming(&builder->options, i),
                                    "single characters, as in cost=S:3 or ledges=v:down",
                                    builder->error);
        OW_TRY(define_terrain(builder, terrain));
    }
    return OW_OK;
}

/* The hints make all such characters free, or make them all block. */
static ow_status refuse_unknown(ow_map_builder *builder, const ow_legend *legend,
                                const char *character, uint32_t line, size_t x)
{
    ow_buffer hints = {0};
    ow_buffer_print(&hints, "blocked=");
    ow_write_option_item(&hints, legend->blocked);
    ow_buffer_print(&hints, "\nfree=");
    for (const char *at = legend->free; *at; at++) {
        if (*at != ' ' || legend->blanks_are_cells)
            ow_write_option_item(&hints, (char[]){*at, '\0'});
    }
    ow_hint(builder, "%s", ow_buffer_text(&hints));
    ow_buffer_free(&hints);
    return OW_FAIL(builder->error, OW_AMBIGUOUS,
                   "line %u: \"%s\" in column %zu is neither free (\"%s\") nor blocked (\"%s\")",
                   line, ow_quote(character).text, x + 1, legend->free, legend->blocked);
}

static ow_status read_row(ow_map_builder *builder, const character_rule *rule, const char *row,
                          uint8_t *out, uint32_t line)
{
    size_t x = 0;
    for (size_t length = 1; *row; row += length, x++) {
        if (x == builder->data.width && !rule->legend->blanks_are_cells && !row[strspn(row, " \t")])
            break;
        char character[5] = {*row};
        uint32_t code = (uint8_t)*row;
        length = code < ASCII_CHARACTERS ? 1 : ow_utf8_decode(row, strnlen(row, 4), &code);
        if (!length)
            return OW_FAIL(builder->error, OW_VALUE,
                           "line %u: column %zu is not UTF-8\n  try saving the file as UTF-8", line,
                           x + 1);
        int tile = length == 1 ? rule->ascii_tiles[code]
                               : tile_for(builder, rule, memcpy(character, row, length));
        if (tile == UNKNOWN && x < builder->data.width)
            return refuse_unknown(builder, rule->legend, character, line, x);
        if (x < builder->data.width)
            out[x] = (uint8_t)tile;
    }
    if (x != builder->data.width)
        return OW_FAIL(builder->error, OW_SHAPE,
                       "line %u: the row has %zu cells, but should have %u", line, x,
                       builder->data.width);
    return OW_OK;
}

ow_status ow_characters_to_tiles(ow_map_builder *builder, const ow_legend *legend, char *text,
                                 uint32_t line)
{
    assert(builder->cells);
    character_rule rule = {legend, ow_options_selection(&builder->options)};
    const ow_option *option = rule.selection.option;
    OW_TRY(ow_options_add_ledge_terrain(&builder->options, &builder->arena, builder->error));
    OW_TRY(define_terrains(builder, &rule, text));
    for (int code = 1; code < ASCII_CHARACTERS; code++)
        rule.ascii_tiles[code] = tile_for(builder, &rule, (char[]){(char)code, '\0'});

    builder->is_picture = true;
    uint32_t height = builder->data.height;
    for (uint32_t y = 0; y < height; y++, line++) {
        const char *row = ow_text_next_line(&text);
        if (!row)
            return OW_FAIL(builder->error, OW_SHAPE, "line %u: the file ends after %u of %u rows",
                           line, y, height);
        OW_TRY(
            read_row(builder, &rule, row, builder->cells + (size_t)y * builder->data.width, line));
    }
    if (text[strspn(text, " \t\n")])
        return OW_FAIL(builder->error, OW_SHAPE, "line %u: there is more after the last of %u rows",
                       line, height);
    if (option)
        ow_map_builder_note(builder, "%s=%s says which characters block", option->name,
                            ow_quote(option->text).text);
    else
        ow_map_builder_note(builder, "the characters %s block", legend->blocked);
    return OW_OK;
}
