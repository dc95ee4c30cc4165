/* The picture's pixels, and copying sprites onto them. */
#include "formats/art/art.h"

#include "formats/references.h"
#include "map/map.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_SIDE = 4096,    /* a larger picture is scaled down, though never below a pixel a cell */
    LEAST_CELL = 16,     /* and smaller cells are scaled up */
    MOST_OVERDRAW = 128, /* times the picture's pixels */
    LEAST_WORK = 1 << 26,
    MOST_SOURCE_PIXELS = 1 << 27,
};

static ow_extent extent_of(ow_transform t, ow_point size)
{
    ow_extent box = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (int i = 0; i < 4; i++) {
        ow_point p = ow_transformed(t, (ow_point){i & 1 ? size.x : 0, i & 2 ? size.y : 0});
        box = (ow_extent){fmin(box.left, p.x), fmin(box.top, p.y), fmax(box.right, p.x),
                          fmax(box.bottom, p.y)};
    }
    return box;
}

ow_status ow_art_open(ow_art *art, const ow_map_data *grid, ow_transform projection, ow_point tip,
                      ow_error *error)
{
    ow_point size = ow_grid_size(grid);
    ow_transform with_tips =
        ow_compose(ow_scaling((ow_point){1, 1}, (ow_point){-tip.x, -tip.y}), projection);
    ow_extent box = extent_of(with_tips, (ow_point){size.x + 2 * tip.x, size.y + 2 * tip.y});
    ow_extent cell = extent_of(projection, (ow_point){1, 1});
    double wide = box.right - box.left, high = box.bottom - box.top;
    double cell_side = fmax(cell.right - cell.left, cell.bottom - cell.top);
    double scale = fmin(ceil(LEAST_CELL / cell_side), MOST_SIDE / fmax(wide, high));
    scale = fmax(scale, 1 / cell_side);
    if (!(ceil(wide * scale) * ceil(high * scale) <= 2.0 * OW_MAX_CELLS && wide * high > 0))
        return OW_FAIL(error, OW_TOO_LARGE, "the picture would be past the limit of 2^27 pixels");
    art->width = (uint32_t)ceil(wide * scale);
    art->height = (uint32_t)ceil(high * scale);
    art->from_screen =
        ow_scaling((ow_point){scale, scale}, (ow_point){-box.left * scale, -box.top * scale});
    art->from_cells = ow_compose(projection, art->from_screen);
    art->is_blank = true;
    art->pixels =
        ow_arena_array(&art->arena, (size_t)art->width * art->height, sizeof *art->pixels);
    return art->pixels ? OW_OK : OW_FAIL_MEMORY(error);
}

ow_transform ow_art_projection(const ow_art *art, const ow_map *map)
{
    if (map->data.geometry.y_axis != OW_Y_UP)
        return art->from_cells;
    return ow_compose(ow_scaling((ow_point){1, -1}, (ow_point){0, ow_grid_size(&map->data).y}),
                      art->from_cells);
}

void ow_art_free(ow_art *art)
{
    ow_arena_free(&art->arena);
    *art = (ow_art){0};
}

static void clear_colour(ow_art_source *image, const char *key)
{
    unsigned long colour = strtoul(key + (*key == '#'), NULL, 16);
    for (ow_pixel *p = image->pixels; p < image->pixels + (size_t)image->width * image->height;
         p++) {
        if (((unsigned long)p->red << 16 | (unsigned long)p->green << 8 | p->blue) == colour)
            p->alpha = 0;
    }
}

static ow_status read_image(ow_map_builder *builder, ow_art_source *image, ow_error *error)
{
    ow_art *art = builder->art;
    ow_map_builder decoder = {image->file, builder->caller, .error = error,
                              .budget = builder->budget, .referred_bytes = builder->referred_bytes};
    ow_buffer bytes = {0};
    const ow_pixel *pixels = NULL;
    ow_status status = ow_map_builder_open(&decoder, image->file, &bytes);
    builder->referred_bytes = decoder.referred_bytes;
    if (status == OW_OK)
        status = ow_map_builder_error_in(&decoder, image->file,
                                         ow_image_decode(&decoder, &bytes, &pixels));
    size_t count = ow_map_builder_cell_count(&decoder);
    if (status == OW_OK && (art->source_pixels += count) > MOST_SOURCE_PIXELS)
        status = OW_FAIL(error, OW_TOO_LARGE, "its images are past the limit of 2^27 pixels");
    if (status == OW_OK) {
        image->width = decoder.data.width;
        image->height = decoder.data.height;
        image->pixels = ow_arena_copy(&art->arena, pixels, count * sizeof *pixels);
        status = image->pixels ? OW_OK : OW_FAIL_MEMORY(error);
    }
    ow_buffer_free(&bytes);
    ow_map_builder_free(&decoder);
    return status;
}

