/* The regular expressions with which a Tiled world places maps by their names. */
#pragma once

#include "base/error.h"

#include <stdbool.h>

/* Sets *matches, and then the numbers that the expression's two groups capture. An expression that
 * is unusable gives OW_VALUE. */
ow_status ow_match_pattern(const char *expression, const char *name, bool *matches,
                           double numbers[2], ow_error *error);
