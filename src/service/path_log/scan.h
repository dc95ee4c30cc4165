/* Finding an entry of --log-paths among a log's lines. */
#pragma once

#include "text/json.h"

/* Whether it has any, even a damaged one. */
bool ow_log_has_entry(const char *text);

/* Gives the fields of an entry as the JSON format has them, whichever format it is in. `number` is
 * as for ow_logged_read. Pass the result to cJSON_Delete. */
ow_status ow_log_scan(const char *normalised, size_t number, cJSON **fields, ow_error *error);