ow_status ow_art_image(ow_map_builder *builder, const char *from, const char *name, const char *key,
                       const ow_art_source **image)
{
    ow_art *art = builder->art;
    *image = NULL;
    if (!name || !*name)
        return OW_OK;
    /* A tile asks again for each of its cells, so this takes no memory until the image is new. */
    ow_buffer path = {0};
    ow_write_located(&path, from, name);
    ow_art_source *found = art->sources;
    for (const char *file = ow_buffer_text(&path); found && strcmp(found->file, file) != 0;
         art->work++)
        found = found->next;
    ow_art_source added = {found ? NULL : ow_arena_text(&art->arena, ow_buffer_text(&path)),
                           .next = art->sources};
    ow_buffer_free(&path);
    if (!found) {
        found = art->sources = ow_arena_copy(&art->arena, &added, sizeof added);
        if (art->arena.failed)
            return OW_FAIL_MEMORY(builder->error);
        ow_error why;
        ow_status status = read_image(builder, found, &why);
        if (status == OW_NO_MEMORY || status == OW_TOO_LARGE || status == OW_INTERRUPTED)
            return OW_FAIL(builder->error, status, "%s", why.message);
        if (status != OW_OK)
            ow_map_builder_note(builder, OW_WARNING "the picture lacks %.*s",
                                (int)strcspn(why.message, "\n"), why.message);
        else if (key)
            clear_colour(found, key);
    }
    *image = found->pixels ? found : NULL;
    return OW_OK;
}

static uint8_t mix(uint8_t under, uint8_t over, double part)
{
    return (uint8_t)lround(under + (over - under) * part);
}

void ow_pixel_blend(ow_pixel *under, ow_pixel over, double opacity)
{
    if (over.alpha == UINT8_MAX && opacity >= 1) {
        *under = over;
        return;
    }
    double alpha = fmin(opacity, 1) * over.alpha / UINT8_MAX;
    double both = alpha + (1 - alpha) * under->alpha / UINT8_MAX;
    if (alpha > 0)
        *under = (ow_pixel){mix(under->red, over.red, alpha / both),
                            mix(under->green, over.green, alpha / both),
                            mix(under->blue, over.blue, alpha / both), mix(0, UINT8_MAX, both)};
}

static uint32_t clamped(double number, uint32_t most)
{
    return (uint32_t)fmin(fmax(number, 0), most);
}

/* Each pixel of the picture takes the sprite's pixel that lies under its centre. */
ow_status ow_art_draw(ow_map_builder *builder, ow_sprite sprite, ow_transform placement,
                      double opacity)
{
    ow_art *art = builder->art;
    const ow_art_source *image = sprite.image;
    if (!image)
        return OW_OK;
    ow_transform t = ow_compose(placement, art->from_screen), back = ow_inverse(t);
    ow_extent box = extent_of(t, sprite.size);
    uint32_t left = clamped(floor(box.left), art->width),
             right = clamped(ceil(box.right), art->width);
    uint32_t top = clamped(floor(box.top), art->height),
             bottom = clamped(ceil(box.bottom), art->height);
    if (left >= right || top >= bottom)
        return OW_OK;
    art->work += (uint64_t)(right - left) * (bottom - top);
    if (art->work > LEAST_WORK + MOST_OVERDRAW * (uint64_t)art->width * art->height)
        return OW_FAIL(builder->error, OW_TOO_LARGE, "its art covers the map too many times over");
    OW_TRY(ow_map_builder_go_on(builder));
    art->is_blank = false;
    for (uint32_t y = top; y < bottom; y++) {
        for (uint32_t x = left; x < right; x++) {
            ow_point own = ow_transformed(back, (ow_point){x + 0.5, y + 0.5});
            ow_point at = {own.x + sprite.corner.x, own.y + sprite.corner.y};
            if (own.x >= 0 && own.y >= 0 && own.x < sprite.size.x && own.y < sprite.size.y &&
                at.x >= 0 && at.y >= 0 && at.x < image->width && at.y < image->height)
                ow_pixel_blend(&art->pixels[(size_t)y * art->width + x],
                               image->pixels[(size_t)at.y * image->width + (size_t)at.x], opacity);
        }
    }
    return OW_OK;
}
