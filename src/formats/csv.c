/* A grid of numbers from a spreadsheet, or from an editor's CSV export. */
#include "base/array.h"
#include "base/ascii.h"
#include "base/number.h"
#include "formats/file.h"
#include "formats/numbers.h"
#include "formats/readers.h"

#include <string.h>

#define SEPARATORS ",;\t"
#define PADDING " \t\"'"
/* Tiled writes a named tile as its name. No option can list this, so free= makes it block. */
#define NAMED_TILE (INT64_C(1) << 53)

enum {
    HEADER_CELLS = 4,
};

typedef struct survey {
    uint32_t fields;
    bool has_number;
    bool opens_with_word; /* its first field that is not empty is no number */
} survey;

typedef struct sheet {
    ow_draft *draft;
    char separator; /* '\0': white space */
    OW_ARRAY(ow_value) rows;
    OW_ARRAY(int64_t) fields;
    uint64_t cells;
    size_t rows_ending_empty;
    uint32_t blank_first, blank_last; /* the line of each row, if it has only separators */
    bool has_zero, has_gap;           /* a gap: an empty field in any other row */
    uint32_t title_line;              /* of the last title */
    survey title;
    bool last_ends_empty, empty_inside, corner_empty, skipped_fields;
} sheet;

/* Where a field's text begins. Moves *line to the next field, or to NULL after the last. */
static const char *next_field(const char **line, char separator, size_t *length)
{
    const char *first = separator ? *line : *line + strspn(*line, " \t"), *end = first;
    while (*end && (separator ? *end != separator : !ow_is_space(*end)))
        end++;
    *line = *end && (separator || end[strspn(end, " \t")]) ? end + 1 : NULL;
    while (first < end && !ow_is_digit(*first) && strchr(PADDING, *first))
        first++;
    while (end > first && !ow_is_digit(end[-1]) && strchr(PADDING, end[-1]))
        end--;
    *length = (size_t)(end - first);
    return first;
}

static char separator_of(const char *line)
{
    const char *separator = SEPARATORS;
    while (*separator && !strchr(line, *separator))
        separator++;
    return *separator;
}

static survey survey_line(const char *line)
{
    survey found = {0};
    for (char separator = separator_of(line); line; found.fields++) {
        size_t length = 0;
        double number = 0;
        const char *field = next_field(&line, separator, &length);
        found.has_number |= length && ow_scan_number(field, &number) == field + length;
        found.opens_with_word |= length && !found.has_number;
    }
    return found;
}

/* A line of words. One with only empty fields is a row of zeros. */
static bool is_title(const char *line)
{
    survey found = survey_line(line);
    return found.opens_with_word && !(found.has_number && separator_of(line));
}

static ow_status read_field(sheet *s, const char *field, size_t length, uint32_t line,
                            int64_t *value)
{
    *value = length == 1 && ow_is_digit(*field) ? *field - '0' : 0;
    if (!length || (length == 1 && ow_is_digit(*field)) ||
        ow_scan_integer(field, value) == field + length)
        return OW_OK;
    *value = NAMED_TILE;
    bool named = ow_is_letter(*field) && s->draft->options.of[OW_SET_FREE].text;
    if (named && !s->skipped_fields)
        return OW_OK;
    return OW_FAIL(s->draft->error, named ? OW_AMBIGUOUS : OW_VALUE,
                   "line %u: field %zu is \"%s\", %s", line, s->fields.count + 1,
                   ow_quote_span(field, length).text,
                   named ? "so the first line of words may be a row and not a title\n  try "
                           "exporting tile numbers"
                         : "not a whole number\n  for Tiled's export of named tiles, try free=-1");
}

static ow_status read_row(sheet *s, const char *text, uint32_t line)
{
    size_t length = 0;
    bool blank = !text[strspn(text, SEPARATORS PADDING)];
    s->blank_last = blank ? line : 0;
    if (!s->rows.count)
        s->blank_first = s->blank_last;
    for (s->fields.count = 0; text; s->fields.count++) {
        const char *field = next_field(&text, s->separator, &length);
        s->empty_inside |= !length && text;
        s->has_gap |= !length && text && !blank;
        s->has_zero |= length == 1 && *field == '0';
        s->corner_empty |= !length && !s->rows.count && !s->fields.count;
        if (!OW_RESERVE(&s->fields, 1))
            return OW_FAIL_MEMORY(s->draft->error);
        OW_TRY(read_field(s, field, length, line, &s->fields.items[s->fields.count]));
        if (s->fields.count > OW_MAX_SIDE + 1 || s->rows.count > OW_MAX_SIDE ||
            ++s->cells > OW_MAX_CELLS + 3 * OW_MAX_SIDE)
            return OW_FAIL(s->draft->error, OW_TOO_LARGE,
                           "line %u: past the limit of %d a side and %u cells", line, OW_MAX_SIDE,
                           (unsigned)OW_MAX_CELLS);
    }
    s->last_ends_empty = !length;
    s->rows_ending_empty += !length;
    ow_value row = ow_value_pack(&s->draft->arena, s->fields.items, s->fields.count);
    row.line = line;
    return !s->draft->arena.failed && OW_PUSH(&s->rows, row) ? OW_OK
                                                             : OW_FAIL_MEMORY(s->draft->error);
}

/* A spreadsheet's errors, such as #N/A and #VALUE!, begin with the same sign. */
static bool is_comment(const char *line)
{
    size_t length = strcspn(line, SEPARATORS " ");
    return *line == '#' && !(length > 2 && ow_is_letter(line[1]) &&
                             (strchr("!?", line[length - 1]) || !strncmp(line, "#N/A", length)) &&
                             survey_line(line).has_number);
}

