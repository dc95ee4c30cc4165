/* Recognising an image, and reading and writing PNG with libspng. */
#include "formats/image/image.h"

#include "base/ascii.h"
#include "text/encoding.h"

#include <spng.h>

enum {
    /* Deflate shrinks by at most 1032 to 1, and a pixel takes at least a bit. A file that claims
     * more pixels than this is refused before they are allocated. */
    MOST_PIXELS_PER_BYTE = 1032 * 8,
    MOST_CHUNK_BYTES = 1 << 24,
};

static bool is_png(const ow_buffer *bytes)
{
    return ow_buffer_begins_with(bytes, "\x89PNG\r\n\x1a\n");
}

static bool is_pnm(const ow_buffer *bytes)
{
    return bytes->count > 2 && bytes->items[0] == 'P' && bytes->items[1] >= '1' &&
           bytes->items[1] <= '6' && (ow_is_space((char)bytes->items[2]) || bytes->items[2] == '#');
}

bool ow_is_image(const ow_buffer *bytes)
{
    bool bmp = ow_buffer_begins_with(bytes, "BM") && bytes->count > 10 && !bytes->items[9];
    return is_png(bytes) || is_pnm(bytes) || bmp || ow_buffer_begins_with(bytes, "\xff\xd8\xff");
}

static ow_status refuse_png(ow_map_builder *builder, int failure)
{
    if (failure == SPNG_EMEM)
        return OW_FAIL_MEMORY(builder->error);
    return OW_FAIL(builder->error, OW_SYNTAX, "the PNG is damaged or cut short: %s",
                   spng_strerror(failure));
}

static ow_status decode_png(ow_map_builder *builder, spng_ctx *png, const ow_buffer *bytes,
                            const ow_pixel **pixels)
{
    struct spng_ihdr header = {0};
    spng_set_chunk_limits(png, MOST_CHUNK_BYTES, MOST_CHUNK_BYTES);
    int failure = spng_set_png_buffer(png, bytes->items, bytes->count);
    failure = failure ? failure : spng_get_ihdr(png, &header);
    if (failure)
        return refuse_png(builder, failure);
    OW_TRY(ow_map_builder_size(builder, header.width, header.height));
    size_t count = (size_t)header.width * header.height;
    if (count / MOST_PIXELS_PER_BYTE > bytes->count)
        return refuse_png(builder, SPNG_IO_EOF);
    ow_pixel *decoded = ow_arena_take(&builder->arena, count * sizeof *decoded);
    failure = decoded ? spng_decode_image(png, decoded, count * sizeof *decoded, SPNG_FMT_RGBA8,
                                          SPNG_DECODE_TRNS)
                      : SPNG_EMEM;
    *pixels = decoded;
    return failure ? refuse_png(builder, failure) : OW_OK;
}

ow_status ow_image_decode(ow_map_builder *builder, const ow_buffer *bytes, const ow_pixel **pixels)
{
    builder->is_picture = true;
    if (is_pnm(bytes))
        return ow_pnm_decode(builder, bytes, pixels);
    OW_TRY(ow_refuse_lfs_pointer(bytes, builder->error));
    if (!is_png(bytes))
        return OW_FAIL(builder->error, OW_UNSUPPORTED,
                       "the image is not PNG or PNM\n  try saving it as PNG");
    spng_ctx *png = spng_ctx_new(0);
    ow_status status =
        png ? decode_png(builder, png, bytes, pixels) : OW_FAIL_MEMORY(builder->error);
    spng_ctx_free(png);
    return status;
}

static int append_png_bytes(spng_ctx *png, void *out, void *bytes, size_t size)
{
    (void)png;
    ow_buffer_append(out, bytes, size);
    return 0;
}

void ow_png_write(ow_buffer *out, uint32_t width, uint32_t height, const void *pixels,
                  size_t pixel_size)
{
    struct spng_ihdr header = {width, height, 8,
                               pixel_size == 1 ? SPNG_COLOR_TYPE_GRAYSCALE
                                               : SPNG_COLOR_TYPE_TRUECOLOR_ALPHA};
    spng_ctx *png = spng_ctx_new(SPNG_CTX_ENCODER);
    /* Art has millions of pixels, and is waited for. */
    out->failed |= png && pixel_size > 1 &&
                   (spng_set_option(png, SPNG_IMG_COMPRESSION_LEVEL, 1) ||
                    spng_set_option(png, SPNG_FILTER_CHOICE, SPNG_DISABLE_FILTERING));
    out->failed |= !png || spng_set_png_stream(png, append_png_bytes, out) ||
                   spng_set_ihdr(png, &header) ||
                   spng_encode_image(png, pixels, (size_t)width * height * pixel_size, SPNG_FMT_PNG,
                                     SPNG_ENCODE_FINALIZE);
    spng_ctx_free(png);
}
