/* Writing a description in each form of `path convert`. */
#include "cli/forms.h"

#include "formats/write/path_text.h"
#include "formats/write/picture.h"
#include "path/turns.h"

#include <math.h>
#include <stdlib.h>

enum {
    FLUSH_BYTES = 64 * 1024,
};

static void write_pair(ow_buffer *out, bool first, double x, double y)
{
    ow_buffer_print(out, first ? "[[" : ",[");
    ow_json_write_number(out, x);
    ow_buffer_print(out, ",");
    ow_json_write_number(out, y);
    ow_buffer_print(out, "]");
}

/* A few moves can stand for millions of points, so they are printed as they come. */
static ow_status write_points(ow_buffer *out, const ow_description *d, form which, ow_error *error)
{
    ow_cursor at = {&d->path, d->path.start};
    do {
        ow_position point = which == WORLD
                                ? ow_cell_to_world(&d->geometry, d->anchor, at.cell.x, at.cell.y)
                                : (ow_position){at.cell.x, at.cell.y};
        write_pair(out, !at.steps, point.x, point.y);
        if (out->count >= FLUSH_BYTES)
            OW_TRY(print_buffer(out, error));
    } while (which == CORNERS ? ow_cursor_go_straight(&at, d->geometry.grid) : ow_cursor_step(&at));
    ow_buffer_print(out, "]\n");
    return OW_OK;
}

static void write_command(ow_buffer *out, const char *verb, double amount)
{
    ow_buffer_print(out, "%s ", verb);
    ow_json_write_number(out, round(amount * 1e6) / 1e6);
    ow_buffer_print(out, "\n");
}

static ow_status write_commands(ow_buffer *out, const ow_description *d, double heading,
                                ow_error *error)
{
    size_t count = 0;
    ow_path_to_commands(&d->path, &d->geometry, heading, NULL, 0, &count, NULL);
    ow_command *commands = calloc(count + 1, sizeof *commands);
    ow_status status = commands ? ow_path_to_commands(&d->path, &d->geometry, heading, commands,
                                                      count, &count, error)
                                : OW_FAIL_MEMORY(error);
    for (size_t i = 0; status == OW_OK && i < count; i++) {
        if (fabs(commands[i].turn) >= 1e-6)
            write_command(out, "turn", commands[i].turn);
        write_command(out, "forward", commands[i].forward);
    }
    free(commands);
    return status;
}

ow_status write_form(ow_buffer *out, const ow_description *d, cJSON *json, const conversion *how,
                     ow_error *error)
{
    switch (how->form) {
    case DESCRIPTION:
        OW_TRY(ow_description_to_json(d, true, json, error));
        ow_json_write_document(out, json);
        return OW_OK;
    case MOVES:
        ow_write_steps(out, &d->path, d->geometry.y_axis);
        ow_buffer_print(out, "\n");
        return OW_OK;
    case TOKEN:
        ow_write_token(out, &d->path);
        ow_buffer_print(out, "\n");
        return OW_OK;
    case COMMANDS:
        return write_commands(out, d, how->heading, error);
    case PICTURE:
        ow_write_picture(
            out, &(ow_picture){{how->map}, &d->path, d->geometry.y_axis, .grid = d->geometry.grid});
        return OW_OK;
    default:
        return write_points(out, d, how->form, error);
    }
}
