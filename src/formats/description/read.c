/* JSON, or a token, into a description. */
#include "base/ascii.h"
#include "base/error.h"
#include "base/number.h"
#include "base/utf8.h"
#include "formats/cells.h"
#include "formats/description/check.h"
#include "formats/description/description.h"
#include "text/encoding.h"

#include <assert.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* What the caller's ow_description points into. */
typedef struct owned_description {
    ow_description description;
    ow_walk walk;
    ow_arena arena;
} owned_description;

static_assert(offsetof(owned_description, description) == 0, "freeing casts one to the other");

/* Only the first error is kept, so the fields are read straight through and checked once. */
typedef struct reader {
    ow_arena *arena;
    const cJSON *section;
    const char *section_name; /* with its dot */
    ow_status status;
    ow_error *error;
} reader;

static void expect(reader *r, bool condition, const char *name, const char *what)
{
    if (!condition && r->status == OW_OK)
        r->status = OW_FAIL(r->error, OW_VALUE, "%s%s: expected %s", r->section_name, name, what);
}

/* A member of the current section, or NULL. Refuses one that is given twice. */
static const cJSON *get(reader *r, const char *name)
{
    const cJSON *found = ow_json_get(r->section, name);
    for (const cJSON *later = found ? found->next : NULL; later; later = later->next)
        expect(r, strcmp(later->string, name) != 0, name, "it only once");
    return found;
}

static void enter(reader *r, const cJSON *root, const char *name, const char *dotted)
{
    r->section = root;
    r->section_name = "";
    const cJSON *section = get(r, name);
    expect(r, !section || cJSON_IsObject(section), name, "an object");
    r->section = section;
    r->section_name = dotted;
}

static const char *read_text(reader *r, const char *name)
{
    const cJSON *text = get(r, name);
    expect(r, !text || (cJSON_IsString(text) && ow_utf8_is_valid(text->valuestring)), name,
           "text in UTF-8");
    return text && cJSON_IsString(text) ? ow_arena_text(r->arena, text->valuestring) : NULL;
}

static unsigned read_choice(reader *r, const char *name, const char *choices, unsigned otherwise)
{
    const char *text = read_text(r, name);
    int place = text ? ow_find_choice(choices, text) : (int)otherwise;
    expect(r, place >= 0, name, choices);
    return (unsigned)place;
}

static bool is_finite(const cJSON *number)
{
    return number && cJSON_IsNumber(number) && isfinite(number->valuedouble);
}

static bool to_integer(const cJSON *number, int64_t least, int64_t most, int64_t *integer)
{
    return is_finite(number) && ow_whole_number(number->valuedouble, integer) &&
           *integer >= least && *integer <= most;
}

static uint64_t read_count(reader *r, const char *name, uint64_t most)
{
    const cJSON *number = get(r, name);
    int64_t count = 0;
    expect(r, !number || to_integer(number, 0, (int64_t)most, &count), name,
           most == UINT32_MAX ? "a whole number from 0, below 2^32"
                              : "a whole number from 0, below 2^53");
    return (uint64_t)count;
}

static bool is_pair(const cJSON *json)
{
    return cJSON_IsArray(json) && is_finite(json->child) && is_finite(json->child->next) &&
           !json->child->next->next;
}

static bool to_cell(const cJSON *json, ow_cell *cell)
{
    int64_t x = 0, y = 0;
    bool fits = is_pair(json) && to_integer(json->child, INT32_MIN, INT32_MAX, &x) &&
                to_integer(json->child->next, INT32_MIN, INT32_MAX, &y);
    *cell = (ow_cell){(int32_t)x, (int32_t)y};
    return fits;
}

/* False if it is absent. */
static bool read_cell(reader *r, const char *name, ow_cell *cell)
{
    const cJSON *json = get(r, name);
    expect(r, !json || to_cell(json, cell), name, "two whole numbers, such as [3, 4]");
    return json;
}

static void read_pair(reader *r, const char *name, double *x, double *y)
{
    const cJSON *json = get(r, name);
    expect(r, !json || is_pair(json), name, "two numbers, such as [0, 0]");
    if (json && is_pair(json)) {
        *x = json->child->valuedouble;
        *y = json->child->next->valuedouble;
    }
}

