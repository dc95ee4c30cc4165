/* Parsing numbers. strtod alone would not do, because a game that embeds us may have set a
 * locale whose decimal point is a comma. */
#include "base/number.h"

#include "base/ascii.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    KEPT_DIGITS = 40,       /* later digits are dropped */
    EXACT_DIGITS = 15,      /* as many as a double holds without rounding */
    HUGE_EXPONENT = 100000, /* an exponent stops growing here, so that it cannot overflow */
};

static const char *scan_hexadecimal(const char *at, double *number)
{
    for (*number = 0; ow_hex_digit(*at) >= 0; at++)
        *number = *number * 16 + ow_hex_digit(*at);
    return at;
}

static const char *scan_exponent(const char *at, long *exponent)
{
    if (ow_to_lower(*at) != 'e')
        return at;
    const char *digit = at + 1 + (at[1] == '-' || at[1] == '+');
    if (!ow_is_digit(*digit))
        return at;
    long value = 0;
    for (; ow_is_digit(*digit); digit++)
        value = value < HUGE_EXPONENT ? value * 10 + (*digit - '0') : value;
    *exponent += at[1] == '-' ? -value : value;
    return digit;
}

/* Only the decimal point depends on the locale, so strtod is given 1.25 as 125e-2. */
static const char *scan_decimal(const char *at, double *number)
{
    if (!ow_is_digit(at[*at == '.']))
        return NULL;
    char digits[KEPT_DIGITS + 32];
    size_t count = 0;
    long exponent = 0;
    double exact = 0;
    for (bool fraction = false;; at++) {
        if (*at == '.' && !fraction && at[1] != '.') { /* 1..5 is a range */
            fraction = true;
        } else if (!ow_is_digit(*at)) {
            break;
        } else if (count == KEPT_DIGITS) {
            exponent += !fraction;
        } else {
            digits[count] = *at;
            count += count || *at != '0';
            exact = exact * 10 + (*at - '0');
            exponent -= fraction;
        }
    }
    at = scan_exponent(at, &exponent);
    if (!count || (count <= EXACT_DIGITS && !exponent)) {
        *number = exact;
        return at;
    }
    snprintf(digits + count, sizeof digits - count, "e%ld", exponent);
    *number = strtod(digits, NULL);
    return at;
}

const char *ow_scan_number(const char *text, double *number)
{
    const char *at = text + (*text == '-' || *text == '+');
    bool hexadecimal = at[0] == '0' && ow_to_lower(at[1]) == 'x' && ow_hex_digit(at[2]) >= 0;
    at = hexadecimal ? scan_hexadecimal(at + 2, number) : scan_decimal(at, number);
    if (!at || !isfinite(*number))
        return NULL;
    if (*text == '-')
        *number = -*number;
    return at;
}

bool ow_whole_number(double number, int64_t *whole)
{
    if (!(number >= -(double)OW_MAX_EXACT_INTEGER && number <= (double)OW_MAX_EXACT_INTEGER))
        return false;
    *whole = (int64_t)number;
    return (double)*whole == number;
}

const char *ow_scan_integer(const char *text, int64_t *integer)
{
    double number = 0;
    const char *end = ow_scan_number(text, &number);
    return end && ow_whole_number(number, integer) ? end : NULL;
}

bool ow_parse_number(const char *text, double *number)
{
    const char *end = ow_scan_number(text, number);
    return end && !*end;
}

bool ow_parse_integer(const char *text, int64_t least, int64_t most, int64_t *integer)
{
    const char *end = ow_scan_integer(text, integer);
    return end && !*end && *integer >= least && *integer <= most;
}

size_t ow_parse_integers(const char *text, int32_t *numbers, size_t most)
{
    for (size_t count = 0; count < most; text++) {
        int64_t number = 0;
        text = ow_scan_integer(text + strspn(text, " "), &number);
        if (!text || number < INT32_MIN || number > INT32_MAX || (*text && *text != ','))
            return 0;
        numbers[count++] = (int32_t)number;
        if (!*text)
            return count;
    }
    return 0;
}
