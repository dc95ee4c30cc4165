/* A Travel and its answer as JSON, which is also a regression case. It has the whole request as
 * "travel", and each of its "stages" is a description. */
#pragma once

#include "cli/case.h"

bool is_travel_case(const cJSON *json);

ow_status read_travel_case(const cJSON *json, ow_arena *arena, Octway__V1__Request *request,
                           ow_error *error);

/* Sets *why to how an itinerary differs from the case's, or to NULL. */
ow_status compare_travel_case(const cJSON *json, const ow_itinerary *itinerary, const char **why,
                              ow_error *error);

/* Sets the request and the answer, and leaves the other members. */
ow_status write_travel_case(const engine *e, const Octway__V1__Travel *travel,
                            const ow_itinerary *itinerary, cJSON *json, ow_error *error);
