/* A picture with one character for each cell. */
#include "formats/characters.h"
#include "formats/readers.h"

#include <string.h>

ow_status ow_read_ascii(ow_draft *draft, char *text)
{
    static const ow_legend legend = {
        .free = ". 0", .blocked = "#1@Xx", .terrain = "", .blanks_are_cells = true};
    uint32_t first_line = 1;
    for (; *text == '\n'; text++)
        first_line++;
    uint64_t width = 0, height = 0, lines = 0;
    bool padded = strchr(text, '.');
    for (const char *at = text; *at; at++) {
        width += !lines && *at != '\n' && (*at & 0xc0) != 0x80;
        padded &= *at == '\n' || *at == ' ' || (at[1] && at[1] != '\n');
        lines += *at == '\n';
        height = *at == '\n' ? height : lines + 1;
    }
    if (!height)
        return OW_FAIL(draft->error, OW_NOT_A_MAP, "it is empty");
    if (padded && !draft->options.of[OW_SET_FREE].text && !draft->options.of[OW_SET_BLOCKED].text)
        return OW_FAIL(draft->error, OW_AMBIGUOUS,
                       "every row ends in a space, though free cells are drawn as dots\n  try "
                       "trimming the rows, or free=.%%20 if the spaces are cells");
    OW_TRY(ow_draft_size(draft, width, height));
    return ow_characters_to_tiles(draft, &legend, text, first_line);
}
