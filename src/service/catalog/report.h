/* The state of the map files, as JSON for those who edit them. */
#pragma once

#include "service/catalog/listing.h"

/* A number that changes whenever the report would. `trouble` is the listing's own failure. */
uint64_t ow_listing_stamp(const ow_listing *listing, const ow_error *trouble);

/* That stamp, and each file that was refused, with the cause and the options that settle it. */
void ow_write_file_report(ow_buffer *out, const ow_listing *listing, const ow_error *trouble);
