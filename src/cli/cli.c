/* Printing a command's results and errors, and choosing its exit code. */
#include "cli/cli.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

void log_line(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
}

int exit_code(ow_status status, const ow_error *error, bool yes)
{
    if (status == OW_OK)
        return yes ? EXIT_DONE : EXIT_NO;
    if (status == HELP_SHOWN)
        return EXIT_DONE;
    log_line("%s", error->message);
    return EXIT_BAD_INPUT;
}

ow_status print_buffer(ow_buffer *text, ow_error *error)
{
    ow_status status = OW_OK;
    if (text->failed)
        status = OW_FAIL_MEMORY(error);
    else if ((text->count && !fwrite(text->items, text->count, 1, stdout)) || fflush(stdout))
        status = OW_FAIL(error, OW_IO, "cannot write the result: %s", strerror(errno));
    ow_buffer_free(text);
    return status;
}

void write_label(ow_buffer *out, const char *name, const char *kind)
{
    ow_buffer_print(out, "\"%s\"%s%s", ow_quote(name).text, *kind ? ", " : "", ow_quote(kind).text);
}

void write_destination(ow_buffer *out, const char *map, const char *area, ow_cell cell, double cost)
{
    ow_buffer_print(out, ", to \"%s\" at ", ow_quote(map).text);
    if (area)
        ow_buffer_print(out, "\"%s\"", ow_quote(area).text);
    else
        ow_buffer_print(out, "%d,%d", cell.x, cell.y);
    ow_buffer_print(out, ", cost %g\n", cost);
}

void write_route_summary(ow_buffer *out, const ow_route *route)
{
    const ow_path *path = &route->path;
    ow_buffer_print(out, "cost %.6f, %u %s%s, from %d,%d to %d,%d", route->cost, path->steps,
                    path->leg_count ? "leg" : "step", path->steps == 1 ? "" : "s", path->start.x,
                    path->start.y, path->goal.x, path->goal.y);
}
