/* Bytes as text. */
#ifndef OW_BASE_BASE64_H
#define OW_BASE_BASE64_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum ow_base64_kind {
    OW_BASE64,     /* padded */
    OW_BASE64_URL, /* not padded */
} ow_base64_kind;

/* Of the text, with its NUL. */
size_t ow_base64_size(size_t byte_count, ow_base64_kind kind);
void ow_base64_encode(const uint8_t *bytes, size_t count, ow_base64_kind kind, char *text);

/* Takes either kind, and passes over padding and white space. *count goes on past the capacity.
 * False if the text is not base64. */
bool ow_base64_decode(const char *text, uint8_t *bytes, size_t capacity, size_t *count);

#endif
