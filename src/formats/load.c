/* Telling which format a file is in, and handing it to that format's reader. */
#include "base/ascii.h"
#include "formats/file.h"
#include "formats/literal.h"
#include "formats/readers.h"

#include <string.h>

static ow_status read_literal(ow_draft *draft, const char *text)
{
    ow_value value;
    OW_TRY(ow_literal_read(text, &draft->arena, &value, draft->error));
    if (value.kind == OW_LIST)
        return ow_read_table(draft, &value);

    const ow_value *tiles = ow_value_member(&value, "tiles");
    if (tiles && tiles->kind == OW_LIST && tiles->count && ow_value_at(tiles, 0).kind == OW_LIST)
        return ow_read_table(draft, tiles);
    return OW_FAIL(draft->error, OW_NOT_A_MAP,
                   "it holds %s, and not a list of rows or an object with those under \"tiles\"",
                   ow_value_kind_name(&value));
}

static ow_status read_format(ow_draft *draft, ow_buffer *bytes)
{
    OW_TRY(ow_text_normalise(bytes, draft->error));
    char *text = (char *)bytes->items;
    return ow_is_moving_ai(text) ? ow_read_moving_ai(draft, text) : read_literal(draft, text);
}

/* Frees `bytes`. `status` says whether they could be had. */
static ow_status load(const char *file, ow_buffer *bytes, ow_status status,
                      const ow_load_options *options, ow_map **map, ow_error *error)
{
    static const ow_load_options defaults = {0};
    ow_draft draft = {.file = file, .caller = options ? options : &defaults, .error = error};
    *map = NULL;
    if (status == OW_OK)
        status = ow_options_parse(draft.caller->settings, draft.caller->setting_count, &draft.arena,
                                  &draft.options, error);
    if (status == OW_OK)
        status = read_format(&draft, bytes);
    ow_buffer_free(bytes);
    if (status == OW_OK)
        status = ow_draft_finish(&draft, map);
    ow_arena_free(&draft.arena);
    if (status != OW_OK)
        ow_error_prefix(error, "%s: %s: ", ow_quote(file).text, ow_status_name(status));
    return status;
}

ow_status ow_map_load(const char *file, const ow_load_options *options, ow_map **map,
                      ow_error *error)
{
    ow_buffer bytes = {0};
    ow_status status = ow_file_read(file, &bytes, error);
    return load(file, &bytes, status, options, map, error);
}

ow_status ow_map_read(const char *file, const void *bytes, size_t size,
                      const ow_load_options *options, ow_map **map, ow_error *error)
{
    ow_buffer copy = {0};
    ow_buffer_append(&copy, bytes, size);
    return load(file, &copy, copy.failed ? OW_FAIL_MEMORY(error) : OW_OK, options, map, error);
}
