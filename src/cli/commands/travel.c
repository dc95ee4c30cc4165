/* octway travel: the cheapest way across linked maps, from a folder or through a server. */
#include "base/ascii.h"
#include "base/number.h"
#include "cli/itinerary.h"
#include "cli/query.h"
#include "cli/travel_case.h"

#include <stdlib.h>
#include <string.h>

typedef struct map_edits {
    const char *map;
    edits edits;
} map_edits;

typedef struct travel_command {
    query query;
    OW_ARRAY(map_edits) changed;
    OW_ARRAY(ow_link) links;
    word_list closed;
    ow_goal ranges;
    bool see_through_barriers, json;
    ow_travel travel;
} travel_command;

/* Takes "MAP@" off the front of the text. A name may hold @ or a colon, so it ends at the first @
 * that a cell or a rectangle follows. NULL if there is none. */
static const char *take_map_name(travel_command *t, const char **text)
{
    for (const char *at = strchr(*text, '@'); at; at = strchr(at + 1, '@')) {
        const char *name = *text, *rest = at + 1;
        field place;
        if (at == name || !take_field(&rest, &place) || !parse_rectangle(place.text, &(ow_goal){0}))
            continue;
        *text = at + 1;
        return ow_arena_span(&t->query.engine.arena, name, (size_t)(at - name));
    }
    return NULL;
}

/* NULL if memory ran out. */
static edits *edits_of(travel_command *t, const char *map)
{
    for (size_t i = 0; i < t->changed.count; i++) {
        if (!strcmp(t->changed.items[i].map, map))
            return &t->changed.items[i].edits;
    }
    return OW_PUSH(&t->changed, (map_edits){map}) ? &t->changed.items[t->changed.count - 1].edits
                                                  : NULL;
}

static bool read_on_map(const flag *self, const char *text,
                        bool (*read)(const flag *self, const char *text))
{
    const char *map = take_map_name(self->into, &text);
    edits *into = map ? edits_of(self->into, map) : NULL;
    return into && read(&(flag){.into = into}, text);
}

static bool read_map_patch(const flag *self, const char *text)
{
    return read_on_map(self, text, read_patch);
}

static bool read_map_barrier(const flag *self, const char *text)
{
    return read_on_map(self, text, read_barrier);
}

static bool read_map_occupied(const flag *self, const char *text)
{
    return read_on_map(self, text, read_occupied);
}

static bool read_link(const flag *self, const char *text)
{
    travel_command *t = self->into;
    field part;
    ow_goal from;
    const char *map = take_map_name(t, &text);
    if (!map || !take_field(&text, &part) || !parse_rectangle(part.text, &from) || !text)
        return false;
    ow_link link = {
        .map = map, .x = from.x, .y = from.y, .width = from.width, .height = from.height};
    link.to_map = take_map_name(t, &text);
    if (!link.to_map || !take_field(&text, &part) || parse_cell(part.text, &link.to, NULL) != OW_OK)
        return false;
    if (text && !ow_same_name(text, "keep-offset") &&
        !(take_field(&text, &part) && ow_parse_number(part.text, &link.cost)))
        return false;
    link.keep_offset = text;
    return (!text || ow_same_name(text, "keep-offset")) && OW_PUSH(&t->links, link);
}

static ow_status parse_ends(travel_command *t, char *const *words, ow_error *error)
{
    ow_travel *travel = &t->travel;
    const char *from = words[0], *to = words[1];
    travel->from_map = take_map_name(t, &from);
    travel->to_map = take_map_name(t, &to);
    if (!travel->from_map || parse_cell(from, &travel->start, NULL) != OW_OK)
        return OW_FAIL(error, OW_INVALID, "\"%s\" is not a cell of a map, such as town@3,4",
                       ow_quote(words[0]).text);
    if (!travel->to_map || !parse_rectangle(to, &travel->goal))
        return OW_FAIL(error, OW_INVALID,
                       "\"%s\" is not a cell of a map, such as town@3,4, or MAP@X,Y,WIDTH,HEIGHT",
                       ow_quote(words[1]).text);
    travel->goal = with_ranges(travel->goal, &t->ranges);
    return OW_OK;
}

static ow_status gather_worlds(travel_command *t, ow_error *error)
{
    engine *e = &t->query.engine;
    /* Only the goal is ever looked at. */
    if (t->see_through_barriers) {
        edits *at_goal = edits_of(t, t->travel.to_map);
        if (!at_goal)
            return OW_FAIL_MEMORY(error);
        at_goal->see_through_barriers = true;
    }
    ow_named_world *worlds = ow_arena_array(&e->arena, t->changed.count, sizeof *worlds);
    if (!worlds)
        return OW_FAIL_MEMORY(error);
    for (size_t i = 0; i < t->changed.count; i++) {
        const map_edits *changed = &t->changed.items[i];
        worlds[i].name = changed->map;
        OW_TRY(apply_edits(&changed->edits, engine_listed_map(e, changed->map)->geometry.y_axis,
                           &e->arena, &worlds[i].world, error));
    }
    t->travel.worlds = worlds;
    t->travel.world_count = t->changed.count;
    return OW_OK;
}

/* A server ignores such a link, but one that was typed is a mistake. */
static ow_status check_links(const travel_command *t, ow_error *error)
{
    for (size_t i = 0; i < 2 * t->links.count; i++) {
        const char *map = i % 2 ? t->links.items[i / 2].to_map : t->links.items[i / 2].map;
        if (!engine_listed_map(&t->query.engine, map)->width)
            return OW_FAIL(error, OW_UNKNOWN_MAP, "--link: no map is called \"%s\"",
                           ow_quote(map).text);
    }
    return OW_OK;
}

