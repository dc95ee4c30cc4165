/* What to put in octway.json, so that the files that were refused are served. */
#pragma once

#include "service/catalog/listing.h"

/* Appends a JSON list with an entry for each of one file's hints. */
void ow_write_hint_entries(ow_buffer *out, const ow_source *source);

/* Appends a line for each of the first two readings that the files' hints give, or nothing. */
void ow_write_suggested_settings(ow_buffer *out, const ow_listing *listing);
