/* One reader for each format. Each fills in a draft, or says why it cannot. */
#ifndef OW_FORMATS_READERS_H
#define OW_FORMATS_READERS_H

#include "formats/draft.h"
#include "formats/value.h"

ow_status ow_read_table(ow_draft *draft, const ow_value *table);

bool ow_is_moving_ai(const char *text);
ow_status ow_read_moving_ai(ow_draft *draft, char *text);

#endif
