#include "search/atlas/linker.h"

#include "base/error.h"

static bool is_one_cell(const ow_link *link)
{
    return link->width == 1 && link->height == 1;
}

/* Makes `low` cover `high` too, if that lies just past it and leads on in the same way. */
static bool absorb(ow_link *low, const ow_link *high)
{
    ow_cell offset = {high->x - low->x, high->y - low->y};
    bool beside = !offset.y && offset.x == (int32_t)low->width && low->height == high->height;
    bool below = !offset.x && offset.y == (int32_t)low->height && low->width == high->width;
    bool keeps = ow_same_cell(ow_cell_add(low->to, offset), high->to);
    if (!(beside || below) || !(keeps || ow_same_cell(low->to, high->to)) ||
        (low->keep_offset != keeps && !is_one_cell(low)) ||
        (high->keep_offset != keeps && !is_one_cell(high)))
        return false;
    low->keep_offset = keeps;
    low->width += beside ? high->width : 0;
    low->height += below ? high->height : 0;
    return true;
}

static bool join(ow_link *kept, ow_link added)
{
    /* By address, so that only the parts of one warp or edge are joined. */
    if (kept->name != added.name || kept->to_map != added.to_map)
        return false;
    if (absorb(kept, &added))
        return true;
    if (!absorb(&added, kept))
        return false;
    *kept = added;
    return true;
}

void ow_linker_add(ow_linker *linker, ow_link link)
{
    ow_atlas *atlas = linker->atlas;
    while (atlas->links.count > linker->from->first_link &&
           join(&atlas->links.items[atlas->links.count - 1], link))
        link = atlas->links.items[--atlas->links.count];
    if (!OW_PUSH(&atlas->links, link))
        ow_work_fail(linker->work, OW_NO_MEMORY);
}

bool ow_linker_allow(ow_linker *linker, const ow_link *link, uint64_t portals)
{
    if (portals > linker->portals_left) {
        ow_linker_warn(linker, link,
                       "is left out, since the map's links would be past the limit of %d",
                       OW_MAX_LINKS);
        return false;
    }
    linker->portals_left -= portals;
    return ow_work_spend(linker->work, portals);
}

void ow_linker_warn(ow_linker *linker, const ow_link *link, const char *format, ...)
{
    if (!linker->options->warn)
        return;
    ow_buffer *line = &linker->text;
    line->count = 0;
    ow_buffer_print(line, "the link ");
    if (*link->name)
        ow_buffer_print(line, "\"%s\" ", ow_quote(link->name).text);
    ow_buffer_print(line, "at %d,%d ", link->x, link->y);
    va_list arguments;
    va_start(arguments, format);
    ow_buffer_print_list(line, format, arguments);
    va_end(arguments);
    linker->options->warn(linker->options->context, link->map, ow_buffer_text(line));
}

/* The length of a path without its last part, or of all of it if that is "..". Both end in '/'. */
static size_t folder_above(const char *path, size_t length)
{
    size_t start = length ? length - 1 : 0;
    while (start && path[start - 1] != '/')
        start--;
    return length && strncmp(path + start, "../", 3) != 0 ? start : length;
}

char *ow_linker_resolve(ow_linker *linker, const char *name, const char *path)
{
    ow_buffer *out = &linker->text;
    const char *slash = strrchr(name, '/');
    out->count = 0;
    ow_buffer_append(out, name, slash ? (size_t)(slash + 1 - name) : 0);
    while (*path && !out->failed) {
        size_t length = strcspn(path, "/\\"),
               above = folder_above((const char *)out->items, out->count);
        if (length == 2 && !strncmp(path, "..", 2) && above < out->count)
            out->count = above;
        else if (length > 1 || (length && *path != '.'))
            ow_buffer_print(out, "%.*s/", (int)length, path);
        path += length + (path[length] != '\0');
    }
    out->count -= out->count > 0;
    ow_buffer_append(out, "", 1);
    if (!out->failed)
        return (char *)out->items;
    ow_work_fail(linker->work, OW_NO_MEMORY);
    return NULL;
}
