#include "cli/check_case.h"

#include "service/describe.h"

#include <string.h>

bool is_check_case(const cJSON *json)
{
    return ow_json_get(ow_json_get(json, "check"), "paths");
}

ow_status read_check_case(const cJSON *json, ow_arena *arena, Octway__V1__Request *request,
                          ow_error *error)
{
    ProtobufCMessage *message = NULL;
    OW_TRY(
        read_case_message(json, "check", &octway__v1__check__descriptor, arena, &message, error));
    octway__v1__request__init(request);
    request->operation_case = OCTWAY__V1__REQUEST__OPERATION_CHECK;
    Octway__V1__Check *check = request->check = (Octway__V1__Check *)message;
    if (check->n_paths != 1)
        return OW_FAIL(error, OW_VALUE, "check.paths: a case has one");
    if (!check->world)
        check->world = ow_new_message(arena, &octway__v1__world__descriptor);
    return check->world ? OW_OK : OW_FAIL_MEMORY(error);
}

const char *check_case_difference(const cJSON *json, const ow_verdict *verdict)
{
    const char *fault = cJSON_GetStringValue(ow_json_get(json, "fault"));
    const cJSON *steps = ow_json_get(json, "legal_steps");
    if (!fault)
        return "it expects nothing yet";
    if (strcmp(fault, ow_fault_name(verdict->fault)) != 0)
        return "the fault differs";
    return steps && cJSON_GetNumberValue(steps) != verdict->steps ? "the legal part differs" : NULL;
}

ow_status write_check_case(const Octway__V1__Check *check, const ow_verdict *verdict, cJSON *json,
                           ow_error *error)
{
    Octway__V1__Check request = *check;
    Octway__V1__World world;
    request.world = ow_world_without_map(check->world, &world);
    bool written = set_case_message(json, "check", &request.base) &&
                   ow_json_set(json, "fault", cJSON_CreateString(ow_fault_name(verdict->fault))) &&
                   ow_json_set(json, "legal_steps", cJSON_CreateNumber(verdict->steps));
    return written ? OW_OK : OW_FAIL_MEMORY(error);
}