/* NULL if it is absent. */
static const ow_cell *read_cells(reader *r, const char *name, size_t *count)
{
    const cJSON *list = get(r, name);
    expect(r, !list || cJSON_IsArray(list), name, "a list of [x, y]");
    if (!list || r->status != OW_OK)
        return NULL;
    ow_cell *cells = ow_arena_array(r->arena, (size_t)cJSON_GetArraySize(list), sizeof *cells);
    for (const cJSON *item = list->child; cells && item && r->status == OW_OK; item = item->next) {
        if (!to_cell(item, &cells[(*count)++]))
            r->status = OW_FAIL(r->error, OW_VALUE, "path.%s[%zu]: expected two whole numbers",
                                name, *count - 1);
    }
    return cells;
}

static void read_meta(reader *r, ow_description *d)
{
    uint64_t version = read_count(r, "version", UINT32_MAX);
    if (version > OW_DESCRIPTION_VERSION && r->status == OW_OK)
        r->status = OW_FAIL(r->error, OW_UNSUPPORTED,
                            "meta.version is %" PRIu64 ", and this release reads up to %d", version,
                            OW_DESCRIPTION_VERSION);
    d->algorithm = read_text(r, "algorithm");
    d->generated_at = read_text(r, "generated_at");
}

static void read_grid(reader *r, ow_description *d)
{
    ow_geometry *g = &d->geometry;
    d->cols = (uint32_t)read_count(r, "cols", UINT32_MAX);
    d->rows = (uint32_t)read_count(r, "rows", UINT32_MAX);
    const cJSON *size = get(r, "tile_size"), *isometric = get(r, "isometric");
    g->tile_width = g->tile_height = is_finite(size) ? size->valuedouble : 1;
    if (!is_finite(size))
        read_pair(r, "tile_size", &g->tile_width, &g->tile_height);
    expect(r, g->tile_width > 0 && g->tile_height > 0, "tile_size", "a size above 0");
    read_pair(r, "origin", &g->origin_x, &g->origin_y);
    g->y_axis = (ow_y_axis)read_choice(r, "y_axis", OW_Y_AXIS_NAMES, OW_Y_UP);
    d->anchor = (ow_anchor)read_choice(r, "anchor", OW_ANCHOR_NAMES, OW_ANCHOR_CENTER);
    expect(r, !isometric || cJSON_IsBool(isometric), "isometric", "true or false");
    g->isometric = cJSON_IsTrue(isometric);
    const char *tiling = read_text(r, "tiling");
    expect(r, !tiling || ow_grid_parse(tiling, &g->grid), "tiling", "a grid, such as hex-odd-rows");
    expect(r, !g->isometric || g->grid == OW_GRID_SQUARE, "isometric", "false on hexagons");
}

static void read_walk(reader *r, ow_grid grid, ow_walk *walk)
{
    ow_cell lead = {0};
    read_cell(r, "lead", &lead);
    walk->lead_x = lead.x;
    walk->lead_y = lead.y;
    walk->sequence = (uint32_t)read_count(r, "sequence", UINT32_MAX);
    walk->start_time = read_count(r, "start_time", OW_MAX_WALK_NUMBER);
    walk->offset = read_count(r, "offset", OW_MAX_WALK_NUMBER);
    walk->speed = (uint32_t)read_count(r, "speed", UINT32_MAX);
    walk->diagonal = (uint32_t)read_count(r, "diagonal", UINT32_MAX);
    if (grid != OW_GRID_SQUARE && !get(r, "diagonal"))
        walk->diagonal = OW_CELL_LENGTH;
}

static void read_stated_path(reader *r, ow_stated_path *c)
{
    c->has_count = get(r, "point_count");
    c->point_count = read_count(r, "point_count", OW_MAX_WALK_NUMBER);
    c->points = read_cells(r, "points", &c->listed_points);
    c->legs = read_cells(r, "legs", &c->leg_count);
    c->moves = read_text(r, "moves");
}

