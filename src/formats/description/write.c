/* A description into JSON. */
#include "base/error.h"
#include "formats/cells.h"
#include "formats/description/check.h"
#include "formats/description/description.h"
#include "formats/write/path_text.h"

static bool set_number(cJSON *object, const char *name, double number)
{
    return ow_json_set(object, name, cJSON_CreateNumber(number));
}

static bool set_text(cJSON *object, const char *name, const char *text)
{
    return !text || ow_json_set(object, name, cJSON_CreateString(text));
}

static cJSON *create_pair(double x, double y)
{
    return cJSON_CreateDoubleArray((const double[]){x, y}, 2);
}

static bool set_cell(cJSON *object, const char *name, ow_cell cell)
{
    return ow_json_set(object, name, create_pair(cell.x, cell.y));
}

static bool write_meta(const ow_description *d, cJSON *meta)
{
    bool squares = d->geometry.grid == OW_GRID_SQUARE;
    return set_text(meta, "algorithm", d->algorithm) &&
           set_number(meta, "version", squares ? OW_SQUARES_VERSION : OW_HEXAGONS_VERSION) &&
           set_text(meta, "generated_at", d->generated_at);
}

static bool write_grid(const ow_description *d, cJSON *grid)
{
    const ow_geometry *g = &d->geometry;
    double width = g->tile_width != 0 ? g->tile_width : 1;
    double height = g->tile_height != 0 ? g->tile_height : 1;
    if (g->grid == OW_GRID_SQUARE)
        cJSON_DeleteItemFromObjectCaseSensitive(grid, "tiling");
    return (!d->cols || set_number(grid, "cols", d->cols)) &&
           (!d->rows || set_number(grid, "rows", d->rows)) &&
           ow_json_set(grid, "tile_size",
                       width == height ? cJSON_CreateNumber(width) : create_pair(width, height)) &&
           ow_json_set(grid, "origin", create_pair(g->origin_x, g->origin_y)) &&
           set_text(grid, "y_axis", g->y_axis == OW_Y_UP ? "up" : "down") &&
           set_text(grid, "anchor", d->anchor == OW_ANCHOR_CORNER ? "corner" : "center") &&
           (g->grid == OW_GRID_SQUARE || set_text(grid, "tiling", ow_grid_name(g->grid))) &&
           (!g->isometric || ow_json_set(grid, "isometric", cJSON_CreateTrue()));
}

static bool write_map(const ow_description *d, cJSON *map)
{
    return map && set_text(map, "name", d->map_name) && set_text(map, "hash", d->map_hash);
}

static bool append_cell(cJSON *list, ow_cell cell)
{
    cJSON *pair = list ? create_pair(cell.x, cell.y) : NULL;
    return pair && cJSON_AddItemToArray(list, pair);
}

static bool write_points(const ow_path *path, cJSON *section)
{
    cJSON *points = cJSON_CreateArray();
    bool written = ow_json_set(section, "points", points) && append_cell(points, path->start);
    for (ow_cursor at = {path, path->start}; written && ow_cursor_step(&at);)
        written = append_cell(points, at.cell);
    return written;
}

static bool write_legs(const ow_path *path, cJSON *section)
{
    cJSON *legs = cJSON_CreateArray();
    bool written = ow_json_set(section, "legs", legs);
    for (size_t i = 0; written && i < path->leg_count; i++)
        written = append_cell(legs, path->legs[i]);
    return written;
}

static bool write_moves(const ow_description *d, cJSON *section)
{
    ow_buffer text = {0};
    ow_write_steps(&text, &d->path, d->geometry.y_axis);
    bool written = set_text(section, "moves", ow_buffer_text(&text)) && !text.failed;
    ow_buffer_free(&text);
    return written;
}

static bool write_steps(const ow_description *d, cJSON *section)
{
    const ow_path *path = &d->path;
    return set_number(section, "point_count", (double)path->steps + 1) &&
           (path->steps > OW_MOST_LISTED_STEPS || write_points(path, section)) &&
           (path->leg_count ? write_legs(path, section) : write_moves(d, section));
}

static bool write_walk(const ow_walk *walk, cJSON *section)
{
    return set_number(section, "sequence", walk->sequence) &&
           set_number(section, "start_time", (double)walk->start_time) &&
           set_number(section, "offset", (double)walk->offset) &&
           set_number(section, "speed", walk->speed) &&
           set_number(section, "diagonal", walk->diagonal) &&
           set_cell(section, "lead", (ow_cell){walk->lead_x, walk->lead_y});
}

static ow_status check_path(const ow_description *d, ow_error *error)
{
    ow_walk walk = d->walk ? *d->walk : (ow_walk){0};
    walk.path = d->path;
    OW_TRY(d->walk ? ow_walk_check(&walk, error) : ow_path_check(&d->path, error));
    return ow_check_hexagon_steps(&d->path, d->geometry.grid, error);
}

ow_status ow_description_to_json(const ow_description *d, bool steps, cJSON *json, ow_error *error)
{
    const ow_geometry *g = &d->geometry;
    if (!ow_grid_is_known(g->grid) || (g->isometric && g->grid != OW_GRID_SQUARE))
        return OW_FAIL(error, OW_INVALID, "geometry: the grid is unknown, or isometric hexagons");
    OW_TRY(steps ? check_path(d, error) : OW_OK);
    bool written = write_meta(d, ow_json_section(json, "meta")) &&
                   write_grid(d, ow_json_section(json, "grid")) &&
                   (!(d->map_name || d->map_hash) || write_map(d, ow_json_section(json, "map"))) &&
                   set_cell(json, "start", d->path.start) && set_cell(json, "goal", d->path.goal) &&
                   (!steps || write_steps(d, ow_json_section(json, "path"))) &&
                   (!d->has_cost || set_number(ow_json_section(json, "path"), "cost", d->cost)) &&
                   (!d->walk || write_walk(d->walk, ow_json_section(json, "walk")));
    return written ? OW_OK : OW_FAIL_MEMORY(error);
}

ow_status ow_description_write(const ow_description *description, char **text, ow_error *error)
{
    ow_buffer out = {0};
    cJSON *json = cJSON_CreateObject();
    ow_status status = ow_description_to_json(description, true, json, error);
    if (status == OW_OK)
        ow_json_write_document(&out, json);
    cJSON_Delete(json);
    ow_buffer_text(&out);
    if (status == OW_OK && out.failed)
        status = OW_FAIL_MEMORY(error);
    if (status == OW_OK && out.count > OW_MAX_DESCRIPTION_BYTES)
        status = OW_FAIL(error, OW_TOO_LARGE, "a description is at most 16 MiB");
    if (status == OW_OK)
        *text = (char *)out.items;
    else
        ow_buffer_free(&out);
    return status;
}
