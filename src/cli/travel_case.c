#include "cli/travel_case.h"

#include "path/cell.h"

#include <string.h>

bool is_travel_case(const cJSON *json)
{
    /* A description may have a member of that name of its own. */
    return cJSON_IsObject(ow_json_get(json, "travel")) && !ow_json_get(json, "start") &&
           !ow_json_get(json, "path");
}

ow_status read_travel_case(const cJSON *json, ow_arena *arena, Octway__V1__Request *request,
                           ow_error *error)
{
    ProtobufCMessage *message = NULL;
    OW_TRY(
        read_case_message(json, "travel", &octway__v1__travel__descriptor, arena, &message, error));
    octway__v1__request__init(request);
    request->operation_case = OCTWAY__V1__REQUEST__OPERATION_TRAVEL;
    request->travel = (Octway__V1__Travel *)message;
    return OW_OK;
}

static ow_status compare_stages(const cJSON *stages, const ow_itinerary *itinerary, bool *same,
                                ow_error *error)
{
    *same = (size_t)cJSON_GetArraySize(stages) == itinerary->stage_count;
    const cJSON *expected = stages->child;
    for (size_t i = 0; *same && i < itinerary->stage_count; i++, expected = expected->next) {
        const ow_stage *stage = &itinerary->stages[i];
        ow_description *d = NULL;
        ow_status status = ow_description_from_json(expected, true, &d, error);
        if (status != OW_OK) {
            ow_error_prefix(error, "stages[%zu]: ", i);
            return status;
        }
        *same = (!d->map_name || !strcmp(d->map_name, stage->map)) &&
                ow_same_path(&d->path, &stage->route.path);
        ow_description_free(d);
    }
    return OW_OK;
}

static const char *summary_difference(const cJSON *json, const ow_itinerary *itinerary)
{
    const char *outcome = cJSON_GetStringValue(ow_json_get(json, "outcome"));
    const cJSON *cost = ow_json_get(json, "cost");
    if (!outcome && !cost && !ow_json_get(json, "stages"))
        return "it expects nothing yet";
    if (strcmp(outcome ? outcome : "found", ow_outcome_name(itinerary->outcome)) != 0)
        return "the outcome differs";
    return cost && !same_cost(cost->valuedouble, itinerary->cost) ? "the cost differs" : NULL;
}

ow_status compare_travel_case(const cJSON *json, const ow_itinerary *itinerary, const char **why,
                              ow_error *error)
{
    const cJSON *cost = ow_json_get(json, "cost"), *stages = ow_json_get(json, "stages");
    if (cost && !cJSON_IsNumber(cost))
        return OW_FAIL(error, OW_VALUE, "cost: expected a number");
    if (stages && !cJSON_IsArray(stages))
        return OW_FAIL(error, OW_VALUE, "stages: expected a list of descriptions");
    *why = summary_difference(json, itinerary);
    if (*why || !stages)
        return OW_OK;
    bool same = false;
    OW_TRY(compare_stages(stages, itinerary, &same, error));
    *why = same ? NULL : "the stages differ";
    return OW_OK;
}

static ow_status write_stage(const engine *e, const ow_stage *stage, cJSON *json, ow_error *error)
{
    const ow_map_data *map = engine_listed_map(e, stage->map);
    ow_description d = {.path = stage->route.path,
                        .cols = map->width,
                        .rows = map->height,
                        .geometry = map->geometry,
                        .has_cost = true,
                        .cost = stage->route.cost,
                        .map_name = stage->map,
                        .map_hash = stage->map_hash};
    OW_TRY(ow_description_to_json(&d, true, json, error));
    if (!stage->link)
        return OW_OK;
    ow_arena arena = {0};
    const Octway__V1__Link *link = ow_pack_link(&arena, stage->link);
    bool written = !arena.failed && set_case_message(json, "link", &link->base);
    ow_arena_free(&arena);
    return written ? OW_OK : OW_FAIL_MEMORY(error);
}

/* As text that begins a line, so that a stage is laid out as a description is by itself. */
static bool append_document(cJSON *list, const cJSON *object)
{
    ow_buffer text = {0};
    ow_buffer_print(&text, "\n");
    ow_json_write_document(&text, object);
    text.count -= !text.failed; /* its last line's end */
    const char *raw = ow_buffer_text(&text);
    bool added = !text.failed && cJSON_AddItemToArray(list, cJSON_CreateRaw(raw));
    ow_buffer_free(&text);
    return added;
}

ow_status write_travel_case(const engine *e, const Octway__V1__Travel *travel,
                            const ow_itinerary *itinerary, cJSON *json, ow_error *error)
{
    cJSON_DeleteItemFromObjectCaseSensitive(json, "cost");
    cJSON_DeleteItemFromObjectCaseSensitive(json, "stages");
    if (!set_case_message(json, "travel", &travel->base) ||
        !ow_json_set(json, "outcome", cJSON_CreateString(ow_outcome_name(itinerary->outcome))))
        return OW_FAIL_MEMORY(error);
    if (itinerary->outcome != OW_FOUND)
        return OW_OK;
    cJSON *stages = ow_json_set(json, "cost", cJSON_CreateNumber(itinerary->cost))
                        ? cJSON_AddArrayToObject(json, "stages")
                        : NULL;
    if (!stages)
        return OW_FAIL_MEMORY(error);
    for (size_t i = 0; i < itinerary->stage_count; i++) {
        cJSON *stage = cJSON_CreateObject();
        ow_status status = write_stage(e, &itinerary->stages[i], stage, error);
        if (status == OW_OK && !append_document(stages, stage))
            status = OW_FAIL_MEMORY(error);
        cJSON_Delete(stage);
        OW_TRY(status);
    }
    return OW_OK;
}