static ow_status read_lines(sheet *s, char *text)
{
    const char *line = NULL;
    bool only_tabs = !strpbrk(text, ",;") && strstr(text, "\t");
    for (uint32_t number = 1; (line = ow_text_next_line(&text)); number++) {
        const char *start = line + strspn(line, " ");
        if (!strncmp(start, OW_CSV_OPTIONS, strlen(OW_CSV_OPTIONS)))
            OW_TRY(ow_draft_adopt_options(s->draft, start + strlen(OW_CSV_OPTIONS)));
        bool tabs_are_fields = s->rows.count ? s->separator == '\t' : only_tabs;
        if (!start[strspn(start, tabs_are_fields ? " " : " \t")] || is_comment(start))
            continue;
        if (!s->rows.count && is_title(line)) {
            s->skipped_fields |= separator_of(line) != '\0';
            s->title_line = number;
            s->title = survey_line(line);
            ow_draft_note(s->draft, "passed over line %u, which holds no number: \"%s\"", number,
                          ow_quote(line).text);
            continue;
        }
        if (!s->rows.count)
            s->separator = separator_of(line);
        OW_TRY(read_row(s, line, number));
    }
    return OW_OK;
}

static void drop_closing_separators(sheet *s)
{
    size_t count = s->rows.count;
    bool every = s->rows_ending_empty == count && !s->empty_inside;
    bool all_but_last = count > 1 && s->rows_ending_empty == count - 1 && !s->last_ends_empty &&
                        s->rows.items[0].count == s->rows.items[count - 1].count + 1;
    for (size_t y = 0; (every || all_but_last) && y < count - all_but_last; y++)
        s->rows.items[y].count--;
}

static bool counts_up(const sheet *s, bool column, size_t from)
{
    if ((column ? s->rows.count : s->rows.items[0].count) < from + HEADER_CELLS)
        return false;
    double first = 0;
    for (size_t i = 0; i < HEADER_CELLS; i++) {
        double value =
            ow_value_at(&s->rows.items[column ? from + i : 0], column ? 0 : from + i).number;
        first = i ? first : value;
        if (value != first + (double)i)
            return false;
    }
    return first == 0 || first == 1;
}

static ow_status drop_headers(sheet *s, ow_value **rows, size_t *count)
{
    ow_draft *draft = s->draft;
    int header = -1;
    OW_TRY(ow_option_choice(&draft->options.of[OW_SET_HEADER], "no|yes", &header, draft->error));
    bool row = counts_up(s, false, 0) || (s->corner_empty && counts_up(s, false, 1));
    bool column = counts_up(s, true, 0) || (s->corner_empty && counts_up(s, true, 1));
    if (header < 0 && (row || column))
        return OW_FAIL(draft->error, OW_AMBIGUOUS,
                       "line %u: the first %s counts up, so it looks like a header\n"
                       "  try header=yes to drop it, or header=no if those are cells",
                       s->rows.items[0].line, row ? "row" : "column");
    *rows = s->rows.items + (header > 0 && row);
    *count = s->rows.count - (header > 0 && row);
    for (size_t y = 0; header > 0 && column && y < *count; y++)
        (*rows)[y] = ow_value_without_first(&(*rows)[y]);
    return OW_OK;
}

static ow_status read_sheet(sheet *s, char *text)
{
    ow_draft *draft = s->draft;
    OW_TRY(read_lines(s, text));
    if (!s->rows.count)
        return OW_FAIL(draft->error, OW_NOT_A_MAP, "it holds no row of numbers");
    uint32_t blank_edge = s->blank_first ? s->blank_first : s->blank_last;
    if (blank_edge && s->has_zero && !s->has_gap)
        return OW_FAIL(draft->error, OW_AMBIGUOUS,
                       "line %u has only separators, though the other rows spell their zeros\n  "
                       "try deleting it, or filling it with 0",
                       blank_edge);
    drop_closing_separators(s);
    if (!s->separator && s->title.has_number && s->title.fields == s->rows.items[0].count)
        return OW_FAIL(draft->error, OW_AMBIGUOUS,
                       "line %u may be a title or a mistyped row\n  try correcting it, or putting "
                       "# before a title",
                       s->title_line);
    for (const ow_value *row = s->rows.items; row < s->rows.items + s->rows.count; row++) {
        if (row->count != s->rows.items[0].count)
            return OW_FAIL(draft->error, OW_SHAPE,
                           "line %u: the row has %u cells, but line %u has %u", row->line,
                           row->count, s->rows.items[0].line, s->rows.items[0].count);
    }
    ow_value *rows = NULL;
    size_t count = 0;
    OW_TRY(drop_headers(s, &rows, &count));
    OW_TRY(ow_draft_size(draft, count ? rows->count : 0, count));
    draft->is_picture = true;
    return ow_numbers_to_tiles(draft, rows);
}

ow_status ow_read_csv(ow_draft *draft, char *text)
{
    sheet s = {draft};
    ow_status status = read_sheet(&s, text);
    free(s.rows.items);
    free(s.fields.items);
    return status;
}

bool ow_is_csv(const char *text)
{
    if (text[strspn(text, "0123456789-,; \t\n")])
        return false;
    for (int numbers = 0; *text; text++) {
        numbers = *text == '\n' ? 0 : numbers + (ow_is_digit(text[0]) && !ow_is_digit(text[1]));
        if (numbers == 2)
            return true;
    }
    return false;
}
