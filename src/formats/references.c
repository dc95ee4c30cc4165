/* Reading the tilesets, templates, levels and images that a map names, within limits on their
 * number and size. */
#include "formats/references.h"

#include "platform/file.h"
#include "text/encoding.h"
#include "text/script.h"
#include "text/xml.h"

#include <assert.h>

static_assert(OW_MAX_PACKED >= OW_MAX_CELLS, "Tiled and LDtk write a whole layer as one list");

ow_status ow_parse_document(ow_buffer *text, ow_arena *arena, ow_value *root, ow_error *error)
{
    if (ow_is_xml((const char *)text->items))
        return ow_xml_read(text, arena, root, error);
    return ow_script_read((const char *)text->items, arena, root, error);
}

void ow_write_located(ow_buffer *out, const char *from, const char *name)
{
    ow_buffer_append(out, from, *name == '/' ? 0 : (size_t)(ow_file_base_name(from) - from));
    for (; *name; name++)
        ow_buffer_append(out, *name == '\\' ? "/" : name, 1);
}

const char *ow_map_builder_locate(ow_map_builder *builder, const char *from, const char *name)
{
    ow_buffer text = {0};
    ow_write_located(&text, from, name);
    const char *path = ow_arena_text(&builder->arena, ow_buffer_text(&text));
    builder->arena.failed |= text.failed;
    ow_buffer_free(&text);
    return path ? path : "";
}

void ow_map_builder_refer(ow_map_builder *builder, const char *from, const char *name)
{
    if (name && *name && builder->caller->refer)
        builder->caller->refer(builder->caller->context, ow_map_builder_locate(builder, from, name),
                               false);
}

ow_status ow_map_builder_error_in(const ow_map_builder *builder, const char *file, ow_status status)
{
    if (status != OW_OK)
        ow_error_prefix(builder->error, "%s: ", ow_quote(file).text);
    /* A server skips a file that is OW_NOT_A_MAP, but here only a part of a real map is at
     * fault. */
    return status == OW_NOT_A_MAP ? OW_MISSING_FILE : status;
}

ow_status ow_map_builder_open(ow_map_builder *builder, const char *file, ow_buffer *bytes)
{
    if (builder->arena.failed)
        return OW_FAIL_MEMORY(builder->error);
    if (builder->is_upload)
        return OW_FAIL(builder->error, OW_MISSING_FILE,
                       "it needs %s, and an upload is read alone\n  try serving its folder",
                       ow_quote(file).text);
    OW_TRY(ow_map_builder_go_on(builder));
    if (builder->caller->refer)
        builder->caller->refer(builder->caller->context, file, true);
    OW_TRY(ow_map_builder_error_in(builder, file, ow_file_read(file, bytes, builder->error)));
    /* Each file counts as at least 64 KiB, so the one total also limits how many there are. */
    builder->referred_bytes += OW_MAX(bytes->count, OW_MAX_FILE_BYTES >> 14);
    if (builder->referred_bytes > OW_MAX_FILE_BYTES)
        return OW_FAIL(builder->error, OW_TOO_LARGE,
                       "the files that it refers to are past the limit of 1 GiB, or 16384 files");
    return OW_OK;
}

ow_status ow_map_builder_read_document(ow_map_builder *builder, const char *file, ow_value *root)
{
    ow_buffer text = {0};
    ow_status status = ow_map_builder_open(builder, file, &text);
    if (status == OW_OK) {
        status = ow_text_normalise(&text, builder->error);
        if (status == OW_OK)
            status = ow_parse_document(&text, &builder->arena, root, builder->error);
        status = ow_map_builder_error_in(builder, file, status);
    }
    ow_buffer_free(&text);
    return status;
}