static ow_status write_json(travel_command *t, const char *folder, const Octway__V1__Travel *asked,
                            const ow_itinerary *itinerary, ow_error *error)
{
    const engine *e = &t->query.engine;
    cJSON *json = cJSON_CreateObject();
    ow_status status = json && (!folder || name_map_file(e, folder, json))
                           ? write_travel_case(e, asked, itinerary, json, error)
                           : OW_FAIL_MEMORY(error);
    if (status == OW_OK)
        ow_json_write_document(&t->query.out, json);
    cJSON_Delete(json);
    return status;
}

static ow_status get_stage_map(travel_command *t, const ow_stage *stage, ow_map **map,
                               ow_error *error)
{
    ow_world world = {0};
    for (size_t i = 0; i < t->travel.world_count; i++) {
        if (!strcmp(t->travel.worlds[i].name, stage->map))
            world = t->travel.worlds[i].world;
    }
    return engine_get_listed_map(&t->query.engine, stage->map, &world, map, error);
}

static ow_status draw(travel_command *t, const ow_itinerary *itinerary, ow_error *error)
{
    query *q = &t->query;
    ow_map **maps = ow_arena_array(&q->engine.arena, itinerary->stage_count, sizeof *maps);
    if (!maps)
        return OW_FAIL_MEMORY(error);
    ow_status status = OW_OK;
    for (size_t i = 0; status == OW_OK && i < itinerary->stage_count; i++)
        status = get_stage_map(t, &itinerary->stages[i], &maps[i], error);
    if (status == OW_OK)
        write_itinerary(&q->out, &q->engine, itinerary, maps);
    for (size_t i = 0; i < itinerary->stage_count; i++)
        ow_map_release(maps[i]);
    return status;
}

static ow_status complete_travel(travel_command *t, const command *c, ow_error *error)
{
    engine *e = &t->query.engine;
    if (t->json && t->query.draw)
        return OW_FAIL(error, OW_INVALID, "--draw cannot go with --json");
    if ((c->word_count == 3) == !!e->server)
        return OW_FAIL(error, OW_INVALID, "give a folder of maps or --server, and not both");
    OW_TRY(parse_ends(t, c->words + c->word_count - 2, error));
    OW_TRY(engine_open_all(e, c->words[0], error));
    OW_TRY(check_links(t, error));
    t->travel.agent = agent_of(&t->query);
    t->travel.links = t->links.items;
    t->travel.link_count = t->links.count;
    t->travel.closed = t->closed.items;
    t->travel.closed_count = t->closed.count;
    return gather_worlds(t, error);
}

static ow_status ask(travel_command *t, const command *c, ow_error *error)
{
    engine *e = &t->query.engine;
    OW_TRY(complete_travel(t, c, error));
    Octway__V1__Request *request = ow_request_travel(&e->arena, &t->travel);
    if (!request)
        return OW_FAIL_MEMORY(error);
    ow_itinerary itinerary;
    OW_TRY(engine_travel(e, request, &e->arena, &itinerary, error));
    t->query.yes = itinerary.outcome == OW_FOUND;
    if (t->json)
        return write_json(t, e->server ? NULL : c->words[0], request->travel, &itinerary, error);
    if (t->query.draw)
        return draw(t, &itinerary, error);
    write_itinerary(&t->query.out, e, &itinerary, NULL);
    return OW_OK;
}

static void add_change_flags(travel_command *t, command *c)
{
    add_flag(c, (flag){"closed", "NAME", "take no link of this name or kind; may be repeated",
                       read_word_list, &t->closed});
    add_flag(c, (flag){"link", "MAP@X,Y[,W,H]:MAP@X,Y[:COST][:keep-offset]",
                       "one more link; may be repeated", read_link, t});
    add_flag(c, (flag){"patch", "MAP@" PATCH_VALUE, PATCH_HELP, read_map_patch, t});
    add_flag(c, (flag){"barrier", "MAP@" BARRIER_VALUE, BARRIER_HELP, read_map_barrier, t});
    add_flag(c, SEE_THROUGH_FLAG(&t->see_through_barriers));
    add_flag(c, (flag){"occupied", "MAP@X,Y", OCCUPIED_HELP, read_map_occupied, t});
}

int run_travel(int argc, char **argv)
{
    command c = {.usage = "travel [FOLDER] MAP@X,Y MAP@X,Y[,W,H]",
                 .about =
                     "Prints the cheapest way from a cell of one map to a cell or rectangle of "
                     "another,\nby steps and links. The maps are a folder's, or with --server "
                     "a server's.",
                 .least_words = 2,
                 .most_words = 3};
    travel_command t = {0};
    add_draw_flag(&t.query, &c);
    add_flag(&c, (flag){"json", NULL, "print the request, and each stage's description",
                        read_switch, &t.json});
    engine_add_flags(&t.query.engine, &c);
    add_flag(&c, (flag){"keep-going", NULL, "answer even if some maps are refused", read_switch,
                        &t.query.engine.all.keep_going});
    add_change_flags(&t, &c);
    add_agent_flags(&t.query, &c);
    add_range_flags(&t.ranges, &c);

    ow_error error;
    ow_status status = parse_command(&c, argc, argv, &error);
    if (status == OW_OK)
        status = ask(&t, &c, &error);
    for (size_t i = 0; i < t.changed.count; i++)
        free_edits(&t.changed.items[i].edits);
    free(t.changed.items);
    free(t.links.items);
    free((void *)t.closed.items);
    return finish_query(&t.query, status, &error);
}