static ow_status read_all(const cJSON *json, bool steps, owned_description *owned, ow_error *error)
{
    ow_description *d = &owned->description;
    reader r = {.arena = &owned->arena, .error = error};
    ow_stated_path c = {0};
    enter(&r, json, "meta", "meta.");
    read_meta(&r, d);
    enter(&r, json, "grid", "grid.");
    read_grid(&r, d);
    enter(&r, json, "map", "map.");
    d->map_name = read_text(&r, "name");
    d->map_hash = read_text(&r, "hash");
    enter(&r, json, "walk", "walk.");
    read_walk(&r, d->geometry.grid, &owned->walk);
    d->walk = r.section && steps ? &owned->walk : NULL;
    enter(&r, json, "path", "path.");
    const cJSON *cost = get(&r, "cost");
    d->has_cost = is_finite(cost) && cost->valuedouble >= 0;
    d->cost = d->has_cost ? cost->valuedouble : 0;
    expect(&r, !cost || d->has_cost, "cost", "a number from 0");
    if (steps)
        read_stated_path(&r, &c);
    r.section = json;
    r.section_name = "";
    c.has_start = read_cell(&r, "start", &c.start);
    c.has_goal = read_cell(&r, "goal", &c.goal);
    OW_TRY(owned->arena.failed ? OW_FAIL_MEMORY(error) : r.status);

    d->path = (ow_path){.start = c.start, .goal = c.goal};
    c.has_axis = ow_json_get(ow_json_get(json, "grid"), "y_axis");
    OW_TRY(steps ? ow_stated_path_check(&c, &owned->arena, d, error) : OW_OK);
    owned->walk.path = d->path;
    return d->walk ? ow_walk_check(d->walk, error) : OW_OK;
}

bool ow_description_has_steps(const cJSON *json)
{
    const cJSON *path = ow_json_get(json, "path");
    return ow_json_get(path, "points") || ow_json_get(path, "moves") || ow_json_get(path, "legs");
}

ow_status ow_description_from_json(const cJSON *json, bool steps, ow_description **description,
                                   ow_error *error)
{
    if (!cJSON_IsObject(json))
        return OW_FAIL(error, OW_VALUE, "a description is a JSON object");
    owned_description *owned = calloc(1, sizeof *owned);
    if (!owned)
        return OW_FAIL_MEMORY(error);
    ow_status status = read_all(json, steps, owned, error);
    if (status == OW_OK)
        *description = &owned->description;
    else
        ow_description_free(&owned->description);
    return status;
}

void ow_description_free(ow_description *description)
{
    owned_description *owned = (owned_description *)description;
    if (owned)
        ow_arena_free(&owned->arena);
    free(owned);
}

/* A token has no grid, so its description gets the default one, with y up. */
static ow_status describe_token(const char *token, cJSON **json, ow_error *error)
{
    size_t room = strlen(token), size = 0, words = 0;
    uint8_t *bytes = malloc(room);
    uint32_t *storage = calloc(room, sizeof *storage);
    ow_description d = {.geometry.y_axis = OW_Y_UP};
    *json = cJSON_CreateObject();
    ow_status status =
        bytes && storage ? ow_token_parse(token, bytes, room, &size, error) : OW_FAIL_MEMORY(error);
    ow_walk walk;
    ow_error fault;
    if (status == OW_OK &&
        ow_path_decode(bytes, size, &d.path, storage, room, &words, &fault) != OW_OK) {
        d.walk = &walk;
        if (ow_walk_decode(bytes, size, &walk, storage, room, &words, NULL) == OW_OK)
            d.path = walk.path;
        else
            status = OW_FAIL(error, fault.status, "%s", fault.message);
    }
    if (status == OW_OK)
        status = ow_description_to_json(&d, true, *json, error);
    free(bytes);
    free(storage);
    return status;
}

static ow_status parse_text(char *text, cJSON **json, bool *has_grid, ow_error *error)
{
    text += strspn(text, " \t\n");
    /* Every token that we write begins with the tag of field 1, which in base64 begins with C. */
    *has_grid = *text != 'C';
    if (*has_grid)
        return ow_json_parse_edited(text, json, error);
    ow_status status = describe_token(text, json, error);
    if (status != OW_OK) {
        cJSON_Delete(*json);
        *json = NULL;
        ow_error_prefix(error, "this is not JSON, and as a token: ");
    }
    return status;
}

ow_status ow_description_parse(const void *text, size_t size, cJSON **json, bool *has_grid,
                               ow_error *error)
{
    if (size > OW_MAX_DESCRIPTION_BYTES)
        return OW_FAIL(error, OW_TOO_LARGE, "a description is at most 16 MiB");
    ow_buffer copy = {0};
    ow_buffer_append(&copy, text, size);
    ow_status status = copy.failed ? OW_FAIL_MEMORY(error) : ow_text_normalise(&copy, error);
    if (status == OW_OK)
        status = parse_text((char *)copy.items, json, has_grid, error);
    ow_buffer_free(&copy);
    return status;
}

ow_status ow_description_read(const void *text, size_t size, ow_description **description,
                              ow_error *error)
{
    cJSON *json = NULL;
    bool has_grid = false;
    OW_TRY(ow_description_parse(text, size, &json, &has_grid, error));
    ow_status status = ow_description_from_json(json, true, description, error);
    cJSON_Delete(json);
    return status;
}
