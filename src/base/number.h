/* Numbers in text, read the same in every locale. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The largest whole number that text may give. Past it, doubles cannot tell neighbours apart. */
#define OW_MAX_EXACT_INTEGER ((INT64_C(1) << 53) - 1)

/* Reads a finite decimal or hexadecimal number from the start of NUL-terminated text. Returns
 * where it ends, or NULL if there is none. */
const char *ow_scan_number(const char *text, double *number);

/* True for a whole number that a double holds exactly. */
bool ow_whole_number(double number, int64_t *whole);

/* As ow_scan_number, but the number must be whole; 1.0 is. */
const char *ow_scan_integer(const char *text, int64_t *integer);

/* These fail unless the number is all of the text. */
bool ow_parse_number(const char *text, double *number);
bool ow_parse_integer(const char *text, int64_t least, int64_t most, int64_t *integer);

/* Whole numbers with commas between them. Returns how many, or 0 if the text is not such a list
 * of at most `most`. */
size_t ow_parse_integers(const char *text, int32_t *numbers, size_t most);
