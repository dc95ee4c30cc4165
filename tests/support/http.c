#include "support/http.h"

#include "support/check.h"

#include <sys/socket.h>

ow_channel http_open(const server *s)
{
    ow_channel channel;
    assert_ok(ow_channel_open(&channel, s->http, PATIENCE_MS, &error));
    return channel;
}

void http_send(ow_channel *channel, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    ow_buffer_print_list(&channel->output, format, arguments);
    va_end(arguments);
    flush(channel);
}

static void read_more(ow_channel *channel)
{
    enum {
        CHUNK = 64 * 1024,
    };
    ssize_t size = recv(channel->socket, ow_buffer_room(&channel->input, CHUNK), CHUNK, 0);
    if (size <= 0)
        FAIL("the reply ended early: %s", ow_buffer_text(&channel->input));
    channel->input.count += (size_t)size;
}

const char *http_await(ow_channel *channel, const char *text)
{
    while (!strstr(ow_buffer_text(&channel->input), text))
        read_more(channel);
    return ow_buffer_text(&channel->input);
}

http_reply http_receive(ow_channel *channel)
{
    static ow_buffer headers, body;
    ow_buffer *input = &channel->input;
    const char *text = http_await(channel, "\r\n\r\n");
    headers.count = body.count = 0;
    ow_buffer_append(&headers, text, (size_t)(strstr(text, "\r\n\r\n") + 4 - text));
    ow_buffer_drop_front(input, headers.count);
    const char *declared = strstr(ow_buffer_text(&headers), "Content-Length: ");
    size_t length = declared ? strtoul(strchr(declared, ' '), NULL, 10) : 0;
    while (input->count < length)
        read_more(channel);
    ow_buffer_append(&body, input->items, length);
    ow_buffer_drop_front(input, length);
    return (http_reply){(int)strtol(ow_buffer_text(&headers) + strlen("HTTP/1.1 "), NULL, 10),
                        ow_buffer_text(&headers), ow_buffer_text(&body)};
}

http_reply http_fetch(const server *s, const char *target, const char *headers, const char *body)
{
    ow_channel channel = http_open(s);
    http_send(&channel, "%s %s HTTP/1.1\r\n%s%sContent-Length: %zu\r\n\r\n%s",
              body ? "POST" : "GET", target, strstr(headers, "Host:") ? "" : "Host: localhost\r\n",
              headers, body ? strlen(body) : 0, body ? body : "");
    http_reply got = http_receive(&channel);
    ow_channel_close(&channel);
    return got;
}

http_reply http_get(const server *s, const char *target)
{
    return http_fetch(s, target, "", NULL);
}

http_reply http_post(const server *s, const char *target, const char *body)
{
    return http_fetch(s, target, "", body);
}

void assert_page(http_reply got, int status, const char *part)
{
    assert_contains(got.body, part);
    assert_int_equal(got.status, status);
}

double metric(const char *metrics, const char *start)
{
    double sum = 0;
    bool found = false;
    for (const char *line = metrics, *end; (end = strchr(line, '\n')); line = end + 1) {
        if (strncmp(line, start, strlen(start)) != 0)
            continue;
        sum += strtod(memrchr(line, ' ', (size_t)(end - line)), NULL);
        found = true;
    }
    if (!found)
        FAIL("there is no metric %s", start);
    return sum;
}
